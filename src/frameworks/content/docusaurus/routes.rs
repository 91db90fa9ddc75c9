//! Which of a Docusaurus site's documents a URL shows, in which version and language.

use crate::eval::{Evaluator, Value};
use crate::frameworks::content::config::Config;
use crate::frameworks::content::paths::{closest, documents_in, route, unnumbered};
use crate::frameworks::content::{collection, theme};
use crate::ir::FileId;
use crate::project::App;

pub(super) struct Address<'a> {
    /// Without the site's base and language.
    pub path: Vec<&'a str>,
    pub locale: Option<&'a str>,
}

/// A folder of documents, with the one that holds their translations.
pub(super) struct Shelf {
    pub folder: String,
    pub translated: Option<String>,
    /// The name of a version other than the current one.
    pub version: Option<String>,
}

impl<'a> Address<'a> {
    pub fn of(vm: &mut Evaluator<'a>, app: App<'a>, url: &[&'a str]) -> Self {
        let settings = super::settings(vm, app);
        let base = vm.member(settings, "baseUrl");
        let base = route(vm.known(base).unwrap_or_default());
        let path = url.strip_prefix(&base[..]).unwrap_or(url);
        let locales = vm.path(settings, &["i18n", "locales"]);
        let locales: Vec<_> =
            vm.items(locales).iter().filter_map(|item| vm.known(item.value)).collect();
        let is_locale = |name: &&str| {
            locales.contains(name) || app.files(&format!("i18n/{name}/")).next().is_some()
        };
        let locale = path.first().copied().filter(is_locale);
        Self { path: path[usize::from(locale.is_some())..].to_vec(), locale }
    }

    fn shelf(&self, app: App, folder: &str, plugin: &str, version: Option<&str>) -> Shelf {
        let translated =
            |locale| format!("{}i18n/{locale}/docusaurus-plugin-content-{plugin}/", app.folder);
        let (translated, version) = (self.locale.map(translated), version.map(str::to_owned));
        Shelf { folder: format!("{}{folder}/", app.folder), translated, version }
    }

    pub fn blog(&self, app: App) -> Shelf {
        self.shelf(app, "blog", "blog", None)
    }

    pub fn pages(&self, app: App) -> Shelf {
        self.shelf(app, "src/pages", "pages", None)
    }

    /// The versions of the docs that the URL may name.
    pub fn docs(&self, vm: &mut Evaluator<'a>, app: App<'a>) -> Vec<Shelf> {
        let config = Config::of(app, app.file(super::CONFIG));
        let folder = config.setting("docs").and_then(|docs| docs.field("path")?.as_text());
        let folder = folder.map_or("docs", |folder| folder.value.trim_start_matches("./"));
        let current = self.shelf(app, folder, "docs/current", None);
        let versions =
            app.file("versions.json").map_or(Value::Null, |file| collection::data(vm, file));
        let versions: Vec<_> =
            vm.items(versions).iter().filter_map(|item| vm.known(item.value)).collect();
        let released = |name: &&str| {
            let folder = format!("versioned_docs/version-{name}");
            self.shelf(app, &folder, &format!("docs/version-{name}"), Some(name))
        };
        match versions.iter().find(|name| self.path.contains(name)) {
            Some(named) => vec![released(named)],
            None if versions.is_empty() || self.path.iter().take(2).any(|name| *name == "next") => {
                vec![current]
            }
            // The settings may move any version to any path.
            None if config.setting("lastVersion").or(config.setting("versions")).is_some() => {
                versions.iter().map(released).chain([current]).collect()
            }
            None => versions.first().map(released).into_iter().collect(),
        }
    }
}

impl Shelf {
    /// Its documents by their paths, each in the page's language if it has been translated.
    pub fn documents<'a>(&self, app: App<'a>) -> Vec<(FileId, &'a str)> {
        let mut documents = documents_in(app, &self.folder);
        documents.retain(|(_, path)| !path.starts_with('_') && !path.contains("/_"));
        for (file, path) in &mut documents {
            let translation = self
                .translated
                .as_ref()
                .and_then(|folder| app.project.find(&format!("{folder}{path}")));
            *file = translation.unwrap_or(*file);
        }
        documents
    }
}

/// The documents of `shelves` at `path`.
pub(super) fn documents_at<'a>(
    vm: &mut Evaluator<'a>,
    app: App<'a>,
    shelves: &[Shelf],
    path: &[&str],
) -> Vec<FileId> {
    let mut routes = Vec::new();
    for (file, own) in shelves.iter().flat_map(|shelf| shelf.documents(app)) {
        routes.push((file, route_of(vm, file, own)));
    }
    let found = closest(&routes, path);
    // The front page of the docs, as in `/docs` and `/docs/next`.
    let is_top = path.len() <= 2 && path.first() == Some(&"docs") && path.get(1) != Some(&"tags");
    if found.is_empty() && is_top { closest(&routes, &[]) } else { found }
}

/// The names in a document's id, of which its front matter may set the last.
pub(super) fn id_of<'a>(vm: &mut Evaluator<'a>, file: FileId, path: &'a str) -> Vec<&'a str> {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let mut names: Vec<_> = stem.split('/').map(unnumbered).collect();
    if let Some((id, last)) = setting(vm, file, "id").zip(names.last_mut()) {
        *last = id;
    }
    names
}

fn route_of<'a>(vm: &mut Evaluator<'a>, file: FileId, path: &'a str) -> Vec<&'a str> {
    let mut names = id_of(vm, file, path);
    match setting(vm, file, "slug") {
        Some(slug) if slug.starts_with('/') || vm.world.project.path(file).contains("blog/") => {
            return route(slug);
        }
        Some(slug) => {
            names.pop();
            names.extend(route(slug));
        }
        None if is_index(&names) => _ = names.pop(),
        None => {}
    }
    names
}

/// Whether the document with this id stands for its folder.
pub(super) fn is_index(id: &[&str]) -> bool {
    let Some((name, above)) = id.split_last() else { return false };
    ["index", "readme"].iter().chain(above.last()).any(|index| index.eq_ignore_ascii_case(name))
}

/// A field of a document's front matter, found without parsing most documents.
fn setting<'a>(vm: &mut Evaluator<'a>, file: FileId, name: &'a str) -> Option<&'a str> {
    let text = vm.world.project.text(file).ok()?;
    let head = text.split("\n---").next().unwrap_or_default();
    let data = theme::front_matter(vm, head.contains(&format!("\n{name}:")).then_some(file));
    let value = vm.member(data, name);
    vm.known(value)
}
