//! `copyback apply --pending`

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::common::{DONE, FAULT, REFUSED, Run, entry};
use crate::host::{BUFFER, Host, Running, edit, stage, staged};
use crate::{PAGE, from_nowhere, page_after, plain, shop, with_entity};

#[test]
fn applied_entries_leave_the_buffer_and_all_else_stays() {
    let mut refused = entry("e2", &[from_nowhere()]);
    refused["later"] = json!({ "z": 1, "a": [0.5] });
    let entries = [entry("e1", &[plain()]), refused.clone(), entry("e3", &[with_entity()])];
    let buffer = json!({ "version": 1, "entries": entries, "extra": true });
    for saved in [buffer.to_string(), format!("\u{feff}{buffer:#}").replace('\n', "\r\n")] {
        let project = shop();
        project.write(BUFFER, saved);
        let result = project.run(&["apply", "--pending"]).exits(REFUSED).json();
        assert_eq!(result["appliedEntryIds"], json!(["e1", "e3"]));
        assert_eq!(project.read("index.html"), page_after(&[plain(), with_entity()]));
        let left: Value = serde_json::from_str(&project.read(BUFFER)).unwrap();
        assert_eq!(
            left.to_string(),
            json!({ "version": 1, "entries": [refused], "extra": true }).to_string()
        );
    }
}

#[test]
fn an_entry_staged_during_the_run_stays() {
    let project = shop();
    stage(&project, &[&[plain()], &[from_nowhere()], &[with_entity()]]);
    project.write("later.json", project.read(BUFFER));
    stage(&project, &[&[plain()], &[from_nowhere()]]);
    let save = format!("cp later.json {BUFFER}; echo '{{\"edits\":[]}}'");
    project.run(&["apply", "--pending", "--fallback", &save]).exits(REFUSED);
    assert_eq!(staged(&project), ["e2", "e3"]);
    assert_eq!(project.read("index.html"), page_after(&[plain()]));
}

#[test]
fn a_preview_changes_nothing() {
    let project = shop();
    stage(&project, &[&[plain()]]);
    let before = project.files_with_state();
    project.run(&["apply", "--pending", "--diff"]).exits(DONE).says("+<h1>Bulbs</h1>");
    project.run(&["apply", "--pending", "--dry-run"]).exits(DONE).says("e1");
    assert_eq!(project.files_with_state(), before);
}

#[test]
fn no_buffer_is_nothing_to_do_and_a_broken_one_is_a_fault() {
    let project = shop();
    project.run(&["apply", "--pending"]).exits(DONE).says("no edits are staged");
    project.write(BUFFER, "{\"entries\": [");
    let result =
        project.run(&["apply", "--pending"]).exits(FAULT).says("pending-manual-edits.json");
    assert_eq!(result.json()["status"], "error");
    assert_eq!(project.read(BUFFER), "{\"entries\": [");
    project.run(&["apply", "--pending", "event.json"]).exits(FAULT);
    project.run(&["apply"]).exits(FAULT);
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn it_works_beside_an_idle_host_but_not_during_its_apply() {
    let project = shop();
    stage(&project, &[&[plain()]]);
    let host = Host::start(&project, &[]);
    project.run(&["apply", "--pending"]).exits(DONE);
    assert_eq!(host.get("status", "")["manualEdits"]["totalCount"], 0);

    // With no poller the host rolls back when it times out, and a write would be lost.
    project.write("index.html", PAGE);
    stage(&project, &[&[edit("body>h1", "Seeds", "Corms")]]);
    let _apply = host.apply();
    project.run(&["apply", "--pending"]).exits(FAULT).says("copyback live");
    assert_eq!(project.read("index.html"), PAGE);
}

#[test]
fn it_works_from_a_subfolder_but_never_leaves_a_named_root() {
    let project = shop();
    project.write("src/empty.js", "");
    stage(&project, &[&[plain()]]);
    project.run(&["apply", "--pending", "--root", "src"]).exits(DONE).says("no edits are staged");
    let mut below = project.command(&["apply", "--pending"]);
    Run::from(below.current_dir(project.path("src")).output().unwrap()).exits(DONE);
    assert_eq!(project.read("index.html"), page_after(&[plain()]));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn a_save_after_a_failed_apply_does_not_block_it_for_good() {
    let project = shop();
    project.write("package.json", r#"{"scripts":{"impeccable:manual-edit-validate":"exit 1"}}"#);
    stage(&project, &[&[plain()]]);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &[]);
    host.apply().join().unwrap();
    live.says("copyback apply --pending");
    let save = json!({ "id": "aaaaaaaa", "pageUrl": "/", "element": {}, "ops": [with_entity()] });
    assert_eq!(host.post("manual-edit-stash", save)["ok"], true);

    // At first the host could as well be verifying.
    project.run(&["apply", "--pending"]).exits(FAULT);
    let buffer = File::options().write(true).open(project.path(BUFFER)).unwrap();
    buffer.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    project.run(&["apply", "--pending"]).exits(DONE);
    assert_eq!(project.read("index.html"), page_after(&[plain(), with_entity()]));
}
