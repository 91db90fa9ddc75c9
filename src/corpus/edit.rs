//! The short way to write an op in a case: `{ at = "ul.menu>li:2", old = "Tea", new = "Chai" }`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::Files;
use super::expectation::{Changes, find_once};
use crate::impeccable::compose::{self, Container, Hint, Op, Step};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Edit {
    #[serde(default = "first_entry")]
    pub entry: String,
    at: String,
    attribute: Option<String>,
    old: String,
    new: String,
    #[serde(default)]
    deleted: bool,
    run: Option<usize>,
    hint: Option<ShortHint>,
    #[serde(default)]
    near: BTreeMap<String, String>,
    container: Option<ShortContainer>,
}

fn first_entry() -> String {
    "a".to_owned()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShortContainer {
    at: DomPath,
    html: String,
}

/// `div#app>ul.menu>li:2`
#[derive(Deserialize)]
#[serde(from = "String")]
struct DomPath(Vec<Step>);

/// `src/Hero.astro:4:5`
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct ShortHint(Hint);

/// The event that holds `edits`, with the entries in the order of their first edit.
pub(super) fn event(page: &str, edits: &[Edit]) -> Value {
    let mut entries: Vec<(String, Vec<Op>)> = Vec::new();
    for edit in edits {
        match entries.iter_mut().find(|(id, _)| *id == edit.entry) {
            Some((_, ops)) => ops.push(edit.op()),
            None => entries.push((edit.entry.clone(), vec![edit.op()])),
        }
    }
    compose::event(page, &entries)
}

/// What a case expects when it names no changes: each old text becomes the new one where it stands.
pub(super) fn plain_changes<'a>(
    edits: impl Iterator<Item = &'a Edit>,
    files: &Files,
) -> Result<Changes, String> {
    let mut changes = Changes::new();
    for Edit { old, new, .. } in edits {
        let mut holders = files.iter().filter(|(_, text)| text.contains(old));
        match (holders.next(), holders.next()) {
            (Some((path, text)), None) if find_once(text, old).is_some() => {
                changes.entry(path.clone()).or_default().push(vec![old.clone(), new.clone()]);
            }
            _ => return Err(format!("{old:?} is not in the files just once, so give `changes`")),
        }
    }
    Ok(changes)
}

impl Edit {
    fn op(&self) -> Op {
        let near = |(at, text): (&String, &String)| (DomPath::from(at.clone()).0, text.clone());
        let container = |ShortContainer { at, html }: &ShortContainer| Container {
            path: at.0.clone(),
            text: None,
            html: html.clone(),
        };
        Op {
            path: DomPath::from(self.at.clone()).0,
            in_head: self.at.starts_with("head>").then(|| self.at.clone()),
            attribute: self.attribute.clone(),
            old: self.old.clone(),
            new: (!self.deleted).then(|| self.new.clone()),
            run: self.run,
            hint: self.hint.as_ref().map(|hint| hint.0.clone()),
            html: None,
            nearby: self.near.iter().map(near).collect(),
            container: self.container.as_ref().map(container),
        }
    }
}

impl From<String> for DomPath {
    fn from(path: String) -> Self {
        let steps = path.split('>').map(str::trim).skip_while(|step| *step == "body");
        Self(steps.map(step).collect())
    }
}

fn step(text: &str) -> Step {
    // A colon that no number follows is part of a class, as in `md:flex`.
    let numbered = text.rsplit_once(':').and_then(|(rest, nth)| Some((rest, nth.parse().ok()?)));
    let (text, nth) = numbered.unwrap_or((text, 1));
    let mut parts = text.split('.');
    let name = parts.next().unwrap_or_default();
    let (tag, id) = name.split_once('#').map_or((name, None), |(tag, id)| (tag, Some(id.into())));
    Step { tag: tag.to_owned(), id, classes: parts.map(str::to_owned).collect(), nth }
}

impl TryFrom<String> for ShortHint {
    type Error = &'static str;

    fn try_from(hint: String) -> Result<Self, Self::Error> {
        let parse = || {
            let (rest, column) = hint.rsplit_once(':')?;
            let (file, line) = rest.rsplit_once(':')?;
            Some(Hint { file: file.into(), line: line.parse().ok()?, column: column.parse().ok()? })
        };
        parse().map(Self).ok_or("a hint is written FILE:LINE:COLUMN")
    }
}
