//! A document's headings.

use crate::eval::{Evaluator, Value, World};
use crate::ir::{CHILDREN, Expr, FileId, Kind, Literal, Tag};
use crate::lower::markdown::HEADING;

pub(super) struct Heading<'a> {
    pub level: u8,
    /// Whether its anchor is written beside it.
    pub has_id: bool,
    /// Its texts, with those of its spans of code.
    pub texts: Vec<&'a Literal>,
}

impl<'a> Heading<'a> {
    /// Its text without marks, as a menu shows it.
    pub fn value(&self, vm: &mut Evaluator<'a>) -> Value<'a> {
        let part = |text: &&'a Literal| match text.key.as_deref() {
            Some("data-code" | "dataCode") => vm.computed(&text.value, 0),
            _ => Value::Text(vm.literal(text)),
        };
        let parts: Vec<_> = self.texts.iter().map(part).collect();
        vm.concat(parts)
    }

    pub fn holds(&self, literal: &Literal) -> bool {
        self.texts.iter().any(|text| text.site == literal.site)
    }
}

/// The headings that Markdown's marks make in `document`, in order.
pub(super) fn headings(world: World, document: FileId) -> Vec<Heading> {
    let mut found = Vec::new();
    world.module(document).into_iter().for_each(|module| {
        module.walk(&mut |expr| found.extend(heading(expr)));
    });
    found
}

/// The text of a document's `h1`.
pub(super) fn title<'a>(vm: &mut Evaluator<'a>, document: FileId) -> Value<'a> {
    let first = headings(vm.world, document).into_iter().find(|heading| heading.level == 1);
    first.map_or(Value::Null, |heading| heading.value(vm))
}

fn heading(expr: &Expr) -> Option<Heading<'_>> {
    let Kind::Element(element) = &expr.kind else { return None };
    let Tag::Html(tag) = &element.tag else { return None };
    let level = tag.strip_prefix('h')?.parse().ok()?;
    let content = prop(expr, CHILDREN).filter(|content| {
        matches!(&content.kind, Kind::Element(inner)
            if matches!(&inner.tag, Tag::Named(name) if &**name == HEADING))
    })?;
    let mut texts = Vec::new();
    add_texts(prop(content, CHILDREN)?, &mut texts);
    Some(Heading { level, has_id: prop(expr, "id").is_some(), texts })
}

fn add_texts<'a>(expr: &'a Expr, texts: &mut Vec<&'a Literal>) {
    match &expr.kind {
        Kind::Text(text) => texts.push(text),
        Kind::List(parts) => parts.iter().for_each(|part| add_texts(part, texts)),
        _ => {
            let inside = [CHILDREN, "data-code", "dataCode"].into_iter();
            inside.filter_map(|name| prop(expr, name)).for_each(|part| add_texts(part, texts));
        }
    }
}

fn prop<'a>(element: &'a Expr, name: &str) -> Option<&'a Expr> {
    element.properties().iter().find(|prop| prop.name() == Some(name)).map(|prop| prop.value())
}
