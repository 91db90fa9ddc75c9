//! The Ruby in ERB, and the helpers with which Rails makes elements.

use super::calls::Arguments;
use super::dialects::Role::{self, Own};
use super::lex::{find_outside, is_word};
use super::scope::{ITEM, KEY};
use super::{ARGUMENTS, CONTENT, Reader, SECTIONS, TEXT};
use crate::ir::{CHILDREN, Expr, Kind, Operator, Property, Tag};
use crate::text::Dialect;

pub(super) const TAGS: &[(&str, Role)] = &[
    ("if", Role::If),
    ("unless", Role::Unless),
    ("elsif", Role::ElseIf),
    ("else", Role::Else),
    ("case", Role::Case),
    ("when", Role::When),
    ("end", Role::End),
    ("}", Role::End),
    ("for", Own(each_in)),
    ("while", Own(|it| it.each(it.site().unknown(), Vec::new()))),
    ("until", Own(|it| it.each(it.site().unknown(), Vec::new()))),
    ("begin", Own(|it| it.uncertain_block())),
    ("rescue", Role::Else),
    ("break", Role::Break),
    ("next", Role::Continue),
];

/// The variable that holds the block while its call is lowered.
const BLOCK: &str = "%block";
/// The methods that run their block for each item.
const LOOPS: [&str; 5] = [".each", ".each_with_index", ".each_pair", ".find_each", ".times"];
/// The helpers that make a form, and give its builder to their block.
const FORMS: [&str; 4] = ["form_with", "form_for", "form_tag", "simple_form_for"];

/// Whether a name is followed by arguments without brackets, as in `link_to "Home", root_path`.
pub(super) fn starts_argument(rest: &str) -> bool {
    let Some(next) = rest.strip_prefix(' ').map(str::trim_start) else { return false };
    let word = &next[..next.find(|char| !is_word(char)).unwrap_or(next.len())];
    let is_symbol = next.strip_prefix(':').is_some_and(|name| name.starts_with(is_word));
    let is_keyword = matches!(word, "if" | "unless" | "do" | "and" | "or" | "then" | "in");
    is_symbol || next.starts_with(['"', '\'', '@']) || !(word.is_empty() || is_keyword)
}

pub(super) fn output(it: &mut Reader, is_raw: bool) -> Expr {
    modified(it, |it| {
        let value = value(it);
        it.shown(value, is_raw)
    })
}

pub(super) fn statement(it: &mut Reader) -> Expr {
    modified(it, |it| {
        let target = it.attempt(|it| {
            let name = it.word();
            let operator =
                ["||=", "+=", "<<", "==", "="].into_iter().find(|operator| it.eat(operator))?;
            (operator != "==").then_some((name, operator))
        });
        let has_block = split_block(it.rest).is_some();
        let value = value(it);
        match target {
            Some((name, "=")) => it.assign(name, value),
            Some((name, "||=")) => {
                let given = it.variable(ARGUMENTS).member(name);
                let value = it.either_one(given, value);
                it.assign(name, value)
            }
            Some((name, _)) => it.assign(name, it.unknown(vec![it.variable(name), value])),
            // The text of a block is output, unless a helper keeps it.
            None if has_block => value,
            None => it.helper("%nothing", vec![value]),
        }
    })
}

/// Lowers the code before a trailing `if` or `unless`.
fn modified<'s>(it: &mut Reader<'_, 's>, lower: impl FnOnce(&mut Reader<'_, 's>) -> Expr) -> Expr {
    let code = it.rest.trim_start();
    let is_modifier = |rest: &str| {
        let is_value = code[..code.len() - rest.len()].trim_end().ends_with('=');
        (rest.starts_with(" if ") || rest.starts_with(" unless ")) && !is_value
    };
    let Some(at) = find_outside(code, is_modifier) else { return lower(it) };
    it.rest = &code[at..];
    let test = it.modifier();
    it.rest = &code[..at];
    let branch = it.branch(test, Vec::new(), lower);
    it.choose(vec![branch])
}

/// The call before a block that the tag leaves open, and the block's parameters.
fn split_block(code: &str) -> Option<(&str, &str)> {
    let code = code.trim();
    let (head, params) = code
        .strip_suffix('|')
        .and_then(|code| code.rsplit_once('|'))
        .unwrap_or((code, &code[code.len()..]));
    let head = head.trim_end();
    let call = head
        .strip_suffix("do")
        .filter(|call| !call.ends_with(is_word))
        .or(head.strip_suffix('{'))?;
    Some((call.trim_end(), params))
}

