//! `copyback edit`

use super::placing::{Placing, not_blank};
use super::{Exit, Root, interrupt, print};
use crate::error::Error;
use crate::outcome::{Failure, Outcome};
use crate::partial;
use crate::refusal::Code;
use crate::request::Request;
use crate::workflow::{Options, Workflow};

/// Change one text of a page in the source, with no browser, and print the diff
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback edit 'Sold out' 'Two left'
  copyback edit Choose 'Book a call' --page /pricing --at 'li:nth-of-type(2) button'
  copyback edit 'Sold out' 'Two left' --in src/loaves.js:4
  copyback edit Town 'Where to?' --attribute placeholder
  copyback edit 'Prices | Shop' 'Plans | Shop' --page /pricing --at 'head>title'")]
pub(super) struct Edit {
    /// A text as the page shows it, or some words of it
    #[arg(allow_hyphen_values = true, value_parser = not_blank)]
    old: String,
    /// The text that it is to show; '' removes the text and keeps its element
    #[arg(allow_hyphen_values = true)]
    new: String,
    #[command(flatten)]
    placing: Placing,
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
        let (diff, mut outcome) = self.result()?;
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

    /// The diff and the outcome.
    fn result(&self) -> Result<(String, Outcome), Error> {
        let Self { old, new, placing, options, root, .. } = self;
        interrupt::during_trials(options);
        let mut workflow = Workflow::new(&root.path, options.clone());
        // Most old texts are whole, and take one plan. An option may act on a refusal.
        if options.words().is_empty() {
            let result = self.attempt(&mut workflow, &placing.literally(&root.path, old, new)?)?;
            if !result.1.failed.iter().any(partial::is_unseen) {
                return Ok(result);
            }
        }
        let request = placing.request(workflow.project()?, old, new)?;
        self.attempt(&mut workflow, &request)
    }

    fn attempt(
        &self,
        workflow: &mut Workflow,
        request: &Request,
    ) -> Result<(String, Outcome), Error> {
        if self.dry_run {
            return workflow.preview(request).map(|plan| (plan.diff(), plan.outcome));
        }
        let report = workflow.run_with(request, &mut |_, _| Vec::new())?;
        Ok((report.diff(), report.outcome))
    }

    /// The next step, where the usual one is meant for someone at a browser.
    fn advice(&self, failure: &Failure) -> Option<&'static str> {
        Some(match failure.code {
            Code::Ambiguous => "say which with --in FILE:LINE, --at or --page",
            Code::NotFound if failure.candidates.is_empty() => {
                "give whole words of one text, in the same letter case as the page's HTML"
            }
            Code::NotFound if self.placing.at.is_some() => {
                "end --at with the element that holds the text itself, and check --page"
            }
            Code::NotFound => {
                "give whole words and check --page; for a title or an attribute, give --at \
                 'head>title' or --attribute"
            }
            Code::Scaffolding => "give plain text",
            _ => return None,
        })
    }
}
