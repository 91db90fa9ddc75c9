//! All that is Impeccable's: its formats and their quirks end here.

mod batch;
pub(crate) mod token;

pub use batch::Batch;
