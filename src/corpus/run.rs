//! Judges many cases at once.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::case::Case;
use super::judge::{Judgement, judge};
use super::{Applier, Corpus, Report};
use crate::error::Error;

/// Runs `corpus` on `jobs` threads, and calls `progress` after each case.
pub(crate) fn run(
    corpus: &Corpus,
    applier: &Applier,
    jobs: Option<NonZero<usize>>,
    progress: &(dyn Fn() + Sync),
) -> Result<Report, Error> {
    Ok(Report::new(corpus, applier, judge_all(&corpus.cases, applier, jobs, progress)?))
}

/// The judgements in the order of `cases`. Without `jobs`, every core works.
pub(super) fn judge_all(
    cases: &[Case],
    applier: &Applier,
    jobs: Option<NonZero<usize>>,
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<Judgement>, Error> {
    let jobs = jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let slots: Vec<_> = cases.iter().map(|case| (case, OnceLock::new())).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some((case, slot)) = slots.get(next.fetch_add(1, Ordering::Relaxed)) {
            if slot.get_or_init(|| judge(case, applier)).is_err() {
                // A fault, such as an applier that cannot start, would only repeat.
                next.store(slots.len(), Ordering::Relaxed);
            }
            progress();
        }
    };
    thread::scope(|scope| {
        for _ in 0..jobs.min(cases.len()) {
            scope.spawn(work);
        }
    });
    slots.into_iter().filter_map(|(_, slot)| slot.into_inner()).collect()
}
