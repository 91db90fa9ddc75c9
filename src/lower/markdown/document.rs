//! Builds the tree of tags from what the CommonMark parser finds.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::mask::Mask;
use super::syntax::{self, Kind};
use super::{CODE, CONTAINER, DOUBTFUL, FOREIGN, HEADING, SPAN};
use crate::ir::{Expr, Stmt};
use crate::lower::markup::scan::Scanner;
use crate::lower::markup::tree::{Attribute, Element, Node, Tree};
use crate::lower::{Lowerer, Unparsed};
use crate::text::markdown::{Feature, Features, addresses};
use crate::text::{Dialect, Form};

/// How paragraphs start that some plugin takes for its own.
const SUSPECT: [&str; 9] = ["import ", "export ", "::", "{", "$$", "!!!", "???", "[[", "%"];

pub(super) struct Document<'l, 's> {
    pub lowerer: &'l mut Lowerer<'s>,
    pub features: Features,
    pub tree: Tree,
    /// The name of what each open fence has started.
    pub fences: Vec<String>,
    /// Source that is read once it is whole, and whether it is HTML.
    run: Option<(Range<usize>, bool)>,
    /// For each open construct, the elements that it has opened, outermost first.
    opened: Vec<Vec<&'static str>>,
    /// Depth in things whose text is no copy: code blocks, images and bare links.
    hidden: usize,
    /// Where the last mark ended, which attributes can follow.
    after_mark: usize,
}

impl<'l, 's> Document<'l, 's> {
    pub fn read(
        lowerer: &'l mut Lowerer<'s>,
        body: Range<usize>,
        features: Features,
    ) -> Result<Vec<Node>, Unparsed> {
        let mask = Mask::of(lowerer.source, body, features)?;
        let mut options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_FOOTNOTES;
        options.set(Options::ENABLE_GFM, features.has(Feature::Alerts));
        let mut document = Self {
            lowerer,
            features,
            tree: Tree::new(Dialect::Vue),
            fences: Vec::new(),
            run: None,
            opened: Vec::new(),
            hidden: 0,
            after_mark: 0,
        };
        let parser = Parser::new_ext(&mask.text, options);
        let definitions = parser.reference_definitions().iter();
        let mut addresses: Vec<_> = definitions
            .filter_map(|(_, link)| document.last_in(mask.source_of(&link.span), &link.dest))
            .collect();
        addresses.sort_by_key(|range| range.start);
        for range in addresses {
            let address = Expr::text(document.lowerer.literal(range, Form::Plain));
            document.lowerer.module.body.push(Stmt::Expr(address.keyed("href")));
        }
        for (event, range) in parser.into_offset_iter() {
            document.event(&mask, event, mask.source_of(&range))?;
        }
        document.end_run(&mask, true)?;
        Ok(document.tree.finish())
    }

    pub fn form(&self) -> Form {
        Form::Markdown(self.features)
    }

    /// Reads the tags and holes in `range`.
    pub fn scan(&mut self, range: Range<usize>) -> Result<(), Unparsed> {
        let dialect = syntax::markup(self.features);
        Scanner::new(self.lowerer.source, range, dialect).read_all(&mut self.tree)
    }

    fn event(&mut self, mask: &Mask, event: Event, range: Range<usize>) -> Result<(), Unparsed> {
        let is_text = matches!(event, Event::Text(_))
            || (event == Event::SoftBreak && !self.features.has(Feature::Breaks));
        match event {
            Event::Start(_) if self.hidden > 0 => self.hidden += 1,
            Event::End(_) if self.hidden > 0 => self.hidden -= 1,
            _ if self.hidden > 0 => {}
            _ if is_text => self.extend_run(mask, range, false)?,
            Event::Html(_) | Event::InlineHtml(_) => self.extend_run(mask, range, true)?,
            Event::Start(tag) => {
                self.end_run(mask, matches!(tag, Tag::List(_)))?;
                self.start(mask, &tag, range)?;
            }
            Event::End(tag) => {
                let is_mark = is_inline(tag);
                self.end_run(mask, !is_mark)?;
                self.after_mark = if is_mark { range.end } else { 0 };
                let names = self.opened.pop().unwrap_or_default();
                names.into_iter().rev().for_each(|name| _ = self.tree.close(name));
            }
            _ => {
                self.end_run(mask, false)?;
                self.after_mark = range.end;
                self.leaf(mask, &event, range)?;
            }
        }
        Ok(())
    }

