//! The right result of a case, and how a changed project compares with it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Files;
use crate::diff::{self, DiffOp, DiffTag};

/// By file, each change as written: the old source, then every right new source.
pub(super) type Changes = BTreeMap<String, Vec<Vec<String>>>;

pub(super) struct Expectation {
    /// Invariant: each file's splices are in order and do not overlap.
    pub splices: BTreeMap<String, Vec<Splice>>,
    /// The entries that must fail, with their codes: `ambiguous`, or `not_found|computed`.
    pub refused: BTreeMap<String, String>,
    /// Whether a clean refusal of every entry is right too.
    pub optional: bool,
    /// Whether the result must carry a note.
    pub noted: bool,
}

pub(super) struct Splice {
    range: Range<usize>,
    spellings: Vec<String>,
}

/// How many of the expected changes must have been made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Made {
    All,
    Any,
}

impl Expectation {
    /// Finds each change in its file.
    pub fn splices(
        changes: Changes,
        files: &Files,
    ) -> Result<BTreeMap<String, Vec<Splice>>, String> {
        let mut by_file = BTreeMap::new();
        for (path, changes) in changes {
            let text =
                files.get(&path).ok_or(format!("`changes` names {path:?}, but not `files`"))?;
            let mut splices = Vec::new();
            for change in changes {
                let [old, spellings @ ..] = change.as_slice() else { continue };
                let range =
                    find_once(text, old).ok_or(format!("{old:?} is not in {path} just once"))?;
                if spellings.is_empty() {
                    return Err(format!("the change of {old:?} lacks its new source"));
                }
                splices.push(Splice { range, spellings: spellings.to_vec() });
            }
            splices.sort_by_key(|splice| splice.range.start);
            if splices.windows(2).any(|pair| pair[0].range.end > pair[1].range.start) {
                return Err(format!("two changes of {path} overlap"));
            }
            by_file.insert(path, splices);
        }
        Ok(by_file)
    }

    /// Whether `after` is `before` with the expected changes and no other.
    pub fn admits(&self, before: &Files, after: &Files, made: Made) -> bool {
        before.keys().eq(after.keys())
            && before.iter().zip(after.values()).all(|((path, before), after)| {
                let splices = self.splices.get(path).map_or(&[][..], Vec::as_slice);
                is_spliced(before, after, splices, made)
            })
    }
}

fn is_spliced(before: &str, after: &str, splices: &[Splice], made: Made) -> bool {
    // One spelling may begin with another, so every way to have read this far is kept.
    let mut reached = BTreeSet::from([0]);
    let mut read = |choices: &[&str]| {
        let ends = reached.iter().flat_map(|&at| {
            let fits = move |choice: &&&str| after[at..].starts_with(**choice);
            choices.iter().filter(fits).map(move |choice| at + choice.len())
        });
        reached = ends.collect();
    };
    let mut done = 0;
    for Splice { range, spellings } in splices {
        read(&[&before[done..range.start]]);
        let unchanged = (made == Made::Any).then(|| &before[range.clone()]);
        read(&spellings.iter().map(String::as_str).chain(unchanged).collect::<Vec<_>>());
        done = range.end;
    }
    read(&[&before[done..]]);
    reached.contains(&after.len())
}

/// Where `part` is in `text`, if it is there exactly once.
pub(super) fn find_once(text: &str, part: &str) -> Option<Range<usize>> {
    let start = text.find(part)?;
    (text.rfind(part) == Some(start)).then(|| start..start + part.len())
}

/// The changes that turn `before` into `after`: whole lines, as few as name one place.
pub(super) fn changes_between(before: &str, after: &str) -> Vec<[String; 2]> {
    let (old, new) = (diff::lines(before), diff::lines(after));
    for context in [0, 1, 2, 4, 8, 16] {
        let hunk = |ops: &Vec<DiffOp>| {
            let (first, last) = (ops.first()?, ops.last()?);
            let from = old[first.old_range().start..last.old_range().end].concat();
            let to = new[first.new_range().start..last.new_range().end].concat();
            find_once(before, &from).map(|_| [from, to])
        };
        let mut groups = diff::hunks(&old, &new, context);
        groups.retain(|ops| ops.iter().any(|op| op.tag() != DiffTag::Equal));
        if let Some(changes) = groups.iter().map(hunk).collect() {
            return changes;
        }
    }
    vec![[before.to_owned(), after.to_owned()]]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn derived_changes_admit_their_result_and_no_other(
            before in "[aé\r\n]{0,24}",
            after in "[aé\r\n]{0,24}",
        ) {
            let files = |text: &str| Files::from([("f".to_owned(), text.to_owned())]);
            let changes = changes_between(&before, &after).into_iter().map(Vec::from).collect();
            let splices = Expectation::splices(Changes::from([("f".to_owned(), changes)]), &files(&before));
            let expected =
                Expectation { splices: splices.unwrap(), refused: BTreeMap::new(), optional: false, noted: false };
            prop_assert!(expected.admits(&files(&before), &files(&after), Made::All));
            prop_assert!(expected.admits(&files(&before), &files(&before), Made::Any));
            prop_assert!(!expected.admits(&files(&before), &files(&(after + "a")), Made::All));
        }
    }
}
