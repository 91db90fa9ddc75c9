//! All that is Impeccable's: its formats and their quirks end here.

mod batch;
pub(crate) mod compose;
mod recording;
pub(crate) mod token;

pub use batch::Batch;
pub(crate) use recording::Recording;
