//! Between source bytes and the text that they stand for, in every place that copy is written.

pub(crate) mod angular;
mod catalog;
mod decode;
mod diff;
mod encode;
mod entities;
mod escape;
mod figure;
pub(crate) mod markdown;
pub(crate) mod message;
mod template;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use decode::{decode, decode_with_map};
pub(crate) use diff::{Hunk, changed_words};
pub(crate) use encode::{encode, encode_in_place, escaped, string_literal};
pub(crate) use figure::Figure;
pub(crate) use template::Syntax;

/// The place where a text is written, which decides how it is read and spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Text between tags.
    Markup(Dialect),
    /// An attribute's value, inside these quotes.
    Attribute(Dialect, Option<char>),
    /// A string in a script, inside these quotes.
    String(char, Host),
    /// One fixed part of a template literal that has others.
    TemplatePart(Host),
    /// A number or an object's key, without quotes.
    Bare(Host),
    Json,
    Yaml(Scalar),
    Markdown(markdown::Features),
    /// The strings of an entry of a PO file, from inside the first to inside the last.
    Po,
    /// A string in a PHP file, inside these quotes.
    Php(char),
    /// A TOML string in single quotes, which has no escapes.
    Toml {
        is_multiline: bool,
    },
    /// What a server template copies to its output: markup or Markdown, yet to be read.
    Template(Syntax),
    /// A string in a server template's code, inside these quotes.
    Quoted(char, Syntax),
    /// A translated message, itself held in one of the other forms.
    Message(message::Syntax),
    /// Text that is shown as it is written.
    Plain,
}

/// A language with tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Html,
    Jsx,
    Vue,
    Svelte,
    Astro,
    Heex,
    Eex,
    /// A template of Angular, which may stand in a script's string with this quote.
    Angular(Option<char>),
    /// The HTML that a server template spells out.
    Template(Syntax),
}

/// What surrounds a script, and so what else its strings must not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Host {
    File,
    /// A `<script>`, which `</script` ends.
    Tag,
    /// EJS's `<% %>`, which either delimiter ends.
    Ejs,
    /// Vue's `{{ }}`: entities are decoded first, and `}}` ends it.
    Mustache,
    /// A Vue directive inside these quotes: entities are decoded first.
    Directive(char),
    /// A binding of Angular, in an attribute with the quote `outer` of a template that is `inline`.
    Angular {
        inline: Option<char>,
        outer: Option<char>,
    },
    /// Not JavaScript: `#{` interpolates, and only double quotes make a string.
    Elixir,
    /// A key or a type, where a template literal cannot stand.
    Name,
    /// Not JavaScript: a data file, where only double quotes make a string.
    Json,
}

impl Host {
    /// The host of a key or a type in this host.
    pub fn for_name(self) -> Self {
        if self == Self::File { Self::Name } else { self }
    }
}

/// A YAML scalar's style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Plain,
    Single,
    Double,
    Block,
}

/// A replacement of a range of some text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn shifted(self, by: usize) -> Self {
        Self { range: self.range.start + by..self.range.end + by, ..self }
    }
}

/// Applies edits that are sorted and do not overlap.
pub(crate) fn splice(text: &str, edits: &[Edit]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        result += text.get(done..edit.range.start).unwrap_or_default();
        result += &edit.text;
        done = edit.range.end;
    }
    result + text.get(done..).unwrap_or_default()
}

/// Whether a browser collapses this character. A no-break space is not one.
pub(crate) fn is_space(char: char) -> bool {
    char.is_ascii_whitespace()
}

/// `text` as a browser lays it out: no space at the edges, and one for each run inside.
pub(crate) fn squash(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// `user-card` and `UserCard` both give `usercard`.
pub(crate) fn fold_name(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|char| char.to_ascii_lowercase()).collect()
}

/// Whether both give the same [`fold_name`].
pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    });
    one.eq(other)
}

/// `ElButton` and `UIButton` give `Button`.
pub(crate) fn without_prefix(name: &str) -> &str {
    let starts_word = |pair: &[u8]| pair[0].is_ascii_uppercase() && !pair[1].is_ascii_uppercase();
    let second = name.as_bytes().windows(2).skip(1).take(3).position(starts_word);
    second.map_or(name, |at| &name[at + 1..])
}

/// `aria-label` gives `ariaLabel`.
pub(crate) fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |mut camel, word| {
        let mut chars = word.chars();
        camel.extend(chars.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(chars));
        camel
    })
}

/// Whether `text`, written without quotes, is a number that shows as `text` again.
pub(crate) fn is_plain_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "1"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_padded =
        (whole.len() > 1 && whole.starts_with('0')) || fraction.ends_with('0') || text == "-0";
    // Past these bounds JavaScript prints an exponent, or may lose digits.
    is_digits(whole)
        && is_digits(fraction)
        && !is_padded
        && digits.len() <= 15
        && !digits.starts_with("0.000000")
}
