//! An app's page: its `index.html`, the component in it, and the routes in that one's outlet.

use super::{elements, registry};
use crate::eval::{Evaluator, Mount, Page, Replaces, Value};
use crate::frameworks::head;
use crate::frameworks::routing::{self, Branch, DATA, OUTLET, Path, Table};
use crate::ir::{CHILDREN, Expr, FileId, Kind, Tag};
use crate::lower::angular::{IMPORTS, VIEW};
use crate::project::{App, folder_of};

const TABLE: Table = Table { has_absolute_paths: false, children, ..Table::LISTED };

/// Modules inside one another that are searched for routes.
const DEEPEST: usize = 3;

/// A workspace has an `index.html` for each of its apps.
pub(super) fn pages<'a>(vm: &mut Evaluator<'a>, app: App<'a>, url: &'a [String]) -> Vec<Page<'a>> {
    let mut pages = Vec::new();
    for (document, _) in
        app.files("").filter(|(_, path)| path.rsplit('/').next() == Some("index.html"))
    {
        let roots: Vec<_> = tags_of(vm, document)
            .into_iter()
            .flat_map(|tag| {
                registry::components(vm, document, tag).into_iter().map(move |class| (tag, class))
            })
            .collect();
        if roots.is_empty() {
            continue;
        }
        let (files, routed) =
            (vm.slice(&[document]), vm.lazy(move |vm| routed_view(vm, document, url)));
        for (tag, class) in roots {
            let root = vm.native(move |vm, _| {
                vm.provide(OUTLET, routed);
                elements::component(vm, tag, class, Value::Null)
            });
            pages.push(Page {
                view: vm.node("", Some(root), Value::Null),
                mount: Mount::App,
                files,
            });
        }
        let view = vm.node("", Some(Value::Module(document)), Value::Null);
        pages.push(Page { view, mount: Mount::Document, files });
    }
    pages
}

/// A `router-outlet` stays empty, and the route's component stands after it.
pub(super) fn outlet<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let is_primary = vm.get(props, "name").is_none();
    let view = if is_primary { routing::outlet(vm) } else { Value::UNKNOWN };
    let element = vm.node("router-outlet", None, props);
    vm.list([element, view])
}

fn tags_of<'a>(vm: &Evaluator<'a>, document: FileId) -> Vec<&'a str> {
    let mut tags = Vec::new();
    vm.world.module(document).into_iter().for_each(|module| {
        module.walk(&mut |expr| match &expr.kind {
            Kind::Element(element) if let Tag::Html(tag) = &element.tag => tags.push(&**tag),
            _ => {}
        });
    });
    tags.sort_unstable();
    tags.dedup();
    tags
}

fn routed_view<'a>(vm: &mut Evaluator<'a>, document: FileId, url: &'a [String]) -> Value<'a> {
    let project = vm.world.project;
    let folder = folder_of(project.path(document));
    let own_with = |word: &str| {
        let mut files = project.mentioning(word);
        files.retain(|file| project.path(*file).starts_with(folder));
        files
    };
    let mut tables = Vec::new();
    for file in own_with("bootstrap:") {
        for module in registry::classes(vm, file, |class| class.field(IMPORTS).is_some()) {
            add_routes(vm, module, DEEPEST, &mut tables);
        }
    }
    let is_set_up = |expr: &Expr| match expr.called() {
        Some(("provideRouter", [_, ..])) => true,
        Some(("forRoot", [_, ..])) => matches!(&expr.kind, Kind::Call(callee, _)
            if callee.as_member().is_some_and(|(owner, _)| owner.name() == Some("RouterModule"))),
        _ => false,
    };
    if tables.is_empty() {
        for file in [own_with("provideRouter("), own_with("RouterModule.forRoot(")].concat() {
            for (call, scope) in vm.find_exprs(file, &is_set_up) {
                tables.extend(call.called().map(|(_, arguments)| vm.eval(&arguments[0], scope)));
            }
        }
    }
    // The route is then in the fragment, which an edit does not tell.
    let is_hashed = ["withHashLocation(", "useHash: true", "HashLocationStrategy"]
        .iter()
        .any(|word| !own_with(word).is_empty());
    let paths = if is_hashed {
        vec![Path::Any]
    } else {
        let base = base_of(project.text(document).unwrap_or_default());
        let base = vm.computed(base, 0);
        Path::At(url.to_vec()).below(vm, base)
    };
    let binds_inputs = !own_with("ComponentInput").is_empty();
    let table = vm.list(tables);
    let branches: Vec<_> = paths.iter().flat_map(|path| TABLE.shown(vm, table, path)).collect();
    let views: Vec<_> =
        branches.iter().map(|branch| branch_view(vm, branch, binds_inputs)).collect();
    if views.is_empty() { Value::UNKNOWN } else { vm.either(views) }
}

