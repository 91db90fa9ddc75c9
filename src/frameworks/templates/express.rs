//! Express and Sails, with any engine for their views.

use super::routes::{self, Routes};
use super::{Renderer, Site, data, runtime, unhosted};
use crate::eval::{Evaluator, Value};
use crate::ir::FileId;
use crate::lower::Language;
use crate::lower::template::{LAYOUT, SCOPE, SECTIONS, TEXT};
use crate::project::Project;
use crate::text::Syntax;

/// The packages that render a view whose name ends in `.html`.
const ENGINES: [(&str, Syntax); 6] = [
    ("nunjucks", Syntax::Nunjucks),
    ("liquidjs", Syntax::Liquid),
    ("twig", Syntax::Twig),
    ("express-handlebars", Syntax::Handlebars),
    ("hbs", Syntax::Handlebars),
    ("ejs", Syntax::Ejs),
];

pub(super) struct Express;

impl Renderer for Express {
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str> {
        let is_view = data::is_document(path) && !data::is_markdown(path);
        routes::above(path, "views/").filter(|_| is_view)?;
        Some(project.package_of(project.find(path)?))
    }

    fn syntax(&self, site: Site, file: FileId) -> Option<Syntax> {
        // A single-page app has a folder of views too.
        let is_server = ["express", "sails", "koa", "fastify"]
            .iter()
            .any(|name| site.project.depends_on(file, name));
        let engine =
            ENGINES.iter().find(|(name, _)| is_server && site.project.depends_on(file, name));
        engine.map(|(_, syntax)| *syntax)
    }

    fn is_page(&self, site: Site, file: FileId) -> bool {
        site.is_template(file) && !is_layout(site, file)
    }

    fn find(&self, site: Site, kind: &str, name: &str, from: FileId) -> Vec<FileId> {
        unhosted::nearest(site, kind, name, from)
    }

    fn route<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let is_script = |file: &FileId| matches!(site.project.language(*file), Language::Script(_));
        let mut found = Routes::default();
        for code in
            site.files("").map(|(file, _)| file).filter(is_script).map(|file| site.text(file))
        {
            found.prefixes.extend(routes::strings_after(code, ".use("));
            for call in code.split(".get(").skip(1) {
                let handler = [".post(", ".put(", ".delete(", ".use("]
                    .iter()
                    .fold(call, |code, next| code.split(next).next().unwrap_or(code));
                let names = routes::strings_after(handler, ".render(").map(str::to_owned).collect();
                found.paths.extend(
                    routes::leading_string(call)
                        .filter(|path| path.starts_with('/'))
                        .map(|path| (path, names)),
                );
            }
        }
        if let Some(table) = site.file("config/routes.js") {
            found.paths.extend(site.text(table).lines().filter_map(|line| sails_route(site, line)));
        }
        found.templates(site, url)
    }

    fn variables<'a>(&self, vm: &mut Evaluator<'a>, _site: Site<'a>) -> Value<'a> {
        unhosted::variables(vm)
    }

    fn page<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
        let variables = unhosted::variables(vm);
        let rendered = runtime::render(vm, file, variables, Value::Null);
        let body = vm.member(rendered, TEXT);
        let [asked, sections] = [LAYOUT, SECTIONS].map(|name| vm.path(rendered, &[SCOPE, name]));
        // Which layout a view gets is up to the server, unless it is a whole document.
        let layouts = match vm.known(asked) {
            Some(name) => self.find(site, "layout", name, file),
            None if vm.spellings(body).iter().any(|text| text.contains("<body")) => Vec::new(),
            None => site.templates().filter(|layout| is_layout(site, *layout)).collect(),
        };
        let marked = runtime::safe(vm, body);
        let scope = vm.extended(variables, &[("body", marked), (SECTIONS, sections)]);
        let pages: Vec<_> =
            layouts.into_iter().map(|layout| runtime::text_of(vm, layout, scope)).collect();
        if pages.is_empty() { body } else { vm.either(pages) }
    }
}

/// Whether the view is a document that shows another as its `body`.
fn is_layout(site: Site, file: FileId) -> bool {
    let text = site.text(file);
    let shows_body = |mark: &&str| {
        text.split(mark)
            .skip(1)
            .any(|rest| rest.trim_start().split([' ', '%', '}', '-']).next() == Some("body"))
    };
    (text.contains("<body") || site.path(file).contains("layout"))
        && ["<%-", "{{{"].iter().any(shows_body)
}

/// `'GET /faq': { action: 'view-faq' }`, or the same with a `view`.
fn sails_route<'s>(site: Site<'s>, line: &'s str) -> Option<(&'s str, Vec<String>)> {
    let address = routes::leading_string(line)?;
    let path = address.strip_prefix("GET ").unwrap_or(address).trim_start();
    let action = routes::strings_after(line, "action")
        .find_map(|name| site.file(&format!("api/controllers/{name}.js")));
    let exits = action
        .into_iter()
        .flat_map(|action| routes::strings_after(site.text(action), "viewTemplatePath"));
    path.starts_with('/').then(|| {
        (path, routes::strings_after(line, "view:").chain(exits).map(str::to_owned).collect())
    })
}
