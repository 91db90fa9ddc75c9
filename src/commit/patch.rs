//! One file's change as the journal keeps it: enough to take it back after later edits.
//!
//! Only the changed lines are stored as text. The others are stored as hashes, which is all that a
//! diff needs to tell where the changed lines have moved since.

use std::ops::Range;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag};

use crate::digest;
use crate::outcome::Place;
use crate::rewrite::FileChange;
use crate::token;

#[derive(Serialize, Deserialize)]
pub(super) struct Patch {
    pub path: String,
    /// The digests of the whole file.
    before: String,
    after: String,
    /// The hash of each line after the change.
    lines: Vec<u32>,
    hunks: Vec<Hunk>,
}

/// Whole lines, with their ends, and with the host's token scrubbed.
#[derive(Serialize, Deserialize)]
struct Hunk {
    /// The first line after the change, from 0.
    line: usize,
    before: String,
    after: String,
}

impl Patch {
    pub fn new(path: &str, change: &FileChange) -> Self {
        let (before, after) = (token::scrub(&change.before), token::scrub(&change.after));
        let (old, new) = (lines(&before), lines(&after));
        let hunk = |from: Range<usize>, to: Range<usize>| Hunk {
            line: to.start,
            before: old[from].concat(),
            after: new[to].concat(),
        };
        let mut hunks = Vec::new();
        for (tag, from, to) in diff(&old, &new).iter().map(DiffOp::as_tag_tuple) {
            match tag {
                DiffTag::Equal => {}
                // Neighbouring lines are often different entries' work.
                _ if from.len() == to.len() => {
                    hunks.extend(from.zip(to).map(|(from, to)| hunk(from..from + 1, to..to + 1)));
                }
                _ => hunks.push(hunk(from, to)),
            }
        }
        Self {
            path: path.to_owned(),
            before: digest::of(&change.before),
            after: digest::of(&change.after),
            lines: new.into_iter().map(hash).collect(),
            hunks,
        }
    }

    /// Whether `text` is the file exactly as it was before the change.
    pub fn is_absent_from(&self, text: &str) -> bool {
        digest::of(text) == self.before
    }

    /// Each hunk's written lines, and whether they still stand in `text`.
    pub fn standing(&self, text: &str) -> Vec<(&str, bool)> {
        let found = self.find(&lines(&token::scrub(text)));
        self.hunks.iter().zip(found).map(|(hunk, at)| (hunk.after.as_str(), at.is_ok())).collect()
    }

    /// `text` without the change, or the place where the change's own lines were edited.
    pub fn revert(&self, text: &str) -> Result<String, Place> {
        let place = |line: usize| Place { file: self.path.clone(), line: line.saturating_add(1) };
        let first = || place(self.hunks.first().map_or(0, |hunk| hunk.line));
        let scrubbed = token::scrub(text);
        let now = lines(&scrubbed);
        let mut reverted = String::new();
        let mut done = 0;
        for (hunk, found) in self.hunks.iter().zip(self.find(&now)) {
            let found = found.map_err(place)?;
            reverted += &now.get(done..found.start).ok_or_else(first)?.concat();
            reverted += &hunk.before;
            done = found.end;
        }
        reverted += &now[done..].concat();
        let reverted = with_tokens_of(text, reverted).ok_or_else(first)?;
        // Copy that itself looks like a token was scrubbed too, and cannot be restored.
        if digest::of(text) == self.after && !self.is_absent_from(&reverted) {
            return Err(first());
        }
        Ok(reverted)
    }

