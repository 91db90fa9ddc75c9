//! A page of the pages router, inside `_app` and with the props that it loads.

use super::routes::Routes;
use crate::eval::{CALL, Evaluator, Mount, Page, Value};
use crate::frameworks::routing::{self, Match};
use crate::ir::FileId;

const LOADERS: [&str; 2] = ["getStaticProps", "getServerSideProps"];

/// Whether a path below `pages` is a page's.
pub(super) fn is_page(path: &str) -> bool {
    let name = path.split('.').next().unwrap_or_default();
    !path.starts_with("api/") && !matches!(name, "_app" | "_document" | "_error")
}

pub(super) fn page<'a>(vm: &mut Evaluator<'a>, routes: &Routes<'a>, found: &Match) -> Page<'a> {
    let page = found.file;
    let files: Vec<_> =
        routes.file(routes.pages_folder, "_app").into_iter().chain([page]).collect();
    let params = routing::params_of(vm, &found.fit.params);
    let view = routing::nest(vm, &files, params, move |vm, file, outlet| {
        if file == page {
            return render(vm, page);
        }
        // A page's own fields, such as `getLayout`, are there for `_app` to read.
        let own = vm.lazy(move |vm| match vm.path(Value::Module(page), &["default"]) {
            component @ Value::Object(_) => component,
            _ => Value::Null,
        });
        let component = vm.extended(own, &[(CALL, vm.constant(outlet))]);
        let props = [("Component", component), ("pageProps", loaded_props(vm, page))];
        vm.node("", Some(Value::Module(file)), vm.extended(Value::UNKNOWN, &props))
    });
    Page { view, mount: Mount::App, files: vm.slice(&files) }
}

pub(super) fn explore(vm: &mut Evaluator, file: FileId) {
    if vm.export_names(file).any(|name| LOADERS.contains(&name)) {
        routing::note_addresses(vm, file, "getStaticPaths");
        render(vm, file);
    }
}

fn render<'a>(vm: &mut Evaluator<'a>, page: FileId) -> Value<'a> {
    let props = vm.merged(&[Value::UNKNOWN, loaded_props(vm, page)]);
    super::render(vm, page, props)
}

fn loaded_props<'a>(vm: &Evaluator<'a>, page: FileId) -> Value<'a> {
    vm.lazy(move |vm| {
        let Some(load) = LOADERS.iter().find_map(|name| vm.export(page, name)) else {
            return Value::Null;
        };
        let result = vm.call(load, &[routing::request(vm)]);
        vm.member(result, "props")
    })
}
