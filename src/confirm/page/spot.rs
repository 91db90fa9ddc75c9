//! Finds an op's text on a page.

use std::ops::Range;

use super::{Element, Snapshot};
use crate::request::{Detail, Op, Saw, Spot, Step, Target};
use crate::text::{Edit, splice, squash};

/// The way down from `html`: each element's tag, and its place among those of that tag.
type Path = Vec<(String, usize)>;

/// Where a text stands on a page, in a form that later looks at the page can be asked about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    path: Path,
    part: Part,
    /// All of the run or attribute, squashed. React makes one run of `Only {count} left`.
    pub line: String,
    /// The op's own text in `line`.
    pub range: Range<usize>,
    /// Whether a form sends the text itself, as it does that of an `option` without a value.
    pub is_submitted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    /// The text after this many child elements.
    Run(usize),
    Attribute(&'static str),
}

impl Slot {
    /// What stands in the place of [`Slot::line`] on another look, if the element is still there.
    pub fn line_in(&self, snapshot: &Snapshot) -> Option<String> {
        let mut element = &snapshot.root;
        for (tag, nth) in &self.path {
            element = element.children.iter().filter(|child| child.tag == *tag).nth(nth - 1)?;
        }
        Some(squash(&match self.part {
            Part::Run(gap) => element.run(gap),
            Part::Attribute(name) => element.attribute(name).unwrap_or_default().to_owned(),
        }))
    }

    /// What its line should become, given the new text of each slot on the page.
    pub fn line_after<'a>(&self, retyped: impl Iterator<Item = (&'a Self, &'a str)>) -> String {
        let beside =
            retyped.filter(|(other, _)| (&other.path, other.part) == (&self.path, self.part));
        let mut edits: Vec<_> =
            beside.map(|(slot, new)| Edit::new(slot.range.clone(), new)).collect();
        edits.sort_by_key(|edit| edit.range.start);
        edits.dedup_by_key(|edit| edit.range.start);
        squash(&splice(&self.line, &edits))
    }
}

/// The places that fit the op's path and show `text`. A selector may fit several.
pub(crate) fn slots(snapshot: &Snapshot, op: &Op, text: &str) -> Vec<Slot> {
    let text = squash(text);
    if text.is_empty() || is_in_another_state(snapshot, op) {
        return Vec::new();
    }
    let anywhere = |tag: &str| {
        let step = Step { tag: tag.to_owned(), is_loose: true, ..Step::default() };
        follow(vec![(Path::new(), &snapshot.root)], &[step])
    };
    let in_attribute = |(path, element): (Path, &Element), name| {
        let line = squash(element.attribute(name)?);
        let (part, range) = (Part::Attribute(name), 0..line.len());
        (line == text).then_some(Slot { path, part, line, range, is_submitted: false })
    };
    let at_spots = op
        .spots
        .iter()
        .flat_map(|spot| elements_at(snapshot, spot).into_iter().map(move |found| (found, spot)));
    let mut slots: Vec<_> = match op.target {
        Target::Text => at_spots.flat_map(|(found, spot)| in_runs(found, spot, &text)).collect(),
        Target::Attribute(name) => {
            at_spots.filter_map(|(found, _)| in_attribute(found, name)).collect()
        }
        Target::Title => {
            let first = anywhere("title").into_iter().next();
            first.map(|found| in_runs(found, &Spot::default(), &text)).unwrap_or_default()
        }
        Target::Meta(key) => {
            let has_key = |(_, meta): &(Path, &Element)| {
                [meta.attribute("name"), meta.attribute("property")].contains(&Some(key))
            };
            let metas = anywhere("meta").into_iter().filter(has_key);
            metas.filter_map(|found| in_attribute(found, "content")).collect()
        }
    };
    slots.dedup();
    slots
}

/// Another tab or row may have the same words at the same path, but not the same neighbours.
fn is_in_another_state(snapshot: &Snapshot, op: &Op) -> bool {
    let (mut agreeing, mut differing) = (0, 0);
    for witness in &op.witnesses {
        let Saw::Text(texts) = &witness.saw else { continue };
        let elements: Vec<_> =
            witness.spots.iter().flat_map(|spot| elements_at(snapshot, spot)).collect();
        let shows_one = |(_, element): &(Path, &Element)| {
            let own: String = element.texts.iter().map(|(_, text)| text.as_str()).collect();
            let own: String = own.split_whitespace().collect();
            texts.iter().any(|text| own.contains(&text.split_whitespace().collect::<String>()))
        };
        let has_words = texts.iter().any(|text| text.contains(char::is_alphabetic));
        if elements.iter().any(shows_one) {
            agreeing += 1;
        } else if has_words && !elements.is_empty() {
            differing += 1;
        }
    }
    differing > agreeing
}

