//! VitePress, with its default theme.

mod page;

use super::config::{Config, dialect};
use super::paths::{self, closest, documents_in, route};
use super::theme;
use crate::eval::{Evaluator, Framework, Import, Page, Value};
use crate::ir::{CHILDREN, FileId};
use crate::lower::Language;
use crate::lower::markdown::{CODE, CONTAINER, CONTENTS, HEADING};
use crate::project::{App, Conventions, Role, Signs, join};
use crate::text::markdown::{Feature, Features};

pub(crate) struct VitePress;

impl Conventions for VitePress {
    fn signs(&self) -> Signs {
        let files = &[".vitepress/config", "docs/.vitepress/config"];
        Signs { packages: &["vitepress"], files, ..Signs::NONE }
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        let root = paths::root_with(app, path, ".vitepress/");
        dialect(declared, || {
            let files = app.project.under(&format!("{root}.vitepress/"));
            let files = files.filter(|(_, path)| path.contains(".vitepress/config"));
            let config = Config::of(app, files.map(|(file, _)| file));
            let features = Features::PLAIN
                .and(&[Feature::Vue, Feature::Attributes, Feature::Containers])
                .and(&[Feature::EmojiCodes, Feature::Emoticons])
                .set(Feature::Alerts, config.is_on("gfmAlerts", true))
                .set(Feature::Addresses, config.is_on("linkify", true))
                .set(Feature::Math, config.is_on("math", false))
                .set(Feature::Breaks, config.is_on("breaks", false))
                .set(Feature::SmartPunctuation, config.is_on("typographer", false));
            config.with_plugins(features)
        })
    }

    fn captions(&self) -> &'static [&'static str] {
        &["alt", "copyright", "hero.name", "linkText", "siteTitle", "titleTemplate"]
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        let path = app.project.path(file);
        let is_readme = path.ends_with("README.md");
        let settings = format!("{}.vitepress/", paths::root_with(app, path, ".vitepress/"));
        let is_in_site = app.project.under(&settings).next().is_some();
        (paths::is_document(path) && is_in_site && !is_readme).then_some(Role::Page)
    }
}

impl Framework for VitePress {
    fn modules(&self) -> &'static [&'static str] {
        &["vitepress", "vitepress-plugin-mermaid", "@vite-pwa/vitepress"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let helpers = [
            "defineConfig",
            "defineConfigWithTheme",
            "defineAdditionalConfig",
            "withMermaid",
            "withPwa",
        ];
        helpers.contains(&import.name).then(|| vm.identity())
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        Some(match tag {
            HEADING => theme::heading_with_link(vm),
            CONTAINER => vm.native(|vm, arguments| container(vm, arguments.at(0))),
            // A plugin shows the title of a block that stands in no group.
            CODE => vm.native(|vm, arguments| {
                let title =
                    theme::caption(vm, ".vp-code-block-title-bar", arguments.at(0), &["title"]);
                theme::element(vm, "div", &[title])
            }),
            CONTENTS => vm.native(move |vm, _| {
                let items = theme::contents(vm, Some(from), 3);
                let list = theme::element(vm, "ul", &[items]);
                theme::element(vm, "nav.table-of-contents", &[list])
            }),
            "Badge" => vm.native(|vm, arguments| {
                let texts = [CHILDREN, "text"].map(|name| vm.member(arguments.at(0), name));
                let text = theme::first(vm, &texts);
                theme::element(vm, "span", &[text])
            }),
            _ => return None,
        })
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let url = route(vm.intern(&url.join("/")));
        for root in paths::roots_with(app, ".vitepress/") {
            let settings = app.project.complete(root, ".vitepress/config");
            let settings = settings.and_then(|file| vm.export(file, "default"));
            let settings = vm.made(settings.unwrap_or(Value::Null), &[]);
            let [base, source] = ["base", "srcDir"].map(|name| {
                let setting = vm.member(settings, name);
                vm.known(setting).unwrap_or_default()
            });
            let url = url.strip_prefix(&route(base)[..]).unwrap_or(&url);
            let folder = join(root, source).unwrap_or_default();
            let documents = documents_in(app, format!("{folder}/").trim_start_matches('/'));
            let routes: Vec<_> = documents
                .into_iter()
                .map(|(file, path)| (file, rewritten(vm, settings, path)))
                .collect();
            let document = closest(&routes, url).pop();
            pages.push(page::page(vm, settings, url, document));
        }
    }
}

/// The route of the document at `path`, after the `rewrites` that move a file or a folder.
fn rewritten<'a>(vm: &mut Evaluator<'a>, settings: Value<'a>, path: &'a str) -> Vec<&'a str> {
    let rewrites = vm.member(settings, "rewrites");
    for (rewrite, _) in vm.fields(rewrites).known {
        let fixed = |pattern: &'a str| pattern.split([':', '(']).next().unwrap_or_default();
        if let Some(rest) = path.strip_prefix(fixed(rewrite.name))
            && let Some(target) = vm.known(rewrite.value)
        {
            return route(vm.intern(&format!("{}{rest}", fixed(target))));
        }
    }
    route(path)
}

fn container<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let [kind, title, content] = ["type", "title", CHILDREN].map(|name| vm.member(props, name));
    let (outer, inner) = match vm.known(kind) {
        Some("details") => ("details", "summary"),
        Some("code-group") => {
            let blocks = theme::child_nodes(vm, content).into_iter();
            let tabs: Vec<_> =
                blocks.map(|code| theme::caption(vm, "label", code, &["props", "title"])).collect();
            let tabs = theme::element(vm, "div.tabs", &tabs);
            return theme::element(vm, "div", &[tabs]);
        }
        Some("raw" | "v-pre") => return theme::element(vm, "div", &[content]),
        _ => ("div", "p"),
    };
    let title = vm.or_default(title, Value::State);
    let title = theme::element(vm, inner, &[title]);
    theme::element(vm, outer, &[title, content])
}
