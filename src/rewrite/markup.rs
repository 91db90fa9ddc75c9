//! Rule 21 for text between tags, which a program can only get hold of through the page.

use super::couple::Subject;
use crate::eval::World;
use crate::ir::{Expr, FileId, Key, Kind, Module, Site};
use crate::lower::Language;
use crate::project::is_language_tag;
use crate::refusal::{Code, Refusal, quoted};
use crate::text::{Dialect, squash};

/// Refuses a text that a form submits, or that a script sets or compares.
pub(super) fn audit(world: World, (change, way): Subject) -> Result<(), Refusal> {
    let (project, literal) = (world.project, change.literal);
    let Some((name, tag)) = way.tags().next() else { return Ok(()) };
    let refuse = |why: &str, site: Site| {
        let reason = format!("{} cannot change alone: {why}", quoted(&literal.value));
        Err(Refusal::new(Code::Coupled, reason)
            .at([literal.site, site].map(|site| project.place(site))))
    };
    let start_tag = project.source(tag);
    let gives_value = start_tag.split([' ', '\t', '\n', ':', '{', '=', '}']).any(|word| {
        word.eq_ignore_ascii_case("value") || word.starts_with("...") || word == "v-bind"
    });
    if name == "option" && !gives_value {
        return refuse("it is also the value that its form submits", tag);
    }
    let text = squash(&literal.value);
    let is_source = |attribute: &str| {
        attribute.split_once('=').is_some_and(|(name, value)| {
            is_language_tag(name) && value.get(1..).is_some_and(|value| value.starts_with(&text))
        })
    };
    if start_tag.split(" data-").skip(1).any(is_source) {
        return refuse("a script takes it from an attribute of its element", tag);
    }
    let names = names_in(start_tag);
    let is_control = matches!(name, "button" | "a" | "li" | "label");
    if ["this.innerText", "this.textContent"].iter().any(|own| start_tag.contains(own)) {
        return refuse("its handler passes it on", tag);
    }
    let is_html = project.language(tag.file) == Language::Markup(Dialect::Html);
    let scripts = if is_html { world.scripts_of(tag.file) } else { Vec::new() };
    let may_matter = |file: &FileId| {
        project.text(*file).is_ok_and(|source| {
            (is_html || source.contains(".textContent") || source.contains(".innerText"))
                && source.matches(&text).count() > usize::from(*file == literal.site.file)
        })
    };
    let by_id = if is_html && start_tag.contains(" id=") { project.all_holders() } else { &[] };
    let by_id =
        by_id.iter().copied().filter(|file| matches!(project.language(*file), Language::Script(_)));
    for file in scripts.into_iter().chain([tag.file]).chain(by_id).filter(may_matter) {
        let Some(module) = world.module(file) else { continue };
        let is_involved =
            (is_html && selects(module, &names)) || (is_control && reads_texts(module));
        if let Some(site) = same_text(module, &text).filter(|_| is_involved) {
            return refuse("a script sets or compares the same text in that element", site);
        }
    }
    Ok(())
}

/// The selectors for the id and the classes in a start tag of HTML.
fn names_in(start_tag: &str) -> Vec<String> {
    let names = |(attribute, sign)| {
        let value = start_tag.split_once(attribute).and_then(|(_, rest)| {
            rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>']).next()
        });
        value.unwrap_or_default().split_ascii_whitespace().map(move |name| format!("{sign}{name}"))
    };
    [(" id=", '#'), (" class=", '.')].into_iter().flat_map(names).collect()
}

/// Whether the script looks for an element by one of these selectors.
fn selects(module: &Module, selectors: &[String]) -> bool {
    let mut selects = false;
    module.walk(&mut |expr| {
        if let Some((
            call @ ("getElementById" | "querySelector" | "$" | "jQuery"),
            [Expr { kind: Kind::Text(sought), .. }],
        )) = expr.called()
        {
            let skipped = usize::from(call == "getElementById");
            selects |= selectors.iter().any(|selector| selector[skipped..] == *sought.value);
        }
    });
    selects
}

/// Whether the script reads what elements show, and does not only set it.
fn reads_texts(module: &Module) -> bool {
    let is_text = |expr: &Expr| matches!(&expr.kind, Kind::Member(_, Key::Name(name)) if matches!(&**name, "textContent" | "innerText"));
    let (mut mentions, mut writes) = (0, 0);
    module.walk(&mut |expr| {
        mentions += usize::from(is_text(expr));
        writes += usize::from(matches!(&expr.kind, Kind::Assign { target, .. } if is_text(target)));
    });
    mentions > writes
}

/// A value of the program that equals `text`, and is no caption.
fn same_text(module: &Module, text: &str) -> Option<Site> {
    let is_caption = |key: &str| {
        matches!(
            key,
            "label" | "title" | "text" | "children" | "alt" | "aria-label" | "placeholder"
        )
    };
    let mut same = None;
    module.walk(&mut |expr| {
        if let Kind::Text(other) = &expr.kind
            && !other.is_markup()
            && !other.key.as_deref().is_some_and(is_caption)
            && squash(&other.value) == text
        {
            same = Some(other.site);
        }
    });
    same
}
