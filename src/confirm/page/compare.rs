//! Tells an edit's own effect on a page from everything else that differs.

use std::collections::HashSet;
use std::fmt;

use rustc_hash::FxHashMap;

use super::{Element, Snapshot};
use crate::refusal::quoted;
use crate::text::squash;

/// Attributes that show words, and so may follow an edit.
const COPY: [&str; 6] = ["alt", "title", "placeholder", "aria-label", "content", "label"];
/// Attributes that decide what a page looks like or does. Build tools put hashes and line numbers
/// into others, which change with any edit.
const BEHAVIOUR: [&str; 13] = [
    "id", "class", "style", "href", "src", "action", "name", "value", "for", "hidden", "disabled",
    "checked", "selected",
];

/// An op's two texts.
pub(crate) struct Retyping<'a> {
    pub old: &'a str,
    pub new: &'a str,
}

/// What differs between two looks at a page whose source has not changed: a clock, a random id.
#[derive(Default)]
pub(crate) struct Noise(HashSet<(String, What)>);

/// One thing that two looks do not agree on.
pub(crate) struct Difference {
    /// The element's path, such as `/body1/ul1/li2`.
    at: String,
    tag: String,
    what: What,
    before: String,
    after: String,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum What {
    Lost,
    Added,
    /// The text after this many child elements.
    Run(usize),
    Attribute(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Words,
    /// A heading's id, or the fragment of a link.
    Anchor,
    Other,
}

impl Noise {
    pub fn between(one: &Snapshot, other: &Snapshot) -> Self {
        let mut noise = HashSet::new();
        for Difference { at, what, .. } in differences(one, other) {
            // An element that came may as well go.
            noise.insert((at, if what == What::Added { What::Lost } else { what }));
        }
        Self(noise)
    }

    fn covers(&self, Difference { at, what, .. }: &Difference) -> bool {
        let mut around = at.match_indices('/').map(|(end, _)| &at[..end]).chain([at.as_str()]);
        self.0.contains(&(at.clone(), *what))
            || around.any(|path| self.0.contains(&(path.to_owned(), What::Lost)))
    }
}

/// The first difference that is neither noise nor a showing of the retyped words.
pub(crate) fn disturbance(
    before: &Snapshot,
    after: &Snapshot,
    noises: &[&Noise],
    retypings: &[Retyping<'_>],
) -> Option<Difference> {
    let olds: HashSet<_> = retypings.iter().flat_map(|it| words(it.old)).collect();
    let news: HashSet<_> = retypings.iter().flat_map(|it| words(it.new)).collect();
    let only_removes = |it: &Retyping| surplus(words(it.new), words(it.old)).is_empty();
    let may_only_lose = retypings.iter().any(only_removes);
    let may_remove_element = |difference: &Difference| {
        let is_cleared =
            |it: &Retyping| it.new.trim().is_empty() && squash(it.old) == difference.before;
        difference.what == What::Lost && retypings.iter().any(is_cleared)
    };
    let is_retyping = |difference: &Difference| {
        let [before, after] = [&difference.before, &difference.after].map(|text| words(text));
        let (lost, gained) = (surplus(before.clone(), after.clone()), surplus(after, before));
        match difference.role {
            // A text that only vanishes is a lookup that has failed.
            Role::Words => {
                lost.is_subset(&olds)
                    && gained.is_subset(&news)
                    && (may_only_lose || !gained.is_empty() || lost.is_empty())
            }
            Role::Anchor => retypings.iter().any(|it| is_slug(&difference.before, it.old)),
            Role::Other => may_remove_element(difference),
        }
    };
    let mut differences = differences(before, after).into_iter();
    let is_noise = |difference: &Difference| noises.iter().any(|noise| noise.covers(difference));
    differences.find(|difference| !is_noise(difference) && !is_retyping(difference))
}

/// In lower case, as a page may show a text in capitals too. Signs, and the characters of scripts
/// without spaces, stand alone.
fn words(text: &str) -> Vec<String> {
    let joins = |char: char| char.is_alphanumeric() && char < '\u{2e80}';
    let mut words: Vec<String> = Vec::new();
    let mut is_in_word = false;
    for char in text.to_lowercase().chars() {
        match words.last_mut() {
            Some(word) if is_in_word && joins(char) => word.push(char),
            _ if char.is_whitespace() => {}
            _ => words.push(char.into()),
        }
        is_in_word = joins(char);
    }
    words
}

/// The words that `own` has more often than `other`.
fn surplus(own: Vec<String>, other: Vec<String>) -> HashSet<String> {
    let mut counts: FxHashMap<String, isize> = FxHashMap::default();
    let counted =
        own.into_iter().map(|word| (word, 1)).chain(other.into_iter().map(|word| (word, -1)));
    counted.for_each(|(word, count)| *counts.entry(word).or_default() += count);
    counts.into_iter().filter(|(_, count)| *count > 0).map(|(word, _)| word).collect()
}

/// Whether a site generator may have made `anchor` from a heading that holds `text`.
fn is_slug(anchor: &str, text: &str) -> bool {
    let letters =
        |text: &str| text.to_lowercase().replace(|char: char| !char.is_alphanumeric(), "");
    let fragment = anchor.rsplit('#').next().unwrap_or_default();
    letters(&percent_encoding::percent_decode_str(fragment).decode_utf8_lossy())
        .contains(&letters(text))
}

fn differences(before: &Snapshot, after: &Snapshot) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(&before.root, &after.root, "", &mut found);
    found
}

fn compare(before: &Element, after: &Element, at: &str, found: &mut Vec<Difference>) {
    let mut note = |what, role, [old, new]: [String; 2]| {
        if old != new {
            let (at, tag) = (at.to_owned(), before.tag.clone());
            found.push(Difference { at, tag, what, before: old, after: new, role });
        }
    };
    for name in COPY.into_iter().chain(BEHAVIOUR) {
        let values = [before, after].map(|element| telling_part(element, name));
        note(What::Attribute(name), role_of(before, name, &values), values);
    }
    // A chart lays itself out by the width of its labels.
    if before.tag == "svg" {
        return;
    }
    if before.children.len() == after.children.len() {
        for gap in 0..=before.children.len() {
            note(
                What::Run(gap),
                Role::Words,
                [before, after].map(|element| squash(&element.run(gap))),
            );
        }
    }
    let mut others: FxHashMap<_, _> =
        after.numbered().map(|(child, nth)| ((&child.tag, nth), child)).collect();
    for (child, nth) in before.numbered() {
        let at = format!("{at}/{}{nth}", child.tag);
        match others.remove(&(&child.tag, nth)) {
            Some(other) => compare(child, other, &at, found),
            None => found.push(Difference::of_element(at, child, What::Lost)),
        }
    }
    for (child, nth) in
        after.numbered().filter(|(child, nth)| others.contains_key(&(&child.tag, *nth)))
    {
        found.push(Difference::of_element(format!("{at}/{}{nth}", child.tag), child, What::Added));
    }
}

/// An attribute's value, less what any edit may change.
fn telling_part(element: &Element, name: &str) -> String {
    let Some(value) = element.attribute(name) else { return String::new() };
    match name {
        "hidden" | "disabled" | "checked" | "selected" => name.to_owned(),
        // Scripts measure texts, to place an underline or size a slide.
        "style" => {
            let is_paint =
                |rule: &&str| ["color", "background"].iter().any(|word| rule.contains(word));
            value.split(';').map(str::trim).filter(is_paint).collect::<Vec<_>>().join("; ")
        }
        // Vite adds the time of the last change to what it has had to build again.
        "src" | "href" => value.split("?t=").next().unwrap_or_default().to_owned(),
        _ => squash(value),
    }
}

fn role_of(element: &Element, name: &str, [before, after]: &[String; 2]) -> Role {
    let is_heading = matches!(element.tag.as_bytes(), [b'h', b'1'..=b'6']);
    let is_button = matches!(element.attribute("type"), Some("submit" | "button" | "reset"));
    let page = |link: &str| link.split_once('#').map(|(page, _)| page.to_owned());
    match name {
        _ if COPY.contains(&name) => Role::Words,
        "value" if is_button => Role::Words,
        "id" if is_heading => Role::Anchor,
        "href" if page(before).is_some() && page(before) == page(after) => Role::Anchor,
        _ => Role::Other,
    }
}

impl Difference {
    fn of_element(at: String, element: &Element, what: What) -> Self {
        let (tag, before) = (element.tag.clone(), squash(&element.run(0)));
        Self { at, tag, what, before, after: String::new(), role: Role::Other }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tag, before, after) = (&self.tag, quoted(&self.before), quoted(&self.after));
        match self.what {
            What::Lost => write!(out, "removes a <{tag}>"),
            What::Added => write!(out, "adds a <{tag}>"),
            What::Run(_) => write!(out, "turns {before} into {after}"),
            What::Attribute(name) => {
                write!(out, "turns the {name} of a <{tag}> from {before} into {after}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(html: &str) -> Snapshot {
        Snapshot::from_html(200, html).unwrap()
    }

    /// What else changed when "Green tea" became "Black tea".
    fn side_effect(looks: [&str; 2], after: &str) -> Option<String> {
        let noise = Noise::between(&page(looks[0]), &page(looks[1]));
        let retyping = Retyping { old: "Green tea", new: "Black tea" };
        disturbance(&page(looks[1]), &page(after), &[&noise], &[retyping]).map(|it| it.to_string())
    }

    #[test]
    fn other_showings_of_the_text_may_follow() {
        for (before, after) in [
            (
                "<title>Green tea | Shop</title><img alt='GREEN TEA'>",
                "<title>Black tea | Shop</title><img alt='BLACK TEA'>",
            ),
            (
                "<h2 id=green-tea></h2><a href=/#green-tea></a>",
                "<h2 id=black-tea></h2><a href=/#black-tea></a>",
            ),
            (
                "<p data-loc=4:2 style='left: 1px'><script>1</script>",
                "<p data-loc=4:9 style='left: 2px'><script>2</script>",
            ),
        ] {
            assert_eq!(side_effect([before; 2], after), None);
        }
    }

    #[test]
    fn anything_else_is_named() {
        for (before, after, effect) in [
            ("<b>Green tea</b>", "<b></b>", r#"turns "Green tea" into """#),
            ("<b>4 left</b>", "<b>0 left</b>", r#"turns "4 left" into "0 left""#),
            (
                "<a href=/green></a>",
                "<a href=/black></a>",
                r#"turns the href of a <a> from "/green" into "/black""#,
            ),
            ("<i class=green></i>", "<i></i>", r#"turns the class of a <i> from "green" into """#),
            (
                "<i style=color:red></i>",
                "<i></i>",
                r#"turns the style of a <i> from "color:red" into """#,
            ),
            ("<p><img></p>", "<p></p>", "removes a <img>"),
            ("<p></p>", "<p><b></b></p>", "adds a <b>"),
        ] {
            assert_eq!(side_effect([before; 2], after).as_deref(), Some(effect));
        }
    }

    #[test]
    fn what_changes_by_itself_is_no_effect() {
        let looks =
            ["<b id=a1>9:00</b><p></p><i>A</i>", "<b id=b2>9:01</b><p><u>x</u></p><i>A</i>"];
        assert_eq!(side_effect(looks, "<b id=c3>9:02</b><p><u>y</u></p><i>A</i>"), None);
        assert!(side_effect(looks, "<b id=c3>9:02</b><p></p><i>B</i>").is_some());
    }
}
