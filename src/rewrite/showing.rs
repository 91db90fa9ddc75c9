//! How a literal that is about to change reaches a page, as far as that is known.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::{Sink, Use, UseKind, World};
use crate::ground::Assumption;
use crate::ir::{CHILDREN, Expr, Kind, Site, Tag};
use crate::locate::{Change, Way};

/// How far reading can follow a literal towards a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    #[default]
    Nowhere,
    UnknownCode,
    /// It is a text of a page, or describes something there.
    Shown,
}

impl Reach {
    pub(super) fn of(found: &Use) -> Self {
        match found.kind {
            UseKind::Shown(_) | UseKind::Describes => Self::Shown,
            UseKind::Given { .. } | UseKind::Sink(_) => Self::UnknownCode,
            _ => Self::Nowhere,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Showing<'s, 'a> {
    Traced(&'s Way<'a>),
    /// A trial on the page or a search for a word found it. Of markup, its element is known.
    Untraced(Option<(&'a str, Site)>),
}

impl<'a> Showing<'_, 'a> {
    /// The elements and components around the text, innermost first.
    pub fn tags(self) -> impl Iterator<Item = (&'a str, Site)> + use<'a> {
        let (traced, holder) = match self {
            Self::Traced(way) => (Some(way.tags()), None),
            Self::Untraced(holder) => (None, holder),
        };
        traced.into_iter().flatten().chain(holder)
    }

    pub fn tag(self) -> Option<Site> {
        self.tags().next().map(|(_, site)| site)
    }

    /// Whether the source's own element is known to hold the text.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Traced(way) if way.is_own)
    }

    /// Whether giving the text to code that is not read is the very way by which it is shown.
    pub fn may_be_given(self, is_written_there: bool) -> bool {
        let Self::Traced(way) = self else { return is_written_there };
        let has = |assumption| way.assumed.has(assumption);
        has(Assumption::Theme)
            || has(Assumption::Handed)
            || has(Assumption::GivesBack)
            || (is_written_there && way.is_guess())
    }

    /// Whether `sink` may be the very way to the page of a text that reading does not see shown.
    pub fn may_pass_through(self, sink: Sink) -> bool {
        matches!(self, Self::Untraced(_)) && matches!(sink, Sink::Code | Sink::Unfollowed)
    }
}

/// The showing of each change's literal. Each file is walked once.
pub(super) fn untraced<'s, 'a>(world: World<'a>, changes: &[Change<'a>]) -> Vec<Showing<'s, 'a>> {
    let in_markup = changes.iter().filter(|change| change.is_markup);
    let files: FxHashSet<_> = in_markup.map(|change| change.literal.site.file).collect();
    let mut holders = FxHashMap::default();
    for module in files.into_iter().filter_map(|file| world.module(file)) {
        module.walk(&mut |expr| {
            let Kind::Element(element) = &expr.kind else { return };
            let (Tag::Html(name) | Tag::Named(name)) = &element.tag else { return };
            let children = element.props.iter().filter(|prop| prop.name() == Some(CHILDREN));
            for site in children.flat_map(|prop| own_texts(prop.value())) {
                holders.insert(site, (&**name, expr.site));
            }
        });
    }
    let showing = |change: &Change| Showing::Untraced(holders.get(&change.literal.site).copied());
    changes.iter().map(showing).collect()
}

fn own_texts(children: &Expr) -> Vec<Site> {
    match &children.kind {
        Kind::Text(literal) => vec![literal.site],
        Kind::List(items) | Kind::Template(items) => items.iter().flat_map(own_texts).collect(),
        _ => Vec::new(),
    }
}
