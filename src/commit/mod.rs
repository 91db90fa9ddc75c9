//! The only code that writes to the project. `docs/writes.md` gives the protocol.

mod align;
mod edit;
pub(crate) mod git;
mod history;
mod journal;
mod patch;
mod replay;
mod reversal;
pub(crate) mod state;
mod target;
mod undo;
mod version_1;

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

pub(crate) use edit::{Edit, EditId, Words, Write};
pub(crate) use history::{Change, history};
pub(crate) use journal::{Journal, now};
use journal::{PENDING, Record};
use patch::{Patch, Splice};
pub(crate) use state::State;
pub(crate) use target::Target;

use crate::error::Error;
use crate::parallel;
use crate::refusal::{Code, Refusal};
use crate::rewrite::{FileChange, Verified};

const LOCK: &str = "lock";
/// How often a run with a deadline tries the lock.
const LOCK_TICK: Duration = Duration::from_millis(5);

/// Why a write was not made. Either way, nothing of it stays.
#[derive(Debug)]
pub(crate) enum Stop {
    Refused(Refusal),
    Fault(Error),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

/// The right to write to a project. Take it before reading any source.
pub(crate) struct Lock {
    root: PathBuf,
    state: State,
    journal: Journal,
    /// What recovery did, for the user.
    pub notes: Vec<String>,
    /// Whether recovery took back an edit, as opposed to an undo.
    took_back_edit: bool,
    /// The system lets go of it when the process ends, however that happens.
    _held: File,
}

/// A write that is on the disk for checks to judge. Unless it is kept, it is taken back: by
/// [`Lock::take_back`], or else by the next run.
#[must_use]
pub(crate) struct Trial(Record);

impl Lock {
    /// Waits for other runs, then finishes or takes back an interrupted write.
    pub fn take(root: &Path) -> Result<Self, Error> {
        let root = open_root(root)?;
        let state = State::create(&root)?;
        let held = state.open(LOCK)?;
        held.lock().map_err(Error::io("lock", &state.path(LOCK)))?;
        Self::holding(root, state, held)
    }

    /// Like [`Lock::take`], but `None` if another run still has the lock at `deadline`.
    pub fn take_before(root: &Path, deadline: Instant) -> Result<Option<Self>, Error> {
        let root = open_root(root)?;
        let state = State::create(&root)?;
        let held = state.open(LOCK)?;
        // The system has no lock with a time limit.
        while let Err(error) = held.try_lock() {
            match error {
                TryLockError::WouldBlock if Instant::now() < deadline => thread::sleep(LOCK_TICK),
                TryLockError::WouldBlock => return Ok(None),
                TryLockError::Error(error) => {
                    return Err(Error::io("lock", &state.path(LOCK))(error));
                }
            }
        }
        Self::holding(root, state, held).map(Some)
    }

    fn holding(root: PathBuf, state: State, held: File) -> Result<Self, Error> {
        let journal = Journal::read(&root)?;
        let mut lock =
            Self { root, state, journal, notes: Vec::new(), took_back_edit: false, _held: held };
        lock.recover()?;
        Ok(lock)
    }

    /// The canonical root.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Refuses changes that [`Lock::commit`] would refuse for their files' place or permissions.
    pub fn probe(&self, verified: &Verified) -> Result<(), Refusal> {
        self.targets(verified.changes()).map(drop)
    }

    /// Makes all of the changes or none, and lists them in the journal as `write`.
    pub fn commit(&mut self, verified: &Verified, mut write: Write) -> Result<(), Stop> {
        let splices = write.divide(verified);
        let record = self.begin(verified.changes(), &splices, write, false)?;
        self.finish(&record);
        Ok(())
    }

    pub fn try_out(&mut self, verified: &Verified, mut write: Write) -> Result<Trial, Stop> {
        let splices = write.divide(verified);
        self.begin(verified.changes(), &splices, write, true).map(Trial)
    }

    pub fn keep(&mut self, Trial(record): Trial) -> Result<(), Error> {
        // Until the journal lists a trial, recovery would take it back: it must not be reported.
        match self.journal.add_pending(&record.write) {
            Err(error) if self.journal.last_id() < record.write.id => {
                self.roll_back(&record).and(Err(error))
            }
            _ => Ok(()),
        }
    }

    pub fn take_back(&mut self, Trial(record): Trial) -> Result<(), Error> {
        for path in self.roll_back(&record)? {
            self.notes.push(format!("{path} was edited during a trial, and is left as it is"));
        }
        Ok(())
    }

    fn targets(&self, changes: &[FileChange]) -> Result<Vec<Target>, Refusal> {
        changes.iter().map(|change| Target::writable(&self.root, &change.path)).collect()
    }

