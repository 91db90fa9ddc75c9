//! A whole run that may write: lock, plan, commit.

use std::path::{Path, PathBuf};

use crate::commit::Lock;
use crate::engine::{self, Plan};
use crate::error::Error;
use crate::host::Batch;
use crate::outcome::{Failure, Outcome};
use crate::refusal::Refusal;
use crate::rewrite::{FileChange, Verified};

/// Applies `batch` to the project at `root`. Refused entries are in the outcome.
pub fn apply(root: impl AsRef<Path>, batch: &Batch) -> Result<Outcome, Error> {
    Workflow::new(root.as_ref(), Options::default()).run(batch)
}

/// What happens around the engine's own write.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Options {}

/// Judges a plan under the lock, before it is written, and names the entries to leave out.
///
/// It is asked again about each narrower plan, and about each fallback's edits as a plan for that
/// one entry. An entry that it takes out of the engine's plan never goes to the fallback.
pub(crate) type Veto<'a> = dyn FnMut(&Batch, &Plan) -> Vec<(String, Refusal)> + 'a;

/// What a run did.
pub(crate) struct Report {
    pub outcome: Outcome,
    /// In the order written. A later one may change a file again.
    writes: Vec<Verified>,
}

impl Report {
    /// Each changed file as it was before the run and as it is after it, sorted by path.
    pub fn changes(&self) -> Vec<FileChange> {
        let mut changes: Vec<FileChange> = Vec::new();
        for change in self.writes.iter().flat_map(Verified::changes) {
            match changes.binary_search_by(|known| known.path.cmp(&change.path)) {
                Ok(index) => changes[index].after.clone_from(&change.after),
                Err(index) => changes.insert(index, change.clone()),
            }
        }
        changes
    }

    /// What was written, as a unified diff.
    pub fn diff(&self) -> String {
        self.writes.iter().map(Verified::diff).collect()
    }
}

/// Applies batches to one project, one after another.
pub(crate) struct Workflow {
    root: PathBuf,
}

impl Workflow {
    pub fn new(root: &Path, _options: Options) -> Self {
        Self { root: root.to_owned() }
    }

    pub fn run(&mut self, batch: &Batch) -> Result<Outcome, Error> {
        Ok(self.run_with(batch, &mut |_, _| Vec::new())?.outcome)
    }

    pub fn run_with(&mut self, batch: &Batch, veto: &mut Veto<'_>) -> Result<Report, Error> {
        let lock = Lock::take(&self.root)?;
        let mut vetoed: Vec<Failure> = Vec::new();
        let plan = loop {
            let rest = batch.only(|id| vetoed.iter().all(|failure| failure.entry_id != id));
            let plan = engine::plan(&self.root, &rest)?;
            let mut vetoes = veto(&rest, &plan);
            vetoes.retain(|(id, _)| plan.outcome.applied_entry_ids.contains(id));
            if vetoes.is_empty() {
                break plan;
            }
            vetoed.extend(vetoes.into_iter().map(|(id, refusal)| Failure::new(&id, refusal)));
        };
        lock.commit(&plan.verified)?;
        let Outcome { applied_entry_ids, mut failed, files, notes, .. } = plan.outcome;
        failed.extend(vetoed);
        let outcome = Outcome::new(applied_entry_ids, failed, files, notes);
        Ok(Report { outcome, writes: vec![plan.verified] })
    }
}
