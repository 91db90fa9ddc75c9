//! Words in the source that could be all or part of a text on the page.

use std::ops::Range;
use std::sync::Arc;

use super::unread::{Language, Passage};
use crate::outcome::Place;
use crate::rewrite::FileChange;
use crate::text::markdown::Features;
use crate::text::{self, Dialect, Edit, Form, decode_with_map, escaped, is_space, splice};

const HTML: Form = Form::Markup(Dialect::Html);

/// A file as it was when it was searched.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Source {
    /// From the root, with `/`.
    pub path: String,
    pub text: String,
    /// `None` where copyback evaluates the file.
    pub language: Option<&'static Language>,
}

/// A stretch of one literal or passage.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub source: Arc<Source>,
    pub home: Home,
    /// The home's decoded text.
    pub value: Arc<str>,
    /// In `value`.
    pub part: Range<usize>,
    /// Whether the value is itself HTML, as in `"<b>Fish &amp; chips</b>"`.
    pub is_html: bool,
    /// The part as a page would show it.
    pub words: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Literal { range: Range<usize>, form: Form, is_markup: bool },
    Passage(Passage),
}

/// What a program may do with a string on its way to the page, which new words must survive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Filter {
    #[default]
    None,
    Html,
    Markdown,
    /// It fills in `{name}`.
    Braces,
    /// It fills in `%s`.
    Percent,
}

impl Filter {
    pub const ALL: [Self; 5] =
        [Self::None, Self::Html, Self::Markdown, Self::Braces, Self::Percent];

    fn escape(self, text: &str) -> Option<String> {
        match self {
            Self::None => Some(text.to_owned()),
            Self::Html => escaped(HTML, text),
            Self::Markdown => escaped(Form::Markdown(Features::UNSURE), text),
            Self::Braces => Some(text.replace('{', "{{").replace('}', "}}")),
            Self::Percent => Some(text.replace('%', "%%")),
        }
    }
}

impl Candidate {
    pub fn range(&self) -> Range<usize> {
        match &self.home {
            Home::Literal { range, .. } => range.clone(),
            Home::Passage(passage) => passage.range.clone(),
        }
    }

    pub fn place(&self) -> Place {
        let range = self.range();
        let start = range.end - self.source.text[range].trim_start().len();
        self.source.place(start)
    }

    /// Whether it stands between tags, where no program gets hold of it.
    pub fn is_markup(&self) -> bool {
        match &self.home {
            Home::Literal { is_markup, .. } => *is_markup,
            Home::Passage(passage) => passage.is_markup(),
        }
    }

    /// A number takes no letters, so a trial cannot mark it.
    pub fn is_number(&self) -> bool {
        matches!(self.home, Home::Literal { form: Form::Bare(_), .. })
    }

    pub fn has_same_home(&self, other: &Self) -> bool {
        self.source.path == other.source.path && self.home == other.home
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.has_same_home(other) && self.part == other.part
    }

    /// Edits of its words as edits of its value.
    pub fn lift(&self, edits: &[Edit], filter: Filter) -> Option<Vec<Edit>> {
        let form = if self.is_html { HTML } else { Form::Plain };
        let decoded = decode_with_map(form, &self.value[self.part.clone()]);
        let lift = |edit: &Edit| {
            let [start, end] =
                [edit.range.start, edit.range.end].map(|at| unsquashed(&decoded.text, at));
            let text = if self.is_html { escaped(HTML, &edit.text)? } else { edit.text.clone() };
            let text = if self.is_markup() { text } else { filter.escape(&text)? };
            Some(Edit::new(decoded.source_of(&(start..end)), text).shifted(self.part.start))
        };
        edits.iter().map(lift).collect()
    }

    /// Edits of its value as edits of its file.
    pub fn spell(&self, edits: &[Edit]) -> Option<Vec<Edit>> {
        match &self.home {
            Home::Literal { range, form, .. } => {
                text::encode(*form, &self.source.text, range.clone(), edits)
            }
            Home::Passage(passage) => passage.spell(&self.source.text, edits),
        }
    }
}

impl Source {
    pub fn place(&self, offset: usize) -> Place {
        let line = 1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count();
        Place { file: self.path.clone(), line }
    }
}

/// The offset in `text` of what stands at `offset` once `text` is squashed.
fn unsquashed(text: &str, offset: usize) -> usize {
    let mut at = text.len() - text.trim_start_matches(is_space).len();
    let mut squashed = 0;
    while squashed < offset
        && let Some(char) = text[at..].chars().next()
    {
        squashed += char.len_utf8();
        at = if is_space(char) {
            text.len() - text[at..].trim_start_matches(is_space).len()
        } else {
            at + char.len_utf8()
        };
    }
    at
}

/// The files with these edits of their candidates' values. The error is a candidate that cannot
/// take its edits, or whose file would have other code than before.
pub(super) fn changed_files<'c>(
    mut edited: Vec<(&'c Candidate, Vec<Edit>)>,
) -> Result<Vec<FileChange>, &'c Candidate> {
    edited.sort_by_key(|(candidate, _)| (&candidate.source.path, candidate.range().start));
    let change = |in_file: &[(&'c Candidate, Vec<Edit>)]| {
        let mut spelled = Vec::new();
        for in_home in in_file.chunk_by(|(one, _), (other, _)| one.home == other.home) {
            let mut edits: Vec<_> = in_home.iter().flat_map(|(_, edits)| edits.clone()).collect();
            edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
            edits.dedup();
            let candidate = in_home[0].0;
            spelled.extend(candidate.spell(&edits).ok_or(candidate)?);
        }
        let first = in_file[0].0;
        let Source { path, text, language } = &*first.source;
        let after = splice(text, &spelled);
        if language.is_some_and(|language| !language.has_same_code(text, &after)) {
            return Err(first);
        }
        Ok(FileChange { path: path.clone(), before: text.clone(), after })
    };
    edited
        .chunk_by(|(one, _), (other, _)| one.source.path == other.source.path)
        .map(change)
        .collect()
}
