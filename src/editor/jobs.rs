//! Saves in progress. A write may reload the page that asked for it, so a save has a name under
//! which the next page can follow it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::watch;

use super::desk::Progress;

/// How many saves are remembered.
const KEPT: usize = 16;

#[derive(Default)]
pub(super) struct Jobs(Mutex<VecDeque<(String, Arc<Job>)>>);

#[derive(Default)]
pub(super) struct Job {
    /// `None` while the desk is at work.
    progress: watch::Sender<Option<Progress>>,
}

impl Jobs {
    /// The job of this name, and whether it is new. A request may come twice.
    pub fn open(&self, name: &str) -> (Arc<Job>, bool) {
        if let Some(job) = self.find(name) {
            return (job, false);
        }
        let (mut jobs, job) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), Arc::default());
        jobs.truncate(KEPT - 1);
        jobs.push_front((name.to_owned(), Arc::clone(&job)));
        (job, true)
    }

    pub fn find(&self, name: &str) -> Option<Arc<Job>> {
        let jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        jobs.iter().find(|(known, _)| known == name).map(|(_, job)| Arc::clone(job))
    }
}

impl Job {
    pub fn report(&self, progress: Progress) {
        self.progress.send_replace(Some(progress));
    }

    /// Waits until the page has something to do or to show.
    pub async fn progress(&self) -> Option<Progress> {
        self.progress.subscribe().wait_for(Option::is_some).await.ok()?.clone()
    }
}
