//! DOM paths as the overlay spells them, and as a person does.

use super::compose::CLASSES_IN_A_STEP;
use crate::request::{Detail, Step};

const NTH: &str = ":nth-of-type(";

/// The steps below `body` of `body>ul.menu:nth-of-type(1)>li:nth-of-type(2)`.
pub(super) fn reference(reference: &str) -> Vec<Step> {
    let read = |text| {
        let step = step(text);
        let detail =
            if step.classes.len() < CLASSES_IN_A_STEP { Detail::All } else { Detail::Start };
        Step { detail, ..step }
    };
    let steps = reference.split('>').map(str::trim).filter(|text| !text.is_empty()).map(read);
    steps.skip_while(is_outermost).collect()
}

/// The steps of a CSS selector made of tags, ids, classes, `:nth-of-type()` and combinators.
pub(super) fn selector(selector: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut is_loose = true;
    for word in selector.replace('>', " > ").split_whitespace() {
        let step = Step { is_loose, counts_runs: Some(false), ..step(word) };
        is_loose = word != ">";
        if is_loose && !is_outermost(&step) {
            steps.push(step);
        }
    }
    steps
}

/// What a path into the page's head names.
#[derive(Debug, PartialEq)]
pub(super) enum InHead<'p> {
    Title,
    /// By its `name` or `property`.
    Meta(&'p str),
    Other,
}

/// Reads `head>title` and `head>meta[name=description]`. `None` for a path into the body.
pub(super) fn in_head(path: &str) -> Option<InHead<'_>> {
    let words = path.split(['>', ' ']).filter(|word| !word.is_empty());
    let mut words = words.skip_while(|word| is_outermost(&step(word)));
    words.next().filter(|word| step(word).tag == "head")?;
    let (Some(word), None) = (words.next(), words.next()) else { return Some(InHead::Other) };
    let filter = word.strip_prefix("meta[").and_then(|rest| rest.split_once(']'));
    Some(match filter.and_then(|(filter, _)| filter.split_once('=')) {
        Some(("name" | "property", key)) => InHead::Meta(key.trim_matches(['"', '\''])),
        None if step(word).tag == "title" => InHead::Title,
        _ => InHead::Other,
    })
}

/// `text`, if [`selector`] or [`in_head`] understands all of it.
pub(crate) fn check_selector(text: &str) -> Result<String, &'static str> {
    let is_plain = |word: &str| {
        let (names, nth) = word.split_once(NTH).unwrap_or((word, "1)"));
        let is_nth = nth.strip_suffix(')').is_some_and(|nth| nth.parse::<usize>().is_ok());
        is_nth && !names.contains([':', ',', '+', '~', '[', '(', '\\'])
    };
    let is_known = in_head(text).is_some() || text.split([' ', '>']).all(is_plain);
    is_known
        .then(|| text.to_owned())
        .ok_or("only tags, #id, .class, :nth-of-type(N), spaces and > are understood")
}

fn is_outermost(step: &Step) -> bool {
    matches!(&*step.tag, "html" | "body")
}

fn step(text: &str) -> Step {
    let (names, nth) = match text.rsplit_once(NTH) {
        Some((names, nth)) => (names, nth.trim_end_matches(')').parse().ok()),
        None => (text, None),
    };
    let mut names = split_names(names).into_iter();
    let head = names.next().unwrap_or_default();
    let (tag, id) = head.split_once('#').map_or((head, None), |(tag, id)| (tag, Some(id)));
    Step {
        tag: tag.trim_start_matches('*').to_ascii_lowercase(),
        id: id.map(str::to_owned),
        classes: names.map(str::to_owned).collect(),
        nth,
        ..Step::default()
    }
}

/// Splits at each dot that starts a class, which those in `py-1.5` and `bg-[url(a.png)]` do not.
fn split_names(text: &str) -> Vec<&str> {
    let (mut names, mut start, mut brackets) = (Vec::new(), 0, 0_usize);
    let bytes = text.as_bytes();
    let is_digit =
        |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_digit);
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'[' => brackets += 1,
            b']' => brackets = brackets.saturating_sub(1),
            b'.' if brackets == 0 => {
                let is_decimal = start > 0 && is_digit(at.checked_sub(1)) && is_digit(Some(at + 1));
                if !is_decimal || text[at..].starts_with(".2xl:") {
                    names.push(&text[start..at]);
                    start = at + 1;
                }
            }
            _ => {}
        }
    }
    names.push(&text[start..]);
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_head_is_told_from_the_body() {
        for (path, named) in [
            ("head>title", Some(InHead::Title)),
            ("html > head:nth-of-type(1) > title:nth-of-type(1)", Some(InHead::Title)),
            ("head>meta[property='og:title']", Some(InHead::Meta("og:title"))),
            ("head>meta[http-equiv=refresh]", Some(InHead::Other)),
            ("head>script", Some(InHead::Other)),
            ("body>header>svg>title", None),
        ] {
            assert_eq!(in_head(path), named, "{path}");
        }
    }

    #[test]
    fn a_dot_inside_a_class_starts_no_other() {
        for (text, classes) in [
            ("p.py-1.5.px-2:nth-of-type(1)", ["py-1.5", "px-2"]),
            ("h1.bg-[url(a.png)].md:flex:nth-of-type(1)", ["bg-[url(a.png)]", "md:flex"]),
            ("div.p-4.2xl:p-8:nth-of-type(1)", ["p-4", "2xl:p-8"]),
        ] {
            assert_eq!(step(text).classes, classes);
        }
    }
}
