//! One file's change as the journal keeps it: enough to take any edit of it back later.
//!
//! Only the changed lines are stored as text. The others are stored as hashes, which is all that a
//! diff needs to tell where the changed lines have moved since.

use std::ops::Range;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::align::{self, Alignment, hashes};
use crate::diff::{self, DiffTag, lines};
use crate::rewrite::FileChange;
use crate::{digest, token};

#[derive(Serialize, Deserialize)]
pub(super) struct Patch {
    pub path: String,
    /// The digest of the whole file before the change.
    pub before: String,
    /// The hash of each line after the change.
    pub lines: Vec<u32>,
    pub hunks: Vec<Hunk>,
}

/// Whole lines, with their ends, and with the host's token scrubbed.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Hunk {
    /// The first line after the change, from 0.
    pub line: usize,
    pub pieces: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Piece {
    Same(String),
    /// `edit` counts from 0 among the write's edits.
    Changed {
        edit: usize,
        old: String,
        new: String,
    },
}

/// New text for a range of a file, as part of the write's edit with this index.
#[derive(Clone, Debug)]
pub(super) struct Splice {
    pub edit: usize,
    pub range: Range<usize>,
    pub text: String,
}

impl Patch {
    /// `splices` are those that make the change, in order.
    pub fn new(path: &str, change: &FileChange, splices: &[Splice]) -> Self {
        Self {
            path: path.to_owned(),
            before: digest::of(&change.before),
            lines: hashes(&token::scrub(&change.after)),
            hunks: hunks(&change.before, splices),
        }
    }

    /// Whether `text` is the file exactly as it was before the change.
    pub fn is_absent_from(&self, text: &str) -> bool {
        digest::of(text) == self.before
    }

    /// The hash of each line before the change.
    pub fn lines_before(&self) -> Vec<u32> {
        let mut before = Vec::new();
        let mut done = 0;
        for hunk in &self.hunks {
            before.extend(self.lines.get(done..hunk.line).unwrap_or_default());
            before.extend(hashes(&hunk.before()));
            done = hunk.range().end;
        }
        before.extend(self.lines.get(done..).unwrap_or_default());
        before
    }

    /// Whether each hunk's lines still stand in `text`.
    pub fn standing(&self, text: &str) -> Vec<bool> {
        let alignment = Alignment::new(&self.lines, &hashes(&token::scrub(text)));
        let stands = |hunk: &Hunk| {
            let found = alignment.follow(hunk.range());
            found.is_ok_and(|found| !alignment.lost_twin(hunk.range(), found))
        };
        self.hunks.iter().map(stands).collect()
    }
}

impl Hunk {
    pub fn before(&self) -> String {
        self.without(|_| true)
    }

    pub fn after(&self) -> String {
        self.without(|_| false)
    }

    /// Its lines after the change, but with the edits that pass `is_left_out` not made.
    pub fn without(&self, is_left_out: impl Fn(usize) -> bool) -> String {
        let texts = self.pieces.iter().map(|piece| match piece {
            Piece::Changed { edit, old, .. } if is_left_out(*edit) => old.as_str(),
            Piece::Changed { new: text, .. } | Piece::Same(text) => text,
        });
        texts.collect()
    }

    /// Its lines after the change.
    pub fn range(&self) -> Range<usize> {
        self.line..self.line.saturating_add(lines(&self.after()).len())
    }

    pub fn edits(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Changed { edit, .. } => Some(*edit),
            Piece::Same(_) => None,
        })
    }

    fn keep(&mut self, text: &str) {
        self.pieces.extend((!text.is_empty()).then(|| Piece::Same(token::scrub(text).into())));
    }
}

/// Widens each splice to whole lines, and joins those that share one.
fn hunks(before: &str, splices: &[Splice]) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    let (mut line, mut done) = (0, 0);
    let mut splices = splices.iter().peekable();
    while let Some(first) = splices.peek() {
        let skipped = &before[done..first.range.start];
        done += skipped.rfind('\n').map_or(0, |end| end + 1);
        line += skipped.matches('\n').count();
        let mut hunk = Hunk { line, pieces: Vec::new() };
        // Where the hunk's last line ends, unless another splice comes first.
        let mut end = usize::MAX;
        while let Some(Splice { edit, range, text }) = splices.next_if(|it| it.range.start < end) {
            let is_of_lines = hunk.pieces.is_empty()
                && done == range.start
                && [&before[range.clone()], text]
                    .iter()
                    .all(|it| it.is_empty() || it.ends_with('\n'));
            hunk.keep(&before[done..range.start]);
            let [old, new] = [&before[range.clone()], text].map(|text| token::scrub(text).into());
            hunk.pieces.push(Piece::Changed { edit: *edit, old, new });
            done = range.end;
            let line_end = before[done..].find('\n').map_or(usize::MAX, |at| done + at + 1);
            end = if is_of_lines { done } else { line_end };
        }
        let end = end.min(before.len());
        hunk.keep(&before[done..end]);
        (line, done) = (hunk.range().end, end);
        hunks.push(hunk);
    }
    hunks
}

/// The words that differ, as the first edit of a write whose own splices are not known.
pub(super) fn splices_between(before: &str, after: &str) -> Vec<Splice> {
    let deadline = align::deadline();
    let mut splices = Vec::new();
    for (old, new) in differences(&lines(before), &lines(after), deadline) {
        let (old_words, new_words) = (words(&before[old.clone()]), words(&after[new.clone()]));
        splices.extend(differences(&old_words, &new_words, deadline).map(|(from, to)| Splice {
            edit: 0,
            range: old.start + from.start..old.start + from.end,
            text: after[new.start + to.start..new.start + to.end].to_owned(),
        }));
    }
    splices
}

/// The bytes of each run of parts that differs, in the old text and in the new.
fn differences(
    old: &[&str],
    new: &[&str],
    deadline: Instant,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<> {
    let (old_starts, new_starts) = (starts(old), starts(new));
    let runs = diff::runs(old, new, Some(deadline)).into_iter().map(|run| run.as_tag_tuple());
    runs.filter(|(tag, ..)| *tag != DiffTag::Equal).map(move |(_, from, to)| {
        (old_starts[from.start]..old_starts[from.end], new_starts[to.start]..new_starts[to.end])
    })
}

/// Where each part of a text starts, and where the last one ends.
pub(super) fn starts(parts: &[&str]) -> Vec<usize> {
    let mut starts = vec![0];
    for part in parts {
        starts.push(starts[starts.len() - 1] + part.len());
    }
    starts
}

/// Each run of letters and digits, and each other character.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = rest.find(|char: char| !char.is_alphanumeric()).unwrap_or(rest.len());
        let (word, after) = rest.split_at(run.max(first.len_utf8()));
        words.push(word);
        rest = after;
    }
    words
}

/// `text` with `splices`, unless they are out of order, overlap or lie outside it.
pub(super) fn spliced(text: &str, splices: &[Splice]) -> Option<String> {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for splice in splices {
        result += text.get(done..splice.range.start)?;
        result += &splice.text;
        done = splice.range.end;
    }
    Some(result + text.get(done..)?)
}
