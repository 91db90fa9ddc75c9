//! Classes, as functions that make an instance, or a class component's view.

use tree_sitter::Node;

use super::{Script, children};
use crate::ir::{Expr, PROPS, Pattern, Property, Stmt};

impl Script<'_, '_> {
    pub(super) fn class(&mut self, node: Node) -> Expr {
        if self.is_angular() {
            return self.angular_class(node);
        }
        let site = self.site(node);
        let mut members = vec![Property::named("props", site.name(PROPS))];
        let (mut setup, mut statics) = (Vec::new(), Vec::new());
        let mut renders = false;
        for member in node.child_by_field_name("body").map(children).unwrap_or_default() {
            let name = ["name", "property"].map(|field| self.field_text(member, field)).concat();
            renders |= name == "render";
            let members = if has_keyword(member, "static") { &mut statics } else { &mut members };
            match (member.kind(), name.as_str()) {
                ("method_definition", "constructor") => {
                    setup.push(Stmt::Expr(self.function(member).call(vec![site.name(PROPS)])));
                }
                ("method_definition", _) => {
                    members.push(Property::named(&name, self.method(member)))
                }
                ("public_field_definition" | "field_definition", _) => {
                    members.push(Property::named(&name, self.field(member, "value")));
                }
                _ => {}
            }
        }
        // `setState` and the parent class can change what the members say.
        setup.push(Stmt::Let(
            Pattern::name("this"),
            site.name("%reactive").call(vec![site.object(members)]),
        ));
        let this = site.name("this");
        let result = if renders { this.member("render").call(Vec::new()) } else { this };
        let class = site.function(vec![Pattern::name(PROPS)], setup, result);
        if statics.is_empty() {
            return class;
        }
        statics.push(Property::named("%call", class));
        site.object(statics)
    }
}

pub(super) fn has_keyword(node: Node, keyword: &str) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == keyword)
}
