//! Docusaurus, with its classic theme.

mod components;
mod page;
mod routes;
mod uses;

use super::config::{Config, dialect};
use super::{paths, theme};
use crate::eval::{Consequence, Evaluator, Framework, Import, Page, Value, World};
use crate::frameworks::routing::{link, script_page};
use crate::ir::{CHILDREN, FileId, Literal};
use crate::lower::Language;
use crate::lower::markdown::{CODE, CONTAINER, HEADING};
use crate::project::{App, Conventions, Role, Signs};
use crate::text::markdown::{Feature, Features};

const CONFIG: &str = "docusaurus.config";

pub(crate) struct Docusaurus;

impl Conventions for Docusaurus {
    fn signs(&self) -> Signs {
        Signs { packages: &["@docusaurus/core"], files: &[CONFIG], ..Signs::NONE }
    }

    fn language(&self, app: App, _path: &str, declared: Language) -> Option<Language> {
        dialect(declared, || {
            let config = Config::of(app, app.file(CONFIG));
            let format = config.setting("markdown").and_then(|all| all.field("format")?.as_text());
            let features = Features::REMARK
                .and(&[Feature::Directives, Feature::RestoredDirectives, Feature::Containers])
                .and(&[Feature::HeadingIds, Feature::TitleInHeader])
                .set(Feature::EmojiCodes, config.is_on("emoji", true))
                .set(Feature::Mdx, format.is_none_or(|format| &*format.value == "mdx"));
            config.with_plugins(features)
        })
    }

    fn captions(&self) -> &'static [&'static str] {
        &[
            "alt",
            "copyright",
            "sidebar_label",
            "pagination_label",
            "blogTitle",
            "blogDescription",
            "blogSidebarTitle",
        ]
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        let path = &app.project.path(file)[app.folder.len()..];
        let is_routed =
            ["docs/", "blog/", "versioned_docs/", "i18n/"].iter().any(|top| path.starts_with(top));
        let is_page = path.starts_with("src/pages/") && !path.contains("/_");
        (is_page || (is_routed && paths::is_document(path))).then_some(Role::Page)
    }

    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[("@site/", &[""])]
    }
}

impl Framework for Docusaurus {
    fn modules(&self) -> &'static [&'static str] {
        &["@docusaurus/useDocusaurusContext", "@docusaurus/Link", "@theme/*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let app = vm.world.project.app_of(import.from);
        Some(match import.module {
            "@docusaurus/Link" => link(vm),
            "@docusaurus/useDocusaurusContext" => {
                app.project.note_reader(app.file(CONFIG)?, "useDocusaurusContext");
                let settings = settings(vm, app);
                vm.constant(vm.extended(Value::UNKNOWN, &[("siteConfig", settings)]))
            }
            "@theme/Layout" => vm.native(move |vm, arguments| {
                let content = vm.member(arguments.at(0), CHILDREN);
                let frame = vm.lazy(move |vm| {
                    let places = page::frame(vm, app);
                    theme::page(vm, &places, &[]).view
                });
                let frame = if vm.is_exploring() { Value::Null } else { frame };
                vm.node(
                    "",
                    Some(Value::UNKNOWN),
                    vm.object(&[(CHILDREN, content), ("#frame", frame)]),
                )
            }),
            module => components::component(vm, module.strip_prefix("@theme/")?)?,
        })
    }

    fn component<'a>(&self, vm: &mut Evaluator<'a>, tag: &'a str, _: FileId) -> Option<Value<'a>> {
        [HEADING, CONTAINER, CODE].contains(&tag).then(|| components::component(vm, tag))?
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let names: Vec<_> = url.iter().map(String::as_str).collect();
        let address = routes::Address::of(vm, app, &names);
        match script_page(vm, app, "src/pages/", &url[url.len() - address.path.len()..]) {
            Some(page) => pages.push(page),
            None => pages.push(page::page(vm, app, &address)),
        }
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        uses::consequences(world, literal, new)
    }
}

/// The language of a translated document, whose links stay in that language.
pub(super) fn locale_of(path: &str) -> Option<&str> {
    let (folder, _) = path.split_once("/docusaurus-plugin-content-")?;
    folder.rsplit('/').next()
}

fn settings<'a>(vm: &mut Evaluator<'a>, app: App<'a>) -> Value<'a> {
    let export = app.file(CONFIG).and_then(|file| vm.export(file, "default"));
    vm.made(export.unwrap_or(Value::Null), &[])
}
