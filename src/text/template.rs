//! How each server template language spells a text: between its tags, and in a string of its code.

use super::{Dialect, Form};

/// A language of server templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Jinja,
    Django,
    Nunjucks,
    Twig,
    Liquid,
    Go,
    /// Hugo's calls of templates from Markdown.
    Shortcodes,
    Handlebars,
    Ejs,
    Erb,
    Blade,
    /// The attributes of Blade's component tags, which have no escapes.
    Component,
    /// The PHP in such an attribute, which any other quote than its own would end.
    Binding,
}

/// What a backslash does in a string.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Backslash {
    /// As in JavaScript.
    Escapes,
    /// It escapes the quote and itself.
    QuoteAndItself,
    /// It escapes the quote, and so cannot safely be written.
    Quote,
    /// Nothing, or one thing in one engine and another in the next.
    Nothing,
}

impl Syntax {
    /// The dialect that a file's name declares. Its `extension` is in lower case.
    pub fn of(path: &str, extension: &str) -> Option<Self> {
        Some(match extension {
            "jinja" | "jinja2" | "j2" => Self::Jinja,
            "njk" | "nunjucks" => Self::Nunjucks,
            "twig" => Self::Twig,
            "liquid" => Self::Liquid,
            "gohtml" | "gotmpl" | "tmpl" => Self::Go,
            "hbs" | "handlebars" => Self::Handlebars,
            "ejs" => Self::Ejs,
            // Rails has templates for scripts and for settings too.
            "erb" if path.ends_with(".html.erb") || path.matches('.').count() == 1 => Self::Erb,
            "php" if path.ends_with(".blade.php") => Self::Blade,
            _ => return None,
        })
    }

    /// What the engine takes for code wherever it stands in a text.
    fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Jinja | Self::Django | Self::Twig => &["{{", "{%", "{#"],
            // Nunjucks rejects the end of a comment that has not begun.
            Self::Nunjucks => &["{{", "{%", "{#", "#}"],
            Self::Liquid => &["{{", "{%"],
            Self::Go => &["{{"],
            Self::Shortcodes => &["{{<", "{{%"],
            Self::Handlebars => &["\\{{", "{{"],
            Self::Ejs => &["<%", "%>"],
            Self::Erb => &["<%"],
            Self::Blade | Self::Component | Self::Binding => &["{{", "{!!", "<?", "<x-"],
        }
    }

    /// What ends the code, or starts more, even inside a string.
    fn marks_in_strings(self) -> &'static [&'static str] {
        match self {
            Self::Django => &["%}", "}}", "\n"],
            Self::Liquid => &["}", "{{", "{%"],
            Self::Shortcodes => &["\n"],
            Self::Erb => &["<%", "%>"],
            Self::Blade | Self::Component | Self::Binding => {
                &["{{", "}}", "{!!", "!!}", "<?", "?>", "<x-", "</x-"]
            }
            _ => &[],
        }
    }

    fn backslash(self, quote: char) -> Backslash {
        match (self, quote) {
            (Self::Liquid | Self::Component, _) | (_, '`') => Backslash::Nothing,
            (Self::Handlebars | Self::Shortcodes, _) => Backslash::Quote,
            (Self::Django, _) | (Self::Erb | Self::Blade | Self::Binding, '\'') => {
                Backslash::QuoteAndItself
            }
            _ => Backslash::Escapes,
        }
    }

    /// What puts a value into a string with these quotes.
    pub fn interpolations(self, quote: char) -> &'static [&'static str] {
        match (self, quote) {
            (Self::Twig, '"') => &["#{"],
            (Self::Erb, '"') => &["#{", "#@", "#$"],
            (Self::Blade | Self::Binding, '"') => &["$"],
            _ => &[],
        }
    }

    /// Whether a backslash keeps the quote after it from ending the string.
    pub fn escapes_quote(self, quote: char) -> bool {
        self.backslash(quote) != Backslash::Nothing
    }

    /// Whether code starts at `rest`, or could once the text stands in its place.
    pub(super) fn may_start_code(self, before: &str, rest: &str) -> bool {
        self.is_directive(before, rest)
            || (self == Self::Blade
                && (rest == "@" || rest.starts_with("@{") || rest.starts_with("@@")))
            || self.marks().iter().any(|mark| {
                rest.starts_with(mark) || (mark.starts_with(rest) && rest.starts_with(['{', '\\']))
            })
    }

    /// Blade reads `@if`, but not `ann@if.example`.
    fn is_directive(self, before: &str, rest: &str) -> bool {
        let is_word = |char: char| char.is_ascii_alphanumeric() || char == '_';
        matches!(self, Self::Blade | Self::Component | Self::Binding)
            && !before.ends_with(is_word)
            && rest.strip_prefix('@').is_some_and(|name| name.starts_with(is_word))
    }

    fn has_directive(self, text: &str) -> bool {
        text.match_indices('@').any(|(at, _)| self.is_directive(&text[..at], &text[at..]))
    }
}

