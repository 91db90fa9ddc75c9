//! One save of the overlay, as one entry.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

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
use crate::request::{Entry, Op, Request};
use crate::text::squash;
use crate::workflow::Author;

/// Lines that are shown on each side of a twin.
const CONTEXT: usize = 2;
/// Characters that are shown of each of them.
const LINE_CHARS: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::editor) struct Save {
    /// The page's name for this save, which becomes the entry's id.
    pub job: String,
    view: View,
    edits: Vec<Retyped>,
    chosen: Option<Place>,
    /// Whether the page is to tell twins apart, and not the person.
    #[serde(default)]
    try_twins: bool,
}

#[derive(Deserialize)]
struct Retyped {
    /// Its index in the view.
    text: usize,
    new: String,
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
    Twins {
        places: Vec<Excerpt>,
    },
    Refused {
        reason: Reason,
    },
}

#[derive(Clone, Serialize)]
pub(in crate::editor) struct Excerpt {
    #[serde(flatten)]
    place: Place,
    /// The number of the first line.
    first: usize,
    lines: Vec<String>,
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
            Ok(Op { chosen: save.chosen.clone(), ..op })
        };
        let ops = match save.edits.iter().map(op).collect::<Result<Vec<_>, Refusal>>() {
            Ok(ops) => ops,
            Err(refusal) => return Ok(Progress::Refused { reason: Reason::from(&refusal) }),
        };
        let json = wishes::as_entry(&save.job, &save.view.url, &ops);
        let entry = Entry { verbatim: Some(json.clone()), ..Entry::new(&save.job, ops) };
        let request = Request::of(vec![entry]);
        let mut browser = Some(browser);
        match self.judge(&request)?.into_iter().max_by_key(|verdict| verdict.state) {
            Some(Verdict { state: State::Twins, reason: Some(reason), .. }) if !save.try_twins => {
                return Ok(Progress::Twins { places: self.excerpts(reason.places)? });
            }
            Some(Verdict { state: State::Twins | State::Trial, .. }) => {}
            _ => browser = None,
        }
        let is_trial = browser.is_some();
        let Outcome { mut failed, files, notes, .. } = self.write(save, &request, browser)?;

        let Some(mut reason) = failed.pop().map(Reason::from) else {
            wishes::withdraw(&self.root, &json)?;
            return Ok(Progress::Saved {
                files,
                notes: notes.iter().map(|it| reason::sentence(it)).collect(),
            });
        };
        if reason.is_about_twins() && save.chosen.is_none() {
            return Ok(Progress::Twins { places: self.excerpts(reason.places)? });
        }
        if is_trial {
            reason.after_trial();
        }
        wishes::keep(&self.root, Wish { entry: json, reason: reason.clone() })?;
        Ok(Progress::Refused { reason })
    }

    /// With a `browser`, the write is a trial.
    fn write(
        &mut self,
        save: &Save,
        request: &Request,
        browser: Option<Browser>,
    ) -> Result<Outcome, Problem> {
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

    fn excerpts(&mut self, places: Vec<Place>) -> Result<Vec<Excerpt>, Problem> {
        let project = self.workflow.project()?;
        let excerpt = |place: Place| {
            let text = project.find(&place.file).and_then(|file| project.text(file).ok());
            let first = place.line.saturating_sub(CONTEXT).max(1);
            let lines = text.unwrap_or_default().lines().take(place.line + CONTEXT).skip(first - 1);
            let lines = lines.map(|line| line.chars().take(LINE_CHARS).collect()).collect();
            Excerpt { place, first, lines }
        };
        Ok(places.into_iter().map(excerpt).collect())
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
