//! The anchors that generators make of headings.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::outline::{self, Part};
use crate::ir::{Kind, Literal, Module, Site};
use crate::text::markdown::{Feature, Features};

pub(super) struct Anchor {
    pub name: String,
    pub heading: Site,
    /// Whether an element has it as its own too, as `<a name="kiln">` does, and so will keep it.
    pub is_written: bool,
}

/// The anchor of each heading without an id of its own, whose literals read as `text_of` says.
/// Equal ones are numbered.
pub(super) fn anchors(
    features: Features,
    document: &Module,
    text_of: impl Fn(&Literal) -> String,
) -> Vec<Anchor> {
    let read = |part: &Part| match part {
        // The dash that `--` becomes is in no anchor.
        Part::Text(text) if features.has(Feature::SmartPunctuation) => {
            text_of(text).replace("--", "—")
        }
        Part::Text(text) => text_of(text),
        Part::Fixed(text) => (*text).to_owned(),
    };
    let (written, mut taken) = (ids(document), FxHashSet::default());
    let anchor = |heading: outline::Heading| {
        let slug = slug(features, heading.parts.iter().map(read).collect::<String>().trim());
        let numbered = (1..).map(|number| format!("{slug}-{number}"));
        let name =
            [slug.clone()].into_iter().chain(numbered).find(|own| taken.insert(own.clone()))?;
        Some(Anchor { is_written: written.contains(&*name), name, heading: heading.site })
    };
    let headings = outline::headings_of(document).into_iter();
    headings.filter(|heading| !heading.has_id).filter_map(anchor).collect()
}

fn ids(document: &Module) -> FxHashSet<&str> {
    let mut ids = FxHashSet::default();
    document.walk(&mut |expr| {
        let names = ["id", "name"].into_iter().filter(|_| matches!(expr.kind, Kind::Element(_)));
        ids.extend(names.filter_map(|name| Some(&*expr.prop(name)?.as_text()?.value)));
    });
    ids
}

fn slug(features: Features, text: &str) -> String {
    if features.has(Feature::Vue) {
        let is_break = |char: char| {
            char.is_whitespace() || char.is_ascii_punctuation() || "“”‘’".contains(char)
        };
        let letters = text.nfkd().filter(|char| !('\u{300}'..='\u{36f}').contains(char));
        let slug: String = letters.map(|char| if is_break(char) { '-' } else { char }).collect();
        as_selector(&slug.to_lowercase())
    } else if features.has(Feature::Components) {
        as_selector(&github(text))
    } else {
        github(text)
    }
}

/// Without spare hyphens, and with no digit first.
fn as_selector(slug: &str) -> String {
    let words: Vec<_> = slug.split('-').filter(|word| !word.is_empty()).collect();
    let slug = words.join("-");
    if slug.starts_with(|first: char| first.is_ascii_digit()) { format!("_{slug}") } else { slug }
}

/// The rule of github-slugger, which most generators use.
pub(super) fn github(text: &str) -> String {
    let is_kept =
        |char: &char| char.is_alphanumeric() || "-_ ".contains(*char) || is_combining_mark(*char);
    text.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}
