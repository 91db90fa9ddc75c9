//! `copyback live-poll`

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{DONE, FAULT, Project, Run};
use crate::host::{self, Host, Running, live_poll, stage, staged, tame};
use crate::{from_nowhere, list, page_after, plain, shop, with_entity};

fn id(event: &Value) -> &str {
    event["id"].as_str().unwrap()
}

/// What a coding agent does for [`from_nowhere`], and the `--data` that it then sends.
fn agent_applies(project: &Project, entry: &str) -> String {
    let page = project.read("index.html");
    project.write("index.html", page.replace("</body>", "<aside>By post</aside></body>"));
    let files = ["index.html"];
    json!({ "status": "done", "appliedEntryIds": [entry], "failed": [], "files": files, "notes": [] }).to_string()
}

fn steer(host: &Host, id: &str) {
    let event = json!({ "type": "steer", "id": id, "message": "Calmer", "pageUrl": "/" });
    assert_eq!(host.post("events", event)["ok"], true);
}

#[test]
fn without_the_host_it_says_how_to_get_it() {
    let project = shop();
    let mut command = project.command(&["live-poll"]);
    command.env_clear().env("HOME", project.root());
    Run::from(command.output().unwrap()).exits(FAULT).says("npm install");
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn the_hosts_errors_and_status_pass_through() {
    live_poll(&shop(), &["--timeout=10"]).exits(1).says("No running live server");
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn other_events_are_printed_as_the_host_prints_them() {
    let project = shop();
    let host = Host::start(&project, &[]);
    steer(&host, "aaaaaaaa");
    let ours = live_poll(&project, &[]).exits(DONE).stdout;
    live_poll(&project, &["--reply", "aaaaaaaa", "steer_done", "Calmed"]).exits(DONE);

    steer(&host, "bbbbbbbb");
    let mut command = Command::new(host::program());
    tame(&mut command)
        .arg("live-poll")
        .env("IMPECCABLE_SELF", "copyback")
        .current_dir(project.root());
    let theirs = Run::from(command.output().unwrap()).stdout;
    assert_eq!(ours, theirs.replace("bbbbbbbb", "aaaaaaaa"));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn an_apply_that_it_handles_whole_never_wakes_the_agent() {
    for mode in ["--timeout=60000", "--stream"] {
        let project = shop();
        stage(&project, &[&list(), &[with_entity()], &[plain()]]);
        let host = Host::start(&project, &[]);
        let poll = Running::start(&mut project.command(&["live-poll", mode]));
        assert_eq!(host.apply().join().unwrap()["cleared"], 5);
        steer(&host, "aaaaaaaa");

        let first: Value = serde_json::from_str(&poll.says("\n")).unwrap();
        assert_eq!(first["type"], "steer");
        assert_eq!(
            project.read("index.html"),
            page_after(&[list(), vec![plain(), with_entity()]].concat())
        );
        assert!(staged(&project).is_empty());
    }
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn the_agent_sees_the_refused_entry_and_both_results_are_merged() {
    let project = shop();
    stage(&project, &[&[plain()], &[from_nowhere()], &[with_entity()]]);
    let host = Host::start(&project, &[]);
    let apply = host.apply();

    let event = live_poll(&project, &[]).exits(DONE).says("`copyback live-poll --reply").json();
    let evidence = fs::read_to_string(event["evidencePath"].as_str().unwrap()).unwrap();
    for shown in [event.to_string(), evidence] {
        assert!(
            shown.contains("By post") && !shown.contains("Bulbs") && !shown.contains("hire"),
            "{shown}"
        );
    }
    assert_eq!(event["copyback"]["refused"][0]["code"], "not_found");
    assert!(event["_instructions"].as_str().unwrap().contains("copyback live-poll --reply"));

    let data = agent_applies(&project, "e2");
    live_poll(&project, &["--reply", id(&event), "done", "--data", "{}"])
        .exits(1)
        .says("appliedEntryIds");
    live_poll(&project, &["--reply", id(&event), "done", "--data", &data])
        .exits(DONE)
        .says("after the Apply");
    assert_eq!(apply.join().unwrap()["cleared"], 2);
    assert!(project.read("index.html").contains("for hire"));
    assert!(staged(&project).is_empty());
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn an_agents_error_does_not_abort_the_later_chunks() {
    let project = shop();
    stage(&project, &[&[from_nowhere()], &list()]);
    let host = Host::start(&project, &[]);
    let apply = host.apply();
    let event = live_poll(&project, &[]).json();

    let reply = ["--reply", id(&event), "error", "No such text", "--then-poll", "--timeout=4000"];
    let next = live_poll(&project, &reply).exits(DONE).json();

    assert_eq!((&next["type"], &next["_replyAck"]["ok"]), (&json!("timeout"), &json!(true)));
    assert_eq!(apply.join().unwrap()["failed"][0]["reason"], "No such text");
    assert_eq!(project.read("index.html"), page_after(&list()));
    assert_eq!(staged(&project), ["e1"]);
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn a_repair_goes_to_the_agent_without_the_deferred_entries() {
    let project = shop();
    stage(&project, &[&[from_nowhere()], &[with_entity()], &[plain()]]);
    let host = Host::start(&project, &[]);
    let apply = host.apply();
    let event = live_poll(&project, &[]).json();
    let claim = json!({ "status": "done", "appliedEntryIds": ["e1"], "failed": [], "files": [], "notes": [] });

    let repair = live_poll(
        &project,
        &["--reply", id(&event), "done", "--data", &claim.to_string(), "--then-poll"],
    )
    .json();
    assert_eq!(repair["repair"]["failures"][0]["entryId"], "e1");
    assert!(!repair.to_string().contains("hire"));

    let data = agent_applies(&project, "e1");
    live_poll(&project, &["--reply", id(&repair), "done", "--data", &data]).exits(DONE);
    assert_eq!(apply.join().unwrap()["repair"]["status"], "repaired");
    assert!(staged(&project).is_empty());
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn an_agents_late_reply_erases_nothing() {
    let project = shop();
    stage(&project, &[&[plain()], &[from_nowhere()]]);
    let host = Host::start(&project, &[("IMPECCABLE_LIVE_APPLY_EVENT_HARD_TIMEOUT_MS", "3000")]);
    let apply = host.apply();
    let event = live_poll(&project, &[]).json();
    apply.join().unwrap();

    let data = agent_applies(&project, "e2");
    live_poll(&project, &["--reply", id(&event), "done", "--data", &data])
        .exits(1)
        .says("no longer waits");
    assert!(project.read("index.html").contains("By post"));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn its_own_options_stand_anywhere_and_reach_the_agents_next_call() {
    let project = shop();
    stage(&project, &[&[from_nowhere()], &[plain()]]);
    let host = Host::start(&project, &[("IMPECCABLE_LIVE_APPLY_EVENT_SOFT_DEADLINE_MS", "3000")]);
    let _apply = host.apply();

    let arguments = [
        "--fallback-timeout=600",
        "--fallback=x",
        "--timeout=60000",
        "--check",
        "--fallback",
        "sleep 600",
    ];
    let event = live_poll(&project, &arguments).exits(DONE).json();

    let reason = event["copyback"]["refused"][0]["reason"].as_str().unwrap();
    assert!(reason.ends_with("the fallback ran out of time"), "{reason}");
    let again = " copyback live-poll --check --fallback 'sleep 600' --fallback-timeout 600 --reply";
    assert!(event["_instructions"].as_str().unwrap().contains(again), "{}", event["_instructions"]);
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn the_agents_evidence_has_no_token() {
    let project = shop();
    let host = Host::start(&project, &[]);
    let script = format!("<script src=\"/live.js?token={}\" title=\"From a server\">", host.token);
    project.edit("index.html", "</body>", &format!("{script}</script></body>"));
    stage(&project, &[&[from_nowhere()]]);
    let _apply = host.apply();

    let run = live_poll(&project, &[]).exits(DONE);

    let evidence = fs::read_to_string(run.json()["evidencePath"].as_str().unwrap()).unwrap();
    assert!(evidence.contains("live.js?token=TOKEN"), "{evidence}");
    assert!([evidence, run.stdout, run.stderr].iter().all(|text| !text.contains(&host.token)));
}