fn value(it: &mut Reader) -> Expr {
    let site = it.site();
    if let Some(keyword) =
        ["if", "unless", "case", "begin"].into_iter().find(|keyword| it.eat(keyword))
    {
        it.tag = keyword;
        let text = it.statement();
        return it.unknown(vec![text]);
    }
    let Some((call, params)) = split_block(it.rest) else { return it.whole_expression() };
    if let Some((method, list)) =
        LOOPS.iter().find_map(|name| Some((*name, call.strip_suffix(name)?)))
    {
        it.rest = list;
        let over = it.whole_expression();
        let over = if method == ".times" { it.unknown(vec![over]) } else { over };
        it.rest = params;
        let names = match params.split_once(',').filter(|_| method == ".each_with_index") {
            Some((item, index)) => [(item, ITEM), (index, KEY)]
                .map(|(name, part)| Property::named(name.trim(), site.name(part)))
                .into(),
            None => it.loop_names(),
        };
        return it.each(over, names);
    }
    let names = params.split(',').map(|name| Property::named(name.trim(), site.unknown()));
    let text = it.with(names.collect(), Reader::body_to_end);
    it.assign_own(BLOCK, it.safe(text));
    (it.rest, it.tag) = (call, BLOCK);
    let name = it.word();
    let is_call = it.is_done() || it.rest.starts_with(['(', ' ']);
    let result = if is_call {
        let arguments = if it.eat("(") { it.arguments(")") } else { it.arguments("") };
        it.function_call(name, arguments)
    } else {
        it.rest = call;
        it.whole_expression()
    };
    // No helper that is known has taken the block.
    let is_left = std::mem::take(&mut it.tag) == BLOCK;
    if is_left {
        let many = it.helper("%many", vec![it.variable(BLOCK)]);
        site.expr(Kind::Template(vec![it.helper("%nothing", vec![result]), it.wrapper(many)]))
    } else {
        result
    }
}

fn each_in(it: &mut Reader) -> Expr {
    let names = it.loop_names();
    it.eat("in");
    let over = it.alternatives();
    it.each(over, names)
}

/// The text of the block that the call being lowered is given.
fn take_block(it: &mut Reader) -> Option<Expr> {
    (it.tag == BLOCK).then(|| {
        it.tag = "";
        it.variable(BLOCK)
    })
}

pub(super) fn helper(it: &mut Reader, name: &str, mut arguments: Arguments) -> Expr {
    let site = it.site();
    match name {
        "link_to" => element(it, "a", Some("href"), arguments),
        "button_tag" => element(it, "button", None, arguments),
        "submit_tag" => submit(it, arguments),
        "label_tag" => label(it, arguments),
        "button_to" => {
            let button = element(it, "button", Some("formaction"), arguments);
            let form = vec![Property::Spread(site.unknown()), Property::named(CHILDREN, button)];
            site.element(Tag::Html("form".into()), form, Dialect::Html)
        }
        "image_tag" => {
            let source =
                arguments.shift().map(|source| Property::named("src", it.unknown(vec![source])));
            site.element(
                Tag::Html("img".into()),
                source.into_iter().chain(arguments.named).collect(),
                Dialect::Html,
            )
        }
        "content_tag"
            if let Some(tag) = arguments.positional.first().and_then(word).map(str::to_owned) =>
        {
            arguments.shift();
            element(it, &tag, None, arguments)
        }
        _ if FORMS.contains(&name)
            && let Some(content) = take_block(it) =>
        {
            let settings = it.call_helper("%unknown", arguments);
            let content = site.name("%markup").call(vec![content]);
            let hidden = site.element(Tag::Html("input".into()), Vec::new(), Dialect::Html);
            let content = site.list(vec![it.helper("%many", vec![hidden]), content]);
            let props = vec![Property::Spread(settings), Property::named(CHILDREN, content)];
            site.element(Tag::Html("form".into()), props, Dialect::Html)
        }
        "render" => render(it, arguments),
        "yield" if arguments.positional.is_empty() => it.variable(CONTENT),
        "yield" | "content_for" | "provide" | "content_for?" => section(it, name, arguments),
        "capture" | "cache" if let Some(text) = take_block(it) => text,
        "raw" | "h" => it.call_helper(if name == "h" { "escape" } else { "safe" }, arguments),
        _ => it.call_helper(&format!("%ruby:{name}"), arguments),
    }
}

