//! What all routers share: patterns, the paths that a URL may stand for, and the choice of a route.
//!
//! A route is ruled out only by a better one that surely fits. Whatever cannot be read leaves more
//! routes standing, so that their twins are ambiguous.

mod address;
mod endpoint;
mod pattern;
mod settings;
mod syntax;
mod table;
mod view;

use std::cmp::Ordering;

use crate::ir::FileId;
use crate::limits;

pub(super) use address::{Path, rewriter, rewritten_by};
pub(super) use endpoint::{Endpoint, json_response, response_class};
pub(super) use pattern::{Count, Fit, Kind, Params, Part, Pattern, Segment};
pub(super) use settings::Settings;
pub(super) use table::{Branch, Table, loaded_component};
pub(super) use view::{
    DATA, OUTLET, PARAMS, link, nest, note_addresses, outlet, page_url, params_of, reader, request,
    script_page,
};

/// `Greater` where a router prefers the first of two routes that fit.
pub(super) type Order = fn(&Fit, &Fit) -> Ordering;

/// A file that a framework routes by its name.
#[derive(Clone)]
pub(super) struct FileRoute {
    pub file: FileId,
    pub pattern: Pattern,
}

/// A file route that may be shown.
pub(super) struct Match {
    pub file: FileId,
    pub fit: Fit,
}

/// The routes that fit `path`.
pub(super) fn matches(routes: &[FileRoute], path: &Path) -> Vec<Match> {
    matches_with(routes, path, &mut pattern::passes_regex)
}

/// The same, where `test` says whether a param's value passes its test.
pub(super) fn matches_with(
    routes: &[FileRoute],
    path: &Path,
    test: &mut dyn FnMut(&str, &str) -> Option<bool>,
) -> Vec<Match> {
    // So many pages are left to the search that starts from the text.
    if *path == Path::Any && routes.len() > limits::EXPLORED_FILES {
        return Vec::new();
    }
    let fitting = |route: &FileRoute| {
        Some(Match { file: route.file, fit: route.pattern.fit_with(path, test)? })
    };
    routes.iter().filter_map(fitting).collect()
}

/// Those of `matches` that no sure one outranks.
pub(super) fn best(mut matches: Vec<Match>, order: Order) -> Vec<Match> {
    let sure: Vec<_> =
        matches.iter().map(|found| found.fit.clone()).filter(|fit| fit.is_sure).collect();
    matches.retain(|found| !sure.iter().any(|rival| found.fit.yields_to(rival, order)));
    matches
}

/// The routes that may be shown at any of `paths`.
pub(super) fn shown(routes: &[FileRoute], paths: &[Path], order: Order) -> Vec<Match> {
    paths.iter().flat_map(|path| best(matches(routes, path), order)).collect()
}

/// The names in a path, without its extension and without a final `index`.
pub(super) fn names_of(path: &str) -> Vec<&str> {
    let path = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let mut names: Vec<_> = path.split('/').collect();
    names.pop_if(|last| *last == "index");
    names
}

/// Whether a folder such as `(shop)` only groups files.
pub(super) fn is_group(name: &str) -> bool {
    name.starts_with('(') && name.ends_with(')')
}

/// Whether `path` ends in one of `extensions`.
pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

pub(super) const SCRIPTS: &[&str] = &["tsx", "ts", "jsx", "js"];

/// The names between the dots and slashes of `path`. Brackets hold plain text.
pub(super) fn dotted(path: &str) -> Vec<&str> {
    let mut is_escaped = false;
    let is_separator = |char| {
        is_escaped = char == '[' || (is_escaped && char != ']');
        matches!(char, '.' | '/') && !is_escaped
    };
    path.split(is_separator).filter(|name| !name.is_empty()).collect()
}
