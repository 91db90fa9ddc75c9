//! Eleventy.

mod config;

use self::config::{Folders, alias, registered, setting};
use super::runtime::{self, Call};
use super::{Renderer, Site, data, lists};
use crate::eval::{Entry, Evaluator, Sink, Value, WILD};
use crate::ir::{CHILDREN, FileId};
use crate::project::{Project, folder_of, folders_above, join, stem_of};
use crate::text::Syntax;
use crate::text::markdown::{Feature, Features};

const CONFIGS: [&str; 6] = [
    ".eleventy.js",
    ".eleventy.cjs",
    "eleventy.config.js",
    "eleventy.config.mjs",
    "eleventy.config.cjs",
    "eleventy.config.ts",
];
/// The methods with which a site adds a function that templates can call.
const REGISTRARS: [&str; 12] = [
    "addFilter",
    "addAsyncFilter",
    "addNunjucksFilter",
    "addLiquidFilter",
    "addNunjucksGlobal",
    "addShortcode",
    "addAsyncShortcode",
    "addNunjucksShortcode",
    "addLiquidShortcode",
    "addPairedShortcode",
    "addPairedNunjucksShortcode",
    "addPairedLiquidShortcode",
];

pub(super) struct Eleventy;

impl Renderer for Eleventy {
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str> {
        data::folders_with(project, path, &CONFIGS).next().or_else(|| {
            let app = project.app_of(project.find(path)?);
            app.depends_on("@11ty/eleventy").then_some(app.folder)
        })
    }

    fn syntax(&self, site: Site, file: FileId) -> Option<Syntax> {
        let (path, text, folders) = (site.path(file), site.text(file), Folders::of(site));
        let is_markdown = data::is_markdown(path);
        let is_read = folders.has_page(path) || folders.has_part(path);
        if !is_read || (is_markdown && !data::has_tags(text)) {
            return None;
        }
        let own = text.lines().find_map(|line| line.strip_prefix("templateEngineOverride:"));
        let engine = own.or_else(|| {
            setting(site, if is_markdown { "markdownTemplateEngine" } else { "htmlTemplateEngine" })
        });
        match engine.unwrap_or("liquid").trim().trim_matches(['"', '\'']).split(',').next()? {
            "njk" => Some(Syntax::Nunjucks),
            "liquid" => Some(Syntax::Liquid),
            "hbs" => Some(Syntax::Handlebars),
            "ejs" => Some(Syntax::Ejs),
            _ => None,
        }
    }

    fn markdown(&self) -> Option<Features> {
        Some(Features::PLAIN.and(&[Feature::Templated]))
    }

    fn is_page(&self, site: Site, file: FileId) -> bool {
        let path = site.path(file);
        data::is_document(path) && Folders::of(site).has_page(path)
    }

    fn is_output(&self, site: Site, path: &str) -> bool {
        let output = Folders::of(site).output;
        !output.is_empty() && path.starts_with(&output)
    }

    fn find(&self, site: Site, kind: &str, name: &str, from: FileId) -> Vec<FileId> {
        let folders = Folders::of(site);
        let name = if kind == "layout" { alias(site, name).unwrap_or(name) } else { name };
        let own = folder_of(site.path(from));
        let bases = match kind {
            _ if name.starts_with('.') => [own, &folders.includes, ""],
            "layout" => [&*folders.layouts, &folders.includes, &folders.input],
            _ => [&*folders.includes, &folders.input, ""],
        };
        let in_folder = |base: &str| {
            let path = join(base, name)?;
            site.file(&path).or_else(|| {
                let mut files = site.files(&format!("{path}."));
                files.find(|(file, _)| data::is_document(site.path(*file))).map(|(file, _)| file)
            })
        };
        bases.into_iter().find_map(in_folder).into_iter().collect()
    }

