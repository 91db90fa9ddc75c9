//! Markdown and MDX, with their front matter.
//!
//! The document becomes a tree of tags, which then lowers as Vue's markup does (VuePress,
//! VitePress and plain HTML), or as Astro's for MDX.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::markup::scan::Scanner;
use super::markup::tree::{Attribute, Element, Node, Tree};
use super::markup::{astro, vue};
use super::{Grammar, Lowerer, Unparsed, front_matter, script, yaml};
use crate::ir::{FRONT_MATTER, FileId, Kind, Pattern, Stmt};
use crate::text::{Dialect, Form, Host};

/// The component that stands for what a site generator puts around a heading's text.
const DECORATION: &str = "Markdown-decoration";
/// The same for a container or a block of code.
pub(crate) const BLOCK: &str = "Markdown-block";

pub(super) fn lower(lowerer: &mut Lowerer, range: Range<usize>, mdx: bool) {
    let site = lowerer.site(range.clone());
    let (data, body) = front_matter(lowerer, range);
    let data = data
        .map(|data| yaml::value(lowerer, data))
        .transpose()
        .map_err(|fault| lowerer.fault = Some(fault));
    let data = data.ok().flatten().filter(|data| matches!(data.kind, Kind::Object(_)));
    lowerer.export(FRONT_MATTER, data.unwrap_or_else(|| site.object(Vec::new())));
    for name in ["frontmatter", "$frontmatter"] {
        lowerer
            .module
            .body
            .push(Stmt::Let(Pattern::name(name), site.name(&format!("%{FRONT_MATTER}"))));
    }

    let nodes = Document::new(lowerer, mdx).into_nodes(body);
    let mut nodes = nodes.map_err(|fault| lowerer.fault = Some(fault)).unwrap_or_default();
    if mdx {
        as_markdown(&mut nodes);
    }
    let views = if mdx { astro::views(lowerer, &nodes) } else { vue::views(lowerer, &nodes) };
    lowerer.export_component("default", Vec::new(), site.list(views));
}

/// The tags of a string of Markdown that a program renders.
pub(crate) fn parse(source: &str) -> Result<Vec<Node>, Unparsed> {
    let mut lowerer = Lowerer::new(FileId::default(), source);
    Document::new(&mut lowerer, false).into_nodes(0..source.len())
}

/// In MDX, the text inside a tag is Markdown too.
fn as_markdown(nodes: &mut [Node]) {
    for node in nodes {
        match node {
            Node::Text(_, form) => *form = Form::Markdown { mdx: true },
            Node::Element(element) => as_markdown(&mut element.children),
            Node::Hole(_) => {}
        }
    }
}

struct Document<'l, 's> {
    lowerer: &'l mut Lowerer<'s>,
    mdx: bool,
    dialect: Dialect,
    tree: Tree,
    /// Source that is read once it is whole, and whether it is HTML.
    run: Option<(Range<usize>, bool)>,
    /// Depth in things whose text is no copy: code blocks, images and bare links.
    hidden: usize,
    in_head: bool,
}

impl<'l, 's> Document<'l, 's> {
    fn new(lowerer: &'l mut Lowerer<'s>, mdx: bool) -> Self {
        let dialect = if mdx { Dialect::Jsx } else { Dialect::Vue };
        Self {
            lowerer,
            mdx,
            dialect,
            tree: Tree::new(Dialect::Vue),
            run: None,
            hidden: 0,
            in_head: false,
        }
    }

    fn into_nodes(mut self, body: Range<usize>) -> Result<Vec<Node>, Unparsed> {
        self.read(body)?;
        Ok(self.tree.finish())
    }

