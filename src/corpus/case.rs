//! One case: as it is written, and once it has been checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::Files;
use super::edit::{self, Edit};
use super::expectation::{Changes, Expectation};
use crate::impeccable::{Batch, Recording};

/// A `[[case]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    pub name: String,
    #[serde(default)]
    rules: Vec<u8>,
    page: Option<String>,
    files: Files,
    #[serde(default)]
    edits: Vec<Edit>,
    event: Option<String>,
    evidence: Option<String>,
    changes: Option<Changes>,
    refused: Option<Refused>,
    #[serde(default)]
    optional: bool,
    #[serde(default)]
    noted: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a code, or a table of codes by entry")]
enum Refused {
    Every(String),
    ByEntry(BTreeMap<String, String>),
}

/// A case that can be run.
pub(crate) struct Case {
    /// Its file's name in the corpus, then its own.
    pub id: String,
    pub(super) name: String,
    pub(super) source: PathBuf,
    pub(super) rules: Vec<u8>,
    /// Invariant: each path stays below the root.
    pub(super) files: Files,
    pub(super) input: Recording,
    pub(super) entries: BTreeSet<String>,
    pub(super) expected: Expectation,
}

impl Written {
    /// Checks the case, which stands in the file `source`. The error says what is amiss.
    pub fn check(self, source: &Path, label: &str) -> Result<Case, String> {
        if let Some(path) = self.files.keys().find(|path| !stays_inside(path)) {
            return Err(format!("the path {path:?} must be relative, with `/` and without `..`"));
        }
        if let Some(rule) = self.rules.iter().find(|rule| !(1..=22).contains(*rule)) {
            return Err(format!("there is no rule {rule}"));
        }
        let input = self.input()?;
        let batch = Batch::from_value(input.event.clone()).map_err(|error| error.to_string())?;
        let entries: BTreeSet<String> = batch.entries().map(|(id, _)| id.to_owned()).collect();
        let refused = match self.refused {
            None => BTreeMap::new(),
            Some(Refused::ByEntry(codes)) => codes,
            Some(Refused::Every(code)) => {
                entries.iter().map(|id| (id.clone(), code.clone())).collect()
            }
        };
        if let Some(id) = refused.keys().find(|id| !entries.contains(*id)) {
            return Err(format!("`refused` names the entry {id:?}, which no edit belongs to"));
        }
        let changes = match self.changes {
            Some(changes) => changes,
            None if refused.len() == entries.len() => Changes::new(),
            None if self.edits.is_empty() => return Err("it needs `changes` or `refused`".into()),
            None => {
                let applied = self.edits.iter().filter(|edit| !refused.contains_key(&edit.entry));
                edit::plain_changes(applied, &self.files)?
            }
        };
        let splices = Expectation::splices(changes, &self.files)?;
        Ok(Case {
            id: format!("{label}: {}", self.name),
            name: self.name,
            source: source.to_owned(),
            rules: self.rules,
            files: self.files,
            input,
            entries,
            expected: Expectation { splices, refused, optional: self.optional, noted: self.noted },
        })
    }

    fn input(&self) -> Result<Recording, String> {
        let parse = |key: &str, json: &str| {
            serde_json::from_str::<Value>(json).map_err(|error| format!("`{key}`: {error}"))
        };
        let event = match (&self.event, self.edits.as_slice()) {
            (Some(json), []) => parse("event", json)?,
            (None, [_, ..]) => edit::event(self.page.as_deref().unwrap_or("/"), &self.edits),
            _ => return Err("it needs either `edits` or `event`".to_owned()),
        };
        let evidence = self.evidence.as_ref().map(|json| parse("evidence", json)).transpose()?;
        Ok(Recording { event, evidence })
    }
}

impl Case {
    /// The languages of the files that must change or, if none must, of every source file.
    pub(super) fn languages(&self) -> BTreeSet<&'static str> {
        let changed = &self.expected.splices;
        let paths =
            self.files.keys().filter(|path| changed.is_empty() || changed.contains_key(*path));
        paths.filter_map(|path| language(path)).collect()
    }
}

fn language(path: &str) -> Option<&'static str> {
    let (stem, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
    if path.starts_with('.') || matches!(stem, "package" | "tsconfig" | "jsconfig") {
        return None;
    }
    Some(match extension.to_ascii_lowercase().as_str() {
        "html" | "htm" => "HTML",
        "js" | "mjs" | "cjs" => "JS",
        "jsx" => "JSX",
        "ts" | "mts" | "cts" => "TS",
        "tsx" => "TSX",
        "svelte" => "Svelte",
        "vue" => "Vue",
        "astro" => "Astro",
        "heex" => "HEEx",
        "eex" => "EEx",
        "ex" => "~H",
        "md" | "markdown" => "Markdown",
        "mdx" => "MDX",
        "json" => "JSON",
        "yaml" | "yml" => "YAML",
        _ => return None,
    })
}

/// Whether `path`, joined to a folder, names a file below it on every system.
pub(super) fn stays_inside(path: &str) -> bool {
    !path.contains('\\')
        && path.split('/').all(|name| !matches!(name, "" | "." | ".."))
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}
