//! The words in which a theme's page is described: the elements that tell its places apart, with
//! anything between them.

use crate::eval::{Evaluator, Mount, Page, SELECTOR, Value};
use crate::frameworks::head;
use crate::ir::{CHILDREN, FRONT_MATTER, FileId};

use super::outline::{self, Heading};

/// Gives a component's view for its props.
pub(super) type Component = for<'a> fn(&mut Evaluator<'a>, Value<'a>) -> Value<'a>;

/// An element as a style sheet would select it: `li`, `nav.sidebar`, `h1#top`, or `.a,.b` for
/// either. A class that ends in `_` is the start of a CSS module's. A path has only the first two
/// classes of an element, so the class must be one of them.
pub(super) fn element<'a>(
    vm: &mut Evaluator<'a>,
    selector: &'a str,
    content: &[Value<'a>],
) -> Value<'a> {
    let tag = selector.split(['.', '#']).next().filter(|_| !selector.contains(','));
    let props =
        [(SELECTOR, vm.computed(selector, 0)), (CHILDREN, vm.list(content.iter().copied()))];
    vm.node(tag.unwrap_or_default(), None, vm.object(&props))
}

/// `content`, inside any elements.
pub(super) fn anywhere<'a>(vm: &mut Evaluator<'a>, content: &[Value<'a>]) -> Value<'a> {
    let content = vm.either(content.iter().copied());
    vm.opaque_content(content)
}

/// An element with `content` at any depth.
pub(super) fn region<'a>(
    vm: &mut Evaluator<'a>,
    selector: &'a str,
    content: &[Value<'a>],
) -> Value<'a> {
    let content = anywhere(vm, content);
    element(vm, selector, &[content])
}

/// A region that shows the setting of `owner` at `names`.
pub(super) fn caption<'a>(
    vm: &mut Evaluator<'a>,
    selector: &'a str,
    owner: Value<'a>,
    names: &[&'a str],
) -> Value<'a> {
    let text = vm.path(owner, names);
    region(vm, selector, &[text])
}

/// The same for a setting that holds HTML.
pub(super) fn html_caption<'a>(
    vm: &mut Evaluator<'a>,
    selector: &'a str,
    owner: Value<'a>,
    names: &[&'a str],
) -> Value<'a> {
    let text = vm.path(owner, names);
    let html = vm.html(text);
    region(vm, selector, &[html])
}

/// A region that may show any text in the setting of `owner` at `names`.
pub(super) fn records<'a>(
    vm: &mut Evaluator<'a>,
    selector: &'a str,
    owner: Value<'a>,
    names: &[&'a str],
) -> Value<'a> {
    let setting = vm.path(owner, names);
    let part = vm.opaque_part("%settings", setting);
    element(vm, selector, &[part])
}

/// `view` of each item of `list`.
pub(super) fn each<'a>(
    vm: &mut Evaluator<'a>,
    list: Value<'a>,
    mut view: impl FnMut(&mut Evaluator<'a>, Value<'a>) -> Value<'a>,
) -> Value<'a> {
    let mut views = Vec::new();
    for item in vm.items(list) {
        let made =
            vm.each(item.value, |vm, item| if item.is_unknown() { item } else { view(vm, item) });
        views.push(made.times(item.times));
    }
    Value::List(vm.slice(&views))
}

/// The first of `values` that is set.
pub(super) fn first<'a>(vm: &mut Evaluator<'a>, values: &[Value<'a>]) -> Value<'a> {
    values.iter().rev().fold(Value::Null, |later, value| vm.or_default(*value, later))
}

/// A theme's page, which has texts of its own beside `places`.
pub(super) fn page<'a>(vm: &mut Evaluator<'a>, places: &[Value<'a>], files: &[FileId]) -> Page<'a> {
    let view = anywhere(vm, &[places, &[Value::State]].concat());
    let view = match *files {
        [document] => {
            let data = front_matter(vm, Some(document));
            vm.list([view, head::of_theme(vm, data)])
        }
        _ => view,
    };
    Page { view, mount: Mount::App, files: vm.slice(files) }
}

/// `page`, or else `body` inside any elements. Apart from the other places, its blocks keep their
/// order, which tells twins among them apart.
pub(super) fn with_document<'a>(
    vm: &mut Evaluator<'a>,
    page: Value<'a>,
    body: Value<'a>,
) -> Value<'a> {
    vm.either([vm.opaque_content(body), page])
}

pub(super) fn front_matter<'a>(vm: &mut Evaluator<'a>, document: Option<FileId>) -> Value<'a> {
    document.map_or(Value::Null, |file| vm.member(Value::Module(file), FRONT_MATTER))
}

pub(super) fn body<'a>(vm: &mut Evaluator<'a>, document: Option<FileId>) -> Value<'a> {
    document.map_or(Value::Null, |file| vm.node("", Some(Value::Module(file)), Value::Null))
}

/// Whether `file` may hold a text that is sought. No other need be read for a menu.
pub(super) fn matters(vm: &Evaluator, file: FileId) -> bool {
    vm.world.project.all_holders().contains(&file)
}

/// A heading's text, and perhaps the link to it.
pub(super) fn heading_with_link<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.native(|vm, arguments| {
        let (text, link) = (vm.member(arguments.at(0), CHILDREN), element(vm, "a", &[]));
        let link = vm.either([link, Value::Null]);
        vm.list([text, link])
    })
}

/// The nodes among a component's children.
pub(super) fn child_nodes<'a>(vm: &mut Evaluator<'a>, children: Value<'a>) -> Vec<Value<'a>> {
    match vm.force(children) {
        Value::List(items) => items.iter().flat_map(|item| child_nodes(vm, item.value)).collect(),
        node @ Value::Node(_) => vec![node],
        _ => Vec::new(),
    }
}

/// The items of a table of contents, for the headings of `document` from the second level on.
pub(super) fn contents<'a>(
    vm: &mut Evaluator<'a>,
    document: Option<FileId>,
    deepest: u8,
) -> Value<'a> {
    let mut headings = document.map(|file| outline::headings(vm.world, file)).unwrap_or_default();
    headings.retain(|heading| (2..=deepest).contains(&heading.level));
    nested_items(vm, &headings)
}

fn nested_items<'a>(vm: &mut Evaluator<'a>, mut headings: &[Heading<'a>]) -> Value<'a> {
    let mut items = Vec::new();
    while let [heading, rest @ ..] = headings {
        let below = rest.iter().take_while(|inner| inner.level > heading.level).count();
        let text = heading.value(vm);
        let (link, inner) = (region(vm, "a", &[text]), nested_items(vm, &rest[..below]));
        let inner = element(vm, "ul", &[inner]);
        items.push(element(vm, "li", &[link, inner]));
        headings = &rest[below..];
    }
    vm.list(items)
}

/// A setting that is a level of headings.
pub(super) fn level<'a>(vm: &mut Evaluator<'a>, setting: Value<'a>, default: u8) -> u8 {
    vm.known(setting).and_then(|level| level.parse().ok()).unwrap_or(default)
}
