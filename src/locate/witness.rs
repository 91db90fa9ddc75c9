//! What the texts and links that were seen near an edit say of two ways to it.

use std::cmp::{Ordering, Reverse};
use std::ptr;

use rustc_hash::FxHashMap;

use super::align::{Aligner, Target};
use super::fit::Tolerance;
use super::reading::{Extent, Part, Reader};
use super::way::Way;
use crate::eval::{Evaluator, Shape, View, WILD, fits};
use crate::request::{Op, Saw, Spot, Witness, shared_steps};
use crate::text::squash;

/// The witnesses that are asked about a way that has no rival.
const NEAREST: usize = 4;

/// What the source has at a witness's place.
#[derive(Clone, Copy)]
enum Sighting<'a> {
    /// What was seen, from a catalog of this language if from any.
    Same(&'a View<'a>, Option<&'a str>),
    Other(&'a View<'a>),
    Unknown,
}

/// What one witness says of one way. Distances count the packages' components that must be left
/// on the way from the text to the witness.
#[derive(Clone, Copy, Default)]
struct Testimony {
    same_at: Option<usize>,
    other_at: Option<usize>,
    is_possible: bool,
    /// Whether another witness's text stands in its place.
    is_displaced: bool,
}

impl Testimony {
    fn outweighs(self, other: Self) -> bool {
        match (self.same_at, other.same_at) {
            (Some(near), Some(far)) => {
                near < far && other.other_at.is_some_and(|other| other <= near)
            }
            (Some(_), None) => true,
            (None, _) => {
                self.is_possible
                    && !other.is_possible
                    && other.same_at.is_none()
                    && other.other_at.is_some()
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contradiction {
    Differs,
    /// The source has a text there that was seen at another place.
    Displaced,
}

pub(super) struct Witnesses<'o, 'a> {
    /// With the number of steps that each shares with the text's path. The nearest come first.
    witnesses: Vec<(usize, &'o Witness)>,
    op: &'o Op,
    /// By witness, the address and depth of the view that was searched, and the shift.
    sightings: FxHashMap<(usize, usize, usize, i64), Vec<Sighting<'a>>>,
}

impl<'o, 'a> Witnesses<'o, 'a> {
    pub fn new(op: &'o Op) -> Self {
        let shared = |witness: &'o Witness| {
            let paths = witness
                .spots
                .iter()
                .flat_map(|spot| op.spots.iter().map(move |own| (&spot.path, &own.path)));
            Some((paths.map(|(one, other)| shared_steps(one, other)).min()?, witness))
        };
        let mut witnesses: Vec<_> = op.witnesses.iter().filter_map(shared).collect();
        witnesses.sort_by_key(|(shared, _)| Reverse(*shared));
        Self { witnesses, op, sightings: FxHashMap::default() }
    }

    /// Which way the nearest witnesses that tell the two apart speak for, and one of them.
    pub fn compare(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        one: &Way<'a>,
        other: &Way<'a>,
    ) -> Option<(Ordering, &'o Witness)> {
        let mut verdict = None;
        for index in 0..self.witnesses.len() {
            let (shared, witness) = self.witnesses[index];
            if verdict.is_some_and(|(_, _, nearest)| shared < nearest) {
                break;
            }
            let [for_one, for_other] =
                [one, other].map(|way| self.testimony(evaluator, index, way));
            let side = match (for_one.outweighs(for_other), for_other.outweighs(for_one)) {
                (true, false) => Ordering::Greater,
                (false, true) => Ordering::Less,
                _ => continue,
            };
            if verdict.is_some_and(|(earlier, ..)| earlier != side) {
                return None;
            }
            verdict.get_or_insert((side, witness, shared));
        }
        verdict.map(|(side, witness, _)| (side, witness))
    }

    /// Whether the source has some witness just where this way expects it.
    pub fn confirm(&mut self, evaluator: &mut Evaluator<'a>, way: &Way<'a>) -> bool {
        (0..self.witnesses.len())
            .any(|index| self.testimony(evaluator, index, way).same_at.is_some())
    }

    /// Whether the source surely has something else where this way expects one of the nearest.
    pub fn contradiction(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        way: &Way<'a>,
    ) -> Option<Contradiction> {
        let nearest = 0..self.witnesses.len().min(NEAREST);
        let contradictions =
            nearest.filter_map(|index| match self.testimony(evaluator, index, way) {
                Testimony {
                    same_at: None,
                    other_at: Some(_),
                    is_possible: false,
                    is_displaced,
                } => Some(if is_displaced {
                    Contradiction::Displaced
                } else {
                    Contradiction::Differs
                }),
                _ => None,
            });
        contradictions.max()
    }

    fn testimony(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        index: usize,
        way: &Way<'a>,
    ) -> Testimony {
        let (shared, witness) = self.witnesses[index];
        let anchor = way.trail.anchors().find(|anchor| anchor.depth <= shared);
        let Some(anchor) = anchor.filter(|_| way.tolerance < Tolerance::Moved) else {
            return Testimony { is_possible: true, ..Testimony::default() };
        };
        let shift = way
            .trail
            .anchors()
            .find(|anchor| anchor.depth == shared + 1)
            .map_or(0, |anchor| anchor.shift);
        let key = (index, ptr::from_ref(anchor.view).addr(), anchor.depth, shift);
        let own_step = self.op.spots.first().and_then(|spot| spot.path.get(shared));
        let sightings = self.sightings.entry(key).or_insert_with(|| {
            let mut sightings = Vec::new();
            for spot in &witness.spots {
                let mut spot = spot.clone();
                if let Some((step, own)) = spot.path.get_mut(shared).zip(own_step)
                    && step.tag == own.tag
                {
                    step.nth = step.nth.map(|nth| nth.saturating_add_signed(shift as isize));
                }
                sightings.extend(look(evaluator, anchor, &spot, &witness.saw));
            }
            sightings
        });
        let project = evaluator.world.project;
        let language = way.finding.origin().and_then(|site| project.language_at(site));
        let mut testimony = Testimony {
            is_possible: anchor.is_open && shared == anchor.depth,
            ..Testimony::default()
        };
        for sighting in sightings.iter() {
            let (nearest, view) = match *sighting {
                Sighting::Same(view, _) | Sighting::Other(view)
                    if way.view.outward().any(|outer| ptr::eq(outer, view))
                        && matches!(witness.saw, Saw::Text(_)) =>
                {
                    continue;
                }
                Sighting::Same(view, _) | Sighting::Other(view)
                    if are_alternatives(way.view, view, anchor.view) =>
                {
                    continue;
                }
                Sighting::Same(view, _) if is_of_other_item(way.view, view) => {
                    (&mut testimony.other_at, view)
                }
                Sighting::Same(view, theirs)
                    if theirs.zip(language).is_none_or(|(theirs, own)| theirs == own) =>
                {
                    (&mut testimony.same_at, view)
                }
                Sighting::Same(view, _) | Sighting::Other(view) => (&mut testimony.other_at, view),
                Sighting::Unknown => {
                    testimony.is_possible = true;
                    continue;
                }
            };
            let is_one_of_many =
                matches!(view.parent.and_then(View::opened), Some(Shape::Either(_)));
            if let (Sighting::Other(_), Some(Shape::Text(piece)), false) =
                (sighting, view.opened(), is_one_of_many)
            {
                let saw = Saw::Text(vec![squash(piece.text)]);
                testimony.is_displaced |= self.op.witnesses.iter().any(|other| other.saw == saw);
            }
            // What was seen is far only if it is in another component, under an element of one.
            let is_near = matches!(sighting, Sighting::Same(..))
                && (shared == anchor.depth || distance(view, way.view) == 0);
            let distance = if is_near { 0 } else { distance(way.view, view) };
            *nearest = Some(nearest.map_or(distance, |known| known.min(distance)));
        }
        testimony
    }
}

/// All that the source may have at `spot`, below `anchor`.
fn look<'a>(
    evaluator: &mut Evaluator<'a>,
    anchor: &'a super::trail::Anchor<'a>,
    spot: &Spot,
    saw: &Saw,
) -> Vec<Sighting<'a>> {
    let mut aligner = Aligner::new(evaluator, spot, Tolerance::Restyled);
    aligner.start_at_anchor(anchor);
    let mut sightings = Vec::new();
    // A link around the text is the anchor's own element.
    let own = anchor.view.parent.filter(|_| spot.path.len() == anchor.depth && spot.run.is_none());
    let own = own.and_then(|view| {
        if let Shape::Element(element) = view.opened()? {
            Some((view, Target::Element(element)))
        } else {
            None
        }
    });
    for (view, target) in
        aligner.finish().into_iter().map(|arrival| (arrival.view, arrival.target)).chain(own)
    {
        match (saw, target) {
            (_, Target::Opaque | Target::Unknown | Target::Component | Target::Text(_)) => {
                sightings.push(Sighting::Unknown)
            }
            (Saw::Attribute(name, seen), Target::Element(element)) => {
                sightings.extend(evaluator.attribute(view, element, name).iter().map(|spelling| {
                    match fits(spelling, seen) {
                        true if spelling.chars().all(|char| char == WILD) => Sighting::Unknown,
                        true => Sighting::Same(view, None),
                        false => Sighting::Other(view),
                    }
                }));
            }
            (Saw::Attribute(..), Target::Run { .. }) => {}
            (Saw::Text(texts), Target::Element(element)) => {
                sightings.extend(read(evaluator, texts, &element.content, Extent::Whole))
            }
            (Saw::Text(texts), Target::Run { content, start }) => {
                sightings.extend(read(evaluator, texts, content, Extent::Run(start)))
            }
        }
    }
    sightings
}

fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    texts: &[String],
    content: &'a View<'a>,
    extent: Extent<'a>,
) -> Vec<Sighting<'a>> {
    let project = evaluator.world.project;
    let mut sightings = Vec::new();
    for text in texts {
        let mut reader = Reader::new(evaluator, text).of_any_space();
        for reading in reader.read(content, extent) {
            let language = reading
                .spans
                .iter()
                .find_map(|span| project.language_at(span.piece.literal()?.site));
            sightings.push(
                reading
                    .spans
                    .first()
                    .map_or(Sighting::Unknown, |span| Sighting::Same(span.view, language)),
            );
        }
        if sightings.iter().all(|sighting| matches!(sighting, Sighting::Unknown)) {
            sightings.extend(reader.parts.iter().filter_map(|part| {
                if let Part::Text(view, _) = part { Some(Sighting::Other(view)) } else { None }
            }));
        }
    }
    sightings
}

