//! The attributes that hold words for people, such as `placeholder` and `alt`.

use super::value::Value;
use super::{Element, Evaluator, Shape, View};
use crate::ground::Assumption;
use crate::text::Dialect;

/// The props in which a package's component may take an attribute for one of its elements.
fn props_for(attribute: &str) -> &'static [&'static str] {
    match attribute {
        "placeholder" => &[
            "placeholder",
            "searchPlaceholder",
            "filterPlaceholder",
            "startPlaceholder",
            "endPlaceholder",
        ],
        "aria-label" => &["aria-label", "ariaLabel", "label", "title"],
        "title" => &["title", "tooltip"],
        "alt" => &["alt"],
        _ => &["value"],
    }
}

/// Props that hold the attributes of a component's inner element.
const INNER_PROPS: [&[&str]; 6] = [
    &[],
    &["inputProps"],
    &["InputProps"],
    &["imgProps"],
    &["slotProps", "input"],
    &["slotProps", "htmlInput"],
];

impl<'a> Evaluator<'a> {
    /// The words in an element's attribute, as a view. Only a button shows its `value`.
    pub fn attribute_text(
        &mut self,
        view: &'a View<'a>,
        element: &'a Element<'a>,
        name: &'static str,
    ) -> &'a View<'a> {
        let is_button =
            |kind: &String| matches!(&*kind.to_ascii_lowercase(), "submit" | "button" | "reset");
        let is_copy = name != "value"
            || (element.tag == "input"
                && self.attribute(view, element, "type").iter().any(is_button));
        let mut values = Vec::new();
        if is_copy {
            let is_camel = view.dialect() == Some(Dialect::Vue)
                || self.fields(element.props).has(in_camel_case(name));
            values.push(
                self.member(element.props, if is_camel { in_camel_case(name) } else { name }),
            );
            values.extend(self.passed_down(view, in_camel_case(name)));
        }
        let text = self.either(values);
        self.text_view(text, Some(&element.content))
    }

    /// What the package's component of `view` is given for that attribute, if anything.
    pub fn attribute_of_opaque(
        &mut self,
        view: &'a View<'a>,
        name: &'static str,
    ) -> Option<&'a View<'a>> {
        let props = view.node.get()?.props;
        let mut values = Vec::new();
        for holder in INNER_PROPS {
            let holder = self.path(props, holder);
            let fields = self.fields(holder).known.into_iter().map(|(field, _)| field);
            values.extend(
                fields
                    .filter(|field| props_for(name).contains(&field.name))
                    .map(|field| field.value),
            );
        }
        values.extend(self.passed_down(view, in_camel_case(name)));
        let text = self.either(values);
        (!matches!(text, Value::Null))
            .then(|| self.text_view(self.assume(Assumption::ShowsCaption, text), Some(view)))
    }

    /// What Vue hands to the root of each component around `view`, unless it is a declared prop.
    fn passed_down(&mut self, view: &'a View<'a>, prop: &'static str) -> Vec<Value<'a>> {
        let is_component =
            |view: &&View| !matches!(view.opened(), Some(Shape::Element(_) | Shape::Opaque(_)));
        let around =
            view.outward().skip(1).take_while(is_component).filter_map(|view| view.node.get());
        around
            .filter(|node| node.dialect == Dialect::Vue)
            .filter_map(|node| self.get(node.props, prop))
            .collect()
    }
}

/// As Vue spells every prop.
fn in_camel_case(attribute: &'static str) -> &'static str {
    if attribute == "aria-label" { "ariaLabel" } else { attribute }
}
