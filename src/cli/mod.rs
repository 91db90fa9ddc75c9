//! Arguments and printing, one file a command.

mod apply;
mod commit;
mod completions;
mod corpus;
mod dev;
mod edit;
mod explain;
mod help;
mod init;
mod interrupt;
mod live;
mod live_poll;
mod log;
mod placing;
mod print;
mod rename;
mod rules;
mod status;
mod survey;
mod undo;
mod verify;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commit::open_root;
use crate::error::Error;
use crate::impeccable::{self, Batch};
use crate::outcome::Outcome;
use crate::request::Request;

/// Writes text retyped in the browser back into the source that rendered it.
#[derive(Parser)]
#[command(name = "copyback", version)]
#[command(after_help = "Examples:
  copyback edit 'Sold out' 'Two left'
  copyback apply event.json --diff
  chromium --headless --dump-dom http://localhost:5173 | copyback survey
  copyback rules 9

Exit status: 0 if all is done, 1 if something was refused, 2 for unusable input or a fault.
Set NO_COLOR to turn colour off.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Dev(dev::Dev),
    Apply(apply::Apply),
    Edit(edit::Edit),
    Rename(rename::Rename),
    Explain(explain::Explain),
    Live(live::Live),
    LivePoll(live_poll::LivePoll),
    Init(init::Init),
    Log(log::Log),
    Undo(undo::Undo),
    Commit(commit::Commit),
    Verify(verify::Verify),
    Status(status::Status),
    Corpus(corpus::Corpus),
    Survey(survey::Survey),
    Rules(rules::Rules),
    Completions(completions::Completions),
}

/// The option that every command takes.
#[derive(Args)]
struct Root {
    /// The project's folder
    #[arg(long = "root", value_name = "DIR", default_value = ".")]
    path: PathBuf,
}

impl Root {
    /// The project of a command that works with the host. Like the host's own commands, these
    /// work from a subfolder; but a folder that is named is never left.
    fn of_host(&self) -> Result<PathBuf, Error> {
        let root = open_root(&self.path)?;
        Ok(if self.is_default() { impeccable::project_of(&root).to_owned() } else { root })
    }

    fn read_request(&self, input: &Path) -> Result<Request, Error> {
        Ok(read_batch(input)?.request(&self.path))
    }

    fn is_default(&self) -> bool {
        self.path == Path::new(".")
    }
}

/// The process's exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    Refused = 1,
    Fault = 2,
    CutShort = interrupt::CUT_SHORT as isize,
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        if matches!(error, Error::Interrupted) { Self::CutShort } else { Self::Fault }
    }
}

impl From<&Outcome> for Exit {
    fn from(outcome: &Outcome) -> Self {
        if outcome.failed.is_empty() { Self::Done } else { Self::Refused }
    }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let matches = help::grouped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let result = match cli.command {
        Command::Dev(command) => command.run(),
        Command::Apply(command) => command.run(),
        Command::Edit(command) => command.run(),
        Command::Rename(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Corpus(command) => command.run(),
        Command::Survey(command) => command.run(),
        Command::Rules(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Live(command) => command.run(),
        Command::LivePoll(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Log(command) => command.run(),
        Command::Undo(command) => command.run(),
        Command::Commit(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Status(command) => command.run(),
    };
    let exit = result.unwrap_or_else(|error| {
        print::fault(&error);
        Exit::from(&error)
    });
    ExitCode::from(exit as u8)
}

/// Reads a batch from a file, or from standard input for `-`.
fn read_batch(input: &Path) -> Result<Batch, Error> {
    if input == Path::new("-") {
        return Batch::read(io::stdin().lock(), Path::new("standard input"));
    }
    Batch::read(File::open(input).map_err(Error::io("open", input))?, input)
}
