//! What the builds of gulp, Vite, Panini and their like have in common: a page for each template,
//! which sees its front matter and the files in a folder of data.

use rustc_hash::FxHashSet;

use super::{Site, data, routes, unhosted};
use crate::eval::{Evaluator, Value};
use crate::ground::Assumption;
use crate::ir::FileId;
use crate::lower::Language;
use crate::project::{folder_of, stem_of};
use crate::text::Syntax;

/// The plugins that render files of HTML.
const PLUGINS: [(Syntax, &[&str]); 5] = [
    (
        Syntax::Handlebars,
        &["panini", "gulp-hb", "gulp-compile-handlebars", "vite-plugin-handlebars"],
    ),
    (Syntax::Nunjucks, &["gulp-nunjucks", "gulp-nunjucks-render", "vite-plugin-nunjucks"]),
    (Syntax::Twig, &["gulp-twig"]),
    (Syntax::Liquid, &["gulp-liquidjs"]),
    (Syntax::Ejs, &["gulp-ejs"]),
];

pub(super) fn syntax(site: Site, file: FileId) -> Option<Syntax> {
    let is_used = |names: &[&str]| names.iter().any(|name| site.project.depends_on(file, name));
    let (syntax, _) = PLUGINS.iter().find(|(_, names)| is_used(names))?;
    let (path, text) = (site.path(file), site.text(file));
    let is_read = data::has_tags(text)
        || text.contains("<%")
        || data::has_front_matter(site, file)
        || routes::above(path, "pages/").is_some();
    (data::is_html(path) && is_read).then_some(*syntax)
}

/// Whether the file is in a folder of pages that were made of templates by the same names.
pub(super) fn is_output(site: Site, path: &str) -> bool {
    const FOLDERS: [&str; 3] = ["dist", "build", "public"];
    let Some((folder, _)) = path.split_once('/').filter(|(first, _)| FOLDERS.contains(first))
    else {
        return false;
    };
    if !data::is_html(path) {
        return false;
    }
    let built = site.files(&format!("{folder}/")).filter(|(_, other)| data::is_html(other));
    let mut names: FxHashSet<_> = built.map(|(_, other)| stem_of(other)).collect();
    // `public` may hold pages that are copied as they are.
    names.retain(|name| folder != "public" || *name == stem_of(path));
    site.files("").any(|(file, other)| {
        // A server sends what is in `public` as it is, and renders its views beside that.
        let is_served = folder == "public" && other.contains("views/");
        let is_beside = other.split_once('/').is_some_and(|(first, _)| FOLDERS.contains(&first));
        let name = stem_of(other).split('.').next().unwrap_or_default();
        !is_served && !is_beside && names.contains(&name) && site.is_template(file)
    })
}

/// The outermost templates whose paths end in `url`.
pub(super) fn route(site: Site, url: &[String]) -> Option<Vec<FileId>> {
    let wanted = format!("/{}", data::address(&url.join("/")));
    let wanted = wanted.trim_end_matches('/');
    let fits = |file: &FileId| {
        let path = site.path(*file);
        let name = stem_of(path).split('.').next().unwrap_or_default();
        let own = format!("/{}{name}", folder_of(path)).to_lowercase();
        own.ends_with(&format!("{wanted}/index")) || (!wanted.is_empty() && own.ends_with(wanted))
    };
    let mut files: Vec<_> = routes::entries(site).into_iter().filter(fits).collect();
    let depth = |file: &FileId| site.path(*file).matches('/').count();
    let least = files.iter().map(depth).min()?;
    files.retain(|file| depth(file) == least);
    Some(files)
}

/// The folder of data that holds `path`, with its `/`.
fn data_folder(path: &str) -> Option<&str> {
    let below = |name: &str| Some(&path[..routes::above(path, name)?.len() + name.len()]);
    below("data/").or_else(|| below("_data/"))
}

pub(super) fn is_data(site: Site, file: FileId) -> bool {
    let path = site.path(file);
    (data_folder(path).is_some() || stem_of(path) == "data")
        && matches!(Language::of(path), Some(Language::Json | Language::Yaml))
}

/// Each file of data by its name, and the fields of one that is just called `data`.
pub(super) fn variables<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    vm.memo(&format!("built:{}", site.home), |vm| {
        let files: Vec<_> = site.files("").filter(|(file, _)| is_data(site, *file)).collect();
        let mut folders: Vec<_> = files.iter().filter_map(|(_, path)| data_folder(path)).collect();
        folders.dedup();
        let mut layers: Vec<_> =
            folders.iter().map(|folder| data::tree(vm, site, folder)).collect();
        let general = files.iter().filter(|(_, path)| stem_of(path) == "data");
        layers.extend(general.map(|(file, _)| data::value_of(vm, *file)));
        let handed = vm.assume(Assumption::Handed, vm.merged(&layers));
        vm.merged(&[unhosted::variables(vm), handed])
    })
}

/// A template with its front matter, inside the layout that this names or that all pages have.
pub(super) fn page<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
    let own = data::front_matter(vm, file);
    let general = site.renderer.variables(vm, site);
    let scope = vm.merged(&[general, vm.assume(Assumption::Handed, own)]);
    let name = vm.path(own, &["layout"]);
    let name = vm.known(name).or(site.project.depends_on(file, "panini").then_some("default"));
    unhosted::in_layout(vm, site, file, scope, name)
}
