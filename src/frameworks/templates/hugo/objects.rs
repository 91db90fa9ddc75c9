//! What Hugo's templates see: the site, its pages and its menus.

use super::super::{Site, data, lists, nesting, runtime};
use super::menus::menus;
use super::{CONFIGS, Page, context, layers, layout};
use crate::eval::{Evaluator, Value};
use crate::ir::FileId;
use crate::project::{is_language_tag, stem_of};

/// The settings in the files of `layer`, with those of the page's language over the others.
fn config<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    layer: &str,
    language: &'a str,
) -> Vec<Value<'a>> {
    let main = CONFIGS.iter().find_map(|name| site.file(&format!("{layer}{name}")));
    let mut general: Vec<_> = main.map(|file| data::value_of(vm, file)).into_iter().collect();
    let mut special = Vec::new();
    for (file, name) in
        site.files(&format!("{layer}config/_default/")).filter(|(file, _)| Some(*file) != main)
    {
        let (key, own) = stem_of(name).split_once('.').unwrap_or((stem_of(name), ""));
        let value = data::value_of(vm, file);
        match (key, own) {
            ("languages", _) if own == language => special.push(value),
            ("hugo" | "config", "") => general.push(value),
            (_, "") => general.push(vm.object(&[(key, value)])),
            _ if own == language => special.push(vm.object(&[(key, value)])),
            _ => {}
        }
    }
    let languages = lists::field(vm, vm.merged(&general), "languages");
    general.push(vm.member(languages, language));
    general.into_iter().chain(special).collect()
}

/// The language of the page that was seen.
pub(super) fn language<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> &'a str {
    let language = vm.memo(&format!("hugo language:{}", site.home), |vm| {
        let general = config(vm, site, "", "%none");
        let general = vm.merged(&general);
        let first = vm.world.url.and_then(<[_]>::first).map_or("", |first| first);
        let languages = lists::field(vm, general, "languages");
        if vm.get(languages, first).is_some()
            || site.files(&format!("config/_default/languages.{first}.")).next().is_some()
        {
            return vm.computed(first, 0);
        }
        lists::field(vm, general, "defaultContentLanguage")
    });
    vm.known(language).unwrap_or("en")
}

fn language_object<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    let code = language(vm, site);
    let code = vm.computed(code, 0);
    let [name, params] = ["languageName", "params"].map(|name| setting(vm, site, name));
    vm.extended(Value::State, &[("Lang", code), ("LanguageName", name), ("Params", params)])
}

/// A setting of the site. One that is a table is merged with those of its themes.
pub(super) fn setting<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, name: &'a str) -> Value<'a> {
    vm.memo(&format!("hugo {name}:{}", site.home), |vm| {
        let language = language(vm, site);
        let layers = if name == "params" { layers(site) } else { vec![String::new()] };
        let files: Vec<_> =
            layers.iter().rev().flat_map(|layer| config(vm, site, layer, language)).collect();
        let values: Vec<_> = files.into_iter().map(|file| lists::field(vm, file, name)).collect();
        merged(vm, &values)
    })
}

fn merged<'a>(vm: &mut Evaluator<'a>, values: &[Value<'a>]) -> Value<'a> {
    let values: Vec<_> = values
        .iter()
        .map(|value| vm.force(*value))
        .filter(|value| !matches!(value, Value::Null))
        .collect();
    let [.., Value::Object(_), Value::Object(_)] = values[..] else {
        return values.last().copied().unwrap_or(Value::Null);
    };
    let (all, values) = (vm.merged(&values), vm.slice(&values));
    let mut fields = Vec::new();
    for (field, _) in vm.fields(all).known {
        let value = vm.lazy(move |vm| {
            let own: Vec<_> =
                values.iter().map(|value| lists::field(vm, *value, field.name)).collect();
            merged(vm, &own)
        });
        fields.push((field.name, value));
    }
    vm.object(&fields)
}

/// A page's path below the folder of its language's content.
pub(super) fn below_content<'p>(site: Site<'p>, file: FileId) -> &'p str {
    let below = site.path(file).split_once('/').map_or("", |(_, below)| below);
    let Some((folder, inside)) = below.split_once('/') else { return below };
    let named = format!("content/{folder}");
    let mut settings = site.files("config").chain(site.files("hugo."));
    if settings
        .any(|(file, _)| site.text(file).contains("ontentDir") && site.text(file).contains(&named))
    {
        inside
    } else {
        below
    }
}

