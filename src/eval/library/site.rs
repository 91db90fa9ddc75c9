//! Site generators: what their themes show of the settings and of other documents.

use super::super::Evaluator;
use super::super::opaque::may_show;
use super::super::value::Value;
use crate::ir::{CHILDREN, Expr, FRONT_MATTER, FileId, Kind, Tag};
use crate::lower::Language;
use crate::project::{folders_above, stem_of};

/// The names of the files from which a theme makes its menus and bylines.
const LISTS: [&str; 5] = ["_category_", "_meta", "authors", "tags", "sidebars"];

impl<'a> Evaluator<'a> {
    pub(super) fn site_export(
        &mut self,
        from: FileId,
        package: &'a str,
        name: &'a str,
    ) -> Option<Value<'a>> {
        let config = |this: &mut Self, name: &str, reader| {
            let project = this.world.project;
            let file = project.complete(project.package_of(from), name)?;
            project.note_reader(file, reader);
            this.export(file, "default")
        };
        Some(match (package, name) {
            ("@docusaurus/useDocusaurusContext", _) => {
                let config = config(self, "docusaurus.config", "useDocusaurusContext")?;
                self.constant(self.extended(Value::UNKNOWN, &[("siteConfig", config)]))
            }
            ("@docusaurus/Link", _) => self.link(),
            ("@theme/Layout", _) => self.native(move |this, arguments| {
                let settings = this.lazy(move |this| this.site_settings(from));
                let content = this.member(arguments.at(0), CHILDREN);
                this.node(
                    "",
                    Some(Value::UNKNOWN),
                    this.object(&[(CHILDREN, content), ("settings", settings)]),
                )
            }),
            ("gatsby", "useStaticQuery") => {
                let site = config(self, "gatsby-config", name)?;
                self.constant(self.extended(Value::UNKNOWN, &[("site", site)]))
            }
            ("", "useRuntimeConfig") => {
                let config = config(self, "nuxt.config", name)?;
                self.native(move |this, _| this.member(config, "runtimeConfig"))
            }
            ("", "defineNuxtConfig") => self.identity(),
            _ => return None,
        })
    }

    /// A page that Docusaurus makes by itself, such as its list of posts.
    pub(in crate::eval) fn generated_page(&mut self, package: &str) -> Option<Value<'a>> {
        let project = self.world.project;
        let config = project.complete(package, "docusaurus.config")?;
        let is_post = |file: &&FileId| {
            project.path(**file).starts_with(&format!("{package}blog/"))
                && !project.language(**file).is_data()
        };
        let posts: Vec<_> = project
            .all_holders()
            .iter()
            .filter(is_post)
            .map(|post| self.node("", Some(Value::Module(*post)), Value::Null))
            .collect();
        let fields = [(CHILDREN, self.either(posts)), ("settings", self.site_settings(config))];
        Some(self.node("", Some(Value::UNKNOWN), self.object(&fields)))
    }

    /// What a site generator's theme may show around the Markdown page `page`.
    pub(in crate::eval) fn site_settings(&mut self, page: FileId) -> Value<'a> {
        let project = self.world.project;
        let names = [".vuepress/config", ".vitepress/config", "docusaurus.config", "astro.config"];
        let files = folders_above(project.path(page))
            .flat_map(|folder| names.iter().filter_map(|name| project.complete(folder, name)));
        let mut pending: Vec<_> = files.filter_map(|file| self.export(file, "default")).collect();
        let mut settings = Vec::new();
        while let Some(config) = pending.pop()
            && self.spend(1)
        {
            if let Value::Foreign(helper) = self.force(config) {
                pending.extend(helper.given);
                continue;
            }
            // A theme names the parts of a page as it names their settings.
            for (field, _) in self.fields(config).known {
                match field.name {
                    "theme" | "themeConfig" => pending.push(field.value),
                    name if may_show(name, false) => {
                        settings.push(self.opaque_part(name, field.value))
                    }
                    _ => {}
                }
            }
        }
        let front_matter = self.member(Value::Module(page), FRONT_MATTER);
        for (field, _) in self.fields(front_matter).known {
            let has_parts = may_show(field.name, false)
                && matches!(self.force(field.value), Value::Object(_) | Value::List(_));
            settings.extend(has_parts.then(|| self.opaque_part(field.name, field.value)));
        }
        let headings = self.headings(page, &["h2", "h3", "h4"]);
        settings.push(self.opaque_part("toc", headings));
        // Menus show the titles of other pages.
        let is_page =
            |file: &&FileId| matches!(project.language(**file), Language::Markdown { .. });
        for &other in project.all_holders().iter().filter(is_page) {
            let names = ["title", "sidebar_label"]
                .map(|name| self.path(Value::Module(other), &[FRONT_MATTER, name]));
            match names {
                [Value::Null, Value::Null] => settings.push(self.headings(other, &["h1"])),
                _ => settings.extend(names),
            }
        }
        for &list in project
            .all_holders()
            .iter()
            .filter(|file| LISTS.contains(&stem_of(project.path(**file))))
        {
            settings.extend(self.export(list, "default"));
        }
        self.list(settings)
    }

    /// The texts of a document's headings, which a table of contents repeats.
    fn headings(&mut self, page: FileId, levels: &[&str]) -> Value<'a> {
        let mut texts = Vec::new();
        let mut add = |inner: &'a Expr| {
            texts.extend(if let Kind::Text(text) = &inner.kind { Some(text) } else { None })
        };
        self.world.module(page).into_iter().for_each(|module| {
            module.walk(&mut |expr| {
                if let Kind::Element(element) = &expr.kind
                    && matches!(&element.tag, Tag::Html(tag) if levels.contains(&&**tag))
                {
                    expr.walk(&mut add);
                }
            });
        });
        self.list(texts.into_iter().map(|text| Value::Text(self.literal(text))))
    }
}
