//! Copy that is no text of an element: an attribute, the page's title, or a `meta` element's content.

use super::align::{Arrival, Target};
use super::trail::Trail;
use crate::eval::{Evaluator, Mount, Root};
use crate::request;

/// In place of an arrival at an element or a package's component, one at its attribute `name`.
pub(super) fn arrival_at<'a>(
    evaluator: &mut Evaluator<'a>,
    arrival: Arrival<'a>,
    name: &'static str,
) -> Option<Arrival<'a>> {
    let text = match arrival.target {
        Target::Element(element) => evaluator.attribute_text(arrival.view, element, name),
        Target::Component => evaluator.attribute_of_opaque(arrival.view, name)?,
        Target::Opaque | Target::Unknown => return Some(arrival),
        Target::Run { .. } | Target::Text(_) => return None,
    };
    Some(Arrival { target: Target::Text(text), ..arrival })
}

/// The places in `roots` that may give the head what `target` names, each with its root's mount.
pub(super) fn arrivals_in_head<'a>(
    evaluator: &mut Evaluator<'a>,
    roots: &[Root<'a>],
    target: request::Target,
) -> Vec<(Arrival<'a>, Mount)> {
    let meta = if let request::Target::Meta(key) = target { Some(key) } else { None };
    let heads: Vec<_> =
        roots.iter().map(|root| (evaluator.head(root.view, meta), root.mount)).collect();
    // An app replaces the title of the document that it is mounted in, and adds to its `meta`.
    let mut apps = heads.iter().filter(|(_, mount)| *mount == Mount::App).peekable();
    let is_replaced =
        meta.is_none() && apps.peek().is_some() && apps.all(|(head, _)| head.is_final);
    let mut arrivals = Vec::new();
    for (head, mount) in
        heads.iter().filter(|(_, mount)| !(is_replaced && *mount == Mount::Document))
    {
        for &view in &head.texts {
            let arrival =
                Arrival { view, target: Target::Text(view), trail: Trail::default(), is_own: true };
            arrivals.push((arrival, *mount));
        }
    }
    arrivals
}
