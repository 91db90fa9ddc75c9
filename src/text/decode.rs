//! Reads source as the text that it stands for, remembering where each character came from.

use std::borrow::Cow;
use std::ops::Range;

use super::entities::{self, Entities};
use super::markdown::{Feature, Features};
use super::{Dialect, Form, Host, Scalar, angular, catalog, is_space, message, template};

/// A text with its offset map.
pub(crate) struct Decoded {
    pub text: String,
    /// For each smallest piece of source that shows something: its offset in `text`, and its range.
    units: Vec<(usize, Range<usize>)>,
}

impl Decoded {
    /// The source of a range of the text. An empty range lies right after the character before it.
    pub fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let units_before = |offset| self.units.partition_point(|(start, _)| *start < offset);
        let (first, after) = (units_before(range.start), units_before(range.end));
        let end = match after.checked_sub(1) {
            Some(last) => self.units[last].1.end,
            None => self.units.first().map_or(0, |(_, source)| source.start),
        };
        if first < after { self.units[first].1.start..end } else { end..end }
    }
}

/// The text that `raw` stands for.
pub(crate) fn decode(form: Form, raw: &str) -> Cow<'_, str> {
    let special = |byte: u8| match byte {
        b'&' | b'\\' | b'\r' | b'\'' | b'{' => true,
        b'"' => form == Form::Po,
        b'%' => matches!(form, Form::Message(_)),
        b'\n' => !matches!(form, Form::Markup(dialect) if dialect != Dialect::Jsx),
        _ => false,
    };
    if form == Form::Plain || !raw.bytes().any(special) {
        return Cow::Borrowed(raw);
    }
    let mut text = String::with_capacity(raw.len());
    each_unit(form, raw, |_, shown| text += shown);
    Cow::Owned(text)
}

pub(crate) fn decode_with_map(form: Form, raw: &str) -> Decoded {
    let mut decoded = Decoded { text: String::new(), units: Vec::new() };
    each_unit(form, raw, |source, shown| {
        if !shown.is_empty() {
            decoded.units.push((decoded.text.len(), source));
            decoded.text += shown;
        }
    });
    decoded
}

fn each_unit(form: Form, raw: &str, mut visit: impl FnMut(Range<usize>, &str)) {
    let mut at = 0;
    while let Some(char) = raw[at..].chars().next() {
        let (length, shown) = match special_unit(form, raw, at) {
            Some((length, shown)) => (length, Cow::Owned(shown)),
            None => (char.len_utf8(), Cow::Borrowed(&raw[at..at + char.len_utf8()])),
        };
        visit(at..at + length, &shown);
        at += length;
    }
}

/// The length and the meaning of an escape, entity or line break at `at`.
fn special_unit(form: Form, raw: &str, at: usize) -> Option<(usize, String)> {
    let rest = &raw[at..];
    let line_end = || rest.starts_with("\r\n").then(|| (2, "\n".to_owned()));
    match form {
        Form::Markup(Dialect::Jsx) => {
            let (length, space) = line_break(raw, at)
                .map(|length| (length, if at == 0 || length == rest.len() { "" } else { " " }))
                .unzip();
            length.zip(space.map(str::to_owned)).or_else(|| entities::leading(rest, Entities::Jsx))
        }
        Form::Attribute(Dialect::Jsx, _) => {
            entities::leading(rest, Entities::Jsx).or_else(line_end)
        }
        Form::Markup(Dialect::Angular(inline)) | Form::Attribute(Dialect::Angular(inline), _) => {
            angular::markup_unit(inline, rest).or_else(line_end)
        }
        Form::String(_, Host::Angular { inline, .. }) => {
            angular::string_unit(inline, rest).or_else(line_end)
        }
        Form::Markup(_) => entities::leading(rest, Entities::Text).or_else(line_end),
        Form::Attribute(..) => entities::leading(rest, Entities::Attribute).or_else(line_end),
        Form::String(_, host) | Form::TemplatePart(host) => {
            let entity = || match host {
                Host::Mustache => entities::leading(rest, Entities::Text),
                Host::Directive(_) => entities::leading(rest, Entities::Attribute),
                _ => None,
            };
            backslash(rest).or_else(entity).or_else(line_end)
        }
        Form::Json => backslash(rest),
        Form::Yaml(Scalar::Single) if rest.starts_with("''") => Some((2, "'".to_owned())),
        Form::Yaml(style) => {
            let escape = || yaml_backslash(rest).filter(|_| style == Scalar::Double);
            let length = line_break(raw, at);
            let fold = |length| {
                let breaks = rest[..length].matches('\n').count();
                let kept = if style == Scalar::Block { breaks } else { breaks - 1 };
                (length, if kept == 0 { " ".to_owned() } else { "\n".repeat(kept) })
            };
            length.map(fold).or_else(escape)
        }
        Form::Markdown(features) => markdown_unit(features, raw, at),
        Form::Po => catalog::po_unit(rest),
        Form::Php(quote) => catalog::php_unit(quote, rest),
        Form::Message(syntax) => message::escape_at(syntax, rest),
        Form::Quoted(quote, syntax) => {
            backslash(rest).filter(|_| template::is_escape(syntax, quote, rest))
        }
        Form::Bare(_) | Form::Toml { .. } | Form::Template(_) | Form::Plain => None,
    }
}

