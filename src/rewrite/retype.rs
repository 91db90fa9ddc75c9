//! Rules 13, 14, 16 and 18 to 20: what kind of value is written, and where.

use super::judge::Audit;
use super::replacement::Replacement;
use super::showing::Showing;
use crate::eval::{Evaluator, World};
use crate::ir::{Expr, FileId, Kind, Literal, Site, TypeFact};
use crate::locate::Change;
use crate::lower::Language;
use crate::project::stem_of;
use crate::refusal::{Code, Refusal, quoted};
use crate::rule::Rule;
use crate::text::{Dialect, Form, Host, Scalar, is_plain_number, string_literal};

pub(super) fn is_number(literal: &Literal) -> bool {
    matches!(literal.form, Form::Bare(_))
        && literal.value.starts_with(|char: char| char.is_ascii_digit() || "-.".contains(char))
}

/// The write for `change`, with the rule that decided its kind.
pub(super) fn write<'a>(
    world: World<'a>,
    change: &Change<'a>,
    way: Showing,
    audit: &Audit,
) -> Result<(Replacement<'a>, Option<Rule>), Refusal> {
    let (literal, new) = (change.literal, change.new_value());
    let is_quoted = matches!(
        literal.form,
        Form::String(..) | Form::Json | Form::Yaml(Scalar::Single | Scalar::Double)
    );
    if is_number(literal) && is_plain_number(&new) {
        Ok((Replacement::code(literal.site, new.clone(), new), Some(Rule::KeepTypes)))
    } else if is_number(literal) {
        number_as_text(world, change, way, audit)
    } else if literal.among_numbers
        && !audit.is_called_on
        && is_plain_number(&new)
        && !is_plain_number(&literal.value)
    {
        let (start, end) =
            (literal.site.start - u32::from(is_quoted), literal.site.end + u32::from(is_quoted));
        Ok((
            Replacement::code(Site { start, end, ..literal.site }, new.clone(), new),
            Some(Rule::BackToNumber),
        ))
    } else if let Form::Bare(_) = literal.form {
        Ok((renamed(world, literal, &new)?, None))
    } else {
        Ok((Replacement::Text(change.clone()), None))
    }
}

/// Gives a key, a case or a type's member the whole of a new text.
pub(super) fn renamed<'a>(
    world: World<'a>,
    literal: &'a Literal,
    new: &str,
) -> Result<Replacement<'a>, Refusal> {
    let Form::Bare(host) = literal.form else {
        return Ok(Replacement::Text(Change::of_all(literal, new)));
    };
    let is_name = new.starts_with(|char: char| !char.is_ascii_digit())
        && new.chars().all(|char| char.is_ascii_alphanumeric() || "_$".contains(char));
    if new == "__proto__" {
        return Err(unspellable(world, literal.site, new));
    }
    let is_bare = if is_number(literal) { is_plain_number(new) } else { is_name };
    let mut source =
        if is_bare { new.to_owned() } else { string(world, literal.site, new, host.for_name())? };
    // `{ Lift }` is short for `{ Lift: Lift }`.
    let after = world
        .project
        .text(literal.site.file)
        .ok()
        .and_then(|text| text.get(literal.site.range().end..));
    if !is_number(literal) && after.is_some_and(|after| after.trim_start().starts_with([',', '}']))
    {
        source = format!("{source}: {}", literal.value);
    }
    Ok(Replacement::code(literal.site, source, new.to_owned()))
}

