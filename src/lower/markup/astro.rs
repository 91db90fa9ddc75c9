//! Astro components, and the tags in MDX, which read alike.

use std::ops::Range;

use super::tree::{Attribute, Element, Hole, Node};
use super::{merge_classes, raw_html, slot, slot_prop, tag};
use crate::ir::{Export, Expr, Import, PROPS, Pattern, Property, Stmt};
use crate::lower::{Grammar, Lowerer, front_matter, script};
use crate::text::{Dialect, Host};

pub(super) fn lower(lowerer: &mut Lowerer, range: Range<usize>) {
    let site = lowerer.site(range.clone());
    let (code, markup) = front_matter(lowerer, range);
    let statements =
        code.map(|code| script::program(lowerer, code, Grammar::TypeScript, Host::File));
    let is_exported = |statement: &Stmt| {
        let names = statement.names();
        lowerer.module.exports.iter().any(
            |export| matches!(export, Export::Local { local, .. } if names.contains(&&**local)),
        )
    };
    let (exported, mut setup): (Vec<_>, Vec<_>) =
        statements.into_iter().flatten().partition(is_exported);
    lowerer.module.body.extend(exported);
    setup.push(Stmt::Let(Pattern::name("Astro"), site.name("%astro").call(vec![site.name(PROPS)])));
    let nodes = lowerer.scan(markup, Dialect::Astro);
    let view = site.list(views(lowerer, &nodes));
    lowerer.export_component("default", setup, view);
}

pub(in crate::lower) fn views(lowerer: &mut Lowerer, nodes: &[Node]) -> Vec<Expr> {
    let visible = lowerer.visible(nodes);
    let view = |node: &Node| match node {
        Node::Text(range, form) => Expr::text(lowerer.literal(range.clone(), *form)),
        Node::Hole(hole) => expression(lowerer, hole).shown(Dialect::Astro),
        Node::Element(node) => element(lowerer, node),
    };
    visible.into_iter().map(view).collect()
}

fn expression(lowerer: &mut Lowerer, hole: &Hole) -> Expr {
    let insert = |(range, nodes): &(Range<usize>, Vec<Node>)| {
        lowerer.site(range.clone()).list(views(lowerer, nodes))
    };
    let inserts = hole.markup.iter().map(insert).collect();
    script::expression(lowerer, hole.code.clone(), Host::File, inserts)
}

fn element(lowerer: &mut Lowerer, element: &Element) -> Expr {
    let site = lowerer.site(element.range.clone());
    let mut props: Vec<_> =
        element.attributes.iter().filter_map(|attribute| prop(lowerer, attribute)).collect();
    merge_classes(site, &mut props);
    let tag = tag(&element.name);
    let is_component = !matches!(tag, crate::ir::Tag::Html(_));
    let is_slotted = |node: &Node| {
        is_component && matches!(node, Node::Element(child) if child.attribute("slot").is_some())
    };
    let content = match (element.attribute("set:html"), element.attribute("set:text")) {
        (Some(html), _) => vec![raw_html(lowerer.attribute_value(html, expression))],
        (_, Some(text)) => vec![lowerer.attribute_value(text, expression)],
        _ if matches!(element.name.as_str(), "script" | "style") => Vec::new(),
        _ => element.children.split(is_slotted).flat_map(|run| views(lowerer, run)).collect(),
    };
    match element.name.as_str() {
        "" | "Fragment" => return site.list(content),
        "slot" => return slot(site, lowerer.attribute_text(element, "name"), Vec::new(), content),
        "script" => client_script(lowerer, element),
        _ => {}
    }
    let mut slots: Vec<(&str, Vec<Expr>)> = Vec::new();
    for child in element.children.iter().filter(|child| is_slotted(child)) {
        let Node::Element(child) = child else { continue };
        let (name, view) = (lowerer.attribute_text(child, "slot"), self::element(lowerer, child));
        match slots.iter_mut().find(|(known, _)| *known == name) {
            Some((_, views)) => views.push(view),
            None => slots.push((name, vec![view])),
        }
    }
    props.extend(
        slots.into_iter().map(|(name, views)| Property::named(&slot_prop(name), site.list(views))),
    );
    props.extend(site.children(&tag, content));
    let is_island =
        element.attributes.iter().any(|attribute| attribute.name.starts_with("client:"));
    let view = site.element(tag, props, Dialect::Astro);
    if is_island { view.wrapped_in("astro-island", Dialect::Astro) } else { view }
}

/// A script for the browser, in a scope of its own.
fn client_script(lowerer: &mut Lowerer, element: &Element) {
    let site = lowerer.site(element.range.clone());
    match lowerer.attribute_text(element, "src") {
        "" if element.attribute("type").is_some()
            && lowerer.attribute_text(element, "type") != "module" => {}
        "" => {
            let statements = lowerer.script(element);
            lowerer.module.body.push(Stmt::If(site.bool(true), statements, Vec::new()));
        }
        source => lowerer.module.imports.push(Import {
            local: "".into(),
            source: source.into(),
            name: "*".into(),
        }),
    }
}

fn prop(lowerer: &mut Lowerer, attribute: &Attribute) -> Option<Property> {
    let written = lowerer.text(attribute.range.clone()).trim();
    Some(match (attribute.name.as_str(), written.strip_prefix("...")) {
        ("", Some(spread)) => Property::Spread(script::expression(
            lowerer,
            lowerer.range_of(spread),
            Host::File,
            Vec::new(),
        )),
        ("", None) => Property::named(written, lowerer.site(attribute.range.clone()).name(written)),
        ("class:list", _) => {
            Property::named("class", lowerer.attribute_value(attribute, expression))
        }
        ("set:html" | "set:text", _) => return None,
        (name, _) => Property::named(name, lowerer.attribute_value(attribute, expression)),
    })
}
