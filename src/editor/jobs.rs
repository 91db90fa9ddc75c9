//! Saves in progress. A write may reload the page that asked for it, so a save has a name under
//! which the next page can follow it. A trial asks that page to look at the site.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::desk::Progress;
use crate::confirm::{Looker, Snapshot, Unseen, Visit, interrupt};

/// How many saves are remembered.
const KEPT: usize = 16;
/// How much longer than its limit a look may take, as the page may have to reload first.
const GRACE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct Jobs(Mutex<VecDeque<(String, Arc<Job>)>>);

pub(super) struct Job {
    /// `None` while the desk is at work.
    progress: watch::Sender<Option<Progress>>,
    sights: mpsc::Sender<Result<Snapshot, Unseen>>,
}

/// The person's own browser, as the one who looks at the page for one save.
pub(super) struct Browser {
    job: Arc<Job>,
    sights: mpsc::Receiver<Result<Snapshot, Unseen>>,
    turn: u32,
}

impl Jobs {
    /// Starts a job of this name, unless there is one: a request may come twice.
    pub fn start(&self, name: &str) -> Option<(Arc<Job>, Browser)> {
        if self.find(name).is_some() {
            return None;
        }
        let (sender, sights) = mpsc::channel();
        let job = Arc::new(Job { progress: watch::Sender::default(), sights: sender });
        let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        jobs.truncate(KEPT - 1);
        jobs.push_front((name.to_owned(), Arc::clone(&job)));
        Some((Arc::clone(&job), Browser { job, sights, turn: 0 }))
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

    /// Takes what the page saw, if the trial is still waiting for that very look.
    pub fn answer(&self, answered: u32, sight: Result<Snapshot, Unseen>) {
        let is_awaited =
            |it: &mut Progress| matches!(it, Progress::Look { turn, .. } if *turn == answered);
        if self.progress.send_if_modified(|progress| progress.take_if(is_awaited).is_some()) {
            _ = self.sights.send(sight);
        }
    }
}

impl Looker for Browser {
    fn look(&mut self, visit: &Visit<'_>) -> Result<Snapshot, Unseen> {
        self.turn += 1;
        let (calm, limit) = (visit.calm.as_millis(), visit.limit.as_millis());
        self.job.report(Progress::Look {
            turn: self.turn,
            page: visit.page.to_owned(),
            calm,
            limit,
        });
        let end = Instant::now() + visit.limit + GRACE;
        while Instant::now() < end && !interrupt::is_asked() {
            if let Ok(sight) = self.sights.recv_timeout(interrupt::TICK) {
                return sight;
            }
        }
        Err(Unseen::Broken("the page was closed before it could be checked".into()))
    }
}
