//! Refusals in the words of someone who has never opened the repository.

use serde::{Deserialize, Serialize};

use crate::outcome::{Failure, Place};
use crate::refusal::{Code, Refusal};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Reason {
    pub code: Code,
    pub why: String,
    pub advice: String,
    /// The engine's own sentence.
    pub detail: String,
    pub places: Vec<Place>,
}

impl Reason {
    pub fn new(code: Code, detail: &str, places: Vec<Place>) -> Self {
        let (why, advice) = plain_words(code, !places.is_empty());
        Self { code, why: why.into(), advice: advice.into(), detail: sentence(detail), places }
    }

    /// Whether a person could settle it, by choosing one of its places.
    pub fn is_about_twins(&self) -> bool {
        self.code == Code::Ambiguous && self.places.len() > 1
    }

    /// Whether all that is missing is to know where the text comes from.
    pub fn is_left_open(&self) -> bool {
        matches!(self.code, Code::NotFound | Code::Computed | Code::Ambiguous | Code::Unconfirmed)
    }

    /// The text was in the source, or there would have been no trial.
    pub fn after_trial(&mut self) {
        if self.is_left_open() {
            self.why = "The page did not confirm the edit, so it was taken back.".into();
            self.advice = "The text may come from somewhere else. A developer can find out.".into();
        }
    }
}

impl From<&Refusal> for Reason {
    fn from(refusal: &Refusal) -> Self {
        Self::new(refusal.code, &refusal.reason, refusal.places.clone())
    }
}

impl From<Failure> for Reason {
    fn from(failure: Failure) -> Self {
        Self::new(failure.code, &failure.reason, failure.candidates)
    }
}

/// A message of the command line, with a capital and a full stop. It may start with a file's name.
pub(super) fn sentence(message: &str) -> String {
    let mut sentence = message.to_owned();
    let first_word = message.split(' ').next().unwrap_or_default();
    if first_word.bytes().all(|byte| byte.is_ascii_lowercase())
        && first_word != "copyback"
        && let Some(letter) = sentence.get_mut(..1)
    {
        letter.make_ascii_uppercase();
    }
    sentence + if message.ends_with('.') { "" } else { "." }
}

/// Why, and what to do about it.
fn plain_words(code: Code, has_places: bool) -> (&'static str, &'static str) {
    const ASK: &str = "A developer can change it in the source.";
    const RETRY: &str = "Try again in a moment.";
    match code {
        Code::NotFound if has_places => (
            "These words are in the project, but do not seem to be what shows here.",
            "Reload the page. If it stays locked, ask a developer.",
        ),
        Code::NotFound => (
            "This text is not in the project's files.",
            "It may come from a database, a service or a package. Change it there.",
        ),
        Code::Computed => (
            "The site works this part out, or fetches it.",
            "Change the data behind it, or ask a developer.",
        ),
        Code::Coupled => (
            "The site's code depends on these exact words.",
            "A developer can rename them together with that code.",
        ),
        Code::Ambiguous | Code::Unconfirmed => {
            ("It is not certain where this text comes from.", ASK)
        }
        Code::Typed => {
            ("The site calculates with this number.", "Keep it a number, or ask a developer.")
        }
        Code::Conflict => (
            "Two parts of this text come from one place, and cannot differ.",
            "Give both the same words.",
        ),
        Code::Unspellable | Code::Unverified => (
            "The new text would not show as you typed it.",
            "Try it without special characters, or ask a developer.",
        ),
        Code::InvalidOp | Code::Scaffolding => ("This is not plain text.", "Type words only."),
        Code::Generated => (
            "This text is in a file that a program writes.",
            "A developer can change what that program reads.",
        ),
        Code::Unreadable => {
            ("A file that may hold this text cannot be read.", "A developer can mend that file.")
        }
        Code::Limit => ("This text, or the way to it, is too long to follow.", ASK),
        Code::Unwritable => {
            ("The file that holds this text is read-only.", "Make the file writable.")
        }
        Code::Changed => (
            "The source has changed since this page was loaded.",
            "Reload the page, and type it again.",
        ),
        Code::CheckFailed => ("One of the project's checks fails with the new text.", ASK),
        Code::Unchecked => {
            ("The project's checks could not be run.", "Ask a developer to run `copyback verify`.")
        }
        _ => ("The text could not be written just now.", RETRY),
    }
}
