//! Finds the syntax that dialects add to CommonMark.

use std::ops::Range;

use crate::lower::Unparsed;
use crate::lower::markup::scan::Scanner;
use crate::lower::markup::tree::Tree;
use crate::lower::markup::vue;
use crate::text::Dialect;
use crate::text::markdown::{Feature, Features};

/// Bytes that are searched for the end of something inside a line.
const REACH: usize = 4 << 10;

#[derive(Clone)]
pub(super) struct Found {
    pub kind: Kind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Tags and holes.
    Markup,
    /// A tag of Vue's that starts a line, after which all is HTML up to a blank line.
    HtmlBlock,
    /// MDX's `import` and `export`.
    Statements,
    /// A line of colons, with a name where it opens something. MDC's has its YAML too.
    Fence,
    /// `#name`.
    Slot,
    /// `:name[label]{attributes}`.
    Directive,
    /// `[[toc]]`.
    Contents,
    /// `<<< path [title]`, which shows a file as a block of code.
    Snippet,
    /// What a plugin turns into elements of its own, such as a formula.
    Foreign,
}

impl Found {
    pub fn stand_in(&self) -> Option<&'static str> {
        (self.kind == Kind::HtmlBlock).then_some("<div>")
    }
}

/// What starts at a mark inside a line.
pub(super) enum Inline {
    Found(Found),
    /// So many bytes of CommonMark.
    Text(usize),
    /// Nothing up to this offset closes it.
    Unclosed(usize),
}

/// The markup that a dialect's tags and holes are written in.
pub(super) fn markup(features: Features) -> Dialect {
    match features {
        _ if features.has(Feature::Mdx) => Dialect::Jsx,
        _ if features.has(Feature::Svelte) => Dialect::Svelte,
        _ => Dialect::Vue,
    }
}

/// The marks with which `line` opens a block of code.
pub(super) fn fence(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| "`~".contains(*mark))?;
    let info = line.trim_start_matches(mark);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !(mark == '`' && info.contains('`'))).then_some(fence)
}

/// The length of the marker with which `line` starts a list item, up to its content.
pub(super) fn item_marker(line: &str) -> Option<usize> {
    let unnumbered = line.trim_start_matches(|char: char| char.is_ascii_digit());
    let marks: &[char] = if unnumbered.len() < line.len() { &['.', ')'] } else { &['-', '+', '*'] };
    let content = unnumbered.strip_prefix(marks)?.strip_prefix(' ')?.trim_start_matches(' ');
    Some(line.len() - content.len())
}

/// The syntax that takes the line whose content starts at `at`, and perhaps more lines.
pub(super) fn block(
    source: &str,
    at: usize,
    features: Features,
) -> Result<Option<Found>, Unparsed> {
    let rest = &source[at..];
    let line = rest.lines().next().unwrap_or_default().trim_end();
    let colons = line.len() - line.trim_start_matches(':').len();
    let has_components = features.has(Feature::Components);
    let is_statement = ["import ", "export "].iter().any(|word| line.starts_with(word))
        && !source[..at].ends_with([' ', '\t'])
        && starts_block(&source[..at]);
    let (kind, length) = match line.as_bytes() {
        _ if is_statement && features.has(Feature::Mdx) => {
            let lines = rest.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
            (Kind::Statements, rest[..lines.map(str::len).sum()].trim_end().len())
        }
        _ if colons >= 2 && has_components => (Kind::Fence, with_data(rest, line)),
        _ if colons >= 3 && features.has_any(&[Feature::Containers, Feature::Directives]) => {
            (Kind::Fence, line.len())
        }
        _ if colons == 2 && features.has(Feature::Directives) => (Kind::Foreign, line.len()),
        [b':', ..] if has_components && directive(line, features) == Some(line.len()) => {
            (Kind::Directive, line.len())
        }
        [b'#', name, ..] if has_components && name.is_ascii_alphabetic() => {
            (Kind::Slot, line.len())
        }
        [b'$', b'$', ..] if features.has(Feature::Math) && !line[2..].contains('$') => {
            (Kind::Foreign, rest[2..].find("$$").map_or(rest.len(), |end| end + 4))
        }
        _ if features.has(Feature::Vue) && line == "[[toc]]" => (Kind::Contents, line.len()),
        _ if features.has(Feature::Vue) && line.starts_with("<<< ") => (Kind::Snippet, line.len()),
        // Another document's blocks stand in place of this comment.
        _ if features.has(Feature::Vue) && is_include(line) => (Kind::Foreign, line.len()),
        [b'<' | b'{', ..] if markup(features) != Dialect::Vue => {
            return Ok(lone_markup(source, at, features)?
                .map(|end| Found { kind: Kind::Markup, range: at..end }));
        }
        _ => return Ok(None),
    };
    Ok(Some(Found { kind, range: at..at + length }))
}

