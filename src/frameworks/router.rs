//! Routers: which entries of a table the page's URL chooses.

use crate::eval::*;
use crate::ir::{CHILDREN, Expr, FileId};
use crate::project::{Conventions, Signs};
use crate::project::{Params, Pattern};

pub(super) struct Routers;

impl Conventions for Routers {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Routers {
    fn modules(&self) -> &'static [&'static str] {
        &["*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        router_export(vm, import.from, import.module, import.name)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        router_export(vm, scope.file, "", name)
    }
}

/// The context that holds the next route inside this one.
pub(super) const OUTLET: &str = "%outlet";
pub(super) const PARAMS: &str = "%params";
/// The context that holds what the route's loader gave.
pub(super) const DATA: &str = "%data";
/// The context that holds the page's module.
pub(super) const PAGE: &str = "%page";
/// The context that holds the pattern of the routes around a nested table.
const BASE: &str = "%base";
const OUTLET_CONTEXT: &str = "%outlet context";
/// The context that holds the path at which the app is served.
const MOUNT: &str = "%mount";
/// The context that says that routes live in the URL's fragment, which the host leaves out.
const HASH: &str = "%hash";

/// Real tables nest a few levels.
const DEEPEST: usize = 12;

/// One way down a table that fits the URL.
struct Fit<'a> {
    /// `None` where the URL or a path is not known.
    score: Option<i32>,
    records: Vec<Value<'a>>,
    base: String,
    params: Params,
}

pub(super) fn router_export<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    package: &'a str,
    name: &'a str,
) -> Option<Value<'a>> {
    let context = |vm: &Evaluator<'a>, key| {
        vm.native(move |vm, _| vm.provided(key).unwrap_or(Value::UNKNOWN))
    };
    let is_router = package.contains("rout")
        || ["@remix-run", "wouter", "gatsby"].iter().any(|known| package.starts_with(known));
    Some(match name {
        "default" if package == "next/link" => link(vm),
        "page" if package.starts_with("$app/") => vm.lazy(|vm| {
            let (data, url) = (vm.inject(DATA, Value::UNKNOWN), page_url(vm));
            vm.extended(Value::UNKNOWN, &[("data", data), ("url", url)])
        }),
        "$route" | "$router" => with_routes(vm, from, &name[1..]),
        "useRoute" | "useRouter" if package == "vue-router" => vm.native(move |vm, _| {
            with_routes(vm, from, if name == "useRoute" { "route" } else { "router" })
        }),
        "useParams" => context(vm, PARAMS),
        _ if !is_router => return None,
        "Link" | "NavLink" | "RouterLink" => link(vm),
        "Outlet" => vm.native(move |vm, arguments| {
            let given = vm.member(arguments.at(0), "context");
            vm.provide_from(from, OUTLET_CONTEXT, given);
            vm.provided(OUTLET).unwrap_or(Value::UNKNOWN)
        }),
        "useOutletContext" => vm.native(|vm, _| vm.inject(OUTLET_CONTEXT, Value::Null)),
        "useLoaderData" => vm.native(|vm, _| vm.inject(DATA, Value::UNKNOWN)),
        "Navigate" | "Redirect" | "Scripts" | "HeadContent" | "ScrollRestoration" | "Meta"
        | "Links" => vm.constant(Value::Null),
        "BrowserRouter" | "Router" => vm.native(|vm, arguments| {
            let (base, content) =
                (vm.path(arguments.at(0), &["basename"]), vm.member(arguments.at(0), CHILDREN));
            if let Value::Text(_) = base {
                vm.provide(MOUNT, base);
            }
            content
        }),
        "HashRouter" | "MemoryRouter" => vm.native(|vm, arguments| {
            vm.provide(HASH, Value::Null);
            vm.member(arguments.at(0), CHILDREN)
        }),
        "createRoutesFromElements" | "createBrowserRouter" => vm.identity(),
        "createHashRouter" | "createMemoryRouter" => {
            vm.native(|vm, arguments| vm.object(&[(HASH, arguments.at(0))]))
        }
        "useRoutes" => vm.native(|vm, arguments| routed_view(vm, arguments.at(0), false)),
        "RouterProvider" => {
            vm.native(|vm, arguments| match vm.path(arguments.at(0), &["router"]) {
                router @ Value::Object(_) => vm
                    .get(router, HASH)
                    .map_or(Value::UNKNOWN, |table| routed_view(vm, table, true)),
                router => routed_view(vm, router, false),
            })
        }
        "Routes" | "Switch" => vm.native(|vm, arguments| {
            let table = vm.member(arguments.at(0), CHILDREN);
            routed_view(vm, table, false)
        }),
        // Alone, a route does not know its rivals, and so may not be chosen.
        "Route" => vm.native(|vm, arguments| {
            let view = routed_view(vm, vm.list([arguments.at(0)]), false);
            vm.either([view, Value::Null])
        }),
        "createRootRoute" => vm.native(file_route),
        "createFileRoute" | "createLazyFileRoute" | "createRootRouteWithContext" => {
            vm.constant(vm.native(file_route))
        }
        "RouterView" => vm.native(move |vm, arguments| {
            // It hands no text to the pages, which an exploration reaches by themselves.
            let routed = |vm: &mut Evaluator<'a>| {
                if vm.is_exploring() { Value::UNKNOWN } else { vue_routes(vm, from) }
            };
            let view = vm.provided(OUTLET).unwrap_or_else(|| routed(vm));
            let slot = vm.object(&[("Component", vm.constant(view)), ("route", Value::State)]);
            vm.get(arguments.at(0), CHILDREN).map_or(view, |children| vm.call(children, &[slot]))
        }),
        _ => return None,
    })
}

