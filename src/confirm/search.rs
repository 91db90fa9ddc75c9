//! Lets the page say which candidates a text is made of, and how its new words must be spelled.

use std::time::{Duration, Instant};

use super::candidate::{Candidate, changed_files};
use super::case::settled;
use super::finder::Candidates;
use super::origin::Origin;
use super::page::{Slot, Snapshot};
use super::watch::{Ending, Sign};
use super::{Hearing, State};
use crate::commit::{Lock, Stop, Target, Write};
use crate::error::Error;
use crate::limits;
use crate::refusal::{Code, Refusal, quoted};
use crate::rewrite::Verified;
use crate::text::{Edit, squash};

/// Once a server has shown a trial, the next ones get this many times as long, within the wait.
const PACE_FACTOR: u32 = 3;
const LEAST_WAIT: Duration = Duration::from_secs(5);

/// An op that reading left open, by its place among the hearing's cases.
pub(super) struct Question {
    pub case: usize,
    pub candidates: Candidates,
    /// What stands unless the page says better.
    pub refusal: Refusal,
}

/// Candidates that are marked together, for the sake of these questions.
struct Round {
    questions: Vec<usize>,
    candidates: Vec<Candidate>,
}

/// What a trial with marks made of a page.
struct Marked {
    page: String,
    /// `None` after an error page, or none at all.
    snapshot: Option<Snapshot>,
}

/// What the marks say of one text.
enum Answer {
    Found(Origin),
    /// The selector fits several places, with different origins.
    Several,
    /// None of the candidates makes the changed words.
    Elsewhere,
    /// The marks have taken the text off the page.
    Upset,
}

