//! `copyback live-poll`: runs the host's own `live-poll`, and steps in for Apply events only.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process;
use std::thread;
use std::time::{Duration, Instant};

use clap::{CommandFactory, Parser};
use serde_json::Value;

use super::interrupt::{CUT_SHORT, Interrupt};
use super::{Exit, Root, live, print};
use crate::error::Error;
use crate::impeccable::live::{Guest, Share};
use crate::impeccable::{
    self, Client, Event, LONGEST_STEP, Launcher, PollArguments, Printed, Reply, shell_word,
};
use crate::workflow::Options;

/// Stand in for `impeccable live-poll`, so that a coding agent sees only what is refused
#[derive(clap::Args)]
#[command(after_help = "Takes the arguments of `impeccable live-poll` too:
  --timeout=MS  --types=A,B  --stream  --ack-timeout=MS  --target PATH
  --reply ID STATUS [MESSAGE] [--data JSON] [--file PATH] [--then-poll]

Examples:
  copyback live-poll
  copyback live-poll --reply 1a2b3c4d done --data '{\"status\":\"done\",...}'")]
pub(super) struct LivePoll {
    #[command(flatten)]
    own: Own,
    /// For `impeccable live-poll`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

#[derive(Parser)]
#[command(name = "copyback live-poll", no_binary_name = true, args_override_self = true)]
struct Own {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    root: Root,
}

impl Own {
    /// Adds those of copyback's options that stand behind one of the host's, where clap left them.
    fn gather(self, arguments: &mut PollArguments) -> Self {
        let mut words = self.words();
        for option in Self::command().get_arguments() {
            let name = format!("--{}", option.get_long().unwrap_or_default());
            words.extend(arguments.take(&name, option.get_action().takes_values()));
        }
        Self::parse_from(words)
    }

    fn words(&self) -> Vec<String> {
        let root = ["--root".to_owned(), self.root.path.display().to_string()];
        root.into_iter().filter(|_| !self.root.is_default()).chain(self.options.words()).collect()
    }
}

struct Poller {
    root: PathBuf,
    /// Where the host's command runs, which is where the user ran it before.
    folder: PathBuf,
    launcher: Launcher,
    /// How the agent is to call this command again.
    own_name: String,
    guest: Guest,
    interrupt: Interrupt,
    /// Said with the next event, since any output can wake the agent.
    remarks: Vec<String>,
}

impl LivePoll {
    pub fn run(self) -> Result<Exit, Error> {
        let mut arguments = PollArguments::new(self.arguments);
        let mut own = self.own.gather(&mut arguments);
        let folder = own.root.path.clone();
        if let Some(target) = arguments.get("--target") {
            let target = folder.join(target);
            let target = target.canonicalize().map_err(Error::io("open", &target))?;
            own.root.path = impeccable::project_of(&target).to_owned();
        }
        let root = own.root.of_host()?;
        if !own.root.is_default() {
            own.root.path.clone_from(&root);
        }
        let words = own.words().into_iter().map(|word| format!(" {}", shell_word(&word)));
        let own_name = format!("copyback live-poll{}", words.collect::<String>());
        let mut poller = Poller {
            launcher: Launcher::find(&root)?,
            guest: Guest::new(&root, own.options),
            interrupt: Interrupt::watch(CUT_SHORT),
            remarks: Vec::new(),
            root,
            folder,
            own_name,
        };
        let status = poller.run(arguments)?;
        drop(poller);
        // The host's own status, which is none of copyback's three.
        process::exit(status)
    }
}

impl Poller {
    fn run(&mut self, arguments: PollArguments) -> Result<i32, Error> {
        let Some(event) = arguments.get("--reply") else {
            return if arguments.has("--stream") {
                self.stream(&arguments)
            } else {
                self.once(arguments, None)
            };
        };
        let Some(handoff) = self.guest.handoff(event)? else { return self.once(arguments, None) };

        if let Ok(false) = Client::find(&self.root).and_then(|client| client.awaits(event)) {
            print::aside(
                "Reply not sent: Impeccable no longer waits for this event, and would roll back again.",
            );
            return Ok(1);
        }
        let (theirs, reason) = match arguments.agent_reply() {
            Ok(reply) => reply,
            Err(problem) => {
                print::aside(format_args!("Reply failed: {}", print::harmless(problem)));
                return Ok(1);
            }
        };
        let reply: Reply = handoff.complete(theirs, &reason);
        self.interrupt.hold();
        let printed = self.call(&arguments.replying(event, &reply))?;
        if printed.status == 0 && arguments.has("--then-poll") {
            return self.once(arguments.polling(None), printed.acknowledgement());
        }
        self.settle();
        Ok(self.show(printed))
    }