/// TanStack's route object.
fn file_route<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let options = arguments.at(0);
    let params = vm.native(|vm, _| vm.provided(PARAMS).unwrap_or(Value::UNKNOWN));
    let data = vm.native(move |vm, _| loaded_by(vm, options));
    vm.extended(
        Value::UNKNOWN,
        &[("options", options), ("useLoaderData", data), ("useParams", params)],
    )
}

fn loaded_by<'a>(vm: &mut Evaluator<'a>, record: Value<'a>) -> Value<'a> {
    let request =
        vm.extended(Value::UNKNOWN, &[("params", vm.provided(PARAMS).unwrap_or(Value::UNKNOWN))]);
    vm.get(record, "loader").map_or(Value::UNKNOWN, |loader| vm.call(loader, &[request]))
}

/// The page's URL, as far as it is known.
pub(super) fn page_url<'a>(vm: &mut Evaluator<'a>) -> Value<'a> {
    let Some(url) = vm.world.url.filter(|_| !vm.is_exploring()) else {
        return Value::UNKNOWN;
    };
    let path: String = url.iter().flat_map(|segment| ["/", segment]).collect();
    let spellings = [format!("{path}/"), if path.is_empty() { "/".to_owned() } else { path }];
    let spellings = spellings.map(|path| vm.computed(&path, 0));
    let path = vm.either(spellings);
    vm.extended(Value::UNKNOWN, &[("pathname", path)])
}

/// Vue's router or its current route, which may hold anything of the app's table.
pub(super) fn with_routes<'a>(vm: &mut Evaluator<'a>, from: FileId, name: &'a str) -> Value<'a> {
    let tables = vm.lazy(move |vm| {
        let tables = vue_tables(vm, from);
        vm.list(tables.into_iter().map(|(table, _)| table))
    });
    vm.foreign("", name, &[tables])
}

fn vue_routes<'a>(vm: &mut Evaluator<'a>, from: FileId) -> Value<'a> {
    let tables = vue_tables(vm, from);
    let views: Vec<_> =
        tables.into_iter().map(|(table, is_hash)| routed_view(vm, table, is_hash)).collect();
    if views.is_empty() { Value::UNKNOWN } else { vm.either(views) }
}

