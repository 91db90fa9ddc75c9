//! JSX elements.

use std::ops::Range;

use tree_sitter::Node;

use super::{Script, children};
use crate::ir::{Expr, Property, Tag};
use crate::text::{Dialect, Form};

impl Script<'_, '_> {
    pub(super) fn jsx(&mut self, node: Node) -> Expr {
        let open = node.child_by_field_name("open_tag").unwrap_or(node);
        let site = self.site(open);
        let content = if open == node { Vec::new() } else { self.content(node, open) };
        let name = self.field_text(open, "name");
        if name.is_empty() {
            return site.list(content);
        }
        // Vue's JSX names components as its templates do.
        let imports = &self.lowerer.module.imports;
        let is_vues = name.contains('-') && imports.iter().any(|import| &*import.source == "vue");
        let is_html = name.starts_with(|first: char| first.is_ascii_lowercase())
            && !name.contains('.')
            && !is_vues;
        let tag = if is_html {
            Tag::Html(name.to_ascii_lowercase().into())
        } else {
            Tag::Named(name.into())
        };
        let mut props: Vec<_> =
            children(open).into_iter().filter_map(|child| self.attribute(child)).collect();
        props.extend(site.children(&tag, content));
        site.element(tag, props, Dialect::Jsx)
    }

    fn attribute(&mut self, node: Node) -> Option<Property> {
        let parts = children(node);
        match (node.kind(), parts.as_slice()) {
            ("jsx_expression", [spread]) => Some(Property::Spread(self.inner(*spread))),
            ("jsx_attribute", [name]) => {
                Some(Property::named(self.text(*name), self.site(node).bool(true)))
            }
            ("jsx_attribute", [name, value]) => {
                let value = match value.kind() {
                    "string" => {
                        let form = Form::Attribute(Dialect::Jsx, self.text(*value).chars().next());
                        Expr::text(self.lowerer.literal(self.inside(*value), form))
                    }
                    "jsx_expression" => self.inner(*value),
                    _ => self.expr(*value),
                };
                Some(Property::named(self.text(*name), value))
            }
            _ => None,
        }
    }

    /// A text is all the source between two other children, as the grammar drops some spaces.
    fn content(&mut self, element: Node, open: Node) -> Vec<Expr> {
        let mut content = Vec::new();
        let mut done = self.range(open).end;
        for child in children(element).into_iter().skip(1) {
            if matches!(child.kind(), "jsx_text" | "html_character_reference") {
                continue;
            }
            content.extend(self.jsx_text(done..self.range(child).start));
            done = self.range(child).end;
            match child.kind() {
                "jsx_closing_element" => {}
                "jsx_expression" if children(child).is_empty() => {}
                "jsx_expression" => content.push(self.inner(child).shown(Dialect::Jsx)),
                _ => content.push(self.expr(child)),
            }
        }
        content
    }

    fn jsx_text(&self, range: Range<usize>) -> Option<Expr> {
        let literal = self.lowerer.literal(range, Form::Markup(Dialect::Jsx));
        (!literal.value.is_empty()).then(|| Expr::text(literal))
    }
}
