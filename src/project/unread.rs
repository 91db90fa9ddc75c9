//! Files that are not evaluated: copied libraries, style sheets, the environment and server code.

use std::fs;
use std::path::MAIN_SEPARATOR;

use super::{App, Project, folders_above, listing};
use crate::ir::FileId;
use crate::limits;
use crate::outcome::Place;

/// A longer string may be split over several lines.
const LONGEST: usize = 30;

/// Folders in which a project keeps copies of other people's scripts.
const VENDOR_FOLDERS: [&str; 5] =
    ["vendor", "vendors", "third_party", "third-party", "bower_components"];

/// A script of the project's own seldom has both a release banner and this size.
const LIBRARY_BYTES: usize = 32 << 10;

/// The files from which bundlers and servers take variables while a site is developed.
const ENVIRONMENTS: [&str; 5] =
    [".env", ".env.local", ".env.development", ".env.development.local", ".dev.vars"];

/// Whether a script is a copy of a library, and so a package rather than source.
pub(super) fn is_copied_library(path: &str, text: &str) -> bool {
    let start = text.trim_start_matches('\u{feff}').trim_start();
    let banner = start.strip_prefix("/*").and_then(|rest| rest.split_once("*/"));
    let is_release = |(banner, _): (&str, &str)| {
        let banner = banner.to_lowercase();
        banner.starts_with('!')
            || ["licen", "copyright", "(c)", "©"].iter().any(|word| banner.contains(word))
                && has_version(&banner)
    };
    path.split('/').rev().skip(1).any(|folder| VENDOR_FOLDERS.contains(&folder))
        || (text.len() > LIBRARY_BYTES && banner.is_some_and(is_release))
}

/// Whether `text` holds a number such as `3.6.0`.
fn has_version(text: &str) -> bool {
    let numbers = text.split(|char: char| !char.is_ascii_digit() && char != '.');
    numbers.into_iter().any(|number| number.split('.').filter(|part| !part.is_empty()).count() == 3)
}

impl App<'_> {
    /// Where a variable of its environment has the value `text`.
    pub fn variable_with(self, text: &str) -> Option<Place> {
        let files = folders_above(self.folder)
            .flat_map(|folder| ENVIRONMENTS.map(|name| format!("{folder}{name}")));
        let has_value = |line: &str| {
            let value =
                line.split_once('=').filter(|(name, _)| !name.trim_start().starts_with('#'));
            value.is_some_and(|(_, value)| value.trim().trim_matches(['"', '\'']) == text)
        };
        files.into_iter().find_map(|file| self.project.line_in(&file, has_value))
    }
}

impl Project {
    /// Where a selector in a style sheet, or in one of `files`, asks for an attribute that is `text`.
    pub fn selector_of(&self, text: &str, files: &[FileId]) -> Option<Place> {
        let selectors = ["\"", "'", ""].map(|quote| format!("={quote}{text}{quote}]"));
        let selects = |line: &str| selectors.iter().any(|selector| line.contains(selector));
        let in_source = files.iter().find_map(|file| {
            let line = self.text(*file).ok()?.lines().position(selects)?;
            Some(Place { file: self.path(*file).to_owned(), line: line + 1 })
        });
        let sheets = || self.style_sheets.get_or_init(|| listing::style_sheets(&self.root));
        in_source.or_else(|| sheets().iter().find_map(|file| self.line_in(file, selects)))
    }

    fn line_in(&self, file: &str, test: impl Fn(&str) -> bool) -> Option<Place> {
        let path = Some(self.root.join(file)).filter(|path| path.is_file())?;
        let line = String::from_utf8_lossy(&fs::read(path).ok()?).lines().position(test)?;
        Some(Place { file: file.to_owned(), line: line + 1 })
    }

    /// Whether `file` is a component that nothing imports or names, and so is on no page.
    pub fn is_unused(&self, file: FileId) -> bool {
        let path = self.path(file);
        // Vue's components are found by many spellings of their names.
        let is_component = path.split('/').any(|folder| folder == "components")
            && [".astro", ".svelte", ".jsx", ".tsx"]
                .iter()
                .any(|extension| path.ends_with(extension));
        let is_named = || self.mentioning(super::stem_of(path)).iter().any(|other| *other != file);
        is_component
            && self.importers(file).is_empty()
            && !self.has_reader(file)
            && !self.is_page(file)
            && !is_named()
    }

    /// The first place in a file with one of `extensions` where a string may spell `text`, but for
    /// those that `is_known` by their path and offset.
    pub fn unread_string(
        &self,
        extensions: &[&str],
        text: &str,
        is_known: &dyn Fn(&str, usize) -> bool,
    ) -> Option<Place> {
        // Each language has its own escapes.
        let plain = text.split(['"', '\'', '\\', '\n']).next().unwrap_or_default();
        let start = &plain[..plain.floor_char_boundary(LONGEST)];
        let is_quote = |char| char == '"' || char == '\'';
        let mut walk = listing::walk(&self.root);
        let entries = (!extensions.is_empty()).then(|| walk.sort_by_file_name(Ord::cmp).build())?;
        entries.flatten().find_map(|entry| {
            let path =
                entry.path().strip_prefix(&self.root).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/");
            let is_package =
                path.split('/').any(|folder| matches!(folder, "site-packages" | "vendor" | "deps"));
            (extensions.contains(&path.rsplit_once('.')?.1) && !is_package).then_some(())?;
            entry
                .metadata()
                .ok()
                .filter(|file| file.is_file() && file.len() <= limits::FILE_BYTES as u64)?;
            let is_catalog = self.find(&path).is_some_and(|file| self.is_catalog(file));
            let source = fs::read_to_string(entry.path()).ok().filter(|_| !is_catalog)?;
            let (at, _) = source.match_indices(start).find(|(at, _)| {
                let is_closed = start != text || source[at + start.len()..].starts_with(is_quote);
                source[..*at].ends_with(is_quote) && is_closed && !is_known(&path, *at)
            })?;
            Some(Place { line: source[..at].split('\n').count(), file: path })
        })
    }
}
