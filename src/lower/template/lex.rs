//! Cuts a template into text and code, by its dialect's delimiters.

use super::blade;
use super::dialects::{Code, Dialect, Hole, Role};
use crate::lower::Unparsed;
use crate::text::Syntax;

#[derive(Clone, Copy)]
pub(super) enum Token<'s> {
    Text(&'s str),
    Output {
        code: &'s str,
        is_raw: bool,
    },
    /// A statement that starts with no keyword has an empty name.
    Tag {
        name: &'s str,
        code: &'s str,
    },
}

pub(super) fn tokens<'s>(dialect: &Dialect, source: &'s str) -> Result<Vec<Token<'s>>, Unparsed> {
    let mut lexer = Lexer { dialect, source, text_start: 0, at: 0, tokens: Vec::new() };
    while let Some(offset) = source[lexer.at..].find(['{', '<', '@', '\\']) {
        lexer.at += offset;
        if lexer.read().is_none() {
            let line = source[..lexer.at].matches('\n').count() + 1;
            return Err(Unparsed::Syntax(format!("the code on line {line} is never closed")));
        }
    }
    lexer.at = source.len();
    lexer.end_text(false);
    Ok(lexer.tokens)
}

struct Lexer<'d, 's> {
    dialect: &'d Dialect,
    source: &'s str,
    text_start: usize,
    at: usize,
    tokens: Vec<Token<'s>>,
}

impl<'s> Lexer<'_, 's> {
    /// Reads the code that starts here, or else moves on by a character.
    fn read(&mut self) -> Option<()> {
        let (before, rest) = self.source.split_at(self.at);
        let delimiters = self.dialect.delimiters;
        if let Some(&(open, close, hole)) =
            delimiters.iter().find(|(open, ..)| rest.starts_with(open))
        {
            return self.read_hole(open, close, hole);
        }
        let is_blade = self.dialect.syntax == Syntax::Blade;
        match is_blade.then(|| blade::tag(self.dialect, before, rest)).flatten() {
            Some((name, code, length)) => {
                self.end_text(false);
                self.go_to(self.at + length);
                self.add_tag(name, code)
            }
            None => {
                self.at += 1;
                Some(())
            }
        }
    }

    fn read_hole(&mut self, open: &str, close: &str, hole: Hole) -> Option<()> {
        if let Hole::Escape(dropped) = hole {
            let end = self.at + open.len();
            self.at += dropped;
            self.end_text(false);
            (self.text_start, self.at) = (self.at + 1, end);
            return Some(());
        }
        let inside = &self.source[self.at + open.len()..];
        let is_code = self.dialect.minds_strings && hole != Hole::Comment;
        let mut sought = if self.dialect.syntax == Syntax::Django {
            // What does not close on its line is text to Django.
            let line = inside.lines().next().unwrap_or_default();
            if !line.contains(close) {
                self.at += 1;
                return Some(());
            }
            line
        } else {
            inside
        };
        let length = if is_code {
            find_outside(sought, |rest| rest.starts_with(close))
        } else {
            sought.find(close)
        };
        sought = &sought[..length?];

        let trims = self.dialect.trims;
        self.end_text(sought.starts_with(trims) || open.contains(trims));
        self.go_to(self.at + open.len() + sought.len() + close.len());
        self.trim_after(sought);
        let marks = |char| trims.contains(&char) || (char == '-' && close == "%>") || char == '+';
        let code = sought.strip_prefix(marks).unwrap_or(sought);
        // In `i++%>` the sign is code.
        self.add_code(
            code.strip_suffix(|char| marks(char) && !code.ends_with("++")).unwrap_or(code),
            hole,
        )
    }

    fn trim_after(&mut self, code: &str) {
        let after = &self.source[self.at..];
        let kept = if code.ends_with(self.dialect.trims) {
            after.trim_ascii_start()
        } else if code.ends_with('-') && matches!(self.dialect.syntax, Syntax::Ejs | Syntax::Erb) {
            after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after)
        } else {
            after
        };
        self.go_to(self.source.len() - kept.len());
    }

    fn add_code(&mut self, code: &'s str, hole: Hole) -> Option<()> {
        match hole {
            Hole::Comment | Hole::Escape(_) => {}
            Hole::Tag if self.dialect.syntax == Syntax::Ejs => {
                self.tokens.push(Token::Tag { name: "", code })
            }
            Hole::Tag => {
                let code = code.trim_start();
                let length = code.find(|char| !is_word(char)).unwrap_or(code.len());
                let (name, code) = code.split_at(if code.starts_with('#') { 1 } else { length });
                return self.add_tag(name, code);
            }
            Hole::Statements => {
                for code in statements(code, self.dialect.code) {
                    let (name, code) = self.keyword(code).unwrap_or((&code[..0], code));
                    self.tokens.push(Token::Tag { name, code });
                }
            }
            Hole::Either if let Some((name, code)) = self.keyword(code.trim_start()) => {
                return self.add_tag(name, code);
            }
            _ => self.tokens.push(Token::Output { code, is_raw: hole == Hole::RawOutput }),
        }
        Some(())
    }

    /// The listed tag that `code` starts with, and the rest.
    fn keyword(&self, code: &'s str) -> Option<(&'s str, &'s str)> {
        self.dialect.listed().find_map(|(name, _)| {
            let rest = code.strip_prefix(name)?;
            let goes_on =
                name.ends_with(is_word) && rest.starts_with(|next| is_word(next) || next == '-');
            (!goes_on).then(|| code.split_at(name.len()))
        })
    }

    fn add_tag(&mut self, name: &'s str, code: &'s str) -> Option<()> {
        match self.dialect.role(name, code) {
            Role::Raw => {
                let block = self.block(name)?;
                self.tokens.push(Token::Text(block));
            }
            Role::Comment => _ = self.block(name)?,
            Role::Lines if self.dialect.code == Code::Php => {
                let code =
                    if code.is_empty() { self.block(name)? } else { &code[1..code.len() - 1] };
                return self.add_code(code, Hole::Statements);
            }
            Role::Lines => {
                let lines = code.lines().map(str::trim).filter(|line| !line.is_empty());
                let split = |line: &'s str| line.split_at(line.find(' ').unwrap_or(line.len()));
                self.tokens.extend(lines.map(split).map(|(name, code)| Token::Tag { name, code }));
            }
            _ => self.tokens.push(Token::Tag { name, code }),
        }
        Some(())
    }

    /// The source up to the tag that ends `name`, which is passed.
    fn block(&mut self, name: &str) -> Option<&'s str> {
        let (rest, end) = (&self.source[self.at..], format!("end{name}"));
        let (open, close) = if self.dialect.code == Code::Php { ("@", "") } else { ("{%", "%}") };
        let (block, after) = rest.match_indices(&end).find_map(|(at, _)| {
            let before = rest[..at].trim_ascii_end().trim_end_matches(['-', '~']);
            let after = &rest[at + end.len()..];
            Some((before.strip_suffix(open)?, after.split_once(close)?.1))
        })?;
        self.go_to(self.source.len() - after.len());
        Some(block)
    }

    fn end_text(&mut self, trims: bool) {
        let text = &self.source[self.text_start..self.at];
        let text = if trims { text.trim_ascii_end() } else { text };
        self.tokens.extend((!text.is_empty()).then_some(Token::Text(text)));
    }

    fn go_to(&mut self, at: usize) {
        (self.text_start, self.at) = (at, at);
    }
}

