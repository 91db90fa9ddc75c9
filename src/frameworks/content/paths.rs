//! From a document's path to its URL.

use crate::ir::FileId;
use crate::lower::Language;
use crate::project::{App, folders_above};

pub(super) fn is_document(path: &str) -> bool {
    matches!(Language::of(path), Some(Language::Markdown { .. }))
}

/// Whether the file is a document or data, which a program may read without an import.
pub(super) fn is_content(path: &str) -> bool {
    is_document(path) || Language::of(path).is_some_and(Language::is_data)
}

/// The documents below `folder`, each with its path from there.
pub(super) fn documents_in<'p>(app: App<'p>, folder: &str) -> Vec<(FileId, &'p str)> {
    let documents = app.project.under(folder).filter(|(_, path)| is_document(path));
    documents.map(|(file, path)| (file, &path[folder.len()..])).collect()
}

/// The names in `path` that stand in a URL: without an extension, and without a final `index`.
pub(super) fn route(path: &str) -> Vec<&str> {
    let ends = [".md", ".mdx", ".markdown", ".svx", ".html"];
    let path = ends.iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path);
    let mut names: Vec<_> = path.split('/').filter(|name| !name.is_empty()).collect();
    names.pop_if(|last| *last == "index");
    names
}

/// `name` without the number or the date that only orders it.
pub(super) fn unnumbered(name: &str) -> &str {
    let rest = name.trim_start_matches(|char: char| char.is_ascii_digit() || "-._".contains(char));
    let is_prefix = name.starts_with(|first: char| first.is_ascii_digit())
        && name[..name.len() - rest.len()].ends_with(['-', '.', '_']);
    if is_prefix && !rest.is_empty() { rest } else { name }
}

/// Whether a file or a folder of that name stands in a URL as `seen`.
pub(super) fn is_named(name: &str, seen: &str) -> bool {
    let is_slug = |name: &str| name == seen || super::slugs::github(name) == seen;
    is_slug(name) || is_slug(unnumbered(name))
}

pub(super) fn is_at(route: &[&str], url: &[&str]) -> bool {
    route.len() == url.len() && route.iter().zip(url).all(|(name, seen)| is_named(name, seen))
}

/// The documents whose route is the longest end of `url`, which may start with a base path.
pub(super) fn closest(routes: &[(FileId, Vec<&str>)], url: &[&str]) -> Vec<FileId> {
    let at = |start: usize| {
        let found = routes.iter().filter(|(_, route)| is_at(route, &url[start..]));
        Some(found.map(|(file, _)| *file).collect::<Vec<_>>()).filter(|files| !files.is_empty())
    };
    (0..url.len().max(1)).find_map(at).unwrap_or_default()
}

/// The nearest folder above `path` that has files in `settings`, or else the app's own.
pub(super) fn root_with<'p>(app: App<'p>, path: &'p str, settings: &str) -> &'p str {
    let has_settings =
        |folder: &&str| app.project.under(&format!("{folder}{settings}")).next().is_some();
    folders_above(path).find(has_settings).unwrap_or(app.folder)
}

/// The folders of `app` that have files in `settings`.
pub(super) fn roots_with<'p>(app: App<'p>, settings: &str) -> Vec<&'p str> {
    let paths = app.files("").map(|(file, _)| app.project.path(file));
    let mut roots: Vec<_> = paths.filter_map(|path| Some(path.split_once(settings)?.0)).collect();
    roots.dedup();
    roots
}
