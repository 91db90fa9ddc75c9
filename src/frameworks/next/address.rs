//! What Next does to a URL before it looks for a page: the base path, the language, middleware and
//! rewrites.

use super::routes::Routes;
use crate::eval::{Evaluator, Times, Value};
use crate::frameworks::routing::{self, FileRoute, Params, Path, Pattern, Segment};
use crate::ir::FileId;

/// The names that a route's first param has where it is the language.
const LANGUAGE_PARAMS: [&str; 4] = ["locale", "lang", "lng", "language"];

/// The paths for which a page may be looked up.
pub(super) fn paths<'a>(vm: &mut Evaluator<'a>, routes: &Routes<'a>, url: &[String]) -> Vec<Path> {
    let settings = super::settings(routes.app);
    let base = settings.get(vm, &["basePath"]);
    let has_locales = !matches!(settings.get(vm, &["i18n"]), Value::Null);
    let rewrites = settings.get(vm, &["rewrites"]);
    let rewrites = vm.made(rewrites, &[]);
    let mut paths = Vec::new();
    for path in Path::At(url.to_vec()).below(vm, base) {
        let bare = path.without_language().filter(|_| has_locales);
        for path in bare.into_iter().chain([path]) {
            for path in after_middleware(vm, routes, &path) {
                paths.extend(after_rewrites(vm, routes, rewrites, path));
            }
        }
    }
    paths.dedup();
    paths
}

fn after_middleware<'a>(vm: &mut Evaluator<'a>, routes: &Routes<'a>, path: &Path) -> Vec<Path> {
    let names = ["middleware", "src/middleware", "proxy", "src/proxy"];
    let middleware = names.iter().find_map(|name| routes.app.file(name));
    let mut paths = Vec::new();
    for path in middleware.map_or_else(|| vec![path.clone()], |file| run(vm, file, path)) {
        let has_language = path.without_language().is_some();
        let fits = routing::matches(&routes.pages, &path);
        // Middleware hides the default language, so that `/about` is not the language "about".
        let is_hidden = !has_language
            && routes.pages.iter().any(|route| starts_with_language(&route.pattern))
            && fits
                .iter()
                .all(|found| middleware.is_some() && starts_with_language(&found.fit.pattern));
        let path = if is_hidden { path.with_hidden_start() } else { path };
        let translated = middleware.map(|file| untranslated(vm, file, &path)).unwrap_or_default();
        paths.extend(if translated.is_empty() { vec![path] } else { translated });
    }
    paths
}

fn starts_with_language(pattern: &Pattern) -> bool {
    pattern.0.first().and_then(Segment::name).is_some_and(|name| LANGUAGE_PARAMS.contains(&name))
}

/// Where the middleware in `file` may send a request for `path`.
fn run(vm: &mut Evaluator, file: FileId, path: &Path) -> Vec<Path> {
    let pathname = path.value(vm);
    let url = vm.extended(Value::UNKNOWN, &[("pathname", pathname)]);
    let clone = vm.native(move |vm, _| vm.extended(Value::UNKNOWN, &[("pathname", pathname)]));
    let request =
        vm.extended(Value::UNKNOWN, &[("nextUrl", vm.extended(url, &[("clone", clone)]))]);
    let handler = ["middleware", "proxy", "default"].iter().find_map(|name| vm.export(file, name));
    let response = vm.call(handler.unwrap_or(Value::UNKNOWN), &[request]);
    let mut paths = routing::rewritten_by(vm, file, response, path);
    // Its matcher may leave the request alone.
    if vm.export(file, "config").is_some() && !paths.contains(path) {
        paths.push(path.clone());
    }
    paths
}

/// The routes that next-intl's `pathnames` spell as `path` in some language.
fn untranslated(vm: &mut Evaluator, middleware: FileId, path: &Path) -> Vec<Path> {
    let project = vm.world.project;
    let mut paths = Vec::new();
    for &file in project.imported_by(middleware).iter().chain([&middleware]) {
        let pathnames = routing::Settings(Some(file)).find(vm, "pathnames");
        for (field, _) in vm.fields(pathnames).known {
            let spellings = vm.fields(field.value).known;
            let fits = spellings.iter().filter_map(|(own, _)| vm.known(own.value)).any(|spelled| {
                let segments = spelled.split('/').filter(|name| !name.is_empty());
                let pattern = std::iter::once("[locale]").chain(segments).map(Segment::bracketed);
                pattern.collect::<Pattern>().fit(path).is_some()
            });
            let names = field.name.split('/').filter(|name| !name.is_empty());
            let is_param = |name: &str| name.starts_with('[');
            let known =
                |name| if is_param(name) { crate::eval::WILD.into() } else { name.to_owned() };
            paths.extend(fits.then(|| Path::At(names.map(known).collect()).with_hidden_start()));
        }
    }
    paths
}

/// `rewrites` is a list, or has one for each of three moments.
fn after_rewrites<'a>(
    vm: &mut Evaluator<'a>,
    routes: &Routes<'a>,
    rewrites: Value<'a>,
    path: Path,
) -> Vec<Path> {
    let [before, after, fallback] = ["beforeFiles", "afterFiles", "fallback"].map(|moment| {
        vm.each(rewrites, |vm, rewrites| match rewrites {
            Value::List(_) if moment == "afterFiles" => rewrites,
            Value::List(_) => Value::Null,
            _ => vm.member(rewrites, moment),
        })
    });
    type Test = fn(&FileRoute) -> bool;
    let has_page = |path: &Path, counts: Test| {
        routes.pages.iter().any(|route| counts(route) && route.pattern.fit(path).is_some())
    };
    let mut paths = rewritten(vm, before, path);
    let stages: [(_, Test); 2] = [(after, |route| route.pattern.is_fixed()), (fallback, |_| true)];
    for (rules, comes_first) in stages {
        let next = |path| {
            if has_page(&path, comes_first) { vec![path] } else { rewritten(vm, rules, path) }
        };
        paths = paths.into_iter().flat_map(next).collect();
    }
    paths
}

fn rewritten<'a>(vm: &mut Evaluator<'a>, rules: Value<'a>, path: Path) -> Vec<Path> {
    let mut paths = Vec::new();
    for rule in vm.items(rules) {
        let [source, destination] =
            ["source", "destination"].map(|name| vm.member(rule.value, name));
        let fit = match vm.known(source).map(|source| Pattern::with_colons(source).fit(&path)) {
            Some(None) => continue,
            Some(Some(fit)) => fit,
            None => routing::Fit::default(),
        };
        let destinations = vm.spellings(destination);
        let own = destinations.iter().filter(|destination| !destination.contains("://"));
        paths.extend(own.map(|destination| filled(destination, &fit.params, fit.is_sure)));
        let is_conditional =
            ["has", "missing"].iter().any(|name| vm.get(rule.value, name).is_some());
        if fit.is_sure && rule.times == Times::Once && !is_conditional {
            return paths;
        }
    }
    paths.push(path);
    paths
}

/// A destination with the values of its params. `are_all` says that the others are empty.
fn filled(destination: &str, params: &Params, are_all: bool) -> Path {
    let mut path = String::new();
    for name in destination.split('?').next().unwrap_or_default().split('/') {
        let param = name.strip_prefix(':').map(|name| name.trim_end_matches(['*', '+']));
        let value = params.iter().find(|(known, _)| Some(&**known) == param);
        path += match value {
            Some((_, value)) => value,
            None if !name.contains(':') => name,
            None if are_all && name.ends_with('*') => "",
            None => return Path::Any,
        };
        path.push('/');
    }
    Path::spelled(&path)
}
