//! mdsvex, which makes Svelte components of Markdown.

use super::config::{Config, dialect};
use crate::eval::{Evaluator, Framework, Value};
use crate::ir::{FileId, Kind};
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
            let config = config(app);
            let features = Features::REMARK
                .and(&[Feature::Svelte])
                .set(Feature::SmartPunctuation, config.is_on("smartypants", true));
            config.with_plugins(features)
        })
    }
}

impl Framework for Mdsvex {}

fn config(app: App) -> Config {
    Config::of(
        app,
        ["svelte.config", "mdsvex.config"].into_iter().filter_map(|name| app.file(name)),
    )
}

/// The layout that the settings give to `document`, whose front matter has `named` one or not.
pub(super) fn layout<'a>(
    vm: &mut Evaluator<'a>,
    document: FileId,
    named: Value<'a>,
) -> Option<FileId> {
    let app = vm.world.project.app_of(document);
    (app.depends_on("mdsvex") && !matches!(vm.force(named), Value::Bool(false))).then_some(())?;
    let mut layout = config(app).setting("layout")?;
    if let Kind::Object(_) = layout.kind {
        let folders = app.project.path(document).split('/');
        let mut names = vm.known(named).into_iter().chain(folders).chain(["_"]);
        layout = names.find_map(|name| layout.field(name))?;
    }
    // The path may stand inside `join(folder, "…")`.
    let mut file = None;
    layout.walk(&mut |expr| file = file.or_else(|| app.file(&expr.as_text()?.value)));
    file
}
