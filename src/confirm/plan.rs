//! Plans a request with the origins that the page has given.

use std::sync::Arc;

use super::candidate::{Candidate, Home, Source, changed_files};
use super::origin::Origin;
use super::{Case, State, finder, keys};
use crate::engine::{self, Plan, Traced};
use crate::eval::World;
use crate::ir::Literal;
use crate::locate::Change;
use crate::refusal::{Code, Refusal, quoted};
use crate::rewrite::{self, Reach, Rewrite, Share};
use crate::text::{Edit, splice};

/// Edits of values in files that copyback does not evaluate.
type Unread<'c> = Vec<(&'c Candidate, Vec<Edit>)>;

/// Like [`engine::settle`], but the page's verdict on an op replaces that of reading.
pub(super) fn settle<'a>(world: World<'a>, traced: &[Traced<'a>], cases: &[Case]) -> Plan {
    let cases: Vec<_> =
        cases.iter().filter(|case| traced.iter().any(|(id, _)| *id == case.entry)).collect();
    let is_placed = |case: &&Case| matches!(case.state, State::Placed(_));
    let sources = if cases.iter().any(is_placed) {
        finder::unread_sources(world.project)
    } else {
        Vec::new()
    };
    let mut verdicts: Vec<_> = cases.iter().map(|case| verdict(world, &sources, case)).collect();
    refuse_conflicts(&mut verdicts);

    let entry = |(id, ops): &'_ Traced<'a>| {
        let own =
            |index: usize| cases.iter().position(|case| case.entry == *id && case.index == index);
        (0..ops.len())
            .map(|index| own(index).and_then(|case| verdicts[case].as_ref()))
            .collect::<Vec<_>>()
    };
    let overruled: Vec<Vec<_>> = traced.iter().map(entry).collect();
    let mut plan = engine::settle_with(world, traced, |entry, op| {
        overruled[entry][op].map(|verdict| verdict.as_ref().map(|(rewrite, _)| rewrite))
    });

    let applied =
        cases.iter().zip(&verdicts).filter(|(case, _)| plan.outcome.is_applied(&case.entry));
    let (mut edited, mut shares) = (Vec::new(), Vec::new());
    for (case, verdict) in applied {
        for (candidate, edits) in verdict.iter().flatten().flat_map(|(_, unread)| unread) {
            let share = |edit| Share {
                entry: case.entry.clone(),
                path: candidate.source.path.clone(),
                edit,
            };
            shares.extend(candidate.spell(edits).into_iter().flatten().map(share));
            edited.push((*candidate, edits.clone()));
        }
    }
    plan.verified = plan.verified.with_trial_of(changed_files(edited).unwrap_or_default(), shares);
    plan.outcome.files = plan.verified.files();
    plan.read.extend(plan.verified.files());
    plan
}

type Verdict<'a, 'c> = Option<Result<(Rewrite<'a>, Unread<'c>), Refusal>>;

/// `None` where reading's verdict stands.
fn verdict<'a, 'c>(world: World<'a>, sources: &[Arc<Source>], case: &'c Case) -> Verdict<'a, 'c> {
    match &case.state {
        State::Read => None,
        State::Shown => Some(Ok(Default::default())),
        State::Open(refusal) | State::Refused(refusal) => Some(Err(refusal.clone())),
        State::Placed(origin) => Some(rewrite(world, sources, case, origin)),
    }
}

/// The page has said where the text comes from. It cannot say what else is done with it.
fn rewrite<'a, 'c>(
    world: World<'a>,
    sources: &[Arc<Source>],
    case: &Case,
    origin: &'c Origin,
) -> Result<(Rewrite<'a>, Unread<'c>), Refusal> {
    let places = || origin.candidates().map(Candidate::place);
    let lifted = origin.lifted().ok_or_else(|| unspellable(&origin.shares[0].0))?;
    if case.slots.iter().any(|slot| slot.is_submitted) {
        let reason = format!(
            "{} cannot change alone: it is also the value that its form submits",
            quoted(&case.op.old)
        );
        return Err(Refusal::new(Code::Coupled, reason).at(places()));
    }
    let (mut whole, mut unread) = (Rewrite::default(), Vec::new());
    for (candidate, edits) in lifted {
        let Some(literal) = literal_of(world, candidate) else {
            keys::audit(world.project, sources, candidate)?;
            unread.push((candidate, edits));
            continue;
        };
        let is_markup = candidate.is_markup() || candidate.is_html;
        let change =
            Change { literal, extent: candidate.part.clone(), edits, is_markup, shown_by: None };
        for own in rewrite::rewrites_in_place(world, &[change]) {
            let own = own?;
            if own.reach != Reach::Shown {
                keys::audit(world.project, sources, candidate)?;
            }
            whole.writes.extend(own.writes);
            whole.notes.extend(own.notes);
        }
    }
    changed_files(unread.clone()).map_err(unspellable)?;
    let places: Vec<_> = places().map(|place| place.to_string()).collect();
    whole.notes.push(format!(
        "the page showed that {} comes from {}",
        quoted(&case.op.old),
        places.join(" and ")
    ));
    Ok((whole, unread))
}

fn literal_of<'a>(world: World<'a>, candidate: &Candidate) -> Option<&'a Literal> {
    let Home::Literal { range, .. } = &candidate.home else { return None };
    let mut found = None;
    world.module(world.project.find(&candidate.source.path)?)?.each_literal(&mut |literal| {
        found = found.or((literal.site.range() == *range).then_some(literal));
    });
    found
}

/// The engine does the same for the files that it evaluates.
fn refuse_conflicts<'c>(verdicts: &mut [Verdict<'_, 'c>]) {
    let mut edited = Vec::new();
    for (index, verdict) in verdicts.iter().enumerate() {
        let unread = verdict.iter().flatten().flat_map(|(_, unread)| unread);
        edited.extend(
            unread.map(|(candidate, edits)| (index, *candidate, splice(&candidate.value, edits))),
        );
    }
    for (index, candidate, own) in &edited {
        if let Some((.., other)) =
            edited.iter().find(|(_, it, other)| it.is_same(candidate) && other != own)
        {
            let reason = format!(
                "one text in the source cannot become both {} and {}",
                quoted(own),
                quoted(other)
            );
            verdicts[*index] =
                Some(Err(Refusal::new(Code::Conflict, reason).at([candidate.place()])));
        }
    }
    // Edits that are each fine alone can still join into code.
    let together = |verdicts: &[Verdict<'_, 'c>]| {
        changed_files(
            verdicts.iter().flatten().flatten().flat_map(|(_, unread)| unread.clone()).collect(),
        )
    };
    while let Err(spoiled) = together(verdicts) {
        for (index, ..) in edited.iter().filter(|(_, it, _)| it.source.path == spoiled.source.path)
        {
            verdicts[*index] = Some(Err(unspellable(spoiled)));
        }
    }
}

pub(super) fn unspellable(candidate: &Candidate) -> Refusal {
    let reason =
        format!("the new text cannot be spelled in the place of {}", quoted(&candidate.words));
    Refusal::new(Code::Unspellable, reason).at([candidate.place()])
}
