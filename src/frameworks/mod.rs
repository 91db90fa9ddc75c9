//! What copyback knows of frameworks and libraries: a file and a line of the table for each.

mod catalogs;
mod content;
mod i18n;
mod names;
mod pages;
mod react;
mod router;
mod site;
mod stores;
mod table;
mod vue;

use crate::eval::Framework;
use crate::project::Conventions;

/// Of two that answer one question, the earlier wins.
pub(crate) const ALL: &[&dyn Framework] = &[
    // Translation.
    &i18n::Translation,
    // Routers.
    &router::Routers,
    // Views, state and kits.
    &react::React,
    &vue::Vue,
    &stores::Stores,
    &table::TanStackTable,
    // Content and site generators.
    &content::Docusaurus,
    &content::VitePress,
    &content::VuePress,
    &content::Starlight,
    &content::AstroContent,
    &content::NuxtContent,
    &content::Mdsvex,
    &content::Content,
    &site::Sites,
    // Servers and their templates.

    // What is left when no framework claims a name or a page.
    &names::Names,
    &pages::Pages,
    &content::Renderers,
    &content::Documents,
];

/// The same table, as a project needs it.
pub(crate) fn conventions() -> Vec<&'static dyn Conventions> {
    ALL.iter().map(|framework| *framework as &dyn Conventions).collect()
}
