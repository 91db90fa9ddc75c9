//! Builds the events that the overlay would send, for corpus cases and surveys.

use serde_json::{Value, json};

/// The overlay names at most this many classes in a step of a path.
pub(super) const CLASSES_IN_A_STEP: usize = 2;

/// One element on the way from `body` to a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub tag: String,
    pub id: Option<String>,
    pub classes: Vec<String>,
    /// Its place among the siblings with its tag, from 1.
    pub nth: usize,
}

/// One retyped text. Every path starts below `body`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Op {
    /// In mixed content it ends in the overlay's own span.
    pub path: Vec<Step>,
    /// In place of a path, an element of the head: `head>title`.
    pub in_head: Option<String>,
    /// The attribute that holds the text.
    pub attribute: Option<String>,
    pub old: String,
    /// `None` deletes the text.
    pub new: Option<String>,
    /// In mixed content, which of its parent's runs of text this is, from 0.
    pub run: Option<usize>,
    pub hint: Option<Hint>,
    /// The leaf's markup after the edit.
    pub html: Option<String>,
    pub nearby: Vec<(Vec<Step>, String)>,
    pub container: Option<Container>,
}

/// Where a dev server says that the element was written.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// The element that the user picked, as it is after the edit.
#[derive(Clone, Debug)]
pub(crate) struct Container {
    pub path: Vec<Step>,
    pub text: Option<String>,
    pub html: String,
}

/// An Apply event on `page` with these entries, each an id and its ops.
pub(crate) fn event(page: &str, entries: &[(String, Vec<Op>)]) -> Value {
    let entry = |(id, ops): &(String, Vec<Op>)| {
        let ops: Vec<Value> = ops.iter().map(op).collect();
        json!({ "id": id, "pageUrl": page, "ops": ops })
    };
    let entries: Vec<Value> = entries.iter().map(entry).collect();
    json!({
        "type": "manual_edit_apply",
        "id": "00000000",
        "pageUrl": page,
        "schemaVersion": 1,
        "batch": { "version": 1, "pageUrl": page, "entries": entries },
    })
}

/// The host's spelling of a path: `body>ul.menu:nth-of-type(1)>li:nth-of-type(2)`.
pub(crate) fn reference(path: &[Step]) -> String {
    let marked = |mark: char, name: &str| {
        format!("{mark}{}", name.replace(|char: char| char == '>' || char.is_whitespace(), "_"))
    };
    let mut text = "body".to_owned();
    for step in path {
        text.extend([">", &step.tag]);
        text.extend(step.id.iter().map(|id| marked('#', id)));
        text.extend(step.classes.iter().take(CLASSES_IN_A_STEP).map(|class| marked('.', class)));
        text += &format!(":nth-of-type({})", step.nth);
    }
    text
}

fn op(op: &Op) -> Value {
    let new = op.new.as_deref().unwrap_or_default();
    // The locator describes the nearest element that has an id or a class, which need not be the leaf.
    let named = op.path.iter().rfind(|step| step.id.is_some() || !step.classes.is_empty());
    let locator = element(named.map_or(&op.path, std::slice::from_ref));
    let nearby = |(path, text): &(Vec<Step>, String)| {
        let near = element(path);
        json!({ "ref": near["ref"], "tag": near["tagName"], "classes": near["classes"], "text": text })
    };
    let hint = |Hint { file, line, column }: &Hint| {
        let loc = format!("{line}:{column}");
        json!({ "file": file, "loc": loc, "line": line, "column": column })
    };
    let mut json = json!({
        "ref": reference(&op.path),
        "tag": locator["tagName"],
        "elementId": locator["id"],
        "classes": locator["classes"],
        "originalText": op.old,
        "newText": new,
        "sourceHint": op.hint.as_ref().map(hint),
        "leaf": element(&op.path),
        "nearbyEditableTexts": op.nearby.iter().map(nearby).collect::<Vec<_>>(),
    });
    json["leaf"]["textContent"] = json!(new);
    if let Some(element) = &op.in_head {
        json["ref"] = json!(element);
        json["leaf"] = json!({ "ref": element });
    }
    if let Some(attribute) = &op.attribute {
        json["attribute"] = json!(attribute);
    }
    if let Some(html) = &op.html {
        json["leaf"]["outerHTML"] = json!(html);
    }
    if op.new.is_none() {
        json["deleted"] = json!(true);
    }
    if let (Some(run), Some((_, parent))) = (op.run, op.path.split_last()) {
        json["restore"] =
            json!({ "kind": "mixedTextNode", "parentRef": reference(parent), "textIndex": run });
    }
    if let Some(container) = &op.container {
        json["contextRef"] = json!(reference(&container.path));
        json["container"] = element(&container.path);
        json["container"]["outerHTML"] = json!(container.html);
        if let Some(text) = &container.text {
            json["container"]["textContent"] = json!(text);
        }
    }
    json
}

fn element(path: &[Step]) -> Value {
    let last = path.last();
    json!({
        "ref": reference(path),
        "tagName": last.map_or("body", |step| &step.tag),
        "id": last.and_then(|step| step.id.as_ref()),
        "classes": last.map_or(&[][..], |step| &step.classes),
    })
}
