//! Splits a message into its text and its syntax.

use super::{Choice, Icu, Part, Selector, Syntax, escape_at, starts_name};

/// Real messages nest two or three choices.
const DEEPEST: usize = 8;

/// Splits a message into its parts. Tags are read only where the caller renders them.
pub(crate) fn parse(syntax: Syntax, message: &str, has_tags: bool) -> Vec<Part> {
    let mut parser = Parser { message, at: 0, has_tags, finds_choices: true };
    let mut forms = vec![(String::new(), parser.form(syntax))];
    while parser.at < message.len() {
        parser.at += 1;
        forms.push((String::new(), parser.form(syntax)));
    }
    match forms.len() {
        1 => forms.remove(0).1,
        _ => vec![Part::Choice(Choice { by: Selector::Unknown, forms })],
    }
}

struct Parser<'a> {
    message: &'a str,
    at: usize,
    has_tags: bool,
    /// After one unclosed choice no more are looked for, or `{{{{…` would be tried in every way.
    finds_choices: bool,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        self.message.get(self.at..).unwrap_or_default()
    }

    /// Reads up to the end of the message, or to the pipe that ends a plural form.
    fn form(&mut self, syntax: Syntax) -> Vec<Part> {
        // Laravel's forms may start with the counts that they are for: `{0}` or `[2,*]`.
        if syntax == (Syntax::Colons { has_forms: true }) {
            self.at += self.rest().len() - self.rest().trim_start().len();
            _ = self.enclosed("{", "}").or_else(|| self.enclosed("[", "]"));
        }
        self.parts(syntax, 0)
    }

    fn parts(&mut self, syntax: Syntax, depth: usize) -> Vec<Part> {
        let mut parts = Vec::new();
        while let Some(char) = self.rest().chars().next() {
            if (char == '|' && syntax.has_forms()) || (char == '}' && depth > 0) {
                break;
            }
            let start = self.at;
            let escape = escape_at(syntax, self.rest());
            if escape.is_none()
                && let Some(part) = self.tag().or_else(|| self.special(syntax, depth))
            {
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

    /// `1 < 2 > 0` has no tag.
    fn tag(&mut self) -> Option<Part> {
        let inside = self.rest().strip_prefix('<').filter(|_| self.has_tags)?;
        inside
            .starts_with(|first: char| first.is_ascii_alphanumeric() || first == '/')
            .then_some(())?;
        self.enclosed("<", ">").map(tag)
    }

    fn special(&mut self, syntax: Syntax, depth: usize) -> Option<Part> {
        match syntax {
            Syntax::I18next | Syntax::I18nextWithEntities => (self.enclosed("{{", "}}").map(named))
                .or_else(|| self.enclosed("$t(", ")").map(|_| Part::Value(None))),
            Syntax::Icu(icu) => self.icu(icu, depth),
            Syntax::Vue8 { .. } | Syntax::Vue { has_modulo: true, .. }
                if let Some(name) = self.enclosed("%{", "}") =>
            {
                Some(named(name))
            }
            Syntax::Vue8 { .. } | Syntax::Vue { .. } => {
                self.enclosed("{", "}").map(named).or_else(|| self.link())
            }
            Syntax::Paraglide => self.enclosed("{", "}").map(|name| match name.strip_prefix('#') {
                Some(name) => tag(name),
                None if name.starts_with('/') => Part::Close,
                None => named(name),
            }),
            Syntax::Braces => self.enclosed("{", "}").map(named),
            Syntax::Printf => self.conversion(),
            Syntax::PercentBraces => self.enclosed("%{", "}").map(named),
            Syntax::Percents => {
                let name = self.name_after('%').filter(|name| self.is_next(name.len() + 1, '%'))?;
                self.at += name.len() + 2;
                Some(named(&format!("%{name}%")))
            }
            Syntax::Colons { .. } => {
                let name = self.name_after(':')?;
                self.at += name.len() + 1;
                Some(named(name))
            }
        }
    }

    /// vue-i18n's `@:key` and `@.upper:key`.
    fn link(&mut self) -> Option<Part> {
        let rest = self.rest();
        (rest.starts_with("@:") || rest.starts_with("@.")).then(|| {
            self.at += rest.find(' ').unwrap_or(rest.len());
            Part::Value(None)
        })
    }

    /// `%(name)s`, or `%d`.
    fn conversion(&mut self) -> Option<Part> {
        self.rest().strip_prefix('%')?;
        let name = self.enclosed("%(", ")");
        self.at += usize::from(name.is_none());
        let rest = self.rest();
        let flags =
            rest.len() - rest.trim_start_matches(|char| "0123456789.$".contains(char)).len();
        rest[flags..].starts_with(['s', 'd', 'i', 'f']).then(|| {
            self.at += flags + 1;
            Part::Value(name.filter(|_| rest.starts_with('s')).map(str::to_owned))
        })
    }

    fn icu(&mut self, icu: Icu, depth: usize) -> Option<Part> {
        if icu.quotes_pound && self.rest().starts_with('#') {
            self.at += 1;
            return Some(Part::Count);
        }
        let inside = self.rest().strip_prefix('{')?;
        let head = &inside[..inside.find(['{', '}'])?];
        if inside[head.len()..].starts_with('}') {
            return self.enclosed("{", "}").map(named);
        }
        let choice = self.choice(icu, head, depth);
        self.finds_choices &= choice.is_some();
        choice.map(Part::Choice)
    }

    /// `{count, plural, one {…} other {…}}`, where `head` is all up to the first form.
    fn choice(&mut self, icu: Icu, head: &str, depth: usize) -> Option<Choice> {
        (self.finds_choices && depth < DEEPEST).then_some(())?;
        let (name, rest) = head.split_once(',')?;
        let (name, kind) = (name.trim().to_owned(), rest.split(',').next()?.trim());
        let by = match kind {
            _ if rest.contains("offset:") => Selector::Unknown,
            "plural" => Selector::Cardinal(name),
            "selectordinal" => Selector::Ordinal(name),
            _ => Selector::Equal(name),
        };
        // To FormatJS a `#` is plain again in a select, even inside a plural.
        let quotes_pound = kind != "select" || (icu.quotes_pound && !icu.quotes_tags);
        let mut forms = Vec::new();
        self.at += 1;
        loop {
            let rest = self.rest();
            let brace = rest.find(['{', '}'])?;
            self.at += brace + 1;
            if rest[brace..].starts_with('}') {
                return Some(Choice { by, forms });
            }
            let label = rest[..brace].trim_end().rsplit([' ', ',', '\n', '\t']).next()?;
            let parts = self.parts(Syntax::Icu(Icu { quotes_pound, ..icu }), depth + 1);
            forms.push((label.to_owned(), parts));
            self.at += 1;
        }
    }

    fn enclosed(&mut self, open: &str, close: &str) -> Option<&'a str> {
        let (inside, _) = self.rest().strip_prefix(open)?.split_once(close)?;
        self.at += open.len() + inside.len() + close.len();
        Some(inside)
    }

    fn name_after(&self, sign: char) -> Option<&'a str> {
        let rest = self.rest().strip_prefix(sign).filter(|rest| starts_name(rest))?;
        rest.split(|char: char| !char.is_ascii_alphanumeric() && char != '_').next()
    }

    fn is_next(&self, skipped: usize, char: char) -> bool {
        self.rest().get(skipped..).is_some_and(|rest| rest.starts_with(char))
    }
}

/// After a comma comes a format, which does not show the value as it is.
fn named(name: &str) -> Part {
    let name = name.trim_matches([' ', '-']);
    Part::Value((!name.contains(',')).then(|| name.to_owned()))
}

fn tag(inside: &str) -> Part {
    match inside.strip_suffix('/') {
        Some(_) => Part::Value(None),
        None if inside == "br" => Part::Value(None),
        None if inside.starts_with('/') => Part::Close,
        None => Part::Open(inside.split(' ').next().unwrap_or_default().to_owned()),
    }
}
