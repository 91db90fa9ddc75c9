//! The verdict on one case. Every invariant that all cases share is asserted here.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Files;
use super::applier::{Applier, Delivery, Reply, Scratch, is_state};
use super::case::Case;
use super::expectation::Made;
use crate::error::Error;
use crate::rewrite::FileChange;

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Right,
    /// Nothing wrong was written, but an entry was left out, or refused for another reason.
    Refused,
    Wrong,
}

pub(super) struct Judgement {
    pub verdict: Verdict,
    /// Why, unless it is right.
    pub detail: String,
    /// Of the first delivery, as a whole process.
    pub time: Duration,
    /// What the applier did, unless that broke an invariant.
    pub observed: Option<(Reply, Files)>,
}

pub(super) fn judge(case: &Case, applier: &Applier) -> Result<Judgement, Error> {
    let mut before = case.files.clone();
    before.retain(|path, _| !is_state(path));
    let scratch = Scratch::new(case, applier)?;
    let first = scratch.deliver()?;
    let time = first.time;
    let broken = |detail| Ok(Judgement { verdict: Verdict::Wrong, detail, time, observed: None });
    let reply = match canonical(case, &before, &first, applier) {
        Ok(reply) => reply,
        Err(problem) => return broken(problem),
    };
    let (verdict, detail) = compare(case, &before, &first, &reply, applier);
    match instability(case, &before, &first, &reply, &scratch, applier)? {
        Some(problem) if verdict == Verdict::Wrong => broken(format!("{detail}\n{problem}")),
        Some(problem) => broken(problem),
        None => Ok(Judgement { verdict, detail, time, observed: Some((reply, first.files)) }),
    }
}

/// The applier's result, if it has the contract's form and tells the truth about the files.
fn canonical(
    case: &Case,
    before: &Files,
    run: &Delivery,
    applier: &Applier,
) -> Result<Reply, String> {
    let reply: Reply = serde_json::from_str(&run.stdout).map_err(|error| {
        format!("the output is not a result: {error}\n{}", run.stderr).trim_end().to_owned()
    })?;
    let failed = reply.failed.iter().map(|failed| &failed.entry_id);
    let mut listed: Vec<&String> = reply.applied_entry_ids.iter().chain(failed).collect();
    listed.sort();
    let (status, exit) = match (reply.applied_entry_ids.is_empty(), reply.failed.is_empty()) {
        (_, true) => ("done", 0),
        (false, false) => ("partial", 1),
        (true, false) => ("error", 1),
    };
    let changed = run.changed(before);
    let problem = if !listed.into_iter().eq(&case.entries) {
        let cause = reply.message.as_deref().unwrap_or("no message");
        format!("the result does not list each entry once ({cause})")
    } else if reply.status != status {
        format!("the status is {:?}, not {status:?}", reply.status)
    } else if reply.applied_entry_ids.is_empty() && !changed.is_empty() {
        format!("a refusal wrote:\n{}", diff(before, &run.files))
    } else if reply.files.iter().map(String::as_str).collect::<BTreeSet<_>>() != changed {
        format!("`files` is {:?}, but what changed is {:?}", reply.files, Vec::from_iter(changed))
    } else if applier.is_own() && run.exit != Some(exit) {
        format!("the exit status is not {exit}")
    } else {
        return Ok(reply);
    };
    Err(problem)
}

/// Holds the first delivery against what the case expects.
fn compare(
    case: &Case,
    before: &Files,
    run: &Delivery,
    reply: &Reply,
    applier: &Applier,
) -> (Verdict, String) {
    let expected = &case.expected;
    let written = || match diff(before, &run.files) {
        diff if diff.is_empty() => "nothing was written".to_owned(),
        diff => format!("it wrote:\n{diff}"),
    };
    if expected.optional && reply.applied_entry_ids.is_empty() {
        return (Verdict::Right, String::new());
    }
    if let Some(id) = reply.applied_entry_ids.iter().find(|id| expected.refused.contains_key(*id)) {
        return (
            Verdict::Wrong,
            format!("entry {id} must be refused, but is applied; {}", written()),
        );
    }
    let made = if reply.failed.len() == expected.refused.len() { Made::All } else { Made::Any };
    if !expected.admits(before, &run.files, made) {
        return (Verdict::Wrong, format!("the source is not as expected; {}", written()));
    }
    for failed in &reply.failed {
        let code = failed.code.as_str().unwrap_or("no code");
        let wanted = match expected.refused.get(&failed.entry_id) {
            None => String::new(),
            Some(codes) if !applier.is_own() || codes.split('|').any(|one| one == code) => continue,
            Some(codes) => format!(", expected {codes}"),
        };
        return (
            Verdict::Refused,
            format!("entry {} ({code}{wanted}): {}", failed.entry_id, failed.reason),
        );
    }
    if expected.noted && applier.is_own() && reply.notes.is_empty() {
        return (Verdict::Wrong, "the source is right, but the result has no note".to_owned());
    }
    (Verdict::Right, String::new())
}

/// What goes amiss when the event comes again, to the same project or to a fresh copy, or is undone.
fn instability(
    case: &Case,
    before: &Files,
    first: &Delivery,
    reply: &Reply,
    scratch: &Scratch,
    applier: &Applier,
) -> Result<Option<String>, Error> {
    let second = scratch.deliver()?;
    if second.files != first.files {
        return Ok(Some(format!(
            "a second delivery wrote:\n{}",
            diff(&first.files, &second.files)
        )));
    }
    if !applier.is_own() {
        return Ok(None);
    }
    let applied = serde_json::from_str(&second.stdout).map(|again: Reply| again.applied_entry_ids);
    if !applied.is_ok_and(|applied| reply.applied_entry_ids.iter().all(|id| applied.contains(id))) {
        return Ok(Some(format!(
            "a second delivery does not count as applied: {}",
            second.stdout.trim()
        )));
    }
    if !reply.files.is_empty() {
        let Delivery { files, stderr, .. } = scratch.undo()?;
        if files != *before {
            return Ok(Some(format!("{stderr}undo left:\n{}", diff(before, &files))));
        }
    }
    let twin = Scratch::new(case, applier)?.deliver()?;
    if (&twin.stdout, &twin.files) != (&first.stdout, &first.files) {
        return Ok(Some("two runs on the same input disagree".to_owned()));
    }
    Ok(None)
}

pub(super) fn diff(before: &Files, after: &Files) -> String {
    let paths: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let file_diff = |path: &String| match (before.get(path), after.get(path)) {
        (Some(before), Some(after)) if before == after => String::new(),
        (Some(before), Some(after)) => {
            FileChange { path: path.clone(), before: before.clone(), after: after.clone() }.diff()
        }
        (Some(_), None) => format!("removed {path}\n"),
        (None, _) => format!("made {path}\n"),
    };
    paths.into_iter().map(file_diff).collect::<String>().trim_end().to_owned()
}
