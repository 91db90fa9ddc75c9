//! Handlebars, whose names are fields of a context that each block may change.

use super::calls::Arguments;
use super::dialects::Role::{self, Own};
use super::scope::{ITEM, KEY};
use super::{DEEPEST, DOT, LAYOUT, ROOT, Reader, SECTIONS, TEXT};
use crate::ir::{Expr, Kind, Operator, Pattern, Property};

pub(super) const TAGS: &[(&str, Role)] = &[
    ("#if", Role::If),
    ("#unless", Role::Unless),
    ("else if", Role::ElseIf),
    ("else", Role::Else),
    ("/", Role::End),
    ("#each", Own(each)),
    ("#with", Own(with)),
    ("#extend", Own(extend)),
    ("#content", Own(content)),
    ("#block", Own(block)),
    ("#*inline", Own(inline)),
    ("#>", Own(partial)),
    (">", Own(partial)),
    ("#", Own(block_helper)),
    ("^", Own(inverse)),
];

/// The variable that holds the variables outside the block, for `../`.
const OUTER: &str = "%outer";

pub(super) fn template(it: &mut Reader) -> Expr {
    // A partial is given its context. A page's variables are its context.
    for name in [DOT, ROOT] {
        it.assign(name, it.variable(name).binary(Operator::Coalesce, it.scope()));
    }
    it.body()
}

pub(super) fn output(it: &mut Reader, is_raw: bool) -> Expr {
    let code = it.rest.trim();
    // Whitespace control goes outside the third brace.
    match code.strip_prefix('{').and_then(|code| code.strip_suffix('}')) {
        Some(inner) => {
            it.rest = inner;
            it.output(true)
        }
        None => it.output(is_raw),
    }
}

/// `{{!< name}}`.
pub(super) fn layout(it: &mut Reader) -> Expr {
    it.assign(LAYOUT, it.site().fixed(it.rest.trim()))
}

/// A value, or a helper with its arguments.
pub(super) fn call(it: &mut Reader) -> Expr {
    let start = it.rest;
    let value = value(it);
    if is_over(it) {
        return value;
    }
    let name = start[..start.len() - it.rest.len()].trim();
    let arguments = arguments(it);
    match name {
        "lookup" => it.call_helper("%index", arguments),
        _ => it.call_helper(&format!("%tag:{name}"), arguments),
    }
}

fn is_over(it: &Reader) -> bool {
    it.is_done() || it.is_at(")") || it.is_at("as |")
}

fn arguments(it: &mut Reader) -> Arguments {
    let mut arguments = Arguments::default();
    while !is_over(it) {
        it.add_argument(&mut arguments, |it| value(it));
    }
    arguments
}

fn value(it: &mut Reader) -> Expr {
    let site = it.site();
    if let Some(value) = it.string().or_else(|| it.number()) {
        return value;
    } else if it.eat("(") {
        let value = it.expression();
        it.eat(")");
        return value;
    }
    let mut path = it.take(|char| !char.is_whitespace() && char != ')');
    let mut scope = it.scope();
    for _ in 0..DEEPEST {
        if let Some(inner) = path.strip_prefix("../") {
            (path, scope) = (inner, scope.member(OUTER));
        }
    }
    let names = path.split(['.', '/']).filter(|name| !name.is_empty());
    let mut names = names.map(|name| name.trim_matches(['[', ']'])).take(DEEPEST);
    let first = match names.next() {
        Some("true") => site.bool(true),
        Some("false") => site.bool(false),
        Some("null" | "undefined") => site.null(),
        None | Some("this") => scope.member(DOT),
        Some("@root") => scope.member(ROOT),
        Some(name) if let Some(name) = name.strip_prefix('@') => scope.member("@").member(name),
        Some(name) if it.namespaces.contains(&name) => it.variable(name),
        Some(name) => it.field(scope.member(DOT), name),
    };
    names.fold(first, |owner, name| it.field(owner, name))
}

/// The variables of a block whose context is `parts[0]`, with those that `as |a b|` names.
fn block_variables(it: &mut Reader, parts: &[&str]) -> Vec<Property> {
    let site = it.site();
    let mut variables = vec![Property::named(OUTER, it.scope())];
    variables.extend(parts.first().map(|context| Property::named(DOT, site.name(context))));
    if it.eat("as |") {
        for (name, part) in it.take(|char| char != '|').split_whitespace().zip(parts) {
            it.namespaces.push(name);
            variables.push(Property::named(name, site.name(part)));
        }
    }
    variables
}

fn each(it: &mut Reader) -> Expr {
    let (over, known) = (value(it), it.namespaces.len());
    let variables = block_variables(it, &[ITEM, KEY]);
    let text = it.each(over, variables);
    it.namespaces.truncate(known);
    text
}

