//! The model against recorded verdicts. `tests/live` has the real host confirm those verdicts.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{Files, Objection, Verifier, files};
use crate::impeccable::{Batch, items, text};

/// `COPYBACK_VERDICTS=FILE cargo test --lib verifier` checks another file of such cases.
#[test]
fn predicts_each_recorded_verdict() {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/live/verdicts.json");
    let path = std::env::var("COPYBACK_VERDICTS").unwrap_or(own.to_owned());
    let cases: Vec<Value> = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let missed = cases.iter().filter(|case| case["verdict"] != predict(case));
    let missed: Vec<_> = missed.map(|case| text(&case["name"])).collect();
    assert!(!cases.is_empty());
    assert!(missed.is_empty(), "{} of {} mispredicted: {missed:#?}", missed.len(), cases.len());
}

fn predict(case: &Value) -> &'static str {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let before: Files = serde_json::from_value(case["before"].clone()).unwrap();
    for (path, text) in &before {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    }
    if case["babel"] != false {
        fs::create_dir_all(root.join("node_modules/@babel/parser")).unwrap();
    }
    if before.contains_key(".gitignore") {
        Command::new("git").args(["init", "--quiet"]).current_dir(root).status().unwrap();
    }
    let mut after = before.clone();
    for replacement in items(&case["replacements"]) {
        let file = after.get_mut(text(&replacement[0])).unwrap();
        *file = file.replacen(text(&replacement[1]), text(&replacement[2]), 1);
    }

    let entry = |(number, op)| json!({ "id": format!("{number:08}"), "element": case["element"], "ops": [op] });
    let entries: Vec<_> = items(&case["ops"]).iter().enumerate().map(entry).collect();
    let batch = Batch::from_value(json!({ "entries": entries })).unwrap();
    let mut visible = before.clone();
    visible.retain(|path, text| !files::is_overlooked(root, path, text));
    let mut verifier = Verifier::new(root, &batch, visible);
    // The host's snapshot has only the files in which it found something.
    let ops = verifier.entries.iter().flat_map(|(_, ops)| ops);
    let places = ops.flat_map(|(op, found)| {
        let lists = [&found.texts, &found.keys, &found.locators, &found.neighbours];
        lists.into_iter().flatten().chain(&op.hint)
    });
    let found: Vec<_> = places.map(|place| place.file.clone()).collect();
    verifier.snapshot.retain(|path, _| found.contains(path));

    let list = |key| serde_json::from_value::<Vec<String>>(case["reply"][key].clone()).unwrap();
    let is_reported = |path: &String| list("files").contains(path);
    if verifier.snapshot.iter().any(|(path, text)| after[path] != *text && !is_reported(path)) {
        // copyback reports every file that has changed, so the model has no objection for this.
        return "rollback";
    }
    after.retain(|path, _| is_reported(path));
    match verifier.judge(&list("appliedEntryIds"), &after) {
        objections if objections.iter().any(|it| matches!(it, Objection::Leak { .. })) => {
            "rollback"
        }
        objections if objections.is_empty() => "accept",
        _ => "reject",
    }
}
