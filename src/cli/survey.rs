//! `copyback survey`

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::print::{self, BAD, FAINT, STRONG, harmless};
use super::{Exit, Root};
use crate::error::Error;
use crate::limits;
use crate::refusal::{Code, quoted};
use crate::survey::{self, Refused};

/// Texts shown for each code, without `--all`.
const EXAMPLES: usize = 5;

/// Count the texts of a rendered page that can be traced to their source; nothing is written
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromium --headless --dump-dom http://localhost:5173/ | copyback survey --page /
  copyback survey saved.html --page /pricing --json")]
pub(super) struct Survey {
    /// The page's HTML as the browser holds it, or - for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// The page's URL, or its path
    #[arg(long, value_name = "URL", default_value = "/")]
    page: String,
    /// List every refused text, not only the first of each kind
    #[arg(long)]
    all: bool,
    /// Print the survey as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    root: Root,
}

impl Survey {
    pub fn run(self) -> Result<Exit, Error> {
        let survey = survey::survey(&self.root.path, &self.page, &read_page(&self.input)?)?;
        if survey.texts == 0 {
            print::fault("the page has no text to edit; give its HTML after its scripts have run");
            return Ok(Exit::Fault);
        }
        if self.json {
            print::json(&survey);
        } else {
            self.print(&survey);
        }
        Ok(Exit::Done)
    }

    fn print(
        &self,
        survey::Survey { texts, traced, proved, assumptions, refused }: &survey::Survey,
    ) {
        let (share, page) = (traced * 100 / texts, harmless(&self.page));
        print::line(format_args!(
            "{STRONG}{traced} of {texts} texts{STRONG:#} on {page} can be traced ({share}%)"
        ));
        print::line(format_args!("  {proved} proved, {} inferred", traced - proved));
        for (assumption, count) in assumptions {
            print::line(format_args!(
                "  {FAINT}{count} assume that {}{FAINT:#}",
                assumption.claim()
            ));
        }
        let mut by_code: BTreeMap<Code, Vec<&Refused>> = BTreeMap::new();
        refused.iter().for_each(|one| by_code.entry(one.failure.code).or_default().push(one));
        let mut groups = Vec::from_iter(by_code);
        groups.sort_by_key(|(_, group)| Reverse(group.len()));
        for (code, group) in groups {
            print::line(format_args!(
                "\n{BAD}{} {}{BAD:#}: {}",
                group.len(),
                print::code(code),
                code.advice()
            ));
            let shown = if self.all { group.len() } else { EXAMPLES.min(group.len()) };
            for Refused { text, failure, .. } in &group[..shown] {
                let places: String =
                    failure.candidates.iter().map(|place| format!(" {place}")).collect();
                print::line(format_args!("  {}", harmless(quoted(text))));
                print::line(format_args!(
                    "    {FAINT}{}{FAINT:#}{}",
                    harmless(&failure.reason),
                    harmless(places)
                ));
            }
            if shown < group.len() {
                print::line(format_args!("  and {} more, which --all lists", group.len() - shown));
            }
        }
    }
}

fn read_page(input: &Path) -> Result<String, Error> {
    let (source, name): (Box<dyn Read>, _) = if input != Path::new("-") {
        (Box::new(File::open(input).map_err(Error::io("open", input))?), input)
    } else if io::stdin().is_terminal() {
        let advice = io::Error::other("it is a terminal; pipe a page in, or name a file");
        return Err(Error::io("read", "standard input".as_ref())(advice));
    } else {
        (Box::new(io::stdin().lock()), Path::new("standard input"))
    };
    let bounded = source.take(limits::PAGE_BYTES as u64 + 1);
    let html = io::read_to_string(bounded).map_err(Error::io("read", name))?;
    if html.len() > limits::PAGE_BYTES {
        return Err(Error::Limit { what: "the page's size in bytes", limit: limits::PAGE_BYTES });
    }
    Ok(html)
}
