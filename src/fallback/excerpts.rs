//! The source that a fallback is shown: the lines around each place that may hold the text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::edits;
use crate::outcome::Failure;
use crate::request::Entry;
use crate::{limits, project, token};

/// Lines shown on each side of a place.
const CONTEXT: usize = 12;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Excerpt {
    file: String,
    start_line: usize,
    text: String,
}

/// Best evidence first: the refusal's places, the ops' hints, the old text, the sender's leads,
/// and last the old text's longest word, for text that is wrapped, escaped or composed.
pub(super) fn gather(root: &Path, entry: &Entry, refusal: &Failure) -> Vec<Excerpt> {
    let old_texts = entry.ops.iter().map(|op| op.old.trim());
    let old_texts: Vec<&str> = old_texts.filter(|text| !text.is_empty()).collect();
    let words: Vec<&str> = old_texts.iter().filter_map(|text| longest_word(text)).collect();
    let files = project::list(root).into_iter().map(|(path, _)| path.into()).collect();
    let mut sources = Sources { root, files, texts: BTreeMap::new(), shown: Vec::new() };
    for place in &refusal.candidates {
        sources.show_line(&place.file, place.line, &words);
    }
    for hint in entry.ops.iter().filter_map(|asked| asked.op().ok()?.hint.as_ref()) {
        sources.show_line(&hint.file, hint.line(), &words);
    }
    sources.show_all(&old_texts);
    for lead in &entry.leads {
        sources.show_line(&lead.file, lead.line, &words);
    }
    sources.show_all(&words);
    let excerpt = |(file, range): &(String, Range<usize>)| {
        let text = &sources.texts[file];
        let start_line = text[..range.start].matches('\n').count() + 1;
        Excerpt { file: file.clone(), start_line, text: text[range.clone()].to_owned() }
    };
    sources.shown.iter().map(excerpt).collect()
}

struct Sources<'a> {
    root: &'a Path,
    /// Only these may be shown, whatever an event names.
    files: BTreeSet<String>,
    /// The text of each file that is shown.
    texts: BTreeMap<String, String>,
    shown: Vec<(String, Range<usize>)>,
}

impl Sources<'_> {
    /// The file of a hint may be absolute.
    fn show_line(&mut self, file: &str, line: usize, words: &[&str]) {
        let Some((file, text)) = self.read(file) else { return };
        let mut lines = text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        let Some(line) = lines.next() else { return };
        // A minified line is longer than an excerpt.
        let column = words.iter().find_map(|word| line.find(word)).unwrap_or(0);
        self.show(&file, &text, start + column);
    }

    fn show_all(&mut self, needles: &[&str]) {
        for file in self.files.clone() {
            let Some((file, text)) = self.read(&file) else { continue };
            for (offset, _) in needles.iter().flat_map(|needle| text.match_indices(needle)) {
                self.show(&file, &text, offset);
            }
        }
    }

    fn show(&mut self, file: &str, text: &str, offset: usize) {
        let covers =
            |(shown, range): &(String, Range<usize>)| shown == file && range.contains(&offset);
        if self.is_full() || self.shown.iter().any(covers) {
            return;
        }
        let reach = limits::EXCERPT_BYTES / 2;
        let start = text[..offset].rmatch_indices('\n').nth(CONTEXT).map_or(0, |(at, _)| at + 1);
        let end = text[offset..]
            .match_indices('\n')
            .nth(CONTEXT)
            .map_or(text.len(), |(at, _)| offset + at + 1);
        let start = text.ceil_char_boundary(start.max(offset.saturating_sub(reach)));
        let end = text.floor_char_boundary(end.min(offset + reach));
        self.shown.push((file.to_owned(), start..end));
        self.texts.entry(file.to_owned()).or_insert_with(|| text.to_owned());
    }

    /// A file's plain path and its text. It is scrubbed whole, since a cut could part the token
    /// from what marks it as one.
    fn read(&self, file: &str) -> Option<(String, String)> {
        if self.is_full() {
            return None;
        }
        let target =
            edits::source(self.root, file).ok().filter(|it| self.files.contains(&it.path))?;
        let text = token::scrub(&target.read().ok()??).into_owned();
        Some((target.path, text))
    }

    fn is_full(&self) -> bool {
        self.shown.len() == limits::EXCERPTS
    }
}

fn longest_word(text: &str) -> Option<&str> {
    let words = text.split(|char: char| !char.is_alphanumeric());
    words.filter(|word| word.len() > 2).max_by_key(|word| word.len())
}
