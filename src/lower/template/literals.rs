//! Strings, numbers, lists and objects in a template's code.

use super::Reader;
use super::dialects::Code;
use super::lex::{find_outside, is_word};
use crate::ir::{Expr, Key, Kind, Literal, Property};
use crate::text::{Form, Host, Syntax};

impl<'s> Reader<'_, 's> {
    /// The value that is spelled out here, if one is.
    pub(super) fn written_value(&mut self) -> Option<Expr> {
        let site = self.site();
        if let Some(string) = self.string() {
            // Django trusts the strings in a template, and does not escape them.
            return Some(if self.dialect.syntax == Syntax::Django {
                self.safe(string)
            } else {
                string
            });
        } else if let Some(number) = self.number() {
            return Some(number);
        }
        Some(if self.eat("(") {
            let mut items = self.arguments(")").positional;
            if items.len() == 1 { items.remove(0) } else { site.list(items) }
        } else if self.eat("[") {
            let items = self.arguments("]");
            if items.named.is_empty() {
                return Some(site.list(items.positional));
            }
            // PHP numbers the items that have no key.
            let numbered = items.positional.into_iter().enumerate();
            let numbered = numbered.map(|(at, item)| Property::named(&at.to_string(), item));
            site.object(numbered.chain(items.named).collect())
        } else if self.eat("{") {
            let fields = self.arguments("}");
            let others = fields.positional.into_iter().map(|item| self.unknown(vec![item]));
            site.object(others.map(Property::Spread).chain(fields.named).collect())
        } else if self.dialect.code == Code::Ruby && self.eat("%w[") {
            let words = self.take(|char| char != ']').split_whitespace();
            self.eat("]");
            site.list(words.map(|word| site.fixed(word)).collect())
        } else if self.dialect.code == Code::Ruby && !self.is_at("::") && self.eat(":") {
            site.fixed(self.word())
        } else {
            return None;
        })
    }

    pub(super) fn number(&mut self) -> Option<Expr> {
        let code = self.rest.trim_start();
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let sign = usize::from(code.starts_with('-'));
        let mut length = sign + Some(digits(&code[sign..])).filter(|count| *count > 0)?;
        if let Some(count @ 1..) = code[length..].strip_prefix('.').map(digits) {
            length += 1 + count;
        }
        let number;
        (number, self.rest) = code.split_at(length);
        let literal = self.literal(number, Form::Bare(Host::Json));
        Some(literal.site.expr(Kind::Number(literal)))
    }

    pub(super) fn string(&mut self) -> Option<Expr> {
        let (syntax, code) = (self.strings, self.rest.trim_start());
        let quote = code.chars().next().filter(|first| "\"'`".contains(*first))?;
        let (site, form) = (self.site(), Form::Quoted(quote, syntax));
        let (mut parts, mut text) = (Vec::new(), &code[1..]);
        let mut at = 0;
        loop {
            let rest = &text[at..];
            let Some(char) = rest.chars().next() else {
                self.rest = rest;
                return Some(site.unknown());
            };
            let interpolation = self.interpolation(quote, rest);
            if char != quote && interpolation.is_none() {
                let escaped = rest[char.len_utf8()..]
                    .chars()
                    .next()
                    .filter(|_| char == '\\' && syntax.escapes_quote(quote));
                at += char.len_utf8() + escaped.map_or(0, char::len_utf8);
                continue;
            }
            parts.push(Expr::text(self.literal(&text[..at], form)));
            let Some((code, after)) = interpolation else {
                self.rest = &rest[1..];
                return Some(site.joined(parts));
            };
            self.rest = code;
            parts.push(self.whole_expression());
            (text, at) = (after, 0);
        }
    }

    /// The code that `rest` of a string starts with, and the text after it.
    fn interpolation(&self, quote: char, rest: &'s str) -> Option<(&'s str, &'s str)> {
        let marks = self.dialect.syntax.interpolations(quote);
        let is_php = marks.contains(&"$");
        let braced = match rest.strip_prefix("#{") {
            Some(inside) if marks.contains(&"#{") => inside,
            _ if is_php && rest.starts_with("{$") => &rest[1..],
            _ => {
                let name = rest
                    .strip_prefix('$')
                    .filter(|name| is_php && name.starts_with(char::is_alphabetic))?;
                let after = name.trim_start_matches(is_word);
                let after = after
                    .strip_prefix("->")
                    .map_or(after, |field| field.trim_start_matches(is_word));
                return Some(rest.split_at(rest.len() - after.len()));
            }
        };
        let length = find_outside(braced, |rest| rest.starts_with('}'))?;
        Some((&braced[..length], &braced[length + 1..]))
    }

    /// The key of a named argument or of a field, with its `=`, `:` or `=>`.
    pub(super) fn key(&mut self) -> Option<Key> {
        self.attempt(|this| {
            let is_symbol = this.dialect.code == Code::Ruby && this.eat(":");
            let key = match this.plain_string() {
                Some(literal) => Key::Written(literal),
                None => Key::Name(
                    Some(this.word())
                        .filter(|name| !name.is_empty() && !name.starts_with('$'))?
                        .into(),
                ),
            };
            let has_mark = this.eat("=>")
                || (!is_symbol && !this.is_at("::") && !this.is_at(":=") && this.eat(":"))
                || (!this.is_at("==") && this.eat("="));
            has_mark.then_some(key)
        })
    }

    /// A string with no code in it. Only its end is sought, so that nothing is lowered twice.
    fn plain_string(&mut self) -> Option<Literal> {
        let code = self.rest.trim_start();
        let quote = code.chars().next().filter(|first| "\"'".contains(*first))?;
        let (inside, after) = code[1..].split_once(quote)?;
        (!inside.contains(['\\', '#', '$'])).then(|| {
            self.rest = after;
            self.literal(inside, Form::Quoted(quote, self.strings))
        })
    }
}
