//! React Router 5 to 7 as a library, and the routers that are written like it.

mod framework;
mod route_config;

use std::cmp::Ordering;

use super::routing::{self, Branch, DATA, Fit, Kind, PARAMS, Path, Table};
use crate::eval::{Evaluator, Framework, Import, Value};
use crate::ir::{CHILDREN, FileId};
use crate::project::Conventions;

pub(super) use framework::Remix;

/// The context that holds what is left of the URL for the tables inside. It is unknown where routes
/// live in the URL's fragment, which an edit does not tell.
const PATH: &str = "%path";
const OUTLET_CONTEXT: &str = "%outlet context";

/// Since version 6, the route with the most points wins.
const RANKED: Table = Table { order, children: child_routes, ..Table::LISTED };
/// Version 5's `Switch`.
const SWITCH: Table = Table { fits_below: true, children: |_, _| Value::Null, ..Table::LISTED };

pub(super) struct ReactRouter;

/// How a package's routes work.
#[derive(Clone, Copy)]
struct Router {
    table: Table,
    /// Whether a table inside a route gets only the rest of the URL.
    is_relative: bool,
}

impl Conventions for ReactRouter {}

impl Framework for ReactRouter {
    fn modules(&self) -> &'static [&'static str] {
        &[
            "react-router",
            "react-router/*",
            "react-router-dom",
            "@remix-run/react",
            "@solidjs/router",
            "svelte-routing",
            "svelte-navigator",
            "wouter",
        ]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let from = import.from;
        let ranked = Router { table: RANKED, is_relative: true };
        // The routers in which a route may stand alone.
        let plain = match import.module {
            "wouter" => Router { table: Table { fits_below: false, ..SWITCH }, is_relative: false },
            "react-router" | "react-router-dom" => Router { table: SWITCH, is_relative: false },
            _ => ranked,
        };
        Some(match (import.module, import.name) {
            (_, "Link" | "NavLink" | "A") => routing::link(vm),
            (_, "Form") => vm.element_like("form"),
            (_, "useParams") => routing::reader(vm, PARAMS),
            (_, "useLoaderData") => vm.native(|vm, _| vm.inject(DATA, Value::UNKNOWN)),
            (_, "useOutletContext") => vm.native(|vm, _| vm.inject(OUTLET_CONTEXT, Value::Null)),
            (_, "Outlet") => vm.native(move |vm, arguments| {
                let given = vm.member(arguments.at(0), "context");
                vm.provide_from(from, OUTLET_CONTEXT, given);
                routing::outlet(vm)
            }),
            (_, "Navigate" | "Redirect" | "Scripts" | "ScrollRestoration" | "Meta" | "Links") => {
                vm.constant(Value::Null)
            }
            (_, "createRoutesFromElements" | "json" | "data") => vm.identity(),
            (_, "createBrowserRouter") => vm.native(move |vm, arguments| {
                let base = vm.member(arguments.at(1), "basename");
                let path = vm.lazy(move |vm| below(vm, from, base));
                vm.extended(Value::State, &[("routes", arguments.at(0)), (PATH, path)])
            }),
            (_, "createHashRouter" | "createMemoryRouter") => vm.native(|vm, arguments| {
                vm.extended(Value::UNKNOWN, &[("routes", arguments.at(0))])
            }),
            (_, "RouterProvider") => vm.native(move |vm, arguments| {
                let [table, path] =
                    ["routes", PATH].map(|name| vm.path(arguments.at(0), &["router", name]));
                vm.provide(PATH, path);
                ranked.view(vm, table)
            }),
            (_, "useRoutes") => vm.native(move |vm, arguments| ranked.view(vm, arguments.at(0))),
            (_, "Routes") => ranked.table_component(vm),
            (_, "Switch") => plain.table_component(vm),
            ("@solidjs/router", "Router") => ranked.table_component(vm),
            (_, "BrowserRouter" | "Router") => vm.native(move |vm, arguments| {
                let props = arguments.at(0);
                if let Some(base) =
                    ["basename", "basepath", "base"].iter().find_map(|name| vm.get(props, name))
                {
                    let path = below(vm, from, base);
                    vm.provide(PATH, path);
                } else if vm.get(props, "hook").is_some() || is_hash_history(vm, props) {
                    vm.provide(PATH, Value::UNKNOWN);
                }
                vm.member(props, CHILDREN)
            }),
            (_, "HashRouter" | "MemoryRouter") => vm.native(|vm, arguments| {
                vm.provide(PATH, Value::UNKNOWN);
                vm.member(arguments.at(0), CHILDREN)
            }),
            // Alone, a route does not know its rivals, and so may not be chosen.
            (_, "Route") => vm.native(move |vm, arguments| {
                let view = plain.view(vm, arguments.at(0));
                vm.either([view, Value::Null])
            }),
            _ => return None,
        })
    }
}

