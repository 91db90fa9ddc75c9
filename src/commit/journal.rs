//! The journal: a line for each write in `journal.jsonl`, and its patches in `writes/ID.json`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::{Seek, SeekFrom, Write as _};
use std::path::Path;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::patch::Patch;
use super::state::{self, State};
use super::{Edit, EditId, Write, version_1};
use crate::error::Error;
use crate::limits;

/// Of the index and the records. A journal may have lines of each version up to it.
const VERSION: u32 = 2;
const INDEX: &str = "journal.jsonl";
const WRITES: &str = "writes";
/// The record of the write in progress. It moves to `writes/` when that write is complete.
pub(super) const PENDING: &str = "pending.json";

/// All that is kept of a write.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub write: Write,
    /// Checks had yet to judge it: if it is interrupted, it is taken back even when complete.
    pub trial: bool,
    pub patches: Vec<Patch>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Line {
    pub write: Write,
    /// The size of the write's record.
    pub bytes: u64,
}

pub(crate) struct Journal {
    state: State,
    /// Oldest first.
    lines: Vec<Line>,
    /// For each edit that was taken back, the later one that did so.
    reversers: HashMap<EditId, EditId>,
    /// The index may end in a part of a line, which the next line must not continue.
    torn: bool,
}

impl Record {
    pub fn encode(&self) -> String {
        state::encode_as(VERSION, self)
    }

    /// `None` if the file is absent or torn.
    pub fn load(state: &State, name: &str) -> Result<Option<Self>, Error> {
        decode::<Self, version_1::Record>(&state.read(name)?, &state.path(name))
    }
}

impl Line {
    fn encode(&self) -> String {
        state::encode_as(VERSION, self)
    }
}

impl Journal {
    /// Reads the index. This needs no lock.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let state = State::of(root)?;
        let (index, path) = (state.read(INDEX)?, state.path(INDEX));
        let torn = index.last().is_some_and(|&byte| byte != b'\n');
        let mut journal = Self { state, lines: Vec::new(), reversers: HashMap::new(), torn };
        for line in index.split(|&byte| byte == b'\n') {
            if let Some(line) = decode::<Line, version_1::Line>(line, &path)? {
                journal.push(line);
            }
        }
        Ok(journal)
    }

    /// Newest first.
    pub fn writes(&self) -> impl DoubleEndedIterator<Item = &Write> {
        self.lines.iter().rev().map(|line| &line.write)
    }

    pub fn write(&self, id: u64) -> Result<&Write, Error> {
        self.writes().find(|write| write.id == id).ok_or(Error::NoSuchWrite(id))
    }

    pub fn edit(&self, id: EditId) -> Result<&Edit, Error> {
        self.write(id.write)?.edits.get(id.index).ok_or_else(|| Error::NoSuchEdit(id.to_string()))
    }

    /// The write that is being made, or was interrupted.
    pub fn unfinished(&self) -> Result<Option<Write>, Error> {
        let pending = Record::load(&self.state, PENDING)?.map(|record| record.write);
        Ok(pending.filter(|write| write.id > self.last_id()))
    }

    pub fn is_undone(&self, id: EditId) -> bool {
        self.reversals(id).count().is_multiple_of(2)
    }

    pub fn is_all_undone(&self, write: &Write) -> bool {
        write.numbered().all(|(id, _)| self.is_undone(id))
    }

    /// The last undo or redo of `id`, or else itself.
    pub(super) fn latest(&self, id: EditId) -> EditId {
        self.reversals(id).last().unwrap_or(id)
    }

    /// `id`, its undo, the undo of that, and so on.
    fn reversals(&self, id: EditId) -> impl Iterator<Item = EditId> {
        std::iter::successors(Some(id), |id| self.reversers.get(id).copied())
    }

    fn push(&mut self, mut line: Line) {
        for (index, edit) in line.write.edits.iter_mut().enumerate() {
            let own = EditId { write: line.write.id, index };
            let Some(reversed) = edit.reverses.filter(|reversed| *reversed < own) else { continue };
            // The first format kept no words for an undo, and let it name any link of the chain.
            let reversed = self.latest(reversed);
            if edit.words.is_empty()
                && let Ok(other) = self.edit(reversed)
            {
                edit.words = other.reversed(reversed).words;
            }
            if reversed < own {
                self.reversers.insert(reversed, own);
            }
        }
        self.lines.push(line);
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
        let record = Record::load(&self.state.folder(WRITES)?, &record_name(id))?;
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
        let text = if self.torn { "\n" } else { "" }.to_owned() + &line.encode();
        let mut index = self.state.open(INDEX)?;
        let written = index.seek(SeekFrom::End(0)).and_then(|_| index.write_all(text.as_bytes()));
        self.torn = written.is_err();
        written.map_err(Error::io("write", &self.state.path(INDEX)))?;
        self.push(line);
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
        self.state.replace(INDEX, &self.lines.iter().map(Line::encode).collect::<String>())?;
        let kept: HashSet<_> = self.lines.iter().map(|line| record_name(line.write.id)).collect();
        self.state.folder(WRITES)?.sweep(|name| !kept.contains(name))
    }
}

/// Reads `T`, or what the first format has in its place.
fn decode<T: DeserializeOwned, First: DeserializeOwned + Into<T>>(
    json: &[u8],
    path: &Path,
) -> Result<Option<T>, Error> {
    Ok(match state::version(json, VERSION, path)? {
        Some(VERSION) => serde_json::from_slice(json).ok(),
        Some(_) => serde_json::from_slice::<First>(json).ok().map(Into::into),
        None => None,
    })
}

/// Seconds since 1970.
pub(crate) fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}

fn record_name(id: u64) -> String {
    format!("{id}.json")
}
