//! Rule 21 for text between tags, which a program can only get hold of through the page.

use super::couple::Subject;
use super::judge::coupled;
use crate::eval::World;
use crate::ir::{Expr, FileId, Kind, Literal, Module, Property, Site, each_in_block};
use crate::lower::Language;
use crate::project::is_language_tag;
use crate::refusal::Refusal;
use crate::text::{Dialect, squash};

/// The members through which a script reads what an element shows.
const TEXT_MEMBERS: [&str; 2] = ["textContent", "innerText"];

/// The element that holds a text.
struct Holder<'a> {
    world: World<'a>,
    name: &'a str,
    tag: Site,
    text: String,
}

/// Refuses a text that a form submits, or that a script sets or compares.
pub(super) fn audit<'a>(world: World<'a>, (change, way): Subject<'_, 'a>) -> Result<(), Refusal> {
    let Some((name, tag)) = way.tags().next() else { return Ok(()) };
    let holder = Holder { world, name, tag, text: squash(&change.literal.value) };
    let start_tag = world.project.source(tag);
    let (why, site) = if name == "option" && !holder.has_value() {
        ("it is also the value that its form submits", tag)
    } else if start_tag.contains(" data-") && holder.has_it_by_language() {
        ("a script takes it from an attribute of its element", tag)
    } else if TEXT_MEMBERS.iter().any(|member| start_tag.contains(&format!("this.{member}"))) {
        ("its handler passes it on", tag)
    } else if let Some(site) = holder.script_with_it(change.literal) {
        ("a script sets or compares the same text in that element", site)
    } else if let Some(site) = holder.script_that_computes_it() {
        ("a script computes the text of that element", site)
    } else {
        return Ok(());
    };
    Err(coupled(world, change.literal, why, site))
}

impl<'a> Holder<'a> {
    /// Empty for an element that a script spells out in a string.
    fn props(&self) -> &'a [Property] {
        let mut props = &[][..];
        self.world.module(self.tag.file).into_iter().for_each(|module| {
            module.walk(&mut |expr| {
                if expr.site == self.tag && matches!(expr.kind, Kind::Element(_)) {
                    props = expr.properties();
                }
            });
        });
        props
    }

    fn has_value(&self) -> bool {
        match self.props() {
            [] => self.world.project.source(self.tag).contains(" value"),
            props => props.iter().any(|prop| prop.name().is_none_or(|name| name == "value")),
        }
    }

    /// Whether an attribute such as `data-en` repeats the text.
    fn has_it_by_language(&self) -> bool {
        let is_language = |prop: &&Property| {
            prop.name()
                .and_then(|name| name.strip_prefix("data-"))
                .is_some_and(|name| name != "id" && is_language_tag(name))
        };
        let values =
            self.props().iter().filter(is_language).filter_map(|prop| prop.value().as_text());
        values.map(|value| squash(&value.value)).any(|value| value == self.text)
    }

    /// Where a script that may handle the element spells out its text too.
    fn script_with_it(&self, own: &Literal) -> Option<Site> {
        let (world, project) = (self.world, self.world.project);
        let is_html = project.language(self.tag.file) == Language::Markup(Dialect::Html);
        let is_control = matches!(self.name, "button" | "a" | "li" | "label");
        let mut files = vec![self.tag.file];
        if is_html {
            files.extend(world.scripts_of(self.tag.file));
        }
        if is_html && project.source(self.tag).contains(" id=") {
            let is_script =
                |file: &&FileId| matches!(project.language(**file), Language::Script(_));
            files.extend(project.all_holders().iter().filter(is_script));
        }
        // Most files need not be parsed or searched to see that they do not.
        files.retain(|file| {
            let source = project.text(*file).unwrap_or_default();
            let may_read =
                || is_control && TEXT_MEMBERS.iter().any(|member| source.contains(member));
            (is_html || may_read())
                && source.matches(&self.text).count() > usize::from(*file == own.site.file)
        });
        files.into_iter().filter_map(|file| world.module(file)).find_map(|module| {
            same_text(module, &self.text).filter(|_| {
                (is_html && selects(module, &self.selectors()))
                    || (is_control && reads_texts(module))
            })
        })
    }

    /// Where a script of the page puts a computed value into the element, such as this year. One
    /// that does so only on some event has not yet replaced a text with letters.
    fn script_that_computes_it(&self) -> Option<Site> {
        let (world, file) = (self.world, self.tag.file);
        (world.project.language(file) == Language::Markup(Dialect::Html)).then_some(())?;
        let selectors = self.selectors();
        let names_it = |file: &FileId| {
            let text = world.project.text(*file).unwrap_or_default();
            selectors.iter().any(|selector| text.contains(&selector[1..]))
        };
        let files = [file].into_iter().chain(world.scripts_of(file)).filter(names_it);
        files.filter_map(|file| world.module(file)).find_map(|module| {
            let mut found = None;
            let mut visit = |expr: &Expr| {
                let is_selected = |element| {
                    selector_of(module, element).is_some_and(|own| selectors.contains(&own))
                };
                found = found.or(computed_into(expr).is_some_and(is_selected).then_some(expr.site));
            };
            if self.text.contains(char::is_alphabetic) {
                each_in_block(&module.body, &mut visit);
            } else {
                module.walk(&mut visit);
            }
            found
        })
    }

    /// Those for its id and each of its classes.
    fn selectors(&self) -> Vec<String> {
        let selectors = |prop: &'a Property| {
            let sign = match prop.name()? {
                "id" => '#',
                "class" => '.',
                _ => return None,
            };
            Some(
                prop.value()
                    .as_text()?
                    .value
                    .split_ascii_whitespace()
                    .map(move |name| format!("{sign}{name}")),
            )
        };
        self.props().iter().filter_map(selectors).flatten().collect()
    }
}

