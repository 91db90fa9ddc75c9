//! Runs one check, and compares what it found with what it found before an edit.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::{Duration, Instant};

use super::config::Check;
use super::connection::Trouble;
use super::fingerprint::{Listing, with_slashes};
use super::server::{Diagnostic, Server};
use crate::{limits, process};

/// What one run of a check found. Each text continues "the check …".
pub(super) enum Finding {
    Passed,
    /// A command's exit status and output.
    Failed {
        status: String,
        output: String,
    },
    /// A language server's errors; at least one.
    Errors(Vec<Diagnostic>),
    CouldNotStart(String),
    /// It timed out or broke down.
    Unfinished(String),
}

impl Finding {
    /// Why the check did not pass, with the end of what it said.
    pub fn failure(&self) -> Option<String> {
        // It leaves room for the sentence around it in a fallback's feedback.
        const ROOM: usize = limits::FEEDBACK_CHARS - 400;
        let failure = match self {
            Self::Passed => return None,
            Self::Failed { status, output } => {
                format!("ended with {status}\n{}", process::tail(output, ROOM))
            }
            Self::Errors(errors) => {
                let list: String =
                    errors.iter().take(10).map(|error| format!("{error}\n")).collect();
                let plural = if errors.len() == 1 { "" } else { "s" };
                format!("found {} error{plural}\n{}", errors.len(), process::tail(&list, ROOM))
            }
            Self::CouldNotStart(why) => format!("could not start: {why}"),
            Self::Unfinished(why) => why.clone(),
        };
        Some(failure.trim_end().to_owned())
    }

    /// Whether the check ran to its end.
    pub fn is_verdict(&self) -> bool {
        !matches!(self, Self::CouldNotStart(_) | Self::Unfinished(_))
    }

    /// What is wrong now and was not wrong `before`.
    pub fn less(self, before: &Self) -> Self {
        match (self, before) {
            (Self::Errors(mut errors), Self::Errors(old)) => {
                // Lines move, and an old error's message may quote the text that was edited.
                let mut old: Vec<&Diagnostic> = old.iter().collect();
                for same in [Diagnostic::same_message, Diagnostic::same_code] {
                    errors.retain(|error| {
                        let index = old.iter().position(|old| same(old, error));
                        index.map(|index| old.swap_remove(index)).is_none()
                    });
                }
                if errors.is_empty() { Self::Passed } else { Self::Errors(errors) }
            }
            (Self::Failed { output, .. }, Self::Failed { output: old, .. })
                if !is_worse(&output, old) =>
            {
                Self::Passed
            }
            (finding, _) => finding,
        }
    }
}

/// Whether a failed command reports more failures than it did `before`. Lines are counted, not
/// compared, since timings and order differ from run to run.
fn is_worse(output: &str, before: &str) -> bool {
    let complains = |line: &&str| ["error", "fail", "not ok", "✖"].iter().any(|w| line.contains(w));
    let complaints = |output: &str| output.to_lowercase().lines().filter(complains).count();
    let lines = |output: &str| output.lines().filter(|line| !line.trim().is_empty()).count();
    match (complaints(output), complaints(before)) {
        // It has other words for a failure, so any line may be one.
        (0, 0) => lines(output) > lines(before),
        (now, then) => now > then,
    }
}

/// Runs checks, and keeps their language servers for the next run.
#[derive(Default)]
pub(super) struct Runner {
    servers: HashMap<Vec<String>, Server>,
}

impl Runner {
    /// `changed` names the files that copyback has written.
    pub fn run(
        &mut self,
        root: &Path,
        check: &Check,
        changed: &BTreeSet<String>,
        limit: Duration,
    ) -> Finding {
        if limit.is_zero() {
            return Finding::Unfinished("had no time left before the event's deadline".to_owned());
        }
        let timed_out = || Finding::Unfinished(format!("timed out after {limit:.1?}"));
        if !check.is_server() {
            return match process::run(
                &mut process::in_project(root, &check.command),
                String::new(),
                limit,
            ) {
                Err(error) => Finding::CouldNotStart(format!("{}: {error}", check.command[0])),
                Ok(process::Finished { status: None, .. }) => timed_out(),
                Ok(process::Finished { status: Some(status), .. }) if status.success() => {
                    Finding::Passed
                }
                Ok(process::Finished { status: Some(status), stdout, stderr }) => {
                    Finding::Failed { status: status.to_string(), output: stdout + &stderr }
                }
            };
        }
        let listed = match Listing::of(root, &check.sources) {
            Ok(listing) => listing.files,
            Err(why) => return Finding::CouldNotStart(why.to_string()),
        };
        let all = listed.iter().map(|path| with_slashes(path)).chain(changed.iter().cloned());
        let is_own = |path: &String| !path.split('/').any(|name| name == "node_modules");
        let files: BTreeSet<String> =
            all.filter(|path| check.serves(path) && is_own(path)).collect();
        if files.is_empty() {
            return Finding::CouldNotStart(
                "no file in its `sources` has one of its `extensions`".into(),
            );
        }
        let deadline = Instant::now() + limit;
        let was_warm = self.servers.contains_key(&check.server);
        let mut errors = self.ask(root, check, &files, changed, deadline);
        if was_warm && matches!(errors, Err(Trouble::Ended(_))) {
            // It may have ended long ago, while it was idle.
            errors = self.ask(root, check, &files, changed, deadline);
        }
        match errors {
            Ok(errors) if errors.is_empty() => Finding::Passed,
            Ok(errors) => Finding::Errors(errors),
            Err(Trouble::Start(error)) => {
                Finding::CouldNotStart(format!("{}: {error}", check.server[0]))
            }
            Err(Trouble::Timeout) => timed_out(),
            Err(trouble) => {
                Finding::Unfinished(process::tail(&trouble.to_string(), limits::FEEDBACK_CHARS))
            }
        }
    }

    fn ask(
        &mut self,
        root: &Path,
        check: &Check,
        files: &BTreeSet<String>,
        changed: &BTreeSet<String>,
        deadline: Instant,
    ) -> Result<Vec<Diagnostic>, Trouble> {
        let server = match self.servers.entry(check.server.clone()) {
            Entry::Occupied(warm) => warm.into_mut(),
            Entry::Vacant(cold) => cold.insert(Server::start(
                &mut process::in_project(root, &check.server),
                root,
                deadline,
            )?),
        };
        let errors = server.errors(files, changed, deadline);
        errors.inspect_err(|_| drop(self.servers.remove(&check.server)))
    }
}
