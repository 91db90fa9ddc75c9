//! Rule 17: spells the characters that mean something to a language.

use super::entities::{self, Entities};
use super::{Dialect, Edit, Form, Host, Scalar, angular, catalog, markdown, message, template};

/// `text` with as few escapes as `form` needs, or `None` if the form cannot hold it.
/// `beside` is the source that it will stand in, whose habits it follows.
pub(super) fn escape(form: Form, text: &str, beside: &str) -> Option<String> {
    match form {
        Form::Message(syntax) => return message::escape(syntax, text),
        Form::Po => return catalog::in_po(text),
        Form::Php(quote) => return Some(catalog::in_php(quote, text)),
        Form::Template(syntax) => return template::verbatim(syntax, text),
        Form::Quoted(quote, syntax) => return template::quoted(syntax, quote, text),
        Form::Markdown(features) => {
            let edit = markdown::encode(features, ("", false), 0..0, &[Edit::new(0..0, text)]);
            return edit.map(|edit| edit.text);
        }
        _ => {}
    }
    let mut spelled = String::with_capacity(text.len());
    for (at, char) in text.char_indices() {
        let around = Around { before: &text[..at], rest: &text[at..], beside };
        match spelling(form, char, &around) {
            Spelling::Itself => spelled.push(char),
            Spelling::Backslash => spelled.extend(['\\', char]),
            Spelling::Entity => spelled += &entity(char),
            Spelling::Unicode => spelled += &unicode_escape(char),
            Spelling::Other(other) => spelled += other,
            Spelling::Made(made) => spelled += &made,
            Spelling::Impossible => return None,
        }
    }
    Some(spelled)
}

pub(super) enum Spelling {
    Itself,
    Backslash,
    Entity,
    Unicode,
    Other(&'static str),
    Made(String),
    Impossible,
}

pub(super) struct Around<'a> {
    pub before: &'a str,
    /// From the character itself to the end.
    pub rest: &'a str,
    pub beside: &'a str,
}

impl Around<'_> {
    pub fn starts_entity(&self, entities: Entities) -> bool {
        entities::leading(self.rest, entities).is_some()
    }

    /// Whether `next` follows, or could once the text stands in its place.
    pub fn may_precede(&self, next: char) -> bool {
        self.rest.chars().nth(1).is_none_or(|char| char == next)
    }
}

fn spelling(form: Form, char: char, around: &Around) -> Spelling {
    match form {
        Form::Markup(Dialect::Template(syntax)) | Form::Attribute(Dialect::Template(syntax), _)
            if syntax.may_start_code(around.before, around.rest) =>
        {
            Spelling::Entity
        }
        Form::Markup(Dialect::Template(_)) => in_markup(Dialect::Html, char, around),
        Form::Markup(Dialect::Angular(inline)) => angular::in_markup(inline, char, around),
        Form::Attribute(Dialect::Angular(inline), quote) => {
            angular::in_attribute(inline, quote, char, around)
        }
        Form::String(quote, Host::Angular { inline, outer }) => {
            angular::in_string((inline, outer), quote, char, around)
        }
        Form::Markup(dialect) => in_markup(dialect, char, around),
        Form::Attribute(dialect, quote) => in_attribute(dialect, quote, char, around),
        Form::String(quote, host) => in_script(quote, host, char, around),
        Form::TemplatePart(host) => in_script('`', host, char, around),
        Form::Json | Form::Yaml(Scalar::Double) => in_script('"', Host::File, char, around),
        Form::Yaml(_) if is_invisible(char) => Spelling::Impossible,
        Form::Yaml(Scalar::Single) if char == '\'' => Spelling::Other("''"),
        Form::Toml { is_multiline: true } if char == '\n' => Spelling::Itself,
        Form::Toml { is_multiline: true } if char == '\'' && !around.may_precede('\'') => {
            Spelling::Itself
        }
        Form::Toml { .. } if char == '\'' || is_invisible(char) => Spelling::Impossible,
        Form::Bare(_) => Spelling::Impossible,
        Form::Yaml(_)
        | Form::Markdown(_)
        | Form::Message(_)
        | Form::Po
        | Form::Php(_)
        | Form::Toml { .. }
        | Form::Template(_)
        | Form::Quoted(..)
        | Form::Plain => Spelling::Itself,
    }
}

