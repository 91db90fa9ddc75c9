//! Rule 21 for a document's title, by which a VuePress theme sorts a sidebar that it generates.

use crate::ir::{Expr, FileId, Literal, Site};
use crate::lower::Language;
use crate::project::{Project, folder_of, folders_above, stem_of};

/// The title of a neighbouring document that `title` would pass by becoming `new`.
pub(super) fn passed_title(project: &Project, title: &Literal, new: &str) -> Option<Site> {
    let (own, file) = (unordered_title(project, title.site.file)?, title.site.file);
    let is_generated =
        |(settings, _)| project.text(settings).is_ok_and(|text| text.contains("structure"));
    let mut settings = folders_above(project.path(file))
        .flat_map(|folder| project.under(&format!("{folder}.vuepress/")));
    (own.site == title.site && settings.any(is_generated)).then_some(())?;

    let section = section_of(project.path(file));
    let neighbours = project
        .under(section)
        .filter(|(other, path)| *other != file && section_of(path) == section);
    let [old, new] = [&*title.value, new].map(str::to_lowercase);
    let is_passed =
        |other: &&Literal| (other.value.to_lowercase() < old) != (other.value.to_lowercase() < new);
    neighbours
        .filter_map(|(other, _)| unordered_title(project, other))
        .find(is_passed)
        .map(|other| other.site)
}

/// The folder in whose list the document stands. A README stands for its own folder.
fn section_of(path: &str) -> &str {
    let folder = folder_of(path);
    if stem_of(path).eq_ignore_ascii_case("readme") {
        folder_of(folder.trim_end_matches('/'))
    } else {
        folder
    }
}

fn unordered_title(project: &Project, document: FileId) -> Option<&Literal> {
    matches!(project.language(document), Language::Markdown { .. }).then_some(())?;
    let front_matter: &Expr = project.module(document).ok()?.body.first()?.expr()?;
    front_matter.field("title").filter(|_| front_matter.field("order").is_none())?.as_text()
}
