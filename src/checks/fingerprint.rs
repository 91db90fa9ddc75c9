//! The files that a check depends on, and a digest of their bytes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use ignore::WalkBuilder;

use crate::commit::State;
use crate::{digest, limits};

/// Why there is no fingerprint.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unbound {
    #[error("{0} is outside the root")]
    Outside(String),
    #[error("{0} does not exist")]
    Absent(String),
    #[error("git ignores all of {0}")]
    Ignored(String),
    #[error("{0} is a link")]
    Link(PathBuf),
    #[error("{0} is a special file")]
    Special(PathBuf),
    #[error("{0} is a nested repository")]
    Nested(PathBuf),
    #[error("{0} cannot be read: {1}")]
    Unreadable(PathBuf, std::io::Error),
    #[error("the sources cannot be listed: {0}")]
    Walk(#[from] ignore::Error),
    #[error("the sources have over {} entries", limits::FINGERPRINT_ENTRIES)]
    Entries,
    #[error("the sources have over {} MiB", limits::FINGERPRINT_BYTES >> 20)]
    Bytes,
    #[error("{0} changed during the run")]
    Changed(PathBuf),
}

/// The entries under a check's `sources`, less what git ignores. Paths are from the root.
pub(super) struct Listing {
    pub files: BTreeSet<PathBuf>,
    /// The first entry that is no plain file or folder.
    obstacle: Option<Unbound>,
}

impl Listing {
    pub fn of(root: &Path, sources: &[String]) -> Result<Self, Unbound> {
        let mut listing = Self { files: BTreeSet::new(), obstacle: None };
        let whole = [".".to_owned()];
        let mut entries = 0;
        for source in if sources.is_empty() { &whole } else { sources } {
            let path = locate(root, source)?;
            if root.join(&path).is_file() {
                listing.files.insert(path);
            } else if !root.join(&path).is_dir() {
                return Err(Unbound::Special(path));
            } else if !listing.walk(root, &path, &mut entries)? {
                return Err(Unbound::Ignored(source.clone()));
            }
        }
        Ok(listing)
    }

    /// Adds what is under `folder`, and says whether the walk reached it.
    fn walk(&mut self, root: &Path, folder: &Path, entries: &mut usize) -> Result<bool, Unbound> {
        let goal = root.join(folder);
        // The host rewrites its own folder after each Apply.
        let skipped = [".git", State::FOLDER, ".impeccable/live"].map(|name| root.join(name));
        let in_repository = root.ancestors().any(|folder| folder.join(".git").exists());
        let mut walk = WalkBuilder::new(root);
        walk.hidden(false).ignore(false).git_global(in_repository);
        walk.parents(in_repository).require_git(in_repository).sort_by_file_name(Ord::cmp);
        walk.filter_entry(move |entry| {
            let path = entry.path();
            (path.starts_with(&goal) || goal.starts_with(path))
                && !skipped.iter().any(|s| s == path)
        });
        let mut reached = false;
        for entry in walk.build() {
            let entry = entry?;
            let path = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_owned();
            reached |= path == folder;
            *entries += usize::from(path.starts_with(folder) && path != folder);
            if *entries > limits::FINGERPRINT_ENTRIES {
                return Err(Unbound::Entries);
            }
            let obstacle = match entry.file_type() {
                _ if entry.depth() == 0 => continue,
                Some(kind) if kind.is_file() => {
                    self.files.insert(path);
                    continue;
                }
                Some(kind) if kind.is_dir() && entry.path().join(".git").exists() => {
                    Unbound::Nested(path)
                }
                Some(kind) if kind.is_dir() => continue,
                Some(kind) if kind.is_symlink() => Unbound::Link(path),
                _ => Unbound::Special(path),
            };
            self.obstacle.get_or_insert(obstacle);
        }
        Ok(reached)
    }
}

/// The state of a check's files at one moment.
pub(super) struct Fingerprint(BTreeSet<Stamp>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stamp {
    path: PathBuf,
    digest: String,
    /// Tells of a file that was changed and changed back. It is no part of the digest.
    modified: Option<SystemTime>,
}

impl Fingerprint {
    /// Covers `sources`, and those of the `changed` files that still exist.
    pub fn take(
        root: &Path,
        sources: &[String],
        changed: &BTreeSet<String>,
    ) -> Result<Self, Unbound> {
        let Listing { mut files, obstacle } = Listing::of(root, sources)?;
        obstacle.map_or(Ok(()), Err)?;
        for path in changed {
            match locate(root, path) {
                Err(Unbound::Absent(_)) => {}
                path => _ = files.insert(path?),
            }
        }
        let mut bytes = 0;
        let stamp = |path: PathBuf| {
            let unreadable = |error| Unbound::Unreadable(path.clone(), error);
            let metadata = root.join(&path).symlink_metadata().map_err(unreadable)?;
            if !metadata.is_file() {
                return Err(Unbound::Special(path));
            }
            bytes += metadata.len();
            if bytes > limits::FINGERPRINT_BYTES as u64 {
                return Err(Unbound::Bytes);
            }
            let digest = digest::of(fs::read(root.join(&path)).map_err(unreadable)?);
            Ok(Stamp { path, digest, modified: metadata.modified().ok() })
        };
        files.into_iter().map(stamp).collect::<Result<_, _>>().map(Self)
    }

    /// The digest, unless a file has changed between this fingerprint and the `later` one.
    pub fn held_until(&self, later: &Self) -> Result<String, Unbound> {
        match self.0.symmetric_difference(&later.0).next() {
            Some(stamp) => Err(Unbound::Changed(stamp.path.clone())),
            None => Ok(self.digest()),
        }
    }

    pub fn digest(&self) -> String {
        let line = |stamp: &Stamp| format!("{} {}\0", stamp.digest, with_slashes(&stamp.path));
        digest::of(self.0.iter().map(line).collect::<String>())
    }
}

pub(super) fn with_slashes(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The plain path from the root to `source`, which must exist and lead through no link.
fn locate(root: &Path, source: &str) -> Result<PathBuf, Unbound> {
    let full = root.join(source.replace('\\', "/"));
    let outside = || Unbound::Outside(source.to_owned());
    let mut path = PathBuf::new();
    for component in full.strip_prefix(root).map_err(|_| outside())?.components() {
        match component {
            Component::Normal(name) => path.push(name),
            Component::ParentDir if path.pop() => {}
            Component::CurDir => {}
            _ => return Err(outside()),
        }
        match root.join(&path).symlink_metadata() {
            Ok(metadata) if metadata.is_symlink() => return Err(Unbound::Link(path)),
            Ok(_) => {}
            Err(_) => return Err(Unbound::Absent(source.to_owned())),
        }
    }
    Ok(path)
}
