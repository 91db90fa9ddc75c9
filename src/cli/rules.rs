//! `copyback rules`

use super::print::{self, FAINT, STRONG};
use super::{Exit, Root};
use crate::error::Error;

/// Each rule's page, in the order of their numbers. The examples on them run as tests.
const PAGES: [&str; 22] = [
    include_str!("../../rules/01-data.md"),
    include_str!("../../rules/02-evidence.md"),
    include_str!("../../rules/03-this-event.md"),
    include_str!("../../rules/04-weigh-evidence.md"),
    include_str!("../../rules/05-leaf-only.md"),
    include_str!("../../rules/06-page-is-not-source.md"),
    include_str!("../../rules/07-mixed-content.md"),
    include_str!("../../rules/08-edit-the-data.md"),
    include_str!("../../rules/09-lookup-keys.md"),
    include_str!("../../rules/10-equal-keys.md"),
    include_str!("../../rules/11-label-and-value.md"),
    include_str!("../../rules/12-exact-text.md"),
    include_str!("../../rules/13-keep-types.md"),
    include_str!("../../rules/14-numbers-in-use.md"),
    include_str!("../../rules/15-current-source.md"),
    include_str!("../../rules/16-jsx-expressions.md"),
    include_str!("../../rules/17-safe-spelling.md"),
    include_str!("../../rules/18-numeric-looking-text.md"),
    include_str!("../../rules/19-number-to-words.md"),
    include_str!("../../rules/20-back-to-number.md"),
    include_str!("../../rules/21-broad-dependencies.md"),
    include_str!("../../rules/22-no-scaffolding.md"),
];

/// List the 22 rules that every write obeys, or show one with its examples
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback rules
  copyback rules 21")]
pub(super) struct Rules {
    /// A rule's number, as a refusal gives it
    #[arg(value_name = "N", value_parser = clap::value_parser!(u8).range(1..=22))]
    number: Option<u8>,
    #[command(flatten)]
    _root: Root,
}

impl Rules {
    pub fn run(self) -> Result<Exit, Error> {
        match self.number {
            Some(number) => show(PAGES[usize::from(number) - 1]),
            None => list(),
        }
        Ok(Exit::Done)
    }
}

fn list() {
    for (number, page) in (1..).zip(PAGES) {
        let heading = page.lines().next().unwrap_or_default();
        let title = heading.split_once(": ").map_or(heading, |(_, title)| title);
        print::line(format_args!("{STRONG}{number:>2}{STRONG:#}  {title}"));
    }
    print::line(format_args!("\n{FAINT}`copyback rules N` shows a rule with examples.{FAINT:#}"));
}

fn show(page: &str) {
    let mut in_example = false;
    for line in page.lines() {
        if line.starts_with("```") {
            in_example = !in_example;
        } else if line.is_empty() {
            print::line("");
        } else if in_example {
            print::line(format_args!("    {line}"));
        } else if line.starts_with('#') {
            print::line(format_args!("{STRONG}{}{STRONG:#}", line.trim_start_matches(['#', ' '])));
        } else {
            print::line(line);
        }
    }
}
