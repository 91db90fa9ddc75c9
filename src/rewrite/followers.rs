//! Literals that follow from several changes at once, as a link does from all headings of its page.

use std::collections::BTreeMap;

use super::replacement::Replacement;
use super::{Rewrite, refuse_generated};
use crate::eval::{Followers, World};
use crate::locate::Change;

/// What else changes if all of `writes` are made.
pub(super) fn of<'w, 'a: 'w>(
    world: World<'a>,
    writes: impl Iterator<Item = &'w Replacement<'a>>,
) -> Rewrite<'a> {
    let mut changed = BTreeMap::new();
    for write in writes {
        let Replacement::Text(Change { literal, edits, .. }) = write else { continue };
        let (_, all) = changed.entry(literal.site).or_insert((*literal, Vec::new()));
        all.extend_from_slice(edits);
        all.sort_by_key(|edit| edit.range.start);
        all.dedup();
    }
    let (changed, mut followers) = (Vec::from_iter(changed.into_values()), Followers::default());
    for framework in world.frameworks {
        framework.follow(world, &changed, &mut followers);
    }
    let writes = followers.edits.into_iter().map(|(literal, edit)| {
        let (extent, edits) = (edit.range.clone(), vec![edit]);
        Replacement::Text(Change { literal, extent, edits, is_markup: false, shown_by: None })
    });
    // Whatever made a generated file will make it again.
    let writes = writes.filter(|write| refuse_generated(world, write).is_ok()).collect();
    Rewrite { writes, notes: followers.notes, ..Rewrite::default() }
}
