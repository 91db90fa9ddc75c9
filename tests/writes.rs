//! The lock, the journal, `log`, `undo`, and entries that are delivered twice.

mod common;

use common::{DONE, FAULT, Project, REFUSED, Run, entry, event, event_of, op};
use serde_json::{Value, json};

const PAGE: &str = "<body>\n<h1>Tea</h1>\n<p>Go</p>\n<h2>Hours</h2>\n</body>\n";

fn page() -> Project {
    Project::new(&[("index.html", PAGE)])
}

fn retitle() -> Value {
    event(&[("body>h1", "Tea", "Chai")])
}

fn log(project: &Project) -> Vec<Value> {
    project.run(&["log", "--json"]).exits(DONE).json()["writes"].as_array().unwrap().clone()
}

#[test]
fn undo_walks_back_through_the_log() {
    let project = page();
    project.run(&["log"]).exits(DONE).says("nothing");
    project.apply(&retitle(), &[]).exits(DONE);
    project.apply(&event(&[("body>h2", "Hours", "Times")]), &[]).exits(DONE);
    project.run(&["log"]).exits(DONE).says("index.html").says(r#""Tea" → "Chai""#);

    project.run(&["undo"]).exits(DONE).says("write 2");
    assert_eq!(project.read("index.html"), PAGE.replace("Tea", "Chai"));
    project.run(&["undo"]).exits(DONE).says("write 1");
    assert_eq!(project.read("index.html"), PAGE);
    project.run(&["undo"]).exits(REFUSED).says("nothing to undo");
    project.run(&["undo", "1"]).exits(REFUSED).says("already undone");
    project.run(&["undo", "9"]).exits(FAULT).says("no write 9");

    project.run(&["undo", "4"]).exits(DONE);
    assert_eq!(project.read("index.html"), PAGE.replace("Tea", "Chai"));
    let undone: Vec<_> = log(&project).iter().map(|write| write["undone"] == true).collect();
    assert_eq!(undone, [false, true, false, true, false]);
}

#[test]
fn undo_keeps_later_edits_to_other_lines() {
    let project = page();
    project.apply(&retitle(), &[]).exits(DONE);
    project.apply(&event(&[("body>p", "Go", "Stop")]), &[]).exits(DONE);
    project.edit("index.html", "<body>", "<!doctype html>\n<body>");
    project.run(&["undo", "1"]).exits(DONE);
    assert_eq!(
        project.read("index.html"),
        format!("<!doctype html>\n{}", PAGE.replace("Go", "Stop"))
    );
}

#[test]
fn undo_never_takes_a_pasted_copy_for_its_own_line() {
    let project = Project::new(&[("index.html", "<body>\n<p>One</p>\n</body>\n")]);
    project.run(&["edit", "One", "Uno"]).exits(DONE);
    project.edit("index.html", "<p>Uno</p>", "<p>Uno</p>\n<p>Eins</p>");
    let before = project.files();
    project.run(&["undo"]).exits(REFUSED).says("index.html:3");
    assert_eq!(project.files(), before);
}

#[test]
fn each_edit_of_a_write_is_undone_and_redone_by_itself() {
    let page = "<ul><li>Tea</li><li>Go</li><li>Hours</li></ul>";
    let project = Project::new(&[("index.html", page)]);
    let edits = [
        ("body>ul>li", "Tea", "Chai latte"),
        ("body>ul>li:nth-of-type(2)", "Go", ""),
        ("body>ul>li:nth-of-type(3)", "Hours", "Times"),
    ];
    project.apply(&event(&edits), &[]).exits(DONE);
    for (args, items) in [
        (&["undo", "1.1"][..], ["Tea", "", "Times"]),
        (&["undo", "1.2"], ["Tea", "Go", "Times"]),
        (&["undo", "--redo", "1.1"], ["Chai latte", "Go", "Times"]),
        (&["edit", "Go", "Stop"], ["Chai latte", "Stop", "Times"]),
        (&["undo", "1"], ["Tea", "Stop", "Hours"]),
        (&["undo"], ["Tea", "Go", "Hours"]),
        (&["undo", "--redo", "1.3"], ["Tea", "Go", "Times"]),
    ] {
        project.run(args).exits(DONE);
        let page = format!("<ul><li>{}</li></ul>", items.join("</li><li>"));
        assert_eq!(project.read("index.html"), page, "{args:?}");
    }
    project.run(&["undo", "1.1"]).exits(REFUSED).says("already undone");
    project.run(&["undo", "--redo", "1.3"]).exits(REFUSED).says("not undone");
    project.run(&["undo", "1.4"]).exits(FAULT).says("no edit 1.4");
}

#[test]
fn an_edit_that_was_typed_over_waits_for_the_later_one() {
    let project = page();
    project.run(&["edit", "Tea", "Chai"]).exits(DONE);
    project.run(&["edit", "Chai", "Mate"]).exits(DONE);
    project.run(&["undo", "1.1"]).exits(REFUSED).says("index.html:2");
    project.run(&["undo", "2.1"]).exits(DONE);
    project.run(&["undo", "1.1"]).exits(DONE);
    assert_eq!(project.read("index.html"), PAGE);
}

#[test]
fn entries_that_changed_the_same_words_are_one_edit() {
    let app =
        "const name = 'Tea';\nexport default () => <main><h1>{name}</h1><p>{name}</p></main>;";
    let project = Project::new(&[("src/App.jsx", app)]);
    let edits = [("body>div#root>main>h1", "Tea", "Chai"), ("body>div#root>main>p", "Tea", "Chai")];
    project.apply(&event(&edits), &[]).exits(DONE);
    assert_eq!(log(&project)[0]["changes"][0]["entries"], json!(["e1", "e2"]));
}

#[test]
fn the_log_has_each_edit_in_full() {
    let long = "A text that goes on for much longer than the sixty characters of a message";
    let project = page();
    project.apply(&event(&[("body>h1", "Tea", long), ("body>p", "Go", "Stop")]), &[]).exits(DONE);
    project.run(&["undo", "1.2"]).exits(DONE);
    project.run(&["log"]).exits(DONE).says(long).says("1.2  index.html (undone)").says("on /");
    let diff = "--- a/index.html\n+++ b/index.html\n@@ -3,1 +3,1 @@\n-<p>Go</p>\n+<p>Stop</p>\n";
    project.run(&["log", "--diff"]).exits(DONE).says(diff);
    let change = &log(&project)[1]["changes"][1];
    assert_eq!(change["words"], json!([{ "old": "Go", "new": "Stop" }]));
    assert_eq!((&change["diff"], &change["undone"]), (&json!(diff), &json!(true)));
}

#[test]
fn the_log_names_an_interrupted_write() {
    let project = page();
    project.apply(&retitle(), &[]).exits(DONE);
    // What a kill after the rename leaves.
    project.write(".copyback/pending.json", project.read(".copyback/writes/1.json"));
    project.write(".copyback/journal.jsonl", "");
    let run = project.run(&["log"]).exits(DONE).says("interrupted").says("Chai");
    assert!(!run.stderr.contains("nothing"), "{run:?}");
    assert_eq!(project.run(&["log", "--json"]).json()["unfinished"]["id"], 1);
}

#[test]
fn a_typed_control_character_is_never_written() {
    let project = page();
    for new in ["T\u{0}ea", "Tea\u{1b}[2J", "Tea\u{c}", "Tea\u{7f}", "Tea\u{9b}"] {
        let result = project.apply(&event(&[("body>h1", "Tea", new)]), &[]).exits(REFUSED).json();
        assert_eq!(result["failed"][0]["code"], "invalid_op");
    }
    assert_eq!(project.read("index.html"), PAGE);
    project.apply(&event(&[("body>h1", "Tea", "Tea\tand\nmilk")]), &[]).exits(DONE);
}

#[test]
fn undo_changes_no_file_if_its_own_line_was_edited_in_one() {
    let (project, event) = Project::with_two_file_entry();
    project.apply(&event, &[]).exits(DONE);
    project.edit(
        "src/data/text.js",
        "export const motto = 'Always",
        "\nexport const motto = 'Never",
    );
    let before = project.files();
    project.run(&["undo"]).exits(REFUSED).says("src/data/text.js:2");
    assert_eq!(project.files(), before);
}

#[test]
fn undo_restores_a_file_as_it_was_saved() {
    let saved = format!("\u{feff}{}", PAGE.trim_end().replace('\n', "\r\n"));
    let project = Project::new(&[("страница/index.html", &saved)]);
    project.apply(&retitle(), &["--root", "страница"]).exits(DONE);
    project.run(&["undo", "--root", "страница"]).exits(DONE);
    assert_eq!(project.read("страница/index.html"), saved);
}

#[test]
fn an_entry_delivered_twice_is_written_once_until_it_is_undone() {
    let project = page();
    let append = event(&[("body>p", "Go", "Go Go"), ("body>h1", "Tea", "Chai")]);
    project.apply(&append, &[]).exits(DONE);
    project.edit("index.html", "Chai", "Mate");
    let written = project.files();
    for options in [&[][..], &["--dry-run"]] {
        let result = project.apply(&append, options).json();
        assert_eq!((&result["appliedEntryIds"], &result["files"]), (&json!(["e1"]), &json!([])));
        assert_eq!(result["notes"][0], "entry e1 was applied before");
    }
    assert_eq!((project.files(), log(&project).len()), (written.clone(), 1));

    project.edit("index.html", "Mate", "Chai");
    project.run(&["undo"]).exits(DONE);
    project.apply(&append, &[]).exits(DONE);
    assert_eq!(project.read("index.html"), PAGE.replace("Go", "Go Go").replace("Tea", "Chai"));
}

#[test]
fn an_entry_applies_again_after_a_checkout_of_the_old_text() {
    let project = page();
    for _ in 0..2 {
        project.write("index.html", PAGE);
        project.apply(&retitle(), &[]).exits(DONE);
        assert_eq!(project.read("index.html"), PAGE.replace("Tea", "Chai"));
    }
}

#[test]
fn twenty_at_once_all_land() {
    let page =
        |word: &str| (1..=20).map(|n| format!("<p>{word} number {n}.</p>\n")).collect::<String>();
    let project = Project::new(&[("index.html", &format!("<body>\n{}</body>", page("Old")))]);
    let start = |n| {
        let (old, new) = (format!("Old number {n}."), format!("New number {n}."));
        project.start_apply(&event(&[(&format!("body>p:nth-of-type({n})"), &old, &new)]), &[])
    };
    for child in (1..=20).map(start).collect::<Vec<_>>() {
        Run::from(child.wait_with_output().unwrap()).exits(DONE);
    }
    assert_eq!(project.read("index.html"), format!("<body>\n{}</body>", page("New")));
    assert_eq!((project.files().len(), log(&project).len()), (1, 20));
}

#[test]
fn the_journal_forgets_its_oldest_writes() {
    let project = page();
    project.apply(&retitle(), &[]).exits(DONE);
    let first = project.read(".copyback/journal.jsonl");
    let line = |id| first.replace("\"id\":1,", &format!("\"id\":{id},"));
    project.write(".copyback/journal.jsonl", (1..=1_000).map(line).collect::<String>());
    project.apply(&event(&[("body>p", "Go", "Stop")]), &[]).exits(DONE);
    let log = log(&project);
    assert_eq!((log.len(), &log[0]["id"]), (500, &json!(1_001)));
    assert_eq!(project.path(".copyback/writes").read_dir().unwrap().count(), 1);
    project.run(&["undo", "1"]).exits(FAULT);
}

#[test]
fn the_state_is_hidden_from_git_and_holds_no_token() {
    let tag = "<script src=\"http://localhost:8400/live.js?token=s3cret\"></script>";
    let page = format!("<body><h1>Tea</h1>{tag}</body>");
    let project = Project::new(&[("index.html", &page)]);
    project.apply(&retitle(), &[]).exits(DONE);
    assert_eq!(project.read(".copyback/.gitignore"), "*\n");
    for (path, text) in project.files_with_state() {
        assert_eq!(text.contains("s3cret"), path == "index.html", "{path}");
    }
    project.run(&["undo"]).exits(DONE);
    assert_eq!(project.read("index.html"), page);
}

#[test]
fn the_log_cannot_steer_a_terminal() {
    let project = page();
    project.apply(&retitle(), &[]).exits(DONE);
    project.edit(".copyback/journal.jsonl", "Chai", r"\u001b[2J\u009b");
    project.run(&["log"]).exits(DONE).says(r"\u{1b}[2J\u{9b}");
}

#[test]
fn a_torn_line_costs_the_journal_nothing_else() {
    let project = page();
    project.apply(&retitle(), &[]).exits(DONE);
    project.write(".copyback/journal.jsonl", project.read(".copyback/journal.jsonl") + "{\"versi");
    project.apply(&event(&[("body>p", "Go", "Stop")]), &[]).exits(DONE);
    assert_eq!(log(&project).len(), 2);
}

#[test]
fn a_journal_of_version_1_opens() {
    let project = Project::new(&[
        ("index.html", &PAGE.replace("Go", "Go Go")),
        (".copyback/journal.jsonl", include_str!("fixtures/version-1/journal.jsonl")),
        (".copyback/writes/1.json", include_str!("fixtures/version-1/write.json")),
    ]);
    project.apply(&event(&[("body>p", "Go", "Go Go")]), &[]).exits(DONE).says("applied before");
    project.run(&["undo"]).exits(DONE).says(r#""Go" → "Go Go""#);
    assert_eq!(project.read("index.html"), PAGE);
}

#[test]
fn a_journal_of_a_later_version_is_left_alone() {
    let project = page();
    project.write(".copyback/journal.jsonl", "{\"version\":3}\n");
    project.apply(&retitle(), &[]).exits(FAULT).says("version 3");
    assert_eq!(project.read("index.html"), PAGE);
}

#[test]
fn a_journal_cannot_lead_undo_out_of_the_source() {
    let written = PAGE.replace("Go", "Go Go");
    for (path, why) in [("../index.html", "outside the root"), (".git/config", "not a source file")]
    {
        let record = include_str!("fixtures/version-1/write.json").replace("index.html", path);
        let project = Project::new(&[
            ("index.html", &written),
            ("site/.git/config", &written),
            ("site/.copyback/journal.jsonl", include_str!("fixtures/version-1/journal.jsonl")),
            ("site/.copyback/writes/1.json", &record),
        ]);
        let before = project.files();
        project.run(&["undo", "--root", "site"]).exits(REFUSED).says(why);
        assert!(before.iter().all(|(path, text)| project.read(path) == *text));
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn set_mode(project: &Project, path: &str, mode: u32) {
        fs::set_permissions(project.path(path), Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn the_mode_is_kept() {
        for mode in [0o600, 0o666, 0o755] {
            let project = page();
            let mode_now = || project.path("index.html").metadata().unwrap().permissions().mode();
            set_mode(&project, "index.html", mode);
            project.apply(&retitle(), &[]).exits(DONE);
            assert_eq!(mode_now() & 0o7777, mode);
            project.run(&["undo"]).exits(DONE);
            assert_eq!(mode_now() & 0o7777, mode);
        }
    }

    #[test]
    fn a_read_only_file_fails_only_the_entry_that_needs_it() {
        let (project, event) = Project::with_two_file_entry();
        project.edit("src/App.jsx", "</main>", "<h2>Hours</h2></main>");
        set_mode(&project, "src/data/text.js", 0o444);
        let mut expected = project.files();
        expected
            .insert("src/App.jsx".into(), project.read("src/App.jsx").replace("Hours", "Times"));
        let other = entry("e2", &[op("body>div#root>main>h2", "Hours", "Times")]);
        let event = event_of(&[event["batch"]["entries"][0].clone(), other]);
        let result = project.apply(&event, &[]).exits(REFUSED).says("text.js is read-only").json();
        assert_eq!(result["appliedEntryIds"], json!(["e2"]));
        assert_eq!(result["failed"][0]["code"], "unwritable");
        assert_eq!(project.files(), expected);
    }

    #[test]
    fn a_read_only_folder_is_a_refusal() {
        let (project, event) = Project::with_two_file_entry();
        let before = project.files();
        set_mode(&project, "src/data", 0o555);
        let run = project.apply(&event, &[]);
        set_mode(&project, "src/data", 0o755);
        run.exits(REFUSED).says("text.js is in a read-only folder");
        assert_eq!(project.files(), before);
    }

    #[test]
    fn no_link_in_the_state_is_followed() {
        for (link, to) in
            [(".copyback", "."), (".copyback/pending.json", "notes.txt"), (".copyback/lock", "new")]
        {
            let (project, outside) = (page(), Project::new(&[("notes.txt", "mine")]));
            fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
            symlink(outside.path(to), project.path(link)).unwrap();
            let before = outside.files_with_state();
            project.apply(&retitle(), &[]).exits(FAULT).says("is a link");
            assert_eq!(outside.files_with_state(), before);
        }
    }
}

#[test]
fn the_wait_for_the_lock_ends_before_the_events_deadline() {
    let project = page();
    project.write(".copyback/lock", "");
    let lock = std::fs::File::open(project.path(".copyback/lock")).unwrap();
    lock.lock().unwrap();
    let mut event = retitle();
    event["deadlineMs"] = json!(100);
    assert_eq!(project.apply(&event, &[]).exits(REFUSED).json()["failed"][0]["code"], "busy");
    assert_eq!(project.read("index.html"), PAGE);

    event["deadlineMs"] = json!(120_000);
    let waiting = project.start_apply(&event, &[]);
    lock.unlock().unwrap();
    Run::from(waiting.wait_with_output().unwrap()).exits(DONE);
    assert_eq!(project.read("index.html"), PAGE.replace("Tea", "Chai"));
}
