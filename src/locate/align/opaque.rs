//! Aligns through a package's component, which may put its offers beside its siblings, or inside
//! any number of its own elements.

use std::cell::OnceCell;
use std::ptr;

use rustc_hash::FxHashMap;

use super::{Aligner, Among, Parent, Target, is_telling};
use crate::eval::{Traits, View};
use crate::locate::count::{Count, Tally};
use crate::locate::fit;
use crate::locate::trail::{Evidence, Steps, Trail};

/// A component inside another is met at every depth, so what was tried with it is kept.
#[derive(Default)]
pub(super) struct Memory {
    /// The evidence with which each attempt was made, by the component's address.
    tried: FxHashMap<(usize, Attempt), Vec<Evidence>>,
    /// The steps that each component may have made.
    made: FxHashMap<usize, Steps>,
    makers: OnceCell<Vec<Vec<String>>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Attempt {
    Visit,
    /// To take the step for its own element.
    BeStep,
    /// To find the text among its offers.
    Text,
    /// To find the path from this step on inside it, after so many siblings.
    Fill(usize, Count),
    /// To start its offers at this step.
    Float(usize, Parent),
}

/// An opaque component at one step of the path.
#[derive(Clone, Copy)]
struct Meeting<'a> {
    view: &'a View<'a>,
    traits: &'a Traits<'a>,
    made: Steps,
    /// Whether the step is taken for its own element.
    is_step: bool,
    /// Whether it stands just where the step does.
    is_placed: bool,
}

