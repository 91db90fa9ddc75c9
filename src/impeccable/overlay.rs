//! What the overlay would send for each text of a rendered page.
//!
//! The user is taken to pick the element that holds the text itself, which gives the least evidence.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use ego_tree::iter::Edge;
use ego_tree::{NodeId, NodeRef};
use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer};
use scraper::{ElementRef, Html, Node};

use super::compose::{Container, Hint, Op, Step};
use crate::confirm::parse_html;
use crate::error::Error;
use crate::limits;

/// The overlay edits nothing inside these.
const CLOSED: [&str; 8] =
    ["script", "style", "template", "noscript", "svg", "code", "pre", "textarea"];
/// The start of the ids and classes of the overlay's own elements.
const OWN: &str = "impeccable-";
// The overlay's caps on what it sends.
const NEARBY_TEXTS: usize = 12;
const CONTAINER_LEVELS: usize = 4;
const CONTAINER_TEXT: usize = 1_000;
const CONTAINER_HTML: usize = 10_000;

/// A rendered page.
pub(crate) struct Page(Html);

/// One text that the overlay lets a user retype.
pub(crate) struct Row<'a> {
    pub text: &'a str,
    node: NodeId,
    /// The element that the user picks, and how many steps of `path` lead to it.
    picked: (ElementRef<'a>, usize),
    path: Vec<Step>,
    /// In text beside elements, which run it is.
    run: Option<usize>,
}

/// How the overlay finds an element's text.
enum Content {
    /// Nothing but text, which is edited in place.
    Text,
    /// Text beside elements: the overlay wraps each run in a span.
    Mixed,
    /// No text of its own, or text that only comments split, which the overlay passes over.
    Other,
}

impl Page {
    pub fn parse(html: &str) -> Result<Self, Error> {
        parse_html(html).map(Self)
    }

    /// Every text that can be edited, with those of an element before those of its children.
    pub fn rows(&self) -> Result<Vec<Row<'_>>, Error> {
        let mut rows = Vec::new();
        let body = self.0.root_element().child_elements().find(|child| tag(*child) == "body");
        // The body itself cannot be picked.
        for (child, step) in body.into_iter().flat_map(steps) {
            collect(child, &mut vec![step], &mut rows);
        }
        if rows.len() > limits::PAGE_TEXTS {
            return Err(Error::Limit {
                what: "the page's number of texts",
                limit: limits::PAGE_TEXTS,
            });
        }
        Ok(rows)
    }
}

/// Adds the rows of `element`, which is at `path`, and of all below it, each picked by itself.
fn collect<'a>(element: ElementRef<'a>, path: &mut Vec<Step>, rows: &mut Vec<Row<'a>>) {
    if is_closed(element) || path.len() > limits::PATH_STEPS || rows.len() > limits::PAGE_TEXTS {
        return;
    }
    let picked = (element, path.len());
    let wrapped =
        editing_steps(element).filter_map(|(node, step)| Some((node.id(), run(node)?, step)));
    for (run, (node, text, step)) in (0..=limits::PAGE_TEXTS).zip(wrapped) {
        let path = path.iter().cloned().chain([step]).collect();
        rows.push(Row { text, node, picked, path, run: Some(run) });
    }
    if let (Content::Text, Some((node, text))) = (content(element), runs(element).next()) {
        rows.push(Row { text, node, picked, path: path.clone(), run: None });
    }
    for (child, step) in steps(element) {
        path.push(step);
        collect(child, path, rows);
        path.pop();
    }
}

