//! Lays views against a path, and finds every place in them that the path may lead to.

mod opaque;

use std::ptr;

use super::count::{Count, Tally};
use super::fit::{self, Fit, Tolerance};
use super::trail::{Anchor, Trail};
use crate::eval::{Element, Evaluator, Mount, Root, Shape, View};
use crate::request::{Spot, Step};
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
    /// The text is this string, which is no part of the body.
    Text(&'a View<'a>),
    /// The element may be one that this package's component makes.
    Component,
    /// A package's component or the page's state, which may have texts of their own.
    Opaque,
    /// A value that could hold the rest of the path.
    Unknown,
}

/// Where among a parent's children the search stands.
#[derive(Clone, Copy)]
struct Among<'a> {
    /// The index of the step that is looked for.
    depth: usize,
    trail: Trail<'a>,
    /// All that the parent holds, or all that an opaque component was offered.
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

pub(super) struct Aligner<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    spot: &'e Spot,
    tolerance: Tolerance,
    /// The step that a run of text counts as.
    span: Step,
    memory: opaque::Memory,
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
            memory: opaque::Memory::default(),
            arrivals: Vec::new(),
        }
    }

    pub fn finish(self) -> Vec<Arrival<'a>> {
        self.arrivals
    }

    pub fn start_at_root(&mut self, Root { view, mount }: Root<'a>) {
        let path = &self.spot.path;
        let is_mount = |step: &&Step| step.tag == "div" || step.id.is_some();
        let depths = match mount {
            _ if path.first().is_some_and(|step| step.is_loose) => 0..=0,
            Mount::Document => 0..=0,
            Mount::App => 0..=path.iter().take(MOUNT_DEPTH).take_while(is_mount).count(),
            _ => 0..=path.len().saturating_sub(1),
        };
        for depth in depths {
            let is_mounted = path[..depth].last().is_none_or(|step| {
                step.id.as_deref().is_some_and(|id| self.evaluator.marks.mount_ids.contains(&id))
            });
            let parent = match mount {
                Mount::Document | Mount::App => Parent::Own,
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
                    if is_state { Target::Opaque } else { Target::Unknown },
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
            Shape::Opaque(offers) => self.scan_opaque(view, offers, among, before),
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
        // An opaque component's offers are read as a whole.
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
                && !around.any(|view| matches!(view.opened(), Some(Shape::Opaque(_))))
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
                let has_hidden = view.dialect() == Some(Dialect::Jsx)
                    && self.step(among.depth).is_some_and(|step| step.tag == "div");
                let before = if has_hidden { before.after_element(Count::MAYBE) } else { before };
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
            if self.tolerance == Tolerance::Shifted {
                self.scan_wrapped(view, element, among);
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

    /// A script may put elements of its own around one, which its id still names further down the path.
    fn scan_wrapped(&mut self, view: &'a View<'a>, element: &'a Element<'a>, among: Among<'a>) {
        let ids = self.evaluator.ids(view, element);
        let is_it = |step: &Step| {
            step.tag == element.tag && step.id.as_deref().is_some_and(|id| ids.contains(&id))
        };
        let depth = self.spot.path.iter().rposition(is_it).filter(|depth| *depth > among.depth);
        if let Some(depth) = depth {
            self.enter(view, element, depth + 1, among.trail.confirming(depth, true, false), 0);
        }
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
}

/// Whether being the `nth` child of such a parent says which child of the source it is.
fn is_telling(parent: Parent, nth: usize) -> bool {
    match parent {
        Parent::Own | Parent::Orderly => true,
        Parent::Wrapping => nth > 1,
        Parent::Choosing => false,
    }
}
