//! SvelteKit: its routes and layouts, what they load, their actions, and its endpoints.

mod levels;
mod routes;

use self::levels::{Level, page_state};
use self::routes::{is_endpoint, is_page, order, routes, shown};
use super::routing::{self, Endpoint};
use crate::eval::{Evaluator, Framework, Import, Page, Scope, Value};
use crate::ir::FileId;
use crate::project::{App, Conventions, Role, Signs, folder_of, stem_of};

const ROUTES: &str = "src/routes/";
const ENDPOINT: Endpoint = Endpoint { order, handlers: Endpoint::METHODS };

pub(super) struct SvelteKit;

impl Conventions for SvelteKit {
    fn signs(&self) -> Signs {
        Signs { packages: &["@sveltejs/kit"], layout: is_page, ..Signs::NONE }
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        is_page(app.path(file)).then_some(Role::Page)
    }

    /// What a page or a layout loads reaches those below it, and any component through `page`.
    fn readers(&self, app: App, file: FileId) -> Vec<FileId> {
        let path = app.path(file);
        if !stem_of(path).starts_with('+') || path.ends_with(".svelte") {
            return Vec::new();
        }
        let is_reached = |other: &str| {
            stem_of(other).starts_with('+')
                && (stem_of(path).starts_with("+layout") || folder_of(other) == folder_of(path))
        };
        let below = app.files(folder_of(path)).filter(|(_, other)| is_reached(other));
        let by_page = ["page.data", "page.form"].map(|word| app.project.mentioning(word));
        below.map(|(file, _)| file).chain(by_page.concat()).collect()
    }

    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[("$lib", &["src/lib"])]
    }
}

impl Framework for SvelteKit {
    fn modules(&self) -> &'static [&'static str] {
        &["@sveltejs/kit", "$app/*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match (import.module, import.name) {
            ("@sveltejs/kit", "json") => routing::json_response(vm),
            ("@sveltejs/kit", "fail") => vm.native(|_, arguments| arguments.at(1)),
            ("$app/state" | "$app/stores", "page") => {
                vm.lazy(move |vm| page_state(vm, import.from))
            }
            _ => return None,
        })
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        (name == "Response").then(|| routing::response_class(vm))
    }

    fn serve<'a>(&self, vm: &mut Evaluator<'a>, from: FileId, url: &'a str) -> Option<Value<'a>> {
        ENDPOINT.serve(vm, &routes(vm.world.project.app_of(from), ROUTES, is_endpoint), url)
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        pages.extend(shown(vm, app, url).iter().map(|route| route.page(vm)));
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        let app = vm.world.project.app_of(file);
        let (path, name) = (app.path(file), stem_of(app.path(file)));
        if is_endpoint(path) {
            let own = routes(app, ROUTES, is_endpoint).into_iter().filter(|own| own.file == file);
            own.for_each(|route| ENDPOINT.explore(vm, &route));
        } else if let Some(kind) =
            ["+page", "+layout"].into_iter().find(|kind| name.starts_with(kind))
        {
            routing::note_addresses(vm, file, "entries");
            Level { app, folder: folder_of(path), kind }.explore(vm, file);
        }
    }
}
