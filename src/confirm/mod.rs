//! `--confirm`: the running page has the last word on a write. `docs/confirm.md` describes it.
//!
//! Where reading leaves an origin open, one trial marks every candidate, and the mark that shows in
//! the text's place names the origin. Then the whole batch is written, and stays if the pages show
//! the new texts and nothing else.

mod candidate;
mod case;
mod finder;
pub(crate) mod interrupt;
mod keys;
mod look;
mod marks;
mod origin;
mod page;
mod plan;
mod prospect;
mod search;
pub(crate) mod unread;
mod verdict;
mod watch;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use self::candidate::Candidate;
use self::case::{Case, State};
use self::look::Headless;
use self::marks::Marks;
use self::origin::Origin;
use self::search::Question;
use self::watch::Watch;
use crate::commit::{Lock, Target};
use crate::engine::{self, Plan};
use crate::error::Error;
use crate::limits;
use crate::project::Kept;
use crate::refusal::{Code, Refusal, quoted};
use crate::request::Request;

pub(crate) use look::{Looker, READ_PAGE, Server, Unseen, Visit};
pub(crate) use page::{Snapshot, parse_html};
pub(crate) use prospect::Prospects;

/// How the running page is asked.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Your running dev server: keep a write only if its page shows it, and let the page settle what reading cannot
    #[arg(long = "confirm", value_name = "URL")]
    pub server: Option<Server>,
    /// How long the server may take to show a change [default: 20]
    #[arg(long, value_name = "SECONDS", requires = "server", value_parser = clap::value_parser!(u64).range(1..=600))]
    confirm_wait: Option<u64>,
    /// Let the browser reach other hosts too, for pages that need a CDN
    #[arg(long, requires = "server")]
    confirm_online: bool,
}

impl Options {
    /// The same options as words of a command line.
    pub fn words(&self) -> Vec<String> {
        let server = self.server.as_ref().map(|server| format!("--confirm={server}"));
        let wait = self.confirm_wait.map(|seconds| format!("--confirm-wait={seconds}"));
        let online = self.confirm_online.then(|| "--confirm-online".to_owned());
        [server, wait, online].into_iter().flatten().collect()
    }

    /// A witness with a browser of its own, if one was asked for.
    pub fn witness(&self) -> Option<Witness> {
        let server = self.server.clone()?;
        let home = server.home().to_owned();
        let looker = Box::new(Headless::new(server, self.confirm_online));
        Some(Witness { home, ..self.witness_with(looker) })
    }

    pub fn witness_with(&self, looker: Box<dyn Looker + Send>) -> Witness {
        let wait = self.confirm_wait.map_or(limits::CONFIRM_WAIT, Duration::from_secs);
        Witness { looker, home: "/".to_owned(), wait }
    }
}

/// The running site. Its browser stays open from batch to batch.
pub(crate) struct Witness {
    looker: Box<dyn Looker + Send>,
    /// The page of an op that names none.
    home: String,
    wait: Duration,
}

impl Witness {
    pub fn hear(&mut self, deadline: Option<Instant>) -> Hearing<'_> {
        Hearing {
            watch: Watch::new(&mut *self.looker, self.wait, deadline),
            home: &self.home,
            cases: Vec::new(),
            marks: Marks::new(),
            trials: 0,
            pace: None,
            doubted: HashSet::new(),
            is_page_behind: false,
            notes: Vec::new(),
        }
    }
}

/// What the pages have said about one request.
pub(crate) struct Hearing<'a> {
    watch: Watch<'a>,
    home: &'a str,
    cases: Vec<Case>,
    marks: Marks,
    /// How many trials have been made in search of origins.
    trials: usize,
    /// The longest that the server has taken to show one of them.
    pace: Option<Duration>,
    /// The pages whose baseline has been taken again because a write seemed to disturb them.
    doubted: HashSet<String>,
    /// Whether the server may still be showing a trial that has been taken back.
    is_page_behind: bool,
    notes: Vec<String>,
}