fn elements_at<'s>(snapshot: &'s Snapshot, spot: &Spot) -> Vec<(Path, &'s Element)> {
    let body = snapshot.root.children.iter().find(|child| child.tag == "body");
    let body = body.map(|body| (vec![("body".to_owned(), 1)], body));
    follow(body.into_iter().collect(), &spot.path)
}

/// The elements that `steps` lead to from any of `found`.
fn follow<'s>(mut found: Vec<(Path, &'s Element)>, steps: &[Step]) -> Vec<(Path, &'s Element)> {
    for step in steps {
        let mut next = Vec::new();
        let mut searched: Option<&Path> = None;
        for (path, element) in &found {
            // A search below an element has covered those inside it.
            if !(step.is_loose && searched.is_some_and(|outer| path.starts_with(outer))) {
                search(element, &mut path.clone(), step, &mut next);
                searched = Some(path);
            }
        }
        found = next;
    }
    found
}

fn search<'s>(
    parent: &'s Element,
    path: &mut Path,
    step: &Step,
    found: &mut Vec<(Path, &'s Element)>,
) {
    for (index, (child, nth)) in parent.numbered().enumerate() {
        let fits = is_named(child, step) && is_placed(parent, index, nth, step);
        if fits || step.is_loose {
            path.push((child.tag.clone(), nth));
            found.extend(fits.then(|| (path.clone(), child)));
            if step.is_loose {
                search(child, path, step, found);
            }
            path.pop();
        }
    }
}

/// The ids and classes of a recorded path are not asked for: `is-hovered` was true only then.
fn is_named(element: &Element, step: &Step) -> bool {
    let classes = element.attribute("class").unwrap_or_default();
    let has_class = |class: &String| classes.split_ascii_whitespace().any(|own| own == class);
    let has_names = || {
        step.id.as_deref().is_none_or(|id| element.attribute("id") == Some(id))
            && step.classes.iter().all(has_class)
    };
    (step.tag.is_empty() || step.tag == element.tag)
        && (step.detail != Detail::Selector || has_names())
}

/// Whether the child at `index`, which is the `nth` of its tag, stands where `step` says.
fn is_placed(parent: &Element, index: usize, nth: usize, step: &Step) -> bool {
    let Some(wanted) = step.nth else { return true };
    if step.tag != "span" {
        return nth == wanted;
    }
    let runs = parent.texts.iter().filter(|(gap, text)| *gap <= index && !text.trim().is_empty());
    match (step.counts_runs, nth + runs.count()) {
        (Some(true), with_runs) => with_runs == wanted,
        (Some(false), _) => nth == wanted,
        (None, with_runs) => nth == wanted || with_runs == wanted,
    }
}

/// The runs of an element that read as `text`, or else the text nodes that do.
fn in_runs((path, element): (Path, &Element), spot: &Spot, text: &str) -> Vec<Slot> {
    let is_submitted = element.tag == "option" && element.attribute("value").is_none();
    let mut slots = Vec::new();
    let mut count = 0;
    for nodes in element.texts.chunk_by(|one, other| one.0 == other.0) {
        let gap = nodes[0].0;
        let line = squash(&element.run(gap));
        let spans = || element.children[..gap].iter().filter(|child| child.tag == "span").count();
        let mut so_far = String::new();
        for (_, node) in nodes.iter() {
            so_far += node;
            count += usize::from(!node.trim().is_empty());
            if !node.trim().is_empty() && (line == text || squash(node) == text) {
                let end = if line == text { line.len() } else { squash(&so_far).len() };
                let (path, part, range) = (path.clone(), Part::Run(gap), end - text.len()..end);
                let slot = Slot { path, part, line: line.clone(), range, is_submitted };
                slots.push((count + spans(), slot));
            }
        }
    }
    let wanted = spot.run.and_then(|run| run.nth);
    if slots.iter().any(|(nth, _)| Some(*nth) == wanted) {
        slots.retain(|(nth, _)| Some(*nth) == wanted);
    }
    slots.into_iter().map(|(_, slot)| slot).collect()
}
