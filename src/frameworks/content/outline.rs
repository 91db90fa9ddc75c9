//! A document's headings.

use crate::eval::{Evaluator, Value, World};
use crate::ir::{CHILDREN, Expr, FileId, Kind, Literal, Module, Site, Tag};
use crate::lower::markdown::{HEADING, code_of};

pub(super) struct Heading<'a> {
    pub level: u8,
    pub site: Site,
    /// Whether its anchor is written beside it.
    pub has_id: bool,
    pub parts: Vec<Part<'a>>,
}

pub(super) enum Part<'a> {
    Text(&'a Literal),
    /// A span of code, or the space between two marks.
    Fixed(&'a str),
}

impl<'a> Heading<'a> {
    /// Its text without marks, as a menu shows it.
    pub fn value(&self, vm: &mut Evaluator<'a>) -> Value<'a> {
        let part = |part: &Part<'a>| match *part {
            Part::Text(text) => Value::Text(vm.literal(text)),
            Part::Fixed(text) => vm.computed(text, 0),
        };
        let parts: Vec<_> = self.parts.iter().map(part).collect();
        vm.concat(parts)
    }

    pub fn holds(&self, literal: &Literal) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Text(text) if text.site == literal.site))
    }
}

/// The headings that Markdown's marks make in `document`, in order.
pub(super) fn headings(world: World, document: FileId) -> Vec<Heading> {
    world.module(document).map(headings_of).unwrap_or_default()
}

pub(super) fn headings_of(document: &Module) -> Vec<Heading<'_>> {
    let mut found = Vec::new();
    document.walk(&mut |expr| found.extend(heading(expr)));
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
    let content = expr.prop(CHILDREN).filter(|content| content.component() == Some(HEADING))?;
    let mut parts = Vec::new();
    add_parts(content.prop(CHILDREN)?, &mut parts);
    Some(Heading { level, site: expr.site, has_id: expr.prop("id").is_some(), parts })
}

fn add_parts<'a>(expr: &'a Expr, parts: &mut Vec<Part<'a>>) {
    match (&expr.kind, code_of(expr)) {
        (_, Some(code)) => parts.push(Part::Fixed(&code.value)),
        (Kind::Text(text), _) => parts.push(Part::Text(text)),
        (Kind::List(items), _) => {
            let mut previous: Option<&Expr> = None;
            for item in items {
                // The space in "`fire` *slowly*" is no text of the IR.
                let is_apart = previous.replace(item).is_some_and(|previous| {
                    [previous, item].iter().all(|mark| matches!(mark.kind, Kind::Element(_)))
                        && previous.site.end < item.site.start
                });
                parts.extend(is_apart.then_some(Part::Fixed(" ")));
                add_parts(item, parts);
            }
        }
        _ => expr.prop(CHILDREN).into_iter().for_each(|content| add_parts(content, parts)),
    }
}
