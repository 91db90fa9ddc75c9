//! `copyback log`

use serde_json::json;

use super::print::{self, FAINT, STRONG, harmless};
use super::{Exit, Root};
use crate::commit::{self, Journal, Write};
use crate::error::Error;

/// List the writes that `undo` can take back, newest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback log
  copyback log -n 1 --json")]
pub(super) struct Log {
    /// List only the newest N
    #[arg(short = 'n', long = "max-count", value_name = "N")]
    count: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    root: Root,
}

impl Log {
    pub fn run(self) -> Result<Exit, Error> {
        let journal = Journal::read(&commit::open_root(&self.root.path)?)?;
        let writes = journal.writes().take(self.count.unwrap_or(usize::MAX));
        if self.json {
            let item = |(Write { id, time, files, edits, ops, undoes }, undone): (&Write, bool)| {
                json!({
                    "id": id, "time": time, "files": files, "edits": edits,
                    "opCount": ops.len(), "undoes": undoes, "undone": undone,
                })
            };
            print::json(&json!({ "writes": writes.map(item).collect::<Vec<_>>() }));
            return Ok(Exit::Done);
        }
        if journal.writes().next().is_none() {
            print::aside("copyback has written nothing here yet");
        }
        for (write, undone) in writes {
            let (id, age, files) = (write.id, age(write.time), harmless(write.files.join(", ")));
            let undone = if undone { " (undone)" } else { "" };
            print::line(format_args!(
                "{STRONG}{id}{STRONG:#}  {FAINT}{age}{FAINT:#}  {files}{undone}"
            ));
            edits(write);
        }
        Ok(Exit::Done)
    }
}

/// What a write did, indented.
pub(super) fn edits(write: &Write) {
    if let Some(id) = write.undoes {
        print::line(format_args!("    undo of write {id}"));
    }
    for edit in &write.edits {
        print::line(format_args!("    {}", harmless(edit)));
    }
    if let more @ 1.. = write.ops.len().saturating_sub(write.edits.len()) {
        print::line(format_args!("    and {more} more"));
    }
}

/// How long ago `time` was, in seconds since 1970.
pub(super) fn age(time: u64) -> String {
    match commit::now().saturating_sub(time) {
        seconds @ 0..60 => format!("{seconds} s ago"),
        seconds @ 60..3_600 => format!("{} min ago", seconds / 60),
        seconds @ 3_600..172_800 => format!("{} h ago", seconds / 3_600),
        seconds => format!("{} days ago", seconds / 86_400),
    }
}
