//! `.copyback/live.json`: what was done for the Apply in hand. It goes when the Apply ends.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::veto::HostVeto;
use crate::commit::{State, state};
use crate::error::Error;
use crate::impeccable::{Batch, Reply};
use crate::outcome::{Failure, Outcome};
use crate::refusal::Code;

const FILE: &str = "live.json";

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Record {
    /// The host's id for the Apply.
    pub transaction: Option<String>,
    /// All its entries. The host drops the accepted ones, which the deferred ones have as neighbours.
    batch: Value,
    pub verdicts: BTreeMap<String, Verdict>,
    pub files: Vec<String>,
    pub notes: Vec<String>,
    pub took: Duration,
    pub handoff: Option<Handoff>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Applied,
    /// Declined, to be written when the Apply has ended.
    Deferred {
        reason: String,
        by_fallback: bool,
    },
    Refused(Failure),
}

/// An event that a coding agent answers in part.
#[derive(Deserialize, Serialize)]
pub(crate) struct Handoff {
    pub(super) event: String,
    /// The agent's entries.
    pub(super) entries: Vec<String>,
    /// copyback's part of the reply.
    pub(super) reply: Reply,
}

impl Record {
    pub fn new(
        transaction: Option<String>,
        batch: &Batch,
        outcome: Outcome,
        veto: HostVeto,
        took: Duration,
    ) -> Self {
        let mut record = Self { transaction, batch: batch.json().clone(), took, ..Self::default() };
        // That deadline was for the reply.
        record.batch["deadlineMs"].take();
        let applied = outcome.applied_entry_ids.clone();
        record.files = veto.drift.into_keys().collect();
        record.absorb(outcome);
        record.verdicts.extend(veto.deferred);
        record.verdicts.extend(applied.into_iter().map(|id| (id, Verdict::Applied)));
        record
    }

    pub fn load(state: &State) -> Result<Option<Self>, Error> {
        state.load(FILE)
    }

    pub fn save(&self, state: &State) -> Result<(), Error> {
        state.replace(FILE, &state::encode(self))
    }

    pub fn remove(state: &State) -> Result<(), Error> {
        state.remove(FILE)
    }

    pub fn batch(&self) -> Result<Batch, Error> {
        if self.batch.is_null() {
            return Batch::from_value(json!({ "entries": [] }));
        }
        Batch::from_value(self.batch.clone())
    }

    /// Takes in a run's refusals, files and notes.
    pub fn absorb(&mut self, outcome: Outcome) {
        let refused = |failure: Failure| (failure.entry_id.clone(), Verdict::Refused(failure));
        self.verdicts.extend(outcome.failed.into_iter().map(refused));
        self.notes.extend(outcome.notes);
        self.files.extend(outcome.files);
        self.files.sort();
        self.files.dedup();
    }

    /// The reply for these entries. Each reply names all files, since any chunk may be the last.
    pub fn reply<'a>(&self, entries: impl IntoIterator<Item = &'a str>) -> Reply {
        let mut reply = Reply { files: self.files.clone(), ..Reply::default() };
        for id in entries {
            match self.verdicts.get(id) {
                Some(Verdict::Applied) => reply.applied_entry_ids.push(id.to_owned()),
                Some(Verdict::Refused(failure)) => reply.failed.push(json!(failure)),
                Some(Verdict::Deferred { reason, .. }) => {
                    let reason = format!(
                        "copyback writes this itself when the Apply has ended, as {reason}"
                    );
                    reply.failed.push(
                        json!({ "entryId": id, "reason": reason, "code": Code::HostRejects }),
                    );
                }
                None => {}
            }
        }
        reply
    }
}

impl Verdict {
    pub fn is_deferred(&self, to_fallback: bool) -> bool {
        matches!(self, Self::Deferred { by_fallback, .. } if *by_fallback == to_fallback)
    }
}

impl Handoff {
    /// Both parts as one reply. Entries that the agent passes over fail with `reason`.
    pub fn complete(mut self, agent: Reply, reason: &str) -> Reply {
        self.reply.merge(agent);
        self.reply.decline_rest(self.entries.iter().map(String::as_str), reason);
        self.reply
    }
}
