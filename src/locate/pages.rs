//! One locator for each page of a batch.

use rustc_hash::FxHashMap;

use super::Locator;
use crate::eval::World;
use crate::request::{Op, url_segments};

pub(crate) struct Pages<'a> {
    world: World<'a>,
    locators: FxHashMap<Option<String>, Locator<'a>>,
}

impl<'a> Pages<'a> {
    pub fn new(world: World<'a>) -> Self {
        Self { world, locators: FxHashMap::default() }
    }

    /// The locator for the page on which `op` was made.
    pub fn of(&mut self, op: &Op) -> &mut Locator<'a> {
        let world = self.world;
        self.locators.entry(op.page.clone()).or_insert_with(|| {
            let url = op.page.as_deref().map(|page| &**world.arena.alloc(url_segments(page)));

            Locator::new(World { url, ..world })
        })
    }
}
