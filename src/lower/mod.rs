//! Parses a file of any supported language and lowers it to the IR.

mod elixir;
mod front_matter;
mod json;
pub(crate) mod markdown;
pub(crate) mod markup;
mod php;
mod po;
mod script;
mod syntax;
pub(crate) mod template;
mod toml;
mod yaml;

use std::ops::Range;
use std::time::Instant;

use crate::ir::{Export, Expr, FileId, Literal, Module, PROPS, Pattern, Site, Stmt};
use crate::limits;
use crate::text::markdown::{Feature, Features};
use crate::text::{Dialect, Form, Host, Syntax};

/// The names that Angular's classes and templates are lowered to.
pub(crate) mod angular {
    pub(crate) use crate::lower::markup::angular::{DIRECTIVE, PIPE, PROJECTED, is_ordinary};
    pub(crate) use crate::lower::script::angular::{IMPORTS, INPUTS, PIPE_NAME, SELECTOR, VIEW};
}

pub(crate) use script::Grammar;
pub(crate) use syntax::syntax_errors;

/// The language of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Script(Grammar),
    Markup(Dialect),
    Elixir,
    Json,
    Yaml,
    /// A catalog of gettext.
    Po,
    /// A catalog of Laravel. No other PHP is read.
    Php,
    Markdown(Features),
    Toml,
    /// A server template, whose output is HTML or else Markdown.
    Template {
        syntax: Syntax,
        is_markdown: bool,
    },
    /// A template in a language that is not read.
    Unread,
    /// A page that a build has made of other files, and that holds no copy of its own.
    Output,
}

impl Language {
    /// The language that a file's name declares.
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "js" | "jsx" | "tsx" => Self::Script(Grammar::Tsx),
            "ts" | "mts" | "cts" => Self::Script(Grammar::TypeScript),
            "mjs" | "cjs" => Self::Script(Grammar::JavaScript),
            "html" | "htm" => Self::Markup(Dialect::Html),
            "vue" => Self::Markup(Dialect::Vue),
            "svelte" => Self::Markup(Dialect::Svelte),
            "astro" => Self::Markup(Dialect::Astro),
            "heex" => Self::Markup(Dialect::Heex),
            "eex" | "leex" => Self::Markup(Dialect::Eex),
            "ex" => Self::Elixir,
            "json" => Self::Json,
            "po" | "pot" => Self::Po,
            "php" if php::is_catalog(path) => Self::Php,
            "yaml" | "yml" => Self::Yaml,
            "md" | "markdown" => Self::Markdown(Features::UNSURE),
            "mdx" => Self::Markdown(Features::UNSURE.and(&[Feature::Mdx])),
            "svx" => Self::Markdown(Features::UNSURE.and(&[Feature::Svelte])),
            "toml" => Self::Toml,
            extension if let Some(syntax) = Syntax::of(path, extension) => {
                Self::Template { syntax, is_markdown: false }
            }
            _ => return None,
        })
    }

    /// Whether a framework may read such a file in a way of its own.
    pub fn has_dialects(self) -> bool {
        matches!(self, Self::Markup(Dialect::Html) | Self::Markdown { .. })
    }

    /// Whether such a file can import another, or ask for a message.
    pub fn has_code(self) -> bool {
        if let Self::Markdown(features) = self { features.has_code() } else { !self.is_data() }
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::Json | Self::Po | Self::Php | Self::Yaml | Self::Toml)
    }
}

/// Why a file has no IR at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unparsed {
    #[error("it is nested deeper than the limit of {0} levels")]
    TooDeep(usize),
    #[error("it has more than the limit of {} tags and texts", limits::NODES)]
    TooMany,
    #[error("parsing it takes longer than the limit of {:?}", limits::PARSE_TIME)]
    TooSlow,
    #[error("it is a template in a language that copyback does not read")]
    Dialect,
    #[error("it has a syntax error: {0}")]
    Syntax(String),
}

