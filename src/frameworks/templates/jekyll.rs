//! Jekyll.

use super::runtime::{self, Call};
use super::{Renderer, Site, data, filters};
use crate::eval::{Entry, Evaluator, Value, WILD};
use crate::frameworks::content::markdown_page;
use crate::ir::FileId;
use crate::project::{Project, folder_of, stem_of};
use crate::text::Syntax;
use crate::text::markdown::{Feature, Features};

const CONFIGS: [&str; 3] = ["_config.yml", "_config.yaml", "_config.toml"];

pub(super) struct Jekyll;

impl Renderer for Jekyll {
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str> {
        let home = data::folders_with(project, path, &CONFIGS).next()?;
        // Hexo's settings have the same name.
        (!project.find(path).is_some_and(|file| project.depends_on(file, "hexo"))).then_some(home)
    }

    fn syntax(&self, site: Site, file: FileId) -> Option<Syntax> {
        let path = site.path(file);
        let is_read = is_part(path) || data::has_front_matter(site, file);
        let is_plain =
            data::is_markdown(path) && !is_part(path) && !data::has_tags(site.text(file));
        (is_read && !is_plain).then_some(Syntax::Liquid)
    }

    fn markdown(&self) -> Option<Features> {
        Some(Features::PLAIN.and(&[
            Feature::Templated,
            Feature::Attributes,
            Feature::HeadingIds,
            Feature::BareTables,
            Feature::SmartPunctuation,
        ]))
    }

    fn is_page(&self, site: Site, file: FileId) -> bool {
        let path = site.path(file);
        data::is_document(path) && !is_part(path) && data::has_front_matter(site, file)
    }

    fn is_output(&self, site: Site, path: &str) -> bool {
        data::is_below_setting(site, &CONFIGS, "destination", path)
    }

    fn find(&self, site: Site, kind: &str, name: &str, from: FileId) -> Vec<FileId> {
        let found = match kind {
            "layout" => site.files(&format!("_layouts/{name}.")).next().map(|(file, _)| file),
            "relative" => site.file(&format!("{}{name}", folder_of(site.path(from)))),
            _ => site.file(&format!("_includes/{name}")),
        };
        found.into_iter().collect()
    }

    fn route<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let config = config(vm, site);
        let base = vm.member(config, "baseurl");
        let base: Vec<_> =
            vm.known(base).unwrap_or_default().split('/').filter(|name| !name.is_empty()).collect();
        let is_below =
            url.len() >= base.len() && url.iter().zip(&base).all(|(name, own)| name == own);
        let addresses: Vec<_> =
            data::pages(site).map(|file| (file, address(vm, site, file))).collect();
        Some(data::pages_at(&addresses, if is_below { &url[base.len()..] } else { url }))
    }

    fn variables<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
        let page = data::any_page(vm, site, page_object);
        scope(vm, site, page)
    }

    fn page<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
        let page = page_object(vm, site, file);
        let (variables, layouts) = (scope(vm, site, page), data::layouts(vm, site, file, page));
        if layouts.first().is_none_or(Option::is_none)
            && !site.is_template(file)
            && site.files("_layouts/").next().is_none()
        {
            return markdown_page(vm, file);
        }
        let content =
            runtime::content_of(vm, file, vm.extended(variables, &[("include", Value::Null)]));
        let mut inner = Value::Null;
        data::laid_out(vm, content, &layouts, |vm, layout| {
            let own = data::front_matter(vm, layout);
            inner = vm.merged(&[own, inner]);
            vm.extended(variables, &[("layout", inner)])
        })
    }

    fn helper<'a>(&self, vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
        match call.name {
            "%seo" => Some(seo(vm, call.at(0))),
            "%tag:feed_meta" => Some(vm.computed("<link>", 0)),
            _ => None,
        }
    }

    fn shares(&self, site: Site, file: FileId) -> bool {
        let path = site.path(file);
        CONFIGS.contains(&path)
            || path.starts_with("_data/")
            || (data::is_document(path) && data::has_front_matter(site, file))
    }

    fn note_uses<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) {
        if data::is_document(site.path(file)) {
            let own = data::front_matter(vm, file);
            data::note_addresses(
                vm,
                own,
                &["permalink", "slug", "category", "categories", "layout"],
            );
        }
    }
}

/// What jekyll-seo-tag puts into the head. It reads each text as Markdown.
fn seo<'a>(vm: &mut Evaluator<'a>, scope: Value<'a>) -> Value<'a> {
    let is_plain = |text: &str| {
        !text.contains(['*', '_', '`', '[', '<', '&', '\\', '"', '\'', '|', '#', '~'])
            && !["--", "...", ">>"].iter().any(|marks| text.contains(marks))
    };
    let [own, name, tagline, about, general] = [
        ["page", "title"],
        ["site", "title"],
        ["site", "tagline"],
        ["page", "description"],
        ["site", "description"],
    ]
    .map(|path| {
        let text = vm.path(scope, &path);
        let text = filters::kept(vm, text, is_plain);
        runtime::escaped(vm, text)
    });
    let bar = vm.computed(" | ", 0);
    let motto = vm.either([tagline, general]);
    let title = match (own, vm.equal(own, name)) {
        (Value::Null, _) | (_, Some(true)) => vm.either([name, vm.concat([name, bar, motto])]),
        _ => vm.either([own, vm.concat([own, bar, name])]),
    };
    let excerpt = vm.path(scope, &["page", "collection"]);
    let fallback = if let Value::Null = excerpt { general } else { Value::State };
    let description = vm.or_default(about, fallback);
    let [open, between, close] =
        ["<title>", "</title><meta name=\"description\" content=\"", "\">"]
            .map(|markup| vm.computed(markup, 0));
    vm.concat([open, title, between, description, close])
}

