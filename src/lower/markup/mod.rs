//! The HTML family: one scanner, and a small dialect for each language.

pub(super) mod angular;
pub(super) mod astro;
mod blocks;
mod html;
pub(super) mod phoenix;
pub(crate) mod scan;
pub(super) mod svelte;
pub(crate) mod tree;
pub(super) mod vue;

use std::ops::Range;

use self::tree::{Attribute, Element, Hole, Node};
use super::{Grammar, Lowerer, script};
use crate::ir::{CHILDREN, Expr, Operator, PROPS, Pattern, Property, Site, Stmt, Tag};
use crate::text::{Dialect, Host};

pub(super) fn lower(lowerer: &mut Lowerer, range: Range<usize>, dialect: Dialect) {
    match dialect {
        Dialect::Html | Dialect::Jsx | Dialect::Template(_) => html::lower(lowerer, range),
        Dialect::Vue => vue::lower(lowerer, range),
        Dialect::Angular(inline) => {
            let template = angular::template(lowerer, range, inline);
            lowerer.export("default", template);
        }
        Dialect::Svelte => svelte::lower(lowerer, range),
        Dialect::Astro => astro::lower(lowerer, range),
        Dialect::Heex | Dialect::Eex => {
            let view = phoenix::view(lowerer, range, dialect);
            let site = view.site;
            let props = site.name("%with_assigns").call(vec![site.name("%given")]);
            let setup = vec![Stmt::Let(Pattern::name(PROPS), props)];
            lowerer.export("default", site.function(vec![Pattern::name("%given")], setup, view));
        }
    }
}

impl Lowerer<'_> {
    fn scan(&mut self, range: Range<usize>, dialect: Dialect) -> Vec<Node> {
        scan::parse(self.source, range, dialect)
            .map_err(|fault| self.fault = Some(fault))
            .unwrap_or_default()
    }

    /// The statements of a `<script>`.
    fn script(&mut self, element: &Element) -> Vec<Stmt> {
        let has_jsx = matches!(self.attribute_text(element, "lang"), "tsx" | "jsx")
            || self.attribute_text(element, "type") == "text/babel";
        let grammar = if has_jsx { Grammar::Tsx } else { Grammar::TypeScript };
        script::program(self, element.raw_content(), grammar, Host::Tag)
    }

    /// An attribute's value, with `lower_hole` for the code in it.
    fn attribute_value(
        &mut self,
        attribute: &Attribute,
        lower_hole: fn(&mut Self, &Hole) -> Expr,
    ) -> Expr {
        let site = self.site(attribute.range.clone());
        let Some(parts) = &attribute.value else { return site.bool(true) };
        let part = |node: &Node| match node {
            Node::Text(range, form) => Expr::text(self.literal(range.clone(), *form)),
            Node::Hole(hole) => lower_hole(self, hole),
            Node::Element(_) => site.unknown(),
        };
        site.joined(parts.iter().map(part).collect())
    }
}

impl<'s> Lowerer<'s> {
    fn attribute_text(&self, element: &Element, name: &str) -> &'s str {
        let attribute = element.attribute(name).filter(|attribute| attribute.value.is_some());
        attribute.map_or("", |attribute| self.text(attribute.range.clone()))
    }

    /// The nodes that can show something: spaces count only beside code or inside a phrase.
    fn visible<'n>(&self, nodes: &'n [Node]) -> Vec<&'n Node> {
        let is_hole =
            |at: Option<usize>| matches!(at.and_then(|at| nodes.get(at)), Some(Node::Hole(_)));
        let shows = |(at, node): &(usize, &Node)| match node {
            Node::Text(range, _) if self.text(range.clone()).trim_ascii().is_empty() => {
                is_hole(at.checked_sub(1)) || is_hole(Some(at + 1))
            }
            _ => true,
        };
        nodes.iter().enumerate().filter(shows).map(|(_, node)| node).collect()
    }
}

/// A capital or a dot makes a component.
fn tag(name: &str) -> Tag {
    let is_component =
        name.starts_with(|first: char| first.is_ascii_uppercase()) || name.contains('.');
    if is_component { Tag::Named(name.into()) } else { Tag::Html(name.to_ascii_lowercase().into()) }
}

/// The prop that holds the slot of that name.
fn slot_prop(name: &str) -> String {
    if matches!(name, "" | "default") { CHILDREN.to_owned() } else { format!("#{name}") }
}

/// Shows a slot's content, or else `fallback`.
fn slot(site: Site, name: &str, props: Vec<Property>, fallback: Vec<Expr>) -> Expr {
    let content = site.name(PROPS).member(&slot_prop(name)).call(vec![site.object(props)]);
    content.binary(Operator::Coalesce, site.list(fallback))
}

/// Shows `html`, a string, as markup.
fn raw_html(html: Expr) -> Expr {
    html.site.name("%html").call(vec![html])
}

/// Joins the props that all add to `class`.
fn merge_classes(site: Site, props: &mut Vec<Property>) {
    let is_class =
        |prop: &Property| matches!(prop, Property::Pair(key, _) if key.text() == Some("class"));
    if props.iter().filter(|prop| is_class(prop)).count() > 1 {
        let classes =
            props.extract_if(.., |prop| is_class(prop)).map(Property::into_value).collect();
        props.push(Property::named("class", site.list(classes)));
    }
}
