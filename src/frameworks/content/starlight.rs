//! Starlight, Astro's theme for documentation.

use super::astro;
use super::config::dialect;
use crate::eval::Framework;
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::Feature;

const PACKAGE: &str = "@astrojs/starlight";

pub(crate) struct Starlight;

impl Conventions for Starlight {
    fn signs(&self) -> Signs {
        Signs { packages: &[PACKAGE], files: &["astro.config"], ..Signs::NONE }
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        is_used(app).then_some(())?;
        dialect(declared, || {
            let config = astro::config(app);
            let is_doc = path.contains("content/docs/");
            astro::features(&config)
                .and(&[Feature::Directives, Feature::RestoredDirectives, Feature::Containers])
                .set(Feature::WrappedHeadings, is_doc && config.is_on("headingLinks", true))
        })
    }
}

impl Framework for Starlight {}

fn is_used(app: App) -> bool {
    app.depends_on(PACKAGE) || astro::config(app).imports(PACKAGE)
}
