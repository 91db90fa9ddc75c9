//! A whole run that may write: lock, plan, check, commit, fall back.

mod run;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::run::{Run, Tally};
use crate::checks::{Gate, Servers};
use crate::commit::{Journal, Lock};
use crate::confirm::{self, Looker, Witness};
use crate::engine::{self, Plan};
use crate::error::Error;
use crate::fallback::Fallback;
use crate::outcome::{Failure, Outcome};
use crate::project::{Kept, Project};
use crate::refusal::{Code, Refusal};
use crate::request::Request;
use crate::rewrite::Verified;

/// What happens around the engine's own write.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Options {
    /// Run the project's checks, and take back each entry that breaks one
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub confirm: confirm::Options,
    /// Write only what is proved, and refuse what needs any assumption
    #[arg(long)]
    proved: bool,
    /// A shell command that proposes edits for each refused entry
    #[arg(long, value_name = "CMD")]
    pub fallback: Option<String>,
    /// How often the fallback may try one entry [default: 3]
    #[arg(long, value_name = "N", requires = "fallback", value_parser = clap::value_parser!(u32).range(1..=20))]
    fallback_attempts: Option<u32>,
    /// How long one attempt of the fallback may take [default: 60]
    #[arg(long, value_name = "SECONDS", requires = "fallback", value_parser = clap::value_parser!(u64).range(1..=3600))]
    fallback_timeout: Option<u64>,
}

impl Options {
    /// The same options as words of a command line.
    pub fn words(&self) -> Vec<String> {
        let values = [
            ("--fallback", self.fallback.clone()),
            ("--fallback-attempts", self.fallback_attempts.map(|count| count.to_string())),
            ("--fallback-timeout", self.fallback_timeout.map(|seconds| seconds.to_string())),
        ];
        let values = values.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?]));
        let flags = [("--check", self.check), ("--proved", self.proved)];
        let flags =
            flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name.to_owned());
        flags.chain(self.confirm.words()).chain(values.flatten()).collect()
    }

    fn fallback(&self) -> Option<Fallback<'_>> {
        Some(Fallback {
            command: self.fallback.as_deref()?,
            attempts: self.fallback_attempts.unwrap_or(3),
            timeout: Duration::from_secs(self.fallback_timeout.unwrap_or(60)),
        })
    }
}

/// Judges a plan under the lock, before it is written, and names the entries to leave out.
///
/// It is asked again about each narrower plan, and about each fallback's edits as a plan for that
/// one entry. An entry that it leaves out does not go to the fallback, or not again.
pub(crate) type Veto<'a> = dyn FnMut(&Plan, Author<'_>) -> Vec<(String, Refusal)> + 'a;

/// Whose plan a [`Veto`] is shown.
#[derive(Clone, Copy)]
pub(crate) enum Author<'a> {
    Engine,
    /// It comes on top of the entries that the run has `applied` by these `writes`.
    Fallback {
        applied: &'a [String],
        writes: &'a [Verified],
    },
}

/// What a run did.
pub(crate) struct Report {
    pub outcome: Outcome,
    /// In the order written. A later one may change a file again.
    writes: Vec<Verified>,
}

impl Report {
    /// Refuses every entry. It is no fault, so that `live` records it and answers the later chunks
    /// of the Apply alike.
    fn busy(request: &Request) -> Self {
        let reason = "another copyback held the project's lock until the event's deadline";
        let failed = request.ids().map(|id| Failure::new(id, Refusal::new(Code::Busy, reason)));
        let outcome = Outcome::new(Vec::new(), failed.collect(), Vec::new(), Vec::new());
        Self { outcome, writes: Vec::new() }
    }

    /// What was written, as a unified diff.
    pub fn diff(&self) -> String {
        self.writes.iter().map(Verified::diff).collect()
    }
}

/// Applies requests to one project, one after another. The project stays open, and language
/// servers run, as long as it lives.
pub(crate) struct Workflow {
    root: PathBuf,
    options: Options,
    servers: Servers,
    witness: Option<Witness>,
    project: Kept,
}

impl Workflow {
    pub fn new(root: &Path, options: Options) -> Self {
        Self {
            root: root.to_owned(),
            witness: options.confirm.witness(),
            options,
            servers: Servers::default(),
            project: Kept::new(root, engine::open),
        }
    }

