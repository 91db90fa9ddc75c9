//! The journal's first format, which knew no edits within a write: each is read as one edit.

use serde::Deserialize;

use super::edit::{self, Edit, EditId, Words};
use super::journal;
use super::patch::{self, Piece, splices_between};

#[derive(Deserialize)]
pub(super) struct Line {
    write: Write,
    bytes: u64,
}

#[derive(Deserialize)]
pub(super) struct Record {
    write: Write,
    trial: bool,
    patches: Vec<Patch>,
}

#[derive(Deserialize)]
struct Write {
    id: u64,
    time: u64,
    files: Vec<String>,
    /// The first five as `"old" → "new"`, each cut to 60 characters.
    edits: Vec<String>,
    ops: Vec<String>,
    undoes: Option<u64>,
}

#[derive(Deserialize)]
struct Patch {
    path: String,
    before: String,
    lines: Vec<u32>,
    hunks: Vec<Hunk>,
}

#[derive(Deserialize)]
struct Hunk {
    line: usize,
    before: String,
    after: String,
}

impl From<Line> for journal::Line {
    fn from(Line { write, bytes }: Line) -> Self {
        Self { write: write.into(), bytes }
    }
}

impl From<Record> for journal::Record {
    fn from(Record { write, trial, patches }: Record) -> Self {
        Self { write: write.into(), trial, patches: patches.into_iter().map(Into::into).collect() }
    }
}

impl From<Write> for edit::Write {
    fn from(Write { id, time, files, edits, ops, undoes }: Write) -> Self {
        let edit = Edit {
            words: edits.iter().map(|shown| words(shown)).collect(),
            files: files.clone(),
            ops,
            reverses: undoes.map(|write| EditId { write, index: 0 }),
            ..Edit::default()
        };
        Self { id, time, files, edits: vec![edit], undoes }
    }
}

impl From<Patch> for patch::Patch {
    fn from(Patch { path, before, lines, hunks }: Patch) -> Self {
        Self { path, before, lines, hunks: hunks.into_iter().map(Into::into).collect() }
    }
}

impl From<Hunk> for patch::Hunk {
    fn from(Hunk { line, before, after }: Hunk) -> Self {
        let mut pieces = Vec::new();
        let mut done = 0;
        for splice in splices_between(&before, &after) {
            pieces.push(Piece::Same(before[done..splice.range.start].to_owned()));
            done = splice.range.end;
            pieces.push(Piece::Changed {
                edit: 0,
                old: before[splice.range].into(),
                new: splice.text,
            });
        }
        pieces.push(Piece::Same(before[done..].to_owned()));
        Self { line, pieces }
    }
}

fn words(shown: &str) -> Words {
    let (old, rest) = unquoted(shown);
    let (new, _) = unquoted(rest);
    Words { old, new }
}

/// The first string in `text`, spelled as Rust's `Debug` does, and what follows it.
fn unquoted(text: &str) -> (String, &str) {
    let mut chars = text.split_once('"').unwrap_or_default().1.chars();
    let mut value = String::new();
    while let Some(char) = chars.next().filter(|char| *char != '"') {
        if char != '\\' {
            value.push(char);
            continue;
        }
        value.extend(match chars.next() {
            Some('0') => Some('\0'),
            Some('u') => {
                let digits: String = chars.by_ref().skip(1).take_while(|it| *it != '}').collect();
                u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)
            }
            escaped => escaped,
        });
    }
    (value, chars.as_str())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_words_read_back() {
        let (old, new) = ("A 9\" → \"loaf\\", "e\u{301}\u{7}'");
        let words = super::words(&format!("{old:?} → {new:?}"));
        assert_eq!((words.old.as_str(), words.new.as_str()), (old, new));
    }
}
