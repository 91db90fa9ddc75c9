//! Finds and runs the host's own command. Nothing is ever downloaded.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{PollArguments, Printed};
use crate::error::Error;
use crate::limits;
use crate::process::{Finished, Group};

/// Where coding agents keep their skills, in a project or a home folder.
const SKILL_HOMES: [&str; 8] =
    [".agents", ".claude", ".codex", ".cursor", ".gemini", ".github", ".kiro", ".opencode"];
const SCRIPT: &str = if cfg!(windows) { "impeccable.cmd" } else { "impeccable" };

pub(crate) struct Launcher {
    program: PathBuf,
    /// What a person or an agent types to run it.
    pub name: String,
}

impl Launcher {
    pub fn find(root: &Path) -> Result<Self, Error> {
        let chosen = env::var_os("IMPECCABLE_BIN")
            .and_then(|path| Self::at(std::path::absolute(path).ok()?));
        let on_path = || {
            let found = env::split_paths(&env::var_os("PATH")?)
                .find_map(|folder| Self::at(folder.join(SCRIPT)))?;
            Some(Self { name: "impeccable".to_owned(), ..found })
        };
        chosen
            .or_else(|| {
                root.ancestors()
                    .find_map(|folder| Self::skill(folder).or_else(|| Self::package(folder)))
            })
            .or_else(on_path)
            .or_else(|| Self::skill(&env::home_dir()?))
            .ok_or(Error::NoHost)
    }

    /// Runs the host's `live-poll` in `folder`. Where it names itself, it names `stand_in`.
    pub fn live_poll(
        &self,
        folder: &Path,
        arguments: &PollArguments,
        stand_in: &str,
    ) -> Result<Printed, Error> {
        let mut command = Command::new(&self.program);
        command
            .arg("live-poll")
            .args(&arguments.0)
            .current_dir(folder)
            .env("IMPECCABLE_SELF", &self.name);
        // In a group, so that no poll outlives copyback and takes an event that nobody reads.
        let finished = Group::spawn(&mut command)
            .and_then(|group| group.finish(String::new(), Duration::MAX, limits::EVENT_BYTES));
        let Finished { status, stdout, stderr } =
            finished.map_err(Error::io("run", &self.program))?;
        let status = status.and_then(|status| status.code()).unwrap_or(1);
        Ok(Printed::new(status, stdout, &stderr, &format!("{} live-poll", self.name), stand_in))
    }

    fn at(program: PathBuf) -> Option<Self> {
        program.is_file().then(|| Self { name: shell_word(&program.to_string_lossy()), program })
    }

    fn skill(folder: &Path) -> Option<Self> {
        let script = |home| folder.join(home).join("skills/impeccable/scripts").join(SCRIPT);
        SKILL_HOMES.iter().find_map(|home| Self::at(script(home)))
    }

    /// The native program where npm has put it in reach: unlike the script that starts it, it
    /// needs no time to start Node, and ends when it is told to.
    fn package(folder: &Path) -> Option<Self> {
        let modules = folder.join("node_modules");
        let os = env::consts::OS.replace("macos", "darwin");
        let arch = env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
        let native =
            format!("@impeccable/cli-{os}-{arch}/bin/impeccable{}", env::consts::EXE_SUFFIX);
        let found = Self::at(modules.join(native))
            .or_else(|| Self::at(modules.join(".bin").join(SCRIPT)))?;
        Some(Self { name: "npx impeccable".to_owned(), ..found })
    }
}

/// `text` as one word of a shell command.
pub(crate) fn shell_word(text: &str) -> String {
    shlex::try_quote(text).unwrap_or(text.into()).into_owned()
}
