//! The strings of a programming language.

use super::languages::{Code, Escapes, FORMAT_FIELD, Hole, Quote};
use super::{Scanner, Spelling};

impl<'s> Scanner<'s> {
    /// Reads code up to and including `end`, where that stands outside strings and brackets.
    pub(super) fn code(&mut self, code: &'static Code, end: Option<&str>) {
        let mut brackets = 0_usize;
        let mut heredocs = Vec::new();
        while !self.is_done() {
            // PHP leaves its braces open from one hole to the next.
            let is_end = |end: &&str| brackets == 0 || !end.starts_with([')', ']', '}']);
            if end.filter(is_end).is_some_and(|end| self.eat(end)) {
                return;
            }
            if !heredocs.is_empty() && self.eat("\n") {
                heredocs.drain(..).for_each(|(name, quote)| self.heredoc(code, name, quote));
            } else if let Some(heredoc) = self.heredoc_start(code) {
                heredocs.push(heredoc);
            } else if let Some(quote) = self.quote_start(code) {
                self.string(code, quote);
            } else if !self.comment(code, end) {
                match self.rest().as_bytes()[0] {
                    b'(' | b'[' | b'{' => brackets += 1,
                    b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
                    _ => {}
                }
                self.step();
            }
        }
    }

    /// Passes the hole that starts here, if one of `holes` does.
    pub(super) fn hole(&mut self, code: &'static Code, holes: &[Hole]) {
        let Some(hole) = holes.iter().find(|hole| hole.opens(self.rest())) else { return };
        self.eat(hole.open);
        match hole.close {
            Some(close) => self.nested(|inner| inner.code(code, Some(close))),
            // In `"{$row["name"]}"`, the braces hold code.
            None if self.source[..self.at].ends_with("{$") || self.eat("{") => {
                self.nested(|inner| inner.code(code, Some("}")));
            }
            None => {
                let is_name = |char: char| char.is_alphanumeric() || "_@".contains(char);
                self.eat_while(is_name);
                if self.eat("->") {
                    self.eat_while(is_name);
                }
            }
        }
    }

    fn comment(&mut self, code: &Code, hole_end: Option<&str>) -> bool {
        let Some((_, end)) = code.comments.iter().find(|(start, _)| self.eat(start)) else {
            return false;
        };
        let start = self.at;
        self.skip_to(end);
        if *end != "\n" {
            self.eat(end);
        } else if let Some(at) = hole_end.and_then(|it| self.source[start..self.at].find(it)) {
            // `<?php // note ?>` and `f"{n:#x}"` end on their own line.
            self.at = if hole_end == Some(")") { self.at } else { start + at };
        }
        true
    }

    /// Passes the opening of a string.
    fn quote_start(&mut self, code: &Code) -> Option<Quote> {
        let before = &self.source[..self.at];
        if code.has_patterns && self.is_at_pattern() && self.eat("/") {
            let (open, close, escapes) = ("/", "/", Escapes::All);
            return Some(Quote {
                open,
                close,
                escapes,
                holes: &[],
                doubles_braces: false,
                is_code: true,
            });
        }
        let mut quote = *code.quotes.iter().find(|quote| self.eat(quote.open))?;
        if code.has_prefixes {
            let word = &before[before.trim_end_matches(char::is_alphanumeric).len()..];
            // `if"a"in b` has a keyword there.
            let is_prefix = word.len() <= 2 && word.chars().all(|char| "rRbBfFtTuU".contains(char));
            let has = |letters: &[char]| is_prefix && word.contains(letters);
            if has(&['f', 'F', 't', 'T']) {
                quote = Quote { holes: FORMAT_FIELD, doubles_braces: true, ..quote };
            }
            // A raw string's backslashes are kept, yet they hide its quote.
            quote.is_code = has(&['r', 'R', 'b', 'B']);
        }
        Some(quote)
    }