/// The tables that the app gives to Vue's router, and whether each routes by the URL's fragment.
fn vue_tables<'a>(vm: &mut Evaluator<'a>, from: FileId) -> Vec<(Value<'a>, bool)> {
    let project = vm.world.project;
    let package = project.package_of(from);
    let usual =
        ["src/router", "src/main"].iter().filter_map(|name| project.complete(package, name));
    let makes_router = |file: &FileId| {
        project
            .text(*file)
            .is_ok_and(|text| text.contains("createRouter") || text.contains("Router({"))
    };
    let mut files: Vec<_> = usual.filter(makes_router).collect();
    if files.is_empty() {
        files = project
            .mentioning("vue-router")
            .into_iter()
            .filter(|file| project.package_of(*file) == package)
            .filter(makes_router)
            .collect();
    }
    let is_router = |expr: &Expr| expr.field("routes").is_some();
    let mut tables = Vec::new();
    for file in files {
        project.note_reader(file, ".meta");
        let is_hash = project
            .text(file)
            .is_ok_and(|text| text.contains("HashHistory(") || !text.contains("history"));
        for (options, scope) in vm.find_exprs(file, &is_router) {
            let options = vm.eval(options, scope);
            tables.push((vm.member(options, "routes"), is_hash));
        }
    }
    tables
}

pub(super) fn params_of<'a>(vm: &mut Evaluator<'a>, params: &Params) -> Value<'a> {
    let fields: Vec<_> =
        params.iter().map(|(name, value)| (vm.intern(name), vm.computed(value, 0))).collect();
    vm.extended(Value::UNKNOWN, &fields)
}

/// The view of the closest routes of `table`.
fn routed_view<'a>(vm: &mut Evaluator<'a>, table: Value<'a>, is_hash: bool) -> Value<'a> {
    // An exploration follows every page.
    let url =
        vm.world.url.filter(|_| !is_hash && vm.provided(HASH).is_none() && !vm.is_exploring());
    let mount = vm
        .provided(MOUNT)
        .and_then(|mount| vm.known(mount))
        .map(Pattern::segments)
        .unwrap_or_default();
    let url = url.map(|url| url.strip_prefix(&mount[..]).unwrap_or(url));
    let base = vm.provided(BASE).and_then(|base| vm.known(base)).unwrap_or_default();
    let mut fits = Vec::new();
    fit_table(vm, table, base, url, &mut Vec::new(), &mut fits);
    if fits.is_empty() && !base.is_empty() {
        // Some routers take a nested route's path from the root, and some from its parent.
        let url = url.map(|url| {
            url.get(Pattern::segments(base.trim_end_matches('*')).len()..).unwrap_or_default()
        });
        fit_table(vm, table, "", url, &mut Vec::new(), &mut fits);
    }
    let best = fits.iter().filter_map(|fit| fit.score).max();
    fits.retain(|fit| fit.score.is_none() || fit.score == best);
    let mut views = Vec::new();
    for fit in fits {
        let (params, base) = (params_of(vm, &fit.params), vm.computed(&fit.base, 0));
        let view = fit.records.iter().rev().fold(Value::Null, |outlet, &record| {
            let route = vm.native(move |vm, _| {
                [(PARAMS, params), (BASE, base)]
                    .into_iter()
                    .for_each(|(key, value)| vm.provide(key, value));
                route_record(vm, record, outlet)
            });
            vm.node("", Some(route), Value::Null)
        });
        views.push(view);
    }
    vm.either(views)
}

