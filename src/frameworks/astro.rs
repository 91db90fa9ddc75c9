//! Astro: its pages, its middleware, the `Astro` global and its components.

use std::cmp::Ordering;

use super::routing::{self, FileRoute, Fit, Kind, PARAMS, Path, Segment, Settings};
use crate::eval::{Evaluator, Framework, Import, Marks, Mount, Page, Scope, Value};
use crate::ir::FileId;
use crate::project::{App, Conventions, Role, Signs};

const PAGES: &str = "src/pages/";

pub(super) struct Astro;

impl Conventions for Astro {
    fn signs(&self) -> Signs {
        Signs { packages: &["astro"], extensions: &["astro"], ..Signs::NONE }
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        app.path(file).strip_prefix(PAGES).is_some_and(is_page).then_some(Role::Page)
    }
}

impl Framework for Astro {
    fn marks(&self) -> Marks {
        Marks::classes(&["astro-"])
    }

    fn modules(&self) -> &'static [&'static str] {
        &["astro:assets", "astro:middleware", "astro:transitions", "astro/middleware"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "Image" => vm.element_like("img"),
            "Picture" => vm.native(|vm, arguments| {
                let image = vm.call(vm.element_like("img"), arguments.0);
                vm.call(vm.element_like("picture"), &[vm.object(&[(crate::ir::CHILDREN, image)])])
            }),
            "ClientRouter" | "ViewTransitions" | "Font" => vm.constant(Value::Null),
            "defineMiddleware" => vm.identity(),
            _ => return None,
        })
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        match name {
            "Fragment" => Some(vm.transparent()),
            "%astro" => Some(vm.native(|vm, arguments| global(vm, arguments.at(0)))),
            _ => None,
        }
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let settings = Settings::of(app, "astro.config");
        let source = settings.get(vm, &["srcDir"]);
        let source = Settings::folder(vm, source).unwrap_or_else(|| "src/".to_owned());
        let routes = routes(app, &format!("{source}pages/"));
        let mut url = url.to_vec();
        if let Some(last) = url.pop() {
            let name = last.strip_suffix(".html").unwrap_or(&last);
            url.extend((last != "index.html").then(|| name.to_owned()));
        }
        let base = settings.get(vm, &["base"]);
        let mut shown = Vec::new();
        for path in Path::At(url).below(vm, base) {
            for path in after_middleware(vm, app.file(&format!("{source}middleware")), &path) {
                let mut found = shown_at(vm, &routes, &path);
                // A language that lacks a page may show another's.
                if found.is_empty() && settings.mention(vm, "fallbackType") {
                    found = routing::matches(&routes, &Path::Any);
                }
                shown.extend(found);
            }
        }
        let rewrites =
            |file| app.project.text(file).is_ok_and(|text| text.contains("Astro.rewrite("));
        if shown.iter().any(|found| rewrites(found.file)) {
            shown.extend(routing::matches(&routes, &Path::Any));
        } else if shown.is_empty() {
            shown = routing::matches(&routes, &Path::spelled("/404"));
            shown.retain(|found| found.fit.pattern.is_fixed());
        }
        for found in shown {
            let params = routing::params_of(vm, &found.fit.params);
            let view = routing::nest(vm, &[found.file], params, move |vm, file, _| {
                render(vm, file, params)
            });
            pages.push(Page { view, mount: Mount::App, files: vm.slice(&[found.file]) });
        }
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        if vm.export_names(file).any(|name| name == "getStaticPaths") {
            routing::note_addresses(vm, file, "getStaticPaths");
            render(vm, file, Value::UNKNOWN);
        }
    }
}

/// Whether a path below `pages` is a page's.
fn is_page(path: &str) -> bool {
    routing::has_extension(path, &["astro", "md", "mdx", "markdown", "html"])
        && !path.split('/').any(|name| name.starts_with('_'))
}

fn routes(app: App, top: &str) -> Vec<FileRoute> {
    let route = |(file, path): (FileId, &str)| {
        let path = Some(&path[top.len()..]).filter(|path| is_page(path))?;
        let pattern = routing::names_of(path).into_iter().map(Segment::bracketed).collect();
        Some(FileRoute { file, pattern })
    };
    app.files(top).filter_map(route).collect()
}