    /// A `/` divides after a value, unless it is spaced as in `split /,/`.
    fn is_at_pattern(&self) -> bool {
        let Some(rest) = self.rest().strip_prefix('/') else { return false };
        let before = &self.source[..self.at];
        let is_after_value = before
            .trim_end()
            .ends_with(|char: char| char.is_alphanumeric() || "_)]}\"'".contains(char));
        let is_argument = before.ends_with(' ') && !rest.starts_with([' ', '=']);
        let is_closed = rest.bytes().take_while(|byte| *byte != b'\n').any(|byte| byte == b'/');
        is_closed && !rest.starts_with(['/', '*']) && (!is_after_value || is_argument)
    }

    /// Reads a string whose opening has been passed.
    fn string(&mut self, code: &'static Code, quote: Quote) {
        let known = self.passages.len();
        let is_closed = self.string_parts(code, quote, Some(quote.close));
        if quote.is_code || !is_closed {
            self.passages.truncate(known);
        }
    }

    /// Records the text between the holes. Says whether it found `close`.
    fn string_parts(&mut self, code: &'static Code, quote: Quote, close: Option<&str>) -> bool {
        let mut start = self.at;
        let mut brackets = 0_usize;
        while !self.is_done() {
            let rest = self.rest();
            if let Some(close) = close.filter(|close| brackets == 0 && rest.starts_with(close)) {
                self.record(start, Spelling::String(quote));
                return self.eat(close);
            }
            if quote.doubles_braces && (self.eat("{{") || self.eat("}}")) {
                continue;
            }
            if quote.holes.iter().any(|hole| hole.opens(rest)) {
                // The brace of `{$name}` is part of the hole.
                let brace = usize::from(
                    rest.starts_with('$') && self.source[start..self.at].ends_with('{'),
                );
                self.at -= brace;
                self.record(start, Spelling::String(quote));
                self.at += brace;
                self.hole(code, quote.holes);
                start = self.at;
                continue;
            }
            if quote.escapes != Escapes::None && self.eat("\\") {
                // In an f-string, a backslash does not hide a brace.
                if quote.doubles_braces && self.rest().starts_with('{') {
                    continue;
                }
            } else if quote.nests() && rest.starts_with(quote.close) {
                brackets -= 1;
            } else if quote.nests() && rest.starts_with(&quote.open[quote.open.len() - 1..]) {
                brackets += 1;
            }
            self.step();
        }
        self.record(start, Spelling::String(quote));
        false
    }

    /// Passes `<<~NAME` or `<<<'NAME'`.
    fn heredoc_start(&mut self, code: &Code) -> Option<(&'s str, Quote)> {
        let (start, [interpolated, raw]) = code.heredoc?;
        let marked = self.rest().strip_prefix(start)?.trim_start_matches(['~', '-']);
        let named = marked.trim_start_matches(['\'', '"']);
        let after =
            named.trim_start_matches(|char: char| char.is_ascii_alphanumeric() || char == '_');
        let name = &named[..named.len() - after.len()];
        // `list <<item` appends, and `1<<20` shifts.
        let is_marked = marked.len() + 2 < self.rest().len() || named.len() < marked.len();
        if name.is_empty() || !(is_marked || name.starts_with(char::is_uppercase)) {
            return None;
        }
        let quotes = marked.len() - named.len();
        self.at = self.source.len() - after.len();
        self.at +=
            self.rest().bytes().take(quotes).take_while(|byte| b"'\"".contains(byte)).count();
        Some((name, if marked.starts_with('\'') { raw } else { interpolated }))
    }

    fn heredoc(&mut self, code: &'static Code, name: &str, quote: Quote) {
        let is_end = |line: &str| {
            let rest = line.trim().strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([';', ',', ')']))
        };
        let lines = self.rest().split_inclusive('\n').take_while(|line| !is_end(line));
        let end = self.at + lines.map(str::len).sum::<usize>();
        self.until(end, |body| _ = body.string_parts(code, quote, None));
    }
}
