//! Nuxt's pages, their meta and their layouts.

use super::{settings, source_folders};
use crate::eval::{Evaluator, Mount, Page, Value};
use crate::frameworks::head;
use crate::frameworks::routing::{self, Count, FileRoute, Path, Pattern, Segment};
use crate::frameworks::vue_router::{self, FilePage};
use crate::ir::{CHILDREN, Expr, FileId};
use crate::project::App;
use crate::text::is_same_name;

/// The context that holds what the page and its parents give to `definePageMeta`.
pub(super) const META: &str = "%page meta";

pub(super) fn pages<'a>(vm: &mut Evaluator<'a>, app: App<'a>, url: &[String]) -> Vec<Page<'a>> {
    let folders = source_folders(vm, app);
    let root = folders.iter().find_map(|folder| app.file(&format!("{folder}app.vue")));
    let all = file_pages(vm, app, &folders);
    let routes: Vec<_> = all.iter().flat_map(|page| routes_of(vm, page)).collect();
    let paths = paths(vm, app, url, &folders);
    let mut pages = Vec::new();
    for found in routing::shown(&routes, &paths, vue_router::order) {
        let Some(page) = all.iter().find(|page| page.route.file == found.file) else { continue };
        let params = routing::params_of(vm, &found.fit.params);
        let files: Vec<_> = root.into_iter().chain(page.chain.iter().copied()).collect();
        pages.push(Page {
            view: view(vm, root, &page.chain, params),
            mount: Mount::App,
            files: vm.slice(&files),
        });
    }
    if let Some(root) = root.filter(|_| pages.is_empty()) {
        let view = vm.node("", Some(Value::Module(root)), Value::UNKNOWN);
        pages.push(Page { view, mount: Mount::App, files: &[] });
    }
    let defaults = head::from_options(
        vm,
        vm.lazy(move |vm| match settings(app).get(vm, &["app", "head"]) {
            Value::Null => settings(app).get(vm, &["head"]),
            head => head,
        }),
    );
    pages.into_iter().map(|page| Page { view: vm.list([defaults, page.view]), ..page }).collect()
}

fn file_pages<'a>(vm: &mut Evaluator<'a>, app: App<'a>, folders: &[String]) -> Vec<FilePage> {
    let name = settings(app).get(vm, &["dir", "pages"]);
    let name = routing::Settings::folder(vm, name).unwrap_or_else(|| "pages/".to_owned());
    let is_old =
        |(file, _)| app.project.major_version(file, "nuxt").is_some_and(|version| version < 3);
    let segment =
        if app.files("").next().is_some_and(is_old) { old_segment } else { vue_router::segment };
    folders
        .iter()
        .flat_map(|folder| vue_router::file_pages(app, &format!("{folder}{name}"), segment))
        .collect()
}

/// Nuxt 2 marks a param with `_`.
fn old_segment(name: &str) -> Segment {
    match name.strip_prefix('_') {
        Some("") => Segment::param("pathMatch", Count::Any),
        Some(param) => Segment::param(param, Count::One),
        None => Segment::fixed(name),
    }
}

/// A page may give itself another path, more of them, or a test of its params.
fn routes_of(vm: &mut Evaluator, page: &FilePage) -> Vec<FileRoute> {
    let FileRoute { file, pattern } = &page.route;
    let text = vm.world.project.text(*file).unwrap_or_default();
    let has_own =
        text.contains("definePageMeta") && (text.contains("path:") || text.contains("alias:"));
    let meta = if has_own { meta_of(vm, *file) } else { Value::Null };
    let [path, alias] = ["path", "alias"].map(|name| vm.path(meta, &[name]));
    let mut patterns: Vec<_> =
        matches!(path, Value::Null).then(|| pattern.clone()).into_iter().collect();
    let aliases = if let Value::List(aliases) = alias { aliases } else { vm.items_of([alias]) };
    let own = aliases.iter().map(|alias| alias.value).chain([path]);
    for own in own.filter(|own| !matches!(own, Value::Null)) {
        let own = vm.known(own).filter(|own| own.starts_with('/'));
        patterns.push(own.map_or_else(Pattern::unknown, Pattern::with_colons));
    }
    patterns.extend(text.contains("defineI18nRoute").then(Pattern::unknown));
    patterns.into_iter().map(|pattern| FileRoute { file: *file, pattern }).collect()
}

