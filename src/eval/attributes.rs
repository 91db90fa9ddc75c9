//! The attributes that an element may have on the page.

use super::string::WILD;
use super::value::{Node, Times, Value};
use super::{Element, Evaluator, Shape, View, components};
use crate::lower::Language;
use crate::text::Dialect;

/// Starts the name of a class from a CSS module, which the bundler puts among other letters.
pub(crate) const SCOPED: char = '\u{1}';

#[derive(Clone, Copy)]
pub(crate) struct Classes<'a> {
    pub certain: &'a [&'a str],
    /// The certain ones too. Each is a spelling.
    pub possible: &'a [&'a str],
}

impl<'a> Evaluator<'a> {
    /// The spellings of an attribute. A missing one is empty.
    pub fn attribute(
        &mut self,
        view: &'a View<'a>,
        element: &'a Element<'a>,
        name: &'static str,
    ) -> Vec<String> {
        let values = self.attribute_values(view, element, name);
        let value = self.either(values);
        self.spellings(value)
    }

    /// The same for `id`, which is asked of every element.
    pub fn ids(&mut self, view: &'a View<'a>, element: &'a Element<'a>) -> &'a [&'a str] {
        element.ids.get_or_init(|| {
            let ids: Vec<_> =
                self.attribute(view, element, "id").iter().map(|id| self.intern(id)).collect();
            self.slice(&ids)
        })
    }

    /// What the element says, and what the components that it is the root of pass down to it.
    fn attribute_values(
        &mut self,
        view: &'a View<'a>,
        element: &'a Element<'a>,
        name: &'static str,
    ) -> Vec<Value<'a>> {
        let mut values = vec![self.member(element.props, name)];
        let around = view
            .outward()
            .skip(1)
            .take_while(|view| !matches!(view.opened(), Some(Shape::Element(_))));
        for (node, shape) in around.filter_map(|view| view.node.get().zip(view.opened())) {
            // A package's component may hand its own attributes to its child.
            let takes_child =
                matches!(shape, Shape::Opaque(_)) && components::clones_child(self, node);
            if takes_child || (node.dialect == Dialect::Vue && !matches!(shape, Shape::Opaque(_))) {
                let value =
                    if takes_child { Value::UNKNOWN } else { self.member(node.props, name) };
                values.push(self.either([value, Value::Null]));
            }
        }
        // Site generators decorate what Markdown makes.
        let is_markdown = |node: &Node| {
            matches!(self.world.project.language(node.site.file), Language::Markdown { .. })
        };
        values.extend(view.node.get().is_some_and(is_markdown).then_some(Value::UNKNOWN));
        values
    }

    pub fn classes(&mut self, view: &'a View<'a>, element: &'a Element<'a>) -> Classes<'a> {
        element.classes.get().unwrap_or_else(|| {
            let mut found = Vec::new();
            let values = [
                self.attribute_values(view, element, "class"),
                vec![self.member(element.props, "className")],
            ]
            .concat();
            values.into_iter().for_each(|value| self.add_classes(value, true, &mut found));
            let certain: Vec<_> = found
                .iter()
                .filter(|(_, is_certain)| *is_certain)
                .map(|(class, _)| *class)
                .collect();
            let possible: Vec<_> = found.iter().map(|(class, _)| *class).collect();
            let classes =
                Classes { certain: self.slice(&certain), possible: self.slice(&possible) };
            element.classes.set(Some(classes));
            classes
        })
    }

    pub(super) fn add_classes(
        &mut self,
        value: Value<'a>,
        is_certain: bool,
        found: &mut Vec<(&'a str, bool)>,
    ) {
        let is_certain = is_certain && self.options(value).len() == 1;
        self.each(value, |this, option| {
            match option {
                Value::Text(piece) => found.extend(
                    piece
                        .text
                        .split_ascii_whitespace()
                        .map(|class| (class, is_certain && !class.contains(SCOPED))),
                ),
                Value::List(items) => items.iter().for_each(|item| {
                    this.add_classes(item.value, is_certain && item.times == Times::Once, found)
                }),
                Value::Object(_) => {
                    let fields = this.fields(option);
                    found.extend(fields.others.first().map(|_| ("\0", false)));
                    for (field, _) in fields.known {
                        if this.truth(field.value) != Some(false) {
                            found.extend(
                                field.name.split_ascii_whitespace().map(|class| (class, false)),
                            );
                        }
                    }
                }
                Value::Null | Value::Bool(_) => {}
                _ => {
                    let spellings = this.spellings(option);
                    for class in
                        spellings.iter().flat_map(|spelling| spelling.split_ascii_whitespace())
                    {
                        let is_certain =
                            is_certain && spellings.len() == 1 && !class.contains([WILD, SCOPED]);
                        found.push((this.intern(class), is_certain));
                        // An unknown part may hold whole classes too.
                        if class.starts_with(WILD) || class.ends_with(WILD) {
                            found.extend([
                                ("\0", false),
                                (this.intern(class.trim_matches(WILD)), false),
                            ]);
                        }
                    }
                }
            }
            Value::Null
        });
    }
}
