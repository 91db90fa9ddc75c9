//! The page of VitePress's default theme. It shows most of its settings as HTML.

use crate::eval::{Evaluator, Page, Value};
use crate::frameworks::content::paths::route;
use crate::frameworks::content::theme::{
    self, caption, element, first, html_caption, records, region,
};
use crate::ir::FileId;

/// The places that each show one setting of the theme.
const CAPTIONS: [(&str, &[&str]); 9] = [
    (".edit-link", &["editLink", "text"]),
    (".outline-title,.VPLocalNavOutlineDropdown", &["outline", "label"]),
    (".outline-title,.VPLocalNavOutlineDropdown", &["outlineTitle"]),
    (".VPLastUpdated", &["lastUpdated", "text"]),
    (".VPLastUpdated", &["lastUpdatedText"]),
    (".menu-text", &["sidebarMenuLabel"]),
    (".VPLocalNavOutlineDropdown", &["returnToTopLabel"]),
    (".VPSkipLink", &["skipToContentLabel"]),
    (".appearance", &["darkModeSwitchLabel"]),
];

pub(super) fn page<'a>(
    vm: &mut Evaluator<'a>,
    site: Value<'a>,
    url: &[&'a str],
    document: Option<FileId>,
) -> Page<'a> {
    let locales = vm.member(site, "locales");
    let locale = url.first().copied().filter(|name| vm.get(locales, name).is_some());
    let locale = locale.unwrap_or("root");
    let owners = [site, vm.member(locales, locale)];
    let themes = owners.map(|owner| vm.member(owner, "themeConfig"));
    let (site, settings) = (vm.merged(&owners), vm.merged(&themes));
    let (data, body) = (theme::front_matter(vm, document), theme::body(vm, document));

    let titles = [vm.member(settings, "siteTitle"), vm.member(site, "title")];
    let title = first(vm, &titles);
    let mut labels = Vec::new();
    let sidebar = sidebar(vm, settings, url, &mut labels);
    for name in ["prev", "next"] {
        let own = [vm.path(data, &[name, "text"]), vm.member(data, name)];
        let own = first(vm, &own);
        labels.push(vm.html(own));
    }
    let pager = [region(vm, ".title", &labels), records(vm, ".desc", settings, &["docFooter"])];
    let footer =
        ["message", "copyright"].map(|name| html_caption(vm, "p", settings, &["footer", name]));
    // Any theme puts the document in a `div` of its own.
    let body = element(vm, "div", &[body]);
    let mut places = vec![
        region(vm, ".vp-doc,.VPPage", &[body]),
        region(vm, ".VPNavBarTitle", &[title]),
        records(vm, ".VPNavBarMenu,.VPNavScreenMenu", settings, &["nav"]),
        region(vm, ".VPSidebar", &[sidebar]),
        region(vm, ".pager", &pager),
        region(vm, ".VPFooter", &footer),
        outline(vm, settings, data, document),
        search_button(vm, settings, locale),
        hero(vm, data),
        features(vm, data),
    ];
    places.extend(CAPTIONS.map(|(selector, names)| caption(vm, selector, settings, names)));
    let languages: Vec<_> = vm
        .fields(locales)
        .known
        .iter()
        .map(|(locale, _)| vm.member(locale.value, "label"))
        .collect();
    places.push(region(vm, ".VPNavBarTranslations,.translations", &languages));
    theme::page(vm, &places, document.as_slice())
}

fn search_button<'a>(vm: &mut Evaluator<'a>, settings: Value<'a>, locale: &'a str) -> Value<'a> {
    let options = vm.path(settings, &["search", "options"]);
    let owners = [vm.path(options, &["locales", locale]), options];
    let texts = owners.map(|owner| vm.path(owner, &["translations", "button", "buttonText"]));
    let text = first(vm, &texts);
    region(vm, ".VPNavBarSearch", &[text])
}

