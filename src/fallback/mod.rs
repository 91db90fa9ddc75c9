//! `--fallback CMD`: another program proposes edits for a refused entry.
//! `docs/fallback.md` gives the protocol.

mod edits;
mod excerpts;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::commit::Stop;
use crate::error::Error;
use crate::outcome::Failure;
use crate::request::{Asked, Entry};
use crate::rewrite::{self, Verified};
use crate::{limits, process, token};

/// The user's program, and its bounds.
pub(crate) struct Fallback<'a> {
    pub command: &'a str,
    pub attempts: u32,
    /// For one attempt.
    pub timeout: Duration,
}

/// Why the fallback did not apply an entry. Each text continues "the fallback …".
#[derive(Debug, thiserror::Error)]
pub(crate) enum Defeat {
    #[error("could not start: {0}")]
    Start(std::io::Error),
    #[error("ran out of time")]
    Timeout,
    #[error("ended with {0}")]
    Crash(String),
    #[error("gave up")]
    GaveUp,
    #[error("failed on its last attempt: {0}")]
    Rejected(String),
    #[error("was stopped: {0}")]
    Fault(#[from] Error),
}

impl Fallback<'_> {
    /// Asks for edits to `entry` until `write` accepts them.
    pub fn apply(
        &self,
        root: &Path,
        entry: &Entry,
        refusal: &Failure,
        deadline: Option<Instant>,
        mut write: impl FnMut(Verified) -> Result<(), Stop>,
    ) -> Result<(), Defeat> {
        let new_texts: Vec<&str> = entry.ops.iter().map(|op| op.new.as_str()).collect();
        let mut feedback = None;
        for attempt in 1..=self.attempts {
            let left = deadline.map(|end| end.saturating_duration_since(Instant::now()));
            let limit = left.map_or(self.timeout, |left| left.min(self.timeout));
            if limit.is_zero() {
                return Err(Defeat::Timeout);
            }
            let request = json!({
                "version": 1,
                "attempt": attempt,
                "maxAttempts": self.attempts,
                "root": root.to_string_lossy(),
                "entry": as_json(entry),
                "refusal": refusal,
                "excerpts": excerpts::gather(root, entry, refusal),
                "feedback": feedback,
            });
            let answer = self.ask(&request, limit)?;
            let written = edits::changes(root, &answer).and_then(|changes| {
                let Some(changes) = changes else { return Ok(false) };
                write(rewrite::admit(root, changes, &new_texts)?).map(|()| true)
            });
            match written {
                Ok(true) => return Ok(()),
                Ok(false) => return Err(Defeat::GaveUp),
                Err(Stop::Fault(error)) => return Err(error.into()),
                Err(Stop::Refused(refusal)) => {
                    feedback = Some(process::tail(&refusal.reason, limits::FEEDBACK_CHARS));
                }
            }
        }
        Err(Defeat::Rejected(feedback.unwrap_or_default()))
    }

    fn ask(&self, request: &Value, limit: Duration) -> Result<String, Defeat> {
        // The command is the user's own; nothing of the event ever enters it.
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let input = token::scrub(&request.to_string()).into_owned() + "\n";
        let finished = process::run(Command::new(shell).args([flag, self.command]), input, limit);
        let process::Finished { status, stdout, stderr } = finished.map_err(Defeat::Start)?;
        match status.ok_or(Defeat::Timeout)? {
            status if status.success() => Ok(stdout),
            status => {
                let cause = format!("{status}\n{}", process::tail(&stderr, limits::FEEDBACK_CHARS));
                Err(Defeat::Crash(cause.trim_end().to_owned()))
            }
        }
    }
}

/// The entry as its sender spelled it, or else with the keys that every sender has.
fn as_json(entry: &Entry) -> Value {
    entry.verbatim.clone().unwrap_or_else(|| {
        let op = |op: &Asked| json!({ "originalText": op.old, "newText": op.new });
        let ops: Vec<Value> = entry.ops.iter().map(op).collect();
        json!({ "id": entry.id, "pageUrl": entry.page, "ops": ops })
    })
}
