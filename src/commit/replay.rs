//! Recognises entries that are delivered again.
//!
//! The source alone cannot always tell: after "Go" became "Go Go", it still holds "Go".

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::{Journal, Target};
use crate::error::Error;
use crate::request::Request;

/// By an edit's index, the lines that it wrote, and whether they still stand.
type Standing = HashMap<usize, Vec<(Rc<str>, bool)>>;

impl Journal {
    /// The entries whose every op an earlier write applied, on lines that still stand.
    pub fn replayed(&self, root: &Path, request: &Request) -> Result<HashSet<String>, Error> {
        let ops = request.entries.iter().flat_map(|entry| &entry.ops);
        // Only an op's latest write says whether it stands.
        let mut unseen: HashMap<&String, &String> = ops.map(|op| (&op.identity, &op.new)).collect();
        let mut standing = HashSet::new();
        for write in self.writes() {
            let mut applied = Vec::new();
            for (id, edit) in write.numbered().filter(|(id, _)| !self.is_undone(*id)) {
                let ops = edit.ops.iter().filter_map(|identity| unseen.remove_entry(identity));
                applied.extend(ops.map(|op| (id.index, op)));
            }
            if applied.is_empty() {
                continue;
            }
            let hunks = self.standing(root, write.id)?;
            applied.retain(|(edit, (_, new))| hunks.get(edit).is_some_and(|it| stands(it, new)));
            standing.extend(applied.into_iter().map(|(_, (identity, _))| identity));
        }
        let replayed = request.entries.iter().filter(|entry| {
            !entry.ops.is_empty() && entry.ops.iter().all(|op| standing.contains(&op.identity))
        });
        Ok(replayed.map(|entry| entry.id.clone()).collect())
    }

    fn standing(&self, root: &Path, write: u64) -> Result<Standing, Error> {
        let mut standing = Standing::new();
        for patch in self.patches(write)?.unwrap_or_default() {
            let now = Target::read_at(root, &patch.path)?.unwrap_or_default();
            for (hunk, stands) in patch.hunks.iter().zip(patch.standing(&now)) {
                let lines: Rc<str> = hunk.after().into();
                for edit in hunk.edits() {
                    standing.entry(edit).or_default().push((lines.clone(), stands));
                }
            }
        }
        Ok(standing)
    }
}

/// An op's lines are those that hold its new text; where it was respelled, all that were written.
fn stands(hunks: &[(Rc<str>, bool)], new_text: &str) -> bool {
    let own = || hunks.iter().filter(|(lines, _)| lines.contains(new_text.trim()));
    match own().next() {
        Some(_) => own().all(|&(_, stands)| stands),
        None => !hunks.is_empty() && hunks.iter().all(|&(_, stands)| stands),
    }
}
