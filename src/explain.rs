//! Each op's way from the page to its origin, for people and for programs.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::engine::{self, Trace};
use crate::error::Error;
use crate::ground::{Assumption, Ground};
use crate::ir::Site;
use crate::locate::{Finding, Inquiry, Ruling, Way, look_alikes};
use crate::outcome::{Failure, Place};
use crate::project::Project;
use crate::refusal::quoted;
use crate::request::{self, Request};
use crate::rewrite::Replacement;
use crate::rule::Rule;

/// Rivals that are listed for one op.
const MOST_RIVALS: usize = 12;

#[derive(Serialize)]
pub(crate) struct Explanation {
    pub entries: Vec<Entry>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry {
    pub entry_id: String,
    /// Why the entry would be refused.
    pub refusal: Option<Failure>,
    pub ops: Vec<Op>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Op {
    pub original_text: String,
    pub new_text: String,
    /// The components from the page down, and the element that holds the text.
    pub way: Vec<Mark>,
    /// The text's origin, and what would be written with it.
    pub writes: Vec<Mark>,
    pub rivals: Vec<Mark>,
    /// Why it may be written. `None` where no origin was found.
    pub ground: Option<Ground>,
    pub assumptions: Vec<Assumption>,
    pub rules: Vec<Rule>,
    pub notes: Vec<String>,
}

/// A remark on a range of the source.
#[derive(Serialize)]
pub(crate) struct Mark {
    #[serde(flatten)]
    pub place: Place,
    pub label: String,
    /// The place's line, and the part of it that is meant.
    #[serde(skip)]
    pub excerpt: (String, Range<usize>),
}

/// Explains what applying `request` in the project at `root` would do.
pub(crate) fn explain(root: &Path, request: &Request) -> Result<Explanation, Error> {
    engine::trace(&mut engine::open(root)?, request, |world, entries| {
        let failed = engine::settle(world, entries).outcome.failed;
        let entry = |(id, ops): &engine::Traced| Entry {
            entry_id: (*id).to_owned(),
            refusal: failed.iter().find(|failure| failure.entry_id == *id).cloned(),
            ops: ops.iter().filter_map(|trace| op(world.project, trace)).collect(),
        };
        Explanation { entries: entries.iter().map(entry).collect() }
    })
}

fn op(project: &Project, trace: &Trace) -> Option<Op> {
    let (seen, inquiry) = trace.found.as_ref()?;
    let written: Vec<Site> =
        trace.rewrite.iter().flat_map(|rewrite| &rewrite.writes).map(Replacement::site).collect();
    let mut op = Op {
        original_text: seen.old.clone(),
        new_text: seen.new.clone(),
        rivals: rivals(project, seen, inquiry, &written),
        ..Op::default()
    };
    let Ok(way) = &inquiry.verdict else { return Some(op) };
    op.way = steps(project, way);
    op.rules.extend(inquiry.rivals.first().map(|_| Rule::WeighEvidence));
    op.rules.extend(
        seen.spots
            .iter()
            .all(|spot| spot.run.is_some_and(|run| run.nth.is_some()))
            .then_some(Rule::MixedContent),
    );
    (op.ground, op.assumptions) = (way.ground(), way.assumed.iter().collect());
    op.notes.extend(
        way.assumed.iter().map(|assumption| format!("it assumes that {}", assumption.claim())),
    );
    match (&trace.rewrite, &way.finding) {
        (_, Finding::Applied(site)) => {
            op.writes.push(mark(project, *site, "already reads as the new text".to_owned()));
            op.rules.push(Rule::CurrentSource);
        }
        (Ok(rewrite), _) => {
            let becomes = |write: &Replacement| {
                mark(project, write.site(), format!("becomes {}", quoted(&write.new_value())))
            };
            op.writes.extend(rewrite.writes.iter().map(becomes));
            op.rules.extend(rewrite.rules.iter().chain(&[Rule::ExactText]));
            op.notes.extend_from_slice(&rewrite.notes);
        }
        (Err(refusal), _) => {
            op.writes.extend(way.site().map(|site| mark(project, site, "the origin".to_owned())));
            op.rules.extend(refusal.rule);
        }
    }
    op.rules.sort_unstable();
    op.rules.dedup();
    Some(op)
}

fn steps(project: &Project, way: &Way) -> Vec<Mark> {
    let mut tags: Vec<_> = way.tags().collect();
    tags.dedup();
    let is_component =
        |name: &str| name.contains(['-', '.']) || name.starts_with(char::is_uppercase);
    let step = |(index, (name, site)): (usize, (&str, Site))| match index {
        0 => Some(mark(project, site, format!("<{name}> shows the text"))),
        _ => is_component(name).then(|| mark(project, site, format!("the page renders <{name}>"))),
    };
    tags.into_iter().enumerate().rev().filter_map(step).collect()
}

/// A key that is renamed with the text is among the `written` sites, and no rival.
fn rivals(project: &Project, op: &request::Op, inquiry: &Inquiry, written: &[Site]) -> Vec<Mark> {
    let mut rivals: Vec<(Site, String)> = Vec::new();
    for (way, ruling) in &inquiry.rivals {
        let label = match (ruling, &way.finding) {
            (Some(Ruling::Hint), _) => {
                "ruled out: the source hint names another element".to_owned()
            }
            (Some(Ruling::Language), _) => "ruled out: the URL names another language".to_owned(),
            (Some(Ruling::Names), _) => {
                "ruled out: fewer of the path's ids and classes stand around it".to_owned()
            }
            (Some(Ruling::Position), _) => "ruled out: it stands at another position".to_owned(),
            (Some(Ruling::Witness(seen)), _) => {
                format!("ruled out: {} was seen nearby, and is not near this", quoted(seen))
            }
            (Some(Ruling::Guess), _) => {
                "ruled out: that it shows at all would be a guess".to_owned()
            }
            (Some(Ruling::NotWritten), _) => {
                "ruled out: its value is unknown, and the origin spells out the text".to_owned()
            }
            (None, Finding::Other) => "the path leads here, to another text".to_owned(),
            (None, finding) if finding.origin().is_some() => "could be the origin".to_owned(),
            (None, _) => "an unknown value here could be the text".to_owned(),
        };
        rivals.extend(way.site().map(|site| (site, label)));
    }
    let origin = inquiry.verdict.as_ref().ok().and_then(Way::site);
    let unreached = look_alikes(project, op).into_iter().filter(|site| Some(*site) != origin);
    rivals
        .extend(unreached.map(|site| (site, "ruled out: the path does not lead here".to_owned())));
    let mut seen: FxHashSet<Site> = written.iter().copied().collect();
    rivals.retain(|(site, _)| seen.insert(*site));
    rivals.truncate(MOST_RIVALS);
    rivals.sort();
    rivals.into_iter().map(|(site, label)| mark(project, site, label)).collect()
}

fn mark(project: &Project, site: Site, label: String) -> Mark {
    let (text, source) =
        (project.text(site.file).unwrap_or_default(), project.source(site).trim_start());
    let (before, from) = text.split_at_checked(site.range().end - source.len()).unwrap_or_default();
    let before = before.rsplit('\n').next().unwrap_or_default();
    let [meant, rest] =
        [source.trim_end(), from].map(|text| text.lines().next().unwrap_or_default());
    Mark {
        place: project.place(site),
        label,
        excerpt: ([before, rest].concat(), before.len()..before.len() + meant.len()),
    }
}
