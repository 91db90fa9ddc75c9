//! Site generators: what their themes show of the settings and of other documents.

use crate::eval::*;
use crate::ir::{CHILDREN, Expr, FRONT_MATTER, FileId, Kind, Tag};
use crate::lower::Language;
use crate::project::{Conventions, Signs};
use crate::project::{folders_above, stem_of};

pub(super) struct Sites;

impl Conventions for Sites {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }

    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[("@site/", &[""])]
    }
}

impl Framework for Sites {
    fn modules(&self) -> &'static [&'static str] {
        &["*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        site_export(vm, import.from, import.module, import.name)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        site_export(vm, scope.file, "", name)
    }
}

/// The names of the files from which a theme makes its menus and bylines.
const LISTS: [&str; 5] = ["_category_", "_meta", "authors", "tags", "sidebars"];

pub(super) fn site_export<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    package: &'a str,
    name: &'a str,
) -> Option<Value<'a>> {
    let config = |vm: &mut Evaluator<'a>, name: &str, reader| {
        let project = vm.world.project;
        let file = project.complete(project.package_of(from), name)?;
        project.note_reader(file, reader);
        vm.export(file, "default")
    };
    Some(match (package, name) {
        ("@docusaurus/useDocusaurusContext", _) => {
            let config = config(vm, "docusaurus.config", "useDocusaurusContext")?;
            vm.constant(vm.extended(Value::UNKNOWN, &[("siteConfig", config)]))
        }
        ("@docusaurus/Link", _) => super::routing::link(vm),
        ("@theme/Layout", _) => vm.native(move |vm, arguments| {
            let settings = vm.lazy(move |vm| site_settings(vm, from));
            let content = vm.member(arguments.at(0), CHILDREN);
            vm.node(
                "",
                Some(Value::UNKNOWN),
                vm.object(&[(CHILDREN, content), ("settings", settings)]),
            )
        }),
        _ => return None,
    })
}

/// A page that Docusaurus makes by itself, such as its list of posts.
pub(super) fn generated_page<'a>(vm: &mut Evaluator<'a>, package: &str) -> Option<Value<'a>> {
    let project = vm.world.project;
    let config = project.complete(package, "docusaurus.config")?;
    let is_post = |file: &&FileId| {
        project.path(**file).starts_with(&format!("{package}blog/"))
            && !project.language(**file).is_data()
    };
    let posts: Vec<_> = project
        .all_holders()
        .iter()
        .filter(is_post)
        .map(|post| vm.node("", Some(Value::Module(*post)), Value::Null))
        .collect();
    let fields = [(CHILDREN, vm.either(posts)), ("settings", site_settings(vm, config))];
    Some(vm.node("", Some(Value::UNKNOWN), vm.object(&fields)))
}

/// What a site generator's theme may show around the Markdown page `page`.
pub(super) fn site_settings<'a>(vm: &mut Evaluator<'a>, page: FileId) -> Value<'a> {
    let project = vm.world.project;
    let names = [".vuepress/config", ".vitepress/config", "docusaurus.config", "astro.config"];
    let files = folders_above(project.path(page))
        .flat_map(|folder| names.iter().filter_map(|name| project.complete(folder, name)));
    let mut pending: Vec<_> = files.filter_map(|file| vm.export(file, "default")).collect();
    let mut settings = Vec::new();
    while let Some(config) = pending.pop()
        && vm.spend(1)
    {
        if let Value::Foreign(helper) = vm.force(config) {
            pending.extend(helper.given);
            continue;
        }
        // A theme names the parts of a page as it names their settings.
        for (field, _) in vm.fields(config).known {
            match field.name {
                "theme" | "themeConfig" => pending.push(field.value),
                name if may_show(name, false) => settings.push(vm.opaque_part(name, field.value)),
                _ => {}
            }
        }
    }
    let front_matter = vm.member(Value::Module(page), FRONT_MATTER);
    for (field, _) in vm.fields(front_matter).known {
        let has_parts = may_show(field.name, false)
            && matches!(vm.force(field.value), Value::Object(_) | Value::List(_));
        settings.extend(has_parts.then(|| vm.opaque_part(field.name, field.value)));
    }
    let headings = headings_of(vm, page, &["h2", "h3", "h4"]);
    settings.push(vm.opaque_part("toc", headings));
    // Menus show the titles of other pages.
    let is_page = |file: &&FileId| matches!(project.language(**file), Language::Markdown { .. });
    for &other in project.all_holders().iter().filter(is_page) {
        let names = ["title", "sidebar_label"]
            .map(|name| vm.path(Value::Module(other), &[FRONT_MATTER, name]));
        match names {
            [Value::Null, Value::Null] => settings.push(headings_of(vm, other, &["h1"])),
            _ => settings.extend(names),
        }
    }
    for &list in
        project.all_holders().iter().filter(|file| LISTS.contains(&stem_of(project.path(**file))))
    {
        settings.extend(vm.export(list, "default"));
    }
    vm.list(settings)
}

/// The texts of a document's headings, which a table of contents repeats.
fn headings_of<'a>(vm: &mut Evaluator<'a>, page: FileId, levels: &[&str]) -> Value<'a> {
    let mut texts = Vec::new();
    let mut add = |inner: &'a Expr| {
        texts.extend(if let Kind::Text(text) = &inner.kind { Some(text) } else { None })
    };
    vm.world.module(page).into_iter().for_each(|module| {
        module.walk(&mut |expr| {
            if let Kind::Element(element) = &expr.kind
                && matches!(&element.tag, Tag::Html(tag) if levels.contains(&&**tag))
            {
                expr.walk(&mut add);
            }
        });
    });
    vm.list(texts.into_iter().map(|text| Value::Text(vm.literal(text))))
}
