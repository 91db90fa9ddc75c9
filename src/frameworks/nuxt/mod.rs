//! Nuxt: its pages and server routes, and the names and components that need no import.

mod pages;

use self::pages::META;
use super::routing::{self, Endpoint, FileRoute, PARAMS, Settings};
use super::{head, vue_router};
use crate::eval::{Evaluator, Framework, Import, Marks, Page, Scope, Value};
use crate::ground::Assumption;
use crate::ir::FileId;
use crate::project::{App, Conventions, Role, Signs, stem_of};
use crate::text::fold_name;

const ENDPOINT: Endpoint = Endpoint { order: vue_router::order, handlers: &["default"] };

pub(super) struct Nuxt;

impl Conventions for Nuxt {
    fn signs(&self) -> Signs {
        let layout = |path: &str| is_page(path) || matches!(path, "app.vue" | "app/app.vue");
        Signs { packages: &["nuxt"], files: &["nuxt.config"], layout, ..Signs::NONE }
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        is_page(app.path(file)).then_some(Role::Page)
    }

    /// Any component may read the page's meta from the route.
    fn readers(&self, app: App, file: FileId) -> Vec<FileId> {
        let has_meta = app.project.text(file).is_ok_and(|text| text.contains("definePageMeta"));
        if has_meta { app.project.mentioning(".meta") } else { Vec::new() }
    }

    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[("~~/", &[""]), ("@@/", &[""]), ("#shared/", &["shared"])]
    }
}

impl Framework for Nuxt {
    fn marks(&self) -> Marks {
        Marks::mount(&["__nuxt"])
    }

    fn imports_by_itself(&self) -> bool {
        true
    }

    fn modules(&self) -> &'static [&'static str] {
        &["#imports", "#app", "#components", "nuxt/app", "nuxt/config", "h3"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        match import.module {
            "#components" => vm.ask(import.from, |framework, vm| {
                framework.component(vm, import.name, import.from)
            }),
            _ => composable(vm, import.name, import.from),
        }
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        composable(vm, name, scope.file)
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        Some(match &*fold_name(tag) {
            "clientonly" => vm.transparent(),
            "nuxtlink" | "nuxtlinklocale" | "nlink" => routing::link(vm),
            "nuxtimg" => vm.element_like("img"),
            "nuxtpage" | "nuxt" | "nuxtchild" => vm.native(|vm, arguments| {
                vue_router::router_view(vm, routing::outlet(vm), arguments.at(0))
            }),
            "nuxtlayout" => {
                vm.native(move |vm, arguments| pages::layout(vm, from, arguments.at(0)))
            }
            _ => return head::component(vm, tag),
        })
    }

    fn serve<'a>(&self, vm: &mut Evaluator<'a>, from: FileId, url: &'a str) -> Option<Value<'a>> {
        ENDPOINT.serve(vm, &server_routes(vm.world.project.app_of(from)), url)
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        pages.extend(pages::pages(vm, app, url));
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        let app = vm.world.project.app_of(file);
        if app.path(file).starts_with("server/") {
            let own = server_routes(app).into_iter().filter(|route| route.file == file);
            own.for_each(|route| ENDPOINT.explore(vm, &route));
        }
    }
}

fn is_page(path: &str) -> bool {
    path.strip_prefix("app/").unwrap_or(path).starts_with("pages/") && path.ends_with(".vue")
}

fn settings(app: App) -> Settings {
    Settings::of(app, "nuxt.config")
}

/// The folders that hold `pages` and its like: the app's own first, and then those of its layers.
fn source_folders<'a>(vm: &mut Evaluator<'a>, app: App<'a>) -> Vec<String> {
    let own = settings(app).get(vm, &["srcDir"]);
    let layer = |(_, path): (FileId, &str)| Some(format!("layers/{}/", path.split('/').nth(1)?));
    let mut tops: Vec<_> =
        [String::new()].into_iter().chain(app.files("layers/").filter_map(layer)).collect();
    tops.dedup();
    let usual = tops.into_iter().flat_map(|top| [format!("{top}app/"), top]);
    let mut folders: Vec<_> = Settings::folder(vm, own).into_iter().collect();
    folders.extend(usual.filter(|folder| !folders.contains(folder)).collect::<Vec<_>>());
    folders
}

