//! The result of a corpus run. Everything in it but the times is the same on each run.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde::{Deserialize, Serialize};

use super::judge::Judgement;
use super::{Applier, Corpus, Verdict};
use crate::error::Error;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    /// Of this format, which `--baseline` reads back.
    version: u32,
    pub copyback: &'static str,
    pub digest: String,
    pub applier: String,
    pub total: Tally,
    pub by_rule: BTreeMap<u8, Tally>,
    pub by_language: BTreeMap<&'static str, Tally>,
    pub cases: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Row {
    pub id: String,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    #[serde(default)]
    rules: Vec<u8>,
    #[serde(skip_deserializing)]
    languages: BTreeSet<&'static str>,
    #[serde(default)]
    ms: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Tally {
    pub right: usize,
    pub wrong: usize,
    pub refused: usize,
    pub p50_ms: f64,
    pub p99_ms: f64,
}

/// The verdicts of an earlier run, by case.
pub(crate) struct Baseline(HashMap<String, Verdict>);

impl Report {
    pub(super) fn new(corpus: &Corpus, applier: &Applier, judgements: Vec<Judgement>) -> Self {
        let rows = corpus.cases.iter().zip(judgements).map(|(case, judgement)| Row {
            id: case.id.clone(),
            verdict: judgement.verdict,
            detail: judgement.detail,
            rules: case.rules.clone(),
            languages: case.languages(),
            ms: (judgement.time.as_secs_f64() * 1e4).round() / 10.0,
        });
        let cases: Vec<Row> = rows.collect();
        Self {
            version: 1,
            copyback: env!("CARGO_PKG_VERSION"),
            digest: corpus.digest.clone(),
            applier: applier.command.clone().unwrap_or_else(|| "copyback apply".to_owned()),
            total: Tally::of(&cases.iter().collect::<Vec<_>>()),
            by_rule: tally_by(&cases, |row| row.rules.clone()),
            by_language: tally_by(&cases, |row| row.languages.iter().copied().collect()),
            cases,
        }
    }

    /// The cases that fail the run: those that are worse than in `baseline`, or else not right.
    pub fn failures<'a>(&'a self, baseline: Option<&'a Baseline>) -> impl Iterator<Item = &'a Row> {
        self.cases.iter().filter(move |row| row.fails(baseline))
    }

    /// JUnit XML, in which a shortfall that `baseline` knows counts as skipped.
    pub fn junit(
        &self,
        baseline: Option<&Baseline>,
    ) -> Result<String, quick_junit::SerializeError> {
        let mut suite = TestSuite::new("corpus");
        suite.add_property(("copyback", self.copyback));
        suite.add_property(("digest", self.digest.as_str()));
        suite.add_property(("applier", self.applier.as_str()));
        for row in &self.cases {
            let mut status = match row.verdict {
                Verdict::Right => TestCaseStatus::success(),
                _ if row.fails(baseline) => TestCaseStatus::non_success(NonSuccessKind::Failure),
                _ => TestCaseStatus::skipped(),
            };
            status.set_type(row.verdict.name()).set_description(&row.detail);
            status.set_message(row.detail.lines().next().unwrap_or_default());
            let (file, name) = row.id.split_once(": ").unwrap_or(("", &row.id));
            let mut case = TestCase::new(name, status);
            case.set_classname(file).set_time(Duration::from_secs_f64(row.ms / 1e3));
            suite.add_test_case(case);
        }
        let mut report = quick_junit::Report::new("copyback");
        report.add_test_suite(suite);
        report.to_string()
    }
}

impl Row {
    fn fails(&self, baseline: Option<&Baseline>) -> bool {
        // A case that the baseline lacks has no excuse.
        let known = baseline.and_then(|baseline| baseline.0.get(&self.id));
        self.verdict > known.copied().unwrap_or(Verdict::Right)
    }
}

fn tally_by<K: Ord>(rows: &[Row], keys: impl Fn(&Row) -> Vec<K>) -> BTreeMap<K, Tally> {
    let mut groups: BTreeMap<K, Vec<&Row>> = BTreeMap::new();
    for row in rows {
        keys(row).into_iter().for_each(|key| groups.entry(key).or_default().push(row));
    }
    groups.into_iter().map(|(key, rows)| (key, Tally::of(&rows))).collect()
}

impl Tally {
    fn of(rows: &[&Row]) -> Self {
        let count = |verdict| rows.iter().filter(|row| row.verdict == verdict).count();
        let mut times: Vec<f64> = rows.iter().map(|row| row.ms).collect();
        times.sort_by(f64::total_cmp);
        let percentile = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100);
            times.get(rank.saturating_sub(1)).copied().unwrap_or_default()
        };
        Self {
            right: count(Verdict::Right),
            wrong: count(Verdict::Wrong),
            refused: count(Verdict::Refused),
            p50_ms: percentile(50),
            p99_ms: percentile(99),
        }
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Refused => "refused",
            Self::Wrong => "wrong",
        }
    }
}

impl Baseline {
    /// Reads the output of `corpus run --json`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Saved {
            cases: Vec<Row>,
        }
        let json = fs::read_to_string(path).map_err(Error::io("read", path))?;
        let saved: Saved = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("it is not the output of `corpus run --json`: {error}"))
            .map_err(Error::corpus(path))?;
        Ok(Self(saved.cases.into_iter().map(|row| (row.id, row.verdict)).collect()))
    }
}
