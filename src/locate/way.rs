//! One way in which the source may meet the observed place, and what stands there.

use super::align::{Arrival, Target};
use super::fit::Tolerance;
use super::origin::{self, Change, Neighbours, Obstacle};
use super::reading::{Extent, Part, Reader, Reading};
use super::trail::Trail;
use crate::eval::{Evaluator, Mount, Shape, View};
use crate::ground::{Assumption, Assumptions, Ground};
use crate::ir::Site;
use crate::request::Op;
use crate::text::squash;

#[derive(Clone)]
pub(crate) struct Way<'a> {
    /// The text, or else what stands in its place.
    pub view: &'a View<'a>,
    pub finding: Finding<'a>,
    /// The literals that the text is made of.
    pub literals: Vec<Site>,
    pub trail: Trail<'a>,
    /// Whether the source's own element holds the text.
    pub is_own: bool,
    /// Whether the source spells out all of the text.
    pub is_whole: bool,
    /// All that had to be assumed for it to meet the path.
    pub assumed: Assumptions,
    /// Whether a person chose it.
    pub is_chosen: bool,
    pub mount: Mount,
    pub tolerance: Tolerance,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Finding<'a> {
    /// The old text, which these changes make the new one.
    Origin(Vec<Change<'a>>),
    /// The new text, from this literal.
    Applied(Site),
    /// The old text, but this literal cannot hold the new one.
    Unspellable(Site),
    /// The old text, but the browser has merged its neighbours into the new one.
    Garbled(Site),
    /// Perhaps the old text, but the edit falls on a computed part. This is the literal beside it.
    Computed(Option<Site>),
    /// Another text.
    Other,
    /// A package's component, or the page's state.
    Opaque,
    /// A value that may hold elements.
    Unknown,
}

impl Finding<'_> {
    /// The literal that it takes for the text's origin.
    pub fn origin(&self) -> Option<Site> {
        match self {
            Self::Origin(changes) => changes.first().map(|change| change.literal.site),
            Self::Applied(site) | Self::Unspellable(site) | Self::Garbled(site) => Some(*site),
            _ => None,
        }
    }
}

impl<'a> Way<'a> {
    /// Of the many ways to some unknown text, only those with the most evidence matter.
    pub(super) fn add_to(self, ways: &mut Vec<Self>) {
        let is_like = |other: &Self| {
            !other.is_own && other.mount == self.mount && other.finding == self.finding
        };
        if self.is_own || self.finding.origin().is_some() {
            ways.push(self);
        } else if !ways
            .iter()
            .any(|other| is_like(other) && other.trail.evidence >= self.trail.evidence)
        {
            ways.retain(|other| !(is_like(other) && other.trail.evidence < self.trail.evidence));
            ways.push(self);
        }
    }

    /// Where it leads: to a literal, or else to the nearest tag.
    pub fn site(&self) -> Option<Site> {
        let beside = if let Finding::Computed(site) = self.finding { site } else { None };
        self.finding.origin().or(beside).or_else(|| self.tag())
    }

    /// Why it may be written, if it may.
    pub fn ground(&self) -> Option<Ground> {
        if self.is_chosen { Some(Ground::Confirmed) } else { self.assumed.ground() }
    }

    /// Whether it needs an assumption that is not on the list.
    pub fn is_guess(&self) -> bool {
        self.assumed.guess().is_some()
    }

    /// Whether it starts at the page's entry.
    pub fn is_on_page(&self) -> bool {
        matches!(self.mount, Mount::Document | Mount::App)
    }

    /// Whether the text stands in `content` itself, and not in a package's component inside it.
    pub(super) fn is_in(&self, content: &View) -> bool {
        let mut around = self.view.outward().take_while(|view| !std::ptr::addr_eq(*view, content));
        !around.any(|view| matches!(view.opened(), Some(Shape::Opaque(_))))
    }

    pub(super) fn is_in_package(&self) -> bool {
        self.opaques().next().is_some()
    }

    /// The components around the text that are not read, innermost first.
    pub(super) fn opaques(&self) -> impl Iterator<Item = &'a View<'a>> + use<'a> {
        self.view.outward().filter(|view| matches!(view.opened(), Some(Shape::Opaque(_))))
    }

    /// The start tag nearest around the text.
    pub fn tag(&self) -> Option<Site> {
        self.tags().next().map(|(_, site)| site)
    }

    /// The elements and components around the text that the source spells out, innermost first.
    pub fn tags(&self) -> impl Iterator<Item = (&'a str, Site)> + use<'a> {
        self.view
            .outward()
            .filter_map(View::tag)
            .filter(|(name, site)| !name.is_empty() && site.end > 0)
    }
}

