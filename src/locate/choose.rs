//! Rule 4: which of several ways is the one. There are no scores: a way wins only if some evidence
//! speaks for it and none for its rival.

use std::cmp::Ordering;

use super::fit::Tolerance;
use super::way::{Finding, Way};
use super::witness::{Contradiction, Witnesses};
use crate::eval::{Evaluator, Mount};
use crate::ground::{Assumption, Assumptions};
use crate::project::{Project, serves};
use crate::request::{Hint, Op, Position, Saw};

/// What ruled a way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Hint,
    Language,
    Names,
    Position,
    /// This text or address stood nearby.
    Witness(String),
    /// It needs an assumption that is not on the list, and the other does not.
    Guess,
    /// The other spells out the whole text in an element of its own.
    NotWritten,
}

/// The verdict on all ways.
#[derive(Default)]
pub(super) struct Choice<'a> {
    pub winner: Option<Way<'a>>,
    /// The ways that were beaten, and those that keep any from winning.
    pub rivals: Vec<(Way<'a>, Option<Ruling>)>,
}

pub(super) struct Judge<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    op: &'e Op,
    witnesses: Witnesses<'e, 'a>,
}

impl<'e, 'a> Judge<'e, 'a> {
    pub fn new(evaluator: &'e mut Evaluator<'a>, op: &'e Op) -> Self {
        Self { evaluator, op, witnesses: Witnesses::new(op) }
    }

