//! `copyback edit`

use super::{Exit, Root, interrupt, print};
use crate::error::Error;
use crate::impeccable::{Batch, compose};
use crate::outcome::Failure;
use crate::refusal::Code;
use crate::workflow::{Options, Workflow};

/// Change one text of a page in the source, with no browser, and print the diff
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback edit 'Sold out' 'Two left'
  copyback edit Choose 'Book a call' --page /pricing --at 'li:nth-of-type(2) button'")]
pub(super) struct Edit {
    /// The whole text as the page shows it
    #[arg(allow_hyphen_values = true, value_parser = not_blank)]
    old: String,
    /// The text that it is to show; '' removes the text and keeps its element
    #[arg(allow_hyphen_values = true)]
    new: String,
    /// The page's URL or path
    #[arg(long, value_name = "URL")]
    page: Option<String>,
    /// The text's element: tags, ids, classes and :nth-of-type(), joined by spaces or >
    #[arg(long, value_name = "SELECTOR", value_parser = crate::impeccable::check_selector)]
    at: Option<String>,
    /// Print the diff, and write nothing
    #[arg(long, conflicts_with_all = ["check", "fallback", "server"])]
    dry_run: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    root: Root,
}

impl Edit {
    pub fn run(self) -> Result<Exit, Error> {
        let request = Batch::from_value(compose::by_selector(
            &self.old,
            &self.new,
            self.page.as_deref(),
            self.at.as_deref(),
        ))?
        .request(&self.root.path);
        interrupt::during_trials(&self.options);
        let mut workflow = Workflow::new(&self.root.path, self.options.clone());
        let (diff, mut outcome) = if self.dry_run {
            let plan = workflow.preview(&request)?;
            (plan.diff(), plan.outcome)
        } else {
            let report = workflow.run_with(&request, &mut |_, _| Vec::new())?;
            (report.diff(), report.outcome)
        };
        for failure in &mut outcome.failed {
            if let Some(advice) = self.advice(failure) {
                advice.clone_into(&mut failure.advice);
            }
        }
        print::diff(&diff);
        print::remarks(&outcome);
        if diff.is_empty() && outcome.failed.is_empty() {
            print::aside("the source already has the new text");
        }
        Ok(Exit::from(&outcome))
    }

    /// The next step, where the usual one is meant for someone at a browser.
    fn advice(&self, failure: &Failure) -> Option<&'static str> {
        Some(match failure.code {
            Code::Ambiguous => "say which with --at or --page, or edit it in the source",
            Code::NotFound if failure.candidates.is_empty() => {
                "give the whole text of its element, in the same letter case as the page's HTML"
            }
            Code::NotFound if self.at.is_some() => {
                "end --at with the element that holds the text itself, and check --page"
            }
            Code::NotFound => "check --page; only text in the page's body can be edited",
            Code::Scaffolding => "give plain text",
            _ => return None,
        })
    }
}

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is blank") } else { Ok(text.to_owned()) }
}
