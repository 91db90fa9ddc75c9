//! Gatsby: its pages, the templates that `gatsby-node` names, and its site's metadata.

use super::routing::{self, FileRoute, Path, Segment};
use crate::eval::{Evaluator, Framework, Import, Mount, Page, Replaces, Value};
use crate::ir::FileId;
use crate::project::{App, Conventions, Role, Signs};

const PAGES: &str = "src/pages/";

pub(super) struct Gatsby;

impl Conventions for Gatsby {
    fn signs(&self) -> Signs {
        Signs { packages: &["gatsby"], files: &["gatsby-config"], ..Signs::NONE }
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        app.path(file).strip_prefix(PAGES).is_some_and(is_page).then_some(Role::Page)
    }
}

impl Framework for Gatsby {
    fn modules(&self) -> &'static [&'static str] {
        &["gatsby", "gatsby-link"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match (import.module, import.name) {
            ("gatsby", "Link") | ("gatsby-link", "default" | "Link") => routing::link(vm),
            ("gatsby", "useStaticQuery") => vm.constant(data(vm, import.from)),
            _ => return None,
        })
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let route = |(file, path): (FileId, &str)| {
            let path = Some(&path[PAGES.len()..]).filter(|path| is_page(path))?;
            Some(FileRoute {
                file,
                pattern: routing::names_of(path).into_iter().map(segment).collect(),
            })
        };
        let routes: Vec<_> = app.files(PAGES).filter_map(route).collect();
        let path = Path::At(url.to_vec());
        let mut matches = routing::matches(&routes, &path);
        if matches.is_empty() {
            matches.extend(
                path.without_language().iter().flat_map(|bare| routing::matches(&routes, bare)),
            );
        }
        // Which URLs the other pages have is in data that is not read.
        let mut files: Vec<_> = matches.iter().map(|found| found.file).collect();
        match matches.iter().find(|found| found.fit.pattern.is_fixed() && found.fit.is_sure) {
            Some(fixed) => files = vec![fixed.file],
            None => files.extend(templates(app)),
        }
        for file in files {
            let view = wrapped(vm, app, file);
            pages.push(Page { view, mount: Mount::App, files: vm.slice(&[file]) });
        }
    }
}

fn is_page(path: &str) -> bool {
    routing::has_extension(path, routing::SCRIPTS)
        && !path.split('/').any(|name| name.starts_with('_'))
}

/// `[id]`, `[...]`, or a field of a collection as `{Post.slug}`, which may hold slashes.
fn segment(name: &str) -> Segment {
    Segment::bracketed(&name.replace('{', "[...").replace('}', "]"))
}

/// The components that `gatsby-node` names by their paths.
fn templates(app: App) -> Vec<FileId> {
    let mut files = Vec::new();
    if let Some(module) = app.file("gatsby-node").and_then(|file| app.project.module(file).ok()) {
        module.each_literal(&mut |literal| {
            let path = literal.value.split('?').next().filter(|path| path.contains("src/"));
            files.extend(path.and_then(|path| app.file(path)));
        });
    }
    files
}

/// What a query gives: the site's metadata is the part of it that the project holds.
fn data<'a>(vm: &Evaluator<'a>, from: FileId) -> Value<'a> {
    let site = vm.lazy(move |vm| {
        let project = vm.world.project;
        let Some(config) = project.app_of(from).file("gatsby-config") else {
            return Value::UNKNOWN;
        };
        project.note_reader(config, "siteMetadata");
        vm.export(config, "default").unwrap_or(Value::UNKNOWN)
    });
    vm.extended(Value::UNKNOWN, &[("site", site)])
}

/// The page, inside what `gatsby-browser` puts around it.
fn wrapped<'a>(vm: &mut Evaluator<'a>, app: App<'a>, page: FileId) -> Value<'a> {
    let props = vm.extended(Value::UNKNOWN, &[("data", data(vm, page))]);
    let mut view = vm.node("", Some(Value::Module(page)), props);
    for name in ["wrapPageElement", "wrapRootElement"] {
        if let Some(wrap) = app.file("gatsby-browser").and_then(|file| vm.export(file, name)) {
            view = vm.node("", Some(wrap), vm.object(&[("element", view), ("props", props)]));
        }
    }
    let head = vm.export(page, "Head").map_or(Value::Null, |head| vm.node("", Some(head), props));
    vm.list([view, vm.in_head(head, Replaces::All)])
}
