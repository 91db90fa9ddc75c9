//! `copyback apply`

use std::path::PathBuf;

use super::{Exit, Root, print, read_batch};
use crate::error::Error;
use crate::outcome::Outcome;
use crate::workflow::{self, Options, Workflow};

/// Apply an event, a bare batch or a pending buffer, and print the result as JSON
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback apply event.json
  copyback apply --diff --root site - < event.json")]
pub(super) struct Apply {
    /// The JSON file, or - for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Print the result, and write nothing
    #[arg(long, conflicts_with_all = ["check", "fallback"])]
    dry_run: bool,
    /// Print a unified diff in place of the JSON, and write nothing
    #[arg(long, conflicts_with_all = ["check", "fallback"])]
    diff: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    root: Root,
}

impl Apply {
    pub fn run(self) -> Result<Exit, Error> {
        if self.diff {
            let plan = workflow::preview(&self.root.path, &read_batch(&self.input)?)?;
            print::diff(&plan.diff());
            print::remarks(&plan.outcome);
            return Ok(Exit::from(&plan.outcome));
        }
        let (outcome, exit) = match self.outcome() {
            Ok(outcome) => (outcome.clone(), Exit::from(&outcome)),
            Err(error) => (Outcome::fault(&error), Exit::Fault),
        };
        print::json(&outcome);
        Ok(exit)
    }

    fn outcome(self) -> Result<Outcome, Error> {
        let batch = read_batch(&self.input)?;
        if self.dry_run {
            return Ok(workflow::preview(&self.root.path, &batch)?.outcome);
        }
        Workflow::new(&self.root.path, self.options).run(&batch)
    }
}