fn with(it: &mut Reader) -> Expr {
    let (context, known) = (value(it), it.namespaces.len());
    let context = it.bind(context);
    let variables = block_variables(it, &[&context]);
    let first = it.branch(it.truth(it.site().name(&context)), variables, Reader::body);
    it.namespaces.truncate(known);
    it.other_branches(vec![first])
}

fn block_helper(it: &mut Reader) -> Expr {
    let given = call(it);
    helper_block(it, given)
}

/// A helper may show its block any number of times, and in any context.
fn helper_block(it: &mut Reader, given: Expr) -> Expr {
    let site = it.site();
    let (known, context) = (it.namespaces.len(), it.bind(site.unknown()));
    let mut variables = block_variables(it, &[&context, &context]);
    let same_or_other = site.unknown().choose(it.variable(DOT), site.unknown());
    variables.push(Property::named(DOT, same_or_other));
    let first = it.branch(it.unknown(vec![given]), variables, Reader::body);
    it.namespaces.truncate(known);
    let text = it.other_branches(vec![first]);
    it.wrapper(text)
}

/// `{{#extend "layout"}}` of handlebars-layouts. Without `{{#content}}` it is some other helper.
fn extend(it: &mut Reader) -> Expr {
    if !it.paired.contains("content") {
        return own_helper(it);
    }
    let mut arguments = arguments(it);
    it.parent = arguments.shift();
    let fields = [Property::Spread(it.variable(DOT))].into_iter().chain(arguments.into_fields());
    it.assign(DOT, it.site().object(fields.collect()));
    it.body_to_end()
}

fn content(it: &mut Reader) -> Expr {
    let Some(name) = it.rest.split(['"', '\'']).nth(1).filter(|_| it.parent.is_some()) else {
        return own_helper(it);
    };
    let (site, code) = (it.site(), it.rest);
    it.define_block(name, |it| {
        let (text, replaced) = (it.body_to_end(), it.replaced_block());
        site.expr(Kind::Template(match code.split(['"', '\'']).nth(3) {
            Some("append") => vec![replaced, text],
            Some("prepend") => vec![text, replaced],
            _ => vec![text],
        }))
    });
    site.null()
}

fn block(it: &mut Reader) -> Expr {
    let Some(name) = it.rest.split(['"', '\'']).nth(1) else { return own_helper(it) };
    it.define_block(name, Reader::body_to_end);
    it.show_block(it.site_of(name).fixed(name), it.scope())
}

/// A helper of the project that has the name of one of those.
fn own_helper(it: &mut Reader) -> Expr {
    let given = arguments(it);
    let given = it.call_helper("%unknown", given);
    helper_block(it, given)
}

fn inverse(it: &mut Reader) -> Expr {
    let test = it.condition().not();
    it.conditional(test)
}

fn inline(it: &mut Reader) -> Expr {
    let name = it.rest.split(['"', '\'']).nth(1).unwrap_or_default();
    let text = deferred(it);
    it.assign_field(SECTIONS, name, text)
}

/// The block that follows, as a function of the variables where it is shown.
fn deferred(it: &mut Reader) -> Expr {
    let params = vec![Pattern::name("%given")];
    it.function(params, it.site().name("%given"), Reader::body_to_end)
}

fn partial(it: &mut Reader) -> Expr {
    let (site, has_block) = (it.site(), it.tag == "#>");
    let name = match it.string() {
        Some(name) => name,
        None if it.is_at("(") => value(it),
        None => site.fixed(it.take(|char| !char.is_whitespace())),
    };
    let mut arguments = arguments(it);
    let context = arguments.shift().unwrap_or_else(|| it.variable(DOT));
    let context = match arguments.named.is_empty() {
        true => context,
        false => {
            site.object([Property::Spread(context)].into_iter().chain(arguments.named).collect())
        }
    };
    let mut variables = vec![Property::named(DOT, context)];
    if has_block {
        let (text, sections) = it.branch_with_sections();
        let fields = vec![Property::Spread(sections), Property::named("@partial-block", text)];
        variables.push(Property::named(SECTIONS, site.object(fields)));
    }
    let (name, scope) = (it.bind(name), it.bind(it.scope_with(variables)));
    let file = it.render("include", site.name(&name), site.name(&scope), site.null()).member(TEXT);
    let own = it.helper("%index", vec![it.variable(SECTIONS), site.name(&name)]);
    let text = own.call(vec![site.name(&scope)]).binary(Operator::Coalesce, file);
    site.expr(Kind::Template(vec![text]))
}

impl Reader<'_, '_> {
    /// The text of the block that follows, and the inline partials that it defines.
    fn branch_with_sections(&mut self) -> (Expr, Expr) {
        let site = self.site();
        let mut sections = String::new();
        let own = vec![Property::named(SECTIONS, self.variable(SECTIONS))];
        let text = self.with(own, |this| {
            let text = this.body_to_end();
            sections = this.bind(this.variable(SECTIONS));
            text
        });
        (text, site.name(&sections))
    }
}
