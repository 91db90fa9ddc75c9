//! Remix, and React Router as a framework: a module for each route, inside `root`.

use super::{RANKED, route_config};
use crate::eval::{Evaluator, Framework, Import, Mount, Page, Value};
use crate::frameworks::head;
use crate::frameworks::routing::{self, DATA, PARAMS, Path, Settings};
use crate::ir::{CHILDREN, FileId};
use crate::project::{App, Conventions, Role, Signs, stem_of};

pub(crate) struct Remix;

impl Conventions for Remix {
    fn signs(&self) -> Signs {
        let layout = |path: &str| path.starts_with("app/root.");
        let packages = &["@remix-run/react", "@react-router/dev"];
        Signs { packages, files: &["app/routes.ts", "app/routes.js"], layout, ..Signs::NONE }
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        let name = app.path(file).strip_prefix("app/routes/").and_then(route_config::flat_name);
        name.map(|_| Role::Page)
    }
}

impl Framework for Remix {
    fn modules(&self) -> &'static [&'static str] {
        &["@react-router/dev/routes", "@react-router/fs-routes", "@remix-run/*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        match import.name {
            "json" | "data" | "defer" => Some(vm.identity()),
            _ if import.module.starts_with("@react-router/") => route_config::helper(vm, import),
            _ => None,
        }
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let folder = setting(vm, app, "appDirectory");
        let folder = Settings::folder(vm, folder).unwrap_or_else(|| "app/".to_owned());
        let Some(root) = app.file(&format!("{folder}root")) else { return };
        let table = match app
            .file(&format!("{folder}routes"))
            .and_then(|list| vm.export(list, "default"))
        {
            Some(table) => table,
            None if matches!(setting(vm, app, "routes"), Value::Null) => {
                route_config::flat_routes(vm, app, &folder, "routes")
            }
            // The settings have routes of their own making.
            None => return,
        };
        let base = setting(vm, app, "basename");
        for path in Path::At(url.to_vec()).below(vm, base) {
            for branch in RANKED.shown(vm, table, &path) {
                let file = |record: &Value<'a>| {
                    let name = vm.member(*record, "file");
                    app.file(&format!("{folder}{}", vm.known(name)?))
                };
                let modules: Vec<_> =
                    [Some(root)].into_iter().chain(branch.records.iter().map(file)).collect();
                let params = routing::params_of(vm, &branch.fit.unwrap_or_default().params);
                let view = routing::nest(vm, &modules, params, |vm, module, outlet| {
                    module.map_or(Value::UNKNOWN, |module| render(vm, module, outlet))
                });
                let files: Vec<_> = modules.into_iter().flatten().collect();
                pages.push(Page { view, mount: Mount::App, files: vm.slice(&files) });
            }
        }
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        if vm.export_names(file).any(|name| matches!(name, "loader" | "clientLoader")) {
            render(vm, file, Value::Null);
        }
    }
}

fn setting<'a>(vm: &mut Evaluator<'a>, app: App<'a>, name: &'a str) -> Value<'a> {
    let files = ["react-router.config", "remix.config", "vite.config"];
    let mut values = files.iter().map(|file| Settings::of(app, file).find(vm, name));
    values.find(|value| !matches!(value, Value::Null)).unwrap_or(Value::Null)
}

fn render<'a>(vm: &mut Evaluator<'a>, file: FileId, outlet: Value<'a>) -> Value<'a> {
    let data = vm.lazy(move |vm| {
        let request = routing::request(vm);
        let served =
            vm.export(file, "loader").map(|load| vm.lazy(move |vm| vm.call(load, &[request])));
        let served = served.unwrap_or(Value::UNKNOWN);
        let Some(load) = vm.export(file, "clientLoader") else { return served };
        let own = vm.call(load, &[vm.extended(request, &[("serverLoader", vm.constant(served))])]);
        vm.either([own, served])
    });
    vm.provide_everywhere(DATA, data);
    let params = vm.provided(PARAMS).unwrap_or(Value::UNKNOWN);
    let props = vm.extended(Value::UNKNOWN, &[("params", params), ("loaderData", data)]);
    let page = vm.export(file, "default").map_or(outlet, |page| vm.node("", Some(page), props));
    let meta = vm.lazy(move |vm| {
        let arguments = vm.extended(props, &[("data", data)]);
        vm.export(file, "meta").map_or(Value::Null, |meta| vm.call(meta, &[arguments]))
    });
    let page = vm.list([head::from_options(vm, vm.object(&[("meta", meta)])), page]);
    match vm.export(file, "Layout").filter(|_| stem_of(vm.world.project.path(file)) == "root") {
        Some(layout) => vm.node("", Some(layout), vm.object(&[(CHILDREN, page)])),
        None => page,
    }
}
