//! Hugo: its pages, their layouts and their addresses.

mod functions;
mod menus;
mod objects;

use super::runtime::{self, Call};
use super::{Renderer, Site, data, lists};
use crate::eval::{Evaluator, Value, WILD};
use crate::frameworks::content::markdown_page;
use crate::ir::FileId;
use crate::lower::template::{BLOCKS, DOT, TEXT};
use crate::project::{Project, folder_of, stem_of};
use crate::text::Syntax;
use crate::text::markdown::{Feature, Features};

pub(super) use functions::translate;

const CONFIGS: [&str; 13] = [
    "hugo.toml",
    "hugo.yaml",
    "hugo.yml",
    "hugo.json",
    "config/_default/hugo.toml",
    "config/_default/hugo.yaml",
    "config/_default/config.toml",
    "config/_default/config.yaml",
    "config/_default/config.yml",
    "config.toml",
    "config.yaml",
    "config.yml",
    "config.json",
];

pub(super) struct Hugo;

impl Renderer for Hugo {
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str> {
        let has =
            |home: &str, folder: &str| project.under(&format!("{home}{folder}")).next().is_some();
        // Other tools have a `config.toml` too, and Zola has its content beside `templates`.
        let is_site = |home: &&str| {
            has(home, "hugo.")
                || has(home, "config/_default/")
                || (["layouts/", "themes/", "archetypes/"].iter().any(|folder| has(home, folder))
                    && has(home, "content/")
                    && !has(home, "templates/"))
        };
        // A theme has settings of its own.
        data::folders_with(project, path, &CONFIGS).filter(is_site).last()
    }

    fn syntax(&self, site: Site, file: FileId) -> Option<Syntax> {
        let (path, text) = (site.path(file), site.text(file));
        if in_theme(path).starts_with("layouts/") {
            return Some(Syntax::Go);
        }
        let has_shortcodes = text.contains("{{<") || text.contains("{{%");
        (path.starts_with("content") && (has_shortcodes || data::is_html(path)))
            .then_some(Syntax::Shortcodes)
    }

    fn markdown(&self) -> Option<Features> {
        Some(Features::PLAIN.and(&[
            Feature::Templated,
            Feature::HeadingIds,
            Feature::Addresses,
            Feature::WwwAddresses,
            Feature::SmartPunctuation,
        ]))
    }

    fn is_page(&self, site: Site, file: FileId) -> bool {
        let path = site.path(file);
        path.starts_with("content") && data::is_document(path)
    }

    fn is_output(&self, site: Site, path: &str) -> bool {
        path.starts_with("public/")
            || in_theme(path).starts_with("archetypes/")
            || (in_theme(path).starts_with("exampleSite/") && path.starts_with("themes/"))
            || data::is_below_setting(site, &CONFIGS, "publishDir", path)
    }

    fn find(&self, site: Site, kind: &str, name: &str, _from: FileId) -> Vec<FileId> {
        let (name, quoted) =
            (name.strip_suffix(".html").unwrap_or(name), format!("define \"{name}\""));
        let found = match kind {
            "block" => site.templates().find(|file| site.text(*file).contains(&quoted)),
            "shortcode" => {
                layout(site, &[format!("_shortcodes/{name}"), format!("shortcodes/{name}")])
            }
            _ => layout(site, &[format!("_partials/{name}"), format!("partials/{name}")]),
        };
        found.into_iter().collect()
    }

