//! `copyback undo`

use super::print::{self, BAD, GOOD, harmless};
use super::{Exit, Root, log};
use crate::commit::{Lock, Stop};
use crate::error::Error;

/// Take a write back, and keep later edits to other lines
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback undo
  copyback undo 12")]
pub(super) struct Undo {
    /// A write's number from `copyback log` [default: the last that still stands]
    id: Option<u64>,
    #[command(flatten)]
    root: Root,
}

impl Undo {
    pub fn run(self) -> Result<Exit, Error> {
        let mut lock = Lock::take(&self.root.path)?;
        print::notes(&lock.notes);
        if self.id.is_none() && lock.took_back_edit() {
            return Ok(Exit::Done);
        }
        let Some(id) = self.id.or_else(|| lock.last_edit()) else {
            print::aside("there is nothing to undo");
            return Ok(Exit::Refused);
        };
        match lock.undo(id) {
            Ok(write) => {
                let files = harmless(write.files.join(", "));
                print::line(format_args!("{GOOD}undid{GOOD:#} write {id} in {files}"));
                log::edits(&write);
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
