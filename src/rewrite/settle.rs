//! Settles which entries of a batch can be written together, each whole or not at all.

use super::replacement::{self, Replacement};
use super::verified::{FileChange, Share, Verified};
use super::{Rewrite, followers, verify};
use crate::eval::World;
use crate::ir::FileId;
use crate::locate::Pages;
use crate::refusal::{Code, Refusal, quoted};
use crate::request::Op;
use crate::text::squash;

/// An entry's ops, each with its rewrite.
pub(crate) type Entry<'e, 'a> = Vec<(&'e Op, &'e Rewrite<'a>)>;

/// Refuses the entries that conflict or do not read back, and verifies the changes of the others.
pub(crate) fn settle<'a>(
    world: World<'a>,
    entries: &mut [Result<Entry<'_, 'a>, Refusal>],
) -> Verified {
    refuse_conflicts(world, entries);
    loop {
        let standing: Vec<_> = entries
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((index, entry.as_ref().ok()?)))
            .collect();
        let refusal = match attempt(world, &standing) {
            Ok(verified) => return verified,
            Err(refusal) => refusal,
        };
        let mut blamed = blame(world, &standing);
        // Entries that are each fine alone can still spoil one another.
        if blamed.is_empty() {
            let is_there = |write: &Replacement| {
                refusal
                    .places
                    .iter()
                    .any(|place| place.file == world.project.path(write.site().file))
            };
            let there = standing
                .iter()
                .filter(|(_, entry)| writes(entry).any(is_there) || refusal.places.is_empty());
            blamed.extend(there.map(|(index, _)| (*index, refusal.clone())));
        }
        for (index, refusal) in blamed {
            entries[index] = Err(refusal);
        }
    }
}

/// What the entry `id` would change if it were the only one.
pub(crate) fn shares<'a>(world: World<'a>, id: &str, entry: &Entry<'_, 'a>) -> Vec<Share> {
    let mut shares = Vec::new();
    let followers = followers::of(world, writes(entry));
    let writes = writes(entry).chain(&followers.writes);
    for patch in replacement::patches(world, writes).unwrap_or_default() {
        let path = world.project.path(patch.file);
        let share = |edit| Share { entry: id.to_owned(), path: path.to_owned(), edit };
        shares.extend(patch.edits.into_iter().map(share));
    }
    shares
}

type Standing<'s, 'e, 'a> = [(usize, &'s Entry<'e, 'a>)];

/// The entries that fail alone, found by halves.
fn blame<'a>(world: World<'a>, entries: &Standing<'_, '_, 'a>) -> Vec<(usize, Refusal)> {
    match (attempt(world, entries), entries) {
        (Ok(_), _) | (_, []) => Vec::new(),
        (Err(refusal), [(index, _)]) => vec![(*index, refusal)],
        _ => {
            let (first, second) = entries.split_at(entries.len() / 2);
            [blame(world, first), blame(world, second)].concat()
        }
    }
}

fn writes<'s, 'a>(entry: &'s Entry<'_, 'a>) -> impl Iterator<Item = &'s Replacement<'a>> {
    entry.iter().flat_map(|(_, rewrite)| &rewrite.writes)
}

fn refuse_conflicts<'a>(world: World<'a>, entries: &mut [Result<Entry<'_, 'a>, Refusal>]) {
    let standing =
        entries.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.as_ref().ok()?)));
    let mut all: Vec<_> = standing
        .flat_map(|(index, entry)| writes(entry).map(move |write| (index, write)))
        .collect();
    all.sort_by_key(|(_, write)| write.site());
    let mut refusals = vec![None; entries.len()];
    for (at, (index, write)) in all.iter().enumerate() {
        let site = write.site();
        let overlapping = all[at + 1..].iter().take_while(|(_, other)| {
            other.site().file == site.file && other.site().start <= site.end
        });
        for (other_index, other) in overlapping.filter(|(_, other)| write.conflicts_with(other)) {
            let refusal = || {
                let [one, other] = [write, other].map(|write| quoted(&write.new_value()));
                Refusal::new(
                    Code::Conflict,
                    format!("one text in the source cannot become both {one} and {other}"),
                )
                .at([world.project.place(site)])
            };
            for index in [*index, *other_index] {
                refusals[index].get_or_insert_with(refusal);
            }
        }
    }
    for (entry, refusal) in entries.iter_mut().zip(refusals) {
        if let Some(refusal) = refusal {
            *entry = Err(refusal);
        }
    }
}

/// Patches the files in memory, reads them again, and looks at each edited place once more.
fn attempt<'a>(world: World<'a>, entries: &Standing<'_, '_, 'a>) -> Result<Verified, Refusal> {
    let project = world.project;
    let all = || entries.iter().flat_map(|(_, entry)| writes(entry));
    let followers = followers::of(world, all());
    let patches = replacement::patches(world, all().chain(&followers.writes))?;
    let patched = verify::reread(world, &patches)?;
    let arena = bumpalo::Bump::new();
    let mut pages = Pages::new(World { arena: &arena, patched: &patched, url: None, ..world });
    for (op, rewrite) in entries.iter().flat_map(|(_, entry)| entry.iter()) {
        // Any other text shows as it is written, which the outline has confirmed.
        let files: Vec<FileId> = rewrite.writes.iter().map(|write| write.site().file).collect();
        if rewrite.is_in_doubt
            && !squash(&op.new).is_empty()
            && !pages.of(op).shows_new_text(op, &files, rewrite.was_whole)?
        {
            let reason =
                format!("after the change, that place would not read as {}", quoted(&op.new));
            return Err(Refusal::new(Code::Unverified, reason)
                .at(rewrite.writes.iter().map(|write| project.place(write.site()))));
        }
    }
    let change = |patch: replacement::Patch| FileChange {
        path: project.path(patch.file).to_owned(),
        before: project.text(patch.file).unwrap_or_default().to_owned(),
        after: patch.after,
    };
    Ok(Verified::new(patches.into_iter().map(change).collect()).with_notes(followers.notes))
}
