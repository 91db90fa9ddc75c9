//! What copyback knows of frameworks and libraries: a file and a line of the table for each.

mod angular;
mod astro;
mod bundler;
mod catalogs;
mod content;
mod docusaurus_translate;
mod gatsby;
mod gettext;
mod head;
mod i18next;
mod kits;
mod lingui;
mod messages;
mod next;
mod next_intl;
mod nuxt;
mod paraglide;
mod phoenix;
mod queries;
mod react;
mod react_intl;
mod react_router;
mod routing;
mod rxjs;
mod solid;
mod stores;
mod styling;
mod svelte;
mod svelte_i18n;
mod sveltekit;
mod table;
mod tanstack_router;
mod templates;
mod tolgee;
mod utilities;
mod vue;
mod vue_i18n;
mod vue_router;

use crate::eval::Framework;
use crate::project::Conventions;

/// Of two that answer one question, the earlier wins.
pub(crate) const ALL: &[&dyn Framework] = &[
    // Translation.
    &i18next::I18next,
    &next_intl::NextIntl,
    &react_intl::ReactIntl,
    &lingui::Lingui,
    &tolgee::Tolgee,
    &vue_i18n::VueI18n,
    &svelte_i18n::SvelteI18n,
    &paraglide::Paraglide,
    &docusaurus_translate::Translate,
    &angular::NgxTranslate,
    &angular::Transloco,
    &gettext::InPhoenix,
    // Routers.
    &next::Next,
    &nuxt::Nuxt,
    &sveltekit::SvelteKit,
    &astro::Astro,
    &gatsby::Gatsby,
    &react_router::Remix,
    &react_router::ReactRouter,
    &tanstack_router::TanStackRouter,
    &vue_router::VueRouter,
    &angular::Angular,
    &head::HeadManagers,
    // Views, state and kits.
    &react::React,
    &vue::Vue,
    &svelte::Svelte,
    &solid::Solid,
    &stores::Zustand,
    &stores::Jotai,
    &stores::Pinia,
    &stores::Central,
    &rxjs::RxJs,
    &queries::Queries,
    &styling::Classes,
    &styling::Motion,
    &styling::Styled,
    &messages::Toasts,
    &messages::Validation,
    &utilities::Utilities,
    &kits::Kits,
    &table::TanStackTable,
    // Content and site generators.
    &content::Docusaurus,
    &content::VitePress,
    &content::VuePress,
    &content::Starlight,
    &content::AstroContent,
    &content::NuxtContent,
    &content::Mdsvex,
    &content::ContentCollections,
    &content::Feeds,
    &content::Globs,
    &content::Disk,
    &content::StaticFiles,
    &content::MockServers,
    // Servers and their templates.
    &phoenix::Phoenix,
    &templates::Templates,
    // What is left when no framework claims a name or a page.
    &bundler::Bundler,
    &content::Renderers,
    &content::Documents,
];

/// The same table, as a project needs it.
pub(crate) fn conventions() -> Vec<&'static dyn Conventions> {
    ALL.iter().map(|framework| *framework as &dyn Conventions).collect()
}

/// The keys of a table.
const fn first_column<T, const N: usize>(table: &[(&'static str, T); N]) -> [&'static str; N] {
    let (mut keys, mut row) = ([""; N], 0);
    while row < N {
        keys[row] = table[row].0;
        row += 1;
    }
    keys
}
