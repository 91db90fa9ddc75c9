//! One `manual_edit_apply` event, and the reply to it.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::folder::{self, Transaction};
use super::verifier::Files;
use super::{Batch, items, text};
use crate::disk;
use crate::error::Error;

pub(super) const APPLY: &str = "manual_edit_apply";

pub(crate) struct Event(Value);

impl Event {
    /// `None` for an event of another type.
    pub fn new(json: &Value) -> Option<Self> {
        (json["type"] == APPLY && json["id"].is_string()).then(|| Self(json.clone()))
    }

    pub fn id(&self) -> &str {
        text(&self.0["id"])
    }

    pub fn entry_ids(&self) -> impl Iterator<Item = &str> {
        items(&self.0["batch"]["entries"]).iter().map(|entry| text(&entry["id"]))
    }

    /// Whether it is an event of the project at `root`, and not of another app in its repository.
    pub fn is_for(&self, root: &Path) -> bool {
        let evidence = self.evidence_path().canonicalize();
        evidence.ok().is_none_or(|path| folder::project_of(&path) == root)
    }

    pub fn is_repair(&self) -> bool {
        self.0["repair"].is_object()
    }

    /// In a repair, the entries whose new text the host misses.
    pub fn missed(&self) -> Vec<&str> {
        let failures = items(&self.0["repair"]["failures"]).iter();
        failures.filter_map(|failure| failure["entryId"].as_str()).collect()
    }

    /// In a repair, the host's own words for what is wrong.
    pub fn complaint(&self) -> String {
        let failure = &self.0["repair"]["failures"][0];
        let words = [&failure["file"], &failure["reason"], &failure["message"]].map(text);
        let lines = words.iter().filter_map(|words| words.lines().next());
        lines.collect::<Vec<_>>().join(": ")
    }

    /// This event with the entries of its whole Apply, from this chunk on. They come from the
    /// buffer, which has each entry's every op, and all that an event leaves out.
    pub fn whole_apply(
        &self,
        root: &Path,
        transaction: Option<&Transaction>,
        time: Option<Duration>,
    ) -> Result<Batch, Error> {
        let buffer = Buffer::of(root).read()?;
        let own: Vec<&str> = self.entry_ids().collect();
        let all = transaction.iter().flat_map(|transaction| &transaction.entry_ids);
        let later = all
            .map(String::as_str)
            .skip_while(|id| !own.contains(id))
            .filter(|id| !own.contains(id));
        let staged = |id: &str| buffer.entry(id);
        let chunk = items(&self.0["batch"]["entries"]).iter();
        let chunk = chunk.map(|entry| staged(text(&entry["id"])).unwrap_or(entry));

        let entries: Vec<&Value> = chunk.chain(later.filter_map(staged)).collect();
        Batch::from_value(json!({
            "type": APPLY,
            "pageUrl": self.0["pageUrl"],
            "deadlineMs": time.map(|time| time.as_millis() as u64),
            "repair": self.0["repair"],
            "batch": { "entries": entries, "candidates": items(&self.0["batch"]["candidates"]) },
        }))
    }

    /// The files that this event's candidates name: the snapshot, where the host has kept none.
    pub fn candidate_files(&self, root: &Path) -> Files {
        let candidates = items(&self.0["batch"]["candidates"]).iter().filter_map(Value::as_object);
        let matches = candidates.flat_map(|lists| lists.values()).flat_map(items);
        let read = |path: &str| Some((path.to_owned(), disk::read_text(&root.join(path)).ok()?));
        matches.filter_map(|found| read(found["file"].as_str()?)).collect()
    }

    /// The event as a coding agent is to see it: only `entries`, with their evidence at `evidence`.
    pub fn narrowed(&self, entries: &[&str], evidence: &Path, refusals: &[Value]) -> Value {
        let mut json = self.0.clone();
        narrow(&mut json["batch"], entries);
        json["evidencePath"] = evidence.to_string_lossy().into();
        json["copyback"] = json!({ "refused": refusals });
        json
    }

    /// The evidence file's account of `entries`.
    pub fn evidence(&self, entries: &[&str]) -> Value {
        let evidence = folder::read_json(self.evidence_path()).ok().flatten();
        let mut evidence = evidence.unwrap_or_else(|| self.0["batch"].clone());
        narrow(&mut evidence, entries);
        evidence
    }

    /// The host's clock started when it wrote the evidence, however long the event then lay queued.
    pub fn time_left(&self) -> Option<Duration> {
        let age = folder::age(self.evidence_path());
        Some(Duration::from_millis(self.0["deadlineMs"].as_u64()?).saturating_sub(age))
    }

    fn evidence_path(&self) -> &Path {
        Path::new(text(&self.0["evidencePath"]))
    }
}

fn narrow(batch: &mut Value, entries: &[&str]) {
    for (list, key) in [("entries", "id"), ("ops", "entryId"), ("candidates", "entryId")] {
        if let Some(list) = batch.get_mut(list).and_then(Value::as_array_mut) {
            list.retain(|item| entries.contains(&text(&item[key])));
        }
    }
    let ops = items(&batch["ops"]).len();
    let counts =
        [("/count", ops), ("/context/totalOps", ops), ("/context/totalEntries", entries.len())];
    for (pointer, count) in counts {
        if let Some(value) = batch.pointer_mut(pointer) {
            *value = count.into();
        }
    }
}

/// Each op of an entry as its old and new text.
pub(crate) fn edits(entry: &Value) -> impl Iterator<Item = (&str, &str)> {
    items(&entry["ops"]).iter().map(|op| (text(&op["originalText"]), text(&op["newText"])))
}

/// What is said of one event's entries.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reply {
    pub applied_entry_ids: Vec<String>,
    pub failed: Vec<Value>,
    pub files: Vec<String>,
    pub notes: Vec<String>,
}

impl Reply {
    /// The reply's `data`. Its status is never `error`, which would abort the later chunks and so
    /// roll back what is already written for them.
    pub fn data(&self) -> Value {
        let mut data = json!(self);
        data["status"] = if self.failed.is_empty() { "done" } else { "partial" }.into();
        data
    }

    /// Lists as failed those of `entries` that it does not yet mention.
    pub fn decline_rest<'a>(&mut self, entries: impl Iterator<Item = &'a str>, reason: &str) {
        let failed = entries.map(|entry| json!({ "entryId": entry, "reason": reason })).collect();
        self.merge(Self { failed, ..Self::default() });
    }

    fn mentions(&self, entry: &str) -> bool {
        self.applied_entry_ids.iter().any(|id| id == entry)
            || self.failed.iter().any(|failure| failure["entryId"] == entry)
    }

    /// Adds what `other` says of the entries that this one leaves open.
    pub fn merge(&mut self, mut other: Self) {
        other.applied_entry_ids.retain(|id| !self.mentions(id));
        other.failed.retain(|failure| !self.mentions(text(&failure["entryId"])));
        other.files.retain(|file| !self.files.contains(file));
        self.applied_entry_ids.extend(other.applied_entry_ids);
        self.failed.extend(other.failed);
        self.files.extend(other.files);
        self.notes.extend(other.notes);
    }
}
