//! Components that any framework has: how a tag finds one, and the simplest that can be modelled.

use super::root::Mount;
use super::value::{Field, Node, Value};
use super::{Evaluator, Scope};
use crate::ir::{CHILDREN, DEFAULT};
use crate::text::{Dialect, camel_case, is_same_name};

impl<'a> Evaluator<'a> {
    /// The component that a tag names. Frameworks also find those that are not imported.
    pub(super) fn component(
        &mut self,
        name: &'a str,
        dialect: Dialect,
        scope: &'a Scope<'a>,
    ) -> Value<'a> {
        let mut names = name.split('.');
        let first = names.next().unwrap_or_default();
        if (dialect == Dialect::Jsx && !name.contains('-'))
            || scope.find(first).is_some()
            || name.contains('.')
        {
            let owner = self.lookup(first, scope);
            return self.path(owner, &names.collect::<Vec<_>>());
        }
        let is_named =
            |known: &str| is_same_name(known, name) && known.contains(char::is_uppercase);
        let registered = scope.find(DEFAULT).map(|(options, _)| self.member(options, "components"));
        let registered =
            registered.map(|components| self.fields(components).known).unwrap_or_default();
        let mut declared =
            registered.iter().map(|(field, _)| (field.name, field.value)).chain(scope.slots());
        (declared.find(|(known, _)| is_named(known)).map(|(_, component)| component))
            .or_else(|| {
                self.ask(scope.file, |framework, this| framework.component(this, name, scope.file))
            })
            .unwrap_or_else(|| self.foreign("", name, &[]))
    }

    pub fn create_element(&self) -> Value<'a> {
        self.native(|this, arguments| {
            let has_props = matches!(this.force(arguments.at(1)), Value::Object(_) | Value::Null);
            let children = arguments.0.get(if has_props { 2 } else { 1 }..).unwrap_or_default();
            let props = if has_props { arguments.at(1) } else { Value::Null };
            let props = if children.is_empty() {
                props
            } else {
                this.extended(props, &[(CHILDREN, this.list(children.iter().copied()))])
            };
            this.node("", Some(arguments.at(0)), props)
        })
    }

    pub fn clone_element(&mut self, element: Value<'a>, more: Value<'a>) -> Value<'a> {
        self.each(element, |this, element| {
            let Value::Node(node) = element else { return element };
            let class = this.member(node.props, "className");
            let props = this.extended(
                this.merged(&[node.props, more]),
                &[("className", this.list([class, Value::State]))],
            );
            this.place(Node { props, frame: this.frame, ..*node })
        })
    }

    /// Content that shows somewhere else, and not in its place.
    pub fn portal(&mut self, content: Value<'a>) -> Value<'a> {
        self.agenda.add_root(content, Mount::Portal);
        Value::Null
    }

    /// A component that shows its children and nothing else. What it does with other props is unknown.
    pub fn transparent(&self) -> Value<'a> {
        self.native(|this, arguments| {
            if this.is_exploring() {
                let settings = this
                    .extended(arguments.at(0), &[(CHILDREN, Value::Null), ("key", Value::Null)]);
                this.note_handed_over(&[settings], None);
            }
            this.member(arguments.at(0), CHILDREN)
        })
    }

    /// A component that is an element of this tag, with attributes of its own.
    pub fn element_like(&self, tag: &'a str) -> Value<'a> {
        self.native(move |this, arguments| {
            let (props, class) = (arguments.at(0), this.member(arguments.at(0), "class"));
            let children = this.lazy(move |this| {
                let children = this.member(props, CHILDREN);
                this.call(children, &[Value::State])
            });
            let props = this.extended(
                props,
                &[("class", this.list([class, Value::State])), (CHILDREN, children)],
            );
            match this.path(arguments.at(0), &["as"]) {
                Value::Text(asked) if tag != "a" => this.node(asked.text, None, props),
                _ => this.node(tag, None, props),
            }
        })
    }

    /// A component's slots by their own names.
    pub fn slots(&mut self, props: Value<'a>) -> Value<'a> {
        let fields = self.fields(props);
        let slot = |(field, _): &(Field<'a>, _)| {
            let name =
                if field.name == CHILDREN { Some("default") } else { field.name.strip_prefix('#') };
            name.map(|name| (name, field.value))
        };
        let open = if fields.others.is_empty() { Value::Null } else { Value::UNKNOWN };
        self.extended(open, &fields.known.iter().filter_map(slot).collect::<Vec<_>>())
    }

    /// The function with which a component calls its caller's handlers, whose props have `prefix`.
    pub fn emitter(&self, props: Value<'a>, prefix: &'static str) -> Value<'a> {
        self.native(move |this, arguments| {
            let handler = match this.known(arguments.at(0)) {
                Some(event) if event.starts_with("update:") || event == "input" => Value::UNKNOWN,
                Some(event) if prefix == "@" => {
                    this.member(props, this.intern(&camel_case(&format!("@{event}"))))
                }
                Some(event) => this.member(props, this.intern(&format!("{prefix}{event}"))),
                None => Value::UNKNOWN,
            };
            let event = [this.object(&[("detail", arguments.at(1))])];
            this.call(
                handler,
                if prefix == "@" { arguments.0.get(1..).unwrap_or_default() } else { &event },
            )
        })
    }

    /// The function that makes a component of `() => import('./Page')`.
    pub fn loader(&self) -> Value<'a> {
        self.native(|this, arguments| this.lazy(move |this| this.call(arguments.at(0), &[])))
    }
}

/// Whether a package's component makes its child take its place.
pub(super) fn clones_child<'a>(evaluator: &mut Evaluator<'a>, node: &'a Node<'a>) -> bool {
    evaluator.get(node.props, "asChild").is_some() || evaluator.facts(node).leaves
}
