//! The message syntaxes of translation libraries: placeholders, plurals, tags and escapes.

mod escape;
mod parse;
mod wording;

use std::ops::Range;

pub(super) use escape::{escape, escape_at};
pub(crate) use parse::parse;
pub(crate) use wording::Wording;

/// How a library reads its messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// `{{name}}` and `$t(key)`, with no escapes.
    I18next,
    /// The same, where a few entities are decoded as well.
    I18nextWithEntities,
    Icu(Icu),
    /// `{name}` and `@:key`, with no escapes. Only `$tc` splits at a pipe.
    Vue8 {
        has_forms: bool,
    },
    /// The same, where `{'@'}` is an escape.
    Vue {
        /// Version 9 drops the `%` of `%{name}`.
        has_modulo: bool,
        /// Whether the build refuses what looks like a tag.
        is_strict: bool,
    },
    /// `{name}`, with backslashes for escapes.
    Paraglide,
    /// `{name}`, with no escapes.
    Braces,
    /// Python's `%(name)s`, where `%%` is a percent sign.
    Printf,
    /// Ruby's and Elixir's `%{name}`, with no escapes.
    PercentBraces,
    /// Symfony's `%name%`, with no escapes.
    Percents,
    /// Laravel's `:name`, with no escapes. Only `trans_choice` splits at a pipe.
    Colons {
        has_forms: bool,
    },
}

/// What an apostrophe quotes in an ICU message, besides braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Icu {
    /// FormatJS does so, and Lingui does not.
    pub quotes_tags: bool,
    /// Directly inside a plural, `#` is the count.
    pub quotes_pound: bool,
}

impl Syntax {
    pub const FORMAT_JS: Self = Self::Icu(Icu { quotes_tags: true, quotes_pound: false });
    pub const LINGUI: Self = Self::Icu(Icu { quotes_tags: false, quotes_pound: false });

    /// The syntax of a whole message, of which a plural's form has this one.
    pub fn outside_forms(self) -> Self {
        if let Self::Icu(icu) = self { Self::Icu(Icu { quotes_pound: false, ..icu }) } else { self }
    }

    /// Whether a pipe separates plural forms.
    fn has_forms(self) -> bool {
        matches!(
            self,
            Self::Vue { .. } | Self::Vue8 { has_forms: true } | Self::Colons { has_forms: true }
        )
    }
}

/// Whether `text` has a character that means something in some syntax.
pub(crate) fn may_be_syntax(text: &str) -> bool {
    text.contains(['{', '<', '|', '@', '$', '%', '&']) || text.split(':').skip(1).any(starts_name)
}

fn starts_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// One part of a message.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Text(Range<usize>, Syntax),
    /// A placeholder, with its name unless the value is formatted or linked.
    Value(Option<String>),
    /// ICU's `#`.
    Count,
    Choice(Choice),
    Open(String),
    Close,
}

/// Plural or select forms.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub by: Selector,
    /// Each form after its label: `one`, `=0`, `female`.
    pub forms: Vec<(String, Vec<Part>)>,
}

/// What picks a form. A name is that of a value.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Selector {
    Cardinal(String),
    Ordinal(String),
    Equal(String),
    /// A rule that the app may replace, or a count with an offset.
    Unknown,
}
