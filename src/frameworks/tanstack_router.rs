//! TanStack Router and Start: routes from files, and routes that are made in code.

use std::cmp::Ordering;

use super::routing::{
    self, Count, FileRoute, Fit, Kind, PARAMS, Path, Pattern, Segment, Settings, Table,
};
use crate::eval::{Arguments, Evaluator, Framework, Import, Mount, Page, Value};
use crate::ir::{CHILDREN, FileId};
use crate::project::{App, Conventions, Role, Signs, stem_of};

const FOLDERS: [&str; 2] = ["src/routes/", "app/routes/"];
const PACKAGES: &[&str] = &["@tanstack/react-router", "@tanstack/solid-router"];
const TABLE: Table = Table { order, has_absolute_paths: false, ..Table::LISTED };

pub(super) struct TanStackRouter;

impl Conventions for TanStackRouter {
    fn signs(&self) -> Signs {
        Signs { packages: PACKAGES, layout: |path| stem_of(path) == "__root", ..Signs::NONE }
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        let below = FOLDERS.iter().find_map(|folder| app.path(file).strip_prefix(folder));
        below.and_then(id_of).map(|_| Role::Page)
    }
}

impl Framework for TanStackRouter {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "Link" => routing::link(vm),
            "Outlet" => vm.native(|vm, _| routing::outlet(vm)),
            "useParams" => routing::reader(vm, PARAMS),
            "Navigate" | "Scripts" | "HeadContent" | "ScrollRestoration" => {
                vm.constant(Value::Null)
            }
            "lazyRouteComponent" => vm.native(|vm, arguments| {
                vm.lazy(move |vm| {
                    let (module, name) = (vm.call(arguments.at(0), &[]), vm.known(arguments.at(1)));
                    vm.member(module, name.unwrap_or("default"))
                })
            }),
            "createRootRoute" | "createRoute" => vm.native(route),
            "createFileRoute" | "createLazyFileRoute" | "createRootRouteWithContext" => {
                vm.constant(vm.native(route))
            }
            "createRouter" => vm
                .native(|vm, arguments| vm.extended(Value::State, &[("options", arguments.at(0))])),
            "RouterProvider" => vm.native(|vm, arguments| {
                let router = vm.path(arguments.at(0), &["router", "options"]);
                tree_view(vm, router)
            }),
            _ => return None,
        })
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let root = app.files("").find(|(_, path)| stem_of(path) == "__root");
        let Some((root, top)) = root.map(|(file, path)| (file, crate::project::folder_of(path)))
        else {
            return;
        };
        let named = |(file, path): (FileId, &'a str)| Some((id_of(&path[top.len()..])?, file));
        let ids: Vec<_> = app.files(top).filter_map(named).collect();
        let route = |(id, file): &(Vec<&str>, FileId)| {
            let is_layout =
                id.last().is_some_and(|last| last.starts_with('_') || routing::is_group(last));
            let index = [id, &["index"][..]].concat();
            let has_index = ids.iter().any(|(other, _)| *other == index);
            (!is_layout && !has_index).then(|| FileRoute { file: *file, pattern: pattern(id) })
        };
        let routes: Vec<_> = ids.iter().filter_map(route).collect();
        let paths = paths(vm, app, url);
        for found in routing::shown(&routes, &paths, order) {
            let Some((own, _)) = ids.iter().find(|(_, file)| *file == found.file) else { continue };
            // A route may be split into an eager file and a lazy one.
            let mut levels = vec![vm.slice(&[root])];
            for length in 1..=own.len() {
                let files =
                    ids.iter().filter(|(id, _)| id[..] == own[..length]).map(|(_, file)| *file);
                levels.push(vm.slice(&files.collect::<Vec<_>>()));
            }
            let params = routing::params_of(vm, &found.fit.params);
            let view = routing::nest(vm, &levels, params, file_view);
            pages.push(Page { view, mount: Mount::App, files: vm.slice(&levels.concat()) });
        }
    }
}

/// The names that place the route of a file, without those that only say what the file holds.
fn id_of(path: &str) -> Option<Vec<&str>> {
    routing::has_extension(path, routing::SCRIPTS).then_some(())?;
    let mut names = routing::dotted(path);
    names.pop();
    names.pop_if(|last| *last == "lazy");
    names.pop_if(|last| *last == "route");
    let is_ignored = names.iter().any(|name| name.starts_with('-') || *name == "__root");
    (!is_ignored && !names.is_empty()).then_some(names)
}

fn pattern(id: &[&str]) -> Pattern {
    let id = id.strip_suffix(&["index"]).unwrap_or(id);
    let in_url = id.iter().filter(|name| !name.starts_with('_') && !routing::is_group(name));
    in_url.map(|name| segment(name.trim_end_matches('_'))).collect()
}

/// `$id`, `$`, `{-$lang}` or `post-{$id}`.
fn segment(name: &str) -> Segment {
    let name = name.replace(['[', ']'], "");
    match name.strip_prefix('$') {
        Some("") => Segment::param("_splat", Count::Any),
        Some(param) => Segment::param(param, Count::One),
        None if name.contains("{-$") => {
            Segment::bracketed(&name.replace("{-$", "[[").replace('}', "]]"))
        }
        None => Segment::bracketed(
            &name.replace("{$}", "[..._splat]").replace("{$", "[").replace('}', "]"),
        ),
    }
}