fn number_as_text<'a>(
    world: World<'a>,
    change: &Change<'a>,
    way: Showing,
    audit: &Audit,
) -> Result<(Replacement<'a>, Option<Rule>), Refusal> {
    let (project, literal, new) = (world.project, change.literal, change.new_value());
    let display = change
        .shown_by
        .map(|shown| if let Kind::Show(inner, _) = &shown.kind { inner } else { shown });
    let is_in_place = display.is_some_and(
        |display| matches!(&display.kind, Kind::Number(own) if own.site == literal.site),
    );
    let mut names: Vec<&str> = literal.key.as_deref().into_iter().collect();
    names.extend(display.and_then(last_name));
    names.extend(variable_around(world, literal.site));
    let files = audit
        .files
        .iter()
        .copied()
        .chain(way.tags().take(3).map(|(_, tag)| tag.file))
        .chain(project.schema_of(literal.site.file));
    let is_declared =
        |fact: &&TypeFact| matches!(fact, TypeFact::Number { of } if names.contains(&&**of));
    let why = match audit.arithmetic {
        _ if is_in_place => None,
        Some(_) => Some("the program computes with it"),
        None if !audit.partners.is_empty() => Some("the program looks things up by it"),
        None => type_facts(world, files, &["number", "Number"])
            .into_iter()
            .find(is_declared)
            .map(|_| "it is declared a number"),
    };
    let Some(why) = why else {
        let Form::Bare(host) = literal.form else {
            return Err(unspellable(world, literal.site, &new));
        };
        let looks_numeric =
            new.starts_with(|char: char| char.is_ascii_digit()) && !new.contains(' ');
        return Ok((
            Replacement::code(literal.site, string(world, literal.site, &new, host)?, new),
            Some(if is_in_place {
                Rule::JsxExpressions
            } else if looks_numeric {
                Rule::NumericLookingText
            } else {
                Rule::NumberToWords
            }),
        ));
    };
    match display.filter(|display| Evaluator::new(world).gives_only(display, literal)) {
        Some(display) => {
            let host = match project.language(display.site.file) {
                Language::Markup(Dialect::Vue) => Host::Mustache,
                Language::Markup(Dialect::Heex | Dialect::Eex) | Language::Elixir => Host::Elixir,
                _ => Host::File,
            };
            Ok((
                Replacement::code(display.site, string(world, display.site, &new, host)?, new),
                Some(Rule::NumbersInUse),
            ))
        }
        None => {
            let reason = format!(
                "{} cannot become {}: {why}, and what displays it displays other values too",
                literal.value,
                quoted(&new)
            );
            let sites = [Some(literal.site), audit.arithmetic, display.map(|display| display.site)];
            Err(Refusal::new(Code::Typed, reason)
                .at(sites.into_iter().flatten().map(|site| project.place(site))))
        }
    }
}

/// The name that the top-level statement around `site` declares.
fn variable_around<'a>(world: World<'a>, site: Site) -> Option<&'a str> {
    let mut statements = world.module(site.file)?.body.iter();
    let around = statements.find(|statement| {
        statement.expr().is_some_and(|value| {
            value.site.contains(site) && !matches!(value.kind, Kind::Function(_))
        })
    })?;
    around.names().pop()
}

fn last_name(expr: &Expr) -> Option<&str> {
    if let Kind::Member(_, key) = &expr.kind { key.text() } else { expr.name() }
}

/// `text` as a string for the place at `site`, in the quotes that its file prefers.
fn string(world: World, site: Site, text: &str, host: Host) -> Result<String, Refusal> {
    let mut lead_of_double = 0_isize;
    world.module(site.file).into_iter().for_each(|module| {
        module.each_literal(&mut |literal| match literal.form {
            Form::String('"', _) => lead_of_double += 1,
            Form::String('\'', _) => lead_of_double -= 1,
            _ => {}
        });
    });
    let source = string_literal(text, if lead_of_double > 0 { '"' } else { '\'' }, host);
    source.ok_or_else(|| unspellable(world, site, text))
}

pub(super) fn unspellable(world: World, site: Site, text: &str) -> Refusal {
    Refusal::new(Code::Unspellable, format!("{} cannot be spelled in that place", quoted(text)))
        .at([world.project.place(site)])
}

/// What the types in `files`, and in the files that they import, say. Only files with one of
/// `words` count.
pub(super) fn type_facts<'a>(
    world: World<'a>,
    files: impl Iterator<Item = FileId>,
    words: &[&str],
) -> Vec<&'a TypeFact> {
    let project = world.project;
    let has_types = |file: &FileId| {
        let extension = project.path(*file).rsplit('.').next().unwrap_or_default();
        matches!(extension, "ts" | "tsx" | "mts" | "cts")
            || matches!(
                project.language(*file),
                Language::Markup(Dialect::Vue | Dialect::Svelte | Dialect::Astro)
            )
            || project.text(*file).is_ok_and(|text| text.contains("PropTypes.number"))
    };
    let mut files: Vec<_> = files.filter(has_types).collect();
    files.sort_unstable();
    files.dedup();
    let imports = |file: &FileId| project.imported_by(*file).iter().copied();
    let imported: Vec<_> = files.iter().flat_map(imports).filter(has_types).collect();
    let is_barrel = |file: &&FileId| {
        stem_of(project.path(**file)) == "index" && project.path(**file).ends_with(".ts")
    };
    files.extend(imported.iter().filter(is_barrel).flat_map(imports).filter(has_types));
    files.extend(imported);
    files.sort_unstable();
    files.dedup();
    files.retain(|file| {
        project.text(*file).is_ok_and(|text| words.iter().any(|word| text.contains(word)))
    });
    files
        .into_iter()
        .filter_map(|file| world.module(file))
        .flat_map(|module| &module.types)
        .collect()
}
