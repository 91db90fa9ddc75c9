//! Writes text retyped in the browser back into the source that rendered it.

mod checks;
mod cli;
mod commit;
mod corpus;
mod digest;
mod engine;
mod error;
mod fallback;
mod host;
mod limits;
mod live;
mod observation;
mod outcome;
mod process;
mod refusal;
mod rewrite;
mod survey;
mod workflow;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use engine::{Plan, plan};
pub use error::Error;
pub use host::Batch;
pub use outcome::{Failure, Outcome, Place, Status};
pub use refusal::Code;
pub use workflow::apply;
