//! Which template a server renders for a URL.
//!
//! The server's code is not run. Its routes are read as text, generously: each may stand under any
//! prefix that the project declares. Where that does not tell, every page may be the one.

use rustc_hash::FxHashSet;

use super::Site;
use crate::ir::{FileId, Kind};
use crate::limits;

/// Prefixes inside one another.
const MOST_PREFIXES: usize = 3;

/// What a server's code says about its routes.
#[derive(Default)]
pub(super) struct Routes<'s> {
    /// Each path, with the names of the templates that its handler may render.
    pub paths: Vec<(&'s str, Vec<String>)>,
    pub prefixes: Vec<&'s str>,
}

impl Routes<'_> {
    /// The templates for `url`, if each route that fits it names some that exist.
    pub fn templates(&self, site: Site, url: &[String]) -> Option<Vec<FileId>> {
        let mut rests = vec![url];
        for _ in 0..MOST_PREFIXES {
            let shorter = rests
                .iter()
                .flat_map(|rest| self.prefixes.iter().filter_map(|prefix| after(prefix, rest)));
            rests = rests.iter().copied().chain(shorter).collect();
            rests.sort_by_key(|rest| rest.len());
            rests.dedup();
        }
        let fits =
            |path: &str| rests.iter().any(|rest| after(path, rest).is_some_and(<[_]>::is_empty));
        let mut files = Vec::new();
        for (_, names) in self.paths.iter().filter(|(path, _)| fits(path)) {
            let found: Vec<_> = names
                .iter()
                .flat_map(|name| site.renderer.find(site, "page", name, FileId::default()))
                .collect();
            found.first()?;
            files.extend(found);
        }
        files.sort_unstable();
        files.dedup();
        (!files.is_empty()).then_some(files)
    }
}

/// What is left of `url` after `path`. A name that is not plain is a parameter, in any syntax.
fn after<'u>(path: &str, mut url: &'u [String]) -> Option<&'u [String]> {
    for name in path.trim_matches(['^', '$']).split('/').filter(|name| !name.is_empty()) {
        if name.contains('*') || name.starts_with("<path:") {
            return Some(&[]);
        } else if url.is_empty() && name.trim_end_matches('}').ends_with('?') {
            continue;
        }
        let (first, rest) = url.split_first()?;
        (name == first || name.contains(['<', '{', ':', '('])).then_some(())?;
        url = rest;
    }
    Some(url)
}

/// The strings in `code`, without their quotes.
pub(super) fn strings(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let (quote, rest) = code[code.find(['"', '\''])?..].split_at(1);
            let line = rest.lines().next().unwrap_or_default();
            let length = line.find(quote);
            code = &rest[length.map_or(0, |length| length + 1)..];
            if let Some(length) = length {
                return Some(&line[..length]);
            }
        }
    })
}

/// The string that `code` starts with.
pub(super) fn leading_string(code: &str) -> Option<&str> {
    let code = code.trim_start().trim_start_matches('r');
    strings(code).next().filter(|_| code.starts_with(['"', '\'']))
}

/// The string after each `mark`.
pub(super) fn strings_after<'s>(code: &'s str, mark: &'s str) -> impl Iterator<Item = &'s str> {
    code.split(mark)
        .skip(1)
        .filter_map(|rest| leading_string(rest.trim_start_matches([' ', '=', '>', ':'])))
}

/// The strings in `code` that end in `extension`.
pub(super) fn file_names(code: &str, extension: &str) -> Vec<String> {
    strings(code).filter(|name| name.ends_with(extension)).map(str::to_owned).collect()
}

/// The Python function or class that `code` starts with, or has decorators for.
pub(super) fn python_block(code: &str) -> &str {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut length, mut head) = (0, None);
    for line in code.split_inclusive('\n') {
        let is_code = !line.trim().is_empty() && !line.trim_start().starts_with([')', '#']);
        if is_code && head.is_some_and(|head| indent(line) <= head) {
            break;
        } else if head.is_none()
            && ["def ", "async def ", "class "]
                .iter()
                .any(|word| line.trim_start().starts_with(word))
        {
            head = Some(indent(line));
        }
        length += line.len();
    }
    &code[..length]
}

/// The pages that no other template includes or extends.
pub(super) fn entries(site: Site) -> Vec<FileId> {
    let mut files = outermost(site).unwrap_or_default();
    files.retain(|file| site.is_page(*file));
    files
}

/// The templates that no other one includes or extends, unless there are too many to read.
pub(super) fn outermost(site: Site) -> Option<Vec<FileId>> {
    let mut files: Vec<_> = site.templates().collect();
    if files.len() > limits::EXPLORED_FILES {
        return None;
    }
    site.project.lower_ahead(&files);
    let mut named = FxHashSet::default();
    for (file, module) in
        files.iter().filter_map(|file| Some((*file, site.project.module(*file).ok()?)))
    {
        module.walk(&mut |expr| {
            let (kind, name) = match expr.called() {
                Some(("%include", [kind, name, ..])) => (word(&kind.kind), name),
                Some(("%extend" | "include", [name, ..])) => (Some("layout"), name),
                _ => return,
            };
            name.walk(&mut |part| {
                let found = kind
                    .zip(word(&part.kind))
                    .map(|(kind, name)| site.renderer.find(site, kind, name, file));
                named.extend(found.into_iter().flatten().filter(|other| *other != file));
            });
        });
    }
    files.retain(|file| !named.contains(file));
    Some(files)
}

fn word(kind: &Kind) -> Option<&str> {
    match kind {
        Kind::Fixed(text) => Some(text),
        Kind::Text(literal) => Some(&literal.value),
        _ => None,
    }
}

/// The folder above `path` that holds `folder`, such as `templates/`.
pub(super) fn above<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let mut places = path.match_indices(folder).map(|(at, _)| &path[..at]);
    places.find(|before| before.is_empty() || before.ends_with('/'))
}

/// The files at `name` below any folder of the site that is called `folder`.
pub(super) fn in_any(site: Site, folder: &str, name: &str) -> Vec<FileId> {
    let wanted = format!("{folder}{}", name.trim_start_matches('/'));
    let fits = |path: &str| {
        path.strip_suffix(&wanted).is_some_and(|before| before.is_empty() || before.ends_with('/'))
    };
    site.files("").filter(|(_, path)| fits(path)).map(|(file, _)| file).collect()
}