impl Row<'_> {
    /// The op that retypes this text as `new`.
    pub fn op(&self, new: &str) -> Op {
        let (picked, depth) = self.picked;
        let mut nearby = Nearby { seen: [self.text, new].map(collapsed).into(), texts: Vec::new() };
        nearby.collect(picked, &mut self.path[..depth].to_vec());
        let (container, levels_up) = self.container(new).unwrap_or((picked, 0));
        let texts = container.descendants().filter_map(|node| self.text_after(node, new));
        Op {
            path: self.path.clone(),
            in_head: None,
            attribute: None,
            old: self.text.to_owned(),
            new: Some(new.to_owned()),
            run: self.run,
            hint: self.run.is_none().then(|| hint(picked)).flatten(),
            html: self.run.is_none().then(|| self.html_after(picked, new)),
            nearby: nearby.texts,
            container: Some(Container {
                path: self.path[..depth - levels_up].to_vec(),
                text: Some(texts.flat_map(str::chars).take(CONTAINER_TEXT).collect()),
                html: self.html_after(container, new),
            }),
        }
    }

    /// Around a lone text, the nearest ancestor that has other copy, and how far up it is.
    fn container(&self, new: &str) -> Option<(ElementRef<'_>, usize)> {
        let (picked, depth) = self.picked;
        let edited = [self.text, new].map(collapsed);
        let is_other_copy = |text: &str| {
            let text = collapsed(text);
            let is_figure =
                text.chars().all(|char| char.is_ascii_digit() || ".,+-% ".contains(char));
            (3..=160).contains(&text.chars().count()) && !is_figure && !edited.contains(&text)
        };
        let is_useful = |element: ElementRef| {
            let named = element.attr("id").is_some() || classes(element).next().is_some();
            let mut open = element.descendent_elements().filter(|inner| !is_closed(*inner));
            (named || element.child_elements().nth(1).is_some())
                && open.any(|inner| runs(inner).any(|(_, text)| is_other_copy(text)))
        };
        let levels = if self.run.is_some() { 0 } else { CONTAINER_LEVELS.min(depth - 1) };
        let ancestors = picked.ancestors().filter_map(ElementRef::wrap);
        ancestors.zip(1..=levels).find(|(ancestor, _)| is_useful(*ancestor))
    }

    fn text_after<'t>(&self, node: NodeRef<'t, Node>, new: &'t str) -> Option<&'t str> {
        node.value().as_text().map(|text| if node.id() == self.node { new } else { &**text })
    }

    /// The start of `element`'s markup, once this text reads `new`.
    fn html_after(&self, element: ElementRef, new: &str) -> String {
        let mut buffer = Cursor::new([0; CONTAINER_HTML]);
        let mut out = HtmlSerializer::new(&mut buffer, SerializeOpts::default());
        let mut write = |edge: Edge<Node>| match edge {
            Edge::Open(node) => match node.value() {
                Node::Element(open) => out.start_elem(
                    open.name.clone(),
                    open.attrs.iter().map(|(name, value)| (name, &**value)),
                ),
                Node::Comment(comment) => out.write_comment(comment),
                _ => self.text_after(node, new).map_or(Ok(()), |text| out.write_text(text)),
            },
            Edge::Close(node) => {
                node.value().as_element().map_or(Ok(()), |closed| out.end_elem(closed.name.clone()))
            }
        };
        // A write fails only when the buffer is full, which is where the overlay cuts too.
        element.traverse().find(|edge| write(*edge).is_err());
        let written = buffer.get_ref().get(..buffer.position() as usize).unwrap_or_default();
        written.utf8_chunks().next().map_or("", |chunk| chunk.valid()).to_owned()
    }
}

/// The first distinct texts inside the picked element, at their paths while it is being edited.
struct Nearby {
    seen: HashSet<String>,
    texts: Vec<(Vec<Step>, String)>,
}

impl Nearby {
    fn collect(&mut self, element: ElementRef, path: &mut Vec<Step>) {
        if is_closed(element) || path.len() > limits::PATH_STEPS {
            return;
        }
        if let Content::Text = content(element) {
            runs(element).for_each(|(_, text)| self.add(path, text));
        }
        for (node, step) in editing_steps(element) {
            if self.texts.len() == NEARBY_TEXTS {
                return;
            }
            path.push(step);
            match ElementRef::wrap(node) {
                Some(child) => self.collect(child, path),
                None => self.add(path, node.value().as_text().map_or("", |text| text)),
            }
            path.pop();
        }
    }

    fn add(&mut self, path: &[Step], text: &str) {
        let text = collapsed(text);
        if text.chars().nth(1).is_some() && self.seen.insert(text.clone()) {
            self.texts.push((path.to_vec(), text));
        }
    }
}

fn content(element: ElementRef) -> Content {
    match runs(element).next() {
        Some(_) if element.children().all(|child| child.value().is_text()) => Content::Text,
        Some(_) if element.child_elements().next().is_some() => Content::Mixed,
        _ => Content::Other,
    }
}

/// The texts directly in `element` that are not blank.
fn runs(element: ElementRef<'_>) -> impl Iterator<Item = (NodeId, &str)> {
    element.children().filter_map(|child| Some((child.id(), run(child)?)))
}

fn run(node: NodeRef<'_, Node>) -> Option<&str> {
    node.value().as_text().map(|text| &**text).filter(|text| !text.trim().is_empty())
}

/// The child elements, each with its step.
fn steps(parent: ElementRef<'_>) -> impl Iterator<Item = (ElementRef<'_>, Step)> {
    let mut counts = Counts::default();
    parent.child_elements().map(move |child| (child, counts.step(Some(child))))
}

/// The children while `parent` is being edited, when each run of mixed content counts as a span.
fn editing_steps(parent: ElementRef<'_>) -> impl Iterator<Item = (NodeRef<'_, Node>, Step)> {
    let wraps = matches!(content(parent), Content::Mixed);
    let counted =
        move |child: &NodeRef<Node>| child.value().is_element() || wraps && run(*child).is_some();
    let mut counts = Counts::default();
    parent
        .children()
        .filter(counted)
        .map(move |child| (child, counts.step(ElementRef::wrap(child))))
}

/// How many siblings of each tag have been passed.
#[derive(Default)]
struct Counts(HashMap<String, usize>);

