//! Answers the host's Apply events. `docs/live.md` gives the protocol.
//!
//! The first event of an Apply has all of it planned and written. That and each later chunk are
//! answered from a [`Record`] on the disk, so any process can go on where another has stopped.

mod record;
mod veto;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use self::record::{Handoff, Record, Verdict};
use self::veto::HostVeto;
use crate::commit::State;
use crate::error::Error;
use crate::impeccable::{
    Batch, Buffer, Client, Event, Phase, Reply, Transaction, Unanswered, same_edits,
};
use crate::outcome::{Failure, Outcome};
use crate::token;
use crate::workflow::{Options, Workflow};

/// The evidence for the entries that a coding agent is shown.
const EVIDENCE: &str = "live-evidence.json";
/// How often the host is asked whether it has come to a verdict.
const TICK: Duration = Duration::from_millis(15);

/// copyback's side of a live session in one project.
pub(crate) struct Guest {
    root: PathBuf,
    workflow: Workflow,
}

/// What became of an Apply.
pub(crate) struct Ending {
    pub entries: Vec<(Value, Fate)>,
    pub files: Vec<String>,
    pub notes: Vec<String>,
    /// From the first event to the written source.
    pub took: Duration,
    /// The host waits for the user to choose between keeping and rolling back.
    pub stuck: bool,
}

/// What became of an entry.
pub(crate) enum Fate {
    Applied,
    /// Written through the buffer, since the host would have rejected it for this reason.
    AppliedLater(String),
    Refused(Failure),
    /// Still staged, because the host did not see the Apply through.
    Unfinished,
}

/// What is left of an event for a coding agent.
pub(crate) enum Share {
    Nothing(Reply),
    Event(Value),
}

impl Guest {
    pub fn new(root: &Path, options: Options) -> Self {
        Self { root: root.to_owned(), workflow: Workflow::new(root, options) }
    }

    /// Writes what is not yet written of the event's Apply, and gives the reply to this event.
    pub fn answer(&mut self, event: &Event) -> Result<Reply, Error> {
        let (state, _lock) = self.lock()?;
        if event.is_repair() {
            return self.repair(event, self.record_of(&state, event)?.unwrap_or_default());
        }
        Ok(self.record_for(&state, event, event.time_left())?.reply(event.entry_ids()))
    }

    /// Like [`Guest::answer`], but the refused entries are left to a coding agent.
    pub fn share(&mut self, event: &Event) -> Result<Share, Error> {
        let (state, _lock) = self.lock()?;
        let mut record = match self.record_of(&state, event)? {
            Some(record) => record,
            None if event.is_repair() => Record::default(),
            // Checks and the fallback leave half of the time to the agent.
            None => self.record_for(&state, event, event.time_left().map(|time| time / 2))?,
        };
        let is_theirs = |id: &&str| match record.verdicts.get(*id) {
            Some(Verdict::Deferred { .. }) => false,
            Some(Verdict::Applied) => event.is_repair(),
            Some(Verdict::Refused(_)) | None => true,
        };
        let (theirs, ours): (Vec<_>, Vec<_>) = event.entry_ids().partition(is_theirs);
        let reply = record.reply(ours);
        if theirs.is_empty() {
            return Ok(Share::Nothing(reply));
        }
        state.replace(EVIDENCE, &token::scrub(&format!("{:#}\n", event.evidence(&theirs))))?;
        let refusals = record.reply(theirs.iter().copied()).failed;
        let narrowed = event.narrowed(&theirs, &state.path(EVIDENCE), &refusals);
        let entries = theirs.into_iter().map(str::to_owned).collect();
        record.handoff = Some(Handoff { event: event.id().to_owned(), entries, reply });
        record.save(&state)?;
        Ok(Share::Event(narrowed))
    }

    /// For an event that was shared: the whole reply, given the agent's part of it.
    pub fn handoff(&self, event: &str) -> Result<Option<Handoff>, Error> {
        let handoff = Record::load(&State::of(&self.root)?)?.and_then(|record| record.handoff);
        Ok(handoff.filter(|handoff| handoff.event == event))
    }

    /// Sends a reply, unless the host has stopped waiting for it. Tells whether it was sent.
    pub fn send(&self, event: &Event, reply: &Reply) -> Result<bool, Unanswered> {
        let client = Client::find(&self.root)?;
        Ok(client.awaits(event.id())? && client.reply(event.id(), &reply.data()).map(|()| true)?)
    }

    /// Whether an Apply has been written and its ending not yet seen.
    pub fn is_busy(&self) -> bool {
        State::of(&self.root)
            .and_then(|state| Record::load(&state))
            .is_ok_and(|record| record.is_some())
    }

    /// Waits while the host verifies. If the Apply has then ended, writes what was put off.
    pub fn settle(&mut self, until: Instant) -> Result<Option<Ending>, Error> {
        if !self.is_busy() {
            return Ok(None);
        }
        while Phase::of(&self.root) == Phase::Working && Instant::now() < until {
            thread::sleep(TICK);
        }
        let (state, _lock) = self.lock()?;
        let phase = Phase::of(&self.root);
        let (Phase::Idle | Phase::Stuck, Some(record)) = (phase, Record::load(&state)?) else {
            return Ok(None);
        };
        let ending = self.end(record, phase == Phase::Stuck);
        Record::remove(&state).and_then(|()| state.remove(EVIDENCE))?;
        ending.map(Some)
    }

