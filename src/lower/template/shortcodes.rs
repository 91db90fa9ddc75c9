//! Hugo's shortcodes: templates that Markdown calls.

use super::Reader;
use super::calls::Arguments;
use crate::ir::{Expr, Property};

pub(super) fn call(it: &mut Reader) -> Expr {
    let site = it.site();
    // What `{{% name %}}` gives is read as Markdown, with the text around it.
    let is_markdown = it.lowerer.text(0..site.range().start).ends_with('%');
    let code = it.rest.trim_end();
    it.rest = code.strip_suffix('/').unwrap_or(code);
    let name = it.take(|char| !char.is_whitespace());
    let mut fields = Vec::new();
    while !it.is_done() {
        let key = it.key();
        let value =
            it.string().unwrap_or_else(|| site.fixed(it.take(|char| !char.is_whitespace())));
        fields.push(match key {
            Some(key) => Property::new(key, value),
            None => Property::named(&fields.len().to_string(), value),
        });
    }
    let has_inner = !code.ends_with('/') && it.paired.contains(name);
    let inner = if has_inner { it.captured(name) } else { site.null() };
    let positional = vec![site.fixed(name), inner, site.bool(is_markdown), it.scope()];
    it.call_helper("%shortcode", Arguments { positional, named: fields })
}
