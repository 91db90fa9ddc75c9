//! The checks that a project declares, and their receipts. `docs/checks.md` is the manual.

mod config;
mod connection;
mod dialects;
mod fingerprint;
mod gate;
mod ledger;
mod runner;
mod server;

use std::path::{Path, PathBuf};

use config::Config;
pub(crate) use config::FILE as CONFIG_FILE;
pub(crate) use gate::{Gate, Servers};
use ledger::Ledger;
pub(crate) use ledger::{CheckState, CheckStatus, Mismatch};
use runner::Runner;

use crate::commit::{self, Journal, Lock};
use crate::error::Error;

/// A project's declared checks.
pub(crate) struct Declared {
    root: PathBuf,
    config: Config,
    ledger: Ledger,
}

impl Declared {
    pub fn read(root: &Path) -> Result<Self, Error> {
        let root = commit::open_root(root)?;
        let config = Config::read(&root)?;
        Ok(Self { ledger: Ledger::new(&root, &config)?, root, config })
    }

    pub fn is_empty(&self) -> bool {
        self.config.checks.is_empty()
    }

    pub fn mismatch(&self) -> Result<Option<Mismatch>, Error> {
        self.ledger.mismatch()
    }

    /// The state of each check. It runs nothing and writes nothing.
    pub fn status(&self) -> Result<Vec<CheckStatus>, Error> {
        let changed = Journal::read(&self.root)?.files();
        self.config.checks.iter().map(|check| self.ledger.status(check, &changed)).collect()
    }

    /// Freezes the checks if they are not frozen yet, or revises them if there is a reason.
    pub fn freeze(&self, lock: &Lock, reason: Option<&str>) -> Result<(), Error> {
        if self.is_empty() && reason.is_none() {
            return Ok(());
        }
        self.ledger.freeze(lock, reason)
    }

    /// Runs the checks in `ids`, or all of them, servers first, and reports each as it ends.
    pub fn verify(&self, ids: &[String], mut report: impl FnMut(CheckStatus)) -> Result<(), Error> {
        let mut checks: Vec<_> = self.config.checks.iter().collect();
        if let Some(id) = ids.iter().find(|&id| checks.iter().all(|check| check.id != *id)) {
            return Err(Error::Config(format!("it declares no check {id:?}")));
        }
        checks.retain(|check| ids.is_empty() || ids.contains(&check.id));
        checks.sort_by_key(|check| !check.is_server());
        let mut runner = Runner::default();
        for check in checks {
            let changed = Journal::read(&self.root)?.files();
            let run = || runner.run(&self.root, check, &changed, check.timeout());
            self.ledger.attempt(check, &changed, run)?;
            report(self.ledger.status(check, &Journal::read(&self.root)?.files())?);
        }
        Ok(())
    }
}
