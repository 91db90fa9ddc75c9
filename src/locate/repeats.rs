//! Whether a text in markup shows at more places than the one that was edited.

use std::ptr;

use super::way::Way;
use crate::eval::{Evaluator, Shape, View};
use crate::ir::{Expr, Kind, Site, Tag, each_in_block};
use crate::lower::Language;
use crate::text::Dialect;

/// Whether the markup around the way's text is in a loop, or in a component that is used twice.
pub(super) fn is_repeated<'a>(evaluator: &mut Evaluator<'a>, way: &Way<'a>) -> bool {
    let world = evaluator.world;
    let Some(origin) = way.finding.origin() else { return false };
    let Some(module) = world
        .module(origin.file)
        .filter(|_| world.project.language(origin.file) != Language::Markup(Dialect::Html))
    else {
        return false;
    };
    let mut home = None;
    each_in_block(&module.body, &mut |expr| {
        home = home.or_else(|| tag_around(expr, origin).flatten())
    });
    // What stands inside that tag's component is not what the text is written in.
    let mut around =
        way.view.outward().skip_while(|view| view.tag().map(|(_, site)| site) != home).peekable();
    let Some(&home) = around.peek().filter(|_| home.is_some()) else { return false };
    let mut file = origin.file;
    around.any(|view| {
        let is_caller = view.tag().is_some_and(|(name, site)| {
            let is_component =
                !ptr::eq(view, home) && matches!(view.opened(), Some(Shape::Sequence(_)));
            let mut uses = 0;
            if is_component && !name.is_empty() && defines(evaluator, file, site, name) {
                world.module(site.file).into_iter().for_each(|module| {
                    module.walk(&mut |expr| uses += usize::from(is_tag(expr, name)))
                });
                file = site.file;
            }
            uses > 1
        });
        is_caller || has_twin(evaluator, view)
    })
}

/// Whether `expr` holds `site`, with the nearest tag around it.
fn tag_around(expr: &Expr, site: Site) -> Option<Option<Site>> {
    if matches!(&expr.kind, Kind::Text(literal) if literal.site == site) {
        return Some(None);
    }
    let mut found = None;
    expr.each_part(&mut |part| found = found.or_else(|| tag_around(part, site)));
    found.map(|inner| inner.or(matches!(expr.kind, Kind::Element(_)).then_some(expr.site)))
}

/// Whether the component `name`, used at `site`, may be the one whose markup is in `file`. One that
/// only wraps that markup is used beside it.
fn defines(evaluator: &Evaluator, file: crate::ir::FileId, site: Site, name: &str) -> bool {
    let is_imported = evaluator
        .world
        .module(file)
        .is_some_and(|module| module.imports.iter().any(|import| *import.local == *name));
    site.file != file || !is_imported
}

fn is_tag(expr: &Expr, name: &str) -> bool {
    let Kind::Element(element) = &expr.kind else { return false };
    matches!(&element.tag, Tag::Named(own) if **own == *name)
}

/// Whether the view is an item of a list whose neighbour comes from the same tag.
fn has_twin<'a>(evaluator: &mut Evaluator<'a>, view: &'a View<'a>) -> bool {
    match view.parent.and_then(View::opened) {
        Some(Shape::Repeat(_)) => true,
        Some(Shape::Sequence(parts)) if view.tag().is_some() => {
            let neighbours = [view.index.wrapping_sub(1), view.index + 1];
            neighbours.into_iter().filter_map(|index| parts.get(index)).any(|other| {
                evaluator.open(other);
                other.tag() == view.tag()
            })
        }
        _ => false,
    }
}
