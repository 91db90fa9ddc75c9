//! Server templates, and the generators and servers that render them: a file and a line of
//! [`RENDERERS`] for each.

mod built;
mod data;
mod django;
mod eleventy;
mod express;
mod filters;
mod flask;
mod hugo;
mod jekyll;
mod laravel;
mod lists;
mod nesting;
mod rails;
mod routes;
mod runtime;
mod symfony;
mod translations;
mod unhosted;

use crate::eval::{Consequence, Evaluator, Framework, Mount, Page, Scope, Value, World};
use crate::ir::{FileId, Literal};
use crate::lower::Language;
use crate::project::{App, Conventions, Home, Project, Role, Signs, stem_of};
use crate::text::markdown::Features;
use crate::text::{Dialect, Syntax};

use self::runtime::Call;

/// A file belongs to the first that has a home for it.
const RENDERERS: &[&dyn Renderer] = &[
    &eleventy::Eleventy,
    &hugo::Hugo,
    &jekyll::Jekyll,
    &rails::Rails,
    &laravel::Laravel,
    &symfony::Symfony,
    &django::Django,
    &flask::Flask,
    &express::Express,
    &unhosted::Unhosted,
];

/// A site generator or a server. The defaults are a server's, whose variables are unknown.
trait Renderer: Sync {
    /// The folder of its site that holds `path`, with its `/`.
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str>;

    /// The dialect of a file of HTML or Markdown, if it is a template.
    fn syntax(&self, _site: Site, _file: FileId) -> Option<Syntax> {
        None
    }

    /// The dialect of its Markdown, if it renders any.
    fn markdown(&self) -> Option<Features> {
        None
    }

    /// Whether the file at `path` is no source of a page, as one that it has built is not.
    fn is_output(&self, _site: Site, _path: &str) -> bool {
        false
    }

    /// Whether the file can be a page, and is not only part of one.
    fn is_page(&self, site: Site, file: FileId) -> bool {
        site.is_template(file)
    }

    /// The templates that `from` may mean by `name`. `kind` is the lowerer's word for the request.
    fn find(&self, site: Site, kind: &str, name: &str, from: FileId) -> Vec<FileId>;

    /// The pages that may be at `url`, if the site's routes tell.
    fn route<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>>;

    /// What any of its templates can see.
    fn variables<'a>(&self, _vm: &mut Evaluator<'a>, _site: Site<'a>) -> Value<'a> {
        Value::UNKNOWN
    }

    /// The output for a page, with its layouts.
    fn page<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
        let variables = self.variables(vm, site);
        runtime::text_of(vm, file, variables)
    }

    /// A filter, function or tag that it adds to the dialect's own.
    fn helper<'a>(&self, _vm: &mut Evaluator<'a>, _call: Call<'a>) -> Option<Value<'a>> {
        None
    }

    /// Whether templates can read the data in `file`.
    fn shares(&self, _site: Site, _file: FileId) -> bool {
        false
    }

    /// Notes what it makes of the data in `file` by itself, such as an address.
    fn note_uses<'a>(&self, _vm: &mut Evaluator<'a>, _site: Site<'a>, _file: FileId) {}
}

/// One site of a renderer.
#[derive(Clone, Copy)]
struct Site<'p> {
    project: &'p Project,
    renderer: &'static dyn Renderer,
    /// Its place in [`RENDERERS`].
    rank: usize,
    /// With its `/`.
    home: &'p str,
}

impl<'p> Site<'p> {
    fn of(project: &'p Project, file: FileId) -> Option<Self> {
        let path = project.path(file);
        let Home { renderer: rank, length } = project.home_of(file, || {
            let mut homes = RENDERERS.iter().map(|it| it.home(project, path)).enumerate();
            homes.find_map(|(renderer, home)| Some(Home { renderer, length: home?.len() }))
        })?;
        Some(Self { project, renderer: RENDERERS[rank], rank, home: path.get(..length)? })
    }