    /// Like [`Workflow::run_with`], but a write stays only if the page that `looker` loads shows it.
    pub fn run_confirmed(
        &mut self,
        request: &Request,
        veto: &mut Veto<'_>,
        looker: Box<dyn Looker + Send>,
    ) -> Result<Report, Error> {
        let usual = self.witness.replace(self.options.confirm.witness_with(looker));
        let report = self.run_with(request, veto);
        self.witness = usual;
        report
    }

    /// The project as it was when last looked at, or as it is now after [`Workflow::changed`].
    pub fn project(&mut self) -> Result<&mut Project, Error> {
        self.project.get()
    }

    /// Takes note that `path`, absolute or from the root, was written, made or removed. A write
    /// does not rely on this: it always looks at the disk first.
    pub fn changed(&mut self, path: &Path) {
        self.project.changed(path);
    }

    /// Like [`engine::plan`], but an entry that the journal knows as applied is not planned again.
    pub fn preview(&mut self, request: &Request) -> Result<Plan, Error> {
        let request = &Request { needs_proof: self.options.proved, ..request.clone() };
        let project = self.project.get()?;
        let replayed = Journal::read(project.root())?.replayed(project.root(), request)?;
        plan(request, &replayed, |rest| engine::plan(project, rest))
    }

    pub fn run(&mut self, request: &Request) -> Result<Outcome, Error> {
        Ok(self.run_with(request, &mut |_, _| Vec::new())?.outcome)
    }

    /// Like [`Workflow::run`], for entries that no other program is to see.
    pub fn run_without_fallback(&mut self, request: &Request) -> Result<Outcome, Error> {
        let fallback = self.options.fallback.take();
        let outcome = self.run(request);
        self.options.fallback = fallback;
        outcome
    }

    /// The wait for the lock, the checks and the fallback end within the request's time, counted
    /// from now.
    pub fn run_with(&mut self, request: &Request, veto: &mut Veto<'_>) -> Result<Report, Error> {
        let request = &Request { needs_proof: self.options.proved, ..request.clone() };
        let deadline = deadline(request);
        let lock = match deadline {
            Some(deadline) => Lock::take_before(&self.root, deadline)?,
            None => Some(Lock::take(&self.root)?),
        };
        let Some(lock) = lock else { return Ok(Report::busy(request)) };
        let gate = self.options.check.then(|| Gate::new(lock.root(), &mut self.servers, deadline));
        let (gate, project) = (gate.transpose()?, &mut self.project);
        let hearing = self.witness.as_mut().map(|witness| witness.hear(deadline));
        let mut run = Run { request, project, veto, gate, hearing, lock, tally: Tally::default() };
        run.apply()?;
        if let Some(hearing) = run.hearing.take() {
            run.tally.notes.extend(hearing.close());
        }
        if let Some(fallback) = self.options.fallback() {
            run.fall_back(&fallback, deadline);
        }
        Ok(run.report())
    }
}

/// Plans all entries but the `replayed` ones, which count as applied.
fn plan(
    request: &Request,
    replayed: &HashSet<String>,
    planner: impl FnOnce(&Request) -> Result<Plan, Error>,
) -> Result<Plan, Error> {
    if replayed.is_empty() {
        return planner(request);
    }
    let mut plan = planner(&request.only(|id| !replayed.contains(id)))?;
    let Outcome { failed, files, mut notes, .. } = plan.outcome;
    let ids = || request.ids().map(str::to_owned);
    let again = ids().filter(|id| replayed.contains(id));
    notes.extend(again.map(|id| format!("entry {id} was applied before")));
    let applied = ids().filter(|id| failed.iter().all(|failure| failure.entry_id != *id)).collect();
    plan.outcome = Outcome::new(applied, failed, files, notes);
    Ok(plan)
}