    fn leaf(&mut self, mask: &Mask, event: &Event, range: Range<usize>) -> Result<(), Unparsed> {
        let name = match event {
            Event::Rule if let [found] = mask.found_in(&range) => return self.extension(found),
            Event::Rule => "hr",
            Event::HardBreak | Event::SoftBreak => "br",
            Event::TaskListMarker(_) => "input",
            Event::FootnoteReference(_) => "sup",
            _ => "code",
        };
        let mut element = Element::new(name, range.clone());
        if let Event::Code(code) = event {
            // It is part of a heading's anchor.
            self.describe(&mut element, SPAN, self.last_in(range, code), Form::Plain);
        }
        self.tree.open(element, true)
    }

    /// Where `part` stands last in `range`.
    fn last_in(&self, range: Range<usize>, part: &str) -> Option<Range<usize>> {
        let start = range.start + self.lowerer.text(range).rfind(part)?;
        Some(start..start + part.len())
    }

    /// Gives `element` an attribute, if its value has a place in the source.
    pub fn describe(
        &self,
        element: &mut Element,
        name: &str,
        at: Option<Range<usize>>,
        form: Form,
    ) {
        element.attributes.extend(at.map(|range| Attribute {
            name: name.to_owned(),
            value: Some(vec![Node::Text(range.clone(), form)]),
            range,
        }));
    }

    fn start(&mut self, mask: &Mask, tag: &Tag, range: Range<usize>) -> Result<(), Unparsed> {
        // The text of these links is also their address, or its name.
        let is_own_address = matches!(tag, Tag::Link { link_type, .. }
            if !matches!(link_type, LinkType::Inline | LinkType::Reference));
        let is_hidden = is_own_address || matches!(tag, Tag::CodeBlock(_) | Tag::Image { .. });
        if matches!(tag, Tag::TableRow) && !self.tree.is_inside("tbody") {
            self.tree.open(Element::new("tbody", range.clone()), false)?;
        }
        let names = self.names(mask, tag, &range);
        for name in &names {
            let mut element = Element::new(name, range.clone());
            self.add_attributes(&mut element, tag);
            self.tree.open(element, is_hidden)?;
        }
        if is_hidden {
            (self.hidden, self.after_mark) = (1, range.end);
        } else {
            self.opened.push(names);
        }
        Ok(())
    }

