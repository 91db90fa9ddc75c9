//! Plain HTML pages. Their scripts are the module's body.

use std::ops::Range;

use super::tree::{Element, Hole, Node};
use crate::ir::{Expr, Import, Pattern, Property, Tag};
use crate::lower::Lowerer;
use crate::text::Dialect;

/// Attributes with which a library replaces the element's content.
const REPLACES_CONTENT: [&str; 5] = ["x-text", "x-html", "v-text", "v-html", "th:text"];
/// Attributes with which a library repeats the element, or leaves it out.
const REPEATS: [&str; 8] =
    ["x-for", "x-if", "v-for", "v-if", "v-else", "v-else-if", "*ngfor", "*ngif"];

pub(super) fn lower(lowerer: &mut Lowerer, range: Range<usize>) {
    let nodes = lowerer.scan(range.clone(), Dialect::Html);
    let view = lowerer.site(range).list(views(lowerer, &nodes));
    lowerer.export_component("default", Vec::new(), view);
}

fn views(lowerer: &mut Lowerer, nodes: &[Node]) -> Vec<Expr> {
    let visible = lowerer.visible(nodes);
    let view = |node: &Node| match node {
        Node::Text(range, form) => Expr::text(lowerer.literal(range.clone(), *form)),
        Node::Hole(code) => hole(lowerer, code),
        Node::Element(node) => element(lowerer, node),
    };
    visible.into_iter().map(view).collect()
}

/// Some server's template syntax.
fn hole(lowerer: &mut Lowerer, hole: &Hole) -> Expr {
    lowerer.site(hole.code.clone()).unknown()
}

fn element(lowerer: &mut Lowerer, element: &Element) -> Expr {
    let site = lowerer.site(element.range.clone());
    let has_any = |names: &[&str]| names.iter().any(|name| element.attribute(name).is_some());
    let content = match (element.name.as_str(), lowerer.attribute_text(element, "data-i18n")) {
        ("script", _) => script(lowerer, element),
        ("style", _) => Vec::new(),
        _ if has_any(&REPLACES_CONTENT) => vec![site.unknown()],
        (_, "") => views(lowerer, &element.children),
        (_, key) => {
            let translated = site.name("%translate").call(vec![site.fixed(key)]);
            vec![site.unknown().choose(translated, site.list(views(lowerer, &element.children)))]
        }
    };
    let mut props = Vec::new();
    for attribute in &element.attributes {
        let value = lowerer.attribute_value(attribute, hole);
        props.push(match attribute.name.as_str() {
            "" | ":class" => Property::Spread(site.unknown()),
            name => Property::named(name, value),
        });
    }
    let tag = Tag::Html(element.name.as_str().into());
    let view = if element.name == "template" && has_any(&REPEATS) {
        site.list(content)
    } else {
        props.extend(site.children(&tag, content));
        site.element(tag, props, Dialect::Html)
    };
    if has_any(&REPEATS) { site.unknown().each(vec![Pattern::Ignored], view) } else { view }
}

/// Adds a script to the module. It shows nothing in its own place.
fn script(lowerer: &mut Lowerer, element: &Element) -> Vec<Expr> {
    let kind = lowerer.attribute_text(element, "type").to_ascii_lowercase();
    match lowerer.attribute_text(element, "src") {
        "" if matches!(kind.as_str(), "" | "module" | "text/javascript" | "text/babel") => {
            let statements = lowerer.script(element);
            lowerer.module.body.extend(statements);
        }
        "" => {}
        address => {
            let source = if address.starts_with(['/', '.']) {
                address.to_owned()
            } else {
                format!("./{address}")
            };
            lowerer.module.imports.push(Import {
                local: "".into(),
                source: source.into(),
                name: "*".into(),
            });
        }
    }
    Vec::new()
}
