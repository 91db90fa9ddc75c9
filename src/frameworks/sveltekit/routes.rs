//! Which route SvelteKit chooses for a URL.

use std::cmp::Ordering;

use super::ROUTES;
use super::levels::Loaded;
use crate::eval::{Evaluator, Value};
use crate::frameworks::routing::{
    self, FileRoute, Fit, Kind, Part, Path, Pattern, Segment, Settings,
};
use crate::ir::FileId;
use crate::project::{App, folder_of, stem_of};

pub(super) fn is_page(path: &str) -> bool {
    let name = stem_of(path);
    (name == "+page" || name.starts_with("+page@"))
        && routing::has_extension(path, &["svelte", "md", "svx"])
}

pub(super) fn is_endpoint(path: &str) -> bool {
    stem_of(path) == "+server"
}

pub(super) fn routes(app: App, top: &str, is_wanted: fn(&str) -> bool) -> Vec<FileRoute> {
    let route = |(file, path): (FileId, &str)| {
        let names = folder_of(&path[top.len()..]).split_terminator('/');
        let names = names.filter(|name| !routing::is_group(name));
        FileRoute { file, pattern: names.map(Segment::bracketed).collect() }
    };
    app.files(top).filter(|(_, path)| is_wanted(path)).map(route).collect()
}

/// From the left, where an optional param counts only at the end.
pub(super) fn order(one: &Fit, other: &Fit) -> Ordering {
    let [one, other] = [one, other].map(|fit| ranks(&fit.pattern));
    for pair in one.iter().zip(&other) {
        match pair {
            (one, other) if one == other => {}
            // Their texts are compared by the letter, and a matcher can upset the rest.
            ((Rank::Mixed, _), (rank, _)) | ((rank, _), (Rank::Mixed, _))
                if *rank != Rank::Fixed =>
            {
                break;
            }
            ((Rank::Matched, _), (Rank::Rest, true)) | ((Rank::Rest, true), (Rank::Matched, _)) => {
                break;
            }
            ((Rank::Rest, true), (Rank::Param | Rank::Optional, false)) => {
                return Ordering::Greater;
            }
            ((Rank::Param | Rank::Optional, false), (Rank::Rest, true)) => return Ordering::Less,
            (one, other) => return one.cmp(other),
        }
    }
    Ordering::Equal
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Rest,
    Optional,
    Param,
    Matched,
    Mixed,
    Fixed,
    End,
}

/// Each segment's rank, and whether fixed text follows it.
fn ranks(pattern: &Pattern) -> Vec<(Rank, bool)> {
    let last = pattern.0.len().saturating_sub(1);
    let counts =
        |(at, segment): &(usize, &Segment)| *at == last || segment.kind() != Kind::Optional;
    let segments: Vec<_> =
        pattern.0.iter().enumerate().filter(counts).map(|(_, own)| own).collect();
    let rank = |(at, segment): (usize, &&Segment)| {
        let next = segments.get(at + 1).and_then(|next| next.parts.first());
        let has_tail = matches!(next, Some(Part::Text(_)));
        match segment.kind() {
            Kind::Fixed => (Rank::Fixed, false),
            _ if segment.parts.len() > 1 => (Rank::Mixed, false),
            Kind::Rest => (Rank::Rest, has_tail),
            _ if segment.has_test() => (Rank::Matched, has_tail),
            Kind::Optional => (Rank::Optional, has_tail),
            _ => (Rank::Param, has_tail),
        }
    };
    segments.iter().enumerate().map(rank).chain([(Rank::End, false)]).collect()
}

/// Whether the matcher of that name takes `value`.
fn passes(vm: &mut Evaluator, app: App, matcher: &str, value: &str) -> Option<bool> {
    let test = vm.export(app.file(&format!("src/params/{matcher}"))?, "match")?;
    let value = vm.computed(value, 0);
    let result = vm.call(test, &[value]);
    vm.truth(result)
}

/// The paths that the `reroute` hook may make of `url`.
fn rerouted(vm: &mut Evaluator, app: App, url: &[String], routes: &[FileRoute]) -> Vec<Path> {
    let path = Path::At(url.to_vec());
    let hooks = app.file("src/hooks");
    let Some(reroute) = hooks.and_then(|hooks| vm.export(hooks, "reroute")) else {
        return vec![path];
    };
    // Paraglide drops the language, and translates the rest only if it is told to.
    if Settings(hooks).mention(vm, "deLocalizeUrl") {
        let bare = path.without_language().unwrap_or(path);
        let is_translated = Settings::of(app, "vite.config").mention(vm, "urlPatterns");
        let is_lost = routing::matches(routes, &bare).is_empty();
        return vec![if is_translated || is_lost { Path::Any } else { bare }];
    }
    let pathname = path.value(vm);
    let url = vm.extended(Value::UNKNOWN, &[("pathname", pathname)]);
    let result = vm.call(reroute, &[vm.extended(Value::UNKNOWN, &[("url", url)])]);
    let made = |spelling: &String| {
        if spelling.is_empty() { path.clone() } else { Path::spelled(spelling) }
    };
    vm.spellings(result).iter().map(made).collect()
}

/// The routes that `app` may show at `url`.
pub(super) fn shown<'a>(vm: &mut Evaluator<'a>, app: App<'a>, url: &[String]) -> Vec<Loaded<'a>> {
    let settings = Settings::of(app, "svelte.config");
    let top = settings.get(vm, &["kit", "files", "routes"]);
    let top = Settings::folder(vm, top).unwrap_or_else(|| ROUTES.to_owned());
    let routes = routes(app, &top, is_page);
    let base = settings.get(vm, &["kit", "paths", "base"]);
    let kind = settings.get(vm, &["kit", "router", "type"]);
    let paths = if vm.known(kind) == Some("hash") {
        vec![Path::Any]
    } else {
        rerouted(vm, app, url, &routes)
    };
    let paths: Vec<_> = paths.iter().flat_map(|path| path.below(vm, base)).collect();
    let mut matches = Vec::new();
    for path in paths {
        let mut test = |matcher: &str, value: &str| passes(vm, app, matcher, value);
        matches.extend(routing::best(routing::matches_with(&routes, &path, &mut test), order));
    }
    matches.iter().map(|found| Loaded::new(vm, app, &top, found)).collect()
}