/// The length of the run of spaces that starts at `at`, if it holds a line break.
fn line_break(raw: &str, at: usize) -> Option<usize> {
    if raw[..at].ends_with(is_space) {
        return None;
    }
    let rest = &raw[at..];
    let run = &rest[..rest.len() - rest.trim_start_matches(is_space).len()];
    run.contains('\n').then_some(run.len())
}

fn markdown_unit(features: Features, raw: &str, at: usize) -> Option<(usize, String)> {
    let rest = &raw[at..];
    if let Some(length) = line_break(raw, at) {
        // A quotation repeats its marks on each line.
        let marks = rest[length..].bytes().take_while(|byte| b"> ".contains(byte)).count();
        return Some((length + marks, "\n".to_owned()));
    }
    match rest.as_bytes() {
        [b'\\', next, ..] if next.is_ascii_punctuation() => Some((2, char::from(*next).into())),
        // mdsvex decodes entities, and then Svelte does.
        _ if features.has(Feature::Svelte) && rest.starts_with("&amp;#123;") => {
            Some((10, "{".into()))
        }
        _ => entities::leading(rest, Entities::Text).filter(|(end, _)| rest[..*end].ends_with(';')),
    }
}

fn yaml_backslash(rest: &str) -> Option<(usize, String)> {
    match rest.strip_prefix('\\')?.chars().next()? {
        '_' => Some((2, "\u{a0}".to_owned())),
        'U' => Some((10, char::from_u32(hex(rest.get(2..10)?)?)?.into())),
        '\r' | '\n' => {
            Some((rest.len() - rest[1..].trim_start_matches(is_space).len(), String::new()))
        }
        _ => backslash(rest),
    }
}

/// A JavaScript escape, of which JSON's are a subset.
pub(super) fn backslash(rest: &str) -> Option<(usize, String)> {
    let next = rest.strip_prefix('\\')?.chars().next()?;
    let (length, char) = match next {
        '\r' if rest[2..].starts_with('\n') => return Some((3, String::new())),
        '\r' | '\n' => return Some((2, String::new())),
        'n' => (2, '\n'),
        'r' => (2, '\r'),
        't' => (2, '\t'),
        'b' => (2, '\u{8}'),
        'f' => (2, '\u{c}'),
        'v' => (2, '\u{b}'),
        '0' => (2, '\0'),
        'x' => (4, char::from_u32(hex(rest.get(2..4)?)?)?),
        'u' => unicode_escape(rest)?,
        other => (1 + other.len_utf8(), other),
    };
    Some((length, char.into()))
}

fn unicode_escape(rest: &str) -> Option<(usize, char)> {
    if let Some(braced) = rest.strip_prefix("\\u{") {
        let digits = &braced[..braced.bytes().take(8).position(|byte| byte == b'}')?];
        return Some((digits.len() + 4, char::from_u32(hex(digits)?)?));
    }
    let unit = |at: usize| hex(rest.get(at..at + 6)?.strip_prefix("\\u")?).map(|unit| unit as u16);
    let char = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?.ok()?;
    Some((6 * char.len_utf16(), char))
}

fn hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok()
}