    fn route<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let addresses: Vec<_> =
            data::pages(site).filter_map(|file| Some((file, address(vm, site, file)?))).collect();
        Some(data::pages_at(&addresses, url))
    }

    fn variables<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
        let layers = [
            Value::State,
            globals(vm, site),
            data::any_page(vm, site, |vm, site, file| own_data(vm, site, file)),
        ];
        // Another page leaves the site's own data as it is.
        let page =
            vm.each(layers[2], |_, page| if let Value::State = page { Value::Null } else { page });
        let collections = collections(vm, site);
        vm.extended(vm.merged(&[layers[0], layers[1], page]), &[("collections", collections)])
    }

    fn page<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
        let variables = scope(vm, site, file);
        let layouts = layouts(vm, site, file);
        let content = runtime::content_of(vm, file, variables);
        data::laid_out(vm, content, &layouts, |_, _| variables)
    }

    fn helper<'a>(&self, vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
        let name = match call.name.strip_prefix("%tag:") {
            Some(name) => name,
            None if call.name.starts_with('%') || matches!(call.name, "escape" | "safe") => {
                return None;
            }
            None => call.name,
        };
        let functions = registered(vm, call.site, &REGISTRARS);
        if let Some(function) = vm.get(functions, name) {
            let block = vm.get(call.named, CHILDREN);
            let named =
                (!vm.fields(call.named).known.is_empty() && block.is_none()).then_some(call.named);
            let values: Vec<_> =
                block.into_iter().chain(call.values.0.iter().copied()).chain(named).collect();
            return Some(vm.call(function, &values));
        }
        match name {
            "eleventyNavigation" => Some(navigation(vm, call.site, call.at(1))),
            "getPreviousCollectionItem" | "getNextCollectionItem" | "getCollectionItem" => {
                Some(vm.index(call.at(0), Value::State))
            }
            "locale_url" | "htmlBaseUrl" | "absoluteUrl" => {
                Some(super::filters::derived(vm, call.values.0))
            }
            _ => None,
        }
    }

    fn shares(&self, site: Site, file: FileId) -> bool {
        let path = site.path(file);
        let is_data = site.project.language(file).is_data() && !path.starts_with("package");
        is_data
            || CONFIGS.contains(&path)
            || path.starts_with(&Folders::of(site).data)
            || path.contains(".11tydata.")
            || (data::is_document(path) && data::has_front_matter(site, file))
    }

    fn note_uses<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) {
        if !site.is_page(file) {
            return;
        }
        let own = own_data(vm, site, file);
        data::note_addresses(vm, own, &["permalink", "tags", "layout"]);
        // A permalink is a template, or a function, of the page's other data.
        let permalink = vm.path(own, &["permalink"]);
        let made = vm.made(permalink, &[own]);
        vm.note_sink(made, Sink::Address);
        let code = vm.known(permalink).unwrap_or_default().split("{{").skip(1);
        let names: Vec<_> =
            code.filter_map(|code| code.trim_start().split([' ', '.', '|', '}']).next()).collect();
        data::note_addresses(vm, own, &names);
    }
}

fn globals<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    vm.memo(&format!("eleventy:{}", site.home), |vm| {
        let added = registered(vm, site, &["addGlobalData"]);
        let added = vm.map_values(added, |vm, value| vm.lazy(move |vm| vm.made(value, &[])));
        let own = vm.object(&["eleventy", "pkg", "page"].map(|name| (name, Value::State)));
        let files = data::tree(vm, site, &Folders::of(site).data);
        vm.merged(&[own, files, added])
    })
}

/// A page's front matter over the data files of its folders and its own.
fn own_data<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
    vm.memo(&format!("eleventy data:{}", file.0), |vm| {
        let path = site.path(file);
        let named =
            |folder: &str| format!("{folder}{}", folder.rsplit('/').nth(1).unwrap_or_default());
        let mut stems: Vec<_> = folders_above(path).map(named).collect();
        stems.reverse();
        stems.push(format!("{}{}", folder_of(path), stem_of(path)));
        stems.dedup();
        let is_data = |(file, end): &(FileId, &str)| {
            end.starts_with("11tydata.") || site.project.language(*file).is_data()
        };
        let files = stems.iter().flat_map(|stem| site.files(&format!("{stem}.")).filter(is_data));
        let mut layers: Vec<_> = files.map(|(file, _)| data::value_of(vm, file)).collect();
        layers.push(data::front_matter(vm, file));
        cascade(vm, &layers)
    })
}