impl<'a> Aligner<'_, 'a> {
    pub(super) fn scan_opaque(
        &mut self,
        view: &'a View<'a>,
        offers: &'a [View<'a>],
        among: Among<'a>,
        before: Tally,
    ) -> Tally {
        let opaque = self.meet_opaque(view, among, before);
        let trail =
            among.trail.confirming(among.depth, opaque.is_step, opaque.is_step && opaque.is_placed);
        let evidence = among.trail.evidence;

        // The first step that it may be is as good as any later one.
        let is_inner = among.parent != Parent::Own;
        let is_first = self.is_new(view, Attempt::Visit, evidence);
        let is_worth = !is_inner
            || if opaque.is_step { self.is_new(view, Attempt::BeStep, evidence) } else { is_first };
        if is_worth && self.is_new(view, Attempt::Text, trail.evidence) {
            self.arrive_at_texts(opaque, offers, among.depth, trail);
        }
        let is_later_step =
            (among.depth + 1..self.spot.path.len()).any(|later| opaque.made.has(later));
        let is_filled = if is_inner && !opaque.is_step {
            !is_later_step && self.is_new(view, Attempt::Fill(among.depth, before.likely), evidence)
        } else {
            is_worth
        };

        let offers = self.evaluator.with_elements(view, offers);
        if is_filled {
            self.scan_inside(opaque, offers, Among { trail, ..among });
        }
        let likely = self.scan_in_place(opaque, offers, among, before, is_filled);
        Tally { likely, ..before.after_unknown() }
    }

    fn meet_opaque(&mut self, view: &'a View<'a>, among: Among<'a>, before: Tally) -> Meeting<'a> {
        let (path, traits) = (&self.spot.path, self.evaluator.traits(view));
        let Memory { made, makers, .. } = &mut self.memory;
        let steps = || fit::steps_made_by(traits, path, makers.get_or_init(|| fit::makers(path)));
        let made = *made.entry(ptr::from_ref(view).addr()).or_insert_with(steps);
        let is_placed = !traits.may_be_hidden && self.position(among, before) == Some(true);
        let nth = path.get(among.depth).and_then(|step| step.nth);
        let is_told = !traits.may_be_hidden && nth.is_some_and(|nth| is_telling(among.parent, nth));
        Meeting {
            view,
            traits,
            made,
            is_placed,
            is_step: made.has(among.depth) && (is_placed || !is_told),
        }
    }

    /// The text may be one of the component's own, or any that it is offered.
    fn arrive_at_texts(
        &mut self,
        opaque: Meeting<'a>,
        offers: &'a [View<'a>],
        depth: usize,
        trail: Trail<'a>,
    ) {
        // In its own element a component shows its children, and nothing else.
        let shows_children =
            opaque.traits.has_children && opaque.is_step && depth + 1 >= self.spot.path.len();
        if !opaque.traits.is_mute && !shows_children {
            self.arrive(opaque.view, Target::Opaque, trail, false);
        }
        self.arrive(opaque.view, Target::Component, trail, false);
        for offer in offers {
            self.arrive(offer, Target::Run { content: offer, start: None }, trail, false);
        }
    }

    /// Tries the offers inside each element that the component may have made.
    fn scan_inside(&mut self, opaque: Meeting<'a>, offers: &[&'a View<'a>], among: Among<'a>) {
        let path = &self.spot.path;
        if offers.is_empty() || path.get(among.depth).is_some_and(|step| step.is_loose) {
            return;
        }
        let first_skipped = among.depth + usize::from(opaque.is_placed || opaque.is_step);
        let may_be_there = first_skipped > among.depth || among.parent != Parent::Own;
        let mut trail = among.trail;
        for depth in among.depth + 1..path.len() {
            let skipped = &path[depth - 1];
            let is_bare = skipped.id.is_none() && skipped.classes.is_empty();
            trail.bare = trail.bare.with(depth - 1, is_bare && may_be_there);
            let parent = match path[first_skipped..depth].iter().all(|step| step.nth == Some(1)) {
                _ if opaque.traits.may_be_hidden && offers.len() > 1 => Parent::Choosing,
                true => Parent::Orderly,
                false => Parent::Wrapping,
            };
            if !self.is_new(opaque.view, Attempt::Float(depth, parent), among.trail.evidence) {
                continue;
            }
            for offer in offers {
                // What one component makes cannot be taken apart.
                let is_one =
                    offer.tag().is_some() && (parent == Parent::Wrapping || opaque.traits.is_part);
                let parent = if is_one { Parent::Orderly } else { parent };
                self.scan(offer, Among { depth, trail, content: offer, parent }, Tally::OPEN);
            }
        }
    }

    /// Tries the offers where the component makes no element, and gives the likely count after it.
    fn scan_in_place(
        &mut self,
        opaque: Meeting<'a>,
        offers: &[&'a View<'a>],
        among: Among<'a>,
        before: Tally,
        is_filled: bool,
    ) -> Count {
        let Traits { tag, is_part, may_be_hidden, .. } = *opaque.traits;
        let is_made = opaque.made.has(among.depth);
        let mut likely = before.likely.plus(match tag.zip(self.spot.path.get(among.depth)) {
            Some((tag, step)) if tag != step.tag => Count::default(),
            None if !is_made => Count::MAYBE,
            _ => Count::ONE,
        });
        let open = Tally { likely: before.likely, ..Tally::OPEN };
        for offer in offers.iter().filter(|_| is_part || !(is_made || tag.is_some())) {
            let parent = match among.parent {
                _ if may_be_hidden && !(is_part && offer.tag().is_some()) => Parent::Choosing,
                Parent::Own => Parent::Orderly,
                parent => parent,
            };
            let after = if is_filled {
                self.scan(offer, Among { content: offer, parent, ..among }, open)
            } else {
                open.in_loop()
            };
            likely = likely.or(after.likely);
        }
        likely
    }

    /// Whether the attempt has not been made with as much evidence.
    fn is_new(&mut self, opaque: &View, attempt: Attempt, evidence: Evidence) -> bool {
        let earlier = self.memory.tried.entry((ptr::from_ref(opaque).addr(), attempt)).or_default();
        let is_new = !earlier.iter().any(|earlier| *earlier >= evidence);
        earlier.extend(is_new.then_some(evidence));
        is_new
    }
}
