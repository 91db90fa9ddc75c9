//! Takes a write back. An undo is a write too, so it is as safe, and can itself be undone.

use super::{Lock, Stop, Target, Write};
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
    pub fn last_edit(&self) -> Option<u64> {
        let mut writes = self.journal.writes();
        writes.find(|(write, undone)| !undone && write.undoes.is_none()).map(|(write, _)| write.id)
    }

    /// Takes back the write `id`, and returns it.
    pub fn undo(&mut self, id: u64) -> Result<Write, Stop> {
        let refuse = |why: &str| Refusal::new(Code::Changed, format!("write {id} {why}"));
        let found = self.journal.writes().find(|(write, _)| write.id == id);
        let (write, undone) = found.ok_or(Error::NoSuchWrite(id))?;
        if undone {
            return Err(refuse("is already undone").into());
        }
        let write = write.clone();
        let mut changes = Vec::new();
        for patch in self.journal.patches(id)?.ok_or(Error::NoSuchWrite(id))? {
            let edited = |place| refuse("wrote lines that have changed since").at([place]);
            let text = Target::find(&self.root, &patch.path)?.read()?;
            let before = text.ok_or_else(|| edited(Place { file: patch.path.clone(), line: 1 }))?;
            let after = patch.revert(&before).map_err(edited)?;
            changes.push(FileChange { path: patch.path, before, after });
        }
        let record = self.begin(&changes, Write { undoes: Some(id), ..Write::default() }, false)?;
        self.finish(&record);
        Ok(write)
    }
}
