//! The page of the classic theme: a doc with its sidebar, a post, or a list that is made of them.

use super::routes::{Address, Shelf, documents_at, id_of, is_index};
use crate::eval::{Evaluator, Page, Value};
use crate::frameworks::content::config::Config;
use crate::frameworks::content::slugs;
use crate::frameworks::content::theme::{
    self, caption, element, first, html_caption, records, region,
};
use crate::frameworks::content::{collection, outline};
use crate::ir::FileId;
use crate::project::{App, folder_of};

/// The places that every page has.
pub(super) fn frame<'a>(vm: &mut Evaluator<'a>, app: App<'a>) -> Vec<Value<'a>> {
    let site = super::settings(vm, app);
    let settings = vm.member(site, "themeConfig");
    let columns = vm.path(settings, &["footer", "links"]);
    let columns = theme::each(vm, columns, |vm, column| {
        let links = vm.member(column, "items");
        let links = theme::each(vm, links, |vm, link| caption(vm, "li", link, &["label"]));
        let parts = [caption(vm, "div", column, &["title"]), element(vm, "ul", &[links])];
        element(vm, "div", &parts)
    });
    let links = vm.path(settings, &["footer", "links"]);
    let links = theme::each(vm, links, |vm, link| caption(vm, "a", link, &["label"]));
    let mut places = vec![
        caption(vm, ".navbar__title", settings, &["navbar", "title"]),
        records(vm, ".navbar__item,.navbar-sidebar", settings, &["navbar", "items"]),
        element(vm, "div.footer__links", &[columns, links]),
        html_caption(vm, ".footer__copyright", settings, &["footer", "copyright"]),
        html_caption(
            vm,
            ".theme-announcement-bar,.announcementBar_",
            settings,
            &["announcementBar", "content"],
        ),
    ];
    let url: Vec<_> = vm.world.url.unwrap_or_default().iter().map(String::as_str).collect();
    if let Some(locale) = Address::of(vm, app, &url).locale {
        for (selector, name) in [("nav", "navbar"), ("footer", "footer")] {
            let file = app.file(&format!("i18n/{locale}/docusaurus-theme-classic/{name}.json"));
            let messages = messages(vm, file);
            places.push(region(vm, selector, &messages));
        }
    }
    places
}

fn messages<'a>(vm: &mut Evaluator<'a>, file: Option<FileId>) -> Vec<Value<'a>> {
    let all = file.map_or(Value::Null, |file| collection::data(vm, file));
    vm.fields(all).known.iter().map(|(entry, _)| vm.member(entry.value, "message")).collect()
}

pub(super) fn page<'a>(vm: &mut Evaluator<'a>, app: App<'a>, address: &Address<'a>) -> Page<'a> {
    let is_blog = address.path.first() == Some(&"blog");
    let mut shelves = if is_blog { vec![address.blog(app)] } else { address.docs(vm, app) };
    let mut places = frame(vm, app);
    let mut labels = Vec::new();
    for shelf in &shelves {
        let mut menu = Menu {
            app,
            shelf,
            documents: shelf.documents(app),
            labels: &mut labels,
            places: &mut places,
            path: &address.path,
        };
        if is_blog { menu.add_blog(vm) } else { menu.add_sidebars(vm) }
    }
    let mut documents = documents_at(vm, app, &shelves, &address.path);
    if documents.is_empty() && !is_blog {
        shelves = vec![address.pages(app), address.blog(app)];
        documents = documents_at(vm, app, &shelves, &address.path);
    }
    // The list of posts, of which each page has some.
    if is_blog && documents.is_empty() {
        for (post, _) in shelves[0]
            .documents(app)
            .into_iter()
            .filter(|(post, _)| theme::matters(vm, *post))
            .collect::<Vec<_>>()
        {
            let (title, body) = (title(vm, post), theme::body(vm, Some(post)));
            let parts = [region(vm, "h2", &[title]), element(vm, "div.markdown", &[body])];
            places.push(region(vm, "article", &parts));
        }
    }
    for &document in &documents {
        add_document(vm, document, &mut places);
    }
    places.push(region(vm, ".pagination-nav__label,.breadcrumbs__link,.cardTitle_", &labels));
    theme::page(vm, &places, &documents)
}

fn add_document<'a>(vm: &mut Evaluator<'a>, document: FileId, places: &mut Vec<Value<'a>>) {
    let (data, body) = (theme::front_matter(vm, Some(document)), theme::body(vm, Some(document)));
    let heading = caption(vm, "h1", data, &["title"]);
    let has_own_heading = !matches!(outline::title(vm, document), Value::Null);
    let header = if has_own_heading { Value::Null } else { element(vm, "header", &[heading]) };
    let content = element(vm, "div.markdown,div#__blog-post-container", &[header, body]);
    let in_article = element(vm, "article", &[body]);
    let deepest = vm.member(data, "toc_max_heading_level");
    let deepest = theme::level(vm, deepest, 3);
    let contents = theme::contents(vm, Some(document), deepest);
    places.extend([
        content,
        in_article,
        caption(vm, "h1.title_", data, &["title"]),
        element(vm, "ul.table-of-contents", &[contents]),
    ]);
}

