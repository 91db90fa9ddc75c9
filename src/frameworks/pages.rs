//! The views that a page starts from.

use crate::eval::*;
use crate::project::{Conventions, Signs};

use crate::ir::{CHILDREN, Expr, FileId, Kind};
use crate::lower::Language;
use crate::project::{Route, folder_of, stem_of};
use crate::text::Dialect;

pub(super) struct Pages;

impl Conventions for Pages {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Pages {
    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: crate::project::App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        if app.folder.is_empty() {
            let routes = &*vm.world.arena.alloc(app.project.routes(url));
            let files: Vec<_> = routes.iter().flat_map(|route| &route.chain).copied().collect();
            let files = vm.slice(&files);
            pages.extend(page_roots(vm, routes).into_iter().map(|(view, mount)| Page {
                view,
                mount,
                files,
            }));
        }
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        explore_page(vm, file);
    }
}

/// The roots of the page, by its file routes and by each app's entry script.
pub fn page_roots<'a>(vm: &mut Evaluator<'a>, routes: &'a [Route]) -> Vec<(Value<'a>, Mount)> {
    let project = vm.world.project;
    let is_html = |file| project.language(file) == Language::Markup(Dialect::Html);
    let mut roots = Vec::new();
    let mut documents = Vec::new();
    for route in routes {
        match route.chain[..] {
            [file] if is_html(file) => documents.push(file),
            _ => roots.push((route_view(vm, route, &route.chain), Mount::App)),
        }
    }
    let packages = project.under("").filter_map(|(_, path)| path.strip_suffix("package.json"));
    let mut packages: Vec<_> = packages.chain([""]).collect();
    packages.sort_unstable();
    packages.dedup();
    for package in packages {
        let own =
            documents.iter().copied().filter(|document| project.package_of(*document) == package);
        let shells: Vec<_> = match own.collect::<Vec<_>>() {
            own if own.is_empty() => {
                project.find(&format!("{package}index.html")).into_iter().collect()
            }
            own => own,
        };
        let mut entries: Vec<_> =
            shells.iter().flat_map(|shell| vm.world.scripts_of(*shell)).collect();
        if entries.is_empty() {
            entries.extend(
                ["src/main", "src/index"]
                    .iter()
                    .filter_map(|entry| project.complete(package, entry)),
            );
        }
        let mut apps: Vec<_> =
            entries.iter().chain(&shells).flat_map(|entry| mounted_apps(vm, *entry)).collect();
        if apps.is_empty()
            && roots.is_empty()
            && let Some(app) = ["src/App", "app.vue", "app/app.vue"]
                .iter()
                .find_map(|app| project.complete(package, app))
        {
            apps.push(vm.node("", Some(Value::Module(app)), Value::UNKNOWN));
        }
        if !apps.is_empty() {
            documents.extend(
                shells.iter().filter(|shell| !documents.contains(shell)).collect::<Vec<_>>(),
            );
        }
        roots.extend(apps.into_iter().map(|app| (app, Mount::App)));
    }
    for document in documents {
        roots.push((vm.node("", Some(Value::Module(document)), Value::Null), Mount::Document));
    }
    roots
}

/// The views that an entry script mounts.
fn mounted_apps<'a>(vm: &mut Evaluator<'a>, entry: FileId) -> Vec<Value<'a>> {
    const WORDS: [&str; 6] =
        ["render(", "hydrate", "createApp", "createSSRApp", "new Vue", "target"];
    if !vm.world.project.text(entry).is_ok_and(|text| WORDS.iter().any(|word| text.contains(word)))
    {
        return Vec::new();
    }
    let mut apps = Vec::new();
    for (call, scope) in vm.find_exprs(entry, &|expr| mounted(expr).is_some()) {
        let Some(app) = mounted(call) else { continue };
        let app = vm.eval(app, scope);
        let props = call.called().and_then(|(_, arguments)| arguments.last()?.field("props"));
        let props = props.map_or(Value::Null, |props| vm.eval(props, scope));
        if !vm.force(app).is_unknown() {
            apps.push(vm.node("", Some(app), props));
        }
    }
    apps
}

/// The first file of `chain`, with the others inside it.
fn route_view<'a>(vm: &mut Evaluator<'a>, route: &'a Route, chain: &'a [FileId]) -> Value<'a> {
    let Some((&file, inner)) = chain.split_first() else { return Value::Null };
    let component = vm.native(move |vm, _| {
        let outlet = route_view(vm, route, inner);
        let params = super::router::params_of(vm, &route.params);
        vm.provide(super::router::OUTLET, outlet);
        vm.provide(super::router::PARAMS, params);
        vm.provide(
            super::router::PAGE,
            route.chain.last().map_or(Value::Null, |page| Value::Module(*page)),
        );
        route_file(vm, file, params, outlet)
    });
    vm.node("", Some(component), Value::Null)
}

