//! VuePress, with any theme.

use super::config::{Config, dialect};
use super::paths::{self, closest, documents_in, is_document, route};
use super::{outline, theme};
use crate::eval::{
    Arguments, Consequence, Evaluator, Foreign, Framework, Page, Value, World, may_show,
};
use crate::ir::{Expr, FileId, Literal, Site};
use crate::lower::Language;
use crate::project::{App, Conventions, Project, Role, Signs, folder_of, folders_above, stem_of};
use crate::text::markdown::{Feature, Features};

pub(crate) struct VuePress;

impl Conventions for VuePress {
    fn signs(&self) -> Signs {
        let files = &[".vuepress/config", "docs/.vuepress/config", "src/.vuepress/config"];
        Signs { packages: &["vuepress"], files, ..Signs::NONE }
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        let root = paths::root_with(app, path, ".vuepress/");
        dialect(declared, || {
            let files = ["config", "theme"]
                .map(|name| app.project.complete(root, &format!(".vuepress/{name}")));
            let config = Config::of(app, files.into_iter().flatten());
            // Each theme brings plugins of its own.
            let features = Features::PLAIN
                .and(&[Feature::Vue, Feature::Containers, Feature::Alerts, Feature::Unsure])
                .and(&[Feature::EmojiCodes, Feature::Emoticons, Feature::HeadingIds])
                .set(Feature::Attributes, config.is_on("attrs", false))
                .set(Feature::Math, config.is_on("math", false))
                .set(Feature::Addresses, config.is_on("linkify", false))
                .set(Feature::Breaks, config.is_on("breaks", false));
            config.with_plugins(features)
        })
    }

    fn captions(&self) -> &'static [&'static str] {
        &["copyright", "heroAlt", "heroText", "shortTitle"]
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        let path = app.project.path(file);
        let settings = format!("{}.vuepress/", paths::root_with(app, path, ".vuepress/"));
        (is_document(path) && app.project.under(&settings).next().is_some()).then_some(Role::Page)
    }
}

impl Framework for VuePress {
    fn modules(&self) -> &'static [&'static str] {
        &["vuepress", "vuepress/*", "@vuepress/*", "vuepress-theme-*"]
    }

    /// Its helpers and its themes only keep their settings.
    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        vm.world
            .project
            .path(vm.site().file)
            .contains(".vuepress/")
            .then(|| vm.result_of(callee, arguments))
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let url = route(vm.intern(&url.join("/")));
        for root in paths::roots_with(app, ".vuepress/") {
            let documents = documents_in(app, root);
            let routed = |&(file, path): &(FileId, &'a str)| {
                (file, route(path.trim_end_matches("README.md")))
            };
            for document in closest(&documents.iter().map(routed).collect::<Vec<_>>(), &url) {
                let mut places = Vec::new();
                let settings = app.project.complete(root, ".vuepress/config");
                let settings = settings.and_then(|file| vm.export(file, "default"));
                add_settings(vm, settings.unwrap_or(Value::Null), &mut places);
                let data = theme::front_matter(vm, Some(document));
                add_settings(vm, data, &mut places);
                let headings = outline::headings(vm.world, document)
                    .into_iter()
                    .filter(|heading| heading.level > 1);
                let headings: Vec<_> = headings.map(|heading| heading.value(vm)).collect();
                places.push(vm.opaque_part("toc", vm.list(headings)));
                // Menus show the titles of other pages.
                for &(other, _) in documents.iter().filter(|(file, _)| *file != document) {
                    places.extend(theme::matters(vm, other).then(|| title(vm, other)));
                }
                places.push(title(vm, document));
                let (page, body) =
                    (theme::page(vm, &places, &[document]), theme::body(vm, Some(document)));
                pages.push(Page { view: theme::with_document(vm, page.view, body), ..page });
            }
        }
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        if is_tag(world.project, literal) {
            let why = "a theme may make a tag's page and its colour from it";
            return vec![Consequence::Breaks(why.to_owned(), literal.site)];
        }
        let why = "the sidebar is sorted by it, and it would pass this page";
        let passed = passed_title(world.project, literal, new);
        passed.map(|site| Consequence::Breaks(why.to_owned(), site)).into_iter().collect()
    }
}

/// A theme names the parts of a page as it names their settings.
fn add_settings<'a>(vm: &mut Evaluator<'a>, settings: Value<'a>, places: &mut Vec<Value<'a>>) {
    let mut pending = vec![settings];
    while let Some(settings) = pending.pop()
        && vm.spend(1)
    {
        if let Value::Foreign(helper) = vm.force(settings) {
            pending.extend(helper.given);
            continue;
        }
        for (field, _) in vm.fields(settings).known {
            match field.name {
                "theme" | "themeConfig" => pending.push(field.value),
                name if may_show(name) => places.push(vm.opaque_part(name, field.value)),
                _ => {}
            }
        }
    }
}

fn title<'a>(vm: &mut Evaluator<'a>, document: FileId) -> Value<'a> {
    let data = theme::front_matter(vm, Some(document));
    let titles = [vm.member(data, "title"), outline::title(vm, document)];
    theme::first(vm, &titles)
}

/// The title of a neighbouring document that `title` would pass by becoming `new`, in a
/// sidebar that the theme generates.
fn passed_title(project: &Project, title: &Literal, new: &str) -> Option<Site> {
    let ((order, own), file) = (rank(project, title.site.file)?, title.site.file);
    let is_generated =
        |(settings, _)| project.text(settings).is_ok_and(|text| text.contains("structure"));
    let mut settings = folders_above(project.path(file))
        .flat_map(|folder| project.under(&format!("{folder}.vuepress/")));
    (own.site == title.site && settings.any(is_generated)).then_some(())?;

    let section = section_of(project.path(file));
    let neighbours = project
        .under(section)
        .filter(|(other, path)| *other != file && section_of(path) == section);
    let [old, new] = [&*title.value, new].map(str::to_lowercase);
    let is_passed =
        |other: &&Literal| (other.value.to_lowercase() < old) != (other.value.to_lowercase() < new);
    neighbours
        .filter_map(|(other, _)| rank(project, other))
        .filter_map(|(own_order, other)| (own_order == order).then_some(other))
        .find(is_passed)
        .map(|other| other.site)
}

/// The folder in whose list the document stands. A README stands for its own folder.
fn section_of(path: &str) -> &str {
    let folder = folder_of(path);
    if stem_of(path).eq_ignore_ascii_case("readme") {
        folder_of(folder.trim_end_matches('/'))
    } else {
        folder
    }
}

/// What a document is sorted by: its `order`, and among equals its title.
fn rank(project: &Project, document: FileId) -> Option<(Option<&str>, &Literal)> {
    let data = front_matter(project, document)?;
    let order = data.field("order").map(|order| project.source(order.site).trim());
    Some((order, data.field("title")?.as_text()?))
}

fn is_tag(project: &Project, literal: &Literal) -> bool {
    let data = front_matter(project, literal.site.file);
    let mut tags = ["tag", "tags"].into_iter().filter_map(|name| data?.field(name));
    tags.any(|tags| tags.contents().filter_map(Expr::as_text).any(|tag| tag.site == literal.site))
}

fn front_matter(project: &Project, document: FileId) -> Option<&Expr> {
    is_document(project.path(document)).then_some(())?;
    project.module(document).ok()?.body.first()?.expr()
}
