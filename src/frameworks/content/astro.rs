//! Astro's Markdown and its content collections.

use super::config::{Config, dialect};
use crate::eval::Framework;
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::{Feature, Features};

pub(crate) struct AstroContent;

impl Conventions for AstroContent {
    fn signs(&self) -> Signs {
        Signs { packages: &["astro"], files: &["astro.config"], ..Signs::NONE }
    }

    fn language(&self, app: App, _path: &str, declared: Language) -> Option<Language> {
        dialect(declared, || features(&config(app)))
    }
}

impl Framework for AstroContent {}

pub(super) fn config(app: App) -> Config {
    Config::of(app, app.file("astro.config"))
}

pub(super) fn features(config: &Config) -> Features {
    let features = Features::REMARK
        .set(Feature::Addresses, config.is_on("gfm", true))
        .set(Feature::SmartPunctuation, config.is_on("smartypants", true));
    config.with_plugins(features)
}