/// A method of `owner`, which may be the value of `variable`.
pub(super) fn method(
    it: &mut Reader,
    owner: Expr,
    variable: Option<&str>,
    name: &str,
    mut arguments: Arguments,
) -> Expr {
    let is_builder = variable.is_some_and(|variable| !variable.starts_with('@'));
    let has_arguments = !arguments.positional.is_empty() || it.tag == BLOCK;
    match name {
        _ if variable == Some("tag") => element(it, name, None, arguments),
        "label" if is_builder && has_arguments => label(it, arguments),
        "submit" if is_builder => submit(it, arguments),
        "button"
            if is_builder
                && arguments.positional.first().is_some_and(|first| first.as_text().is_some()) =>
        {
            element(it, "button", None, arguments)
        }
        "text_field" | "email_field" | "password_field" | "search_field" | "number_field"
        | "url_field" | "phone_field"
            if is_builder =>
        {
            let props = [Property::Spread(owner.site.unknown())].into_iter().chain(arguments.named);
            owner.site.element(Tag::Html("input".into()), props.collect(), Dialect::Html)
        }
        "html_safe" => it.safe(owner),
        "to_s" | "freeze" | "presence" => owner,
        "present?" | "any?" => it.helper("%filled", vec![owner]),
        "blank?" | "empty?" => it.helper("%filled", vec![owner]).not(),
        _ => {
            let name = owner.site.fixed(name);
            arguments.positional.splice(..0, [owner, name]);
            it.call_helper("%method", arguments)
        }
    }
}

/// The text of a symbol or a plain string.
fn word(value: &Expr) -> Option<&str> {
    match &value.kind {
        Kind::Fixed(name) => Some(name),
        _ => value.as_text().map(|literal| &*literal.value),
    }
}

/// An element whose content is the block or else the first argument, and whose `address` is next.
fn element(it: &mut Reader, tag: &str, address: Option<&str>, mut arguments: Arguments) -> Expr {
    let site = it.site();
    let content = take_block(it).or_else(|| arguments.shift());
    let content = it.helper("escape", vec![content.unwrap_or(site.unknown()).keyed(CHILDREN)]);
    let mut props = vec![Property::named(CHILDREN, site.name("%markup").call(vec![content]))];
    if let Some(attribute) = address {
        let target = arguments.shift().into_iter().collect();
        props.push(Property::named(attribute, it.unknown(target)));
    }
    // Rails gives a label and a button attributes of its own.
    props.splice(..0, matches!(tag, "label" | "button").then(|| Property::Spread(site.unknown())));
    props.extend(arguments.into_fields());
    site.element(Tag::Html(tag.into()), props, Dialect::Html)
}

fn label(it: &mut Reader, mut arguments: Arguments) -> Expr {
    arguments.shift();
    element(it, "label", None, arguments)
}

fn submit(it: &mut Reader, mut arguments: Arguments) -> Expr {
    let site = it.site();
    let value = arguments.shift().unwrap_or(site.unknown());
    let own = [Property::named("type", site.fixed("submit")), Property::named("value", value)];
    site.element(
        Tag::Html("input".into()),
        own.into_iter().chain(arguments.named).collect(),
        Dialect::Html,
    )
}

/// `content_for :title, "Orders"` fills a section, and `yield :title` shows it.
fn section(it: &mut Reader, helper: &str, mut arguments: Arguments) -> Expr {
    let site = it.site();
    let name = arguments.shift();
    let Some(name) = name.as_ref().and_then(word) else { return site.unknown() };
    let earlier = it.variable(SECTIONS).member(name);
    let given = if helper == "yield" { None } else { take_block(it).or_else(|| arguments.shift()) };
    match given {
        Some(text) => {
            let text = it.safe(it.helper("escape", vec![text]));
            it.assign_field(SECTIONS, name, site.expr(Kind::Template(vec![earlier, text])))
        }
        // A partial may have filled it.
        None => {
            earlier.binary(Operator::Coalesce, site.unknown().choose(site.unknown(), site.null()))
        }
    }
}

fn render(it: &mut Reader, mut arguments: Arguments) -> Expr {
    let site = it.site();
    let named = ["partial", "layout", "template"].into_iter().find_map(|key| arguments.remove(key));
    let is_short = named.is_none();
    let Some(name) = named.or_else(|| {
        arguments.positional.first().and_then(word).is_some().then(|| arguments.shift()).flatten()
    }) else {
        return it.call_helper("%unknown", arguments);
    };
    let is_repeated = arguments.remove("collection").is_some();
    let mut locals = match arguments.remove("locals") {
        Some(locals) => vec![Property::Spread(locals)],
        None if is_short => arguments.into_fields(),
        None => Vec::new(),
    };
    locals.extend(take_block(it).map(|content| Property::named(CONTENT, content)));
    let text = it.render("include", name, it.scope(), site.object(locals)).member(TEXT);
    it.safe(if is_repeated { it.helper("%many", vec![text]) } else { text })
}
