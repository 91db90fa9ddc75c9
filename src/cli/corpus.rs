//! `copyback corpus`

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;

use super::print::{self, BAD, FAINT, GOOD, STRONG, harmless};
use super::{Exit, Root, read_batch};
use crate::corpus::{self, Applier, Baseline, Blessing, Report, Shard, Tally};
use crate::error::Error;

/// Seconds that an applier has for one event: the host's own deadline.
const TIMEOUT: u64 = 120;

/// Run, record and accept regression cases
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback corpus run
  copyback corpus record event.json --output bug.toml")]
pub(super) struct Corpus {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Run(Run),
    Record(Record),
    Bless(Bless),
}

/// Run each case in a scratch copy, and count the right, wrong and refused ones
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback corpus run
  copyback corpus run --json > baseline.json
  copyback corpus run --baseline baseline.json --shard 2/4 --junit > corpus.xml
  copyback corpus run --applier 'node my-applier.mjs'")]
struct Run {
    #[command(flatten)]
    cases: Cases,
    /// Score this program instead; it is run as `CMD --root DIR EVENT.json`
    #[arg(long, value_name = "CMD")]
    applier: Option<String>,
    /// Fail only on cases that got worse since this output of --json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Run only the Ith of N equal parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the report as JSON
    #[arg(long, conflicts_with = "junit")]
    json: bool,
    /// Print the report as JUnit XML
    #[arg(long)]
    junit: bool,
    /// How many cases run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// How long the applier may take for one event
    #[arg(long, value_name = "SECONDS", default_value_t = TIMEOUT, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

/// Turn an event and the files that it needs into a case; the project is not changed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback corpus record event.json --name 'the footer link is refused' --output bug.toml
  copyback corpus record .impeccable/live/pending-manual-edits.json > bug.toml")]
struct Record {
    /// An event, a bare batch or a pending buffer, or - for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// What the case shows
    #[arg(long, default_value = "recorded")]
    name: String,
    /// Add this file too, by its path from the root
    #[arg(long, value_name = "PATH")]
    include: Vec<String>,
    /// Write the case to this new file, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    root: Root,
}

/// Accept what copyback now does as the right result of the cases that expect otherwise
#[derive(clap::Args)]
#[command(after_help = "Example:
  copyback corpus bless --only 'the footer link'")]
struct Bless {
    #[command(flatten)]
    cases: Cases,
}

#[derive(clap::Args)]
struct Cases {
    /// A case file, or a folder of them [default: corpus, in the root]
    #[arg(value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Only the cases whose id, `FILE: NAME`, holds this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    #[command(flatten)]
    root: Root,
}

impl Corpus {
    pub fn run(self) -> Result<Exit, Error> {
        match self.action {
            Action::Run(action) => action.run(),
            Action::Record(action) => action.run(),
            Action::Bless(action) => action.run(),
        }
    }
}

impl Run {
    fn run(self) -> Result<Exit, Error> {
        let corpus = self.cases.load(self.shard.unwrap_or(Shard::WHOLE))?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let applier = Applier::new(self.applier.as_deref(), Duration::from_secs(self.timeout))?;
        let report =
            with_progress(&corpus, |tick| corpus::run(&corpus, &applier, self.jobs, tick))?;
        let failures: Vec<_> = report.failures(baseline.as_ref()).collect();
        if self.json {
            print::json(&report);
        } else if self.junit {
            let xml = report.junit(baseline.as_ref()).map_err(io::Error::other);
            print::line(harmless(
                xml.map_err(Error::io("write", "the report".as_ref()))?.trim_end(),
            ));
        } else {
            for row in &failures {
                print_case(&format!("{BAD}{}{BAD:#}", row.verdict.name()), &row.id, &row.detail);
            }
            print_table(&report);
        }
        if baseline.is_some() {
            print::aside(format_args!("worse than the baseline: {}", failures.len()));
        }
        Ok(if failures.is_empty() { Exit::Done } else { Exit::Refused })
    }
}

impl Record {
    fn run(self) -> Result<Exit, Error> {
        let batch = read_batch(&self.input)?;
        let applier = Applier::new(None, Duration::from_secs(TIMEOUT))?;
        let case = corpus::record(&self.root.path, &batch, &self.name, &self.include, &applier)?;
        match &self.output {
            Some(path) => File::create_new(path)
                .and_then(|mut file| file.write_all(case.toml.as_bytes()))
                .map_err(Error::io("create", path))?,
            None => print::exact(&case.toml),
        }
        print::aside("The case holds these files in full; read them before you share it:");
        case.paths.iter().for_each(|path| print::aside(format_args!("  {}", harmless(path))));
        let Some(mismatch) = case.mismatch else { return Ok(Exit::Done) };
        print::aside(format_args!(
            "{BAD}The case does not pass as recorded.{BAD:#} If it lacks a file, add that with --include.\n{}",
            harmless(mismatch)
        ));
        Ok(Exit::Refused)
    }
}

impl Bless {
    fn run(self) -> Result<Exit, Error> {
        let corpus = self.cases.load(Shard::WHOLE)?;
        let applier = Applier::new(None, Duration::from_secs(TIMEOUT))?;
        let blessings = with_progress(&corpus, |tick| corpus::bless(&corpus, &applier, tick))?;
        if blessings.is_empty() {
            print::line("Every case is right already.");
        }
        let mut exit = Exit::Done;
        for (id, blessing) in &blessings {
            match blessing {
                Blessing::Accepted(what) => print_case(&format!("{GOOD}blessed{GOOD:#}"), id, what),
                Blessing::Declined(why) => {
                    print_case(&format!("{BAD}not blessed{BAD:#}"), id, why);
                    exit = Exit::Refused;
                }
            }
        }
        Ok(exit)
    }
}

impl Cases {
    fn load(&self, shard: Shard) -> Result<corpus::Corpus, Error> {
        let path = self.corpus.clone().unwrap_or_else(|| self.root.path.join("corpus"));
        let mut corpus = corpus::Corpus::load(&path)?;
        let part = self.only.as_deref().unwrap_or_default();
        if !corpus.cases.iter().any(|case| case.id.contains(part)) {
            return Err(Error::corpus(&path)(format!("no case's id holds {part:?}")));
        }
        corpus.select(part, shard);
        Ok(corpus)
    }
}

/// Shows a bar on standard error, if that is a terminal, while `work` reports finished cases.
fn with_progress<T>(corpus: &corpus::Corpus, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let bar = ProgressBar::new(corpus.cases.len() as u64);
    let result = work(&|| bar.inc(1));
    bar.finish_and_clear();
    result
}

fn print_case(verdict: &str, id: &str, detail: &str) {
    print::line(format_args!("{verdict} {STRONG}{}{STRONG:#}", harmless(id)));
    harmless(detail).lines().for_each(|line| print::line(format_args!("    {line}")));
    print::line("");
}

fn print_table(report: &Report) {
    let heading = |title: &str| {
        print::line(format_args!(
            "{STRONG}{title:<10}  right  wrong  refused   p50 ms   p99 ms{STRONG:#}"
        ));
    };
    let row = |name: &str, Tally { right, wrong, refused, p50_ms, p99_ms }: &Tally| {
        print::line(format_args!(
            "{name:<10} {right:>6} {wrong:>6} {refused:>8} {p50_ms:>8.1} {p99_ms:>8.1}"
        ));
    };
    if !report.by_rule.is_empty() {
        heading("rule");
        report.by_rule.iter().for_each(|(rule, tally)| row(&rule.to_string(), tally));
        print::line("");
    }
    heading("language");
    report.by_language.iter().for_each(|(language, tally)| row(language, tally));
    row("all cases", &report.total);
    let Report { copyback, digest, applier, .. } = report;
    let applier = harmless(applier);
    print::line(format_args!(
        "\n{FAINT}copyback {copyback}, corpus {digest}, applier `{applier}`{FAINT:#}"
    ));
}
