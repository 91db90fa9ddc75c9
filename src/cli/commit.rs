//! `copyback commit`

use super::print::{self, GOOD, harmless};
use super::{Exit, Root};
use crate::commit::Lock;
use crate::commit::git::Draft;
use crate::error::Error;

/// Make one git commit of copyback's uncommitted edits, and leave all other changes as they are
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback commit
  copyback commit --branch new-prices")]
pub(super) struct Commit {
    /// Commit on a new branch of this name, and switch to it
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Print the commit's message, and commit nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    root: Root,
}

impl Commit {
    pub fn run(self) -> Result<Exit, Error> {
        // A hook may run copyback, so the lock is not held while git runs.
        let lock = (!self.dry_run).then(|| Lock::take(&self.root.path)).transpose()?;
        lock.iter().for_each(|lock| print::notes(&lock.notes));
        let draft = Draft::of(&self.root.path)?;
        drop(lock);

        print::notes(&draft.notes());
        if draft.edits.is_empty() {
            print::aside("there is nothing of copyback's to commit");
            return Ok(Exit::Refused);
        }
        if !self.dry_run {
            let committed = draft.commit(self.branch.as_deref())?;
            let branch = committed.branch.map(|name| format!(" on {}", harmless(name)));
            let (hash, branch) = (committed.hash, branch.unwrap_or_default());
            print::line(format_args!("{GOOD}committed{GOOD:#} {hash}{branch}"));
        }
        print::line(harmless(draft.message.trim_end()));
        Ok(if draft.left.is_empty() { Exit::Done } else { Exit::Refused })
    }
}
