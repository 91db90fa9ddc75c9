//! What one way from a root to a place has confirmed of the observed path.

use std::cmp::Ordering;
use std::iter;

use crate::eval::View;

/// A set of a path's steps. Those past the 128th give no evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Steps(u128);

impl Steps {
    pub(super) fn with(self, depth: usize, is_in: bool) -> Self {
        Self(self.0 | u128::from(is_in).checked_shl(depth as u32).unwrap_or(0))
    }

    pub fn has(self, depth: usize) -> bool {
        self.with(depth, true) == self && depth < 128
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// One set is greater than another if it holds all of it and more.
impl PartialOrd for Steps {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self.0 & !other.0, other.0 & !self.0) {
            (0, 0) => Some(Ordering::Equal),
            (_, 0) => Some(Ordering::Greater),
            (0, _) => Some(Ordering::Less),
            _ => None,
        }
    }
}

/// Ordered by names first: positions only count between ways with the same names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub(crate) struct Evidence {
    /// The steps whose id or class the source spells out.
    pub named: Steps,
    /// The steps that stand where the source would put them.
    pub placed: Steps,
}

/// A view that is known to hold the path from `depth` on.
pub(super) struct Anchor<'a> {
    pub view: &'a View<'a>,
    pub depth: usize,
    /// Whether other code may have put siblings beside the view.
    pub is_open: bool,
    /// How much later the source has its element than the page has.
    pub shift: i64,
    pub outer: Option<&'a Self>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Trail<'a> {
    pub evidence: Evidence,
    /// The steps without an id or a class that a package's component is taken to have made.
    pub bare: Steps,
    pub(super) anchor: Option<&'a Anchor<'a>>,
}

impl<'a> Trail<'a> {
    pub(super) fn confirming(self, depth: usize, is_named: bool, is_placed: bool) -> Self {
        let Evidence { named, placed } = self.evidence;
        Self {
            evidence: Evidence {
                named: named.with(depth, is_named),
                placed: placed.with(depth, is_placed),
            },
            ..self
        }
    }

    /// Whether it has a step placed that `other` has not, and that no package may have made there.
    pub(super) fn is_better_placed(self, other: Self) -> bool {
        self.evidence.placed.0 & !other.evidence.placed.0 & !other.bare.0 != 0
    }

    /// Innermost first.
    pub(super) fn anchors(self) -> impl Iterator<Item = &'a Anchor<'a>> {
        iter::successors(self.anchor, |anchor| anchor.outer)
    }
}
