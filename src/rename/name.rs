//! Finds a name in a text, as a whole word or phrase.

use std::ops::Range;

use crate::project::Query;
use crate::text::is_space;

/// The old name and the new. Both are squashed, and neither is empty.
pub(super) struct Name<'a> {
    old: &'a str,
    pub new: &'a str,
}

impl<'a> Name<'a> {
    pub fn new(old: &'a str, new: &'a str) -> Self {
        Self { old, new }
    }

    /// What a file must hold. The signs between the words may be escaped there.
    pub fn query(&self) -> Query {
        let words = self.old.split(|char: char| !char.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
        Query(if words.is_empty() { vec![self.old.to_owned()] } else { words })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.occurrences(text).next().is_some()
    }

    /// The places of the old name. From "Acme" to "Acme Labs", those that say so already are none.
    pub fn occurrences<'t>(
        &self,
        text: &'t str,
    ) -> impl Iterator<Item = Range<usize>> + use<'a, 't> {
        let holds_old = phrases(self.new, self.old).next().is_some();
        let done: Vec<_> = if holds_old { phrases(text, self.new).collect() } else { Vec::new() };
        phrases(text, self.old)
            .filter(move |found| !done.iter().any(|new| new.contains(&found.start)))
    }
}

/// Where `phrase` stands in `text`, with any spaces between its words, and no letter touching it.
fn phrases<'p, 't>(
    text: &'t str,
    phrase: &'p str,
) -> impl Iterator<Item = Range<usize>> + use<'p, 't> {
    let (first, others) = phrase.split_once(' ').unwrap_or((phrase, ""));
    let mut done = 0;
    text.match_indices(first).filter_map(move |(start, _)| {
        let mut rest = &text[start + first.len()..];
        for word in others.split_terminator(' ') {
            rest = rest.strip_prefix(is_space)?.trim_start_matches(is_space).strip_prefix(word)?;
        }
        let end = text.len() - rest.len();
        let is_edge = |at: usize| !(text[..at].ends_with(joins) && text[at..].starts_with(joins));
        (done <= start && is_edge(start) && is_edge(end)).then(|| {
            done = end;
            start..end
        })
    })
}

/// Chinese, Japanese, Korean and Thai put no space around a name.
fn joins(char: char) -> bool {
    let is_accent = matches!(char, '\u{300}'..='\u{36f}');
    let is_unspaced = matches!(char, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{d7af}');
    (char.is_alphanumeric() || char == '_' || is_accent) && !is_unspaced
}
