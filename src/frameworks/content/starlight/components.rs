//! The components that Starlight gives to its pages.

use crate::eval::{Evaluator, Sink, Value};
use crate::frameworks::content::theme::{self, anywhere, element};
use crate::ir::CHILDREN;

pub(super) fn component<'a>(vm: &Evaluator<'a>, name: &'a str) -> Option<Value<'a>> {
    let view: theme::Component = match name {
        "Card" => card,
        "LinkCard" => link_card,
        "Aside" => aside,
        "Tabs" => tabs,
        "CardGrid" => |vm, props| around(vm, "div.card-grid", props),
        "TabItem" => |vm, props| around(vm, "div", props),
        "LinkButton" => |vm, props| {
            note_address(vm, props);
            around(vm, "a", props)
        },
        "Steps" => |vm, props| vm.member(props, CHILDREN),
        "Badge" => |vm, props| {
            let text = vm.member(props, "text");
            element(vm, "span.sl-badge", &[text])
        },
        "FileTree" => |vm, props| {
            let list = vm.member(props, CHILDREN);
            let list = anywhere(vm, &[list]);
            element(vm, "starlight-file-tree", &[list])
        },
        "Code" => code,
        "Icon" => |vm, _| element(vm, "svg", &[]),
        _ => return None,
    };
    Some(vm.native(move |vm, arguments| view(vm, arguments.at(0))))
}

/// An element around the component's children.
fn around<'a>(vm: &mut Evaluator<'a>, selector: &'a str, props: Value<'a>) -> Value<'a> {
    let children = vm.member(props, CHILDREN);
    element(vm, selector, &[children])
}

/// An element that holds a prop as HTML.
fn set_html<'a>(
    vm: &mut Evaluator<'a>,
    selector: &'a str,
    props: Value<'a>,
    name: &'a str,
) -> Value<'a> {
    let html = vm.member(props, name);
    let content = vm.html(html);
    element(vm, selector, &[content])
}

fn note_address<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) {
    let address = vm.member(props, "href");
    vm.note_sink(address, Sink::Address);
}

fn card<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let title = set_html(vm, "span", props, "title");
    let parts = [element(vm, "p.title", &[title]), around(vm, "div.body", props)];
    element(vm, "article.card", &parts)
}

fn link_card<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    note_address(vm, props);
    let title = set_html(vm, "span.title", props, "title");
    let parts =
        [element(vm, "a", &[title]), set_html(vm, "span.description", props, "description")];
    let stack = element(vm, "span", &parts);
    element(vm, "div.sl-link-card", &[stack])
}

fn aside<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let title = vm.member(props, "title");
    let (icon, title) = (element(vm, "svg", &[]), vm.or_default(title, Value::State));
    let parts = [element(vm, "p", &[icon, title]), around(vm, "div", props)];
    element(vm, "aside", &parts)
}

fn tabs<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let (panels, is_synced) = (vm.member(props, CHILDREN), vm.get(props, "syncKey").is_some());
    let mut items = Vec::new();
    for panel in theme::child_nodes(vm, panels) {
        let label = vm.path(panel, &["props", "label"]);
        // Other groups switch to the tab with the same label.
        if is_synced {
            vm.note_sink(label, Sink::Value);
        }
        let link = theme::region(vm, "a", &[label]);
        items.push(element(vm, "li", &[link]));
    }
    let list = element(vm, "ul", &items);
    let list = element(vm, "div.tablist-wrapper", &[list]);
    element(vm, "starlight-tabs", &[list, panels])
}

fn code<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let title = theme::caption(vm, "figcaption", props, &["title"]);
    theme::region(vm, "div", &[title])
}
