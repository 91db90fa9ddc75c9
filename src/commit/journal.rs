//! The journal: a line for each write in `journal.jsonl`, and its patches in `writes/ID.json`.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{Seek, SeekFrom, Write as _};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::patch::Patch;
use super::state::{self, State};
use crate::error::Error;
use crate::limits;

const INDEX: &str = "journal.jsonl";
const WRITES: &str = "writes";
/// The record of the write in progress. It moves to `writes/` when that write is complete.
pub(super) const PENDING: &str = "pending.json";

/// One write, as `log` lists it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Write {
    pub id: u64,
    /// Seconds since 1970.
    pub time: u64,
    pub files: Vec<String>,
    /// The first few edits in words.
    pub edits: Vec<String>,
    /// A digest of each op that was applied.
    pub ops: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undoes: Option<u64>,
}

/// All that is kept of a write.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub write: Write,
    /// Checks had yet to judge it: if it is interrupted, it is taken back even when complete.
    pub trial: bool,
    pub patches: Vec<Patch>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    write: Write,
    /// The size of the write's record.
    bytes: u64,
}

pub(crate) struct Journal {
    state: State,
    /// Oldest first.
    lines: Vec<Line>,
    /// The index may end in a part of a line, which the next line must not continue.
    torn: bool,
}

impl Journal {
    /// Reads the index. This needs no lock.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let state = State::of(root)?;
        let (index, path) = (state.read(INDEX)?, state.path(INDEX));
        let lines = index.split(|&byte| byte == b'\n').map(|line| state::decode(line, &path));
        let lines = lines.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        Ok(Self { state, lines, torn: index.last().is_some_and(|&byte| byte != b'\n') })
    }

    /// Newest first, each with whether it is undone.
    pub fn writes(&self) -> impl Iterator<Item = (&Write, bool)> {
        let mut undone = HashSet::new();
        self.lines.iter().rev().map(move |Line { write, .. }| {
            let is_undone = undone.contains(&write.id);
            if !is_undone {
                undone.extend(write.undoes);
            }
            (write, is_undone)
        })
    }

    /// Every file that a listed write changed.
    pub fn files(&self) -> BTreeSet<String> {
        self.lines.iter().flat_map(|line| line.write.files.clone()).collect()
    }

    /// `write` with the next id and the present time.
    pub(super) fn stamp(&self, write: Write) -> Write {
        Write { id: self.last_id().saturating_add(1), time: now(), ..write }
    }

    pub(super) fn last_id(&self) -> u64 {
        self.lines.last().map_or(0, |line| line.write.id)
    }

    /// A write's patches, unless a power cut lost them.
    pub(super) fn patches(&self, id: u64) -> Result<Option<Vec<Patch>>, Error> {
        let record: Option<Record> = self.state.folder(WRITES)?.load(&record_name(id))?;
        Ok(record.filter(|record| record.write.id == id).map(|record| record.patches))
    }

    /// Lists the pending write, which is `write`. After a crash this can be repeated.
    pub(super) fn add_pending(&mut self, write: &Write) -> Result<(), Error> {
        let pending = self.state.path(PENDING);
        if self.last_id() < write.id {
            let bytes = pending.metadata().map_err(Error::io("read", &pending))?.len();
            self.append(Line { write: write.clone(), bytes })?;
        }
        let kept = self.state.folder(WRITES)?.path(&record_name(write.id));
        let moved = fs::create_dir_all(self.state.path(WRITES));
        moved.and_then(|()| fs::rename(&pending, &kept)).map_err(Error::io("write", &kept))?;
        self.trim()
    }

    fn append(&mut self, line: Line) -> Result<(), Error> {
        let text = if self.torn { "\n" } else { "" }.to_owned() + &state::encode(&line);
        let mut index = self.state.open(INDEX)?;
        let written = index.seek(SeekFrom::End(0)).and_then(|_| index.write_all(text.as_bytes()));
        self.torn = written.is_err();
        written.map_err(Error::io("write", &self.state.path(INDEX)))?;
        self.lines.push(line);
        Ok(())
    }

    /// Past a limit, forgets the oldest writes: down to half, so that this is rare.
    fn trim(&mut self) -> Result<(), Error> {
        let fits = |lines: &[Line], share: usize| {
            let bytes = lines.iter().fold(0, |sum: u64, line| sum.saturating_add(line.bytes));
            lines.len() <= limits::JOURNAL_WRITES / share
                && bytes <= (limits::JOURNAL_BYTES / share) as u64
        };
        if fits(&self.lines, 1) {
            return Ok(());
        }
        let newest = self.lines.len() - 1;
        let first = (0..newest).find(|&first| fits(&self.lines[first..], 2)).unwrap_or(newest);
        self.lines.drain(..first);
        self.state.replace(INDEX, &self.lines.iter().map(state::encode).collect::<String>())?;
        let kept: HashSet<_> = self.lines.iter().map(|line| record_name(line.write.id)).collect();
        self.state.folder(WRITES)?.sweep(|name| !kept.contains(name))
    }
}

/// Seconds since 1970.
pub(crate) fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}

fn record_name(id: u64) -> String {
    format!("{id}.json")
}