fn order(one: &Fit, other: &Fit) -> Ordering {
    let points = |fit: &Fit| {
        let of_segment = |(segment, taken): (&routing::Segment, &usize)| match segment.kind() {
            Kind::Rest => -1,
            _ if *taken == 0 => 0,
            Kind::Fixed | Kind::Mixed => 11,
            Kind::Param | Kind::Optional => 4,
        };
        // An index route's path ends in an empty segment, as the root's does.
        let is_bare = fit.is_index || fit.pattern.0.is_empty();
        let segments: i32 = fit.pattern.0.iter().zip(&fit.taken).map(of_segment).sum();
        segments + 2 * i32::from(is_bare) + 2 * i32::from(fit.is_index)
    };
    points(one).cmp(&points(other))
}

/// A route's children, where they are routes and not its content.
fn child_routes<'a>(vm: &mut Evaluator<'a>, record: Value<'a>) -> Value<'a> {
    let children = vm.member(record, CHILDREN);
    if is_table(vm, children) { children } else { Value::Null }
}

fn is_table<'a>(vm: &mut Evaluator<'a>, children: Value<'a>) -> bool {
    vm.options(children).iter().any(|option| match *option {
        Value::List(items) => items.iter().any(|item| {
            matches!(vm.nested(|vm| Value::Bool(is_table(vm, item.value))), Value::Bool(true))
        }),
        Value::Node(node) => {
            ["path", "index", "element"].iter().any(|name| vm.get(node.props, name).is_some())
        }
        other => matches!(other, Value::Object(_)),
    })
}

/// Whether a router is given a `history` that is not the browser's own.
fn is_hash_history<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> bool {
    match vm.path(props, &["history"]) {
        Value::Null => false,
        Value::Foreign(history) => {
            history.name != "createBrowserHistory" || !history.given.is_empty()
        }
        _ => true,
    }
}

/// The paths that a table is asked for here. An exploration follows every page.
fn paths(vm: &mut Evaluator) -> Vec<Path> {
    match (vm.provided(PATH), vm.world.url) {
        (_, None) => vec![Path::Any],
        _ if vm.is_exploring() => vec![Path::Any],
        (Some(path), _) => vm.spellings(path).iter().map(|path| Path::spelled(path)).collect(),
        (None, Some(url)) => vec![Path::At(url.to_vec())],
    }
}

/// What is left of the path below `base`.
fn below<'a>(vm: &mut Evaluator<'a>, from: FileId, base: Value<'a>) -> Value<'a> {
    let base = super::bundler::resolved_base(vm, from, base);
    let rests: Vec<_> = paths(vm).iter().flat_map(|path| path.below(vm, base)).collect();
    let rests: Vec<_> = rests.iter().map(|rest| rest.value(vm)).collect();
    if rests.is_empty() { Value::UNKNOWN } else { vm.either(rests) }
}

impl Router {
    /// A component whose children are a table.
    fn table_component<'a>(self, vm: &Evaluator<'a>) -> Value<'a> {
        vm.native(move |vm, arguments| {
            let table = vm.member(arguments.at(0), CHILDREN);
            self.view(vm, table)
        })
    }

    /// The routes of `table` that may be shown.
    fn view<'a>(self, vm: &mut Evaluator<'a>, table: Value<'a>) -> Value<'a> {
        let mut views = Vec::new();
        for path in paths(vm) {
            for branch in self.table.shown(vm, table, &path) {
                views.push(self.branch_view(vm, &branch, &path));
            }
        }
        vm.either(views)
    }

    fn branch_view<'a>(
        self,
        vm: &mut Evaluator<'a>,
        branch: &Branch<'a>,
        path: &Path,
    ) -> Value<'a> {
        let fit = branch.fit.clone().unwrap_or_default();
        let rest = match (path, fit.pattern.0.last().zip(fit.taken.last())) {
            (Path::At(all), Some((last, taken))) if last.kind() == Kind::Rest => {
                Path::At(all[all.len() - taken..].to_vec()).value(vm)
            }
            _ => Value::UNKNOWN,
        };
        let own = routing::params_of(vm, &fit.params);
        routing::nest(vm, &branch.records, own, move |vm, record, outlet| {
            // Wouter nests a route only where it is told to.
            if self.is_relative || vm.get(record, "nest").is_some() {
                vm.provide(PATH, rest);
            }
            self.record_view(vm, record, outlet)
        })
    }

    /// What one route shows, with `outlet` inside it.
    fn record_view<'a>(
        self,
        vm: &mut Evaluator<'a>,
        record: Value<'a>,
        outlet: Value<'a>,
    ) -> Value<'a> {
        let lazy = vm.get(record, "lazy").map_or(Value::Null, |load| vm.made(load, &[]));
        let record = vm.merged(&[lazy, record]);
        let data = vm.lazy(move |vm| {
            let loader = vm.get(record, "loader");
            loader.map_or(Value::UNKNOWN, |loader| vm.call(loader, &[routing::request(vm)]))
        });
        vm.provide_everywhere(DATA, data);
        if let Some(element) = vm.get(record, "element") {
            return element;
        }
        match ["component", "Component", "render"].iter().find_map(|name| vm.get(record, name)) {
            Some(component) => {
                vm.node("", Some(component), vm.extended(Value::State, &[(CHILDREN, outlet)]))
            }
            None if matches!((self.table.children)(vm, record), Value::Null) => {
                vm.get(record, CHILDREN).unwrap_or(outlet)
            }
            None => outlet,
        }
    }
}
