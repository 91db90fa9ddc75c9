//! The tree of tags, nested as a browser nests them.

use std::ops::Range;

use crate::limits;
use crate::lower::Unparsed;
use crate::text::{Dialect, Form};

#[derive(Debug)]
pub(crate) enum Node {
    Text(Range<usize>, Form),
    Hole(Hole),
    Element(Element),
}

/// Code in markup.
#[derive(Debug)]
pub(crate) struct Hole {
    /// Without the delimiters.
    pub code: Range<usize>,
    /// Astro's markup inside the code.
    pub markup: Vec<(Range<usize>, Vec<Node>)>,
}

#[derive(Debug, Default)]
pub(crate) struct Element {
    pub name: String,
    /// The start tag.
    pub range: Range<usize>,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Node>,
}

#[derive(Debug)]
pub(crate) struct Attribute {
    /// Empty for code that stands alone in a tag, such as a spread.
    pub name: String,
    /// Texts and holes. `None` where there is no `=`.
    pub value: Option<Vec<Node>>,
    /// The value inside its quotes, or else the name.
    pub range: Range<usize>,
}

impl Node {
    pub fn as_element(&self) -> Option<&Element> {
        if let Self::Element(element) = self { Some(element) } else { None }
    }
}

impl Element {
    pub fn new(name: &str, range: Range<usize>) -> Self {
        Self { name: name.to_owned(), range, ..Self::default() }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The content of an element that holds no tags, such as a script.
    pub fn raw_content(&self) -> Range<usize> {
        match self.children.first() {
            Some(Node::Text(range, _)) => range.clone(),
            _ => self.range.end..self.range.end,
        }
    }
}

const VOID: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

const INLINE: [&str; 8] = ["a", "b", "code", "em", "i", "small", "span", "strong"];

const ENDS_PARAGRAPH: [&str; 32] = [
    "address",
    "article",
    "aside",
    "blockquote",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figure",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "main",
    "menu",
    "nav",
    "ol",
    "p",
    "pre",
    "section",
    "table",
    "ul",
    "dialog",
];

/// Builds the tree from a flat sequence of tags and texts.
pub(crate) struct Tree {
    /// Whether a browser parses this markup, and so implies tags.
    implies: bool,
    done: Vec<Node>,
    open: Vec<Element>,
    count: usize,
    /// Whether an end tag has had nothing to close, and may close something outside.
    pub has_stray_end: bool,
}

impl Tree {
    pub fn new(dialect: Dialect) -> Self {
        let implies =
            !matches!(dialect, Dialect::Vue | Dialect::Jsx | Dialect::Svelte | Dialect::Angular(_));
        Self { implies, done: Vec::new(), open: Vec::new(), count: 0, has_stray_end: false }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_inside(&self, name: &str) -> bool {
        self.open.iter().any(|element| element.name == name)
    }

    pub fn push(&mut self, node: Node) {
        self.count += 1;
        self.open.last_mut().map_or(&mut self.done, |parent| &mut parent.children).push(node);
    }

    /// Starts an element, and ends it at once if it is `empty` or void.
    pub fn open(&mut self, element: Element, empty: bool) -> Result<(), Unparsed> {
        if self.open.len() >= limits::NESTING {
            return Err(Unparsed::TooDeep(limits::NESTING));
        } else if self.count > limits::NODES {
            return Err(Unparsed::TooMany);
        }
        if self.implies {
            self.imply_before(&element);
        }
        if empty || VOID.contains(&element.name.as_str()) {
            self.push(Node::Element(element));
        } else {
            self.open.push(element);
        }
        Ok(())
    }

    /// Ends the innermost element of that name, and says whether there was one.
    pub fn close(&mut self, name: &str) -> bool {
        let was_open = self.close_within(&[name], &[]);
        // Inside a block, a stray `</b>` closes nothing outside it, and neither does a `</p>`.
        let is_block = |name: &str| ENDS_PARAGRAPH.contains(&name);
        let is_fenced = (name == "p" || INLINE.contains(&name))
            && self.open.iter().any(|element| is_block(&element.name));
        self.has_stray_end |= !was_open && !is_fenced && !VOID.contains(&name);
        was_open
    }

    /// Ends the innermost element, if it has that name.
    pub fn close_child(&mut self, name: &str) {
        if self.open.last().is_some_and(|element| element.name == name) {
            self.close(name);
        }
    }

    pub fn finish(mut self) -> Vec<Node> {
        self.close_to(0);
        self.done
    }

    fn imply_before(&mut self, element: &Element) {
        let name = element.name.as_str();
        let (ends, fence): (&[_], &[_]) = match name {
            "li" => (&["li"], &["ul", "ol", "menu"]),
            "dt" | "dd" => (&["dt", "dd"], &["dl"]),
            "td" | "th" => (&["td", "th"], &["table"]),
            "tr" => (&["tr"], &["table"]),
            "thead" | "tbody" | "tfoot" => (&["thead", "tbody", "tfoot"], &["table"]),
            "option" => (&["option"], &["select"]),
            "body" => (&["head"], &[]),
            _ => (&[], &[]),
        };
        self.close_within(ends, fence);
        if ENDS_PARAGRAPH.contains(&name) {
            self.close_within(&["p"], &["button", "table", "template"]);
        }
        if name == "tr" && self.open.last().is_some_and(|parent| parent.name == "table") {
            self.open.push(Element::new("tbody", element.range.clone()));
        }
    }

    fn close_within(&mut self, names: &[&str], fence: &[&str]) -> bool {
        let is_among = |element: &Element, names: &[&str]| names.contains(&element.name.as_str());
        let stops = |element: &Element| is_among(element, names) || is_among(element, fence);
        let depth = self.open.iter().rposition(stops).filter(|at| is_among(&self.open[*at], names));
        depth.inspect(|depth| self.close_to(*depth)).is_some()
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(element) = self.open.pop()
        {
            self.push(Node::Element(element));
        }
    }
}
