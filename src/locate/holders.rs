//! The files that may hold a text, and those through which it may reach a page.

use rustc_hash::FxHashSet;

use crate::ir::{FileId, Kind, Literal, Module};
use crate::limits;
use crate::observation::Observation;
use crate::project::{Project, Query, Route, language_of};
use crate::text::{changed_words, squash};

/// A text's longest words find its file; more would only risk one that is escaped.
const WORDS: usize = 3;

/// The searches for the files that may hold `op`'s text: whole, or only the part that was edited.
pub(crate) fn queries(op: &Observation) -> Vec<Query> {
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
pub(super) fn holders(project: &Project, op: &Observation) -> Vec<FileId> {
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

/// The literals of `module` that could be all or part of `text`.
pub(super) fn literals_like<'m>(module: &'m Module, text: &str) -> Vec<&'m Literal> {
    let text = squash(text);
    let mut found = Vec::new();
    module.each_literal(&mut |literal| {
        let value = squash(&literal.value);
        let is_part = value.contains(char::is_alphanumeric) && text.contains(&value);
        let is_template = value.contains(['{', '<', '|', '%'])
            || matches!(literal.form, crate::text::Form::Markdown { .. });
        let shares_word = || words(&text).any(|word| word.len() > 1 && value.contains(word));
        if is_part || (!text.is_empty() && value.contains(&text)) || (is_template && shares_word())
        {
            found.push(literal);
        }
    });
    found
}

/// The files that can bring a text of `op` to the page of `routes`, callers last.
pub(super) fn cone(
    project: &Project,
    op: &Observation,
    routes: &[Route],
) -> Result<Vec<FileId>, TooMany> {
    let holders = holders(project, op);
    if holders.len() > 8 * limits::EXPLORED_FILES {
        return Err(TooMany);
    }
    let mut files = Vec::new();
    for holder in holders {
        let Ok(module) = project.module(holder) else { continue };
        let literals = [literals_like(module, &op.old), literals_like(module, &op.new)].concat();
        files.extend(literals.first().map(|_| holder));
        if language_of(project.path(holder)).is_some() || project.language(holder).is_data() {
            let keys = literals.iter().filter_map(|literal| literal.key.as_deref());
            files.extend(keys.take(8).flat_map(|key| readers_of(project, key)));
        }
    }
    let is_on_page = |file: FileId| {
        routes.is_empty()
            || !project.is_page(file)
            || routes.iter().any(|route| route.chain.contains(&file))
    };
    with_importers(project, files, is_on_page)
}

/// The files of code that may ask for the message or field `key`.
pub(crate) fn readers_of(project: &Project, key: &str) -> Vec<FileId> {
    // A plural's forms share one key.
    let stem = key.rsplit_once('_').filter(|(_, form)| {
        matches!(*form, "zero" | "one" | "two" | "few" | "many" | "other" | "plural")
    });
    let key = stem.map_or(key, |(stem, _)| stem);
    let mut files = project.mentioning(key);
    let reads = |file: FileId| {
        let mut reads = false;
        project.module(file).into_iter().for_each(|module| {
            module.walk(&mut |expr| {
                reads |= match &expr.kind {
                    Kind::Text(literal) => literal.value.ends_with(key),
                    Kind::Member(_, name) => name.text() == Some(key),
                    _ => false,
                }
            });
        });
        reads
    };
    files.retain(|file| {
        !project.language(*file).is_data() && language_of(project.path(*file)).is_none()
    });
    files.truncate(limits::EXPLORED_FILES);
    files.retain(|file| reads(*file));
    files
}

/// More files would have to be run than the limit allows.
pub(crate) struct TooMany;

/// `files` and all that import them, but for those that only files which fail `keep` import.
fn with_importers(
    project: &Project,
    files: Vec<FileId>,
    keep: impl Fn(FileId) -> bool,
) -> Result<Vec<FileId>, TooMany> {
    let mut climb = Climb { project, keep, verdicts: Default::default(), order: Vec::new() };
    files.into_iter().for_each(|file| _ = climb.reaches_page(file));
    climb.order.reverse();
    if climb.order.len() > limits::EXPLORED_FILES { Err(TooMany) } else { Ok(climb.order) }
}

struct Climb<'p, K> {
    project: &'p Project,
    keep: K,
    verdicts: rustc_hash::FxHashMap<FileId, bool>,
    /// Importers first.
    order: Vec<FileId>,
}

impl<K: Fn(FileId) -> bool> Climb<'_, K> {
    fn reaches_page(&mut self, file: FileId) -> bool {
        if let Some(known) = self.verdicts.get(&file) {
            return *known;
        }
        let is_kept = (self.keep)(file);
        self.verdicts.insert(file, is_kept);
        if !is_kept || self.order.len() > limits::EXPLORED_FILES {
            return is_kept;
        }
        let importers = self.project.importers(file);
        let reaching = importers.iter().filter(|importer| self.reaches_page(**importer)).count();
        let reaches = reaching > 0 || importers.is_empty() || self.project.is_page(file);
        self.verdicts.insert(file, reaches);
        self.order.extend(reaches.then_some(file));
        reaches
    }
}
