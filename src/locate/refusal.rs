//! Says why no origin was found, and guards the one that was.

use super::choose::Ruling;
use super::holders::{holders, literals_like, queries};
use super::way::{Finding, Way};
use crate::eval::World;
use crate::ground::Assumption;
use crate::ir::{FileId, Site};
use crate::limits;
use crate::project::{Project, Unreadable};
use crate::refusal::{Code, Refusal, quoted};
use crate::request::Op;
use crate::text::squash;

/// Places that one refusal lists.
const MOST_PLACES: usize = 12;

pub(super) fn verdict<'a>(
    world: World<'a>,
    op: &Op,
    routed: &[FileId],
    winner: Option<Way<'a>>,
    rivals: &[(Way<'a>, Option<Ruling>)],
    ways: &[Way<'a>],
) -> Result<Way<'a>, Refusal> {
    let project = world.project;
    let text = quoted(&op.old);
    let refuse = |code, reason: String, sites: Vec<Site>| {
        Refusal::new(code, reason)
            .at(sites.into_iter().take(MOST_PLACES).map(|site| project.place(site)))
    };
    if let Some(way) = winner {
        return match way.finding {
            Finding::Unspellable(site) => Err(refuse(
                Code::Unspellable,
                format!("{} cannot be spelled in this message", quoted(&op.new)),
                vec![site],
            )),
            Finding::Garbled(site) => Err(refuse(
                Code::InvalidOp,
                format!("a second Save merged {text} with the texts beside it"),
                vec![site],
            )),
            _ if let Some(guess) = way.assumed.guess().filter(|_| op.chosen.is_none()) => {
                let others = rivals.iter().filter_map(|(rival, _)| rival.finding.origin());
                let sites = way.finding.origin().into_iter().chain(others).take(MOST_PLACES);
                Err(unconfirmed(op, guess).among(sites.map(|site| project.place(site))))
            }
            _ => unread_rival(world, op, routed, Some(&way)).map_or(Ok(way), Err),
        };
    }
    let tied: Vec<_> =
        rivals.iter().filter(|(_, ruling)| ruling.is_none()).map(|(way, _)| way).collect();
    let mut sites: Vec<_> = tied.iter().filter_map(|way| way.site()).collect();
    sites.sort_unstable();
    sites.dedup();
    if tied.iter().filter(|way| way.finding.origin().is_some()).count() > 1 {
        return Err(refuse(
            Code::Ambiguous,
            format!("{} places could render {text}", sites.len().max(2)),
            sites,
        ));
    } else if tied.iter().any(|way| way.finding == Finding::Other) {
        let reason = format!(
            "the source has another text at that place, and nothing confirms that {text} has moved"
        );
        return Err(refuse(Code::Ambiguous, reason, sites));
    } else if !tied.is_empty() {
        return Err(refuse(
            Code::Ambiguous,
            format!("{text} is in the source, but an unknown value could stand at that place too"),
            sites,
        ));
    } else if let Some(refusal) = unread_rival(world, op, routed, None) {
        return Err(refusal);
    }
    let computed = |way: &&Way| match way.finding {
        Finding::Computed(beside) => way.is_own || beside.is_some(),
        _ => false,
    };
    let best = ways
        .iter()
        .filter(computed)
        .reduce(|best, way| if way.trail.evidence > best.trail.evidence { way } else { best });
    Err(match best {
        Some(way) => refuse(
            Code::Computed,
            format!("the edited part of {text} is computed, or comes from outside the source"),
            way.site().into_iter().collect(),
        ),
        None => match look_alikes(project, op) {
            sites if sites.is_empty() => {
                refuse(Code::NotFound, format!("no source file renders {text}"), sites)
            }
            sites => refuse(
                Code::NotFound,
                format!("{text} is in the source, but does not reach that place on the page"),
                sites,
            ),
        },
    })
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
pub(crate) fn unconfirmed(op: &Op, assumption: Assumption) -> Refusal {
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