    /// The file's path from the site's folder.
    fn path(self, file: FileId) -> &'p str {
        self.project.path(file).get(self.home.len()..).unwrap_or_default()
    }

    fn text(self, file: FileId) -> &'p str {
        self.project.text(file).unwrap_or_default()
    }

    fn file(self, path: &str) -> Option<FileId> {
        self.project.find(&crate::project::join(self.home, path)?)
    }

    /// The files whose path from the site's folder starts with `prefix`, each with the rest of it.
    fn files(self, prefix: &str) -> impl Iterator<Item = (FileId, &'p str)> + use<'p> {
        let length = self.home.len() + prefix.len();
        let below = self.project.under(&format!("{}{prefix}", self.home));
        below.map(move |(file, path)| (file, &path[length..]))
    }

    fn is_template(self, file: FileId) -> bool {
        matches!(self.project.language(file), Language::Template { .. })
    }

    fn is_page(self, file: FileId) -> bool {
        self.renderer.is_page(self, file) && self.project.language(file) != Language::Output
    }

    fn templates(self) -> impl Iterator<Item = FileId> + use<'p> {
        let is_own = move |file| Self::of(self.project, file).is_some_and(|site| site.is(self));
        let files = self.files("").map(|(file, _)| file);
        files.filter(move |file| self.is_template(*file) && is_own(*file))
    }

    fn is(self, other: Self) -> bool {
        (self.rank, self.home) == (other.rank, other.home)
    }

    /// What a page shows, or a template that is run by itself.
    fn view(self, vm: &mut Evaluator<'p>, file: FileId, is_page: bool) -> Value<'p> {
        let text = if is_page {
            self.renderer.page(vm, self, file)
        } else {
            let variables = self.renderer.variables(vm, self);
            runtime::text_of(vm, file, variables)
        };
        nesting::html(vm, text)
    }
}

pub(super) struct Templates;

impl Conventions for Templates {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        let file = app.project.find(path)?;
        let site = Site::of(app.project, file)?;
        if site.renderer.is_output(site, site.path(file)) {
            return Some(Language::Output);
        }
        let is_markdown = match declared {
            Language::Markdown(features) if !features.has_code() => true,
            Language::Markup(Dialect::Html) => false,
            _ => return None,
        };
        match site.renderer.syntax(site, file) {
            Some(syntax) => Some(Language::Template { syntax, is_markdown }),
            None if is_markdown => site.renderer.markdown().map(Language::Markdown),
            None => unhosted::language(site.text(file)),
        }
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        let site = Site::of(app.project, file)?;
        if site.renderer.is_output(site, site.path(file)) {
            return Some(Role::Output);
        }
        site.is_page(file).then_some(Role::Page)
    }

    fn readers(&self, app: App, file: FileId) -> Vec<FileId> {
        let Some(site) = Site::of(app.project, file) else { return Vec::new() };
        if site.renderer.shares(site, file) {
            // The others are run by those that include them.
            return routes::outermost(site).unwrap_or_else(|| site.templates().collect());
        }
        // Whoever includes or extends a template names it.
        let mut found: Vec<_> = site.is_template(file).then_some(file).into_iter().collect();
        let mut others: Vec<_> = found.iter().flat_map(|_| site.templates()).collect();
        let mut done = 0;
        while let Some(named) = found.get(done) {
            let name = stem_of(site.path(*named)).split('.').next().unwrap_or_default();
            let names_it =
                |other: &mut FileId| site.text(*other).contains(name.trim_start_matches('_'));
            found.extend(others.extract_if(.., names_it).collect::<Vec<_>>());
            done += 1;
        }
        found
    }
}

impl Framework for Templates {
    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        runtime::global(vm, name, scope.file)
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let mut sites: Vec<Site> = Vec::new();
        for (file, _) in app.files("") {
            if let Language::Template { .. } | Language::Markdown { .. } =
                app.project.language(file)
                && let Some(site) = Site::of(app.project, file)
                && sites.iter().all(|known| !known.is(site))
            {
                sites.push(site);
            }
        }
        for site in sites {
            let routed = site.renderer.route(vm, site, url);
            let is_routed = routed.is_some();
            for file in routed.unwrap_or_else(|| routes::entries(site)) {
                let files = vm.slice(is_routed.then_some(file).as_slice());
                pages.push(Page {
                    view: vm.lazy(move |vm| site.view(vm, file, true)),
                    mount: Mount::Document,
                    files,
                });
            }
        }
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        translations::consequences(world, literal, new)
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        let Some(site) = Site::of(vm.world.project, file) else { return };
        let is_shared = site.renderer.shares(site, file);
        if vm.holds_watched(file) && (is_shared || site.is_template(file)) {
            vm.hand_on(file);
        }
        if is_shared {
            site.renderer.note_uses(vm, site, file);
        }
        // A template is explored through its default export, as any component is.
        if is_shared && !site.is_template(file) && site.is_page(file) {
            site.view(vm, file, true);
        }
    }
}
