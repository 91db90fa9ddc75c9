//! Site generators, and the libraries that read and render content files.

mod astro;
mod config;
mod documents;
mod docusaurus;
mod mdsvex;
mod nuxt;
mod old;
mod renderers;
mod starlight;
mod vitepress;
mod vuepress;

pub(super) use astro::AstroContent;
pub(super) use documents::{Documents, markdown_page};
pub(super) use docusaurus::Docusaurus;
pub(super) use mdsvex::Mdsvex;
pub(super) use nuxt::NuxtContent;
pub(super) use old::*;
pub(super) use renderers::Renderers;
pub(super) use starlight::Starlight;
pub(super) use vitepress::VitePress;
pub(super) use vuepress::VuePress;
