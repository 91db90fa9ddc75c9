//! The apps of a project, and what their frameworks say about files.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Project, folder_of, folders_above, stem_of};
use crate::ir::FileId;
use crate::lower::Language;

/// The part of a framework that needs no evaluation. [`crate::eval::Framework`] is the rest.
pub(crate) trait Conventions: Sync {
    /// What shows that an app uses it. It is asked about no other app's files.
    fn signs(&self) -> Signs {
        Signs::NONE
    }

    /// The dialect of a file of HTML or Markdown, where that is not the one its name declares.
    fn language(&self, _app: App, _path: &str, _declared: Language) -> Option<Language> {
        None
    }

    /// What `file` is to it, if anything.
    fn role(&self, _app: App, _file: FileId) -> Option<Role> {
        None
    }

    /// The files that it hands the values of `file` to, without an import.
    fn readers(&self, _app: App, _file: FileId) -> Vec<FileId> {
        Vec::new()
    }

    /// The file that declares what the fields of the content file `file` may be.
    fn schema(&self, _app: App, _file: FileId) -> Option<FileId> {
        None
    }

    /// The fields of settings and front matter that its theme shows, though they are not named as
    /// captions. `hero.name` is one inside `hero`, and `translations.*` is any inside that.
    fn captions(&self) -> &'static [&'static str] {
        &[]
    }

    /// The import aliases that it defines, each with the folders of the app that it may stand for.
    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[]
    }
}

/// An app uses a framework if it has any one of these.
#[derive(Clone, Copy)]
pub(crate) struct Signs {
    /// Dependencies of its own `package.json`.
    pub packages: &'static [&'static str],
    /// Paths from its folder. A script's may lack the extension.
    pub files: &'static [&'static str],
    /// Extensions of its source files.
    pub extensions: &'static [&'static str],
    /// Where it has no `package.json`, whether one file's path from its folder gives it away.
    pub layout: fn(&str) -> bool,
    /// Whether every app does.
    pub always: bool,
}

impl Signs {
    /// For a library that is only ever imported.
    pub const NONE: Self =
        Self { packages: &[], files: &[], extensions: &[], layout: |_| false, always: false };
    pub const ALWAYS: Self = Self { always: true, ..Self::NONE };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is routed, and so is on no other page unless something imports it.
    Page,
    /// A build made it from other files of the project.
    Output,
}

/// A package of the project, or its root.
#[derive(Clone, Copy)]
pub(crate) struct App<'p> {
    pub project: &'p Project,
    /// With its `/`. Empty for the root.
    pub folder: &'p str,
}

/// By an app's folder, the places in the table of the frameworks that it uses.
pub(super) type Apps = FxHashMap<String, OnceCell<Vec<usize>>>;

impl Project {
    pub fn apps(&self) -> Vec<App<'_>> {
        let mut folders: Vec<_> = self.app_table().keys().collect();
        folders.sort_unstable();
        folders.into_iter().map(|folder| App { project: self, folder }).collect()
    }

    pub fn app_of(&self, file: FileId) -> App<'_> {
        App { project: self, folder: self.package_of(file) }
    }

    /// What the first framework that knows `file` takes it for.
    pub fn role(&self, file: FileId) -> Option<Role> {
        let app = self.app_of(file);
        app.conventions().find_map(|framework| framework.role(app, file))
    }

    /// Whether `file` is a page of its own.
    pub fn is_page(&self, file: FileId) -> bool {
        self.role(file) == Some(Role::Page)
    }

    /// A folder is an app if it has a `package.json`, or as in an Nx workspace a framework's config.
    pub(super) fn app_table(&self) -> &Apps {
        self.apps.get_or_init(|| {
            let signs = self.conventions.iter().flat_map(|framework| framework.signs().files);
            let configs: Vec<_> = signs.copied().chain(["package.json"]).collect();
            let is_config = |path: &&str| {
                let name = &path[folder_of(path).len()..];
                let is_script = || matches!(Language::of(name), Some(Language::Script(_)));
                configs.contains(&name) || (configs.contains(&stem_of(name)) && is_script())
            };
            let folders = self.under("").map(|(_, path)| path).filter(is_config).map(folder_of);
            folders.chain([""]).map(|folder| (folder.to_owned(), OnceCell::new())).collect()
        })
    }
}

impl<'p> App<'p> {
    /// The source file at `path` below its folder, which may lack its extension or `/index`.
    pub fn file(self, path: &str) -> Option<FileId> {
        self.project.complete(self.folder, path)
    }

    /// The path of one of its files from its folder.
    pub fn path(self, file: FileId) -> &'p str {
        let path = self.project.path(file);
        path.strip_prefix(self.folder).unwrap_or(path)
    }

    /// Its source files whose path from its folder starts with `prefix`, each with that path.
    pub fn files(self, prefix: &str) -> impl Iterator<Item = (FileId, &'p str)> + use<'p> {
        let Self { project, folder } = self;
        let is_only = project.app_table().len() == 1;
        let below = project.under(&format!("{folder}{prefix}"));
        below
            .filter(move |(file, _)| is_only || project.package_of(*file) == folder)
            .map(move |(file, path)| (file, &path[folder.len()..]))
    }

    /// Whether there is a file at `path` below its folder, source or not.
    pub fn has(self, path: &str) -> bool {
        self.file(path).is_some() || self.project.root.join(self.folder).join(path).is_file()
    }

    /// Whether its own `package.json`, or else the nearest one, names `dependency`.
    pub fn depends_on(self, dependency: &str) -> bool {
        let Self { project, folder } = self;
        let manifest = folders_above(folder).find(|folder| project.manifest(folder).is_some());
        manifest.is_some_and(|folder| project.own_version(folder, dependency).is_some())
    }

    /// The [captions](Conventions::captions) of its frameworks.
    pub fn captions(self) -> Vec<&'static str> {
        self.conventions().flat_map(Conventions::captions).copied().collect()
    }

    /// The places in the table of the frameworks that it uses.
    pub fn frameworks(self) -> &'p [usize] {
        let known = self.project.app_table().get(self.folder);
        known.map_or(&[], |known| known.get_or_init(|| self.recognise()))
    }

    pub(super) fn conventions(self) -> impl Iterator<Item = &'static dyn Conventions> + use<'p> {
        self.frameworks().iter().map(move |index| self.project.conventions[*index])
    }

    fn recognise(self) -> Vec<usize> {
        let extensions: FxHashSet<_> =
            self.files("").filter_map(|(_, path)| Some(path.rsplit_once('.')?.1)).collect();
        let is_bare = self.project.find(&format!("{}package.json", self.folder)).is_none();
        let is_used = |signs: Signs| {
            signs.always
                || signs.packages.iter().any(|package| self.depends_on(package))
                || signs.extensions.iter().any(|extension| extensions.contains(extension))
                || signs.files.iter().any(|path| self.has(path))
                || (is_bare && self.files("").any(|(_, path)| (signs.layout)(path)))
        };
        let table = &self.project.conventions;
        (0..table.len()).filter(|index| is_used(table[*index].signs())).collect()
    }
}
