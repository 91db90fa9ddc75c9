//! Nuxt Content.

use super::config::{Config, dialect};
use super::paths::{is_at, is_content, route};
use super::{collection, schema, theme};
use crate::eval::{Consequence, Evaluator, Framework, Scope, Value, World};
use crate::ir::{CHILDREN, FileId, Literal};
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::fold_name;
use crate::text::markdown::{Feature, Features};

/// What the names of its functions start with.
const READER: &str = "queryCo";

pub(crate) struct NuxtContent;

impl Conventions for NuxtContent {
    fn signs(&self) -> Signs {
        Signs {
            packages: &["@nuxt/content", "@nuxtjs/mdc", "docus"],
            files: &["nuxt.config"],
            ..Signs::NONE
        }
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        (app.depends_on("@nuxt/content") || path.contains("content/")).then_some(())?;
        let features = Features::REMARK.and(&[Feature::Components, Feature::EmojiCodes]);
        dialect(declared, || Config::of(app, app.file("nuxt.config")).with_plugins(features))
    }

    fn schema(&self, app: App, file: FileId) -> Option<FileId> {
        app.file("content.config").filter(|_| is_content(app.project.path(file)))
    }
}

impl Framework for NuxtContent {
    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let app = vm.world.project.app_of(scope.file);
        Some(match name {
            "queryCollection" | "queryContent" => vm.native(move |vm, arguments| {
                let part = vm.known(arguments.at(0)).unwrap_or_default();
                Query { app, part, path: None }.value(vm)
            }),
            "queryCollectionNavigation" | "fetchContentNavigation" => {
                vm.native(move |vm, _| navigation(vm, app, ""))
            }
            _ => return None,
        })
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        let app = vm.world.project.app_of(from);
        Some(match &*fold_name(tag) {
            "contentrenderer" | "contentrenderermarkdown" => vm.native(|vm, arguments| {
                let document = vm.member(arguments.at(0), "value");
                rendered(vm, document, arguments.at(0))
            }),
            "contentdoc" => vm.native(move |vm, arguments| {
                let own = vm.world.url.map(|url| vm.intern(&url.join("/")));
                let path = vm.member(arguments.at(0), "path");
                let document = Query { app, part: "", path: vm.known(path).or(own) }.first(vm);
                rendered(vm, document, arguments.at(0))
            }),
            "contentslot" | "mdcslot" => vm.native(|vm, arguments| {
                let slot = vm.member(arguments.at(0), "use");
                vm.call(slot, &[])
            }),
            _ => return None,
        })
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        collection::share(vm, file, "content/", READER);
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        let config = world.project.app_of(literal.site.file).file("content.config");
        schema::check(world, config, literal, new)
    }
}

/// The body of `document`, or what the renderer's own slot makes of it.
fn rendered<'a>(vm: &mut Evaluator<'a>, document: Value<'a>, props: Value<'a>) -> Value<'a> {
    if let Some(slot) = vm.get(props, CHILDREN) {
        return vm.call(slot, &[vm.object(&[("doc", document), ("value", document)])]);
    }
    let body = vm.member(document, "body");
    let content = vm.node("", Some(body), Value::Null);
    theme::element(vm, "div", &[content])
}

/// Of its conditions only the path is read.
#[derive(Clone, Copy)]
struct Query<'a> {
    app: App<'a>,
    /// The name of a collection, or the start of a path.
    part: &'a str,
    path: Option<&'a str>,
}

impl<'a> Query<'a> {
    fn value(self, vm: &Evaluator<'a>) -> Value<'a> {
        let one = vm.native(move |vm, _| self.first(vm));
        let all = vm.native(move |vm, _| {
            let any = self.any(vm, None);
            vm.many(any)
        });
        let at = vm.native(move |vm, path| Self { path: vm.known(path.at(0)), ..self }.value(vm));
        let same = vm.native(move |vm, _| self.value(vm));
        let narrowing =
            ["where", "andWhere", "order", "sort", "select", "only", "without", "limit", "skip"];
        let ends = [("path", at), ("first", one), ("findOne", one), ("all", all), ("find", all)];
        vm.object(&[&narrowing.map(|name| (name, same))[..], &ends].concat())
    }

    fn first(self, vm: &mut Evaluator<'a>) -> Value<'a> {
        self.any(vm, self.path.or(self.part.starts_with('/').then_some(self.part)))
    }

    fn any(self, vm: &mut Evaluator<'a>, path: Option<&str>) -> Value<'a> {
        let mut entries = collection::entries(vm, &format!("{}content/", self.app.folder), READER);
        let is_there = |entry: &collection::Entry| {
            path.is_some_and(|path| is_at(&route(entry.name), &route(path)))
        };
        let part = self.part.trim_matches('/');
        let is_named =
            |entry: &collection::Entry| entry.name.split(['/', '.']).any(|name| name == part);
        if entries.iter().any(is_there) {
            entries.retain(is_there);
        } else if entries.iter().any(is_named) {
            entries.retain(is_named);
        }
        let documents: Vec<_> = entries.iter().map(|entry| document(vm, entry)).collect();
        vm.either(documents)
    }
}

fn document<'a>(vm: &Evaluator<'a>, entry: &collection::Entry<'a>) -> Value<'a> {
    let (file, data) = (entry.file, entry.data);
    let title = vm.lazy(move |vm| {
        let titles = [vm.member(data, "title"), super::outline::title(vm, file), Value::State];
        theme::first(vm, &titles)
    });
    let known = vm.object(&[("body", Value::Module(file)), ("title", title), ("meta", data)]);
    vm.merged(&[Value::State, data, known])
}

/// The items of the site's menu for `folder`, in any order.
fn navigation<'a>(vm: &mut Evaluator<'a>, app: App<'a>, folder: &'a str) -> Value<'a> {
    let entries = collection::entries(vm, &format!("{}content/{folder}", app.folder), READER);
    let (mut items, mut folders) = (Vec::new(), Vec::new());
    for entry in entries.iter().filter(|entry| theme::matters(vm, entry.file)) {
        match entry.name.split_once('/') {
            Some((inner, _)) => folders.push(vm.intern(&format!("{folder}{inner}/"))),
            None => items.push(document(vm, entry)),
        }
    }
    folders.dedup();
    for inner in folders {
        let children = vm.lazy(move |vm| navigation(vm, app, inner));
        items.push(vm.extended(Value::State, &[(CHILDREN, children)]));
    }
    let item = |document| {
        let titles = [vm.path(document, &["navigation", "title"]), vm.member(document, "title")];
        let title = theme::first(vm, &titles);
        vm.extended(document, &[("title", title)])
    };
    let items: Vec<_> = items.into_iter().map(item).chain([Value::State]).collect();
    let any = vm.either(items);
    vm.many(any)
}
