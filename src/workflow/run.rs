//! One request under the lock: plan, leave out what cannot be written, write, fall back.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use super::{Author, Report, Veto, plan};
use crate::checks::Gate;
use crate::commit::{Lock, Stop, Write};
use crate::confirm::Hearing;
use crate::engine::{self, Plan};
use crate::error::Error;
use crate::fallback::Fallback;
use crate::limits;
use crate::outcome::{Failure, Outcome};
use crate::project::Kept;
use crate::refusal::{Code, Refusal};
use crate::request::{Entry, Request};
use crate::rewrite::Verified;

/// One request on its way, under the lock.
pub(super) struct Run<'a, 'v> {
    pub request: &'a Request,
    pub project: &'a mut Kept,
    pub veto: &'a mut Veto<'v>,
    pub lock: Lock,
    pub gate: Option<Gate<'a>>,
    pub hearing: Option<Hearing<'a>>,
    pub tally: Tally,
}

#[derive(Default)]
pub(super) struct Tally {
    applied: Vec<String>,
    failed: HashMap<String, Failure>,
    vetoed: HashSet<String>,
    pub notes: Vec<String>,
    writes: Vec<Verified>,
}

impl Tally {
    fn refuse(&mut self, id: &str, refusal: Refusal) {
        self.failed.insert(id.to_owned(), Failure::new(id, refusal));
    }
}

impl Run<'_, '_> {
    /// Plans, and leaves entries out, until what remains is written.
    pub fn apply(&mut self) -> Result<(), Error> {
        let mut replans = 0;
        loop {
            let rest = self.request.only(|id| !self.tally.failed.contains_key(id));
            let replayed = self.lock.journal().replayed(self.lock.root(), &rest)?;
            let plan = plan(&rest, &replayed, |rest| self.plan(rest))?;
            let mut left_out = (self.veto)(&plan, Author::Engine);
            left_out.retain(|(id, _)| plan.outcome.applied_entry_ids.contains(id));
            self.tally.vetoed.extend(left_out.iter().map(|(id, _)| id.clone()));
            if left_out.is_empty() {
                let mut fresh = plan.outcome.applied_entry_ids.clone();
                fresh.retain(|id| !replayed.contains(id));
                let refusal = match self.write(&plan, &fresh) {
                    Ok(true) => return Ok(()),
                    Ok(false) => continue,
                    Err(Stop::Fault(error)) => return Err(error),
                    Err(Stop::Refused(refusal)) => refusal,
                };
                if refusal.code != Code::Changed {
                    left_out = self.culprits(&fresh, &refusal)?;
                }
                // A file that keeps changing, or a check that fails at random, must not loop.
                replans += usize::from(left_out.is_empty());
                if replans > limits::REPLANS {
                    left_out = fresh.into_iter().map(|id| (id, refusal.clone())).collect();
                }
                if left_out.is_empty() {
                    continue;
                }
            }
            // An entry refused beside its rival stays refused when the rival is left out.
            self.record_failures(&plan);
            left_out.into_iter().for_each(|(id, refusal)| self.tally.refuse(&id, refusal));
        }
    }

    fn plan(&mut self, request: &Request) -> Result<Plan, Error> {
        match &mut self.hearing {
            Some(hearing) => hearing.plan(&mut self.lock, self.project, request),
            None => engine::plan(self.project.fresh()?, request),
        }
    }

    /// Writes a plan whose changes are those of the entries `ids`, and tallies it. It is `false`,
    /// and nothing is written, where the page has shown that the plan must be made again.
    fn write(&mut self, plan: &Plan, ids: &[String]) -> Result<bool, Stop> {
        let Plan { outcome, verified, .. } = plan;
        if !verified.changes().is_empty() {
            let write = Write::of(self.request, ids);
            let lock = &mut self.lock;
            match (&mut self.hearing, &mut self.gate) {
                (None, None) => lock.commit(verified, write)?,
                (None, Some(gate)) => self.tally.notes.extend(gate.commit(lock, verified, &write)?),
                (Some(hearing), gate) => {
                    let trial = hearing.try_out(lock, verified, write.clone(), ids)?;
                    match (trial, gate) {
                        (None, _) => return Ok(false),
                        (Some(trial), None) => lock.keep(trial)?,
                        (Some(trial), Some(gate)) => {
                            hearing.take_back(lock, trial)?;
                            self.tally.notes.extend(gate.commit(lock, verified, &write)?);
                        }
                    }
                }
            }
            self.tally.writes.push(verified.clone());
        }
        self.tally.applied.extend_from_slice(&outcome.applied_entry_ids);
        self.tally.notes.extend_from_slice(&outcome.notes);
        self.record_failures(plan);
        Ok(true)
    }

    fn record_failures(&mut self, plan: &Plan) {
        let failures = plan.outcome.failed.iter();
        self.tally
            .failed
            .extend(failures.map(|failure| (failure.entry_id.clone(), failure.clone())));
    }

