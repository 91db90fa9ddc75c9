//! An op as the host's verifier reads it, and the tests that it puts to source lines.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use crate::impeccable::{items, text};
use crate::outcome::Place;

pub(super) struct Op {
    /// The op's `ref`, by which the event's candidates name it.
    pub reference: Value,
    pub old: String,
    /// Empty for a deletion.
    pub new: String,
    pub tag: String,
    pub id: String,
    pub classes: Vec<String>,
    pub hint: Option<Place>,
    /// Texts around it on the page, which the host searches for too.
    pub neighbours: Vec<String>,
}

impl Op {
    pub fn all(root: &Path, entry: &Value) -> impl Iterator<Item = Self> {
        items(&entry["ops"]).iter().map(move |op| {
            let classes = items(&op["classes"]).iter().map(text).filter(|class| !class.is_empty());
            Self {
                reference: op["ref"].clone(),
                old: text(&op["originalText"]).to_owned(),
                new: text(&op["newText"]).to_owned(),
                tag: text(&op["tag"]).to_owned(),
                id: text(&op["elementId"]).to_owned(),
                classes: classes.map(str::to_owned).collect(),
                hint: place(&op["sourceHint"]).map(|hint| relative(root, hint)),
                neighbours: neighbours(op, &entry["element"]),
            }
        })
    }

    /// Whether the host sees the edit at `line` of `source`, or within `reach` lines of it.
    pub fn shows_at(&self, source: &str, line: usize, reach: Option<usize>) -> bool {
        let own = around(source, line, 0).pop().unwrap_or_default();
        if shows(own, &self.old, &self.new) {
            return true;
        }
        let unedited = !self.old.is_empty() && own.contains(&self.old);
        let Some(reach) = reach.filter(|_| !unedited) else { return false };
        let lines = around(source, line, reach);
        let new = collapse(&self.new);
        lines.iter().any(|line| shows(line, &self.old, &self.new))
            || (!new.is_empty() && shows(&collapse(&lines.join(" ")), &collapse(&self.old), &new))
    }

    /// Whether the old text, and not the new, stands as a key close to `line`.
    pub fn is_key(&self, source: &str, line: usize) -> bool {
        let lines = around(source, line, 3);
        let has = |key| lines.iter().any(|line| has_key(line, key));
        has(&self.old) && !has(&self.new)
    }

    /// Whether `line` holds the op's tag, id and classes.
    pub fn is_located_on(&self, line: &str) -> bool {
        let has_locator = !(self.tag.is_empty() && self.id.is_empty() && self.classes.is_empty());
        has_locator
            && self.classes.iter().all(|class| line.contains(class))
            && (self.tag.is_empty() || has_tag(line, &self.tag))
            && (self.id.is_empty() || has_id(line, &self.id))
    }
}

/// The `file` and `line` of a match or a hint.
pub(super) fn place(json: &Value) -> Option<Place> {
    let line = json["line"].as_u64()?.try_into().ok().filter(|line| *line > 0)?;
    Some(Place { file: json["file"].as_str()?.replace('\\', "/"), line })
}

fn relative(root: &Path, hint: Place) -> Place {
    match Path::new(&hint.file).strip_prefix(root) {
        Ok(path) => Place { file: path.to_string_lossy().replace('\\', "/"), line: hint.line },
        Err(_) => hint,
    }
}

fn neighbours(op: &Value, element: &Value) -> Vec<String> {
    static GAP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\s\u{a0}]{2,}|[\n\t]").expect("a valid pattern"));
    let nearby = items(&op["nearbyEditableTexts"]).iter();
    let nearby = nearby.map(|item| text(item.get("text").unwrap_or(item)));
    let marked = text(&element["outerHTML"]).split("data-impeccable-original-text=\"").skip(1);
    let marked = marked.filter_map(|rest| Some(rest.split_once('"')?.0));
    let own = [collapse(text(&op["originalText"])), collapse(text(&op["newText"]))];
    let mut neighbours = Vec::new();
    for raw in nearby.chain(marked).chain(GAP.split(text(&element["textContent"]))) {
        let neighbour = collapse(&htmlize::unescape(raw));
        let telling = (3..=160).contains(&neighbour.encode_utf16().count());
        if telling && !own.contains(&neighbour) && !neighbours.contains(&neighbour) {
            neighbours.push(neighbour);
        }
        if neighbours.len() == 16 {
            break;
        }
    }
    neighbours
}

/// `text` with one space for each run of white space, and none at the edges.
pub(super) fn collapse(text: &str) -> String {
    let words = text.split(|char: char| char.is_whitespace() || char == '\u{feff}');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Line `line`, counted from 1, with `reach` lines on either side.
fn around(source: &str, line: usize, reach: usize) -> Vec<&str> {
    let lines = source.split('\n').take(line.saturating_add(reach));
    lines.skip(line.saturating_sub(reach + 1)).collect()
}

fn shows(source: &str, old: &str, new: &str) -> bool {
    if new.is_empty() {
        return !source.contains(old);
    }
    source.contains(new) && (new.contains(old) || !source.contains(old))
}

/// `"key":` in any quotes, or `key:` for a name, at the start of a property.
fn has_key(line: &str, key: &str) -> bool {
    let is_name = !key.starts_with(|char: char| char.is_ascii_digit())
        && key.chars().all(|char| char.is_ascii_alphanumeric() || "_$".contains(char));
    let stands = |spelled: &str| {
        line.match_indices(spelled).any(|(at, _)| {
            let before = line[..at].chars().next_back().unwrap_or(' ');
            (before.is_whitespace() || ",{".contains(before))
                && line[at + spelled.len()..].trim_start().starts_with(':')
        })
    };
    !key.is_empty() && (quoted(key).iter().any(|key| stands(key)) || (is_name && stands(key)))
}

pub(super) fn quoted(text: &str) -> [String; 3] {
    ['"', '\'', '`'].map(|quote| format!("{quote}{text}{quote}"))
}

fn has_tag(line: &str, tag: &str) -> bool {
    line.split('<').skip(1).any(|rest| {
        let mut words =
            rest.trim_start().split(|char: char| char.is_whitespace() || ">/".contains(char));
        words.next().is_some_and(|name| name.eq_ignore_ascii_case(tag))
    })
}

fn has_id(line: &str, id: &str) -> bool {
    const QUOTES: [char; 2] = ['"', '\''];
    let value = |at: usize| {
        line[at + 2..].trim_start().strip_prefix('=')?.trim_start().strip_prefix(QUOTES)
    };
    line.match_indices("id").any(|(at, _)| {
        !line[..at].ends_with(|char: char| char.is_alphanumeric() || char == '_')
            && value(at)
                .and_then(|value| value.strip_prefix(id))
                .is_some_and(|rest| rest.starts_with(QUOTES))
    })
}
