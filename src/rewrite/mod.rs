//! From an origin and a new text to verified changes of files.

mod guard;
mod verified;

pub(crate) use guard::admit;
pub(crate) use verified::{FileChange, Verified};
