//! Lays views against a path, and finds every place in them that the path may lead to.

use std::cell::OnceCell;
use std::ptr;

use rustc_hash::FxHashMap;

use super::count::{Count, Tally};
use super::fit::{self, Fit, Tolerance};
use super::trail::{Anchor, Evidence, Steps, Trail};
use crate::eval::{Element, Evaluator, Root, Seat, Shape, View};
use crate::observation::{Spot, Step};
use crate::text::{Dialect, is_space};

/// How many of a framework's own elements may stand around an app.
const MOUNT_DEPTH: usize = 3;

/// A place that the path may lead to.
pub(super) struct Arrival<'a> {
    pub view: &'a View<'a>,
    pub target: Target<'a>,
    pub trail: Trail<'a>,
    /// Whether the source's own element is the one that holds the text, and not by chance.
    pub is_own: bool,
}

pub(super) enum Target<'a> {
    /// The text is all that this element holds.
    Element(&'a Element<'a>),
    /// The text starts at this part of `content`, or at any part.
    Run { content: &'a View<'a>, start: Option<&'a View<'a>> },
    /// A package's component or the page's state, which may have texts of their own.
    Gap,
    /// A value that could hold the rest of the path.
    Unknown,
}

/// Where among a parent's children the search stands.
#[derive(Clone, Copy)]
struct Among<'a> {
    /// The index of the step that is looked for.
    depth: usize,
    trail: Trail<'a>,
    /// All that the parent holds, or all that a gap was offered.
    content: &'a View<'a>,
    parent: Parent,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Parent {
    /// An element of the source.
    Own,
    /// Made by other code, which probably kept the children's order and number.
    Orderly,
    /// Made by other code, which may have given each child a parent of its own.
    Wrapping,
    /// Made by other code, which may have left any child out.
    Choosing,
}

/// What was tried with a gap.
#[derive(PartialEq, Eq, Hash)]
enum Attempt {
    Visit,
    Seat,
    Text,
    Fill,
    Float(usize, Parent),
}

pub(super) struct Aligner<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    spot: &'e Spot,
    tolerance: Tolerance,
    /// The step that a run of text counts as.
    span: Step,
    /// The evidence with which each attempt was made, by the gap's address.
    tried: FxHashMap<(usize, Attempt), Vec<Evidence>>,
    /// The steps that each gap may have made.
    made: FxHashMap<usize, Steps>,
    makers: OnceCell<Vec<Vec<String>>>,
    arrivals: Vec<Arrival<'a>>,
}

impl<'e, 'a> Aligner<'e, 'a> {
    pub fn new(evaluator: &'e mut Evaluator<'a>, spot: &'e Spot, tolerance: Tolerance) -> Self {
        let span = Step {
            tag: "span".to_owned(),
            nth: spot.run.and_then(|run| run.nth),
            counts_runs: Some(true),
            ..Step::default()
        };
        Self {
            evaluator,
            spot,
            tolerance,
            span,
            tried: FxHashMap::default(),
            made: FxHashMap::default(),
            makers: OnceCell::new(),
            arrivals: Vec::new(),
        }
    }

