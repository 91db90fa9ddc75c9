//! Watches the site's pages: how they are without a trial, and what a trial makes of them.

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::interrupt;
use super::look::{Looker, Unseen, Visit};
use super::page::{Noise, Snapshot};
use crate::error::Error;

/// How long a page must stand still for a first look, and for a second where that left a doubt.
const GLANCE: Duration = Duration::from_millis(30);
const CALM: Duration = Duration::from_millis(1_100);
/// How long a page must stay wrong. A server that rebuilds shows half of a change, or an error.
const LASTING: Duration = Duration::from_secs(3);
/// While a server is down or holds its answer, it gets this many times the usual wait.
const RESTART_FACTOR: u32 = 3;

pub(super) struct Watch<'a> {
    looker: &'a mut dyn Looker,
    baselines: HashMap<String, Baseline>,
    /// How long a server that answers gets to show a change.
    wait: Duration,
    /// The event's.
    deadline: Option<Instant>,
    /// Hidden unless standard error is a terminal.
    progress: ProgressBar,
}

/// A page without any trial.
pub(super) struct Baseline {
    pub snapshot: Snapshot,
    pub noise: Noise,
    /// Whether a glance at this page has proved too short.
    pub is_restless: bool,
}

/// What one look says of a trial.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Reached,
    /// Nothing of the trial shows yet.
    Unchanged,
    Wrong,
}

/// How the wait for a trial's effect ended.
pub(super) enum Ending {
    /// With the last look, and what it said.
    Page(Snapshot, Sign),
    /// With no page, for this reason.
    Failure(String),
}

impl<'a> Watch<'a> {
    pub fn new(looker: &'a mut dyn Looker, wait: Duration, deadline: Option<Instant>) -> Self {
        let progress = ProgressBar::new_spinner();
        Self { looker, baselines: HashMap::new(), wait, deadline, progress }
    }

    pub fn wait(&self) -> Duration {
        self.wait
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= Instant::now())
    }

    pub fn tell(&self, doing: String) {
        self.progress.enable_steady_tick(Duration::from_millis(100));
        self.progress.set_message(doing);
    }

    pub fn take_notes(&mut self) -> Vec<String> {
        self.looker.take_notes()
    }

    /// Looks at `page` unless that is done. No trial may be on the disk.
    pub fn baseline(&mut self, page: &str) -> Result<&Baseline, Error> {
        if !self.baselines.contains_key(page) {
            self.tell(format!("looking at {}", page.escape_debug()));
            let snapshot = self.insist(page, GLANCE)?;
            let baseline = Baseline { snapshot, noise: Noise::default(), is_restless: false };
            self.baselines.insert(page.to_owned(), baseline);
        }
        Ok(&self.baselines[page])
    }

    /// Takes the baseline again, with time for what comes late. No trial may be on the disk.
    pub fn settle(&mut self, page: &str) -> Result<&Baseline, Error> {
        let (snapshot, noise) = self.look_twice(page)?;
        self.baselines.insert(page.to_owned(), Baseline { snapshot, noise, is_restless: true });
        Ok(&self.baselines[page])
    }

    /// A calm look, and what differed from another over a second earlier.
    pub fn look_twice(&mut self, page: &str) -> Result<(Snapshot, Noise), Error> {
        let start = Instant::now();
        let first = self.insist(page, CALM)?;
        pause(CALM.saturating_sub(start.elapsed()))?;
        let second = self.insist(page, CALM)?;
        let noise = Noise::between(&first, &second);
        Ok((second, noise))
    }

    /// Looks at `page` until `judge` has seen enough of what was written at `start`, or time is up.
    pub fn follow(
        &mut self,
        page: &str,
        (start, wait): (Instant, Duration),
        judge: impl Fn(&Snapshot) -> Sign,
    ) -> Result<Ending, Error> {
        let Baseline { snapshot, is_restless, .. } = self.baseline(page)?;
        let (status, is_restless) = (snapshot.status(), *is_restless);
        let end = self.end_after(start);
        let mut quiet_since = start;
        let mut wrong_since = None;
        loop {
            let begun = Instant::now();
            let calm = if is_restless || wrong_since.is_some() { CALM } else { GLANCE };
            let ending = match self.look(page, calm, end)? {
                Ok(snapshot) if snapshot.status() == status => {
                    let sign = judge(&snapshot);
                    Ending::Page(snapshot, sign)
                }
                // A builder may empty its folder first.
                Ok(snapshot) if snapshot.status() != 404 => {
                    Ending::Failure(format!("the server answers with status {}", snapshot.status()))
                }
                unseen => {
                    let why = unseen.map_or_else(|why| why, |_| "status 404".to_owned());
                    if Instant::now() >= end {
                        let seconds = start.elapsed().as_secs();
                        return Ok(Ending::Failure(format!(
                            "the server gives no page for {seconds} s ({why})"
                        )));
                    }
                    (quiet_since, wrong_since) = (Instant::now(), None);
                    pause(interval(start))?;
                    continue;
                }
            };
            let is_over = match ending {
                Ending::Page(_, Sign::Reached) => true,
                Ending::Page(_, Sign::Unchanged) => {
                    wrong_since = None;
                    begun >= quiet_since + wait
                }
                _ => begun >= *wrong_since.get_or_insert(begun) + LASTING,
            };
            if is_over || Instant::now() >= end {
                return Ok(ending);
            }
            pause(interval(start))?;
        }
    }

    /// Looks until the server answers.
    fn insist(&mut self, page: &str, calm: Duration) -> Result<Snapshot, Error> {
        let start = Instant::now();
        loop {
            match self.look(page, calm, self.end_after(start))? {
                Ok(snapshot) => return Ok(snapshot),
                Err(why) if start.elapsed() >= self.wait || self.is_late() => {
                    let seconds = start.elapsed().as_secs();
                    return Err(Error::NoPage(format!(
                        "the server gave no answer in {seconds} s ({why})"
                    )));
                }
                Err(_) => pause(interval(start))?,
            }
        }
    }

    /// The inner error says why the server did not answer.
    fn look(
        &mut self,
        page: &str,
        calm: Duration,
        end: Instant,
    ) -> Result<Result<Snapshot, String>, Error> {
        let limit = end.saturating_duration_since(Instant::now()).max(calm + LASTING);
        let seen = self.looker.look(&Visit { page, calm, limit });
        pause(Duration::ZERO)?;
        match seen {
            Ok(snapshot) if snapshot.is_unavailable() => {
                Ok(Err(format!("status {}", snapshot.status())))
            }
            Ok(snapshot) => Ok(Ok(snapshot)),
            Err(Unseen::Down(why)) => Ok(Err(why)),
            Err(Unseen::Broken(why)) => Err(Error::NoPage(why)),
        }
    }

    fn end_after(&self, start: Instant) -> Instant {
        let end = start + self.wait * RESTART_FACTOR;
        self.deadline.map_or(end, |deadline| deadline.min(end))
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}

/// Asks often at first, and never adds more than a tenth to the server's own time.
fn interval(start: Instant) -> Duration {
    (start.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_millis(500))
}

fn pause(time: Duration) -> Result<(), Error> {
    let end = Instant::now() + time;
    while !interrupt::is_asked() {
        match end.checked_duration_since(Instant::now()) {
            Some(left) if !left.is_zero() => thread::sleep(left.min(interrupt::TICK)),
            _ => return Ok(()),
        }
    }
    Err(Error::Interrupted)
}
