//! VuePress, with any theme.

use super::config::{Config, dialect};
use crate::eval::Framework;
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::{Feature, Features};

pub(crate) struct VuePress;

impl Conventions for VuePress {
    fn signs(&self) -> Signs {
        let files = &[".vuepress/config", "docs/.vuepress/config", "src/.vuepress/config"];
        Signs { packages: &["vuepress"], files, ..Signs::NONE }
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        let root = super::documents::root_with(app, path, ".vuepress/")?;
        dialect(declared, || {
            let files = ["config", "theme"]
                .map(|name| app.project.complete(root, &format!(".vuepress/{name}")));
            let config = Config::of(app, files.into_iter().flatten());
            // Each theme brings plugins of its own.
            let features = Features::PLAIN
                .and(&[Feature::Vue, Feature::Containers, Feature::Alerts, Feature::Unsure])
                .and(&[Feature::EmojiCodes, Feature::Emoticons, Feature::HeadingIds])
                .set(Feature::Attributes, config.is_on("attrs", false))
                .set(Feature::Math, config.is_on("math", false))
                .set(Feature::Addresses, config.is_on("linkify", false))
                .set(Feature::Breaks, config.is_on("breaks", false));
            config.with_plugins(features)
        })
    }
}

impl Framework for VuePress {}