    fn route<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let language = objects::language(vm, site);
        let url = if url.first().is_some_and(|first| first == language) { &url[1..] } else { url };
        let url = if let [list @ .., page, _] = url
            && page == "page"
        {
            list
        } else {
            url
        };
        let pages = objects::pages(vm, site);
        let mut addresses: Vec<_> =
            pages.iter().map(|page| (page.file, address(vm, site, page))).collect();
        // A list needs no file. Its layout stands for it, and takes the section from the URL.
        for section in pages.iter().map(Page::section).chain([""]) {
            if addresses.iter().all(|(_, address)| address != section) {
                let page = Page::list(section);
                addresses.extend(
                    layout(site, &page.layouts("", "")).map(|file| (file, section.to_owned())),
                );
            }
        }
        Some(data::pages_at(&addresses, url))
    }

    fn variables<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
        let watched = data::any_page(vm, site, |vm, site, file| {
            objects::page(vm, site, Page::of(site, file))
        });
        let other = objects::other_page(vm, site);
        let page = vm.each(watched, |_, page| if let Value::State = page { other } else { page });
        context(vm, page)
    }

    fn page<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
        let page = if site.is_page(file) {
            Page::of(site, file)
        } else {
            let (language, url) = (objects::language(vm, site), vm.world.url.unwrap_or_default());
            Page::list(url.iter().find(|name| *name != language).map_or("", |name| name))
        };
        let own = objects::params(vm, page);
        let [kind, name] = ["type", "layout"].map(|name| {
            let value = lists::field(vm, own, name);
            vm.known(value).unwrap_or_default()
        });
        let object = objects::page(vm, site, page);
        let (names, variables) = (page.layouts(kind, name), context(vm, object));
        let Some(template) = layout(site, &names) else {
            let content = runtime::content_of(vm, file, variables);
            return if site.is_template(file) {
                runtime::wrapped(vm, content)
            } else {
                markdown_page(vm, file)
            };
        };
        let Some(blocks) =
            vm.export(template, BLOCKS).filter(|_| starts_with_define(site.text(template)))
        else {
            return runtime::text_of(vm, template, variables);
        };
        let special = names.iter().map(|name| format!("{name}-baseof"));
        let bases: Vec<_> =
            special.chain(names.iter().map(|name| format!("{}baseof", folder_of(name)))).collect();
        match layout(site, &bases).or_else(|| layout(site, &["_default/baseof".to_owned()])) {
            Some(base) => {
                let rendered = runtime::render(vm, base, variables, vm.list([blocks]));
                vm.member(rendered, TEXT)
            }
            None => runtime::blocks_anywhere(vm, vm.list([blocks]), variables),
        }
    }

    fn helper<'a>(&self, vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
        functions::call(vm, call)
    }

    fn shares(&self, site: Site, file: FileId) -> bool {
        site.project.language(file).is_data() || site.is_page(file)
    }

    fn note_uses<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) {
        if site.is_page(file) {
            let page = Page::of(site, file);
            let own = objects::params(vm, page);
            data::note_addresses(
                vm,
                own,
                &["url", "slug", "tags", "categories", "series", "type", "layout"],
            );
            let pattern = permalink(vm, site, &page).unwrap_or_default();
            let has_slug = vm.get(own, "slug").is_some();
            if pattern.contains(":title")
                || (pattern.split('/').any(|name| name == ":slug") && !has_slug)
            {
                data::note_addresses(vm, own, &["title"]);
            }
        }
    }
}

/// A page, which has no file if it is a list that Hugo makes by itself.
#[derive(Clone, Copy)]
struct Page<'p> {
    file: FileId,
    has_file: bool,
    /// Below the folder of content, without `index`, a language or an extension.
    path: &'p str,
    is_list: bool,
}

impl<'p> Page<'p> {
    fn of(site: Site<'p>, file: FileId) -> Self {
        let below = objects::below_content(site, file);
        let name = stem_of(below);
        let name = name
            .rsplit_once('.')
            .filter(|(_, end)| crate::project::is_language_tag(end))
            .map_or(name, |(name, _)| name);
        let folder = folder_of(below);
        let path = if matches!(name, "index" | "_index") {
            folder.trim_end_matches('/')
        } else {
            &below[..folder.len() + name.len()]
        };
        Self { file, has_file: true, path, is_list: name == "_index" || path.is_empty() }
    }

    fn list(path: &'p str) -> Self {
        Self { file: FileId::default(), has_file: false, path, is_list: true }
    }

    fn section(&self) -> &'p str {
        self.path
            .split_once('/')
            .map_or(if self.is_list { self.path } else { "" }, |(first, _)| first)
    }

    /// The names of its layouts in the order in which Hugo tries them, before and since 0.146.
    fn layouts(&self, kind: &str, own: &str) -> Vec<String> {
        let section = self.section();
        let names: &[&str] = match (self.is_list, self.path) {
            (true, "") => &[own, "index", "home", "list", "all"],
            (true, _) => &[own, section, "section", "list", "all"],
            _ => &[own, "page", "single", "all"],
        };
        let first = [kind, section, if self.is_list { "section" } else { "page" }]
            .into_iter()
            .find(|name| !name.is_empty());
        let first = format!("{}/", first.unwrap_or_default());
        let folders: &[&str] = match (self.is_list, self.path) {
            (true, "") if kind.is_empty() => &["", "_default/"],
            (true, _) => &[&first, "section/", "_default/", ""],
            _ => &[&first, "_default/", ""],
        };
        let named = names.iter().filter(|name| !name.is_empty());
        folders
            .iter()
            .flat_map(|folder| named.clone().map(move |name| format!("{folder}{name}")))
            .collect()
    }
}