    /// Records the changes, each with its `splices`, as pending, and makes them.
    fn begin(
        &mut self,
        changes: &[FileChange],
        splices: &[Vec<Splice>],
        mut write: Write,
        trial: bool,
    ) -> Result<Record, Stop> {
        // An earlier write of this run may have found no room in the journal.
        self.recover()?;
        let targets = self.targets(changes)?;
        let mut patches = Vec::new();
        for ((Target { path, .. }, change), splices) in targets.iter().zip(changes).zip(splices) {
            write.note_file(path, splices);
            patches.push(Patch::new(path, change, splices));
        }
        let record = Record { write: self.journal.stamp(write), trial, patches };
        // A power cut can keep a draft and lose the record that names it.
        self.discard_drafts(&record)?;
        if let Err(stop) = self.announce(&record).and_then(|()| stage(&targets, changes)) {
            // No file was replaced. What cannot be removed now is removed by the next run.
            let _ = self.discard_drafts(&record).and_then(|()| self.state.remove(PENDING));
            return Err(stop);
        }
        if let Err(error) = replace(&targets) {
            self.roll_back(&record)?;
            return Err(error.into());
        }
        Ok(record)
    }

    fn announce(&self, record: &Record) -> Result<(), Stop> {
        let path = self.state.path(PENDING);
        let mut file = self.state.open(PENDING)?;
        file.write_all(record.encode().as_bytes()).map_err(Error::io("write", &path))?;
        // One rename is all or nothing by itself, so its record need not outlast a power cut.
        if record.trial || record.patches.len() > 1 {
            file.sync_data().map_err(Error::io("write", &path))?;
            target::sync_folder(&self.state.path(""));
        }
        Ok(())
    }

    fn finish(&mut self, record: &Record) {
        // The files are written. If the journal has no room, the next run lists the write.
        let _ = self.journal.add_pending(&record.write);
    }

    fn recover(&mut self) -> Result<(), Error> {
        let Some(record) = Record::load(&self.state, PENDING)? else {
            // If it is there but torn, no file was touched yet.
            return self.state.remove(PENDING);
        };
        if record.write.id <= self.journal.last_id() || self.is_complete(&record)? {
            return self.journal.add_pending(&record.write);
        }
        let edited = self.roll_back(&record)?;
        let files = record.write.files.join(", ");
        self.notes.push(format!("an interrupted write to {files} was taken back"));
        let left = |path| format!("{path} was edited since, and is left as it is");
        self.notes.extend(edited.iter().map(left));
        self.took_back_edit = record.write.undoes.is_none();
        Ok(())
    }

    /// Files are replaced first to last and restored last to first, so the last one tells.
    fn is_complete(&self, record: &Record) -> Result<bool, Error> {
        let mut last_is_written = false;
        for patch in &record.patches {
            let text = Target::read_at(&self.root, &patch.path)?.unwrap_or_default();
            // A power cut can keep a later rename and lose an earlier one.
            if patch.is_absent_from(&text) {
                return Ok(false);
            }
            last_is_written = patch.revert(&text).is_ok();
        }
        Ok(last_is_written && !record.trial)
    }

    /// Takes the pending write out of each file that holds it. It can be interrupted and repeated.
    /// Returns the files that it left alone because the user has edited the write's own lines.
    fn roll_back(&self, record: &Record) -> Result<Vec<String>, Error> {
        self.discard_drafts(record)?;
        let mut edited = Vec::new();
        for patch in record.patches.iter().rev() {
            let Ok(target) = Target::find(&self.root, &patch.path) else { continue };
            let Some(text) = target.read()?.filter(|text| !patch.is_absent_from(text)) else {
                continue;
            };
            let Ok(reverted) = patch.revert(&text) else {
                edited.push(target.path);
                continue;
            };
            target.stage(&reverted)?;
            if target.read()? == Some(text) {
                replace(&[target])?;
            } else {
                target::discard_draft(&self.root, &target.path)?;
                edited.push(target.path);
            }
        }
        self.state.remove(PENDING)?;
        Ok(edited)
    }

    fn discard_drafts(&self, record: &Record) -> Result<(), Error> {
        record.patches.iter().try_for_each(|patch| target::discard_draft(&self.root, &patch.path))
    }
}

/// The canonical path of a project's folder.
pub(crate) fn open_root(root: &Path) -> Result<PathBuf, Error> {
    // Joining "" adds a slash, which makes a file an error.
    root.join("").canonicalize().map_err(Error::io("open the root", root))
}

/// Writes every draft, and then sees that no file has changed since it was read.
fn stage(targets: &[Target], changes: &[FileChange]) -> Result<(), Stop> {
    // Syncs that wait together share one flush of the disk.
    let drafts: Vec<_> = targets.iter().zip(changes).collect();
    let stage = |(target, change): &(&Target, &FileChange), faults: &mut Vec<_>| {
        if faults.is_empty() {
            faults.extend(target.stage(&change.after).err());
        }
    };
    let faults = parallel::among(drafts.len().min(32) / 3, &drafts, stage);
    faults.into_iter().next().map_or(Ok(()), Err)?;
    for (target, change) in targets.iter().zip(changes) {
        if target.read()?.as_ref() != Some(&change.before) {
            let reason = format!("{} changed between reading and writing", change.path);
            return Err(Refusal::new(Code::Changed, reason).into());
        }
    }
    Ok(())
}

fn replace(targets: &[Target]) -> Result<(), Error> {
    targets.iter().try_for_each(Target::replace)?;
    let folders: BTreeSet<&Path> = targets.iter().map(Target::folder).collect();
    folders.into_iter().for_each(target::sync_folder);
    Ok(())
}
