//! Ctrl-C during a trial: whatever waits gives up, and the trial is taken back.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The longest that anything waits without asking.
pub(crate) const TICK: Duration = Duration::from_millis(50);

static IS_ASKED: AtomicBool = AtomicBool::new(false);

/// For a signal's handler. Says whether this is the first time.
pub(crate) fn ask() -> bool {
    !IS_ASKED.swap(true, Ordering::Relaxed)
}

pub(crate) fn is_asked() -> bool {
    IS_ASKED.load(Ordering::Relaxed)
}
