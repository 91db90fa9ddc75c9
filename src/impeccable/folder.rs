//! The host's folder in a project, and its record of the Apply in hand.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::verifier::Files;
use super::{items, text};
use crate::error::Error;
use crate::{disk, limits};

/// From the root.
pub(crate) const FOLDER: &str = ".impeccable/live";
const TRANSACTION: &str = "manual-edit-apply-transaction.json";

/// The project that `start` lies in: the nearest folder with the host's state, within the same
/// repository. Where there is none, `start` itself.
pub(crate) fn project_of(start: &Path) -> &Path {
    let is_project = |folder: &Path| folder.join(FOLDER).is_dir();
    let nearest =
        start.ancestors().find(|folder| is_project(folder) || folder.join(".git").exists());
    nearest.filter(|folder| is_project(folder)).unwrap_or(start)
}

pub(super) fn path(root: &Path, name: &str) -> PathBuf {
    root.join(FOLDER).join(name)
}

/// The time since a file was written; zero if that is not known.
pub(super) fn age(path: &Path) -> Duration {
    let written = fs::metadata(path).and_then(|file| file.modified());
    written.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// `None` if there is no such file.
pub(super) fn read_json(path: &Path) -> Result<Option<Value>, Error> {
    let read = || {
        let json = io::read_to_string(disk::open(path)?.take(limits::EVENT_BYTES as u64 + 1))?;
        if json.len() > limits::EVENT_BYTES {
            let limit = format!("its size is over the limit of {} bytes", limits::EVENT_BYTES);
            return Err(io::Error::new(ErrorKind::FileTooLarge, limit));
        }
        Ok(serde_json::from_str(json.trim_start_matches('\u{feff}'))?)
    };
    match read() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(Error::io("read", path)),
    }
}

/// What the host writes down before an Apply's first event, and removes after its verdict.
pub(crate) struct Transaction {
    pub id: String,
    /// The entries of all its chunks, in order.
    pub entry_ids: Vec<String>,
    /// Each file with a candidate, as it was then. A rollback restores these.
    pub snapshot: Files,
}

impl Transaction {
    pub fn read(root: &Path) -> Result<Option<Self>, Error> {
        let file = |file: &Value| {
            (text(&file["file"]).replace('\\', "/"), text(&file["content"]).to_owned())
        };
        Ok(read_json(&path(root, TRANSACTION))?.map(|json| Self {
            id: text(&json["id"]).to_owned(),
            entry_ids: items(&json["entryIds"]).iter().map(|id| text(id).to_owned()).collect(),
            snapshot: items(&json["files"]).iter().map(file).collect(),
        }))
    }

    pub fn is_open(root: &Path) -> bool {
        path(root, TRANSACTION).exists()
    }

    /// Keeps the source as it is. While the record stands, the host's next Apply or start would
    /// restore its snapshot over every later edit.
    pub fn close(root: &Path) -> Result<(), Error> {
        let path = path(root, TRANSACTION);
        fs::remove_file(&path).map_err(Error::io("remove", &path))
    }
}
