//! `copyback apply`

use std::path::PathBuf;

use super::{Exit, Root, interrupt, print};
use crate::engine::Plan;
use crate::error::Error;
use crate::impeccable::Buffer;
use crate::impeccable::live;
use crate::outcome::Outcome;
use crate::workflow::{Options, Workflow};

/// Apply an event, a bare batch or a pending buffer, and print the result as JSON
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback apply event.json
  copyback apply --diff --root site - < event.json
  copyback apply --pending")]
pub(super) struct Apply {
    /// The JSON file, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "pending")]
    input: Option<PathBuf>,
    /// Apply the edits that Impeccable has staged, and take the applied ones out of its buffer
    #[arg(long, conflicts_with = "input")]
    pending: bool,
    /// Print the result, and write nothing
    #[arg(long, conflicts_with_all = ["check", "fallback", "server"])]
    dry_run: bool,
    /// Print a unified diff in place of the JSON, and write nothing
    #[arg(long, conflicts_with_all = ["check", "fallback", "server"])]
    diff: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    root: Root,
}

impl Apply {
    pub fn run(self) -> Result<Exit, Error> {
        if self.diff {
            let plan = self.preview()?;
            print::diff(&plan.diff());
            print::remarks(&plan.outcome);
            return Ok(Exit::from(&plan.outcome));
        }
        interrupt::during_trials(&self.options);
        let (outcome, exit) = match self.outcome() {
            Ok(result) => result,
            Err(error) => (Outcome::fault(&error), Exit::from(&error)),
        };
        print::json(&outcome);
        Ok(exit)
    }

    fn preview(&self) -> Result<Plan, Error> {
        let (root, request) = match &self.input {
            Some(input) => (self.root.path.clone(), self.root.read_request(input)?),
            None => {
                let root = self.root.of_host()?;
                let request = Buffer::of(&root).read()?.request(&root);
                (root, request)
            }
        };
        Workflow::new(&root, self.options.clone()).preview(&request)
    }

    fn outcome(self) -> Result<(Outcome, Exit), Error> {
        let outcome = match &self.input {
            _ if self.dry_run => self.preview()?.outcome,
            Some(input) => {
                let request = self.root.read_request(input)?;
                match Workflow::new(&self.root.path, self.options).run(&request) {
                    // No trial is left, so it is known that no entry is in the source.
                    Err(error @ Error::NoPage(_)) => {
                        return Ok((
                            Outcome::fault(&error).failing(request.ids()),
                            Exit::from(&error),
                        ));
                    }
                    result => result?,
                }
            }
            None => live::apply_pending(&self.root.of_host()?, self.options)?,
        };
        let exit = Exit::from(&outcome);
        Ok((outcome, exit))
    }
}
