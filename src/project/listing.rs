//! Which files can hold copy.

use std::fs::{DirEntry, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::walk::{is_tooling, walk};
use crate::lower::Language;

/// What the system says of a file, which any write to it changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    size: u64,
    changed: Duration,
}

impl Stamp {
    /// `None` for a file so new that another write could fall in the same tick of the clock.
    pub fn of(entry: &DirEntry) -> Option<Self> {
        let metadata = entry.metadata().ok()?;
        let changed = change_time(&metadata)?;
        // FAT and HFS+ keep only whole seconds.
        let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2_000 } else { 50 });
        let age = SystemTime::UNIX_EPOCH.elapsed().ok()?.checked_sub(changed)?;
        (age > tick).then_some(Self { size: metadata.len(), changed })
    }
}

/// Unlike the time of modification, it cannot be set back, as `cp -p` does.
#[cfg(unix)]
fn change_time(metadata: &Metadata) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;

    Some(Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
}

#[cfg(not(unix))]
fn change_time(metadata: &Metadata) -> Option<Duration> {
    metadata.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()
}

/// The source files under `root`, sorted.
pub(crate) fn list(root: &Path) -> Vec<(Box<str>, Language)> {
    list_by(root, Language::of)
}

/// Like [`list`], for the files whose path `kind_of` knows.
pub(crate) fn list_by<K: Send>(root: &Path, kind_of: fn(&str) -> Option<K>) -> Vec<(Box<str>, K)> {
    list_stamped(root, kind_of, |_| None).into_iter().map(|(path, kind, _)| (path, kind)).collect()
}

pub(super) fn list_stamped<K: Send>(
    root: &Path,
    kind_of: fn(&str) -> Option<K>,
    stamp: fn(&DirEntry) -> Option<Stamp>,
) -> Vec<(Box<str>, K, Option<Stamp>)> {
    let (mut files, _) = walk(root, |path, entry| {
        let kind = kind_of(&path).filter(|_| is_copy(&path))?;
        Some((path.into_boxed_str(), kind, stamp(entry)))
    });
    files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    files
}

/// The folders that can hold source, with the root.
pub(crate) fn folders(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    walk(root, |_, _| None::<()>).1.into_iter()
}

/// Whether `path`, from the root, is in a folder that is never listed.
pub(super) fn is_in_tooling(path: &Path) -> bool {
    path.parent()
        .is_some_and(|folder| folder.iter().any(|name| name.to_str().is_some_and(is_tooling)))
}

fn is_copy(path: &str) -> bool {
    let mut segments = path.split('/');
    let name = segments.next_back().unwrap_or_default();
    let is_marked =
        |part| matches!(part, "test" | "spec" | "stories" | "story" | "cy" | "min" | "d");
    if name.split('.').skip(1).any(is_marked)
        || matches!(name, "package-lock.json" | "pnpm-lock.yaml")
    {
        return false;
    }
    let mut is_routed = false;
    segments.all(|folder| {
        // A site may well have a page at `/stories` or `/test`.
        is_routed |= matches!(folder, "app" | "pages" | "routes" | "views" | "content" | "docs");
        match folder {
            "__tests__" | "__mocks__" | "__snapshots__" | "__fixtures__" => false,
            "test" | "tests" | "e2e" | "cypress" | "stories" => is_routed,
            _ => true,
        }
    })
}

/// Whether a file says that a program wrote it.
pub(crate) fn is_generated(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(300)];
    ["@generated", "GENERATED FILE", "AUTO-GENERATED", "DO NOT EDIT"]
        .iter()
        .any(|mark| head.contains(mark))
}
