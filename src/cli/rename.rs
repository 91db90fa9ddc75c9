//! `copyback rename`

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::print::{self, FAINT};
use super::{Exit, Root};
use crate::engine;
use crate::error::Error;
use crate::refusal::quoted;
use crate::rename::{self, Occurrence, Renaming};

/// A shorter rename shows no progress.
const LONG: Duration = Duration::from_millis(300);

/// Change a word or phrase wherever it is copy, and list where it was left
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback rename Acme Northwind --diff
  copyback rename 'Starter plan' 'Solo plan'")]
pub(super) struct Rename {
    /// The whole word or phrase, in its letter case
    #[arg(allow_hyphen_values = true)]
    old: String,
    /// What it is to become
    #[arg(allow_hyphen_values = true)]
    new: String,
    /// Print a unified diff, and write nothing
    #[arg(long)]
    diff: bool,
    /// Print each occurrence, renamed or left, as JSON in place of all other output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    root: Root,
}

impl Rename {
    pub fn run(self) -> Result<Exit, Error> {
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} files");
        let bar = ProgressBar::hidden()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let start = Instant::now();
        let progress = |done: usize, all: usize| {
            if bar.is_hidden() && start.elapsed() > LONG {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        };
        let Self { old, new, root, .. } = &self;
        let renaming = if self.diff {
            rename::preview(&mut engine::open(&root.path)?, old, new, &progress)
        } else {
            rename::apply(&root.path, old, new, &progress)
        };
        bar.finish_and_clear();
        let renaming = renaming?;
        if self.json {
            print::json(&renaming);
        } else {
            self.print(&renaming);
        }
        Ok(if renaming.files.is_empty() { Exit::Refused } else { Exit::Done })
    }

    fn print(&self, renaming: &Renaming) {
        let Renaming { renamed, left, files, notes, .. } = renaming;
        if self.diff {
            print::diff(&renaming.diff());
        } else {
            files.iter().for_each(|file| print::line(print::harmless(file)));
        }
        print::notes(notes);
        for Occurrence { place, excerpt, reason } in left {
            let [place, excerpt, reason] =
                [&place.to_string(), excerpt, reason.as_deref().unwrap_or_default()]
                    .map(print::harmless);
            print::aside(format_args!("left {place}: {reason}\n  {FAINT}{excerpt}{FAINT:#}"));
        }
        let verb = if self.diff { "would be renamed" } else { "renamed" };
        print::aside(match (renamed.len(), left.len()) {
            (0, 0) => format!(
                "{} is nowhere in the source as a whole word, in that letter case",
                quoted(&self.old)
            ),
            (count, left) => format!("{count} {verb} in {} of the files, {left} left", files.len()),
        });
    }
}
