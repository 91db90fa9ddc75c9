//! Blade's directives and component tags.

use super::calls::Arguments;
use super::dialects::Dialect;
use super::dialects::Role::{self, Own};
use super::lex::{self, Token, find_outside, is_word};
use super::scope::{ITEM, KEY};
use super::{ARGUMENTS, Reader, SECTIONS, TEXT};
use crate::ir::{Expr, Kind, Operator, Property};
use crate::text::{self, Form, Syntax};

pub(super) const TAGS: &[(&str, Role)] = &[
    ("if", Role::If),
    ("unless", Role::Unless),
    ("elseif", Role::ElseIf),
    ("else", Role::Else),
    ("empty", Role::Else),
    ("isset", Own(test)),
    ("switch", Role::Case),
    ("case", Role::When),
    ("default", Role::Else),
    ("break", Own(leave)),
    ("continue", Role::Continue),
    ("foreach", Own(each)),
    ("forelse", Own(each)),
    ("for", Own(|it| it.each(it.site().unknown(), Vec::new()))),
    ("while", Own(|it| it.each(it.site().unknown(), Vec::new()))),
    ("endif", Role::End),
    ("endforeach", Role::End),
    ("endfor", Role::End),
    ("endwhile", Role::End),
    ("extends", Own(extends)),
    ("section", Own(section)),
    ("stop", Role::End),
    ("show", Role::End),
    ("append", Role::End),
    ("overwrite", Role::End),
    ("parent", Own(|it| it.replaced_block())),
    ("yield", Own(show_section)),
    ("push", Own(push)),
    ("prepend", Own(push)),
    ("pushOnce", Own(push)),
    ("stack", Own(stack)),
    ("include", Own(include)),
    ("includeIf", Own(include)),
    ("includeWhen", Own(include)),
    ("includeUnless", Own(include)),
    ("component", Own(old_component)),
    ("slot", Own(old_slot)),
    ("props", Own(props)),
    ("<x-slot", Own(slot)),
    ("<x-", Own(component)),
    ("</x-", Role::End),
    ("lang", Own(translate)),
    ("choice", Own(translate)),
    ("csrf", Own(|it| it.site().fixed("<input type=\"hidden\">"))),
    ("method", Own(|it| it.site().fixed("<input type=\"hidden\">"))),
    ("use", Role::Silent),
    ("verbatim", Role::Raw),
    ("php", Role::Lines),
    ("auth", Own(test)),
    ("guest", Own(test)),
    ("once", Own(test)),
    ("production", Own(test)),
    ("hasSection", Own(test)),
    ("sectionMissing", Own(test)),
    ("elseauth", Role::Else),
    ("elseguest", Role::Else),
    ("elsecan", Role::Else),
    ("elsecannot", Role::Else),
];

/// The variable that holds the named slots of the component tag that is being read.
const SLOTS: &str = "!slots";

/// The name, the code and the length of the directive or component tag that `rest` starts with.
pub(super) fn tag<'s>(
    dialect: &Dialect,
    before: &str,
    rest: &'s str,
) -> Option<(&'s str, &'s str, usize)> {
    if let Some(name) = ["<x-slot", "<x-", "</x-"].into_iter().find(|name| rest.starts_with(name)) {
        let (name, code) = rest.split_at(name.len());
        let length = find_outside(code, |rest| rest.starts_with('>'))?;
        return Some((name, &code[..length], name.len() + length + 1));
    }
    let word = rest
        .strip_prefix('@')
        .filter(|_| !before.ends_with(|last: char| last.is_ascii() && is_word(last)))?;
    let (name, after) = word.split_at(word.find(|char| !is_word(char)).unwrap_or(word.len()));
    let spaced = after.trim_start_matches([' ', '\t']);
    let length = spaced
        .strip_prefix('(')
        .and_then(|inside| find_outside(inside, |rest| rest.starts_with(')')));
    let code = &spaced[..length.map_or(0, |length| length + 2)];
    // A package may have added any directive, but `@kiln` in a sentence is a name.
    let is_alone =
        before.trim_end_matches([' ', '\t']).ends_with('\n') && spaced.starts_with(['\n', '\r']);
    let is_directive = dialect.listed().any(|(known, _)| known == name)
        || name.starts_with("end")
        || (!name.is_empty() && (!code.is_empty() || is_alone));
    let length =
        if code.is_empty() { 1 + name.len() } else { rest.len() - spaced.len() + code.len() };
    is_directive.then_some((name, code, length))
}

fn arguments(it: &mut Reader) -> Arguments {
    if it.eat("(") { it.arguments(")") } else { Arguments::default() }
}

