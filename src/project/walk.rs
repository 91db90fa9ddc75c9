//! The files under a root, less what git ignores and what only tools keep.
//!
//! The `ignore` crate's walker would wait for ever on a FIFO named `.gitignore`, and its threads
//! sleep for longer than a small site takes to list.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use crate::parallel;

/// Folders that are worth a thread of their own.
const SHARE: usize = 48;

/// The rules of a `.gitignore`, and of those in the folders above it.
struct Ignores {
    rules: Gitignore,
    outer: Option<Arc<Self>>,
}

struct Folder {
    absolute: PathBuf,
    /// From the root, with its `/`.
    path: String,
    ignores: Option<Arc<Ignores>>,
}

enum Found<T> {
    Folder(Folder),
    File(T),
}

/// What `visit` makes of each regular file and its path from the root, in no order; and the
/// folders. Links are not followed, so nothing lies outside the root.
pub(super) fn walk<T: Send>(
    root: &Path,
    visit: impl Fn(String, &DirEntry) -> Option<T> + Sync,
) -> (Vec<T>, Vec<PathBuf>) {
    let top = root.ancestors().position(|folder| folder.join(".git").exists());
    let above: Vec<_> = root.ancestors().skip(1).take(top.unwrap_or(usize::MAX)).collect();
    let ignores = above.into_iter().rev().fold(None, with_rules_of);
    let mut level = vec![Folder { absolute: root.to_owned(), path: String::new(), ignores }];
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    while !level.is_empty() {
        let found = parallel::each(&level, SHARE, |folder, found| folder.read(&visit, found));
        folders.extend(level.drain(..).map(|folder| folder.absolute));
        for found in found {
            match found {
                Found::Folder(folder) => level.push(folder),
                Found::File(file) => files.push(file),
            }
        }
    }
    (files, folders)
}

impl Folder {
    fn read<T>(&self, visit: impl Fn(String, &DirEntry) -> Option<T>, found: &mut Vec<Found<T>>) {
        let entries = fs::read_dir(&self.absolute).into_iter().flatten().flatten();
        let entries: Vec<_> = entries.map(|entry| (entry.file_name(), entry)).collect();
        let mut ignores = self.ignores.clone();
        if entries.iter().any(|(name, _)| name == ".gitignore") {
            ignores = with_rules_of(ignores, &self.absolute);
        }
        for (name, entry) in &entries {
            let (Some(name), Ok(kind)) = (name.to_str(), entry.file_type()) else { continue };
            let is_ignored = |ignores: &Arc<Ignores>| ignores.name(&entry.path(), kind.is_dir());
            if is_tooling(name) || ignores.as_ref().is_some_and(is_ignored) {
                continue;
            } else if kind.is_dir() {
                let (path, ignores) = ([&self.path, name, "/"].concat(), ignores.clone());
                found.push(Found::Folder(Self { absolute: entry.path(), path, ignores }));
            } else if kind.is_file() {
                found.extend(visit([&self.path, name].concat(), entry).map(Found::File));
            }
        }
    }
}

impl Ignores {
    /// The nearest folder with a rule for `path` decides.
    fn name(&self, path: &Path, is_folder: bool) -> bool {
        let all = std::iter::successors(Some(self), |ignores| ignores.outer.as_deref());
        let mut matches = all.map(|ignores| ignores.rules.matched(path, is_folder));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }
}

fn with_rules_of(outer: Option<Arc<Ignores>>, folder: &Path) -> Option<Arc<Ignores>> {
    let file = folder.join(".gitignore");
    if !file.is_file() {
        return outer;
    }
    // A line that is no pattern is dropped, as git does.
    let (rules, _) = Gitignore::new(file);
    Some(Arc::new(Ignores { rules, outer }))
}

/// Hidden folders hold caches and settings, but for those of some site generators.
pub(super) fn is_tooling(name: &str) -> bool {
    matches!(name, "node_modules" | "_site")
        || (name.starts_with('.')
            && !matches!(name, ".vuepress" | ".vitepress" | ".eleventy.js" | ".eleventy.cjs"))
}
