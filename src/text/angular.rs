//! How Angular's templates spell a text: between tags, in an attribute, and in a string of a binding.
//!
//! A template that stands in a script's string is read twice, first as that string. `inline` is
//! that string's quote.

use super::decode::backslash;
use super::entities::{self, Entities};
use super::escape::{Around, Spelling, is_invisible};

/// How a `{` is spelled between tags. Two entities would still open an interpolation.
pub(crate) fn brace(inline: Option<char>) -> &'static str {
    if inline == Some('\'') { "{{ \"{\" }}" } else { "{{ '{' }}" }
}

pub(super) fn in_markup(inline: Option<char>, char: char, around: &Around) -> Spelling {
    let may_start_block = || around.rest.chars().nth(1).is_none_or(char::is_alphabetic);
    match char {
        '{' if around.before.is_empty() && has_brace_entity(around.beside) => Spelling::Impossible,
        '{' => Spelling::Other(brace(inline)),
        '<' | '}' => Spelling::Entity,
        '@' if may_start_block() => Spelling::Entity,
        _ => anywhere(inline, char, around),
    }
}

pub(super) fn in_attribute(
    inline: Option<char>,
    quote: Option<char>,
    char: char,
    around: &Around,
) -> Spelling {
    match char {
        _ if quote.is_none() && !char.is_alphanumeric() => Spelling::Impossible,
        // An interpolation would turn the attribute into a property, which the element may lack.
        '{' if around.may_precede('{') => Spelling::Impossible,
        '{' if around.before.is_empty() && around.beside.contains('{') => Spelling::Impossible,
        _ if Some(char) == quote => Spelling::Entity,
        _ => anywhere(inline, char, around),
    }
}

/// In a string with `quote`, of a binding that stands in an attribute with the quote `outer`.
pub(super) fn in_string(
    (inline, outer): (Option<char>, Option<char>),
    quote: char,
    char: char,
    around: &Around,
) -> Spelling {
    let is_markup = matches!(char, '<' | '{' | '}')
        || (char == '&' && (around.starts_entity(Entities::Text) || may_start_entity(around.rest)))
        || [inline, outer].contains(&Some(char));
    // The search for a comment takes an escaped quote for the string's end.
    let is_comment = char == '/' && around.before.ends_with('/') && around.before.contains(quote);
    let escape = match char {
        _ if is_markup || is_comment || is_invisible(char) => format!("\\u{:04x}", u32::from(char)),
        _ if char == quote || char == '\\' => format!("\\{char}"),
        _ => return Spelling::Itself,
    };
    Spelling::Made(if inline.is_some() { escape.replace('\\', "\\\\") } else { escape })
}

fn anywhere(inline: Option<char>, char: char, around: &Around) -> Spelling {
    match char {
        '\0' => Spelling::Impossible,
        '\r' => Spelling::Entity,
        '&' if around.starts_entity(Entities::Text) || may_start_entity(around.rest) => {
            Spelling::Entity
        }
        '\n' if inline.is_some_and(|quote| quote != '`') => Spelling::Other("\\n"),
        '$' if inline == Some('`') && around.may_precede('{') => Spelling::Backslash,
        '\\' if inline.is_some() => Spelling::Backslash,
        _ if Some(char) == inline => Spelling::Backslash,
        _ => Spelling::Itself,
    }
}

/// The compiler rejects `&#` and `&word;` unless they are entities.
fn may_start_entity(text: &str) -> bool {
    let Some(name) = text.strip_prefix('&') else { return false };
    name.starts_with('#')
        || name.trim_start_matches(|char: char| char.is_ascii_alphanumeric()).starts_with(';')
}

fn has_brace_entity(source: &str) -> bool {
    source.match_indices('&').any(|(at, _)| {
        entities::leading(&source[at..], Entities::Text).is_some_and(|(_, shown)| shown == "{")
    })
}

/// The length and the meaning of the escape that `rest` of a text or an attribute starts with.
pub(super) fn markup_unit(inline: Option<char>, rest: &str) -> Option<(usize, String)> {
    let fixed = [(brace(inline), "{"), ("&ngsp;", " ")];
    if let Some((source, shown)) = fixed.iter().find(|(source, _)| rest.starts_with(source)) {
        return Some((source.len(), (*shown).to_owned()));
    }
    let entity =
        entities::leading(rest, Entities::Text).filter(|(end, _)| rest[..*end].ends_with(';'));
    // What would not compile must not read back as the text that was meant.
    let fault = || may_start_entity(rest).then(|| (1, char::REPLACEMENT_CHARACTER.into()));
    entity.or_else(fault).or_else(|| backslash(rest).filter(|_| inline.is_some()))
}

/// The same for a string of a binding.
pub(super) fn string_unit(inline: Option<char>, rest: &str) -> Option<(usize, String)> {
    let escape = match rest.strip_prefix("\\\\") {
        Some(escaped) if inline.is_some() && escaped.starts_with("\\\\") => Some((4, "\\".into())),
        Some(_) if inline.is_some() => backslash(&rest[1..]).map(|(end, shown)| (end + 1, shown)),
        _ => backslash(rest),
    };
    escape.or_else(|| {
        entities::leading(rest, Entities::Text).filter(|(end, _)| rest[..*end].ends_with(';'))
    })
}