/// The element into which `expr` puts a text that is no literal.
fn computed_into(expr: &Expr) -> Option<&Expr> {
    let (member, value) = match &expr.kind {
        Kind::Assign { target, value, .. } => (target, &**value),
        Kind::Call(callee, arguments) => (callee, arguments.first()?),
        _ => return None,
    };
    let (element, name) = member.as_member()?;
    let sets_text = TEXT_MEMBERS.contains(&name) || matches!(name, "innerHTML" | "text" | "html");
    (sets_text && value.as_text().is_none()).then_some(element)
}

/// The selector by which `element`, or the variable of the module that it names, was found.
fn selector_of(module: &Module, element: &Expr) -> Option<String> {
    let declared = |name| module.body.iter().find(|statement| statement.names() == [name])?.expr();
    match element.name().map_or(Some(element), declared)?.called()? {
        ("getElementById", [id]) => Some(format!("#{}", id.as_text()?.value)),
        ("querySelector" | "$" | "jQuery", [selector]) => {
            Some(selector.as_text()?.value.to_string())
        }
        _ => None,
    }
}

/// Whether the script looks for an element by one of these selectors.
fn selects(module: &Module, selectors: &[String]) -> bool {
    let mut selects = false;
    module.walk(&mut |expr| {
        selects |= expr.called().is_some()
            && selector_of(module, expr).is_some_and(|own| selectors.contains(&own));
    });
    selects
}

/// Whether the script reads what elements show, and does not only set it.
fn reads_texts(module: &Module) -> bool {
    let is_text =
        |expr: &Expr| expr.as_member().is_some_and(|(_, name)| TEXT_MEMBERS.contains(&name));
    let (mut mentions, mut writes) = (0, 0);
    module.walk(&mut |expr| {
        mentions += usize::from(is_text(expr));
        writes += usize::from(matches!(&expr.kind, Kind::Assign { target, .. } if is_text(target)));
    });
    mentions > writes
}

/// A value of the program that equals `text`, and is no caption.
fn same_text(module: &Module, text: &str) -> Option<Site> {
    const CAPTIONS: [&str; 7] =
        ["label", "title", "text", "children", "alt", "aria-label", "placeholder"];
    let is_same = |other: &&Literal| {
        !other.is_markup()
            && !other.key.as_deref().is_some_and(|key| CAPTIONS.contains(&key))
            && squash(&other.value) == text
    };
    let mut same = None;
    module.walk(&mut |expr| same = same.or(expr.as_text().filter(is_same).map(|other| other.site)));
    same
}
