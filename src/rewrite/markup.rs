//! Rule 21 for text between tags, which a program can only get hold of through the page.

use super::couple::Subject;
use crate::eval::World;
use crate::ir::{Kind, Site};
use crate::lower::Language;
use crate::refusal::{Code, Refusal, quoted};
use crate::text::{Dialect, squash};

/// Refuses a text that a form submits, or that a script spells out for the same element.
pub(super) fn audit(world: World, (change, way): Subject) -> Result<(), Refusal> {
    let (project, literal) = (world.project, change.literal);
    let Some((name, tag)) = way.tags().next() else { return Ok(()) };
    let refuse = |why: &str, site: Site| {
        let reason = format!("{} cannot change alone: {why}", quoted(&literal.value));
        Err(Refusal::new(Code::Coupled, reason)
            .at([literal.site, site].map(|site| project.place(site))))
    };
    if name == "option" && !["value", "..."].iter().any(|word| project.source(tag).contains(word)) {
        return refuse("it is also the value that its form submits", tag);
    }
    match script_with(world, tag, &squash(&literal.value)) {
        Some(site) => refuse("a script sets or compares the same text in that element", site),
        None => Ok(()),
    }
}

/// Where a script that names the id of the HTML element at `tag` has `text` too.
fn script_with(world: World, tag: Site, text: &str) -> Option<Site> {
    let project = world.project;
    (project.language(tag.file) == Language::Markup(Dialect::Html)).then_some(())?;
    let (_, rest) = project.source(tag).split_once(" id=")?;
    let id = rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', '>']).next()?;
    let is_script =
        |file| file == tag.file || matches!(project.language(file), Language::Script(_));
    let holds_both =
        |file| project.text(file).is_ok_and(|source| source.contains(id) && source.contains(text));
    let files = project.all_holders().iter().filter(|file| is_script(**file) && holds_both(**file));
    files.filter_map(|file| world.module(*file)).find_map(|module| {
        let (mut names_it, mut same) = (false, None);
        module.walk(&mut |expr| match &expr.kind {
            Kind::Text(other) if !other.is_markup() && other.key.is_none() && squash(&other.value) == text => same = Some(other.site),
            _ if let Some(("getElementById" | "querySelector" | "$", [first])) = expr.called() => {
                names_it |= matches!(&first.kind, Kind::Text(name) if name.value.trim_start_matches('#') == id);
            }
            _ => {}
        });
        same.filter(|_| names_it)
    })
}
