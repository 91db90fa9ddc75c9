//! The limits that a collection's schema sets on its documents, past which the build fails.

use super::paths::is_content;
use crate::eval::{Consequence, World};
use crate::ir::{Expr, FileId, Kind, Literal, Module};
use crate::text::Form;

/// Checks that only some texts pass, and that are not worked out.
const STRICT: [&str; 12] = [
    "regex",
    "email",
    "url",
    "uuid",
    "startsWith",
    "endsWith",
    "includes",
    "refine",
    "superRefine",
    "reference",
    "nativeEnum",
    "date",
];

/// The refusal, if the schema in `config` may not take `new` for the field that `literal` is.
pub(super) fn check<'a>(
    world: World<'a>,
    config: Option<FileId>,
    literal: &Literal,
    new: &str,
) -> Vec<Consequence<'a>> {
    let (project, path) = (world.project, world.project.path(literal.site.file));
    let is_data = is_content(path) && matches!(literal.form, Form::Yaml(_) | Form::Json);
    let Some((config, field)) = config.zip(literal.key.as_deref()).filter(|_| is_data) else {
        return Vec::new();
    };
    let mut faults = Vec::new();
    let files = [config].into_iter().chain(project.imported_by(config).iter().copied());
    for module in files.filter_map(|file| world.module(file)) {
        let others = other_collections(module, path);
        module.walk(&mut |expr| {
            let rule = expr
                .field(field)
                .filter(|rule| !others.iter().any(|other| other.site.contains(rule.site)));
            faults.extend(rule.and_then(|rule| Some((fault(module, rule, new, 0)?, rule.site))));
        });
    }
    let refusal = |(why, site)| Consequence::Breaks(format!("the collection's schema {why}"), site);
    faults.into_iter().map(refusal).collect()
}

/// The definitions that are not the document's at `path`, if a folder's name shows which is.
fn other_collections<'m>(module: &'m Module, path: &str) -> Vec<&'m Expr> {
    let mut named: Vec<(&str, &Expr)> = Vec::new();
    for statement in &module.body {
        named.extend(statement.names().pop().zip(statement.expr()));
    }
    module.walk(&mut |expr| {
        named.extend(
            expr.properties().iter().filter_map(|field| Some((field.name()?, field.value()))),
        );
    });
    named.retain(|(_, value)| matches!(value.called(), Some(("defineCollection", _))));
    let is_own = |(name, _): &(&str, &Expr)| path.split('/').any(|folder| folder == *name);
    let has_own = named.iter().any(is_own);
    named.iter().filter(|entry| has_own && !is_own(entry)).map(|(_, value)| *value).collect()
}

/// What `rule`, such as `z.string().max(60)`, has against `text`.
fn fault(module: &Module, rule: &Expr, text: &str, depth: usize) -> Option<String> {
    let declared = |name: &str| module.body.iter().find(|line| line.names() == [name])?.expr();
    let inner = |rule: &Expr| (depth < 32).then(|| fault(module, rule, text, depth + 1))?;
    let Kind::Call(callee, _) = &rule.kind else { return inner(declared(rule.name()?)?) };
    let (check, arguments) = rule.called()?;
    let owner = callee.as_member().map(|(owner, _)| owner);
    let argument = arguments.first().map(|first| first.name().and_then(declared).unwrap_or(first));
    let length = text.encode_utf16().count();
    let bound = match argument.map(|bound| &bound.kind) {
        Some(Kind::Number(bound)) => bound.value.parse::<usize>().ok(),
        _ => None,
    };
    let is_member = |item: &Expr| item.as_text().is_some_and(|member| *member.value == *text);
    let own = match (check, argument.map(|argument| &argument.kind)) {
        ("max" | "min" | "length", _) if !owner.is_some_and(is_string) => None,
        ("max", _) if bound.is_none_or(|most| length > most) => Some("limits its length"),
        ("min", _) if bound.is_none_or(|least| length < least) => Some("asks for a longer text"),
        ("length", _) if bound != Some(length) => Some("fixes its length"),
        ("enum", Some(Kind::List(members))) if members.iter().any(is_member) => None,
        ("enum" | "literal", _) => Some("lists the texts that it may be"),
        ("array" | "optional" | "nullable", _) if let Some(why) = argument.and_then(inner) => {
            return Some(why);
        }
        _ if STRICT.contains(&check) => Some("checks its spelling"),
        _ => None,
    };
    own.map(str::to_owned).or_else(|| inner(owner?))
}

/// Whether a bound on `rule` counts characters, and not items or an amount.
fn is_string(rule: &Expr) -> bool {
    let Kind::Call(callee, _) = &rule.kind else { return true };
    match callee.as_member() {
        Some((_, "array" | "number")) => false,
        Some((owner, _)) => is_string(owner),
        None => true,
    }
}
