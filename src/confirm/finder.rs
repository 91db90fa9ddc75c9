//! Searches the source for an op's candidates, in every language that has strings or markup.

use std::cmp::Reverse;
use std::iter;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::candidate::{Candidate, Home, Source};
use super::keys::{self, Role};
use super::origin::hunks;
use super::unread::{Language, Passage};
use crate::ir::FileId;
use crate::limits;
use crate::lower;
use crate::outcome::Place;
use crate::project::{self, Project, is_generated};
use crate::request::Op;
use crate::text::{Dialect, Form, decode, squash};

/// What a string may hold besides words: tags, placeholders, and Markdown's marks.
static SEAMS: LazyLock<Regex> = LazyLock::new(|| {
    let seams = [
        r"</?[a-zA-Z!][^<>]*>",
        r"\{\{[^{}]*\}\}|[%$#]?\{[^{}]*\}",
        r"%(\([a-z_]+\)|[0-9]+\$)?[-+0-9.]*[sdfivq]",
        r"\*\*?|`|\]\([^()]*\)|\[|\n\s*\n|\n\s*(- |#+ )",
    ];
    Regex::new(&seams.join("|")).expect("the pattern is valid")
});
static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"</?[a-zA-Z][^<>]*>").expect("the pattern is valid"));

/// The places that could hold an op's text, the likelier first.
#[derive(Default)]
pub(super) struct Candidates {
    /// Each reads as all of it.
    pub whole: Vec<Candidate>,
    /// Each reads as a part of it that holds or touches a changed word.
    pub partial: Vec<Candidate>,
}

impl Candidates {
    pub fn all(&self) -> impl Iterator<Item = &Candidate> {
        self.whole.iter().chain(&self.partial)
    }
}

/// The source files in languages that copyback does not evaluate.
pub(super) fn unread_sources(project: &Project) -> Vec<Arc<Source>> {
    let read = |(path, language): (Box<str>, _)| {
        let text = project::read_text(project.root(), &path).ok()?;
        Some(Arc::new(Source { path: path.into(), text, language: Some(language) }))
    };
    let is_unread = |path: &str| {
        project.find(path).is_none_or(|file| project.language(file) == lower::Language::Unread)
    };
    let files = project::list_by(project.root(), Language::of).into_iter();
    files.filter(|(path, _)| is_unread(path)).filter_map(read).collect()
}

/// `named` are the places that reading left open.
pub(super) fn candidates(
    project: &Project,
    unread: &[Arc<Source>],
    op: &Op,
    named: &[Place],
) -> Candidates {
    let sought = Sought::new(op);
    let holders = sought.holders(project).into_iter();
    let literals = holders.flat_map(|file| sought.in_literals(project, file));
    let passages = unread.iter().flat_map(|source| sought.in_passages(source));
    sought.sorted(literals.chain(passages).collect(), named)
}

/// The candidates in templates of which a build may have made a page of HTML.
pub(super) fn in_templates(unread: &[Arc<Source>], op: &Op) -> Candidates {
    let sought = Sought::new(op);
    let templates = unread.iter().filter(|it| it.language.is_some_and(Language::is_built_ahead));
    sought.sorted(templates.flat_map(|source| sought.in_passages(source)).collect(), &[])
}

struct Sought {
    /// The old text, squashed.
    text: String,
    /// What changes in it.
    hunks: Vec<Range<usize>>,
    /// A file without any of these holds no candidate.
    needles: Vec<String>,
}

impl Sought {
    fn new(op: &Op) -> Self {
        let text = squash(&op.old);
        let hunks: Vec<_> = hunks(op).into_iter().map(|hunk| hunk.whole.range).collect();
        let around = |hunk: &Range<usize>| {
            let neighbours =
                [words(&text[..hunk.start]).next_back(), words(&text[hunk.end..]).next()];
            words(&text[hunk.clone()]).chain(neighbours.into_iter().flatten())
        };
        let mut needles: Vec<_> = hunks.iter().flat_map(around).map(str::to_owned).collect();
        needles.sort_by_key(|needle| Reverse(needle.len()));
        needles.truncate(8);
        if needles.is_empty() {
            needles.push(text.clone());
        }
        // Other letters may be written as escapes or entities.
        if needles.iter().all(|needle| !needle.is_ascii()) {
            needles.extend(["\\u", "&"].map(String::from));
        }
        Self { text, hunks, needles }
    }

