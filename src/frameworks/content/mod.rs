//! Site generators, and the libraries that read and render content files.

mod anchors;
mod astro;
mod collection;
mod config;
mod content_collections;
mod disk;
mod documents;
mod docusaurus;
mod glob;
mod mdsvex;
mod nuxt;
mod outline;
mod paths;
mod renderers;
mod schema;
mod served;
mod starlight;
mod theme;
mod vitepress;
mod vuepress;

pub(super) use astro::AstroContent;
pub(super) use content_collections::ContentCollections;
pub(super) use disk::Disk;
pub(super) use documents::{Documents, markdown_page};
pub(super) use docusaurus::Docusaurus;
pub(super) use glob::Globs;
pub(super) use mdsvex::Mdsvex;
pub(super) use nuxt::NuxtContent;
pub(super) use renderers::Renderers;
pub(super) use served::{MockServers, StaticFiles};
pub(super) use starlight::Starlight;
pub(super) use vitepress::VitePress;
pub(super) use vuepress::VuePress;
