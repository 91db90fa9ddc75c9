//! The user's own `git`, so that their identity, hooks and filters apply.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::error::Error;
use crate::{limits, process};

/// For one command with its hooks.
const TIME: Duration = Duration::from_secs(600);
/// While one of these exists, any commit would conclude another command's work.
const UNFINISHED: [(&str, &str); 3] =
    [("MERGE_HEAD", "merge"), ("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert")];

/// Paths given to it are from the project's root, which may be a folder of the repository.
#[derive(Clone)]
pub(super) struct Repository {
    top: PathBuf,
    /// The root from the top, with its `/`.
    prefix: String,
    /// An index in place of the user's.
    index: Option<PathBuf>,
}

/// A version of a file, as the working tree would have it.
pub(super) struct Blob {
    pub mode: String,
    pub text: String,
}

impl Repository {
    pub fn around(root: &Path) -> Result<Self, Error> {
        let here = Self { top: root.to_owned(), prefix: String::new(), index: None };
        let prefix = here.line(&["rev-parse", "--show-prefix"])?;
        let top = here.line(&["rev-parse", "--show-toplevel"])?.into();
        if !here.has("HEAD") {
            return Err(Error::Git(
                "the repository has no commit yet; commit the site first".into(),
            ));
        }
        Ok(Self { top, prefix, index: None })
    }

    pub fn head(&self) -> Result<String, Error> {
        self.line(&["rev-parse", "--short", "HEAD"])
    }

    /// Seconds since 1970.
    pub fn head_time(&self) -> Result<u64, Error> {
        let time = self.line(&["log", "-1", "--no-show-signature", "--format=%ct"])?;
        Ok(time.parse().unwrap_or_default())
    }

    pub fn branch(&self) -> Option<String> {
        self.line(&["symbolic-ref", "--quiet", "--short", "HEAD"]).ok()
    }

    /// The files under the root that may differ from the last commit, untracked ones too.
    pub fn dirty(&self) -> Result<HashSet<String>, Error> {
        let folder = format!("./{}", self.prefix);
        let options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"];
        let status = self.run(&[&["status"], &options[..], &[&folder]].concat(), "")?;
        let paths = status.split('\0').filter_map(|line| line.get(3..)?.strip_prefix(&self.prefix));
        Ok(paths.map(str::to_owned).collect())
    }

    pub fn committed(&self, path: &str) -> Result<Option<Blob>, Error> {
        self.blob(&["ls-tree", "HEAD"], "HEAD", path)
    }

    pub fn staged(&self, path: &str) -> Result<Option<Blob>, Error> {
        self.blob(&["ls-files", "--stage"], ":0", path)
    }

    /// `list` prints the file's mode first, and `version` is where it is read from.
    fn blob(&self, list: &[&str], version: &str, path: &str) -> Result<Option<Blob>, Error> {
        let path = format!("{}{path}", self.prefix);
        let listed = self.run(&[list, &["--", &path]].concat(), "")?;
        let Some(mode @ ("100644" | "100755")) = listed.split(' ').next() else { return Ok(None) };
        let text = self.run(&["cat-file", "--filters", &format!("{version}:{path}")], "")?;
        // A program's output is cut at a limit, and decoded with loss.
        if text.len() >= limits::PROGRAM_OUTPUT_BYTES || text.contains(char::REPLACEMENT_CHARACTER)
        {
            return Err(Error::Git(format!("git's version of {path} is too large, or not UTF-8")));
        }
        Ok(Some(Blob { mode: mode.to_owned(), text }))
    }

    pub fn stage(&self, files: &[(String, Blob)]) -> Result<(), Error> {
        let mut entries = String::new();
        for (path, Blob { mode, text }) in files {
            let path = format!("{}{path}", self.prefix);
            let object =
                self.run(&["hash-object", "-w", "--stdin", &format!("--path={path}")], text)?;
            entries += &format!("{mode} {}\t{path}\0", object.trim());
        }
        self.run(&["update-index", "-z", "--index-info"], &entries).map(drop)
    }

    /// Commits the last commit's tree with `files` in it. If that fails, nothing has changed.
    pub fn commit(
        &self,
        files: &[(String, Blob)],
        message: &str,
        branch: Option<&str>,
    ) -> Result<(), Error> {
        if let Some((_, work)) = UNFINISHED.iter().find(|(name, _)| self.has(name)) {
            return Err(Error::Git(format!("git is in the middle of a {work}; finish it first")));
        }
        let folder = tempfile::tempdir().map_err(Error::io("write in", &std::env::temp_dir()))?;
        let apart = Self { index: Some(folder.path().join("index")), ..self.clone() };
        apart.run(&["read-tree", "HEAD"], "")?;
        apart.stage(files)?;
        let commit = || apart.run(&["commit", "--quiet", "--file=-"], message).map(drop);

        let Some(branch) = branch.filter(|name| self.branch().as_deref() != Some(name)) else {
            return commit();
        };
        let is_name = !branch.starts_with('-')
            && self.run(&["check-ref-format", &format!("refs/heads/{branch}")], "").is_ok();
        if !is_name {
            return Err(Error::Git(format!("{branch:?} cannot be the name of a branch")));
        }
        self.run(&["switch", "--quiet", "--create", branch], "")?;
        commit().inspect_err(|_| {
            // A hook has refused, and its words matter more than a failure to tidy up.
            let _ = self.run(&["checkout", "--quiet", "-"], "");
            let _ = self.run(&["branch", "--delete", branch], "");
        })
    }

    fn has(&self, reference: &str) -> bool {
        self.run(&["rev-parse", "--quiet", "--verify", reference], "").is_ok()
    }

    fn line(&self, arguments: &[&str]) -> Result<String, Error> {
        Ok(self.run(arguments, "")?.trim_end_matches(['\r', '\n']).to_owned())
    }

    fn run(&self, arguments: &[&str], input: &str) -> Result<String, Error> {
        let mut git = Command::new("git");
        // `app/[id]/page.tsx` is a name, not a pattern. Hooks would inherit the option.
        git.args(arguments.contains(&"--").then_some("--literal-pathspecs"));
        git.args(arguments).current_dir(&self.top);
        // Or `status` would take the lock of the index, and could fail the user's own command.
        git.env("GIT_OPTIONAL_LOCKS", "0");
        git.envs(self.index.iter().map(|index| ("GIT_INDEX_FILE", index)));
        let finished = process::run(&mut git, input.to_owned(), TIME);
        let process::Finished { status, stdout, stderr } =
            finished.map_err(Error::io("run", Path::new("git")))?;
        match status {
            Some(status) if status.success() => Ok(stdout),
            Some(_) => {
                let said = process::tail(&(stdout + &stderr), limits::FEEDBACK_CHARS);
                Err(Error::Git(format!("git {} failed: {said}", arguments[0])))
            }
            None => Err(Error::Git(format!("git {} did not end in {TIME:?}", arguments[0]))),
        }
    }
}
