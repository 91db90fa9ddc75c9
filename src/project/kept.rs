//! A project that is opened on first use, and stays open.

use std::path::{Path, PathBuf};

use super::{Project, listing};
use crate::error::Error;

type Opener = fn(&Path) -> Result<Project, Error>;

pub(crate) struct Kept {
    root: PathBuf,
    opener: Opener,
    project: Option<Project>,
    /// Whether the disk may differ from the project.
    is_stale: bool,
}

impl Kept {
    pub fn new(root: &Path, opener: Opener) -> Self {
        Self { root: root.to_owned(), opener, project: None, is_stale: false }
    }

    /// Takes note that `path`, absolute or from the root, was written, made or removed.
    pub fn changed(&mut self, path: &Path) {
        let Some(project) = &self.project else { return };
        let inside = path.strip_prefix(project.root()).or_else(|_| path.strip_prefix(&self.root));
        // Dev servers write to their caches all the time.
        self.is_stale |= !listing::is_in_tooling(inside.unwrap_or(path));
    }

    /// The project, with the changes that it was told of.
    pub fn get(&mut self) -> Result<&mut Project, Error> {
        let is_stale = std::mem::take(&mut self.is_stale);
        self.open(is_stale)
    }

    /// The project as the disk has it now, for a plan that is about to change it.
    pub fn fresh(&mut self) -> Result<&mut Project, Error> {
        self.is_stale = true;
        self.open(true)
    }

    fn open(&mut self, is_stale: bool) -> Result<&mut Project, Error> {
        let project = match self.project.take() {
            Some(project) if is_stale => project.refreshed()?,
            Some(project) => project,
            None => (self.opener)(&self.root)?,
        };
        Ok(self.project.insert(project))
    }
}
