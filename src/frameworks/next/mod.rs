//! Next: its two routers, its route handlers and its components.

mod address;
mod app_router;
mod metadata;
mod pages_router;
mod routes;

use self::routes::{Routes, order};
use super::routing::{self, Endpoint, PARAMS, Settings};
use crate::eval::{Evaluator, Framework, Import, Marks, Page, Scope, Sink, Value};
use crate::ir::FileId;
use crate::project::{App, Conventions, Role, Signs, stem_of};

const ENDPOINT: Endpoint = Endpoint { order, handlers: Endpoint::METHODS };

pub(super) struct Next;

impl Conventions for Next {
    fn signs(&self) -> Signs {
        Signs { packages: &["next"], files: &["next.config"], layout: is_page, ..Signs::NONE }
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        is_page(app.path(file)).then_some(Role::Page)
    }
}

impl Framework for Next {
    fn marks(&self) -> Marks {
        Marks { mount_ids: vec!["__next"], class_prefixes: vec!["jsx-"] }
    }

    fn modules(&self) -> &'static [&'static str] {
        &["next/*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match (import.module.trim_end_matches(".js"), import.name) {
            ("next/link", "default") => routing::link(vm),
            ("next/image" | "next/legacy/image", "default") => vm.element_like("img"),
            ("next/form", "default") => vm.element_like("form"),
            ("next/head", "default") => super::head::component(vm, "Head")?,
            ("next/script", "default") => vm.constant(Value::Null),
            ("next/dynamic", "default") => vm.loader(),
            ("next/cache", "unstable_cache") => vm.identity(),
            ("next/navigation", "useParams") => routing::reader(vm, PARAMS),
            ("next/server", "NextResponse") => {
                let passes = vm.constant(vm.object(&[]));
                let methods = [("rewrite", routing::rewriter(vm)), ("next", passes)];
                vm.extended(routing::response_class(vm), &methods)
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
        let routes = Routes::of(vm, vm.world.project.app_of(from));
        ENDPOINT.serve(vm, &routes.handlers, url)
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let routes = Routes::of(vm, app);
        let paths = address::paths(vm, &routes, url);
        let mut shown = routes.shown(vm, &paths);
        if shown.is_empty() {
            shown.extend(routes.for_a_miss());
        }
        for found in shown {
            pages.push(if app.path(found.file).starts_with(routes.app_folder) {
                app_router::page(vm, &routes, &found, &paths)
            } else {
                pages_router::page(vm, &routes, &found)
            });
        }
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        let app = vm.world.project.app_of(file);
        match stem_of(app.path(file)) {
            "route" => {
                let routes = Routes::of(vm, app);
                let own = routes.handlers.iter().filter(|route| route.file == file);
                own.for_each(|route| ENDPOINT.explore(vm, route));
            }
            "sitemap" if let Some(sitemap) = vm.export(file, "default") => {
                let pages = vm.call(sitemap, &[]);
                vm.note_sink(pages, Sink::Address);
            }
            _ => {
                routing::note_addresses(vm, file, "generateStaticParams");
                pages_router::explore(vm, file);
            }
        }
    }
}

fn settings(app: App) -> Settings {
    Settings::of(app, "next.config")
}

/// Whether a path is a page's under the usual settings.
fn is_page(path: &str) -> bool {
    let path = path.strip_prefix("src/").unwrap_or(path);
    let is_routed = match path.strip_prefix("pages/") {
        Some(below) => pages_router::is_page(below),
        None => path.starts_with("app/") && stem_of(path) == "page",
    };
    is_routed && (routing::has_extension(path, routing::SCRIPTS) || path.ends_with("/page.mdx"))
}

/// A page or a layout, which may be written in MDX.
fn render<'a>(vm: &mut Evaluator<'a>, file: FileId, props: Value<'a>) -> Value<'a> {
    if routing::has_extension(vm.world.project.path(file), &["md", "mdx"]) {
        super::content::markdown_page(vm, file)
    } else {
        vm.node("", Some(Value::Module(file)), props)
    }
}
