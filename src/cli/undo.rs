//! `copyback undo`

use super::print::{self, BAD, GOOD, harmless};
use super::{Exit, Root, log};
use crate::commit::{EditId, Lock, Stop};
use crate::error::Error;

/// Take back a write or one edit of it, and keep what has changed since
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback undo
  copyback undo 12
  copyback undo 12.3
  copyback undo --redo 12.3")]
pub(super) struct Undo {
    /// A write's or an edit's number from `copyback log` [default: the last write that stands]
    #[arg(value_parser = subject)]
    id: Option<Subject>,
    /// Make an edit again that was undone
    #[arg(long, value_name = "EDIT", conflicts_with = "id")]
    redo: Option<EditId>,
    #[command(flatten)]
    root: Root,
}

#[derive(Clone, Copy)]
enum Subject {
    Write(u64),
    Edit(EditId),
}

fn subject(text: &str) -> Result<Subject, &'static str> {
    let write = text.parse().map(Subject::Write);
    write.or_else(|_| text.parse().map(Subject::Edit)).or(Err("give a number such as 12 or 12.3"))
}

impl Undo {
    pub fn run(self) -> Result<Exit, Error> {
        let mut lock = Lock::take(&self.root.path)?;
        print::notes(&lock.notes);
        let subject = self.id.or_else(|| lock.last_write().map(Subject::Write));
        let (verb, name, result) = match (self.redo, subject) {
            (Some(id), _) => ("redid", format!("edit {id}"), lock.redo_edit(id)),
            _ if self.id.is_none() && lock.took_back_edit() => return Ok(Exit::Done),
            (_, Some(Subject::Write(id))) => ("undid", format!("write {id}"), lock.undo(id)),
            (_, Some(Subject::Edit(id))) => ("undid", format!("edit {id}"), lock.undo_edit(id)),
            (_, None) => {
                print::aside("there is nothing to undo");
                return Ok(Exit::Refused);
            }
        };
        match result {
            Ok(write) => {
                let files = harmless(write.files.join(", "));
                print::line(format_args!("{GOOD}{verb}{GOOD:#} {name} in {files}"));
                // An undo shows the words as they were asked for, like `log`.
                for edit in &write.edits {
                    let undone = edit.reverses.filter(|_| self.redo.is_none());
                    log::words(undone.and_then(|id| lock.journal().edit(id).ok()).unwrap_or(edit));
                }
                Ok(Exit::Done)
            }
            Err(Stop::Refused(refusal)) => {
                let reason = harmless(refusal.reason);
                print::aside(format_args!("{BAD}refused{BAD:#}: {reason}; nothing was changed"));
                for place in refusal.places {
                    print::aside(format_args!("  at {}", harmless(place)));
                }
                Ok(Exit::Refused)
            }
            Err(Stop::Fault(error)) => Err(error),
        }
    }
}