/// A tenth of the event's time is kept for taking a trial back and for the reply.
fn deadline(request: &Request) -> Option<Instant> {
    let time = request.time?;
    Instant::now().checked_add(time - time / 10)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::request::{Entry, Op, Spot, Step};

    fn retitle(old: &str, new: &str) -> Request {
        let path = vec![Step { tag: "h1".into(), nth: Some(1), ..Step::default() }];
        let spots = vec![Spot { path, run: None }];
        let op = Op { spots, old: old.into(), new: new.into(), ..Op::default() };
        Request::of(vec![Entry::new("a", vec![op])])
    }

    /// Applies one edit while an editor saves the file after each of the first `saves` plans.
    fn race(saves: usize) -> (Outcome, String) {
        let root = tempfile::tempdir().unwrap();
        let page = root.path().join("index.html");
        fs::write(&page, "<body><h1>Tea</h1></body>").unwrap();
        let request = retitle("Tea", "Chai");
        let mut saves = 0..saves;
        let mut editor = |_: &Plan, _: Author<'_>| {
            if saves.next().is_some() {
                fs::write(&page, fs::read_to_string(&page).unwrap() + "\n").unwrap();
            }
            Vec::new()
        };
        let report = Workflow::new(root.path(), Options::default()).run_with(&request, &mut editor);
        assert_eq!(root.path().read_dir().unwrap().count(), 2, "a draft was left behind");
        (report.unwrap().outcome, fs::read_to_string(&page).unwrap())
    }

    #[test]
    fn a_file_that_changes_after_it_was_read_is_planned_again() {
        assert_eq!(race(2).1, "<body><h1>Chai</h1></body>\n\n");
    }

    #[test]
    #[cfg(unix)]
    #[ignore = "needs Node"]
    fn a_language_server_stays_warm_from_batch_to_batch() {
        let root = tempfile::tempdir().unwrap();
        let server = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/scripted-server.js");
        let config = format!(
            "[[check]]\nid = 'a'\nextensions = ['html']\n\
             server = ['sh', '-c', 'echo >> starts; exec node \"$0\" pull', '{server}']"
        );
        fs::write(root.path().join("copyback.toml"), config).unwrap();
        fs::write(root.path().join("index.html"), "<body><h1>Tea</h1></body>").unwrap();
        let mut workflow =
            Workflow::new(root.path(), Options { check: true, ..Options::default() });
        assert!(workflow.run(&retitle("Tea", "Chai")).unwrap().failed.is_empty());
        assert_eq!(
            workflow.run(&retitle("Chai", "Bad")).unwrap().failed[0].code,
            Code::CheckFailed
        );
        assert_eq!(fs::read_to_string(root.path().join("starts")).unwrap(), "\n");
    }

    /// What each of `requests` would do, planned one after another.
    fn verdicts(workflow: &mut Workflow, requests: &[&Request]) -> Vec<(Outcome, String)> {
        let plans = requests.iter().map(|request| workflow.preview(request).unwrap());
        plans.map(|plan| (plan.outcome.clone(), plan.diff())).collect()
    }

    #[test]
    fn an_open_project_follows_the_disk() {
        let root = tempfile::tempdir().unwrap();
        let mut open = Workflow::new(root.path(), Options::default());
        let requests = [&retitle("Tea", "Chai"), &retitle("Rum", "Gin")];
        for (path, text) in [
            ("m.html", Some("<h1>Tea</h1>")),
            ("n.html", Some("<p>Other</p>")),
            // The same size, and then a file that moves every id.
            ("m.html", Some("<h1>Rum</h1>")),
            ("a.html", Some("<h1>Rum</h1>")),
            (".gitignore", Some("a.html")),
            ("m.html", None),
        ] {
            let file = root.path().join(path);
            text.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
            // Only the stamp of a file that has stood for a while is trusted.
            std::thread::sleep(Duration::from_millis(60));
            open.changed(&file);
            let cold = verdicts(&mut Workflow::new(root.path(), Options::default()), &requests);
            assert_eq!(verdicts(&mut open, &requests), cold, "after {path}");
        }
    }

    #[test]
    fn a_write_sees_a_twin_that_nobody_announced() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("a.html"), "<h1>Tea</h1>").unwrap();
        let mut open = Workflow::new(root.path(), Options::default());
        assert!(open.preview(&retitle("Tea", "Chai")).unwrap().outcome.failed.is_empty());
        fs::write(root.path().join("b.html"), "<h1>Tea</h1>").unwrap();
        assert_eq!(open.run(&retitle("Tea", "Chai")).unwrap().failed[0].code, Code::Ambiguous);
    }

    #[test]
    fn a_file_that_keeps_changing_is_refused() {
        let (outcome, page) = race(usize::MAX);
        assert_eq!(
            (outcome.failed[0].code, page.trim()),
            (Code::Changed, "<body><h1>Tea</h1></body>")
        );
    }
}
