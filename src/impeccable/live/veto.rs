//! Keeps out of an Apply what the host would reject.

use std::collections::BTreeMap;
use std::path::Path;

use super::record::Verdict;
use crate::disk;
use crate::engine::Plan;
use crate::impeccable::{Batch, Files, Objection, Verifier, edits};
use crate::refusal::{Code, Refusal};
use crate::rewrite::Verified;
use crate::workflow::Author;

/// Judges the plans of one Apply in turn: the engine's, ever narrower, then each fallback's.
pub(super) struct HostVeto {
    batch: Batch,
    verifier: Verifier,
    /// The files of the host's snapshot that had changed before any plan. It rolls back if a reply
    /// leaves one out.
    pub drift: Files,
    pub deferred: BTreeMap<String, Verdict>,
}

impl HostVeto {
    pub fn new(root: &Path, batch: &Batch, snapshot: Files) -> Self {
        let changed = |(path, before): (&String, &String)| {
            let now = disk::read_text(&root.join(path)).ok()?;
            (now != *before).then(|| (path.clone(), now))
        };
        let drift: Files = snapshot.iter().filter_map(changed).collect();
        Self {
            batch: batch.clone(),
            verifier: Verifier::new(root, batch, snapshot),
            drift,
            deferred: BTreeMap::new(),
        }
    }

    /// The entries of `plan` to leave out.
    pub fn judge(&mut self, plan: &Plan, author: Author<'_>) -> Vec<(String, Refusal)> {
        let (by_fallback, applied, writes) = match author {
            Author::Engine => (false, &[][..], &[][..]),
            Author::Fallback { applied, writes } => (true, applied, writes),
        };
        let planned = &plan.outcome.applied_entry_ids;
        let claimed = [applied, planned].concat();
        let changes = writes.iter().chain([&plan.verified]).flat_map(Verified::changes);
        let mut files = self.drift.clone();
        files.extend(changes.map(|change| (change.path.clone(), change.after.clone())));

        let mut vetoes = BTreeMap::new();
        for objection in self.verifier.judge(&claimed, &files) {
            let suspects = self.suspects(&objection, plan);
            // A plan's changes are not told apart by entry, so this is a guess that errs on the
            // safe side: whatever is left out is written later, and the rest is judged again.
            if suspects.is_empty() && !vetoes.is_empty() {
                continue;
            }
            for id in if suspects.is_empty() { planned.iter().collect() } else { suspects } {
                vetoes.entry(id.clone()).or_insert_with(|| reason(&objection, id));
            }
        }
        let defer = |(id, reason): (String, String)| {
            let refusal = Refusal::new(Code::HostRejects, &reason);
            self.deferred.insert(id.clone(), Verdict::Deferred { reason, by_fallback });
            (id, refusal)
        };
        vetoes.into_iter().map(defer).collect()
    }

    /// The entries of `plan` that seem to cause `objection`.
    fn suspects<'a>(&self, objection: &Objection, plan: &'a Plan) -> Vec<&'a String> {
        let is_suspect = |id: &&String| {
            let mut texts =
                self.batch.entry(id).into_iter().flat_map(edits).map(|(_, new)| new.trim());
            match objection {
                Objection::Unseen { entry } | Objection::Key { entry, .. } => entry == *id,
                Objection::Leak { text, .. } => texts.any(|new| new.contains(text.trim())),
                Objection::File { path, .. } => {
                    let change = plan.verified.changes().iter().find(|change| change.path == *path);
                    change.is_some_and(|change| texts.any(|new| change.after.contains(new)))
                }
                Objection::NoFiles => true,
            }
        };
        plan.outcome.applied_entry_ids.iter().filter(is_suspect).collect()
    }
}

fn reason(objection: &Objection, id: &str) -> String {
    match objection {
        Objection::Unseen { entry } if entry == id => {
            "Impeccable's check would not find the new text".to_owned()
        }
        Objection::Key { entry, place } if entry == id => {
            format!("Impeccable's check would take the old text at {place} for a key")
        }
        Objection::Unseen { .. } | Objection::Key { .. } | Objection::Leak { .. } => {
            "Impeccable's check would confuse it with another edit".to_owned()
        }
        Objection::File { path, flaw } => {
            format!("Impeccable's check would fail {path}, which {flaw}")
        }
        Objection::NoFiles => "Impeccable's check would see no changed file".to_owned(),
    }
}
