//! Expressions.

use super::uses::UseKind;
use super::value::{Closure, Entry, Field, Item, Node, Piece, Value};
use super::{Evaluator, Scope, Source};
use crate::ground::Assumptions;
use crate::ir::{Element, Expr, Key, Kind, Operator, Property, Site, Tag};
use crate::text::{Dialect, is_plain_number};

impl<'a> Evaluator<'a> {
    /// The value of `expr`, to be worked out on first use.
    pub fn delay(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Value<'a> {
        if matches!(expr.kind, Kind::Text(_) | Kind::Number(_) | Kind::Bool(_) | Kind::Null) {
            return self.eval(expr, scope);
        }
        let value = self.lazy(move |this| this.eval(expr, scope));
        self.put_on_agenda(value);
        value
    }

    pub fn eval(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Value<'a> {
        let outer = std::mem::replace(&mut self.site, expr.site);
        let value = self.nested(|this| this.eval_unbounded(expr, scope));
        self.site = outer;
        value
    }

    fn eval_unbounded(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Value<'a> {
        match &expr.kind {
            Kind::Text(literal) => Value::Text(self.literal(literal)),
            Kind::Number(literal) => match literal.value.parse::<f64>() {
                // `1.50` shows as `1.5`, which is not its source.
                Ok(number) => Value::Number(
                    number,
                    is_plain_number(&literal.value).then(|| self.literal(literal)),
                ),
                Err(_) => Value::UNKNOWN,
            },
            Kind::Fixed(text) => Value::Text(self.piece(text, Source::Computed, 0)),
            Kind::Bool(value) => Value::Bool(*value),
            Kind::Null => Value::Null,
            Kind::Regex { pattern, flags } => Value::Regex(self.alloc((&**pattern, &**flags))),
            Kind::Name(name) => self.lookup(name, scope),
            Kind::Template(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.delay(part, scope)).collect();
                self.concat(parts)
            }
            Kind::List(items) => Value::List(self.spread_items(items, scope)),
            Kind::Object(properties) => self.properties(properties, scope),
            Kind::Spread(inner) => self.eval(inner, scope),
            Kind::Member(object, key) => {
                let object = self.eval(object, scope);
                let member = self.keyed(object, key, scope);
                if key.text().is_some_and(|name| {
                    // A template in a file of its own runs in the scope of its component.
                    self.is_assigned_field(scope.file, name)
                        || (expr.site.file != scope.file
                            && self.is_assigned_field(expr.site.file, name))
                }) {
                    self.changing(member)
                } else {
                    member
                }
            }
            Kind::Call(callee, arguments) => self.call_expr(callee, arguments, scope),
            Kind::Function(function) => {
                let closure =
                    Closure { function, scope, site: expr.site, is_eager: self.frame.is_eager() };
                let closure = Value::Closure(self.alloc(closure));
                self.put_on_agenda(closure);
                closure
            }
            Kind::Not(inner) => Value::from_truth(self.test(inner, scope).map(|truth| !truth)),
            Kind::Binary(operator, left, right) => self.binary(*operator, left, right, scope),
            Kind::If(test, then, otherwise) => match self.test(test, scope) {
                Some(truth) => self.eval(if truth { then } else { otherwise }, scope),
                None => {
                    let both = [self.eval(then, scope), self.eval(otherwise, scope)];
                    self.either(both)
                }
            },
            Kind::Assign { target, value, .. } => {
                let value = self.delay(value, scope);
                if self.frame.is_eager() {
                    self.note_assignment(target, value, scope);
                }
                value
            }
            Kind::Element(element) => self.element(element, expr.site, scope),
            Kind::Show(inner, dialect) => {
                let value = self.eval(inner, scope);
                self.each(value, |this, value| this.show(value, inner, *dialect))
            }
            Kind::Unknown(parts) if self.frame.is_eager() => {
                let parts: Vec<_> = parts.iter().map(|part| self.eval(part, scope)).collect();
                self.unknown_from(&parts)
            }
            Kind::Unknown(_) => Value::UNKNOWN,
        }
    }

    pub(super) fn test(&mut self, condition: &'a Expr, scope: &'a Scope<'a>) -> Option<bool> {
        let value = self.eval(condition, scope);
        self.truth(value)
    }

    fn show(&mut self, value: Value<'a>, expr: &'a Expr, dialect: Dialect) -> Value<'a> {
        match value {
            Value::Number(number, Some(piece)) => Value::Number(
                number,
                Some(self.alloc(Piece { shown_by: Some(expr), ..piece.clone() })),
            ),
            // These show only text, so that an unknown value is no element.
            _ if value.is_unknown() && matches!(dialect, Dialect::Vue | Dialect::Svelte) => {
                self.concat([value])
            }
            _ => value,
        }
    }

    pub(super) fn spread_items(
        &mut self,
        exprs: &'a [Expr],
        scope: &'a Scope<'a>,
    ) -> &'a [Item<'a>] {
        let mut items = Vec::with_capacity(exprs.len());
        for expr in exprs {
            let value = self.delay(expr, scope);
            match expr.kind {
                Kind::Spread(_) => items.extend(self.items(value)),
                _ => items.push(value.once()),
            }
        }
        if self.spend(items.len()) { self.slice(&items) } else { &[] }
    }

    fn properties(&mut self, properties: &'a [Property], scope: &'a Scope<'a>) -> Value<'a> {
        let mut entries = Vec::with_capacity(properties.len());
        for property in properties {
            let value = self.delay(property.value(), scope);
            entries.push(match property {
                Property::Pair(Key::Name(name), _) => Entry::field(name, value),
                Property::Pair(Key::Written(key), _) => {
                    Entry::Field(Field { name: &key.value, key: Some(key), value })
                }
                Property::Pair(Key::Computed(key), _) => {
                    let key = self.eval(key, scope);
                    self.entry(key, value)
                }
                Property::Spread(_) => Entry::Spread(value),
            });
        }
        self.spend(entries.len());
        Value::Object(self.slice(&entries))
    }

    fn element(&mut self, element: &'a Element, site: Site, scope: &'a Scope<'a>) -> Value<'a> {
        let dialect = element.dialect;
        let (name, component) = match &element.tag {
            Tag::Html(name) => (&**name, None),
            Tag::Named(name) => {
                (&**name, Some(self.lazy(move |this| this.component(name, dialect, scope))))
            }
            Tag::Computed(tag) => ("", Some(self.delay(tag, scope))),
        };
        let props = self.properties(&element.props, scope);
        self.place(Node {
            name,
            component,
            props,
            dialect,
            site,
            frame: self.frame,
            assumed: Assumptions::NONE,
        })
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
        scope: &'a Scope<'a>,
    ) -> Value<'a> {
        let left = self.eval(left, scope);
        // Not on the agenda: where it is never needed, it never runs.
        let right = self.lazy(move |this| this.eval(right, scope));
        match operator {
            Operator::Coalesce => self.or_default(left, right),
            Operator::And => self.each(left, |this, left| match this.truth(left) {
                Some(true) => right,
                Some(false) => left,
                None => this.either([right, Value::Null]),
            }),
            Operator::Or => self.each(left, |this, left| match this.truth(left) {
                Some(true) => left,
                Some(false) => right,
                None => this.either([left, right]),
            }),
            Operator::Equal => Value::from_truth(self.equal(left, right)),
            Operator::In => Value::from_truth(self.has(right, left)),
            _ => self.arithmetic(operator, left, right),
        }
    }

    fn arithmetic(&mut self, operator: Operator, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        let (left, right) = (self.force(left), self.force(right));
        let is_text = |value: &Value| matches!(value, Value::Text(_) | Value::Concat(_));
        if operator == Operator::Add
            && [left, right].into_iter().any(|side| self.options(side).iter().any(is_text))
        {
            return self.concat([left, right]);
        }
        let taint = self.taint(left) | self.taint(right);
        self.note(taint, UseKind::Arithmetic);
        let (Value::Number(a, _), Value::Number(b, _)) = (left, right) else { return Value::State };
        let number = match operator {
            Operator::Less => return Value::Bool(a < b),
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            _ => a % b,
        };
        Value::Number(number, None)
    }
}
