//! Literals that equal an edited text, where no flow of values shows whether they depend on it.

use super::retype::type_facts;
use super::showing::Showing;
use crate::eval::World;
use crate::ir::{Expr, FileId, Kind, Literal, Operator, Site, TypeFact};
use crate::text::{Dialect, Form};

fn is_stranger(other: &Literal, literal: &Literal, partners: &[&Literal]) -> bool {
    other.value == literal.value
        && !other.is_markup()
        && partners.iter().chain([&literal]).all(|known| known.site != other.site)
}

/// Another value in the project that has the literal's text, alone or between delimiters.
pub(super) fn mention(world: World, literal: &Literal) -> Option<Site> {
    let is_delimiter = |char: char| ",;|/>:".contains(char);
    let files = world.project.mentioning(&literal.value).into_iter();
    files.filter_map(|file| world.module(file)).find_map(|module| {
        let mut found = None;
        module.each_literal(&mut |other| {
            let has_text = other.value == literal.value
                || other.value.split(is_delimiter).any(|part| *part.trim() == *literal.value);
            let is_for_scripts = !matches!(other.form, Form::Attribute(Dialect::Html, _))
                || other.key.as_deref().is_some_and(|name| name.starts_with("data-"));
            found = found.or((has_text
                && is_for_scripts
                && !other.is_markup()
                && other.site != literal.site)
                .then_some(other.site));
        });
        found
    })
}

/// An equal literal in `files` that something is tested against, and that is not renamed with it.
pub(super) fn tested(
    world: World,
    files: impl Iterator<Item = FileId>,
    literal: &Literal,
    partners: &[&Literal],
) -> Option<Site> {
    let holds_it =
        |file: &FileId| world.project.text(*file).is_ok_and(|text| text.contains(&*literal.value));
    let mut found = None;
    let mut test = |operand: &Expr| {
        let items = if let Kind::List(items) = &operand.kind {
            items
        } else {
            std::slice::from_ref(operand)
        };
        let is_equal = |item: &&Expr| {
            item.as_text().is_some_and(|other| is_stranger(other, literal, partners))
        };
        found = found.or(items.iter().find(is_equal).map(|item| item.site));
    };
    for module in files.filter(holds_it).filter_map(|file| world.module(file)) {
        module.walk(&mut |expr| match (&expr.kind, expr.called()) {
            (Kind::Binary(Operator::Equal, left, right), _) => {
                [left, right].into_iter().for_each(|side| test(side))
            }
            (Kind::Member(list, key), _) if key.text() == Some("includes") => test(list),
            (_, Some(("enum" | "literal", [members]))) => test(members),
            _ => {}
        });
    }
    found
}

/// The member of a literal type that `literal` spells, or a place that may still need the old text.
pub(super) fn type_member<'a>(
    world: World<'a>,
    literal: &Literal,
    partners: &[&'a Literal],
    way: Showing,
) -> Result<Option<&'a Literal>, Site> {
    let project = world.project;
    if !matches!(literal.form, Form::String(..) | Form::Attribute(..) | Form::Bare(_))
        || project.is_catalog(literal.site.file)
    {
        return Ok(None);
    }
    let homes = || {
        let tags = way.tags().take(3).map(|(_, tag)| tag.file);
        partners.iter().chain([&literal]).map(|literal| literal.site.file).chain(tags)
    };
    let mut members =
        type_facts(world, homes(), &[&literal.value]).into_iter().filter_map(|fact| match fact {
            TypeFact::Member(member) if member.value == literal.value => Some(member),
            _ => None,
        });
    let member = members.next();
    // `(typeof sizes)[number]` makes a type of the list itself.
    let makes_type = |list: &str| {
        project.text(literal.site.file).is_ok_and(|text| text.contains(&format!("typeof {list}")))
    };
    if member.is_none() && !literal.key.as_deref().is_some_and(makes_type) {
        return Ok(None);
    }
    let mut stranger = members.next().map(|other| other.site);
    if let Some((member, key)) = member.zip(literal.key.as_deref()).filter(|_| partners.is_empty())
    {
        let alias = member.key.as_deref().unwrap_or_default();
        let gives_type = |fact: &&TypeFact| match fact {
            TypeFact::Named { of, name } => **of == *key && **name == *alias,
            _ => false,
        };
        let has_type = alias == key
            || alias.is_empty()
            || type_facts(world, homes(), &[alias]).iter().any(gives_type);
        stranger = stranger.or((!has_type).then_some(member.site));
    }
    let home = member.unwrap_or(literal).site.file;
    for module in
        project.importers(home).into_iter().chain([home]).filter_map(|file| world.module(file))
    {
        module.each_literal(&mut |other| {
            if is_stranger(other, literal, partners) {
                stranger = Some(other.site);
            }
        });
    }
    stranger.map_or(Ok(member), Err)
}
