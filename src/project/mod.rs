//! The project's source files: listed once, and read and lowered on first use.

mod app;
mod catalogs;
mod imports;
mod kept;
mod languages;
mod listing;
mod messages;
mod packages;
mod search;
mod skeleton;
mod unlisted;
mod unread;
mod walk;

use std::cell::{Cell, OnceCell};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashMap;

use self::listing::Stamp;
use crate::error::Error;
use crate::ir::{FileId, Module, Site};
use crate::limits;
use crate::lower::{self, Language, Unparsed};
use crate::outcome::Place;
use crate::parallel;
use crate::refusal::{Code, Refusal};

pub(crate) use app::{App, Conventions, Role, Signs};
pub(crate) use catalogs::{Catalog, is_by_language};
pub(crate) use kept::Kept;
pub(crate) use languages::{base_language, is_language_tag, is_same_language, serves};
pub(crate) use listing::{folders, is_generated, list, list_by};
pub(crate) use messages::{Level, Translation, each_message};
pub(crate) use packages::{Home, package_name};
pub(crate) use search::Query;
pub(crate) use skeleton::Skeleton;

/// It can stay open from plan to plan. Its caches hold only what follows from the files, and
/// whatever depends on a request is in `sought`, so no verdict depends on an earlier plan.
#[derive(Default)]
pub(crate) struct Project {
    root: PathBuf,
    /// Sorted by path.
    files: Vec<File>,
    /// The paths of the style sheets and the server code, which are only searched. Sorted.
    unread: Vec<Box<str>>,
    conventions: Vec<&'static dyn Conventions>,
    apps: OnceCell<app::Apps>,
    sought: search::Sought,
    was_searched: Cell<bool>,
    specifiers: OnceCell<search::Imports>,
    resolver: imports::Resolver,
    catalogs: OnceCell<Vec<Catalog>>,
    /// Each `package.json`, by its folder.
    manifests: OnceCell<FxHashMap<String, serde_json::Value>>,
}

type Lowered = Result<Module, Unreadable>;

struct File {
    /// From the root, with `/`.
    path: Box<str>,
    /// The language that its name declares.
    declared: Language,
    language: OnceLock<Language>,
    /// From before its text was read.
    stamp: Option<Stamp>,
    /// Its module from before the project was refreshed, which may have changed its dialect.
    earlier: Mutex<Option<(Language, Box<Lowered>)>>,
    text: OnceLock<Result<String, Unreadable>>,
    module: OnceLock<Box<Lowered>>,
    /// How much of the path is its package's folder.
    package_length: OnceLock<usize>,
    home: OnceLock<Option<Home>>,
    imports: OnceLock<Box<[FileId]>>,
}

impl File {
    fn text(&self, root: &Path) -> Result<&str, &Unreadable> {
        self.text.get_or_init(|| read_text(root, &self.path)).as_deref()
    }

    fn module(&self, id: FileId, language: Language, root: &Path) -> Result<&Module, &Unreadable> {
        let lower = || match (language, self.text(root).map_err(Clone::clone)?) {
            (Language::Script(_), text) if unread::is_copied_library(&self.path, text) => {
                Ok(Module::default())
            }
            (_, text) => Ok(lower::lower(language, id, text)?),
        };
        let earlier = || self.earlier.lock().ok()?.take().filter(|(was, _)| *was == language);
        let lowered = || earlier().map_or_else(|| Box::new(lower()), |(_, module)| module);
        self.module.get_or_init(lowered).as_ref().as_ref()
    }

    /// Takes over what was read of the same file, unless it has changed. A module's sites name
    /// its file's id, and a failure may have been a matter of time.
    fn inherit(&mut self, old: Self, has_same_id: bool) {
        if old.stamp.is_none() || old.stamp != self.stamp {
            return;
        }
        if old.text.get().is_some_and(Result::is_ok) {
            self.text = old.text;
        }
        if has_same_id {
            let language = old.language.into_inner().unwrap_or(old.declared);
            self.earlier = match old.module.into_inner() {
                Some(module) if module.is_ok() => Mutex::new(Some((language, module))),
                _ => old.earlier,
            };
        }
    }
}

/// Why a listed file has no IR.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("it is larger than the limit of {} bytes", limits::FILE_BYTES)]
    TooLarge,
    #[error("it is not UTF-8")]
    NotUtf8,
    #[error("{0}")]
    Io(io::ErrorKind),
    #[error(transparent)]
    Unparsed(#[from] Unparsed),
}

impl Project {
    pub fn open(root: &Path, conventions: Vec<&'static dyn Conventions>) -> Result<Self, Error> {
        // Most runs plan once, and need not pay for stamps.
        Ok(Self { conventions, ..Self::list(root, |_| None)? })
    }

    /// The project as the disk has it now. Only the texts and modules of files that have not
    /// changed are kept, so nothing that was worked out from several files can be stale.
    fn refreshed(self) -> Result<Self, Error> {
        let mut fresh = Self {
            conventions: self.conventions,
            was_searched: self.was_searched,
            ..Self::list(&self.root, Stamp::of)?
        };
        for (old_id, old) in (0..).map(FileId).zip(self.files) {
            if let Some(id) = fresh.find(&old.path) {
                fresh.files[id.0 as usize].inherit(old, id == old_id);
            }
        }
        Ok(fresh)
    }

