//! A model of the check that the host runs once an Apply is answered.
//!
//! The host looks for `newText`, letter for letter, near lines that it found before the edit. One
//! entry that it cannot find blocks the whole Apply, and a claim cannot be withdrawn. So copyback
//! asks this model first. It says nothing of whether an edit is right: that is `rewrite`'s job.

mod files;
mod op;
mod search;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::files::Flaw;
use self::op::Op;
use self::search::{Candidates, Search};
use super::Batch;
use crate::outcome::Place;

/// Whole texts by path from the root.
pub(crate) type Files = BTreeMap<String, String>;

/// Lines that the host reads on either side of a match.
const NEAR: usize = 4;
/// The same, for a match of a neighbouring text.
const FAR: usize = 20;
/// Lines of a reported file that it tries because they hold the op's tag, id and classes.
const LOCATED_LINES: usize = 20;

/// A reason for which the host would not accept an Apply.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Objection {
    /// It does not find this claimed entry's new text.
    Unseen { entry: String },
    /// This claimed entry's old text still stands before a colon, so it takes it for a key.
    Key { entry: String, place: Place },
    /// It finds the new text of an entry that was not claimed, and rolls everything back.
    Leak { entry: String, text: String },
    /// A changed file fails its syntax check.
    File { path: String, flaw: Flaw },
    /// Entries are claimed, and no file that it looks at has changed.
    NoFiles,
}

/// The host's view of one Apply.
pub(crate) struct Verifier {
    root: PathBuf,
    /// The files in which the host found candidates, as they were when the Apply began.
    snapshot: Files,
    entries: Vec<(String, Vec<(Op, Candidates)>)>,
}

/// A line at which the host looks for an op's new text.
struct Target<'a> {
    file: &'a str,
    line: usize,
    /// How many lines around it count too.
    reach: Option<usize>,
}

impl Verifier {
    /// An event lists the candidates of its own chunk only. For the other ops of `batch`, the
    /// host's search is repeated in `snapshot`.
    pub fn new(root: &Path, batch: &Batch, snapshot: Files) -> Self {
        let search = Search::new(&snapshot);
        let entries = batch.entries().map(|(id, entry)| {
            let ops = Op::all(root, entry).map(|op| {
                let candidates =
                    Candidates::told(batch, id, &op).unwrap_or_else(|| search.run(&op));
                (op, candidates)
            });
            (id.to_owned(), ops.collect())
        });
        Self { root: root.to_owned(), entries: entries.collect(), snapshot }
    }

    /// What the host would say to a reply that claims these entries and reports these files.
    pub fn judge(&self, claimed: &[String], changed: &Files) -> Vec<Objection> {
        if claimed.is_empty() {
            return Vec::new();
        }
        let mut reported = changed.clone();
        reported.retain(|path, text| {
            self.snapshot.contains_key(path) || !files::is_overlooked(&self.root, path, text)
        });
        if reported.is_empty() {
            return vec![Objection::NoFiles];
        }
        let mut objections = Vec::new();
        for (id, ops) in &self.entries {
            let judge =
                if claimed.contains(id) { Self::judge_claimed } else { Self::judge_declined };
            objections.extend(ops.iter().find_map(|(op, candidates)| {
                let targets = targets(op, candidates, ops, &reported);
                judge(self, id, op, candidates, &targets, &reported)
            }));
        }
        objections.extend(changed.iter().filter_map(|(path, text)| {
            Some(Objection::File { path: path.clone(), flaw: files::flaw(&self.root, path, text)? })
        }));
        objections
    }

    fn judge_claimed(
        &self,
        id: &str,
        op: &Op,
        candidates: &Candidates,
        targets: &[Target<'_>],
        reported: &Files,
    ) -> Option<Objection> {
        let text = |file: &str| reported.get(file).or(self.snapshot.get(file));
        let stale = |key: &&Place| text(&key.file).is_some_and(|text| op.is_key(text, key.line));
        if let Some(place) = candidates.keys.iter().find(stale) {
            return Some(Objection::Key { entry: id.to_owned(), place: place.clone() });
        }
        let seen = targets.iter().any(|target| target.shows(op, text(target.file)));
        (!seen).then(|| Objection::Unseen { entry: id.to_owned() })
    }

    fn judge_declined(
        &self,
        id: &str,
        op: &Op,
        _: &Candidates,
        targets: &[Target<'_>],
        reported: &Files,
    ) -> Option<Objection> {
        let appeared = |target: &Target<'_>| {
            target.shows(op, reported.get(target.file))
                && !target.shows(op, self.snapshot.get(target.file))
        };
        (!op.new.is_empty() && targets.iter().any(appeared))
            .then(|| Objection::Leak { entry: id.to_owned(), text: op.new.clone() })
    }
}

/// Every line at which the host looks for `op`, which is one of `entry`.
fn targets<'a>(
    op: &Op,
    own: &'a Candidates,
    entry: &'a [(Op, Candidates)],
    reported: &'a Files,
) -> Vec<Target<'a>> {
    let at = |place: &'a Place, reach| Target { file: &place.file, line: place.line, reach };
    let loose = |place: &'a Place| at(place, reported.contains_key(&place.file).then_some(NEAR));
    let mut targets: Vec<_> = own.locators.iter().map(loose).collect();
    // The ops of one entry vouch for each other.
    for (sibling, candidates) in entry {
        targets.extend(sibling.hint.iter().map(loose));
        let matches = candidates.texts.iter().chain(&candidates.keys);
        targets.extend(matches.map(|place| at(place, Some(NEAR))));
        targets.extend(candidates.neighbours.iter().map(|place| at(place, Some(FAR))));
    }
    for (file, text) in reported {
        let located = (1..).zip(text.split('\n')).filter(|(_, line)| op.is_located_on(line));
        targets.extend(located.take(LOCATED_LINES).map(|(line, _)| Target {
            file,
            line,
            reach: None,
        }));
    }
    targets
}

impl Target<'_> {
    fn shows(&self, op: &Op, text: Option<&String>) -> bool {
        text.is_some_and(|text| op.shows_at(text, self.line, self.reach))
    }
}
