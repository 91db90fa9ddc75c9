//! How much of a rendered page can be traced: a dry run of one small edit of each text.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use crate::engine;
use crate::error::Error;
use crate::ground::{Assumption, Assumptions};
use crate::impeccable::overlay::{Page, Row};
use crate::impeccable::{Batch, compose};
use crate::outcome::Failure;

/// Texts that are planned together, and so share the limit on memory.
const AT_ONCE: usize = 32;

#[derive(Serialize)]
pub(crate) struct Survey {
    /// How many texts the overlay lets a user edit.
    pub texts: usize,
    pub traced: usize,
    /// How many of those need no assumption.
    pub proved: usize,
    /// How many need each assumption.
    pub assumptions: BTreeMap<Assumption, usize>,
    pub refused: Vec<Refused>,
}

#[derive(Serialize)]
pub(crate) struct Refused {
    pub text: String,
    /// Its DOM path.
    pub at: String,
    #[serde(flatten)]
    pub failure: Failure,
}

/// Surveys `html`, the page at `url` of the project at `root`.
pub(crate) fn survey(root: &Path, url: &str, html: &str) -> Result<Survey, Error> {
    let page = Page::parse(html)?;
    let rows = page.rows()?;
    let entry =
        |(number, row): (usize, &Row)| (number.to_string(), vec![row.op(&retyped(row.text))]);
    let entries: Vec<_> = (1..).zip(&rows).map(entry).collect();
    let mut project = engine::open(root)?;
    let (mut proved, mut assumptions, mut refused) = (0, BTreeMap::new(), Vec::new());
    for entries in entries.chunks(AT_ONCE) {
        let batch = Batch::from_value(compose::event(url, entries))?;
        let ops = entries.iter().flat_map(|(_, ops)| ops);
        for (op, result) in ops.zip(engine::plan_each(&mut project, &batch.request(root))?) {
            match result {
                Ok(assumed) => {
                    proved += usize::from(assumed == Assumptions::NONE);
                    assumed
                        .iter()
                        .for_each(|assumption| *assumptions.entry(assumption).or_default() += 1);
                }
                Err(failure) => refused.push(Refused {
                    text: op.old.clone(),
                    at: compose::reference(&op.path),
                    failure,
                }),
            }
        }
    }
    Ok(Survey {
        texts: rows.len(),
        traced: rows.len() - refused.len(),
        proved,
        assumptions,
        refused,
    })
}

/// `text` with a slip of the finger in its longest word, which is the least likely to be computed.
/// A text without letters has its last digit changed, so that a number stays a number.
pub(crate) fn retyped(text: &str) -> String {
    let words = text.split(|char: char| !char.is_alphabetic()).filter(|word| !word.is_empty());
    let longest = words.max_by_key(|word| word.chars().count());
    let mut new = text.to_owned();
    if let (None, Some(at)) = (longest, text.rfind(|char: char| char.is_ascii_digit())) {
        new.replace_range(at..=at, if text[at..].starts_with('1') { "2" } else { "1" });
        return new;
    }
    let word = longest.unwrap_or(text.trim());
    let end = text.rfind(word).unwrap_or_default() + word.len();
    new.insert_str(end, word.char_indices().next_back().map_or("", |(at, _)| &word[at..]));
    new
}

#[cfg(test)]
mod tests {
    use super::retyped;

    #[test]
    fn the_edit_keeps_the_kind_of_text() {
        for (old, new) in [
            (" Only 12 crates left ", " Only 12 cratess left "),
            ("NEW", "NEWW"),
            ("€ 1.50", "€ 1.51"),
            ("21%", "22%"),
            ("正午。", "正午午。"),
            (" → ", " →→ "),
        ] {
            assert_eq!(retyped(old), new);
        }
    }
}
