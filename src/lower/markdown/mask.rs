//! What the CommonMark parser is given in place of a document: a copy in which the dialect's own
//! syntax is hidden, and from which the way back to the source is known.

use std::ops::Range;

use super::syntax::{self, Found};
use crate::lower::Unparsed;
use crate::text::markdown::{Feature, Features};

/// Stands for syntax of whole lines. Like it, a rule ends a paragraph and can be part of an item.
const BLOCK: &str = "___";
/// Stands for syntax inside a line. Like a tag's brackets, it counts as punctuation.
const INLINE: &str = "\u{fffc}";

#[derive(Default)]
pub(super) struct Mask {
    pub text: String,
    /// The hidden syntax, in order.
    pub found: Vec<Found>,
    /// Where each part of `text` starts, with its source.
    parts: Vec<(usize, Range<usize>)>,
}

impl Mask {
    pub fn of(source: &str, body: Range<usize>, features: Features) -> Result<Self, Unparsed> {
        let source = &source[..body.end];
        let mut masker = Masker {
            source,
            features,
            at: body.start,
            mask: Self::default(),
            items: Vec::new(),
            fence: None,
            plain_until: 0,
        };
        while masker.at < body.end {
            masker.line()?;
        }
        Ok(masker.mask)
    }

    /// The source of a range of the text.
    pub fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let offset = |at: usize, index: usize| {
            let Some((start, source)) = index.checked_sub(1).map(|index| &self.parts[index]) else {
                return self.parts.first().map_or(0, |(_, source)| source.start);
            };
            let end = self.parts.get(index).map_or(self.text.len(), |(next, _)| *next);
            if at == end { source.end } else { source.end.min(source.start + at - start) }
        };
        let start = offset(range.start, self.parts.partition_point(|(at, _)| *at <= range.start));
        let end = offset(range.end, self.parts.partition_point(|(at, _)| *at < range.end));
        start..end.max(start)
    }

    /// The hidden syntax that starts inside `range` of the source.
    pub fn found_in(&self, range: &Range<usize>) -> &[Found] {
        let index = |at: usize| self.found.partition_point(|found| found.range.start < at);
        &self.found[index(range.start)..index(range.end)]
    }
}

struct Masker<'s> {
    source: &'s str,
    features: Features,
    at: usize,
    mask: Mask,
    /// The column of each open list item's content, in the source and in the mask.
    items: Vec<(usize, usize)>,
    /// The marks that opened the block of code that is being skipped.
    fence: Option<&'s str>,
    /// After one mark that is never closed no more are looked for, which keeps the scan linear.
    plain_until: usize,
}

impl<'s> Masker<'s> {
    fn rest_of_line(&self) -> &'s str {
        self.source[self.at..].split_inclusive('\n').next().unwrap_or_default()
    }

    /// Puts `text` in place of the source up to `end`.
    fn put(&mut self, text: &str, end: usize) {
        if !text.is_empty() {
            self.mask.parts.push((self.mask.text.len(), self.at..end));
            self.mask.text += text;
        }
        self.at = end;
    }

    fn copy(&mut self, end: usize) {
        self.put(&self.source[self.at..end], end);
    }

    fn line(&mut self) -> Result<(), Unparsed> {
        let line = self.rest_of_line();
        let (end, code) = (self.at + line.len(), line.trim_start_matches([' ', '\t']));
        if let Some(fence) = self.fence {
            let code = code.trim_start_matches(['>', ' ']).trim_end();
            let is_last = code.starts_with(fence) && code.trim_matches(['`', '~']).is_empty();
            self.fence = self.fence.filter(|_| !is_last);
            let columns = self.items.last().map_or(0, |(_, masked)| *masked);
            self.indent(line, columns);
            self.copy(end);
            return Ok(());
        } else if code.trim().is_empty() {
            self.copy(end);
            return Ok(());
        }
        self.start_line(line);
        let code = self.rest_of_line().trim_start_matches(['>', ' ']);
        self.fence = syntax::fence(code);
        if self.fence.is_some() {
            self.copy(end);
        } else if let Some(found) = syntax::block(self.source, self.at, self.features)? {
            self.put(BLOCK, found.range.end);
            self.mask.found.push(found);
            self.copy(self.at + self.rest_of_line().len());
        } else {
            self.inlines()?;
        }
        Ok(())
    }

    /// Where tags and components nest, their content is indented at will and is never code.
    fn indent(&mut self, line: &str, columns: usize) {
        let end = self.at + line.len() - line.trim_start_matches([' ', '\t']).len();
        if self.features.has_any(&[Feature::Mdx, Feature::Svelte, Feature::Components]) {
            self.put(&" ".repeat(columns), end);
        } else {
            self.copy(end);
        }
    }

    /// Takes the line's indentation and the marks of the items that it starts.
    fn start_line(&mut self, line: &str) {
        let width = |char| if char == '\t' { 4 } else { 1 };
        let indentation = line.chars().take_while(|char| " \t".contains(*char));
        let mut column: usize = indentation.map(width).sum();
        self.items.retain(|(content, _)| *content <= column);
        let mut masked = self.items.last().map_or(0, |(_, masked)| *masked);
        self.indent(line, masked);
        let (line, mut length) = (self.rest_of_line(), 0);
        while let Some(marker) = syntax::item_marker(&line[length..]) {
            (length, column, masked) = (length + marker, column + marker, masked + marker);
            self.items.push((column, masked));
        }
        self.items.truncate(crate::limits::NESTING);
        self.copy(self.at + length);
    }

    /// Takes the rest of the line, and of each line that syntax in it reaches.
    fn inlines(&mut self) -> Result<(), Unparsed> {
        let mut at = self.at;
        while let Some(byte) = self.source.as_bytes().get(at).filter(|byte| **byte != b'\n') {
            if !byte.is_ascii_punctuation() || at < self.plain_until {
                at += 1;
                continue;
            }
            match syntax::inline(self.source, at, self.features)? {
                syntax::Inline::Found(found) => {
                    self.copy(at);
                    at = found.range.end;
                    self.put(found.stand_in().unwrap_or(INLINE), at);
                    self.mask.found.push(found);
                }
                syntax::Inline::Text(length) => at += length,
                syntax::Inline::Unclosed(until) => (at, self.plain_until) = (at + 1, until),
            }
        }
        self.copy(self.source.len().min(at + 1));
        Ok(())
    }
}
