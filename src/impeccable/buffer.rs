//! The host's buffer of saved edits that wait for an Apply.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Batch, folder, items, text};
use crate::disk;
use crate::error::Error;

pub(crate) struct Buffer {
    path: PathBuf,
}

impl Buffer {
    pub fn of(root: &Path) -> Self {
        Self { path: folder::path(root, "pending-manual-edits.json") }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The staged entries. With no buffer there are none.
    pub fn read(&self) -> Result<Batch, Error> {
        Batch::from_value(self.json()?.unwrap_or_else(|| json!({ "entries": [] })))
    }

    /// Takes out the ops of `written`, and keeps all else, such as what was saved since they were read.
    pub fn remove(&self, written: &Batch) -> Result<(), Error> {
        let Some(before) = self.json()? else { return Ok(()) };
        let mut json = before.clone();
        if let Some(entries) = json.get_mut("entries").and_then(Value::as_array_mut) {
            entries.retain_mut(|entry| match written.entry(text(&entry["id"])) {
                Some(written) => subtract(entry, items(&written["ops"])),
                None => true,
            });
        }
        if json == before {
            return Ok(());
        }
        disk::replace(&self.path, &format!("{json:#}")).map_err(Error::io("write", &self.path))
    }

    fn json(&self) -> Result<Option<Value>, Error> {
        // The host writes in place, so a Save can be caught half written.
        folder::read_json(&self.path).or_else(|_| {
            thread::sleep(Duration::from_millis(50));
            folder::read_json(&self.path)
        })
    }
}

/// Whether two versions of an entry ask for the same edits.
pub(crate) fn same_edits(a: &Value, b: &Value) -> bool {
    fn edits(entry: &Value) -> impl Iterator<Item = [&Value; 3]> {
        items(&entry["ops"]).iter().map(|op| [&op["ref"], &op["originalText"], &op["newText"]])
    }
    edits(a).eq(edits(b))
}

/// Leaves in `entry` what is still to do after `written`, and tells whether there is any.
fn subtract(entry: &mut Value, written: &[Value]) -> bool {
    let Some(ops) = entry["ops"].as_array_mut() else { return true };
    let same = |a: &Value, b: &Value, key| a[key] == b[key];
    ops.retain_mut(|op| {
        let mut at_its_place =
            written.iter().filter(|done| same(done, op, "ref") && same(done, op, "originalText"));
        let Some(done) = at_its_place.clone().next() else { return true };
        if at_its_place.any(|done| same(done, op, "newText")) {
            return false;
        }
        // A second Save of one text keeps the first `originalText`, which the source has now lost.
        op["originalText"] = done["newText"].clone();
        true
    });
    !ops.is_empty()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::{Value, json};

    use super::Buffer;

    fn op(place: &str, old: &str, new: &str) -> Value {
        json!({ "ref": place, "originalText": old, "newText": new, "later": [1.5] })
    }

    #[test]
    fn what_was_saved_meanwhile_stays() {
        let root = tempfile::tempdir().unwrap();
        let buffer = Buffer::of(root.path());
        fs::create_dir_all(buffer.path.parent().unwrap()).unwrap();
        let stage = |entries: Value| {
            fs::write(&buffer.path, json!({ "version": 1, "entries": entries, "z": 0 }).to_string())
        };
        stage(json!([
            { "id": "done", "ops": [op("h1", "A", "B")] },
            { "id": "resaved", "ops": [op("h2", "C", "D"), op("h3", "E", "F")] },
        ]))
        .unwrap();
        let written = buffer.read().unwrap();
        stage(json!([
            { "id": "done", "ops": [op("h1", "A", "B")] },
            { "id": "resaved", "ops": [op("h2", "C", "D"), op("h3", "E", "G")], "y": null },
            { "id": "new", "ops": [op("p", "H", "I")] },
        ]))
        .unwrap();

        buffer.remove(&written).unwrap();

        let entries = json!([
            { "id": "resaved", "ops": [op("h3", "F", "G")], "y": null },
            { "id": "new", "ops": [op("p", "H", "I")] },
        ]);
        assert_eq!(
            *buffer.read().unwrap().json(),
            json!({ "version": 1, "entries": entries, "z": 0 })
        );
    }
}
