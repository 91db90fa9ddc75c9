//! Work on many files, shared among the cores.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::limits;

/// Asking reads several of the system's files.
static SPARE_CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(0, |cores| cores.get() - 1));

/// Gives each item to `work`, with a thread for every `share` items, and gathers what it finds.
pub(crate) fn each<I: Sync, T: Send>(
    items: &[I],
    share: usize,
    work: impl Fn(&I, &mut Vec<T>) + Sync,
) -> Vec<T> {
    let wanted = items.len() / share;
    among(if wanted == 0 { 0 } else { wanted.min(*SPARE_CORES) }, items, work)
}

/// Like [`each`], with this many threads beside the caller's.
pub(crate) fn among<I: Sync, T: Send>(
    helpers: usize,
    items: &[I],
    work: impl Fn(&I, &mut Vec<T>) + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let run = || {
        let mut found = Vec::new();
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            work(item, &mut found);
        }
        found
    };
    thread::scope(|scope| {
        let start = |_| {
            thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, run).ok()
        };
        let helpers: Vec<_> = (0..helpers).filter_map(start).collect();
        let mut found = run();
        found.extend(helpers.into_iter().flat_map(|helper| {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        }));
        found
    })
}
