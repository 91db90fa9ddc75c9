//! The writes of many ops, merged and spelled as edits of files.

use std::collections::BTreeMap;

use super::retype::unspellable;
use crate::eval::World;
use crate::ir::{FileId, Site};
use crate::locate::Change;
use crate::refusal::Refusal;
use crate::text::{Edit, encode, splice};

/// One change of the source.
#[derive(Clone, PartialEq)]
pub(crate) enum Replacement<'a> {
    /// Edits of a literal's text, which are yet to be spelled.
    Text(Change<'a>),
    /// A literal whose value is `text`, in place of the code at `site`.
    Code { site: Site, source: String, text: String },
}

/// What becomes of one file.
pub(super) struct Patch {
    pub file: FileId,
    pub after: String,
    pub edits: Vec<Edit>,
    /// The code that is replaced, each with the value that stands there afterwards.
    pub values: Vec<(Site, String)>,
}

impl<'a> Replacement<'a> {
    pub(super) fn code(site: Site, source: String, text: String) -> Self {
        Self::Code { site, source, text }
    }

    pub fn site(&self) -> Site {
        match self {
            Self::Text(change) => change.literal.site,
            Self::Code { site, .. } => *site,
        }
    }

    pub fn new_value(&self) -> String {
        match self {
            Self::Text(change) => change.new_value(),
            Self::Code { text, .. } => text.clone(),
        }
    }

    /// Whether the two want different things of the same source.
    pub(super) fn conflicts_with(&self, other: &Self) -> bool {
        let (own, theirs) = (self.site(), other.site());
        let overlap = own == theirs
            || (own.file == theirs.file && own.start < theirs.end && theirs.start < own.end);
        overlap
            && match (self, other) {
                // One string of HTML holds many texts.
                (Self::Text(own), Self::Text(theirs))
                    if own.extent.end <= theirs.extent.start
                        || theirs.extent.end <= own.extent.start =>
                {
                    false
                }
                _ => self.new_value() != other.new_value(),
            }
    }
}

/// Rules 5, 12, 16 and 17: spells writes that do not conflict.
pub(super) fn patches<'w, 'a: 'w>(
    world: World<'a>,
    writes: impl Iterator<Item = &'w Replacement<'a>>,
) -> Result<Vec<Patch>, Refusal> {
    let mut merged: BTreeMap<Site, Replacement> = BTreeMap::new();
    for write in writes {
        if let (Replacement::Text(known), Replacement::Text(change)) =
            (merged.entry(write.site()).or_insert_with(|| write.clone()), write)
            && known.extent != change.extent
        {
            known.edits.extend(
                change
                    .edits
                    .iter()
                    .filter(|edit| !known.edits.contains(edit))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
            known.edits.sort_by_key(|edit| edit.range.start);
        }
    }
    let merged: Vec<_> = merged.into_values().collect();
    let patch = |writes: &[Replacement]| {
        let file = writes[0].site().file;
        let before = world
            .project
            .text(file)
            .map_err(|cause| world.project.refuse_unreadable(file, cause))?;
        let mut edits = Vec::new();
        for write in writes {
            match write {
                Replacement::Text(Change { literal, edits: own, .. }) => {
                    let spelled = encode(literal.form, before, literal.site.range(), own);
                    edits.extend(
                        spelled
                            .ok_or_else(|| unspellable(world, literal.site, &write.new_value()))?,
                    );
                }
                Replacement::Code { site, source, .. } => {
                    edits.push(Edit::new(site.range(), source))
                }
            }
        }
        let values = writes.iter().map(|write| (write.site(), write.new_value())).collect();
        Ok(Patch { file, after: splice(before, &edits), edits, values })
    };
    merged.chunk_by(|one, other| one.site().file == other.site().file).map(patch).collect()
}
