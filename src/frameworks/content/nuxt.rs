//! Nuxt Content.

use super::config::{Config, dialect};
use crate::eval::Framework;
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::{Feature, Features};

pub(crate) struct NuxtContent;

impl Conventions for NuxtContent {
    fn signs(&self) -> Signs {
        Signs { packages: &["@nuxt/content", "@nuxtjs/mdc", "docus"], ..Signs::NONE }
    }

    fn language(&self, app: App, _path: &str, declared: Language) -> Option<Language> {
        let features = Features::REMARK.and(&[Feature::Components, Feature::EmojiCodes]);
        dialect(declared, || Config::of(app, app.file("nuxt.config")).with_plugins(features))
    }
}

impl Framework for NuxtContent {}
