//! The project's source files: listed once, and read and lowered on first use.

mod app;
mod catalogs;
mod imports;
mod listing;
mod packages;
mod parallel;
mod route_list;
mod routes;
mod search;

use std::cell::{OnceCell, RefCell};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::ir::{FileId, Module, Site};
use crate::limits;
use crate::lower::{self, Language, Unparsed};
use crate::outcome::Place;
use crate::refusal::{Code, Refusal};

pub(crate) use app::{App, Conventions, Role, Signs};
pub(crate) use catalogs::{is_language_tag, language_of};
pub(crate) use listing::{is_generated, list};
pub(crate) use routes::{Params, Pattern, Route};
pub(crate) use search::Query;

pub(crate) struct Project {
    root: PathBuf,
    /// Sorted by path.
    files: Vec<File>,
    /// What the one search of all files will look for, if it is needed.
    queries: Vec<Query>,
    index: OnceCell<search::Index>,
    conventions: Vec<&'static dyn Conventions>,
    apps: OnceCell<app::Apps>,
    resolver: imports::Resolver,
    catalogs: OnceCell<Vec<FileId>>,
    /// Each `package.json`, by its folder.
    manifests: OnceCell<FxHashMap<String, serde_json::Value>>,
    /// Each file that was read without an import, with a word that its readers hold.
    readers: RefCell<FxHashMap<FileId, String>>,
}

struct File {
    /// From the root, with `/`.
    path: Box<str>,
    /// The language that its name declares.
    declared: Language,
    language: OnceLock<Language>,
    text: OnceLock<Result<String, Unreadable>>,
    module: OnceLock<Box<Result<Module, Unreadable>>>,
    /// How much of the path is its package's folder.
    package_length: OnceLock<usize>,
    imports: OnceLock<Box<[FileId]>>,
}

impl File {
    fn text(&self, root: &Path) -> Result<&str, &Unreadable> {
        self.text.get_or_init(|| decode(read(root, self, &mut Vec::new())?)).as_deref()
    }

    fn module(&self, id: FileId, language: Language, root: &Path) -> Result<&Module, &Unreadable> {
        let lower = || Ok(lower::lower(language, id, self.text(root).map_err(Clone::clone)?)?);
        self.module.get_or_init(|| Box::new(lower())).as_ref().as_ref()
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
    pub fn open(
        root: &Path,
        conventions: Vec<&'static dyn Conventions>,
        mut queries: Vec<Query>,
    ) -> Result<Self, Error> {
        queries.sort_unstable();
        queries.dedup();
        fs::read_dir(root).map_err(Error::io("open the root", root))?;
        let root = root.canonicalize().map_err(Error::io("open the root", root))?;
        let file = |(path, language)| File {
            path,
            declared: language,
            language: OnceLock::new(),
            text: OnceLock::new(),
            module: OnceLock::new(),
            package_length: OnceLock::new(),
            imports: OnceLock::new(),
        };
        let files = listing::list(&root).into_iter().map(file).collect();
        let (apps, index, resolver, catalogs, manifests, readers) = Default::default();
        Ok(Self {
            root,
            files,
            conventions,
            apps,
            queries,
            index,
            resolver,
            catalogs,
            manifests,
            readers,
        })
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

    /// The files that have been lowered so far.
    pub fn lowered(&self) -> impl Iterator<Item = FileId> {
        self.under("").map(|(file, _)| file).filter(|file| self.is_lowered(*file))
    }

    pub fn is_lowered(&self, file: FileId) -> bool {
        self.file(file).module.get().is_some()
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

/// The bytes of a file, or its first ones if it is far past the limit.
fn read<'b>(root: &Path, file: &File, buffer: &'b mut Vec<u8>) -> Result<&'b [u8], Unreadable> {
    buffer.clear();
    let most = 8 * limits::FILE_BYTES as u64;
    let read =
        fs::File::open(root.join(&*file.path)).and_then(|file| file.take(most).read_to_end(buffer));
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