fn is_part(path: &str) -> bool {
    path.starts_with("_layouts/") || path.starts_with("_includes/")
}

fn config<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    CONFIGS
        .iter()
        .find_map(|name| site.file(name))
        .map_or(Value::Null, |file| data::value_of(vm, file))
}

/// The collection that a page is in, such as `posts`.
fn collection(path: &str) -> Option<&str> {
    folder_of(path)
        .split('/')
        .find_map(|folder| folder.strip_prefix('_'))
        .map(|name| if name == "drafts" { "posts" } else { name })
}

/// An include can set any variable for its caller, so the others are unknown.
fn scope<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, page: Value<'a>) -> Value<'a> {
    let object = vm.memo(&format!("jekyll:{}", site.home), |vm| site_object(vm, site));
    let posts = vm.lazy(move |vm| vm.member(object, "posts"));
    let paginator = vm.extended(Value::State, &[("posts", posts)]);
    vm.extended(Value::State, &[("site", object), ("page", page), ("paginator", paginator)])
}

fn site_object<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    let config = config(vm, site);
    let declared = vm.member(config, "collections");
    let mut names = vec!["posts"];
    names.extend(vm.fields(declared).known.iter().map(|(field, _)| field.name));
    let items = vm.items(declared);
    names.extend(items.iter().filter_map(|item| vm.known(item.value)));

    let pages: &[FileId] = vm.slice(&data::pages(site).collect::<Vec<_>>());
    let names = vm.slice(&names);
    let listed = |vm: &mut Evaluator<'a>, wanted: Option<&'a str>| {
        vm.lazy(move |vm| {
            let own =
                |file: &FileId| collection(site.path(*file)).filter(|name| names.contains(name));
            let objects: Vec<_> = pages
                .iter()
                .filter(|file| own(file) == wanted)
                .map(|file| page_object(vm, site, *file))
                .collect();
            vm.shuffled(vm.items_of(objects))
        })
    };
    let mut fields: Vec<_> = names.iter().map(|name| (*name, listed(vm, Some(name)))).collect();
    let groups = Value::Object(vm.slice(&[Entry::Wild(fields[0].1)]));
    fields.extend([("related_posts", fields[0].1), ("tags", groups), ("categories", groups)]);
    fields.extend(["pages", "html_pages"].map(|name| (name, listed(vm, None))));
    fields.extend(
        ["time", "github", "static_files", "documents", "collections", "url"]
            .map(|name| (name, Value::State)),
    );
    fields.push(("data", vm.lazy(move |vm| data::tree(vm, site, "_data/"))));
    // A plugin, or a second file after `--config`, may set any other.
    vm.extended(vm.merged(&[Value::State, config]), &fields)
}

/// A page's front matter, over the defaults for its path and what Jekyll works out.
fn page_object<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
    vm.memo(&format!("jekyll page:{}", file.0), |vm| {
        let path = site.path(file);
        let mut made = vec![
            ("path", vm.computed(path, 0)),
            ("name", vm.computed(&path[folder_of(path).len()..], 0)),
        ];
        made.extend(["url", "dir"].map(|name| (name, Value::State)));
        if let Some(name) = collection(path) {
            made.extend(
                ["date", "id", "next", "previous", "slug", "categories"]
                    .map(|name| (name, Value::State)),
            );
            made.push(("collection", vm.computed(name, 0)));
            made.extend((name == "posts").then_some(("title", Value::State)));
        }
        let content = vm.native(move |vm, _| {
            let page = page_object(vm, site, file);
            let variables = scope(vm, site, page);
            runtime::content_of(vm, file, variables)
        });
        let start = runtime::excerpt(vm, vm.lazy(move |vm| vm.call(content, &[])));
        made.extend([("content", content), ("excerpt", vm.constant(start))]);
        let layers = [vm.object(&made), defaults(vm, site, path), data::front_matter(vm, file)];
        vm.merged(&layers)
    })
}

fn defaults<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, path: &str) -> Value<'a> {
    let config = config(vm, site);
    let declared = vm.member(config, "defaults");
    let mut fitting = Vec::new();
    for default in vm.items(declared) {
        let [folder, kind] = ["path", "type"].map(|name| {
            let value = vm.path(default.value, &["scope", name]);
            vm.known(value)
        });
        let folder = folder.unwrap_or_default().trim_matches(['/', '.']);
        let is_below =
            crate::eval::fits(&format!("{folder}*").replace('*', &WILD.to_string()), path);
        let own = collection(path).filter(|name| *name != "pages").unwrap_or("pages");
        if is_below && kind.is_none_or(|kind| kind == own) {
            fitting.push(((folder.len(), kind.is_some()), vm.member(default.value, "values")));
        }
    }
    fitting.sort_by_key(|(closeness, _)| *closeness);
    vm.merged(&fitting.into_iter().map(|(_, values)| values).collect::<Vec<_>>())
}

/// Dates and categories are left open: in a collection, the last name tells the pages apart.
fn address<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> String {
    let (path, page) = (site.path(file), page_object(vm, site, file));
    let [permalink, slug] = ["permalink", "slug"].map(|name| {
        let value = vm.member(page, name);
        vm.known(value)
    });
    let name = slug.unwrap_or(data::undated(stem_of(path)));
    match permalink {
        Some(permalink) if !permalink.contains(':') => data::address(permalink),
        None if collection(path).is_none() => {
            data::address(&format!("{}{}", folder_of(path), stem_of(path)))
        }
        _ if name == "index" => format!(
            "{WILD}{}",
            data::address(
                folder_of(path).rsplit('/').nth(1).unwrap_or_default().trim_start_matches('_')
            )
        ),
        _ => format!("{WILD}{}", data::address(name)),
    }
}
