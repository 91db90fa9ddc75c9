//! What an event or a project names cannot lead a write out of the root, or steer a terminal.

#![cfg(unix)]

mod common;

use std::os::unix::fs::symlink;

use common::{DONE, FAULT, Project, REFUSED, event};
use serde_json::{Value, json};

const PAGE: &str = "<body>\n<h1>Tea</h1>\n</body>\n";

/// The root is `site`. Each `Tea` lies outside it, or in its `.git`.
fn surrounded() -> Project {
    let aliases = json!({ "compilerOptions": { "paths": { "shared/*": ["../shared/*"] } } });
    let project = Project::new(&[
        ("shared/index.html", PAGE),
        ("shared/text.js", "export const title = 'Tea';\n"),
        ("site/.git/index.html", PAGE),
        ("site/.git/text.js", "export const title = 'Tea';\n"),
        ("site/tsconfig.json", &aliases.to_string()),
    ]);
    symlink("../shared", project.path("site/linked")).unwrap();
    symlink("../shared/index.html", project.path("site/index.html")).unwrap();
    symlink("../shared/text.js", project.path("site/text.js")).unwrap();
    symlink(".git/index.html", project.path("site/hook.html")).unwrap();
    project
}

/// Not found, rather than unwritable: such a file is not even read as source.
#[track_caller]
fn assert_unseen(project: &Project, event: &Value) {
    let before = project.files();
    let result = project.apply(event, &["--root", "site"]).exits(REFUSED).json();
    let failure = &result["failed"][0];
    assert!(failure["code"] == "not_found" || failure["code"] == "computed", "{result}");
    assert!(before.iter().all(|(path, text)| project.read(path) == *text), "{event}");
}

#[test]
fn no_hint_or_evidence_leads_out() {
    let project = surrounded();
    let absolute = project.path("shared/index.html").display().to_string();
    let inside = ["linked/index.html", "index.html", "hook.html", ".git/index.html"];
    for file in inside.into_iter().chain(["../shared/index.html", &absolute]) {
        let place = json!({ "file": file, "line": 2, "column": 1 });
        let mut event = event(&[("body>h1", "Tea", "Chai")]);
        let op = &mut event["batch"]["entries"][0]["ops"][0];
        op["sourceHint"] = place.clone();
        let candidate = json!({
            "entryId": "e1", "ref": op["ref"], "sourceHint": place, "textMatches": [place],
        });
        event["batch"]["candidates"] = json!([candidate]);
        project.write("site/.impeccable/live/evidence.json", event["batch"].to_string());
        for evidence in [".impeccable/live/evidence.json", file] {
            event["evidencePath"] = json!(project.path("site").join(evidence));
            assert_unseen(&project, &event);
        }
    }
}

#[test]
fn no_import_or_alias_leads_out() {
    let project = surrounded();
    let app = |module: &str| {
        let source = "export default () => <h1>{title}</h1>;";
        project.write("site/App.jsx", format!("import {{ title }} from '{module}';\n{source}\n"));
    };
    let event = event(&[("body>div#root>h1", "Tea", "Chai")]);
    let absolute = project.path("shared/text.js").display().to_string();
    let relative = ["../shared/text.js", "./linked/text.js", "./text.js", "./.git/text.js"];
    for module in relative.into_iter().chain(["shared/text", "@/../shared/text", &absolute]) {
        app(module);
        assert_unseen(&project, &event);
    }

    project.write("site/own.js", project.read("shared/text.js"));
    app("./own.js");
    let result = project.apply(&event, &["--root", "site"]).exits(DONE).json();
    assert_eq!(result["files"], json!(["own.js"]));
}

#[test]
fn no_command_prints_an_escape_sequence_that_it_was_given() {
    const STEERING: &str = "\u{1b}]0;title\u{7}\u{9b}2J";
    let spelled = json!(STEERING);
    let config = format!(
        "[[check]]\nid = {spelled}\npurpose = {spelled}\n\
         command = ['sh', '-c', 'echo \"$0\"; exit 1', {spelled}]\n"
    );
    let file = format!("{STEERING}.html");
    let project = Project::new(&[(&file, PAGE), ("copyback.toml", &config)]);
    let mut event = event(&[("body>h1", "Tea", "Chai"), ("body>p", STEERING, "Warm")]);
    event["batch"]["entries"][1]["id"] = spelled;
    project.write("event.json", event.to_string());
    for (args, status) in [
        (&["apply", "event.json"][..], REFUSED),
        (&["apply", "event.json", "--diff"], REFUSED),
        (&["log"], DONE),
        (&["log", "--json"], DONE),
        (&["undo"], DONE),
        (&["verify"], REFUSED),
        (&["status"], REFUSED),
        (&["status", "--json"], REFUSED),
        (&["log", "--root", STEERING], FAULT),
    ] {
        // With colour on, nothing is stripped on the way out.
        let output = project.command(args).env("CLICOLOR_FORCE", "1").output().unwrap();
        let run = common::Run::from(output).exits(status);
        let shown = run.stdout + &run.stderr;
        let steers = ["\u{1b}]", "\u{7}", "\u{9b}"].iter().any(|part| shown.contains(part));
        assert!(!steers, "{args:?}: {shown:?}");
    }
}