impl Form {
    /// The form of markup that is itself written in `outer`, and so must not hold its code.
    pub fn within(self, outer: Self) -> Self {
        let Self::Template(syntax) = outer else { return self };
        let dialect = Dialect::Template(syntax);
        match self {
            Self::Markup(_) => Self::Markup(dialect),
            Self::Attribute(_, quote) => Self::Attribute(dialect, quote),
            other => other,
        }
    }
}

/// `text` if the engine copies it as it is. The markup in it has had its chance to use entities.
pub(super) fn verbatim(syntax: Syntax, text: &str) -> Option<String> {
    let has_code = syntax.marks().iter().any(|mark| text.contains(mark));
    (!has_code && !syntax.has_directive(text)).then(|| text.to_owned())
}

/// `text` for the inside of a string.
pub(super) fn quoted(syntax: Syntax, quote: char, text: &str) -> Option<String> {
    // Blade finds the end of a directive by counting brackets.
    let is_miscounted = syntax == Syntax::Blade && !has_paired_brackets(text);
    if syntax.marks_in_strings().iter().any(|mark| text.contains(mark))
        || syntax.has_directive(text)
        || is_miscounted
        || (syntax == Syntax::Binding && text.contains(if quote == '"' { '\'' } else { '"' }))
    {
        return None;
    }
    let backslash = syntax.backslash(quote);
    let mut spelled = String::with_capacity(text.len());
    for (at, char) in text.char_indices() {
        let rest = &text[at..];
        let interpolates = |mark: &&str| rest.starts_with(mark) || mark.starts_with(rest);
        match (char, backslash) {
            ('\\', Backslash::Nothing) if quote == '`' => spelled.push(char),
            ('\\', Backslash::Quote | Backslash::Nothing) => return None,
            (_, Backslash::Nothing) if char == quote => return None,
            ('\n', Backslash::Escapes) => spelled += "\\n",
            _ if char.is_control() && !matches!(char, '\n' | '\t') => return None,
            _ if char == quote
                || char == '\\'
                || syntax.interpolations(quote).iter().any(interpolates) =>
            {
                spelled.extend(['\\', char]);
            }
            _ => spelled.push(char),
        }
    }
    Some(spelled)
}

fn has_paired_brackets(text: &str) -> bool {
    let step = |open: usize, char| match char {
        '(' => Some(open + 1),
        ')' => open.checked_sub(1),
        _ => Some(open),
    };
    text.chars().try_fold(0, step) == Some(0)
}

/// `text` with quotes around it, verbatim if some quotes allow that.
pub(super) fn requoted(syntax: Syntax, old: char, text: &str) -> Option<String> {
    // Such a literal may be only one part of its string.
    if !syntax.interpolations(old).is_empty() || syntax == Syntax::Binding {
        return None;
    }
    let quotes = if matches!(syntax, Syntax::Go | Syntax::Shortcodes) { "\"`" } else { "\"'" };
    let spell = |quote| Some((quote, quoted(syntax, quote, text)?));
    let spellings: Vec<_> = [old].into_iter().chain(quotes.chars()).filter_map(spell).collect();
    let verbatim = spellings.iter().find(|(_, spelled)| spelled == text);
    let (quote, spelled) = verbatim.or(spellings.first())?;
    Some(format!("{quote}{spelled}{quote}"))
}

/// Whether `rest` starts with an escape.
pub(super) fn is_escape(syntax: Syntax, quote: char, rest: &str) -> bool {
    let Some(next) = rest.strip_prefix('\\').and_then(|rest| rest.chars().next()) else {
        return false;
    };
    match syntax.backslash(quote) {
        Backslash::Escapes => true,
        Backslash::QuoteAndItself => next == quote || next == '\\',
        Backslash::Quote => next == quote,
        Backslash::Nothing => false,
    }
}