/// Lowers `source`, the text of `file`.
pub(crate) fn lower(language: Language, file: FileId, source: &str) -> Result<Module, Unparsed> {
    let mut lowerer = Lowerer::new(file, source);
    let all = source.len() - source.trim_start_matches('\u{feff}').len()..source.len();
    match language {
        Language::Script(grammar) => {
            lowerer.module.body = script::program(&mut lowerer, all, grammar, Host::File);
        }
        Language::Markup(dialect) => markup::lower(&mut lowerer, all, dialect),
        Language::Elixir => elixir::lower(&mut lowerer),
        Language::Markdown(features) => markdown::lower(&mut lowerer, all, features),
        Language::Json => {
            let value = json::value(&lowerer, all)?;
            lowerer.export("default", value);
        }
        Language::Po => {
            let value = po::value(&lowerer, all)?;
            lowerer.export("default", value);
        }
        Language::Php => {
            let value = php::value(&lowerer, all)?;
            lowerer.export("default", value);
        }
        Language::Template { syntax, is_markdown } => {
            template::lower(&mut lowerer, all, syntax, is_markdown);
        }
        Language::Output => {}
        Language::Unread => return Err(Unparsed::Dialect),
        Language::Toml => {
            let value = toml::value(&lowerer, all)?;
            lowerer.export("default", value);
        }
        Language::Yaml => {
            let value = yaml::exported(&lowerer, all, Some("default"))?;
            lowerer.export("default", value);
        }
    }
    lowerer.fault.map_or(Ok(lowerer.module), Err)
}

/// One file on its way to the IR.
struct Lowerer<'s> {
    source: &'s str,
    file: FileId,
    deadline: Instant,
    module: Module,
    fault: Option<Unparsed>,
}

impl<'s> Lowerer<'s> {
    fn new(file: FileId, source: &'s str) -> Self {
        let deadline = Instant::now() + limits::PARSE_TIME;
        Self { source, file, deadline, module: Module::default(), fault: None }
    }

    fn site(&self, range: Range<usize>) -> Site {
        Site::new(self.file, range)
    }

    fn text(&self, range: Range<usize>) -> &'s str {
        self.source.get(range).unwrap_or_default()
    }

    /// The range of `part`, which is a slice of the source.
    fn range_of(&self, part: &str) -> Range<usize> {
        let start = (part.as_ptr().addr()).saturating_sub(self.source.as_ptr().addr());
        start..start + part.len()
    }

    fn literal(&self, range: Range<usize>, form: Form) -> Literal {
        Literal::new(self.site(range.clone()), form, self.text(range))
    }

    fn export(&mut self, name: &str, value: Expr) {
        let local = format!("%{name}");
        self.module.body.push(Stmt::Let(Pattern::name(&local), value));
        self.module.exports.push(Export::Local { name: name.into(), local: local.into() });
    }

    /// Exports the component that runs `setup` and shows `view`.
    fn export_component(&mut self, name: &str, setup: Vec<Stmt>, view: Expr) {
        let component = view.site.function(vec![Pattern::name(PROPS)], setup, view);
        self.export(name, component);
    }
}

/// Splits `range` into what stands between its leading `---` lines, if anything, and the rest.
fn front_matter(lowerer: &Lowerer, range: Range<usize>) -> (Option<Range<usize>>, Range<usize>) {
    let mut lines = lowerer.text(range.clone()).trim_start().split_inclusive('\n');
    let is_fence = |line: &&str| line.trim() == "---";
    match lines.next().filter(is_fence).zip(lines.find(is_fence)) {
        Some((open, close)) => {
            let (open, close) = (lowerer.range_of(open), lowerer.range_of(close));
            (Some(open.end..close.start), close.end..range.end)
        }
        None => (None, range),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_that_is_never_closed_keeps_its_last_letter() {
        let source = "Fres&\"isset  & \\t{é\n---\n{a}";
        let module = lower(Language::of("a.mjs").unwrap(), FileId(0), source).unwrap();
        let mut texts = Vec::new();
        module.each_literal(&mut |literal| texts.push(source.get(literal.site.range())));
        assert_eq!(texts[0], Some("isset  & \\t{é"));
    }
}
