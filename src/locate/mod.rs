//! Finds the origin of an observed text: from the page's entry down, and else from the files that
//! hold the text up.

mod align;
mod attribute;
mod choose;
mod count;
mod fit;
mod holders;
mod origin;
mod pages;
mod readers;
mod reading;
mod refusal;
mod repeats;
mod trail;
mod upstream;
mod way;
mod witness;

use self::align::Aligner;
use self::choose::{Choice, Judge};
use self::upstream::TooMany;
use crate::eval::{Evaluator, Mount, Root, Shape, World};
use crate::ground::Assumption;
use crate::ir::{FileId, Site};
use crate::lower::Language;
use crate::project::Project;
use crate::refusal::Refusal;
use crate::request::{Op, Run, Spot, Step, Target};
use crate::text::Dialect;

pub(crate) use choose::Ruling;
pub(crate) use fit::Tolerance;
pub(crate) use holders::all_queries;
pub(crate) use origin::Change;
pub(crate) use pages::Pages;
pub(crate) use readers::readers_of;
pub(crate) use refusal::look_alikes;
pub(crate) use way::{Finding, Way};

/// What was found out about one op.
pub(crate) struct Inquiry<'a> {
    pub verdict: Result<Way<'a>, Refusal>,
    /// The other ways that meet the path, each with what ruled it out if anything did.
    pub rivals: Vec<(Way<'a>, Option<Ruling>)>,
}

impl Inquiry<'_> {
    /// The same, but refused if its way is only inferred.
    pub fn proved(self, project: &Project, op: &Op) -> Self {
        let verdict =
            self.verdict.and_then(|way| match way.assumed.iter().next() {
                Some(assumption) if !way.is_chosen => Err(refusal::unconfirmed(op, assumption)
                    .at(way.site().map(|site| project.place(site)))),
                _ => Ok(way),
            });
        Self { verdict, ..self }
    }
}

/// Locates the ops of one page, which share the views that it opens.
pub(crate) struct Locator<'a> {
    evaluator: Evaluator<'a>,
    /// The files that the page's URL chooses.
    routed: Vec<FileId>,
    roots: Vec<Root<'a>>,
}

/// The search for one op's origin.
struct Search<'s, 'a> {
    evaluator: &'s mut Evaluator<'a>,
    op: &'s Op,
    /// The op whose texts the files on disk hold.
    on_disk: &'s Op,
    routed: &'s [FileId],
    page: &'s [Root<'a>],
    /// The views that hold the text, once they have been looked for.
    floating: Option<Vec<Root<'a>>>,
    ways: Vec<Way<'a>>,
}

impl<'a> Locator<'a> {
    pub fn new(world: World<'a>) -> Self {
        let mut evaluator = Evaluator::new(world);
        let (roots, routed) = evaluator.page_roots();
        Self { evaluator, routed, roots }
    }

    pub fn locate(&mut self, op: &Op) -> Inquiry<'a> {
        let world = self.evaluator.world;
        match self.search(op, op, |search| search.chosen().unwrap_or_else(|| search.choose())) {
            Ok((Choice { winner, rivals }, ways)) => Inquiry {
                verdict: refusal::verdict(world, op, &self.routed, winner, &rivals, &ways),
                rivals,
            },
            Err(refusal) => Inquiry { verdict: Err(refusal), rivals: Vec::new() },
        }
    }

    /// Whether the op's place can read as its new text, taken from one of `files`. What `was_whole`
    /// in the source must be so again.
    pub fn shows_new_text(
        &mut self,
        op: &Op,
        files: &[FileId],
        was_whole: bool,
    ) -> Result<bool, Refusal> {
        let done = Op { old: op.new.clone(), is_saved_twice: false, ..op.clone() };
        let ((), ways) = self.search(&done, op, |_| {})?;
        let sites = ways
            .iter()
            .filter(|way| way.finding.origin().is_some() && (way.is_whole || !was_whole))
            .flat_map(|way| &way.literals);
        Ok(sites.into_iter().any(|site| files.contains(&site.file)))
    }

    /// Whether the markup that holds the way's text is rendered more than once.
    pub fn is_repeated(&mut self, way: &Way<'a>) -> bool {
        repeats::is_repeated(&mut self.evaluator, way)
    }

    /// Finds the ways to the op's place, and lets `judge` weigh them.
    fn search<T>(
        &mut self,
        op: &Op,
        on_disk: &Op,
        judge: impl FnOnce(&mut Search<'_, 'a>) -> T,
    ) -> Result<(T, Vec<Way<'a>>), Refusal> {
        let Self { evaluator, routed, roots } = self;
        let mut search = Search {
            evaluator,
            op,
            on_disk,
            routed,
            page: roots,
            floating: None,
            ways: Vec::new(),
        };
        let choice = search.run().map(|()| judge(&mut search));
        let ways = search.ways;
        if self.evaluator.is_exhausted() {
            // What it evaluated last is wrong, and must not be kept for the next op.
            *self = Self::new(self.evaluator.world);
            return Err(refusal::too_long(on_disk));
        }
        self.evaluator.renew_budget();
        Ok((choice.map_err(|TooMany| refusal::too_common(on_disk))?, ways))
    }
}

impl<'a> Search<'_, 'a> {
    fn run(&mut self) -> Result<(), TooMany> {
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
                from_text.retain(|way| self.may_be_on_page(way));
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
    fn choose(&mut self) -> Choice<'a> {
        let project = self.evaluator.world.project;
        let has_twin = |site: Site| {
            let source = project.source(site).trim();
            project.text(site.file).is_ok_and(|text| text.matches(source).nth(1).is_some())
        };
        let mut judge = Judge::new(self.evaluator, self.op);
        let choice = judge.choose(&self.ways);
        let winner = choice.winner.as_ref().filter(|way| way.tolerance < Tolerance::Shifted);
        let Some(way) = winner.filter(|way| judge.is_contradicted(way)) else { return choice };
        let is_chance = !self.op.has_letters() && way.is_in_package();
        let has_twin = way.finding.origin().is_some_and(has_twin);
        // The place is gone and a twin has moved into it, or it was never there.
        let is_suspect = is_chance || (!has_twin && way.is_own && judge.is_displaced(way));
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
            way.finding.origin().is_some() && judge.is_witnessed(way) && !judge.is_contradicted(way)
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
