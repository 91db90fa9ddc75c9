//! Why the editor did not do what its overlay asked.

use crate::commit::Stop;
use crate::error::Error;

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Fault(#[from] Error),
    #[error("copyback has met a fault of its own; its terminal has the details")]
    Panic,
}

impl From<Stop> for Problem {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Refused(refusal) => Self::Refused(refusal.reason),
            Stop::Fault(error) => Self::Fault(error),
        }
    }
}
