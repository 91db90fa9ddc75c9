//! Regression cases: small projects, edits to them and the right results. See `docs/corpus.md`.

mod applier;
mod case;
mod edit;
mod expectation;
mod judge;
mod load;
mod record;
mod report;
mod run;

use std::collections::BTreeMap;

pub(crate) use applier::Applier;
pub(crate) use judge::Verdict;
pub(crate) use load::{Corpus, Shard};
pub(crate) use record::{Blessing, bless, record};
pub(crate) use report::{Baseline, Report, Tally};
pub(crate) use run::run;

/// The version of case files that this release writes, and the newest that it reads.
const VERSION: u32 = 1;

/// A project's texts by their paths from its root.
type Files = BTreeMap<String, String>;