/// The address in a document's `<base href="…">`.
fn base_of(document: &str) -> &str {
    let tag = document.split_once("<base ").and_then(|(_, rest)| rest.split('>').next());
    tag.and_then(|tag| tag.split(['"', '\'']).nth(1)).unwrap_or_default()
}

fn branch_view<'a>(vm: &mut Evaluator<'a>, branch: &Branch<'a>, binds_inputs: bool) -> Value<'a> {
    let params = routing::params_of(vm, &branch.fit.clone().unwrap_or_default().params);
    let view = routing::nest(vm, &branch.records, params, move |vm, record, outlet| {
        let data = vm.member(record, "data");
        // A route's resolvers and its parents add to its data.
        let data = vm.merged(&[Value::UNKNOWN, data]);
        vm.provide(DATA, data);
        let class = match vm.get(record, "loadComponent") {
            Some(load) => vm.call(load, &[]),
            None if let Some(class) = vm.get(record, "component") => class,
            None => return outlet,
        };
        elements::hosted(vm, class, if binds_inputs { data } else { Value::Null })
    });
    let title = branch.records.iter().rev().find_map(|record| vm.get(*record, "title"));
    let title = vm.lazy(move |vm| {
        let title = vm.made(title.unwrap_or(Value::Null), &[Value::UNKNOWN]);
        head::title(vm, title)
    });
    vm.list([view, vm.in_head(title, Replaces::Title)])
}

/// A route's `children`, or those that it loads: as a list, or in a module.
fn children<'a>(vm: &mut Evaluator<'a>, record: Value<'a>) -> Value<'a> {
    let Some(load) = vm.get(record, "loadChildren") else { return vm.member(record, CHILDREN) };
    let loaded = match vm.call(load, &[]) {
        module if matches!(vm.force(module), Value::Module(_)) => vm.member(module, "default"),
        loaded => loaded,
    };
    vm.each(loaded, |vm, loaded| match loaded {
        Value::List(_) => loaded,
        _ => {
            let mut tables = Vec::new();
            add_routes(vm, loaded, DEEPEST, &mut tables);
            if tables.is_empty() { Value::UNKNOWN } else { vm.list(tables) }
        }
    })
}

/// Adds the tables that a module, or one of its imports, gives to the router.
fn add_routes<'a>(
    vm: &mut Evaluator<'a>,
    import: Value<'a>,
    depth: usize,
    tables: &mut Vec<Value<'a>>,
) {
    match vm.force(import) {
        Value::Foreign(call) if call.is_result && call.root() == "RouterModule" => {
            tables.extend(call.given.first());
        }
        // A standalone component has imports too, and no routes among them.
        class @ Value::Object(_) if depth > 0 && vm.get(class, VIEW).is_none() => {
            let imports = vm.member(class, IMPORTS);
            let imports = vm.call(imports, &[]);
            for import in vm.items(imports) {
                add_routes(vm, import.value, depth - 1, tables);
            }
        }
        _ => {}
    }
}