/// The ways that an arrival stands for.
pub(super) fn ways<'a>(
    evaluator: &mut Evaluator<'a>,
    op: &Op,
    arrival: &Arrival<'a>,
    mount: Mount,
    tolerance: Tolerance,
) -> Vec<Way<'a>> {
    let &Arrival { view, trail, is_own, .. } = arrival;
    let way = |finding| Way {
        view,
        finding,
        literals: Vec::new(),
        trail,
        is_own,
        is_whole: false,
        is_chosen: false,
        assumed: view.assumptions() | tolerance.assumption() | mount.assumption(),
        mount,
        tolerance,
    };
    let (content, extent) = match arrival.target {
        Target::Opaque => return vec![way(Finding::Opaque)],
        Target::Unknown => return vec![way(Finding::Unknown)],
        Target::Component => return Vec::new(),
        Target::Text(text) => (text, Extent::Whole),
        Target::Element(element) => (&element.content, Extent::Whole),
        Target::Run { content, start } => (content, Extent::Run(start)),
    };
    let project = evaluator.world.project;
    let undecorated =
        matches!(extent, Extent::Run(None)).then(|| undecorated(evaluator, op, content)).flatten();
    let op = undecorated.as_ref().unwrap_or(op);
    let (old, new) = (squash(&op.old), squash(&op.new));
    let mut reader = Reader::new(evaluator, &old);
    let readings = reader.read(content, extent);
    let parts = reader.parts;
    let found = |reading: &Reading<'a>, text: &str, finding| Way {
        view: reading.spans.first().map_or(view, |span| span.view),
        literals: reading
            .spans
            .iter()
            .filter_map(|span| Some(span.piece.literal()?.site))
            .collect(),
        is_whole: reading.coverage() + reading.spans.len() > text.len(),
        assumed: reading.assumptions() | way(Finding::Other).assumed,
        ..way(finding)
    };
    let mut ways = Vec::new();
    for reading in &readings {
        let beside =
            reading.spans.iter().find_map(|span| span.piece.literal()).map(|literal| literal.site);
        let (before, after) = around(&parts, reading);
        let neighbours = Neighbours { before: !before.is_empty(), after: !after.is_empty() };
        let is_run = matches!(extent, Extent::Run(Some(_)));
        let finding = match origin::changes(
            project,
            reading,
            &op.old,
            &op.new,
            if is_run { neighbours } else { Neighbours::default() },
        ) {
            Ok(_)
                if is_run
                    && let Some(site) = beside
                    && is_garbled(op, before, after) =>
            {
                Finding::Garbled(site)
            }
            Ok(changes) if changes.is_empty() => {
                beside.map_or(Finding::Computed(None), Finding::Applied)
            }
            Ok(changes) => Finding::Origin(changes),
            Err(Obstacle::Unspellable(site)) => Finding::Unspellable(site),
            Err(Obstacle::Computed) => Finding::Computed(beside),
        };
        ways.push(found(reading, &old, finding));
    }
    // Some number that a package is given may well equal the new one.
    let is_chance = !(is_own || new.is_empty() || new.contains(char::is_alphabetic));
    let is_old = |site: &Site| ways.iter().any(|way: &Way| way.literals.contains(site));
    let mut applied = Vec::new();
    for reading in Reader::new(evaluator, &new).read(content, extent) {
        let site = if new.is_empty() {
            way(Finding::Other).tag().filter(|_| ways.is_empty() && is_own)
        } else {
            let undone =
                origin::changes(project, &reading, &op.new, &op.old, Neighbours::default());
            undone.ok().and_then(|changes| Some(changes.first()?.literal.site))
        };
        if let Some(site) = site.filter(|site| !is_old(site)) {
            let mut way = found(&reading, &new, Finding::Applied(site));
            way.assumed |= is_chance.then_some(Assumption::ShowsProp);
            applied.push(way);
        }
    }
    ways.append(&mut applied);
    if ways.is_empty() && is_own && parts.iter().any(|part| matches!(part, Part::Text(..))) {
        ways.push(way(Finding::Other));
    }
    ways
}

/// The op without the mark that a package's component adds to the caption `offer`, as in `Name:`.
fn undecorated<'a>(evaluator: &mut Evaluator<'a>, op: &Op, offer: &'a View<'a>) -> Option<Op> {
    let is_mark = |char: char| matches!(char, ':' | '：' | '*') || char.is_whitespace();
    let [old, new] = [&op.old, &op.new].map(|text| text.trim_end_matches(is_mark));
    let mark = op.old[old.len()..].trim();
    let is_kept = !mark.is_empty() && mark == op.new[new.len()..].trim();
    (is_kept && offer.assumptions().has(Assumption::ShowsCaption)).then_some(())?;
    let whole = Reader::new(evaluator, &squash(&op.old)).read(offer, Extent::Run(None));
    let is_spelled = whole.iter().any(|reading| !reading.spans.is_empty());
    (!is_spelled).then(|| Op { old: old.to_owned(), new: new.to_owned(), ..op.clone() })
}

/// The parts before and after those of `reading`.
fn around<'p, 'a>(
    parts: &'p [Part<'a>],
    reading: &Reading<'a>,
) -> (&'p [Part<'a>], &'p [Part<'a>]) {
    let is_read = |part: &Part| match part {
        Part::Text(view, _) => reading.spans.iter().any(|span| std::ptr::addr_eq(span.view, *view)),
        _ => false,
    };
    let first = parts.iter().position(is_read).unwrap_or(0);
    let end = parts.iter().rposition(is_read).map_or(parts.len(), |last| last + 1);
    (&parts[..first], &parts[end..])
}

/// React keeps `Only {count} left` in three nodes. A Save joins them on the page, so that a second
/// Save sends all three as the new text of one.
fn is_garbled<'a>(op: &Op, before: &[Part<'a>], after: &[Part<'a>]) -> bool {
    let (old, new) = (squash(&op.old), squash(&op.new));
    let is_text = |part: &&Part| !matches!(part, Part::Element);
    let (first, last) =
        (before.iter().rev().take_while(is_text).last(), after.iter().take_while(is_text).last());
    let has_taken = |part: Option<&Part>, holds: fn(&str, &str) -> bool| {
        let Some(Part::Text(_, text)) = part else { return false };
        holds(&new, &squash(text)) && !holds(&old, &squash(text)) && new.contains(&old)
    };
    let is_own_node = |part: &Part| {
        matches!(part, Part::Text(view, _) if !view.is_text) || matches!(part, Part::Unknown)
    };
    (op.is_saved_twice && first.or(last).is_some_and(is_own_node))
        || has_taken(first, |text, part| text.starts_with(part))
        || has_taken(last, |text, part| text.ends_with(part))
}
