//! One git commit of copyback's uncommitted edits, and of nothing else.
//!
//! The commit is built in an index of its own, so the working tree is never touched, and what the
//! user has staged stays staged.

mod repository;
mod separate;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

use self::repository::{Blob, Repository};
use self::separate::Separation;
use super::{Edit, EditId, Journal, Target, open_root};
use crate::error::Error;
use crate::refusal::quoted;

const MIXED: &str = "its lines hold other changes that are not committed";

/// What a commit would hold.
pub(crate) struct Draft {
    /// Oldest first. An edit and its undo cancel out; the undo of a committed edit is listed.
    pub edits: Vec<EditId>,
    /// Uncommitted edits that cannot be parted from other work, each with the reason.
    pub left: BTreeMap<EditId, String>,
    pub message: String,
    /// The edits that the files hold and the last commit does not, also by way of a redo.
    held: BTreeSet<EditId>,
    repository: Repository,
    files: Vec<File>,
}

struct File {
    path: String,
    committed: Blob,
    separation: Separation,
}

#[derive(Debug, Serialize)]
pub(crate) struct Committed {
    /// Abbreviated.
    pub hash: String,
    /// `None` on a detached head.
    pub branch: Option<String>,
    pub subject: String,
}

impl Draft {
    /// Compares the journal's files with the last commit. It changes nothing.
    pub fn of(root: &Path) -> Result<Self, Error> {
        let root = open_root(root)?;
        let (repository, journal) = (Repository::around(&root)?, Journal::read(&root)?);
        let (files, mut left) = separate_files(&root, &repository, &journal)?;
        // An edit is left whole, and so are the edits that were made on top of it.
        loop {
            let replay = |file: &File| file.separation.replay(&file.committed.text, &left).misfits;
            let misfits: Vec<EditId> = files.iter().flat_map(replay).collect();
            let known = left.len();
            left.extend(misfits.into_iter().map(|id| (id, MIXED.to_owned())));
            if left.len() == known {
                break;
            }
        }
        let mut held: BTreeSet<_> = files.iter().flat_map(|file| file.separation.edits()).collect();
        let edits =
            net(&journal, held.iter().copied().filter(|id| !left.contains_key(id)).collect());
        let asked = journal.writes().flat_map(|write| write.numbered()).map(|(id, _)| id);
        held.extend(asked.filter(|id| edits.contains(&journal.latest(*id))));
        let message = message(&edits.iter().flat_map(|id| journal.edit(*id)).collect::<Vec<_>>());
        Ok(Self { edits, left, message, held, repository, files })
    }

    /// Whether the files hold this edit, and the last commit does not.
    pub fn holds(&self, id: EditId) -> bool {
        self.held.contains(&id)
    }

    /// Why each edit is left.
    pub fn notes(&self) -> Vec<String> {
        self.left.iter().map(|(id, why)| format!("edit {id} is left out: {why}")).collect()
    }

    /// Commits on the current branch, or on a new `branch` that it switches to.
    pub fn commit(&self, branch: Option<&str>) -> Result<Committed, Error> {
        if self.edits.is_empty() {
            return Err(Error::Git("copyback has no uncommitted edit that it can commit".into()));
        }
        let with_edits = |file: &File, blob: &Blob| {
            let text = file.separation.replay(&blob.text, &self.left).text;
            (text != blob.text).then(|| (file.path.clone(), Blob { text, mode: blob.mode.clone() }))
        };
        let (mut committed, mut staged) = (Vec::new(), Vec::new());
        for file in &self.files {
            committed.extend(with_edits(file, &file.committed));
            // Without the edits, the index would read as taking them back.
            let blob = self.repository.staged(&file.path)?;
            staged.extend(blob.and_then(|blob| with_edits(file, &blob)));
        }
        self.repository.commit(&committed, &self.message, branch)?;
        self.repository.stage(&staged)?;
        Ok(Committed {
            hash: self.repository.head()?,
            branch: self.repository.branch(),
            subject: self.message.lines().next().unwrap_or_default().to_owned(),
        })
    }
}

/// The written files that differ from the last commit, and the edits that are known to be left.
fn separate_files(
    root: &Path,
    repository: &Repository,
    journal: &Journal,
) -> Result<(Vec<File>, BTreeMap<EditId, String>), Error> {
    let (mut files, mut left) = (Vec::new(), BTreeMap::new());
    let committed_at = repository.head_time()?;
    let dirty = repository.dirty()?;
    let mut lost = Vec::new();
    for path in journal.files().into_iter().filter(|path| dirty.contains(path)) {
        let Some(text) = Target::read_at(root, &path)? else { continue };
        let Some(committed) = repository.committed(&path)? else {
            let edits = journal.writes().flat_map(|write| write.numbered());
            let edits =
                edits.filter(|(id, it)| it.files.contains(&path) && !journal.is_undone(*id));
            left.extend(edits.map(|(id, _)| (id, format!("{path} is in no commit yet"))));
            continue;
        };
        let separation = Separation::of(journal, &path, &text, &committed.text)?;
        lost.extend_from_slice(&separation.lost);
        files.push(File { path, committed, separation });
    }
    // An older edit whose lines have changed was most likely committed before they did.
    let found: BTreeSet<EditId> = files.iter().flat_map(|file| file.separation.edits()).collect();
    let is_new = |id: EditId| {
        !journal.is_undone(id) && journal.write(id.write).is_ok_and(|it| it.time >= committed_at)
    };
    lost.retain(|id| found.contains(id) || is_new(*id));
    left.extend(lost.into_iter().map(|id| (id, "its lines have changed since".to_owned())));
    Ok((files, left))
}

/// `edits` without those that another of them takes back, and without that other.
fn net(journal: &Journal, mut edits: BTreeSet<EditId>) -> Vec<EditId> {
    let mut net = Vec::new();
    while let Some(id) = edits.pop_last() {
        let reversed = journal.edit(id).ok().and_then(|edit| edit.reverses);
        if !reversed.is_some_and(|reversed| edits.remove(&reversed)) {
            net.push(id);
        }
    }
    net.reverse();
    net
}

fn message(edits: &[&Edit]) -> String {
    const LONGEST_SUBJECT: usize = 72;
    let words: Vec<_> = edits.iter().flat_map(|edit| &edit.words).collect();
    let counted = format!("Edit {} text{}", words.len(), if words.len() == 1 { "" } else { "s" });
    let subject = match words[..] {
        [only] if only.new.trim().is_empty() => format!("Remove {}", quoted(&only.old)),
        [only] => format!("Change {} to {}", quoted(&only.old), quoted(&only.new)),
        _ => counted.clone(),
    };
    let mut message = if subject.chars().count() > LONGEST_SUBJECT { counted } else { subject };
    message += "\n";
    for edit in edits {
        message += &format!("\n{}:\n", edit.files.join(", "));
        message.extend(edit.words.iter().map(|words| format!("  {words}\n")));
    }
    message
}