/// How many opaque components around `text` do not hold `witness`.
fn distance<'a>(text: &'a View<'a>, witness: &'a View<'a>) -> usize {
    let shared = text.meeting_point(witness);
    let own =
        text.outward().take_while(|view| !shared.is_some_and(|shared| ptr::eq(*view, shared)));
    own.filter(|view| matches!(view.opened(), Some(Shape::Opaque(_)))).count()
}

/// Whether the two stand in different branches of a choice that `within` makes only once.
fn are_alternatives<'a>(text: &'a View<'a>, witness: &'a View<'a>, within: &View<'a>) -> bool {
    let Some(shared) = text.meeting_point(witness) else { return false };
    let mut around =
        shared.outward().take_while(|view| !within.parent.is_some_and(|end| ptr::eq(*view, end)));
    matches!(shared.opened(), Some(Shape::Either(_)))
        && around.all(|view| !matches!(view.opened(), Some(Shape::Repeat(_) | Shape::Opaque(_))))
}

/// Whether both are fields of one item that is not known, as in `slides[at]`, but not of the same.
fn is_of_other_item(text: &View, witness: &View) -> bool {
    let choice = |view: &View| match (view.parent?.opened()?, view.opened()?) {
        (Shape::Either(options), Shape::Text(piece)) => {
            let literal = piece.whole_literal().filter(|literal| literal.key.is_some())?;
            Some((options.len(), literal.site.file))
        }
        _ => None,
    };
    text.index != witness.index && choice(text).is_some() && choice(text) == choice(witness)
}