fn paths<'a>(
    vm: &mut Evaluator<'a>,
    app: App<'a>,
    url: &[String],
    folders: &[String],
) -> Vec<Path> {
    let settings = settings(app);
    let options = folders.iter().find_map(|folder| app.file(&format!("{folder}router.options")));
    let has_own_routes = ["pages:extend", "extendRoutes", "hashMode", "customRoutes"]
        .iter()
        .any(|word| settings.mention(vm, word))
        || ["routes:", "routes(", "hashMode"]
            .iter()
            .any(|word| routing::Settings(options).mention(vm, word));
    if has_own_routes {
        return vec![Path::Any];
    }
    let base = match settings.get(vm, &["app", "baseURL"]) {
        Value::Null => settings.get(vm, &["router", "base"]),
        base => base,
    };
    let has_languages = ["@nuxtjs/i18n", "nuxt-i18n"]
        .iter()
        .any(|module| app.depends_on(module) || settings.mention(vm, module));
    let paths = Path::At(url.to_vec()).below(vm, base).into_iter();
    paths
        .flat_map(|path| {
            path.without_language().filter(|_| has_languages).into_iter().chain([path])
        })
        .collect()
}

fn view<'a>(
    vm: &mut Evaluator<'a>,
    root: Option<FileId>,
    chain: &[FileId],
    params: Value<'a>,
) -> Value<'a> {
    let metas: Vec<_> = chain.iter().map(|&file| vm.lazy(move |vm| meta_of(vm, file))).collect();
    let meta = vm.merged(&metas);
    let Some(&page) = chain.last() else { return Value::Null };
    let levels: Vec<_> = [None].into_iter().chain(chain.iter().copied().map(Some)).collect();
    routing::nest(vm, &levels, params, move |vm, level, outlet| {
        vm.provide(META, meta);
        match level.or(root) {
            Some(file) => vm.node("", Some(Value::Module(file)), Value::UNKNOWN),
            None => layout(vm, page, vm.object(&[(CHILDREN, outlet)])),
        }
    })
}

/// What `page` gives to `definePageMeta`, or in Nuxt 2 the layout among its options.
pub(super) fn meta_of<'a>(vm: &mut Evaluator<'a>, page: FileId) -> Value<'a> {
    let is_meta = |expr: &Expr| matches!(expr.called(), Some(("definePageMeta", [_])));
    if let Some((call, scope)) = vm.find_exprs(page, &is_meta).pop() {
        return call.called().map_or(Value::Null, |(_, meta)| vm.eval(&meta[0], scope));
    }
    let options = vm.module_scope(page).and_then(|scope| scope.find(crate::ir::DEFAULT));
    let layout = options.map_or(Value::Null, |(options, _)| vm.member(options, "layout"));
    match vm.made(layout, &[Value::UNKNOWN]) {
        Value::Null => Value::Null,
        layout => vm.object(&[("layout", layout)]),
    }
}

/// What `<NuxtLayout>` shows in the file `from`.
pub(super) fn layout<'a>(vm: &mut Evaluator<'a>, from: FileId, props: Value<'a>) -> Value<'a> {
    let app = vm.world.project.app_of(from);
    let meta = vm.provided(META).unwrap_or(Value::UNKNOWN);
    let name = vm.get(props, "name").unwrap_or_else(|| vm.member(meta, "layout"));
    let name = vm.lazy(move |vm| {
        if app.project.mentioning("setPageLayout(").is_empty() {
            name
        } else {
            vm.either([name, Value::UNKNOWN])
        }
    });
    let folders = source_folders(vm, app);
    let mut layouts = Vec::new();
    for top in folders.iter().map(|folder| format!("{folder}layouts/")) {
        let named =
            |(file, path): (FileId, &str)| (routing::names_of(&path[top.len()..]).join("-"), file);
        layouts.extend(app.files(&top).map(named));
    }
    vm.each(name, |vm, name| {
        let known = if let Value::Null = name { Some("default") } else { vm.known(name) };
        let fits =
            |(own, _): &&(String, FileId)| known.is_none_or(|known| is_same_name(own, known));
        let views: Vec<_> = layouts
            .iter()
            .filter(fits)
            .map(|(_, file)| vm.node("", Some(Value::Module(*file)), props))
            .collect();
        if views.is_empty() { vm.member(props, CHILDREN) } else { vm.either(views) }
    })
}
