//! A whole run that may write: lock, plan, commit.

use std::path::{Path, PathBuf};

use crate::commit::Lock;
use crate::engine;
use crate::error::Error;
use crate::host::Batch;
use crate::outcome::Outcome;

/// Applies `batch` to the project at `root`. Refused entries are in the outcome.
pub fn apply(root: impl AsRef<Path>, batch: &Batch) -> Result<Outcome, Error> {
    Workflow::new(root.as_ref(), Options::default()).run(batch)
}

/// What happens around the engine's own write.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Options {}

/// Applies batches to one project, one after another.
pub(crate) struct Workflow {
    root: PathBuf,
}

impl Workflow {
    pub fn new(root: &Path, _options: Options) -> Self {
        Self { root: root.to_owned() }
    }

    pub fn run(&mut self, batch: &Batch) -> Result<Outcome, Error> {
        let lock = Lock::take(&self.root)?;
        let plan = engine::plan(&self.root, batch)?;
        lock.commit(&plan.verified)?;
        Ok(plan.outcome)
    }
}
