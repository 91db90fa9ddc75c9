//! `copyback explain`, on a copy of the example site.

mod common;

use common::{DONE, FAULT, Project, REFUSED, Run, entry, event, event_of};
use serde_json::{Value, json};

fn explain(project: &Project, options: &[&str]) -> Run {
    project.run(&[&["explain", "event.json", "--root", "site"], options].concat())
}

fn places(marks: &Value) -> Vec<String> {
    let place = |mark: &Value| format!("{}:{}", mark["file"].as_str().unwrap(), mark["line"]);
    marks.as_array().unwrap().iter().map(place).collect()
}

#[test]
fn it_marks_the_way_and_the_origin_in_the_source_and_writes_nothing() {
    let project = Project::example();
    let before = project.files_with_state();
    let run = explain(&project, &[]).exits(DONE).says("the page renders <Loaf>").says("rules 8, 9");
    let lines: Vec<_> = run.stdout.lines().collect();
    let at = lines.iter().position(|line| line.ends_with("^ becomes \"Two left\"")).unwrap();
    let marked = lines[at - 1].chars().zip(lines[at].chars()).filter(|(_, mark)| *mark == '^');
    assert_eq!(marked.map(|(char, _)| char).collect::<String>(), "Sold out");
    assert_eq!(project.files_with_state(), before);
}

#[test]
fn json_has_the_way_the_writes_the_rivals_and_the_rules() {
    let entries = &explain(&Project::example(), &["--json"]).exits(DONE).json()["entries"];
    let [twin, key] = [1, 2].map(|entry| &entries[entry]["ops"][0]);
    assert_eq!(places(&twin["way"]), ["src/main.jsx:4", "src/App.jsx:10", "src/parts.jsx:17"]);
    assert_eq!(places(&twin["writes"]), ["src/loaves.js:4"]);
    assert_eq!(places(&twin["rivals"]), ["src/loaves.js:2"]);
    assert_eq!(places(&key["writes"]), ["src/loaves.js:2", "src/colours.js:2"]);
    assert_eq!((&key["rivals"], &key["rules"]), (&json!([]), &json!([8, 9, 12])));
}

#[test]
fn a_refusal_is_the_one_that_apply_gives() {
    let project = Project::example();
    let op = json!({ "originalText": "Sold out", "newText": "Two left" });
    project.write("event.json", event_of(&[entry("e1", &[op])]).to_string());
    explain(&project, &[]).exits(REFUSED).says("refused (ambiguous, rule 4)");
    let entry = &explain(&project, &["--json"]).exits(REFUSED).json()["entries"][0];
    assert_eq!(places(&entry["ops"][0]["rivals"]), ["src/loaves.js:2", "src/loaves.js:4"]);
    let result = project.run(&["apply", "event.json", "--root", "site"]).exits(REFUSED).json();
    assert_eq!(entry["refusal"], result["failed"][0]);
}

#[test]
fn source_cannot_steer_the_terminal() {
    let project = Project::new(&[("site/index.html", "<!--\u{1b}[2J--><h1>茶\u{7}</h1>")]);
    project.write("event.json", event(&[("body>h1", "茶\u{7}", "Tea")]).to_string());
    let run = explain(&project, &[]).exits(DONE).says("\\u{1b}[2J");
    assert!(!run.stdout.contains(['\u{1b}', '\u{7}']), "{run:?}");
}

#[test]
fn an_empty_or_missing_input_is_named() {
    let project = Project::new(&[("site/index.html", "")]);
    explain(&project, &[]).exits(FAULT).says("event.json");
    project.write("event.json", r#"{"entries":[]}"#);
    explain(&project, &[]).exits(DONE).says("no entries");
}
