//! Changes that passed verification: the only thing that `commit` accepts.

use crate::diff;
use crate::text::Edit;

/// One file's whole text, before and after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileChange {
    /// From the root, with `/`.
    pub path: String,
    pub before: String,
    pub after: String,
}

impl FileChange {
    /// This file's part of a unified diff.
    pub fn diff(&self) -> String {
        diff::unified(&self.path, &self.before, &self.after)
    }
}

/// One entry's part in the change of a file.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    pub entry: String,
    pub path: String,
    pub edit: Edit,
}

/// Invariant: sorted by path, one change a file, and each really changes its file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verified {
    changes: Vec<FileChange>,
    /// Which entry makes which part of them, where that is known. Only the journal asks.
    shares: Vec<Share>,
    /// What follows from all of them together.
    notes: Vec<String>,
}

impl Verified {
    /// Only the passes in `rewrite` can vouch for changes.
    pub(super) fn new(mut changes: Vec<FileChange>) -> Self {
        changes.retain(|change| change.before != change.after);
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Self { changes, ..Self::default() }
    }

    pub(super) fn with_notes(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }

    pub fn with_shares(self, shares: Vec<Share>) -> Self {
        Self { shares, ..self }
    }

    /// Adds changes to other files, for which only the running page can vouch. They go to the disk
    /// as a trial.
    pub fn with_trial_of(self, changes: Vec<FileChange>, shares: Vec<Share>) -> Self {
        Self::new([self.changes, changes].concat()).with_shares([self.shares, shares].concat())
    }

    pub fn shares(&self) -> &[Share] {
        &self.shares
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn changes(&self) -> &[FileChange] {
        &self.changes
    }

    pub fn files(&self) -> Vec<String> {
        self.changes.iter().map(|change| change.path.clone()).collect()
    }

    /// A unified diff that `git apply` takes.
    pub fn diff(&self) -> String {
        self.changes.iter().map(FileChange::diff).collect()
    }
}
