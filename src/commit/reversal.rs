//! Takes edits out of a file that has changed since, or says that it cannot be sure where they are.

use std::collections::HashSet;
use std::ops::Range;

use super::align::{Alignment, hashes};
use super::patch::{Hunk, Patch, Piece, Splice, spliced, starts};
use crate::diff::lines;
use crate::outcome::Place;
use crate::token;

/// What takes some edits of a patch back, in a known version of its file.
pub(super) struct Reversal {
    path: String,
    /// The hash of each line of that version.
    lines: Vec<u32>,
    blocks: Vec<Block>,
}

/// Whole lines that hold an edit.
#[derive(Clone)]
struct Block {
    line: usize,
    text: String,
    /// Of `text`. They put the old words back.
    splices: Vec<Splice>,
}

impl Patch {
    /// `text` without the whole change, or the place where the change's own lines were edited.
    pub fn revert(&self, text: &str) -> Result<String, Place> {
        Ok(Reversal::of(self, Some).apply(text)?.0)
    }
}

impl Reversal {
    /// `renumber` gives each edit that is taken back its index in the write that does so.
    pub fn of(patch: &Patch, renumber: impl Fn(usize) -> Option<usize>) -> Self {
        let block = |hunk: &Hunk| {
            let mut block = Block { line: hunk.line, text: String::new(), splices: Vec::new() };
            for piece in &hunk.pieces {
                let start = block.text.len();
                let (Piece::Same(text) | Piece::Changed { new: text, .. }) = piece;
                block.text += text;
                if let Piece::Changed { edit, old, .. } = piece
                    && let Some(edit) = renumber(*edit)
                {
                    let range = start..block.text.len();
                    block.splices.push(Splice { edit, range, text: old.clone() });
                }
            }
            block
        };
        let blocks = patch.hunks.iter().map(block).filter(|block| !block.splices.is_empty());
        Self { path: patch.path.clone(), lines: patch.lines.clone(), blocks: blocks.collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Moves on to the version that a `later` write left, whose every byte is known: so an edit is
    /// still found after another on its line. Where that write changed the same words, it stays.
    pub fn carry(&mut self, later: &Patch) {
        let alignment = Alignment::new(&self.lines, &later.lines_before());
        let carry = |block: &Block| {
            let line = block.find(&alignment, |_| true).ok()?.start;
            Block { line, ..block.clone() }.after(later)
        };
        if let Some(blocks) = self.blocks.iter().map(carry).collect() {
            self.blocks = blocks;
            self.lines.clone_from(&later.lines);
        }
    }

    /// `text` without the edits, and the splices that make it so. The error is where it is unsure.
    pub fn apply(&self, text: &str) -> Result<(String, Vec<Splice>), Place> {
        let place = |line: usize| Place { file: self.path.clone(), line: line.saturating_add(1) };
        let scrubbed = token::scrub(text);
        let now = lines(&scrubbed);
        let (alignment, starts) = (Alignment::new(&self.lines, &hashes(&scrubbed)), starts(&now));
        let tokens = token::spans(text);
        let mut splices = Vec::new();
        for block in &self.blocks {
            let kinship = Kinship::of(block);
            let found = block.find(&alignment, |line| kinship.holds_for(now[line]));
            let found = found.map_err(|suspects| place(block.likeliest(&now, suspects)))?;
            // Copy that itself looks like a token was scrubbed too, and cannot be restored.
            let is_scrubbed = |splice: &Splice| !token::spans(&splice.text).is_empty();
            let is_intact = now.get(found.clone()).is_some_and(|now| now.concat() == block.text);
            if !is_intact || block.splices.iter().any(is_scrubbed) {
                return Err(place(found.start));
            }
            let in_text = |at| token::unscrubbed_offset(&tokens, starts[found.start] + at);
            splices.extend(block.splices.iter().map(|splice| {
                let range = in_text(splice.range.start)..in_text(splice.range.end);
                Splice { range, ..splice.clone() }
            }));
        }
        let first = self.blocks.first().map_or(0, |block| block.line);
        Ok((spliced(text, &splices).ok_or_else(|| place(first))?, splices))
    }
}

impl Block {
    fn range(&self) -> Range<usize> {
        self.line..self.line.saturating_add(lines(&self.text).len())
    }

    /// Its lines in the new version, or else the lines that may be what became of it.
    fn find(
        &self,
        alignment: &Alignment,
        could_be: impl Fn(usize) -> bool,
    ) -> Result<Range<usize>, Range<usize>> {
        let found = alignment.follow(self.range())?;
        if alignment.lost_twin(self.range(), found.clone()) {
            return Err(found);
        }
        match alignment.rival(self.range(), found.clone(), could_be) {
            Some(line) => Err(line..line + 1),
            None => Ok(found),
        }
    }

    /// Of the `suspects`, the line that most likely was this one: it starts as this does.
    fn likeliest(&self, now: &[&str], suspects: Range<usize>) -> usize {
        let likeness = |line: &usize| {
            now[*line].bytes().zip(self.text.bytes()).take_while(|(now, own)| now == own).count()
        };
        let nearest = suspects.start.min(now.len().saturating_sub(1));
        suspects.filter(|line| *line < now.len()).max_by_key(likeness).unwrap_or(nearest)
    }

    /// The same edits after `later`, which found the block at its line.
    fn after(self, later: &Patch) -> Option<Self> {
        let own = self.range();
        // How many lines the hunks above it have added and removed.
        let (mut added, mut removed) = (0, 0);
        for hunk in &later.hunks {
            let before = hunk.before();
            let before = lines(&before);
            let start = hunk.line.checked_add(removed)?.checked_sub(added)?;
            if start.saturating_add(before.len()) <= own.start {
                (added, removed) = (added + hunk.range().len(), removed + before.len());
            } else if start < own.end {
                let lines = own.start.checked_sub(start)?..own.end - start;
                (before.get(lines.clone())?.concat() == self.text).then_some(())?;
                return self.within(hunk, starts(&before)[lines.start]);
            }
        }
        Some(Self { line: (self.line + added).checked_sub(removed)?, ..self })
    }

    /// The same edits after `hunk`, whose old text holds the block at `offset`.
    fn within(self, hunk: &Hunk, offset: usize) -> Option<Self> {
        let carry = |splice: Splice| {
            let (start, end) = (offset + splice.range.start, offset + splice.range.end);
            let (mut before, mut after) = (0, 0);
            for piece in &hunk.pieces {
                let (old, new) = match piece {
                    // Words that were typed right beside these may be part of the same text.
                    Piece::Same(same)
                        if (before < start || before == 0) && end < before + same.len() =>
                    {
                        let range = start - before + after..end - before + after;
                        return Some(Splice { range, ..splice });
                    }
                    Piece::Same(same) => (same, same),
                    Piece::Changed { old, new, .. } => (old, new),
                };
                (before, after) = (before + old.len(), after + new.len());
            }
            None
        };
        let splices = self.splices.into_iter().map(carry).collect::<Option<_>>()?;
        Some(Self { line: hunk.line, text: hunk.after(), splices })
    }
}

/// Tells whether another line could be a block's first, after an edit by hand.
struct Kinship<'b> {
    words: HashSet<&'b str>,
    /// A line of Markdown has no tag or key that it would keep.
    is_prose: bool,
}

impl<'b> Kinship<'b> {
    fn of(block: &'b Block) -> Self {
        let line = block.text.lines().next().unwrap_or_default();
        Self { words: words(line).collect(), is_prose: is_prose(line) }
    }

