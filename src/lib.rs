//! Writes text retyped in the browser back into the source that rendered it.
//!
//! Read a [`Batch`] of edits, then [`plan`] it to see what would change, or [`apply`] it. An edit
//! that cannot be written with certainty is a [`Failure`] in the [`Outcome`], not an [`Error`].
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let site = tempfile::tempdir()?;
//! let page = site.path().join("index.html");
//! std::fs::write(&page, "<ul><li>Sold out</li><li>Sold out</li></ul>")?;
//!
//! let batch = copyback::Batch::parse(
//!     r#"{ "entries": [{ "id": "a", "ops": [{
//!         "ref": "body>ul:nth-of-type(1)>li:nth-of-type(2)",
//!         "originalText": "Sold out",
//!         "newText": "Two left"
//!     }] }] }"#,
//! )?;
//! println!("{}", copyback::plan(site.path(), &batch)?.diff());
//!
//! let outcome = copyback::apply(site.path(), &batch)?;
//! assert_eq!(outcome.status, copyback::Status::Done);
//! assert_eq!(std::fs::read_to_string(&page)?, "<ul><li>Sold out</li><li>Two left</li></ul>");
//! # Ok(())
//! # }
//! ```

mod checks;
mod cli;
mod commit;
mod confirm;
mod corpus;
mod diff;
mod digest;
mod disk;
mod editor;
mod engine;
mod error;
mod eval;
mod explain;
mod fallback;
mod frameworks;
mod ground;
mod impeccable;
mod ir;
mod limits;
mod locate;
mod lower;
mod outcome;
mod parallel;
mod partial;
mod place;
mod process;
mod project;
mod refusal;
mod rename;
mod request;
mod rewrite;
mod rule;
mod scaffolding;
mod survey;
mod text;
mod token;
mod workflow;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use engine::Plan;
pub use error::Error;
pub use impeccable::{Batch, apply, plan};
pub use outcome::{Failure, Outcome, Place, Status};
pub use refusal::Code;
