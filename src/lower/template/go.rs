//! Go templates, with the functions that Hugo adds.

use super::dialects::Role::{self, Own};
use super::lex::is_word;
use super::scope::{Branch, ITEM, KEY};
use super::{DEEPEST, DOT, RESULT, Reader, SCOPE, TEXT};
use crate::ir::{Expr, Key, Property};

pub(super) const TAGS: &[(&str, Role)] = &[
    ("if", Role::If),
    ("else if", Role::ElseIf),
    ("else with", Role::ElseIf),
    ("else", Role::Else),
    ("end", Role::End),
    ("range", Own(range)),
    ("break", Role::Break),
    ("continue", Role::Continue),
    ("with", Own(with)),
    ("define", Own(define)),
    ("block", Own(block)),
    ("template", Own(template)),
    ("return", Own(give_back)),
];

/// The functions that take their subject last, each with the helper that takes it first.
const SUBJECT_LAST: [(&str, &str); 5] = [
    ("default", "default"),
    ("first", "%limit"),
    ("after", "%skip"),
    ("last", "%some"),
    ("truncate", "truncate"),
];

/// The functions that are operators elsewhere.
const OPERATORS: [(&str, &str); 9] = [
    ("and", "and"),
    ("or", "or"),
    ("ne", "!="),
    ("lt", "<"),
    ("le", "<="),
    ("gt", ">"),
    ("ge", ">="),
    ("add", "+"),
    ("sub", "-"),
];

/// Shows a value, or sets a variable.
pub(super) fn action(it: &mut Reader) -> Expr {
    let is_assignment = it.rest.trim_start().starts_with('$')
        && it.rest.trim_start()[1..]
            .trim_start_matches(is_word)
            .trim_start()
            .starts_with([':', '=']);
    let value = it.whole_expression();
    if is_assignment { it.site().null() } else { it.shown(value, false) }
}

pub(super) fn pipeline(it: &mut Reader) -> Expr {
    let target = it.attempt(|it| {
        let name = Some(it.word()).filter(|name| name.starts_with('$'))?;
        let is_new = it.eat(":=");
        (is_new || it.eat("=")).then_some((name, is_new))
    });
    let mut value = command(it, None);
    for _ in 0..DEEPEST {
        if it.eat("|") {
            value = command(it, Some(value));
        }
    }
    let Some((name, is_new)) = target else { return value };
    let value = if it.is_done() { value } else { it.unknown(vec![value]) };
    _ = if is_new { it.assign_own(name, value) } else { it.assign(name, value) };
    it.variable(name)
}

/// What stands at the start of a command.
enum Head<'s> {
    Value(Expr),
    Method(Expr, &'s str),
    Function(&'s str),
}

fn command(it: &mut Reader, piped: Option<Expr>) -> Expr {
    let head = head(it);
    let mut arguments = Vec::new();
    while !it.is_done() && !it.is_at("|") && !it.is_at(")") && arguments.len() < DEEPEST {
        let argument = self::head(it);
        arguments.push(apply(it, argument, Vec::new()));
    }
    arguments.extend(piped);
    apply(it, head, arguments)
}

fn head<'s>(it: &mut Reader<'_, 's>) -> Head<'s> {
    let site = it.site();
    let mut head = if let Some(value) = it.string().or_else(|| it.number()) {
        return Head::Value(value);
    } else if it.eat("(") {
        let value = it.expression();
        Head::Value(if it.eat(")") { value } else { it.unknown(vec![value]) })
    } else if it.is_at(".") {
        it.rest = it.rest.trim_start();
        if !it.rest[1..].starts_with(is_word) {
            it.eat(".");
        }
        Head::Value(it.variable(DOT))
    } else {
        let start = it.rest.trim_start();
        match it.word() {
            "" => {
                it.take(|char| !char.is_whitespace());
                Head::Value(site.unknown())
            }
            "true" => Head::Value(site.bool(true)),
            "false" => Head::Value(site.bool(false)),
            "nil" => Head::Value(site.null()),
            name if name.starts_with('$') => Head::Value(it.variable(name)),
            name @ ("site" | "page" | "hugo" | "now") => Head::Function(name),
            _ => {
                it.rest = start;
                Head::Function(it.take(|char| is_word(char) || char == '.'))
            }
        }
    };
    for _ in 0..DEEPEST {
        if it.rest.starts_with('.') && it.eat(".") {
            head = Head::Method(apply(it, head, Vec::new()), it.word());
        }
    }
    head
}

fn apply<'s>(it: &mut Reader<'_, 's>, head: Head<'s>, arguments: Vec<Expr>) -> Expr {
    match head {
        Head::Value(value) => value,
        Head::Method(owner, name) if arguments.is_empty() => it.field(owner, name),
        Head::Method(owner, name) => it.method(owner, name, arguments.into()),
        Head::Function(name) => function(it, name, arguments),
    }
}

