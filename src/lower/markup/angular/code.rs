//! The expressions of Angular's bindings: a little of JavaScript, with pipes.

use std::ops::Range;

use super::scan::after_string;
use super::{PIPE, Template};
use crate::ir::{Expr, Key, Kind, Operator, Property, Site};
use crate::limits;
use crate::text::{Form, Host};

/// Makes the expression for an operator and its two sides.
type Combine = fn(Expr, Expr) -> Expr;

/// Each operator with its rank. One that starts another comes after it.
const OPERATORS: [(&str, u8, Combine); 17] = [
    ("||", 1, |left, right| left.binary(Operator::Or, right)),
    ("&&", 2, |left, right| left.binary(Operator::And, right)),
    ("??", 3, |left, right| left.binary(Operator::Coalesce, right)),
    ("===", 4, |left, right| left.binary(Operator::Equal, right)),
    ("==", 4, |left, right| left.binary(Operator::Equal, right)),
    ("!==", 4, |left, right| left.binary(Operator::Equal, right).not()),
    ("!=", 4, |left, right| left.binary(Operator::Equal, right).not()),
    ("<=", 5, |left, right| right.binary(Operator::Less, left).not()),
    (">=", 5, |left, right| left.binary(Operator::Less, right).not()),
    ("<", 5, |left, right| left.binary(Operator::Less, right)),
    (">", 5, |left, right| right.binary(Operator::Less, left)),
    ("in ", 5, |left, right| left.binary(Operator::In, right)),
    ("+", 6, |left, right| left.binary(Operator::Add, right)),
    ("-", 6, |left, right| left.binary(Operator::Subtract, right)),
    ("*", 7, |left, right| left.binary(Operator::Multiply, right)),
    ("/", 7, |left, right| left.binary(Operator::Divide, right)),
    ("%", 7, |left, right| left.binary(Operator::Remainder, right)),
];

/// Reads one binding from its start. Each method gives `None` at a syntax error.
pub(super) struct Code<'t, 'l, 's> {
    template: &'t Template<'l, 's>,
    rest: &'s str,
    host: Host,
    depth: usize,
}

