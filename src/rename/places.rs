//! Whether an occurrence is copy, going by where it stands in its file and in its text.

use std::ops::Range;
use std::slice;

use rustc_hash::FxHashMap;

use crate::eval::is_caption;
use crate::ir::{CHILDREN, Element, Expr, Key, Kind, Literal, Module, Property, Site, Tag};
use crate::lower::markdown::code_of;
use crate::request::{COPY_ATTRIBUTES, COPY_META};
use crate::rewrite::Reach;
use crate::text::{Dialect, Edit, Form, Hunk, changed_words, escaped, is_space};

/// Elements whose text is a sample of code.
const CODE: [&str; 4] = ["code", "pre", "kbd", "samp"];
/// The `meta` elements that name a site or its maker.
const NAMING_META: [&str; 4] =
    ["og:site_name", "application-name", "apple-mobile-web-app-title", "author"];
/// Signs that some translation library reads in a message.
const MESSAGE_SIGNS: [char; 7] = ['{', '}', '<', '|', '@', '$', '%'];

const IN_CODE: &str = "it is in a sample of code";
pub(super) const UNSPELLABLE: &str = "the new name cannot be spelled there";

/// What a literal is to its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// Text between tags, or an attribute that holds words.
    Markup,
    /// A value in a catalog.
    Message,
    /// The value of a field such as `title`.
    Caption,
    Value,
    Key,
    /// No copy, for this reason.
    Other(&'static str),
}

/// The literals of `module` whose value `is_wanted`, in order. `captions` are those of a theme.
pub(super) fn literals<'m>(
    module: &'m Module,
    is_catalog: bool,
    captions: &[&str],
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(&'m Literal, Standing)> {
    let by_itself = |literal: &Literal| match &literal.key {
        _ if literal.is_markup() => Standing::Markup,
        _ if is_catalog => Standing::Message,
        Some(key) if is_caption(key) => Standing::Caption,
        _ => Standing::Value,
    };
    // Outer expressions come first, and what they say of a literal stands.
    let mut found: FxHashMap<Site, (&Literal, Standing)> = FxHashMap::default();
    let mut add = |literal: &'m Literal, standing| {
        if is_wanted(&literal.value) {
            found.entry(literal.site).or_insert((literal, standing));
        }
    };
    module.walk(&mut |expr| match &expr.kind {
        Kind::Text(literal) => add(literal, by_itself(literal)),
        Kind::Element(element) => {
            code_of(expr).into_iter().for_each(|code| add(code, Standing::Other(IN_CODE)));
            add_props(element, &mut add);
        }
        Kind::Object(properties) => {
            for property in properties {
                if let Property::Pair(Key::Written(key), _) = property {
                    add(key, Standing::Key);
                }
                if !is_catalog {
                    add_captions(property, captions, &mut add);
                }
            }
        }
        _ => {}
    });
    let mut found: Vec<_> = found.into_values().collect();
    found.sort_unstable_by_key(|(literal, _)| literal.site);
    found
}

fn add_captions<'m>(
    field: &'m Property,
    captions: &[&str],
    add: &mut impl FnMut(&'m Literal, Standing),
) {
    let Some(name) = field.name() else { return };
    let is_shown = |inner: &&Property| {
        let mut paths = captions.iter().filter_map(|path| path.split_once('.'));
        paths.any(|(outer, own)| outer == name && (own == "*" || inner.name() == Some(own)))
    };
    let value = field.value();
    let is_own =
        captions.contains(&name) || (matches!(value.kind, Kind::Template(_)) && is_caption(name));
    let inside = value.properties().iter().filter(is_shown).map(Property::value);
    for value in inside.chain(is_own.then_some(value)) {
        let parts =
            if let Kind::Template(parts) = &value.kind { parts } else { slice::from_ref(value) };
        parts.iter().filter_map(Expr::as_text).for_each(|text| add(text, Standing::Caption));
    }
}

fn add_props<'m>(element: &'m Element, add: &mut impl FnMut(&'m Literal, Standing)) {
    let Tag::Html(tag) = &element.tag else { return };
    let value_of = |name: &str| {
        let prop = element.props.iter().find(|prop| prop.name() == Some(name))?;
        Some(&*prop.value().as_text()?.value)
    };
    let is_copy = |name: &str| match name {
        "value" => {
            matches!(value_of("type"), Some("submit" | "button" | "reset"))
                && value_of("name").is_none()
        }
        "content" => value_of("name")
            .or(value_of("property"))
            .is_some_and(|key| COPY_META.contains(&key) || NAMING_META.contains(&key)),
        _ => COPY_ATTRIBUTES.contains(&name),
    };
    let has_value = element.props.iter().any(|prop| prop.name().is_none_or(|name| name == "value"));
    for prop in &element.props {
        match (prop.name(), prop.value().as_text()) {
            (Some(CHILDREN), _) if CODE.contains(&&**tag) => {
                prop.value().walk(&mut |inner: &'m Expr| {
                    inner.as_text().into_iter().for_each(|it| add(it, Standing::Other(IN_CODE)));
                })
            }
            (Some(CHILDREN), Some(literal)) if &**tag == "option" && !has_value => {
                add(literal, Standing::Other("it is also the value that its form submits"));
            }
            (Some(name), Some(literal))
                if matches!(literal.form, Form::Attribute(..) | Form::Plain)
                    && name != CHILDREN =>
            {
                let other = Standing::Other(
                    "it is in an attribute that holds no words, such as a class or an address",
                );
                add(
                    literal,
                    if is_copy(&name.to_ascii_lowercase()) { Standing::Markup } else { other },
                );
            }
            _ => {}
        }
    }
}

