//! Finds the words that an edit changed.

use std::ops::Range;

use super::{Edit, is_space};
use crate::diff::{self, DiffTag};

/// Texts with more changed tokens than this are replaced in one piece, as a diff is quadratic.
const MOST_TOKENS: usize = 4_000;

/// A stretch of changed words.
pub(crate) struct Hunk {
    pub whole: Edit,
    /// The same change in smaller parts, where spaces between the words could stay.
    pub parts: Vec<Edit>,
}

/// The changes from `old` to `new`. Runs of spaces count as equal unless `typed` says that the
/// new one was typed.
pub(crate) fn changed_words(old: &str, new: &str, typed: impl Fn(&str) -> bool) -> Vec<Hunk> {
    let (old_tokens, new_tokens) = (tokens(old), tokens(new));
    let key = |token| if is_blank(token) && !typed(token) { " " } else { token };
    let old_keys: Vec<_> = old_tokens.iter().map(|token| key(&old[token.clone()])).collect();
    let new_keys: Vec<_> = new_tokens.iter().map(|token| key(&new[token.clone()])).collect();

    let offset = |at: usize| old_tokens.get(at).map_or(old.len(), |token| token.start);
    let edit = |(from, to): &Change| {
        Edit::new(offset(from.start)..offset(from.end), new_keys[to.clone()].concat())
    };
    let mut groups: Vec<Vec<Change>> = Vec::new();
    for change in changes(&old_keys, &new_keys) {
        let joins = |(last, _): &Change| old_keys[last.end..change.0.start] == [" "];
        match groups.last_mut() {
            Some(group) if group.last().is_some_and(joins) => group.push(change),
            _ => groups.push(vec![change]),
        }
    }
    let hunk = |group: &Vec<Change>| {
        let (first, last) = (group.first()?, group.last()?);
        let whole = edit(&(first.0.start..last.0.end, first.1.start..last.1.end));
        Some(Hunk { whole: keep_line_break(old, whole), parts: group.iter().map(edit).collect() })
    };
    groups.iter().filter_map(hunk).collect()
}

/// A range of the old tokens, and the range of the new ones that replaces it.
type Change = (Range<usize>, Range<usize>);

fn changes(old: &[&str], new: &[&str]) -> Vec<Change> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    if old.len() + new.len() > MOST_TOKENS {
        return vec![(head..head + old.len(), head..head + new.len())];
    }
    let shift = |range: Range<usize>| range.start + head..range.end + head;
    let operations = diff::runs(old, new, None);
    let changed = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    changed.map(|operation| (shift(operation.old_range()), shift(operation.new_range()))).collect()
}

/// A word deleted from the end of a line takes the space before it, not the line break after it.
fn keep_line_break(old: &str, edit: Edit) -> Edit {
    let Range { start, end } = edit.range;
    let words = old[start..end].trim_end_matches(is_space);
    let ends_line = old[start + words.len()..end].contains('\n');
    if edit.text.is_empty() && ends_line && old[..start].ends_with(' ') && !words.is_empty() {
        let before = old[..start].trim_end_matches(is_space).len();
        return Edit::new(before..start + words.len(), "");
    }
    edit
}

/// Runs of letters, of digits and of spaces; every other character stands alone.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let class = |char: char| match char {
        _ if is_space(char) => Some(0),
        _ if char.is_numeric() => Some(1),
        // Scripts without spaces have no words to keep whole.
        '\u{2e80}'..='\u{9fff}' => None,
        _ => char.is_alphabetic().then_some(2),
    };
    let mut tokens: Vec<Range<usize>> = Vec::new();
    let mut previous = None;
    for (at, char) in text.char_indices() {
        let end = at + char.len_utf8();
        match tokens.last_mut() {
            Some(token) if previous.is_some() && previous == class(char) => token.end = end,
            _ => tokens.push(at..end),
        }
        previous = class(char);
    }
    tokens
}

fn is_blank(token: &str) -> bool {
    token.starts_with(is_space)
}