impl Counts {
    /// The step of the next sibling; `None` is the overlay's span.
    fn step(&mut self, element: Option<ElementRef>) -> Step {
        let tag = element.map_or_else(|| "span".to_owned(), tag);
        let nth = self.0.entry(tag.clone()).or_default();
        *nth += 1;
        let id = element.and_then(|element| element.attr("id")).filter(|id| !id.is_empty());
        let classes = element.into_iter().flat_map(classes).map(str::to_owned).collect();
        Step { tag, id: id.map(str::to_owned), classes, nth: *nth }
    }
}

fn tag(element: ElementRef) -> String {
    element.value().name().to_ascii_lowercase()
}

/// In the order of the attribute, which the parser's own list does not keep.
fn classes(element: ElementRef<'_>) -> impl Iterator<Item = &str> {
    let mut seen = HashSet::new();
    let classes = element.attr("class").unwrap_or_default().split_ascii_whitespace();
    classes.filter(move |class| !class.starts_with(OWN) && seen.insert(*class))
}

fn is_closed(element: ElementRef) -> bool {
    CLOSED.contains(&element.value().name())
        || element.attr("contenteditable").is_some()
        || element.attr("id").is_some_and(|id| id.starts_with(OWN))
}

fn hint(element: ElementRef) -> Option<Hint> {
    let file = element.attr("data-astro-source-file")?.to_owned();
    let (line, column) = element.attr("data-astro-source-loc")?.split_once(':')?;
    Some(Hint { file, line: line.parse().ok()?, column: column.parse().ok()? })
}

fn collapsed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::compose::{event, reference};
    use super::Page;

    fn rows(html: &str) -> Vec<String> {
        let page = Page::parse(html).unwrap();
        let show = |row: &super::Row| {
            format!("{}={}", reference(&row.path).replace("nth-of-type", ""), row.text)
        };
        page.rows().unwrap().iter().map(show).collect()
    }

    fn op(html: &str, old: &str, new: &str) -> Value {
        let page = Page::parse(html).unwrap();
        let op = page.rows().unwrap().iter().find(|row| row.text == old).unwrap().op(new);
        event("/", &[("a".to_owned(), vec![op])])["batch"]["entries"][0]["ops"][0].take()
    }

    #[test]
    fn paths_are_the_overlays() {
        assert_eq!(
            rows("<hr><P></P><P id='a b' class='z z impeccable-on y>x w'>T"),
            ["body>p#a_b.z.y_x:(2)=T"]
        );
        assert_eq!(rows("<table><tr><td>A&amp;B"), ["body>table:(1)>tbody:(1)>tr:(1)>td:(1)=A&B"]);
        assert_eq!(
            rows("<p>A <span>B</span> C</p>"),
            ["body>p:(1)>span:(1)=A ", "body>p:(1)>span:(3)= C", "body>p:(1)>span:(1)=B"]
        );
    }

    #[test]
    fn some_texts_cannot_be_edited() {
        let html = "loose<pre>a</pre><svg><text>b</text></svg><p> </p><p>c<!-- -->d</p>\
                    <div contenteditable><b>e</b></div><div id=impeccable-live-bar><b>f</b></div>";
        assert_eq!(rows(html), [""; 0]);
    }

    #[test]
    fn a_run_has_its_parent_as_container_and_its_neighbours_behind_the_wrappers() {
        let op = op(
            "<main id=m><p class=hi>Hi <span>you</span> all <i>!</i></p></main>",
            " all ",
            " & me ",
        );
        let parent = "body>main#m:nth-of-type(1)>p.hi:nth-of-type(1)";
        assert_eq!(
            op["restore"],
            json!({ "kind": "mixedTextNode", "parentRef": parent, "textIndex": 1 })
        );
        assert_eq!((&op["tag"], &op["leaf"]["tagName"]), (&json!("p"), &json!("span")));
        assert_eq!(
            op["container"]["outerHTML"],
            r#"<p class="hi">Hi <span>you</span> &amp; me <i>!</i></p>"#
        );
        let nearby = |nth, text| json!({ "ref": format!("{parent}>span:nth-of-type({nth})"), "tag": "span", "classes": [], "text": text });
        assert_eq!(op["nearbyEditableTexts"], json!([nearby(1, "Hi"), nearby(2, "you")]));
    }

    #[test]
    fn a_lone_text_has_the_nearest_ancestor_with_other_copy_as_container() {
        let op = op("<ul><li><b>Tea</b><i>2.50</i></li><li>Coffee</li></ul>", "Tea", "Chai");
        assert_eq!(op["container"]["ref"], "body>ul:nth-of-type(1)");
        assert_eq!(op["container"]["textContent"], "Chai2.50Coffee");
        assert_eq!(op["leaf"]["outerHTML"], "<b>Chai</b>");
        assert_eq!(op["nearbyEditableTexts"], json!([]));
    }

    #[test]
    fn long_markup_is_cut_between_characters() {
        let op = op(&format!("<p>Tea<i>{}</i></p>", "é".repeat(9_000)), "Tea", "Cha");
        assert_eq!(op["container"]["outerHTML"], format!("<p>Cha<i>{}", "é".repeat(4_995)));
    }
}
