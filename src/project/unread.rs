//! A search of the code that is not evaluated, such as Python's.

use std::fs;
use std::path::MAIN_SEPARATOR;

use super::{Project, listing};
use crate::limits;
use crate::outcome::Place;

/// A longer string may be split over several lines.
const LONGEST: usize = 30;

impl Project {
    /// The first place in a file with one of `extensions` where a string may spell `text`, but for
    /// those that `is_known` by their path and offset.
    pub fn unread_string(
        &self,
        extensions: &[&str],
        text: &str,
        is_known: &dyn Fn(&str, usize) -> bool,
    ) -> Option<Place> {
        // Each language has its own escapes.
        let plain = text.split(['"', '\'', '\\', '\n']).next().unwrap_or_default();
        let start = &plain[..plain.floor_char_boundary(LONGEST)];
        let is_quote = |char| char == '"' || char == '\'';
        let mut walk = listing::walk(&self.root);
        let entries = (!extensions.is_empty()).then(|| walk.sort_by_file_name(Ord::cmp).build())?;
        entries.flatten().find_map(|entry| {
            let path =
                entry.path().strip_prefix(&self.root).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/");
            let is_package =
                path.split('/').any(|folder| matches!(folder, "site-packages" | "vendor" | "deps"));
            (extensions.contains(&path.rsplit_once('.')?.1) && !is_package).then_some(())?;
            entry
                .metadata()
                .ok()
                .filter(|file| file.is_file() && file.len() <= limits::FILE_BYTES as u64)?;
            let is_catalog = self.find(&path).is_some_and(|file| self.is_catalog(file));
            let source = fs::read_to_string(entry.path()).ok().filter(|_| !is_catalog)?;
            let (at, _) = source.match_indices(start).find(|(at, _)| {
                let is_closed = start != text || source[at + start.len()..].starts_with(is_quote);
                source[..*at].ends_with(is_quote) && is_closed && !is_known(&path, *at)
            })?;
            Some(Place { line: source[..at].split('\n').count(), file: path })
        })
    }
}
