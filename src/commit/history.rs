//! Each edit in full, for `log` and the editor's list of changes.

use std::path::Path;

use serde::Serialize;

use super::{EditId, Journal, Words, Write, open_root};
use crate::diff::{header, lines, signed};
use crate::error::Error;

/// An edit with its own part of the diff.
#[derive(Debug, Serialize)]
pub(crate) struct Change {
    pub id: EditId,
    /// Seconds since 1970.
    pub time: u64,
    pub page: Option<String>,
    /// The ids of the entries that asked for it.
    pub entries: Vec<String>,
    pub words: Vec<Words>,
    pub files: Vec<String>,
    pub undone: bool,
    pub hunks: Vec<ChangedLines>,
    /// The same as a unified diff without context.
    pub diff: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct ChangedLines {
    pub file: String,
    /// From 1, as the write left the file.
    pub line: usize,
    pub before: String,
    pub after: String,
}

/// The edits that were asked for in the project at `root`, newest first. An undo is not listed: it
/// shows as the `undone` of its edit.
pub(crate) fn history(root: &Path) -> Result<Vec<Change>, Error> {
    let journal = Journal::read(&open_root(root)?)?;
    let mut changes = Vec::new();
    for write in journal.writes().filter(|write| write.undoes.is_none()) {
        changes.extend(journal.changes(write)?.into_iter().rev());
    }
    Ok(changes)
}

impl Journal {
    /// The edits of `write`, in order.
    pub fn changes(&self, write: &Write) -> Result<Vec<Change>, Error> {
        let mut hunks: Vec<Vec<ChangedLines>> = write.edits.iter().map(|_| Vec::new()).collect();
        for patch in self.patches(write.id)?.unwrap_or_default() {
            for hunk in &patch.hunks {
                let mut edits: Vec<usize> = hunk.edits().filter(|it| *it < hunks.len()).collect();
                edits.sort_unstable();
                edits.dedup();
                for edit in edits {
                    hunks[edit].push(ChangedLines {
                        file: patch.path.clone(),
                        line: hunk.line.saturating_add(1),
                        before: hunk.without(|other| other == edit),
                        after: hunk.after(),
                    });
                }
            }
        }
        let changes = write.numbered().zip(hunks).map(|((id, edit), hunks)| Change {
            id,
            time: write.time,
            page: edit.page.clone(),
            entries: edit.entries.clone(),
            words: edit.words.clone(),
            files: edit.files.clone(),
            undone: self.is_undone(id),
            diff: diff(&hunks),
            hunks,
        });
        Ok(changes.collect())
    }
}

fn diff(hunks: &[ChangedLines]) -> String {
    let mut diff = String::new();
    for in_file in hunks.chunk_by(|one, other| one.file == other.file) {
        diff += &header(&in_file[0].file);
        for ChangedLines { line, before, after, .. } in in_file {
            let (before, after) = (lines(before), lines(after));
            diff += &format!("@@ -{line},{} +{line},{} @@\n", before.len(), after.len());
            diff += &(signed('-', &before) + &signed('+', &after));
        }
    }
    diff
}
