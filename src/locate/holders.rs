//! The files and literals that may hold a text.

use rustc_hash::FxHashSet;

use crate::ir::{Expr, FileId, Kind, Literal, Module, Property, Tag};
use crate::limits;
use crate::project::{Project, Query, language_of};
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

/// The files of code that may ask for `message` by its key: in a call or a prop, or else anywhere.
pub(crate) fn readers_of(project: &Project, message: &Literal, is_direct: bool) -> Vec<FileId> {
    let Some(key) = message.key.as_deref() else { return Vec::new() };
    // A plural's forms share one key.
    let is_form = |(_, form): &(&str, &str)| {
        matches!(*form, "zero" | "one" | "two" | "few" | "many" | "other" | "plural")
    };
    let key = key.rsplit_once('_').filter(is_form).map_or(key, |(stem, _)| stem);
    let is_key = |expr: &Expr| {
        let Kind::Text(literal) = &expr.kind else { return false };
        literal
            .value
            .strip_suffix(key)
            .is_some_and(|path| path.is_empty() || path.ends_with(['.', ':']))
    };
    let asks = |expr: &Expr| match &expr.kind {
        Kind::Element(element) if !matches!(element.tag, Tag::Html(_)) => {
            element.props.iter().map(Property::value).any(is_key)
        }
        Kind::Member(_, name) => !is_direct && name.text() == Some(key),
        _ if let Some((name, arguments)) = expr.called() => {
            name == key
                || arguments.first().is_some_and(|first| is_key(first.field("id").unwrap_or(first)))
        }
        _ => !is_direct && is_key(expr),
    };
    let is_code = |file: &FileId| {
        project.language(*file).has_code() && language_of(project.path(*file)).is_none()
    };
    // Most files need not be parsed to see that the word is no key in them.
    let spellings = ["'", "\"", "`", "("].map(|end| format!("{key}{end}"));
    let may_ask = |file: &FileId| {
        !is_direct
            || project.text(*file).is_ok_and(|text| {
                spellings.iter().any(|spelling| {
                    text.match_indices(spelling)
                        .any(|(at, _)| text[..at].ends_with(['\'', '"', '`', '.', ':']))
                })
            })
    };
    let reads = |file: &FileId| {
        let mut reads = false;
        project
            .module(*file)
            .into_iter()
            .for_each(|module| module.walk(&mut |expr| reads = reads || asks(expr)));
        reads
    };
    let mut files: Vec<_> =
        project.mentioning(key).into_iter().filter(is_code).filter(may_ask).collect();
    // A key such as `title` is everywhere, but its readers name its group too.
    let names = |file: &FileId, group: &str| {
        let ends_name = |rest: &str| {
            rest.starts_with(['\'', '"', '`'])
                || rest.get(1..).is_some_and(|rest| rest.starts_with(key))
        };
        project.text(*file).is_ok_and(|text| text.split(group).skip(1).any(ends_name))
    };
    if let Some(group) =
        group_of(project, message).filter(|group| files.iter().any(|file| names(file, group)))
    {
        files.retain(|file| names(file, group));
    }
    files.truncate(limits::EXPLORED_FILES);
    project.lower_ahead(&files);
    files.retain(reads);
    files
}

/// The key of the object that holds `message`.
fn group_of<'p>(project: &'p Project, message: &Literal) -> Option<&'p str> {
    let holds_it =
        |group: &Expr| group.properties().iter().any(|field| field.value().site == message.site);
    let mut found = None;
    project.module(message.site.file).ok()?.walk(&mut |expr| {
        let group = expr.properties().iter().find(|field| holds_it(field.value()));
        found = found.or(group.and_then(Property::name));
    });
    found
}
