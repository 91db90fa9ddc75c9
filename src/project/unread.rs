//! Files that are not evaluated: copied libraries, style sheets, the environment and server code.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{App, Project, folders_above, read_text};
use crate::ir::{FileId, Site};
use crate::outcome::Place;

const STYLE_SHEETS: [&str; 5] = ["css", "scss", "sass", "less", "styl"];
const SERVER_CODE: [&str; 9] = ["py", "rb", "php", "go", "ex", "exs", "java", "cs", "rs"];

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

pub(super) fn is_searched(path: &str) -> bool {
    // A server's mail templates are plain text.
    has_extension(path, &STYLE_SHEETS)
        || has_extension(path, &SERVER_CODE)
        || path.ends_with(".txt")
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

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
        let has_value = |line: &str| {
            let value =
                line.split_once('=').filter(|(name, _)| !name.trim_start().starts_with('#'));
            value.is_some_and(|(_, value)| value.trim().trim_matches(['"', '\'']) == text)
        };
        folders_above(self.folder)
            .flat_map(|folder| ENVIRONMENTS.map(|name| format!("{folder}{name}")))
            .filter(|file| self.project.root.join(file).is_file())
            .find_map(|file| {
                let source = read_text(&self.project.root, &file).ok()?;
                Some(Place { line: source.lines().position(has_value)? + 1, file })
            })
    }
}

impl Project {
    /// Where a selector in a style sheet or a script finds an attribute that is `old`, and would
    /// not find one that is `new`.
    pub fn selector_of(&self, old: &str, new: &str) -> Option<Place> {
        let find = |source: &str| selector_in(source, old, new);
        let in_source = |file: &FileId| {
            let at = find(self.text(*file).ok()?)?;
            Some(self.place(Site::new(*file, at..at)))
        };
        let in_sheets = || self.find_unread(&STYLE_SHEETS, |_, source| find(source));
        self.all_holders().iter().find_map(in_source).or_else(in_sheets)
    }

    /// Where code in a language that is not read names the data `file`.
    pub fn unread_reader(&self, file: FileId) -> Option<Place> {
        let name = self.path(file).rsplit('/').next()?;
        self.find_unread(&SERVER_CODE, |_, source| {
            let is_whole = |at: &usize| source[..*at].ends_with(['/', '"', '\'']);
            source.match_indices(name).map(|(at, _)| at).find(is_whole)
        })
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
        self.find_unread(extensions, |path, source| {
            source.match_indices(start).map(|(at, _)| at).find(|at| {
                let is_closed = start != text || source[at + start.len()..].starts_with(is_quote);
                source[..*at].ends_with(is_quote) && is_closed && !is_known(path, *at)
            })
        })
    }

    /// The first offset that `find` gives for the path and text of a file with one of `extensions`.
    fn find_unread(
        &self,
        extensions: &[&str],
        find: impl Fn(&str, &str) -> Option<usize>,
    ) -> Option<Place> {
        let is_package = |path: &str| {
            path.split('/').any(|folder| matches!(folder, "site-packages" | "vendor" | "deps"))
        };
        let listed = self.under("").filter(|(_, path)| has_extension(path, extensions));
        let listed = listed.filter(|(file, _)| !self.is_catalog(*file)).map(|(_, path)| path);
        let unread = self.unread.iter().map(|path| &**path);
        let unread = unread.filter(|path| has_extension(path, extensions));
        unread.chain(listed).filter(|path| !is_package(path)).find_map(|path| {
            let source = read_text(&self.root, path).ok()?;
            let line = source[..find(path, &source)?].split('\n').count();
            Some(Place { file: path.to_owned(), line })
        })
    }
}

/// The offset of a selector such as `[title^="Sold"]` that finds `old` and not `new`.
fn selector_in(source: &str, old: &str, new: &str) -> Option<usize> {
    static SELECTOR: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"^\[[\w-]+ *([~|^$*]?)= *(?:"([^"]+)"|'([^']+)'|([\w-]+))"#).ok()
    });
    let breaks = |at: &usize| {
        let names = ["title", "alt", "placeholder", "aria-label", "value", "data-"];
        let rest = Some(&source[*at..])
            .filter(|rest| names.iter().any(|name| rest[1..].starts_with(name)));
        let Some(parts) = rest.and_then(|rest| SELECTOR.as_ref()?.captures(rest)) else {
            return false;
        };
        let sought = parts.iter().skip(2).flatten().next().map_or("", |part| part.as_str());
        let finds = |text: &str| match &parts[1] {
            "^" | "|" => text.starts_with(sought),
            "$" => text.ends_with(sought),
            "*" => text.contains(sought),
            "~" => text.split(' ').any(|word| word == sought),
            _ => text == sought,
        };
        finds(old) && !finds(new)
    };
    memchr::memchr_iter(b'[', source.as_bytes()).find(breaks)
}
