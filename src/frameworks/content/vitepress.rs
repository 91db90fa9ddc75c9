//! VitePress, with its default theme.

use super::config::{Config, dialect};
use crate::eval::Framework;
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::{Feature, Features};

pub(crate) struct VitePress;

impl Conventions for VitePress {
    fn signs(&self) -> Signs {
        let files = &[".vitepress/config", "docs/.vitepress/config"];
        Signs { packages: &["vitepress"], files, ..Signs::NONE }
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        let root = super::documents::root_with(app, path, ".vitepress/")?;
        dialect(declared, || {
            let files = app.project.under(&format!("{root}.vitepress/"));
            let files = files.filter(|(_, path)| path.contains(".vitepress/config"));
            let config = Config::of(app, files.map(|(file, _)| file));
            let features = Features::PLAIN
                .and(&[Feature::Vue, Feature::Attributes, Feature::Containers])
                .and(&[Feature::EmojiCodes, Feature::Emoticons])
                .set(Feature::Alerts, config.is_on("gfmAlerts", true))
                .set(Feature::Addresses, config.is_on("linkify", true))
                .set(Feature::Math, config.is_on("math", false))
                .set(Feature::Breaks, config.is_on("breaks", false))
                .set(Feature::SmartPunctuation, config.is_on("typographer", false));
            config.with_plugins(features)
        })
    }
}

impl Framework for VitePress {}
