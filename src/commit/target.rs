//! A file of the project that may be replaced, and the steps of replacing it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::State;
use super::state::unless_absent;
use crate::digest;
use crate::error::Error;
use crate::refusal::{Code, Refusal};

/// Invariant: a regular file inside the root, outside `.git` and `.copyback`, links resolved.
pub(crate) struct Target {
    /// From the root, with `/`.
    pub path: String,
    absolute: PathBuf,
}

impl Target {
    /// Finds `path` under `root`, which must be canonical.
    pub fn find(root: &Path, path: &str) -> Result<Self, Refusal> {
        let refuse = |why: &str| Refusal::new(Code::Unwritable, format!("{path} {why}"));
        let absolute = root.join(path).canonicalize().map_err(|_| refuse("does not exist"))?;
        let inside = absolute.strip_prefix(root).map_err(|_| refuse("is outside the root"))?;
        if inside.components().any(is_reserved) {
            return Err(refuse("is not a source file"));
        }
        if !absolute.is_file() {
            return Err(refuse("is not a regular file"));
        }
        let names: Option<Vec<&str>> = inside.iter().map(|name| name.to_str()).collect();
        let path = names.ok_or_else(|| refuse("has a name that is not UTF-8"))?.join("/");
        Ok(Self { path, absolute })
    }

    /// Like [`Target::find`], for a file whose permissions allow a write. A rename would ignore them.
    pub fn writable(root: &Path, path: &str) -> Result<Self, Refusal> {
        let target = Self::find(root, path)?;
        let file = OpenOptions::new().write(true).open(&target.absolute);
        // The superuser can open anything, so the mode is asked too.
        let is_read_only = |metadata: fs::Metadata| metadata.permissions().readonly();
        let why = if file.and_then(|file| file.metadata()).map_or(true, is_read_only) {
            "is read-only"
        } else if cfg!(unix) && target.folder().metadata().is_ok_and(is_read_only) {
            "is in a read-only folder"
        } else {
            return Ok(target);
        };
        Err(Refusal::new(Code::Unwritable, format!("{path} {why}")))
    }

    /// The file's text, or `None` if it is not UTF-8.
    pub fn read(&self) -> Result<Option<String>, Error> {
        let bytes = fs::read(&self.absolute).map_err(Error::io("read", &self.absolute))?;
        Ok(String::from_utf8(bytes).ok())
    }

    /// The text at `path`, if that is a target and UTF-8.
    pub fn read_at(root: &Path, path: &str) -> Result<Option<String>, Error> {
        Self::find(root, path).map_or(Ok(None), |target| target.read())
    }

    /// Puts `text` on the disk beside the file, with the file's mode and owner.
    pub(super) fn stage(&self, text: &str) -> Result<(), Error> {
        let stage = || {
            let metadata = self.absolute.metadata()?;
            let mut draft =
                create_like(&self.absolute.with_file_name(draft_name(&self.path)), &metadata)?;
            draft.write_all(text.as_bytes())?;
            draft.set_permissions(metadata.permissions())?;
            draft.sync_all()
        };
        stage().map_err(Error::io("write", &self.absolute))
    }

    /// Puts the staged text in the file's place.
    pub(super) fn replace(&self) -> Result<(), Error> {
        let draft = self.absolute.with_file_name(draft_name(&self.path));
        fs::rename(draft, &self.absolute).map_err(Error::io("replace", &self.absolute))
    }

    pub(super) fn folder(&self) -> &Path {
        self.absolute.parent().unwrap_or(&self.absolute)
    }
}

/// Removes what was staged for `path`, even if that file is gone.
pub(super) fn discard_draft(root: &Path, path: &str) -> Result<(), Error> {
    let draft = Path::new(path).with_file_name(draft_name(path));
    let Ok(draft) = Target::find(root, &draft.to_string_lossy()) else { return Ok(()) };
    if draft.absolute.file_name().is_none_or(|name| *name != *draft_name(path)) {
        // A link with the draft's name must not cost the file that it points to.
        return Ok(());
    }
    let removed = unless_absent(fs::remove_file(&draft.absolute));
    removed.map(drop).map_err(Error::io("remove", &draft.absolute))
}

/// Makes a folder's renames last through a power cut, on the systems that can.
pub(super) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Derived from the path, so that recovery knows it.
fn draft_name(path: &str) -> String {
    format!(".copyback-{}.tmp", digest::short(path))
}

fn is_reserved(component: Component<'_>) -> bool {
    // `.GIT` is `.git` on the usual file systems of macOS and Windows.
    [".git", State::FOLDER].iter().any(|name| component.as_os_str().eq_ignore_ascii_case(name))
}

#[cfg(unix)]
fn create_like(path: &Path, like: &fs::Metadata) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    let file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
    // Only the superuser can give a file away; a member of its group can still keep the group.
    let _ = fchown(&file, Some(like.uid()), Some(like.gid()))
        .or_else(|_| fchown(&file, None, Some(like.gid())));
    Ok(file)
}

#[cfg(not(unix))]
fn create_like(path: &Path, _like: &fs::Metadata) -> io::Result<File> {
    File::create_new(path)
}
