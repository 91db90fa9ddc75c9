//! Express and Sails, with any engine for their views.

use super::routes::{self, Routes};
use super::{Renderer, Site, data, unhosted};
use crate::eval::{Evaluator, Value};
use crate::ground::Assumption;
use crate::ir::{Expr, FileId};
use crate::lower::Language;
use crate::project::{Project, stem_of};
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

const SERVERS: [&str; 4] = ["express", "sails", "koa", "fastify"];
/// Without a server, these make pages of a folder of views.
const BUILDS: [&str; 5] = ["gulp", "grunt", "webpack", "vite", "parcel"];

pub(super) struct Express;

impl Renderer for Express {
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str> {
        let is_view = data::is_document(path) && !data::is_markdown(path);
        let is_view = is_view && routes::above(path, "views/").is_some();
        let is_script = matches!(Language::of(path), Some(Language::Script(_)));
        let file = project.find(path).filter(|_| is_view || is_script)?;
        let has = |names: &[&str]| names.iter().any(|name| project.depends_on(file, name));
        (has(&SERVERS) || (is_view && !has(&BUILDS))).then(|| project.package_of(file))
    }

    fn syntax(&self, site: Site, file: FileId) -> Option<Syntax> {
        // A single-page app has a folder of views too.
        let is_server = SERVERS.iter().any(|name| site.project.depends_on(file, name));
        let engine =
            ENGINES.iter().find(|(name, _)| is_server && site.project.depends_on(file, name));
        engine.map(|(_, syntax)| *syntax)
    }

    fn is_page(&self, site: Site, file: FileId) -> bool {
        unhosted::is_page(site, file)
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
        let sources: Vec<_> = scripts(site).map(|file| site.text(file)).collect();
        let mut found = Routes::default();
        for code in &sources {
            found.prefixes.extend(routes::strings_after(code, ".use("));
            for call in code.split(".get(").skip(1) {
                let handler = [".post(", ".put(", ".delete(", ".use("]
                    .iter()
                    .fold(call, |code, next| code.split(next).next().unwrap_or(code));
                let path = routes::leading_string(call).filter(|path| path.starts_with('/'));
                found.paths.extend(path.map(|path| (path, views_of(&sources, handler))));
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
        let locals = locals(vm, site, file);
        let variables = vm.merged(&[unhosted::variables(vm), locals]);
        unhosted::in_layout(vm, site, file, variables, None)
    }

    fn note_uses<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) {
        for name in routes::strings_after(site.text(file), ".render(") {
            for view in self.find(site, "page", name, file) {
                site.view(vm, view, true);
            }
        }
    }

    fn shares(&self, site: Site, file: FileId) -> bool {
        renders(site, file) && site.templates().next().is_some()
    }
}

fn scripts(site: Site<'_>) -> impl Iterator<Item = FileId> {
    let is_script =
        move |file: &FileId| matches!(site.project.language(*file), Language::Script(_));
    site.files("").map(|(file, _)| file).filter(is_script)
}

fn renders(site: Site, file: FileId) -> bool {
    !site.is_template(file) && routes::strings_after(site.text(file), ".render(").next().is_some()
}

/// The views that a route renders itself, or through the function that it names last.
fn views_of(sources: &[&str], route: &str) -> Vec<String> {
    let views = |code| routes::strings_after(code, ".render(").map(str::to_owned);
    let line = route.lines().next().unwrap_or_default().trim_end_matches([')', ';', ' ', '\r']);
    let name = line.rsplit([',', '.', ' ']).next().unwrap_or_default();
    if name.is_empty() || !name.chars().all(char::is_alphanumeric) {
        return views(route).collect();
    }
    let heads =
        [format!("exports.{name} ="), format!("const {name} ="), format!("function {name}(")];
    let bodies =
        sources.iter().flat_map(|code| heads.iter().filter_map(|head| code.split_once(head)));
    bodies.flat_map(|(_, body)| views(body.split("\n}").next().unwrap_or(body))).collect()
}

/// What the calls of `render` hand to the view.
fn locals<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, view: FileId) -> Value<'a> {
    let names_view = |expr: &Expr| match expr.called() {
        Some(("render", [name, ..])) => name.as_text().is_some_and(|name| {
            unhosted::nearest(site, "page", &name.value, expr.site.file).contains(&view)
        }),
        _ => false,
    };
    let name = stem_of(site.path(view));
    let may_name = |file: &FileId| {
        renders(site, *file) && (name == "index" || site.text(*file).contains(name))
    };
    let mut given = Vec::new();
    for file in scripts(site).filter(may_name) {
        for (call, scope) in vm.find_exprs(file, &names_view) {
            let locals = call.called().and_then(|(_, arguments)| arguments.get(1));
            given.push(locals.map_or(Value::Null, |locals| vm.eval(locals, scope)));
        }
    }
    let given = vm.either(given);
    vm.assume(Assumption::Handed, given)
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