/// Runs what only a framework calls of a page: its loader's way to its markup, and its paths.
pub(super) fn explore_page<'a>(vm: &mut Evaluator<'a>, file: FileId) {
    let project = vm.world.project;
    for name in ["getStaticPaths", "generateStaticParams", "entries"] {
        let Some(paths) = vm.export(file, name).filter(|_| project.is_page(file)) else {
            continue;
        };
        let paths = vm.call(paths, &[Value::UNKNOWN]);
        let paths = if let paths @ Value::Object(_) = vm.force(paths) {
            vm.member(paths, "paths")
        } else {
            paths
        };
        for path in vm.items(paths) {
            let params = vm.get(path.value, "params").unwrap_or(path.value);
            vm.note_sink(params, Sink::Address);
        }
    }
    if stem_of(project.path(file)) == "sitemap"
        && let Some(sitemap) = vm.export(file, "default")
    {
        let pages = vm.call(sitemap, &[]);
        vm.note_sink(pages, Sink::Address);
    }
    let has_loader = ["load", "loader", "getStaticProps", "getServerSideProps", "getStaticPaths"]
        .iter()
        .any(|name| vm.export_names(file).any(|export| export == *name));
    if has_loader || stem_of(project.path(file)).starts_with('+') {
        route_file(vm, file, Value::UNKNOWN, Value::Null);
    }
}

/// Renders a page or a layout, with the props that its framework would give it.
fn route_file<'a>(
    vm: &mut Evaluator<'a>,
    file: FileId,
    params: Value<'a>,
    outlet: Value<'a>,
) -> Value<'a> {
    let (project, module) = (vm.world.project, Value::Module(file));
    if let Language::Markdown { .. } = project.language(file) {
        return super::content::markdown_page(vm, file);
    }
    let request = vm.extended(Value::UNKNOWN, &[("params", params)]);
    if let Some(route) = vm.export(file, "Route") {
        let options = vm.member(route, "options");
        let page = super::router::route_record(vm, options, outlet);
        let shell = vm.get(options, "shellComponent");
        return shell
            .map_or(page, |shell| vm.node("", Some(shell), vm.object(&[(CHILDREN, page)])));
    }
    let path = project.path(file);
    let loaders = [".server", ""].map(|kind| format!("{}{kind}", stem_of(path)));
    let loaders = loaders.iter().filter_map(|name| {
        [".js", ".ts"]
            .iter()
            .find_map(|end| project.find(&format!("{}{name}{end}", folder_of(path))))
    });
    let mut data = vec![Value::UNKNOWN];
    for loader in loaders.filter(|_| stem_of(path).starts_with('+')).chain([file]) {
        let load = ["load", "loader"].iter().find_map(|name| vm.export(loader, name));
        data.extend(load.map(|load| vm.lazy(move |vm| vm.call(load, &[request]))));
    }
    // SvelteKit adds to what the layouts around it loaded.
    data.splice(1..1, vm.provided(super::router::DATA).filter(|_| stem_of(path).starts_with('+')));
    let data = vm.merged(&data);
    vm.provide_everywhere(super::router::DATA, data);
    let loaded = vm.lazy(move |vm| static_props(vm, file, request));
    let nested = vm.lazy(move |vm| {
        let layout = vm
            .provided(super::router::PAGE)
            .map_or(Value::Null, |page| vm.path(page, &["default", "getLayout"]));
        vm.object(&[(CALL, vm.native(move |_, _| outlet)), ("getLayout", layout)])
    });
    let given = vm.object(&[
        ("params", params),
        ("data", data),
        ("loaderData", data),
        (CHILDREN, outlet),
        ("Component", nested),
    ]);
    let page = vm.node("", Some(module), vm.merged(&[Value::UNKNOWN, given, loaded]));
    match vm.export(file, "Layout").filter(|_| stem_of(path) == "root") {
        Some(layout) => vm.node("", Some(layout), vm.object(&[(CHILDREN, page)])),
        None => page,
    }
}

/// The props that a page works out for itself at build time.
fn static_props<'a>(vm: &mut Evaluator<'a>, file: FileId, request: Value<'a>) -> Value<'a> {
    if let Some(load) =
        ["getStaticProps", "getServerSideProps"].iter().find_map(|name| vm.export(file, name))
    {
        let result = vm.call(load, &[request]);
        return vm.member(result, "props");
    }
    let Some(paths) = vm.export(file, "getStaticPaths") else { return Value::Null };
    let (paths, params) = (vm.call(paths, &[Value::UNKNOWN]), vm.member(request, "params"));
    let mut found = Vec::new();
    for path in vm.items(paths).iter().flat_map(|item| vm.options(item.value)).collect::<Vec<_>>() {
        let fits = vm.fields(params).known.iter().all(|(param, _)| {
            let value = vm.path(*path, &["params", param.name]);
            vm.equal(value, param.value) != Some(false)
        });
        found.extend(fits.then(|| vm.member(*path, "props")));
    }
    vm.either(found)
}

/// The app that a call mounts, as in `root.render(<App />)` or `new App({ target })`.
fn mounted(expr: &Expr) -> Option<&Expr> {
    let (Kind::Call(callee, _), (name, arguments)) = (&expr.kind, expr.called()?) else {
        return None;
    };
    match (name, arguments) {
        ("render" | "hydrate" | "createApp" | "createSSRApp" | "Vue", [app, ..])
        | ("hydrateRoot", [_, app, ..]) => Some(app),
        ("mount", [app, options]) => options.field("target").map(|_| app),
        (_, [options]) => options.field("target").map(|_| &**callee),
        _ => None,
    }
}