impl<'l, 's> Template<'l, 's> {
    /// What `read` makes of all the code in `range`, which is inside an attribute's `quote`.
    pub(super) fn read<T>(
        &mut self,
        range: Range<usize>,
        quote: Option<char>,
        read: impl FnOnce(&mut Code<'_, 'l, 's>) -> Option<T>,
    ) -> Option<T> {
        let host = Host::Angular { inline: self.inline, outer: quote };
        let rest = self.lowerer.text(range.clone());
        let mut code = Code { template: self, rest, host, depth: 0 };
        let result = read(&mut code).filter(|_| code.is_done());
        let site = self.lowerer.site(range);
        self.lowerer.module.errors.extend(result.is_none().then_some(site));
        result
    }

    pub(super) fn expression(&mut self, range: Range<usize>, quote: Option<char>) -> Expr {
        let site = self.lowerer.site(range.clone());
        let read = |code: &mut Code| if code.is_done() { Some(site.null()) } else { code.piped() };
        self.read(range, quote, read).unwrap_or_else(|| site.unknown())
    }
}

impl<'s> Code<'_, '_, 's> {
    pub fn is_done(&mut self) -> bool {
        self.skip_spaces();
        self.rest.is_empty() || self.rest.starts_with("//")
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.skip_spaces();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    /// Takes `token`, unless it only starts one of `longer`.
    fn eat_alone(&mut self, token: &str, longer: &[&str]) -> bool {
        self.skip_spaces();
        !longer.iter().any(|longer| self.rest.starts_with(longer)) && self.eat(token)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'s str {
        self.skip_spaces();
        let end = self.rest.find(|char| !keep(char)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }

    pub fn word(&mut self) -> Option<&'s str> {
        let word = self.take_while(|char| char.is_alphanumeric() || "_$".contains(char));
        (!word.is_empty()).then_some(word)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let before = self.rest;
        self.word() == Some(word) || {
            self.rest = before;
            false
        }
    }

    fn offset(&self) -> usize {
        self.template.lowerer.range_of(self.rest).start
    }

    fn start(&mut self) -> usize {
        self.skip_spaces();
        self.offset()
    }

    fn site_since(&self, start: usize) -> Site {
        self.template.lowerer.site(start..self.offset())
    }

    /// `expr` as all that was read since `start`, which is one level more.
    fn grown(&mut self, start: usize, expr: Expr) -> Option<Expr> {
        self.depth += 1;
        (self.depth < limits::NESTING).then(|| self.site_since(start).expr(expr.kind))
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Option<Expr>) -> Option<Expr> {
        let depth = self.depth;
        self.depth += 4;
        let expr = (depth < limits::NESTING).then(|| read(self))?;
        self.depth = depth;
        expr
    }

    /// An expression with its pipes, or an assignment.
    pub fn piped(&mut self) -> Option<Expr> {
        self.nested(|code| {
            let (start, mut value) = (code.start(), code.conditional()?);
            if code.eat("=") || ["+=", "-=", "??=", "||="].iter().any(|token| code.eat(token)) {
                let assignment = value.assign(code.piped()?);
                return code.grown(start, assignment);
            }
            while code.eat("|") {
                let pipe = value.site.name(&format!("{PIPE}{}", code.word()?));
                let mut arguments = vec![value];
                while code.eat(":") {
                    arguments.push(code.conditional()?);
                }
                value = code.grown(start, pipe.call(arguments))?;
            }
            Some(value)
        })
    }

    /// In `a ? b : c | pipe`, only `c` goes through the pipe.
    fn conditional(&mut self) -> Option<Expr> {
        let (start, test) = (self.start(), self.binary(0)?);
        if !self.eat_alone("?", &["??"]) {
            return Some(test);
        }
        let then = self.piped()?;
        self.expect(":")?;
        let choice = test.choose(then, self.piped()?);
        self.grown(start, choice)
    }

    /// Operands that are joined by operators of more than `rank`.
    fn binary(&mut self, rank: u8) -> Option<Expr> {
        let (start, mut left) = (self.start(), self.unary()?);
        while !self.is_done()
            && let Some((token, own, combine)) =
                OPERATORS.iter().find(|(token, ..)| self.rest.starts_with(token))
            && *own > rank
            && !self.rest[token.len()..].starts_with('=')
        {
            self.eat(token);
            let both = combine(left, self.binary(*own)?);
            left = self.grown(start, both)?;
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr> {
        let start = self.start();
        let applied = if self.eat("!") {
            self.nested(Self::unary)?.not()
        } else if self.eat_word("typeof") {
            self.site_since(start).name("%typeof").call(vec![self.nested(Self::unary)?])
        } else if self.eat("-") || self.eat("+") {
            let operand = self.nested(Self::unary)?;
            self.site_since(start).unknown().binary(Operator::Subtract, operand)
        } else {
            return self.chain();
        };
        self.grown(start, applied)
    }

    /// A value with its members and calls.
    fn chain(&mut self) -> Option<Expr> {
        let (start, mut value) = (self.start(), self.primary()?);
        loop {
            let has_dot = self.eat("?.") || self.eat(".");
            let longer = if self.eat("(") {
                value.call(self.items(")", Self::item)?)
            } else if self.eat("[") {
                let key = Key::Computed(Box::new(self.piped()?));
                self.expect("]")?;
                value.site.expr(Kind::Member(Box::new(value), key))
            } else if has_dot {
                value.member(self.word()?)
            } else if self.eat_alone("!", &["!="]) {
                continue;
            } else {
                return Some(value);
            };
            value = self.grown(start, longer)?;
        }
    }

    fn items<T>(&mut self, close: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                return self.expect(close).map(|()| items);
            }
        }
        Some(items)
    }

    fn item(&mut self) -> Option<Expr> {
        if self.eat("...") { Some(self.piped()?.spread()) } else { self.piped() }
    }

    fn property(&mut self) -> Option<Property> {
        if self.eat("...") {
            return Some(Property::Spread(self.piped()?));
        }
        let start = self.start();
        if let Some(name) = self.word() {
            let value = if self.eat(":") { self.piped()? } else { self.variable(start, name) };
            return Some(Property::named(name, value));
        }
        let Kind::Text(key) = self.string()?.kind else { return None };
        self.expect(":")?;
        Some(Property::new(Key::Written(key), self.piped()?))
    }

    fn primary(&mut self) -> Option<Expr> {
        let start = self.start();
        if self.eat("(") || self.eat("$any(") {
            let inner = self.piped()?;
            return self.expect(")").map(|()| inner);
        } else if self.eat("[") {
            let items = self.items("]", Self::item)?;
            return Some(self.site_since(start).list(items));
        } else if self.eat("{") {
            let properties = self.items("}", Self::property)?;
            return Some(self.site_since(start).object(properties));
        }
        match self.rest.chars().next()? {
            '\'' | '"' => self.string(),
            '0'..='9' | '.' => {
                self.take_while(|char| char.is_ascii_alphanumeric() || "._".contains(char));
                let literal =
                    self.template.lowerer.literal(start..self.offset(), Form::Bare(self.host));
                Some(literal.site.expr(Kind::Number(literal)))
            }
            _ => self.word().map(|name| self.variable(start, name)),
        }
    }

    fn string(&mut self) -> Option<Expr> {
        let start = self.start();
        let quote = self.rest.chars().next().filter(|first| matches!(first, '\'' | '"'))?;
        self.rest = after_string(self.rest, self.template.inline)?;
        let form = Form::String(quote, self.host);
        Some(Expr::text(self.template.lowerer.literal(start + 1..self.offset() - 1, form)))
    }

    /// A name that the template does not declare is a member of its component.
    fn variable(&self, start: usize, name: &str) -> Expr {
        let site = self.site_since(start);
        match name {
            "true" | "false" => site.bool(name == "true"),
            "null" | "undefined" => site.null(),
            _ if matches!(name, "this" | "$event") || self.template.locals.contains(&name) => {
                site.name(name)
            }
            _ => site.name("this").member(name),
        }
    }
}
