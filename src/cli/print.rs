//! Output. Users' text reaches a terminal only through [`harmless`].
//!
//! Write errors are dropped: a reader that closed its pipe wants no more.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::outcome::{Failure, Outcome};
use crate::refusal::Code;

pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const STRONG: Style = Style::new().bold();

/// `text` with every character that could steer a terminal spelled out. Tabs and line feeds stay.
pub(super) fn harmless(text: impl Display) -> String {
    let mut shown = String::new();
    for char in text.to_string().replace("\r\n", "\n").chars() {
        let reorders = matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (char.is_control() && !matches!(char, '\t' | '\n')) {
            shown.extend(char.escape_unicode());
        } else {
            shown.push(char);
        }
    }
    shown
}

/// A line on standard output; styles are dropped where colour is not wanted.
pub(super) fn line(text: impl Display) {
    let _ = writeln!(anstream::stdout(), "{text}");
}

/// A line on standard error; styles are dropped where colour is not wanted.
pub(super) fn aside(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// One line of JSON on standard output.
pub(super) fn json(value: &impl Serialize) {
    let mut text = String::new();
    // JSON itself escapes only the first 32 controls, and terminals obey the others too.
    for char in serde_json::to_string(value).unwrap_or_default().chars() {
        if char.is_control() {
            text += &format!("\\u{:04x}", u32::from(char));
        } else {
            text.push(char);
        }
    }
    let _ = writeln!(io::stdout(), "{text}");
}

/// A file's text: byte for byte into a pipe or file, harmless on a terminal.
pub(super) fn exact(text: &str) {
    let shown = if io::stdout().is_terminal() { &harmless(text) } else { text };
    let _ = io::stdout().write_all(shown.as_bytes());
}

/// A unified diff: byte for byte into a pipe or file, coloured and harmless on a terminal.
pub(super) fn diff(diff: &str) {
    if !io::stdout().is_terminal() {
        return exact(diff);
    }
    for text in harmless(diff).lines() {
        let style = match text.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => STRONG,
            [b'+', ..] => GOOD,
            [b'-', ..] => BAD,
            [b'@', ..] => FAINT,
            _ => Style::new(),
        };
        line(format_args!("{style}{text}{style:#}"));
    }
}

/// An outcome's notes and refusals, for people, on standard error.
pub(super) fn remarks(outcome: &Outcome) {
    notes(&outcome.notes);
    outcome.failed.iter().for_each(|failure| aside(refusal(failure)));
}

pub(super) fn notes(notes: &[String]) {
    for note in notes {
        aside(format_args!("{FAINT}note:{FAINT:#} {}", harmless(note)));
    }
}

/// A refusal's code, rule, reason, places and next step.
pub(super) fn refusal(failure: &Failure) -> String {
    let code = code(failure.code);
    let rule = failure.rule.map(|rule| format!(", rule {rule}")).unwrap_or_default();
    let mut text = format!("{BAD}refused{BAD:#} ({code}{rule}): {}", harmless(&failure.reason));
    for place in &failure.candidates {
        text += &format!("\n  at {}", harmless(place));
    }
    text + "\n  next: " + &failure.advice
}

/// A code's name, as in JSON.
pub(super) fn code(code: Code) -> String {
    serde_json::to_value(code).unwrap_or_default().as_str().unwrap_or_default().to_owned()
}

pub(super) fn fault(error: impl Display) {
    aside(format_args!("{BAD}error:{BAD:#} {}", harmless(error)));
}
