//! Vue Router 3 and 4: its table, its views and the current route.

mod files;
mod names;

use std::cmp::Ordering;

use super::routing::{self, Branch, Count, Fit, Kind, OUTLET, Part, Path, Segment, Table};
use crate::eval::{
    Arguments, Consequence, Evaluator, Foreign, Framework, Import, Replaces, Scope, Value, World,
};
use crate::ir::{CHILDREN, Expr, FileId, Literal};
use crate::project::{App, Conventions, Signs};
use crate::text::fold_name;

pub(super) use files::{FilePage, file_pages, segment};

const RANKED: Table = Table { order, ..Table::LISTED };
/// Before version 4 the first route wins, but `*` comes last.
const LISTED: Table = Table {
    order: |one, other| {
        let is_wildcard =
            |fit: &Fit| matches!(&fit.pattern.0[..], [only] if only.name() == Some("*"));
        is_wildcard(other).cmp(&is_wildcard(one))
    },
    ..Table::LISTED
};

pub(super) struct VueRouter;

impl Conventions for VueRouter {
    fn signs(&self) -> Signs {
        Signs { packages: &["vue-router"], extensions: &["vue"], ..Signs::NONE }
    }
}

impl Framework for VueRouter {
    fn modules(&self) -> &'static [&'static str] {
        &["vue-router", "vue-router/*", "~pages", "virtual:generated-pages"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let from = import.from;
        match (import.module, import.name) {
            ("vue-router/auto-routes", "routes")
            | ("~pages" | "virtual:generated-pages", "default") => {
                Some(vm.lazy(move |vm| files::table(vm, vm.world.project.app_of(from))))
            }
            (_, name) => composable(vm, from, name).or_else(|| self.component(vm, name, from)),
        }
    }

    /// A router that is being made gets the whole site, and sends none of it anywhere.
    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let is_set_up = callee.owner.is_none() || matches!(callee.name, "addRoute" | "addRoutes");
        is_set_up.then(|| vm.result_of(callee, arguments))
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        match name {
            "$route" => Some(current_route(vm, scope.file)),
            "$router" => Some(router(vm, scope.file)),
            _ => composable(vm, scope.file, name),
        }
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        match &*fold_name(tag) {
            "routerlink" => Some(routing::link(vm)),
            "routerview" => Some(vm.native(move |vm, arguments| {
                let view = vm.provided(OUTLET).unwrap_or_else(|| routed_view(vm, from));
                router_view(vm, view, arguments.at(0))
            })),
            _ => None,
        }
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        _: &str,
    ) -> Vec<Consequence<'a>> {
        let reason = "it is also the name of a route, by which the program finds it";
        let broken = names::use_as_key(world, literal)
            .map(|site| Consequence::Breaks(reason.to_owned(), site));
        broken.into_iter().collect()
    }
}

/// From the left, by the points of each part. Of two that start alike the longer wins, unless it
/// goes on with a wildcard.
pub(super) fn order(one: &Fit, other: &Fit) -> Ordering {
    let ranks = |fit: &Fit| match fit.pattern.0[..] {
        [] => vec![vec![81]],
        _ => fit.pattern.ranks(points, vec![0]),
    };
    ranks(one).cmp(&ranks(other))
}

fn points(segment: &Segment) -> Vec<i32> {
    let of_part = |part: &Part| {
        let Part::Param { test, is_optional, .. } = part else { return 80 };
        let is_wildcard =
            segment.kind() == Kind::Rest && test.as_ref().is_none_or(|test| test.contains(".*"));
        let is_repeated = matches!(segment.count, Count::Any | Count::AtLeastOne);
        60 + 10 * i32::from(test.is_some())
            - 8 * i32::from(*is_optional)
            - 20 * i32::from(is_repeated)
            - 50 * i32::from(is_wildcard)
    };
    if segment.kind() == Kind::Fixed {
        vec![81]
    } else {
        segment.parts.iter().map(of_part).collect()
    }
}

