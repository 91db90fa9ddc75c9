//! The files and literals that may hold a text.

use rustc_hash::FxHashSet;

use crate::ir::{FileId, Literal, Module};
use crate::limits;
use crate::project::{Project, Query};
use crate::request::{Op, Saw};
use crate::text::{changed_words, squash};

/// A text's longest words find its file; more would only risk one that is escaped.
const WORDS: usize = 3;

/// The searches that the project must be opened with. A neighbour's text shows the page's language.
pub(crate) fn all_queries(op: &Op) -> Vec<Query> {
    let texts = op.witnesses.iter().filter_map(|witness| {
        if let Saw::Text(texts) = &witness.saw { texts.first() } else { None }
    });
    let nearest = texts.filter(|text| text.len() > 3 && text.contains(char::is_alphabetic)).take(1);
    queries(op).into_iter().chain(nearest.map(|text| longest_words(text, WORDS))).collect()
}

/// The searches for the files that may hold `op`'s text: whole, or only the part that was edited.
pub(super) fn queries(op: &Op) -> Vec<Query> {
    let (old, new) = (squash(&op.old), squash(&op.new));
    let mut queries = vec![longest_words(&old, WORDS)];
    queries.extend((!new.is_empty()).then(|| longest_words(&new, WORDS)));
    if let Some(hunk) = changed_words(&old, &new, |_| false).first() {
        let range = &hunk.whole.range;
        let before = words(&old[..range.start]).next_back().filter(|_| range.is_empty());
        let after = words(&old[range.end..]).next().filter(|_| range.is_empty());
        let changed = words(&old[range.clone()]).max_by_key(|word| word.len());
        queries.extend(
            [before, changed, after].into_iter().flatten().map(|word| Query(vec![word.to_owned()])),
        );
    }
    queries
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Figures are often computed, and letters outside ASCII often escaped, so they come last.
fn longest_words(text: &str, count: usize) -> Query {
    let rank = |word: &&str| (word.contains(char::is_alphabetic), word.is_ascii());
    let best = words(text).map(|word| rank(&word)).max();
    let mut chosen: Vec<_> = words(text).filter(|word| Some(rank(word)) == best).collect();
    chosen.sort_by_key(|word| std::cmp::Reverse(word.len()));
    chosen.extend(chosen.is_empty().then_some(text));
    Query(chosen.into_iter().take(count).map(str::to_owned).collect())
}

/// The files that hold words of `op`, those with most of its text first.
pub(super) fn holders(project: &Project, op: &Op) -> Vec<FileId> {
    let mut seen = FxHashSet::default();
    let mut holders = Vec::new();
    for query in queries(op) {
        let found = project.holders(&query);
        // A word that is everywhere says nothing where the whole text was found.
        if holders.is_empty() || found.len() <= limits::EXPLORED_FILES / 8 {
            holders.extend(found.into_iter().filter(|file| seen.insert(*file)));
        }
    }
    holders
}

/// The literals of `module` that could be all or part of the op's old or new text.
pub(super) fn literals_like<'m>(module: &'m Module, op: &Op) -> Vec<&'m Literal> {
    let (texts, queries) = ([&op.old, &op.new].map(|text| squash(text)), queries(op));
    let is_data = module.imports.is_empty() && module.body.len() == 1;
    let mut found = Vec::new();
    module.each_literal(&mut |literal| {
        let holds = |word: &String| literal.value.contains(word);
        if !queries.iter().flat_map(|query| &query.0).any(holds) {
            return;
        }
        let value = squash(&literal.value);
        // In data, a number is a whole text or a setting.
        if is_data
            && !value.contains(char::is_alphabetic)
            && !texts.iter().any(|text| text.split(' ').any(|word| word == value) || *text == value)
        {
            return;
        }
        let is_template = !literal.is_markup() && value.contains(['{', '<', '|', '%']);
        let is_like = |(text, query): (&String, &Query)| {
            text.contains(&value)
                || (query.0.iter().all(holds)
                    && (query.0.len() > 1 || is_template || value.len() < 2 * text.len()))
        };
        let has_placeholder = is_template && !value.contains('<');
        found.extend(
            (has_placeholder || texts.iter().zip(&queries).any(is_like)).then_some(literal),
        );
    });
    found
}
