//! The witnesses in the markup that the overlay sends of the element around an edit.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{path, text};
use crate::limits;
use crate::lower::markup::scan::parse;
use crate::lower::markup::tree::{Element, Node};
use crate::request::{Detail, Run, Saw, Spot, Step, Witness, shared_steps};
use crate::text::{Dialect, Form, decode, squash};

/// The attributes that tell items of a list apart.
const TELLING: [&str; 2] = ["href", "src"];

/// A witness's text. The overlay makes a plain space of every other kind.
pub(super) fn shown(text: &str) -> String {
    squash(&text.replace('\u{a0}', " "))
}

/// What `container` shows beside the text at `leaf`, which now reads `new`. The nearest come first.
///
/// The markup has none of the overlay's spans, so it also settles the positions of real ones.
pub(super) fn witnesses(container: &Value, leaf: &mut [Step], new: &str) -> Vec<Witness> {
    let html = text(&container["outerHTML"]);
    // The markup may be cut short in the middle of a text.
    let html = &html[..html[..html.floor_char_boundary(limits::TEXT_BYTES)]
        .rfind('>')
        .map_or(0, |end| end + 1)];
    let mut path = path::reference(text(&container["ref"]));
    let nodes = parse(html, 0..html.len(), Dialect::Html).unwrap_or_default();
    let Some(Node::Element(root)) =
        nodes.first().filter(|_| shared_steps(&path, leaf) == path.len())
    else {
        return Vec::new();
    };
    path = leaf[..path.len()].to_vec();
    let mut reader = Reader { html, path, found: Vec::new() };
    reader.read(root);
    let (mut found, new) = (reader.found, [shown(new)]);
    let own: Vec<_> = found
        .extract_if(.., |witness| matches!(&witness.saw, Saw::Text(texts) if *texts == new))
        .collect();
    if let [Witness { spots, .. }] = &own[..]
        && let [Spot { path, run }] = &spots[..]
        && path.len() + usize::from(run.is_some()) == leaf.len()
        && path
            .iter()
            .zip(&*leaf)
            .all(|(shown, step)| shown.is_same(step) || (shown.tag == "span" && step.tag == "span"))
    {
        for (step, shown) in leaf.iter_mut().zip(path) {
            (step.nth, step.counts_runs) = (shown.nth, shown.counts_runs);
        }
    }
    let distance = |witness: &Witness| {
        witness.spots.first().map(|spot| leaf.len() - shared_steps(&spot.path, leaf))
    };
    found.sort_by_key(distance);
    found.truncate(limits::WITNESSES);
    found
}

struct Reader<'h> {
    html: &'h str,
    path: Vec<Step>,
    found: Vec<Witness>,
}

impl Reader<'_> {
    fn read(&mut self, element: &Element) {
        if matches!(&*element.name, "svg" | "script" | "style" | "template") {
            return;
        }
        for name in TELLING {
            if let Some(value) = self.attribute(element, name) {
                self.add(None, Saw::Attribute(name, value));
            }
        }
        let run = (element.children.len() > 1).then_some(Run { nth: None });
        let mut counts = FxHashMap::default();
        for child in &element.children {
            match child {
                Node::Text(range, form) => {
                    let seen = shown(&decode(*form, &self.html[range.clone()]));
                    if !seen.is_empty() {
                        self.add(run, Saw::Text(vec![seen]));
                    }
                }
                Node::Element(child) => {
                    let nth = counts.entry(&child.name).or_insert(0);
                    *nth += 1;
                    self.path.push(self.step(child, *nth));
                    self.read(child);
                    self.path.pop();
                }
                Node::Hole(_) => {}
            }
        }
    }

    fn add(&mut self, run: Option<Run>, saw: Saw) {
        self.found.push(Witness { spots: vec![Spot { path: self.path.clone(), run }], saw });
    }

    fn step(&self, element: &Element, nth: usize) -> Step {
        let classes = self.attribute(element, "class").unwrap_or_default();
        Step {
            tag: element.name.clone(),
            id: self.attribute(element, "id"),
            classes: classes.split_ascii_whitespace().map(str::to_owned).collect(),
            detail: Detail::All,
            nth: Some(nth),
            counts_runs: Some(false),
            is_loose: false,
        }
    }

    fn attribute(&self, element: &Element, name: &str) -> Option<String> {
        let attribute = element.attribute(name).filter(|attribute| attribute.value.is_some())?;
        let value =
            decode(Form::Attribute(Dialect::Html, Some('"')), &self.html[attribute.range.clone()]);
        Some(value.to_string()).filter(|value| !value.is_empty())
    }
}
