//! What site generators have in common: data files, front matter, layouts and addresses.

use super::{Site, runtime};
use crate::eval::{Evaluator, Sink, Value};
use crate::ir::{FRONT_MATTER, FileId};
use crate::lower::Language;
use crate::project::{Project, folders_above, join, stem_of};

/// Layouts inside one another.
const MOST_LAYOUTS: usize = 10;

/// The folders above `path` that have one of the files `names`, the nearest first.
pub(super) fn folders_with<'p>(
    project: &'p Project,
    path: &'p str,
    names: &'p [&str],
) -> impl Iterator<Item = &'p str> {
    folders_above(path).filter(move |folder| {
        names.iter().any(|name| project.find(&format!("{folder}{name}")).is_some())
    })
}

/// Whether `path` is in the folder that the setting `name` gives, in one of the files `configs`.
pub(super) fn is_below_setting(site: Site, configs: &[&str], name: &str, path: &str) -> bool {
    let modules = configs.iter().filter_map(|config| site.project.module(site.file(config)?).ok());
    let mut folders =
        modules.filter_map(|module| module.body.first()?.expr()?.field(name)?.as_text());
    folders.any(|folder| {
        join("", &folder.value).is_some_and(|folder| path.starts_with(&format!("{folder}/")))
    })
}

/// What a data file holds, or what its script gives.
pub(super) fn value_of<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Value<'a> {
    vm.lazy(move |vm| {
        let value = vm.export(file, "default").unwrap_or(Value::Module(file));
        let value = if vm.world.module(file).is_some() { value } else { Value::UNKNOWN };
        vm.made(value, &[Value::UNKNOWN])
    })
}

/// The files below `folder` as one object, with a field for each file and each folder.
pub(super) fn tree<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, folder: &str) -> Value<'a> {
    let mut fields: Vec<(&str, Value)> = Vec::new();
    for (file, path) in site.files(folder) {
        match path.split_once('/') {
            Some((name, _)) if fields.last().is_none_or(|(last, _)| *last != name) => {
                let below = vm.intern(&format!("{folder}{name}/"));
                fields.push((name, vm.lazy(move |vm| tree(vm, site, below))));
            }
            Some(_) => {}
            None => fields.push((stem_of(path), value_of(vm, file))),
        }
    }
    vm.object(&fields)
}

pub(super) fn front_matter<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Value<'a> {
    let missing = if vm.world.module(file).is_some() { Value::Null } else { Value::UNKNOWN };
    vm.export(file, FRONT_MATTER).unwrap_or(missing)
}

pub(super) fn has_front_matter(site: Site, file: FileId) -> bool {
    site.text(file).trim_start_matches('\u{feff}').starts_with("---")
}

/// Whether the file's name says that it is Markdown.
pub(super) fn is_markdown(path: &str) -> bool {
    matches!(Language::of(path), Some(Language::Markdown { .. }))
}

/// Whether the file's name says that it is Markdown, HTML or a template.
pub(super) fn is_document(path: &str) -> bool {
    is_markdown(path)
        || matches!(Language::of(path), Some(Language::Template { .. }))
        || is_html(path)
}

pub(super) fn is_html(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, end)| ["html", "htm"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

pub(super) fn has_tags(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

pub(super) fn pages(site: Site<'_>) -> impl Iterator<Item = FileId> {
    let files = site.files("").map(|(file, _)| file);
    files.filter(move |file| site.is_page(*file))
}

/// The page that a layout which is run by itself is about: one with a text in question, or another.
pub(super) fn any_page<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    object: fn(&mut Evaluator<'a>, Site<'a>, FileId) -> Value<'a>,
) -> Value<'a> {
    let explored = vm.explored_files().iter().copied();
    let is_watched = |file: &FileId| vm.holds_watched(*file) && site.is_page(*file);
    let files: Vec<_> = explored.filter(is_watched).collect();
    let pages: Vec<_> =
        files.into_iter().map(|file| object(vm, site, file)).chain([Value::State]).collect();
    vm.either(pages)
}

/// The layouts around a page whose data is `data`, the innermost first. One that is missing is last.
pub(super) fn layouts<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    page: FileId,
    mut data: Value<'a>,
) -> Vec<Option<FileId>> {
    let mut layouts = Vec::new();
    while layouts.len() < MOST_LAYOUTS {
        let name = vm.path(data, &["layout"]);
        let name = match vm.known(name) {
            _ if matches!(name, Value::Null | Value::Bool(_)) => break,
            Some("none" | "") => break,
            name => name,
        };
        let layout = name.and_then(|name| site.renderer.find(site, "layout", name, page).pop());
        layouts.push(layout);
        data = layout.map_or(Value::Null, |layout| front_matter(vm, layout));
    }
    layouts
}

/// `content` inside each of `layouts`. `scope` gives a layout's variables, but for its content.
pub(super) fn laid_out<'a>(
    vm: &mut Evaluator<'a>,
    mut content: Value<'a>,
    layouts: &[Option<FileId>],
    mut scope: impl FnMut(&mut Evaluator<'a>, FileId) -> Value<'a>,
) -> Value<'a> {
    for layout in layouts {
        content = match *layout {
            Some(layout) => {
                let variables = scope(vm, layout);
                runtime::content_of(vm, layout, vm.extended(variables, &[("content", content)]))
            }
            None => runtime::wrapped(vm, content),
        };
    }
    content
}

/// An address without what does not tell one page from another: `/a/index.html` gives `a`.
pub(super) fn address(path: &str) -> String {
    let path = path.strip_suffix(".html").unwrap_or(path);
    let mut names: Vec<_> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    names.pop_if(|last| *last == "index");
    names.join("/").to_lowercase().replace(' ', "-")
}

/// The pages whose address fits `url`, perhaps below a base path. An exact address beats a pattern.
pub(super) fn pages_at(addresses: &[(FileId, String)], url: &[String]) -> Vec<FileId> {
    let at = |url: &[String], is_exact: bool| -> Vec<_> {
        let url = address(&url.join("/"));
        let fits = |own: &str| if is_exact { own == url } else { crate::eval::fits(own, &url) };
        addresses.iter().filter(|(_, own)| fits(own)).map(|(file, _)| *file).collect()
    };
    let below = url.get(1..).filter(|below| !below.is_empty()).unwrap_or(url);
    let tries = [(url, true), (url, false), (below, true)];
    tries
        .into_iter()
        .map(|(url, is_exact)| at(url, is_exact))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// Notes that the generator makes addresses of these fields.
pub(super) fn note_addresses<'a>(vm: &mut Evaluator<'a>, data: Value<'a>, names: &[&'a str]) {
    for name in names {
        let value = vm.member(data, name);
        vm.note_sink(value, Sink::Address);
    }
}

/// A file's name without the date before it.
pub(super) fn undated(stem: &str) -> &str {
    let is_date = |date: &str| date.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    stem.split_at_checked("2026-01-05-".len())
        .filter(|(date, _)| is_date(date))
        .map_or(stem, |(_, name)| name)
}
