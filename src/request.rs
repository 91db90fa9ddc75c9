//! What the user saw and typed, free of any host's format.

use std::collections::BTreeSet;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::outcome::Place;
use crate::refusal::{Code, Refusal, quoted};
use crate::{digest, limits, scaffolding};

/// The attributes that hold words for people. `value` does so on a button.
pub(crate) const COPY_ATTRIBUTES: [&str; 5] =
    ["placeholder", "alt", "title", "aria-label", "value"];
/// The `name` or `property` of each `meta` element that holds words for people.
pub(crate) const COPY_META: [&str; 5] =
    ["description", "og:title", "og:description", "twitter:title", "twitter:description"];

/// Entries that are planned against one state of the source, and written together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Each has its own id.
    pub entries: Vec<Entry>,
    /// How long the sender waits for the answer.
    pub time: Option<Duration>,
    /// Whether a text that is only inferred is refused.
    pub needs_proof: bool,
}

/// The ops of one save, which are applied all or not at all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub id: String,
    /// The page's URL.
    pub page: Option<String>,
    pub ops: Vec<Asked>,
    /// Where the sender's own search found the texts. Only a fallback is shown these.
    pub leads: Vec<Place>,
    /// The entry in its sender's format, to be handed to a fallback unread.
    pub verbatim: Option<Value>,
}

/// An op as it was asked for, whether or not it can be planned.
#[derive(Clone, Debug)]
pub(crate) struct Asked {
    pub old: String,
    pub new: String,
    /// The same for each delivery of the op, by which the journal knows a replay.
    pub identity: String,
    /// Invariant: its texts passed [`Op::check`].
    op: Result<Op, Refusal>,
}

/// One retyped text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Op {
    /// The page's URL.
    pub page: Option<String>,
    /// Where it stood. There are two where the evidence leaves that open.
    pub spots: Vec<Spot>,
    pub target: Target,
    pub old: String,
    pub new: String,
    /// Whether `new` was typed over an earlier edit of `old`.
    pub is_saved_twice: bool,
    pub hint: Option<Hint>,
    pub witnesses: Vec<Witness>,
    /// The candidate that a person chose, of those that a refusal listed.
    pub chosen: Option<Place>,
    /// Edits of the same message in other languages, which are written with it or not at all.
    pub translations: Vec<Retranslation>,
}

/// A retyped translation: the `language`, `file` and `text` that it was listed with, and its new text.
#[derive(Clone, Debug, serde::Deserialize, serde::Serialize)]
pub(crate) struct Retranslation {
    pub language: String,
    pub file: String,
    pub old: String,
    pub new: String,
}

/// Which words of an element an op retypes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Target {
    #[default]
    Text,
    /// One of [`COPY_ATTRIBUTES`].
    Attribute(&'static str),
    /// The page's `title` element. The op has no spots.
    Title,
    /// The `content` of the `meta` element that has this `name` or `property`, one of
    /// [`COPY_META`]. The op has no spots.
    Meta(&'static str),
}

/// A place on the page that can hold a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spot {
    /// The elements from below `body` to the one that holds the text.
    pub path: Vec<Step>,
    /// `None` where the text is all that the element holds.
    pub run: Option<Run>,
}

/// A text beside elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    /// Its place among its parent's runs and spans, from 1.
    pub nth: Option<usize>,
}

/// One element on a path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Step {
    /// In lower case. Empty for any tag.
    pub tag: String,
    pub id: Option<String>,
    pub classes: Vec<String>,
    pub detail: Detail,
    /// Its place among the siblings with its tag, from 1.
    pub nth: Option<usize>,
    /// Whether the runs of text before it were counted as spans, if that is known.
    pub counts_runs: Option<bool>,
    /// Whether other elements may stand between it and the step before.
    pub is_loose: bool,
}

/// How much of an element a step tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Detail {
    /// What it names is there; so may anything else be.
    #[default]
    Selector,
    /// The id, and the first of its classes.
    Start,
    /// The id and every class.
    All,
}

/// Where a dev server says that the element was written.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    /// With `/`. It may be absolute.
    pub file: String,
    pub position: Position,
}

/// A place in a hint's file. Lines and columns count from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Position {
    Unknown,
    /// Of the start tag's first character.
    Start {
        line: usize,
        column: usize,
    },
    /// Just after the start tag.
    End {
        line: usize,
        column: Option<usize>,
    },
}

/// Something else that was seen near the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Witness {
    pub spots: Vec<Spot>,
    pub saw: Saw,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Saw {
    /// One of these texts: a staged edit shows on the page, but may not be in the source yet.
    Text(Vec<String>),
    Attribute(&'static str, String),
}

impl Request {
    pub fn of(entries: Vec<Entry>) -> Self {
        Self { entries, ..Self::default() }
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.id.as_str())
    }

    /// The ops that can be planned.
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.entries.iter().flat_map(|entry| &entry.ops).filter_map(|asked| asked.op().ok())
    }

    /// The same request with only the entries whose id passes `keep`.
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Self {
        let entries = self.entries.iter().filter(|entry| keep(&entry.id)).cloned().collect();
        Self { entries, ..*self }
    }
}

