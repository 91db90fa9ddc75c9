//! Reads the HTML family as a flat sequence of tags, texts and holes for code.
//!
//! The tree-sitter grammars for these languages misplace text around void elements and fail on a
//! quarter of real pages, so they only serve as a second opinion on syntax.

use std::ops::Range;

use super::tree::{Attribute, Element, Hole, Node, Tree};
use crate::limits;
use crate::lower::Unparsed;
use crate::text::{Dialect, Form};

/// The nodes of the markup in `range`.
pub(crate) fn parse(
    source: &str,
    range: Range<usize>,
    dialect: Dialect,
) -> Result<Vec<Node>, Unparsed> {
    let mut tree = Tree::new(dialect);
    Scanner::new(source, range, dialect).read_all(&mut tree)?;
    Ok(tree.finish())
}

/// Whether `html` closes each element that it opens, and no other.
pub(crate) fn is_balanced(html: &str) -> bool {
    let mut tree = Tree::new(Dialect::Html);
    Scanner::new(html, 0..html.len(), Dialect::Html).read_all(&mut tree).is_ok()
        && tree.depth() == 0
        && !tree.has_stray_end
}

pub(crate) struct Scanner<'s> {
    /// The source up to the end of the range.
    source: &'s str,
    pub at: usize,
    dialect: Dialect,
    /// After one unclosed hole no more are looked for, which keeps the scan linear.
    finds_holes: bool,
    /// Levels of markup inside code.
    depth: usize,
}

impl<'s> Scanner<'s> {
    pub fn new(source: &'s str, range: Range<usize>, dialect: Dialect) -> Self {
        let source = source.get(..range.end).unwrap_or_default();
        Self { source, at: range.start, dialect, finds_holes: true, depth: 0 }
    }

