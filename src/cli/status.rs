//! `copyback status`

use anstyle::AnsiColor;
use serde_json::json;

use super::print::{self, BAD, FAINT, GOOD, STRONG, harmless};
use super::{Exit, Root, log};
use crate::checks::{CheckState, CheckStatus, Declared};
use crate::error::Error;

pub(super) const NO_CHECKS: &str = "no checks are declared: add a [[check]] to copyback.toml";

/// Show whether each declared check has passed on the files as they are now
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback status
  copyback status --json")]
pub(super) struct Status {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    root: Root,
}

impl Status {
    pub fn run(self) -> Result<Exit, Error> {
        let declared = Declared::read(&self.root.path)?;
        let (checks, mismatch) = (declared.status()?, declared.mismatch()?);
        if self.json {
            let mut status = json!({ "checks": checks });
            if let Some(mismatch) = &mismatch {
                status["mismatch"] = json!(mismatch);
            }
            print::json(&status);
        } else {
            checks.iter().for_each(show);
        }
        if mismatch.is_some() {
            print::aside(Error::ChecksChanged);
        } else if checks.is_empty() {
            print::aside(NO_CHECKS);
        } else if checks.iter().all(|check| check.state == CheckState::Passed) {
            return Ok(Exit::Done);
        }
        Ok(Exit::Refused)
    }
}

pub(super) fn show(check: &CheckStatus) {
    let open = AnsiColor::Yellow.on_default();
    let (style, state) = match check.state {
        CheckState::Passed => (GOOD, "passed"),
        CheckState::Failed => (BAD, "failed"),
        CheckState::Stale => (open, "stale"),
        CheckState::Running => (open, "running"),
        CheckState::Missing => (open, "missing"),
    };
    let mut line = format!("{style}{state:7}{style:#}  {STRONG}{}{STRONG:#}", harmless(&check.id));
    if !check.purpose.is_empty() {
        line += &format!("  {}", harmless(&check.purpose));
    }
    if let Some(time) = check.time {
        line += &format!("  {FAINT}({}){FAINT:#}", log::age(time));
    }
    print::line(line);
    for text in harmless(check.reason.as_deref().unwrap_or_default()).lines() {
        print::line(format_args!("         {text}"));
    }
}