/// A path inside its theme, or as it is.
fn in_theme(path: &str) -> &str {
    path.strip_prefix("themes/")
        .and_then(|path| path.split_once('/'))
        .map_or(path, |(_, inside)| inside)
}

/// The folders that are laid over one another: the site's own, and then each theme's.
fn layers(site: Site) -> Vec<String> {
    let mut themes: Vec<_> =
        site.files("themes/").filter_map(|(_, path)| Some(path.split_once('/')?.0)).collect();
    themes.dedup();
    let settings = CONFIGS.iter().filter_map(|name| site.file(name));
    let settings: Vec<_> = settings.map(|file| site.text(file)).collect();
    let is_named = |theme: &&str| settings.iter().any(|text| text.contains(theme));
    if themes.iter().any(is_named) {
        themes.retain(is_named);
    }
    [String::new()]
        .into_iter()
        .chain(themes.into_iter().map(|theme| format!("themes/{theme}/")))
        .collect()
}

/// The first of `names` that the site or a theme has among its layouts.
fn layout(site: Site, names: &[String]) -> Option<FileId> {
    let layers = layers(site);
    names.iter().find_map(|name| {
        layers.iter().find_map(|layer| site.file(&format!("{layer}layouts/{name}.html")))
    })
}

/// Only such a layout is put into the base template.
fn starts_with_define(mut text: &str) -> bool {
    loop {
        let Some(action) = text.trim_start_matches('\u{feff}').trim_start().strip_prefix("{{")
        else {
            return false;
        };
        let action = action.trim_start_matches(['-', ' ']);
        match action
            .strip_prefix("/*")
            .and_then(|comment| comment.split_once("*/")?.1.split_once("}}"))
        {
            Some((_, after)) => text = after,
            None => return action.starts_with("define"),
        }
    }
}

fn context<'a>(vm: &Evaluator<'a>, value: Value<'a>) -> Value<'a> {
    vm.object(&[(DOT, value), ("$", value)])
}

/// The pattern that the site has for the addresses in a page's section.
fn permalink<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, page: &Page<'a>) -> Option<&'a str> {
    let patterns = objects::setting(vm, site, "permalinks");
    let of_pages =
        vm.get(patterns, "page").filter(|nested| matches!(vm.force(*nested), Value::Object(_)));
    let pattern = vm.member(of_pages.unwrap_or(patterns), page.section());
    vm.known(pattern).filter(|_| !page.is_list)
}

fn address<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, page: &Page<'a>) -> String {
    let own = objects::params(vm, *page);
    let [url, slug, title] = ["url", "slug", "title"].map(|name| {
        let value = lists::field(vm, own, name);
        vm.known(value)
    });
    let (folder, name) = page.path.split_at(folder_of(page.path).len());
    let title: String = title
        .unwrap_or_default()
        .chars()
        .filter(|char| char.is_alphanumeric() || " -._".contains(*char))
        .collect();
    let token = |token: &str| match token.strip_prefix(':') {
        Some("slug") => slug.unwrap_or(&title).to_owned(),
        Some("title") => title.clone(),
        Some("filename" | "contentbasename") => name.to_owned(),
        Some("slugorfilename" | "slugorcontentbasename") => slug.unwrap_or(name).to_owned(),
        _ if token.contains(':') => WILD.to_string(),
        _ => token.to_owned(),
    };
    data::address(&match (url, permalink(vm, site, page)) {
        (Some(url), _) => url.to_owned(),
        (_, Some(pattern)) => pattern.split('/').map(token).collect::<Vec<_>>().join("/"),
        _ => format!("{folder}{}", slug.unwrap_or(name)),
    })
}
