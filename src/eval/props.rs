//! What an element, or a component that is not read, does with a watched literal in its props.

use super::Evaluator;
use super::object::Fields;
use super::opaque::DEEPEST;
use super::roles::Role;
use super::uses::{Sink, UseKind};
use super::value::{Field, Node, Value};
use crate::ir::CHILDREN;

/// Props that show that a component reports a choice among its items.
const CONTROLS: [&str; 10] = [
    "value",
    "defaultValue",
    "modelValue",
    "name",
    "onChange",
    "onSelect",
    "onValueChange",
    "@change",
    "@update:modelValue",
    "on:change",
];

/// Where in a component's props a value stands.
#[derive(Clone, Copy)]
struct Given<'a> {
    name: &'a str,
    role: Role,
    /// Whether a plain text in a list is its own value, as a plain option is.
    is_choice: bool,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn note_attributes(&mut self, node: &'a Node<'a>) {
        let fields = self.fields(node.props);
        let kind = self.member(node.props, "type");
        let is_data = self.known(kind).is_some_and(|kind| kind.ends_with("json"));
        let is_text_box = self.is_text_box(node, &fields);
        for &(Field { name, value, .. }, _) in &fields.known {
            let is_foreign =
                self.options(value).iter().any(|option| matches!(option, Value::Foreign(_)));
            let taint =
                if is_foreign { self.taint(value) } else { self.taint_inside(value, false) };
            match (name, sink_of(name)) {
                _ if name.starts_with('#') => self.note_shown(value),
                _ if taint == 0 || name == "key" => {}
                (CHILDREN, _) if node.name == "option" && !fields.has("value") => {
                    self.note(taint, UseKind::Sink(Sink::Value))
                }
                _ if matches!(node.name, "script" | "style") && !is_data => {
                    self.note(taint, UseKind::Sink(Sink::Attribute))
                }
                (CHILDREN, _) => self.note_shown(value),
                ("dangerouslySetInnerHTML", _) => {
                    let html = self.member(value, "__html");
                    let view = self.html(html);
                    self.note_shown(view);
                }
                (_, None) => self.note(taint, UseKind::Describes),
                (_, Some(Sink::Value)) if is_text_box => self.note(taint, UseKind::Describes),
                (_, Some(sink)) => self.note(taint, UseKind::Sink(sink)),
            }
        }
    }

    /// What a user can type over is no value that anything can rely on.
    fn is_text_box(&mut self, node: &'a Node<'a>, fields: &Fields) -> bool {
        let kind = self.member(node.props, "type");
        let is_plain = |kind: &String| matches!(&**kind, "" | "text" | "email" | "search");
        let is_fixed = fields.has("readonly") || fields.has("readOnly");
        // A button submits its label only if it has a name.
        let is_button = |kind: &String| matches!(&**kind, "submit" | "button" | "reset");
        let is_label = !fields.has("name") && self.spellings(kind).iter().all(is_button);
        node.name == "textarea"
            || (node.name == "input" && is_label)
            || (node.name == "input" && !is_fixed && self.spellings(kind).iter().all(is_plain))
    }

    pub(super) fn note_props(&mut self, node: &'a Node<'a>) {
        let (fields, facts) = (self.fields(node.props), self.facts(node));
        let is_choice = CONTROLS.iter().any(|name| fields.has(name));
        for &(Field { name, value, .. }, _) in
            fields.known.iter().filter(|(field, _)| field.name != "key")
        {
            if facts.submits.contains(&name) && !fields.has("value") {
                self.note_sink(value, Sink::Value);
            }
            match facts.role(name) {
                Role::Content => self.note_shown(value),
                role => self.note_given(
                    value,
                    Given { name, role, is_choice: is_choice || name == "options", depth: 0 },
                ),
            }
        }
    }

    fn note_given(&mut self, value: Value<'a>, given: Given<'a>) {
        let taint = self.taint_inside(value, false);
        if given.depth > DEEPEST || taint == 0 {
            return self.note(taint, UseKind::Sink(Sink::Code));
        }
        let deeper = Given { depth: given.depth + 1, ..given };
        for &option in self.options(value) {
            match option {
                Value::List(items) => {
                    for item in items {
                        let own = if given.is_choice { self.taint(item.value) } else { 0 };
                        self.note(own, UseKind::Sink(Sink::Value));
                        let is_object = matches!(self.force(item.value), Value::Object(_));
                        let role =
                            if is_object { given.role.of_object(given.depth) } else { given.role };
                        self.note_given(item.value, Given { role, ..deeper });
                    }
                }
                Value::Object(_) => {
                    let fields = self.fields(option);
                    for &(Field { name, value, .. }, _) in &fields.known {
                        let role = given.role.of_field(name, |name| fields.has(name));
                        self.note_given(
                            value,
                            Given { name, role, is_choice: name == "options", ..deeper },
                        );
                    }
                }
                _ if given.role.is_shown() => self.note_shown(option),
                _ => self.note_setting(option, given),
            }
        }
    }

    fn note_setting(&mut self, value: Value<'a>, Given { name, role, .. }: Given<'a>) {
        let kind = match sink_of(name) {
            _ if role == Role::Description => UseKind::Describes,
            None if name != "key" => UseKind::Describes,
            None => UseKind::Sink(Sink::Name),
            Some(sink) if sink == Sink::Attribute || name == "name" => {
                let key = value.literal().and_then(|literal| literal.key.as_deref());
                UseKind::Given { is_written_there: key == Some(name) }
            }
            Some(sink) => UseKind::Sink(sink),
        };
        let taint = self.taint_inside(value, false);
        self.note(taint, kind);
    }
}

/// What a text in this attribute can break. `None` where it only describes.
pub(super) fn sink_of(attribute: &str) -> Option<Sink> {
    Some(match attribute.to_ascii_lowercase().replace('-', "").as_str() {
        "key" | "alt" | "title" | "placeholder" | "arialabel" | "ariadescription"
        | "ariavaluetext" | "content" | "label" | "datatitle" | "datalabel" | "datatooltip"
        | "datatip" | "datatext" => return None,
        "href" | "src" | "srcset" | "action" | "to" | "poster" | "url" | "path" => Sink::Address,
        "id" | "class" | "classname" | "for" | "htmlfor" | "name" | "ariacontrols"
        | "arialabelledby" => Sink::Name,
        "value" | "defaultvalue" | "modelvalue" => Sink::Value,
        _ => Sink::Attribute,
    })
}
