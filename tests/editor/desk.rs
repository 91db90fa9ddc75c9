//! Verdicts and saves, in a project that stays open while others change it.

use serde_json::{Value, json};

use crate::client::{Editor, save, view};
use crate::common::{DONE, Project, wait_until};
use crate::proxy::Site;

fn verdict(editor: &Editor, text: &str) -> Value {
    editor.ask("verdicts", json!({ "view": view(&[text]), "texts": [0] }))[0].take()
}

#[test]
fn a_verdict_follows_changes_that_others_make() {
    let project = Project::new(&[("index.html", "<p>Tea</p>")]);
    let editor = Editor::start(&project, &[]);
    assert_eq!(verdict(&editor, "Tea")["place"], json!({ "file": "index.html", "line": 1 }));
    assert_eq!(verdict(&editor, "Chai")["state"], "locked");

    let page = r#"<p></p><script type="module" src="new/menu.js"></script>"#;
    project.write("index.html", page);
    project.write("new/menu.js", "document.querySelector('p').textContent = 'Chai';");
    wait_until(|| verdict(&editor, "Chai")["place"]["file"] == "new/menu.js");
    // The new folder is watched too.
    project.edit("new/menu.js", "document", "\ndocument");
    wait_until(|| verdict(&editor, "Chai")["place"]["line"] == 2);
}

#[test]
fn a_stale_page_may_not_edit_a_twin() {
    let project = Project::new(&[("index.html", "<p>Sold out</p><p>Sold out</p><p>Tea</p>")]);
    let editor = Editor::start(&project, &[]);
    let mut stale = view(&["Sold out", "Sold out", "Tea"]);
    stale["since"] = json!(stale["since"].as_u64().unwrap() - 60_000);

    assert_eq!(editor.ask("save", save(&stale, 1, "Two left"))["reason"]["code"], "changed");
    assert_eq!(editor.ask("save", save(&stale, 2, "Chai"))["state"], "saved");
    assert_eq!(editor.ask("save", save(&stale, 1, "Two left"))["reason"]["code"], "changed");
    assert_eq!(project.read("index.html"), "<p>Sold out</p><p>Sold out</p><p>Chai</p>");
}

#[test]
fn the_editors_own_writes_leave_a_page_fresh() {
    let project = Project::new(&[("index.html", "<p>Sold out</p><p>Sold out</p><p>Tea</p>")]);
    let editor = Editor::start(&project, &[]);
    let mut page = view(&["Sold out", "Sold out", "Tea"]);
    editor.ask("save", save(&page, 2, "Chai"));
    page["texts"][2]["text"] = json!("Chai");
    editor.ask("save", save(&page, 1, "Two left"));
    assert_eq!(project.read("index.html"), "<p>Sold out</p><p>Two left</p><p>Chai</p>");
}

#[test]
fn a_dev_builds_source_position_tells_twins_apart() {
    let project = Project::new(&[("One.svelte", "<p>Tea</p>"), ("Two.svelte", "<p>Tea</p>")]);
    let site = Site::answering("");
    let editor = Editor::start(&project, &[&site.url()]);
    assert_eq!(verdict(&editor, "Tea")["places"].as_array().unwrap().len(), 2);
    let mut page = view(&["Tea"]);
    page["elements"][1]["hint"] = json!({ "file": "/srv/shop/Two.svelte", "start": [1, 1] });
    assert_eq!(editor.ask("save", save(&page, 0, "Chai"))["files"], json!(["Two.svelte"]));
}

#[test]
fn only_the_rename_that_was_reviewed_is_written() {
    let project = Project::new(&[("index.html", "<p>Acme tea</p>")]);
    let editor = Editor::start(&project, &[]);
    let reviewed = || {
        let offer = editor.ask("renaming", json!({ "old": "Acme", "new": "Zenith" }));
        json!({ "old": "Acme", "new": "Zenith", "digest": offer["digest"] })
    };
    let outdated = reviewed();
    project.write("about.html", "<p>Acme</p>");
    assert_eq!(editor.post("rename", &outdated).status, 409);
    assert_eq!(project.read("index.html"), "<p>Acme tea</p>");

    editor.ask("rename", reviewed());
    assert_eq!(
        project.read("index.html") + &project.read("about.html"),
        "<p>Zenith tea</p><p>Zenith</p>"
    );
}

#[test]
fn a_save_that_comes_twice_is_written_once() {
    let project = Project::new(&[("index.html", "<p>Go</p>")]);
    let editor = Editor::start(&project, &[]);
    let message = save(&view(&["Go"]), 0, "Go Go");
    assert_eq!(editor.ask("save", message.clone()), editor.ask("save", message.clone()));
    assert_eq!(editor.ask("follow", json!({ "job": message["job"] }))["state"], "saved");
    assert_eq!(project.read("index.html"), "<p>Go Go</p>");
}

#[test]
fn what_is_refused_outlasts_a_restart_and_is_a_batch_for_apply() {
    let project = Project::new(&[("index.html", "<!-- @generated --><p>Tea</p>")]);
    for new in ["Mate", "Chai"] {
        let refused = Editor::start(&project, &[]).ask("save", save(&view(&["Tea"]), 0, new));
        assert_eq!(refused["reason"]["code"], "generated");
    }
    let editor = Editor::start(&project, &[]);
    let wishes = editor.ask("changes", json!({}))["wishes"].take();
    assert_eq!(wishes.as_array().unwrap().len(), 1);
    assert_eq!(wishes[0]["words"], json!([{ "old": "Tea", "new": "Chai" }]));

    project.edit("index.html", "<!-- @generated -->", "");
    project.apply(&editor.ask("batch", json!({})), &[]).exits(DONE);
    assert_eq!(project.read("index.html"), "<p>Chai</p>");
    editor.ask("discard", json!({ "id": wishes[0]["id"] }));
    assert_eq!(editor.ask("changes", json!({}))["wishes"], json!([]));
}

#[test]
#[cfg(unix)]
fn checks_and_the_fallback_work_as_for_apply() {
    let check = "[[check]]\nid = 'a'\ncommand = ['sh', '-c', '! grep Bad index.html']\nsources = ['index.html']";
    let files = [("index.html", "<p>Tea</p>"), ("copyback.toml", check), ("menu.html", "Kuchen")];
    let project = Project::new(&files);
    let fallback = r#"grep -q Cake && echo '{"edits":[{"file":"menu.html","search":"Kuchen","replace":"Pie"}]}'"#;
    let editor = Editor::start(&project, &["--check", "--fallback", fallback]);

    assert_eq!(
        editor.ask("save", save(&view(&["Tea"]), 0, "Bad"))["reason"]["code"],
        "check_failed"
    );
    assert_ne!(verdict(&editor, "Cake")["state"], "locked");
    assert_eq!(editor.ask("save", save(&view(&["Cake"]), 0, "Pie"))["files"], json!(["menu.html"]));
    assert_eq!(project.read("index.html"), "<p>Tea</p>");
}
