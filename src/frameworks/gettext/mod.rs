//! gettext, where a text is the id of its translations: in server templates, and in Phoenix.

mod phoenix;

use super::catalogs::{Count, Id, IdPart};
use crate::eval::{Evaluator, Value};
use crate::ir::{Expr, Kind};

pub(super) use phoenix::InPhoenix;

/// Without a translation, a count of 1 picks the id and any other its plural.
pub(super) fn default<'a>(vm: &mut Evaluator<'a>, id: Value<'a>, options: Value<'a>) -> Value<'a> {
    let [plural, count] = ["plural", "count"].map(|name| vm.path(options, &[name]));
    match (plural, Count::new(vm, count, None).number) {
        (Value::Null, _) | (_, Some(1)) => id,
        (_, Some(_)) => plural,
        (_, None) => vm.either([id, plural]),
    }
}

/// The ids of a call, whose `argument` finds its `id`, its `plural` and its `context`.
pub(super) fn ids<'m>(argument: impl Fn(&str) -> Option<&'m Expr>) -> Vec<Id<'m>> {
    let context = argument("context").and_then(Expr::as_text).map(|context| &*context.value);
    let id = |name, is_plural| Some(Id { context, is_plural, ..Id::new(parts(argument(name)?)?) });
    id("id", false).into_iter().chain(id("plural", true)).collect()
}

fn parts<'m>(id: &'m Expr) -> Option<Vec<IdPart<'m>>> {
    let parts = if let Kind::Template(parts) = &id.kind { parts } else { std::slice::from_ref(id) };
    let part = |part: &'m Expr| match &part.kind {
        Kind::Text(literal) => Some(IdPart::Written(literal)),
        Kind::Fixed(text) => Some(IdPart::Fixed(text.to_string())),
        _ => None,
    };
    parts.iter().map(part).collect()
}
