//! `--fallback`, with scripted programs in place of a model.

#![cfg(unix)]

mod common;

use std::os::unix::fs::symlink;

use common::{DONE, Project, REFUSED, Run, event, is_alive, wait_until};
use serde_json::{Value, json};

const PAGE: &str = "<body>\n<h1>Tea</h1>\n<p id=\"note\"></p>\n<script src=\"note.js\"></script>\n\
                    <script src=\"http://localhost:8400/live.js?token=s3cret\"></script>\n</body>\n";
const SCRIPT: &str = "show(shout('Closed'), 'Closed');\n";

/// A project with a text that the engine cannot trace, and a folder for the program's own files.
struct Scene {
    project: Project,
    aside: Project,
}

impl Scene {
    /// The program gives these answers in turn, and keeps each request.
    fn answering(answers: &[Value]) -> Self {
        let aside = Project::new(&[("requests", "")]);
        (1..).zip(answers).for_each(|(n, answer)| aside.write(&n.to_string(), answer.to_string()));
        Self { project: Project::new(&[("index.html", PAGE), ("note.js", SCRIPT)]), aside }
    }

    fn apply(&self, event: &Value, options: &[&str]) -> Run {
        let folder = self.aside.root().display();
        let program = format!("cd '{folder}' && cat >> requests && cat $(($(wc -l < requests)))");
        self.project.apply(event, &[&["--fallback", &program], options].concat())
    }

