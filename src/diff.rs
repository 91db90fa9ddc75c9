//! The differences between two sequences, and their unified form.

use std::hash::Hash;
use std::time::Instant;

use similar::Algorithm;
pub(crate) use similar::{DiffOp, DiffTag};

/// Unchanged lines on each side of a hunk.
const CONTEXT: usize = 3;

/// The runs that are equal and those that differ, in order. Past a `deadline` they are coarser, and
/// still true.
pub(crate) fn runs<T: Ord + Hash>(old: &[T], new: &[T], deadline: Option<Instant>) -> Vec<DiffOp> {
    let (mut old_index, mut new_index) = (0, 0);
    // When `similar` slides a run to join another, it keeps their lengths right but not their places.
    let placed = |run: DiffOp| {
        let (old_len, new_len) = (run.old_range().len(), run.new_range().len());
        let placed = match run.tag() {
            DiffTag::Equal => DiffOp::Equal { old_index, new_index, len: old_len },
            _ => DiffOp::Replace { old_index, old_len, new_index, new_len },
        };
        (old_index, new_index) = (old_index + old_len, new_index + new_len);
        placed
    };
    let runs = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
    runs.into_iter().map(placed).collect()
}

/// Each line with its end.
pub(crate) fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// The runs of each hunk, with `context` unchanged lines around it.
pub(crate) fn hunks(old: &[&str], new: &[&str], context: usize) -> Vec<Vec<DiffOp>> {
    similar::group_diff_ops(runs(old, new, None), context)
}

/// The change of the file at `path`, as `git apply` takes it.
pub(crate) fn unified(path: &str, before: &str, after: &str) -> String {
    let (old, new) = (lines(before), lines(after));
    let mut diff = header(path);
    for hunk in hunks(&old, &new, CONTEXT) {
        diff += &format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk));
        for (tag, from, to) in hunk.iter().map(DiffOp::as_tag_tuple) {
            diff += &match tag {
                DiffTag::Equal => signed(' ', &old[from]),
                _ => signed('-', &old[from]) + &signed('+', &new[to]),
            };
        }
    }
    diff
}

pub(crate) fn header(path: &str) -> String {
    format!("--- a/{path}\n+++ b/{path}\n")
}

pub(crate) fn signed(sign: char, lines: &[&str]) -> String {
    let end =
        |line: &str| if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
    lines.iter().map(|line| format!("{sign}{line}{}", end(line))).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_unified_diff_has_context_and_marks_a_missing_line_end() {
        let diff =
            "--- a/f\n+++ b/f\n@@ -2,4 +2,4 @@\n 2\n 3\n 4\n-5\n+6\n\\ No newline at end of file\n";
        assert_eq!(unified("f", "1\n2\n3\n4\n5\n", "1\n2\n3\n4\n6"), diff);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_runs_make_the_new_of_the_old(old in "[abc]{0,30}", new in "[abc]{0,30}") {
            let runs = runs(old.as_bytes(), new.as_bytes(), None);
            let made = runs.iter().map(|run| match run.tag() {
                DiffTag::Equal => &old[run.old_range()],
                _ => &new[run.new_range()],
            });
            prop_assert_eq!(made.collect::<String>(), &*new);
        }
    }
}
