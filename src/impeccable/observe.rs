//! Turns the host's JSON into a request.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::path::InHead;
use super::{Batch, folder, items, path, surroundings, text};
use crate::outcome::Place;
use crate::refusal::{Code, Refusal};
use crate::request::{
    Asked, Detail, Entry, Hint, Op, Position, Request, Run, Saw, Spot, Step, Target, Witness,
    shared_steps,
};
use crate::text::{is_space, squash};
use crate::{digest, limits};

const NO_BREAK_SPACE: char = '\u{a0}';

impl Batch {
    /// Reads each op, with what the evidence file under `root` adds.
    pub(crate) fn request(&self, root: &Path) -> Request {
        let evidence = evidence(root, self).unwrap_or_default();
        let fuller: FxHashMap<_, _> =
            items(&evidence["entries"]).iter().map(|entry| (text(&entry["id"]), entry)).collect();
        let json = self.json();
        let page = json["pageUrl"].as_str().or(json["batch"]["pageUrl"].as_str());
        let mut leads = leads(json.get("batch").unwrap_or(json));
        let entries = self.entries().map(|(id, entry)| {
            let fuller = fuller.get(id).copied().unwrap_or(&Value::Null);
            let page = entry["pageUrl"].as_str().or(page);
            Entry {
                id: id.to_owned(),
                page: page.map(str::to_owned),
                ops: items(&entry["ops"]).iter().map(|op| asked(entry, fuller, op, page)).collect(),
                leads: leads.remove(id).unwrap_or_default(),
                verbatim: Some(entry.clone()),
            }
        });
        let time = json["deadlineMs"].as_u64().map(Duration::from_millis);
        let mut request = Request { entries: entries.collect(), time, needs_proof: false };
        allow_for_staged_edits(&mut request);
        request
    }
}

/// `op` of `entry`, which the evidence file has as `fuller`.
fn asked(entry: &Value, fuller: &Value, op: &Value, page: Option<&str>) -> Asked {
    let is_same = |other: &&Value| {
        ["ref", "attribute", "originalText", "newText"].iter().all(|key| other[key] == op[key])
    };
    let fuller = items(&fuller["ops"]).iter().find(is_same).unwrap_or(op);
    let read = Sent { op, fuller, picked: &entry["element"] }.read(page);
    Asked::new(text(&op["originalText"]), text(&op["newText"]), identity(entry, op), read)
}

/// Made of what an event, its chunks and the pending buffer all say of an op. Journals store it.
fn identity(entry: &Value, op: &Value) -> String {
    let mut parts =
        vec![&entry["id"], &entry["pageUrl"], &op["ref"], &op["originalText"], &op["newText"]];
    let others =
        ["selector", "attribute", "chosen", "translations"].iter().filter_map(|key| op.get(key));
    parts.extend(others.filter(|value| *value != ""));
    digest::short(json!(parts).to_string())
}

/// The lines that the host's own search found, by entry.
fn leads(batch: &Value) -> FxHashMap<&str, Vec<Place>> {
    let mut leads: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for candidate in items(&batch["candidates"]) {
        let kinds = ["textMatches", "objectKeyMatches", "contextTextMatches"];
        let matches = kinds.iter().flat_map(|kind| items(&candidate[kind]));
        leads.entry(text(&candidate["entryId"])).or_default().extend(matches.filter_map(place));
    }
    leads
}

fn place(json: &Value) -> Option<Place> {
    let line = json["line"].as_u64()?.try_into().ok()?;
    Some(Place { file: json["file"].as_str()?.to_owned(), line })
}

/// Rule 2. The host deletes the file on reply, so a missing one is no fault.
fn evidence(root: &Path, batch: &Batch) -> Option<Value> {
    let file = root.join(batch.json()["evidencePath"].as_str()?).canonicalize().ok()?;
    let is_inside = file.starts_with(root.canonicalize().ok()?) && file.is_file();
    is_inside.then(|| folder::read_json(&file).ok()).flatten()?
}