    fn holds_for(&self, line: &str) -> bool {
        words(line).any(|word| self.words.contains(word))
            || (self.is_prose && is_prose(line) && !line.trim().is_empty())
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_prose(line: &str) -> bool {
    !line.contains(['<', '=', '{'])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::patch::splices_between;
    use super::*;
    use crate::rewrite::FileChange;

    fn patch(before: &str, after: &str) -> Patch {
        let change = FileChange { path: "a".into(), before: before.into(), after: after.into() };
        Patch::new("a", &change, &splices_between(before, after))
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
        assert_eq!(revert("abcd", "aXcd", "aXc12d"), Ok("abc12d".into()));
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
    fn a_copy_is_never_taken_for_the_written_line() {
        for now in ["abXYcd", "abYXcd", "abXXcd", "aXbYcd", "abYcXd", "abXcbYcd", "abXcdabYcd"] {
            assert!(revert("abocd", "abXcd", now).is_err(), "{now}");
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
        fn reverting_restores_every_byte(before in "[abé \r\n]{0,24}", after in "[abé \r\n]{0,24}") {
            let patch = patch(&before, &after);
            prop_assert_eq!(patch.lines_before(), hashes(&before));
            prop_assert_eq!(patch.revert(&after), Ok(before));
        }

        #[test]
        fn no_later_text_causes_a_panic(texts in proptest::array::uniform4("[ab \n]{0,16}")) {
            let [before, after, later, now] = texts;
            let mut reversal = Reversal::of(&patch(&before, &after), Some);
            reversal.carry(&patch(&after, &later));
            for text in [&later, &now] {
                if let Err(place) = reversal.apply(text) {
                    prop_assert!(place.line >= 1);
                }
            }
        }

        /// A run of lines is pasted anywhere, and then the written line itself is retyped.
        #[test]
        fn only_a_line_that_was_written_is_changed(
            (own, from, to, at) in (0..8_usize).prop_flat_map(|own| (Just(own), 0..=own, own..8, 0..=8_usize))
        ) {
            let line = |number: usize| format!("<p>Line {number}</p>\n");
            let before: Vec<_> = (0..8).map(line).collect();
            let mut after = before.clone();
            after[own] = "<p>Written</p>\n".into();
            let mut now = after.clone();
            now[own] = "<p>Retyped</p>\n".into();
            now.splice(at..at, after[from..=to].to_vec());
            let reverted = patch(&before.concat(), &after.concat()).revert(&now.concat());
            prop_assert!(reverted.is_err(), "{now:?}");
        }
    }
}
