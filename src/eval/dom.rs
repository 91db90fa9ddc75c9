//! Elements that a script makes or finds, as objects that its writes fill in.

use super::Evaluator;
use super::props::sink_of;
use super::root::Mount;
use super::uses::{Sink, UseKind};
use super::value::{Arguments, Value};
use crate::ir::CHILDREN;

/// The field that makes an object an element. It is empty where the tag is not known.
pub(super) const TAG: &str = "%tag";

/// The field of an element that was looked for, and so may not be there.
pub(super) const FOUND: &str = "%found";

/// Whether this property or method of an element sets what it shows.
pub(super) fn shows(name: &str) -> bool {
    matches!(
        name,
        "textContent"
            | "innerText"
            | "innerHTML"
            | "outerHTML"
            | "insertAdjacentHTML"
            | "append"
            | "appendChild"
            | "prepend"
            | "replaceChildren"
    )
}

impl<'a> Evaluator<'a> {
    pub(super) fn dom_call(&mut self, name: &str, arguments: Arguments<'a>) -> Option<Value<'a>> {
        let first = arguments.at(0);
        if matches!(name, "getElementById" | "querySelector" | "closest") {
            self.note_sink(first, Sink::Name);
        }
        let selector = match name {
            "createTextNode" => return Some(first),
            "createDocumentFragment" => return Some(self.object(&[(TAG, Value::Null)])),
            "createElement" => return Some(self.object(&[(TAG, first)])),
            "getElementById" => return Some(self.found_element("", "id", first)),
            "querySelector" | "closest" => self.known(first).unwrap_or_default(),
            "$" | "jQuery" => self.known(first).filter(|selector| !selector.contains('<'))?,
            _ => return None,
        };
        let last = selector
            .rsplit([' ', '>'])
            .next()
            .filter(|last| !last.contains([',', '[', ':']))
            .unwrap_or_default();
        let (tag, rest) = last.split_at(last.find(['#', '.']).unwrap_or(last.len()));
        let names = self.computed(rest.replace(['#', '.'], " ").trim_start(), 0);
        Some(self.found_element(tag, if rest.starts_with('#') { "id" } else { "className" }, names))
    }

    /// An element of the page, of which only this much is known.
    fn found_element(&mut self, tag: &str, attribute: &'a str, value: Value<'a>) -> Value<'a> {
        let tag = self.computed(tag, 0);
        self.object(&[
            (TAG, tag),
            (FOUND, Value::Null),
            ("id", Value::State),
            ("class", Value::State),
            (attribute, value),
        ])
    }

    pub(super) fn is_dom(&mut self, value: Value<'a>) -> bool {
        self.options(value).iter().any(|option| match option {
            Value::Object(_) => {
                self.get(*option, TAG).is_some_and(|tag| !self.force(tag).is_unknown())
            }
            _ => matches!(option, Value::Foreign(_)),
        })
    }

    /// The node that an element object stands for.
    pub(super) fn dom_node(&mut self, element: Value<'a>) -> Option<Value<'a>> {
        let tag = self.get(element, TAG).filter(|tag| !self.force(*tag).is_unknown())?;
        let [html, text, inner, children] = ["innerHTML", "textContent", "innerText", CHILDREN]
            .map(|name| self.member(element, name));
        let html = self.lazy(move |this| this.html(html));
        let content = self.list([html, self.concat([text, inner]), children]);
        if let Value::Null = tag {
            return Some(content);
        }
        let classes = ["class", "classList"].map(|name| self.member(element, name));
        let props = self.extended(element, &[(CHILDREN, content), ("class", self.list(classes))]);
        Some(self.node("", Some(tag), props))
    }

    /// A script sets an attribute of `owner`. One that only describes makes a view of its own.
    pub(super) fn note_attribute_write(
        &mut self,
        owner: Value<'a>,
        name: &'a str,
        text: Value<'a>,
    ) {
        let (taint, sink) = (self.taint(text), sink_of(name));
        self.note(taint, sink.map_or(UseKind::Describes, UseKind::Sink));
        if taint != 0 && sink.is_none() && matches!(self.force(owner), Value::Object(_)) {
            self.agenda.add_root(self.extended(owner, &[(name, text)]), Mount::Floating);
        }
    }

    /// A script puts `content` into `owner`, which makes a view of its own.
    pub(super) fn note_dom_write(&mut self, owner: Value<'a>, member: &str, content: Value<'a>) {
        let content = if member.ends_with("HTML") { self.html(content) } else { content };
        self.note_shown(content);
        let replaces = matches!(member, "textContent" | "innerText" | "innerHTML");
        let owner = match self.force(owner) {
            element @ Value::Object(_) if self.is_dom(element) => element,
            _ => self.found_element("", "class", Value::State),
        };
        // An element that is made only to parse markup gives its children away.
        if member == "innerHTML" && self.get(owner, FOUND).is_none() {
            self.agenda
                .add_root(self.object(&[(TAG, Value::Null), (CHILDREN, content)]), Mount::Floating);
        }
        let null = Value::Null;
        let element = self.extended(
            owner,
            &[("innerHTML", null), ("textContent", null), ("innerText", null), (CHILDREN, content)],
        );
        self.agenda.add_root(if replaces { element } else { content }, Mount::Floating);
    }
}
