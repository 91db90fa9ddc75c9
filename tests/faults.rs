//! A kill or a full disk at every step of a write, injected from outside by `strace`.

#![cfg(target_os = "linux")]

mod common;

use std::collections::{BTreeMap, HashMap};
use std::process::Command;

use common::{BINARY, DONE, FAULT, Project, Run, event_of};

/// Every call that changes the disk, but for opening a file. `?` skips those that a CPU lacks.
const CALLS: &str =
    "write,fsync,fdatasync,fchmod,?rename,?renameat,renameat2,?mkdir,mkdirat,?unlink,unlinkat";

type Tree = BTreeMap<String, String>;

/// The two-file project, with a command to run in it under `strace`.
struct Scene {
    project: Project,
    /// Holds the event and the trace, outside the project.
    aside: Project,
}

impl Scene {
    fn new() -> Self {
        let (project, event) = Project::with_two_file_entry();
        Self { project, aside: Project::new(&[("event.json", &event.to_string())]) }
    }

    /// `fault` is such as `rename:when=2:signal=KILL`.
    fn trace(&self, args: &[&str], fault: Option<&str>) -> Run {
        let mut strace = Command::new("strace");
        strace.args(["-f", "-qq", "-o", "trace", "-e", &format!("trace={CALLS}")]);
        strace.args(fault.iter().flat_map(|fault| ["-e".to_owned(), format!("inject={fault}")]));
        strace.arg(BINARY).args(args).arg("--root").arg(self.project.root());
        strace.current_dir(self.aside.root()).output().expect("strace must be installed").into()
    }

    /// Runs the command undisturbed, and names each of its calls as `rename:when=2`.
    fn points(&self, args: &[&str]) -> Vec<String> {
        self.trace(args, None).exits(DONE);
        let mut counts = HashMap::new();
        let point = |line: &str| {
            let call = line.split_once('(')?.0.rsplit(' ').next()?.to_owned();
            let count = counts.entry(call.clone()).and_modify(|count| *count += 1).or_insert(1);
            Some(format!("{call}:when={count}"))
        };
        self.aside.read("trace").lines().filter_map(point).collect()
    }

    #[track_caller]
    fn inject(&self, args: &[&str], fault: &str) -> Run {
        let run = self.trace(args, Some(fault));
        let hit = run.status.is_none() || self.aside.read("trace").contains("(INJECTED)");
        assert!(hit, "{fault} was never reached");
        run
    }

    /// The tree after the next run that may write, which has nothing of its own to write.
    fn recovered(&self) -> Tree {
        self.project.apply(&event_of(&[]), &[]).exits(DONE);
        self.project.files()
    }

    /// Killed between the two renames.
    fn torn() -> Self {
        let points = Self::new().points(APPLY);
        let second = points.iter().filter(|point| point.starts_with("rename")).nth(1).unwrap();
        let scene = Self::new();
        scene.inject(APPLY, &format!("{second}:signal=KILL"));
        assert!(scene.project.read("src/App.jsx").contains("Chai"));
        assert!(scene.project.read("src/data/text.js").contains("fresh"));
        scene
    }
}

const APPLY: &[&str] = &["apply", "event.json"];

