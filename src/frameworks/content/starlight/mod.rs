//! Starlight, Astro's theme for documentation.

mod components;
mod page;

use self::page::Site;
use super::config::dialect;
use super::{astro, paths, theme};
use crate::eval::{Evaluator, Framework, Import, Page, Value};
use crate::ir::{CHILDREN, Expr, FileId};
use crate::lower::Language;
use crate::lower::markdown::{CODE, CONTAINER, HEADING};
use crate::project::{App, Conventions, Role, Signs};
use crate::text::markdown::Feature;

const PACKAGE: &str = "@astrojs/starlight";
const DOCS: &str = "src/content/docs/";

pub(crate) struct Starlight;

impl Conventions for Starlight {
    fn signs(&self) -> Signs {
        Signs { packages: &[PACKAGE], files: &["astro.config"], ..Signs::NONE }
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        is_used(app).then_some(())?;
        dialect(declared, || {
            let config = astro::config(app);
            let is_doc = path.contains(DOCS);
            astro::features(&config)
                .and(&[Feature::Directives, Feature::RestoredDirectives, Feature::Containers])
                .set(Feature::WrappedHeadings, is_doc && config.is_on("headingLinks", true))
        })
    }

    fn captions(&self) -> &'static [&'static str] {
        &["alt", "title.*", "translations.*"]
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        let path = app.project.path(file);
        (path.contains(DOCS) && paths::is_document(path) && is_used(app)).then_some(Role::Page)
    }
}

impl Framework for Starlight {
    fn modules(&self) -> &'static [&'static str] {
        &[
            PACKAGE,
            "@astrojs/starlight/components",
            "@astrojs/starlight/components/StarlightPage.astro",
        ]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let app = vm.world.project.app_of(import.from);
        match (import.module, import.name) {
            (PACKAGE, _) => Some(vm.constant(Value::UNKNOWN)),
            (_, "default") => Some(vm.native(move |vm, arguments| {
                let [data, body] =
                    ["frontmatter", CHILDREN].map(|name| vm.member(arguments.at(0), name));
                if vm.is_exploring() {
                    return body;
                }
                let url = vm.world.url.unwrap_or_default().iter().map(String::as_str);
                Site::new(vm, app, &url.collect::<Vec<_>>()).page(vm, None, data, body).view
            })),
            (_, name) => components::component(vm, name),
        }
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        let component = match tag {
            CONTAINER => components::component(vm, "Aside"),
            CODE => components::component(vm, "Code"),
            HEADING => Some(vm.transparent()),
            _ => None,
        };
        component.filter(|_| is_used(vm.world.project.app_of(from)))
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        if !is_used(app) {
            return;
        }
        let url: Vec<_> = url.iter().map(String::as_str).collect();
        let site = Site::new(vm, app, &url);
        let document = site.document(&url);
        if document.is_some() || pages.is_empty() {
            let (data, body) = (theme::front_matter(vm, document), theme::body(vm, document));
            pages.push(site.page(vm, document, data, body));
        }
    }
}

/// What the settings give to `starlight(…)`.
fn options<'a>(vm: &mut Evaluator<'a>, app: App<'a>) -> Value<'a> {
    let found = app.file("astro.config").and_then(|file| {
        let import =
            vm.world.module(file)?.imports.iter().find(|import| *import.source == *PACKAGE)?;
        let is_call = |expr: &Expr| expr.called().is_some_and(|(name, _)| *name == *import.local);
        let (call, scope) = vm.find_exprs(file, &is_call).pop()?;
        Some(vm.eval(call.called()?.1.first()?, scope))
    });
    found.unwrap_or(Value::Null)
}

fn is_used(app: App) -> bool {
    app.depends_on(PACKAGE) || astro::config(app).imports(PACKAGE)
}
