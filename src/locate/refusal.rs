//! Says why no origin was found, and guards the one that was.

use super::choose::Ruling;
use super::fit::Tolerance;
use super::holders::{holders, literals_like, queries};
use super::way::{Finding, Way};
use crate::eval::World;
use crate::ground::Assumption;
use crate::ir::{FileId, Site};
use crate::limits;
use crate::outcome::Place;
use crate::project::{Project, Unreadable};
use crate::refusal::{Code, Refusal, quoted};
use crate::request::Op;
use crate::text::squash;

/// Places that one refusal lists.
const MOST_PLACES: usize = 12;

/// The winner, if it may be written, or else why there is none.
pub(super) fn verdict<'a>(
    world: World<'a>,
    op: &Op,
    routed: &[FileId],
    winner: Option<Way<'a>>,
    rivals: &[(Way<'a>, Option<Ruling>)],
    ways: &[Way<'a>],
) -> Result<Way<'a>, Refusal> {
    let causes = Causes { world, op, routed };
    match winner {
        Some(way) => causes.against(&way, rivals).map_or(Ok(way), Err),
        None => Err((causes.tie(rivals))
            .or_else(|| unread_rival(world, op, routed, None))
            .or_else(|| causes.other_text(ways))
            .unwrap_or_else(|| causes.absence())),
    }
}

/// The reasons for which an op may have no origin.
#[derive(Clone, Copy)]
struct Causes<'c> {
    world: World<'c>,
    op: &'c Op,
    /// The files that render the op's page.
    routed: &'c [FileId],
}

impl Causes<'_> {
    fn refusal(
        &self,
        code: Code,
        reason: String,
        sites: impl IntoIterator<Item = Site>,
    ) -> Refusal {
        Refusal::new(code, reason).at(self.places(sites))
    }

    fn places(&self, sites: impl IntoIterator<Item = Site>) -> Vec<Place> {
        sites.into_iter().take(MOST_PLACES).map(|site| self.world.project.place(site)).collect()
    }

    /// What keeps the winner from being written.
    fn against(&self, way: &Way, rivals: &[(Way, Option<Ruling>)]) -> Option<Refusal> {
        let (Self { world: World { project, .. }, op, .. }, origin) =
            (*self, way.finding.origin()?);
        if let Some(chosen) = op.chosen.as_ref().filter(|_| !way.is_chosen) {
            let reason = format!("{chosen} is no place that could render {}", quoted(&op.old));
            return Some(self.refusal(Code::NotFound, reason, [origin]));
        }
        if let Some(guess) = way.assumed.guess().filter(|_| !way.is_chosen) {
            let others = rivals.iter().filter_map(|(rival, _)| rival.finding.origin());
            return Some(
                unconfirmed(op, guess).among(self.places([origin].into_iter().chain(others))),
            );
        }
        if way.assumed.has(Assumption::SpelledOut)
            && let Some(variable) =
                project.app_of(origin.file).variable_with(project.source(origin))
        {
            let reason = format!(
                "{} is only a default: a variable of the environment has the same text",
                quoted(&op.old)
            );
            return Some(
                Refusal::new(Code::Computed, reason).among([variable, project.place(origin)]),
            );
        }
        match way.finding {
            Finding::Unspellable(site) => {
                let reason = format!("{} cannot be spelled in this message", quoted(&op.new));
                Some(self.refusal(Code::Unspellable, reason, [site]))
            }
            Finding::Garbled(site) => {
                let reason =
                    format!("a second Save merged {} with the texts beside it", quoted(&op.old));
                Some(self.refusal(Code::InvalidOp, reason, [site]))
            }
            _ => unread_rival(self.world, op, self.routed, Some(way)),
        }
    }

    /// Some way has an origin, and nothing rules out another.
    fn tie(&self, rivals: &[(Way, Option<Ruling>)]) -> Option<Refusal> {
        let tied: Vec<_> =
            rivals.iter().filter(|(_, ruling)| ruling.is_none()).map(|(way, _)| way).collect();
        let mut sites: Vec<_> = tied.iter().filter_map(|way| way.site()).collect();
        sites.sort_unstable();
        sites.dedup();
        let text = quoted(&self.op.old);
        let any = |test: fn(&Finding) -> bool| tied.iter().any(|way| test(&way.finding));
        let reason = match tied.iter().filter(|way| way.finding.origin().is_some()).count() {
            _ if tied.is_empty() => return None,
            2.. if any(|finding| matches!(finding, Finding::Applied(_))) => {
                format!("one of the places that could render {text} already reads as the new text")
            }
            2.. => format!("{} places could render {text}", sites.len().max(2)),
            _ if any(|finding| *finding == Finding::Other) => {
                format!(
                    "the source has another text at that place, and nothing confirms that {text} has moved"
                )
            }
            _ => format!(
                "{text} is in the source, but an unknown value could stand at that place too"
            ),
        };
        Some(self.refusal(Code::Ambiguous, reason, sites))
    }

    /// The path leads to a text that is computed, or is another one.
    fn other_text(&self, ways: &[Way]) -> Option<Refusal> {
        let explains = |way: &&Way| match way.finding {
            Finding::Computed(beside) => way.is_own || beside.is_some(),
            Finding::Other => {
                way.is_on_page() && way.tolerance == Tolerance::Strict && !way.is_in_package()
            }
            _ => false,
        };
        let is_better = |way: &Way, best: &Way| {
            let is_as_good =
                way.tolerance == best.tolerance && way.trail.evidence == best.trail.evidence;
            way.tolerance <= best.tolerance && way.trail.evidence > best.trail.evidence
                || (is_as_good && best.finding == Finding::Other && way.is_on_page())
        };
        let best = ways
            .iter()
            .filter(explains)
            .reduce(|best, way| if is_better(way, best) { way } else { best })?;
        let text = quoted(&self.op.old);
        Some(if best.finding == Finding::Other {
            let reason = format!("the source has another text than {text} at that place");
            let refusal = self.refusal(Code::NotFound, reason, best.site());
            refusal.advising(
                "reload the page: the source has changed since, or a script sets this text",
            )
        } else {
            let reason =
                format!("the edited part of {text} is computed, or comes from outside the source");
            self.refusal(Code::Computed, reason, best.site())
        })
    }

    /// No way meets the path. The text may be in the source all the same.
    fn absence(&self) -> Refusal {
        let (Self { world: World { project, .. }, op, .. }, text) = (*self, quoted(&self.op.old));
        let mention = |file| {
            let start = project.text(file).ok()?.find(op.old.trim())?;
            Some(Site::new(file, start..start))
        };
        let (reason, sites) = match look_alikes(project, op) {
            sites if sites.is_empty() => {
                let files = holders(project, op).into_iter().filter(|_| op.has_letters());
                let reason = format!(
                    "{text} is in the source, but only as code or as part of something else"
                );
                (reason, files.filter_map(mention).take(MOST_PLACES).collect())
            }
            sites => (
                format!("{text} is in the source, but does not reach that place on the page"),
                sites,
            ),
        };
        if sites.is_empty() {
            return Refusal::new(Code::NotFound, format!("no source file renders {text}"));
        }
        let refusal = self.refusal(Code::NotFound, reason, sites);
        refusal.advising(
            "edit it there if that is the place, or let the page decide with --confirm URL",
        )
    }
}