/// Later layers win, but objects are merged and lists are joined.
fn cascade<'a>(vm: &mut Evaluator<'a>, layers: &[Value<'a>]) -> Value<'a> {
    let (merged, layers) = (vm.merged(layers), vm.slice(layers));
    let mut shared = Vec::new();
    for name in layers
        .iter()
        .skip(1)
        .flat_map(|layer| vm.fields(*layer).known)
        .map(|(field, _)| field.name)
        .collect::<Vec<_>>()
    {
        let values: Vec<_> = layers.iter().filter_map(|layer| vm.get(*layer, name)).collect();
        if let [_, .., last] = values[..] {
            let values = vm.slice(&values);
            let value = vm.lazy(move |vm| match vm.force(last) {
                last if name != "tags" && !matches!(last, Value::List(_) | Value::Object(_)) => {
                    last
                }
                Value::Object(_) => cascade(vm, values),
                _ => vm.call_method(vm.list([]), "concat", values),
            });
            shared.push((name, value));
        }
    }
    vm.extended(merged, &shared)
}

/// The site's data may name a layout for all pages.
fn layouts<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Vec<Option<FileId>> {
    let layers = [globals(vm, site), own_data(vm, site, file)];
    data::layouts(vm, site, file, vm.merged(&layers))
}

/// All that a page's templates see.
fn scope<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
    vm.memo(&format!("eleventy scope:{}", file.0), |vm| {
        let own = own_data(vm, site, file);
        let mut layers = vec![globals(vm, site)];
        let layouts = layouts(vm, site, file);
        layers.extend(
            layouts.into_iter().rev().flatten().map(|layout| data::front_matter(vm, layout)),
        );
        layers.push(own);
        let all = cascade(vm, &layers);
        let all = vm.extended(all, &[("collections", vm.lazy(move |vm| collections(vm, site)))]);
        let all = paginated(vm, all);
        let computed = vm.member(all, "eleventyComputed");
        let computed =
            vm.map_values(computed, |vm, value| vm.lazy(move |vm| computed_value(vm, all, value)));
        vm.merged(&[all, computed])
    })
}

/// A function of the other data, or a template, of which only a lone path is followed.
fn computed_value<'a>(vm: &mut Evaluator<'a>, all: Value<'a>, value: Value<'a>) -> Value<'a> {
    let Some(template) = vm.known(value).filter(|text| data::has_tags(text)) else {
        return vm.made(value, &[all]);
    };
    let path =
        template.trim().strip_prefix("{{").and_then(|path| path.strip_suffix("}}")).map(str::trim);
    match path.filter(|path| !path.contains([' ', '{', '|', '['])) {
        Some(path) => vm.path(all, &path.split('.').collect::<Vec<_>>()),
        None => Value::UNKNOWN,
    }
}

/// Each page of a pagination has some of its items.
fn paginated<'a>(vm: &mut Evaluator<'a>, all: Value<'a>) -> Value<'a> {
    let [path, alias, size] =
        ["data", "alias", "size"].map(|name| vm.path(all, &["pagination", name]));
    let Some(path) = vm.known(path) else { return all };
    let items = vm.lazy(move |vm| match vm.path(all, &path.split('.').collect::<Vec<_>>()) {
        Value::Object(_) => vm.many(Value::State),
        list => lists::some(vm, list),
    });
    let own = if let Value::Number(1.0, _) = size {
        vm.lazy(move |vm| vm.index(items, Value::State))
    } else {
        items
    };
    let pagination = vm.extended(Value::State, &[("items", items)]);
    let alias = vm.known(alias).unwrap_or("%alias");
    vm.extended(all, &[("pagination", pagination), (alias, own)])
}