    fn add_attributes(&self, element: &mut Element, tag: &Tag) {
        let (range, source) = (element.range.clone(), self.lowerer.text(element.range.clone()));
        let between = |text: &'s str, open: &str, close: char| {
            Some(self.lowerer.range_of(text.split_once(open)?.1.split_once(close)?.0))
        };
        if let Tag::Link { link_type: LinkType::Inline, title, .. }
        | Tag::Image { link_type: LinkType::Inline, title, .. } = tag
        {
            let text = link_title(source).filter(|_| !title.is_empty());
            self.describe(
                element,
                "title",
                text.map(|text| self.lowerer.range_of(text)),
                self.form(),
            );
        }
        match tag {
            Tag::Link { dest_url, link_type: LinkType::Inline, .. } => {
                self.describe(element, "href", self.last_in(range, dest_url), Form::Plain);
            }
            Tag::Image { .. } => {
                let text = image_text(source).map(|text| self.lowerer.range_of(text));
                self.describe(element, "alt", text, self.form());
            }
            Tag::Heading { .. } if !matches!(&*element.name, "div" | "header" | HEADING) => {
                let has_ids = self.features.has_any(&[Feature::HeadingIds, Feature::Attributes]);
                let id = between(source, "{#", '}').or_else(|| between(source, "{/* #", ' '));
                self.describe(element, "id", id.filter(|_| has_ids), Form::Plain);
            }
            Tag::BlockQuote(Some(_)) => {
                self.describe(element, "type", between(source, "[!", ']'), Form::Plain);
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                let info = source.lines().next().unwrap_or_default();
                self.describe_title(element, info);
            }
            _ => {}
        }
    }

    /// Gives a block of code the title in its first `line`.
    pub fn describe_title(&self, element: &mut Element, line: &'s str) {
        let between = |open: &str, close: char| line.split_once(open)?.1.split_once(close);
        let title = between("title=\"", '"').or_else(|| between(" [", ']'));
        let title = title.map(|(title, _)| self.lowerer.range_of(title));
        self.describe(element, "title", title, Form::Plain);
    }

    /// The elements that a construct opens, outermost first.
    fn names(&self, mask: &Mask, tag: &Tag, range: &Range<usize>) -> Vec<&'static str> {
        let has = |feature| self.features.has(feature);
        match tag {
            Tag::Paragraph => self.paragraph(mask, range).into_iter().collect(),
            Tag::Heading { level, .. } => {
                let name = ["h1", "h2", "h3", "h4", "h5", "h6"][*level as usize - 1];
                let wrapper = has(Feature::WrappedHeadings).then_some("div");
                let header = (name == "h1" && has(Feature::TitleInHeader)).then_some("header");
                let wrapper = wrapper.or(header);
                wrapper.into_iter().chain([name, HEADING]).collect()
            }
            Tag::BlockQuote(None) => vec!["blockquote"],
            Tag::BlockQuote(Some(_)) if !has(Feature::Unsure) => vec![CONTAINER],
            Tag::CodeBlock(_) => vec![CODE],
            Tag::List(first) => vec![if first.is_some() { "ol" } else { "ul" }],
            Tag::Item => vec!["li"],
            Tag::Table(_) => vec!["table"],
            Tag::TableHead => vec!["thead", "tr"],
            Tag::TableRow => vec!["tr"],
            Tag::TableCell => vec![if self.tree.is_inside("thead") { "th" } else { "td" }],
            Tag::Emphasis => vec!["em"],
            Tag::Strong => vec!["strong"],
            Tag::Strikethrough if has(Feature::Vue) => vec!["s"],
            Tag::Strikethrough if !has(Feature::Unsure) || has(Feature::Mdx) => vec!["del"],
            Tag::Link { .. } => vec!["a"],
            Tag::Image { .. } => vec!["img"],
            Tag::HtmlBlock => Vec::new(),
            _ => vec![FOREIGN],
        }
    }

    fn paragraph(&self, mask: &Mask, range: &Range<usize>) -> Option<&'static str> {
        let source = self.lowerer.text(range.clone());
        let is_suspect = self.features.has(Feature::Unsure)
            && !self.features.has_code()
            && SUSPECT.iter().any(|start| source.starts_with(start));
        // A component may take the `p` off what fills its slot.
        let is_in_slot = self.features.has(Feature::Components)
            && !self.fences.is_empty()
            && self.opened.is_empty();
        match syntax::markup(self.features) {
            Dialect::Jsx if self.is_only_markup(mask, range) => None,
            Dialect::Svelte if source.starts_with('<') && self.is_only_markup(mask, range) => None,
            _ if is_suspect || is_in_slot => Some(DOUBTFUL),
            _ => Some("p"),
        }
    }

    /// Whether all text in `range` stands inside tags.
    fn is_only_markup(&self, mask: &Mask, range: &Range<usize>) -> bool {
        let is_blank = |range| self.lowerer.text(range).trim().is_empty();
        let (mut depth, mut done) = (0, range.start);
        for found in mask.found_in(range) {
            if found.kind != Kind::Markup || (depth == 0 && !is_blank(done..found.range.start)) {
                return false;
            }
            depth += match self.lowerer.text(found.range.clone()).as_bytes() {
                [b'<', b'/', ..] => -1,
                [b'<', b'!', ..] | [.., b'/', b'>'] | [b'{', ..] => 0,
                _ => 1,
            };
            done = found.range.end;
        }
        is_blank(done..range.end)
    }

    fn extend_run(
        &mut self,
        mask: &Mask,
        range: Range<usize>,
        is_html: bool,
    ) -> Result<(), Unparsed> {
        match &mut self.run {
            Some((run, was_html)) if *was_html == is_html => run.end = range.end,
            _ => {
                self.end_run(mask, false)?;
                // The parser leaves the backslash of an escape out of its range.
                let is_escaped = !is_html && self.lowerer.text(0..range.start).ends_with('\\');
                self.run = Some((range.start - usize::from(is_escaped)..range.end, is_html));
            }
        }
        Ok(())
    }

    fn end_run(&mut self, mask: &Mask, ends_block: bool) -> Result<(), Unparsed> {
        let Some((range, is_html)) = self.run.take() else { return Ok(()) };
        if is_html {
            return self.scan(range);
        }
        let range = self.without_attributes(range, ends_block);
        let mut done = range.start;
        for found in mask.found_in(&range) {
            self.text(done..found.range.start)?;
            self.extension(found)?;
            done = found.range.end;
        }
        self.text(done..range.end)
    }

    fn without_attributes(&self, range: Range<usize>, ends_block: bool) -> Range<usize> {
        let mut text = self.lowerer.text(range.clone());
        let is_hole = |attributes: &str| attributes.starts_with("{{");
        if self.after_mark == range.start
            && self.features.has_any(&[Feature::Attributes, Feature::Components])
            && !is_hole(text)
        {
            text = syntax::enclosed(text, '{', '}').1;
        }
        let is_heading = self.opened.last().is_some_and(|names| names.contains(&HEADING));
        let has_id = is_heading && self.features.has(Feature::HeadingIds);
        if ends_block
            && text.trim_end().ends_with('}')
            && let Some((before, attributes)) = text.rsplit_once('{')
        {
            let is_id = has_id && (attributes.starts_with('#') || attributes.starts_with("/* #"));
            if is_id && self.features.has(Feature::Mdx) {
                text = before.trim_end_matches('\\').trim_end();
            } else if (is_id || self.features.has(Feature::Attributes))
                && !before.ends_with(['\\', '{'])
            {
                text = before.trim_end();
            }
        }
        self.lowerer.range_of(text)
    }

    /// Plain text, and the addresses in it.
    pub fn text(&mut self, range: Range<usize>) -> Result<(), Unparsed> {
        let links = addresses(self.features, self.lowerer.text(range.clone()));
        let (mut done, is_in_link) = (range.start, !links.is_empty() && self.tree.is_inside("a"));
        for link in links.into_iter().filter(|_| !is_in_link) {
            let link = range.start + link.start..range.start + link.end;
            self.tree.push(Node::Text(done..link.start, self.form()));
            let name = if self.features.has(Feature::Unsure) { FOREIGN } else { "a" };
            // It has no tag of its own, and so a new text may bring one.
            let mut element = Element::new(name, link.start..link.start);
            done = link.end;
            self.describe(&mut element, "href", Some(link), self.form());
            self.tree.open(element, true)?;
        }
        if done < range.end {
            self.tree.push(Node::Text(done..range.end, self.form()));
        }
        Ok(())
    }
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
}

/// The words of `![words](address)`, which may hold `\]` and pairs of brackets.
fn image_text(image: &str) -> Option<&str> {
    let text = image.strip_prefix("![")?;
    let (mut depth, mut chars) = (0, text.char_indices());
    while let Some((at, char)) = chars.next() {
        match char {
            '\\' => _ = chars.next(),
            '[' => depth += 1,
            ']' if depth == 0 => return Some(&text[..at]),
            ']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The title of `[words](address "title")`, in either kind of quotes.
fn link_title(link: &str) -> Option<&str> {
    let quoted = link.strip_suffix(')')?.trim_end();
    let quote = quoted.chars().next_back().filter(|last| matches!(last, '"' | '\''))?;
    let text = quoted.strip_suffix(quote)?;
    let (start, _) = text.rmatch_indices(quote).find(|(at, _)| !text[..*at].ends_with('\\'))?;
    Some(&text[start + 1..])
}
