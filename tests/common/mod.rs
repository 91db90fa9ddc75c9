//! The harness for tests of the command: a folder and arguments in; output, status and files out.

// Each test binary uses a part of it.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_copyback");
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

pub const DONE: i32 = 0;
pub const REFUSED: i32 = 1;
pub const FAULT: i32 = 2;

/// A file of the Node packages that `.ci/run` installs, such as `.bin/tsc`.
pub fn node_module(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tools/node_modules").join(path);
    assert!(path.exists(), "no {}: run `npm ci --prefix tests/tools`", path.display());
    path
}

/// An op at a DOM path such as `body>main:nth-of-type(1)>h1:nth-of-type(1)`. A step with no
/// position is the first of its type, so `body>main>h1` says the same.
pub fn op(path: &str, old: &str, new: &str) -> Value {
    let step = |step: &str| match step {
        _ if step == "body" || step.contains(':') => step.to_owned(),
        _ => format!("{step}:nth-of-type(1)"),
    };
    let path = path.split('>').map(step).collect::<Vec<_>>().join(">");
    json!({ "ref": path, "originalText": old, "newText": new })
}

pub fn entry(id: &str, ops: &[Value]) -> Value {
    json!({ "id": id, "pageUrl": "/", "ops": ops })
}

pub fn event_of(entries: &[Value]) -> Value {
    json!({ "type": "manual_edit_apply", "pageUrl": "/", "batch": { "entries": entries } })
}

/// An event with one entry for each `(DOM path, old, new)`, named `e1`, `e2` and so on.
pub fn event(edits: &[(&str, &str, &str)]) -> Value {
    let entries = (1..)
        .zip(edits)
        .map(|(number, (path, old, new))| entry(&format!("e{number}"), &[op(path, old, new)]));
    event_of(&entries.collect::<Vec<_>>())
}

/// Waits for something that another process does, and fails after a minute.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !condition() {
        assert!(start.elapsed().as_secs() < 60, "waited in vain");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// Whether the process with this id is still running.
pub fn is_alive(pid: &str) -> bool {
    // A small Linux system has no `ps`.
    if cfg!(target_os = "linux") {
        let stat = fs::read_to_string(format!("/proc/{}/stat", pid.trim())).unwrap_or_default();
        return stat.rsplit_once(") ").is_some_and(|(_, state)| !state.starts_with('Z'));
    }
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    !matches!(state.trim_ascii(), [] | [b'Z', ..])
}

/// A project in a temporary folder.
pub struct Project(TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::Builder::new().prefix("project").tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// A copy of `examples/`: the site is in `site/`, beside `event.json`.
    pub fn example() -> Self {
        let (project, folder) = (Self::new(&[]), Path::new(CHECKOUT).join("examples"));
        let mut walk = ignore::WalkBuilder::new(&folder);
        walk.filter_entry(|entry| entry.file_name() != "node_modules");
        for file in walk.build().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
            let path = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
            project.write(path, fs::read(file.path()).unwrap());
        }
        project
    }

    /// A project, and an event whose one entry changes `src/App.jsx` and `src/data/text.js`.
    pub fn with_two_file_entry() -> (Self, Value) {
        let app = "import { motto } from './data/text.js';\n\nexport default () => (\n  <main>\n    \
                   <h1>Tea</h1>\n    <p>{motto}</p>\n  </main>\n);\n";
        let text = "export const motto = 'Always fresh';\n";
        let ops = [
            op("body>div#root>main>h1", "Tea", "Chai"),
            op("body>div#root>main>p", "Always fresh", "Always warm"),
        ];
        let project = Self::new(&[("src/App.jsx", app), ("src/data/text.js", text)]);
        (project, event_of(&[entry("e1", &ops)]))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Replaces the first `old` in a file, as a user would in an editor.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in {text:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Every file but copyback's own state.
    pub fn files(&self) -> BTreeMap<String, String> {
        let mut files = self.files_with_state();
        files.retain(|path, _| !path.contains(".copyback/"));
        files
    }

    pub fn files_with_state(&self) -> BTreeMap<String, String> {
        let walk = ignore::WalkBuilder::new(self.root()).standard_filters(false).build();
        let files = walk.map(Result::unwrap).filter(|entry| entry.file_type().unwrap().is_file());
        let read = |file: ignore::DirEntry| {
            let path = file.path().strip_prefix(self.root()).unwrap().to_string_lossy();
            let text = String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned();
            (path.replace('\\', "/"), text)
        };
        files.map(read).collect()
    }

    /// The binary, to be run in the project, with its three streams piped.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.root());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        // A command may end without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    /// Like [`Project::apply`], without waiting for its end.
    pub fn start_apply(&self, event: &Value, options: &[&str]) -> std::process::Child {
        let mut child = self.command(&[&["apply", "-"], options].concat()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
        child
    }

    /// `copyback apply - OPTIONS < event`
    pub fn apply(&self, event: &Value, options: &[&str]) -> Run {
        self.run_with_input(&[&["apply", "-"], options].concat(), &event.to_string())
    }
}

/// What a finished command left. The assertions chain.
#[derive(Debug)]
pub struct Run {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code();
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }
}
