//! `copyback explain`

use std::ffi::OsString;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::placing::Placing;
use super::print::{self, STRONG, harmless};
use super::{Exit, Root};
use crate::engine;
use crate::error::Error;
use crate::explain::{Entry, Mark, Op, explain};
use crate::refusal::quoted;

/// Show each op's way from the page to its origin, or why it is refused. Writes nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback explain 'Sold out' 'Two left' --page /shop
  copyback explain event.json
  copyback explain --json .impeccable/live/pending-manual-edits.json")]
#[command(mut_group("placing", |group| group.requires("new")))]
pub(super) struct Explain {
    /// An event, a bare batch or a pending buffer, or - for standard input; or the old text
    #[arg(value_name = "FILE|OLD", allow_hyphen_values = true)]
    input: OsString,
    /// The new text, to explain one edit as `edit` would make it
    #[arg(allow_hyphen_values = true)]
    new: Option<String>,
    #[command(flatten)]
    placing: Placing,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    root: Root,
}

impl Explain {
    pub fn run(self) -> Result<Exit, Error> {
        let request = match &self.new {
            Some(new) => {
                let old = self.input.to_string_lossy();
                self.placing.request(&mut engine::open(&self.root.path)?, &old, new)?
            }
            None => self.root.read_request(Path::new(&self.input))?,
        };
        let explanation = explain(&self.root.path, &request)?;
        if self.json {
            print::json(&explanation);
        } else if explanation.entries.is_empty() {
            print::aside("the input has no entries");
        } else {
            print::line(explanation.entries.iter().map(described).collect::<Vec<_>>().join("\n\n"));
        }
        let is_done = explanation.entries.iter().all(|entry| entry.refusal.is_none());
        Ok(if is_done { Exit::Done } else { Exit::Refused })
    }
}

fn described(entry: &Entry) -> String {
    let mut lines = vec![format!("{STRONG}entry {}{STRONG:#}", harmless(&entry.entry_id))];
    lines.extend(entry.ops.iter().map(annotated));
    lines.extend(entry.refusal.iter().map(print::refusal));
    lines.join("\n")
}

fn annotated(op: &Op) -> String {
    let snippet = |(mark, kind): (&Mark, AnnotationKind)| {
        let (line, range) = &mark.excerpt;
        let [start, end] = [range.start, range.end].map(|at| harmless(&line[..at]).len());
        let annotation = kind.span(start..end).label(harmless(&mark.label));
        Snippet::source(harmless(line))
            .path(harmless(&mark.place.file))
            .line_start(mark.place.line)
            .annotation(annotation)
    };
    let parts = [
        (&op.way, AnnotationKind::Context),
        (&op.writes, AnnotationKind::Primary),
        (&op.rivals, AnnotationKind::Context),
    ];
    let marks =
        parts.into_iter().flat_map(|(marks, kind)| marks.iter().map(move |mark| (mark, kind)));
    let rules: Vec<_> = op.rules.iter().map(|rule| rule.number().to_string()).collect();
    let rules =
        (!rules.is_empty()).then(|| format!("rules {} (see `copyback rules N`)", rules.join(", ")));
    let title = harmless(format_args!("{} → {}", quoted(&op.original_text), quoted(&op.new_text)));
    let ground = op.ground.map(|ground| format!("the origin is {}", ground.name()));
    let notes = ground
        .iter()
        .chain(&op.notes)
        .chain(&rules)
        .map(|note| Level::NOTE.message(harmless(note)));
    let group = Level::INFO
        .with_name("op")
        .primary_title(title)
        .elements(marks.map(snippet))
        .elements(notes);
    Renderer::styled().render(&[group])
}