    pub fn choose(&mut self, ways: &[Way<'a>]) -> Choice<'a> {
        let (found, others): (Vec<_>, Vec<_>) =
            ways.iter().partition(|way| way.finding.origin().is_some());
        let mut groups = groups(found);
        let mut rivals = Vec::new();
        let (project, url) = (self.evaluator.world.project, self.evaluator.world.url);
        if let Some(hint) = &self.op.hint {
            for is_exact in [false, true] {
                prefer(&mut groups, &mut rivals, Ruling::Hint, |way| {
                    is_hinted(project, way, hint, is_exact)
                });
            }
        }
        let language = |way: &Way| way.finding.origin().and_then(|site| project.language_at(site));
        let is_in_url = |language: &str| {
            url.and_then(<[_]>::first).is_some_and(|segment| serves(language, segment))
        };
        if groups.iter().any(|group| language(group[0]).is_some_and(is_in_url)) {
            prefer(&mut groups, &mut rivals, Ruling::Language, |way| {
                language(way).is_none_or(is_in_url)
            });
        }

        let Some(mut best) = (!groups.is_empty()).then_some(0) else { return Choice::default() };
        for index in 1..groups.len() {
            if self.ruling(&groups[index], &groups[best]).is_some() {
                best = index;
            }
        }
        let best = groups.remove(best);
        for group in &groups {
            rivals.push((group[0].clone(), self.ruling(&best, group)));
        }
        let hint = self.op.hint.as_ref();
        let is_named = |way: &Way| hint.is_some_and(|hint| is_hinted(project, way, hint, false));
        let is_elsewhere =
            |way: &Way| way.tag().map(|tag| tag.file) != best[0].tag().map(|tag| tag.file);
        for other in others {
            match (best.iter().any(|way| is_named(way)), is_named(other)) {
                (true, false) => {}
                // A stale hint can be off by some lines, but not by a file.
                (false, true) if other.is_own && is_elsewhere(other) => {
                    rivals.push((other.clone(), None))
                }
                _ if best.iter().all(|way| is_threat(other, way)) => {
                    let ruling = best.iter().find_map(|way| self.overrules(way, other));
                    rivals.push((other.clone(), ruling));
                }
                _ => {}
            }
        }
        let is_undisputed = rivals.iter().all(|(_, ruling)| ruling.is_some());
        if !is_undisputed {
            rivals.push((best[0].clone(), None));
        }
        // Of the ways to one origin, the one that assumes least speaks for it.
        let surest = best.iter().min_by_key(|way| (way.is_guess(), way.assumed.iter().count()));
        let winner = surest
            .filter(|_| is_undisputed)
            .map(|&way| Way { assumed: way.assumed | assumed_by(way, &rivals), ..way.clone() });
        Choice { winner, rivals }
    }

    /// Whether the source has some witness just where `way` expects it.
    pub fn is_witnessed(&mut self, way: &Way<'a>) -> bool {
        self.witnesses.confirm(self.evaluator, way)
    }

    /// How the source differs from the nearest witnesses where `way` expects them, if it does.
    pub fn contradiction(&mut self, way: &Way<'a>) -> Option<Contradiction> {
        self.witnesses.contradiction(self.evaluator, way)
    }

    /// Why each way of `loser` loses to some way of `winner`, if it does.
    fn ruling(&mut self, winner: &[&Way<'a>], loser: &[&Way<'a>]) -> Option<Ruling> {
        let mut rulings =
            loser.iter().map(|loser| winner.iter().find_map(|winner| self.beats(winner, loser)));
        let first = rulings.next()?;
        first.filter(|_| rulings.all(|ruling| ruling.is_some()))
    }

    fn beats(&mut self, one: &Way<'a>, other: &Way<'a>) -> Option<Ruling> {
        let (own, theirs) = (one.trail.evidence, other.trail.evidence);
        // Where the path is given up, so is what it tells.
        let by_path = own.partial_cmp(&theirs).filter(|_| one.tolerance < Tolerance::Moved);
        // Among a package's elements a position is only a guess, which a witness can overrule.
        let by_path =
            by_path.filter(|order| order.is_gt() || own.named != theirs.named || other.is_own);
        // Once a script has moved siblings, a position says nothing of which is which.
        let is_sorted = one.tolerance == Tolerance::Shifted && own.named == theirs.named;
        // A plain `div` of the source is no likelier than one that a package makes in its place.
        let by_path = by_path.filter(|_| {
            own.named != theirs.named
                || one.trail.is_better_placed(other.trail)
                || other.trail.is_better_placed(one.trail)
        });
        let by_witness = self.witnesses.compare(self.evaluator, one, other);
        match (by_path.filter(|_| !is_sorted), by_witness) {
            (Some(Ordering::Less), _) | (_, Some((Ordering::Less, _))) => None,
            (Some(Ordering::Greater), _) if own.named == theirs.named => Some(Ruling::Position),
            (Some(Ordering::Greater), _) => Some(Ruling::Names),
            (_, Some((_, witness))) => Some(Ruling::by(&witness.saw)),
            // A prop that may be a setting yields to what the same component is known to show.
            _ if other.is_guess() && !one.is_guess() && (one.is_own || is_inside(one, other)) => {
                Some(Ruling::Guess)
            }
            _ => None,
        }
    }

    /// Why `way` is right although `threat`, which has no origin, meets the path too.
    fn overrules(&mut self, way: &Way<'a>, threat: &Way<'a>) -> Option<Ruling> {
        let is_better_placed = threat.trail.evidence > way.trail.evidence
            || threat.tolerance < way.tolerance
            || is_in_use_instead(threat, way);
        // What happens to read as the new text says nothing of where the old one came from.
        let is_written = way.is_whole && way.is_own && !matches!(way.finding, Finding::Applied(_));
        match self.witnesses.compare(self.evaluator, way, threat) {
            Some((Ordering::Greater, witness)) => Some(Ruling::by(&witness.saw)),
            Some(_) => None,
            None => (is_written && !is_better_placed).then_some(Ruling::NotWritten),
        }
    }
}

impl Ruling {
    fn by(saw: &Saw) -> Self {
        Self::Witness(match saw {
            Saw::Text(texts) => texts.first().cloned().unwrap_or_default(),
            Saw::Attribute(_, value) => value.clone(),
        })
    }
}

/// What had to be assumed to rule the `rivals` of `winner` out.
fn assumed_by(winner: &Way, rivals: &[(Way, Option<Ruling>)]) -> Assumptions {
    rivals.iter().fold(Assumptions::NONE, |all, (_, ruling)| match ruling {
        Some(Ruling::NotWritten | Ruling::Guess) => all | Assumption::SpelledOut,
        Some(Ruling::Position) if winner.is_in_package() => all | Assumption::KeepsOrder,
        _ => all,
    })
}

/// Whether `other`, which has no origin, may be the true way rather than `way`.
fn is_threat(other: &Way, way: &Way) -> bool {
    let (own, theirs) = (way.trail.evidence, other.trail.evidence);
    let is_stricter = other.tolerance < way.tolerance;
    match other.finding {
        _ if way.tolerance == Tolerance::Moved => other.is_own && is_stricter,
        _ if own > theirs && !(other.is_own && is_stricter && own.named == theirs.named) => false,
        // A script is free to replace what the markup has there.
        Finding::Other | Finding::Computed(_)
            if way.mount == Mount::Scripted && other.mount != Mount::Scripted =>
        {
            false
        }
        // The same element, reached with more known: a component that is run by itself lacks its
        // callers' props, and the page's own view lacks what an exploration has filled in.
        Finding::Computed(_)
            if other.tag() == way.tag()
                && other.mount != way.mount
                && (other.mount == Mount::Floating || own >= theirs) =>
        {
            false
        }
        // Inside a package's component, the path only could have led there.
        Finding::Other if other.is_in_package() && theirs.named <= own.named => is_stricter,
        Finding::Other => is_stricter || theirs > own || is_in_use_instead(other, way),
        Finding::Computed(_) if other.is_own => true,
        // Nothing leads to the way's root, so it may stand inside this.
        _ if !way.is_on_page() && way.is_own => false,
        _ => is_stricter || theirs.named > own.named,
    }
}

/// Whether `way` stands in the innermost component of `other` that is not read, if there is one.
fn is_inside<'a>(way: &Way<'a>, other: &Way<'a>) -> bool {
    let mut components =
        other.opaques().filter(|opaque| opaque.tag().is_some_and(|(_, site)| site.end > 0));
    components.next().is_none_or(|component| way.opaques().any(|own| std::ptr::eq(own, component)))
}

/// Whether the page has an element of its own there, so that `way` may lead through dead code.
fn is_in_use_instead(other: &Way, way: &Way) -> bool {
    other.is_on_page() && other.is_own && way.mount == Mount::Floating && other.tag() != way.tag()
}

/// The ways with one finding each, without those that another of the same beats by the path.
fn groups<'w, 'a>(ways: Vec<&'w Way<'a>>) -> Vec<Vec<&'w Way<'a>>> {
    let mut groups: Vec<Vec<&Way>> = Vec::new();
    for way in ways {
        match groups.iter_mut().find(|group| group[0].finding == way.finding) {
            Some(group) => {
                let evidence = way.trail.evidence;
                let is_same = |known: &&Way<'a>| {
                    known.trail.evidence == evidence && std::ptr::eq(known.view, way.view)
                };
                if !group.iter().any(|known| known.trail.evidence > evidence || is_same(known)) {
                    group.retain(|known| {
                        known.trail.evidence.partial_cmp(&evidence) != Some(Ordering::Less)
                    });
                    group.push(way);
                }
            }
            None => groups.push(vec![way]),
        }
    }
    groups
}

