//! Astro's Markdown and its content collections.

use super::collection::{self, Entry};
use super::config::{Config, dialect};
use super::slugs;
use super::{paths, schema, theme};
use crate::eval::{Arguments, Consequence, Evaluator, Framework, Import, Value, World};
use crate::ir::{FileId, Literal};
use crate::lower::Language;
use crate::project::{App, Conventions, Signs, join};
use crate::text::markdown::{Feature, Features};

const MODULE: &str = "astro:content";

pub(crate) struct AstroContent;

impl Conventions for AstroContent {
    fn signs(&self) -> Signs {
        let files = &["astro.config", "src/content.config", "src/content/config"];
        Signs { packages: &["astro"], files, ..Signs::NONE }
    }

    fn language(&self, app: App, _path: &str, declared: Language) -> Option<Language> {
        dialect(declared, || features(&config(app)))
    }

    fn schema(&self, app: App, file: FileId) -> Option<FileId> {
        definitions(app).filter(|_| paths::is_content(app.project.path(file)))
    }
}

impl Framework for AstroContent {
    fn modules(&self) -> &'static [&'static str] {
        &[MODULE, "astro/loaders", "astro/config"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let app = vm.world.project.app_of(import.from);
        Some(match import.name {
            "getCollection" => vm.native(move |vm, arguments| {
                let mut entries = entries(vm, app, arguments.at(0));
                if let [_, test] = arguments.0 {
                    entries = vm.call_method(entries, "filter", &[*test]);
                }
                let entries = vm.items(entries);
                vm.shuffled(entries)
            }),
            "getEntry" | "getEntryBySlug" | "getDataEntryById" => {
                vm.native(move |vm, arguments| entry_by_id(vm, app, arguments))
            }
            "render" | "defineCollection" | "defineConfig" | "glob" => vm.identity(),
            "file" => vm.native(|vm, arguments| vm.object(&[("file", arguments.at(0))])),
            _ => return None,
        })
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        for folder in ["content/", "src/data/"] {
            collection::share(vm, file, folder, MODULE);
        }
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        schema::check(world, definitions(world.project.app_of(literal.site.file)), literal, new)
    }
}

pub(super) fn config(app: App) -> Config {
    Config::of(app, app.file("astro.config"))
}

pub(super) fn features(config: &Config) -> Features {
    let features = Features::REMARK
        .set(Feature::Addresses, config.is_on("gfm", true))
        .set(Feature::SmartPunctuation, config.is_on("smartypants", true));
    config.with_plugins(features)
}

fn definitions(app: App) -> Option<FileId> {
    app.file("src/content.config").or_else(|| app.file("src/content/config"))
}

/// The entries of the collection `name`.
fn entries<'a>(vm: &mut Evaluator<'a>, app: App<'a>, name: Value<'a>) -> Value<'a> {
    let Some(name) = vm.known(name) else { return Value::UNKNOWN };
    let all = definitions(app).and_then(|file| vm.export(file, "collections"));
    let loader = vm.path(all.unwrap_or(Value::Null), &[name, "loader"]);
    let [base, file] = ["base", "file"].map(|option| {
        let path = vm.member(loader, option);
        join(app.folder, vm.known(path)?)
    });
    if let Some(file) = file.and_then(|path| app.project.find(&path)) {
        return rows(vm, file);
    }
    let usual = ["src/content", "src/data", "content", "src"];
    let usual = usual.map(|folder| format!("{}{folder}/{name}", app.folder));

    // A loader of the project's own may fetch anything.
    let is_fetched = vm.force(loader).is_function();
    let folders = base.iter().chain(&usual).filter(|_| !is_fetched);
    let mut found = folders.map(|folder| collection::entries(vm, &format!("{folder}/"), MODULE));
    let Some(found) = found.find(|found| !found.is_empty()) else {
        return Value::UNKNOWN;
    };
    let entries: Vec<_> = found.into_iter().map(|found| entry(vm, found)).collect();
    vm.list(entries)
}

fn entry<'a>(vm: &mut Evaluator<'a>, Entry { file, name, data }: Entry<'a>) -> Value<'a> {
    let id = vm.lazy(move |vm| {
        let names: Vec<_> = name.trim_end_matches("/index").split('/').map(slugs::github).collect();
        let ids = [vm.member(data, "slug"), vm.computed(&names.join("/"), 0)];
        theme::first(vm, &ids)
    });
    let rendered = vm.extended(Value::UNKNOWN, &[("Content", Value::Module(file))]);
    let render = vm.constant(rendered);
    vm.extended(rendered, &[("id", id), ("slug", id), ("data", data), ("render", render)])
}

/// The entries that one data file holds, in a list or by their ids.
fn rows<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Value<'a> {
    vm.world.project.note_reader(file, MODULE);
    let all = collection::data(vm, file);
    let is_list = matches!(vm.force(all), Value::List(_));
    theme::each(vm, all, |vm, row| {
        let [id, data] = match is_list {
            true => [vm.member(row, "id"), row],
            false => [0, 1].map(|place| vm.index(row, Value::number(place))),
        };
        vm.extended(Value::UNKNOWN, &[("id", id), ("data", data)])
    })
}

fn entry_by_id<'a>(vm: &mut Evaluator<'a>, app: App<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let is_wanted = vm.native(move |vm, entry| {
        let id = vm.member(entry.at(0), "id");
        Value::from_truth(vm.equal(id, arguments.at(1)))
    });
    let entries = entries(vm, app, arguments.at(0));
    vm.call_method(entries, "find", &[is_wanted])
}