    /// Keeps two pollers from planning one Apply twice, as they would after a lapsed lease.
    fn lock(&self) -> Result<(State, File), Error> {
        let state = State::create(&self.root)?;
        let file = state.open("live.lock")?;
        file.lock().map_err(Error::io("lock", &state.path("live.lock")))?;
        Ok((state, file))
    }

    fn record_of(&self, state: &State, event: &Event) -> Result<Option<Record>, Error> {
        let Some(record) = Record::load(state)? else { return Ok(None) };
        let transaction = Transaction::read(&self.root)?.map(|transaction| transaction.id);
        let known =
            event.is_repair() || event.entry_ids().all(|id| record.verdicts.contains_key(id));
        Ok((known && record.transaction == transaction).then_some(record))
    }

    /// The record of the event's Apply, which is planned and written within `time` if there is none.
    fn record_for(
        &mut self,
        state: &State,
        event: &Event,
        time: Option<Duration>,
    ) -> Result<Record, Error> {
        if let Some(record) = self.record_of(state, event)? {
            return Ok(record);
        }
        let start = Instant::now();
        let transaction = Transaction::read(&self.root)?;
        let batch = event.whole_apply(&self.root, transaction.as_ref(), time)?;
        let (transaction, snapshot) = match transaction {
            Some(Transaction { id, snapshot, .. }) => (Some(id), snapshot),
            None => (None, event.candidate_files(&self.root)),
        };
        let mut veto = HostVeto::new(&self.root, &batch, snapshot);
        let outcome = self
            .workflow
            .run_with(&batch.request(&self.root), &mut |plan, author| veto.judge(plan, author))?
            .outcome;
        let record = Record::new(transaction, &batch, outcome, veto, start.elapsed());
        record.save(state)?;
        Ok(record)
    }

    /// The host keeps every claim through a repair, so all that can help is to write a claimed
    /// entry that it misses and that the source lacks. One that the source holds is left as it is.
    fn repair(&mut self, event: &Event, record: Record) -> Result<Reply, Error> {
        // Where nothing was claimed, the host misses the declined entries too.
        let mut missed = event.missed();
        missed.retain(|id| matches!(record.verdicts.get(*id), None | Some(Verdict::Applied)));
        let batch =
            event.whole_apply(&self.root, None, event.time_left())?.only(|id| missed.contains(&id));
        let Outcome { applied_entry_ids, files, .. } =
            self.workflow.run_without_fallback(&batch.request(&self.root))?;
        let mut reply = Reply { applied_entry_ids, files, ..Reply::default() };
        reply.merge(record.reply(event.entry_ids()));
        reply.decline_rest(event.entry_ids(), "copyback has no further change for it");
        Ok(reply)
    }

    fn end(&mut self, mut record: Record, stuck: bool) -> Result<Ending, Error> {
        let batch = record.batch()?;
        let buffer = Buffer::of(&self.root);
        let staged = buffer.read()?;
        let is_staged = |id: &str| staged.entry(id).is_some();
        // The host clears what it accepts. If it has not, it rolled back, or still may.
        let mut verdicts = record.verdicts.iter();
        let accepted =
            !stuck && !verdicts.any(|(id, it)| matches!(it, Verdict::Applied) && is_staged(id));

        let mut later = Vec::new();
        for by_fallback in [false, true] {
            let due = batch.only(|id| {
                let unchanged =
                    staged.entry(id).zip(batch.entry(id)).is_some_and(|(a, b)| same_edits(a, b));
                accepted
                    && unchanged
                    && record.verdicts.get(id).is_some_and(|it| it.is_deferred(by_fallback))
            });
            if due.entries().next().is_none() {
                continue;
            }
            let run = if by_fallback { Workflow::run } else { Workflow::run_without_fallback };
            let outcome = run(&mut self.workflow, &due.request(&self.root))?;
            buffer.remove(&due.only(|id| outcome.is_applied(id)))?;
            later.extend_from_slice(&outcome.applied_entry_ids);
            record.absorb(outcome);
        }

        let fate = |(id, entry): (&str, &Value)| {
            let fate = match record.verdicts.remove(id)? {
                Verdict::Applied if accepted => Fate::Applied,
                Verdict::Deferred { reason, .. } if later.iter().any(|it| it == id) => {
                    Fate::AppliedLater(reason)
                }
                // A coding agent has applied it, or the user has discarded it.
                _ if !is_staged(id) => return None,
                Verdict::Refused(failure) => Fate::Refused(failure),
                _ => Fate::Unfinished,
            };
            Some((entry.clone(), fate))
        };
        let entries = batch.entries().filter_map(fate).collect();
        let Record { files, notes, took, .. } = record;
        Ok(Ending { entries, files, notes, took, stuck })
    }
}

/// Applies what is staged in the host's buffer, and takes the applied entries out of it.
pub(crate) fn apply_pending(root: &Path, options: Options) -> Result<Outcome, Error> {
    let phase = Phase::of(root);
    if matches!(phase, Phase::Asking | Phase::Working) {
        return Err(Error::ApplyRunning);
    }
    let buffer = Buffer::of(root);
    let batch: Batch = buffer.read()?;
    let mut outcome = Workflow::new(root, options).run(&batch.request(root))?;
    if phase == Phase::Stuck && !outcome.applied_entry_ids.is_empty() {
        Transaction::close(root)?;
        outcome
            .notes
            .push("closed Impeccable's unfinished Apply, so that it rolls nothing back".to_owned());
    }
    buffer.remove(&batch.only(|id| outcome.is_applied(id)))?;
    if batch.entries().next().is_none() {
        outcome.notes.push("no edits are staged".to_owned());
    }
    Ok(outcome)
}
