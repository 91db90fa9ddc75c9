//! `copyback dev`

use std::fs;
use std::path::Path;
use std::process::{self, ExitStatus};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::interrupt::CUT_SHORT;
use super::print::{self, FAINT, STRONG};
use super::{Exit, Root};
use crate::editor::{Door, Launched, Shield, Upstream};
use crate::error::Error;
use crate::workflow::Options;
use crate::{commit, confirm};

/// After this long without an address in a command's output, the person is told what to do.
const PATIENCE: Duration = Duration::from_secs(20);

/// Open a site in the editor: click any text, and type
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback dev -- npm run dev    start the site's server, and stand in front of it
  copyback dev 5173              stand in front of a server that is running
  copyback dev                   serve this folder's own index.html")]
pub(super) struct Dev {
    /// The port or URL of the site's server
    #[arg(value_name = "SERVER")]
    upstream: Option<Upstream>,
    /// A command that starts the site's server
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
    /// The editor's own port [default: 4620, or another if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    root: Root,
}

impl Dev {
    pub fn run(self) -> Result<Exit, Error> {
        let root = commit::open_root(&self.root.path)?;
        if self.upstream.is_none() && self.command.is_empty() {
            check_needs_no_server(&root)?;
        }
        let cannot_listen =
            |error| Error::Editor(format!("cannot listen on the editor's port: {error}"));
        let door = Door::open(self.port).map_err(cannot_listen)?;
        let shield = Shield::default();
        stop_on_signal(shield.clone());
        let upstream = match &self.command[..] {
            [] => self.upstream,
            words => Some(launch(&root, words, self.upstream, shield.clone())?),
        };
        let address = door.address(upstream.as_ref()).map_err(cannot_listen)?;
        print::line(format_args!(
            "Open {STRONG}{}{STRONG:#} and click any text",
            print::harmless(address)
        ));
        let edited = print::harmless(root.display());
        print::aside(format_args!("{FAINT}Edits are written to {edited}. Ctrl-C stops.{FAINT:#}"));

        let Err(error) = door.serve(&root, upstream, self.options, shield);
        Err(Error::Editor(format!("the editor has stopped: {error}")))
    }
}

/// Starts the command, and gives its address unless that is `known`. copyback ends when it does.
fn launch(
    root: &Path,
    words: &[String],
    mut known: Option<Upstream>,
    shield: Shield,
) -> Result<Upstream, Error> {
    let name = words.join(" ");
    let cannot_start = |error| Error::Editor(format!("cannot start `{name}`: {error}"));
    let mut launched = Launched::start(root, words).map_err(cannot_start)?;
    let mut patience = PATIENCE;
    let upstream = loop {
        if let Some(upstream) = known {
            break upstream;
        }
        known = launched.address(patience).map_err(|status| ended(&name, status))?;
        if known.is_none() {
            let advice = format!(
                "`{name}` has printed no address yet. If it never does, give its port: copyback dev PORT -- {name}"
            );
            print::notes(&[advice]);
            patience = Duration::MAX;
        }
    };
    thread::spawn(move || {
        let status = launched.wait().ok().filter(|status| !status.success());
        status.inspect(|status| print::fault(ended(&name, *status)));
        stop(&shield, status.map_or(Exit::Done, |_| Exit::Fault));
    });
    Ok(upstream)
}

/// A second Ctrl-C does not wait.
fn stop_on_signal(shield: Shield) {
    // Without a handler Ctrl-C is a kill, which the journal survives too.
    _ = ctrlc::set_handler(move || {
        if !confirm::interrupt::ask() {
            process::exit(CUT_SHORT);
        }
        let shield = shield.clone();
        thread::spawn(move || stop(&shield, Exit::Done));
    });
}

/// Ends the process when the write in hand is done, or the trial in hand is taken back.
fn stop(shield: &Shield, exit: Exit) {
    confirm::interrupt::ask();
    let _held = shield.lock();
    process::exit(exit as i32);
}

fn ended(name: &str, status: ExitStatus) -> Error {
    Error::Editor(format!("`{name}` has ended ({status})"))
}

/// Without a server or a command, the site must be plain files.
fn check_needs_no_server(root: &Path) -> Result<(), Error> {
    let manifest = fs::read_to_string(root.join("package.json")).unwrap_or_default();
    let manifest: Value =
        serde_json::from_str(manifest.trim_start_matches('\u{feff}')).unwrap_or_default();
    let (problem, command) = if manifest["scripts"]["dev"].is_string() {
        ("this project has a `dev` script", "npm run dev")
    } else if root.join("index.html").is_file() {
        return Ok(());
    } else if manifest["scripts"]["start"].is_string() {
        ("there is no index.html here", "npm start")
    } else {
        ("there is no index.html here", "COMMAND")
    };
    Err(Error::Editor(format!(
        "{problem}, so the site needs its own server. Type one of these:\n  \
         copyback dev -- {command}\n  \
         copyback dev PORT    (if the server is running already)"
    )))
}