/// From the left. Of two that start alike the longer wins, unless it adds only a rest param.
fn order(one: &Fit, other: &Fit) -> Ordering {
    let rank = |segment: &Segment| {
        (segment.parts.len() > 1 || segment.kind() == Kind::Fixed, segment.kind())
    };
    let [one, other] = [&one.pattern.0, &other.pattern.0];
    let shared = one.iter().zip(other).map(|(one, other)| rank(one).cmp(&rank(other)));
    let adds_a_rest = |long: &[Segment], short: &[Segment]| {
        let ends_in_rest =
            |own: &[Segment]| own.last().is_some_and(|last| last.kind() == Kind::Rest);
        long.len() == short.len() + 1 && ends_in_rest(long) && !ends_in_rest(short)
    };
    let by_length = one.len().cmp(&other.len());
    let is_reversed = adds_a_rest(one, other) || adds_a_rest(other, one);
    shared.fold(Ordering::Equal, Ordering::then).then(if is_reversed {
        by_length.reverse()
    } else {
        by_length
    })
}

/// A page that lists its params leaves other URLs to the next route.
fn shown_at(vm: &mut Evaluator, routes: &[FileRoute], path: &Path) -> Vec<routing::Match> {
    let mut matches = routing::matches(routes, path);
    for found in matches.iter_mut().filter(|found| found.fit.is_sure) {
        let params = routing::params_of(vm, &found.fit.params);
        let listed = listed_paths(vm, found.file, params);
        found.fit.is_sure = listed.is_none_or(|paths| paths.iter().any(|(_, is_sure)| *is_sure));
    }
    routing::best(matches, order)
}

/// What `getStaticPaths` lists that may have `params`, each with whether it surely does.
fn listed_paths<'a>(
    vm: &mut Evaluator<'a>,
    page: FileId,
    params: Value<'a>,
) -> Option<Vec<(Value<'a>, bool)>> {
    let list = vm.export(page, "getStaticPaths")?;
    let (paths, params) = (vm.call(list, &[Value::UNKNOWN]), vm.fields(params).known);
    let mut found = Vec::new();
    for item in vm.items(paths) {
        for path in vm.options(item.value) {
            let is_equal = |(param, _): &(crate::eval::Field<'a>, _)| {
                let listed = vm.path(*path, &["params", param.name]);
                vm.known(listed).map(|listed| Some(listed) == vm.known(param.value))
            };
            let answers: Vec<_> = params.iter().map(is_equal).collect();
            let is_sure = !answers.is_empty() && answers.iter().all(Option::is_some);
            found.extend((!answers.contains(&Some(false))).then_some((*path, is_sure)));
        }
    }
    Some(found)
}

fn after_middleware(vm: &mut Evaluator, file: Option<FileId>, path: &Path) -> Vec<Path> {
    let handler = file.and_then(|file| vm.export(file, "onRequest"));
    let Some((file, handler)) = file.zip(handler) else { return vec![path.clone()] };
    let (pathname, rewrite) = (path.value(vm), routing::rewriter(vm));
    let url = vm.extended(Value::UNKNOWN, &[("pathname", pathname)]);
    let context = vm.extended(Value::UNKNOWN, &[("url", url), ("rewrite", rewrite)]);
    let response = vm.call(handler, &[context, rewrite]);
    routing::rewritten_by(vm, file, response, path)
}

fn render<'a>(vm: &mut Evaluator<'a>, page: FileId, params: Value<'a>) -> Value<'a> {
    if routing::has_extension(vm.world.project.path(page), &["md", "mdx", "markdown"]) {
        return super::content::markdown_page(vm, page);
    }
    let props = vm.lazy(move |vm| {
        let paths = listed_paths(vm, page, params).unwrap_or_default();
        let props: Vec<_> = paths.iter().map(|(path, _)| vm.member(*path, "props")).collect();
        vm.either(props)
    });
    vm.node("", Some(Value::Module(page)), vm.merged(&[Value::UNKNOWN, props]))
}

/// `Astro`, in a component that was given `props`.
fn global<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let slots = vm.lazy(move |vm| vm.slots(props));
    let has = vm.native(move |vm, arguments| Value::from_truth(vm.has(slots, arguments.at(0))));
    let render = vm.native(move |vm, arguments| vm.index(slots, arguments.at(0)));
    let fields = [
        ("props", props),
        ("params", vm.provided(PARAMS).unwrap_or(Value::UNKNOWN)),
        ("url", routing::page_url(vm)),
        ("slots", vm.object(&[("has", has), ("render", render)])),
    ];
    vm.extended(Value::UNKNOWN, &fields)
}
