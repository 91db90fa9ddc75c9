//! `copyback verify`

use super::{Exit, Root, print, status};
use crate::checks::{CheckState, Declared};
use crate::commit::Lock;
use crate::error::Error;

/// Run the checks that copyback.toml declares, and leave a receipt for each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback verify
  copyback verify types
  copyback verify --revise \"the unit tests moved to Vitest\"")]
pub(super) struct Verify {
    /// The checks to run [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Accept the edited checks in place of the frozen ones, and record why
    #[arg(long, value_name = "WHY", value_parser = reason)]
    revise: Option<String>,
    #[command(flatten)]
    root: Root,
}

impl Verify {
    pub fn run(self) -> Result<Exit, Error> {
        let declared = Declared::read(&self.root.path)?;
        let lock = Lock::take(&self.root.path)?;
        print::notes(&lock.notes);
        declared.freeze(&lock, self.revise.as_deref())?;
        // Edits need not wait for a long test run: one that lands meanwhile voids the receipt.
        drop(lock);
        if declared.mismatch()?.is_some() {
            print::aside(Error::ChecksChanged);
            return Ok(Exit::Refused);
        }
        if declared.is_empty() {
            print::aside(status::NO_CHECKS);
            return Ok(Exit::Refused);
        }
        let mut exit = Exit::Done;
        declared.verify(&self.ids, |check| {
            status::show(&check);
            if check.state != CheckState::Passed {
                exit = Exit::Refused;
            }
        })?;
        Ok(exit)
    }
}

fn reason(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("say why the checks changed") } else { Ok(text.to_owned()) }
}
