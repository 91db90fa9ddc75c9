//! Markdown in any dialect, with its front matter.
//!
//! The dialect's own syntax is masked, a CommonMark parser reads the rest, and both become one tree
//! of tags. That lowers as Astro's markup does for MDX, as Svelte's for mdsvex, and else as Vue's.

mod document;
mod extensions;
mod mask;
mod syntax;

use std::ops::Range;

use self::document::Document;
use super::markup::tree::Node;
use super::markup::{astro, svelte, vue};
use super::{Grammar, Lowerer, Unparsed, front_matter, script};
use crate::ir::{Expr, FRONT_MATTER, FileId, Literal, Pattern, Site, Stmt};
use crate::text::markdown::Features;
use crate::text::{Dialect, Host};

// The components that stand for what each generator renders in a way of its own.
/// What may stand around a heading's text.
pub(crate) const HEADING: &str = "Markdown-heading";
/// A container or an alert, with a `type` and perhaps a `title`.
pub(crate) const CONTAINER: &str = "Markdown-container";
/// A block of code, perhaps with a `title`.
pub(crate) const CODE: &str = "Markdown-code";
/// A paragraph that the page may have without its `p`, or not at all.
pub(crate) const DOUBTFUL: &str = "Markdown-doubtful";
/// The place of a table of contents.
pub(crate) const CONTENTS: &str = "Markdown-contents";
/// Anything else, such as a formula or a footnote.
const FOREIGN: &str = "Markdown-foreign";

/// The attribute of a `code` element that holds what stands between its marks.
const SPAN: &str = "data-code";

/// The text of `element`, if it is a span of code. Vue spells every prop in camel case.
pub(crate) fn code_of(element: &Expr) -> Option<&Literal> {
    element.prop(SPAN).or_else(|| element.prop("dataCode"))?.as_text()
}

pub(super) fn lower(lowerer: &mut Lowerer, range: Range<usize>, features: Features) {
    let (site, dialect) = (lowerer.site(range.clone()), syntax::markup(features));
    let (data, body) = front_matter::read(lowerer, range);
    // mdsvex makes a variable of each field.
    let fields = data.properties().iter().filter(|_| dialect == Dialect::Svelte);
    let fields: Vec<_> = fields.filter_map(|field| field.name().map(str::to_owned)).collect();
    lowerer.export(FRONT_MATTER, data);
    declare_front_matter(lowerer, site, dialect, &fields);

    let nodes = Document::read(lowerer, body, features);
    let mut nodes = nodes.map_err(|fault| lowerer.fault = Some(fault)).unwrap_or_default();
    let views = match dialect {
        Dialect::Svelte => return svelte::component(lowerer, site, nodes),
        Dialect::Jsx => astro::views(lowerer, &nodes),
        _ => {
            if features.has_code() {
                take_scripts(lowerer, &mut nodes);
            }
            vue::views(lowerer, &nodes)
        }
    };
    lowerer.export_component("default", Vec::new(), site.list(views));
}

/// Gives the front matter each name that a document's own code knows it by.
fn declare_front_matter(lowerer: &mut Lowerer, site: Site, dialect: Dialect, fields: &[String]) {
    let data = || site.name(&format!("%{FRONT_MATTER}"));
    let names = ["frontmatter", "frontMatter", "$frontmatter", "$doc", "metadata"];
    let names = names.into_iter().filter(|name| *name != "metadata" || dialect == Dialect::Svelte);
    let body = &mut lowerer.module.body;
    body.extend(names.map(|name| Stmt::Let(Pattern::name(name), data())));
    body.extend(fields.iter().map(|name| Stmt::Let(Pattern::name(name), data().member(name))));
    if dialect == Dialect::Svelte {
        lowerer.export("metadata", data());
    }
}

/// Moves each `<script setup>` into the module.
fn take_scripts(lowerer: &mut Lowerer, nodes: &mut Vec<Node>) {
    let is_script = |node: &mut Node| node.as_element().is_some_and(|tag| tag.name == "script");
    for node in nodes.extract_if(.., is_script) {
        let Node::Element(tag) = node else { continue };
        let code = script::program(lowerer, tag.raw_content(), Grammar::TypeScript, Host::Tag);
        lowerer.module.body.extend(code);
    }
}

/// The tags of a string of Markdown that a program renders.
pub(crate) fn parse(source: &str, features: Features) -> Result<Vec<Node>, Unparsed> {
    Document::read(&mut Lowerer::new(FileId::default(), source), 0..source.len(), features)
}
