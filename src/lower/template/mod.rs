//! Server templates: one lowerer, and a table for each dialect.
//!
//! A template becomes a function that gives a string, as it does in its engine, so that a tag may
//! open in one file and close in another. The string is read as markup only once it is whole.

mod blade;
mod calls;
mod code;
mod dialects;
mod ejs;
mod go;
mod handlebars;
mod jinja;
mod lex;
mod liquid;
mod literals;
mod ruby;
mod scope;
mod shortcodes;
mod tags;

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use rustc_hash::FxHashSet;

use self::dialects::{Dialect, Role};
use self::lex::Token;
use self::scope::Frame;
use super::{Lowerer, Unparsed, front_matter};
use crate::ir::{Expr, FRONT_MATTER, Kind, Literal, Pattern, Property, Site};
use crate::limits;
use crate::text::{Form, Syntax};

/// The export that renders the template: from its variables and a list of the blocks of those that
/// extend it, to an object with [`TEXT`] and [`SCOPE`].
pub(crate) const RENDER: &str = "%render_template";
/// The export that holds the template's own blocks, by name.
pub(crate) const BLOCKS: &str = "%own_blocks";
/// A template's or a loop's output.
pub(crate) const TEXT: &str = "%text";
/// Its variables at its end.
pub(crate) const SCOPE: &str = "%scope";
/// The field of a macro that holds its function, which takes the named arguments first.
pub(crate) const MACRO: &str = "%macro";
// The lowerers' own variables start with `!`, since a field that starts with `%` is never listed.
/// The variable that is true once a loop has been left.
pub(crate) const STOP: &str = "!stop";
/// The variable that holds what Go and Handlebars call the context.
pub(crate) const DOT: &str = ".";
/// The variable that holds the outermost context.
pub(crate) const ROOT: &str = "%root";
/// The variable that holds the page inside a layout.
pub(crate) const CONTENT: &str = "!content";
/// The variable that holds an include's own arguments.
pub(crate) const ARGUMENTS: &str = "%arguments";
/// The variable that holds what a Go partial returns.
pub(crate) const RESULT: &str = "!result";
/// The variable that holds the layout which a page asks for in its code.
pub(crate) const LAYOUT: &str = "%layout";
/// The variable that holds the sections which a page hands to its layout.
pub(crate) const SECTIONS: &str = "!sections";

/// The blocks of the template and of those that extend it, the most derived first.
const CHAIN: &str = "%chain";
/// Tags and brackets inside one another.
const DEEPEST: usize = limits::NESTING / 4;

pub(super) fn lower(lowerer: &mut Lowerer, range: Range<usize>, syntax: Syntax, is_markdown: bool) {
    let site = lowerer.site(range.clone());
    let (data, body) = front_matter::read(lowerer, range);
    lowerer.export(FRONT_MATTER, data);

    let (dialect, source) = (dialects::of(syntax), lowerer.text(body));
    let tokens = match lex::tokens(dialect, source) {
        Ok(tokens) if tokens.len() <= limits::NODES => tokens,
        other => return lowerer.fault = Some(other.err().unwrap_or(Unparsed::TooMany)),
    };
    let mut reader = Reader::new(lowerer, dialect, source, tokens);
    reader.is_markdown = is_markdown;
    let render = reader.template();
    let blocks = site.object(reader.blocks);
    lowerer.export(BLOCKS, blocks);
    lowerer.export(RENDER, render);
    // Standing last, it is explored first, and so calls the other functions with what they get.
    let end = Site { start: site.end, ..site };
    lowerer.export_component("default", Vec::new(), end.name("%template_view").call(Vec::new()));
}

/// Lowers a template's tokens in one pass.
struct Reader<'l, 's> {
    lowerer: &'l mut Lowerer<'s>,
    dialect: &'static Dialect,
    source: &'s str,
    tokens: Peekable<vec::IntoIter<Token<'s>>>,
    /// The names of the tags that have an end somewhere, as `cache` has in `endcache`.
    paired: FxHashSet<&'s str>,
    /// The name of the tag that is being read.
    tag: &'s str,
    /// What is left of its code.
    rest: &'s str,
    frame: Frame,
    /// How many names have been made up.
    count: usize,
    depth: usize,
    is_markdown: bool,
    /// Whether the text so far ends inside an HTML tag.
    is_in_tag: bool,
    /// How strings are spelled here.
    strings: Syntax,
    /// Whether output is escaped here.
    escapes: bool,
    /// The variable that the text is captured in.
    key: Option<&'s str>,
    /// The variables whose fields are set.
    namespaces: Vec<&'s str>,
    blocks: Vec<Property>,
    /// The template that this one extends.
    parent: Option<Expr>,
}

