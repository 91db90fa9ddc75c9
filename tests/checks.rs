//! `verify`, `status` and `--check` with commands.

#![cfg(unix)]

mod common;

use std::fs;

use common::{DONE, FAULT, Project, REFUSED, Run, event, event_of, is_alive, wait_until};
use serde_json::{Value, json};

const PAGE: &str = "<body>\n<h1>Tea</h1>\n<p>Fresh</p>\n<h2>Hours</h2>\n</body>\n";

/// One check, `unit`, that runs a shell script. `more` is further TOML.
fn project(script: &str, more: &str) -> Project {
    let config =
        format!("[[check]]\nid = 'unit'\ncommand = ['sh', '-c', '''{script}''']\n{more}\n");
    Project::new(&[("index.html", PAGE), ("copyback.toml", &config), (".gitignore", "*.out\n")])
}

fn three_edits() -> Value {
    event(&[("body>h1", "Tea", "Chai"), ("body>p", "Fresh", "Warm"), ("body>h2", "Hours", "Times")])
}

#[track_caller]
fn state(project: &Project) -> String {
    let run = project.run(&["status", "--json"]);
    let state = run.json()["checks"][0]["state"].as_str().unwrap().to_owned();
    run.exits(if state == "passed" { DONE } else { REFUSED });
    state
}

/// What a script has written to `pid.out`, once it has.
fn pid(project: &Project) -> String {
    wait_until(|| fs::read_to_string(project.path("pid.out")).is_ok_and(|pid| pid.ends_with('\n')));
    project.read("pid.out")
}

const HANG: &str = "sleep 600 & echo $! > pid.out; wait";

#[test]
fn a_receipts_life() {
    let project = project("grep Tea index.html || { echo no tea >&2; exit 3; }", "");
    assert_eq!(state(&project), "missing");
    project.run(&["verify"]).exits(DONE).says("passed");
    assert_eq!(state(&project), "passed");
    project.edit("index.html", "Tea", "Chai");
    assert_eq!(state(&project), "stale");
    project.run(&["verify"]).exits(REFUSED).says("exit status: 3").says("no tea");
    assert_eq!(state(&project), "failed");
    project.edit("index.html", "Chai", "Tea");
    assert_eq!(state(&project), "stale");
}

#[test]
fn the_latest_attempt_counts() {
    let project = project("test ! -e flaky.out", "");
    project.run(&["verify"]).exits(DONE);
    project.write("flaky.out", "");
    assert_eq!(state(&project), "passed");
    project.run(&["verify"]).exits(REFUSED);
    assert_eq!(state(&project), "failed");
}

#[test]
fn an_edited_check_is_a_mismatch_until_it_is_revised() {
    let project =
        project("true", "sources = ['index.html']\n[[check]]\nid = 'other'\ncommand = ['true']");
    project.run(&["verify"]).exits(DONE);
    project.edit("copyback.toml", "'true'", "'touch ran.out'");
    project.run(&["verify"]).exits(REFUSED).says("mismatch");
    project.apply(&three_edits(), &["--check"]).exits(FAULT).says("--revise");
    let status = project.run(&["status", "--json"]).exits(REFUSED).says("mismatch").json();
    assert!(!project.path("ran.out").exists() && project.read("index.html") == PAGE);

    project.run(&["verify", "--revise", " "]).exits(FAULT);
    project.run(&["verify", "other", "--revise", "a new runner"]).exits(DONE);
    assert_eq!(state(&project), "missing");
    project.run(&["verify"]).exits(DONE);
    let frozen: Value =
        serde_json::from_str(&project.read(".copyback/checks/frozen.json")).unwrap();
    let (revision, mismatch) = (&frozen["revisions"][0], &status["mismatch"]);
    assert_eq!(revision["reason"], "a new runner");
    assert_eq!((&revision["from"], &revision["to"]), (&mismatch["frozen"], &mismatch["declared"]));

    fs::remove_file(project.path("copyback.toml")).unwrap();
    project.run(&["status"]).exits(REFUSED).says("mismatch");
}

#[test]
fn nothing_passes_by_being_absent() {
    let empty = Project::new(&[]);
    empty.run(&["verify"]).exits(REFUSED).says("no checks");
    empty.run(&["status"]).exits(REFUSED).says("no checks");
    let project = project("true", "");
    project.run(&["verify", "typo"]).exits(FAULT).says("no check \"typo\"");
    project.edit("copyback.toml", "'sh'", "'no-such-program'");
    project.run(&["verify", "--revise", "test"]).exits(REFUSED).says("could not start");
    assert_eq!(state(&project), "failed");
}

