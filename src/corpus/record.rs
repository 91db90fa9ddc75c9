//! Writes down what copyback does today: as a new case, or as the expectation of an old one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::applier::Reply;
use super::case::{Case, stays_inside};
use super::expectation::changes_between;
use super::judge::{Judgement, diff, judge};
use super::run::judge_all;
use super::{Applier, Corpus, Files, VERSION, Verdict, load};
use crate::error::Error;
use crate::impeccable::{self, Batch, Recording};
use crate::{disk, token};

/// A new case file.
pub(crate) struct Recorded {
    pub toml: String,
    /// The project's files that it holds.
    pub paths: Vec<String>,
    /// Why the case does not give the result that the project gave, if it does not.
    pub mismatch: Option<String>,
}

/// What `bless` did about a case that was not right.
pub(crate) enum Blessing {
    /// Its expectation is now this change, or these refusals.
    Accepted(String),
    /// It stays as it is, for this reason.
    Declined(String),
}

/// Makes a case of `batch`, the files that planning it reads, and those in `also`.
pub(crate) fn record(
    root: &Path,
    batch: &Batch,
    name: &str,
    also: &[String],
    applier: &Applier,
) -> Result<Recorded, Error> {
    let plan = impeccable::plan(root, batch)?;
    let root = root.canonicalize().map_err(Error::io("open the root", root))?;
    let recording = Recording::of(batch, &root);
    let failed = &plan.outcome.failed;
    let places = failed.iter().flat_map(|failure| &failure.candidates).map(|place| &place.file);
    let needed = plan.read.iter().chain(&plan.outcome.files).chain(places).map(String::as_str);
    let needed = needed.chain(recording.buffer_path()).filter(|path| stays_inside(path));

    let read = |path: &str| {
        fs::read_to_string(root.join(path)).map(|text| token::scrub(&text).into_owned())
    };
    // A file that is not text cannot be in a case; the replay below tells whether that matters.
    let mut before: Files =
        needed.filter_map(|path| Some((path.to_owned(), read(path).ok()?))).collect();
    if let Some(buffer) = recording.buffer_path().and_then(|path| before.get_mut(path)) {
        *buffer = Recording::of(&Batch::parse(buffer)?, &root).event.to_string();
    }
    for path in also {
        let path = path.trim_start_matches("./").replace('\\', "/");
        let text = read(&path).map_err(Error::io("read", path.as_ref()))?;
        before.insert(path, text);
    }
    let mut after = before.clone();
    for change in plan.verified.changes() {
        after.insert(change.path.clone(), token::scrub(&change.after).into_owned());
    }

    let mut case = Table::new();
    case["name"] = value(name);
    let reply = serde_json::to_value(&plan.outcome).and_then(serde_json::from_value);
    expect(&mut case, &reply.map_err(|error| Error::Json(error.into()))?, &before, &after);
    case["files"] = dotted(before.iter().map(|(path, text)| (path, value(text))));
    case["event"] = value(format!("{:#}\n", recording.event));
    if let Some(evidence) = &recording.evidence {
        case["evidence"] = value(format!("{evidence:#}\n"));
    }
    let mut document = DocumentMut::new();
    document["version"] = value(i64::from(VERSION));
    document["case"] = Item::ArrayOfTables(ArrayOfTables::from_iter([case]));
    let toml = document.to_string();

    let label = Path::new("the new case");
    let mut mismatch = None;
    for case in load::parse(&toml, label, "recorded").map_err(Error::corpus(label))? {
        let Judgement { verdict, detail, .. } = judge(&case, applier)?;
        mismatch = (verdict != Verdict::Right).then_some(detail);
    }
    Ok(Recorded { toml, paths: before.into_keys().collect(), mismatch })
}

/// Makes each case that is not right expect what `applier` does. Gives those cases' ids.
pub(crate) fn bless(
    corpus: &Corpus,
    applier: &Applier,
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<(String, Blessing)>, Error> {
    let mut blessings = Vec::new();
    let judgements = judge_all(&corpus.cases, applier, None, progress)?;
    for (case, judgement) in corpus.cases.iter().zip(judgements) {
        let blessing = match judgement.observed {
            _ if judgement.verdict == Verdict::Right => continue,
            None => Blessing::Declined(format!("it breaks an invariant: {}", judgement.detail)),
            Some(_) if load::is_page(&case.source) => {
                Blessing::Declined("a page's examples change together with its prose".to_owned())
            }
            Some((reply, after)) => {
                let mut before = case.files.clone();
                before.retain(|path, _| after.contains_key(path));
                rewrite(case, |table| expect(table, &reply, &before, &after))?;
                let refusals = reply.failed.iter().map(|failed| {
                    format!("entry {} is refused: {}\n", failed.entry_id, failed.reason)
                });
                Blessing::Accepted(refusals.collect::<String>() + &diff(&before, &after))
            }
        };
        blessings.push((case.id.clone(), blessing));
    }
    Ok(blessings)
}

/// Changes `case`'s table in its file, and keeps the comments and layout of all else.
fn rewrite(case: &Case, change: impl FnOnce(&mut Table)) -> Result<(), Error> {
    let path = &case.source;
    let text = fs::read_to_string(path).map_err(Error::io("read", path))?;
    let document = text.parse().map_err(|error: toml_edit::TomlError| error.to_string());
    let mut document: DocumentMut = document.map_err(Error::corpus(path))?;
    let tables = document.get_mut("case").and_then(Item::as_array_of_tables_mut);
    let is_case = |table: &&mut Table| table.get("name").and_then(Item::as_str) == Some(&case.name);
    let table = tables.and_then(|tables| tables.iter_mut().find(is_case));
    change(
        table
            .ok_or(format!("no [[case]] is called {:?}", case.name))
            .map_err(Error::corpus(path))?,
    );
    disk::replace(path, &document.to_string()).map_err(Error::io("write", path))
}

/// Sets the keys of `case` that say what is right.
fn expect(case: &mut Table, reply: &Reply, before: &Files, after: &Files) {
    case.remove("changes");
    case.remove("refused");
    if reply.notes.is_empty() {
        case.remove("noted");
    }
    let codes: BTreeMap<&str, &str> = (reply.failed.iter())
        .map(|failed| (failed.entry_id.as_str(), failed.code.as_str().unwrap_or_default()))
        .collect();
    match Vec::from_iter(codes.values().collect::<BTreeSet<_>>()).as_slice() {
        [] => {}
        [code] if reply.applied_entry_ids.is_empty() => case["refused"] = value(**code),
        _ => case["refused"] = value(InlineTable::from_iter(codes.clone())),
    }
    let changes = before.iter().filter_map(|(path, before)| {
        let changes = changes_between(before, after.get(path)?).into_iter().map(Array::from_iter);
        Some((path, Array::from_iter(changes))).filter(|(_, changes)| !changes.is_empty())
    });
    let changes: Vec<_> = changes.map(|(path, changes)| (path, value(changes))).collect();
    if !changes.is_empty() {
        case["changes"] = dotted(changes);
    } else if !reply.applied_entry_ids.is_empty() {
        case["changes"] = value(InlineTable::new());
    }
}

/// A table that is written as `files."a.html" = …`.
fn dotted<'a>(items: impl IntoIterator<Item = (&'a String, Item)>) -> Item {
    let mut table = Table::from_iter(items);
    table.set_dotted(true);
    // An empty dotted table would not be written at all.
    if table.is_empty() { value(InlineTable::new()) } else { Item::Table(table) }
}
