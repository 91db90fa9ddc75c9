//! Statements. Control flow shrinks to conditions and loops over lists.

use tree_sitter::Node;

use super::{Script, children};
use crate::ir::{Expr, Kind, Operator, Pattern, Property, Stmt};

impl Script<'_, '_> {
    /// The statements inside `node`.
    pub(super) fn block(&mut self, node: Node) -> Vec<Stmt> {
        self.statements(&children(node))
    }

    fn statements(&mut self, nodes: &[Node]) -> Vec<Stmt> {
        let mut block = Vec::new();
        self.nested(|script| nodes.iter().for_each(|node| script.statement(*node, &mut block)));
        block
    }

    /// The statement in a field of `node`, as a block.
    fn branch(&mut self, node: Node, field: &str) -> Vec<Stmt> {
        let Some(mut branch) = node.child_by_field_name(field) else { return Vec::new() };
        if matches!(branch.kind(), "else_clause" | "catch_clause" | "finally_clause") {
            branch = children(branch).pop().unwrap_or(branch);
        }
        if branch.kind() == "statement_block" {
            self.block(branch)
        } else {
            self.statements(&[branch])
        }
    }

    pub(super) fn statement(&mut self, node: Node, block: &mut Vec<Stmt>) {
        let site = self.site(node);
        let statement = match node.kind() {
            "import_statement" => return self.import(node),
            "export_statement" => return self.export(node, block),
            "lexical_declaration" | "variable_declaration" => {
                return block
                    .extend(children(node).into_iter().filter_map(|child| self.declarator(child)));
            }
            "function_declaration" | "generator_function_declaration" => {
                Stmt::Let(Pattern::name(self.field_text(node, "name")), self.function(node))
            }
            "class_declaration" | "abstract_class_declaration" => {
                Stmt::Let(Pattern::name(self.field_text(node, "name")), self.class(node))
            }
            "enum_declaration" => {
                Stmt::Let(Pattern::name(self.field_text(node, "name")), self.enumeration(node))
            }
            "interface_declaration" | "type_alias_declaration" => {
                return self.note_types(node, self.field_text(node, "name"));
            }
            "expression_statement" => Stmt::Expr(self.inner(node)),
            "labeled_statement" => {
                return block.extend(self.branch(node, "body").into_iter().map(declared));
            }
            "return_statement" => Stmt::Return(self.inner(node)),
            "throw_statement" => {
                block.push(Stmt::Expr(self.inner(node)));
                Stmt::Throw
            }
            "break_statement" | "continue_statement" => Stmt::Break,
            "statement_block" => {
                Stmt::If(site.expr(Kind::Bool(true)), self.block(node), Vec::new())
            }
            "if_statement" => {
                let test = self.field(node, "condition");
                Stmt::If(test, self.branch(node, "consequence"), self.branch(node, "alternative"))
            }
            "try_statement" => {
                let (body, mut handler) = (self.branch(node, "body"), self.branch(node, "handler"));
                let error = node
                    .child_by_field_name("handler")
                    .and_then(|clause| clause.child_by_field_name("parameter"));
                handler.extend(
                    error.map(|error| Stmt::Let(self.pattern(error), site.name("%caught"))),
                );
                block.push(Stmt::If(site.unknown(), body, handler));
                return block.extend(self.branch(node, "finalizer"));
            }
            "switch_statement" => return self.switch(node, block),
            "for_in_statement" => {
                let item = node
                    .child_by_field_name("left")
                    .map_or(Pattern::Ignored, |left| self.pattern(left));
                let mut list = self.field(node, "right");
                if self.field_text(node, "operator") == "in" {
                    list = site.name("Object").member("keys").call(vec![list]);
                }
                Stmt::Each(item, list, self.branch(node, "body"))
            }
            "for_statement" | "while_statement" | "do_statement" => {
                let mut body = self.branch(node, "initializer");
                body.push(Stmt::Expr(self.field(node, "increment")));
                body.extend(self.branch(node, "body"));
                Stmt::Each(Pattern::Ignored, site.unknown(), body)
            }
            "ERROR" => return block.extend(self.block(node)),
            _ => return,
        };
        block.push(statement);
    }

    fn declarator(&mut self, node: Node) -> Option<Stmt> {
        let name = node.child_by_field_name("name")?;
        if let Some(annotation) = node.child_by_field_name("type") {
            self.note_types(annotation, self.text(name));
        }
        Some(Stmt::Let(self.pattern(name), self.field(node, "value").keyed(self.text(name))))
    }

    fn enumeration(&mut self, node: Node) -> Expr {
        let members = node.child_by_field_name("body").map(children).unwrap_or_default();
        let property = |script: &mut Self, member: Node| match member.child_by_field_name("value") {
            Some(value) => Property::named(script.field_text(member, "name"), script.expr(value)),
            None => Property::named(script.text(member), script.site(member).unknown()),
        };
        self.site(node).object(members.into_iter().map(|member| property(self, member)).collect())
    }

    /// One `if` a case, in a row, since a chain of `else` would nest as deep as the switch is long.
    fn switch(&mut self, node: Node, block: &mut Vec<Stmt>) {
        let site = self.site(node);
        let subject = format!("%switch{}", site.start);
        block.push(Stmt::Let(Pattern::name(&subject), self.field(node, "value")));
        let (mut tests, mut default) = (Vec::new(), Vec::new());
        // Whether the case before may fall through.
        let mut is_entered = false;
        for case in node.child_by_field_name("body").map(children).unwrap_or_default() {
            let value = case.child_by_field_name("value");
            let mut nodes = children(case);
            nodes.retain(|child| Some(*child) != value && child.kind() != "break_statement");
            let body = self.statements(&nodes);
            let Some(value) = value else {
                default = body;
                continue;
            };
            tests.push(self.expr(value));
            if children(case).len() > 1 {
                let test = site
                    .list(std::mem::take(&mut tests))
                    .member("includes")
                    .call(vec![site.name(&subject)]);
                block.push(Stmt::If(
                    if is_entered { test.binary(Operator::Or, site.unknown()) } else { test },
                    body,
                    Vec::new(),
                ));
                is_entered = !leaves(case);
            }
        }
        block.extend(
            tests
                .into_iter()
                .map(|test| Stmt::Expr(site.name(&subject).binary(Operator::Equal, test))),
        );
        // Cases that return never reach this; after those that break, it may or may not run.
        let returns = matches!(default.last(), Some(Stmt::Return(_) | Stmt::Throw));
        block.push(Stmt::If(
            if returns { site.expr(Kind::Bool(true)) } else { site.unknown() },
            default,
            Vec::new(),
        ));
    }
}

/// Whether a case, or a block that it ends with, ends by leaving the switch.
fn leaves(case: Node) -> bool {
    let mut last = std::iter::successors(Some(case), |node| {
        children(*node).pop().filter(|_| matches!(node.kind(), "switch_case" | "statement_block"))
    });
    last.any(|node| {
        matches!(
            node.kind(),
            "break_statement" | "return_statement" | "throw_statement" | "continue_statement"
        )
    })
}

/// Svelte's `$: total = …` declares `total`.
fn declared(statement: Stmt) -> Stmt {
    match statement {
        Stmt::Expr(Expr { kind: Kind::Assign { target, value, appends: false }, .. }) => {
            match target.kind {
                Kind::Name(name) => Stmt::Let(Pattern::Name(name), *value),
                _ => Stmt::Expr(target.assign(*value)),
            }
        }
        other => other,
    }
}