#[test]
fn a_fingerprint_covers_the_sources_and_what_copyback_changed() {
    let project = project("true", "sources = ['./src/', 'named.out']");
    for (path, expected) in [
        ("named.out", "stale"),
        ("src/.new", "stale"),
        ("src/ignored.out", "passed"),
        ("elsewhere.js", "passed"),
    ] {
        project.write("src/a.js", "");
        project.write("named.out", "");
        project.run(&["verify"]).exits(DONE);
        project.write(path, "changed");
        assert_eq!(state(&project), expected, "{path}");
    }
    project.apply(&three_edits(), &[]).exits(DONE);
    assert_eq!(state(&project), "stale");
}

#[test]
fn a_receipt_is_bound_to_its_root() {
    let project = project("true", "");
    project.run(&["verify"]).exits(DONE);
    let copy = Project::new(&[]);
    project.files_with_state().iter().for_each(|(path, text)| copy.write(path, text));
    copy.run(&["status"]).exits(REFUSED).says("another folder");
}

#[test]
fn what_cannot_be_fingerprinted_is_named() {
    for (setup, script, sources, why) in [
        ("ln -s index.html link", "true", "'.'", "link is a link"),
        ("ln -s . up", "true", "'up/index.html'", "up is a link"),
        ("mkfifo a.js", "true", "'.'", "a.js is a special file"),
        ("mkdir -p lib/.git", "true", "'.'", "lib is a nested repository"),
        ("true", "true", "'../'", "outside the root"),
        ("true", "true", "'scr'", "scr does not exist"),
        ("mkdir dist.out", "true", "'dist.out'", "git ignores all of dist.out"),
        ("true", "echo >> index.html", "'.'", "index.html changed during the run"),
        ("dd if=/dev/null of=big bs=1048576 seek=129", "true", "'.'", "over 128 MiB"),
        (
            "mkdir many && cd many && seq 20001 | xargs touch",
            "true",
            "'many'",
            "over 20000 entries",
        ),
    ] {
        let project = project(script, &format!("sources = [{sources}]"));
        let mut shell = std::process::Command::new("sh");
        Run::from(shell.args(["-c", setup]).current_dir(project.root()).output().unwrap()).exits(0);
        project.run(&["verify"]).exits(REFUSED).says("no fresh receipt").says(why);
        assert_eq!(state(&project), "stale");
    }
}

#[test]
fn a_check_past_its_time_ends_with_its_children() {
    let project = project(HANG, "timeout = 2");
    project.run(&["verify"]).exits(REFUSED).says("timed out");
    wait_until(|| !is_alive(&pid(&project)));
    assert_eq!(state(&project), "failed");
}

#[test]
fn a_check_is_running_until_copyback_is_killed() {
    let project = project(HANG, "");
    let mut verify = project.command(&["verify"]).spawn().unwrap();
    let pid = pid(&project);
    assert!(is_alive(&pid));
    assert_eq!(state(&project), "running");
    project.apply(&three_edits(), &[]).exits(DONE);
    verify.kill().and_then(|()| verify.wait()).unwrap();
    wait_until(|| !is_alive(&pid));
    project.run(&["status"]).exits(REFUSED).says("failed").says("interrupted");
}

#[test]
fn files_of_version_1_open() {
    let project = Project::new(&[
        ("index.html", PAGE),
        ("copyback.toml", include_str!("fixtures/version-1/copyback.toml")),
        (".copyback/checks/frozen.json", include_str!("fixtures/version-1/frozen.json")),
    ]);
    let root = project.root().canonicalize().unwrap();
    let receipt =
        include_str!("fixtures/version-1/receipt.json").replace("/project", root.to_str().unwrap());
    project.write(".copyback/checks/385cfdbc00ec3203.receipt.json", receipt);
    let status = project.run(&["status", "--json"]).json();
    assert_eq!((&status["checks"][1]["state"], status.get("mismatch")), (&json!("passed"), None));
}

#[test]
fn a_plain_apply_runs_nothing() {
    let project = project("touch ran.out", "");
    project.apply(&three_edits(), &[]).exits(DONE);
    assert!(!project.path("ran.out").exists());
}

