//! The table of a framework app: the helpers of `routes.ts`, and the routes that files' names make.

use crate::eval::{Arguments, Evaluator, Import, Value};
use crate::frameworks::routing;
use crate::ir::CHILDREN;
use crate::project::App;

pub(super) fn helper<'a>(vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
    Some(match import.name {
        "route" => vm.native(|vm, arguments| {
            let fields = [("path", arguments.at(0)), ("file", arguments.at(1))];
            with_children(vm, vm.object(&fields), arguments)
        }),
        "layout" => vm.native(|vm, arguments| {
            with_children(vm, vm.object(&[("file", arguments.at(0))]), arguments)
        }),
        "index" => vm.native(|vm, arguments| {
            vm.object(&[("file", arguments.at(0)), ("index", Value::Bool(true))])
        }),
        "prefix" => vm.native(|vm, arguments| prefixed(vm, arguments.at(0), arguments.at(1))),
        "flatRoutes" => vm.native(move |vm, arguments| {
            let project = vm.world.project;
            let app = project.app_of(import.from);
            let top = vm.member(arguments.at(0), "rootDirectory");
            let top = vm.known(top).unwrap_or("routes").trim_start_matches("./");
            flat_routes(vm, app, crate::project::folder_of(app.path(import.from)), top)
        }),
        _ => return None,
    })
}

/// A helper's children are its last argument, after any options.
fn with_children<'a>(
    vm: &mut Evaluator<'a>,
    record: Value<'a>,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let last = arguments.0.last().map(|last| vm.force(*last));
    match last {
        Some(children @ (Value::List(_) | Value::Either(_))) => {
            vm.extended(record, &[(CHILDREN, children)])
        }
        _ => record,
    }
}

/// `routes`, with `prefix` before each path. A layout hands it on to its children.
fn prefixed<'a>(vm: &mut Evaluator<'a>, prefix: Value<'a>, routes: Value<'a>) -> Value<'a> {
    let with_prefix = vm.native(move |vm, arguments| {
        let route = arguments.at(0);
        let path = vm.get(route, "path");
        if path.is_none() && vm.get(route, "index").is_none() {
            let children = vm.member(route, CHILDREN);
            let children = prefixed(vm, prefix, children);
            return vm.extended(route, &[(CHILDREN, children)]);
        }
        let slash = vm.computed("/", 0);
        vm.extended(route, &[("path", vm.concat([prefix, slash].into_iter().chain(path)))])
    });
    vm.map(routes, with_prefix)
}

/// The name of the route that a path below `routes` is, as `shop.$id`.
pub(super) fn flat_name(path: &str) -> Option<&str> {
    routing::has_extension(path, &["tsx", "ts", "jsx", "js", "md", "mdx"]).then_some(())?;
    let (stem, _) = path.rsplit_once('.')?;
    match stem.split_once('/') {
        None => Some(stem),
        Some((folder, "route" | "index")) => Some(folder),
        Some(_) => None,
    }
}

/// The table that the files in the folder `top` of `folder` make.
pub(super) fn flat_routes<'a>(
    vm: &mut Evaluator<'a>,
    app: App<'a>,
    folder: &str,
    top: &str,
) -> Value<'a> {
    let start = format!("{folder}{}/", top.trim_end_matches('/'));
    let named =
        |(_, path): (_, &'a str)| Some((flat_name(&path[start.len()..])?, &path[folder.len()..]));
    let routes: Vec<_> = app.files(&start).filter_map(named).collect();
    let parents: Vec<_> = routes.iter().map(|(name, _)| parent_of(&routes, name)).collect();
    records_in(vm, &routes, &parents, None)
}

/// A route is inside the one with the longest name that starts its own.
fn parent_of<'n>(routes: &[(&'n str, &str)], name: &str) -> Option<&'n str> {
    let is_above =
        |above: &&str| name.strip_prefix(*above).is_some_and(|rest| rest.starts_with('.'));
    routes.iter().map(|(name, _)| *name).filter(is_above).max_by_key(|above| above.len())
}

fn records_in<'a>(
    vm: &mut Evaluator<'a>,
    routes: &[(&'a str, &'a str)],
    parents: &[Option<&str>],
    parent: Option<&str>,
) -> Value<'a> {
    let mut records = Vec::new();
    for ((name, file), _) in routes.iter().zip(parents).filter(|(_, own)| **own == parent) {
        let path = path_of(&name[parent.map_or(0, str::len)..]);
        let mut fields = vec![("file", vm.computed(file, 0))];
        fields.push((CHILDREN, records_in(vm, routes, parents, Some(name))));
        fields.extend((!path.is_empty()).then(|| ("path", vm.computed(&path, 0))));
        fields.extend(name.ends_with("_index").then_some(("index", Value::Bool(true))));
        records.push(vm.object(&fields));
    }
    if records.is_empty() { Value::Null } else { vm.list(records) }
}

/// `($lang).docs_.$` is `:lang?/docs/*`, and `[.]` is a dot.
fn path_of(name: &str) -> String {
    let segment = |name: &str| {
        let optional = name.strip_prefix('(').and_then(|name| name.strip_suffix(')'));
        let text = match optional.unwrap_or(name).trim_end_matches('_') {
            "$" => "*".to_owned(),
            text => {
                text.strip_prefix('$').map_or_else(|| text.to_owned(), |param| format!(":{param}"))
            }
        };
        format!("{}{}", text.replace(['[', ']'], ""), if optional.is_some() { "?" } else { "" })
    };
    let names = routing::dotted(name).into_iter().filter(|name| !name.starts_with('_'));
    names.map(segment).collect::<Vec<_>>().join("/")
}
