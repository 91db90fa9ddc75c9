//! The tags of Jinja, and of its relatives Django, Nunjucks and Twig.

use super::calls::{Arguments, plain};
use super::dialects::Role::{self, Own};
use super::lex::{Token, is_word};
use super::{Reader, SCOPE, TEXT};
use crate::ir::{Expr, Key, Kind, Literal, Property};
use crate::text::{Form, Syntax};

pub(super) const TAGS: &[(&str, Role)] = &[
    ("if", Role::If),
    ("elif", Role::ElseIf),
    ("elseif", Role::ElseIf),
    ("else", Role::Else),
    ("switch", Role::Case),
    ("case", Role::When),
    ("default", Role::Else),
    ("for", Own(each)),
    ("asyncEach", Own(each)),
    ("asyncAll", Own(each)),
    ("break", Role::Break),
    ("continue", Role::Continue),
    ("set", Own(set)),
    ("with", Own(with)),
    ("do", Own(evaluate)),
    ("extends", Own(extends)),
    ("block", Own(block)),
    ("include", Own(include)),
    ("embed", Own(embed)),
    ("macro", Own(define_macro)),
    ("call", Own(call)),
    ("import", Own(import)),
    ("from", Own(import_names)),
    ("filter", Own(filter)),
    ("apply", Own(filter)),
    ("autoescape", Own(autoescape)),
    ("trans", Own(translate_block)),
    ("plural", Role::Else),
    ("pluralize", Role::Else),
    ("raw", Role::Raw),
    ("verbatim", Role::Raw),
    ("spaceless", Role::Transparent),
    ("cache", Role::Transparent),
    ("trans_default_domain", Role::Silent),
];

pub(super) const DJANGO_TAGS: &[(&str, Role)] = &[
    ("empty", Role::Else),
    ("comment", Role::Comment),
    ("load", Role::Silent),
    ("trans", Own(translate)),
    ("translate", Own(translate)),
    ("blocktrans", Own(translate_block)),
    ("blocktranslate", Own(translate_block)),
    ("firstof", Own(first_of)),
    ("csrf_token", Own(|it| it.site().fixed("<input type=\"hidden\">"))),
    ("language", Role::Transparent),
    ("localize", Role::Transparent),
    ("localtime", Role::Transparent),
    ("timezone", Role::Transparent),
];

/// Twig trusts a string that is shown just as it is written.
pub(super) fn twig_output(it: &mut Reader) -> Expr {
    fn is_written(value: &Expr) -> bool {
        match &value.kind {
            Kind::If(_, then, otherwise) => is_written(then) && is_written(otherwise),
            kind => matches!(kind, Kind::Text(_) | Kind::Null),
        }
    }
    let value = it.whole_expression();
    let is_raw = is_written(&value);
    it.shown(value, is_raw)
}

fn each(it: &mut Reader) -> Expr {
    let names = it.loop_names();
    it.eat("in");
    let mut over = it.alternatives();
    if it.eat("reversed") {
        over = it.helper("reverse", vec![over]);
    }
    if !it.is_done() {
        over = it.helper("%some", vec![over]);
    }
    it.each(over, names)
}

fn set(it: &mut Reader) -> Expr {
    let mut names = vec![it.word()];
    let field = it.eat(".").then(|| it.word());
    while it.eat(",") {
        names.push(it.word());
    }
    let value = if it.eat("=") {
        it.whole_expression()
    } else {
        let filters = it.rest;
        let text = it.captured(names[0]);
        it.rest = filters;
        it.filters(text)
    };
    match (&names[..], field) {
        ([name], None) => it.assign(name, value),
        ([name], Some(field)) => {
            it.namespaces.push(name);
            it.assign_field(name, field, value)
        }
        _ => {
            let values = it.bind(it.unknown(vec![value]));
            names.iter().for_each(|name| _ = it.assign(name, it.site().name(&values)));
            it.site().null()
        }
    }
}

