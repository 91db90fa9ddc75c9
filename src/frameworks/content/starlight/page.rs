//! Starlight's page: its title, its sidebar and the other places around a document.

use super::DOCS;
use crate::eval::{Evaluator, Page, Value};
use crate::frameworks::content::collection;
use crate::frameworks::content::paths::{closest, documents_in, is_at, route};
use crate::frameworks::content::theme::{self, caption, element, first, html_caption, region};
use crate::ir::FileId;
use crate::project::App;

pub(super) struct Site<'a> {
    options: Value<'a>,
    /// The project's own words for the theme's texts, in the page's language.
    messages: Value<'a>,
    documents: Vec<(FileId, Vec<&'a str>)>,
    /// The folder of the page's language, and then that of the language that it falls back to.
    locales: [Option<&'a str>; 2],
    language: &'a str,
    /// The labels of the sidebar's links, which the links to the next pages repeat.
    labels: Vec<Value<'a>>,
}

impl<'a> Site<'a> {
    pub fn new(vm: &mut Evaluator<'a>, app: App<'a>, url: &[&'a str]) -> Self {
        let options = super::options(vm, app);
        let locales = vm.member(options, "locales");
        let locales = vm.fields(locales);
        let default = vm.member(options, "defaultLocale");
        let default = vm.known(default).filter(|name| *name != "root");
        // A base path may stand before the language.
        let locale = url.iter().take(2).copied().find(|name| locales.has(name)).or(default);
        let language = vm.path(options, &["locales", locale.unwrap_or("root"), "lang"]);
        let language = vm.known(language).or(locale).unwrap_or("en");
        let mut documents = Vec::new();
        for (file, path) in documents_in(app, &format!("{}{DOCS}", app.folder)) {
            let data = theme::front_matter(vm, theme::matters(vm, file).then_some(file));
            let slug = vm.member(data, "slug");
            documents.push((file, route(vm.known(slug).unwrap_or(path))));
        }
        let messages =
            ["json", "yml", "yaml"].map(|end| format!("src/content/i18n/{language}.{end}"));
        let messages = messages.iter().find_map(|path| app.file(path));
        let messages = messages.map_or(Value::Null, |file| collection::data(vm, file));
        Self {
            options,
            messages,
            documents,
            locales: [locale, default],
            language,
            labels: Vec::new(),
        }
    }

    /// The document at `url`.
    pub fn document(&self, url: &[&str]) -> Option<FileId> {
        let start = url.iter().take(2).position(|name| Some(*name) == self.locales[0]);
        match start {
            Some(start) => self.translated(&url[start + 1..]),
            None => closest(&self.documents, url).pop(),
        }
    }

    /// The document with this slug, in the page's language if there is one.
    fn translated(&self, slug: &[&str]) -> Option<FileId> {
        self.locales.iter().find_map(|locale| {
            let wanted = [locale.as_slice(), slug].concat();
            self.documents.iter().find(|(_, route)| is_at(route, &wanted)).map(|(file, _)| *file)
        })
    }

    pub fn page(
        mut self,
        vm: &mut Evaluator<'a>,
        document: Option<FileId>,
        data: Value<'a>,
        body: Value<'a>,
    ) -> Page<'a> {
        let title = vm.member(self.options, "title");
        let title = self.in_language(vm, title);
        let [own, hero] = [&["title"][..], &["hero", "title"]].map(|names| vm.path(data, names));
        let (hero, has_hero) = (first(vm, &[hero, own]), vm.get(data, "hero").is_some());
        let heading = if has_hero { vm.html(hero) } else { own };
        let (sidebar, labels) = (self.sidebar(vm), std::mem::take(&mut self.labels));
        let neighbours = ["prev", "next"].map(|name| {
            let link = [vm.path(data, &[name, "label"]), vm.member(data, name)];
            first(vm, &link)
        });
        let places = [
            element(vm, "div.sl-markdown-content", &[body]),
            region(vm, "h1#_top", &[heading]),
            region(vm, ".site-title", &[title]),
            region(vm, "nav.sidebar,#starlight__sidebar", &[sidebar]),
            region(vm, ".link-title", &[&labels[..], &neighbours].concat()),
            self.contents(vm, document, data),
            hero_of(vm, data),
            html_caption(vm, ".sl-banner", data, &["banner", "content"]),
            theme::records(vm, ".social-icons", self.options, &["social"]),
            theme::records(vm, "starlight-lang-select", self.options, &["locales"]),
        ];
        let messages = vm.fields(self.messages).known.into_iter().map(|(message, _)| message.value);
        let places: Vec<_> = places.into_iter().chain(messages).collect();
        theme::page(vm, &places, document.as_slice())
    }

    /// A text that may be given for each language.
    fn in_language(&self, vm: &mut Evaluator<'a>, text: Value<'a>) -> Value<'a> {
        if let Value::Object(_) = vm.force(text) { vm.member(text, self.language) } else { text }
    }

    fn contents(
        &self,
        vm: &mut Evaluator<'a>,
        document: Option<FileId>,
        data: Value<'a>,
    ) -> Value<'a> {
        let levels = [data, self.options]
            .map(|owner| vm.path(owner, &["tableOfContents", "maxHeadingLevel"]));
        let deepest = first(vm, &levels);
        let deepest = theme::level(vm, deepest, 3);
        let items = [element(vm, "li", &[]), theme::contents(vm, document, deepest)];
        let list = element(vm, "ul", &items);
        region(vm, "starlight-toc,mobile-starlight-toc", &[list])
    }

    fn sidebar(&mut self, vm: &mut Evaluator<'a>) -> Value<'a> {
        let items = match vm.get(self.options, "sidebar") {
            Some(items) => self.items(vm, items),
            None => self.generated(vm, &[]),
        };
        element(vm, "ul.top-level", &[items])
    }

    fn items(&mut self, vm: &mut Evaluator<'a>, items: Value<'a>) -> Value<'a> {
        theme::each(vm, items, |vm, item| self.item(vm, item))
    }

    fn item(&mut self, vm: &mut Evaluator<'a>, item: Value<'a>) -> Value<'a> {
        let slug = vm.get(item, "slug").unwrap_or(item);
        let document = vm.known(slug).and_then(|slug| self.translated(&route(slug)));
        let (title, badge) = self.link_to(vm, document);
        let labels =
            [vm.path(item, &["translations", self.language]), vm.member(item, "label"), title];
        let badges = [vm.member(item, "badge"), badge];
        let (label, badge) = (first(vm, &labels), first(vm, &badges));
        let folder = vm.path(item, &["autogenerate", "directory"]);
        let inner = match (vm.known(folder), vm.get(item, "items")) {
            (Some(folder), _) => self.generated(vm, &route(folder)),
            (None, Some(items)) => self.items(vm, items),
            (None, None) => return self.link(vm, label, badge),
        };
        if let Value::Null = vm.force(label) { inner } else { self.group(vm, label, badge, inner) }
    }

    /// The label and the badge that a document asks for.
    fn link_to(&self, vm: &mut Evaluator<'a>, document: Option<FileId>) -> (Value<'a>, Value<'a>) {
        let data = theme::front_matter(vm, document.filter(|file| theme::matters(vm, *file)));
        let labels = [vm.path(data, &["sidebar", "label"]), vm.member(data, "title")];
        (first(vm, &labels), vm.path(data, &["sidebar", "badge"]))
    }

    fn texts(&self, vm: &mut Evaluator<'a>, label: Value<'a>, badge: Value<'a>) -> Value<'a> {
        let text = vm.get(badge, "text").unwrap_or(badge);
        let text = self.in_language(vm, text);
        let badge = region(vm, ".sl-badge", &[text]);
        theme::anywhere(vm, &[label, badge])
    }

    fn link(&mut self, vm: &mut Evaluator<'a>, label: Value<'a>, badge: Value<'a>) -> Value<'a> {
        self.labels.push(label);
        let texts = self.texts(vm, label, badge);
        let link = element(vm, "a", &[texts]);
        element(vm, "li", &[link])
    }

    fn group(
        &self,
        vm: &mut Evaluator<'a>,
        label: Value<'a>,
        badge: Value<'a>,
        items: Value<'a>,
    ) -> Value<'a> {
        let texts = self.texts(vm, label, badge);
        let parts = [element(vm, "summary", &[texts]), element(vm, "ul", &[items])];
        let details = element(vm, "details", &parts);
        element(vm, "li", &[details])
    }

    /// The items for the documents and the folders in `folder`, in any order.
    fn generated(&mut self, vm: &mut Evaluator<'a>, folder: &[&'a str]) -> Value<'a> {
        let mut slugs = Vec::new();
        for (_, route) in self.documents.iter().filter(|(file, _)| theme::matters(vm, *file)) {
            let own =
                self.locales.iter().flatten().find_map(|locale| route.strip_prefix(&[*locale]));
            let slug = own.unwrap_or(route);
            slugs.extend(
                slug.get(..folder.len())
                    .is_some_and(|top| is_at(top, folder))
                    .then(|| slug.to_vec()),
            );
        }
        let mut names: Vec<_> = slugs.iter().map(|slug| slug.get(folder.len()).copied()).collect();
        names.sort_unstable();
        names.dedup();
        let mut items = vec![element(vm, "li", &[])];
        for name in names {
            let slug = [folder, name.as_slice()].concat();
            let (label, badge) = self.link_to(vm, self.translated(&slug));
            items.push(self.link(vm, label, badge));
            // Where it is a folder, its index is a link inside it.
            if let Some(name) = name {
                let (label, inner) = (vm.computed(name, 0), self.generated(vm, &slug));
                items.push(self.group(vm, label, Value::Null, inner));
            }
        }
        let any = vm.either(items);
        vm.many(any)
    }
}

fn hero_of<'a>(vm: &mut Evaluator<'a>, data: Value<'a>) -> Value<'a> {
    let actions = vm.path(data, &["hero", "actions"]);
    let actions = theme::each(vm, actions, |vm, action| caption(vm, "a", action, &["text"]));
    let parts =
        [html_caption(vm, ".tagline", data, &["hero", "tagline"]), element(vm, "div", &[actions])];
    region(vm, ".hero", &parts)
}