/// A witness may show the new text of another op, or still its old one.
fn allow_for_staged_edits(request: &mut Request) {
    let mut others: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for op in request.ops() {
        let [old, new] = [&op.old, &op.new].map(|text| surroundings::shown(text));
        others.entry(new.clone()).or_default().push(old.clone());
        others.entry(old).or_default().push(new);
    }
    for asked in request.entries.iter_mut().flat_map(|entry| &mut entry.ops) {
        let Ok(op) = asked.op() else { continue };
        // Its own new text is no neighbour's.
        let own = [&op.old, &op.new].map(|text| surroundings::shown(text));
        for witness in asked.witnesses_mut() {
            if let Saw::Text(texts) = &mut witness.saw
                && let Some((seen, staged)) =
                    texts.first().and_then(|text| others.get_key_value(text))
            {
                let is_own = |other: &&String| own.contains(seen) && own.contains(other);
                texts.extend(staged.iter().filter(|other| !is_own(other)).take(8).cloned());
            }
        }
    }
}

/// One op's JSON.
struct Sent<'j> {
    op: &'j Value,
    /// The same op in the evidence file.
    fuller: &'j Value,
    /// The element that the user picked.
    picked: &'j Value,
}

impl<'j> Sent<'j> {
    fn get(&self, key: &str) -> &'j Value {
        if self.fuller[key].is_null() { &self.op[key] } else { &self.fuller[key] }
    }

    fn read(&self, page: Option<&str>) -> Result<Op, Refusal> {
        let (old, new) = self.texts()?;
        let selector = self.op["selector"].as_str();
        let reference = self.op["ref"].as_str().unwrap_or(text(&self.get("leaf")["ref"]));
        let target = self.target(selector.unwrap_or(reference))?;
        let mut steps = selector.map_or_else(|| path::reference(reference), path::selector);
        if steps.len() > limits::PATH_STEPS {
            let reason =
                format!("its path is longer than the limit of {} steps", limits::PATH_STEPS);
            return Err(Refusal::new(Code::Limit, reason));
        }
        let last_seen = self.get("leaf")["originalText"].as_str();
        let is_saved_twice = last_seen.is_some_and(|seen| squash(seen) != squash(&old));
        let translations = serde_json::from_value::<Option<_>>(self.op["translations"].clone())
            .map_err(|fault| {
                Refusal::new(Code::InvalidOp, format!("an op's `translations`: {fault}"))
            })?;
        let mut observation = Op {
            is_saved_twice,
            page: page.map(str::to_owned),
            target,
            old,
            new,
            hint: self.hint(),
            chosen: place(&self.op["chosen"]),
            translations: translations.unwrap_or_default(),
            ..Op::default()
        };
        if matches!(target, Target::Title | Target::Meta(_)) {
            return Ok(observation);
        }
        if steps.last().is_none_or(|last| last.detail == Detail::Selector) {
            if steps.is_empty() {
                steps.push(Step { is_loose: true, ..Step::default() });
            }
            let run = (target == Target::Text).then_some(Run { nth: None });
            observation.spots = vec![Spot { path: steps, run }];
            return Ok(observation);
        }
        let near = |near: &'j Value| (path::reference(text(&near["ref"])), text(&near["text"]));
        let nearby: Vec<_> = items(self.get("nearbyEditableTexts"))
            .iter()
            .take(limits::WITNESSES)
            .map(near)
            .collect();
        let picked = self.picked_depth(&steps, nearby.iter().map(|(path, _)| &path[..]));
        mark_counted_runs(&mut steps, &picked);
        self.describe_leaf(&mut steps);
        for (mut path, seen) in nearby {
            mark_counted_runs(&mut path, &picked);
            let saw = Saw::Text(vec![surroundings::shown(seen)]);
            observation.witnesses.push(Witness { spots: spots(path, None), saw });
        }
        observation.witnesses.extend(surroundings::witnesses(
            self.get("container"),
            &mut steps,
            &observation.new,
        ));
        let is_run = if target == Target::Text { self.is_run() } else { Some(false) };
        observation.spots = spots(steps, is_run);
        Ok(observation)
    }

    fn texts(&self) -> Result<(String, String), Refusal> {
        let invalid = |reason: &str| Refusal::new(Code::InvalidOp, reason);
        let old = self.op["originalText"].as_str();
        let old = old.ok_or_else(|| invalid("an op has no `originalText`"))?;
        let new = if self.op["deleted"] == true { Some("") } else { self.op["newText"].as_str() };
        let new = new.ok_or_else(|| invalid("an op has neither `newText` nor `deleted`"))?;
        Ok((old.to_owned(), with_typed_spaces(old, new)))
    }

    /// Which words of the element at `path` are meant.
    fn target(&self, path: &str) -> Result<Target, Refusal> {
        let invalid = |reason: &str| Err(Refusal::new(Code::InvalidOp, reason));
        match (path::in_head(path), &self.op["attribute"]) {
            (None, Value::Null) => Ok(Target::Text),
            (None, Value::String(name)) => Target::attribute(name),
            (None, _) => invalid("an op's `attribute` is not a name"),
            (Some(InHead::Title), Value::Null) => Ok(Target::Title),
            (Some(InHead::Meta(key)), name) if name.is_null() || name == "content" => {
                Target::meta(key)
            }
            (Some(_), _) => {
                invalid("in the head, only the title and a meta element's `content` are copy")
            }
        }
    }

    /// Whether the last step is the overlay's own span, if the op says.
    fn is_run(&self) -> Option<bool> {
        let is_full = self.get("leaf")["outerHTML"].is_string();
        if self.get("restore")["kind"] == "mixedTextNode" {
            Some(true)
        } else {
            is_full.then_some(false)
        }
    }

    fn hint(&self) -> Option<Hint> {
        let hint = self.get("sourceHint");
        let number = |key| hint[key].as_u64().and_then(|number| usize::try_from(number).ok());
        Some(Hint {
            file: hint["file"].as_str()?.replace('\\', "/"),
            position: Position::End { line: number("line")?, column: number("column") },
        })
    }

    /// The op has all of the leaf's classes, where the path has only the first.
    fn describe_leaf(&self, steps: &mut [Step]) {
        let leaf = self.get("leaf");
        if let Some(last) = steps.last_mut()
            && leaf["ref"] == self.op["ref"]
            && items(&leaf["classes"]).len() > last.classes.len()
        {
            last.classes =
                items(&leaf["classes"]).iter().map(|class| text(class).to_owned()).collect();
            last.detail = Detail::All;
        }
    }

    /// How many steps of `steps` may lead to the picked element, which holds all nearby texts.
    fn picked_depth<'p>(
        &self,
        steps: &[Step],
        nearby: impl Iterator<Item = &'p [Step]>,
    ) -> RangeInclusive<usize> {
        let deepest = steps.len() - usize::from(self.is_run() == Some(true));
        let deepest = nearby.map(|path| shared_steps(path, steps)).fold(deepest, usize::min);
        let is_picked = |depth: &usize| {
            let step = &steps[depth - 1];
            let first_class = items(&self.picked["classes"]).first().and_then(Value::as_str);
            self.picked["tagName"] == *step.tag
                && self.picked["id"].as_str() == step.id.as_deref()
                && first_class == step.classes.first().map(String::as_str)
        };
        let mut depths = (1..=deepest).filter(is_picked);
        depths.next().map_or(0..=deepest, |first| first..=depths.next_back().unwrap_or(first))
    }
}

