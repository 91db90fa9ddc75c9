//! The tags of Liquid, as Jekyll, Eleventy and Shopify have them.

use super::dialects::Role::{self, Own};
use super::{Reader, TEXT, jinja};
use crate::ir::{Expr, Kind, Property};

pub(super) const TAGS: &[(&str, Role)] = &[
    ("if", Role::If),
    ("unless", Role::Unless),
    ("elsif", Role::ElseIf),
    ("else", Role::Else),
    ("case", Role::Case),
    ("when", Role::When),
    ("for", Own(each)),
    ("break", Role::Break),
    ("continue", Role::Continue),
    ("assign", Own(assign)),
    ("capture", Own(capture)),
    ("echo", Own(|it| it.output(true))),
    ("include", Own(include)),
    ("include_cached", Own(include)),
    ("include_relative", Own(include)),
    ("render", Own(include)),
    ("layout", Own(jinja::extends)),
    ("block", Own(jinja::block)),
    ("link", Own(address)),
    ("post_url", Own(address)),
    ("seo", Own(seo)),
    ("raw", Role::Raw),
    ("comment", Role::Comment),
    ("schema", Role::Comment),
    ("#", Role::Silent),
    ("liquid", Role::Lines),
];

fn each(it: &mut Reader) -> Expr {
    let names = it.loop_names();
    it.eat("in");
    let over = it.operand();
    let is_reversed = it.rest.contains("reversed");
    let mut options = it.tag_arguments().0;
    let mut over = it.helper("%pairs", vec![over]);
    for (option, helper) in [("offset", "%skip"), ("limit", "%limit")] {
        if let Some(count) = options.remove(option) {
            over = it.helper(helper, vec![over, count]);
        }
    }
    if is_reversed {
        over = it.helper("reverse", vec![over]);
    }
    it.each(over, names)
}

fn assign(it: &mut Reader) -> Expr {
    let name = it.word();
    it.eat("=");
    let value = it.whole_expression();
    it.assign(name, value)
}

fn capture(it: &mut Reader) -> Expr {
    let name = it.take(|char| !char.is_whitespace()).trim_matches(['"', '\'']);
    let text = it.captured(name);
    it.assign(name, text)
}

fn address(it: &mut Reader) -> Expr {
    it.helper("%address", Vec::new())
}

/// Jekyll's tag for the title and the description, unless it has options.
fn seo(it: &mut Reader) -> Expr {
    if it.is_done() { it.helper("%seo", vec![it.scope()]) } else { it.site().unknown() }
}

fn include(it: &mut Reader) -> Expr {
    let (site, tag) = (it.site(), it.tag);
    let name = it.string().unwrap_or_else(|| bare_name(it));
    // LiquidJS can take either kind of name with either kind of arguments.
    let mark = it.rest.chars().find(|char| ":=".contains(*char));
    let is_jekyll = mark.map_or(it.is_done(), |mark| mark == '=');
    let is_for_each = it.is_at("for");
    let mut fields = Vec::new();
    if it.eat("with") || it.eat("for") {
        let value = it.operand();
        let value = if is_for_each { it.unknown(vec![value]) } else { value };
        let file = name.as_text().and_then(|name| name.value.rsplit('/').next()?.split('.').next());
        let variable = if it.eat("as") { it.word() } else { file.unwrap_or_default() };
        fields.push(Property::named(variable, value));
    }
    it.eat(",");
    fields.extend(it.tag_arguments().0.named);
    let mut arguments = site.object(fields);
    if is_jekyll {
        arguments = site.object(vec![Property::named("include", arguments)]);
    }
    let scope = if tag == "render" { site.unknown() } else { it.scope() };
    let kind = if tag == "include_relative" { "relative" } else { "include" };
    let text = it.render(kind, name, scope, arguments).member(TEXT);
    if is_for_each { it.helper("%many", vec![text]) } else { text }
}

/// Jekyll's name for a file has no quotes, and may have output in it.
fn bare_name(it: &mut Reader) -> Expr {
    let (site, mut parts) = (it.site(), Vec::new());
    loop {
        parts.push(site.fixed(it.take(|char| !char.is_whitespace() && !"{,".contains(char))));
        if !it.rest.starts_with("{{") {
            return site.expr(Kind::Template(parts));
        }
        it.eat("{{");
        parts.push(it.expression());
        if !it.eat("}}") || it.rest.starts_with(char::is_whitespace) {
            return site.expr(Kind::Template(parts));
        }
    }
}