    pub fn finish(self) -> Vec<Arrival<'a>> {
        self.arrivals
    }

    pub fn start_at_root(&mut self, Root { view, seat }: Root<'a>) {
        let path = &self.spot.path;
        let is_mount = |step: &&Step| step.tag == "div" || step.id.is_some();
        let depths = match seat {
            _ if path.first().is_some_and(|step| step.is_loose) => 0..=0,
            Seat::Document => 0..=0,
            Seat::App => 0..=path.iter().take(MOUNT_DEPTH).take_while(is_mount).count(),
            _ => 0..=path.len().saturating_sub(1),
        };
        for depth in depths {
            let is_mounted = path[..depth].last().is_none_or(|step| {
                matches!(step.id.as_deref(), Some("root" | "app" | "__next" | "__nuxt"))
            });
            let parent = match seat {
                Seat::Document | Seat::App => Parent::Own,
                _ if is_mounted => Parent::Orderly,
                _ => Parent::Choosing,
            };
            let anchor =
                Anchor { view, depth, is_open: parent != Parent::Own, shift: 0, outer: None };
            self.start_at(self.evaluator.world.arena.alloc(anchor), Trail::default(), parent);
        }
    }

    /// Follows the path on from a view that holds its first steps.
    pub fn start_at_anchor(&mut self, anchor: &'a Anchor<'a>) {
        self.start_at(
            anchor,
            Trail::default(),
            if anchor.is_open { Parent::Choosing } else { Parent::Own },
        );
    }

    fn start_at(&mut self, anchor: &'a Anchor<'a>, trail: Trail<'a>, parent: Parent) {
        let trail = Trail { anchor: Some(anchor), ..trail };
        let among = Among { depth: anchor.depth, trail, content: anchor.view, parent };
        if self.step(among.depth).is_some() {
            self.scan(
                anchor.view,
                among,
                if anchor.is_open { Tally::OPEN } else { Tally::default() },
            );
        }
    }

    fn step(&self, depth: usize) -> Option<&Step> {
        let is_run = self.spot.run.is_some() && depth == self.spot.path.len();
        self.spot.path.get(depth).or(is_run.then_some(&self.span))
    }

    fn arrive(&mut self, view: &'a View<'a>, target: Target<'a>, trail: Trail<'a>, is_own: bool) {
        self.arrivals.push(Arrival { view, target, trail, is_own });
    }

    /// Looks for the step in `view`, and gives the count of siblings after it.
    fn scan(&mut self, view: &'a View<'a>, among: Among<'a>, before: Tally) -> Tally {
        let is_past = |step: &Step| {
            !step.is_loose && step.nth.is_some_and(|nth| before.possible.least >= nth as u64)
        };
        let is_done = self.tolerance < Tolerance::Shifted
            && among.parent == Parent::Own
            && self.step(among.depth).is_none_or(is_past);
        if is_done || !self.evaluator.spend(1) {
            return before;
        }
        match self.evaluator.open(view) {
            Shape::Text(piece) if piece.text.chars().all(is_space) => before,
            Shape::Text(_) => {
                self.start_run(view, among, before);
                before.after_text(true)
            }
            Shape::Unknown { is_state } => {
                self.start_run(view, among, before);
                if view.is_text {
                    return before.after_text(false);
                }
                self.arrive(
                    view,
                    if is_state { Target::Gap } else { Target::Unknown },
                    among.trail,
                    false,
                );
                before.after_unknown()
            }
            Shape::Sequence(parts) => {
                parts.iter().fold(before, |before, part| self.scan(part, among, before))
            }
            Shape::Either(options) => {
                let after = options.iter().map(|option| self.scan(option, among, before));
                after.reduce(Tally::or).unwrap_or(before)
            }
            Shape::Repeat(item) => before.after_loop(self.scan(item, among, before.in_loop())),
            Shape::Element(element) => self.scan_element(view, element, among, before),
            Shape::Gap(offers) => self.scan_gap(view, offers, among, before),
        }
    }

    /// Whether the next sibling may be the step, and whether it stands just where it should.
    fn position(&self, among: Among<'a>, before: Tally) -> Option<bool> {
        let step = self.step(among.depth)?;
        let Some(nth) = step.nth else { return Some(false) };
        let (possible, likely) =
            before.counted(if step.tag == "span" { step.counts_runs } else { Some(false) });
        let is_placed = likely.is_before(nth) && is_telling(among.parent, nth);
        (possible.is_before(nth)
            || among.parent != Parent::Own
            || self.tolerance >= Tolerance::Shifted)
            .then_some(is_placed)
    }

    fn start_run(&mut self, view: &'a View<'a>, among: Among<'a>, before: Tally) {
        // A gap's offers are read as a whole.
        if among.depth == self.spot.path.len()
            && among.parent == Parent::Own
            && let Some(is_placed) = self.position(among, before)
        {
            let trail = among.trail.confirming(among.depth, false, is_placed);
            let is_own = trail.anchor.is_some_and(|anchor| self.is_own(anchor, trail));
            self.arrive(
                among.content,
                Target::Run { content: among.content, start: Some(view) },
                trail,
                is_own,
            );
        }
    }

    /// Whether the element of `anchor` is confirmed by its name or by its parent.
    fn is_own(&self, anchor: &Anchor, trail: Trail) -> bool {
        let Some((depth, outer)) = anchor.depth.checked_sub(1).zip(anchor.outer) else {
            return !anchor.is_open;
        };
        let is_child = || {
            let mut around = anchor.view.outward().take_while(|view| !ptr::eq(*view, outer.view));
            outer.depth == depth
                && !outer.is_open
                && !self.spot.path[depth].is_loose
                && !around.any(|view| matches!(view.opened(), Some(Shape::Gap(_))))
        };
        trail.evidence.named.has(depth) || is_child()
    }

    fn scan_element(
        &mut self,
        view: &'a View<'a>,
        element: &'a Element<'a>,
        among: Among<'a>,
        before: Tally,
    ) -> Tally {
        match element.tag {
            "head" => return before,
            "html" => return self.scan(&element.content, among, before),
            "body" => {
                // Next puts a hidden `div` of its own first.
                let is_react = view.dialect() == Some(Dialect::Jsx)
                    && self.step(among.depth).is_some_and(|step| step.tag == "div");
                let before = if is_react { before.after_element(Count::MAYBE) } else { before };
                return self.scan(
                    &element.content,
                    Among { content: &element.content, ..among },
                    before,
                );
            }
            _ => {}
        }
        let spot = self.spot;
        let tag = self.step(among.depth).map_or("", |step| &step.tag);
        let counted = match element.tag {
            "" => Count::MAYBE,
            own if tag.is_empty() || own.eq_ignore_ascii_case(tag) => Count::ONE,
            _ => Count::default(),
        };
        if let Some(step) = spot.path.get(among.depth) {
            if counted.most > 0
                && let Some(is_placed) = self.position(among, before)
            {
                let fit = fit::element(self.evaluator, view, element, step, self.tolerance);
                if fit != Fit::Mismatch {
                    let trail = among.trail.confirming(among.depth, fit == Fit::Named, is_placed);
                    let shift = step
                        .nth
                        .filter(|_| !is_placed && self.tolerance == Tolerance::Shifted)
                        .map_or(0, |nth| before.likely.least as i64 + 1 - nth as i64);
                    self.enter(view, element, among.depth + 1, trail, shift);
                }
            }
            if step.is_loose && !matches!(element.tag, "script" | "style" | "template") {
                self.scan(
                    &element.content,
                    Among { content: &element.content, parent: Parent::Own, ..among },
                    Tally::default(),
                );
            }
        }
        before.after_element(counted)
    }

    fn enter(
        &mut self,
        view: &'a View<'a>,
        element: &'a Element<'a>,
        depth: usize,
        trail: Trail<'a>,
        shift: i64,
    ) {
        let anchor =
            Anchor { view: &element.content, depth, is_open: false, shift, outer: trail.anchor };
        let anchor = &*self.evaluator.world.arena.alloc(anchor);
        if self.step(depth).is_some() {
            return self.start_at(anchor, trail, Parent::Own);
        }
        let trail = Trail { anchor: Some(anchor), ..trail };
        self.arrive(view, Target::Element(element), trail, self.is_own(anchor, trail));
    }

    /// A gap may put its offers beside its siblings, or inside any number of its own elements.
    fn scan_gap(
        &mut self,
        gap: &'a View<'a>,
        offers: &'a [View<'a>],
        among: Among<'a>,
        before: Tally,
    ) -> Tally {
        let spot = self.spot;
        let (address, depth) = (ptr::from_ref(gap).addr(), among.depth);
        let traits = self.evaluator.traits(gap);
        let made = *self.made.entry(address).or_insert_with(|| {
            fit::steps_made_by(
                traits,
                &spot.path,
                self.makers.get_or_init(|| fit::makers(&spot.path)),
            )
        });
        let is_part = gap.tag().is_some_and(|(_, site)| site.end == 0);
        let may_be_hidden = is_part || traits.may_be_hidden;
        let is_placed = !may_be_hidden && self.position(among, before) == Some(true);
        let is_told = !may_be_hidden
            && spot
                .path
                .get(depth)
                .and_then(|step| step.nth)
                .is_some_and(|nth| is_telling(among.parent, nth));
        let is_seated = made.has(depth) && (is_placed || !is_told);
        let trail = among.trail.confirming(depth, is_seated, is_seated && is_placed);

        // Inside another gap it is met at every depth. Its first seat is as good as any later one.
        let is_floating = among.parent != Parent::Own;
        let is_first = self.is_new(gap, Attempt::Visit, among.trail.evidence);
        let is_worth = !is_floating
            || if is_seated {
                self.is_new(gap, Attempt::Seat, among.trail.evidence)
            } else {
                is_first
            };
        if is_worth && self.is_new(gap, Attempt::Text, trail.evidence) {
            // In its own element a component shows its children, and nothing else.
            let shows_children = traits.has_children && is_seated && depth + 1 >= spot.path.len();
            if !is_part && !traits.is_mute && !shows_children {
                self.arrive(gap, Target::Gap, trail, false);
            }
            offers.iter().for_each(|offer| {
                self.arrive(offer, Target::Run { content: offer, start: None }, trail, false)
            });
        }
        let offers = self.evaluator.with_elements(gap, offers);
        let awaits_seat =
            is_floating && !is_seated && (depth + 1..spot.path.len()).any(|later| made.has(later));
        let is_filled = !is_floating
            || if is_seated {
                is_worth
            } else {
                !awaits_seat && self.is_new(gap, Attempt::Fill, among.trail.evidence)
            };
        let mut likely = before.likely.plus(match traits.tag.zip(spot.path.get(depth)) {
            Some((tag, step)) if tag != step.tag => Count::default(),
            None if !made.has(depth) => Count::MAYBE,
            _ => Count::ONE,
        });
        if is_filled {
            self.float(
                gap,
                offers,
                Among { trail, ..among },
                is_placed || is_seated,
                may_be_hidden,
            );
        }
        let may_be_bare = is_part || !(made.has(depth) || traits.tag.is_some());
        for offer in offers.iter().filter(|_| may_be_bare) {
            let parent = match among.parent {
                _ if may_be_hidden => Parent::Choosing,
                Parent::Own => Parent::Orderly,
                parent => parent,
            };
            let open = Tally { likely: before.likely, ..Tally::OPEN };
            let after = if is_filled {
                self.scan(offer, Among { content: offer, parent, ..among }, open)
            } else {
                open.in_loop()
            };
            likely = likely.or(after.likely);
        }
        Tally { likely, ..before.after_unknown() }
    }

    /// Tries the offers inside each element that the gap may have made.
    fn float(
        &mut self,
        gap: &View,
        offers: &[&'a View<'a>],
        among: Among<'a>,
        is_placed: bool,
        may_be_hidden: bool,
    ) {
        let path = &self.spot.path;
        if offers.is_empty() || path.get(among.depth).is_some_and(|step| step.is_loose) {
            return;
        }
        for depth in among.depth + 1..path.len() {
            let skipped = &path[among.depth + usize::from(is_placed)..depth];
            let parent = match skipped.iter().all(|step| step.nth == Some(1)) {
                _ if may_be_hidden && offers.len() > 1 => Parent::Choosing,
                true => Parent::Orderly,
                false => Parent::Wrapping,
            };
            if self.is_new(gap, Attempt::Float(depth, parent), among.trail.evidence) {
                for offer in offers {
                    // What one component makes cannot be taken apart.
                    let parent = if offer.tag().is_some() { Parent::Orderly } else { parent };
                    self.scan(offer, Among { depth, content: offer, parent, ..among }, Tally::OPEN);
                }
            }
        }
    }

    /// Whether the attempt has not been made with as much evidence.
    fn is_new(&mut self, gap: &View, attempt: Attempt, evidence: Evidence) -> bool {
        let earlier = self.tried.entry((ptr::from_ref(gap).addr(), attempt)).or_default();
        let is_new = !earlier.iter().any(|earlier| *earlier >= evidence);
        earlier.extend(is_new.then_some(evidence));
        is_new
    }
}

/// Whether being the `nth` child of such a parent says which child of the source it is.
fn is_telling(parent: Parent, nth: usize) -> bool {
    match parent {
        Parent::Own | Parent::Orderly => true,
        Parent::Wrapping => nth > 1,
        Parent::Choosing => false,
    }
}
