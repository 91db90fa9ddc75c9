//! Takes edits back. An undo is a write too, so it is as safe, and can itself be undone.

use std::collections::{BTreeMap, HashMap};

use super::patch::{Splice, spliced};
use super::reversal::Reversal;
use super::{EditId, Lock, Stop, Target, Write};
use crate::error::Error;
use crate::outcome::Place;
use crate::refusal::{Code, Refusal};
use crate::rewrite::FileChange;

impl Lock {
    /// Whether the last edit was interrupted, so that taking the lock has undone it already.
    pub fn took_back_edit(&self) -> bool {
        self.took_back_edit
    }

    /// The newest write that is neither undone nor an undo.
    pub fn last_write(&self) -> Option<u64> {
        let is_due = |write: &&Write| write.undoes.is_none() && !self.journal.is_all_undone(write);
        self.journal.writes().find(is_due).map(|write| write.id)
    }

    /// Takes back the edits of the write `id` that still stand. Returns the write that did so.
    pub fn undo(&mut self, id: u64) -> Result<Write, Stop> {
        let write = self.journal.write(id)?;
        let ids = write.numbered().map(|(id, _)| id).filter(|id| !self.journal.is_undone(*id));
        let ids: Vec<EditId> = ids.collect();
        if ids.is_empty() {
            return Err(refuse(format!("write {id} is already undone")));
        }
        self.reverse(&ids, &format!("write {id}"))
    }

    pub fn undo_edit(&mut self, id: EditId) -> Result<Write, Stop> {
        if self.journal.is_undone(id) {
            return Err(refuse(format!("edit {id} is already undone")));
        }
        self.reverse(&[id], &format!("edit {id}"))
    }

    /// Makes an edit again that was undone.
    pub fn redo_edit(&mut self, id: EditId) -> Result<Write, Stop> {
        self.journal.edit(id)?;
        if !self.journal.is_undone(id) {
            return Err(refuse(format!("edit {id} is not undone")));
        }
        self.reverse(&[id], &format!("the undo of edit {id}"))
    }

    /// Turns each of `ids`, which are of one write, from standing to undone or back.
    fn reverse(&mut self, ids: &[EditId], name: &str) -> Result<Write, Stop> {
        // The last undo or redo of an edit knows best where it is.
        let latest: Vec<EditId> = ids.iter().map(|id| self.journal.latest(*id)).collect();
        let reversed = |id: &EditId| Ok(self.journal.edit(*id)?.reversed(*id));
        let edits = latest.iter().map(reversed).collect::<Result<_, Error>>()?;
        let unsure = |place| {
            let reason = format!("{name} wrote lines that have changed since, or were copied");
            Refusal::new(Code::Changed, reason).at([place])
        };

        let (mut changes, mut all_splices) = (Vec::new(), Vec::new());
        for (path, reversals) in self.reversals(&latest)? {
            let first_line = || unsure(Place { file: path.clone(), line: 1 });
            let before = Target::find(&self.root, &path)?.read()?.ok_or_else(first_line)?;
            let mut splices: Vec<Splice> = Vec::new();
            for reversal in reversals {
                splices.extend(reversal.apply(&before).map_err(unsure)?.1);
            }
            splices.sort_by_key(|splice| splice.range.start);
            let after = spliced(&before, &splices).ok_or_else(first_line)?;
            changes.push(FileChange { path, before, after });
            all_splices.push(splices);
        }
        let write = Write { edits, undoes: ids.first().map(|id| id.write), ..Write::default() };
        let record = self.begin(&changes, &all_splices, write, false)?;
        self.finish(&record);
        Ok(record.write)
    }

    /// By file, what takes `ids` back, carried through the writes that came after them.
    fn reversals(&self, ids: &[EditId]) -> Result<BTreeMap<String, Vec<Reversal>>, Error> {
        let indices: HashMap<EditId, usize> = ids.iter().copied().zip(0..).collect();
        let mut reversals: BTreeMap<String, Vec<Reversal>> = BTreeMap::new();
        for write in self.journal.writes().rev() {
            let is_wanted = ids.iter().any(|id| id.write == write.id);
            if !is_wanted && !write.files.iter().any(|path| reversals.contains_key(path)) {
                continue;
            }
            let patches = self.journal.patches(write.id)?;
            if is_wanted && patches.is_none() {
                return Err(Error::NoSuchWrite(write.id));
            }
            for patch in patches.unwrap_or_default() {
                let earlier = reversals.get_mut(&patch.path).into_iter().flatten();
                earlier.for_each(|reversal| reversal.carry(&patch));
                let renumber = |index| indices.get(&EditId { write: write.id, index }).copied();
                let reversal = Reversal::of(&patch, renumber);
                if !reversal.is_empty() {
                    reversals.entry(patch.path).or_default().push(reversal);
                }
            }
        }
        Ok(reversals)
    }
}

fn refuse(reason: String) -> Stop {
    Refusal::new(Code::Changed, reason).into()
}
