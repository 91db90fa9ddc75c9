//! The Changes panel: what was written, and what needs a developer.

use serde::Serialize;
use serde_json::{Value, json};

use super::reason::Reason;
use super::wishes::{self, Wish};
use super::{Desk, Problem};

#[derive(Serialize)]
pub(in crate::editor) struct Changes {
    edits: Vec<()>,
    wishes: Vec<Wished>,
}

#[derive(Serialize)]
struct Wished {
    id: Value,
    page: Value,
    words: Vec<Value>,
    reason: Reason,
}

impl Desk {
    pub fn changes(&mut self) -> Result<Changes, Problem> {
        let wishes = wishes::list(&self.root)?.into_iter().map(Wished::from).collect();
        Ok(Changes { edits: Vec::new(), wishes })
    }

    pub fn discard(&mut self, id: &str) -> Result<(), Problem> {
        Ok(wishes::remove(&self.root, |wish| wish.entry["id"] == id)?)
    }

    /// The wishes, oldest first, as `apply` reads them.
    pub fn batch(&mut self) -> Result<Value, Problem> {
        let entries: Vec<_> = wishes::list(&self.root)?.into_iter().rev().map(|it| it.entry).collect();
        Ok(json!({ "version": 1, "entries": entries }))
    }
}

impl From<Wish> for Wished {
    fn from(Wish { entry, reason }: Wish) -> Self {
        let ops = entry["ops"].as_array().into_iter().flatten();
        let words = ops.map(|op| json!({ "old": op["originalText"], "new": op["newText"] })).collect();
        Self { id: entry["id"].clone(), page: entry["pageUrl"].clone(), words, reason }
    }
}