fn server_routes(app: App) -> Vec<FileRoute> {
    let route = |(file, path): (FileId, &str)| {
        let below = path
            .strip_prefix("server/routes/")
            .or_else(|| path.strip_prefix("server/").filter(|below| below.starts_with("api/")))?;
        let (name, _) = below.rsplit_once('.')?;
        let methods = [".get", ".post", ".put", ".patch", ".delete"];
        let name = methods.iter().find_map(|method| name.strip_suffix(method)).unwrap_or(name);
        let names = name.split('/').filter(|name| *name != "index");
        Some(FileRoute { file, pattern: names.map(vue_router::segment).collect() })
    };
    app.files("server/").filter_map(route).collect()
}

fn composable<'a>(vm: &mut Evaluator<'a>, name: &'a str, from: FileId) -> Option<Value<'a>> {
    let app = vm.world.project.app_of(from);
    Some(match name {
        "useState" => vm.native(|vm, arguments| {
            let initial = vm.call(arguments.at(1), &[]);
            vm.state_ref(initial)
        }),
        "useAsyncData" | "useLazyAsyncData" => vm.native(super::queries::query),
        "useFetch" | "useLazyFetch" => vm.native(move |vm, arguments| {
            let url = vm.made(arguments.at(0), &[]);
            vm.note_handed_over(arguments.0, None);
            // A `transform` or a `pick` gives something else than the server's answer.
            let is_plain =
                ["transform", "pick"].iter().all(|name| vm.get(arguments.at(1), name).is_none());
            let body = vm.served(from, url).filter(|_| is_plain);
            let data = body.unwrap_or_else(|| vm.call(vm.foreign("", "fetcher", &[]), &[]));
            vm.extended(Value::State, &[("data", Value::Ref(vm.alloc(data)))])
        }),
        "defineNuxtComponent"
        | "defineAppConfig"
        | "defineNuxtConfig"
        | "defineEventHandler"
        | "defineCachedEventHandler"
        | "eventHandler" => vm.identity(),
        "definePageMeta" => vm.native(move |vm, arguments| {
            let keys = ["layout", "name", "path", "alias", "middleware"]
                .map(|name| vm.member(arguments.at(0), name));
            vm.note_sink(vm.list(keys), crate::eval::Sink::Name);
            vm.provide_from(from, META, arguments.at(0));
            Value::Null
        }),
        "useRoute" => vm.native(|vm, _| route(vm)),
        "$route" => route(vm),
        "useAppConfig" => {
            let config = app.file("app.config").or_else(|| app.file("app/app.config"))?;
            app.project.note_reader(config, name);
            vm.export(config, "default").map(|config| vm.constant(config))?
        }
        "useRuntimeConfig" => {
            app.project.note_reader(settings(app).0?, name);
            vm.native(move |vm, _| {
                // A variable of the environment overrides any of it.
                let config = settings(app).get(vm, &["runtimeConfig"]);
                vm.assume(Assumption::SpelledOut, config)
            })
        }
        _ => return head::composable(vm, name).or_else(|| auto_import(vm, app, name)),
    })
}

fn route<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    let meta = vm.lazy(|vm| vm.inject(META, Value::Null));
    let params = vm.provided(PARAMS).unwrap_or(Value::UNKNOWN);
    vm.extended(Value::UNKNOWN, &[("meta", meta), ("params", params)])
}

/// Nuxt imports what `composables` and `utils` export.
fn auto_import<'a>(vm: &mut Evaluator<'a>, app: App<'a>, name: &'a str) -> Option<Value<'a>> {
    const FOLDERS: [&str; 4] = ["composables/", "utils/", "stores/", "shared/utils/"];
    let folders =
        ["", "app/", "src/"].iter().flat_map(|top| FOLDERS.map(|folder| format!("{top}{folder}")));
    folders.flat_map(|folder| app.files(&folder)).find_map(|(file, path)| {
        let is_default = stem_of(path) == name && vm.export_names(file).any(|own| own == "default");
        let export = if is_default { "default" } else { name };
        app.project.text(file).is_ok_and(|text| text.contains(export)).then_some(())?;
        let value = vm.export(file, export)?;
        app.project.note_reader(file, name);
        Some(value)
    })
}
