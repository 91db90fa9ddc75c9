//! An event as a corpus case keeps it: free of the token and of the machine that it came from.

use std::fs;
use std::io;
use std::path::Path;

use serde_json::Value;

use super::{Batch, folder};
use crate::token;

/// Where the host writes an event's evidence, from the root.
const EVIDENCE: &str = ".impeccable/live/manual-edit-evidence/recorded.json";
/// Keys that instruct the host's agent or point into the machine, and say nothing of the edit.
const DROPPED: [&str; 5] = ["_instructions", "agentAction", "evidencePath", "cwd", "token"];

/// An event and the evidence file that came with it.
#[derive(Clone, Debug)]
pub(crate) struct Recording {
    pub event: Value,
    pub evidence: Option<Value>,
}

impl Recording {
    /// Takes `batch` and, if it is still there, its evidence file. `root` is absolute.
    pub fn of(batch: &Batch, root: &Path) -> Self {
        let read = |path: &str| folder::read_json(&root.join(path)).ok()?;
        let mut event = batch.json().clone();
        let mut evidence: Option<Value> = event["evidencePath"].as_str().and_then(read);
        // The host may know the project by another name: through a link, or in a container.
        let seen_as = evidence.as_ref().and_then(|evidence| evidence["context"]["cwd"].as_str());
        let seen_in =
            event["evidencePath"].as_str().and_then(|path| path.split_once(".impeccable"));
        let roots = [root.to_str(), seen_as, seen_in.map(|(root, _)| root)];
        let roots: Vec<String> = roots.into_iter().flatten().map(with_slashes).collect();
        for json in evidence.iter_mut().chain([&mut event]) {
            clean(json, "", &roots);
        }
        Self { event, evidence }
    }

    /// The pending buffer that the event names, from the root.
    pub fn buffer_path(&self) -> Option<&str> {
        self.event["batch"]["context"]["bufferPath"].as_str()
    }

    /// Puts the evidence where the host would in the project at `root`, and gives the event.
    pub fn replay(&self, root: &Path) -> io::Result<Value> {
        let mut event = self.event.clone();
        if let (Some(evidence), Some(keys)) = (&self.evidence, event.as_object_mut()) {
            let path = root.join(EVIDENCE);
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(&path, evidence.to_string())?;
            keys.insert("evidencePath".to_owned(), path.to_string_lossy().into());
        }
        Ok(event)
    }
}

/// Cleans `json`, the value of `key`. Texts keep any path in them: they must still match the source.
fn clean(json: &mut Value, key: &str, roots: &[String]) {
    match json {
        Value::Object(keys) => {
            keys.retain(|key, _| !DROPPED.contains(&key.as_str()));
            keys.iter_mut().for_each(|(key, value)| clean(value, key, roots));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| clean(item, key, roots)),
        Value::String(path) if matches!(key, "file" | "files" | "bufferPath") => {
            *path = relative(path, roots);
        }
        Value::String(text) if key == "outerHTML" => {
            // Astro's dev server writes absolute paths into attributes.
            let strip = |html: String, root: &String| html.replace(&format!("=\"{root}/"), "=\"");
            let html = token::scrub(text).into_owned();
            *text = roots.iter().filter(|root| !root.is_empty()).fold(html, strip);
        }
        Value::String(text) => *text = token::scrub(text).into_owned(),
        _ => {}
    }
}

/// `path` from the root; only the file's name where it is absolute and outside the root.
fn relative(path: &str, roots: &[String]) -> String {
    let path = with_slashes(path);
    let inside = |root: &String| path.strip_prefix(root.as_str())?.strip_prefix('/');
    match roots.iter().filter(|root| !root.is_empty()).find_map(inside) {
        Some(inside) => inside.to_owned(),
        None if path.starts_with('/') || path.get(1..3) == Some(":/") => {
            path.rsplit('/').next().unwrap_or_default().to_owned()
        }
        None => path,
    }
}

fn with_slashes(path: &str) -> String {
    path.trim_start_matches(r"\\?\").replace('\\', "/").trim_end_matches('/').to_owned()
}
