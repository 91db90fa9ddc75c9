//! A page that is older than its source may point at the wrong one of two twins.

use std::collections::HashMap;
use std::mem;
use std::path::Path;
use std::time::SystemTime;

use crate::engine::Plan;
use crate::project::{self, Project};
use crate::refusal::{Code, Refusal};

/// The editor's own writes are on the page at once, so they do not make it stale.
#[derive(Default)]
pub(super) struct OwnWrites {
    /// By file: when the editor last wrote it, and when someone else did before that.
    times: HashMap<String, (SystemTime, Option<SystemTime>)>,
    /// By file: its text before the trial in hand, and when someone else last changed it.
    tried: HashMap<String, (String, Option<SystemTime>)>,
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
        if let Some((text, earlier)) = self.tried.get(file)
            && holds(root, file, text)
        {
            return *earlier;
        }
        let time = modified(root, file)?;
        match self.times.get(file) {
            Some(&(own, earlier)) if own == time => earlier,
            _ => Some(time),
        }
    }

    /// A trial writes files and puts them back, which must not pass for someone else's change.
    pub fn expect_trial(&mut self, project: &Project) {
        let tried = project.lowered().filter_map(|file| {
            let (path, text) = (project.path(file), project.text(file).ok()?);
            Some((path.to_owned(), (text.to_owned(), self.changed_by_others(project.root(), path))))
        });
        self.tried = tried.collect();
    }

    pub fn end_trial(&mut self, root: &Path) {
        for (file, (text, earlier)) in mem::take(&mut self.tried) {
            if holds(root, &file, &text) {
                self.note(root, &file, earlier);
            }
        }
    }

    /// Takes note that the editor has just written `file`, which others had changed at `earlier`.
    pub fn note(&mut self, root: &Path, file: &str, earlier: Option<SystemTime>) {
        self.times.extend(modified(root, file).map(|own| (file.to_owned(), (own, earlier))));
    }
}

fn holds(root: &Path, file: &str, text: &str) -> bool {
    project::read_text(root, file).is_ok_and(|now| now == text)
}

fn modified(root: &Path, file: &str) -> Option<SystemTime> {
    root.join(file).metadata().and_then(|metadata| metadata.modified()).ok()
}
