//! Recognises entries that are delivered again.
//!
//! The source alone cannot always tell: after "Go" became "Go Go", it still holds "Go".

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value, json};

use super::{Journal, Target, Write};
use crate::digest;
use crate::error::Error;
use crate::impeccable::{Batch, token};
use crate::refusal::quoted;

/// How many edits of a write `log` spells out.
const EDITS_SHOWN: usize = 5;

impl Write {
    /// The write that applies those entries of `batch` that are in `ids`.
    pub fn of(batch: &Batch, ids: &[String]) -> Self {
        let ids: HashSet<&str> = ids.iter().map(String::as_str).collect();
        let entries = || batch.entries().filter(|(id, _)| ids.contains(id)).map(|(_, entry)| entry);
        let words = |op| {
            let shown = |key| quoted(&token::scrub(text(op, key)));
            format!("{} → {}", shown("originalText"), shown("newText"))
        };
        Self {
            edits: entries().flat_map(ops).take(EDITS_SHOWN).map(words).collect(),
            ops: entries().flat_map(|entry| ops(entry).map(|op| identity(entry, op))).collect(),
            ..Self::default()
        }
    }
}

impl Journal {
    /// The entries whose every op an earlier write applied, on lines that still stand.
    pub fn replayed(&self, root: &Path, batch: &Batch) -> Result<HashSet<String>, Error> {
        let mut wanted = Vec::new();
        for (id, entry) in batch.entries() {
            wanted.extend(ops(entry).map(|op| (id, identity(entry, op), text(op, "newText"))));
        }
        // Only an op's latest write says whether it stands.
        let mut unseen: HashSet<String> = wanted.iter().map(|(_, op, _)| op.clone()).collect();
        let mut replayed = HashSet::new();
        for (write, undone) in self.writes() {
            let applied: HashSet<&String> =
                write.ops.iter().filter(|op| !undone && unseen.remove(*op)).collect();
            if applied.is_empty() {
                continue;
            }
            let hunks = self.hunks(root, write)?;
            wanted.retain(|(id, op, new_text)| {
                let found = applied.contains(op) && stands(&hunks, new_text);
                replayed.extend(found.then(|| id.to_string()));
                !found
            });
        }
        for (id, ..) in wanted {
            replayed.remove(id);
        }
        Ok(replayed)
    }

    /// The lines that `write` wrote, and whether each still stands.
    fn hunks(&self, root: &Path, write: &Write) -> Result<Vec<(String, bool)>, Error> {
        let mut hunks = Vec::new();
        for patch in self.patches(write.id)?.unwrap_or_default() {
            let now = Target::read_at(root, &patch.path)?.unwrap_or_default();
            let standing = patch.standing(&now);
            hunks.extend(standing.into_iter().map(|(lines, stands)| (lines.to_owned(), stands)));
        }
        Ok(hunks)
    }
}

/// An op's lines are those that hold its new text; where it was respelled, all that were written.
fn stands(hunks: &[(String, bool)], new_text: &str) -> bool {
    let own = || hunks.iter().filter(|(lines, _)| lines.contains(new_text.trim()));
    match own().next() {
        Some(_) => own().all(|&(_, stands)| stands),
        None => !hunks.is_empty() && hunks.iter().all(|&(_, stands)| stands),
    }
}

/// Made of what an event, its chunks and the pending buffer all say of an op.
fn identity(entry: &Value, op: &Value) -> String {
    let parts =
        json!([entry["id"], entry["pageUrl"], op["ref"], op["originalText"], op["newText"]]);
    digest::short(parts.to_string())
}

fn ops(entry: &Value) -> impl Iterator<Item = &Value> {
    entry["ops"].as_array().into_iter().flatten()
}

fn text<'a>(op: &'a Value, key: &str) -> &'a str {
    op[key].as_str().unwrap_or_default()
}
