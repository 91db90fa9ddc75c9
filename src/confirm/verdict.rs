//! Judges a write by what the pages show while it is on the disk.

use std::time::Instant;

use super::page::{Noise, Retyping, Slot, Snapshot, disturbance};
use super::watch::{Ending, Sign};
use super::{Case, Hearing, State};
use crate::commit::{Lock, Stop, Trial, Write};
use crate::error::Error;
use crate::refusal::{Code, Refusal, quoted};
use crate::rewrite::Verified;
use crate::text::squash;

/// Why a write does not stay.
enum Objection {
    /// These cases' places show what they showed before.
    Unchanged(Vec<usize>),
    /// The page shows the new texts, and differs in some other way too.
    Disturbed(String, Snapshot),
    Other(Refusal),
}

impl Hearing<'_> {
    /// Writes the changes of the entries `ids`, and hands the trial on if the pages confirm it.
    /// Without a trial, the pages have told something new and the entries must be planned again.
    pub fn try_out(
        &mut self,
        lock: &mut Lock,
        verified: &Verified,
        write: Write,
        ids: &[String],
    ) -> Result<Option<Trial>, Stop> {
        let is_watched = |case: &Case| {
            ids.contains(&case.entry)
                && !case.slots.is_empty()
                && matches!(case.state, State::Read | State::Placed(_))
        };
        let cases: Vec<_> =
            (0..self.cases.len()).filter(|case| is_watched(&self.cases[*case])).collect();
        self.check_time()?;
        self.watch.tell("waiting for the server to show the change".to_owned());
        let trial = lock.try_out(verified, write)?;
        let objection = match self.objection(&cases).transpose() {
            None => {
                self.is_page_behind &= cases.is_empty();
                return Ok(Some(trial));
            }
            Some(objection) => objection,
        };
        lock.take_back(trial)?;
        let objection = objection?;
        self.await_return()?;
        match objection {
            Objection::Unchanged(cases) => cases.into_iter().for_each(|case| self.reopen(case)),
            Objection::Disturbed(page, seen) => self.rule_out_noise(&cases, &page, &seen)?,
            Objection::Other(refusal) => return Err(refusal.into()),
        }
        Ok(None)
    }

    /// Takes back a trial that passed, and waits until the pages are as they were.
    pub fn take_back(&mut self, lock: &mut Lock, trial: Trial) -> Result<(), Error> {
        lock.take_back(trial)?;
        self.await_return()
    }

    /// Waits until every place shows its old text again. If it never does, the next trial says so.
    pub(super) fn await_return(&mut self) -> Result<(), Error> {
        self.watch.tell("waiting for the server to show the source as it was".to_owned());
        let seen: Vec<_> =
            (0..self.cases.len()).filter(|case| !self.cases[*case].slots.is_empty()).collect();
        let time = (Instant::now(), self.watch.wait());
        for page in self.pages_of(&seen) {
            let slots =
                || self.cases.iter().filter(|case| case.page == page).flat_map(|case| &case.slots);
            let judge = |snapshot: &Snapshot| {
                let is_back = slots()
                    .all(|slot| slot.line_in(snapshot).is_some_and(|line| line == slot.line));
                if is_back { Sign::Reached } else { Sign::Unchanged }
            };
            // An error page lasts until the server has noticed.
            while let Ending::Failure(_) = self.watch.follow(&page, time, judge)?
                && time.0.elapsed() < time.1
                && !self.watch.is_late()
            {}
        }
        self.is_page_behind = false;
        Ok(())
    }

    fn objection(&mut self, cases: &[usize]) -> Result<Option<Objection>, Error> {
        let time = (Instant::now(), self.watch.wait());
        let mut unchanged = Vec::new();
        for page in self.pages_of(cases) {
            let all = &self.cases;
            let here: Vec<_> =
                cases.iter().copied().filter(|case| all[*case].page == page).collect();
            let signs = |snapshot: &Snapshot| signs(all, &here, snapshot);
            let judge = |snapshot: &Snapshot| {
                let is_earlier_trial = !self.marks.take_from(&snapshot.words()).1.is_empty();
                let signs = signs(snapshot);
                let worst =
                    [Sign::Wrong, Sign::Unchanged].into_iter().find(|sign| signs.contains(sign));
                if is_earlier_trial { Sign::Unchanged } else { worst.unwrap_or(Sign::Reached) }
            };
            let (snapshot, sign) = match self.watch.follow(&page, time, judge)? {
                Ending::Page(snapshot, sign) => (snapshot, sign),
                Ending::Failure(why) => {
                    let refusal = Refusal::new(Code::Unverified, format!("with this edit, {why}"));
                    return Ok(Some(Objection::Other(refusal)));
                }
            };
            let having = |sign| {
                here.iter()
                    .zip(signs(&snapshot))
                    .filter(move |(_, own)| *own == sign)
                    .map(|(case, _)| *case)
            };
            if sign == Sign::Unchanged {
                let any: Vec<_> = having(Sign::Unchanged).collect();
                unchanged.extend(if any.is_empty() { here.clone() } else { any });
            } else if let Some(case) = having(Sign::Wrong).next() {
                return Ok(Some(Objection::Other(all[case].misses(&snapshot))));
            } else if let Some(seen) = self.disturbed(cases, &page, &snapshot)? {
                return Ok(Some(Objection::Disturbed(page, seen)));
            }
        }
        Ok((!unchanged.is_empty()).then_some(Objection::Unchanged(unchanged)))
    }

    /// A calm look at the page, if more than the retyped words has changed.
    fn disturbed(
        &mut self,
        cases: &[usize],
        page: &str,
        seen: &Snapshot,
    ) -> Result<Option<Snapshot>, Error> {
        let retypings = retypings(&self.cases, cases);
        let baseline = self.watch.baseline(page)?;
        if disturbance(&baseline.snapshot, seen, &[&baseline.noise], &retypings).is_none() {
            return Ok(None);
        }
        let (seen, noise): (_, Noise) = self.watch.look_twice(page)?;
        let baseline = self.watch.baseline(page)?;
        let is_disturbed =
            disturbance(&baseline.snapshot, &seen, &[&baseline.noise, &noise], &retypings)
                .is_some();
        Ok(is_disturbed.then_some(seen))
    }

    /// With the trial taken back: refuses it, unless the page has come to differ without it too.
    fn rule_out_noise(&mut self, cases: &[usize], page: &str, seen: &Snapshot) -> Result<(), Stop> {
        let retypings = retypings(&self.cases, cases);
        let baseline = if self.doubted.insert(page.to_owned()) {
            self.watch.settle(page)?
        } else {
            self.watch.baseline(page)?
        };
        let Some(effect) = disturbance(&baseline.snapshot, seen, &[&baseline.noise], &retypings)
        else {
            return Ok(());
        };
        let places = cases.iter().flat_map(|case| self.cases[*case].places());
        Err(Refusal::new(Code::Coupled, format!("on the page, this edit also {effect}"))
            .at(places)
            .into())
    }

    /// The place has not followed the write, so its text may come from elsewhere.
    fn reopen(&mut self, case: usize) {
        let case = &mut self.cases[case];
        let reason = format!(
            "the page still showed {} after {} s: the server may not follow this folder",
            quoted(&case.op.old),
            self.watch.wait().as_secs()
        );
        let refusal = Refusal::new(Code::Unverified, reason).at(case.places());
        case.state = if case.has_failed { State::Refused(refusal) } else { State::Open(refusal) };
        case.has_failed = true;
    }
}