/// A tag's collection has its pages. Any other may have any page, or anything else.
fn collections<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    vm.memo(&format!("eleventy collections:{}", site.home), |vm| {
        let mut tagged: Vec<(&str, Vec<Value>)> = vec![("all", Vec::new())];
        for file in data::pages(site) {
            let own = own_data(vm, site, file);
            let content = vm.native(move |vm, _| {
                let variables = scope(vm, site, file);
                runtime::content_of(vm, file, variables)
            });
            let item = vm.extended(
                Value::State,
                &[("data", own), ("content", content), ("templateContent", content)],
            );
            let tags = vm.member(own, "tags");
            let tags = vm.call_method(vm.list([]), "concat", &[tags]);
            let tags: Vec<_> =
                vm.items(tags).iter().filter_map(|tag| vm.known(tag.value)).collect();
            for tag in tags.into_iter().chain(["all"]) {
                match tagged.iter_mut().find(|(known, _)| *known == tag) {
                    Some((_, items)) => items.push(item),
                    None => tagged.push((tag, vec![item])),
                }
            }
        }
        let any = vm.either(tagged[0].1.iter().copied().chain([Value::State]));
        let mut entries = vec![Entry::Wild(vm.many(any))];
        let added = registered(vm, site, &["addCollection"]);
        for (tag, items) in tagged {
            if vm.get(added, tag).is_none() {
                let list = vm.shuffled(vm.items_of(items));
                entries.push(Entry::field(tag, list));
            }
        }
        Value::Object(vm.slice(&entries))
    })
}

/// The entries of the navigation plugin below `parent`.
fn navigation<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, parent: Value<'a>) -> Value<'a> {
    let mut entries = Vec::new();
    for file in data::pages(site) {
        let own = own_data(vm, site, file);
        let entry = vm.path(own, &["eleventyNavigation"]);
        let [key, title, above] = ["key", "title", "parent"].map(|name| vm.member(entry, name));
        if matches!(entry, Value::Object(_)) && vm.equal(above, parent) != Some(false) {
            let title = vm.or_default(title, key);
            let children = vm.native(move |vm, _| navigation(vm, site, key));
            vm.note_sink(above, Sink::Lookup);
            entries.push(vm.extended(
                entry,
                &[("title", title), ("url", Value::State), ("children", children)],
            ));
        }
    }
    let order = vm.computed("order", 0);
    lists::sorted(vm, vm.list(entries), order)
}

/// What a template in a permalink computes is left open.
fn address<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Option<String> {
    let path = site.path(file).strip_prefix(&Folders::of(site).input)?;
    let (folder, stem) = (folder_of(path), stem_of(path).split('.').next().unwrap_or_default());
    let parent = folder.rsplit('/').nth(1).unwrap_or_default();
    let slug = data::undated(if stem == "index" { parent } else { stem });
    let own = own_data(vm, site, file);
    let computed = vm.path(own, &["eleventyComputed", "permalink"]);
    let permalink = vm.path(own, &["permalink"]);
    let permalink = vm.or_default(computed, permalink);
    let template = match permalink {
        Value::Bool(_) => return None,
        Value::Null => {
            return Some(data::address(&format!(
                "{folder}{}",
                if stem == parent { "" } else { stem }
            )));
        }
        _ => vm.known(permalink).filter(|template| !template.contains("{%")).unwrap_or("{{}}"),
    };
    let mut parts = template.split("{{");
    let mut address = parts.next().unwrap_or_default().to_owned();
    for (code, text) in parts.filter_map(|part| part.split_once("}}")) {
        match code.trim() {
            "page.fileSlug" => address += slug,
            "page.filePathStem" => address += &format!("{folder}{stem}"),
            _ => address.push(WILD),
        }
        address += text;
    }
    Some(data::address(&address))
}
