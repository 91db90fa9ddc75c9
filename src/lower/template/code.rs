//! Expressions. One grammar with a few switches reads all that the dialects write with operators.

use super::calls::Arguments;
use super::dialects::Code;
use super::lex::is_word;
use super::scope::FINAL;
use super::{DEEPEST, Reader, go, handlebars, ruby};
use crate::ir::{Expr, Key, Kind, Operator};
use crate::text::Syntax;

/// The operators of each level, the loosest first. One that starts another comes after it.
const LEVELS: [&[&str]; 6] = [
    &["or", "||", "??"],
    &["and", "&&"],
    &["===", "!==", "==", "!=", "<>", "<=", ">=", "<", ">", "not in", "in", "contains", "is"],
    &["..", "~", "."],
    &["+", "-"],
    &["**", "//", "*", "/", "%"],
];
/// The level that `not` takes as its operand.
const COMPARISONS: usize = 2;

impl<'s> Reader<'_, 's> {
    pub(super) fn is_done(&self) -> bool {
        matches!(self.rest.trim(), "" | ":" | ";" | "then")
    }

    pub(super) fn is_at(&self, token: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(token);
        after.is_some_and(|after| !(token.ends_with(is_word) && after.starts_with(is_word)))
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_at = self.is_at(token);
        if is_at {
            self.rest = &self.rest.trim_start()[token.len()..];
        }
        is_at
    }

    /// The next characters that `fit`, after any spaces.
    pub(super) fn take(&mut self, fits: impl Fn(char) -> bool) -> &'s str {
        let code = self.rest.trim_start();
        let taken;
        (taken, self.rest) = code.split_at(code.find(|char| !fits(char)).unwrap_or(code.len()));
        taken
    }

    pub(super) fn word(&mut self) -> &'s str {
        let more = match self.dialect.syntax {
            Syntax::Liquid | Syntax::Handlebars | Syntax::Shortcodes => "-?",
            Syntax::Erb => "?@",
            Syntax::Go | Syntax::Blade => "$",
            _ => "",
        };
        self.take(|char| is_word(char) || more.contains(char))
    }

    /// What `read` gives. If that is nothing, the code is left as it was.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.rest;
        read(self).or_else(|| {
            self.rest = before;
            None
        })
    }

    /// All the code that is left. If some of it is not understood, the value is unknown.
    pub(super) fn whole_expression(&mut self) -> Expr {
        let value = self.expression();
        if self.is_done() { value } else { self.unknown(vec![value]) }
    }

    pub(super) fn expression(&mut self) -> Expr {
        self.nested(|this| match this.dialect.syntax {
            Syntax::Go => go::pipeline(this),
            Syntax::Handlebars => handlebars::call(this),
            _ => this.choice(),
        })
    }

    /// A value without conditions around it.
    pub(super) fn operand(&mut self) -> Expr {
        self.nested(|this| this.binary(COMPARISONS))
    }

    /// A value that the word `if` does not belong to.
    pub(super) fn alternatives(&mut self) -> Expr {
        self.nested(|this| this.binary(0))
    }

    fn choice(&mut self) -> Expr {
        let (site, value) = (self.site(), self.binary(0));
        if self.eat("?:") {
            let otherwise = self.expression();
            self.either_one(value, otherwise)
        } else if self.eat("?") {
            let (test, then) = (self.truth(value), self.expression());
            test.choose(then, if self.eat(":") { self.expression() } else { site.null() })
        } else if self.dialect.code == Code::Python && self.eat("if") {
            let test = self.binary(0);
            let test = self.truth(test);
            test.choose(value, if self.eat("else") { self.expression() } else { site.null() })
        } else {
            value
        }
    }

    /// `first` if it counts as true, and else `second`.
    pub(super) fn either_one(&mut self, first: Expr, second: Expr) -> Expr {
        let (site, first) = (first.site, self.bind(first));
        self.truth(site.name(&first)).choose(site.name(&first), second)
    }

    fn binary(&mut self, level: usize) -> Expr {
        let Some(operators) = LEVELS.get(level) else { return self.filtered() };
        if level == COMPARISONS && self.eat("not") {
            let value = self.operand();
            return self.truth(value).not();
        }
        let mut left = self.binary(level + 1);
        for _ in 0..DEEPEST {
            let Some(operator) = operators.iter().find(|operator| self.eat(operator)) else {
                break;
            };
            left = match *operator {
                "is" => self.test(left),
                // Liquid groups its conditions from the right.
                "and" if self.dialect.syntax == Syntax::Liquid => {
                    let right = self.alternatives();
                    self.operation(left, "and", right)
                }
                _ => {
                    let right = self.binary(level + 1);
                    self.operation(left, operator, right)
                }
            };
        }
        left
    }

    pub(super) fn operation(&mut self, left: Expr, operator: &str, right: Expr) -> Expr {
        let site = left.site;
        match operator {
            "or" | "||" => self.either_one(left, right),
            "??" => left.binary(Operator::Coalesce, right),
            "and" | "&&" => self.truth(left).choose(right, site.bool(false)),
            "==" | "===" if right.name() == Some("%empty") => {
                self.helper("%filled", vec![left]).not()
            }
            "==" | "===" => left.binary(Operator::Equal, right),
            "!=" | "!==" | "<>" => self.operation(left, "==", right).not(),
            "<" => left.binary(Operator::Less, right),
            ">" => right.binary(Operator::Less, left),
            ">=" => left.binary(Operator::Less, right).not(),
            "<=" => right.binary(Operator::Less, left).not(),
            "contains" => self.helper("%contains", vec![left, right]),
            "in" => self.helper("%contains", vec![right, left]),
            "not in" => self.operation(left, "in", right).not(),
            ".." => self.helper("%range", vec![left, right]),
            "~" | "." => site.expr(Kind::Template(vec![left, right])),
            "+" => self.helper("%add", vec![left, right]),
            "-" => left.binary(Operator::Subtract, right),
            "*" => left.binary(Operator::Multiply, right),
            "%" => self.helper("modulo", vec![left, right]),
            _ => self.unknown(vec![left, right]),
        }
    }

    /// What follows `is`, as in `is not defined`.
    fn test(&mut self, value: Expr) -> Expr {
        let (site, is_negated) = (value.site, self.eat("not"));
        let result = match self.word() {
            "defined" => value.binary(Operator::Equal, site.null()).not(),
            "none" | "None" | "null" | "undefined" => value.binary(Operator::Equal, site.null()),
            "empty" => self.helper("%filled", vec![value]).not(),
            _ => {
                _ = self.eat("by") || self.eat("as");
                let mut parts = vec![value];
                if self.eat("(") {
                    parts.extend(self.arguments(")").positional);
                } else if self.rest.trim_start().starts_with(|next: char| next.is_ascii_digit()) {
                    parts.push(self.path());
                }
                self.unknown(parts)
            }
        };
        if is_negated { result.not() } else { result }
    }

    fn filtered(&mut self) -> Expr {
        if self.eat("!") {
            let value = self.nested(Self::filtered);
            return self.truth(value).not();
        }
        let value = self.path();
        self.filters(value)
    }

    /// `value` after the filters that follow.
    pub(super) fn filters(&mut self, mut value: Expr) -> Expr {
        let has_filters = matches!(self.dialect.code, Code::Python | Code::Filters);
        for _ in 0..DEEPEST {
            if !has_filters || self.is_at("||") || !self.eat("|") {
                break;
            }
            value = self.filter(value);
        }
        value
    }

    pub(super) fn filter(&mut self, value: Expr) -> Expr {
        let name = self.word();
        let mut arguments = Arguments::default();
        if self.dialect.code == Code::Python && self.eat("(") {
            arguments = self.arguments(")");
        } else if self.dialect.code == Code::Filters && self.eat(":") {
            self.add_argument(&mut arguments, Self::path);
            while self.dialect.syntax == Syntax::Liquid && self.eat(",") {
                self.add_argument(&mut arguments, Self::path);
            }
        }
        arguments.positional.insert(0, value);
        self.call_helper(name, arguments)
    }

    /// A value with the members and calls that follow it.
    pub(super) fn path(&mut self) -> Expr {
        self.nested(|this| {
            let mut value = this.primary();
            for _ in 0..DEEPEST {
                value = match this.member_name() {
                    Some(name) => this.member(value, name),
                    None if this.rest.starts_with('[') && this.eat("[") => this.index(value),
                    None => break,
                };
            }
            value
        })
    }

    fn member_name(&mut self) -> Option<&'s str> {
        let marks: &[_] = match self.dialect.code {
            Code::Php => &["->", "?->", "::"],
            _ => &["&.", "::", "."],
        };
        self.attempt(|this| {
            marks.iter().find(|mark| this.eat(mark))?;
            Some(this.word()).filter(|name| !name.is_empty())
        })
    }

    fn member(&mut self, owner: Expr, name: &'s str) -> Expr {
        match self.call_arguments() {
            Some(arguments) => self.method(owner, name, arguments),
            None if self.dialect.code == Code::Ruby => {
                self.method(owner, name, Arguments::default())
            }
            None => self.field(owner, name),
        }
    }

    fn call_arguments(&mut self) -> Option<Arguments> {
        let is_tight = self.rest.starts_with('(') || self.dialect.code == Code::Python;
        if is_tight && self.eat("(") {
            Some(self.arguments(")"))
        } else if self.dialect.code == Code::Ruby && ruby::starts_argument(self.rest) {
            Some(self.arguments(""))
        } else {
            None
        }
    }

    fn index(&mut self, owner: Expr) -> Expr {
        let site = owner.site;
        let key = if self.is_at(":") && self.dialect.code != Code::Ruby {
            site.null()
        } else {
            self.expression()
        };
        if self.eat("]") {
            return self.helper("%index", vec![owner, key]);
        }
        let end = if self.eat(":") && !self.is_at("]") { self.expression() } else { site.null() };
        let is_slice = self.eat("]") && self.dialect.syntax == Syntax::Jinja;
        self.helper(if is_slice { "%slice" } else { "%some" }, vec![owner, key, end])
    }

    fn primary(&mut self) -> Expr {
        let site = self.site();
        if let Some(value) = self.written_value() {
            return value;
        }
        let name = self.word();
        if let Some(arguments) = self.call_arguments().filter(|_| !name.is_empty()) {
            return self.function_call(name, arguments);
        }
        let is_liquid = self.dialect.syntax == Syntax::Liquid;
        match name {
            "" => site.unknown(),
            "true" | "True" => site.bool(true),
            "false" | "False" => site.bool(false),
            "nil" | "null" | "none" | "None" => site.null(),
            "empty" | "blank" if is_liquid => site.name("%empty"),
            "_self" => site.name(FINAL),
            "block" if self.eat(".super") => self.replaced_block(),
            "yield" if self.dialect.code == Code::Ruby => {
                self.function_call(name, Arguments::default())
            }
            _ if self.dialect.code == Code::Php => match name.strip_prefix('$') {
                Some(name) => self.variable(name),
                None => site.unknown(),
            },
            _ => self.variable(name),
        }
    }

    /// The variable that `value` reads, if that is all that it does.
    pub(super) fn variable_of<'e>(&self, value: &'e Expr) -> Option<&'e str> {
        let Kind::Member(owner, Key::Name(name)) = &value.kind else { return None };
        (owner.name() == self.scope().name()).then_some(name)
    }
}