    fn requests(&self) -> Vec<Value> {
        self.aside
            .read("requests")
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

fn untraceable() -> Value {
    event(&[("body>p#note", "Closed today", "Open")])
}

fn answer(file: &str, search: &str, replace: &str) -> Value {
    json!({ "edits": [{ "file": file, "search": search, "replace": replace }] })
}

fn good() -> Value {
    answer("note.js", "shout('Closed')", "'Open'")
}

#[test]
fn only_refused_entries_reach_it_and_its_write_is_like_any_other() {
    let scene = Scene::answering(&[good()]);
    let event = event(&[("body>p#note", "Closed today", "Open"), ("body>h1", "Tea", "Chai")]);
    let result = scene.apply(&event, &[]).exits(DONE).json();
    assert_eq!(result["appliedEntryIds"], json!(["e1", "e2"]));
    assert_eq!(result["files"], json!(["index.html", "note.js"]));
    assert_eq!(result["notes"], json!(["the fallback wrote entry e1 in note.js"]));
    assert_eq!(scene.project.read("note.js"), "show('Open', 'Closed');\n");

    scene.apply(&event, &[]).exits(DONE);
    let [request] = &scene.requests()[..] else { panic!("it must be asked once") };
    let expected = json!({
        "version": 1, "attempt": 1, "maxAttempts": 3, "feedback": null,
        "root": scene.project.root().canonicalize().unwrap(),
        "entry": event["batch"]["entries"][0],
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&request[key], value));
    assert!(request["refusal"]["code"].is_string() && request["refusal"]["reason"].is_string());
    let excerpt = json!({ "file": "note.js", "startLine": 1, "text": SCRIPT });
    assert!(request["excerpts"].as_array().unwrap().contains(&excerpt), "{request}");

    scene.project.run(&["undo"]).exits(DONE);
    assert_eq!(scene.project.read("note.js"), SCRIPT);
}

#[test]
fn each_failure_is_the_next_attempts_feedback() {
    let careless = answer("note.js", SCRIPT, "show('Open');\n");
    let scene =
        Scene::answering(&[json!("junk"), answer("note.js", "Closed", "Open"), careless, good()]);
    let check = "grep -q Closed note.js || { seq 3000; echo lost the key; exit 1; }";
    scene
        .project
        .write("copyback.toml", format!("[[check]]\nid = 'a'\ncommand = ['sh', '-c', '{check}']"));
    scene.apply(&untraceable(), &["--check", "--fallback-attempts", "4"]).exits(DONE);
    for (request, reason) in
        scene.requests()[1..].iter().zip(["not JSON", "more than once", "lost the key"])
    {
        let feedback = request["feedback"].as_str().unwrap();
        assert!(feedback.contains(reason) && feedback.chars().count() <= 2000, "{feedback}");
    }
    assert_eq!(scene.project.read("note.js"), "show('Open', 'Closed');\n");
}

#[test]
fn it_has_three_attempts_unless_it_gives_up() {
    for (answer, attempts, why) in [
        (answer("note.js", "absent", "Open"), 3, "does not occur"),
        (json!({ "edits": [] }), 1, "gave up"),
    ] {
        let scene = Scene::answering(&vec![answer; 4]);
        scene.apply(&untraceable(), &[]).exits(REFUSED).says(why);
        assert_eq!(scene.requests().len(), attempts);
    }
}

/// An answer that makes this edit beside a harmless one is rejected whole, and `why` is said.
#[track_caller]
fn assert_rejected(scene: &Scene, file: &str, replace: &str, why: &str) {
    let edits = json!({ "edits": [
        { "file": file, "search": "shout('Closed')", "replace": replace },
        { "file": "index.html", "search": "Tea", "replace": "Chai" },
    ] });
    scene.aside.write("requests", "");
    scene.aside.write("1", edits.to_string());
    let before = scene.project.files();
    let result = scene.apply(&untraceable(), &["--fallback-attempts", "1"]).exits(REFUSED).json();
    let reason = result["failed"][0]["reason"].as_str().unwrap();
    assert!(reason.split_once("the fallback").unwrap().1.contains(why), "{file}: {reason}");
    assert_eq!(scene.project.files(), before);
}

#[test]
fn its_edits_stay_in_the_root_and_out_of_the_settings() {
    let (scene, outside) = (Scene::answering(&[]), Project::new(&[("note.js", SCRIPT)]));
    let absolute = outside.path("note.js").display().to_string();
    let climbing = format!("../{}/note.js", outside.root().file_name().unwrap().display());
    symlink(outside.root(), scene.project.path("linked")).unwrap();
    for file in [&absolute, &climbing, "linked/note.js"] {
        assert_rejected(&scene, file, "'Open'", "outside the root");
    }
    assert_eq!(outside.read("note.js"), SCRIPT);

    symlink(".git/note.js", scene.project.path("hook.js")).unwrap();
    for file in [".git/note.js", "hook.js", ".impeccable/note.js", "package.json", "copyback.toml"]
    {
        scene.project.write(file, SCRIPT);
        assert_rejected(&scene, file, "'Open'", "not a source file");
    }
    assert_rejected(&scene, "new.js", "'Open'", "does not exist");
}

#[test]
fn its_edits_pass_the_guards_of_any_write() {
    let scene = Scene::answering(&[]);
    assert_rejected(&scene, "note.js", "'Ajar'", "new text");
    assert_rejected(&scene, "note.js", "'Open", "parse");
    assert_rejected(&scene, "note.js", "'<b contenteditable>Open</b>'", "contenteditable");
    scene.project.write("made.js", format!("// @generated\n{SCRIPT}"));
    assert_rejected(&scene, "made.js", "'Open'", "generated");
    scene.project.write(".gitignore", "dist\n");
    for file in ["dist/note.js", "node_modules/a/note.js", ".env"] {
        scene.project.write(file, SCRIPT);
        assert_rejected(&scene, file, "'Open'", file);
    }
}

#[test]
fn an_entry_that_broke_a_check_reaches_it_with_the_failure() {
    let scene = Scene::answering(&[json!({ "edits": [
        { "file": "index.html", "search": "Tea", "replace": "Chai" },
        { "file": "note.js", "search": "show", "replace": "/* Chai */ show" },
    ] })]);
    let check = "grep -q Tea index.html || grep -q Chai note.js || { echo the note lags; exit 1; }";
    let config = format!("[[check]]\nid = 'a'\ncommand = ['sh', '-c', '{check}']");
    scene.project.write("copyback.toml", config);
    let result =
        scene.apply(&event(&[("body>h1", "Tea", "Chai")]), &["--check"]).exits(DONE).json();
    assert_eq!(result["files"], json!(["index.html", "note.js"]));
    let refusal = &scene.requests()[0]["refusal"];
    assert_eq!(refusal["code"], "check_failed");
    assert!(refusal["reason"].as_str().unwrap().contains("the note lags"));
}

#[test]
fn it_sees_no_token_and_no_file_but_source() {
    let scene = Scene::answering(&[json!({})]);
    let secrets = [".env", ".impeccable/live/server.json", "ignored.js"];
    secrets.iter().for_each(|path| scene.project.write(path, "Closed today s3cret"));
    scene.project.write(".gitignore", "ignored.js");
    scene.aside.write("outside.js", "Closed today s3cret");
    let outside = scene.aside.path("outside.js").display().to_string();
    let files = secrets.into_iter().chain([outside.as_str(), "index.html"]);
    let matches: Vec<_> = files.map(|file| json!({ "file": file, "line": 1 })).collect();
    let mut event = untraceable();
    event["batch"]["candidates"] = json!([{ "entryId": "e1", "textMatches": matches }]);
    event["batch"]["entries"][0]["element"] = json!({ "outerHTML": PAGE });
    scene.apply(&event, &[]).exits(REFUSED);
    let requests = scene.aside.read("requests");
    assert!(
        !requests.contains("s3cret") && requests.matches("token=TOKEN").count() == 2,
        "{requests}"
    );
}

#[test]
fn a_program_that_hangs_crashes_or_prints_junk_fails_only_its_entry() {
    let scene = Scene::answering(&[good()]);
    let program = format!(
        "cd '{}'; case $(cat) in
           *Hang*) sleep 600 & echo $! > pid; wait;;
           *Crash*) echo out of credit >&2; exit 7;;
           *Junk*) head -c 9000000 /dev/zero | tr '\\0' '\\377';;
           *) cat 1;;
         esac",
        scene.aside.root().display()
    );
    let edits = ["Hang", "Crash", "Junk", "Open"].map(|new| ("body>p#note", "Closed today", new));
    let options = ["--fallback", &program, "--fallback-timeout", "5", "--fallback-attempts", "1"];
    let run = scene.project.apply(&event(&edits), &options).exits(REFUSED);
    let result = run.says("ran out of time").says("out of credit").says("not JSON").json();
    assert_eq!(result["appliedEntryIds"], json!(["e4"]));
    wait_until(|| !is_alive(&scene.aside.read("pid")));
}