fn outline<'a>(
    vm: &mut Evaluator<'a>,
    settings: Value<'a>,
    data: Value<'a>,
    document: Option<FileId>,
) -> Value<'a> {
    let levels = [
        vm.member(data, "outline"),
        vm.path(settings, &["outline", "level"]),
        vm.member(settings, "outline"),
    ];
    let levels = first(vm, &levels);
    let deepest = match vm.force(levels) {
        Value::List([.., last]) => theme::level(vm, last.value, 6),
        Value::Text(_) => 6,
        level => theme::level(vm, level, 2),
    };
    let items = theme::contents(vm, document, deepest);
    element(vm, "ul.VPDocOutlineItem", &[items])
}

/// The sidebar for `url`. The texts of its links are added to `labels`.
fn sidebar<'a>(
    vm: &mut Evaluator<'a>,
    settings: Value<'a>,
    url: &[&str],
    labels: &mut Vec<Value<'a>>,
) -> Value<'a> {
    let mut items = vm.member(settings, "sidebar");
    if let Value::Object(_) = vm.force(items) {
        let sections = vm.fields(items).known.into_iter().map(|(section, _)| section);
        let around = sections.filter(|section| url.starts_with(&route(section.name)));
        let section = around
            .max_by_key(|section| section.name.len())
            .map_or(Value::Null, |section| section.value);
        items = vm.get(section, "items").unwrap_or(section);
    }
    // Links that stand in no group share one with their neighbours.
    let (mut groups, mut loose) = (Vec::new(), Vec::new());
    let items = vm.items(items);
    for (index, entry) in items.iter().enumerate() {
        let view = item(vm, entry.value, labels);
        let is_link = |vm: &mut Evaluator<'a>, item| vm.get(item, "items").is_none();
        if !is_link(vm, entry.value) {
            groups.push(element(vm, "div", &[view]).times(entry.times));
            continue;
        }
        loose.push(view);
        if items.get(index + 1).is_none_or(|next| !is_link(vm, next.value)) {
            let list = element(vm, "div.items", &std::mem::take(&mut loose));
            groups.push(region(vm, "div", &[list]).times(entry.times));
        }
    }
    element(vm, "nav", &[Value::List(vm.slice(&groups))])
}

fn item<'a>(vm: &mut Evaluator<'a>, settings: Value<'a>, labels: &mut Vec<Value<'a>>) -> Value<'a> {
    let text = vm.member(settings, "text");
    let (text, footer) = (vm.html(text), vm.get(settings, "docFooterText"));
    labels.extend(vm.get(settings, "link").map(|_| footer.unwrap_or(text)));
    let head = region(vm, "div.item", &[text]);
    let Some(inner) = vm.get(settings, "items") else { return element(vm, "div", &[head]) };
    let inner = theme::each(vm, inner, |vm, inner| item(vm, inner, labels));
    let inner = element(vm, "div.items", &[inner]);
    element(vm, "section", &[head, inner])
}

fn hero<'a>(vm: &mut Evaluator<'a>, data: Value<'a>) -> Value<'a> {
    let actions = vm.path(data, &["hero", "actions"]);
    let actions =
        theme::each(vm, actions, |vm, action| caption(vm, "div.action", action, &["text"]));
    let texts = [(".name", "name"), (".text", "text"), (".tagline", "tagline")];
    let texts = texts.map(|(selector, name)| html_caption(vm, selector, data, &["hero", name]));
    let actions = element(vm, "div.actions", &[actions]);
    region(vm, ".VPHero", &[&texts[..], &[actions]].concat())
}

fn features<'a>(vm: &mut Evaluator<'a>, data: Value<'a>) -> Value<'a> {
    let features = vm.member(data, "features");
    let items = theme::each(vm, features, |vm, feature| {
        let texts = [
            (".icon", "icon"),
            (".title", "title"),
            (".details", "details"),
            (".link-text", "linkText"),
        ];
        let texts = texts.map(|(selector, name)| html_caption(vm, selector, feature, &[name]));
        region(vm, "div", &texts)
    });
    let items = element(vm, "div.items", &[items]);
    region(vm, ".VPFeatures", &[items])
}
