//! Whether a text can be edited, found by tracing a small edit of it that is never written.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::excerpt::Excerpt;
use super::{Desk, Problem};
use crate::commit::Target;
use crate::confirm::Prospects;
use crate::editor::reason::Reason;
use crate::editor::view::View;
use crate::engine::{self, Trace};
use crate::eval::World;
use crate::limits;
use crate::outcome::Place;
use crate::project::Project;
use crate::refusal::{Code, Refusal};
use crate::request::{Entry, Op, Request};
use crate::rewrite::{Languages, Rewrite};
use crate::survey;

/// Texts that are traced together, and so share the limit on memory.
const AT_ONCE: usize = 256;
/// How many words of a text are tried, where the longest is computed.
const WORDS_TRIED: usize = 6;

#[derive(Default, Serialize)]
pub(in crate::editor) struct Verdict {
    pub(super) state: State,
    place: Option<Place>,
    /// What else will change.
    effects: Vec<String>,
    languages: Languages,
    /// The twins to choose among.
    pub(super) places: Vec<Excerpt>,
    pub(super) reason: Option<Reason>,
}

/// From the most open to the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    #[default]
    Editable,
    /// Only the page can settle where it comes from.
    Trial,
    /// Several places could show it. The person chooses one, or leaves that to the page.
    Twins,
    Locked,
}

impl State {
    pub fn needs_trial(self) -> bool {
        matches!(self, Self::Trial | Self::Twins)
    }
}

impl Desk {
    /// A verdict for each of the view's `texts`.
    pub fn verdicts(&mut self, view: &View, texts: &[usize]) -> Result<Vec<Verdict>, Problem> {
        if texts.len() > limits::PAGE_TEXTS {
            return Err(Problem::Refused(format!("The limit is {} texts.", limits::PAGE_TEXTS)));
        }
        let mut verdicts = Vec::new();
        for texts in texts.chunks(AT_ONCE) {
            let probes = texts.iter().map(|&text| (text, survey::retyped(view.text(text))));
            verdicts.extend(self.probe(view, probes)?);
        }
        for (verdict, &text) in verdicts.iter_mut().zip(texts) {
            let code = verdict.reason.as_ref().map(|reason| reason.code);
            // In "Welcome back, Maximilian" the longest word is computed, and the others are not.
            if code == Some(Code::Computed) {
                let probes = other_edits(view.text(text)).map(|new| (text, new));
                if let Some(open) =
                    self.probe(view, probes)?.into_iter().find(|it| it.reason.is_none())
                {
                    *verdict = open;
                    verdict
                        .effects
                        .push("Part of this text is worked out by the site, and must stay.".into());
                }
            }
            if verdict.state == State::Locked && self.has_fallback {
                verdict.state = State::Editable;
                verdict
                    .effects
                    .push("This edit goes to the fallback, and may take a while.".into());
            }
        }
        Ok(verdicts)
    }

    fn probe(
        &mut self,
        view: &View,
        probes: impl Iterator<Item = (usize, String)>,
    ) -> Result<Vec<Verdict>, Problem> {
        let (mut entries, mut verdicts) = (Vec::new(), Vec::new());
        for (text, new) in probes {
            match view.op(text, &new) {
                Ok(op) => {
                    entries.push(Entry::new(&verdicts.len().to_string(), vec![op]));
                    verdicts.push(None);
                }
                Err(refusal) => verdicts.push(Some(Verdict::locked(&refusal))),
            }
        }
        let mut traced = self.judge(&Request::of(entries))?.into_iter();
        Ok(verdicts.into_iter().filter_map(|verdict| verdict.or_else(|| traced.next())).collect())
    }

    /// A verdict for each op of `request`.
    pub(super) fn judge(&mut self, request: &Request) -> Result<Vec<Verdict>, Problem> {
        Ok(engine::trace(self.workflow.project()?, request, |world, entries| {
            let mut judge = Judge::default();
            let traces = entries.iter().flat_map(|(_, ops)| ops);
            traces.map(|trace| judge.verdict(world, trace)).collect()
        })?)
    }
}

/// What the verdicts of one request share.
#[derive(Default)]
struct Judge {
    prospects: Prospects,
    /// Why each file cannot be written, if so.
    unwritable: HashMap<String, Option<Refusal>>,
}

impl Judge {
    fn verdict<'a>(&mut self, world: World<'a>, trace: &Trace<'a>) -> Verdict {
        let project = world.project;
        let rewrite = match (&trace.rewrite, &trace.found) {
            (Ok(rewrite), _) => rewrite,
            (Err(refusal), Some((op, _))) => return self.unsettled(project, op, refusal),
            (Err(refusal), None) => return Verdict::locked(refusal),
        };
        let places: Vec<_> =
            rewrite.writes.iter().map(|write| project.place(write.site())).collect();
        for Place { file, .. } in &places {
            let ask = || Target::writable(project.root(), file).err();
            if let Some(refusal) = self.unwritable.entry(file.clone()).or_insert_with(ask) {
                return Verdict::locked(refusal);
            }
        }
        let place = places.into_iter().next();
        let found = trace.found.as_ref();
        let languages = found
            .and_then(|(op, inquiry)| {
                Some(Languages::of(world, op, inquiry.verdict.as_ref().ok()?))
            })
            .unwrap_or_default();
        Verdict { place, effects: effects(project, rewrite), languages, ..Verdict::default() }
    }

    fn unsettled(&self, project: &Project, op: &Op, refusal: &Refusal) -> Verdict {
        let locked = Verdict::locked(refusal);
        if op.chosen.is_some() {
            return locked;
        } else if locked.reason.as_ref().is_some_and(Reason::is_about_twins) {
            let places = Excerpt::all(project, &refusal.places);
            return Verdict { state: State::Twins, places, ..locked };
        }
        match &self.prospects.of(project, op, refusal)[..] {
            [] => locked,
            [only] => Verdict { state: State::Trial, place: Some(only.clone()), ..locked },
            _ => Verdict { state: State::Trial, ..locked },
        }
    }
}

impl Verdict {
    fn locked(refusal: &Refusal) -> Self {
        Self { state: State::Locked, reason: Some(refusal.into()), ..Self::default() }
    }
}

fn effects(project: &Project, rewrite: &Rewrite) -> Vec<String> {
    let files: BTreeSet<_> = rewrite.renamed.iter().map(|site| project.path(site.file)).collect();
    let mut effects: Vec<_> = files.iter().map(|file| format!("Renames a key in {file}")).collect();
    match &rewrite.also_at[..] {
        [] => {}
        [place] => effects.push(format!("Also shown in 1 other place: {place}")),
        places => effects.push(format!("Also shown in {} other places", places.len())),
    }
    if rewrite.is_repeated {
        effects.push("Shown more than once, and each will change".into());
    }
    effects
}

/// `text` with a letter more at the end of one word, for each of its first and last words.
fn other_edits(text: &str) -> impl Iterator<Item = String> {
    let is_word_end = |&(at, char): &(usize, char)| {
        char.is_alphabetic() && !text[at + char.len_utf8()..].starts_with(char::is_alphabetic)
    };
    let mut ends: Vec<_> = text.char_indices().filter(is_word_end).collect();
    if ends.len() > WORDS_TRIED {
        ends.drain(WORDS_TRIED / 2..ends.len() - WORDS_TRIED / 2);
    }
    ends.into_iter().map(|(at, char)| format!("{}{char}{}", &text[..at], &text[at..]))
}
