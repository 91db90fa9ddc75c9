//! What the overlay saw of a page, and the ops that follow from it.

use std::cmp::Reverse;
use std::time::{Duration, SystemTime};

use serde::Deserialize;

use crate::limits;
use crate::refusal::{Code, Refusal};
use crate::request::{Detail, Hint, Op, Position, Run, Saw, Spot, Step, Target, Witness};
use crate::text::squash;

/// The texts and links on each side of an edit from which its witnesses are taken.
const AROUND: usize = 32;
const WITNESSES: usize = 24;

/// A stretch of a page's texts, in order, with the elements around them.
#[derive(Deserialize)]
pub(super) struct View {
    pub url: String,
    /// When the page last heard from its server, in milliseconds since 1970.
    since: u64,
    /// Each comes after its parent.
    elements: Vec<Element>,
    texts: Vec<Text>,
}

#[derive(Deserialize)]
struct Element {
    /// `None` for the body and the head.
    parent: Option<usize>,
    tag: String,
    id: Option<String>,
    #[serde(default)]
    classes: Vec<String>,
    nth: usize,
    hint: Option<SourcePosition>,
}

#[derive(Deserialize)]
struct SourcePosition {
    file: String,
    start: Option<(usize, usize)>,
    end: Option<(usize, usize)>,
}

#[derive(Deserialize)]
struct Text {
    element: usize,
    text: String,
    run: Option<usize>,
    attribute: Option<String>,
    meta: Option<String>,
}

impl View {
    /// The op that makes the text at `index` read `new`.
    pub fn op(&self, index: usize, new: &str) -> Result<Op, Refusal> {
        let text = self.texts.get(index).ok_or_else(malformed)?;
        let element = self.elements.get(text.element).ok_or_else(malformed)?;
        let target = match (&text.attribute, &text.meta) {
            (Some(name), _) => Target::attribute(name)?,
            (_, Some(key)) => Target::meta(key)?,
            _ if element.tag == "title" => Target::Title,
            _ => Target::Text,
        };
        let (page, old, new) = (Some(self.url.clone()), text.text.clone(), new.to_owned());
        let mut op = Op { page, target, old, new, ..Op::default() };
        if matches!(target, Target::Text | Target::Attribute(_)) {
            let chain = self.chain(text.element)?;
            op.spots = vec![self.spot(&chain, text)];
            op.hint = element.hint.as_ref().map(SourcePosition::hint);
            op.witnesses = self.witnesses(index, &chain);
        }
        Ok(op)
    }

    pub fn text(&self, index: usize) -> &str {
        self.texts.get(index).map_or("", |text| &text.text)
    }

    /// Whether the view has the same words at another place.
    pub fn has_twin(&self, index: usize) -> bool {
        let words = squash(self.text(index));
        self.texts.iter().filter(|other| squash(&other.text) == words).count() > 1
    }

    /// The page shows no change of the source that is later than this.
    pub fn time(&self) -> SystemTime {
        let since = Duration::from_millis(self.since);
        SystemTime::UNIX_EPOCH.checked_add(since).unwrap_or(SystemTime::UNIX_EPOCH)
    }

    /// The elements from below the body down to `element`.
    fn chain(&self, mut element: usize) -> Result<Vec<usize>, Refusal> {
        let mut chain = Vec::new();
        while let Some(parent) = self.elements.get(element).ok_or_else(malformed)?.parent {
            if chain.len() == limits::PATH_STEPS {
                let reason = format!("its path is longer than the limit of {} steps", chain.len());
                return Err(Refusal::new(Code::Limit, reason));
            }
            chain.push(element);
            element = parent;
        }
        chain.reverse();
        Ok(chain)
    }

    fn spot(&self, chain: &[usize], text: &Text) -> Spot {
        let step = |&index: &usize| {
            let Element { tag, id, classes, nth, .. } = &self.elements[index];
            Step {
                tag: tag.clone(),
                id: id.clone(),
                classes: classes.clone(),
                detail: Detail::All,
                nth: Some(*nth),
                counts_runs: Some(false),
                is_loose: false,
            }
        };
        Spot {
            path: chain.iter().map(step).collect(),
            run: text.run.map(|nth| Run { nth: Some(nth) }),
        }
    }

    /// The texts and links that share most of `own`, the chain of the text at `index`.
    fn witnesses(&self, index: usize, own: &[usize]) -> Vec<Witness> {
        let around = index.saturating_sub(AROUND)..self.texts.len().min(index + AROUND + 1);
        let others = around.filter(|&other| other != index);
        let mut others: Vec<_> = others
            .filter_map(|other| Some((other, self.chain(self.texts[other].element).ok()?)))
            .collect();
        others.sort_by_cached_key(|(other, chain)| {
            let shared = chain.iter().zip(own).take_while(|(one, own)| one == own).count();
            (Reverse(shared), other.abs_diff(index))
        });
        let witness = |(other, chain): &(usize, Vec<usize>)| {
            let text = &self.texts[*other];
            let saw = match text.attribute.as_deref() {
                None => Saw::Text(vec![squash(&text.text.replace('\u{a0}', " "))]),
                Some("href") => Saw::Attribute("href", text.text.clone()),
                Some("src") => Saw::Attribute("src", text.text.clone()),
                Some(_) => return None,
            };
            Some(Witness { spots: vec![self.spot(chain, text)], saw })
        };
        others.iter().filter_map(witness).take(WITNESSES).collect()
    }
}

impl SourcePosition {
    fn hint(&self) -> Hint {
        let position = match (self.start, self.end) {
            (Some((line, column)), _) => Position::Start { line, column },
            (_, Some((line, column))) => Position::End { line, column: Some(column) },
            _ => Position::Unknown,
        };
        Hint { file: self.file.replace('\\', "/"), position }
    }
}

fn malformed() -> Refusal {
    Refusal::new(Code::InvalidOp, "the page's description does not hold together")
}
