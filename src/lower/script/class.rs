//! Classes, as functions that make an instance, or a class component's view.

use tree_sitter::Node;

use super::{Script, children};
use crate::ir::{Expr, PROPS, Pattern, Property, Stmt};

impl Script<'_, '_> {
    pub(super) fn class(&mut self, node: Node) -> Expr {
        let site = self.site(node);
        let mut members = vec![Property::named("props", site.name(PROPS))];
        let mut setup = Vec::new();
        let mut renders = false;
        for member in node.child_by_field_name("body").map(children).unwrap_or_default() {
            let name = ["name", "property"].map(|field| self.field_text(member, field)).concat();
            renders |= name == "render";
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
        site.function(vec![Pattern::name(PROPS)], setup, result)
    }
}