impl Entry {
    /// An entry that came in no host's format. To deliver it again, give the same `id`.
    pub fn new(id: &str, ops: Vec<Op>) -> Self {
        let page = ops.first().and_then(|op| op.page.clone());
        let asked = |(index, op): (usize, Op)| {
            let identity = digest::short(json!([id, op.page, index, op.old, op.new]).to_string());
            Asked::new(&op.old.clone(), &op.new.clone(), identity, Ok(op))
        };
        let ops = ops.into_iter().enumerate().map(asked).collect();
        Self { id: id.to_owned(), page, ops, ..Self::default() }
    }
}

impl Asked {
    pub fn new(old: &str, new: &str, identity: String, op: Result<Op, Refusal>) -> Self {
        let op = op.and_then(|op| op.check().map(|()| op));
        Self { old: old.to_owned(), new: new.to_owned(), identity, op }
    }

    pub fn op(&self) -> Result<&Op, &Refusal> {
        self.op.as_ref()
    }

    /// What was seen around the text, which a sender may know better once it has all its ops.
    pub fn witnesses_mut(&mut self) -> &mut [Witness] {
        self.op.as_mut().map_or(&mut [], |op| &mut op.witnesses)
    }
}

impl Target {
    pub fn attribute(name: &str) -> Result<Self, Refusal> {
        let known = COPY_ATTRIBUTES.into_iter().find(|known| known.eq_ignore_ascii_case(name));
        known.map(Self::Attribute).ok_or_else(|| not_copy("the attribute", name))
    }

    /// The `meta` element whose `name` or `property` is `key`.
    pub fn meta(key: &str) -> Result<Self, Refusal> {
        let known = COPY_META.into_iter().find(|known| known.eq_ignore_ascii_case(key));
        known.map(Self::Meta).ok_or_else(|| not_copy("the meta element", key))
    }
}

fn not_copy(kind: &str, name: &str) -> Refusal {
    let reason = format!("{kind} {} is not copy, and copyback edits only words", quoted(name));
    Refusal::new(Code::InvalidOp, reason)
}

/// A control character that `new` has more often than `old`. Tabs and line breaks are whitespace.
pub(crate) fn added_control(old: &str, new: &str) -> Option<char> {
    let controls = new.chars().filter(|char| char.is_control() && !"\t\n\r".contains(*char));
    let controls: BTreeSet<char> = controls.collect();
    controls.into_iter().find(|&char| new.matches(char).count() > old.matches(char).count())
}

impl Op {
    /// Refuses what no source should be searched for, or be given.
    fn check(&self) -> Result<(), Refusal> {
        let Self { old, new, .. } = self;
        if old.trim().is_empty() {
            return Err(Refusal::new(Code::InvalidOp, "an op has no `originalText`"));
        }
        Self::check_texts(old, new)?;
        self.translations.iter().try_for_each(|other| Self::check_texts(&other.old, &other.new))
    }

    fn check_texts(old: &str, new: &str) -> Result<(), Refusal> {
        if old.len().max(new.len()) > limits::TEXT_BYTES {
            let reason = format!("a text is longer than the limit of {} bytes", limits::TEXT_BYTES);
            return Err(Refusal::new(Code::Limit, reason));
        }
        if let Some(char) = added_control(old, new) {
            let reason = format!("the new text holds the control character U+{:04X}", char as u32);
            return Err(Refusal::new(Code::InvalidOp, reason));
        }
        match scaffolding::mark_in(new).filter(|_| scaffolding::mark_in(old).is_none()) {
            Some(mark) => {
                Err(Refusal::new(Code::Scaffolding, format!("the new text holds {}", quoted(mark))))
            }
            None => Ok(()),
        }
    }

    /// A text without letters has twins by chance.
    pub fn has_letters(&self) -> bool {
        self.old.contains(char::is_alphabetic)
    }
}

impl Hint {
    /// The first, where it names only a file.
    pub fn line(&self) -> usize {
        match self.position {
            Position::Unknown => 1,
            Position::Start { line, .. } | Position::End { line, .. } => line,
        }
    }

    /// Whether it is about the file at `path` below the root.
    pub fn names(&self, path: &str) -> bool {
        self.file
            .strip_suffix(path)
            .is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    }
}

impl Step {
    /// Whether both are the same child of one parent.
    pub fn is_same(&self, other: &Self) -> bool {
        self.tag == other.tag && self.nth == other.nth
    }
}

/// How many steps two paths share.
pub(crate) fn shared_steps(one: &[Step], other: &[Step]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one.is_same(other)).count()
}

/// A URL's path as its decoded segments.
pub(crate) fn url_segments(url: &str) -> Vec<String> {
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let path = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
        None => url,
    };
    let segments = path.split('/').filter(|segment| !segment.is_empty());
    segments.map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned()).collect()
}