/// The pages in the language that was seen.
pub(super) fn pages<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Vec<Page<'a>> {
    let (language, folder) = (language(vm, site), setting(vm, site, "contentDir"));
    let folder = format!("{}/", vm.known(folder).unwrap_or("content").trim_matches(['/', '.']));
    let is_translated = |path: &str| {
        let stem = &path[..path.rfind('.').unwrap_or(path.len())];
        site.files(&format!("{stem}.{language}.")).next().is_some()
    };
    let is_in_language = |file: &FileId| {
        let path = site.path(*file);
        let own =
            stem_of(path).rsplit_once('.').map(|(_, own)| own).filter(|own| is_language_tag(own));
        path.starts_with(&folder) && own.map_or(!is_translated(path), |own| own == language)
    };
    data::pages(site).filter(is_in_language).map(|file| Page::of(site, file)).collect()
}

pub(super) fn params<'a>(vm: &mut Evaluator<'a>, page: Page) -> Value<'a> {
    let own = if page.has_file { data::front_matter(vm, page.file) } else { Value::Null };
    let nested = vm.member(own, "params");
    vm.merged(&[own, nested])
}

/// The pages that pass `test`, in an order that is not followed.
fn listed<'a>(
    vm: &Evaluator<'a>,
    site: Site<'a>,
    test: impl Fn(&Page) -> bool + Copy + 'a,
) -> Value<'a> {
    // A function, so that not every page is read for each that is.
    let list = vm.lazy(move |vm| {
        let objects: Vec<_> =
            pages(vm, site).into_iter().filter(test).map(|own| page(vm, site, own)).collect();
        lists::some(vm, vm.list(objects))
    });
    vm.constant(list)
}

pub(super) fn page<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, page: Page<'a>) -> Value<'a> {
    vm.memo(&format!("hugo page:{}:{}:{}", site.home, page.file.0, page.path), |vm| {
        let own = params(vm, page);
        let [title, link, description, summary, kind, layout, weight] =
            ["title", "linkTitle", "description", "summary", "type", "layout", "weight"]
                .map(|name| vm.lazy(move |vm| lists::field(vm, own, name)));
        let is_home = page.path.is_empty();
        let made =
            if is_home && !page.has_file { setting(vm, site, "title") } else { Value::State };
        let title = if page.has_file { title } else { made };
        let or = |first, second| vm.lazy(move |vm| vm.or_default(first, second));
        let content = vm.lazy(move |vm| content(vm, site, page));
        let (link, summary) = (or(link, title), or(summary, runtime::excerpt(vm, content)));
        let section = vm.computed(page.section(), 0);
        let default_kind =
            vm.computed(if page.section().is_empty() { "page" } else { page.section() }, 0);
        let kind = vm.or_default(kind, default_kind);
        let below = listed(vm, site, move |other| {
            page.is_list && other.path != page.path && other.path.starts_with(page.path)
        });
        let role = vm.computed(
            if is_home {
                "home"
            } else if page.is_list {
                "section"
            } else {
                "page"
            },
            0,
        );
        let fields = [
            ("Title", title),
            ("LinkTitle", link),
            ("Name", title),
            ("Description", description),
            ("Summary", vm.constant(summary)),
            ("Type", kind),
            ("Layout", layout),
            ("Weight", weight),
            ("Section", section),
            ("Kind", role),
            ("IsHome", Value::Bool(is_home)),
            ("IsPage", Value::Bool(!page.is_list)),
            ("IsNode", Value::Bool(page.is_list)),
            ("IsSection", Value::Bool(page.is_list && !is_home)),
            ("Params", own),
            ("Content", vm.constant(content)),
            ("Pages", below),
            ("RegularPages", below),
            ("RegularPagesRecursive", below),
            ("Sections", below),
            ("Data", vm.extended(Value::State, &[("Pages", below)])),
            ("Page", vm.native(move |vm, _| self::page(vm, site, page))),
            ("Param", vm.native(move |vm, arguments| param(vm, site, own, arguments.at(0)))),
            ("Render", vm.native(move |vm, arguments| view(vm, site, page, kind, arguments.at(0)))),
        ];
        let common = other_page(vm, site);
        vm.extended(common, &fields)
    })
}

