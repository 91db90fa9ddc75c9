//! `.copyback/`: the folder of copyback's own files.
//!
//! A cloned repository can bring this folder along, so no link in it is followed.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::token;

/// The version of every format in the folder but the journal's.
const VERSION: u32 = 1;

/// `.copyback/`, or a folder in it. It need not exist.
#[derive(Clone)]
pub(crate) struct State {
    folder: PathBuf,
}

impl State {
    pub const FOLDER: &str = ".copyback";

    /// For reading: creates nothing.
    pub fn of(root: &Path) -> Result<Self, Error> {
        Self { folder: root.to_owned() }.folder(Self::FOLDER)
    }

    /// For writing: creates the folder, hidden from git.
    pub fn create(root: &Path) -> Result<Self, Error> {
        let state = Self::of(root)?;
        let mut ignore = state.open(".gitignore")?;
        // Two first runs may both get here; they write the same bytes to the same place.
        if ignore.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            ignore.write_all(b"*\n").map_err(Error::io("write", &state.path(".gitignore")))?;
        }
        Ok(state)
    }

    pub fn folder(&self, name: &str) -> Result<Self, Error> {
        Ok(Self { folder: self.checked(name, fs::Metadata::is_dir)? })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Opens a file to write or lock it, and creates it and its folder if need be.
    pub fn open(&self, name: &str) -> Result<File, Error> {
        let path = self.checked(name, fs::Metadata::is_file)?;
        let open = || OpenOptions::new().write(true).create(true).truncate(false).open(&path);
        let file = open().or_else(|_| fs::create_dir_all(&self.folder).and_then(|()| open()));
        file.map_err(Error::io("write", &path))
    }

    /// Opens a file to read it, if it exists.
    pub fn existing(&self, name: &str) -> Result<Option<File>, Error> {
        let path = self.checked(name, fs::Metadata::is_file)?;
        unless_absent(File::open(&path)).map_err(Error::io("read", &path))
    }

    /// A file's bytes; none if it is absent.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Error> {
        let path = self.checked(name, fs::Metadata::is_file)?;
        Ok(unless_absent(fs::read(&path)).map_err(Error::io("read", &path))?.unwrap_or_default())
    }

    /// The value in a file, unless the file is absent or torn.
    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        let json = self.read(name)?;
        Ok(version(&json, VERSION, &self.path(name))?
            .and_then(|_| serde_json::from_slice(&json).ok()))
    }

    /// Replaces a file at once. Those who write to one name must hold one lock.
    pub fn replace(&self, name: &str, content: &str) -> Result<(), Error> {
        let draft = format!("{name}.new");
        self.remove(&draft)?;
        let mut file = self.open(&draft)?;
        let mut replace = || {
            file.write_all(content.as_bytes())?;
            file.sync_data()?;
            fs::rename(self.path(&draft), self.path(name))
        };
        replace().map_err(Error::io("write", &self.path(name)))
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path(name);
        unless_absent(fs::remove_file(&path)).map(drop).map_err(Error::io("remove", &path))
    }

    /// Removes the files whose name passes `doomed`.
    pub fn sweep(&self, doomed: impl Fn(&str) -> bool) -> Result<(), Error> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = files.filter_map(|file| file.file_name().into_string().ok());
        names.filter(|name| doomed(name)).try_for_each(|name| self.remove(&name))
    }

    fn checked(&self, name: &str, is_right: fn(&fs::Metadata) -> bool) -> Result<PathBuf, Error> {
        let path = self.path(name);
        match path.symlink_metadata() {
            Ok(metadata) if !is_right(&metadata) => Err(Error::State {
                path,
                problem: "it is a link, or not the kind of file that copyback keeps there".into(),
            }),
            _ => Ok(path),
        }
    }
}

#[derive(Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    value: T,
}

/// One line of JSON with the format's version, and without the host's token.
pub(crate) fn encode(value: &impl Serialize) -> String {
    encode_as(VERSION, value)
}

pub(super) fn encode_as(version: u32, value: &impl Serialize) -> String {
    let json = serde_json::to_string(&Versioned { version, value });
    token::scrub(&json.expect("stored types have string keys")).into_owned() + "\n"
}

/// The version that `json` was encoded with. What a crash has torn has none, and one past `latest`
/// is a fault.
pub(super) fn version(json: &[u8], latest: u32, path: &Path) -> Result<Option<u32>, Error> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    match serde_json::from_slice(json) {
        Ok(Header { version }) if version > latest => Err(Error::State {
            path: path.to_owned(),
            problem: format!("it has version {version}, which needs a later copyback"),
        }),
        header => Ok(header.ok().map(|header| header.version)),
    }
}

pub(super) fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