    fn read(&mut self, body: Range<usize>) -> Result<(), Unparsed> {
        let extensions = self.extensions(body.clone())?;
        let mut mask = self.lowerer.text(body.clone()).to_owned();
        for range in &extensions {
            let blank = |char: char| {
                if char == '\n' { "\n".to_owned() } else { " ".repeat(char.len_utf8()) }
            };
            let range = range.start - body.start..range.end - body.start;
            mask.replace_range(range.clone(), &mask[range].chars().map(blank).collect::<String>());
        }
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
        let options = options
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_HEADING_ATTRIBUTES
            | Options::ENABLE_GFM;
        let mut extensions = extensions.into_iter().peekable();
        for (event, range) in Parser::new_ext(&mask, options).into_offset_iter() {
            let range = body.start + range.start..body.start + range.end;
            while let Some(extension) =
                extensions.next_if(|extension| extension.start < range.start)
            {
                self.extension(extension)?;
            }
            self.event(event, range)?;
        }
        self.end_run()?;
        extensions.try_for_each(|extension| self.extension(extension))
    }

    /// The lines that are not Markdown: containers' fences, and MDX's code and lone tags.
    fn extensions(&self, body: Range<usize>) -> Result<Vec<Range<usize>>, Unparsed> {
        let (mut found, mut fence) = (Vec::<Range<usize>>::new(), None);
        let mut read_to = 0;
        for line in self.lowerer.text(body.clone()).lines() {
            let code = line.trim();
            let (start, marker) = (self.lowerer.range_of(code).start, code.get(..3));
            let rest = self.lowerer.text(start..body.end);
            match marker {
                _ if start < read_to => {}
                _ if fence.is_some() => fence = fence.filter(|_| fence != marker),
                Some("```" | "~~~") => fence = marker,
                Some(":::") => found.push(start..start + code.len()),
                _ if !self.mdx => {}
                _ if line.starts_with("import ") || line.starts_with("export ") => {
                    let lines =
                        rest.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
                    read_to = start + lines.map(str::len).sum::<usize>();
                    found.push(start..read_to);
                }
                _ if code.starts_with('<') => {
                    let mut scanner =
                        Scanner::new(self.lowerer.source, start..body.end, self.dialect);
                    scanner.read(&mut Tree::new(self.dialect))?;
                    read_to = scanner.at;
                    let after =
                        self.lowerer.text(read_to..body.end).lines().next().unwrap_or_default();
                    found.extend(after.trim().is_empty().then_some(start..read_to));
                }
                _ => {}
            }
        }
        Ok(found)
    }

    fn extension(&mut self, range: Range<usize>) -> Result<(), Unparsed> {
        self.end_run()?;
        let code = self.lowerer.text(range.clone());
        if code.starts_with('<') {
            return Scanner::new(self.lowerer.source, range, self.dialect).read_all(&mut self.tree);
        } else if !code.starts_with(':') {
            let statements = script::program(self.lowerer, range, Grammar::Tsx, Host::File);
            self.lowerer.module.body.extend(statements);
            return Ok(());
        }
        let head = code.trim_start_matches([':', ' ']);
        if head.is_empty() {
            self.tree.close(BLOCK);
            return Ok(());
        }
        let mut container = Element::new(BLOCK, range);
        if let Some((_, title)) = head.split_once([' ', '[']) {
            let range = self.lowerer.range_of(title.trim_end_matches(']'));
            let value = Some(vec![Node::Text(range.clone(), Form::Markdown { mdx: self.mdx })]);
            container.attributes.push(Attribute { name: "title".to_owned(), value, range });
        }
        self.tree.open(container, false)
    }

    fn event(&mut self, event: Event, range: Range<usize>) -> Result<(), Unparsed> {
        match event {
            Event::Start(_) if self.hidden > 0 => self.hidden += 1,
            Event::End(_) if self.hidden > 0 => self.hidden -= 1,
            _ if self.hidden > 0 => {}
            Event::Text(_) | Event::SoftBreak => self.extend_run(range, false)?,
            Event::Html(_) | Event::InlineHtml(_) => self.extend_run(range, true)?,
            Event::Start(tag) => self.start(&tag, range)?,
            Event::End(tag) => {
                self.end_run()?;
                self.in_head &= tag != TagEnd::TableHead;
                self.names(tag).into_iter().rev().for_each(|name| _ = self.tree.close(name));
            }
            Event::HardBreak => self.empty("br", range)?,
            Event::Rule => self.empty("hr", range)?,
            Event::TaskListMarker(_) => self.empty("input", range)?,
            Event::FootnoteReference(_) => self.empty("sup", range)?,
            _ => self.empty("code", range)?,
        }
        Ok(())
    }

