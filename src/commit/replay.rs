//! Recognises entries that are delivered again.
//!
//! The source alone cannot always tell: after "Go" became "Go Go", it still holds "Go".

use std::collections::HashSet;
use std::path::Path;

use super::{Journal, Target, Write};
use crate::error::Error;
use crate::refusal::quoted;
use crate::request::{Asked, Request};
use crate::token;

/// How many edits of a write `log` spells out.
const EDITS_SHOWN: usize = 5;

impl Write {
    /// The write that applies those entries of `request` that are in `ids`.
    pub fn of(request: &Request, ids: &[String]) -> Self {
        let ids: HashSet<&String> = ids.iter().collect();
        let entries = request.entries.iter().filter(|entry| ids.contains(&entry.id));
        let ops: Vec<&Asked> = entries.flat_map(|entry| &entry.ops).collect();
        let shown = |text| quoted(&token::scrub(text));
        let words = ops.iter().map(|op| format!("{} → {}", shown(&op.old), shown(&op.new)));
        Self {
            edits: words.take(EDITS_SHOWN).collect(),
            ops: ops.iter().map(|op| op.identity.clone()).collect(),
            ..Self::default()
        }
    }
}

impl Journal {
    /// The entries whose every op an earlier write applied, on lines that still stand.
    pub fn replayed(&self, root: &Path, request: &Request) -> Result<HashSet<String>, Error> {
        let mut wanted = Vec::new();
        for entry in &request.entries {
            wanted.extend(entry.ops.iter().map(|op| (&entry.id, op.identity.clone(), &op.new)));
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
