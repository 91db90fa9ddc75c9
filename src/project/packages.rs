//! What a file's package and its `package.json` say about it.

use serde_json::Value;

use super::{Project, folder_of, folders_above, stem_of};
use crate::ir::FileId;
use crate::lower::Language;

const LISTS: [&str; 3] = ["dependencies", "devDependencies", "peerDependencies"];

/// The folder of a site that a generator or a server renders, which may have no `package.json`.
#[derive(Clone, Copy)]
pub(crate) struct Home {
    /// The number of what renders it.
    pub renderer: usize,
    /// How much of a file's path it is.
    pub length: usize,
}

impl Project {
    /// The folder of the nearest app above `file`, with its `/`, or else the root.
    pub fn package_of(&self, file: FileId) -> &str {
        let is_package = |folder: &&str| self.app_table().contains_key(*folder);
        let length = || folders_above(self.path(file)).find(is_package).map_or(0, str::len);
        &self.path(file)[..*self.file(file).package_length.get_or_init(length)]
    }

    /// The site that `file` belongs to. `find` is asked once for each file.
    pub fn home_of(&self, file: FileId, find: impl FnOnce() -> Option<Home>) -> Option<Home> {
        *self.file(file).home.get_or_init(find)
    }

    /// Whether `file` is a script in the folder that its package's `src` is built into.
    pub fn is_compiled(&self, file: FileId) -> bool {
        if self.role(file) == Some(super::Role::Output) {
            return true;
        }
        let package = self.package_of(file);
        let is_output = ["dist/", "build/"]
            .iter()
            .any(|folder| self.path(file)[package.len()..].starts_with(folder));
        is_output
            && matches!(self.language(file), Language::Script(_))
            && self.under(&format!("{package}src/")).next().is_some()
    }

    /// Whether `file` is a note for a package's developers, or a setting for their tools.
    pub fn is_about_the_code(&self, file: FileId) -> bool {
        const NAMES: [&str; 8] = [
            "readme",
            "changelog",
            "contributing",
            "license",
            "agents",
            "claude",
            "tsconfig",
            "jsconfig",
        ];
        let path = self.path(file);
        let name = stem_of(path).split('.').next().unwrap_or_default();
        let is_note = matches!(Language::of(path), Some(Language::Markdown { .. }));
        NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
            && (is_note || self.package_of(file) == folder_of(path))
            && !self.is_page(file)
    }

    /// The file that declares what a content document's fields may be.
    pub fn schema_of(&self, document: FileId) -> Option<FileId> {
        let app = self.app_of(document);
        app.conventions().find_map(|framework| framework.schema(app, document))
    }

    /// Whether the package of `file`, or one around it, names `dependency`.
    pub fn depends_on(&self, file: FileId, dependency: &str) -> bool {
        self.version(file, dependency).is_some()
    }

    /// The first number in the version of `dependency` that the package of `file` asks for.
    pub fn major_version(&self, file: FileId, dependency: &str) -> Option<u32> {
        let version = self.version(file, dependency)?;
        version.trim_start_matches(['^', '~', '=', 'v']).split('.').next()?.parse().ok()
    }

    fn version(&self, file: FileId, dependency: &str) -> Option<&str> {
        folders_above(self.package_of(file)).find_map(|folder| self.own_version(folder, dependency))
    }

    pub(super) fn own_version(&self, folder: &str, dependency: &str) -> Option<&str> {
        let manifest = self.manifest(folder)?;
        LISTS.iter().find_map(|list| manifest[list][dependency].as_str())
    }

    pub(super) fn manifest(&self, folder: &str) -> Option<&Value> {
        let manifests = self.manifests.get_or_init(|| {
            let read = |(file, path): (FileId, &str)| {
                let folder = path.strip_suffix("package.json")?.to_owned();
                let manifest: Value =
                    serde_json::from_str(self.text(file).ok()?.trim_start_matches('\u{feff}'))
                        .ok()?;
                Some((folder, manifest))
            };
            self.under("").filter_map(read).collect()
        });
        manifests.get(folder)
    }
}

/// The package that a specifier names: `@mui/material/Button` gives `@mui/material`.
pub(crate) fn package_name(specifier: &str) -> &str {
    let segments = if specifier.starts_with('@') { 2 } else { 1 };
    specifier.match_indices('/').nth(segments - 1).map_or(specifier, |(at, _)| &specifier[..at])
}