#[test]
fn an_entry_that_breaks_a_test_is_taken_back_alone() {
    let project = project("grep -q Fresh index.html || { echo expected Fresh; exit 1; }", "");
    let result =
        project.apply(&three_edits(), &["--check"]).exits(REFUSED).says("expected Fresh").json();
    assert_eq!(result["appliedEntryIds"], json!(["e1", "e3"]));
    assert_eq!(result["failed"][0]["code"], "check_failed");
    assert_eq!(project.read("index.html"), PAGE.replace("Tea", "Chai").replace("Hours", "Times"));
    assert_eq!(state(&project), "passed");
    project.run(&["undo"]).exits(DONE).says("write 1");
    assert_eq!(project.read("index.html"), PAGE);
}

#[test]
fn of_two_entries_that_fail_only_together_the_first_stays() {
    let project = project("grep -q -e Tea -e Hours index.html", "");
    let result = project.apply(&three_edits(), &["--check"]).exits(REFUSED).json();
    assert_eq!(result["appliedEntryIds"], json!(["e1", "e2"]));
}

#[test]
fn a_failure_that_was_there_before_blames_nobody() {
    let project = project("echo FAIL old test, pid $$; cat index.html; exit 1", "");
    project.apply(&three_edits(), &["--check"]).exits(DONE).says("as it did before");
    assert!(project.read("index.html").contains("Warm"));
    // Its latest attempt was the one without the edit.
    assert_eq!(state(&project), "stale");
}

#[test]
fn an_old_failure_hides_no_new_one() {
    for word in ["FAIL", "fehlt:"] {
        let script = format!("echo {word} old; grep -q Tea index.html || echo {word} new; exit 1");
        let result = project(&script, "").apply(&three_edits(), &["--check"]).exits(REFUSED).json();
        assert_eq!(result["appliedEntryIds"], json!(["e2", "e3"]));
    }
}

#[test]
fn an_edit_that_cannot_be_checked_is_not_kept() {
    let missing = project("true", "");
    missing.edit("copyback.toml", "'sh'", "'no-such-program'");
    let mut hurried = three_edits();
    hurried["deadlineMs"] = json!(500);
    for (project, event) in [(missing, three_edits()), (project(HANG, ""), hurried)] {
        let result = project.apply(&event, &["--check"]).exits(REFUSED).json();
        assert_eq!(result["failed"][2]["code"], "unchecked");
        assert_eq!(project.read("index.html"), PAGE);
    }
}

#[test]
fn an_edit_whose_check_was_killed_is_taken_back_by_the_next_run() {
    let project = project(HANG, "");
    let mut apply = project.start_apply(&three_edits(), &["--check"]);
    pid(&project);
    apply.kill().and_then(|()| apply.wait()).unwrap();
    project.edit("index.html", "</body>", "<hr>\n</body>");
    project.apply(&event_of(&[]), &[]).exits(DONE).says("interrupted write to index.html");
    assert_eq!(project.read("index.html"), PAGE.replace("</body>", "<hr>\n</body>"));
}

#[test]
#[ignore = "needs Node and npm"]
fn the_layers_run_cheapest_first() {
    let project = project("echo command >> order.out", "");
    let script = "echo script >> order.out && grep -q Tea index.html";
    project.write(
        "package.json",
        json!({ "scripts": { "impeccable:manual-edit-validate": script } }).to_string(),
    );
    project.apply(&event(&[("body>p", "Fresh", "Warm")]), &["--check"]).exits(DONE);
    assert_eq!(project.read("order.out"), "script\ncommand\n");
    let refused = project.apply(&event(&[("body>h1", "Tea", "Chai")]), &["--check"]);
    refused.exits(REFUSED).says("impeccable:manual-edit-validate");
    assert_eq!(project.read("order.out"), "script\ncommand\nscript\nscript\n");

    // A grammar accepts a name that is declared twice; Node does not.
    project.write("a.mjs", "const a = 'Soon';\n");
    let edits =
        json!({ "edits": [{ "file": "a.mjs", "search": "'Soon'", "replace": "'Now', a = 1" }] });
    project.write("answer.out", edits.to_string());
    let event = event(&[("body>nav", "Elsewhere", "Now")]);
    project
        .apply(&event, &["--check", "--fallback", "cat answer.out"])
        .exits(REFUSED)
        .says("node --check");
    assert_eq!(project.read("order.out").lines().count(), 4);
}

#[test]
#[ignore = "needs Node"]
fn jsx_in_a_js_file_is_no_failure() {
    let project = project("true", "");
    project.write("App.js", "module.exports = () => <nav id='top'>Soon</nav>;\n");
    let event = event(&[("body>nav#top", "Soon", "Error pages")]);
    let result = project.apply(&event, &["--check"]).exits(DONE).json();
    assert!(!result["notes"].to_string().contains("node --check"), "{result}");
}
