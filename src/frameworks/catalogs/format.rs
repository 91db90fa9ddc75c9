//! From a message to what the page shows of it.

use std::slice::Iter;

use super::Count;
use crate::eval::{Evaluator, Item, Piece, Sink, UseKind, Value};
use crate::ir::CHILDREN;
use crate::text::Form;
use crate::text::message::{self, Choice, Part, Selector, Syntax};

/// How a message is shown.
#[derive(Clone, Copy)]
pub(crate) struct Format<'a> {
    /// `None` where it shows as it is written.
    pub syntax: Option<Syntax>,
    /// What fills its placeholders and makes its tags, by name.
    pub values: Value<'a>,
    /// What makes its tags, where they may have the names of placeholders.
    pub tags: Option<Value<'a>>,
    /// Whether its tags are read.
    pub has_tags: bool,
    /// Whether its values may be elements.
    pub is_view: bool,
    /// What stands for the default, where that is more than a message: a component's children.
    pub content: Option<Value<'a>>,
}

impl<'a> Format<'a> {
    pub const RAW: Self = Self {
        syntax: None,
        values: Value::Null,
        tags: None,
        has_tags: false,
        is_view: false,
        content: None,
    };

    /// As a string.
    pub fn text(syntax: Syntax, values: Value<'a>) -> Self {
        Self { syntax: Some(syntax), values, ..Self::RAW }
    }

    /// With elements for its tags.
    pub fn rich(syntax: Syntax, values: Value<'a>) -> Self {
        Self { has_tags: true, is_view: true, ..Self::text(syntax, values) }
    }

    /// The values of a list, each named by its place.
    pub fn by_place(vm: &Evaluator<'a>, items: &[Item<'a>]) -> Value<'a> {
        let named = |(place, item): (usize, &Item<'a>)| (vm.intern(&place.to_string()), item.value);
        vm.object(&items.iter().enumerate().map(named).collect::<Vec<_>>())
    }

    pub fn show(
        self,
        vm: &mut Evaluator<'a>,
        message: Value<'a>,
        language: Option<&str>,
    ) -> Value<'a> {
        let Some(syntax) = self.syntax else { return message };
        vm.map_pieces(message, &mut |vm, whole| {
            for (bit, new) in vm.new_texts(whole.taint) {
                vm.note(if message::may_be_syntax(new) { bit } else { 0 }, UseKind::Inspected);
            }
            let parts = message::parse(syntax, whole.text, self.has_tags);
            Message { format: self, whole, language, count: Value::State }
                .show(vm, &mut parts.iter())
        })
    }

    pub(super) fn show_default(
        self,
        vm: &mut Evaluator<'a>,
        default: Value<'a>,
        language: Option<&str>,
    ) -> Value<'a> {
        self.content.unwrap_or_else(|| self.show(vm, default, language))
    }
}

#[derive(Clone, Copy)]
struct Message<'l, 'a> {
    format: Format<'a>,
    whole: &'a Piece<'a>,
    language: Option<&'l str>,
    /// What `#` shows.
    count: Value<'a>,
}

impl<'a> Message<'_, 'a> {
    /// The parts up to the end of the message, or of the tag that they are in.
    fn show(self, vm: &mut Evaluator<'a>, parts: &mut Iter<Part>) -> Value<'a> {
        let mut shown = Vec::new();
        while let Some(part) = parts.next().filter(|part| **part != Part::Close) {
            shown.push(vm.nested(|vm| match part {
                Part::Text(range, syntax) => {
                    vm.part(self.whole, range.clone(), Form::Message(*syntax))
                }
                Part::Value(Some(name)) => self.value(vm, name).unwrap_or(Value::State),
                Part::Value(None) | Part::Close => Value::State,
                Part::Count => self.count,
                Part::Choice(choice) => self.choose(vm, choice),
                Part::Open(name) => {
                    let content = self.show(vm, parts);
                    self.wrap(vm, name, content)
                }
            }));
        }
        match shown[..] {
            [only] => only,
            _ if self.format.is_view => vm.list(shown),
            _ => vm.concat(shown),
        }
    }

    fn value(self, vm: &mut Evaluator<'a>, name: &str) -> Option<Value<'a>> {
        vm.get(self.format.values, vm.intern(name))
    }

    fn choose(self, vm: &mut Evaluator<'a>, choice: &Choice) -> Value<'a> {
        let labels: Vec<_> = choice.forms.iter().map(|(label, _)| label.as_str()).collect();
        let or_other =
            |label: &str| if labels.contains(&label) { label } else { "other" }.to_owned();
        let mut is_one_alone = false;
        let picked = match &choice.by {
            Selector::Equal(name) => {
                let value = self.value(vm, name).unwrap_or(Value::State);
                vm.note_sink(value, Sink::Lookup);
                vm.known(value).map(|label| vec![or_other(label)])
            }
            Selector::Cardinal(name) | Selector::Ordinal(name) => {
                let is_ordinal = matches!(choice.by, Selector::Ordinal(_));
                let value = self.value(vm, name).unwrap_or(Value::State);
                let count = Count::new(vm, value, self.language);
                is_one_alone = count.is_one_alone() && !is_ordinal;
                count.number.map(|number| match format!("={number}") {
                    exact if labels.contains(&&*exact) => vec![exact],
                    _ => count.forms(is_ordinal).iter().map(|form| or_other(form)).collect(),
                })
            }
            Selector::Unknown => {
                for (field, _) in vm.fields(self.format.values).known {
                    vm.note_count(field.value);
                }
                None
            }
        };
        let mut shown = Vec::new();
        for (label, parts) in &choice.forms {
            if picked.as_ref().is_none_or(|picked| picked.contains(label)) {
                let count =
                    if is_one_alone && label == "one" { vm.computed("1", 0) } else { Value::State };
                shown.push(Self { count, ..self }.show(vm, &mut parts.iter()));
            }
        }
        vm.either(shown)
    }

    /// `content` in what the caller gives for the tag `name`.
    fn wrap(self, vm: &mut Evaluator<'a>, name: &str, content: Value<'a>) -> Value<'a> {
        let props = vm.object(&[(CHILDREN, content)]);
        let tags = self.format.tags.unwrap_or(self.format.values);
        match vm.get(tags, vm.intern(name)).map(|tag| vm.force(tag)) {
            Some(Value::Node(node)) => {
                vm.node(node.name, node.component, vm.merged(&[node.props, props]))
            }
            Some(function) if function.is_function() => vm.call(function, &[content]),
            _ => vm.node("", Some(Value::UNKNOWN), props),
        }
    }
}