/// Injects each fault at each point of `args`, and returns the number of points.
fn at_every_point(scene: impl Fn() -> Scene, args: &[&str]) -> usize {
    let clean = scene();
    let old = clean.project.files();
    let points = clean.points(args);
    let new = clean.project.files();
    assert_eq!(old.iter().zip(&new).filter(|(old, new)| old != new).count(), 2);
    let writes = |scene: &Scene| {
        scene.project.run(&["log", "--json"]).json()["writes"].as_array().unwrap().len()
    };
    let mut outcomes = [0, 0];
    for point in &points {
        // With `+` the disk stays full for that call.
        for fault in [":signal=KILL", ":error=ENOSPC", "+:error=ENOSPC"] {
            let (scene, fault) = (scene(), format!("{point}{fault}"));
            let run = scene.inject(args, &fault);
            let tree = scene.recovered();
            match run.status {
                Some(DONE) => assert_eq!(tree, new, "{fault} was reported as done"),
                Some(FAULT) => assert_eq!(tree, old, "{fault} was reported as a fault"),
                None => assert!(tree == old || tree == new, "{fault} left {tree:#?}"),
                _ => panic!("{fault} gave {run:#?}"),
            }
            assert_eq!(
                writes(&scene) == writes(&clean),
                tree == new,
                "the log is wrong after {fault}"
            );
            if tree == new {
                scene.project.run(&["undo", &writes(&scene).to_string()]).exits(DONE);
                assert_eq!(scene.project.files(), old, "undo after {fault}");
            }
            outcomes[usize::from(tree == new)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0));
    points.len()
}

#[test]
#[ignore = "needs strace"]
fn a_two_file_entry_is_all_or_nothing() {
    let points = at_every_point(Scene::new, APPLY);
    let docs = include_str!("../docs/writes.md");
    assert!(docs.contains(&format!("**{points} points**")), "docs/writes.md must say {points}");
}

#[test]
#[ignore = "needs strace"]
fn an_undo_is_all_or_nothing() {
    let applied = || {
        let scene = Scene::new();
        scene.trace(APPLY, None).exits(DONE);
        scene
    };
    at_every_point(applied, &["undo"]);
}

#[test]
#[ignore = "needs strace"]
fn a_checked_entry_is_all_or_nothing() {
    // No `node --check` runs on these, so the only calls are copyback's own.
    let typed = || {
        let scene = Scene::new();
        std::fs::rename(
            scene.project.path("src/data/text.js"),
            scene.project.path("src/data/text.ts"),
        )
        .unwrap();
        scene.project.edit("src/App.jsx", "text.js", "text.ts");
        scene
    };
    at_every_point(typed, &["apply", "event.json", "--check"]);
}

#[test]
#[ignore = "needs strace"]
fn recovery_can_itself_be_interrupted() {
    let old = Scene::new().project.files();
    for point in Scene::torn().points(&["undo"]) {
        for fault in ["signal=KILL", "error=ENOSPC"] {
            let scene = Scene::torn();
            scene.inject(&["undo"], &format!("{point}:{fault}"));
            assert_eq!(scene.recovered(), old, "{point}:{fault}");
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn recovery_keeps_what_the_user_has_typed_since() {
    for (file, from, to, app_keeps) in [
        ("src/App.jsx", "import", "// Mine\nimport", "Tea"),
        ("src/App.jsx", "Chai", "Mate", "Mate"),
        ("src/data/text.js", "fresh", "cold", "Tea"),
    ] {
        let scene = Scene::torn();
        scene.project.edit(file, from, to);
        let tree = scene.recovered();
        assert!(tree[file].contains(to) && tree["src/App.jsx"].contains(app_keeps), "{tree:#?}");
        assert!(tree.len() == 2 && !tree["src/data/text.js"].contains("warm"), "{tree:#?}");
    }
}

#[test]
#[ignore = "needs strace"]
fn an_interrupted_undo_is_made_by_the_next() {
    let scene = Scene::new();
    let old = scene.project.files();
    scene.trace(APPLY, None).exits(DONE);
    scene.inject(&["undo"], "fsync:when=2:signal=KILL");
    scene.project.run(&["undo"]).exits(DONE).says("undid write 1");
    assert_eq!(scene.project.files(), old);
}

#[test]
#[ignore = "needs strace"]
fn a_draft_that_outlived_its_record_is_no_obstacle() {
    let scene = Scene::new();
    scene.inject(APPLY, "fsync:when=2:signal=KILL");
    assert_eq!(scene.project.files().len(), 3);
    std::fs::remove_file(scene.project.path(".copyback/pending.json")).unwrap();
    scene.trace(APPLY, None).exits(DONE);
    assert_eq!(scene.project.files().len(), 2);
}

#[test]
#[ignore = "needs strace"]
fn a_write_syncs_no_more_than_it_must() {
    let syncs = |scene: Scene| scene.points(APPLY).iter().filter(|it| it.contains("sync")).count();
    let one_file = Scene::new();
    let retitle = common::event(&[("body>div#root>main>h1", "Tea", "Chai")]);
    one_file.aside.write("event.json", retitle.to_string());
    assert_eq!((syncs(one_file), syncs(Scene::new())), (2, 6));
}