fn function(it: &mut Reader, name: &str, mut arguments: Vec<Expr>) -> Expr {
    let site = it.site();
    if let Some((_, helper)) = SUBJECT_LAST.iter().find(|(known, _)| *known == name) {
        let turn = arguments.len().min(1);
        arguments.rotate_right(turn);
        return it.helper(helper, arguments);
    }
    let is_pair = arguments.len() == 2;
    let mut values = arguments.into_iter();
    let mut next = || values.next().unwrap_or(site.null());
    match name {
        _ if let Some((_, operator)) = OPERATORS.iter().find(|(known, _)| *known == name) => {
            let first = next();
            values.fold(first, |left, right| it.operation(left, operator, right))
        }
        "eq" if is_pair => it.operation(next(), "==", next()),
        "eq" => it.operation(next(), "in", site.list(values.collect())),
        "in" => it.operation(next(), "contains", next()),
        "not" => it.truth(next()).not(),
        "cond" => it.truth(next()).choose(next(), next()),
        "slice" => site.list(values.collect()),
        "index" => {
            let owner = next();
            values.fold(owner, |owner, key| it.helper("%index", vec![owner, key]))
        }
        "dict" => {
            let pairs = std::iter::from_fn(|| values.next().zip(values.next()));
            let field = |(key, value): (Expr, Expr)| match key.as_text() {
                Some(key) => Property::named(&key.value, value),
                None => Property::Pair(Key::Computed(Box::new(key)), value),
            };
            site.object(pairs.map(field).collect())
        }
        "partial" | "partialCached" | "partials.Include" | "partials.IncludeCached" => {
            let (name, context) = (next(), context(it, next()));
            let rendered = it.bind(it.render("include", name, site.null(), context));
            let text = it.safe(site.name(&rendered).member(TEXT));
            let result = site.name(&rendered).member(SCOPE).member(RESULT);
            it.helper("%returned", vec![result, text])
        }
        _ if it.dialect.translators.iter().any(|(known, _)| *known == name) => {
            it.helper(name, values.collect())
        }
        _ => it.helper(&format!("%go:{name}"), values.collect()),
    }
}

/// The variables of a template that is given `value`.
fn context(it: &mut Reader, value: Expr) -> Expr {
    let (site, value) = (value.site, it.bind(value));
    site.object([DOT, "$"].map(|name| Property::named(name, site.name(&value))).into())
}

fn range(it: &mut Reader) -> Expr {
    let site = it.site();
    let declared = it.attempt(|it| {
        let first = it.word();
        let second = it.eat(",").then(|| it.word());
        it.eat(":=").then_some((first, second))
    });
    let names = match declared {
        Some((key, Some(value))) => vec![(key, KEY), (value, ITEM), (DOT, ITEM)],
        Some((value, None)) => vec![(value, ITEM), (DOT, ITEM)],
        None => vec![(DOT, ITEM)],
    };
    let over = it.whole_expression();
    let over = it.helper("%by_key", vec![over]);
    it.each(
        over,
        names.into_iter().map(|(name, part)| Property::named(name, site.name(part))).collect(),
    )
}

fn with(it: &mut Reader) -> Expr {
    let first = it.narrowed();
    it.other_branches(vec![first])
}

impl Reader<'_, '_> {
    /// The branch that runs if the tag's value is filled, with that value as its context.
    pub(super) fn narrowed(&mut self) -> Branch {
        let (site, value) = (self.site(), self.whole_expression());
        let value = self.bind(value);
        let context = vec![Property::named(DOT, site.name(&value))];
        self.branch(self.truth(site.name(&value)), context, Self::body)
    }
}

fn define(it: &mut Reader) -> Expr {
    let name = it.rest.split(['"', '`']).nth(1).unwrap_or_default();
    it.define_block(name, Reader::body_to_end);
    it.site().null()
}

fn block(it: &mut Reader) -> Expr {
    let head = it.rest;
    let call = template(it);
    it.rest = head;
    define(it);
    call
}

fn template(it: &mut Reader) -> Expr {
    let name = it.string().unwrap_or(it.site().unknown());
    let value = if it.is_done() { it.site().null() } else { it.whole_expression() };
    let scope = context(it, value);
    it.show_block(name, scope)
}

fn give_back(it: &mut Reader) -> Expr {
    let value = it.whole_expression();
    it.assign(RESULT, it.site().list(vec![value]))
}