/// A condition whose answer only the server has.
pub(super) fn test(it: &mut Reader) -> Expr {
    let (name, mut arguments) = (it.tag, arguments(it));
    let test = match (name, arguments.shift()) {
        ("isset", Some(value)) => value.binary(Operator::Equal, it.site().null()).not(),
        ("empty", Some(value)) => it.truth(value).not(),
        (_, value) => it.unknown(value.into_iter().collect()),
    };
    it.conditional(test)
}

/// A directive that is not listed, or a statement of PHP.
pub(super) fn other(it: &mut Reader) -> Expr {
    if it.paired.contains(it.tag) && !it.tag.is_empty() {
        return test(it);
    } else if !it.tag.is_empty() {
        let arguments = arguments(it);
        return it.call_helper("%unknown", arguments);
    }
    if it.rest.matches('{').count() != it.rest.matches('}').count() {
        it.fail("a block of PHP runs on past its tag");
    }
    let code = it.rest;
    if let Some(name) = it.word().strip_prefix('$').filter(|_| !it.is_at("==") && it.eat("=")) {
        let value = it.whole_expression();
        return it.assign(name, value);
    }
    for name in code.split('$').skip(1).filter_map(|rest| rest.split(|char| !is_word(char)).next())
    {
        it.assign(name, it.unknown(vec![it.variable(name)]));
    }
    if code.contains("echo") { it.site().unknown() } else { it.site().null() }
}

/// In a `@switch`, the cases are taken to fall through anyway.
fn leave(it: &mut Reader) -> Expr {
    if it.is_done() && it.paired.contains("switch") {
        return it.site().null();
    }
    let test = if it.is_done() { it.site().bool(true) } else { it.condition() };
    it.leave(test, true)
}

fn each(it: &mut Reader) -> Expr {
    let site = it.site();
    it.eat("(");
    let mut over = it.expression();
    if !it.eat("as") {
        over = it.unknown(vec![over]);
        it.rest = it.rest.rsplit(" as ").next().unwrap_or(it.rest);
    }
    let first = it.word();
    let names =
        if it.eat("=>") { vec![(first, KEY), (it.word(), ITEM)] } else { vec![(first, ITEM)] };
    let variable =
        |(name, part): (&str, &str)| Property::named(name.trim_start_matches('$'), site.name(part));
    it.each(over, names.into_iter().map(variable).collect())
}

fn extends(it: &mut Reader) -> Expr {
    let mut arguments = arguments(it);
    it.parent = arguments.shift();
    for field in arguments.shift().map(|given| given.kind).into_iter().flat_map(|kind| match kind {
        Kind::Object(fields) => fields,
        _ => Vec::new(),
    }) {
        let name = field.name().unwrap_or_default().to_owned();
        it.assign(&name, field.into_value());
    }
    it.site().null()
}

/// The first argument, if it is a plain string.
fn name(arguments: &mut Arguments) -> String {
    let first = arguments.shift();
    first.as_ref().and_then(Expr::as_text).map(|name| name.value.to_string()).unwrap_or_default()
}

fn section(it: &mut Reader) -> Expr {
    let (site, mut arguments) = (it.site(), arguments(it));
    let name = name(&mut arguments);
    match arguments.shift() {
        // The value was read with the variables here, so it is kept among them.
        Some(value) => {
            let variable = format!("!section:{name}");
            it.define_block(&name, |it| it.variable(&variable));
            it.assign(&variable, it.shown(value.keyed(&name), false))
        }
        None => {
            it.define_block(&name, Reader::body_to_end);
            if it.tag == "show" {
                it.show_block(site.fixed(&name), it.scope())
            } else {
                site.null()
            }
        }
    }
}

fn show_section(it: &mut Reader) -> Expr {
    let (site, mut arguments) = (it.site(), arguments(it));
    let name = arguments.shift().unwrap_or(site.unknown());
    let default = it.shown(arguments.shift().unwrap_or(site.null()), false);
    site.name("%block").call(vec![
        site.name(super::CHAIN),
        name,
        it.scope(),
        site.list(vec![default]),
    ])
}

fn push(it: &mut Reader) -> Expr {
    let name = name(&mut arguments(it));
    let parts = vec![it.variable(SECTIONS).member(&name), it.body_to_end()];
    it.assign_field(SECTIONS, &name, it.site().expr(Kind::Template(parts)))
}

/// Any other template may have pushed to it too.
fn stack(it: &mut Reader) -> Expr {
    let (site, name) = (it.site(), name(&mut arguments(it)));
    site.expr(Kind::Template(vec![
        site.unknown(),
        it.variable(SECTIONS).member(&name),
        site.unknown(),
    ]))
}

