//! `copyback edit`

use super::{Exit, Root, print};
use crate::error::Error;
use crate::host::{Batch, compose};
use crate::workflow::{self, Options, Workflow};

/// Change one text of a page in the source, with no browser, and print the diff
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback edit 'Sold out' 'Two left'
  copyback edit Choose 'Book a call' --page /pricing --at 'li:nth-of-type(2) button'")]
pub(super) struct Edit {
    /// The whole text as the page shows it
    #[arg(allow_hyphen_values = true)]
    old: String,
    /// The text that it is to show
    #[arg(allow_hyphen_values = true)]
    new: String,
    /// The page's URL or path
    #[arg(long, value_name = "URL")]
    page: Option<String>,
    /// The text's element: tags, ids, classes and :nth-of-type(), joined by spaces or >
    #[arg(long, value_name = "SELECTOR", value_parser = crate::host::check_selector)]
    at: Option<String>,
    /// Print the diff, and write nothing
    #[arg(long, conflicts_with_all = ["check", "fallback"])]
    dry_run: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    root: Root,
}

impl Edit {
    pub fn run(self) -> Result<Exit, Error> {
        let batch = Batch::from_value(compose::by_selector(
            &self.old,
            &self.new,
            self.page.as_deref(),
            self.at.as_deref(),
        ))?;
        let (diff, outcome) = if self.dry_run {
            let plan = workflow::preview(&self.root.path, &batch)?;
            (plan.diff(), plan.outcome)
        } else {
            let report = Workflow::new(&self.root.path, self.options)
                .run_with(&batch, &mut |_, _| Vec::new())?;
            (report.diff(), report.outcome)
        };
        print::diff(&diff);
        print::remarks(&outcome);
        if diff.is_empty() && outcome.failed.is_empty() {
            print::aside("the source already has the new text");
        }
        Ok(Exit::from(&outcome))
    }
}
