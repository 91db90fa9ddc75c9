//! Docusaurus, with its classic theme.

use super::config::{Config, dialect};
use crate::eval::{Evaluator, Framework, Page};
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::{Feature, Features};

const CONFIG: &str = "docusaurus.config";

pub(crate) struct Docusaurus;

impl Conventions for Docusaurus {
    fn signs(&self) -> Signs {
        Signs { packages: &["@docusaurus/core"], files: &[CONFIG], ..Signs::NONE }
    }

    fn language(&self, app: App, _path: &str, declared: Language) -> Option<Language> {
        dialect(declared, || {
            let config = Config::of(app, app.file(CONFIG));
            let format = config.setting("markdown").and_then(|all| all.field("format")?.as_text());
            let features = Features::REMARK
                .and(&[Feature::Directives, Feature::RestoredDirectives, Feature::Containers])
                .and(&[Feature::HeadingIds])
                .set(Feature::EmojiCodes, config.is_on("emoji", true))
                .set(Feature::Mdx, format.is_none_or(|format| &*format.value == "mdx"));
            config.with_plugins(features)
        })
    }
}

impl Framework for Docusaurus {
    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        pages.extend(crate::frameworks::routing::script_page(vm, app, "src/pages/", url));
    }
}
