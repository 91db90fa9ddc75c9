//! `copyback live`

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::interrupt::Interrupt;
use super::print::{self, BAD, FAINT, GOOD, harmless};
use super::{Exit, Root};
use crate::error::Error;
use crate::impeccable::live::{Ending, Fate, Guest};
use crate::impeccable::{self, Client, Event, Reply};
use crate::refusal::quoted;
use crate::token;
use crate::workflow::Options;

/// How long a poll waits between Applies.
const LONG: Duration = Duration::from_secs(25);
/// How long a poll waits during an Apply, and the pause between looks for a server.
const SHORT: Duration = Duration::from_millis(200);

/// Answer Impeccable's Apply button, with no coding agent
#[derive(clap::Args)]
#[command(after_help = "It waits for Impeccable's server, and runs until Ctrl-C.
Beside a coding agent, have the agent run `copyback live-poll` instead.

Examples:
  copyback live
  copyback live --check --fallback ./ask-a-model")]
pub(super) struct Live {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    root: Root,
}

impl Live {
    pub fn run(self) -> Result<Exit, Error> {
        let root = self.root.of_host()?;
        let mut guest = Guest::new(&root, self.options);
        let interrupt = Interrupt::watch(Exit::Done as i32);
        let mut announced = None;
        loop {
            match guest.settle(Instant::now() + LONG) {
                Ok(ending) => ending.iter().flat_map(lines).for_each(print::line),
                Err(error) => print::fault(error),
            }
            let busy = guest.is_busy();
            if !busy {
                interrupt.release();
            }
            let client =
                Client::find(&root).and_then(|client| client.status().map(|_| client)).ok();
            let port = client.as_ref().map(Client::port);
            if announced.replace(port) != Some(port) {
                announce(&root, port);
            }
            let polled =
                client.and_then(|client| client.poll(if busy { SHORT } else { LONG }).ok());
            match polled.as_ref().and_then(Event::new) {
                Some(event) => {
                    interrupt.hold();
                    serve(&mut guest, &event);
                }
                None if polled.is_some_and(|polled| polled["type"] == "timeout") => {}
                None => thread::sleep(SHORT),
            }
        }
    }
}

fn announce(root: &Path, port: Option<u16>) {
    let root = harmless(root.display());
    match port {
        Some(port) => print::line(format_args!(
            "Connected to Impeccable on port {port}, for {root}. Ctrl-C stops."
        )),
        None => print::line(format_args!("Waiting for Impeccable's live server in {root}")),
    }
}

/// A fault fails the event's entries, and not the session.
fn serve(guest: &mut Guest, event: &Event) {
    if event.is_repair() {
        print::line(format_args!(
            "{BAD}repair{BAD:#}   Impeccable objects: {}",
            harmless(event.complaint())
        ));
    }
    let reply = guest.answer(event).unwrap_or_else(|error| {
        print::fault(&error);
        let mut reply = Reply::default();
        reply.decline_rest(event.entry_ids(), &error.to_string());
        reply
    });
    match guest.send(event, &reply) {
        Ok(true) => {}
        Ok(false) => print::line("Impeccable no longer waits for this reply, so none was sent."),
        Err(error) => print::fault(error),
    }
}

/// One line an entry, then what holds for all of them.
pub(super) fn lines(ending: &Ending) -> Vec<String> {
    let count =
        |test: fn(&Fate) -> bool| ending.entries.iter().filter(|(_, fate)| test(fate)).count();
    let later = count(|fate| matches!(fate, Fate::AppliedLater(_)));
    let applied = later + count(|fate| matches!(fate, Fate::Applied));
    let mut lines: Vec<_> = ending.entries.iter().map(|(entry, fate)| line(entry, fate)).collect();
    let mut remark =
        |text: String| lines.push(format!("         {FAINT}{}{FAINT:#}", harmless(text)));
    ending.notes.iter().for_each(|note| remark(format!("note: {note}")));
    if applied > 0 && !ending.files.is_empty() {
        remark(format!("{} in {} ms", ending.files.join(", "), ending.took.as_millis()));
    }
    if later > 0 {
        let (edits, are) = if later == 1 { ("edit", "it is") } else { ("edits", "they are") };
        remark(format!(
            "The page counts {later} {edits} as failed, but {are} in the source. A reload clears the count."
        ));
    }
    if ending.stuck {
        remark("Impeccable did not accept this Apply, and has left it in the source.".to_owned());
        remark(
            "Keep it with `copyback apply --pending`, or choose Rollback in the page.".to_owned(),
        );
    } else if count(|fate| matches!(fate, Fate::Unfinished)) > 0 {
        remark("Impeccable did not finish this Apply. Click Apply again, or run `copyback apply --pending`.".to_owned());
    }
    lines
}

fn line(entry: &Value, fate: &Fate) -> String {
    let edits =
        impeccable::edits(entry).map(|(old, new)| format!("{} → {}", quoted(old), quoted(new)));
    let edits = edits.collect::<Vec<_>>().join(", ");
    let (style, word, why) = match fate {
        Fate::Applied => (GOOD, "applied", String::new()),
        Fate::AppliedLater(reason) => (GOOD, "applied", format!(": after the Apply, as {reason}")),
        Fate::Unfinished => (BAD, "staged ", String::new()),
        Fate::Refused(failure) => {
            let places: Vec<_> = failure.candidates.iter().map(ToString::to_string).collect();
            let places =
                if places.is_empty() { String::new() } else { format!(" ({})", places.join(", ")) };
            (BAD, "refused", format!(": {}{places}; {}", failure.reason, failure.advice))
        }
    };
    let text = harmless(token::scrub(&(edits + &why))).replace('\n', " ");
    format!("{style}{word}{style:#}  {text}")
}
