//! The message syntaxes of translation libraries: placeholders, plurals, tags and escapes.

use std::ops::Range;

/// How a library reads its messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    I18next,
    Icu,
    /// Inside an ICU plural, where `#` is the count.
    IcuPlural,
    VueI18n,
    /// Before version 9 it has no escapes.
    OldVueI18n,
    Paraglide,
}

/// One part of a message.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Text(Range<usize>, Syntax),
    /// A placeholder, with its name unless the value is formatted or linked.
    Value(Option<String>),
    /// Plural or select forms.
    Choice(Vec<Vec<Part>>),
    Open(String),
    Close,
}

/// Real messages nest two or three choices.
const DEEPEST: usize = 8;

/// Splits a message into its parts. Tags are read only where the caller renders them.
pub(crate) fn parse(syntax: Syntax, message: &str, tags: bool) -> Vec<Part> {
    let mut parser = Parser { message, at: 0, tags, finds_choices: true };
    let mut forms = vec![parser.parts(syntax, 0)];
    while parser.at < message.len() {
        parser.at += 1;
        forms.push(parser.parts(syntax, 0));
    }
    if forms.len() > 1 { vec![Part::Choice(forms)] } else { forms.remove(0) }
}

struct Parser<'a> {
    message: &'a str,
    at: usize,
    tags: bool,
    /// After one unclosed choice no more are looked for, or `{{{{…` would be tried in every way.
    finds_choices: bool,
}

impl Parser<'_> {
    /// Reads up to the end of the message, or of one of its forms.
    fn parts(&mut self, syntax: Syntax, depth: usize) -> Vec<Part> {
        let mut parts = Vec::new();
        while let Some(char) = self.message[self.at..].chars().next() {
            if (char == '|' && matches!(syntax, Syntax::VueI18n | Syntax::OldVueI18n))
                || (char == '}' && depth > 0)
            {
                break;
            }
            let start = self.at;
            let escape = escape_at(syntax, &self.message[start..]);
            if let Some(part) = escape.is_none().then(|| self.special(syntax, depth)).flatten() {
                parts.push(part);
                continue;
            }
            self.at = start + escape.map_or(char.len_utf8(), |(length, _)| length);
            match parts.last_mut() {
                Some(Part::Text(range, _)) => range.end = self.at,
                _ => parts.push(Part::Text(start..self.at, syntax)),
            }
        }
        parts
    }

    fn special(&mut self, syntax: Syntax, depth: usize) -> Option<Part> {
        let rest = &self.message[self.at..];
        let named = |name: &str| {
            let name = name.trim_matches([' ', '-']);
            Part::Value((!name.contains(',')).then(|| name.to_owned()))
        };
        match syntax {
            _ if self.tags && rest.starts_with('<') => self.enclosed("<", ">").map(tag),
            Syntax::I18next if rest.starts_with("$t(") => {
                self.enclosed("$t(", ")").map(|_| Part::Value(None))
            }
            Syntax::I18next => self.enclosed("{{", "}}").map(named),
            Syntax::VueI18n | Syntax::OldVueI18n
                if rest.starts_with("@:") || rest.starts_with("@.") =>
            {
                self.at += rest.find(' ').unwrap_or(rest.len());
                Some(Part::Value(None))
            }
            Syntax::VueI18n | Syntax::OldVueI18n => self.enclosed("{", "}").map(named),
            Syntax::Paraglide => self.enclosed("{", "}").map(|name| match name.strip_prefix('#') {
                Some(name) => tag(name),
                None if name.starts_with('/') => Part::Close,
                None => named(name),
            }),
            Syntax::IcuPlural if rest.starts_with('#') => {
                self.at += 1;
                Some(Part::Value(None))
            }
            Syntax::Icu | Syntax::IcuPlural => {
                let inside = rest.strip_prefix('{')?;
                let head = &inside[..inside.find(['{', '}'])?];
                if inside[head.len()..].starts_with('}') {
                    return self.enclosed("{", "}").map(named);
                }
                let plural = head.contains("plural") || head.contains("selectordinal");
                self.at += 1;
                let choice = self.choice(if plural { Syntax::IcuPlural } else { syntax }, depth);
                self.finds_choices &= choice.is_some();
                choice
            }
        }
    }

    fn choice(&mut self, syntax: Syntax, depth: usize) -> Option<Part> {
        let mut forms = Vec::new();
        (self.finds_choices && depth < DEEPEST).then_some(())?;
        loop {
            let brace = self.at + self.message.get(self.at..)?.find(['{', '}'])?;
            self.at = brace + 1;
            if self.message[brace..].starts_with('}') {
                return Some(Part::Choice(forms));
            }
            forms.push(self.parts(syntax, depth + 1));
            self.at += 1;
        }
    }
}