    /// Which of `ids`, refused together, are to blame. Halves are added to those found good, so
    /// that of two entries that fail only together, the first stays.
    fn culprits(
        &mut self,
        ids: &[String],
        refusal: &Refusal,
    ) -> Result<Vec<(String, Refusal)>, Error> {
        let mut good: HashSet<&str> = HashSet::new();
        let mut culprits = Vec::new();
        let mut parts = vec![(ids, Some(refusal.clone()))];
        while let Some((part, known)) = parts.pop() {
            let mut tried = good.clone();
            tried.extend(part.iter().map(String::as_str));
            match known.map_or_else(|| self.probe(&tried), |refusal| Err(refusal.into())) {
                Ok(()) => good = tried,
                Err(Stop::Fault(error)) => return Err(error),
                // A check that cannot judge the whole cannot judge a half.
                Err(Stop::Refused(refusal))
                    if part.len() < 2 || refusal.code == Code::Unchecked =>
                {
                    culprits.extend(part.iter().map(|id| (id.clone(), refusal.clone())));
                }
                Err(Stop::Refused(_)) => {
                    let (first, second) = part.split_at(part.len() / 2);
                    parts.extend([(second, None), (first, None)]);
                }
            }
        }
        Ok(culprits)
    }

    /// Says whether these entries could be written, and leaves nothing of them.
    fn probe(&mut self, ids: &HashSet<&str>) -> Result<(), Stop> {
        let request = self.request.only(|id| ids.contains(id));
        let plan = self.plan(&request)?;
        if let Some(hearing) = self.hearing.as_mut().filter(|_| !plan.verified.changes().is_empty())
        {
            let (lock, applied) = (&mut self.lock, &plan.outcome.applied_entry_ids);
            match hearing.try_out(lock, &plan.verified, Write::default(), applied)? {
                Some(trial) => hearing.take_back(lock, trial)?,
                None => return self.probe(ids),
            }
        }
        match &mut self.gate {
            _ if plan.verified.changes().is_empty() => Ok(()),
            Some(gate) => gate.probe(&mut self.lock, &plan.verified),
            None => Ok(self.lock.probe(&plan.verified)?),
        }
    }

    pub fn fall_back(&mut self, fallback: &Fallback<'_>, deadline: Option<Instant>) {
        let root = self.lock.root().to_owned();
        // Other edits cannot help where the file is read-only or the checks cannot run.
        let can_help = |failure: &&Failure| {
            !matches!(failure.code, Code::Unwritable | Code::Unchecked)
                && !self.tally.vetoed.contains(&failure.entry_id)
        };
        let failure = |entry: &Entry| self.tally.failed.get(&entry.id).filter(can_help).cloned();
        let entries = self.request.entries.iter();
        let failed: Vec<_> = entries.filter_map(|entry| Some((entry, failure(entry)?))).collect();
        let count = failed.len();
        for (number, (entry, mut failure)) in (1..).zip(failed) {
            let id = failure.entry_id.clone();
            // A program that hangs must leave time for the entries after this one.
            let spare = |end: Instant| end.saturating_duration_since(Instant::now()) / 2;
            let deadline = deadline.map(|end| if number < count { end - spare(end) } else { end });
            let write = |verified| self.write_fallback(&id, verified);
            if let Err(defeat) = fallback.apply(&root, entry, &failure, deadline, write) {
                failure.reason += &format!("; the fallback {defeat}");
                self.tally.failed.insert(id, failure);
            }
        }
    }

    fn write_fallback(&mut self, id: &str, verified: Verified) -> Result<(), Stop> {
        let ids = vec![id.to_owned()];
        let note = format!("the fallback wrote entry {id} in {}", verified.files().join(", "));
        let outcome = Outcome::new(ids.clone(), Vec::new(), verified.files(), vec![note]);
        let plan = Plan { outcome, read: verified.files(), verified };
        let author = Author::Fallback { applied: &self.tally.applied, writes: &self.tally.writes };
        if let Some((_, refusal)) = (self.veto)(&plan, author).into_iter().find(|(it, _)| it == id)
        {
            // No feedback: the edits may be right, and another attempt would bend them to the veto.
            self.tally.refuse(id, refusal);
            return Ok(());
        }
        self.write(&plan, &ids)?;
        self.tally.failed.remove(id);
        Ok(())
    }

    /// Entries are listed in the request's order.
    pub fn report(mut self) -> Report {
        let Tally { applied, mut failed, mut notes, writes, .. } = self.tally;
        let applied: HashSet<String> = applied.into_iter().collect();
        let ids = || self.request.ids();
        let applied = ids().filter(|&id| applied.contains(id)).map(str::to_owned).collect();
        let failed = ids().filter_map(|id| failed.remove(id)).collect();
        notes.append(&mut self.lock.notes);
        let mut seen = HashSet::new();
        notes.retain(|note| seen.insert(note.clone()));
        let files = writes.iter().flat_map(Verified::files).collect();
        Report { outcome: Outcome::new(applied, failed, files, notes), writes }
    }
}
