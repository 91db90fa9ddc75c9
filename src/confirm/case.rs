//! The ops that the page has a say in, and how far each has come.

use std::cell::LazyCell;

use super::candidate::Candidate;
use super::origin::Origin;
use super::page::Slot;
use super::{finder, look};
use crate::engine::{Trace, Traced};
use crate::lower::Language;
use crate::outcome::Place;
use crate::project::Project;
use crate::refusal::{Code, Refusal, quoted};
use crate::request::Op;
use crate::rewrite::Rewrite;
use crate::text::Dialect;

pub(super) struct Case {
    /// Its entry's id, and its place there.
    pub entry: String,
    pub index: usize,
    pub op: Op,
    pub page: String,
    /// Empty if a freshly loaded page does not show the text.
    pub slots: Vec<Slot>,
    pub state: State,
    /// Where reading would write.
    read_at: Vec<Place>,
    /// Whether a write for it has left its place unchanged.
    pub has_failed: bool,
}

pub(super) enum State {
    /// Reading's verdict stands, whichever it is.
    Read,
    /// The origin is yet to be searched for. Until then, this is the verdict.
    Open(Refusal),
    Placed(Origin),
    /// The place shows the new text already.
    Shown,
    Refused(Refusal),
}

impl Case {
    pub fn places(&self) -> Vec<Place> {
        match &self.state {
            State::Placed(origin) => origin.candidates().map(Candidate::place).collect(),
            _ => self.read_at.clone(),
        }
    }

    /// Whether reading has found an origin that the page has not disproved.
    pub fn is_read(&self) -> bool {
        !self.read_at.is_empty() && !self.has_failed
    }
}

/// A case for each op that has none yet, unless nothing would be written for it either way.
pub(super) fn open_for(
    project: &Project,
    traced: &[Traced<'_>],
    known: &[Case],
    home: &str,
) -> Vec<Case> {
    let unread = LazyCell::new(|| finder::unread_sources(project));
    // `dist/index.html` shows a change to itself, until `src/index.pug` is built again.
    let doubt = |op: &Op, rewrite: &Rewrite<'_>| {
        let mut languages = rewrite.writes.iter().map(|it| project.language(it.site().file));
        if languages.any(|language| language != Language::Markup(Dialect::Html)) {
            return None;
        }
        let place = finder::in_templates(&unread, op).all().next()?.place();
        let reason = format!("{} may be built from {place}", quoted(&op.old));
        Some(Refusal::new(Code::Generated, reason))
    };
    let is_lost = |trace: &Trace| {
        trace.found.is_none() || trace.rewrite.as_ref().is_err_and(|it| !is_open(it.code))
    };
    let mut cases = Vec::new();
    for (id, traces) in traced.iter().filter(|(_, traces)| !traces.iter().any(is_lost)) {
        for (index, trace) in traces.iter().enumerate() {
            let Some((op, _)) = trace.found else { continue };
            let (state, read_at) = match &trace.rewrite {
                _ if known.iter().any(|case| case.entry == *id && case.index == index) => continue,
                Ok(rewrite) if rewrite.writes.is_empty() => continue,
                Ok(rewrite) => (
                    doubt(op, rewrite).map_or(State::Read, State::Open),
                    rewrite.writes.iter().map(|it| project.place(it.site())).collect(),
                ),
                Err(refusal) => (State::Open(refusal.clone()), Vec::new()),
            };
            cases.push(Case {
                entry: (*id).to_owned(),
                index,
                op: op.clone(),
                page: op.page.as_deref().map_or_else(|| home.to_owned(), look::page_of),
                slots: Vec::new(),
                state,
                read_at,
                has_failed: false,
            });
        }
    }
    cases
}

/// Whether the page can say more than reading has. It cannot see a hidden use of a text.
pub(super) fn is_open(code: Code) -> bool {
    matches!(
        code,
        Code::Unconfirmed
            | Code::Ambiguous
            | Code::NotFound
            | Code::Computed
            | Code::Generated
            | Code::Unreadable
            | Code::Limit
    )
}

/// A refusal that the page has been asked about, which no longer advises to ask it.
pub(super) fn settled(refusal: Refusal) -> Refusal {
    match refusal.code {
        Code::Unconfirmed => Refusal::new(Code::NotFound, refusal.reason).at(refusal.places),
        _ => refusal,
    }
}
