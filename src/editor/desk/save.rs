//! One save of the overlay, as one entry.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::excerpt::Excerpt;
use super::verdict::{State, Verdict};
use super::{Desk, Problem};
use crate::editor::jobs::Browser;
use crate::editor::reason::{self, Reason};
use crate::editor::view::View;
use crate::editor::wishes::{self, Wish};
use crate::engine::Plan;
use crate::error::Error;
use crate::outcome::{Failure, Outcome, Place};
use crate::refusal::{Code, Refusal};
use crate::request::{Entry, Op, Request, Retranslation};
use crate::text::squash;
use crate::workflow::Author;

#[derive(Deserialize)]
pub(in crate::editor) struct Save {
    /// The page's name for this save, which becomes the entry's id.
    pub job: String,
    view: View,
    edits: Vec<Retyped>,
    chosen: Option<Place>,
}

#[derive(Deserialize)]
struct Retyped {
    /// Its index in the view.
    text: usize,
    new: String,
    #[serde(default)]
    translations: Vec<Retranslation>,
}

#[derive(Clone, Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub(in crate::editor) enum Progress {
    /// A trial waits for this look. The times are in milliseconds.
    Look {
        turn: u32,
        page: String,
        calm: u128,
        limit: u128,
    },
    Saved {
        files: Vec<String>,
        notes: Vec<String>,
    },
    /// Neither reading nor the page could choose among them.
    Twins {
        places: Vec<Excerpt>,
    },
    Refused {
        reason: Reason,
    },
}

impl Progress {
    pub fn fault(problem: Problem) -> Self {
        let why = reason::sentence(&problem.to_string());
        Self::Refused {
            reason: Reason {
                why,
                detail: String::new(),
                ..Reason::new(Code::Busy, "", Vec::new())
            },
        }
    }
}

impl Desk {
    pub fn save(&mut self, save: &Save, browser: Browser) -> Result<Progress, Problem> {
        let op = |edit: &Retyped| {
            let op = save.view.op(edit.text, &edit.new)?;
            Ok(Op { chosen: save.chosen.clone(), translations: edit.translations.clone(), ..op })
        };
        let ops = match save.edits.iter().map(op).collect::<Result<Vec<_>, Refusal>>() {
            Ok(ops) => ops,
            Err(refusal) => return Ok(Progress::Refused { reason: Reason::from(&refusal) }),
        };
        let json = wishes::as_entry(&save.job, &save.view.url, &ops);
        let entry = Entry { verbatim: Some(json.clone()), ..Entry::new(&save.job, ops) };
        let request = Request::of(vec![entry]);
        let (Outcome { mut failed, files, notes, .. }, verdict) =
            self.settle(save, &request, browser)?;
        let Some(mut reason) = failed.pop().map(Reason::from) else {
            wishes::withdraw(&self.root, &json)?;
            return Ok(Progress::Saved {
                files,
                notes: notes.iter().map(|it| reason::sentence(it)).collect(),
            });
        };
        if verdict.state == State::Twins && reason.is_left_open() {
            return Ok(Progress::Twins { places: verdict.places });
        }
        if verdict.state.needs_trial() {
            reason.after_trial();
        }
        wishes::keep(&self.root, Wish { entry: json, reason: reason.clone() })?;
        Ok(Progress::Refused { reason })
    }

    /// Writes the request, as a trial if the verdict on it calls for one.
    fn settle(
        &mut self,
        save: &Save,
        request: &Request,
        browser: Browser,
    ) -> Result<(Outcome, Verdict), Problem> {
        // Most saves need no verdict. But a check must not run twice, nor a fallback before a trial.
        if !self.has_fallback && !self.has_checks {
            let outcome = self.write(save, request, None)?;
            if outcome.failed.is_empty() {
                return Ok((outcome, Verdict::default()));
            }
        }
        let verdict = self.judge(request)?.into_iter().max_by_key(|verdict| verdict.state);
        let verdict = verdict.unwrap_or_default();
        Ok((self.write(save, request, verdict.state.needs_trial().then_some(browser))?, verdict))
    }

    /// With a `browser`, the write is a trial.
    fn write(
        &mut self,
        save: &Save,
        request: &Request,
        browser: Option<Browser>,
    ) -> Result<Outcome, Problem> {
        if browser.is_some() {
            self.own_writes.expect_trial(self.workflow.project()?);
        }
        let (root, own_writes) = (&self.root, &self.own_writes);
        let mut earlier = HashMap::new();
        let mut veto = |plan: &Plan, _: Author<'_>| {
            let files = plan.outcome.files.iter();
            earlier
                .extend(files.map(|file| (file.clone(), own_writes.changed_by_others(root, file))));
            let stale =
                save.has_twin(plan).then(|| own_writes.check(root, plan, save.view.time()).err());
            stale.flatten().map(|refusal| (save.job.clone(), refusal)).into_iter().collect()
        };
        let report = match browser {
            Some(browser) => self.workflow.run_confirmed(request, &mut veto, Box::new(browser)),
            None => self.workflow.run_with(request, &mut veto),
        };
        self.own_writes.end_trial(root);
        let outcome = match report {
            Ok(report) => report.outcome,
            // What was typed is kept, as after any other refusal.
            Err(error @ Error::NoPage(_)) => {
                let refusal = Refusal::new(Code::Unconfirmed, error.to_string());
                Outcome::new(
                    Vec::new(),
                    vec![Failure::new(&save.job, refusal)],
                    Vec::new(),
                    Vec::new(),
                )
            }
            Err(error) => return Err(error.into()),
        };
        for file in &outcome.files {
            self.own_writes.note(root, file, earlier.get(file).copied().flatten());
        }
        Ok(outcome)
    }
}

impl Save {
    /// Whether an edited text also stands elsewhere, on the page or in a file that would change.
    fn has_twin(&self, plan: &Plan) -> bool {
        self.edits.iter().any(|edit| {
            let words = squash(self.view.text(edit.text));
            let mut sources = plan.verified.changes().iter().map(|change| squash(&change.before));
            self.view.has_twin(edit.text)
                || sources.any(|source| source.matches(&words).count() > 1)
        })
    }
}
