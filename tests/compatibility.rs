//! What programs and users had of release 0.1.0 keeps working. The fixtures are its own output.

mod common;

use std::fs;

use common::{CHECKOUT, DONE, FAULT, Project, REFUSED};
use copyback::{Batch, Code, Error, Failure, Outcome, Place, Plan, Status};
use serde_json::Value;

fn fixture(path: &str) -> String {
    fs::read_to_string(format!("{CHECKOUT}/tests/fixtures/release-0.1.0/{path}")).unwrap()
}

fn output(name: &str) -> Value {
    serde_json::from_str(&fixture(&format!("output/{name}.json"))).unwrap()
}

fn site() -> Project {
    Project::new(&[("index.html", &fixture("site/index.html"))])
}

/// The site after six writes: an event, two edits, two undos and the undo of an undo.
fn edited_site() -> Project {
    let project = Project::new(&[("index.html", &fixture("site/edited.html"))]);
    project.write(".copyback/journal.jsonl", fixture("state/journal.jsonl"));
    for name in (1..=6).map(|id| format!("writes/{id}.json")) {
        project.write(&format!(".copyback/{name}"), fixture(&format!("state/{name}")));
    }
    project
}

/// Asserts that `now` has all that `then` had. Sentences for people and times need only their type.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, at: &str) {
    const FREE: [&str; 10] = [
        "reason", "advice", "message", "label", "notes", "ms", "p50Ms", "p99Ms", "time", "copyback",
    ];
    match (now, then) {
        _ if FREE.iter().any(|key| at.ends_with(&format!(".{key}"))) => {
            assert_eq!(std::mem::discriminant(now), std::mem::discriminant(then), "{at}");
        }
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let now = now.get(key).unwrap_or_else(|| panic!("{at} lacks {key}"));
                assert_holds(now, then, &format!("{at}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter()
                .zip(then)
                .for_each(|(now, then)| assert_holds(now, then, &format!("{at}[]")));
        }
        _ => assert_eq!(now, then, "{at}"),
    }
}

#[test]
fn its_json_is_still_printed() {
    let (project, event) = (site(), fixture("event.json"));
    let page = fixture("site/index.html") + "<i>From a server</i>\n";
    for (name, args, input, status) in [
        ("explain", &["explain", "--json", "-"][..], &*event, REFUSED),
        ("survey", &["survey", "--json"], &page, DONE),
        ("apply", &["apply", "-"], &event, REFUSED),
        ("fault", &["apply", "-"], "{", FAULT),
    ] {
        assert_holds(
            &project.run_with_input(args, input).exits(status).json(),
            &output(name),
            name,
        );
    }
}

#[test]
#[cfg(unix)]
fn its_status_is_still_printed() {
    let config = "[[check]]\nid = 'a'\npurpose = 'It passes'\ncommand = ['true']";
    let project = Project::new(&[("copyback.toml", config)]);
    project.run(&["verify"]).exits(DONE);
    assert_holds(&project.run(&["status", "--json"]).json(), &output("status"), "status");
}

#[test]
fn its_recorded_case_runs_against_its_baseline() {
    let (case, baseline) = (fixture("case.toml"), fixture("output/corpus.json"));
    let project = Project::new(&[("case.toml", &case), ("baseline.json", &baseline)]);
    let run = project.run(&["corpus", "run", "case.toml", "--json", "--baseline", "baseline.json"]);
    assert_holds(&run.exits(DONE).json(), &output("corpus"), "corpus");
}

#[test]
fn its_journal_is_listed_replayed_undone_and_added_to() {
    let project = edited_site();
    assert_holds(&project.run(&["log", "--json"]).json(), &output("log"), "log");
    project.run(&["log"]).exits(DONE).says("and 1 more");
    project.run_with_input(&["apply", "-"], &fixture("event.json")).says("list was applied before");

    project.run(&["undo", "--redo", "3.1"]).exits(DONE);
    assert_eq!(project.read("index.html"), fixture("site/edited.html").replace("small", "big"));
    for id in [3, 2, 1] {
        project.run(&["undo"]).exits(DONE).says(&format!("undid write {id}"));
    }
    assert_eq!(project.read("index.html"), fixture("site/index.html"));
}

