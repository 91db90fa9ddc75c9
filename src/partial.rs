//! Widens an edit of a few words to the one text that holds them.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::engine;
use crate::error::Error;
use crate::eval::World;
use crate::limits;
use crate::outcome::Failure;
use crate::place::Place;
use crate::project::Project;
use crate::refusal::{Code, Refusal, quoted};
use crate::request::{Entry, Op, Request};
use crate::text::squash;

/// Texts that hold the words, past which none is looked for on the page.
const MOST_TEXTS: usize = 32;

/// `op` itself, unless its old text is no whole text but a part of one: then the edit of that one.
pub(crate) fn widened(project: &mut Project, op: Op) -> Result<Result<Op, Refusal>, Error> {
    let request = Request::of(vec![Entry::new("whole", vec![op.clone()])]);
    let holders = engine::trace(project, &request, |world, traced| {
        let failed = engine::settle(world, traced).outcome.failed;
        if failed.iter().any(is_unseen) { holders(world, &op) } else { BTreeMap::new() }
    })?;
    let is_several = |count: usize, places: Vec<Place>| {
        let reason = format!("{} is part of a text {count} times", quoted(&op.old));
        Ok(Err(Refusal::new(Code::Ambiguous, reason).at(places.into_iter().take(MOST_TEXTS))))
    };
    if holders.len() > MOST_TEXTS {
        return is_several(holders.len(), holders.into_values().flatten().collect());
    }

    let mut edits = Vec::new();
    for (text, places) in holders {
        for range in occurrences(&text, &op) {
            let new = [&text[..range.start], op.new.trim(), &text[range.end..]].concat();
            // A person names the line of the words, and a text is known by its first.
            let chosen = op.chosen.as_ref().and(places.last().cloned());
            let whole = Op { old: text.clone(), new: squash(&new), chosen, ..op.clone() };
            edits.push((whole, places.clone()));
        }
    }
    let entries = edits.iter().map(|(op, _)| Entry::new("part", vec![op.clone()]));
    let mut verdicts = engine::plan_each(project, &Request::of(entries.collect()))?.into_iter();
    edits
        .retain(|_| verdicts.next().is_some_and(|verdict| !verdict.as_ref().is_err_and(is_unseen)));
    match edits.len() {
        0 => Ok(Ok(op)),
        1 => Ok(Ok(edits.remove(0).0)),
        count => is_several(count, edits.into_iter().flat_map(|(_, places)| places).collect()),
    }
}

/// Whether nothing in the source is known to show the text.
pub(crate) fn is_unseen(failure: &Failure) -> bool {
    matches!(failure.code, Code::NotFound | Code::Computed)
}

/// Each literal's text that holds the old words and more, with its places.
fn holders(world: World, op: &Op) -> BTreeMap<String, Vec<Place>> {
    let project = world.project;
    let words = op.old.split(|char: char| !char.is_alphanumeric());
    let word = words.max_by_key(|word| (word.is_ascii() && !word.is_empty(), word.len()));
    let mut files = project.mentioning(word.unwrap_or_default());
    files.retain(|file| op.chosen.as_ref().is_none_or(|place| place.file == project.path(*file)));

    let mut holders: BTreeMap<String, Vec<Place>> = BTreeMap::new();
    if files.len() > limits::EXPLORED_FILES {
        return holders;
    }
    project.lower_ahead(&files);
    for module in files.into_iter().filter_map(|file| world.module(file)) {
        module.each_literal(&mut |literal| {
            let text = squash(&literal.value);
            if occurrences(&text, op).is_empty() {
                return;
            }
            let place = project.place(literal.site);
            let lines =
                place.line..place.line + project.source(literal.site).trim().lines().count();
            if op.chosen.as_ref().is_none_or(|chosen| lines.contains(&chosen.line)) {
                holders.entry(text).or_default().push(place);
            }
        });
    }
    holders
}

/// Where `text` has the old words whole, as a part of it. Where the new words hold the old ones and
/// stand there already, the edit has been made.
fn occurrences(text: &str, op: &Op) -> Vec<Range<usize>> {
    let (old, new) = (squash(&op.old), squash(&op.new));
    let ranges = |words: &str| -> Vec<Range<usize>> {
        text.match_indices(words).map(|(at, words)| at..at + words.len()).collect()
    };
    let made = if new.contains(&old) { ranges(&new) } else { Vec::new() };
    let mut found = ranges(&old);
    found.retain(|range| {
        range.len() < text.len()
            && is_word_edge(text, range.start)
            && is_word_edge(text, range.end)
            && !made.iter().any(|made| made.start <= range.start && range.end <= made.end)
    });
    found
}

fn is_word_edge(text: &str, at: usize) -> bool {
    // From Thai on, most scripts put no space between words.
    let joins = |char: char| char.is_alphanumeric() && char < '\u{e00}' || char.is_lowercase();
    !(text[..at].ends_with(joins) && text[at..].starts_with(joins))
}
