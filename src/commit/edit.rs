//! A write and its edits, as the journal lists them. An edit is what one `undo` can take back.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::patch::{Splice, spliced, splices_between};
use crate::request::{Asked, Entry, Request};
use crate::rewrite::{FileChange, Share, Verified};

/// All that was put on the disk at once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Write {
    pub id: u64,
    /// Seconds since 1970.
    pub time: u64,
    pub files: Vec<String>,
    pub edits: Vec<Edit>,
    /// The write that it takes back, in whole or in part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undoes: Option<u64>,
}

/// One entry's part of a write. Entries that changed the same words are one edit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Edit {
    /// The entries' ids.
    pub entries: Vec<String>,
    pub page: Option<String>,
    pub words: Vec<Words>,
    pub files: Vec<String>,
    /// The identity of each op that was applied.
    pub ops: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverses: Option<EditId>,
}

/// One text, as it was and as it became.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Words {
    pub old: String,
    pub new: String,
}

/// `12.3`, the third edit of write 12.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct EditId {
    pub write: u64,
    /// From 0.
    pub index: usize,
}

impl Write {
    /// The write that applies those entries of `request` that are in `ids`.
    pub fn of(request: &Request, ids: &[String]) -> Self {
        let ids: HashSet<&String> = ids.iter().collect();
        let entries = request.entries.iter().filter(|entry| ids.contains(&entry.id));
        Self { edits: entries.map(Edit::of).collect(), ..Self::default() }
    }

    /// A write of one edit that no entry asked for.
    pub fn retyping(old: &str, new: &str) -> Self {
        let words = vec![Words { old: old.to_owned(), new: new.to_owned() }];
        Self { edits: vec![Edit { words, ..Edit::default() }], ..Self::default() }
    }

    pub fn numbered(&self) -> impl DoubleEndedIterator<Item = (EditId, &Edit)> {
        self.edits.iter().enumerate().map(|(index, edit)| (EditId { write: self.id, index }, edit))
    }

    /// Lists `path` for the write, and for each edit that has one of its `splices`.
    pub(super) fn note_file(&mut self, path: &str, splices: &[Splice]) {
        self.files.push(path.to_owned());
        for splice in splices {
            let files = &mut self.edits[splice.edit].files;
            if files.last().is_none_or(|last| last != path) {
                files.push(path.to_owned());
            }
        }
    }

    /// Each changed file's splices. Edits whose splices cannot be told apart become one.
    pub(super) fn divide(&mut self, verified: &Verified) -> Vec<Vec<Splice>> {
        if let Some((edits, splices)) = divided(&self.edits, verified) {
            self.edits = edits;
            return splices;
        }
        let whole = self.edits.drain(..).reduce(Edit::joined).unwrap_or_default();
        self.edits = vec![whole];
        let splices = |change: &FileChange| splices_between(&change.before, &change.after);
        verified.changes().iter().map(splices).collect()
    }
}

/// The `edits` that change something, and each file's splices, if the shares add up to the change.
fn divided(edits: &[Edit], verified: &Verified) -> Option<(Vec<Edit>, Vec<Vec<Splice>>)> {
    let by_entry: HashMap<&String, usize> = edits
        .iter()
        .enumerate()
        .filter_map(|(at, edit)| Some((edit.entries.first()?, at)))
        .collect();
    // Each edit is joined to the first that makes one of the same splices.
    let mut leaders: Vec<usize> = (0..edits.len()).collect();
    let mut makers = BTreeMap::new();
    for Share { entry, path, edit } in verified.shares() {
        let own = *by_entry.get(entry)?;
        let maker =
            *makers.entry((path, edit.range.start, edit.range.end, &edit.text)).or_insert(own);
        let (first, second) = (leaders[own].min(leaders[maker]), leaders[own].max(leaders[maker]));
        if first != second {
            leaders.iter_mut().filter(|it| **it == second).for_each(|it| *it = first);
        }
    }
    let mut kept: Vec<usize> = makers.values().map(|maker| leaders[*maker]).collect();
    kept.sort_unstable();
    kept.dedup();

    let mut by_path: HashMap<&String, Vec<Splice>> = HashMap::new();
    for ((path, start, end, text), maker) in makers {
        let edit = kept.binary_search(&leaders[maker]).ok()?;
        by_path.entry(path).or_default().push(Splice {
            edit,
            range: start..end,
            text: text.clone(),
        });
    }
    let of_file = |change: &FileChange| {
        let splices = by_path.remove(&change.path)?;
        (spliced(&change.before, &splices)? == change.after).then_some(splices)
    };
    let splices = verified.changes().iter().map(of_file).collect::<Option<_>>()?;

    let mut joined = vec![Edit::default(); kept.len()];
    for (edit, leader) in edits.iter().zip(&leaders) {
        if let Ok(index) = kept.binary_search(leader) {
            joined[index] = std::mem::take(&mut joined[index]).joined(edit.clone());
        }
    }
    Some((joined, splices))
}

impl Words {
    /// The op's own, and those of each translation that it retypes.
    fn of(asked: &Asked) -> impl Iterator<Item = Self> {
        let others = asked.op().map_or(&[][..], |op| &op.translations);
        let own = (asked.old != asked.new || others.is_empty()).then_some((&asked.old, &asked.new));
        let all = own.into_iter().chain(others.iter().map(|other| (&other.old, &other.new)));
        all.map(|(old, new)| Self { old: old.clone(), new: new.clone() })
    }
}

impl Edit {
    fn of(entry: &Entry) -> Self {
        Self {
            entries: vec![entry.id.clone()],
            page: entry.page.clone(),
            words: entry.ops.iter().flat_map(Words::of).collect(),
            ops: entry.ops.iter().map(|op| op.identity.clone()).collect(),
            ..Self::default()
        }
    }

    /// The edit that takes this one back, which has the id `id`.
    pub(super) fn reversed(&self, id: EditId) -> Self {
        let swapped = |words: &Words| Words { old: words.new.clone(), new: words.old.clone() };
        Self {
            page: self.page.clone(),
            words: self.words.iter().map(swapped).collect(),
            reverses: Some(id),
            ..Self::default()
        }
    }

    fn joined(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        self.page = self.page.or(other.page);
        self.words.extend(other.words);
        self.ops.extend(other.ops);
        self
    }
}

/// Both texts in full, on one line, with controls escaped.
impl fmt::Display for Words {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = [&self.old, &self.new]
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        write!(out, "{old:?} → {new:?}")
    }
}

impl fmt::Display for EditId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.write, self.index + 1)
    }
}

impl FromStr for EditId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (write, number) = text.split_once('.')?;
            let index = number.parse::<usize>().ok()?.checked_sub(1)?;
            Some(Self { write: write.parse().ok()?, index })
        };
        parse().ok_or("an edit's number is such as 12.1")
    }
}

impl TryFrom<String> for EditId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<EditId> for String {
    fn from(id: EditId) -> Self {
        id.to_string()
    }
}