    fn list(root: &Path, stamp: fn(&fs::DirEntry) -> Option<Stamp>) -> Result<Self, Error> {
        fs::read_dir(root).map_err(Error::io("open the root", root))?;
        let root = root.canonicalize().map_err(Error::io("open the root", root))?;
        let file = |path, language, stamp| File {
            path,
            declared: language,
            language: OnceLock::new(),
            stamp,
            earlier: Mutex::default(),
            text: OnceLock::new(),
            module: OnceLock::new(),
            package_length: OnceLock::new(),
            home: OnceLock::new(),
            imports: OnceLock::new(),
        };
        let kind_of = |path: &str| match Language::of(path) {
            None => unread::is_searched(path).then_some(None),
            language => Some(language),
        };
        let (mut files, mut unread) = (Vec::new(), Vec::new());
        for (path, language, stamp) in listing::list_stamped(&root, kind_of, stamp) {
            match language {
                Some(language) => files.push(file(path, language, stamp)),
                None => unread.push(path),
            }
        }
        Ok(Self { root, files, unread, ..Self::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn file(&self, file: FileId) -> &File {
        &self.files[file.0 as usize]
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.file(file).path
    }

    pub fn language(&self, id: FileId) -> Language {
        let File { path, declared, language, .. } = self.file(id);
        if !declared.has_dialects() {
            return *declared;
        }
        *language.get_or_init(|| {
            let app = self.app_of(id);
            let mut frameworks = app.conventions();
            frameworks
                .find_map(|framework| framework.language(app, path, *declared))
                .unwrap_or(*declared)
        })
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.files
            .binary_search_by(|file| (*file.path).cmp(path))
            .ok()
            .map(|index| FileId(index as u32))
    }

    /// The files whose path starts with `prefix`, in order.
    pub fn under<'p>(&'p self, prefix: &str) -> impl Iterator<Item = (FileId, &'p str)> + use<'p> {
        let start = self.files.partition_point(|file| *file.path < *prefix);
        let count = self.files[start..].partition_point(|file| file.path.starts_with(prefix));
        (start..start + count).map(|index| (FileId(index as u32), &*self.files[index].path))
    }

    pub fn text(&self, file: FileId) -> Result<&str, &Unreadable> {
        self.file(file).text(&self.root)
    }

    pub fn module(&self, id: FileId) -> Result<&Module, &Unreadable> {
        self.file(id).module(id, self.language(id), &self.root)
    }

    /// The files that have been lowered so far. No verdict may depend on it.
    pub fn lowered(&self) -> impl Iterator<Item = FileId> {
        self.under("").map(|(file, _)| file).filter(|file| self.file(*file).module.get().is_some())
    }

    /// The files that are known so far not to be UTF-8.
    pub fn undecodable(&self) -> impl Iterator<Item = FileId> {
        let is_undecodable =
            |file: &FileId| matches!(self.file(*file).text.get(), Some(Err(Unreadable::NotUtf8)));
        self.under("").map(|(file, _)| file).filter(is_undecodable)
    }

    pub fn source(&self, site: Site) -> &str {
        self.text(site.file).ok().and_then(|text| text.get(site.range())).unwrap_or_default()
    }

    /// The line where the text at `site` starts.
    pub fn place(&self, site: Site) -> Place {
        let text = self.text(site.file).unwrap_or_default().as_bytes();
        let start = site.range().end - self.source(site).trim_start().len();
        let line = 1 + memchr::memchr_iter(b'\n', text.get(..start).unwrap_or_default()).count();
        Place { file: self.path(site.file).to_owned(), line }
    }

    /// The refusal for an edit that `file` may hold.
    pub fn refuse_unreadable(&self, file: FileId, cause: &Unreadable) -> Refusal {
        let code = match cause {
            Unreadable::TooLarge
            | Unreadable::Unparsed(Unparsed::TooDeep(_) | Unparsed::TooMany | Unparsed::TooSlow) => {
                Code::Limit
            }
            _ => Code::Unreadable,
        };
        let reason = format!("{} may hold the text, but cannot be read: {cause}", self.path(file));
        Refusal::new(code, reason).at([self.place(Site::new(file, 0..0))])
    }

    /// Lowers `files` on all cores, ahead of their use.
    pub fn lower_ahead(&self, files: &[FileId]) {
        let (root, all) = (&*self.root, &self.files);
        let waiting: Vec<_> = files
            .iter()
            .filter(|id| all[id.0 as usize].module.get().is_none())
            .map(|id| (*id, self.language(*id)))
            .collect();
        parallel::each(&waiting, 2, |(id, language), _: &mut Vec<()>| {
            _ = all[id.0 as usize].module(*id, *language, root)
        });
    }
}

/// The text of the file at `path`, within the limit of size.
pub(crate) fn read_text(root: &Path, path: &str) -> Result<String, Unreadable> {
    decode(read(root, path, &mut Vec::new())?)
}

/// The bytes of a file, or its first ones if it is far past the limit.
fn read<'b>(root: &Path, path: &str, buffer: &'b mut Vec<u8>) -> Result<&'b [u8], Unreadable> {
    buffer.clear();
    let most = 8 * limits::FILE_BYTES as u64;
    let read = fs::File::open(root.join(path)).and_then(|file| file.take(most).read_to_end(buffer));
    read.map_err(|error| Unreadable::Io(error.kind()))?;
    Ok(buffer)
}

fn decode(bytes: &[u8]) -> Result<String, Unreadable> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    str::from_utf8(bytes).map(str::to_owned).map_err(|_| Unreadable::NotUtf8)
}

/// The folders that hold `path`, nearest first, each with its `/`. The last is the empty root.
pub(crate) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""])
}

pub(crate) fn folder_of(path: &str) -> &str {
    folders_above(path).next().unwrap_or_default()
}

/// A file's name without its folder and its last extension.
pub(crate) fn stem_of(path: &str) -> &str {
    let name = &path[folder_of(path).len()..];
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `relative` seen from `folder`, unless it leaves the root.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(relative.split('/')) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    Some(segments.join("/"))
}
