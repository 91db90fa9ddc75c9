//! The guards for changes that have no origin, such as a fallback's.

use std::path::Path;

use super::{FileChange, Verified};
use crate::ir::FileId;
use crate::lower::{Language, lower, syntax_errors};
use crate::project::{is_generated, list};
use crate::refusal::{Code, Refusal, quoted};
use crate::request::added_control;
use crate::scaffolding;
use crate::text::squash;

/// Admits changes to source files inside the root that are not generated, still parse, hold each
/// of `new_texts` and add no scaffolding.
pub(crate) fn admit(
    root: &Path,
    changes: Vec<FileChange>,
    new_texts: &[&str],
) -> Result<Verified, Refusal> {
    let sources = list(root);
    let mut held = Vec::new();
    for change in &changes {
        let source = sources.iter().find(|(path, _)| **path == change.path);
        let Some(&(_, language)) = source else {
            return Err(Refusal::new(
                Code::Unwritable,
                format!("{} is not a source file that holds copy", change.path),
            ));
        };
        held.extend([squash(&change.after), check(change, language)?]);
    }
    match new_texts
        .iter()
        .map(|text| squash(text))
        .find(|text| !held.iter().any(|held| held.contains(text)))
    {
        Some(missing) => Err(Refusal::new(
            Code::Unverified,
            format!("the edited files do not hold the new text {}", quoted(&missing)),
        )),
        None => Ok(Verified::new(changes)),
    }
}

/// The texts of the changed file as a page would show them, if it passes.
fn check(
    FileChange { path, before, after }: &FileChange,
    language: Language,
) -> Result<String, Refusal> {
    if is_generated(before) {
        return Err(Refusal::new(Code::Generated, format!("{path} is generated")));
    }
    if let Some(char) = added_control(before, after) {
        let reason =
            format!("the edit puts the control character U+{:04X} into {path}", char as u32);
        return Err(Refusal::new(Code::Unverified, reason));
    }
    let count = |text: &str| text.lines().filter_map(scaffolding::mark_in).count();
    if count(after) > count(before) {
        let added = after
            .lines()
            .filter(|line| !before.contains(line))
            .find_map(scaffolding::mark_in)
            .unwrap_or_default();
        return Err(Refusal::new(
            Code::Scaffolding,
            format!("the edit puts {} into {path}", quoted(added)),
        ));
    }
    let parse = |text: &str| {
        lower(language, FileId::default(), text)
            .map(|module| (module.errors.len() + syntax_errors(language, text), module))
    };
    let (errors, module) = parse(after).map_err(|cause| {
        Refusal::new(Code::Unverified, format!("{path} does not parse: {cause}"))
    })?;
    if parse(before).is_ok_and(|(before, _)| errors > before) {
        return Err(Refusal::new(
            Code::Unverified,
            format!("{path} does not parse after the edit"),
        ));
    }
    let mut literals = Vec::new();
    module.each_literal(&mut |literal| literals.push(literal));
    literals.sort_by_key(|literal| literal.site);
    Ok(squash(&literals.iter().map(|literal| &*literal.value).collect::<String>()))
}