impl Hearing<'_> {
    /// Like [`engine::plan`], after trials for what reading leaves open. None of them stays.
    pub fn plan(
        &mut self,
        lock: &mut Lock,
        project: &mut Kept,
        request: &Request,
    ) -> Result<Plan, Error> {
        loop {
            self.forget_stale_origins(lock)?;
            let (cases, home) = (&self.cases, self.home);
            let (plan, new_cases) = engine::trace(project.fresh()?, request, |world, traced| {
                (
                    plan::settle(world, traced, cases),
                    case::open_for(world.project, traced, cases, home),
                )
            })?;
            let mut is_changed = false;
            for case in new_cases {
                is_changed |= self.admit(case)?;
            }
            let is_open = |case: &Case| {
                matches!(case.state, State::Open(_)) && request.ids().any(|id| id == case.entry)
            };
            let open: Vec<_> =
                (0..self.cases.len()).filter(|case| is_open(&self.cases[*case])).collect();
            if open.is_empty() && !is_changed {
                return Ok(plan);
            }
            self.inquire(lock, project, open)?;
        }
    }

    /// Waits for the server to be rid of the last trial, and gives what the user should know.
    pub fn close(mut self) -> Vec<String> {
        if self.is_page_behind {
            // The verdicts stand whatever comes of this.
            let _ = self.await_return();
        }
        self.notes.extend(self.watch.take_notes());
        self.notes
    }

    /// Finds the case's text on its page. Says whether that has changed its verdict.
    fn admit(&mut self, mut case: Case) -> Result<bool, Error> {
        let Case { op, page, .. } = &case;
        let is_exact = op.spots.iter().flat_map(|spot| &spot.path).all(|step| !step.is_loose);
        let is_open = matches!(case.state, State::Open(_)) && !case.is_read();
        let mut baseline = self.watch.baseline(page)?;
        let is_shown = |snapshot| is_exact && !page::slots(snapshot, op, &op.new).is_empty();
        if page::slots(&baseline.snapshot, op, &op.old).is_empty()
            && !baseline.is_restless
            && !is_shown(&baseline.snapshot)
        {
            baseline = self.watch.settle(page)?;
        }
        let slots = page::slots(&baseline.snapshot, op, &op.old);
        if slots.is_empty()
            && is_open
            && is_exact
            && !page::slots(&baseline.snapshot, op, &op.new).is_empty()
        {
            self.notes.push(format!("the page shows {} already", quoted(&op.new)));
            case.state = State::Shown;
        } else if slots.is_empty() {
            let (text, page, status) = (quoted(&op.old), quoted(page), baseline.snapshot.status());
            let status = if status < 400 { String::new() } else { format!(" (status {status})") };
            self.notes.push(format!(
                "{text} was not seen on a fresh load of {page}{status}, so reading alone decided"
            ));
            case.state = State::Read;
        }
        let is_changed = matches!(case.state, State::Shown);
        case.slots = slots;
        self.cases.push(case);
        Ok(is_changed)
    }

    /// Finds the candidates of the `open` cases, and lets the page choose.
    fn inquire(
        &mut self,
        lock: &mut Lock,
        project: &mut Kept,
        open: Vec<usize>,
    ) -> Result<(), Error> {
        let cases = &self.cases;
        let questions = engine::within(project.fresh()?, Vec::new(), |world| {
            let unread = finder::unread_sources(world.project);
            let question = |case: usize| {
                let State::Open(refusal) = &cases[case].state else { return None };
                let op = &cases[case].op;
                let candidates = if cases[case].is_read() {
                    finder::in_templates(&unread, op)
                } else {
                    finder::candidates(world.project, &unread, op, &refusal.places)
                };
                Some(Question { case, candidates, refusal: refusal.clone() })
            };
            open.into_iter().filter_map(question).collect::<Vec<_>>()
        })?;
        let mut rest = Vec::new();
        for question in questions {
            let Question { case, candidates, refusal } = &question;
            let own = &self.cases[*case];
            let is_tried = |it: &Candidate| own.has_failed && refusal.places.contains(&it.place());
            let is_spent = candidates.all().count() <= 1 && candidates.all().all(is_tried);
            match candidates.whole.as_slice() {
                _ if own.is_read() => rest.push(question),
                _ if is_spent => {
                    self.cases[*case].state = State::Refused(case::settled(refusal.clone()));
                }
                // The real write tells as much as a mark would, and saves a rebuild.
                [only]
                    if !own.has_failed
                        && own.slots.len() == 1
                        && let Some(origin) = Origin::of(&own.op, &[(only, only.words.len())]) =>
                {
                    self.place(lock, *case, &origin)?;
                }
                _ => rest.push(question),
            }
        }
        self.search(lock, rest)
    }

    /// An origin is a place in a file as it was. After another writer's change it is found again.
    fn forget_stale_origins(&mut self, lock: &Lock) -> Result<(), Error> {
        for case in &mut self.cases {
            let State::Placed(origin) = &case.state else { continue };
            let mut stale = None;
            for Candidate { source, .. } in origin.candidates() {
                if Target::read_at(lock.root(), &source.path)?.as_ref() != Some(&source.text) {
                    stale = Some(Refusal::new(
                        Code::Changed,
                        format!("{} keeps changing", source.path),
                    ));
                }
            }
            if let Some(refusal) = stale {
                self.trials += 1;
                case.state = if self.trials > limits::TRIALS {
                    State::Refused(refusal)
                } else {
                    State::Open(refusal)
                };
            }
        }
        Ok(())
    }

    fn count_trial(&mut self) -> Result<(), Refusal> {
        self.trials += 1;
        if self.trials > limits::TRIALS {
            let reason = format!("that takes more than the limit of {} trials", limits::TRIALS);
            return Err(Refusal::new(Code::Limit, reason));
        }
        self.check_time()
    }

    fn check_time(&self) -> Result<(), Refusal> {
        if self.watch.is_late() {
            return Err(Refusal::new(
                Code::Unchecked,
                "the event's time ran out before the page had answered",
            ));
        }
        Ok(())
    }

    fn pages_of(&self, cases: &[usize]) -> Vec<String> {
        let mut pages: Vec<_> = cases.iter().map(|case| self.cases[*case].page.clone()).collect();
        pages.sort();
        pages.dedup();
        pages
    }
}
