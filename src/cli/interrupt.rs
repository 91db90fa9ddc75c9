//! Ctrl-C: at once between Applies, and otherwise when the one in hand is done.

use std::process;
use std::sync::{Arc, Mutex, PoisonError};

use super::print;
use crate::confirm;
use crate::workflow::Options;

/// The status of a process that Ctrl-C has cut short.
pub(super) const CUT_SHORT: i32 = 130;

/// With `--confirm`, the first Ctrl-C takes the trial in hand back before the command ends.
pub(super) fn during_trials(options: &Options) {
    if options.confirm.server.is_some() {
        let _ = ctrlc::set_handler(|| {
            if !confirm::interrupt::ask() {
                process::exit(CUT_SHORT);
            }
        });
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Free,
    Held,
    Asked,
}

#[derive(Clone)]
pub(super) struct Interrupt {
    mode: Arc<Mutex<Mode>>,
    /// The exit status of an orderly stop.
    status: i32,
}

impl Interrupt {
    pub fn watch(status: i32) -> Self {
        let interrupt = Self { mode: Arc::new(Mutex::new(Mode::Free)), status };
        let shared = interrupt.clone();
        // Without a handler Ctrl-C is a kill, which the journal and the live record survive too.
        let _ = ctrlc::set_handler(move || {
            shared.step(|mode| match mode {
                Mode::Free => process::exit(status),
                Mode::Held => {
                    print::aside("Finishing this Apply. Press Ctrl-C again to stop at once.");
                    Mode::Asked
                }
                Mode::Asked => process::exit(CUT_SHORT),
            })
        });
        interrupt
    }

    /// Puts off a stop until [`Interrupt::release`].
    pub fn hold(&self) {
        self.step(|mode| if mode == Mode::Free { Mode::Held } else { mode });
    }

    /// Ends the process if a stop was put off.
    pub fn release(&self) {
        self.step(|mode| if mode == Mode::Asked { process::exit(self.status) } else { Mode::Free });
    }

    fn step(&self, next: impl FnOnce(Mode) -> Mode) {
        let mut mode = self.mode.lock().unwrap_or_else(PoisonError::into_inner);
        *mode = next(*mode);
    }
}
