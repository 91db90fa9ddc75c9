//! The ways to one op's place: from the page first, then from the text, at each tolerance in turn.

use super::align::Aligner;
use super::attribute;
use super::choose::{Choice, Judge};
use super::fit::Tolerance;
use super::upstream::{self, TooMany};
use super::way::{self, Finding, Way};
use super::witness::Contradiction;
use crate::eval::{Evaluator, Mount, Root, Shape, World};
use crate::ground::Assumption;
use crate::ir::{FileId, Site};
use crate::lower::Language;
use crate::request::{Op, Run, Spot, Step, Target};
use crate::text::Dialect;

/// The search for one op's origin.
pub(super) struct Search<'s, 'a> {
    evaluator: &'s mut Evaluator<'a>,
    op: &'s Op,
    /// The op whose texts the files on disk hold.
    on_disk: &'s Op,
    routed: &'s [FileId],
    page: &'s [Root<'a>],
    /// The views that hold the text, once they have been looked for.
    floating: Option<Vec<Root<'a>>>,
    pub ways: Vec<Way<'a>>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        evaluator: &'s mut Evaluator<'a>,
        op: &'s Op,
        on_disk: &'s Op,
        routed: &'s [FileId],
        page: &'s [Root<'a>],
    ) -> Self {
        Self { evaluator, op, on_disk, routed, page, floating: None, ways: Vec::new() }
    }

    pub fn run(&mut self) -> Result<(), TooMany> {
        if matches!(self.op.target, Target::Title | Target::Meta(_)) {
            return self.run_in_head();
        }
        let tolerances =
            [Tolerance::Strict, Tolerance::Restyled, Tolerance::Shifted, Tolerance::Moved];
        for tolerance in tolerances {
            let from_page = self.meet(self.page, tolerance);
            self.keep(from_page, tolerance);
            if tolerance == Tolerance::Strict && !self.has_origin() {
                // A script that only adds a class or an id leaves each element where it was.
                let mut restyled = self.meet(self.page, Tolerance::Restyled);
                let steps = self.op.spots.iter().map(|spot| spot.path.len()).min().unwrap_or(0);
                let is_in_place = |way: &Way| {
                    (way.trail.anchors().last().map_or(0, |root| root.depth)..steps)
                        .all(|depth| way.trail.evidence.placed.has(depth))
                };
                restyled
                    .retain(|way| way.finding.origin().is_some() && way.is_own && is_in_place(way));
                self.ways.extend(restyled);
            }
            if !self.is_settled() {
                let floating = self.floating()?;
                let mut from_text = self.meet(&floating, tolerance);
                from_text.retain(|way| !self.has_lost_its_place(way) && self.may_be_on_page(way));
                for way in &mut from_text {
                    way.assumed |= self.is_stray(way).then_some(Assumption::Stray);
                }
                self.keep(from_text, tolerance);
            }
            if self.has_origin() {
                break;
            }
        }
        Ok(())
    }

    /// The choice among the ways to the place that a person chose, if there are any.
    fn chosen(&mut self) -> Option<Choice<'a>> {
        let (project, chosen) = (self.evaluator.world.project, self.op.chosen.as_ref()?);
        let is_chosen =
            |way: &&Way| way.finding.origin().is_some_and(|site| project.place(site) == *chosen);
        let ways: Vec<_> = self.ways.iter().filter(is_chosen).cloned().collect();
        let mut choice =
            (!ways.is_empty()).then(|| Judge::new(self.evaluator, self.op).choose(&ways))?;
        choice.winner.iter_mut().for_each(|way| way.is_chosen = true);
        Some(choice)
    }

    /// The head has no path to meet. Only a page that is not known is searched for from the text.
    fn run_in_head(&mut self) -> Result<(), TooMany> {
        self.meet_head(self.page);
        if !self.has_origin() && self.routed.is_empty() {
            let floating = self.floating()?;
            self.meet_head(&floating);
        }
        Ok(())
    }

    fn meet_head(&mut self, roots: &[Root<'a>]) {
        for (arrival, mount) in attribute::arrivals_in_head(self.evaluator, roots, self.op.target) {
            self.ways.extend(way::ways(
                self.evaluator,
                self.op,
                &arrival,
                mount,
                Tolerance::Strict,
            ));
        }
    }

    /// Chooses among the ways, and holds the winner to what was seen around the text.
    pub fn choose(&mut self) -> Choice<'a> {
        if let Some(choice) = self.chosen() {
            return choice;
        }
        let project = self.evaluator.world.project;
        let has_twin = |site: Site| {
            let source = project.source(site).trim();
            project.text(site.file).is_ok_and(|text| text.matches(source).nth(1).is_some())
        };
        let mut judge = Judge::new(self.evaluator, self.op);
        let choice = judge.choose(&self.ways);
        let winner = choice.winner.as_ref().filter(|way| way.tolerance < Tolerance::Shifted);
        let Some((way, contradiction)) =
            winner.and_then(|way| Some((way, judge.contradiction(way)?)))
        else {
            return choice;
        };
        let is_chance = !self.op.has_letters() && way.is_in_package();
        let has_twin = way.finding.origin().is_some_and(has_twin);
        // The place is gone and a twin has moved into it, or it was never there.
        let is_suspect =
            is_chance || (!has_twin && way.is_own && contradiction == Contradiction::Displaced);
        if is_suspect && !judge.is_witnessed(way) {
            let rival = Way { finding: Finding::Other, ..way.clone() };
            Choice { winner: None, rivals: vec![(rival, None)] }
        } else if has_twin {
            self.choose_among_shifted()
        } else {
            choice
        }
    }

    /// The list may have changed since the page was made, so that the path leads to a twin.
    fn choose_among_shifted(&mut self) -> Choice<'a> {
        let roots = [self.page, self.floating.as_deref().unwrap_or_default()].concat();
        let mut shifted = self.meet(&roots, Tolerance::Shifted);
        let mut judge = Judge::new(self.evaluator, self.op);
        shifted.retain(|way| {
            way.finding.origin().is_some()
                && judge.is_witnessed(way)
                && judge.contradiction(way).is_none()
        });
        self.ways.extend(shifted);
        judge.choose(&self.ways)
    }

    fn has_origin(&self) -> bool {
        self.ways.iter().any(|way| way.finding.origin().is_some())
    }

    /// Whether the page leads to an origin, and no unread part of it could hold a better one.
    fn is_settled(&self) -> bool {
        let unknowns = || self.ways.iter().filter(|way| way.finding == Finding::Unknown);
        let mut found =
            self.ways.iter().filter(|way| way.finding.origin().is_some() && !way.is_guess());
        found.any(|way| {
            way.is_own || unknowns().all(|unknown| unknown.trail.evidence < way.trail.evidence)
        })
    }

    fn floating(&mut self) -> Result<Vec<Root<'a>>, TooMany> {
        if self.floating.is_none() {
            self.floating = Some(upstream::roots(self.evaluator, self.on_disk, self.routed)?);
        }
        Ok(self.floating.clone().unwrap_or_default())
    }

    /// Every way in which `roots` meet the op's path.
    fn meet(&mut self, roots: &[Root<'a>], tolerance: Tolerance) -> Vec<Way<'a>> {
        let mut ways = Vec::new();
        for spot in &self.op.spots {
            let moved = (tolerance == Tolerance::Moved).then(|| anywhere(spot));
            for root in roots.iter().filter(|root| root.mount != Mount::Inner || moved.is_some()) {
                let mut aligner =
                    Aligner::new(self.evaluator, moved.as_ref().unwrap_or(spot), tolerance);
                aligner.start_at_root(*root);
                for arrival in aligner.finish() {
                    let arrival = match self.op.target {
                        Target::Attribute(name) => {
                            attribute::arrival_at(self.evaluator, arrival, name)
                        }
                        _ => Some(arrival),
                    };
                    let Some(arrival) = arrival else { continue };
                    way::ways(self.evaluator, self.op, &arrival, root.mount, tolerance)
                        .into_iter()
                        .for_each(|way| way.add_to(&mut ways));
                }
            }
        }
        ways
    }

    /// The more of the path is given up, the more else must speak for a way.
    fn keep(&mut self, mut ways: Vec<Way<'a>>, tolerance: Tolerance) {
        let has_opaque = self.ways.iter().any(|way| {
            matches!(way.finding, Finding::Opaque | Finding::Unknown | Finding::Computed(_))
        });
        ways.retain(|way| match tolerance {
            Tolerance::Strict => true,
            Tolerance::Restyled => way.finding != Finding::Opaque,
            Tolerance::Shifted => way.finding.origin().is_some(),
            Tolerance::Moved => {
                let is_element = way
                    .trail
                    .anchors()
                    .next()
                    .is_some_and(|anchor| anchor.depth > 0 && way.is_in(anchor.view));
                way.finding.origin().is_some()
                    && way.is_whole
                    && is_element
                    && (way.is_own || !has_opaque)
                    && (way.is_on_page() || self.op.has_letters())
                    && self.is_in_same_region(way)
            }
        });
        self.ways.extend(ways);
    }

    /// Whether what stands around the way's element fits the path: its landmarks, and some class.
    fn is_in_same_region(&mut self, way: &Way<'a>) -> bool {
        let steps = || self.op.spots.iter().flat_map(|spot| &spot.path);
        let mut classes = Vec::new();
        for view in way.view.outward() {
            let Some(Shape::Element(element)) = view.opened() else { continue };
            let is_landmark = matches!(element.tag, "header" | "footer" | "aside" | "main");
            if is_landmark && steps().all(|step| step.tag != element.tag) {
                return false;
            } else if !matches!(element.tag, "html" | "body") {
                classes.extend(self.evaluator.classes(view, element).certain);
            }
        }
        let is_document = way.tag().is_some_and(|tag| {
            matches!(self.evaluator.world.project.language(tag.file), Language::Markdown { .. })
        });
        let was_seen =
            |class: &&str| steps().flat_map(|step| &step.classes).any(|seen| seen == class);
        (classes.is_empty() || classes.iter().any(was_seen))
            && (way.is_on_page() || !is_document || self.page.is_empty())
    }

    /// Whether the way starts in a file that nothing shows to be on a page, such as a note or a mock-up.
    fn is_stray(&self, way: &Way<'a>) -> bool {
        let World { project, url, .. } = self.evaluator.world;
        let root = way.tags().last().filter(|_| way.finding.origin().is_some() && url.is_some());
        let Some(file) = root.map(|(_, site)| site.file).filter(|file| !self.routed.contains(file))
        else {
            return false;
        };
        let is_loaded = || project.has_reader(file) || !project.importers(file).is_empty();
        match project.language(file) {
            Language::Markdown { .. } => !is_loaded(),
            _ if self.page.is_empty() => false,
            Language::Markup(Dialect::Html) => !is_loaded(),
            _ => project.is_unused(file),
        }
    }

    /// Whether the way is in the page's own HTML, at another depth than the file has it. A script has
    /// been at work there, so its position is not to be trusted yet.
    fn has_lost_its_place(&self, way: &Way<'a>) -> bool {
        let project = self.evaluator.world.project;
        let is_own_html = |file| {
            self.routed.contains(&file) && project.language(file) == Language::Markup(Dialect::Html)
        };
        way.tolerance < Tolerance::Shifted
            && way.mount == Mount::Floating
            && way.tags().all(|(name, site)| is_own_html(site.file) && name != "template")
    }

    /// Whether a view that no page is known to lead to can be on this page, and not be dead code.
    fn may_be_on_page(&mut self, way: &Way<'a>) -> bool {
        let is_portal = way.mount == Mount::Portal
            || way.opaques().any(|opaque| self.evaluator.traits(opaque).leaves);
        let has_room = self.page.is_empty()
            || (self.ways.is_empty() && way.mount == Mount::Scripted)
            || self.ways.iter().any(|known| {
                matches!(known.finding, Finding::Unknown | Finding::Opaque)
                    || known.tag() == way.tag()
            });
        let is_named = !way.trail.evidence.named.is_empty();
        match way.tolerance {
            Tolerance::Strict => {
                has_room
                    || is_portal
                    || is_named
                    || Judge::new(self.evaluator, self.op).is_witnessed(way)
            }
            _ => self.page.is_empty() || is_named,
        }
    }
}

/// The spot's last element, at any place.
fn anywhere(spot: &Spot) -> Spot {
    let last = spot.path.last().map(|last| Step { nth: None, is_loose: true, ..last.clone() });
    Spot { path: last.into_iter().collect(), run: spot.run.map(|_| Run { nth: None }) }
}