/// What all pages have.
pub(super) fn other_page<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    vm.memo(&format!("hugo other:{}", site.home), |vm| {
        let all = listed(vm, site, |_| true);
        let any = vm.native(move |vm, _| {
            let all = vm.call(all, &[]);
            let found = vm.index(all, Value::State);
            vm.either([found, Value::State])
        });
        let paginate = vm.native(|vm, arguments| {
            let pages = lists::some(vm, arguments.at(0));
            vm.extended(Value::State, &[("Pages", pages)])
        });
        let mut fields = vec![
            ("Site", vm.lazy(move |vm| site_object(vm, site))),
            ("Paginator", vm.extended(Value::State, &[("Pages", all)])),
            ("Paginate", paginate),
            ("Language", vm.lazy(move |vm| language_object(vm, site))),
            (
                "Lang",
                vm.lazy(move |vm| {
                    let own = language_object(vm, site);
                    vm.member(own, "Lang")
                }),
            ),
            (
                "GetPage",
                vm.native(move |vm, arguments| named_page(vm, site, arguments.0.last().copied())),
            ),
            (
                "RenderString",
                vm.native(move |vm, arguments| {
                    rendered(vm, site, arguments.0.last().copied().unwrap_or(Value::Null))
                }),
            ),
        ];
        fields.extend(
            [
                "Parent",
                "Next",
                "Prev",
                "NextInSection",
                "PrevInSection",
                "CurrentSection",
                "FirstSection",
            ]
            .map(|name| (name, any)),
        );
        vm.extended(Value::State, &fields)
    })
}

/// Markdown as Hugo renders it in a template: a lone paragraph loses its tags.
pub(super) fn rendered<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    markdown: Value<'a>,
) -> Value<'a> {
    let blocks = nesting::markdown(vm, site, markdown);
    super::super::filters::inline(vm, blocks)
}

fn content<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, own: Page<'a>) -> Value<'a> {
    if !own.has_file {
        return Value::Null;
    }
    let object = page(vm, site, own);
    let text = runtime::content_of(vm, own.file, context(vm, object));
    runtime::safe(vm, text)
}

/// `.Param "a.b"`: the page's, or else the site's.
fn param<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, own: Value<'a>, path: Value<'a>) -> Value<'a> {
    let Some(path) = vm.known(path) else { return Value::UNKNOWN };
    let [own, general] =
        [own, setting(vm, site, "params")].map(|params| lists::at_path(vm, params, path));
    vm.or_default(own, general)
}

/// `.Render "summary"`.
fn view<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    own: Page<'a>,
    kind: Value<'a>,
    name: Value<'a>,
) -> Value<'a> {
    let (Some(kind), Some(name)) = (vm.known(kind), vm.known(name)) else { return Value::UNKNOWN };
    let Some(file) =
        layout(site, &[format!("{kind}/{name}"), format!("_default/{name}"), name.to_owned()])
    else {
        return Value::UNKNOWN;
    };
    let object = page(vm, site, own);
    let text = runtime::text_of(vm, file, context(vm, object));
    runtime::safe(vm, text)
}

fn named_page<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, name: Option<Value<'a>>) -> Value<'a> {
    let Some(name) = name.and_then(|name| vm.known(name)) else { return Value::State };
    let name = name
        .trim_end_matches(".md")
        .trim_end_matches("_index")
        .trim_end_matches("index")
        .trim_matches('/');
    let found = pages(vm, site).into_iter().find(|page| page.path == name);
    found.map_or(Value::State, |found| page(vm, site, found))
}

pub(super) fn site_object<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    vm.memo(&format!("hugo site:{}", site.home), |vm| {
        let mut fields: Vec<_> = [
            ("Title", "title"),
            ("Params", "params"),
            ("Copyright", "copyright"),
            ("Author", "author"),
        ]
        .map(|(field, name)| (field, vm.lazy(move |vm| setting(vm, site, name))))
        .into();
        let files = vm.lazy(move |vm| {
            let trees: Vec<_> = layers(site)
                .iter()
                .rev()
                .map(|layer| data::tree(vm, site, &format!("{layer}data/")))
                .collect();
            vm.merged(&trees)
        });
        let home = vm.native(move |vm, _| {
            let own = pages(vm, site).into_iter().find(|page| page.path.is_empty());
            page(vm, site, own.unwrap_or(Page::list("")))
        });
        fields.extend([
            ("Language", vm.lazy(move |vm| language_object(vm, site))),
            ("Data", files),
            ("Menus", vm.lazy(move |vm| menus(vm, site))),
            ("Home", home),
            ("RegularPages", listed(vm, site, |page| !page.is_list)),
            ("Sections", listed(vm, site, |page| page.is_list)),
            ("Pages", listed(vm, site, |_| true)),
            ("AllPages", listed(vm, site, |_| true)),
            (
                "GetPage",
                vm.native(move |vm, arguments| named_page(vm, site, arguments.0.last().copied())),
            ),
        ]);
        vm.extended(Value::State, &fields)
    })
}