fn title<'a>(vm: &mut Evaluator<'a>, document: FileId) -> Value<'a> {
    let data = theme::front_matter(vm, Some(document));
    let titles = [vm.member(data, "title"), outline::title(vm, document)];
    first(vm, &titles)
}

/// The menus of one shelf, on their way into a page.
struct Menu<'m, 'a> {
    app: App<'a>,
    shelf: &'m Shelf,
    documents: Vec<(FileId, &'a str)>,
    path: &'m [&'a str],
    /// The labels that breadcrumbs, cards and the links to the next pages repeat.
    labels: &'m mut Vec<Value<'a>>,
    places: &'m mut Vec<Value<'a>>,
}

impl<'a> Menu<'_, 'a> {
    /// The data file `stem` of the shelf.
    fn data(&self, vm: &mut Evaluator<'a>, stem: &str) -> Value<'a> {
        let folders = self.shelf.translated.iter().filter(|_| !stem.ends_with("_category_"));
        let paths = folders
            .chain([&self.shelf.folder])
            .flat_map(|folder| ["json", "yml", "yaml"].map(|end| format!("{folder}{stem}.{end}")));
        let file = paths.into_iter().find_map(|path| self.app.project.find(&path));
        file.map_or(Value::Null, |file| collection::data(vm, file))
    }

    fn add_blog(&mut self, vm: &mut Evaluator<'a>) {
        let mut titles = Vec::new();
        let mut authors = vec![self.data(vm, "authors")];
        for &(post, _) in
            self.documents.iter().filter(|(post, _)| theme::matters(vm, *post)).collect::<Vec<_>>()
        {
            let data = theme::front_matter(vm, Some(post));
            let inline = vm.member(data, "authors");
            let inline =
                [vm.items(inline).iter().map(|item| item.value).collect(), vec![inline]].concat();
            // A plain text there is an author's key.
            authors.extend(
                inline.into_iter().filter(|author| matches!(vm.force(*author), Value::Object(_))),
            );
            titles.push(title(vm, post));
        }
        let (tags, authors) = (self.data(vm, "tags"), vm.list(authors));
        let tags: Vec<_> =
            vm.fields(tags).known.iter().map(|(tag, _)| vm.member(tag.value, "label")).collect();
        self.places.extend([
            region(vm, ".sidebarItemLink_", &titles),
            records(vm, ".avatar__intro", authors, &[]),
            region(vm, "a.tag_", &tags),
        ]);
        let config = Config::of(self.app, self.app.file(super::CONFIG));
        if let Some(own) = config.setting("blogSidebarTitle").and_then(|title| title.as_text()) {
            let title = Value::Text(vm.literal(own));
            self.places.push(region(vm, ".sidebarItemTitle_", &[title]));
        }
        self.labels.extend(titles);
    }

    fn add_sidebars(&mut self, vm: &mut Evaluator<'a>) {
        let name = match &self.shelf.version {
            Some(version) => format!("versioned_sidebars/version-{version}-sidebars.json"),
            None => "sidebars".to_owned(),
        };
        let sidebars = self.app.file(&name).and_then(|file| vm.export(file, "default"));
        let mut lists: Vec<_> = vm
            .fields(sidebars.unwrap_or(Value::Null))
            .known
            .iter()
            .map(|(sidebar, _)| sidebar.value)
            .collect();
        let mut views: Vec<_> = lists.drain(..).map(|items| self.items(vm, items)).collect();
        if views.is_empty() {
            views.push(self.generated(vm, ""));
        }
        let translations = self.shelf.translated.as_ref().and_then(|folder| {
            self.app.project.find(&format!("{}.json", folder.trim_end_matches('/')))
        });
        let translations = messages(vm, translations);
        if !translations.is_empty() {
            self.places.push(region(vm, ".menu__link", &translations));
        }
        self.labels.extend(translations);
        for items in views {
            self.places.push(element(vm, "ul.theme-doc-sidebar-menu", &[items]));
        }
    }

    /// A list of items, or an object that is short for categories by their labels.
    fn items(&mut self, vm: &mut Evaluator<'a>, items: Value<'a>) -> Value<'a> {
        if !matches!(vm.force(items), Value::Object(_)) {
            return theme::each(vm, items, |vm, item| self.item(vm, item));
        }
        let mut views = Vec::new();
        for (category, _) in vm.fields(items).known {
            let label = category.key.map_or(Value::Null, |key| Value::Text(vm.literal(key)));
            let inner = vm.nested(|vm| self.items(vm, category.value));
            views.push(self.entry(vm, label, inner));
        }
        vm.list(views)
    }

    fn item(&mut self, vm: &mut Evaluator<'a>, item: Value<'a>) -> Value<'a> {
        let [kind, label, folder] = ["type", "label", "dirName"].map(|name| vm.member(item, name));
        let id = vm.get(item, "id").unwrap_or(item);
        match (vm.known(kind), vm.known(id)) {
            (Some("autogenerated"), _) => {
                let folder = format!("{}/", vm.known(folder).unwrap_or_default());
                self.generated(vm, folder.trim_start_matches(['.', '/']))
            }
            (Some("category"), _) => {
                let items = vm.member(item, "items");
                let inner = self.items(vm, items);
                self.add_index(vm, item, label);
                self.entry(vm, label, inner)
            }
            (_, Some(id)) => {
                let is_named = |&&(file, path): &&(FileId, &'a str)| {
                    theme::matters(vm, file) && id_of(vm, file, path).join("/") == id
                };
                let document = self.documents.iter().find(is_named).map(|(file, _)| *file);
                let label = document.map_or(label, |document| self.label(vm, document, label));
                self.entry(vm, label, Value::Null)
            }
            (None, None) => self.items(vm, item),
            _ => self.entry(vm, label, Value::Null),
        }
    }

    /// The label of the link to `document`, for which the sidebar has `given` one or not.
    fn label(&mut self, vm: &mut Evaluator<'a>, document: FileId, given: Value<'a>) -> Value<'a> {
        let data = theme::front_matter(vm, Some(document));
        self.places.push(caption(vm, ".cardDescription_", data, &["description"]));
        self.labels.push(vm.member(data, "pagination_label"));
        let labels = [vm.member(data, "sidebar_label"), given, title(vm, document)];
        first(vm, &labels)
    }

    fn entry(&mut self, vm: &mut Evaluator<'a>, label: Value<'a>, inner: Value<'a>) -> Value<'a> {
        self.labels.push(label);
        let link = region(vm, "a", &[label]);
        let parts = [link, element(vm, "div", &[link]), element(vm, "ul", &[inner])];
        element(vm, "li", &parts)
    }

    /// The page that is generated for a category, if this may be it.
    fn add_index(&mut self, vm: &mut Evaluator<'a>, category: Value<'a>, label: Value<'a>) {
        let slug = vm.path(category, &["link", "slug"]);
        let own = vm.known(slug).map(str::to_owned).or_else(|| vm.known(label).map(slugs::github));
        if own
            .zip(self.path.last())
            .is_some_and(|(own, last)| own.trim_end_matches('/').rsplit('/').next() == Some(last))
        {
            let titles = [vm.path(category, &["link", "title"]), label];
            let title = first(vm, &titles);
            let parts =
                [region(vm, "h1", &[title]), caption(vm, "p", category, &["link", "description"])];
            self.places.push(element(vm, "header", &parts));
        }
    }

    /// The items for the documents and the folders in `folder`, in any order.
    fn generated(&mut self, vm: &mut Evaluator<'a>, folder: &str) -> Value<'a> {
        let (mut items, mut folders) = (vec![element(vm, "li", &[])], Vec::new());
        for (file, path) in self.documents.clone() {
            match path.strip_prefix(folder).map(|below| below.split_once('/')) {
                Some(Some((inner, _))) => folders.push(format!("{folder}{inner}/")),
                Some(None)
                    if theme::matters(vm, file)
                        && (folder.is_empty() || !is_index(&id_of(vm, file, path))) =>
                {
                    let label = self.label(vm, file, Value::Null);
                    items.push(self.entry(vm, label, Value::Null));
                }
                _ => {}
            }
        }
        folders.dedup();
        for folder in folders {
            let category = self.data(vm, &format!("{folder}_category_"));
            let is_own = |&&(file, path): &&(FileId, &'a str)| {
                folder_of(path) == folder
                    && theme::matters(vm, file)
                    && is_index(&id_of(vm, file, path))
            };
            let index = self.documents.iter().find(is_own).map(|(file, _)| *file);
            let labels = [
                vm.member(category, "label"),
                index.map_or(Value::Null, |index| self.label(vm, index, Value::Null)),
            ];
            let (label, inner) = (first(vm, &labels), self.generated(vm, &folder));
            self.add_index(vm, category, label);
            items.push(self.entry(vm, label, inner));
        }
        let any = vm.either(items);
        vm.many(any)
    }
}
