//! Refusals: the expected outcome for an edit that cannot be written with certainty.

use serde::{Deserialize, Serialize};

use crate::place::Place;
use crate::rule::Rule;

/// Why an entry was left unapplied. Its name in JSON (`not_found`) never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// The op lacks a text, or its text was garbled by the browser.
    InvalidOp,
    /// No source text reaches that place on the page.
    NotFound,
    /// Several source texts could stand at that place.
    Ambiguous,
    /// The edit falls on text that the program computes.
    Computed,
    /// The text is also a key, URL, id or submitted value.
    Coupled,
    /// A number that must stay a number was retyped as words.
    Typed,
    /// Two ops want different texts for one origin.
    Conflict,
    /// The new text cannot be spelled in that place.
    Unspellable,
    /// The new text holds the browser's or the overlay's own markup.
    Scaffolding,
    /// The patched source did not read back as the edit.
    Unverified,
    /// The text is in a generated file.
    Generated,
    /// A file that holds the text cannot be read or parsed.
    Unreadable,
    /// The edit needs more than a stated limit allows.
    Limit,
    /// A file that the edit changes is read-only, or no place to write to.
    Unwritable,
    /// A file kept changing while the edit was being written.
    Changed,
    /// The edit makes one of the project's checks fail.
    CheckFailed,
    /// One of the project's checks could not judge the edit.
    Unchecked,
    /// The edit is right, but Impeccable's own check would reject it during an Apply.
    HostRejects,
    /// Another run held the project's lock until the event's deadline.
    Busy,
    /// The text may come from one of these places, but that would be a guess.
    Unconfirmed,
}

impl Code {
    /// The rule that demands this refusal, where there is one.
    pub(crate) fn rule(self) -> Option<Rule> {
        match self {
            Self::Ambiguous | Self::Unconfirmed => Some(Rule::WeighEvidence),
            Self::NotFound => Some(Rule::PageIsNotSource),
            Self::Computed => Some(Rule::EditTheData),
            Self::Unverified => Some(Rule::ExactText),
            Self::Typed => Some(Rule::NumbersInUse),
            Self::Unspellable => Some(Rule::SafeSpelling),
            Self::Coupled | Self::Conflict => Some(Rule::BroadDependencies),
            Self::Scaffolding => Some(Rule::NoScaffolding),
            _ => None,
        }
    }

    /// What the user can do next.
    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::InvalidOp => "discard the edit, reload the page and type it again",
            Self::NotFound => "reload the page; text from a server or a package changes there",
            Self::Ambiguous => "edit the right one of these places in the source",
            Self::Unconfirmed => "let the running page decide with --confirm URL",
            Self::Computed => "change the code or data that computes this part",
            Self::Coupled => "rename it in the source together with what depends on it",
            Self::Typed => "keep it a number, or add a text field in the source",
            Self::Conflict => "give these places one text, or split them in the source",
            Self::Unspellable | Self::Unverified => "make this edit in the source",
            Self::Scaffolding => "discard the edit and type plain text",
            Self::Generated => "change the input of its generator",
            Self::Unreadable => "save the file as UTF-8 with valid syntax, then apply again",
            Self::Limit => "make this edit in the source, or choose a narrower --root",
            Self::Unwritable => "make the file writable, then try again",
            Self::Changed => "try again when nothing else is writing to the file",
            Self::Busy => "try again when the other copyback has finished",
            Self::CheckFailed => "make this edit in the source, with what depends on the old text",
            Self::HostRejects => "run `copyback apply --pending` if it stays staged",
            Self::Unchecked => "get `copyback verify` to run, or apply without --check",
        }
    }
}

/// An edit declined, with the evidence.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub code: Code,
    pub rule: Option<Rule>,
    pub reason: String,
    pub advice: &'static str,
    pub places: Vec<Place>,
}

impl Refusal {
    pub fn new(code: Code, reason: impl Into<String>) -> Self {
        Self {
            code,
            rule: code.rule(),
            reason: reason.into(),
            advice: code.advice(),
            places: Vec::new(),
        }
    }

    pub fn at(mut self, places: impl IntoIterator<Item = Place>) -> Self {
        self.places.extend(places);
        self.places.sort();
        self.places.dedup();
        self
    }

    /// Lists places in their order, the likeliest first.
    pub fn among(mut self, places: impl IntoIterator<Item = Place>) -> Self {
        for place in places {
            if !self.places.contains(&place) {
                self.places.push(place);
            }
        }
        self
    }

    /// Gives better advice than the code's own.
    pub fn advising(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }

    /// Names a narrower rule than the code's own.
    pub fn by_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }
}

/// A user's text as a message shows it: on one line, short, with controls escaped.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((cut, _)) = line.char_indices().nth(LONGEST) {
        line.replace_range(cut.., "…");
    }
    format!("{line:?}")
}

/// The first few of `names` for a message, and how many more there are.
pub(crate) fn listed(names: &[&str]) -> String {
    const MOST: usize = 3;
    match names.split_at_checked(MOST) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}