#[test]
fn the_events_deadline_ends_it() {
    let mut event = untraceable();
    event["deadlineMs"] = json!(300);
    let options = ["--fallback", "sleep 20; exit 1"];
    Scene::answering(&[]).project.apply(&event, &options).exits(REFUSED).says("ran out of time");
}

#[test]
#[ignore = "needs Node"]
fn the_example_adapter_prompts_a_command_and_finds_its_edits() {
    let scene = Scene::answering(&[]);
    let tricky = answer("note.js", "shout('Closed')", "'Open' /* ]} */");
    scene
        .aside
        .write("reply", format!("Not {{\"edits\":[]}}, but:\n```json\n{tricky:#}\n```\nDone ]}}"));
    scene.aside.write(
        "llm",
        "cat > prompt; if grep -q 'not JSON' prompt; then cat reply; else echo Hm; fi",
    );
    let adapter = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/llm-fallback.mjs");
    let program = format!("cd '{}' && node '{adapter}' sh llm", scene.aside.root().display());
    scene.project.apply(&untraceable(), &["--fallback", &program]).exits(DONE);
    assert_eq!(scene.project.read("note.js"), "show('Open' /* ]} */, 'Closed');\n");
    let prompt = scene.aside.read("prompt");
    assert!(
        prompt.contains(r#""newText": "Open""#) && prompt.contains("shout('Closed')"),
        "{prompt}"
    );
}