    /// For each hunk, its lines in `now`, or else the line near which they were.
    fn find(&self, now: &[&str]) -> Vec<Result<Range<usize>, usize>> {
        // With a mark at each end, every line has two neighbours. Indices are one too high.
        let marked = |lines: &[u32]| [&[0], lines, &[0]].concat();
        let old = marked(&self.lines);
        let new = marked(&now.iter().copied().map(hash).collect::<Vec<_>>());
        let runs: Vec<_> = diff(&old, &new).iter().map(DiffOp::as_tag_tuple).collect();
        let count = |lines: &[u32], line: u32| lines.iter().filter(|&&other| other == line).count();
        let find = |hunk: &Hunk| {
            let own = lines(&hunk.after);
            let start = hunk.line.saturating_add(1);
            let (tag, from, to) =
                runs.iter().find(|(_, from, _)| from.contains(&start)).ok_or(hunk.line)?;
            let line = (to.start + (start - from.start).min(to.len())).saturating_sub(1);
            let found = line..line + own.len();
            if *tag != DiffTag::Equal || now.get(found.clone()) != Some(&own) {
                // Of the lines that stand there now, the edited one most likely starts as ours did.
                let likeness = |line: &usize| common_start(now[*line], &hunk.after);
                let rivals = to.start.saturating_sub(1)..to.end.saturating_sub(1);
                let nearest = line.min(now.len().saturating_sub(1));
                let rivals = rivals.chain([nearest]).filter(|&line| line < now.len());
                return Err(rivals.max_by_key(likeness).unwrap_or(0));
            }
            // Where one of two equal lines is gone, a diff may pair ours with its twin.
            let none_lost = |text: &&str| count(&new, hash(text)) >= count(&old, hash(text));
            let between_neighbours = from.start < start && start + own.len() < from.end;
            let certain = between_neighbours || (!own.is_empty() && own.iter().all(none_lost));
            if certain { Ok(found) } else { Err(line) }
        };
        self.hunks.iter().map(find).collect()
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn common_start(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()
}

fn diff<T: Ord + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    // Past the deadline the diff is coarser, and still true.
    let deadline = Instant::now() + Duration::from_secs(1);
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}

/// 32-bit FNV-1a. It only aligns lines: those that are replaced are compared as text.
fn hash(line: &str) -> u32 {
    line.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// `scrubbed` with the tokens of `text` back in their places.
fn with_tokens_of(text: &str, mut scrubbed: String) -> Option<String> {
    let (tokens, gaps) = (token::spans(text), token::spans(&scrubbed));
    if tokens.len() != gaps.len() {
        return None;
    }
    for (token, gap) in tokens.into_iter().zip(gaps).rev() {
        scrubbed.replace_range(gap, &text[token]);
    }
    Some(scrubbed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn patch(before: &str, after: &str) -> Patch {
        let change = FileChange { path: "a".into(), before: before.into(), after: after.into() };
        Patch::new("a", &change)
    }

    /// Each letter is a line.
    fn revert(before: &str, after: &str, now: &str) -> Result<String, usize> {
        let text =
            |letters: &str| letters.chars().flat_map(|char| [char, '\n']).collect::<String>();
        let reverted = patch(&text(before), &text(after)).revert(&text(now));
        reverted.map(|text| text.replace('\n', "")).map_err(|place| place.line)
    }

    #[test]
    fn later_edits_to_other_lines_stay() {
        assert_eq!(revert("abc", "aXc", "12aXc3"), Ok("12abc3".into()));
        assert_eq!(revert("abc", "aXc", "1X2"), Ok("1b2".into()));
        assert_eq!(revert("abcd", "acd", "1acd"), Ok("1abcd".into()));
        assert_eq!(revert("abcXd", "aXcXd", "aXcYd"), Ok("abcYd".into()));
    }

    #[test]
    fn an_edit_to_its_own_line_is_named() {
        assert_eq!(revert("abc", "aXc", "aYc"), Err(2));
        assert_eq!(revert("abcd", "abXd", "12abYd"), Err(5));
        assert_eq!(revert("abc", "aXc", ""), Err(1));
    }

    #[test]
    fn a_twin_is_never_taken_for_the_written_line() {
        for now in ["aYXc", "aXc", "1YX2", "1aYXc2"] {
            assert!(revert("abXc", "aXXc", now).is_err(), "{now}");
        }
    }

    #[test]
    fn the_token_is_not_stored_and_a_new_one_stays() {
        let page = |a, token, b| format!("<p>{a}</p><script src=\"/live.js?token={token}\">{b}");
        let patch = patch(&page("A", "s3cret", "B"), &page("C", "s3cret", "D"));
        assert!(!serde_json::to_string(&patch).unwrap().contains("s3cret"));
        assert_eq!(patch.revert(&page("C", "n3w", "D")), Ok(page("A", "n3w", "B")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn reverting_restores_every_byte(before in "[abé\r\n]{0,24}", after in "[abé\r\n]{0,24}") {
            prop_assert_eq!(patch(&before, &after).revert(&after), Ok(before));
        }

        #[test]
        fn no_later_text_causes_a_panic(texts in proptest::array::uniform3("[ab\n]{0,16}")) {
            let [before, after, now] = texts;
            if let Err(place) = patch(&before, &after).revert(&now) {
                prop_assert!(place.line >= 1);
            }
        }
    }
}