impl Standing {
    /// The edits of the literal's value that put `new` at `range`, or why it must not go there.
    pub fn edits(
        self,
        literal: &Literal,
        range: &Range<usize>,
        new: &str,
    ) -> Result<Vec<Edit>, &'static str> {
        let (before, after) = (&literal.value[..range.start], &literal.value[range.end..]);
        match self {
            Self::Other(reason) => return Err(reason),
            _ if is_in_address(before, after) => {
                return Err("it is part of an address or a file's name");
            }
            Self::Markup => {}
            Self::Message if new.contains(MESSAGE_SIGNS) => {
                return Err("the new name has a sign that a translation library may read");
            }
            _ if before.trim_end().ends_with('{') && after.trim_start().starts_with(['}', ',']) => {
                return Err("it names a placeholder");
            }
            _ => {}
        }
        let form = if self == Self::Markup { None } else { html_at(before, after)? };
        let spell = |Hunk { whole, .. }| {
            let text = escaped(form.unwrap_or(Form::Plain), &whole.text)?;
            Some(Edit::new(whole.range, text).shifted(range.start))
        };
        let hunks = changed_words(&literal.value[range.clone()], new, |_| false);
        hunks.into_iter().map(spell).collect::<Option<_>>().ok_or(UNSPELLABLE)
    }

    /// Whether a literal that the audit has no objection to is copy.
    pub fn admit(self, reach: Reach) -> Result<(), &'static str> {
        match (self, reach) {
            (_, Reach::Shown) | (Self::Message, _) => Ok(()),
            // A framework or a theme reads the title of a page or a site without an import.
            (Self::Caption, Reach::Nowhere) => Ok(()),
            (Self::Key, _) => Err("it is a key"),
            (_, Reach::UnknownCode) => Err("it goes to code that is not known to show it"),
            (_, Reach::Nowhere) => Err("nothing is known to show it"),
        }
    }
}

/// As in `https://x.test/Acme`, `Acme.png`, `hello@Acme.test` and `#Acme`.
fn is_in_address(before: &str, after: &str) -> bool {
    let is_break = |char: char| is_space(char) || "<>\"'()".contains(char) || char >= '\u{2000}';
    let start = before.rsplit(is_break).next().unwrap_or_default();
    let end = after.split(is_break).next().unwrap_or_default();
    let goes_on = |rest: &str| {
        rest.starts_with(|char: char| char.is_ascii_lowercase() || char.is_ascii_digit())
    };
    let is_name = |rest: &str| rest.ends_with(|char: char| char.is_ascii_alphanumeric());
    start.contains("://")
        || start.starts_with(['/', '#', '@'])
        || ["./", "../", "www."].iter().any(|mark| start.starts_with(mark))
        || start.ends_with('@')
        || start.strip_suffix('.').is_some_and(is_name)
        || end.match_indices(['.', '@']).any(|(at, _)| goes_on(&end[at + 1..]))
}

/// The form of a place in a string, if that string is HTML.
fn html_at(before: &str, after: &str) -> Result<Option<Form>, &'static str> {
    let is_tag =
        |rest: &&str| rest.starts_with(|char: char| char.is_ascii_alphabetic() || char == '/');
    let Some(tag) = before.split('<').skip(1).filter(is_tag).last() else {
        let has_tag = after.split('<').skip(1).filter(is_tag).any(|rest| rest.contains('>'));
        return Ok(has_tag.then_some(Form::Markup(Dialect::Html)));
    };
    let name = tag.split(|char: char| is_space(char) || char == '>').next().unwrap_or_default();
    if tag.contains('>') {
        let is_code =
            CODE.iter().chain(&["script", "style"]).any(|code| code.eq_ignore_ascii_case(name));
        return if is_code { Err("it is in code") } else { Ok(Some(Form::Markup(Dialect::Html))) };
    }
    let is_open = |quote: &char| {
        let Some((attribute, _)) = tag.rsplit_once(*quote) else { return false };
        let name = attribute.strip_suffix('=').and_then(|it| it.rsplit(is_space).next());
        name.is_some_and(|name| name != "value" && COPY_ATTRIBUTES.contains(&name))
    };
    let quote = ['"', '\'']
        .into_iter()
        .find(is_open)
        .ok_or("it is in a tag, and no attribute that holds words")?;
    Ok(Some(Form::Attribute(Dialect::Html, Some(quote))))
}