impl<'a> Parser<'a> {
    fn enclosed(&mut self, open: &str, close: &str) -> Option<&'a str> {
        let (inside, _) = self.message[self.at..].strip_prefix(open)?.split_once(close)?;
        self.at += open.len() + inside.len() + close.len();
        Some(inside)
    }
}

fn tag(inside: &str) -> Part {
    match inside.strip_suffix('/') {
        Some(_) => Part::Value(None),
        None if inside.starts_with('/') => Part::Close,
        None => Part::Open(inside.to_owned()),
    }
}

fn is_icu_syntax(syntax: Syntax, char: char) -> bool {
    matches!(char, '{' | '}' | '<' | '>') || (char == '#' && syntax == Syntax::IcuPlural)
}

/// The length and the meaning of the escape that `rest` starts with.
pub(super) fn escape_at(syntax: Syntax, rest: &str) -> Option<(usize, String)> {
    match (syntax, rest.as_bytes()) {
        (Syntax::Paraglide, [b'\\', next @ (b'{' | b'}' | b'\\'), ..]) => {
            Some((2, char::from(*next).into()))
        }
        (Syntax::VueI18n, [b'{', b'\'', ..]) => {
            let (inside, _) = rest[2..].split_once("'}")?;
            Some((inside.len() + 4, inside.replace("\\\\", "\\")))
        }
        (Syntax::Icu | Syntax::IcuPlural, [b'\'', b'\'', ..]) => Some((2, "'".to_owned())),
        (Syntax::Icu | Syntax::IcuPlural, [b'\'', next, ..])
            if is_icu_syntax(syntax, char::from(*next)) =>
        {
            let mut quoted = String::new();
            let mut chars = rest.char_indices().skip(1).peekable();
            while let Some((at, char)) = chars.next() {
                if char == '\'' && chars.next_if(|(_, next)| *next == '\'').is_none() {
                    return Some((at + 1, quoted));
                }
                quoted.push(char);
            }
            Some((rest.len(), quoted))
        }
        _ => None,
    }
}

/// `text` as a message that shows it, or `None` if the library has no escape for it.
pub(super) fn escape(syntax: Syntax, text: &str) -> Option<String> {
    let mut spelled = String::new();
    let mut chars = text.chars().peekable();
    while let Some(char) = chars.next() {
        let next = chars.peek().copied();
        match (syntax, char) {
            (Syntax::I18next, _) if text.contains("{{") || text.contains("$t(") => return None,
            (Syntax::OldVueI18n, '{' | '|') => return None,
            (Syntax::OldVueI18n, '@') if matches!(next, Some(':' | '.')) => return None,
            (Syntax::Paraglide, '{' | '}' | '\\') => spelled.extend(['\\', char]),
            (Syntax::VueI18n, '{' | '}' | '@' | '|') => spelled += &format!("{{'{char}'}}"),
            (Syntax::VueI18n, '\\') if next.is_none_or(|next| "{}@|\\".contains(next)) => {
                spelled += "{'\\\\'}";
            }
            // A library that is given no values may show a doubled apostrophe as two.
            (Syntax::Icu | Syntax::IcuPlural, '\'') => {
                let quotes = next.is_none_or(|next| next == '\'' || is_icu_syntax(syntax, next));
                spelled += if quotes { "''" } else { "'" };
            }
            (Syntax::Icu | Syntax::IcuPlural, _) if char != '>' && is_icu_syntax(syntax, char) => {
                spelled.extend(['\'', char]);
                while let Some(char) =
                    chars.next_if(|next| *next == '\'' || is_icu_syntax(syntax, *next))
                {
                    spelled.extend([char].repeat(if char == '\'' { 2 } else { 1 }));
                }
                spelled.push('\'');
            }
            _ => spelled.push(char),
        }
    }
    Some(spelled)
}