    fn start(&mut self, tag: &Tag, range: Range<usize>) -> Result<(), Unparsed> {
        self.end_run()?;
        let hides = match tag {
            // MDX has no indented code, so this is content inside a tag.
            Tag::CodeBlock(kind) if self.mdx && kind.is_indented() => None,
            Tag::CodeBlock(_) => Some(BLOCK),
            Tag::Image { .. } => Some("img"),
            Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => Some("a"),
            // The text of these links is also the name of their address.
            Tag::Link { link_type: LinkType::Shortcut | LinkType::Collapsed, .. } => Some("a"),
            _ => None,
        };
        if let Some(name) = hides {
            self.hidden = 1;
            return self.empty(name, range);
        }
        self.in_head |= matches!(tag, Tag::TableHead);
        if matches!(tag, Tag::TableRow) && !self.tree.is_inside("tbody") {
            self.tree.open(Element::new("tbody", range.clone()), false)?;
        }
        self.names(tag.to_end())
            .into_iter()
            .try_for_each(|name| self.tree.open(Element::new(name, range.clone()), false))
    }

    /// The elements that a construct opens, outermost first.
    fn names(&self, tag: TagEnd) -> Vec<&'static str> {
        match tag {
            TagEnd::Paragraph | TagEnd::CodeBlock => vec!["p"],
            TagEnd::Heading(level) => {
                vec![["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1], DECORATION]
            }
            TagEnd::BlockQuote(None) => vec!["blockquote"],
            TagEnd::List(is_ordered) => vec![if is_ordered { "ol" } else { "ul" }],
            TagEnd::Item => vec!["li"],
            TagEnd::Table => vec!["table"],
            TagEnd::TableHead => vec!["thead", "tr"],
            TagEnd::TableRow => vec!["tr"],
            TagEnd::TableCell => vec![if self.in_head { "th" } else { "td" }],
            TagEnd::Emphasis => vec!["em"],
            TagEnd::Strong => vec!["strong"],
            TagEnd::Strikethrough => vec![if self.mdx { "del" } else { DECORATION }],
            TagEnd::Link => vec!["a"],
            TagEnd::HtmlBlock => Vec::new(),
            _ => vec![DECORATION],
        }
    }

    fn empty(&mut self, name: &str, range: Range<usize>) -> Result<(), Unparsed> {
        self.end_run()?;
        self.tree.open(Element::new(name, range), true)
    }

    fn extend_run(&mut self, range: Range<usize>, is_html: bool) -> Result<(), Unparsed> {
        match &mut self.run {
            Some((run, was_html)) if *was_html == is_html => run.end = range.end,
            _ => {
                self.end_run()?;
                // The parser leaves the backslash of an escape out of its range.
                let is_escaped = !is_html && self.lowerer.source[..range.start].ends_with('\\');
                self.run = Some((range.start - usize::from(is_escaped)..range.end, is_html));
            }
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<(), Unparsed> {
        let Some((range, is_html)) = self.run.take() else { return Ok(()) };
        let mut scanner = Scanner::new(self.lowerer.source, range.clone(), self.dialect);
        if is_html {
            return scanner.read_all(&mut self.tree);
        }
        let (form, mut done) = (Form::Markdown { mdx: self.mdx }, range.start);
        for (offset, _) in self.lowerer.text(range.clone()).match_indices('{') {
            let at = range.start + offset;
            scanner.at = at;
            if at >= done
                && !self.lowerer.source[..at].ends_with('\\')
                && let Some(hole) = scanner.hole()?
            {
                self.tree.push(Node::Text(done..at, form));
                self.tree.push(Node::Hole(hole));
                done = scanner.at;
            }
        }
        self.tree.push(Node::Text(done..range.end, form));
        Ok(())
    }
}
