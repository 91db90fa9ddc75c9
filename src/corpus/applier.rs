//! Runs an applier on a scratch copy of a case's project.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde::Deserialize;
use tempfile::TempDir;

use super::Files;
use super::case::Case;
use crate::error::Error;
use crate::limits;
use crate::process::Group;

/// A program that is run as `COMMAND --root DIR EVENT.json` and prints the result JSON.
pub(crate) struct Applier {
    program: PathBuf,
    args: Vec<OsString>,
    timeout: Duration,
    /// As the user gave it. `None` is this copyback, which is held to more than the contract.
    pub(super) command: Option<String>,
}

/// The result JSON, as far as a case is judged by it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reply {
    pub status: String,
    pub message: Option<String>,
    pub applied_entry_ids: Vec<String>,
    pub failed: Vec<Failed>,
    pub files: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Failed {
    pub entry_id: String,
    pub reason: String,
    #[serde(default)]
    pub code: serde_json::Value,
}

/// What one run of a program left.
pub(super) struct Delivery {
    /// `None` after a signal or a timeout.
    pub exit: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub files: Files,
    pub time: Duration,
}

/// A case's project and event in a temporary folder.
pub(super) struct Scratch<'a> {
    folder: TempDir,
    applier: &'a Applier,
}

impl Applier {
    /// The applier that `command` names, split as a shell would, or else this copyback.
    pub fn new(command: Option<&str>, timeout: Duration) -> Result<Self, Error> {
        let (program, args) = match command {
            None => {
                let own =
                    std::env::current_exe().map_err(Error::io("find", "copyback".as_ref()))?;
                (own, vec!["apply".into()])
            }
            Some(command) => {
                let mut words = shlex::split(command).into_iter().flatten();
                let unusable = || {
                    Error::io("run", command.as_ref())(io::Error::other(
                        "it is empty or has an open quote",
                    ))
                };
                (words.next().ok_or_else(unusable)?.into(), words.map(Into::into).collect())
            }
        };
        Ok(Self { program, args, timeout, command: command.map(str::to_owned) })
    }

    pub(super) fn is_own(&self) -> bool {
        self.command.is_none()
    }
}

impl<'a> Scratch<'a> {
    pub fn new(case: &Case, applier: &'a Applier) -> Result<Self, Error> {
        let folder = tempfile::Builder::new().prefix("copyback-case").tempdir();
        let folder = folder.map_err(Error::io("write in", &std::env::temp_dir()))?;
        let scratch = Self { folder, applier };
        scratch.fill(case).map_err(Error::io("write the files of", case.id.as_ref()))?;
        Ok(scratch)
    }

    fn fill(&self, case: &Case) -> io::Result<()> {
        let root = self.path("project");
        fs::create_dir(&root)?;
        for (path, text) in &case.files {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&root))?;
            fs::write(path, text)?;
        }
        fs::write(self.path("event.json"), case.input.replay(&root)?.to_string())
    }

    /// Hands the event to the applier.
    pub fn deliver(&self) -> Result<Delivery, Error> {
        let mut command = Command::new(&self.applier.program);
        command.args(&self.applier.args).arg("--root").arg(self.path("project"));
        self.run(command.arg(self.path("event.json")))
    }

    /// Has this copyback take back its last write.
    pub fn undo(&self) -> Result<Delivery, Error> {
        let mut command = Command::new(&self.applier.program);
        self.run(command.args(["undo", "--root"]).arg(self.path("project")))
    }

    fn run(&self, command: &mut Command) -> Result<Delivery, Error> {
        let mut run = || {
            let (group, timeout) = (Group::spawn(command)?, self.applier.timeout);
            let start = Instant::now();
            let finished = group.finish(String::new(), timeout, limits::EVENT_BYTES)?;
            let time = start.elapsed();
            let stderr = match finished.status {
                Some(_) => self.steady(&finished.stderr),
                None => format!("no answer in {} s", timeout.as_secs()),
            };
            let exit = finished.status.and_then(|status| status.code());
            let stdout = self.steady(&finished.stdout);
            Ok(Delivery { exit, stdout, stderr, files: self.files()?, time })
        };
        run().map_err(Error::io("run", &self.applier.program))
    }

    /// `output` without the scratch folder's name, which differs from run to run.
    fn steady(&self, output: &str) -> String {
        output.replace(&*self.folder.path().to_string_lossy(), ".")
    }

    fn files(&self) -> io::Result<Files> {
        let root = self.path("project");
        let mut files = Files::new();
        for entry in ignore::WalkBuilder::new(&root).standard_filters(false).build() {
            let file = entry.map_err(io::Error::other)?.into_path();
            let path =
                file.strip_prefix(&root).unwrap_or(&file).to_string_lossy().replace('\\', "/");
            if file.is_file() && !is_state(&path) {
                files.insert(path, read(&file)?);
            }
        }
        Ok(files)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Delivery {
    /// The paths that differ from `before`: changed, made or removed.
    pub fn changed<'a>(&'a self, before: &'a Files) -> BTreeSet<&'a str> {
        let paths = before.keys().chain(self.files.keys());
        paths
            .filter(|path| before.get(*path) != self.files.get(*path))
            .map(String::as_str)
            .collect()
    }
}

/// Whether `path` is copyback's or the host's own, which a case is not judged by.
pub(super) fn is_state(path: &str) -> bool {
    path.starts_with(".copyback/") || path.starts_with(".impeccable/")
}

fn read(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}