impl Hearing<'_> {
    /// Leaves each question's case placed or refused, and nothing on the disk.
    pub(super) fn search(
        &mut self,
        lock: &mut Lock,
        mut questions: Vec<Question>,
    ) -> Result<(), Error> {
        let mut rounds = vec![
            round(&questions, |candidates| &candidates.partial),
            round(&questions, |candidates| &candidates.whole),
        ];
        let mut remarks = vec!["no change there showed".to_owned(); questions.len()];
        while let Some(Round { questions: mut asked, candidates }) = rounds.pop() {
            let has_candidate = |question: &Question| {
                question.candidates.all().any(|own| candidates.iter().any(|it| it.is_same(own)))
            };
            asked.retain(|index| {
                self.is_open(questions[*index].case) && has_candidate(&questions[*index])
            });
            if asked.is_empty() {
                continue;
            }
            let cases: Vec<_> = asked.iter().map(|index| questions[*index].case).collect();
            let answers = match self.ask(lock, &cases, &candidates) {
                Ok(answers) => answers,
                Err(Stop::Fault(error)) => return Err(error),
                // The search starts again from the files as they are now.
                Err(Stop::Refused(refusal)) if refusal.code == Code::Changed => return Ok(()),
                Err(Stop::Refused(refusal)) => {
                    asked.iter().for_each(|index| remarks[*index].clone_from(&refusal.reason));
                    continue;
                }
            };
            let mut upset = Vec::new();
            for (index, answer) in asked.into_iter().zip(answers) {
                let Question { case, refusal, .. } = &mut questions[index];
                match (answer, candidates.as_slice()) {
                    (Answer::Found(origin), _) => self.place(lock, *case, &origin)?,
                    (Answer::Several, _) => {
                        let reason = format!(
                            "the page shows {} in several places",
                            quoted(&self.cases[*case].op.old)
                        );
                        let places =
                            candidates.iter().map(Candidate::place).take(limits::PLACES_TRIED);
                        self.cases[*case].state =
                            State::Refused(Refusal::new(Code::Ambiguous, reason).at(places));
                    }
                    (Answer::Elsewhere, _) => {}
                    (Answer::Upset, [only]) => {
                        remarks[index] =
                            format!("a change at {} took the text off the page", only.place());
                        refusal.places.push(only.place());
                    }
                    (Answer::Upset, _) => upset.push(index),
                }
            }
            if !upset.is_empty() {
                let halves = candidates.chunks(candidates.len().div_ceil(2)).rev();
                rounds.extend(
                    halves
                        .map(|half| Round { questions: upset.clone(), candidates: half.to_vec() }),
                );
            }
        }
        for (question, remark) in questions.into_iter().zip(remarks) {
            let case = question.case;
            if !self.is_open(case) {
                continue;
            }
            self.cases[case].state = if self.cases[case].is_read() {
                self.notes.push(format!("{}, but {remark}", question.refusal.reason));
                State::Read
            } else {
                State::Refused(question.unanswered(&remark))
            };
        }
        Ok(())
    }

    /// Takes `origin` for the case's, in the spelling that the page shows as it was typed.
    pub(super) fn place(
        &mut self,
        lock: &mut Lock,
        case: usize,
        origin: &Origin,
    ) -> Result<(), Error> {
        let mut spellings = origin.spellings();
        let is_in_doubt = spellings.len() > 1;
        spellings.reverse();
        while let Some(spelling) = spellings.pop() {
            match if is_in_doubt { self.rehearse(lock, case, &spelling) } else { Ok(true) } {
                Ok(true) => {
                    self.cases[case].state = State::Placed(spelling);
                    return Ok(());
                }
                Err(Stop::Fault(error)) => return Err(error),
                Err(Stop::Refused(refusal)) if refusal.code == Code::Changed => return Ok(()),
                Err(Stop::Refused(refusal)) if refusal.code != Code::Unspellable => {
                    self.cases[case].state = State::Refused(refusal);
                    return Ok(());
                }
                _ => {}
            }
        }
        let reason = format!(
            "no spelling of {} there shows on the page as it was typed",
            quoted(&self.cases[case].op.new)
        );
        let refusal =
            Refusal::new(Code::Unspellable, reason).at(origin.candidates().map(Candidate::place));
        self.cases[case].state = State::Refused(refusal);
        Ok(())
    }

    /// Marks all of `candidates` in one trial.
    fn ask(
        &mut self,
        lock: &mut Lock,
        cases: &[usize],
        candidates: &[Candidate],
    ) -> Result<Vec<Answer>, Stop> {
        let first = self.marks.reserve(candidates.len());
        let mut edited = Vec::new();
        for (number, candidate) in (first..).zip(candidates) {
            let end = candidate.words.len();
            let mark = candidate
                .lift(&[Edit::new(end..end, self.marks.spell(number))], Default::default());
            let can_be_marked = |mark: &Vec<Edit>| {
                candidate.spell(mark).is_some()
                    && Target::writable(lock.root(), &candidate.source.path).is_ok()
            };
            edited.extend(mark.filter(can_be_marked).map(|mark| (candidate, mark)));
        }
        self.watch.tell(format!("trying {} places in the source", edited.len()));
        let pages = self.try_marks(lock, cases, edited, first)?;
        let answer = |case: &usize| {
            let case = &self.cases[*case];
            let snapshot =
                pages.iter().find(|it| it.page == case.page).and_then(|it| it.snapshot.as_ref());
            let mut origins = Vec::new();
            for slot in &case.slots {
                let Some(marks) = snapshot.and_then(|snapshot| self.marks_at(slot, snapshot))
                else {
                    return Answer::Upset;
                };
                let own = |(number, at): (usize, usize)| {
                    Some((
                        candidates.get(number.checked_sub(first)?)?,
                        at.checked_sub(slot.range.start)?,
                    ))
                };
                origins.push(Origin::of(
                    &case.op,
                    &marks.into_iter().filter_map(own).collect::<Vec<_>>(),
                ));
            }
            let Some(origin) = origins.iter().flatten().next() else { return Answer::Elsewhere };
            let is_only =
                origins.iter().all(|other| other.as_ref().is_some_and(|it| it.is_same(origin)));
            if is_only { Answer::Found(origin.clone()) } else { Answer::Several }
        };
        Ok(cases.iter().map(answer).collect())
    }

    /// Whether the new text's signs reach the page as they are. Its letters are left out, so that
    /// it is no code even where the program takes the string for HTML or a template.
    fn rehearse(&mut self, lock: &mut Lock, case: usize, origin: &Origin) -> Result<bool, Stop> {
        let number = self.marks.reserve(1);
        let mut inert = origin.clone();
        for edit in inert.shares.iter_mut().flat_map(|(_, edits)| edits) {
            edit.text = edit.text.replace(char::is_alphanumeric, "q");
        }
        if let Some((candidate, edits)) = inert.shares.last_mut() {
            let end = candidate.words.len();
            edits.push(Edit::new(end..end, self.marks.spell(number)));
        }
        self.watch.tell("trying how the new text must be spelled".to_owned());
        let pages = self.try_marks(lock, &[case], inert.lifted().unwrap_or_default(), number)?;
        let signs = |text: &str| {
            text.replace(|char: char| char.is_alphanumeric() || char.is_whitespace(), "")
        };
        let case = &self.cases[case];
        let shows_signs = |slot: &Slot| {
            let line = pages
                .first()
                .and_then(|it| slot.line_in(it.snapshot.as_ref()?))
                .unwrap_or_default();
            let (line, marks) = self.marks.take_from(&line);
            let wanted = slot.line_after([(slot, &*case.op.new)].into_iter());
            marks.iter().any(|(own, _)| *own == number) && signs(&line) == signs(&wanted)
        };
        Ok(case.slots.iter().any(shows_signs))
    }

    /// Writes edits that hold the marks from `first` on, looks at the cases' pages, and takes the
    /// edits back.
    fn try_marks(
        &mut self,
        lock: &mut Lock,
        cases: &[usize],
        edited: Vec<(&Candidate, Vec<Edit>)>,
        first: usize,
    ) -> Result<Vec<Marked>, Stop> {
        self.count_trial()?;
        let changes = changed_files(edited).map_err(super::plan::unspellable)?;
        if changes.is_empty() {
            return Err(Refusal::new(Code::Unwritable, "none of them can be written").into());
        }
        let trial = lock
            .try_out(&Verified::default().with_trial_of(changes, Vec::new()), Write::default())?;
        let pages = self.await_marks(cases, first);
        lock.take_back(trial)?;
        let pages = pages?;
        self.is_page_behind = true;
        // Marks tell which trial they are of. An error page does not.
        let is_upset = |case: &usize| {
            let case = &self.cases[*case];
            let snapshot =
                pages.iter().find(|it| it.page == case.page).and_then(|it| it.snapshot.as_ref());
            snapshot.is_none_or(|snapshot| {
                case.slots.iter().any(|slot| {
                    slot.line_in(snapshot).is_none_or(|line| {
                        line != slot.line && self.marks.take_from(&line).1.is_empty()
                    })
                })
            })
        };
        if cases.iter().any(is_upset) {
            self.await_return()?;
        }
        Ok(pages)
    }

    fn await_marks(&mut self, cases: &[usize], first: usize) -> Result<Vec<Marked>, Error> {
        let start = Instant::now();
        let wait = self.watch.wait();
        let wait = self.pace.map_or(wait, |pace| (pace * PACE_FACTOR).max(LEAST_WAIT).min(wait));
        let mut pages = Vec::new();
        for page in self.pages_of(cases) {
            let here =
                || cases.iter().map(|case| &self.cases[*case]).filter(|case| case.page == page);
            let numbers =
                |text: &str| self.marks.take_from(text).1.into_iter().map(|(number, _)| number);
            let judge = |snapshot: &Snapshot| {
                let is_marked = |slot: &Slot| {
                    slot.line_in(snapshot).is_some_and(|line| numbers(&line).any(|it| it >= first))
                };
                let is_unchanged =
                    |slot: &Slot| slot.line_in(snapshot).is_some_and(|line| line == slot.line);
                let newest = numbers(&snapshot.words()).max();
                if here().all(|case| case.slots.iter().all(is_marked)) {
                    Sign::Reached
                } else if newest
                    .map_or(here().all(|case| case.slots.iter().all(is_unchanged)), |it| it < first)
                {
                    Sign::Unchanged
                } else {
                    Sign::Wrong
                }
            };
            let (snapshot, sign) = match self.watch.follow(&page, (start, wait), judge)? {
                Ending::Page(snapshot, sign) => (Some(snapshot), sign),
                Ending::Failure(_) => (None, Sign::Wrong),
            };
            if sign != Sign::Unchanged {
                self.pace = self.pace.max(Some(start.elapsed()));
            }
            pages.push(Marked { page, snapshot });
        }
        Ok(pages)
    }

    /// The marks in the slot's line, unless it reads differently even without them.
    fn marks_at(&self, slot: &Slot, snapshot: &Snapshot) -> Option<Vec<(usize, usize)>> {
        let (line, marks) = self.marks.take_from(&slot.line_in(snapshot)?);
        (squash(&line) == slot.line).then_some(marks)
    }

    fn is_open(&self, case: usize) -> bool {
        matches!(self.cases[case].state, State::Open(_))
    }
}

impl Question {
    /// Reading's refusal, with what the page had to say.
    fn unanswered(self, remark: &str) -> Refusal {
        let Self { candidates, refusal, .. } = self;
        let places = candidates.all().map(Candidate::place).take(limits::PLACES_TRIED);
        let reason = format!(
            "{}; the places that hold its words were tried on the page, and {remark}",
            refusal.reason
        );
        settled(Refusal::new(refusal.code, reason).at(refusal.places.into_iter().chain(places)))
    }
}

/// One kind of candidate of all questions, each once.
fn round(questions: &[Question], kind: fn(&Candidates) -> &Vec<Candidate>) -> Round {
    let mut candidates: Vec<Candidate> = Vec::new();
    for candidate in questions.iter().flat_map(|question| kind(&question.candidates)) {
        if !candidate.is_number() && candidates.iter().all(|known| !known.is_same(candidate)) {
            candidates.push(candidate.clone());
        }
    }
    candidates.truncate(limits::MARKS);
    let asked =
        (0..questions.len()).filter(|index| !kind(&questions[*index].candidates).is_empty());
    Round { questions: asked.collect(), candidates }
}
