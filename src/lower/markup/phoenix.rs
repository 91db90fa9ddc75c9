//! HEEx and EEx templates.

use std::ops::Range;

use super::blocks::{Item, Role, group};
use super::tree::{Element, Hole, Node};
use super::{merge_classes, slot_prop};
use crate::ir::{CHILDREN, Expr, Pattern, Property, Tag};
use crate::lower::{Lowerer, elixir};
use crate::text::Dialect;

pub(in crate::lower) fn view(lowerer: &mut Lowerer, range: Range<usize>, dialect: Dialect) -> Expr {
    let nodes = lowerer.scan(range.clone(), dialect);
    lowerer.site(range).list(Template { lowerer, dialect }.views(&nodes))
}

fn role(code: &str) -> Role {
    let code = code.trim_start_matches(['=', ' ']);
    match code.split([' ', ')']).next() {
        _ if code.starts_with(['#', '!']) => Role::Shows,
        Some("end") => Role::Closes,
        Some("else") => Role::Divides,
        _ if code.ends_with(" do") || (code.ends_with("->") && code.contains("fn ")) => Role::Opens,
        _ if code.ends_with("->") => Role::Divides,
        _ => Role::Shows,
    }
}

fn expression(lowerer: &mut Lowerer, hole: &Hole) -> Expr {
    elixir::expression(lowerer, lowerer.text(hole.code.clone()).trim_start_matches('='))
}

struct Template<'l, 's> {
    lowerer: &'l mut Lowerer<'s>,
    dialect: Dialect,
}

impl Template<'_, '_> {
    fn views(&mut self, nodes: &[Node]) -> Vec<Expr> {
        let items = group(self.lowerer, nodes, role);
        self.items(&items)
    }

    fn items(&mut self, items: &[Item]) -> Vec<Expr> {
        let view = |item: &Item| match item {
            Item::Node(Node::Text(range, form)) => {
                Some(Expr::text(self.lowerer.literal(range.clone(), *form)))
            }
            Item::Node(Node::Element(element)) => Some(self.element(element)),
            Item::Node(Node::Hole(hole)) => {
                // Only `<%= %>` and braces show their value.
                let is_silent = self.lowerer.source[..hole.code.start].ends_with('%')
                    && !self.lowerer.text(hole.code.clone()).starts_with('=');
                (!is_silent).then(|| expression(self.lowerer, hole))
            }
            Item::Block(branches) => self.block(branches),
        };
        items.iter().filter_map(view).collect()
    }

    fn block(&mut self, branches: &[(&Hole, Vec<Item>)]) -> Option<Expr> {
        let ((hole, items), later) = branches.split_first()?;
        let site = self.lowerer.site(hole.code.clone());
        let body = site.list(self.items(items));
        let otherwise = self.block(later).unwrap_or(site.null());
        let head =
            self.lowerer.text(hole.code.clone()).trim_matches(['=', ' ']).trim_end_matches(" do");
        Some(match head.split_once(' ').unwrap_or((head, head)) {
            ("for", generator) => self.each(generator, body),
            ("if", test) => elixir::expression(self.lowerer, test).choose(body, otherwise),
            ("else", _) => body,
            _ if head.ends_with("->") && !head.contains("fn ") => {
                site.unknown().choose(body, otherwise)
            }
            ("unless" | "case" | "cond" | "with", _) => site.unknown().choose(body, otherwise),
            // A helper such as `link` or `form_for` wraps its block.
            _ => site.element(
                Tag::Computed(site.unknown()),
                vec![Property::named(CHILDREN, body)],
                self.dialect,
            ),
        })
    }

    fn each(&mut self, generator: &str, body: Expr) -> Expr {
        let (item, list) = generator.split_once("<-").unwrap_or((generator, generator));
        elixir::expression(self.lowerer, list).each(vec![Pattern::name(item.trim())], body)
    }

    fn element(&mut self, element: &Element) -> Expr {
        let site = self.lowerer.site(element.range.clone());
        let mut props = Vec::new();
        for attribute in
            element.attributes.iter().filter(|attribute| !attribute.name.starts_with(':'))
        {
            let value = self.lowerer.attribute_value(attribute, expression);
            props.push(if attribute.name.is_empty() {
                Property::Spread(site.unknown())
            } else {
                Property::named(&attribute.name, value)
            });
        }
        merge_classes(site, &mut props);
        let tag = match element.name.rsplit_once('.') {
            Some((_, function)) => Tag::Named(function.into()),
            None => Tag::Html(element.name.as_str().into()),
        };
        let is_slot =
            |node: &Node| matches!(node, Node::Element(child) if child.name.starts_with(':'));
        let mut slots: Vec<(&str, Vec<Expr>)> = Vec::new();
        for child in element.children.iter().filter(|child| is_slot(child)) {
            let Node::Element(child) = child else { continue };
            let entry = self.slot_entry(child);
            match slots.iter_mut().find(|(name, _)| *name == &child.name[1..]) {
                Some((_, entries)) => entries.push(entry),
                None => slots.push((&child.name[1..], vec![entry])),
            }
        }
        props.extend(
            slots.into_iter().map(|(name, entries)| Property::named(name, site.list(entries))),
        );
        let content = element.children.split(is_slot).flat_map(|run| self.views(run)).collect();
        props.extend(site.children(&tag, content));
        let mut view = site.element(tag, props, self.dialect);
        if let Some(test) = element.attribute(":if") {
            view = self.lowerer.attribute_value(test, expression).choose(view, site.null());
        }
        match self.lowerer.attribute_text(element, ":for").trim_matches(['{', '}']) {
            "" => view,
            generator => self.each(generator, view),
        }
    }

    /// A named slot's attributes and content.
    fn slot_entry(&mut self, entry: &Element) -> Expr {
        let site = self.lowerer.site(entry.range.clone());
        let mut fields =
            vec![Property::named(&slot_prop(""), site.list(self.views(&entry.children)))];
        for attribute in &entry.attributes {
            fields.push(Property::named(
                &attribute.name,
                self.lowerer.attribute_value(attribute, expression),
            ));
        }
        let is_certain = entry.attribute(":if").or(entry.attribute(":for")).is_none();
        let entry = site.object(fields);
        if is_certain { entry } else { site.unknown().each(Vec::new(), entry).spread() }
    }
}
