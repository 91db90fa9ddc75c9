//! What a generator's settings say of its Markdown. They are looked at, not evaluated, since a
//! file's dialect is needed before anything can be.

use crate::ir::{Expr, FileId, Kind, Module};
use crate::lower::Language;
use crate::project::App;
use crate::text::markdown::{Feature, Features};

/// Plugins by package, each with the syntax that it adds.
const PLUGINS: &[(&str, &[Feature])] = &[
    ("remark-gfm", &[Feature::Addresses, Feature::WwwAddresses]),
    ("remark-math", &[Feature::Math]),
    ("remark-directive", &[Feature::Directives]),
    ("remark-emoji", &[Feature::EmojiCodes]),
    ("remark-gemoji", &[Feature::EmojiCodes]),
    ("remark-smartypants", &[Feature::SmartPunctuation]),
    ("remark-breaks", &[Feature::Breaks]),
    ("remark-mdc", &[Feature::Components]),
    ("remark-heading-id", &[Feature::HeadingIds]),
    ("remark-frontmatter", &[]),
    ("remark-mdx-frontmatter", &[]),
    ("remark-toc", &[]),
    ("@docusaurus/remark-plugin-npm2yarn", &[]),
    ("markdown-it-attrs", &[Feature::Attributes]),
    ("markdown-it-emoji", &[Feature::EmojiCodes, Feature::Emoticons]),
    ("markdown-it-container", &[Feature::Containers]),
    ("markdown-it-mathjax3", &[Feature::Math]),
    ("markdown-it-katex", &[Feature::Math]),
    ("markdown-it-footnote", &[]),
    ("markdown-it-anchor", &[]),
    ("vitepress-plugin-group-icons", &[]),
    ("marked-smartypants", &[Feature::SmartPunctuation]),
    ("marked-emoji", &[Feature::EmojiCodes]),
    ("marked-katex-extension", &[Feature::Math]),
];

/// The files that hold an app's settings.
pub(super) struct Config<'p> {
    app: App<'p>,
    modules: Vec<&'p Module>,
}

impl<'p> Config<'p> {
    pub fn of(app: App<'p>, files: impl IntoIterator<Item = FileId>) -> Self {
        let is_script = |file: &FileId| {
            matches!(Language::of(app.project.path(*file)), Some(Language::Script(_)))
        };
        let files = files.into_iter().filter(is_script);
        Self { app, modules: files.filter_map(|file| app.project.module(file).ok()).collect() }
    }

    pub fn imports(&self, package: &str) -> bool {
        let mut imports = self.modules.iter().flat_map(|module| &module.imports);
        imports.any(|import| *import.source == *package)
    }

    /// The first value that any object gives to `name`.
    pub fn setting(&self, name: &str) -> Option<&'p Expr> {
        let mut found = None;
        for module in &self.modules {
            module.walk(&mut |expr| found = found.or_else(|| expr.field(name)));
        }
        found
    }

    pub fn is_on(&self, name: &str, default: bool) -> bool {
        self.setting(name).map_or(default, |value| !matches!(value.kind, Kind::Bool(false)))
    }

    /// `features` with what the plugins add. One that is not in the table may add anything.
    pub fn with_plugins(&self, features: Features) -> Features {
        let mut features = with_installed_plugins(self.app, features);
        for module in &self.modules {
            module.walk(&mut |expr| {
                for package in plugins_in(module, expr) {
                    let known = PLUGINS.iter().find(|(name, _)| Some(*name) == package);
                    features = features.and(known.map_or(&[Feature::Unsure], |(_, adds)| adds));
                }
            });
        }
        features
    }
}

/// `features` with what the plugins add that `app` depends on, wherever it may use them.
pub(super) fn with_installed_plugins(app: App, features: Features) -> Features {
    let installed = PLUGINS.iter().filter(|(package, _)| app.depends_on(package));
    installed.fold(features, |features, (_, adds)| features.and(adds))
}

/// `features`, and MDX if that is what a file's name has `declared`. `None` for any other language.
pub(super) fn dialect(declared: Language, features: impl FnOnce() -> Features) -> Option<Language> {
    let Language::Markdown(declared) = declared else { return None };
    let added: &[_] = if declared.has(Feature::Mdx) { &[Feature::Mdx] } else { &[] };
    Some(Language::Markdown(features().and(added)))
}

/// The package of each plugin that `expr` adds to a parser, where it has one.
fn plugins_in<'m>(module: &'m Module, expr: &'m Expr) -> Vec<Option<&'m str>> {
    if let Some(("use", [plugin, ..])) = expr.called()
        && let Kind::Call(callee, _) = &expr.kind
        && callee.as_member().is_some_and(|(owner, _)| owner.name() != Some("app"))
    {
        return vec![package_of(module, plugin)];
    }
    let lists = ["remarkPlugins", "beforeDefaultRemarkPlugins"].map(|name| expr.field(name));
    let packages = |list: &'m Expr| match &list.kind {
        Kind::List(plugins) => plugins.iter().map(|plugin| package_of(module, plugin)).collect(),
        Kind::Object(plugins) => plugins.iter().map(|plugin| plugin.name()).collect(),
        _ => vec![None],
    };
    lists.into_iter().flatten().flat_map(packages).collect()
}

fn package_of<'m>(module: &'m Module, plugin: &'m Expr) -> Option<&'m str> {
    match &plugin.kind {
        Kind::Text(name) => Some(&name.value),
        Kind::Name(name) => {
            module.imports.iter().find(|import| import.local == *name).map(|import| &*import.source)
        }
        // `[plugin, options]` and `require("plugin")`.
        Kind::List(parts) | Kind::Call(_, parts) => package_of(module, parts.first()?),
        _ => None,
    }
}
