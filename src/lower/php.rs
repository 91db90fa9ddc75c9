//! A PHP file that returns an array of strings, as Laravel's catalogs do.

use std::ops::Range;

use super::{Lowerer, Unparsed};
use crate::ir::{Expr, Key, Kind, Property, Site};
use crate::text::Form;

/// Real catalogs nest a few levels.
const DEEPEST: usize = 64;

/// Whether `path` is like `lang/de/auth.php`.
pub(super) fn is_catalog(path: &str) -> bool {
    !path.ends_with(".blade.php") && path.rsplit(['/', '\\']).skip(2).any(|folder| folder == "lang")
}

pub(super) fn value(lowerer: &Lowerer, range: Range<usize>) -> Result<Expr, Unparsed> {
    let mut reader = Reader { lowerer, rest: lowerer.text(range) };
    reader.eat("<?php");
    // Such as `declare(strict_types=1);`.
    while !reader.eat("return") {
        reader.skip_to(&[';']);
        if !reader.eat(";") {
            return Err(Unparsed::Syntax("it returns nothing".to_owned()));
        }
    }
    let value = reader.value(0)?;
    reader.eat(";").then_some(value).ok_or_else(|| reader.fault())
}

struct Reader<'l, 's> {
    lowerer: &'l Lowerer<'s>,
    rest: &'s str,
}

impl<'s> Reader<'_, 's> {
    fn site(&self) -> Site {
        self.lowerer.site(self.lowerer.range_of(&self.rest[..0]))
    }

    fn fault(&self) -> Unparsed {
        let line = self.lowerer.text(0..self.site().range().start).split('\n').count();
        Unparsed::Syntax(format!("the array is not understood at line {line}"))
    }

    fn skip_comments(&mut self) {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.as_bytes() {
                [b'/', b'*', ..] => "*/",
                [b'/', b'/', ..] | [b'#', ..] => "\n",
                _ => return,
            };
            self.rest =
                self.rest.split_once(end).map_or(&self.rest[self.rest.len()..], |(_, after)| after);
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_comments();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    /// Strings and arrays, joined by dots. Any other code is unknown.
    fn value(&mut self, depth: usize) -> Result<Expr, Unparsed> {
        let (site, mut parts) = (self.site(), Vec::new());
        while parts.is_empty() || self.eat(".") {
            parts.push(if self.eat("[") {
                self.array("]", depth + 1)?
            } else if self.eat("array(") || self.eat("array (") {
                self.array(")", depth + 1)?
            } else {
                self.string().unwrap_or(site.unknown())
            });
        }
        self.skip_comments();
        let is_whole = self.rest.starts_with([',', ']', ')', ';', '=']);
        self.skip_to(&[',', ']', ')', ';', '=']);
        Ok(if is_whole { site.joined(parts) } else { site.unknown() })
    }

    fn array(&mut self, close: &str, depth: usize) -> Result<Expr, Unparsed> {
        if depth > DEEPEST {
            return Err(Unparsed::TooDeep(DEEPEST));
        }
        let (site, mut properties) = (self.site(), Vec::new());
        while !self.eat(close) {
            let first = self.value(depth)?;
            properties.push(match first.kind {
                _ if !self.eat("=>") => Property::named(&properties.len().to_string(), first),
                Kind::Text(key) => Property::new(Key::Written(key), self.value(depth)?),
                _ => Property::Pair(Key::Computed(Box::new(first)), self.value(depth)?),
            });
            if !self.eat(",") && !self.rest.starts_with(close) {
                return Err(self.fault());
            }
        }
        Ok(site.object(properties))
    }

    fn string(&mut self) -> Option<Expr> {
        let (quote, raw) = self.quoted()?;
        // Between double quotes `$name` is a variable, and `\u{…}` or `\x…` a character.
        let plain = raw.replace("\\\\", "").replace("\\$", "");
        let is_code = |(at, _): (usize, _)| {
            plain[at + 1..].starts_with(|next: char| next.is_alphabetic() || "_{".contains(next))
        };
        let is_computed = quote == '"'
            && (plain.match_indices('$').any(is_code)
                || plain.contains("\\u{")
                || plain.contains("\\x"));
        (!is_computed)
            .then(|| Expr::text(self.lowerer.literal(self.lowerer.range_of(raw), Form::Php(quote))))
    }

    fn quoted(&mut self) -> Option<(char, &'s str)> {
        let quote = self.rest.chars().next().filter(|first| matches!(first, '"' | '\''))?;
        let (inside, mut is_escaped) = (&self.rest[1..], false);
        let end = inside.find(|char| {
            let ends = char == quote && !is_escaped;
            is_escaped = char == '\\' && !is_escaped;
            ends
        });
        self.rest = &inside[end.map_or(inside.len(), |end| end + 1)..];
        Some((quote, &inside[..end?]))
    }

    /// Goes on to the first of `ends` that is in no string and no brackets.
    fn skip_to(&mut self, ends: &[char]) {
        let mut depth = 0_usize;
        loop {
            self.skip_comments();
            let Some(char) =
                self.rest.chars().next().filter(|char| depth > 0 || !ends.contains(char))
            else {
                return;
            };
            match char {
                '"' | '\'' => {
                    self.quoted();
                    continue;
                }
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.rest = &self.rest[char.len_utf8()..];
        }
    }
}