pub(super) fn is_word(char: char) -> bool {
    char.is_alphanumeric() || char == '_'
}

/// The first offset of `code`, outside its strings and brackets, from which the rest `fits`.
pub(super) fn find_outside(code: &str, fits: impl Fn(&str) -> bool) -> Option<usize> {
    let (mut quote, mut depth) = (None, 0_usize);
    let mut chars = code.char_indices();
    while let Some((at, char)) = chars.next() {
        match (quote, char) {
            (Some('"' | '\''), '\\') => _ = chars.next(),
            (Some(open), _) => quote = quote.filter(|_| char != open),
            _ if depth == 0 && fits(&code[at..]) => return Some(at),
            // The apostrophe in a comment starts no string.
            (_, '\'') if code[..at].ends_with(char::is_alphabetic) => {}
            (_, '"' | '\'' | '`') => quote = Some(char),
            (_, '(' | '[' | '{') => depth += 1,
            (_, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// Cuts code at each `;`, and Ruby at each line that is whole.
fn statements(mut rest: &str, code: Code) -> Vec<&str> {
    let mut found = Vec::new();
    while !rest.is_empty() {
        rest = rest.trim_start();
        if rest.starts_with('#') || rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, below)| below);
            continue;
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
            continue;
        }
        let ends = |after: &str| {
            let line = rest[..rest.len() - after.len()].trim_end();
            let goes_on = line.ends_with([',', '+', '=', '\\', '&'])
                || line.ends_with("||")
                || after.trim_start().starts_with('.');
            after.starts_with(';') || (code == Code::Ruby && after.starts_with('\n') && !goes_on)
        };
        let (statement, after) = rest.split_at(find_outside(rest, ends).unwrap_or(rest.len()));
        found.extend(Some(statement).filter(|statement| !statement.trim().is_empty()));
        rest = after.get(1..).unwrap_or_default();
    }
    found
}