fn with(it: &mut Reader) -> Expr {
    let (mut arguments, name) = it.tag_arguments();
    let old_style = name.zip(arguments.positional.pop_if(|_| name.is_some()));
    arguments.named.extend(old_style.map(|(name, value)| Property::named(name, value)));
    arguments.positional.retain(|value| it.variable_of(value) != Some("only"));
    it.with(arguments.into_fields(), Reader::body_to_end)
}

fn evaluate(it: &mut Reader) -> Expr {
    let value = it.whole_expression();
    it.helper("%nothing", vec![value])
}

pub(super) fn extends(it: &mut Reader) -> Expr {
    let name = it.expression();
    // One that is chosen by a condition may be either.
    it.parent = Some(match it.parent.take() {
        Some(other) => it.site().unknown().choose(other, name),
        None => name,
    });
    it.site().null()
}

pub(super) fn block(it: &mut Reader) -> Expr {
    let name = it.take(|char| is_word(char) || char == '-');
    let has_value = it.dialect.syntax == Syntax::Twig && !it.is_done();
    it.define_block(name, |it| if has_value { twig_output(it) } else { it.body_to_end() });
    it.show_block(it.site_of(name).fixed(name), it.scope())
}

/// The name of the template that is asked for, the variables that it sees, and its arguments.
fn included(it: &mut Reader) -> (Expr, Expr, Expr) {
    let name = it.expression();
    _ = it.eat("ignore") && it.eat("missing");
    let is_alone = it.eat("without") || it.rest.split_whitespace().any(|word| word == "only");
    it.eat("with");
    it.eat("context");
    let mut arguments = it.tag_arguments().0;
    arguments.positional.retain(|value| it.variable_of(value) != Some("only"));
    let scope = if is_alone { it.site().unknown() } else { it.scope() };
    (name, scope, it.site().object(arguments.into_fields()))
}

fn include(it: &mut Reader) -> Expr {
    let (name, scope, arguments) = included(it);
    it.render("include", name, scope, arguments).member(TEXT)
}

/// An include that has blocks of its own.
fn embed(it: &mut Reader) -> Expr {
    let site = it.site();
    let (name, scope, arguments) = included(it);
    let outer = std::mem::take(&mut it.blocks);
    let unused = it.body_to_end();
    it.bind(unused);
    let chain = site.list(vec![site.object(std::mem::replace(&mut it.blocks, outer))]);
    let scope = site.object(vec![Property::Spread(scope), Property::Spread(arguments)]);
    site.name("%extend").call(vec![name, scope, chain]).member(TEXT)
}

fn define_macro(it: &mut Reader) -> Expr {
    let (name, scope) = (it.word(), it.final_scope());
    let value = it.macro_value(scope);
    it.assign(name, value)
}

/// Calls a macro, which can call the block that follows.
fn call(it: &mut Reader) -> Expr {
    let caller = it.macro_value(it.scope());
    let mut call = it.whole_expression();
    if let Kind::Call(_, arguments) = &mut call.kind
        && let Some(Expr { kind: Kind::Object(named), .. }) = arguments.get_mut(1)
    {
        named.push(Property::named("caller", caller));
        return call;
    }
    it.unknown(vec![call, caller])
}

/// The variables that the named template ends with.
fn exports(it: &mut Reader) -> Expr {
    let site = it.site();
    if it.eat("_self") {
        return it.final_scope();
    }
    let name = it.alternatives();
    let scope = if it.rest.contains("with context") { it.scope() } else { site.unknown() };
    it.render("include", name, scope, site.null()).member(SCOPE)
}

fn import(it: &mut Reader) -> Expr {
    let exports = exports(it);
    it.eat("as");
    let name = it.word();
    it.assign(name, exports)
}

fn import_names(it: &mut Reader) -> Expr {
    let exports = exports(it);
    let exports = it.bind(exports);
    while it.eat("import") || it.eat(",") {
        let name = it.word();
        let local = if it.eat("as") { it.word() } else { name };
        it.assign(local, it.site().name(&exports).member(name));
    }
    it.site().null()
}

fn filter(it: &mut Reader) -> Expr {
    let filters = it.rest;
    let text = it.captured("%filtered");
    it.rest = filters;
    let text = it.filter(text);
    it.filters(text)
}