/// Keeps only the groups with a way that passes `test`, if there are any.
fn prefer<'a>(
    groups: &mut Vec<Vec<&Way<'a>>>,
    rivals: &mut Vec<(Way<'a>, Option<Ruling>)>,
    ruling: Ruling,
    test: impl Fn(&Way) -> bool,
) {
    let passes = |group: &Vec<&Way>| group.iter().any(|way| test(way));
    if groups.iter().any(passes) {
        let losers = groups.extract_if(.., |group| !passes(group));
        rivals.extend(losers.map(|group| (group[0].clone(), Some(ruling.clone()))));
    }
}

/// Whether the way's element has its start tag on the hint's line, and at its column too.
fn is_hinted(project: &Project, way: &Way, hint: &Hint, is_exact: bool) -> bool {
    let Some(tag) = way.tag().filter(|tag| hint.names(project.path(tag.file))) else {
        return false;
    };
    let (offset, line, column) = match hint.position {
        Position::Unknown => return true,
        Position::Start { line, column } => (tag.range().start, line, Some(column)),
        Position::End { line, column } => (tag.range().end, line, column),
    };
    let before =
        project.text(tag.file).ok().and_then(|text| text.get(..offset)).unwrap_or_default();
    let own_column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    before.split('\n').count() == line && (!is_exact || column == Some(own_column))
}
