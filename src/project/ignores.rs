//! The rules of `.gitignore` files. The walker's own support would wait for ever on a FIFO.

use std::path::{MAIN_SEPARATOR, Path};
use std::sync::{PoisonError, RwLock};

use ignore::gitignore::Gitignore;

/// The rules of each folder that a walk has entered, a parent's before its children's.
#[derive(Default)]
pub(super) struct Ignores(RwLock<Vec<Gitignore>>);

impl Ignores {
    /// With the rules of `root`, and of the folders above it in the same repository.
    pub fn around(root: &Path) -> Self {
        let top = root.ancestors().position(|folder| folder.join(".git").exists());
        let folders: Vec<_> =
            root.ancestors().take(top.map_or(usize::MAX, |top| top + 1)).collect();
        let ignores = Self::default();
        folders.into_iter().rev().for_each(|folder| ignores.enter(folder));
        ignores
    }

    pub fn enter(&self, folder: &Path) {
        let file = folder.join(".gitignore");
        if file.is_file() {
            // A line that is no pattern is dropped, as git does.
            let (rules, _) = Gitignore::new(file);
            self.0.write().unwrap_or_else(PoisonError::into_inner).push(rules);
        }
    }

    /// The nearest folder with a rule for `path` decides.
    pub fn name(&self, path: &Path, is_folder: bool) -> bool {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let above = all.iter().rev().filter(|rules| is_below(path, rules.path()));
        let mut matches = above.map(|rules| rules.matched(path, is_folder));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }
}

/// Like [`Path::starts_with`], which is too slow to ask of every file.
fn is_below(path: &Path, folder: &Path) -> bool {
    let rest =
        path.as_os_str().as_encoded_bytes().strip_prefix(folder.as_os_str().as_encoded_bytes());
    rest.is_some_and(|rest| {
        rest.first() == Some(&(MAIN_SEPARATOR as u8)) || folder.parent().is_none()
    })
}