/// What a `RouterView` with `props` shows of `view`.
pub(super) fn router_view<'a>(
    vm: &mut Evaluator<'a>,
    view: Value<'a>,
    props: Value<'a>,
) -> Value<'a> {
    let name = vm.member(props, "name");
    let view =
        if vm.known(name).is_some_and(|name| name != "default") { Value::UNKNOWN } else { view };
    let slot = vm.object(&[("Component", vm.constant(view)), ("route", Value::State)]);
    vm.get(props, CHILDREN).map_or(view, |children| vm.call(children, &[slot]))
}

fn composable<'a>(vm: &Evaluator<'a>, from: FileId, name: &str) -> Option<Value<'a>> {
    match name {
        "useRoute" => Some(vm.native(move |vm, _| current_route(vm, from))),
        "useRouter" => Some(vm.native(move |vm, _| router(vm, from))),
        _ => None,
    }
}

/// The options that the app gives to the router, each with its file.
fn routers<'a>(vm: &mut Evaluator<'a>, app: App<'a>) -> Vec<(Value<'a>, FileId)> {
    let is_options = |expr: &Expr| expr.field("routes").is_some();
    let all = vm.memo(&format!("routers of {}", app.folder), |vm| {
        let own = |file: &FileId| app.project.package_of(*file) == app.folder;
        let files = app.project.mentioning("vue-router").into_iter().filter(own);
        let may_make = |file: &FileId| {
            app.project
                .text(*file)
                .is_ok_and(|text| text.contains("createRouter") || text.contains("Router("))
        };
        // `useRouter()` looks the same from afar.
        let makes = |file: &FileId| vm.world.module(*file).is_some_and(|it| it.has(is_options));
        vm.list(files.filter(may_make).filter(makes).map(Value::Module))
    });
    let mut routers = Vec::new();
    for item in vm.items(all) {
        let Value::Module(file) = item.value else { continue };
        app.project.note_reader(file, "oute.");
        let found = vm.find_exprs(file, &is_options);
        routers.extend(found.into_iter().map(|(options, scope)| (vm.eval(options, scope), file)));
    }
    routers
}

/// The routes that may be shown. An exploration follows every page.
fn branches<'a>(vm: &mut Evaluator<'a>, from: FileId) -> Vec<Branch<'a>> {
    let mut branches = Vec::new();
    for (options, file) in routers(vm, vm.world.project.app_of(from)) {
        let [routes, mode, history] =
            ["routes", "mode", "history"].map(|name| vm.path(options, &[name]));
        // Other histories keep the route in the fragment, which an edit does not tell.
        let (table, base) = match history {
            Value::Null if vm.known(mode) == Some("history") => {
                (LISTED, Some(vm.member(options, "base")))
            }
            Value::Foreign(history) if history.name == "createWebHistory" => {
                (RANKED, Some(history.given.first().copied().unwrap_or(Value::Null)))
            }
            _ => (RANKED, None),
        };
        let paths = match base.zip(vm.world.url).filter(|_| !vm.is_exploring()) {
            Some((base, url)) => {
                let base = super::bundler::resolved_base(vm, file, base);
                Path::At(url.to_vec()).below(vm, base)
            }
            None => vec![Path::Any],
        };
        let found: Vec<_> = paths.iter().flat_map(|path| table.shown(vm, routes, path)).collect();
        // A route that is added while the app runs would beat a wildcard.
        let is_close = |fit: &Fit| fit.pattern.0.iter().all(|own| own.kind() != Kind::Rest);
        let is_open = !found.iter().filter_map(|own| own.fit.as_ref()).any(is_close);
        branches.extend(found);
        if is_open && (branches.is_empty() || !vm.world.project.mentioning(".addRoute").is_empty())
        {
            branches.push(Branch { records: vec![Value::UNKNOWN], fit: None });
        }
    }
    branches
}