    fn sorted(&self, mut found: Vec<Candidate>, named: &[Place]) -> Candidates {
        let is_named = |candidate: &Candidate| named.contains(&candidate.place());
        found.retain(|it| (!it.is_number() || is_named(it)) && self.may_be_tried(it));
        found.sort_by_cached_key(|it| (!is_named(it), Reverse(it.words.len())));
        let (mut whole, mut partial): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|it| it.words == self.text);
        whole.truncate(limits::CANDIDATES);
        partial.truncate(limits::CANDIDATES);
        if !self.is_covered_by(&partial) {
            partial.clear();
        }
        Candidates { whole, partial }
    }

    /// The evaluated files that are worth parsing: those with most of the needles.
    fn holders(&self, project: &Project) -> Vec<FileId> {
        let mut hits: Vec<_> = self.needles.iter().flat_map(|it| project.mentioning(it)).collect();
        hits.sort_unstable();
        let mut holders: Vec<_> = hits.chunk_by(FileId::eq).collect();
        holders.sort_by_key(|hits| Reverse(hits.len()));
        let is_source = |file: &FileId| {
            !project.is_compiled(*file)
                && !project.is_about_the_code(*file)
                && project.text(*file).is_ok_and(|text| !is_generated(text))
        };
        let holders = holders.into_iter().map(|hits| hits[0]).filter(is_source);
        let holders: Vec<_> = holders.take(limits::EXPLORED_FILES).collect();
        project.lower_ahead(&holders);
        holders
    }

    fn in_literals(&self, project: &Project, file: FileId) -> Vec<Candidate> {
        let (Ok(module), Ok(text)) = (project.module(file), project.text(file)) else {
            return Vec::new();
        };
        let (path, text) = (project.path(file).to_owned(), text.to_owned());
        let source = Arc::new(Source { path, text, language: None });
        let mut found: Vec<Candidate> = Vec::new();
        module.each_literal(&mut |literal| {
            let (range, form, is_markup) =
                (literal.site.range(), literal.form, literal.is_markup());
            found.extend(self.in_value(
                &source,
                &Home::Literal { range, form, is_markup },
                &literal.value,
                is_markup,
            ));
        });
        found.sort_by_key(|candidate| (candidate.range().start, candidate.part.start));
        found.dedup_by(|one, other| one.is_same(other));
        found
    }

    fn in_passages(&self, source: &Arc<Source>) -> Vec<Candidate> {
        let Source { text, language, .. } = &**source;
        if self.needles.iter().all(|needle| !text.contains(needle)) || is_generated(text) {
            return Vec::new();
        }
        let in_passage = |passage: Passage| {
            let (value, is_markup) = (passage.value(text), passage.is_markup());
            self.in_value(source, &Home::Passage(passage), &value, is_markup)
        };
        language.iter().flat_map(|language| language.passages(text)).flat_map(in_passage).collect()
    }

    fn in_value(
        &self,
        source: &Arc<Source>,
        home: &Home,
        value: &str,
        is_markup: bool,
    ) -> Vec<Candidate> {
        let candidate = |part: Range<usize>, is_html: bool| {
            let form = if is_html { Form::Markup(Dialect::Html) } else { Form::Plain };
            let words = squash(&decode(form, &value[part.clone()]));
            let is_edited = self.occurrences(&words).any(|range| self.touches_change(&range));
            is_edited.then(|| {
                let (source, home, value) = (source.clone(), home.clone(), value.into());
                Candidate { source, home, value, part, is_html, words }
            })
        };
        if let Some(whole) = candidate(0..value.len(), false) {
            return vec![whole];
        } else if is_markup {
            return Vec::new();
        }
        let has_tags = TAG.is_match(value);
        let (mut found, mut start) = (Vec::new(), 0);
        for seam in SEAMS
            .find_iter(value)
            .map(|seam| seam.range())
            .chain(iter::once(value.len()..value.len()))
        {
            let part = start..seam.start;
            found.extend(candidate(part.clone(), has_tags).or_else(|| candidate(part, true)));
            start = seam.end;
        }
        found
    }

    /// Where `words` stand in the text, other than inside a word.
    fn occurrences<'s>(&'s self, words: &'s str) -> impl Iterator<Item = Range<usize>> + 's {
        let is_letter = |char: char| char.is_alphabetic() && char < '\u{2e80}';
        let is_edge = move |at: usize| {
            !(self.text[..at].ends_with(is_letter) && self.text[at..].starts_with(is_letter))
        };
        let can_be_part = words.contains(char::is_alphabetic) || words == self.text;
        let starts = self.text.match_indices(words).take_while(move |_| can_be_part);
        starts
            .map(|(at, _)| at..at + words.len())
            .filter(move |range| is_edge(range.start) && is_edge(range.end))
    }

    fn touches_change(&self, range: &Range<usize>) -> bool {
        self.hunks.iter().any(|hunk| {
            if hunk.is_empty() {
                range.start <= hunk.start + 1 && hunk.start <= range.end + 1
            } else {
                range.start < hunk.end && hunk.start < range.end
            }
        })
    }

    /// Whether the changed words could all come from these parts, so that a trial is worth its time.
    fn is_covered_by(&self, parts: &[Candidate]) -> bool {
        let ranges: Vec<_> = parts.iter().flat_map(|part| self.occurrences(&part.words)).collect();
        let is_covered = |at: usize| {
            !self.text.as_bytes()[at].is_ascii_alphabetic()
                || ranges.iter().any(|range| range.contains(&at))
        };
        self.hunks.iter().cloned().flatten().all(is_covered)
    }

    /// One word of a text is also a file's name in `open("notes")`, where a trial would leave a file.
    fn may_be_tried(&self, candidate: &Candidate) -> bool {
        candidate.words == self.text
            || candidate.is_markup()
            || candidate.value.contains([' ', '<'])
            || keys::role_of(candidate) == Role::Value
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty())
}
