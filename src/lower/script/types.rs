//! What type annotations say about values: rule 14's numbers, and rule 9's literal types.

use tree_sitter::Node;

use super::{Script, children};
use crate::ir::{Expr, Kind, Literal, Property, TypeFact};

impl Script<'_, '_> {
    /// Records the props that are declared in values, and not in types.
    pub(super) fn note_declared_props(&mut self, properties: &[Property]) {
        for property in properties {
            if let Property::Pair(key, value) = property
                && declares_number(value)
            {
                self.lowerer
                    .module
                    .types
                    .extend(key.text().map(|of| TypeFact::Number { of: of.into() }));
            }
        }
    }

    /// Records the facts in the type at `node`, which describes the name `of`.
    pub(super) fn note_types(&mut self, node: Node, of: &str) {
        let mut pending = vec![(node, of)];
        while let Some((node, of)) = pending.pop() {
            let fact = match node.kind() {
                "predefined_type" if self.text(node) == "number" => {
                    TypeFact::Number { of: of.into() }
                }
                "string" => TypeFact::Member(Literal {
                    key: Some(of.into()),
                    ..self.string(node, self.host.for_name())
                }),
                "number" => TypeFact::Number { of: of.into() },
                "type_identifier" => {
                    TypeFact::Named { of: of.into(), name: self.text(node).into() }
                }
                // A union with `string` admits any text.
                "union_type"
                    if self.text(node).split('|').any(|member| member.trim() == "string") =>
                {
                    continue;
                }
                "property_signature" => {
                    let name = self.field_text(node, "name");
                    pending.extend(node.child_by_field_name("type").map(|inner| (inner, name)));
                    continue;
                }
                "function_type" | "method_signature" => continue,
                _ => {
                    pending.extend(children(node).into_iter().map(|child| (child, of)));
                    continue;
                }
            };
            self.lowerer.module.types.push(fact);
        }
    }
}

/// `Number` or `{ type: Number }` in Vue, `PropTypes.number` in React, and a schema's `z.number()`.
fn declares_number(value: &Expr) -> bool {
    match &value.kind {
        Kind::Member(owner, key) if key.text() == Some("isRequired") => declares_number(owner),
        Kind::Member(owner, key) => {
            owner.name() == Some("PropTypes") && key.text() == Some("number")
        }
        Kind::Call(..) => matches!(value.called(), Some(("number", []))),
        _ => value.field("type").unwrap_or(value).name() == Some("Number"),
    }
}