fn fit_table<'a>(
    vm: &mut Evaluator<'a>,
    table: Value<'a>,
    base: &str,
    url: Option<&[String]>,
    above: &mut Vec<Value<'a>>,
    fits: &mut Vec<Fit<'a>>,
) {
    for entry in vm.options(table) {
        let record = match *entry {
            _ if above.len() > DEEPEST || !vm.spend(1) => continue,
            Value::List(items) => {
                items.iter().for_each(|item| {
                    _ = vm.nested(|vm| {
                        (fit_table(vm, item.value, base, url, above, fits), Value::Null).1
                    })
                });
                continue;
            }
            Value::Node(node) => node.props,
            Value::Object(_) => *entry,
            unknown if unknown.is_unknown() => {
                vm.object(&[("element", Value::UNKNOWN), ("path", Value::UNKNOWN)])
            }
            _ => continue,
        };
        let path = vm.get(record, "path");
        let known = path.map_or(Some(""), |path| vm.known(path));
        let full = Pattern::join(base, known.unwrap_or_default());
        let url = url.filter(|_| known.is_some());
        above.push(record);
        let (before, children) = (fits.len(), vm.member(record, CHILDREN));
        if is_table(vm, children) {
            fit_table(vm, children, &full, url, above, fits);
        }
        // Before version 6, React Router's routes also fit every URL below them.
        let is_prefix = matches!(entry, Value::Node(_))
            && ["element", "Component", "index"].iter().all(|name| vm.get(record, name).is_none())
            && !matches!(vm.path(record, &["exact"]), Value::Bool(true));
        let below = |url| is_prefix.then(|| Pattern::new(&format!("{full}/*")).fit(url)).flatten();
        let score = url.map(|url| Pattern::new(&full).fit(url).or_else(|| below(url)));
        let redirects = vm.get(record, "redirect").is_some();
        let is_outdone =
            |(score, _): &(i32, Params)| fits[before..].iter().any(|fit| fit.score >= Some(*score));
        match score {
            _ if redirects => {}
            Some(fit) => {
                let fit = fit.filter(|fit| !is_outdone(fit));
                fits.extend(fit.map(|(score, params)| Fit {
                    score: Some(score),
                    records: above.clone(),
                    base: full,
                    params,
                }));
            }
            None => fits.push(Fit {
                score: None,
                records: above.clone(),
                base: full,
                params: Params::new(),
            }),
        }
        above.pop();
    }
}

/// Whether a route's children are routes, and not its content.
fn is_table<'a>(vm: &mut Evaluator<'a>, children: Value<'a>) -> bool {
    vm.options(children).iter().any(|option| match *option {
        Value::List(items) => items.iter().any(|item| {
            !matches!(vm.force(item.value), Value::List(_)) && is_table(vm, item.value)
        }),
        Value::Node(node) => {
            node.name.ends_with("Route") && vm.get(node.props, "element").is_some()
        }
        other => matches!(other, Value::Object(_)),
    })
}

/// What one route shows, with `outlet` inside it.
pub(super) fn route_record<'a>(
    vm: &mut Evaluator<'a>,
    record: Value<'a>,
    outlet: Value<'a>,
) -> Value<'a> {
    vm.provide(OUTLET, outlet);
    vm.provide_everywhere(DATA, vm.lazy(move |vm| loaded_by(vm, record)));
    if let Some(element) = vm.get(record, "element") {
        return element;
    }
    let named = vm.path(record, &["components", "default"]);
    let component =
        ["component", "Component", "render", "lazy"].iter().find_map(|name| vm.get(record, name));
    let Some(mut component) = component.or(matches!(named, Value::Closure(_)).then_some(named))
    else {
        let children = vm.member(record, CHILDREN);
        return if is_table(vm, children) || matches!(children, Value::Null) {
            outlet
        } else {
            children
        };
    };
    // A function without params may only load the component.
    if let Value::Closure(closure) = vm.force(component)
        && closure.function.params.is_empty()
    {
        let loaded = vm.call(component, &[]);
        component = match vm.force(loaded) {
            module @ Value::Module(_) => vm.get(module, "Component").unwrap_or(module),
            other => other,
        };
    }
    vm.node("", Some(component), Value::State)
}

/// A router's link. In its older or custom forms, its child is the element.
pub(super) fn link<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.native(|vm, arguments| {
        let (props, child) = (arguments.at(0), vm.path(arguments.at(0), &[CHILDREN]));
        let is_bare = matches!(child, Value::Node(node) if node.name == "a")
            || ["legacyBehavior", "custom"]
                .iter()
                .any(|name| matches!(vm.path(props, &[name]), Value::Bool(true)));
        let has_no_tag = !matches!(child, Value::Text(_));
        match vm.path(props, &["tag"]) {
            _ if is_bare && has_no_tag => vm.call(child, &[Value::State]),
            Value::Text(tag) => vm.call(vm.element_like(tag.text), &[props]),
            _ => vm.call(vm.element_like("a"), &[props]),
        }
    })
}
