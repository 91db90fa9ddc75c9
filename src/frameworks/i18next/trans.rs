//! react-i18next's `Trans`, whose children are its default, the tags of its message, and its key
//! where it has no other.

use super::{LIBRARY, Translator, option, syntax};
use crate::eval::{Evaluator, Value};
use crate::frameworks::catalogs::{Format, Id, IdPart, Setup};
use crate::ir::{CHILDREN, Element, Expr, Kind, Tag};
use crate::text::message::Syntax;

/// The tags that a message may hold without being given a component for them.
const BASIC_TAGS: [&str; 4] = ["br", "strong", "i", "p"];

pub(super) fn show<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let [key, defaults, children, t, values, components, more] =
        ["i18nKey", "defaults", CHILDREN, "t", "values", "components", "tOptions"]
            .map(|name| option(vm, props, name));
    let options = vm.merged(&[more, values, props]);
    let tags = [basic_tags(vm), by_place(vm, children), by_place(vm, components)];
    let values = vm.merged(&[Value::State, options]);
    let setup = Setup::of(vm, &LIBRARY);
    let mut format = Format::rich(syntax(vm, setup, Syntax::I18nextWithEntities), values);
    format.tags = Some(vm.merged(&tags));
    let default = match defaults {
        Value::Null if !matches!(children, Value::Null) => {
            format.content = Some(without_objects(vm, children));
            children
        }
        defaults => defaults,
    };
    let key = match (key, defaults) {
        (Value::Null, Value::Null) => LIBRARY.key_here(vm).unwrap_or(children),
        (Value::Null, defaults) => defaults,
        (key, _) => super::selected(vm, key),
    };
    let [namespaces, prefix] = ["ns", "keyPrefix"].map(|name| vm.member(t, name));
    Translator { namespaces, prefix }.translate(vm, key, default, options, format)
}

fn basic_tags<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    let tag = |name| {
        (
            name,
            vm.native(move |vm, content| {
                vm.node(name, None, vm.object(&[(CHILDREN, content.at(0))]))
            }),
        )
    };
    vm.object(&BASIC_TAGS.map(tag))
}

/// `<1>` in a message is the second of a list.
fn by_place<'a>(vm: &mut Evaluator<'a>, tags: Value<'a>) -> Value<'a> {
    match tags {
        Value::List(items) => Format::by_place(vm, items),
        Value::Node(_) => Format::by_place(vm, &[tags.once()]),
        _ => tags,
    }
}

/// A child such as `{{ name }}` is a placeholder.
fn without_objects<'a>(vm: &mut Evaluator<'a>, children: Value<'a>) -> Value<'a> {
    let Value::List(items) = children else { return children };
    let shown = items.iter().map(|item| {
        if let Value::Object(_) = vm.force(item.value) { Value::State } else { item.value }
    });
    let shown: Vec<_> = shown.collect();
    vm.list(shown)
}

/// The key that a `Trans` makes of its children.
pub(super) fn id_of(expr: &Expr) -> Option<Id<'_>> {
    (expr.component() == Some("Trans") && expr.prop("i18nKey").is_none()).then_some(())?;
    let mut parts = Vec::new();
    spell(expr.prop("defaults").or_else(|| expr.prop(CHILDREN))?, &mut parts)?;
    Some(Id::new(parts))
}

fn spell<'m>(children: &'m Expr, parts: &mut Vec<IdPart<'m>>) -> Option<()> {
    for (place, child) in children.contents().enumerate() {
        match &child.kind {
            Kind::Text(literal) => parts.push(IdPart::Written(literal)),
            Kind::Object(fields) => {
                parts.push(IdPart::Fixed(format!("{{{{{}}}}}", fields.first()?.name()?)))
            }
            Kind::Element(element) => {
                let content = child.prop(CHILDREN);
                let basic = basic_name(element, content);
                let name = basic.map_or_else(|| place.to_string(), str::to_owned);
                if basic.is_some() && content.is_none() {
                    parts.push(IdPart::Fixed(format!("<{name}/>")));
                    continue;
                }
                parts.push(IdPart::Fixed(format!("<{name}>")));
                content.map_or(Some(()), |content| spell(content, parts))?;
                parts.push(IdPart::Fixed(format!("</{name}>")));
            }
            _ => return None,
        }
    }
    Some(())
}

/// A basic tag keeps its name if it has no props, and only text inside.
fn basic_name<'m>(element: &'m Element, content: Option<&Expr>) -> Option<&'m str> {
    let Tag::Html(name) = &element.tag else { return None };
    let is_plain = element.props.len()
        == usize::from(content.is_some_and(|content| content.as_text().is_some()));
    (is_plain && BASIC_TAGS.contains(&&**name)).then_some(name)
}
