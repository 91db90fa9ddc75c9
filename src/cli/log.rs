//! `copyback log`

use serde_json::{Value, json};

use super::print::{self, FAINT, STRONG, harmless};
use super::{Exit, Root};
use crate::commit::{self, Edit, Journal, Words, Write};
use crate::error::Error;

/// List the writes and their edits, which `undo` can take back, newest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback log
  copyback log -n 1 --diff
  copyback log --json")]
pub(super) struct Log {
    /// List only the newest N
    #[arg(short = 'n', long = "max-count", value_name = "N")]
    count: Option<usize>,
    /// Show the lines that each edit changed
    #[arg(long)]
    diff: bool,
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
        let unfinished = journal.unfinished()?;
        if self.json {
            let writes = writes.map(|write| as_json(&journal, write));
            let writes: Vec<Value> = writes.collect::<Result<_, _>>()?;
            let unfinished =
                unfinished.map(|write| json!({ "id": write.id, "files": write.files }));
            print::json(&json!({ "writes": writes, "unfinished": unfinished }));
            return Ok(Exit::Done);
        }
        if let Some(write) = &unfinished {
            heading(write, "interrupted, or being made");
            write.numbered().for_each(|(_, edit)| words(edit));
            print::aside("the next command that may write finishes it or takes it back");
        } else if journal.writes().next().is_none() {
            print::aside("copyback has written nothing here yet");
        }
        for write in writes {
            self.show(&journal, write)?;
        }
        Ok(Exit::Done)
    }

    fn show(&self, journal: &Journal, write: &Write) -> Result<(), Error> {
        let undoes = write.undoes.map(|id| format!("undo of write {id}"));
        let undone = journal.is_all_undone(write).then(|| "undone".to_owned());
        heading(write, &undoes.into_iter().chain(undone).collect::<Vec<_>>().join(", "));
        let changes = if self.diff { journal.changes(write)? } else { Vec::new() };
        for (id, edit) in write.numbered() {
            if write.edits.len() > 1 {
                let undone = if journal.is_undone(id) { " (undone)" } else { "" };
                let files = harmless(edit.files.join(", "));
                print::line(format_args!("  {STRONG}{id}{STRONG:#}  {files}{undone}"));
            }
            words(edit);
            changes.get(id.index).inspect(|change| print::diff(&change.diff));
        }
        Ok(())
    }
}

fn as_json(journal: &Journal, write: &Write) -> Result<Value, Error> {
    let asked = write.edits.iter().filter(|edit| edit.reverses.is_none());
    let words = asked.flat_map(|edit| &edit.words).map(Words::to_string);
    Ok(json!({
        "id": write.id,
        "time": write.time,
        "files": write.files,
        "edits": words.collect::<Vec<_>>(),
        "opCount": write.edits.iter().map(|edit| edit.ops.len()).sum::<usize>(),
        "undoes": write.undoes,
        "undone": journal.is_all_undone(write),
        "changes": journal.changes(write)?,
    }))
}

fn heading(write: &Write, remark: &str) {
    let (id, age, files) = (write.id, age(write.time), harmless(write.files.join(", ")));
    let remark = if remark.is_empty() { String::new() } else { format!(" ({remark})") };
    print::line(format_args!("{STRONG}{id}{STRONG:#}  {FAINT}{age}{FAINT:#}  {files}{remark}"));
}

/// What an edit did, indented.
pub(super) fn words(edit: &Edit) {
    let page = edit.page.as_ref().map(|page| format!("  {FAINT}on {}{FAINT:#}", harmless(page)));
    for words in &edit.words {
        print::line(format_args!("    {}{}", harmless(words), page.as_deref().unwrap_or_default()));
    }
    // The journal's first format kept the words of only five ops.
    if let more @ 1.. = edit.ops.len().saturating_sub(edit.words.len()) {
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
