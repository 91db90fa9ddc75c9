//! `.copyback/checks/`: the frozen digest of the declared checks, and a receipt for each.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::config::{Check, Config};
use super::fingerprint::Fingerprint;
use super::runner::Finding;
use crate::commit::{self, Lock, State, state};
use crate::digest;
use crate::error::Error;

const FROZEN: &str = "frozen.json";
const RECEIPT: &str = ".receipt.json";

/// Where a check stands, by its latest attempt.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckState {
    Passed,
    Failed,
    Stale,
    Running,
    Missing,
}

/// A check as `status` shows it.
#[derive(Serialize)]
pub(crate) struct CheckStatus {
    pub id: String,
    pub state: CheckState,
    pub purpose: String,
    /// Why it has not passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When its latest attempt began, in seconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<u64>,
}

/// The declared checks are not the frozen ones.
#[derive(Serialize)]
pub(crate) struct Mismatch {
    frozen: String,
    declared: String,
}

#[derive(Serialize, Deserialize)]
struct Frozen {
    digest: String,
    revisions: Vec<Revision>,
}

#[derive(Serialize, Deserialize)]
struct Revision {
    from: String,
    to: String,
    reason: String,
    time: u64,
}

#[derive(Serialize, Deserialize)]
struct Receipt {
    check: String,
    root: String,
    /// The digest of all declared checks.
    declared: String,
    time: u64,
    /// Why the check did not pass. A receipt begins as a failure, so a kill leaves one.
    failure: Option<String>,
    fingerprint: Option<String>,
    /// Why there is no fingerprint.
    unbound: Option<String>,
}

pub(super) struct Ledger {
    root: PathBuf,
    folder: State,
    declared: String,
}

impl Ledger {
    pub fn new(root: &Path, config: &Config) -> Result<Self, Error> {
        let folder = State::of(root)?.folder("checks")?;
        Ok(Self { root: root.to_owned(), folder, declared: config.digest() })
    }

    pub fn mismatch(&self) -> Result<Option<Mismatch>, Error> {
        let frozen = self.frozen()?.filter(|frozen| frozen.digest != self.declared);
        Ok(frozen.map(|frozen| Mismatch { frozen: frozen.digest, declared: self.declared.clone() }))
    }

    /// Freezes the declared checks the first time, and later only with a reason.
    pub fn freeze(&self, _lock: &Lock, reason: Option<&str>) -> Result<(), Error> {
        let digest = self.declared.clone();
        let revisions = match (self.frozen()?, reason) {
            (None, _) => Vec::new(),
            (Some(Frozen { digest: from, mut revisions }), Some(reason)) if from != digest => {
                let (to, reason) = (digest.clone(), reason.to_owned());
                revisions.push(Revision { from, to, reason, time: commit::now() });
                self.folder.sweep(|name| name.ends_with(RECEIPT))?;
                revisions
            }
            _ => return Ok(()),
        };
        self.folder.replace(FROZEN, &state::encode(&Frozen { digest, revisions }))
    }

    fn frozen(&self) -> Result<Option<Frozen>, Error> {
        let frozen = self.folder.load(FROZEN)?;
        // It is replaced at once, so no crash tears it; taking it for absent would unfreeze.
        if frozen.is_none() && !self.folder.read(FROZEN)?.is_empty() {
            let problem = "it is damaged; remove it to freeze the checks anew".to_owned();
            return Err(Error::State { path: self.folder.path(FROZEN), problem });
        }
        Ok(frozen)
    }

    /// Makes an attempt at `check` with `run`, and leaves its receipt.
    pub fn attempt(
        &self,
        check: &Check,
        changed: &BTreeSet<String>,
        run: impl FnOnce() -> Finding,
    ) -> Result<Finding, Error> {
        let running = self.folder.open(&lock_name(check))?;
        running.lock().map_err(Error::io("lock", &self.folder.path(&lock_name(check))))?;
        let mut receipt = Receipt {
            check: check.id.clone(),
            root: self.root.to_string_lossy().into_owned(),
            declared: self.declared.clone(),
            time: commit::now(),
            failure: Some("was interrupted".to_owned()),
            fingerprint: None,
            unbound: None,
        };
        self.folder.replace(&receipt_name(check), &state::encode(&receipt))?;
        let fingerprint = || Fingerprint::take(&self.root, &check.sources, changed);
        let before = fingerprint();
        let finding = run();
        receipt.failure = finding.failure();
        match before.and_then(|before| before.held_until(&fingerprint()?)) {
            Ok(digest) => receipt.fingerprint = Some(digest),
            Err(why) => receipt.unbound = Some(why.to_string()),
        }
        self.folder.replace(&receipt_name(check), &state::encode(&receipt))?;
        Ok(finding)
    }

    pub fn status(&self, check: &Check, changed: &BTreeSet<String>) -> Result<CheckStatus, Error> {
        let is_locked = |file: File| file.try_lock_shared().is_err();
        let running = self.folder.existing(&lock_name(check))?.is_some_and(is_locked);
        let receipt: Option<Receipt> = self.folder.load(&receipt_name(check))?;
        let time = receipt.as_ref().map(|receipt| receipt.time);
        let (state, reason) = match receipt {
            _ if running => (CheckState::Running, None),
            None => (CheckState::Missing, None),
            Some(receipt) => match (self.staleness(check, &receipt, changed), receipt.failure) {
                (Some(why), _) => (CheckState::Stale, Some(why)),
                (None, Some(failure)) => (CheckState::Failed, Some(failure)),
                (None, None) => (CheckState::Passed, None),
            },
        };
        Ok(CheckStatus {
            id: check.id.clone(),
            state,
            purpose: check.purpose.clone(),
            reason,
            time,
        })
    }

    /// Why the receipt says nothing of the project as it is now.
    fn staleness(
        &self,
        check: &Check,
        receipt: &Receipt,
        changed: &BTreeSet<String>,
    ) -> Option<String> {
        if receipt.root != self.root.to_string_lossy() {
            return Some("it ran in another folder".to_owned());
        }
        if receipt.declared != self.declared {
            return Some("the declared checks have changed since it ran".to_owned());
        }
        let Some(then) = &receipt.fingerprint else {
            // A failure is worth showing even where it is bound to nothing.
            let why = receipt.unbound.as_deref().unwrap_or("it has no fingerprint");
            return receipt.failure.is_none().then(|| format!("no fresh receipt: {why}"));
        };
        match Fingerprint::take(&self.root, &check.sources, changed) {
            Ok(now) if now.digest() == *then => None,
            Ok(_) => Some("its files have changed since it ran".to_owned()),
            Err(why) => Some(format!("no fresh receipt: {why}")),
        }
    }
}

// An id is any text, so it cannot be a file's name.
fn receipt_name(check: &Check) -> String {
    digest::short(&check.id) + RECEIPT
}

fn lock_name(check: &Check) -> String {
    digest::short(&check.id) + ".lock"
}
