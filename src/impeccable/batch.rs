//! The input: an Apply event, a bare batch or a pending buffer.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use serde_json::Value;

use crate::engine::{self, Plan};
use crate::error::Error;
use crate::limits;
use crate::outcome::Outcome;
use crate::workflow::{Options, Workflow};

/// Works out the changes for `batch` in the project at `root`, and writes nothing.
pub fn plan(root: impl AsRef<Path>, batch: &Batch) -> Result<Plan, Error> {
    engine::plan(&mut engine::open(root.as_ref())?, &batch.request(root.as_ref()))
}

/// Applies `batch` to the project at `root`. Refused entries are in the outcome.
pub fn apply(root: impl AsRef<Path>, batch: &Batch) -> Result<Outcome, Error> {
    Workflow::new(root.as_ref(), Options::default()).run(&batch.request(root.as_ref()))
}

/// The entries of one Apply, as the host sent them.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The whole input, unknown keys included.
    json: Value,
    /// Invariant: each has a distinct string `id` and a list of `ops`.
    entries: Vec<Value>,
}

impl Batch {
    /// Reads an Apply event, a bare batch or a pending buffer from its JSON.
    pub fn parse(json: &str) -> Result<Self, Error> {
        if json.len() > limits::EVENT_BYTES {
            return Err(Error::Limit {
                what: "the input's size in bytes",
                limit: limits::EVENT_BYTES,
            });
        }
        let json = json.trim_start_matches('\u{feff}');
        Self::from_value(serde_json::from_str(json).map_err(|error| Error::Json(error.into()))?)
    }

    /// Like [`Batch::parse`], reading no more than the limit. `name` is for messages.
    pub(crate) fn read(input: impl Read, name: &Path) -> Result<Self, Error> {
        let bounded = input.take(limits::EVENT_BYTES as u64 + 1);
        Self::parse(&std::io::read_to_string(bounded).map_err(Error::io("read", name))?)
    }

    pub(crate) fn from_value(json: Value) -> Result<Self, Error> {
        let Some(entries) = json.get("batch").unwrap_or(&json)["entries"].as_array() else {
            return Err(Error::NotABatch("it has no list of `entries`".to_owned()));
        };
        let mut ids = HashSet::new();
        let mut op_count = 0;
        for (number, entry) in (1..).zip(entries) {
            let (Some(id), Some(ops)) = (entry["id"].as_str(), entry["ops"].as_array()) else {
                return Err(Error::NotABatch(format!("entry {number} needs an `id` and `ops`")));
            };
            if !ids.insert(id) {
                return Err(Error::NotABatch(format!("two entries have the id {id:?}")));
            }
            op_count += ops.len().max(1);
        }
        if op_count > limits::OPS {
            return Err(Error::Limit { what: "the number of ops", limit: limits::OPS });
        }
        Ok(Self { entries: entries.clone(), json })
    }

    /// The input as it came, for the keys around the entries.
    pub(crate) fn json(&self) -> &Value {
        &self.json
    }

    /// Each entry's id and JSON.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries.iter().map(|entry| (entry["id"].as_str().unwrap_or_default(), entry))
    }

    pub(crate) fn entry(&self, id: &str) -> Option<&Value> {
        self.entries.iter().find(|entry| entry["id"] == id)
    }

    /// The same batch with only the entries whose id passes `keep`.
    pub(crate) fn only(&self, keep: impl Fn(&str) -> bool) -> Self {
        let entries = self.entries().filter(|(id, _)| keep(id)).map(|(_, entry)| entry.clone());
        Self { json: self.json.clone(), entries: entries.collect() }
    }
}
