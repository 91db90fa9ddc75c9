//! Reads a patched file again, and checks that nothing but the edited texts has changed.

use super::replacement::Patch;
use crate::eval::World;
use crate::ir::{FileId, Kind, Module, Site, TypeFact};
use crate::lower::{Language, lower};
use crate::parallel;
use crate::refusal::{Code, Refusal};

/// The IR of each patched file, if all parse as well as before and have the same tags and other texts.
pub(super) fn reread(world: World, patches: &[Patch]) -> Result<Vec<(FileId, Module)>, Refusal> {
    let project = world.project;
    let mut files = Vec::new();
    for patch in patches {
        let before = project.module(patch.file);
        let before = before.map_err(|cause| project.refuse_unreadable(patch.file, cause))?;
        files.push((patch, project.language(patch.file), before));
    }
    let mut read = parallel::each(&files, 2, |&(patch, language, before), read| {
        read.push((patch, reread_one(patch, language, before)));
    });
    read.sort_unstable_by_key(|(patch, _)| patch.file);
    let judge = |(patch, after): (&Patch, Result<_, _>)| {
        after.map(|after| (patch.file, after)).map_err(|why| {
            let reason = format!("with the new text, {} {why}", project.path(patch.file));
            Refusal::new(Code::Unverified, reason)
                .at(patch.values.iter().map(|(site, _)| project.place(*site)))
        })
    };
    read.into_iter().map(judge).collect()
}

fn reread_one(patch: &Patch, language: Language, before: &Module) -> Result<Module, &'static str> {
    let after = lower(language, patch.file, &patch.after).ok();
    let after = after.filter(|after| after.errors.len() <= before.errors.len());
    let after = after.ok_or("would not parse")?;
    let is_same = outline(before, &patch.values) == outline(&after, &[]);
    is_same.then_some(after).ok_or("would show something else")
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