/// From the left. Its versions differ where an optional param or a rest comes first.
fn order(one: &Fit, other: &Fit) -> Ordering {
    let [one, other] = [one, other].map(|fit| fit.pattern.ranks(Segment::kind, Kind::Fixed));
    match one.iter().zip(&other).find(|(one, other)| one != other) {
        Some((Kind::Optional, _) | (_, Kind::Optional)) | None => Ordering::Equal,
        Some((one, other)) => one.cmp(other),
    }
}

/// The paths that the router, wherever the app makes it, is asked for.
fn paths<'a>(vm: &mut Evaluator<'a>, app: App<'a>, url: &[String]) -> Vec<Path> {
    let makes_router = |settings: &Settings| settings.mention(vm, "routeTree");
    let names = ["src/router", "app/router", "src/main", "src/index", "src/App"];
    let Some(settings) = names.iter().map(|name| Settings::of(app, name)).find(makes_router) else {
        return vec![Path::At(url.to_vec())];
    };
    let options = ["basepath", "history", "rewrite", "routeMasks"]
        .map(|name| (name, settings.find(vm, name)));
    paths_for(vm, vm.object(&options))
}

fn paths_for<'a>(vm: &mut Evaluator<'a>, router: Value<'a>) -> Vec<Path> {
    let is_set = |name: &&'a str| !matches!(vm.path(router, &[name]), Value::Null);
    let is_mapped = ["history", "rewrite", "routeMasks"].iter().any(is_set);
    let Some(url) = vm.world.url.filter(|_| !is_mapped && !vm.is_exploring()) else {
        return vec![Path::Any];
    };
    let base = vm.member(router, "basepath");
    Path::At(url.to_vec()).below(vm, base)
}

fn route<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let options = arguments.at(0);
    let data = vm.native(move |vm, _| loaded_by(vm, options));
    let own =
        [("options", options), ("useLoaderData", data), ("useParams", routing::reader(vm, PARAMS))];
    let route = vm.extended(Value::UNKNOWN, &own);
    let with_children =
        vm.native(move |vm, children| vm.extended(route, &[("%children", children.at(0))]));
    vm.extended(route, &[("addChildren", with_children)])
}

fn loaded_by<'a>(vm: &mut Evaluator<'a>, options: Value<'a>) -> Value<'a> {
    let loader = vm.get(options, "loader");
    loader.map_or(Value::UNKNOWN, |loader| vm.call(loader, &[routing::request(vm)]))
}

/// A tree that was made in code, as the records of a table.
fn record_of<'a>(vm: &mut Evaluator<'a>, route: Value<'a>) -> Value<'a> {
    let options = vm.member(route, "options");
    let children = match vm.path(route, &["%children"]) {
        children @ Value::List(_) => {
            vm.map(children, vm.native(|vm, child| record_of(vm, child.at(0))))
        }
        _ => Value::Null,
    };
    let path = vm.member(options, "path");
    let path = vm.each(path, |vm, path| match path {
        Value::Text(path) if path.text.contains('{') => Value::UNKNOWN,
        Value::Text(path) if path.text.ends_with('$') => {
            vm.computed(&path.text.replace('$', "*"), 0)
        }
        Value::Text(path) => vm.computed(&path.text.replace('$', ":"), 0),
        other => other,
    });
    vm.object(&[("path", path), ("options", options), (CHILDREN, children)])
}

fn tree_view<'a>(vm: &mut Evaluator<'a>, router: Value<'a>) -> Value<'a> {
    let tree = vm.member(router, "routeTree");
    // The generated tree of file routes is not read: `pages` finds those.
    if !matches!(vm.path(tree, &["%children"]), Value::List(_)) {
        return Value::UNKNOWN;
    }
    let (table, mut views) = (record_of(vm, tree), Vec::new());
    for path in paths_for(vm, router) {
        for branch in TABLE.shown(vm, table, &path) {
            let params = routing::params_of(vm, &branch.fit.unwrap_or_default().params);
            views.push(routing::nest(vm, &branch.records, params, |vm, record, outlet| {
                let options = vm.member(record, "options");
                route_view(vm, options, outlet)
            }));
        }
    }
    vm.either(views)
}

fn file_view<'a>(vm: &mut Evaluator<'a>, files: &'a [FileId], outlet: Value<'a>) -> Value<'a> {
    let options = |file: &FileId| {
        let route = vm.export(*file, "Route")?;
        Some(vm.member(route, "options"))
    };
    let options: Vec<_> = files.iter().filter_map(options).collect();
    route_view(vm, vm.merged(&options), outlet)
}

fn route_view<'a>(vm: &mut Evaluator<'a>, options: Value<'a>, outlet: Value<'a>) -> Value<'a> {
    let page =
        vm.get(options, "component").map_or(outlet, |page| vm.node("", Some(page), Value::State));
    let head = vm.lazy(move |vm| {
        let (head, data) = (vm.member(options, "head"), vm.lazy(move |vm| loaded_by(vm, options)));
        vm.call(head, &[vm.extended(routing::request(vm), &[("loaderData", data)])])
    });
    let page = vm.list([super::head::from_options(vm, head), page]);
    let shell = vm.get(options, "shellComponent");
    shell.map_or(page, |shell| vm.node("", Some(shell), vm.object(&[(CHILDREN, page)])))
}
