//! The canonical result of a run, as printed and as sent to the host.

use serde::{Deserialize, Serialize};

use crate::error::Error;
pub use crate::place::Place;
use crate::refusal::{Code, Refusal};
use crate::rule::Rule;

/// What became of a batch. It serializes to the result JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outcome {
    /// Whether all, some or none of the entries were applied.
    pub status: Status,
    /// The cause, when the status is [`Status::Error`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The entries whose every op is now in the source.
    pub applied_entry_ids: Vec<String>,
    /// The entries that left no trace.
    pub failed: Vec<Failure>,
    /// The changed files, relative to the root, with `/`.
    pub files: Vec<String>,
    /// What a user may want to know about the applied entries.
    pub notes: Vec<String>,
}

/// How much of a batch was applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Every entry.
    Done,
    /// Some entries.
    Partial,
    /// No entry.
    Error,
}

/// One refused entry.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Failure {
    /// The entry's `id`.
    pub entry_id: String,
    /// Why, in a sentence.
    pub reason: String,
    /// Why, for programs.
    pub code: Code,
    /// The number of the rule that demands the refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<u8>,
    /// What to do next.
    pub advice: String,
    /// The places in the source that the refusal is about.
    pub candidates: Vec<Place>,
}

impl Outcome {
    /// Derives the status and its message, so that they cannot disagree with the lists.
    pub(crate) fn new(
        applied_entry_ids: Vec<String>,
        failed: Vec<Failure>,
        mut files: Vec<String>,
        notes: Vec<String>,
    ) -> Self {
        files.sort();
        files.dedup();
        let (status, message) = match failed.first() {
            None => (Status::Done, None),
            Some(_) if !applied_entry_ids.is_empty() => (Status::Partial, None),
            Some(first) => (Status::Error, Some(format!("no entry was applied: {}", first.reason))),
        };
        Self { status, message, applied_entry_ids, failed, files, notes }
    }

    pub(crate) fn is_applied(&self, id: &str) -> bool {
        self.applied_entry_ids.iter().any(|applied| applied == id)
    }

    /// The result that reports a fault.
    pub(crate) fn fault(error: &Error) -> Self {
        let empty = Self::new(Vec::new(), Vec::new(), Vec::new(), Vec::new());
        Self { status: Status::Error, message: Some(error.to_string()), ..empty }
    }

    /// A fault's result, with the entries that it kept from being checked.
    pub(crate) fn failing<'r>(self, ids: impl Iterator<Item = &'r str>) -> Self {
        let reason = self.message.clone().unwrap_or_default();
        let refusal = Refusal::new(Code::Unchecked, reason)
            .advising("start the server, or apply without --confirm");
        Self { failed: ids.map(|id| Failure::new(id, refusal.clone())).collect(), ..self }
    }
}

impl Failure {
    pub(crate) fn new(entry_id: &str, refusal: Refusal) -> Self {
        Self {
            entry_id: entry_id.to_owned(),
            reason: refusal.reason,
            code: refusal.code,
            rule: refusal.rule.map(Rule::number),
            advice: refusal.advice.to_owned(),
            candidates: refusal.places,
        }
    }
}
