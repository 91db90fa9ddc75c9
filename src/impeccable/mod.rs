//! All that is Impeccable's: its formats and their quirks end here.

mod batch;
mod buffer;
mod client;
pub(crate) mod compose;
mod event;
mod folder;
mod launcher;
pub(crate) mod live;
mod observe;
pub(crate) mod overlay;
mod path;
mod poll;
mod recording;
pub(crate) mod setup;
mod surroundings;
mod verifier;

use serde_json::Value;

pub use batch::{Batch, apply, plan};
pub(crate) use buffer::{Buffer, same_edits};
pub(crate) use client::{Client, LONGEST_STEP, Phase, Unanswered};
pub(crate) use event::{Event, Reply, edits};
pub(crate) use folder::{Transaction, project_of};
pub(crate) use launcher::{Launcher, shell_word};
pub(crate) use path::check_selector;
pub(crate) use poll::{PollArguments, Printed};
pub(crate) use recording::Recording;
pub(crate) use verifier::{Files, Objection, Verifier};

/// A JSON list's items; none for any other value.
fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A JSON string's text; empty for any other value.
fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_default()
}
