//! `copyback corpus`, from outside. Shell scripts stand in for appliers that misbehave.

mod common;

use common::{DONE, FAULT, Project, REFUSED};

const TEA: &str = r#"version = 1

[[case]]
name = "tea"
rules = [5]
files."index.html" = "<h1>Tea</h1><p>Milk</p>"
edits = [{ at = "h1", old = "Tea", new = "Chai" }]
"#;

const ABSENT: &str = r#"version = 1

# A comment that must stay.
[[case]]
name = "absent"
files."index.html" = "<h1>Tea</h1>"
edits = [{ at = "h2", old = "Coffee", new = "Mocha" }]
refused = "not_found"
"#;

#[test]
fn an_unusable_case_file_is_named_with_its_fault() {
    for (from, to, says) in [
        ("version = 1", "", "starts with `version = 1`"),
        ("version = 1", "version = 2\nnovel = true", "update copyback"),
        ("rules", "rule", "unknown field `rule`"),
        ("[5]", "[23]", "there is no rule 23"),
        ("\"index.html\"", "\"../index.html\"", "without `..`"),
        ("\"index.html\"", "\"/index.html\"", "must be relative"),
        ("Milk", "Tea", "give `changes`"),
        ("rules = [5]", "changes.'index.html' = [['h1', 'h2']]", "not in index.html just once"),
        ("rules = [5]", "changes.'index.html' = [['Tea', ''], ['ea', '']]", "overlap"),
        ("rules = [5]", "changes.'index.html' = [['Tea']]", "lacks its new source"),
        ("rules = [5]", "refused = { b = 'typed' }", "names the entry \"b\""),
        ("rules = [5]", "event = '{}'", "either `edits` or `event`"),
    ] {
        let project = Project::new(&[("corpus/drinks.toml", &TEA.replace(from, to))]);
        project.run(&["corpus", "run"]).exits(FAULT).says("drinks.toml").says(says);
    }
}

#[test]
fn running_nothing_is_a_fault() {
    let project = Project::new(&[("corpus/a.toml", TEA), ("empty/README.md", "# No cases")]);
    project.run(&["corpus", "run", "empty"]).exits(FAULT).says("holds no case");
    project.run(&["corpus", "run", "--only", "coffee"]).exits(FAULT).says("no case's id");
    project.run(&["corpus", "run", "--shard", "3/2"]).exits(FAULT).says("I from 1 to N");
    project.run(&["corpus", "run", "--applier", "./absent"]).exits(FAULT).says("cannot run");
}

#[test]
fn shards_cover_each_case_once_and_name_one_corpus() {
    let project = Project::new(&[("a.toml", ABSENT), ("b.toml", ABSENT), ("c/d.toml", ABSENT)]);
    let shard = |shard| project.run(&["corpus", "run", ".", "--json", "--shard", shard]).json();
    let (first, second) = (shard("1/2"), shard("2/2"));
    let ids = |report: &serde_json::Value| -> Vec<String> {
        report["cases"].as_array().unwrap().iter().map(|case| case["id"].to_string()).collect()
    };
    assert_eq!(ids(&first), [r#""a: absent""#, r#""c/d: absent""#]);
    assert_eq!(ids(&second), [r#""b: absent""#]);
    assert_eq!(first["digest"], second["digest"]);

    project.write("a.toml", format!("\u{feff}{}", ABSENT.replace('\n', "\r\n")));
    assert_eq!(shard("1/2")["digest"], first["digest"]);
    project.write("a.toml", ABSENT.replace("Mocha", "Latte"));
    assert_ne!(shard("2/2")["digest"], first["digest"]);
}

#[test]
fn bless_rewrites_only_the_expectation() {
    let project = Project::new(&[("corpus/a.toml", &ABSENT.replace("not_found", "typed"))]);
    project.run(&["corpus", "run"]).exits(REFUSED).says("not_found, expected typed");
    project.run(&["corpus", "bless"]).exits(DONE).says("blessed a: absent");
    assert_eq!(project.read("corpus/a.toml"), ABSENT);
    project.run(&["corpus", "run"]).exits(DONE);
}

#[cfg(unix)]
mod other_appliers {
    use super::*;

    const RIGHT: &str = "printf '<h1>Chai</h1><p>Milk</p>' > index.html";
    const APPLIED: &str = r#"echo '{"status":"done","appliedEntryIds":["a"],"failed":[],"files":["index.html"],"notes":[]}'"#;
    const DECLINED: &str = r#"echo '{"status":"error","appliedEntryIds":[],"failed":[{"entryId":"a","reason":"<unsure>"}],"files":[],"notes":[]}'"#;

    fn score(project: &Project, script: &[&str], options: &[&str]) -> common::Run {
        project.write("corpus/drinks.toml", TEA);
        project.write("my applier.sh", format!("cd \"$2\"\n{}", script.join("\n")));
        project.run(&[&["corpus", "run", "--applier", "sh 'my applier.sh'"], options].concat())
    }

    #[test]
    fn each_invariant_can_fail() {
        let once_more = format!("grep -q Chai index.html && echo >> index.html || {RIGHT}");
        for (script, verdict, detail) in [
            (&[RIGHT, APPLIED][..], "right", ""),
            (&[DECLINED], "refused", "<unsure>"),
            (
                &["printf '<h1>Chai</h1><p>milk</p>' > index.html", APPLIED],
                "wrong",
                "not as expected",
            ),
            (&[RIGHT, DECLINED], "wrong", "a refusal wrote"),
            (&[RIGHT, "touch extra", APPLIED], "wrong", "what changed is"),
            (&[APPLIED], "wrong", "what changed is"),
            (&[RIGHT, &APPLIED.replace("done", "partial")], "wrong", "the status is"),
            (&[RIGHT, &APPLIED.replace("\"a\"", "\"a\",\"a\"")], "wrong", "each entry once"),
            (&[RIGHT, "echo Done."], "wrong", "not a result"),
            (&[&once_more, APPLIED], "wrong", "a second delivery wrote"),
        ] {
            let run = score(&Project::new(&[]), script, &["--json"]);
            let report =
                run.exits(if verdict == "right" { DONE } else { REFUSED }).says(detail).json();
            assert_eq!(report["cases"][0]["verdict"], verdict, "{script:?}");
            assert_eq!(report["byRule"]["5"][verdict], 1);
            assert_eq!(report["byLanguage"]["HTML"][verdict], 1);
        }
    }

    #[test]
    fn a_silent_applier_is_ended() {
        let run = score(&Project::new(&[]), &["exec sleep 600"], &["--timeout", "1"]);
        run.exits(REFUSED).says("no answer in 1 s");
    }

    #[test]
    fn a_baseline_fails_only_what_got_worse() {
        let project = Project::new(&[]);
        project.write("baseline.json", score(&project, &[DECLINED], &["--json"]).stdout);
        let against = |script| score(&project, script, &["--baseline", "baseline.json", "--junit"]);
        against(&[RIGHT, APPLIED]).exits(DONE).says(r#"failures="0""#);
        against(&[DECLINED]).exits(DONE).says("<skipped").says("&lt;unsure&gt;");
        against(&[RIGHT, DECLINED]).exits(REFUSED).says("<failure");

        project.write(
            "baseline.json",
            r#"{"version":1,"cases":[{"id":"drinks: tea","verdict":"right"}]}"#,
        );
        against(&[DECLINED]).exits(REFUSED).says("worse than the baseline: 1");
    }
}