fn is_include(line: &str) -> bool {
    let comment = line.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
    comment.is_some_and(|comment| comment.trim_start().starts_with("@include:"))
}

/// Whether the line after `before` cannot go on with a paragraph.
fn starts_block(before: &str) -> bool {
    let previous = before.lines().next_back().unwrap_or_default().trim();
    previous.is_empty() || previous == "---" || previous.starts_with(['#', '<', ':', '`'])
}

/// The length of a component's first `line` with the YAML that follows it.
fn with_data(rest: &str, line: &str) -> usize {
    let mut lines = rest.split_inclusive('\n').skip(1).map(str::trim);
    let closing = match lines.next() {
        _ if line.ends_with(':') => return line.len(),
        Some("---") => "---",
        Some("```yaml [props]") => "```",
        _ => return line.len(),
    };
    let last = lines.find(|line| *line == closing).unwrap_or(line);
    last.as_ptr().addr() + last.len() - rest.as_ptr().addr()
}

/// Where the tags and holes at `at` end, if their line holds nothing else.
fn lone_markup(source: &str, mut at: usize, features: Features) -> Result<Option<usize>, Unparsed> {
    while let Some(end) = markup_end(source, at, features)? {
        let after = source[end..].trim_start_matches([' ', '\t', '\r']);
        if after.is_empty() || after.starts_with('\n') {
            return Ok(Some(end));
        }
        at = source.len() - after.len();
    }
    Ok(None)
}

/// Where the one tag, comment or hole at `at` ends.
fn markup_end(source: &str, at: usize, features: Features) -> Result<Option<usize>, Unparsed> {
    let dialect = markup(features);
    let mut scanner = Scanner::new(source, at..source.len(), dialect);
    let is_found = match &source.as_bytes()[at..] {
        [b'{', ..] => scanner.hole()?.is_some(),
        [b'<', next, ..] if next.is_ascii_alphabetic() || b"/!>".contains(next) => {
            let name = source[at..].split([' ', '>', '\n']).next().unwrap_or_default();
            // `<https://example.org>` is a link.
            let is_tag = !name.contains("://") && !name.contains('@');
            is_tag && scanner.read(&mut Tree::new(dialect)).map(|()| true)?
        }
        _ => false,
    };
    Ok(is_found.then_some(scanner.at))
}

/// What starts at the mark at `at`.
pub(super) fn inline(source: &str, at: usize, features: Features) -> Result<Inline, Unparsed> {
    let rest = &source[at..source.floor_char_boundary(at + REACH)];
    let found = |kind, length| Inline::Found(Found { kind, range: at..at + length });
    let has_holes = features.has_any(&[Feature::Vue, Feature::Components, Feature::Unsure]);
    let is_code = markup(features) != Dialect::Vue;
    Ok(match rest.as_bytes() {
        [b'\\', next, ..] if next.is_ascii_punctuation() => Inline::Text(2),
        [b'`', ..] => Inline::Text(span(rest, '`').unwrap_or_else(|marks| marks)),
        // The address of a link may hold any mark.
        [b']', b'(', ..] if let Some(end) = rest.find([')', ' ', '\n']) => Inline::Text(end),
        [b'$', ..] if features.has(Feature::Math) => {
            span(rest, '$').map_or_else(Inline::Text, |length| found(Kind::Foreign, length))
        }
        [b':' | b'[', ..] if !source[..at].ends_with(':') => {
            let is_in_word = source[..at].ends_with(char::is_alphanumeric);
            let may_start = !features.has(Feature::Components)
                || !(is_in_word || source[..at].ends_with([']', '!']));
            let length = directive(rest, features).filter(|_| may_start);
            length.map_or(Inline::Text(1), |length| found(Kind::Directive, length))
        }
        [b'{', next, ..] if is_code || (has_holes && *next == b'{') => {
            match markup_end(source, at, features)? {
                Some(end) => found(Kind::Markup, end - at),
                None => Inline::Unclosed(source.len()),
            }
        }
        [b'<', ..] if is_code || (features.has(Feature::Vue) && is_component(rest)) => {
            let line = source[..at].rsplit('\n').next().unwrap_or_default();
            let is_block = !is_code && line.trim().is_empty();
            let kind = if is_block { Kind::HtmlBlock } else { Kind::Markup };
            markup_end(source, at, features)?.map_or(Inline::Text(1), |end| found(kind, end - at))
        }
        _ => Inline::Text(1),
    })
}

