//! `copyback init`

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::print::{self, BAD, FAINT, GOOD, harmless};
use super::{Exit, Root};
use crate::commit::{self, State};
use crate::error::Error;
use crate::impeccable::{Launcher, setup};

/// The files that coding agents read. The first is created; the others are only added to.
const AGENT_FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const MARK: &str = "<!-- copyback -->";
const INSTRUCTIONS: &str = "## Copy edits in Impeccable's live mode

Wherever Impeccable says to run `live-poll`, run `copyback live-poll` with the same arguments, and
use it for `--reply` too. It applies most copy edits by itself, and shows you only the entries that
it refused, with its reasons under `copyback.refused`. Apply and report only those entries.
";

const NO_LAYOUT: &str = r#"no source file here has </body>, so Impeccable has no place for its overlay.
`copyback dev` needs none. Or write .impeccable/live/config.json yourself, such as
  { "files": ["PATH"], "insertBefore": "</body>", "commentSyntax": "html" }"#;

/// Set a project up for live editing in Impeccable; safe to run again
#[derive(clap::Args)]
#[command(
    after_help = "It creates .copyback/, tells coding agents in AGENTS.md to poll through copyback,
and tells Impeccable which page to put its overlay in, if that is not yet set.

Examples:
  copyback init
  copyback init --root site"
)]
pub(super) struct Init {
    #[command(flatten)]
    root: Root,
}

impl Init {
    pub fn run(self) -> Result<Exit, Error> {
        let root = commit::open_root(&self.root.path)?;
        let had_state = root.join(State::FOLDER).join(".gitignore").exists();
        State::create(&root)?;
        say(
            (!had_state).then_some("created"),
            ".copyback/",
            "the journal for undo; git ignores it",
        );

        for name in AGENT_FILES
            .into_iter()
            .filter(|name| *name == AGENT_FILES[0] || root.join(name).exists())
        {
            say(instruct(&root, name)?, name, "tells a coding agent to use `copyback live-poll`");
        }
        if root.join(setup::CONFIG).exists() {
            say(None, setup::CONFIG, "where Impeccable puts its overlay");
        } else {
            let place = match &setup::configure(&root)?[..] {
                [] => {
                    print::aside(format_args!("{BAD}failed{BAD:#}: {NO_LAYOUT}"));
                    return Ok(Exit::Refused);
                }
                [only] => harmless(only),
                [first, more @ ..] => format!("{} and {} more", harmless(first), more.len()),
            };
            say(Some("created"), setup::CONFIG, &format!("Impeccable puts its overlay in {place}"));
        }

        let launcher = Launcher::find(&root).map(|launcher| harmless(launcher.name));
        if launcher.is_err() {
            print::line("\nImpeccable is not installed here: npm install --save-dev impeccable");
        }
        let host = launcher.unwrap_or_else(|_| "npx impeccable".to_owned());
        print::line(
            "\nWith a coding agent, start Impeccable's live mode as usual. Without one, run",
        );
        print::line(format_args!("  {host} {}\n  copyback live", setup::START));
        print::line("Its token is then in your layout. Before you commit, stop it with");
        print::line(format_args!("  {host} {}", setup::STOP));
        Ok(Exit::Done)
    }
}

/// Appends the instructions unless they are there, and tells what it did.
fn instruct(root: &Path, name: &str) -> Result<Option<&'static str>, Error> {
    let path = root.join(name);
    // One of these files is often a link to another, which is fine within the project.
    let leads_out = path.is_symlink() && !path.canonicalize().is_ok_and(|it| it.starts_with(root));
    if leads_out || (path.exists() && !path.is_file()) {
        return Ok(Some("skipped"));
    }
    let (text, verb) = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => (String::new(), "created"),
        result => (result.map_err(Error::io("read", &path))?, "updated"),
    };
    if text.contains(MARK) {
        return Ok(None);
    }
    let gap = match text.chars().next_back() {
        None => "",
        Some('\n') => "\n",
        Some(_) => "\n\n",
    };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let section = format!("{gap}{MARK}\n{INSTRUCTIONS}").replace('\n', line_end);
    let append =
        || fs::File::options().append(true).create(true).open(&path)?.write_all(section.as_bytes());
    append().map_err(Error::io("write", &path))?;
    Ok(Some(verb))
}

fn say(change: Option<&str>, path: &str, purpose: &str) {
    let (style, verb) = change.map_or((FAINT, "unchanged"), |verb| (GOOD, verb));
    print::line(format_args!("{style}{verb:9}{style:#}  {path}  {FAINT}{purpose}{FAINT:#}"));
}
