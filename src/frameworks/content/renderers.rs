//! Libraries that render a string of Markdown.

use super::config::dialect;
use super::config::with_installed_plugins;
use crate::eval::Framework;
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::{Feature, Features};

/// remark by itself.
const BARE: Features = Features::PLAIN.and(&[Feature::LatePlugins]);

/// Each with its dialect.
const RENDERERS: [(&str, Features); 5] = [
    ("next-mdx-remote", BARE.and(&[Feature::Mdx])),
    ("@next/mdx", BARE),
    ("react-markdown", BARE),
    ("remark-html", BARE),
    ("marked", Features::PLAIN.and(&[Feature::Addresses, Feature::WwwAddresses])),
];

pub(crate) struct Renderers;

impl Conventions for Renderers {
    fn signs(&self) -> Signs {
        Signs { extensions: &["md", "mdx", "markdown"], ..Signs::NONE }
    }

    fn language(&self, app: App, _path: &str, declared: Language) -> Option<Language> {
        let mut installed = RENDERERS.iter().filter(|(package, _)| app.depends_on(package));
        let features = match (installed.next(), installed.next(), declared) {
            (Some((_, only)), None, _) => *only,
            (.., Language::Markdown(unsure)) => unsure,
            _ => return None,
        };
        dialect(declared, || with_installed_plugins(app, features))
    }
}

impl Framework for Renderers {}