fn is_component(tag: &str) -> bool {
    let name = tag.trim_start_matches(['<', '/']).split([' ', '/', '>', '\r', '\n']).next();
    name.is_some_and(|name| {
        name.starts_with(char::is_alphabetic) && !name.contains(':') && !vue::is_html(name)
    })
}

/// The length of the span that the marks at the start of `text` open, or else of those marks.
fn span(text: &str, mark: char) -> Result<usize, usize> {
    let run = |at: usize| text[at..].len() - text[at..].trim_start_matches(mark).len();
    let paragraph = ["\n\n", "\n\r\n"].iter().filter_map(|blank| text.find(blank)).min();
    let (marks, end) = (run(0), paragraph.unwrap_or(text.len()));
    let mut at = marks;
    while let Some(offset) = text.get(at..end).and_then(|rest| rest.find(mark)) {
        let closing = run(at + offset);
        at += offset + closing;
        if closing == marks {
            return Ok(at);
        }
    }
    Err(marks)
}

/// The parts of `:name[label]{attributes}`, without their marks.
pub(super) struct Directive<'s> {
    pub name: &'s str,
    pub label: Option<&'s str>,
    pub attributes: Option<&'s str>,
    /// What follows it.
    pub rest: &'s str,
}

impl<'s> Directive<'s> {
    pub fn of(text: &'s str) -> Self {
        let text = text.trim_start_matches(':');
        let rest =
            text.trim_start_matches(|char: char| char.is_alphanumeric() || "-_".contains(char));
        let name = &text[..text.len() - rest.len()];
        let (label, rest) = enclosed(rest, '[', ']');
        let (attributes, rest) = enclosed(rest, '{', '}');
        Self { name, label, attributes, rest }
    }
}

/// The length of the directive or the inline component that `text` starts with.
fn directive(text: &str, features: Features) -> Option<usize> {
    let has_components = features.has(Feature::Components);
    (has_components || features.has(Feature::Directives)).then_some(())?;
    let Directive { name, label, attributes, rest } = Directive::of(text);
    let is_bare = label.or(attributes).is_none();
    let is_directive = match text.strip_prefix(':') {
        // `[a](b)` and `[a][b]` are links, and `[x]` is a task.
        None => {
            let is_span = label.is_some_and(|label| label.len() > 1 && !label.starts_with('^'));
            has_components && is_span && !rest.starts_with(['(', '[', ':'])
        }
        // `:tada:` is an emoji.
        Some(_) if is_bare && rest.starts_with(':') => false,
        Some(_) if has_components => name.starts_with(|first: char| first.is_ascii_alphabetic()),
        Some(_) if is_bare && features.has(Feature::RestoredDirectives) => false,
        Some(_) => name.starts_with(char::is_alphanumeric),
    };
    is_directive.then_some(text.len() - rest.len())
}

/// What stands between `open`, if `text` starts with it, and its partner; and the rest.
pub(super) fn enclosed(text: &str, open: char, close: char) -> (Option<&str>, &str) {
    let (mut depth, mut quote) = (0, None);
    let line = text.char_indices().take_while(|(_, char)| *char != '\n');
    for (at, char) in line.take_while(|_| text.starts_with(open)) {
        match char {
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != char),
            _ if text[..at].ends_with('\\') => {}
            '"' | '\'' if open == '{' && text[..at].ends_with('=') => quote = Some(char),
            _ if char == open => depth += 1,
            _ if char == close && depth == 1 => return (Some(&text[1..at]), &text[at + 1..]),
            _ if char == close => depth -= 1,
            _ => {}
        }
    }
    (None, text)
}