fn in_markup(dialect: Dialect, char: char, around: &Around) -> Spelling {
    let jsx = dialect == Dialect::Jsx;
    let needs_entity = match char {
        '\0' => return Spelling::Impossible,
        '<' | '\r' => true,
        '&' => around.starts_entity(if jsx { Entities::Jsx } else { Entities::Text }),
        // Server templates and browser libraries read `{{` and `{%` in plain HTML too.
        '{' if matches!(dialect, Dialect::Html | Dialect::Vue | Dialect::Eex) => {
            around.may_precede('{') || around.may_precede('%') || around.before.is_empty()
        }
        '{' => true,
        '}' => matches!(dialect, Dialect::Jsx | Dialect::Astro),
        '>' => jsx,
        // `react/no-unescaped-entities` can fail a build, unless this text shows that it is off.
        '\'' | '"' => jsx && !around.beside.contains(char),
        // JSX compilers disagree about these.
        '\t' | '\n' if jsx => return Spelling::Impossible,
        '\u{a0}' => jsx && (around.before.is_empty() || around.rest.len() == char.len_utf8()),
        _ => false,
    };
    if needs_entity { Spelling::Entity } else { Spelling::Itself }
}

fn in_attribute(dialect: Dialect, quote: Option<char>, char: char, around: &Around) -> Spelling {
    let entities = if dialect == Dialect::Jsx { Entities::Jsx } else { Entities::Attribute };
    let needs_entity = match char {
        '\0' => return Spelling::Impossible,
        _ if quote.is_none() && !char.is_alphanumeric() => return Spelling::Impossible,
        // Astro reads an attribute as a JavaScript string.
        '\\' | '\n' if dialect == Dialect::Astro => return Spelling::Impossible,
        '&' => around.starts_entity(entities),
        '{' => matches!(dialect, Dialect::Svelte | Dialect::Html),
        '<' => dialect == Dialect::Eex,
        '\r' => true,
        _ => Some(char) == quote,
    };
    match dialect {
        // These hand a component its attributes undecoded, or decode them twice.
        Dialect::Heex | Dialect::Astro if needs_entity => Spelling::Impossible,
        _ if needs_entity => Spelling::Entity,
        _ => Spelling::Itself,
    }
}

fn in_script(quote: char, host: Host, char: char, around: &Around) -> Spelling {
    match (char, host) {
        (_, Host::Directive(outer)) if char == outer && char != quote => Spelling::Entity,
        ('\\', _) => Spelling::Backslash,
        _ if char == quote => Spelling::Backslash,
        ('\n', _) => Spelling::Other("\\n"),
        ('\t', _) => Spelling::Other("\\t"),
        _ if is_invisible(char) => Spelling::Unicode,
        ('$', _) if quote == '`' && around.may_precede('{') => Spelling::Backslash,
        ('{', _) if quote == '`' && around.before.is_empty() => Spelling::Backslash,
        ('#', Host::Elixir) if around.may_precede('{') => Spelling::Backslash,
        ('<', Host::Tag) if around.may_precede('/') || around.may_precede('!') => Spelling::Unicode,
        ('%', Host::Ejs) if around.may_precede('>') || around.before.ends_with('<') => {
            Spelling::Unicode
        }
        ('}', Host::Mustache) => Spelling::Unicode,
        ('&', Host::Mustache | Host::Directive(_)) if around.starts_entity(Entities::Text) => {
            Spelling::Unicode
        }
        _ => Spelling::Itself,
    }
}

pub(super) fn is_invisible(char: char) -> bool {
    char.is_control()
        || matches!(char, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub(super) fn entity(char: char) -> String {
    match char {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '"' => "&quot;".to_owned(),
        '\'' => "&apos;".to_owned(),
        '\u{a0}' => "&nbsp;".to_owned(),
        _ => format!("&#{};", u32::from(char)),
    }
}

fn unicode_escape(char: char) -> String {
    format!("\\u{:04x}", u32::from(char))
}
