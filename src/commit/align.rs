//! Where the lines of one version of a file are in another. Lines are known by their hashes.

use std::iter;
use std::ops::Range;
use std::time::{Duration, Instant};

use crate::diff::{self, DiffOp, DiffTag};

/// Lines on each side by which a line is told from one that is like it.
const CONTEXT: usize = 24;
/// New lines that are weighed against one line, nearest first.
const RIVALS: usize = 64;
/// Stands before the first line and after the last, so that every line has two neighbours.
const EDGE: u32 = 0;

pub(super) struct Alignment {
    /// Both with an [`EDGE`] at each end, so an index is one more than a line's.
    old: Vec<u32>,
    new: Vec<u32>,
    runs: Vec<(DiffTag, Range<usize>, Range<usize>)>,
}

impl Alignment {
    pub fn new(old: &[u32], new: &[u32]) -> Self {
        let [old, new] = [old, new].map(|lines| [&[EDGE], lines, &[EDGE]].concat());
        let runs =
            diff::runs(&old, &new, Some(deadline())).iter().map(DiffOp::as_tag_tuple).collect();
        Self { old, new, runs }
    }

    /// How many lines only one of the versions has.
    pub fn distance(&self) -> usize {
        let changed = self.runs.iter().filter(|(tag, ..)| *tag != DiffTag::Equal);
        changed.map(|(_, old, new)| old.len() + new.len()).sum()
    }

    /// Where the old `lines` are now, or else the new lines that stand in their place.
    pub fn follow(&self, lines: Range<usize>) -> Result<Range<usize>, Range<usize>> {
        let start = lines.start.saturating_add(1);
        let index = self.runs.partition_point(|(_, old, _)| old.end <= start);
        let (tag, old, new) = self.runs.get(index).ok_or(0..0)?;
        if *tag != DiffTag::Equal {
            return Err(new.start.saturating_sub(1)..new.end.saturating_sub(1));
        }
        let first = (new.start + (start - old.start)).saturating_sub(1);
        // The place of a line that was removed is known only by both of its neighbours.
        let is_whole = start + lines.len() <= old.end && (!lines.is_empty() || old.start < start);
        if is_whole { Ok(first..first + lines.len()) } else { Err(first..first + 1) }
    }

    /// Whether a line equal to one of the old `lines` is gone, and a diff may have paired ours with
    /// the twin that is left.
    pub fn lost_twin(&self, lines: Range<usize>, found: Range<usize>) -> bool {
        let count = |all: &[u32], line: u32| all.iter().filter(|&&other| other == line).count();
        let kept_neighbours = self.old[lines.start] == self.new[found.start]
            && self.old.get(lines.end + 1) == self.new.get(found.end + 1);
        let is_lost = |&line: &u32| count(&self.new, line) < count(&self.old, line);
        !kept_neighbours && self.old[lines.start + 1..=lines.end].iter().any(is_lost)
    }

    /// A new line that `could_be` the first of the old `lines`, and fits what stood around them as
    /// well as `found` does. After a line is copied and the original edited, a diff finds the copy.
    pub fn rival(
        &self,
        lines: Range<usize>,
        found: Range<usize>,
        could_be: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        if lines.is_empty() {
            return None;
        }
        let changed = self.runs.iter().filter(|(tag, ..)| *tag != DiffTag::Equal);
        let added = changed.flat_map(|(_, _, new)| new.clone());
        let added = added.filter(|index| (1..self.new.len() - 1).contains(index));
        let mut rivals: Vec<usize> = added.map(|index| index - 1).collect();
        rivals.sort_by_key(|line| line.abs_diff(found.start));
        let mut rivals = rivals.into_iter().filter(|line| could_be(*line)).take(RIVALS).peekable();
        rivals.peek()?;
        let own = self.misfit(&lines, found.start);
        rivals.find(|line| self.misfit(&lines, *line) <= own)
    }

    /// How many lines around the old `lines` must have been edited, if they are now at `line`.
    fn misfit(&self, lines: &Range<usize>, line: usize) -> usize {
        let above = edits(self.old[..=lines.start].iter().rev(), self.new[..=line].iter().rev());
        let below = edits(
            self.old.iter().skip(lines.end + 1),
            self.new.iter().skip(line + lines.len() + 1),
        );
        above + below
    }
}

/// The fewest lines added, removed or replaced that make the first lines of `old` a start of `new`.
fn edits<'l>(old: impl Iterator<Item = &'l u32>, new: impl Iterator<Item = &'l u32>) -> usize {
    // Past its ends a file is all edge, so that lines added there count like any others.
    let old = old.chain(iter::repeat(&EDGE));
    let new: Vec<_> = new.chain(iter::repeat(&EDGE)).take(2 * CONTEXT).collect();
    let mut costs: Vec<usize> = (0..=new.len()).collect();
    for line in old.take(CONTEXT) {
        let mut diagonal = costs[0];
        costs[0] += 1;
        for (index, other) in new.iter().enumerate() {
            let replaced = diagonal + usize::from(line != *other);
            let cost = replaced.min(costs[index + 1] + 1).min(costs[index] + 1);
            diagonal = std::mem::replace(&mut costs[index + 1], cost);
        }
    }
    costs.into_iter().min().unwrap_or(0)
}

pub(super) fn hashes(text: &str) -> Vec<u32> {
    text.split_inclusive('\n').map(hash).collect()
}

/// 32-bit FNV-1a, which journals store. Lines that are to be replaced are compared as text too.
pub(super) fn hash(line: &str) -> u32 {
    line.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// For comparing two versions of a file.
pub(super) fn deadline() -> Instant {
    Instant::now() + Duration::from_secs(1)
}
