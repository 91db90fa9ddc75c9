//! Parts copyback's uncommitted lines of a file from the user's own.
//!
//! The edits are taken out of the file from the newest back. What remains differs from the last
//! commit only by other work, and the edits can be made again in any version that has their lines.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::commit::align::{Alignment, hash};
use crate::commit::patch::Patch;
use crate::commit::{EditId, Journal};
use crate::diff::lines;
use crate::error::Error;
use crate::token;

pub(super) struct Separation {
    /// The file without the edits.
    lines: Vec<String>,
    /// Newest first.
    steps: Vec<Step>,
    /// The edits with lines that are no longer in the file.
    pub lost: Vec<EditId>,
}

/// One hunk, as a change of the file that the older steps leave.
struct Step {
    edits: Vec<EditId>,
    replaced: Range<usize>,
    lines: Vec<String>,
}

pub(super) struct Replay {
    pub text: String,
    /// The edits of each step that was not made.
    pub misfits: Vec<EditId>,
}

impl Separation {
    /// `text` is the file at `path` now, and `committed` what the last commit has of it.
    pub fn of(journal: &Journal, path: &str, text: &str, committed: &str) -> Result<Self, Error> {
        let committed = keys(&lines(committed));
        let mut own =
            Self { lines: owned(&token::scrub(text)), steps: Vec::new(), lost: Vec::new() };
        for write in journal.writes().filter(|write| write.files.iter().any(|it| it == path)) {
            if keys(&own.lines) == committed {
                break;
            }
            let patches = journal.patches(write.id)?.unwrap_or_default();
            if let Some(patch) = patches.iter().find(|patch| patch.path == path) {
                own.take_out(write.id, patch, &committed);
            }
        }
        Ok(own)
    }

    fn take_out(&mut self, write: u64, patch: &Patch, committed: &[u32]) {
        let hashes: Vec<u32> = self.lines.iter().map(|line| hash(line)).collect();
        let since = Alignment::new(&patch.lines, &hashes);
        // From the end, so that the lines above keep their numbers.
        for hunk in patch.hunks.iter().rev() {
            let edits = hunk.edits().map(|index| EditId { write, index });
            let found = since.follow(hunk.range()).ok();
            let is_intact = |found: &Range<usize>| {
                self.lines.get(found.clone()).is_some_and(|lines| lines.concat() == hunk.after())
            };
            let Some(found) = found.filter(is_intact) else {
                self.lost.extend(edits);
                continue;
            };
            let before = owned(&hunk.before());
            if !is_committed(&keys(&self.lines), found.clone(), &keys(&before), committed) {
                let replaced = found.start..found.start + before.len();
                let lines = self.lines.splice(found, before).collect();
                self.steps.push(Step { edits: edits.collect(), replaced, lines });
            }
        }
    }

    pub fn edits(&self) -> impl Iterator<Item = EditId> {
        self.steps.iter().flat_map(|step| step.edits.iter().copied())
    }

    /// Makes the edits, but for those that are `left`, in another version of the file.
    pub fn replay(&self, version: &str, left: &BTreeMap<EditId, String>) -> Replay {
        // git may keep line feeds where the working tree has CRLF.
        let is_lf = !version.contains("\r\n");
        let spelled = |line: &String| if is_lf { line.replace("\r\n", "\n") } else { line.clone() };
        let (mut own, mut other) = (keys(&self.lines), owned(version));
        let mut misfits = Vec::new();
        for step in self.steps.iter().rev() {
            match Alignment::new(&own, &keys(&other)).follow(step.replaced.clone()) {
                Ok(found)
                    if found.end <= other.len()
                        && !step.edits.iter().any(|id| left.contains_key(id)) =>
                {
                    other.splice(found, step.lines.iter().map(spelled));
                }
                _ => misfits.extend(step.edits.iter().filter(|id| !left.contains_key(id))),
            }
            own.splice(step.replaced.clone(), keys(&step.lines));
        }
        Replay { text: other.concat(), misfits }
    }
}

/// Whether the commit has the lines at `found`, and not what stood there `before`. That it has
/// equal lines is not enough: two texts may have been swapped.
fn is_committed(now: &[u32], found: Range<usize>, before: &[u32], committed: &[u32]) -> bool {
    let with = Alignment::new(now, committed);
    let without = [&now[..found.start], before, &now[found.end..]].concat();
    with.follow(found).is_ok() && with.distance() < Alignment::new(&without, committed).distance()
}

/// The hash of each line without its end.
fn keys(lines: &[impl AsRef<str>]) -> Vec<u32> {
    lines.iter().map(|line| hash(line.as_ref().trim_end_matches(['\r', '\n']))).collect()
}

fn owned(text: &str) -> Vec<String> {
    lines(text).into_iter().map(str::to_owned).collect()
}
