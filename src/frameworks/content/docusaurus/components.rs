//! The components of the classic theme, which documents and pages use.

use crate::eval::{Evaluator, Sink, Value};
use crate::frameworks::content::theme::{self, element};
use crate::ir::CHILDREN;
use crate::lower::markdown::{CODE, CONTAINER, HEADING};

pub(super) fn component<'a>(vm: &Evaluator<'a>, name: &str) -> Option<Value<'a>> {
    let view: theme::Component = match name {
        HEADING => return Some(theme::heading_with_link(vm)),
        "Heading" => heading,
        CONTAINER | "Admonition" => admonition,
        CODE | "CodeBlock" => |vm, props| theme::caption(vm, "div", props, &["title"]),
        "Tabs" => tabs,
        "TabItem" => |vm, props| {
            let content = vm.member(props, CHILDREN);
            element(vm, "div", &[content])
        },
        _ => return None,
    };
    Some(vm.native(move |vm, arguments| view(vm, arguments.at(0))))
}

fn heading<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let tag = vm.member(props, "as");
    let (tag, content) = (vm.known(tag), vm.call(theme::heading_with_link(vm), &[props]));
    vm.node(tag.unwrap_or_default(), None, vm.extended(props, &[(CHILDREN, content)]))
}

fn admonition<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let [title, content] = ["title", CHILDREN].map(|name| vm.member(props, name));
    let (icon, title) = (element(vm, "span", &[]), vm.or_default(title, Value::State));
    let parts = [element(vm, "div", &[icon, title]), element(vm, "div", &[content])];
    element(vm, "div", &parts)
}

fn tabs<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let panels = vm.member(props, CHILDREN);
    let listed = vm.get(props, "values").unwrap_or_else(|| {
        let panels = theme::child_nodes(vm, panels).into_iter();
        let props: Vec<_> = panels.map(|panel| vm.member(panel, "props")).collect();
        vm.list(props)
    });
    let items = theme::each(vm, listed, |vm, tab| {
        let texts = ["label", "value"].map(|name| vm.member(tab, name));
        vm.note_sink(texts[1], Sink::Value);
        let label = theme::first(vm, &texts);
        element(vm, "li", &[label])
    });
    let parts = [element(vm, "ul", &[items]), element(vm, "div", &[panels])];
    element(vm, "div.tabs-container", &parts)
}
