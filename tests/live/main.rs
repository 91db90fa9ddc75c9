//! The three ways in, and `init`. Tests with a server run the released host, never a mock of it.

#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;
mod host;
mod init;
mod pending;
mod poll;
mod sidecar;

use std::process::Command;

use common::Project;
use host::edit;
use serde_json::{Value, json};

const PAGE: &str = "<body>
<h1>Seeds</h1>
<ul>
  <li>Basil</li>
  <li>Chives</li>
  <li>Dill</li>
  <li>Fennel</li>
</ul>
<p>Pots &amp; trays for sale</p>
</body>
";

fn shop() -> Project {
    Project::new(&[("index.html", PAGE)])
}

/// An edit that the host accepts.
fn plain() -> Value {
    edit("body>h1", "Seeds", "Bulbs")
}

/// A right edit that the host rejects, since the entity stays.
fn with_entity() -> Value {
    edit("body>p", "Pots & trays for sale", "Pots & trays for hire")
}

/// An edit that copyback refuses.
fn from_nowhere() -> Value {
    edit("body>aside", "From a server", "By post")
}

/// More ops than one chunk holds.
fn list() -> Vec<Value> {
    let edits = [("Basil", "Mint"), ("Chives", "Sage"), ("Dill", "Thyme"), ("Fennel", "Lovage")];
    let item = |(n, (old, new))| edit(&format!("body>ul>li:nth-of-type({n})"), old, new);
    (1..).zip(edits).map(item).collect()
}

/// The page with these ops' words replaced.
fn page_after(ops: &[Value]) -> String {
    ops.iter().fold(PAGE.to_owned(), |page, op| {
        let spelled = |key: &str| op[key].as_str().unwrap().replace('&', "&amp;");
        page.replace(&spelled("originalText"), &spelled("newText"))
    })
}

/// The verdicts that the model of the verifier is tested against are the real host's.
#[test]
#[ignore = "needs the host from tests/tools"]
fn the_host_gives_each_recorded_verdict() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../fixtures/live/verdicts.json")).unwrap();
    for case in cases {
        let project = Project::new(&[]);
        let mut files = case["before"].as_object().unwrap().clone();
        files.iter().for_each(|(path, text)| project.write(path, text.as_str().unwrap()));
        std::os::unix::fs::symlink(host::PACKAGES, project.path("node_modules")).unwrap();
        for replacement in case["replacements"].as_array().unwrap() {
            let [path, old, new] = [0, 1, 2].map(|at| replacement[at].as_str().unwrap());
            files[path] = files[path].as_str().unwrap().replacen(old, new, 1).into();
        }
        let entry = |(n, op)| json!({ "id": format!("{n:08}"), "pageUrl": "/", "ops": [op] });
        let entries: Vec<_> =
            case["ops"].as_array().unwrap().iter().enumerate().map(entry).collect();
        project.write(host::BUFFER, json!({ "version": 1, "entries": entries }).to_string());

        // Its `mock` provider makes the given writes and gives the given reply.
        let output = host::tame(&mut Command::new(host::program()))
            .args(["live-commit-manual-edits", "--provider=mock"])
            .env("IMPECCABLE_LIVE_COPY_AGENT", "mock")
            .env("IMPECCABLE_LIVE_COPY_AGENT_MOCK_WRITES", json!(files).to_string())
            .env("IMPECCABLE_LIVE_COPY_AGENT_MOCK_RESULT", case["reply"].to_string())
            .env("IMPECCABLE_LIVE_MANUAL_EDIT_REPAIR_ATTEMPTS", "1")
            .current_dir(project.root())
            .output()
            .unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        let verdict = match () {
            () if result["needsManualDecision"] == true => "reject",
            () if result["rolledBackFiles"].is_array() => "rollback",
            () if result["cleared"] != 0 => "accept",
            () => panic!("no verdict in {result}"),
        };
        assert_eq!(case["verdict"], verdict, "{}", case["name"]);
    }
}
