//! The pipeline from a batch to verified changes. It only reads.

use std::path::Path;

use crate::error::Error;
use crate::host::Batch;
use crate::outcome::{Failure, Outcome};
use crate::refusal::{Code, Refusal};
use crate::rewrite::Verified;

/// What applying a batch would do.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) outcome: Outcome,
    pub(crate) verified: Verified,
    /// The files that planning needed, from the root.
    pub(crate) read: Vec<String>,
}

impl Plan {
    /// The result that applying the batch would give.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The changes as a unified diff.
    pub fn diff(&self) -> String {
        self.verified.diff()
    }
}

/// Works out the changes for `batch` in the project at `root`, and writes nothing.
pub fn plan(root: impl AsRef<Path>, batch: &Batch) -> Result<Plan, Error> {
    let root = root.as_ref();
    std::fs::read_dir(root).map_err(Error::io("open the root", root))?;
    let refuse =
        |(id, _)| Failure::new(id, Refusal::new(Code::NotFound, "no language is read yet"));
    let failed = batch.entries().map(refuse).collect();
    let outcome = Outcome::new(Vec::new(), failed, Vec::new(), Vec::new());
    Ok(Plan { outcome, verified: Verified::default(), read: Vec::new() })
}

/// Whether each entry could be applied if it were the only one, in the batch's order.
pub(crate) fn plan_each(root: &Path, batch: &Batch) -> Result<Vec<Result<(), Failure>>, Error> {
    Ok(plan(root, batch)?.outcome.failed.into_iter().map(Err).collect())
}
