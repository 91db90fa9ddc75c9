//! A page that is older than its source may point at the wrong one of two twins.

use std::collections::HashMap;
use std::path::Path;
use std::time::SystemTime;

use crate::engine::Plan;
use crate::refusal::{Code, Refusal};

/// The editor's own writes are on the page at once, so they do not make it stale.
#[derive(Default)]
pub(super) struct OwnWrites {
    /// By file: when the editor last wrote it, and when someone else did before that.
    times: HashMap<String, (SystemTime, Option<SystemTime>)>,
}

impl OwnWrites {
    /// Refuses a plan that has read a file which someone else changed after `seen`.
    pub fn check(&self, root: &Path, plan: &Plan, seen: SystemTime) -> Result<(), Refusal> {
        // A file from a machine with another clock would be new for ever.
        let is_newer = |time: SystemTime| seen < time && time <= SystemTime::now();
        match plan.read.iter().find(|file| self.changed_by_others(root, file).is_some_and(is_newer))
        {
            Some(file) => {
                let reason = format!(
                    "{file} has changed since the page was loaded, and the text has a twin"
                );
                Err(Refusal::new(Code::Changed, reason))
            }
            None => Ok(()),
        }
    }

    pub fn changed_by_others(&self, root: &Path, file: &str) -> Option<SystemTime> {
        let time = modified(root, file)?;
        match self.times.get(file) {
            Some(&(own, earlier)) if own == time => earlier,
            _ => Some(time),
        }
    }

    /// Takes note that the editor has just written `file`, which others had changed at `earlier`.
    pub fn note(&mut self, root: &Path, file: &str, earlier: Option<SystemTime>) {
        self.times.extend(modified(root, file).map(|own| (file.to_owned(), (own, earlier))));
    }
}

fn modified(root: &Path, file: &str) -> Option<SystemTime> {
    root.join(file).metadata().and_then(|metadata| metadata.modified()).ok()
}
