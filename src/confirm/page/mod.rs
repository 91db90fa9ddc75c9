//! A page as it was seen: its elements and texts, and nothing of its scripts.

mod compare;
mod spot;

use ego_tree::iter::Edge;
use html5ever::tendril::TendrilSink;
use scraper::{Html, HtmlTreeSink};
use serde::Deserialize;

use crate::error::Error;
use crate::limits;

pub(super) use compare::{Noise, Retyping, disturbance};
pub(super) use spot::{Slot, slots};

/// What shows no copy, and what tools put into a page.
const UNSEEN_TAGS: [&str; 11] = [
    "script",
    "style",
    "link",
    "template",
    "noscript",
    "astro-dev-toolbar",
    "copyback-editor",
    "next-route-announcer",
    "nextjs-portal",
    "nuxt-devtools-inspect-panel",
    "vite-error-overlay",
];
const UNSEEN_IDS: [&str; 4] = ["impeccable-", "djDebug", "flDebug", "nuxt-devtools-"];

/// One look at a page.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Flat")]
pub(crate) struct Snapshot {
    status: u16,
    /// The `html` element.
    root: Element,
    has_scripts: bool,
}

#[derive(Clone, Debug, Default)]
struct Element {
    tag: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
    /// Each text node, with the number of child elements before it.
    texts: Vec<(usize, String)>,
}

/// A page as `read-page.js` sends it: a list in document order, as JSON parsers limit depth.
#[derive(Deserialize)]
struct Flat {
    status: u16,
    nodes: Vec<Node>,
}

/// An element, or a text if it has no tag.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    depth: usize,
    tag: String,
    attributes: Vec<(String, String)>,
    text: String,
}

impl Snapshot {
    pub fn from_html(status: u16, html: &str) -> Result<Self, Error> {
        let (mut nodes, mut depth) = (Vec::new(), 0);
        for edge in parse_html(html)?.root_element().traverse() {
            let Edge::Open(node) = edge else {
                depth -= 1;
                continue;
            };
            if let Some(element) = node.value().as_element() {
                let attributes = element.attrs().map(|(name, value)| (name.into(), value.into()));
                let (tag, attributes) = (element.name().to_lowercase(), attributes.collect());
                nodes.push(Node { depth, tag, attributes, ..Node::default() });
            } else if let Some(text) = node.value().as_text() {
                nodes.push(Node { depth, text: text.to_string(), ..Node::default() });
            }
            depth += 1;
        }
        Ok(Flat { status, nodes }.into())
    }

    pub(super) fn status(&self) -> u16 {
        self.status
    }

    /// Whether a gateway answered for a server that is restarting.
    pub(super) fn is_unavailable(&self) -> bool {
        matches!(self.status, 502..=504)
    }

    pub(super) fn has_scripts(&self) -> bool {
        self.has_scripts
    }

    /// Every text and attribute's value, each on a line.
    pub(super) fn words(&self) -> String {
        let (mut words, mut elements) = (String::new(), vec![&self.root]);
        while let Some(element) = elements.pop() {
            let texts = element.texts.iter().map(|(_, text)| text);
            for text in texts.chain(element.attributes.iter().map(|(_, value)| value)) {
                words.extend([text, "\n"]);
            }
            elements.extend(&element.children);
        }
        words
    }
}

impl From<Flat> for Snapshot {
    fn from(Flat { status, nodes }: Flat) -> Self {
        let has_scripts = nodes.iter().any(Node::is_program);
        // The document, and the elements around the next node.
        let mut open = vec![Element::default()];
        let close_to = |open: &mut Vec<Element>, depth: usize| {
            while open.len() - 1 > depth
                && let Some(element) = open.pop()
                && let Some(parent) = open.last_mut()
            {
                parent.children.push(element);
            }
        };
        for node in nodes {
            close_to(&mut open, node.depth);
            // A node whose parent is not open stands in one that is left out.
            if node.depth > limits::PATH_STEPS || node.is_unseen() {
                continue;
            }
            let Some(parent) = open.get_mut(node.depth) else { continue };
            if node.tag.is_empty() {
                parent.texts.push((parent.children.len(), node.text));
            } else {
                open.push(Element {
                    tag: node.tag,
                    attributes: node.attributes,
                    ..Element::default()
                });
            }
        }
        close_to(&mut open, 0);
        let root = open.pop().and_then(|mut document| document.children.pop());
        Self { status, root: root.unwrap_or_default(), has_scripts }
    }
}

impl Node {
    fn is_program(&self) -> bool {
        self.tag == "script"
            && attribute(&self.attributes, "type").is_none_or(|it| !it.ends_with("json"))
    }

    fn is_unseen(&self) -> bool {
        let id = attribute(&self.attributes, "id").unwrap_or_default();
        UNSEEN_TAGS.contains(&&*self.tag) || UNSEEN_IDS.iter().any(|start| id.starts_with(start))
    }
}

impl Element {
    fn attribute(&self, name: &str) -> Option<&str> {
        attribute(&self.attributes, name)
    }

    /// The text that stands after `gap` child elements.
    fn run(&self, gap: usize) -> String {
        let first = self.texts.partition_point(|(before, _)| *before < gap);
        let texts = self.texts[first..].iter().take_while(|(before, _)| *before == gap);
        texts.map(|(_, text)| text.as_str()).collect()
    }

    /// Each child element, with its place among those of its tag, from 1.
    fn numbered(&self) -> impl Iterator<Item = (&Self, usize)> {
        let mut counts = rustc_hash::FxHashMap::default();
        self.children.iter().map(move |child| {
            let count = counts.entry(&child.tag).or_insert(0);
            *count += 1;
            (child, *count)
        })
    }
}

fn attribute<'a>(attributes: &'a [(String, String)], name: &str) -> Option<&'a str> {
    attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
}

/// Parses a page as a browser does.
pub(crate) fn parse_html(html: &str) -> Result<Html, Error> {
    let sink = HtmlTreeSink::new(Html::new_document());
    let mut parser = html5ever::parse_document(sink, Default::default());
    // Parsing takes time in the square of the depth, so the depth is watched on the way.
    for piece in html.split_inclusive('>') {
        parser.process(piece.into());
        let tree = &parser.tokenizer.sink.sink.0.borrow().tree;
        let newest = tree.nodes().next_back();
        if newest.and_then(|node| node.ancestors().nth(limits::PATH_STEPS)).is_some() {
            return Err(Error::Limit { what: "the page's depth", limit: limits::PATH_STEPS });
        }
    }
    Ok(parser.finish())
}