impl<'l, 's> Reader<'l, 's> {
    fn new(
        lowerer: &'l mut Lowerer<'s>,
        dialect: &'static Dialect,
        source: &'s str,
        tokens: Vec<Token<'s>>,
    ) -> Self {
        let ended = |token: &Token<'s>| match *token {
            Token::Tag { name: "/", code } => code.split_whitespace().next(),
            Token::Tag { name, .. } => Some(name.strip_prefix("end")?.trim_start_matches('_')),
            _ => None,
        };
        Self {
            lowerer,
            dialect,
            source,
            paired: tokens.iter().filter_map(ended).collect(),
            tokens: tokens.into_iter().peekable(),
            tag: "",
            rest: &source[..0],
            frame: Frame::default(),
            count: 0,
            depth: 0,
            is_markdown: false,
            is_in_tag: false,
            strings: dialect.syntax,
            escapes: dialect.escapes,
            key: None,
            namespaces: Vec::new(),
            blocks: Vec::new(),
            parent: None,
        }
    }

    /// The function for [`RENDER`].
    fn template(&mut self) -> Expr {
        let site = self.site_of(self.source);
        let params = ["%given", "%derived"].map(Pattern::name).into();
        let mut render = self.function(params, site.name("%given"), |this| {
            let own = site.name(&format!("%{BLOCKS}"));
            this.declare(CHAIN, site.list(vec![site.name("%derived").spread(), own]));
            let mut text = (this.dialect.whole)(this);
            if let Some(Token::Tag { name, code }) = this.tokens.next() {
                this.rest = code;
                this.fail(&format!("`{name}` belongs to no block"));
            }
            if let Some(parent) = this.parent.take() {
                // What stands outside its blocks is never shown, but may still be found.
                this.bind(text);
                let arguments = vec![parent, this.scope(), site.name(CHAIN)];
                text = site.name("%extend").call(arguments).member(TEXT);
            }
            site.object(vec![Property::named(TEXT, text), Property::named(SCOPE, this.scope())])
        });
        render.site = site;
        render
    }

    /// The output up to the next tag that divides or ends a block.
    fn body(&mut self) -> Expr {
        let site = self.site();
        self.nested(|this| {
            let mut parts = Vec::new();
            while let Some(token) = this.next_in_body() {
                match token {
                    Token::Text(text) => this.add_text(text, &mut parts),
                    Token::Output { code, is_raw } => {
                        this.rest = code;
                        parts.push((this.dialect.output)(this, is_raw));
                    }
                    Token::Tag { name, code } => {
                        (this.tag, this.rest) = (name, code);
                        parts.push(this.statement());
                    }
                }
                parts.extend(this.rest_unless_left());
            }
            parts.retain(|part| !matches!(part.kind, Kind::Null));
            site.expr(Kind::Template(parts))
        })
    }

    fn next_in_body(&mut self) -> Option<Token<'s>> {
        let goes_on = self.lowerer.fault.is_none() && self.next_role().is_none_or(Role::is_inside);
        self.tokens.next_if(|_| goes_on)
    }

    fn next_role(&mut self) -> Option<Role> {
        match *self.tokens.peek()? {
            Token::Tag { name, code } => Some(self.dialect.role(name, code)),
            _ => None,
        }
    }

    /// Moves to the next tag, if its role is one that `fits`.
    fn take_tag(&mut self, fits: impl Fn(Role) -> bool) -> Option<Role> {
        let role = self.next_role().filter(|role| fits(*role))?;
        if let Some(Token::Tag { name, code }) = self.tokens.next() {
            (self.tag, self.rest) = (name, code);
        }
        Some(role)
    }

    fn end(&mut self) {
        if self.take_tag(|role| matches!(role, Role::End)).is_none() {
            self.fail("a block is not closed");
        }
    }

    fn body_to_end(&mut self) -> Expr {
        let body = self.body();
        self.end();
        body
    }

    /// One literal for each tag and each run of text, so that each has a line of its own.
    fn add_text(&mut self, text: &'s str, parts: &mut Vec<Expr>) {
        let mut start = 0;
        for (at, mark) in text.match_indices(['<', '>', '\n']) {
            let after = &text[at + 1..];
            let opens = |next: char| next.is_ascii_alphabetic() || "/!".contains(next);
            let end = match mark {
                "\n" if self.is_markdown && after.starts_with(['\n', '\r']) => at + 1,
                _ if self.is_markdown => continue,
                "<" if after.starts_with(opens) => at,
                ">" if self.is_in_tag => at + 1,
                _ => continue,
            };
            self.is_in_tag = mark == "<";
            parts.extend((start < end).then(|| self.text(&text[start..end])));
            start = end;
        }
        parts.extend((start < text.len()).then(|| self.text(&text[start..])));
    }

    fn text(&self, text: &'s str) -> Expr {
        let literal = self.literal(text, Form::Template(self.dialect.syntax));
        Expr::text(Literal { key: self.key.map(Into::into), ..literal })
    }

    fn literal(&self, raw: &str, form: Form) -> Literal {
        self.lowerer.literal(self.lowerer.range_of(raw), form)
    }

    /// What most dialects do with the code between `{{` and `}}`.
    fn output(&mut self, is_raw: bool) -> Expr {
        let value = self.whole_expression();
        self.shown(value, is_raw)
    }

    fn shown(&self, value: Expr, is_raw: bool) -> Expr {
        if is_raw || !self.escapes { value } else { self.helper("escape", vec![value]) }
    }

    fn site(&self) -> Site {
        self.site_of(self.rest)
    }

    fn site_of(&self, part: &str) -> Site {
        self.lowerer.site(self.lowerer.range_of(part))
    }

    fn nested(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.depth >= DEEPEST {
            self.lowerer.fault = Some(Unparsed::TooDeep(DEEPEST));
            self.rest = &self.rest[self.rest.len()..];
            return self.site().unknown();
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    /// Without its blocks in order, nothing can be said of where a template shows its texts.
    fn fail(&mut self, why: &str) {
        if self.lowerer.fault.is_none() {
            let before = self.lowerer.text(0..self.lowerer.range_of(self.rest).start);
            let line = before.matches('\n').count() + 1;
            self.lowerer.fault = Some(Unparsed::Syntax(format!("{why}, near line {line}")));
        }
    }
}