#[test]
fn its_interrupted_trial_is_taken_back() {
    let trial = fixture("state/writes/2.json").replace("\"trial\":false", "\"trial\":true");
    let project = Project::new(&[("index.html", &fixture("site/edited.html"))]);
    project.write(".copyback/pending.json", trial);
    project.run(&["undo"]).exits(DONE).says("taken back");
    assert_eq!(project.read("index.html"), fixture("site/edited.html").replace("Chai", "Tea"));
}

#[test]
fn its_flags_are_still_taken() {
    let nowhere = Project::new(&[]);
    for (command, flags) in fixture("output/flags.txt").lines().filter_map(|it| it.split_once(": "))
    {
        let args: Vec<&str> = ["help"].into_iter().chain(command.split(' ')).collect();
        let help = nowhere.run(&args).exits(DONE).stdout;
        let words: Vec<&str> = help.split([' ', ',', '=', '\n']).collect();
        assert!(flags.split(' ').all(|flag| words.contains(&flag)), "{flags} in {help}");
    }
}

#[test]
fn its_codes_keep_their_names() {
    use Code::*;
    let codes = [
        InvalidOp,
        NotFound,
        Ambiguous,
        Computed,
        Coupled,
        Typed,
        Conflict,
        Unspellable,
        Scaffolding,
        Unverified,
        Generated,
        Unreadable,
        Limit,
        Unwritable,
        Changed,
        CheckFailed,
        Unchecked,
        HostRejects,
        Busy,
    ];
    let names = "invalid_op not_found ambiguous computed coupled typed conflict unspellable \
                 scaffolding unverified generated unreadable limit unwritable changed check_failed \
                 unchecked host_rejects busy";
    assert_eq!(serde_json::json!(codes), Value::from_iter(names.split(' ')));
    assert!(codes.is_sorted());
}

#[test]
fn a_program_written_against_it_compiles_and_runs() {
    fn is_shareable<T: Clone + std::fmt::Debug + Send + Sync + std::panic::UnwindSafe>(_: &T) {}
    let project = site();
    let batch: Batch = Batch::parse(&fixture("event.json")).unwrap();
    let plan: Plan = copyback::plan(project.root(), &batch).unwrap();
    assert!(plan.diff().contains("\n+<li>Assam leaf</li>\n"));
    let outcome: Outcome = copyback::apply(project.root().to_str().unwrap(), &batch).unwrap();
    assert_eq!(plan.outcome(), &outcome);
    is_shareable(&(batch, plan, outcome.clone()));

    let Outcome { status, message, applied_entry_ids, failed, files, notes, .. } = outcome;
    assert_eq!((status, message, notes), (Status::Partial, None::<String>, Vec::<String>::new()));
    assert_eq!([applied_entry_ids, files], [["list"], ["index.html"]]);
    let then: Failure = serde_json::from_value(output("apply")["failed"][0].clone()).unwrap();
    let Failure { entry_id, code, rule, candidates, reason, advice, .. } = failed[0].clone();
    assert_eq!((entry_id, code, rule), (then.entry_id, Code::Ambiguous, Some(4_u8)));
    assert!(!reason.is_empty() && !advice.is_empty());
    let Place { file, line, .. } = &candidates[0];
    assert_eq!(
        (format!("{file}:{line}"), &candidates),
        (candidates[0].to_string(), &then.candidates)
    );

    assert!(matches!(Batch::parse("{"), Err(Error::Json(_))));
    assert!(matches!(Batch::parse("{}"), Err(Error::NotABatch(_))));
    let empty = Batch::parse(r#"{"entries":[]}"#).unwrap();
    let absent = copyback::plan(project.path("absent"), &empty);
    assert!(matches!(absent, Err(Error::Io { action: _, path: _, source: _, .. })));
}
