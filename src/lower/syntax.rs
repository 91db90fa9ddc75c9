//! A second opinion on markup, whose own scanner forgives as much as a browser does.

use std::ops::ControlFlow;
use std::time::Instant;

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::Language;
use crate::limits;
use crate::text::Dialect;

/// How many faults the language's grammar finds in `source`. It finds some in sound files too, so
/// only a rise means anything.
pub(crate) fn syntax_errors(language: Language, source: &str) -> usize {
    let grammar = match language {
        Language::Markup(Dialect::Html | Dialect::Vue) => tree_sitter_html::LANGUAGE,
        Language::Markup(Dialect::Svelte | Dialect::Astro) => tree_sitter_svelte_ng::LANGUAGE,
        _ => return 0,
    };
    let mut parser = Parser::new();
    let deadline = Instant::now() + limits::PARSE_TIME;
    let mut watch = |_: &ParseState| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut read = |at: usize, _| source.as_bytes().get(at..).unwrap_or_default();
    let options = ParseOptions::new().progress_callback(&mut watch);
    let tree = parser
        .set_language(&grammar.into())
        .ok()
        .and_then(|()| parser.parse_with_options(&mut read, None, Some(options)));
    let Some(tree) = tree else { return 0 };
    let (mut count, mut pending) = (0, vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        count +=
            usize::from(node.is_error() || node.is_missing() || node.kind() == "erroneous_end_tag");
        pending.extend(node.children(&mut node.walk()));
    }
    count
}
