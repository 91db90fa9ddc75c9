//! What Docusaurus makes of a text besides showing it.

use crate::eval::{Consequence, World};
use crate::frameworks::content::outline;
use crate::frameworks::content::slugs;
use crate::ir::{Expr, Literal, Site};
use crate::text::{self, Edit, Form};

pub(super) fn consequences<'a>(
    world: World<'a>,
    literal: &'a Literal,
    new: &str,
) -> Vec<Consequence<'a>> {
    let breaks = |why: &str, site| Consequence::Breaks(why.to_owned(), site);
    let address = generated_index(world, literal)
        .filter(|_| slugs::github(&literal.value) != slugs::github(new))
        .map(|site| {
            breaks("the category's URL is made from it, unless its link has a `slug`", site)
        });
    let key = translation(world, literal)
        .map(|site| breaks("it is also the key of its translation", site));
    let note = is_escaped_title(world, literal, new).then(|| {
        let place = world.project.place(literal.site);
        Consequence::Note(format!(
            "menus will show the escapes in the heading at {place}, unless its front matter has a `title`"
        ))
    });
    [address, key, note].into_iter().flatten().collect()
}

/// The link of the category that `label` names, if it leads to a page at a URL made of that.
fn generated_index(world: World, label: &Literal) -> Option<Site> {
    let is_generated = |link: &&Expr| {
        let kind = link.field("type").and_then(Expr::as_text);
        kind.is_some_and(|kind| &*kind.value == "generated-index") && link.field("slug").is_none()
    };
    let mut found = None;
    world.module(label.site.file)?.walk(&mut |category| {
        if category.field("label").is_some_and(|own| own.site == label.site) {
            found = category.field("link").filter(is_generated).map(|link| link.site);
        }
    });
    found
}

/// A key such as `item.label.Docs`, by which a label of the settings is translated.
fn translation(world: World, label: &Literal) -> Option<Site> {
    let (project, end) = (world.project, format!(".{}", label.value));
    let app = project.app_of(label.site.file);
    let is_label = label.key.as_deref().is_none_or(|key| matches!(key, "label" | "title"));
    let is_setting = !matches!(label.form, Form::Markdown(_) | Form::Markup(_))
        && !project.path(label.site.file).contains(".md");
    let files =
        app.files("i18n/").filter(|(_, path)| is_label && is_setting && path.ends_with(".json"));
    let files = files.filter(|(file, path)| {
        !path.ends_with("code.json") && project.text(*file).is_ok_and(|text| text.contains(&end))
    });
    let mut found = None;
    for module in files.filter_map(|(file, _)| world.module(file)) {
        module.each_literal(&mut |key| {
            found = found.or(key.value.ends_with(&end).then_some(key.site))
        });
    }
    found
}

/// Whether `literal` is in a document's `h1`, whose source is its title, and needs new escapes.
fn is_escaped_title(world: World, literal: &Literal, new: &str) -> bool {
    let Ok(source) = world.project.text(literal.site.file) else { return false };
    let is_title = |heading: &outline::Heading| heading.level == 1 && heading.holds(literal);
    let edit = [Edit::new(0..literal.value.len(), new)];
    matches!(literal.form, Form::Markdown(_))
        && outline::headings(world, literal.site.file).iter().any(is_title)
        && text::encode(literal.form, source, literal.site.range(), &edit)
            .is_some_and(|edits| edits.iter().any(|edit| edit.text != new))
}
