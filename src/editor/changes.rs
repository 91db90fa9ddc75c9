//! The Changes panel: what was written, and what needs a developer. None of it needs the engine.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::Problem;
use super::reason::{Reason, sentence};
use super::wishes::{self, Wish};
use crate::commit::git::Draft;
use crate::commit::{self, Change, Lock};

#[derive(Serialize)]
pub(super) struct Changes {
    edits: Vec<Listed>,
    wishes: Vec<Wished>,
    /// How many edits a commit would hold. `None` where git cannot make one.
    uncommitted: Option<usize>,
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    change: Change,
    committed: bool,
    /// Why a commit would leave it out.
    left: Option<String>,
}

#[derive(Serialize)]
struct Wished {
    id: Value,
    page: Value,
    words: Vec<Value>,
    reason: Reason,
}

pub(super) fn list(root: &Path) -> Result<Changes, Problem> {
    let history = commit::history(root)?;
    let draft = (!history.is_empty()).then(|| Draft::of(root).ok()).flatten();
    let listed = |change: Change| {
        let left = draft.as_ref().and_then(|draft| draft.left.get(&change.id));
        let is_gone = draft.as_ref().is_some_and(|draft| !draft.holds(change.id));
        let committed = is_gone && left.is_none() && !change.undone;
        Listed { committed, left: left.map(|why| sentence(why)), change }
    };
    Ok(Changes {
        edits: history.into_iter().map(listed).collect(),
        wishes: wishes::list(root)?.into_iter().map(Wished::from).collect(),
        uncommitted: draft.map(|draft| draft.edits.len()),
    })
}

/// Says in a sentence what was committed.
pub(super) fn commit(root: &Path, branch: Option<&str>) -> Result<String, Problem> {
    // A hook may run copyback, so the lock is not held while git runs.
    let draft = Lock::take(root).and_then(|_lock| Draft::of(root))?;
    let committed = draft.commit(branch)?;
    let branch = committed.branch.map(|name| format!(" on {name}")).unwrap_or_default();
    Ok(format!("Committed {}{branch}", committed.hash))
}

pub(super) fn discard(root: &Path, id: &str) -> Result<(), Problem> {
    Ok(wishes::remove(root, |wish| wish.entry["id"] == id)?)
}

/// The wishes, oldest first, as `apply` reads them.
pub(super) fn batch(root: &Path) -> Result<Value, Problem> {
    let entries: Vec<_> = wishes::list(root)?.into_iter().rev().map(|wish| wish.entry).collect();
    Ok(json!({ "version": 1, "entries": entries }))
}

impl From<Wish> for Wished {
    fn from(Wish { entry, reason }: Wish) -> Self {
        let ops = entry["ops"].as_array().into_iter().flatten();
        let words =
            ops.map(|op| json!({ "old": op["originalText"], "new": op["newText"] })).collect();
        Self { id: entry["id"].clone(), page: entry["pageUrl"].clone(), words, reason }
    }
}
