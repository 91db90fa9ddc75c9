//! Angular's marks between tags: `{{ }}`, blocks such as `@if (…) { }`, `@let`, and plural forms.

use std::ops::Range;

use crate::lower::Unparsed;
use crate::lower::markup::scan::Scanner;
use crate::lower::markup::tree::{Attribute, Element, Hole, Node, Tree};
use crate::text::{self, Dialect, Form};

/// The element that stands for a block. Its one attribute has its keyword and its parameters.
pub(super) const BLOCK: &str = "@";
/// The keyword of the block that stands for a message such as `{count, plural, …}`.
const FORMS: &str = "forms";

const KEYWORDS: [&str; 12] = [
    "else if",
    "if",
    "else",
    "for",
    "empty",
    "switch",
    "case",
    "default",
    "defer",
    "placeholder",
    "loading",
    "error",
];

/// What ends a text.
enum Mark<'s> {
    Tag,
    Hole(&'s str),
    Block { keyword: &'s str, parameters: &'s str, has_content: bool },
    BlockEnd,
}

struct Marks<'s> {
    source: &'s str,
    inline: Option<char>,
    /// Bytes that may still be searched for the end of a mark, which keeps `{{ {{ {{ …` linear.
    patience: usize,
}

/// The nodes of the template in `range`.
pub(super) fn parse(
    source: &str,
    range: Range<usize>,
    inline: Option<char>,
) -> Result<Vec<Node>, Unparsed> {
    let dialect = Dialect::Angular(inline);
    let (mut tree, mut scanner) =
        (Tree::new(dialect), Scanner::new(source, range.clone(), dialect));
    let mut marks = Marks::new(source, &range, inline);
    while scanner.at < range.end {
        let is_in_block = tree.is_inside(BLOCK);
        let (text, found) = marks.next(scanner.at, |marks, rest| marks.at(rest, is_in_block));
        scanner.at = text.end;
        if !text.is_empty() {
            tree.push(Node::Text(text, Form::Markup(dialect)));
        }
        let Some((mark, end)) = found else { break };
        let start = std::mem::replace(&mut scanner.at, end);
        match mark {
            Mark::Tag => scanner.read(&mut tree)?,
            Mark::Hole(code) => tree.push(marks.hole(code)),
            Mark::BlockEnd => _ = tree.close(BLOCK),
            Mark::Block { keyword, parameters, has_content } => {
                let range = marks.range_of(parameters);
                let attributes = vec![Attribute { name: keyword.to_owned(), value: None, range }];
                tree.open(Element { attributes, ..Element::new(BLOCK, start..end) }, !has_content)?;
            }
        }
    }
    Ok(tree.finish())
}

/// The texts in `form` and the interpolations of a value that holds no tags.
pub(super) fn interpolated(
    source: &str,
    range: Range<usize>,
    inline: Option<char>,
    form: Form,
) -> Vec<Node> {
    let (mut marks, mut at, mut nodes) =
        (Marks::new(source, &range, inline), range.start, Vec::new());
    loop {
        let (text, found) = marks.next(at, Marks::interpolation);
        nodes.extend((!text.is_empty()).then_some(Node::Text(text, form)));
        let Some((Mark::Hole(code), end)) = found else { return nodes };
        nodes.push(marks.hole(code));
        at = end;
    }
}

/// A mark, with the source that follows it.
type Found<'s> = Option<(Mark<'s>, &'s str)>;

impl<'s> Marks<'s> {
    fn new(source: &'s str, range: &Range<usize>, inline: Option<char>) -> Self {
        Self {
            source: source.get(..range.end).unwrap_or_default(),
            inline,
            patience: 8 * range.len(),
        }
    }

    fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.source.as_ptr().addr();
        start..start + part.len()
    }

    fn hole(&self, code: &str) -> Node {
        Node::Hole(Hole { code: self.range_of(code), markup: Vec::new() })
    }

    /// The text from `start`, and the mark that ends it with that mark's end.
    fn next(
        &mut self,
        start: usize,
        find: impl Fn(&mut Self, &'s str) -> Found<'s>,
    ) -> (Range<usize>, Option<(Mark<'s>, usize)>) {
        let mut rest = self.source.get(start..).unwrap_or_default();
        while let Some(at) = rest.find(['<', '{', '}', '@']) {
            rest = &rest[at..];
            if let Some(after) = rest.strip_prefix(text::angular::brace(self.inline)) {
                rest = after;
            } else if let Some((mark, after)) = find(self, rest) {
                return (
                    start..self.range_of(rest).start,
                    Some((mark, self.range_of(after).start)),
                );
            } else {
                rest = &rest[1..];
            }
        }
        (start..self.source.len(), None)
    }

    fn at(&mut self, rest: &'s str, is_in_block: bool) -> Found<'s> {
        match rest.as_bytes() {
            [b'<', next, ..] if next.is_ascii_alphabetic() || b"/!?".contains(next) => {
                Some((Mark::Tag, rest))
            }
            [b'{', ..] => self.interpolation(rest).or_else(|| self.forms(rest)),
            [b'}', ..] if is_in_block => Some((Mark::BlockEnd, &rest[1..])),
            [b'@', ..] => self.declaration(&rest[1..]).or_else(|| self.block(&rest[1..])),
            _ => None,
        }
    }

    fn interpolation(&mut self, rest: &'s str) -> Found<'s> {
        let (code, after) = self.code_before(rest.strip_prefix("{{")?, "}}")?;
        Some((Mark::Hole(code), after))
    }

    fn forms(&mut self, rest: &'s str) -> Found<'s> {
        let mut depth = 0;
        let is_end = |char: char| {
            depth += i32::from(char == '{') - i32::from(char == '}');
            depth == 0
        };
        let end = self.searched(rest, |rest| rest.find(is_end))?;
        let block = Mark::Block { keyword: FORMS, parameters: &rest[..end], has_content: false };
        Some((block, &rest[end + 1..]))
    }

    fn declaration(&mut self, rest: &'s str) -> Found<'s> {
        let (parameters, after) = self.code_before(rest.strip_prefix("let ")?, ";")?;
        Some((Mark::Block { keyword: "let", parameters, has_content: false }, after))
    }

    /// Before version 17 an `@` is text, as in `team@example.com`.
    fn block(&mut self, rest: &'s str) -> Found<'s> {
        let keyword = KEYWORDS.into_iter().find(|keyword| rest.starts_with(keyword))?;
        let rest = rest[keyword.len()..].trim_ascii_start();
        let (parameters, after) = match rest.strip_prefix('(') {
            Some(inside) => self.code_before(inside, ")")?,
            None => (&rest[..0], rest),
        };
        let content = after.trim_ascii_start().strip_prefix('{');
        // Several cases may share the content of the last.
        let after = content.or((keyword == "case").then_some(after))?;
        Some((Mark::Block { keyword, parameters, has_content: content.is_some() }, after))
    }

    /// The code up to the first `close` outside its strings and parentheses, and what follows that.
    fn code_before(&mut self, code: &'s str, close: &str) -> Option<(&'s str, &'s str)> {
        let inline = self.inline;
        let end = self.searched(code, |mut rest| {
            let mut depth = 0_usize;
            while depth > 0 || !rest.starts_with(close) {
                let char = rest.chars().next()?;
                depth = (depth + usize::from(char == '(')).saturating_sub(usize::from(char == ')'));
                rest = match char {
                    '\'' | '"' => after_string(rest, inline)?,
                    _ => &rest[char.len_utf8()..],
                };
            }
            Some(code.len() - rest.len())
        })?;
        Some((&code[..end], &code[end + close.len()..]))
    }

    fn searched(
        &mut self,
        text: &'s str,
        search: impl FnOnce(&'s str) -> Option<usize>,
    ) -> Option<usize> {
        let found = (self.patience >= text.len()).then(|| search(text))?;
        self.patience -= found.unwrap_or(text.len());
        found
    }
}

/// What follows the string that `code` starts with.
pub(super) fn after_string(code: &str, inline: Option<char>) -> Option<&str> {
    let backslash = if inline.is_some() { "\\\\" } else { "\\" };
    let mut chars = code.chars();
    let quote = chars.next()?;
    loop {
        if let Some(escaped) = chars.as_str().strip_prefix(backslash) {
            chars = escaped.chars();
            match escaped.strip_prefix(backslash) {
                Some(after) => chars = after.chars(),
                None => _ = chars.next(),
            }
        } else if chars.next()? == quote {
            return Some(chars.as_str());
        }
    }
}
