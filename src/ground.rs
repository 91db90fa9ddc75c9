//! How sure it is that a text comes from a place. An [`Assumption`] is the only way to guess.

use std::ops::{BitOr, BitOrAssign};

use serde::Serialize;

/// Why a text may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ground {
    /// Every step was read, in the project or in a model of the very package that is imported.
    Proved,
    /// It needs only assumptions that are on the list.
    Inferred,
    /// The page showed it, or a person chose it.
    Confirmed,
}

impl Ground {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Inferred => "inferred",
            Self::Confirmed => "confirmed",
        }
    }
}

/// Declares [`Assumption`], so that its variants, their list and their words cannot drift apart.
macro_rules! assumptions {
    (listed { $($listed:ident = $claim:literal,)* } unlisted { $($other:ident = $guess:literal,)* }) => {
        /// A step that could not be read.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Assumption {
            $(#[doc = $claim] $listed,)*
            $(#[doc = $guess] $other,)*
        }

        impl Assumption {
            pub const ALL: &[Self] = &[$(Self::$listed,)* $(Self::$other,)*];

            /// Whether its record on real sites is good enough to write on.
            pub fn is_listed(self) -> bool {
                matches!(self, $(Self::$listed)|*)
            }

            /// What is assumed, as a clause.
            pub fn claim(self) -> &'static str {
                match self {
                    $(Self::$listed => $claim,)*
                    $(Self::$other => $guess,)*
                }
            }
        }
    };
}

assumptions! {
    listed {
        ShowsChildren = "a package's component shows its children",
        ShowsCaption = "a package's component shows what is named as a caption",
        KeepsOrder = "a package's component keeps what it is given together and in order",
        Wrapper = "a package's wrapper renders the component that it is given",
        GivesBack = "a router, a store or a slot gives back the data that it was given",
        Theme = "a site's theme shows its settings and its pages' titles",
        Handed = "a build or a server hands a template the data that is written for it",
        Closed = "a branch or a round of a template closes just the tags that it opens",
        Rendered = "markup that no page is known to lead to is on this page",
        SpelledOut = "a text that the source spells out there is not an equal one from elsewhere",
        Restyled = "a script has changed classes",
        Shifted = "a script has added, removed or sorted siblings",
        Moved = "a script has moved or wrapped the element",
    }
    unlisted {
        ShowsProp = "a package's component shows a prop that is not named as a caption",
        Echo = "unknown code gives back what went into it",
        StandIn = "data from outside has not replaced this",
        AnyKey = "a key that is not known names this message",
        Stray = "a file that nothing shows to be a page is one",
    }
}

/// A set of assumptions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Assumptions(u32);

impl Assumptions {
    pub const NONE: Self = Self(0);

    pub fn iter(self) -> impl Iterator<Item = Assumption> {
        Assumption::ALL.iter().copied().filter(move |assumption| self.has(*assumption))
    }

    pub fn has(self, assumption: Assumption) -> bool {
        self | assumption == self
    }

    /// The first that is not on the list.
    pub fn guess(self) -> Option<Assumption> {
        self.iter().find(|assumption| !assumption.is_listed())
    }

    /// The ground that reading gives, if it gives any.
    pub fn ground(self) -> Option<Ground> {
        match self {
            Self::NONE => Some(Ground::Proved),
            _ => self.guess().is_none().then_some(Ground::Inferred),
        }
    }
}

impl From<Assumption> for Assumptions {
    fn from(assumption: Assumption) -> Self {
        Self(1 << assumption as u32)
    }
}

impl From<Option<Assumption>> for Assumptions {
    fn from(assumption: Option<Assumption>) -> Self {
        assumption.map_or(Self::NONE, Self::from)
    }
}

impl<T: Into<Self>> BitOr<T> for Assumptions {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Self>> BitOrAssign<T> for Assumptions {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}
