//! The host's search for an op's candidates: substrings, in some folders, up to a few hits.

use std::collections::BTreeMap;

use super::Files;
use super::op::{Op, collapse, place, quoted};
use crate::impeccable::{Batch, items};
use crate::outcome::Place;

/// In the order searched. The files of the root itself come last.
const FOLDERS: [&str; 10] =
    ["src", "app", "pages", "components", "public", "views", "templates", "site", "lib", "data"];
const SKIPPED_FOLDERS: [&str; 11] = [
    ".astro",
    ".git",
    ".impeccable",
    ".next",
    ".nuxt",
    ".svelte-kit",
    "build",
    "coverage",
    "dist",
    "node_modules",
    "out",
];
const EXTENSIONS: [&str; 12] =
    ["astro", "eex", "ex", "heex", "html", "js", "jsx", "mjs", "svelte", "ts", "tsx", "vue"];
/// Levels below each of `FOLDERS`.
const DEPTH: usize = 7;
const MANY: usize = 8;
const FEW: usize = 4;

/// The lines that the host found for one op.
pub(super) struct Candidates {
    pub texts: Vec<Place>,
    pub keys: Vec<Place>,
    pub locators: Vec<Place>,
    pub neighbours: Vec<Place>,
}

impl Candidates {
    /// What the event says of `op`, if it is in the event's chunk.
    pub fn told(event: &Batch, entry: &str, op: &Op) -> Option<Self> {
        let mut all = items(&event.json()["batch"]["candidates"]).iter();
        let told = all.find(|told| told["entryId"] == entry && told["ref"] == op.reference)?;
        let places = |key| items(&told[key]).iter().filter_map(place).collect();
        Some(Self {
            texts: places("textMatches"),
            keys: places("objectKeyMatches"),
            locators: places("locatorMatches"),
            neighbours: places("contextTextMatches"),
        })
    }
}

/// Paths and texts, in the order in which the host reads them.
pub(super) struct Search<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Search<'a> {
    /// The host keeps the first hits, and goes through each folder by name.
    pub fn new(files: &'a Files) -> Self {
        let place = |path: &'a str| {
            let names: Vec<_> = path.split('/').collect();
            let (file, folders) = names.split_last()?;
            let extension = file.rsplit_once('.')?.1.to_ascii_lowercase();
            let top = match folders.first() {
                Some(first) => FOLDERS.iter().position(|folder| folder == first)?,
                None => FOLDERS.len(),
            };
            let is_skipped = folders.len() > DEPTH + 1
                || folders.iter().any(|folder| SKIPPED_FOLDERS.contains(folder));
            (EXTENSIONS.contains(&extension.as_str()) && !is_skipped).then_some((top, names))
        };
        let placed =
            files.iter().filter_map(|(path, text)| Some((place(path)?, (&**path, &**text))));
        Self(placed.collect::<BTreeMap<_, _>>().into_values().collect())
    }

    pub fn run(&self, op: &Op) -> Candidates {
        let old = collapse(&op.old);
        let weak = old.encode_utf16().count() < 4
            || old.chars().all(|char| char.is_ascii_digit() || ".,+-% ".contains(char));
        let tag = if op.tag.is_empty() { String::new() } else { format!("<{}", op.tag) };
        let locators = [&op.id].into_iter().chain(&op.classes).chain([&tag]);
        Candidates {
            texts: self.hits(&op.old).take(if weak { FEW } else { MANY }).collect(),
            keys: self.keys(&op.old),
            locators: locators.flat_map(|needle| self.lines(needle, FEW)).take(FEW).collect(),
            neighbours: op
                .neighbours
                .iter()
                .flat_map(|text| self.lines(text, 2))
                .take(MANY)
                .collect(),
        }
    }

    fn hits(&self, needle: &str) -> impl Iterator<Item = Place> {
        self.0.iter().filter(move |_| !needle.is_empty()).flat_map(move |(file, text)| {
            text.match_indices(needle).map(move |(at, _)| place_at(file, text, at))
        })
    }

    /// The distinct lines of the first `most` hits.
    fn lines(&self, needle: &str, most: usize) -> Vec<Place> {
        let mut lines: Vec<_> = self.hits(needle).take(most).collect();
        lines.dedup();
        lines
    }

    /// Where `key` stands in quotes before a colon, which a `case` and a ternary do too.
    fn keys(&self, key: &str) -> Vec<Place> {
        let spellings = quoted(key);
        let in_file = |(file, text): &(&'a str, &'a str)| {
            let hits = spellings.iter().flat_map(|key| text.match_indices(key));
            let keys =
                hits.filter(|(at, key)| text[at + key.len()..].trim_start().starts_with(':'));
            let mut offsets: Vec<_> = keys.map(|(at, _)| at).collect();
            offsets.sort_unstable();
            let (file, text) = (*file, *text);
            offsets.into_iter().map(move |at| place_at(file, text, at))
        };
        self.0.iter().flat_map(in_file).take(MANY).collect()
    }
}

fn place_at(file: &str, text: &str, offset: usize) -> Place {
    let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1;
    Place { file: file.to_owned(), line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_read_by_folder_and_then_by_name() {
        let read = ["src/a/z.js", "src/a.js", "src/b.vue", "app/a.tsx", "index.html"];
        let unread = ["docs/a.html", "src/a.json", "src/dist/a.js"];
        let files: Files =
            read.iter().chain(&unread).map(|path| (path.to_string(), String::new())).collect();
        assert_eq!(Search::new(&files).0.iter().map(|(path, _)| *path).collect::<Vec<_>>(), read);
    }
}