    fn once(
        &mut self,
        arguments: PollArguments,
        acknowledgement: Option<Value>,
    ) -> Result<i32, Error> {
        let printed = self.next(arguments, acknowledgement)?;
        Ok(self.show(printed))
    }

    /// One event a line, each after the reply to the one before.
    fn stream(&mut self, arguments: &PollArguments) -> Result<i32, Error> {
        loop {
            let printed = self.next(arguments.streaming(), None)?;
            let event = printed.event.clone().unwrap_or_default();
            if event["type"] == "timeout" {
                continue;
            }
            let status = self.show(printed);
            if status != 0 || event["type"] == "exit" {
                return Ok(status);
            }
            let Some(id) = event["id"].as_str() else { continue };
            let start = Instant::now();
            while let Ok(true) = Client::find(&self.root).and_then(|client| client.awaits(id)) {
                if start.elapsed() > arguments.duration("--ack-timeout") {
                    print::aside(format_args!(
                        "Timed out waiting for --reply on event {}",
                        print::harmless(id)
                    ));
                    return Ok(1);
                }
                thread::sleep(Duration::from_millis(100));
            }
        }
    }

    /// Calls the host until it prints something that the agent has to see.
    fn next(
        &mut self,
        mut arguments: PollArguments,
        mut acknowledgement: Option<Value>,
    ) -> Result<Printed, Error> {
        let (start, timeout) = (Instant::now(), arguments.duration("--timeout"));
        loop {
            self.settle();
            let mut printed = self.call(&arguments)?;
            acknowledgement = printed.carry(acknowledgement);
            let event = printed.event.as_ref().and_then(Event::new);
            let Some(event) = event.filter(|event| event.is_for(&self.root)) else {
                return Ok(printed);
            };
            self.interrupt.hold();
            match self.guest.share(&event) {
                Ok(Share::Nothing(reply)) => {
                    if let Err(error) = self.guest.send(&event, &reply) {
                        self.remarks.push(format!("copyback: {}", print::harmless(error)));
                    }
                }
                Ok(Share::Event(narrowed)) => return Ok(printed.showing(narrowed)),
                // The agent gets the whole event, as it would without copyback.
                Err(error) => {
                    self.remarks.push(format!("copyback: {}", print::harmless(error)));
                    return Ok(printed);
                }
            }
            arguments = arguments.polling(Some(timeout.saturating_sub(start.elapsed())));
        }
    }

    fn call(&self, arguments: &PollArguments) -> Result<Printed, Error> {
        self.launcher.live_poll(&self.folder, arguments, &self.own_name)
    }

    fn settle(&mut self) {
        self.interrupt.hold();
        match self.guest.settle(Instant::now() + LONGEST_STEP) {
            Ok(ending) => self.remarks.extend(ending.iter().flat_map(live::lines)),
            Err(error) => self.remarks.push(format!("copyback: {}", print::harmless(error))),
        }
        if !self.guest.is_busy() {
            self.interrupt.release();
        }
    }

    /// Prints what the host printed, and gives its exit status.
    fn show(&mut self, printed: Printed) -> i32 {
        self.remarks.drain(..).for_each(print::aside);
        let _ = io::stderr().write_all(printed.stderr.as_bytes());
        match &printed.event {
            Some(event) => print::json(event),
            None => drop(io::stdout().write_all(printed.stdout.as_bytes())),
        }
        self.interrupt.release();
        printed.status
    }
}