    fn rest(&self) -> &'s [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn is_html(&self) -> bool {
        matches!(self.dialect, Dialect::Html | Dialect::Eex)
    }

    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| keep(**byte)).count();
        start..self.at
    }

    /// Moves past the next `end`, or to the end of the source, and says which.
    fn skip_past(&mut self, end: &str) -> bool {
        let found = memchr::memmem::find(self.rest(), end.as_bytes());
        self.at = found.map_or(self.source.len(), |offset| self.at + offset + end.len());
        found.is_some()
    }

    fn name(&self, range: Range<usize>) -> String {
        let name = self.source.get(range).unwrap_or_default();
        if self.is_html() { name.to_ascii_lowercase() } else { name.to_owned() }
    }

    pub fn read_all(&mut self, tree: &mut Tree) -> Result<(), Unparsed> {
        while !self.rest().is_empty() {
            self.read(tree)?;
        }
        Ok(())
    }

    /// Reads one tag, comment, hole or text.
    pub fn read(&mut self, tree: &mut Tree) -> Result<(), Unparsed> {
        if let Some(hole) = self.hole()? {
            tree.push(Node::Hole(hole));
            return Ok(());
        }
        match self.rest() {
            [b'<', b'!', b'-', b'-', ..] => _ = self.skip_past("-->"),
            [b'<', b'!' | b'?', ..] => _ = self.skip_past(">"),
            [b'<', b'/', ..] => self.end_tag(tree)?,
            _ if self.is_at_tag() => self.start_tag(tree)?,
            _ => {
                let start = self.at;
                self.text(|scanner| {
                    matches!(scanner.rest(), [b'<', b'/' | b'!' | b'?', ..]) || scanner.is_at_tag()
                });
                tree.push(Node::Text(start..self.at, Form::Markup(self.dialect)));
            }
        }
        Ok(())
    }

    /// Moves at least one byte, and on to a hole or to where `ends` holds.
    fn text(&mut self, ends: impl Fn(&Self) -> bool) {
        self.at += 1;
        while !self.rest().is_empty() && !ends(self) && self.delimiters().is_none() {
            self.at += 1;
        }
    }

    fn is_at_tag(&self) -> bool {
        match self.rest() {
            [b'<', b'.' | b':', ..] => self.dialect == Dialect::Heex,
            [b'<', b'>', ..] => matches!(self.dialect, Dialect::Astro | Dialect::Jsx),
            [b'<', next, ..] => next.is_ascii_alphabetic(),
            _ => false,
        }
    }

    fn tag_name(&mut self) -> String {
        let range = self.take_while(|byte| !byte.is_ascii_whitespace() && !b"/><{".contains(&byte));
        self.name(range)
    }

    fn end_tag(&mut self, tree: &mut Tree) -> Result<(), Unparsed> {
        let start = self.at;
        self.at += 2;
        let name = self.tag_name();
        self.skip_past(">");
        // A browser answers a stray `</p>` with an empty paragraph.
        if !tree.close(&name) && name == "p" {
            tree.open(Element::new("p", start..self.at), true)?;
        }
        Ok(())
    }

    fn start_tag(&mut self, tree: &mut Tree) -> Result<(), Unparsed> {
        let start = self.at;
        self.at += 1;
        let mut element = Element { name: self.tag_name(), ..Element::default() };
        let has_slash = loop {
            let gap = self.take_while(|byte| byte.is_ascii_whitespace() || byte == b'/');
            match self.rest() {
                [] => break false,
                [b'>', ..] => break self.source[gap].ends_with('/'),
                _ => element.attributes.push(self.attribute()?),
            }
        };
        self.at = self.source.len().min(self.at + 1);
        element.range = start..self.at;
        let is_foreign =
            || element.name == "svg" || tree.is_inside("svg") || tree.is_inside("math");
        let mut is_empty = has_slash && (!self.is_html() || is_foreign());
        if !is_empty && element.name == "title" {
            element.children = self.title_content()?;
            is_empty = true;
        } else if !is_empty
            && ["script", "style", "textarea", "i18n"].contains(&element.name.as_str())
        {
            element.children.push(Node::Text(self.raw_content(&element.name), Form::Plain));
            is_empty = true;
        }
        tree.open(element, is_empty)
    }

    /// A title holds entities and holes, but no tags.
    fn title_content(&mut self) -> Result<Vec<Node>, Unparsed> {
        let content = self.raw_content("title");
        let mut inner = Self {
            finds_holes: self.finds_holes,
            depth: self.depth,
            ..Self::new(self.source, content, self.dialect)
        };
        let mut nodes = Vec::new();
        while !inner.rest().is_empty() {
            let start = inner.at;
            nodes.push(inner.hole()?.map_or_else(
                || {
                    inner.text(|_| false);
                    Node::Text(start..inner.at, Form::Markup(self.dialect))
                },
                Node::Hole,
            ));
        }
        Ok(nodes)
    }

    fn raw_content(&mut self, name: &str) -> Range<usize> {
        let start = self.at;
        while self.skip_past("</") {
            if self
                .rest()
                .get(..name.len())
                .is_some_and(|found| found.eq_ignore_ascii_case(name.as_bytes()))
            {
                let content = start..self.at - 2;
                self.skip_past(">");
                return content;
            }
        }
        start..self.at
    }

    fn attribute(&mut self) -> Result<Attribute, Unparsed> {
        if let Some(hole) = self.hole()? {
            let range = hole.code.clone();
            return Ok(Attribute {
                name: String::new(),
                value: Some(vec![Node::Hole(hole)]),
                range,
            });
        }
        let start = self.at;
        self.at += 1;
        let range = start
            ..self.take_while(|byte| !byte.is_ascii_whitespace() && !b"=/>".contains(&byte)).end;
        let name = self.name(range.clone());
        self.take_while(|byte| byte.is_ascii_whitespace());
        if !self.rest().starts_with(b"=") {
            return Ok(Attribute { name, value: None, range });
        }
        self.at += 1;
        self.take_while(|byte| byte.is_ascii_whitespace());
        let (parts, range) = self.value()?;
        Ok(Attribute { name, value: Some(parts), range })
    }

    fn value(&mut self) -> Result<(Vec<Node>, Range<usize>), Unparsed> {
        let is_quote =
            |byte: &u8| b"\"'".contains(byte) || (*byte == b'`' && self.dialect == Dialect::Astro);
        let quote = self.rest().first().copied().filter(is_quote);
        self.at += usize::from(quote.is_some());
        let ends = |scanner: &Self| match scanner.rest() {
            [] => true,
            [byte, ..] if quote.is_some() => quote == Some(*byte),
            [b'/', b'>', ..] => !scanner.is_html(),
            [byte, ..] => byte.is_ascii_whitespace() || *byte == b'>',
        };
        let is_plain = quote.is_some() && !self.is_html() && self.dialect != Dialect::Svelte;
        let found_holes = std::mem::replace(&mut self.finds_holes, false);
        self.finds_holes = found_holes && !is_plain;
        let (start, mut parts) = (self.at, Vec::new());
        while !ends(self) {
            let from = self.at;
            parts.push(self.hole()?.map_or_else(
                || {
                    self.text(ends);
                    Node::Text(from..self.at, Form::Attribute(self.dialect, quote.map(char::from)))
                },
                Node::Hole,
            ));
        }
        self.finds_holes |= found_holes && is_plain;
        let range = start..self.at;
        self.at = self.source.len().min(self.at + usize::from(quote.is_some()));
        if quote == Some(b'`') {
            parts = vec![Node::Hole(Hole { code: start - 1..self.at, markup: Vec::new() })];
        }
        Ok((parts, range))
    }

    /// The delimiters of the hole that starts here.
    fn delimiters(&self) -> Option<(&'static str, &'static str)> {
        use Dialect::{Astro, Eex, Heex, Html, Jsx, Svelte, Vue};
        let delimiters = match (self.rest(), self.dialect) {
            ([b'{', b'{', ..], Html | Vue) => ("{{", "}}"),
            ([b'{', b'%', ..], Html) => ("{%", "%}"),
            ([b'<', b'%', ..], Html | Eex | Heex) => ("<%", "%>"),
            ([b'{', ..], Svelte | Astro | Heex | Jsx) => ("{", "}"),
            _ => return None,
        };
        self.finds_holes.then_some(delimiters)
    }

    pub fn hole(&mut self) -> Result<Option<Hole>, Unparsed> {
        let Some((open, close)) = self.delimiters() else { return Ok(None) };
        let (start, mut markup) = (self.at, Vec::new());
        self.at += open.len();
        let is_closed =
            if open == "{" { self.skip_code(&mut markup)? } else { self.skip_past(close) };
        if !is_closed {
            (self.at, self.finds_holes) = (start, false);
        }
        Ok(is_closed.then(|| Hole { code: start + open.len()..self.at - close.len(), markup }))
    }

    /// Moves past the brace that closes the code, and says whether there is one.
    fn skip_code(&mut self, markup: &mut Vec<(Range<usize>, Vec<Node>)>) -> Result<bool, Unparsed> {
        let is_script = self.dialect != Dialect::Heex;
        // The brackets and quotes that are open.
        let mut open = vec![b'{'];
        while let (Some(&inside), [byte, after @ ..]) = (open.last(), self.rest()) {
            match (inside, *byte) {
                (b'{', b'<') if self.starts_markup() => {
                    markup.push(self.nested_markup()?);
                    continue;
                }
                (b'{', b'/') if is_script && matches!(after, [b'/' | b'*', ..]) => {
                    self.skip_past(if after.starts_with(b"/") { "\n" } else { "*/" });
                    continue;
                }
                (_, b'\\') => self.at += 1,
                (b'{', b'{' | b'"' | b'\'' | b'`') => open.push(*byte),
                (b'{', b'}') => _ = open.pop(),
                (b'`', b'$') if after.starts_with(b"{") => {
                    open.push(b'{');
                    self.at += 1;
                }
                // A quote in a regular expression must not swallow the file.
                (b'"' | b'\'', b'\n') if is_script => _ = open.pop(),
                (quote, byte) if quote == byte => _ = open.pop(),
                _ => {}
            }
            self.at += 1;
        }
        Ok(open.is_empty())
    }

    fn starts_markup(&self) -> bool {
        let before = self.source.as_bytes()[..self.at].trim_ascii_end();
        let follows_operator = before.last().is_some_and(|byte| b"{([,?:&|=>".contains(byte));
        matches!(self.dialect, Dialect::Astro | Dialect::Jsx)
            && self.is_at_tag()
            && (follows_operator || before.ends_with(b"return") || before.ends_with(b"*/"))
    }

    /// Reads one element, and those that follow it directly.
    fn nested_markup(&mut self) -> Result<(Range<usize>, Vec<Node>), Unparsed> {
        self.depth += 1;
        if self.depth > limits::NESTING / 8 {
            return Err(Unparsed::TooDeep(limits::NESTING / 8));
        }
        let (mut range, mut tree) = (self.at..self.at, Tree::new(self.dialect));
        while self.is_at_tag() || self.rest().starts_with(b"<!--") {
            self.read(&mut tree)?;
            while tree.depth() > 0 && !self.rest().is_empty() {
                self.read(&mut tree)?;
            }
            range.end = self.at;
            self.take_while(|byte| byte.is_ascii_whitespace());
        }
        self.depth -= 1;
        Ok((range, tree.finish()))
    }
}
