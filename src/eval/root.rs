//! The views that a page starts from.

use super::value::Value;
use super::{Evaluator, View};
use crate::ground::Assumption;
use crate::ir::FileId;

#[derive(Clone, Copy)]
pub(crate) struct Root<'a> {
    pub view: &'a View<'a>,
    pub mount: Mount,
}

/// Where on the page a root stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mount {
    /// It is the whole document.
    Document,
    /// It is all that the element holds which the app is mounted in.
    App,
    /// Anywhere: nothing is known to hold it.
    Floating,
    /// Anywhere, in place of what the markup has there: a script writes it into the page.
    Scripted,
    /// Anywhere: a portal or a dialog takes it out of its place.
    Portal,
    /// Inside another root, unless that one was misread.
    Inner,
}

impl Mount {
    pub fn assumption(self) -> Option<Assumption> {
        (!matches!(self, Self::Document | Self::App)).then_some(Assumption::Rendered)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn root(&self, value: Value<'a>, mount: Mount) -> Root<'a> {
        Root { view: self.alloc(View::new(value, None, 0)), mount }
    }

    /// The component in `file`, wherever it stands and whatever it is given.
    pub fn component_root(&mut self, file: FileId) -> Root<'a> {
        let component = self.node("", Some(Value::Module(file)), Value::UNKNOWN);
        self.root(component, Mount::Floating)
    }

    /// What each app may show at the world's URL, with the files that the URL chooses.
    pub fn page_roots(&mut self) -> (Vec<Root<'a>>, Vec<FileId>) {
        let (world, mut pages) = (self.world, Vec::new());
        if let Some(url) = world.url {
            for app in world.project.apps() {
                world
                    .frameworks_of(app)
                    .for_each(|framework| framework.pages(self, app, url, &mut pages));
            }
        }
        let roots = pages.iter().map(|page| self.root(page.view, page.mount)).collect();
        (roots, pages.iter().flat_map(|page| page.files).copied().collect())
    }
}
