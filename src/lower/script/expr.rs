//! Expressions and patterns.

use tree_sitter::Node;

use super::{Script, children};
use crate::ir::{Expr, Function, Key, Kind, Literal, Operator, Pattern, Property, Stmt};
use crate::text::{Form, Host};

impl Script<'_, '_> {
    pub(super) fn expr(&mut self, node: Node) -> Expr {
        let site = self.site(node);
        self.nested(|script| script.expr_unbounded(node)).unwrap_or_else(|| site.unknown())
    }

    /// The expression in a field of `node`. An absent one is `undefined`.
    pub(super) fn field(&mut self, node: Node, field: &str) -> Expr {
        match node.child_by_field_name(field) {
            Some(child) => self.expr(child),
            None => self.site(node).null(),
        }
    }

    /// The last expression inside `node`.
    pub(super) fn inner(&mut self, node: Node) -> Expr {
        match children(node).last() {
            Some(child) => self.expr(*child),
            None => self.site(node).null(),
        }
    }

    fn all(&mut self, node: Node) -> Vec<Expr> {
        children(node).into_iter().map(|child| self.expr(child)).collect()
    }

    fn expr_unbounded(&mut self, node: Node) -> Expr {
        let site = self.site(node);
        let kind = match node.kind() {
            "identifier"
            | "shorthand_property_identifier"
            | "this"
            | "import"
            | "meta_property" => match self.inserts.iter().position(|insert| insert.site == site) {
                Some(index) => return self.inserts.swap_remove(index),
                None => Kind::Name(self.text(node).into()),
            },
            "string" => Kind::Text(self.string(node, self.host)),
            "template_string" => self.template(node),
            "number" => {
                let literal = self.lowerer.literal(self.range(node), Form::Bare(self.host));
                Kind::Number(Literal { value: literal.value.replace('_', "").into(), ..literal })
            }
            "true" => Kind::Bool(true),
            "false" => Kind::Bool(false),
            "null" | "undefined" => Kind::Null,
            "regex" => Kind::Regex {
                pattern: self.field_text(node, "pattern").into(),
                flags: self.field_text(node, "flags").into(),
            },
            "array" => return site.list(self.all(node)),
            "object" => return self.object(node),
            "spread_element" => Kind::Spread(Box::new(self.inner(node))),
            "member_expression" => {
                let name = Key::Name(self.field_text(node, "property").into());
                Kind::Member(Box::new(self.field(node, "object")), name)
            }
            "subscript_expression" => {
                let object = Box::new(self.field(node, "object"));
                Kind::Member(object, Key::Computed(Box::new(self.field(node, "index"))))
            }
            "call_expression" => self.call(node, "function"),
            "new_expression" => self.call(node, "constructor"),
            "arrow_function" | "function_expression" | "generator_function" => {
                return self.function(node);
            }
            "class" => return self.class(node),
            "ternary_expression" => {
                let test = self.field(node, "condition");
                test.choose(self.field(node, "consequence"), self.field(node, "alternative")).kind
            }
            "binary_expression" => self.binary(node),
            "unary_expression" => self.unary(node),
            "assignment_expression" | "augmented_assignment_expression" => self.assignment(node),
            "update_expression" => {
                // The argument is lowered twice, which in `a[a[a[0]++]++]++` would double at each level.
                let argument = self.field_text(node, "argument");
                let nests = argument.contains("++") || argument.contains("--");
                let old = if nests { site.unknown() } else { self.field(node, "argument") };
                let step = old.binary(Operator::Subtract, site.unknown());
                self.field(node, "argument").assign(step).kind
            }
            "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "type_assertion" => {
                return self.inner(node);
            }
            "as_expression" | "satisfies_expression" | "instantiation_expression" => {
                return children(node).first().map_or(site.unknown(), |value| self.expr(*value));
            }
            "jsx_element" | "jsx_self_closing_element" => return self.jsx(node),
            _ => Kind::Unknown(self.all(node)),
        };
        site.expr(kind)
    }

    pub(super) fn string(&self, node: Node, host: Host) -> Literal {
        let quote = self.text(node).chars().next().unwrap_or('"');
        self.lowerer.literal(self.inside(node), Form::String(quote, host))
    }

    fn template(&mut self, node: Node) -> Kind {
        let mut holes = children(node);
        holes.retain(|child| child.kind() == "template_substitution");
        if holes.is_empty() {
            return Kind::Text(self.string(node, self.host));
        }
        let (mut parts, mut rest) = (Vec::new(), self.inside(node));
        let form = Form::TemplatePart(self.host);
        for hole in holes {
            parts.push(Expr::text(self.lowerer.literal(rest.start..self.range(hole).start, form)));
            parts.push(self.inner(hole));
            rest.start = self.range(hole).end.min(rest.end);
        }
        parts.push(Expr::text(self.lowerer.literal(rest, form)));
        Kind::Template(parts)
    }

    fn object(&mut self, node: Node) -> Expr {
        let property = |script: &mut Self, child: Node| match child.kind() {
            "pair" => Property::new(script.key(child, "key"), script.field(child, "value")),
            "shorthand_property_identifier" => {
                let key =
                    script.lowerer.literal(script.range(child), Form::Bare(script.host.for_name()));
                Property::new(Key::Written(key), script.expr(child))
            }
            "method_definition" => Property::new(script.key(child, "name"), script.method(child)),
            _ => Property::Spread(script.inner(child)),
        };
        let properties: Vec<_> =
            children(node).into_iter().map(|child| property(self, child)).collect();
        self.note_declared_props(&properties);
        self.site(node).object(properties)
    }

    pub(super) fn key(&mut self, node: Node, field: &str) -> Key {
        let key = node.child_by_field_name(field).unwrap_or(node);
        match key.kind() {
            "string" => Key::Written(self.string(key, self.host.for_name())),
            "computed_property_name" => Key::Computed(Box::new(self.inner(key))),
            _ => Key::Written(
                self.lowerer.literal(self.range(key), Form::Bare(self.host.for_name())),
            ),
        }
    }

    fn call(&mut self, node: Node, callee: &str) -> Kind {
        let arguments = match node.child_by_field_name("arguments") {
            Some(list) if list.kind() == "arguments" => self.all(list),
            Some(template) => vec![self.expr(template)],
            None => Vec::new(),
        };
        if let Some(types) = node.child_by_field_name("type_arguments") {
            self.note_types(types, "");
        }
        Kind::Call(Box::new(self.field(node, callee)), arguments)
    }

    fn binary(&mut self, node: Node) -> Kind {
        let (left, right) = (self.field(node, "left"), self.field(node, "right"));
        let lowered = match self.field_text(node, "operator") {
            "&&" => left.binary(Operator::And, right),
            "||" => left.binary(Operator::Or, right),
            "??" => left.binary(Operator::Coalesce, right),
            "===" | "==" => left.binary(Operator::Equal, right),
            "!==" | "!=" => left.binary(Operator::Equal, right).not(),
            "<" => left.binary(Operator::Less, right),
            ">" => right.binary(Operator::Less, left),
            ">=" => left.binary(Operator::Less, right).not(),
            "<=" => right.binary(Operator::Less, left).not(),
            "+" => left.binary(Operator::Add, right),
            "-" => left.binary(Operator::Subtract, right),
            "*" => left.binary(Operator::Multiply, right),
            "/" => left.binary(Operator::Divide, right),
            "%" => left.binary(Operator::Remainder, right),
            "in" => left.binary(Operator::In, right),
            _ => return Kind::Unknown(vec![left, right]),
        };
        lowered.kind
    }

    fn unary(&mut self, node: Node) -> Kind {
        let (site, argument) = (self.site(node), self.field(node, "argument"));
        match (self.field_text(node, "operator"), &argument.kind) {
            ("!", _) => argument.not().kind,
            ("-", Kind::Number(_)) => {
                Kind::Number(self.lowerer.literal(self.range(node), Form::Bare(self.host)))
            }
            ("typeof", _) => site.name("%typeof").call(vec![argument]).kind,
            ("delete", _) => argument.assign(site.null()).kind,
            _ => Kind::Unknown(vec![argument]),
        }
    }

    fn assignment(&mut self, node: Node) -> Kind {
        let (site, value) = (self.site(node), self.field(node, "right"));
        if let Some(left) =
            node.child_by_field_name("left").filter(|left| left.kind().ends_with("_pattern"))
        {
            let pattern = self.pattern(left);
            let assign = |name: &str| site.name(name).assign(site.unknown());
            let mut parts: Vec<_> =
                pattern.names().into_iter().map(assign).chain([value]).collect();
            for member in
                children(left).into_iter().filter(|part| part.kind().ends_with("_expression"))
            {
                parts.push(self.expr(member).assign(site.name("%state")));
            }
            return Kind::Unknown(parts);
        }
        let (value, appends) = match self.field_text(node, "operator") {
            "" | "??=" | "||=" | "&&=" => (value, false),
            "+=" => (value, true),
            _ => (value.binary(Operator::Subtract, site.unknown()), false),
        };
        Kind::Assign { target: Box::new(self.field(node, "left")), value: Box::new(value), appends }
    }

    pub(super) fn function(&mut self, node: Node) -> Expr {
        let params = self.params(node);
        let body = match node.child_by_field_name("body") {
            Some(body) if body.kind() == "statement_block" => self.block(body),
            _ => vec![Stmt::Return(self.field(node, "body"))],
        };
        self.site(node).expr(Kind::Function(Box::new(Function { params, body })))
    }

    /// A method, or the value of a getter.
    pub(super) fn method(&mut self, node: Node) -> Expr {
        let function = self.function(node);
        let is_getter = node.child(0).is_some_and(|first| first.kind() == "get");
        if is_getter { self.site(node).name("computed").call(vec![function]) } else { function }
    }

    pub(super) fn params(&mut self, function: Node) -> Vec<Pattern> {
        let list = function.child_by_field_name("parameters").map(children);
        let params =
            list.unwrap_or_else(|| function.child_by_field_name("parameter").into_iter().collect());
        params.into_iter().map(|param| self.pattern(param)).collect()
    }

    pub(super) fn pattern(&mut self, node: Node) -> Pattern {
        self.nested(|script| script.pattern_unbounded(node)).unwrap_or(Pattern::Ignored)
    }

    fn pattern_unbounded(&mut self, node: Node) -> Pattern {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                Pattern::name(self.text(node))
            }
            "required_parameter" | "optional_parameter" => {
                if let Some(annotation) = node.child_by_field_name("type") {
                    self.note_types(annotation, self.field_text(node, "pattern"));
                }
                self.defaulted(node, "pattern", "value")
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                self.defaulted(node, "left", "right")
            }
            "rest_pattern" => {
                let inner =
                    node.named_child(0).map_or(Pattern::Ignored, |inner| self.pattern(inner));
                Pattern::Rest(Box::new(inner))
            }
            "array_pattern" => {
                let mut items = vec![Pattern::Ignored];
                for child in node.children(&mut node.walk()).filter(|child| !child.is_extra()) {
                    match items.last_mut() {
                        Some(item) if child.is_named() => *item = self.pattern(child),
                        _ if child.kind() == "," => items.push(Pattern::Ignored),
                        _ => {}
                    }
                }
                Pattern::List(items)
            }
            "object_pattern" => {
                let field =
                    |script: &mut Self, child: Node| match child.child_by_field_name("value") {
                        Some(value) => (script.key(child, "key"), script.pattern(value)),
                        None => {
                            let name = child.child_by_field_name("left").unwrap_or(child);
                            (Key::Name(script.text(name).into()), script.pattern(child))
                        }
                    };
                Pattern::Object(
                    children(node).into_iter().map(|child| field(self, child)).collect(),
                )
            }
            _ => Pattern::Ignored,
        }
    }

    fn defaulted(&mut self, node: Node, pattern: &str, default: &str) -> Pattern {
        let name = self.field_text(node, pattern);
        let pattern =
            node.child_by_field_name(pattern).map_or(Pattern::Ignored, |inner| self.pattern(inner));
        match node.child_by_field_name(default) {
            Some(default) => Pattern::Default(Box::new(pattern), self.expr(default).keyed(name)),
            None => pattern,
        }
    }
}
