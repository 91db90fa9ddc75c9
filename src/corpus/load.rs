//! Reads case files: TOML, or the `toml case` blocks of a Markdown page.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::VERSION;
use super::case::{Case, Written};
use crate::error::Error;

/// The cases under one path, in the order of their files' names.
pub(crate) struct Corpus {
    pub cases: Vec<Case>,
    /// Of every case file's name and text, whichever cases are selected.
    pub(super) digest: String,
}

/// One of several equal parts of a corpus: `2/5`.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    /// Invariant: from 1 to `count`.
    number: usize,
    count: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    case: Vec<Written>,
}

impl Corpus {
    /// Reads one case file, or all of those in a folder and below it.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let mut cases = Vec::new();
        let mut digest = Sha256::new();
        for file in case_files(path)? {
            let text = fs::read_to_string(&file).map_err(Error::io("read", &file))?;
            // A checkout may have changed the line ends, and TOML lets a parser keep them.
            let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
            let label = label(path, &file);
            let found = parse(&text, &file, &label).map_err(Error::corpus(&file))?;
            if !found.is_empty() {
                digest.update(format!("{label}\0{text}\0"));
            }
            cases.extend(found);
        }
        let digest = digest.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        let corpus = Self { cases, digest };
        corpus.check().map_err(Error::corpus(path))?;
        Ok(corpus)
    }

    /// Keeps the cases of `shard`, among those whose id holds `part`.
    pub fn select(&mut self, part: &str, shard: Shard) {
        self.cases.retain(|case| case.id.contains(part));
        let mut turns = (1..=shard.count).cycle();
        self.cases.retain(|_| turns.next() == Some(shard.number));
    }

    fn check(&self) -> Result<(), String> {
        let mut ids = HashSet::new();
        match self.cases.iter().find(|case| !ids.insert(&case.id)) {
            Some(twin) => Err(format!("two cases are called {:?}", twin.id)),
            None if ids.is_empty() => Err("it holds no case".to_owned()),
            None => Ok(()),
        }
    }
}

fn case_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !fs::metadata(path).map_err(Error::io("open", path))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(path).standard_filters(false).hidden(true).build() {
        let file = entry.map_err(|error| Error::corpus(path)(error.to_string()))?.into_path();
        if file.is_file() && (is_page(&file) || file.extension().is_some_and(|end| end == "toml")) {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}

pub(super) fn is_page(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "md")
}

/// A file's name in the corpus at `path`: the same on every system, and without its extension.
fn label(path: &Path, file: &Path) -> String {
    let base = if path == file { path.parent().unwrap_or(path) } else { path };
    let inside = file.strip_prefix(base).unwrap_or(file);
    inside.with_extension("").to_string_lossy().replace('\\', "/")
}

/// The cases in `text`, which was read from `file`.
pub(super) fn parse(text: &str, file: &Path, label: &str) -> Result<Vec<Case>, String> {
    let toml = if is_page(file) { &case_blocks(text) } else { text };
    // The version comes first, since a later one may have keys that this one rejects.
    let table: toml::Table = toml::from_str(toml).map_err(|error| error.to_string())?;
    match table.get("version").and_then(toml::Value::as_integer) {
        Some(version) if version > VERSION.into() => {
            return Err(format!("its version is {version}; update copyback to read it"));
        }
        Some(1..) => {}
        None if is_page(file) => {}
        _ => return Err(format!("a case file starts with `version = {VERSION}`")),
    }
    let CaseFile { case: cases, .. } = toml::from_str(toml).map_err(|error| error.to_string())?;
    let check = |case: Written| {
        let name = case.name.clone();
        case.check(file, label).map_err(|problem| format!("case {name:?}: {problem}"))
    };
    cases.into_iter().map(check).collect()
}

/// A page with every line outside its `toml case` blocks made blank, so that line numbers hold.
fn case_blocks(page: &str) -> String {
    let mut inside = false;
    let mut toml = String::new();
    for line in page.lines() {
        match line.trim_end() {
            "```toml case" => inside = true,
            "```" => inside = false,
            _ if inside => toml += line,
            _ => {}
        }
        toml.push('\n');
    }
    toml
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (number, count) = text.split_once('/')?;
            let (number, count) = (number.parse().ok()?, count.parse().ok()?);
            (1..=count).contains(&number).then_some(Self { number, count })
        };
        parse().ok_or("a shard is I/N, with I from 1 to N")
    }
}
