//! Files that hold no copy that can be traced, but say how a site is served.

use std::fs;
use std::io::Read;

use ignore::WalkBuilder;

use super::Project;
use crate::limits;

/// Folders of installed packages, which are not always ignored.
const INSTALLED: [&str; 4] = ["node_modules", "site-packages", "vendor", "migrations"];

impl Project {
    /// Whether there is a file at `path`, source or not.
    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).is_file()
    }

    /// The text of the file at `path`, which is empty if there is none.
    pub fn read(&self, path: &str) -> String {
        let (path, mut bytes) = (self.root.join(path), Vec::new());
        if fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.is_file()) {
            _ = fs::File::open(path)
                .and_then(|file| file.take(limits::FILE_BYTES as u64).read_to_end(&mut bytes));
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The path and the text of each file below `folder` that has this extension, in order.
    pub fn unlisted(&self, folder: &str, extension: &str) -> Vec<(String, String)> {
        let mut walk = WalkBuilder::new(self.root.join(folder));
        walk.require_git(false).git_global(false).sort_by_file_name(Ord::cmp);
        walk.filter_entry(|entry| INSTALLED.iter().all(|name| entry.file_name() != *name));
        let path = |entry: ignore::DirEntry| {
            let path = entry.path().strip_prefix(&self.root).ok()?;
            (path.extension()? == extension).then_some(path.to_str()?.replace('\\', "/"))
        };
        let with_text = |path: String| {
            let text = self.read(&path);
            (path, text)
        };
        walk.build().flatten().filter_map(path).map(with_text).collect()
    }
}