impl Case {
    fn misses(&self, snapshot: &Snapshot) -> Refusal {
        let line = self
            .slots
            .first()
            .and_then(|slot| slot.line_in(snapshot))
            .filter(|line| !line.is_empty());
        let what = line.map_or("nothing".to_owned(), |line| quoted(&line));
        let reason = format!(
            "with this edit, the page shows {what} in the place of {}",
            quoted(&self.op.new)
        );
        Refusal::new(Code::Unverified, reason).at(self.places())
    }
}

/// What the page says of each of the cases `here`, which are all on it.
fn signs(all: &[Case], here: &[usize], snapshot: &Snapshot) -> Vec<Sign> {
    let cases = || here.iter().map(|case| &all[*case]);
    let retyped = || cases().flat_map(|case| case.slots.iter().map(|slot| (slot, &*case.op.new)));
    // Whether a space at a seam of the markup shows is the engine's business.
    let without_spaces = |text: &str| text.replace(char::is_whitespace, "");
    let sign = |case: &Case| {
        let new = squash(&case.op.new);
        let shows_new = |slot: &Slot| match slot.line_in(snapshot) {
            Some(line) => {
                line.contains(&new)
                    && without_spaces(&line) == without_spaces(&slot.line_after(retyped()))
            }
            None => new.is_empty(),
        };
        let shows_old = |slot: &Slot| slot.line_in(snapshot).is_some_and(|line| line == slot.line);
        if case.slots.iter().any(shows_new) {
            Sign::Reached
        } else if case.slots.iter().all(shows_old) {
            Sign::Unchanged
        } else {
            Sign::Wrong
        }
    };
    cases().map(sign).collect()
}

/// The texts of the entries on trial, with those of their ops that are on no page.
fn retypings<'c>(all: &'c [Case], cases: &[usize]) -> Vec<Retyping<'c>> {
    let is_on_trial = |case: &&Case| {
        case.slots.is_empty() || cases.iter().any(|own| all[*own].entry == case.entry)
    };
    all.iter()
        .filter(is_on_trial)
        .map(|case| Retyping { old: &case.op.old, new: &case.op.new })
        .collect()
}
