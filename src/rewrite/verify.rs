//! Reads a patched file again, and checks that nothing but the edited texts has changed.

use super::replacement::Patch;
use crate::eval::World;
use crate::ir::{Kind, Module, Site, TypeFact};
use crate::lower::lower;
use crate::refusal::{Code, Refusal};

/// The patched file's IR, if it parses as well as before and has the same tags and other texts.
pub(super) fn reread(world: World, patch: &Patch) -> Result<Module, Refusal> {
    let project = world.project;
    let refuse = |why: &str| {
        let reason = format!("with the new text, {} {why}", project.path(patch.file));
        Refusal::new(Code::Unverified, reason)
            .at(patch.values.iter().map(|(site, _)| project.place(*site)))
    };
    let before =
        project.module(patch.file).map_err(|cause| project.refuse_unreadable(patch.file, cause))?;
    let after = lower(project.language(patch.file), patch.file, &patch.after);
    let after = after.ok().filter(|after| after.errors.len() <= before.errors.len());
    let after = after.ok_or_else(|| refuse("would not parse"))?;
    if outline(before, &patch.values) == outline(&after, &[]) {
        Ok(after)
    } else {
        Err(refuse("would show something else"))
    }
}

/// The module's tags and texts in order, without spaces, once `values` have replaced their code.
fn outline(module: &Module, values: &[(Site, String)]) -> String {
    let mut marks: Vec<(Site, &str)> = Vec::new();
    module.each_literal(&mut |literal| marks.push((literal.site, &literal.value)));
    for fact in &module.types {
        if let TypeFact::Member(member) = fact {
            marks.push((member.site, &member.value));
        }
    }
    marks.retain(|(site, _)| {
        let next = values.partition_point(|(replaced, _)| replaced.start <= site.start);
        values[..next].last().is_none_or(|(replaced, _)| replaced.end < site.end)
    });
    marks.extend(values.iter().map(|(site, value)| (*site, &**value)));
    module.walk(&mut |expr| {
        // A bare address in Markdown is a link that no tag spells out.
        let is_tag = matches!(expr.kind, Kind::Element(_)) && !expr.site.range().is_empty();
        marks.extend(is_tag.then_some((Site { end: 0, ..expr.site }, "\0")))
    });
    marks.sort_unstable();
    marks.iter().flat_map(|(_, text)| text.split_ascii_whitespace()).collect()
}
