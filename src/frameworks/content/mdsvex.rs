//! mdsvex, which makes Svelte components of Markdown.

use super::config::{Config, dialect};
use crate::eval::Framework;
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::{Feature, Features};

pub(crate) struct Mdsvex;

impl Conventions for Mdsvex {
    fn signs(&self) -> Signs {
        Signs { packages: &["mdsvex"], ..Signs::NONE }
    }

    fn language(&self, app: App, _path: &str, declared: Language) -> Option<Language> {
        dialect(declared, || {
            let files = ["svelte.config", "mdsvex.config"].map(|name| app.file(name));
            let config = Config::of(app, files.into_iter().flatten());
            let features = Features::REMARK
                .and(&[Feature::Svelte])
                .set(Feature::SmartPunctuation, config.is_on("smartypants", true));
            config.with_plugins(features)
        })
    }
}

impl Framework for Mdsvex {}