fn include(it: &mut Reader) -> Expr {
    let (site, tag, mut arguments) = (it.site(), it.tag, arguments(it));
    let test = match tag {
        "includeWhen" | "includeUnless" => it.truth(arguments.shift().unwrap_or(site.unknown())),
        _ => site.bool(true),
    };
    let name = arguments.shift().unwrap_or(site.unknown());
    let text = it.include(name, arguments.into_fields());
    (if tag == "includeUnless" { test.not() } else { test }).choose(text, site.null())
}

fn translate(it: &mut Reader) -> Expr {
    let (name, arguments) = (it.tag, arguments(it));
    it.call_helper(name, arguments)
}

fn props(it: &mut Reader) -> Expr {
    let Some(Expr { kind: Kind::Object(defaults), .. }) = arguments(it).shift() else {
        return it.site().null();
    };
    for default in defaults {
        let name = default.name().unwrap_or_default().to_owned();
        let given = it.variable(ARGUMENTS).member(&name);
        it.assign(&name, given.binary(Operator::Coalesce, default.into_value()));
    }
    it.site().null()
}

fn old_component(it: &mut Reader) -> Expr {
    let mut arguments = arguments(it);
    let name = arguments.shift().unwrap_or(it.site().unknown());
    with_slots(it, "include", name, arguments.into_fields())
}

fn old_slot(it: &mut Reader) -> Expr {
    let mut arguments = arguments(it);
    let name = name(&mut arguments);
    let text = arguments.shift().unwrap_or_else(|| slot_text(it));
    it.assign_field(SLOTS, &name, text)
}

fn slot_text(it: &mut Reader) -> Expr {
    let text = it.body_to_end();
    it.safe(text)
}

fn slot(it: &mut Reader) -> Expr {
    let name = if it.eat(":") {
        it.take(|char| !char.is_whitespace())
    } else {
        it.rest.split(['"', '\'']).nth(1).unwrap_or_default()
    };
    let text = slot_text(it);
    it.assign_field(SLOTS, &text::camel_case(name), text)
}

fn component(it: &mut Reader) -> Expr {
    let site = it.site();
    let is_empty = it.rest.ends_with('/');
    let name = site.fixed(it.take(|char| !char.is_whitespace() && char != '/'));
    let mut attributes = Vec::new();
    while let name = it.take(|char| !char.is_whitespace() && char != '=')
        && !name.is_empty()
    {
        let value =
            if it.eat("=") { attribute(it, name.starts_with(':')) } else { site.bool(true) };
        let value = name.strip_prefix(":$").map_or(value, |variable| it.variable(variable));
        attributes
            .push(Property::named(&text::camel_case(name.trim_start_matches([':', '$'])), value));
    }
    if is_empty {
        attributes.push(Property::named("slot", site.null()));
        return it.render("component", name, site.unknown(), site.object(attributes)).member(TEXT);
    }
    with_slots(it, "component", name, attributes)
}

/// Renders a template with the block that follows as its slots.
fn with_slots(it: &mut Reader, kind: &str, name: Expr, mut given: Vec<Property>) -> Expr {
    let site = it.site();
    it.with(vec![Property::named(SLOTS, site.null())], |it| {
        given.push(Property::named("slot", slot_text(it)));
        given.push(Property::Spread(it.variable(SLOTS)));
        it.render(kind, name, site.unknown(), site.object(given)).member(TEXT)
    })
}

/// The value of a component's attribute, which is PHP or else text with output in it.
fn attribute(it: &mut Reader, is_code: bool) -> Expr {
    let (site, code) = (it.site(), it.rest.trim_start());
    let quoted = code.chars().next().filter(|first| "\"'".contains(*first));
    let Some((quote, (inside, after))) =
        quoted.and_then(|quote| Some((quote, code[1..].split_once(quote)?)))
    else {
        return site.fixed(it.take(|char| !char.is_whitespace()));
    };
    (it.rest, it.strings) = (inside, Syntax::Binding);
    let value = if is_code {
        it.whole_expression()
    } else {
        let part = |token| match token {
            Token::Text(raw) => Expr::text(it.literal(raw, Form::Quoted(quote, Syntax::Component))),
            Token::Output { code, .. } | Token::Tag { code, .. } => {
                it.rest = code;
                it.whole_expression()
            }
        };
        let tokens = lex::tokens(super::dialects::of(Syntax::Blade), inside).unwrap_or_default();
        site.joined(tokens.into_iter().map(part).collect())
    };
    (it.rest, it.strings) = (after, Syntax::Blade);
    value
}