fn routed_view<'a>(vm: &mut Evaluator<'a>, from: FileId) -> Value<'a> {
    // It hands no text to the pages, which an exploration reaches by themselves.
    let branches = if vm.is_exploring() { Vec::new() } else { branches(vm, from) };
    let mut views = Vec::new();
    for branch in branches {
        let params = routing::params_of(vm, &branch.fit.unwrap_or_default().params);
        views.push(routing::nest(vm, &branch.records, params, record_view));
    }
    let view = if views.is_empty() { Value::UNKNOWN } else { vm.either(views) };
    vm.list([vm.in_head(vm.lazy(move |vm| guards_effects(vm, from)), Replaces::Title), view])
}

/// What the router's guards put into the head, as in `document.title = to.meta.title`.
fn guards_effects<'a>(vm: &mut Evaluator<'a>, from: FileId) -> Value<'a> {
    let is_guard = |expr: &Expr| matches!(expr.called(), Some(("beforeEach" | "afterEach", [_])));
    let mut effects = Vec::new();
    for file in vm.world.project.mentioning("document.title") {
        for (call, scope) in vm.find_exprs(file, &is_guard) {
            let guard = call.called().map_or(Value::Null, |(_, guard)| vm.eval(&guard[0], scope));
            effects.push(
                vm.head_effects(guard, &[current_route(vm, from), Value::UNKNOWN, Value::UNKNOWN]),
            );
        }
    }
    vm.list(effects)
}

fn record_view<'a>(vm: &mut Evaluator<'a>, record: Value<'a>, outlet: Value<'a>) -> Value<'a> {
    let named = vm.member(record, "components");
    let Some(component) = vm.get(record, "component").or_else(|| vm.get(named, "default")) else {
        return outlet;
    };
    let component = routing::loaded_component(vm, component);
    let props = match vm.path(record, &["props"]) {
        props @ Value::Object(_) => vm.merged(&[Value::State, props]),
        _ => Value::State,
    };
    vm.node("", Some(component), props)
}

fn current_route<'a>(vm: &Evaluator<'a>, from: FileId) -> Value<'a> {
    let all = vm.lazy(move |vm| {
        let routes: Vec<_> = branches(vm, from).iter().map(|branch| route_of(vm, branch)).collect();
        if routes.is_empty() { Value::UNKNOWN } else { vm.either(routes) }
    });
    let field = |name| (name, vm.lazy(move |vm| vm.member(all, name)));
    vm.extended(Value::UNKNOWN, &["name", "meta", "matched", "params"].map(field))
}

fn route_of<'a>(vm: &mut Evaluator<'a>, branch: &Branch<'a>) -> Value<'a> {
    let metas: Vec<_> = branch.records.iter().map(|record| vm.member(*record, "meta")).collect();
    let name = branch.records.last().map_or(Value::Null, |record| vm.member(*record, "name"));
    let params = routing::params_of(vm, &branch.fit.clone().unwrap_or_default().params);
    let matched = vm.list(branch.records.iter().copied());
    vm.object(&[
        ("name", name),
        ("meta", vm.merged(&metas)),
        ("matched", matched),
        ("params", params),
    ])
}

/// The router. What else is asked of it, such as `push`, is code outside the project.
fn router<'a>(vm: &Evaluator<'a>, from: FileId) -> Value<'a> {
    let options = vm.lazy(move |vm| {
        let all = routers(vm, vm.world.project.app_of(from));
        if all.is_empty() {
            Value::UNKNOWN
        } else {
            vm.either(all.into_iter().map(|(options, _)| options))
        }
    });
    let records = vm.native(move |vm, _| {
        let routes = vm.member(options, "routes");
        let branches = RANKED.shown(vm, routes, &Path::Any);
        let records = vm.items_of(branches.iter().filter_map(|own| own.records.last().copied()));
        vm.shuffled(records)
    });
    let current = Value::Ref(vm.alloc(current_route(vm, from)));
    let fields = [("options", options), ("getRoutes", records), ("currentRoute", current)];
    vm.extended(vm.foreign("", "router", &[]), &fields)
}