fn autoescape(it: &mut Reader) -> Expr {
    let escapes = !matches!(it.word(), "false" | "False" | "off");
    let outer = std::mem::replace(&mut it.escapes, escapes);
    let text = it.body_to_end();
    it.escapes = outer;
    text
}

fn first_of(it: &mut Reader) -> Expr {
    let (arguments, target) = it.tag_arguments();
    let values = arguments.positional.into_iter().take(super::DEEPEST).rev();
    let first = values.fold(it.site().null(), |later, value| it.either_one(value, later));
    match target {
        Some(name) => it.assign(name, first),
        None => it.shown(first, false),
    }
}

fn translate(it: &mut Reader) -> Expr {
    let mut arguments = Arguments::from(vec![it.operand()]);
    arguments.named.push(Property::named("%is_tag", it.site().bool(true)));
    if it.eat("context") {
        arguments.named.push(Property::named("%context", plain(it.operand())));
    }
    let text = it.call_helper("trans", arguments);
    match it.tag_arguments().1 {
        Some(name) => it.assign(name, it.safe(text)),
        None => text,
    }
}

/// `{% blocktrans %}`, and the `{% trans %}` of Jinja and Twig.
fn translate_block(it: &mut Reader) -> Expr {
    let (site, mut arguments) = (it.site(), Arguments::default());
    let (mut is_trimmed, mut target) = (it.dialect.syntax == Syntax::Twig, None);
    arguments.named.push(Property::named("%is_tag", site.bool(true)));
    while !it.is_done() {
        let is_count = it.eat("count");
        if it.eat("trimmed") {
            is_trimmed = true;
        } else if it.eat("asvar") {
            target = Some(it.word());
        } else if it.eat("context") || it.is_at("\"") || it.is_at("'") {
            arguments.named.push(Property::named("%context", plain(it.operand())));
        } else if it.eat("from") {
            arguments.named.push(Property::named("domain", it.operand()));
        } else if let Some(key) =
            it.key().or_else(|| (is_count && it.eat("=")).then(|| Key::Name("count".into())))
        {
            let value = it.operand();
            let value = it.bind(value);
            arguments.named.extend(is_count.then(|| Property::named("%count", site.name(&value))));
            arguments.named.push(Property::new(key, it.shown(site.name(&value), false)));
        } else if it.take(|char| !char.is_whitespace()).is_empty() {
            break;
        }
    }
    let id = message(it, is_trimmed, &mut arguments);
    if it.take_tag(|role| matches!(role, Role::Else)).is_some() {
        let plural = message(it, is_trimmed, &mut arguments);
        arguments.named.push(Property::named("%plural", plural));
    }
    it.end();
    arguments.positional.push(id);
    let text = it.call_helper("trans", arguments);
    match target {
        Some(name) => it.assign(name, it.safe(text)),
        None => text,
    }
}

/// The id that a block spells. The variables in it are added to `arguments`.
fn message(it: &mut Reader, is_trimmed: bool, arguments: &mut Arguments) -> Expr {
    let (site, mut parts) = (it.site(), Vec::new());
    while let Some(token) = it.tokens.next_if(|token| !matches!(token, Token::Tag { .. })) {
        if let Token::Text(mut text) = token {
            let is_last = matches!(it.tokens.peek(), Some(Token::Tag { .. }));
            if is_trimmed && parts.is_empty() {
                text = text.trim_ascii_start();
            }
            if is_trimmed && is_last {
                text = text.trim_ascii_end();
            }
            let literal = it.literal(text, Form::Template(it.dialect.syntax));
            parts.push(Expr::text(Literal { key: Some("%id".into()), ..literal }));
        } else if let Token::Output { code, .. } = token {
            let name = code.trim();
            parts.push(it.site_of(name).fixed(&format!("%({name})s")));
            if arguments.named.iter().all(|given| given.name() != Some(name)) {
                arguments.named.push(Property::named(name, it.shown(it.variable(name), false)));
            }
        }
    }
    site.joined(parts)
}