/// Inside the picked element, the overlay's spans around runs of text count among the real ones.
fn mark_counted_runs(steps: &mut [Step], picked: &RangeInclusive<usize>) {
    for (depth, step) in steps.iter_mut().enumerate() {
        step.counts_runs = if depth >= *picked.end() {
            Some(true)
        } else {
            (depth < *picked.start()).then_some(false)
        };
    }
}

/// What a path may stand for, given whether it ends in a span of the overlay.
fn spots(path: Vec<Step>, is_run: Option<bool>) -> Vec<Spot> {
    let Some((last, parent)) = path.split_last() else { return Vec::new() };
    let is_bare = last.tag == "span" && last.id.is_none() && last.classes.is_empty();
    let run = Spot { path: parent.to_vec(), run: Some(Run { nth: last.nth }) };
    match is_run {
        Some(true) => vec![run],
        None if is_bare && last.counts_runs != Some(false) => vec![Spot { path, run: None }, run],
        _ => vec![Spot { path, run: None }],
    }
}

/// A browser spells a space typed at the edge of a text as a no-break space.
fn with_typed_spaces(old: &str, new: &str) -> String {
    let is_blank = |char| char == NO_BREAK_SPACE || is_space(char);
    let mut new = new.to_owned();
    if let Some(rest) = new.strip_prefix(NO_BREAK_SPACE)
        && !rest.starts_with(is_blank)
        && !old.starts_with(NO_BREAK_SPACE)
    {
        new = format!(" {rest}");
    }
    if let Some(rest) = new.strip_suffix(NO_BREAK_SPACE)
        && !rest.ends_with(is_blank)
        && !old.ends_with(NO_BREAK_SPACE)
    {
        new = format!("{rest} ");
    }
    new
}