/// The literals that equal the op's old text.
pub(crate) fn look_alikes(project: &Project, op: &Op) -> Vec<Site> {
    let modules = holders(project, op)
        .into_iter()
        .take(limits::EXPLORED_FILES)
        .filter_map(|file| project.module(file).ok());
    let text = squash(&op.old);
    let literals = modules.flat_map(|module| literals_like(module, op));
    literals.filter(|literal| squash(&literal.value) == text).map(|literal| literal.site).collect()
}

/// A file that holds the text and cannot be read is a rival, unless the page's own markup is known.
fn unread_rival(world: World, op: &Op, routed: &[FileId], way: Option<&Way>) -> Option<Refusal> {
    let project = world.project;
    let broken = |file: FileId, range: Site| {
        let cause = Unreadable::Unparsed(crate::lower::Unparsed::Syntax(format!(
            "near line {}",
            project.place(range).line
        )));
        project.refuse_unreadable(file, &cause)
    };
    if let Some(way) = way {
        let site = way.finding.origin()?;
        let errors = &project.module(site.file).ok()?.errors;
        if let Some(error) =
            errors.iter().find(|error| error.start <= site.end && site.start <= error.end)
        {
            return Some(broken(site.file, *error));
        } else if way.is_own && way.is_on_page() {
            return None;
        }
    }
    let whole = project.holders(queries(op).first()?);
    let words = squash(&op.old);
    let word = words.split(' ').max_by_key(|word| word.len())?;
    let is_other_page =
        |file| !routed.is_empty() && !routed.contains(&file) && project.is_page(file);
    // Data that does not parse is on no page.
    let is_elsewhere = |file| project.language(file).is_data() || is_other_page(file);
    let is_parsed =
        |file: &FileId| way.is_none() || !is_elsewhere(*file) || project.text(*file).is_err();
    whole
        .into_iter()
        .filter(|file| !project.is_about_the_code(*file))
        .filter(is_parsed)
        .take(limits::EXPLORED_FILES)
        .find_map(|file| match project.module(file) {
            Err(cause) => Some(project.refuse_unreadable(file, cause)),
            Ok(module) => module
                .errors
                .iter()
                .find(|error| project.source(**error).contains(word))
                .map(|error| broken(file, *error)),
        })
}

/// The refusal of a way that needs `assumption`.
pub(super) fn unconfirmed(op: &Op, assumption: Assumption) -> Refusal {
    let reason = format!("{} comes from here only if {}", quoted(&op.old), assumption.claim());
    Refusal::new(Code::Unconfirmed, reason)
}

pub(super) fn too_long(op: &Op) -> Refusal {
    let reason = format!(
        "following {} takes more than the limit of {} evaluation steps",
        quoted(&op.old),
        limits::STEPS
    );
    Refusal::new(Code::Limit, reason)
}

pub(super) fn too_common(op: &Op) -> Refusal {
    let reason = format!(
        "{} could reach the page through more than the limit of {} files",
        quoted(&op.old),
        limits::EXPLORED_FILES
    );
    Refusal::new(Code::Limit, reason)
}
