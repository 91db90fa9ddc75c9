//! How each syntax spells a character that would mean something.

use super::{Icu, Syntax};

/// The entities that react-i18next may decode.
const ENTITIES: [(&str, char); 10] = [
    ("&amp;", '&'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&apos;", '\''),
    ("&#39;", '\''),
    ("&quot;", '"'),
    ("&nbsp;", ' '),
    ("&copy;", '©'),
    ("&reg;", '®'),
    ("&hellip;", '…'),
];

/// The length and the meaning of the escape that `rest` starts with.
pub(in crate::text) fn escape_at(syntax: Syntax, rest: &str) -> Option<(usize, String)> {
    match (syntax, rest.as_bytes()) {
        (Syntax::Paraglide, [b'\\', next @ (b'{' | b'}' | b'\\'), ..])
        | (
            Syntax::Vue { has_modulo: false, .. },
            [b'\\', next @ (b'{' | b'}' | b'\\' | b'@' | b'|'), ..],
        )
        | (Syntax::Printf, [b'%', next @ b'%', ..])
        | (Syntax::Icu(_), [b'\'', next @ b'\'', ..]) => Some((2, char::from(*next).into())),
        (Syntax::Vue { .. }, [b'{', b'\'', ..]) => {
            let (inside, _) = rest[2..].split_once("'}")?;
            Some((inside.len() + 4, inside.replace("\\\\", "\\").replace("\\'", "'")))
        }
        (Syntax::Icu(icu), [b'\'', next, ..]) if icu.quotes(char::from(*next)) => {
            Some(quoted(rest))
        }
        (Syntax::I18nextWithEntities, [b'&', ..]) => {
            entity_at(rest).map(|(entity, char)| (entity.len(), char.into()))
        }
        _ => None,
    }
}

fn entity_at(rest: &str) -> Option<(&str, char)> {
    ENTITIES.into_iter().find(|(entity, _)| rest.starts_with(entity))
}

/// The length and the text of an ICU quotation, which need not be closed.
fn quoted(rest: &str) -> (usize, String) {
    let mut text = String::new();
    let mut chars = rest.char_indices().skip(1).peekable();
    while let Some((at, char)) = chars.next() {
        if char == '\'' && chars.next_if(|(_, next)| *next == '\'').is_none() {
            return (at + 1, text);
        }
        text.push(char);
    }
    (rest.len(), text)
}

/// `text` as a message that shows it, or `None` if the library has no escape for it.
pub(in crate::text) fn escape(syntax: Syntax, text: &str) -> Option<String> {
    let unless =
        |marks: &[&str]| (!marks.iter().any(|mark| text.contains(mark))).then(|| text.to_owned());
    match syntax {
        Syntax::I18next => unless(&["{{", "$t("]),
        // Which release is installed decides whether `&amp;` is decoded, so none is written.
        Syntax::I18nextWithEntities => unless(&["{{", "$t("])
            .filter(|_| text.match_indices('&').all(|(at, _)| entity_at(&text[at..]).is_none())),
        Syntax::Icu(icu) => Some(in_icu(icu, text)),
        Syntax::Vue8 { has_forms: false } => unless(&["{", "@:", "@."]),
        Syntax::Vue8 { has_forms: true } => unless(&["{", "@:", "@.", "|"]),
        Syntax::Vue { has_modulo, is_strict } => Some(in_vue(has_modulo, is_strict, text)),
        Syntax::Paraglide => {
            Some(text.replace('\\', "\\\\").replace('{', "\\{").replace('}', "\\}"))
        }
        Syntax::Braces => unless(&["{"]),
        Syntax::Printf => Some(text.replace('%', "%%")),
        Syntax::PercentBraces => unless(&["%{", "%<", "%%"]),
        Syntax::Colons { has_forms: true } => unless(&["|"]),
        // Only the names of values that are given are replaced.
        Syntax::Colons { has_forms: false } | Syntax::Percents => unless(&[]),
    }
}

fn in_vue(has_modulo: bool, is_strict: bool, text: &str) -> String {
    let mut spelled = String::new();
    let mut chars = text.chars().peekable();
    while let Some(char) = chars.next() {
        let is_syntax = |char| "{}@|".contains(char) || (char == '<' && is_strict);
        match char {
            _ if is_syntax(char) => spelled += &format!("{{'{char}'}}"),
            // In `5%{'@'}` the percent sign would be dropped.
            '%' if has_modulo
                && chars.peek().is_some_and(|next| is_syntax(*next) || "%\\".contains(*next)) =>
            {
                spelled += "{'%'}";
            }
            '\\' if chars.peek().is_none_or(|next| *next == '\\' || is_syntax(*next)) => {
                spelled += "{'\\\\'}";
            }
            _ => spelled.push(char),
        }
    }
    spelled
}

fn in_icu(icu: Icu, text: &str) -> String {
    let is_special = |char: &char| *char == '\'' || icu.quotes(*char);
    let mut spelled = String::new();
    let mut chars = text.chars().peekable();
    while let Some(char) = chars.next() {
        match char {
            // A library that is given no values may show a doubled apostrophe as two.
            '\'' => spelled += if chars.peek().is_none_or(is_special) { "''" } else { "'" },
            _ if char != '>' && icu.quotes(char) => {
                spelled.extend(['\'', char]);
                while let Some(char) = chars.next_if(is_special) {
                    spelled.extend([char].repeat(if char == '\'' { 2 } else { 1 }));
                }
                spelled.push('\'');
            }
            _ => spelled.push(char),
        }
    }
    spelled
}

impl Icu {
    /// Whether an apostrophe before `char` starts a quotation.
    fn quotes(self, char: char) -> bool {
        match char {
            '{' | '}' => true,
            '<' | '>' => self.quotes_tags,
            '#' => self.quotes_pound,
            _ => false,
        }
    }
}
