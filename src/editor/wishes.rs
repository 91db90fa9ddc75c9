//! What was typed and refused. It is kept for a developer, as entries that `apply` reads.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reason::Reason;
use crate::commit::{Lock, State, state};
use crate::error::Error;
use crate::impeccable::compose;
use crate::limits;
use crate::request::{Op, Saw, Spot, Target};

const FILE: &str = "wishes.json";
/// The nearest texts that an op is kept with.
const NEARBY: usize = 12;

#[derive(Deserialize, Serialize)]
pub(super) struct Wish {
    pub entry: Value,
    pub reason: Reason,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    wishes: Vec<Wish>,
}

/// Newest first.
pub(super) fn list(root: &Path) -> Result<Vec<Wish>, Error> {
    Ok(State::of(root)?.load::<Stored>(FILE)?.map(|stored| stored.wishes).unwrap_or_default())
}

/// It takes the place of an earlier wish for the same text.
pub(super) fn keep(root: &Path, wish: Wish) -> Result<(), Error> {
    update(root, |wishes| {
        wishes.retain(|other| !is_same_text(&other.entry, &wish.entry));
        wishes.insert(0, wish);
        wishes.truncate(limits::WISHES);
    })
}

/// Drops the wishes for the text that `entry` has changed.
pub(super) fn withdraw(root: &Path, entry: &Value) -> Result<(), Error> {
    remove(root, |wish| is_same_text(&wish.entry, entry))
}

pub(super) fn remove(root: &Path, is_doomed: impl Fn(&Wish) -> bool) -> Result<(), Error> {
    if !list(root)?.iter().any(&is_doomed) {
        return Ok(());
    }
    update(root, |wishes| wishes.retain(|wish| !is_doomed(wish)))
}

/// `ops` as an entry of a batch.
pub(super) fn as_entry(id: &str, page: &str, ops: &[Op]) -> Value {
    let mut event = compose::event(page, &[(id.to_owned(), ops.iter().map(composed).collect())]);
    let mut entry = event["batch"]["entries"][0].take();
    for (index, op) in ops.iter().enumerate() {
        let json = &mut entry["ops"][index];
        if !op.translations.is_empty() {
            json["translations"] = json!(op.translations);
        }
        match op.target {
            Target::Text => {}
            Target::Attribute(name) => json["attribute"] = json!(name),
            Target::Title => json["ref"] = json!("head>title"),
            Target::Meta(key) => {
                let kind = if key.starts_with("og:") { "property" } else { "name" };
                json["ref"] = json!(format!("head>meta[{kind}={key}]"));
                json["attribute"] = json!("content");
            }
        }
    }
    entry
}

fn update(root: &Path, change: impl FnOnce(&mut Vec<Wish>)) -> Result<(), Error> {
    // Two editors may be open on one project.
    let _lock = Lock::take(root)?;
    let mut wishes = list(root)?;
    change(&mut wishes);
    State::create(root)?.replace(FILE, &state::encode(&Stored { wishes }))
}

fn is_same_text(one: &Value, other: &Value) -> bool {
    let is_same = |key: &&str| one["ops"][0][key] == other["ops"][0][key];
    one["pageUrl"] == other["pageUrl"] && ["ref", "attribute", "originalText"].iter().all(is_same)
}

fn composed(op: &Op) -> compose::Op {
    let nearby = op.witnesses.iter().filter_map(|witness| match &witness.saw {
        Saw::Text(texts) => Some((path(witness.spots.first()?), texts.first()?.clone())),
        Saw::Attribute(..) => None,
    });
    compose::Op {
        path: op.spots.first().map(path).unwrap_or_default(),
        old: op.old.clone(),
        new: Some(op.new.clone()),
        run: op.spots.first().and_then(|spot| spot.run).map(|_| 0),
        nearby: nearby.take(NEARBY).collect(),
        ..compose::Op::default()
    }
}

/// In a batch, a text beside elements counts as a span.
fn path(spot: &Spot) -> Vec<compose::Step> {
    let steps = spot.path.iter().map(|step| compose::Step {
        tag: step.tag.clone(),
        id: step.id.clone(),
        classes: step.classes.clone(),
        nth: step.nth.unwrap_or(1),
    });
    let span = spot.run.map(|run| compose::Step {
        tag: "span".into(),
        id: None,
        classes: Vec::new(),
        nth: run.nth.unwrap_or(1),
    });
    steps.chain(span).collect()
}
