//! Work on many files, shared among the cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::limits;

/// Gives each item to `work`, with a thread for every `share` items, and gathers what it finds.
pub(crate) fn each<I: Sync, T: Send>(
    items: &[I],
    share: usize,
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
    let helpers = match items.len() / share {
        0 => 0,
        wanted => thread::available_parallelism().map_or(0, |cores| wanted.min(cores.get() - 1)),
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
