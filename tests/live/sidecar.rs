//! `copyback live`

use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::common::{DONE, FAULT, Project};
use crate::host::{Host, Running, edit, stage, staged, until};
use crate::{PAGE, from_nowhere, list, page_after, plain, shop, with_entity};

/// Asserts that the host neither asked for a repair nor rolled back, and gives its failed entries.
#[track_caller]
fn failed(result: &Value) -> Vec<&str> {
    assert!(result["repair"].is_null() && result["rolledBackFiles"][0].is_null(), "{result}");
    result["failed"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect()
}

/// A fallback that says when it has started, and answers once the file `go` exists.
fn gated_fallback(answer: &Value) -> String {
    format!("cat > asked; until [ -e go ]; do sleep 0.05; done; echo '{answer}'")
}

#[test]
fn a_root_that_is_missing_is_a_fault() {
    shop().run(&["live", "--root", "nowhere"]).exits(FAULT).says("nowhere");
}

#[test]
fn it_waits_for_the_host_and_ends_on_ctrl_c() {
    let project = shop();
    let mut live = Running::live(&project, &[]);
    live.says("Waiting for Impeccable");
    live.interrupt();
    assert_eq!(live.status(), Some(DONE));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn the_notes_of_an_edit_that_is_written_after_the_apply_are_printed() {
    // The host does not search JSON.
    let shop = r#"{ "name": "Pots & trays", "stock": { "Pots & trays": 3 } }"#;
    let app = "import shop from '../shop.json';
        export default () => <main><h1>{shop.name}</h1><p>{shop.stock[shop.name]}</p></main>;";
    let project = Project::new(&[("src/App.jsx", app), ("shop.json", shop)]);
    stage(&project, &[&[edit("body>div#root>main>h1", "Pots & trays", "Pots & tubs")]]);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &[]);
    host.apply().join().unwrap();
    let printed = live.says(" ms");
    assert!(printed.contains("note: \"Pots & trays\" was renamed at shop.json:1"), "{printed}");
    assert!(printed.contains("after the Apply"), "{printed}");
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn each_entry_of_a_chunked_apply_meets_its_fate() {
    let project = shop();
    stage(&project, &[&[from_nowhere()], &list(), &[with_entity()], &[plain()]]);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &[]);

    assert_eq!(failed(&host.apply().join().unwrap()), ["e1", "e3"]);

    let printed = live.says("The page counts 1 edit as failed");
    assert!(printed.contains("refused  \"From a server\" → \"By post\": "));
    assert!(printed.contains("applied  \"Seeds\" → \"Bulbs\"\n"));
    assert!(printed.contains("for hire\": after the Apply, as Impeccable's check would not find"));
    assert_eq!(
        project.read("index.html"),
        page_after(&[list(), vec![plain(), with_entity()]].concat())
    );
    assert_eq!(staged(&project), ["e1"]);
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn an_entry_whose_last_piece_fails_leaves_no_trace() {
    let project = shop();
    stage(&project, &[&[plain()], &[list(), vec![from_nowhere()]].concat()]);
    let host = Host::start(&project, &[]);
    let _live = Running::live(&project, &[]);
    assert_eq!(failed(&host.apply().join().unwrap()), ["e2"]);
    assert_eq!(project.read("index.html"), page_after(&[plain()]));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn an_edit_that_the_host_would_take_for_a_refused_one_is_written_later() {
    let project = shop();
    stage(&project, &[&[plain()], &[edit("body>h1:nth-of-type(2)", "From a server", "Bulbs")]]);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &[]);
    assert_eq!(failed(&host.apply().join().unwrap()), ["e1", "e2"]);
    live.says("would confuse it with another edit");
    assert_eq!(project.read("index.html"), page_after(&[plain()]));
    assert_eq!(staged(&project), ["e2"]);
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn a_deferred_entry_is_placed_by_neighbours_that_have_changed_since() {
    let page = "<body>\n<h1>Seeds</h1>\n<p>Pots &amp; trays for sale</p>\n</body>\n";
    let project = Project::new(&[("index.html", page)]);
    let mut first = with_entity();
    first["nearbyEditableTexts"] = json!([{ "ref": plain()["ref"], "tag": "h1", "text": "Seeds" }]);
    stage(&project, &[&[first], &[plain()]]);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &[]);
    assert_eq!(failed(&host.apply().join().unwrap()), ["e1"]);
    live.says("The page counts 1 edit as failed");
    assert_eq!(project.read("index.html"), page.replace("Seeds", "Bulbs").replace("sale", "hire"));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn an_edit_that_the_source_already_has_is_cleared() {
    let project = Project::new(&[("index.html", &page_after(&[plain()]))]);
    stage(&project, &[&[plain()]]);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &[]);
    failed(&host.apply().join().unwrap());
    live.says("applied");
    assert_eq!(project.read("index.html"), page_after(&[plain()]));
    assert!(staged(&project).is_empty());
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn it_follows_a_restarted_host_from_a_subfolder_and_past_a_proxy() {
    let project = shop();
    project.write("src/empty.js", "");
    stage(&project, &[&[plain()]]);
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = project.command(&["live"]);
    for name in ["http_proxy", "HTTP_PROXY", "ALL_PROXY"] {
        command.env(name, format!("http://{}", proxy.local_addr().unwrap()));
    }
    command.env_remove("no_proxy").env_remove("NO_PROXY").current_dir(project.path("src"));
    let first = Host::start(&project, &[]);
    let live = Running::start(&mut command);
    live.says("Connected");
    drop(first);
    live.says("Waiting");

    let second = Host::start(&project, &[]);
    assert!(failed(&second.apply().join().unwrap()).is_empty());
    assert_eq!(project.read("index.html"), page_after(&[plain()]));
    proxy.set_nonblocking(true).unwrap();
    assert_eq!(proxy.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn it_takes_an_event_whose_lease_has_lapsed() {
    let project = shop();
    stage(&project, &[&[plain()]]);
    let host = Host::start(&project, &[]);
    let apply = host.apply();
    assert_eq!(host.get("poll", "leaseMs=500")["type"], "manual_edit_apply");
    let _live = Running::live(&project, &[]);
    assert!(failed(&apply.join().unwrap()).is_empty());
    assert_eq!(project.read("index.html"), page_after(&[plain()]));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn a_repair_applies_nothing_twice_and_pending_keeps_the_result() {
    let project = shop();
    project.write("package.json", r#"{"scripts":{"impeccable:manual-edit-validate":"exit 1"}}"#);
    let append = edit("body>h1", "Seeds", "Seeds and more");
    stage(&project, &[std::slice::from_ref(&append), &[with_entity()], &[from_nowhere()]]);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &[]);

    assert_eq!(host.apply().join().unwrap()["needsManualDecision"], true);
    assert!(live.says("copyback apply --pending").contains("manual_edit_validation_failed"));
    assert_eq!(project.read("index.html"), page_after(std::slice::from_ref(&append)));

    project.run(&["apply", "--pending"]).says("unfinished Apply");
    project.write("package.json", "{}");
    // The next Apply starts by rolling back whatever the last one has left open.
    failed(&host.apply().join().unwrap());
    assert_eq!(project.read("index.html"), page_after(&[append, with_entity()]));
    assert_eq!(staged(&project), ["e3"]);
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn ctrl_c_finishes_the_apply_in_hand() {
    let project = shop();
    stage(&project, &[&[from_nowhere()], &list(), &[with_entity()]]);
    let host = Host::start(&project, &[]);
    let mut live =
        Running::live(&project, &["--fallback", &gated_fallback(&json!({ "edits": [] }))]);
    let apply = host.apply();
    until("the fallback", || project.path("asked").exists().then_some(()));
    live.interrupt();
    project.write("go", "");

    assert_eq!(live.status(), Some(DONE));
    assert_eq!(failed(&apply.join().unwrap()), ["e1", "e3"]);
    assert_eq!(project.read("index.html"), page_after(&[list(), vec![with_entity()]].concat()));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn a_fallback_that_hangs_is_cut_off_before_the_deadline() {
    let project = shop();
    stage(&project, &[&[from_nowhere()], &[plain()]]);
    let host = Host::start(&project, &[("IMPECCABLE_LIVE_APPLY_EVENT_SOFT_DEADLINE_MS", "1500")]);
    let live = Running::live(&project, &["--fallback", "sleep 600", "--fallback-timeout", "600"]);
    assert_eq!(failed(&host.apply().join().unwrap()), ["e1"]);
    live.says("applied  \"Seeds\"");
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn a_late_reply_is_not_sent() {
    let project = shop();
    stage(&project, &[&[from_nowhere()], &[plain()], &[with_entity()]]);
    let host = Host::start(&project, &[("IMPECCABLE_LIVE_APPLY_EVENT_HARD_TIMEOUT_MS", "3000")]);
    let live = Running::live(&project, &["--fallback", &gated_fallback(&json!({ "edits": [] }))]);
    live.says("Connected");
    assert_eq!(host.apply().join().unwrap()["rolledBackFiles"], json!(["index.html"]));
    let by_hand = PAGE.replace("Dill", "Anise");
    project.write("index.html", &by_hand);
    project.write("go", "");

    assert!(live.says("did not finish this Apply").contains("none was sent"));
    assert_eq!(project.read("index.html"), by_hand);
    assert_eq!(staged(&project), ["e1", "e2", "e3"]);
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn only_refused_entries_reach_the_fallback_and_the_token_reaches_nothing() {
    let project = shop();
    let host = Host::start(&project, &[]);
    let script =
        format!("<script src=\"http://localhost:1/live.js?token={}\"></script>", host.token);
    project
        .write("index.html", PAGE.replace("</body>", &format!("<aside></aside>{script}</body>")));
    let mut refused = from_nowhere();
    refused["container"] = json!({ "outerHTML": script });
    stage(&project, &[&[refused], &[with_entity()]]);
    let answer = json!({ "edits": [{ "file": "index.html", "search": "<aside>", "replace": "<aside>By post" }] });
    let live = Running::live(&project, &["--fallback", &format!("cat >> asked; echo '{answer}'")]);

    assert_eq!(failed(&host.apply().join().unwrap()), ["e2"]);

    let printed = live.says("The page counts 1 edit as failed");
    assert!(project.read("index.html").contains("<aside>By post</aside>"));
    let asked: Value = serde_json::from_str(&project.read("asked")).expect("one request");
    assert_eq!(asked["entry"]["id"], "e1");
    let mut files = project.files_with_state();
    files.retain(|path, _| path == "asked" || path.starts_with(".copyback/"));
    assert!(files.values().chain([&printed]).all(|text| !text.contains(&host.token)));
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn a_fallback_edit_that_the_host_cannot_see_is_written_later() {
    let project = shop();
    project.write("api/texts.json", r#"["From a server"]"#);
    stage(&project, &[&[from_nowhere()]]);
    let host = Host::start(&project, &[]);
    let answer = json!({ "edits": [{ "file": "api/texts.json", "search": "From a server", "replace": "By post" }] });
    let live = Running::live(&project, &["--fallback", &format!("cat >> asked; echo '{answer}'")]);
    assert_eq!(failed(&host.apply().join().unwrap()), ["e1"]);
    live.says("The page counts 1 edit as failed");
    // Once during the Apply and once after it, and never to work round the host's check.
    assert_eq!(project.read("asked").matches(r#""attempt":1,"#).count(), 2);
    assert!(!project.read("asked").contains(r#""attempt":2,"#));
    assert_eq!(project.read("api/texts.json"), r#"["By post"]"#);
    assert!(staged(&project).is_empty());
}

/// Declares a language server to which each line with "Bad" is an error. It counts its starts.
fn declare_server(project: &Project) {
    let server = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/scripted-server.js");
    let command = json!(["sh", "-c", "echo >> starts.out; exec node \"$0\" pull", server]);
    project.write(
        "copyback.toml",
        format!("[[check]]\nid = 'words'\nextensions = ['html']\nserver = {command}"),
    );
    project.write(".gitignore", "*.out\n");
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn one_language_server_checks_every_apply() {
    let project = shop();
    declare_server(&project);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &["--check"]);

    stage(&project, &[&list()]);
    assert!(failed(&host.apply().join().unwrap()).is_empty());
    live.says("applied  \"Basil\"");
    stage(&project, &[&[edit("body>h1", "Seeds", "Bad seeds")], &[with_entity()]]);
    assert_eq!(failed(&host.apply().join().unwrap()), ["e1", "e2"]);

    assert!(live.says("The page counts 1 edit").contains("the check \"words\" found 1 error"));
    assert_eq!(project.read("index.html"), page_after(&[list(), vec![with_entity()]].concat()));
    assert_eq!(staged(&project), ["e1"]);
    assert_eq!(project.read("starts.out"), "\n");
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn an_entry_that_fails_a_check_goes_to_the_fallback() {
    let project = shop();
    project.write("expected.html", "<h1>Seeds</h1>");
    let check = "['grep', '-qFf', 'expected.html', 'index.html']";
    project.write("copyback.toml", format!("[[check]]\nid = 'heading'\ncommand = {check}"));
    stage(&project, &[&list(), &[plain()]]);
    let host = Host::start(&project, &[]);
    let rename = |file| json!({ "file": file, "search": "Seeds", "replace": "Bulbs" });
    let answer = json!({ "edits": [rename("index.html"), rename("expected.html")] });
    let _live = Running::live(&project, &["--check", "--fallback", &format!("echo '{answer}'")]);

    assert!(failed(&host.apply().join().unwrap()).is_empty());
    assert_eq!(project.read("index.html"), page_after(&[list(), vec![plain()]].concat()));
    assert_eq!(project.read("expected.html"), "<h1>Bulbs</h1>");
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn a_fault_declines_the_apply_and_the_next_one_is_answered() {
    let project = shop();
    project.write("copyback.toml", "[[check");
    stage(&project, &[&list(), &[plain()]]);
    let host = Host::start(&project, &[]);
    let _live = Running::live(&project, &["--check"]);

    let result = host.apply().join().unwrap();
    assert_eq!(failed(&result), ["e1", "e2"]);
    assert!(result["failed"][1]["reason"].as_str().unwrap().contains("copyback.toml"));
    assert_eq!(project.read("index.html"), PAGE);
    project.write("copyback.toml", "");
    assert!(failed(&host.apply().join().unwrap()).is_empty());
}

/// The host joins the first Save's old text, a part of the run, to the second's whole new text.
#[test]
#[ignore = "needs the host from tests/tools"]
fn a_corrupt_second_save_freezes_no_value() {
    let app = "export default ({ count }) => <p>Just {count} left <i>now</i></p>;\n";
    let project = Project::new(&[("src/App.jsx", app)]);
    let mut op = edit("body>div#root>p>span", "Just ", "Hurry! Only 9 left ");
    op["leaf"] = json!({ "tagName": "span", "originalText": "Only 9 left " });
    let parent = "body>div#root:nth-of-type(1)>p:nth-of-type(1)";
    op["restore"] = json!({ "kind": "mixedTextNode", "parentRef": parent, "textIndex": 0 });
    stage(&project, &[&[op]]);
    let host = Host::start(&project, &[]);
    let live = Running::live(&project, &[]);

    assert_eq!(failed(&host.apply().join().unwrap()), ["e1"]);
    let refused = live.says("Hurry!").contains("refused");
    let right = if refused { app.to_owned() } else { app.replace("Just", "Hurry! Only") };
    assert_eq!(project.read("src/App.jsx"), right);
}
