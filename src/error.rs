//! Faults: what stops a run, as opposed to a refusal of one entry.

use std::io;
use std::path::{Path, PathBuf};

/// A fault that stops a run before anything is written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("cannot {action} {}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried, such as `read`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The input is not JSON.
    #[error("the input is not valid JSON: {0}")]
    Json(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The input is JSON, but no event, batch or pending buffer.
    #[error("the input is not an Apply event, a batch or a pending buffer: {0}")]
    NotABatch(String),
    /// A case file or a baseline of the corpus is unusable.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Corpus {
        /// The file or folder.
        path: PathBuf,
        /// What is amiss in it.
        problem: String,
    },
    /// The input is past a stated limit.
    #[error("{what} is over the limit of {limit}")]
    #[non_exhaustive]
    Limit {
        /// What was measured.
        what: &'static str,
        /// The most that is accepted.
        limit: usize,
    },
    /// A file under `.copyback/` cannot be used.
    #[error("cannot use {}: {problem}", path.display())]
    #[non_exhaustive]
    State {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The journal does not hold the write with this id.
    #[error("the journal has no write {0}; `copyback log` lists those that it has")]
    NoSuchWrite(u64),
    /// The journal does not hold the edit with this number, such as `12.3`.
    #[error("the journal has no edit {0}; `copyback log` lists those that it has")]
    NoSuchEdit(String),
    /// No git commit could be made.
    #[error("{0}")]
    Git(String),
    /// `copyback.toml` cannot be used.
    #[error("cannot use copyback.toml: {0}")]
    Config(String),
    /// The declared checks are not the ones that were frozen.
    #[error(
        "mismatch: the checks in copyback.toml have changed since they were frozen; \
         if that is meant, run `copyback verify --revise \"why\"`"
    )]
    ChecksChanged,
    /// Impeccable's command is not installed.
    #[error(
        "cannot find Impeccable; run `npm install --save-dev impeccable`, or set IMPECCABLE_BIN"
    )]
    NoHost,
    /// Impeccable has an Apply in hand, and may yet roll the source back.
    #[error(
        "Impeccable is in the middle of an Apply; wait for it, or answer it with `copyback live`"
    )]
    ApplyRunning,
    /// `copyback dev` cannot start or go on.
    #[error("{0}")]
    Editor(String),
    /// The page that is to confirm the edits cannot be loaded.
    #[error("cannot look at the page that --confirm names: {0}")]
    NoPage(String),
    /// A rename has an unusable name, or a file that cannot be written.
    #[error("cannot rename: {0}")]
    Rename(String),
    /// Ctrl-C was pressed while the page was being asked.
    #[error("interrupted; nothing was written")]
    Interrupted,
}

impl Error {
    /// For `map_err`: names the action and the path beside the system's reason.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }

    /// For `map_err`: names the corpus file that a problem is in.
    pub(crate) fn corpus(path: &Path) -> impl FnOnce(String) -> Self {
        move |problem| Self::Corpus { path: path.to_owned(), problem }
    }
}
