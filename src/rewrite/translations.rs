//! An edited message in its other languages: which they are, which are now out of date, and the
//! edits that a person made to them.

use serde::Serialize;

use super::{Replacement, Rewrite, refuse_generated, retype};
use crate::eval::{Consequence, Shape, Source, World};
use crate::ir::{FileId, Literal, Site};
use crate::locate::{Change, Way};
use crate::lower::Language;
use crate::project::{Project, Translation, is_language_tag, serves};
use crate::refusal::{Code, Refusal, listed, quoted};
use crate::request::{Op, Retranslation};
use crate::text::message::{Syntax, Wording};
use crate::text::{Edit, Form, changed_words};

/// A text in each of its languages, for a person to look over before an edit.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Languages {
    /// The language of the text that the page shows, if it has one.
    pub shown: Option<String>,
    /// Set where the page is in another language than the file that holds its text.
    pub fallback: Option<String>,
    /// All but the one that the page shows.
    pub others: Vec<Version>,
}

/// A message in one language.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Version {
    pub language: String,
    pub file: String,
    /// With its placeholders, and without escapes. `None` where the catalog lacks the message.
    pub text: Option<String>,
}

/// The message that a text on the page is, or is a part of.
#[derive(Default)]
struct Message<'a> {
    language: Option<&'a str>,
    others: Vec<Translation<'a>>,
    syntax: Option<Syntax>,
}

impl Languages {
    pub fn of<'a>(world: World<'a>, op: &Op, way: &Way<'a>) -> Self {
        let message = Message::of(world, way);
        let version = |other: &Translation| Version {
            language: other.language.to_owned(),
            file: world.project.path(other.file).to_owned(),
            text: other.message.map(|own| Wording::of(message.syntax, &own.value).text()),
        };
        Self {
            shown: message.language.map(str::to_owned),
            fallback: fallback(world.project, op, way, message.language),
            others: message.others.iter().map(version).collect(),
        }
    }
}

impl<'a> Message<'a> {
    fn of(world: World<'a>, way: &Way<'a>) -> Self {
        let mut sites = way.finding.origin().into_iter().chain(way.literals.iter().copied());
        let message = sites.find_map(|site| {
            Self::in_catalog(world.project, site).or_else(|| Self::in_source(world, site))
        });
        let message = message.unwrap_or_default();
        Self { syntax: syntax_of(way).or(message.syntax), ..message }
    }

    fn in_catalog(project: &'a Project, site: Site) -> Option<Self> {
        let language = project.language_at(site)?;
        let mut others = project.translations(site);
        others.retain(|other| other.language != language);
        Some(Self { language: Some(language), others, syntax: None })
    }

    /// A default, or a text that is its own id.
    fn in_source(world: World<'a>, site: Site) -> Option<Self> {
        let project = world.project;
        let mut found = None;
        world.module(site.file).filter(|_| !project.catalogs().is_empty())?.each_literal(
            &mut |own| {
                found = found.or((own.site == site).then_some(own));
            },
        );
        let (literal, frameworks) = (found?, world.frameworks_of(project.app_of(site.file)));
        frameworks.flat_map(|own| own.consequences(world, literal, &literal.value)).find_map(
            |consequence| {
                let Consequence::IsMessage { language, translations, syntax } = consequence else {
                    return None;
                };
                let other = |message: &'a Literal| {
                    let own =
                        project.language_at(message.site).filter(|own| Some(*own) != language)?;
                    Some(Translation {
                        language: own,
                        file: message.site.file,
                        message: Some(message),
                    })
                };
                Some(Self {
                    language,
                    others: translations.into_iter().filter_map(other).collect(),
                    syntax,
                })
            },
        )
    }
}

/// The syntax in which the text was read.
fn syntax_of(way: &Way) -> Option<Syntax> {
    let Some(Shape::Text(mut piece)) = way.view.opened() else { return None };
    while let Source::Part { whole, form, .. } = piece.source {
        if let Form::Message(syntax) = form {
            return Some(syntax.outside_forms());
        }
        piece = whole;
    }
    None
}

/// What to say of a page in one language that shows a message or a document of another.
fn fallback(project: &Project, op: &Op, way: &Way, language: Option<&str>) -> Option<String> {
    let page = op.page.as_deref()?.split(['/', '?', '#']).find(|segment| !segment.is_empty());
    let (page, file) = (page.filter(|page| is_language_tag(page))?, way.finding.origin()?.file);
    let is_in =
        |path: &str| path.split(['/', '.']).any(|name| is_language_tag(name) && serves(name, page));
    let is_document = |file: FileId| matches!(project.language(file), Language::Markdown(_));
    let falls_back = match language {
        Some(own) => {
            !serves(own, page)
                && project.catalogs().iter().any(|other| serves(&other.language, page))
        }
        None => {
            let mut files = project.app_of(file).files("");
            is_document(file)
                && !is_in(project.path(file))
                && files.any(|(other, path)| is_document(other) && is_in(path))
        }
    };
    falls_back.then(|| {
        format!(
            "this page has no `{page}` translation of the text and shows it from {}, so an edit changes every language that falls back to that",
            project.path(file)
        )
    })
}

impl<'a> Rewrite<'a> {
    /// Adds the op's edits of other languages, and notes on those that it leaves.
    pub fn add_translations(
        &mut self,
        world: World<'a>,
        op: &Op,
        way: &Way<'a>,
    ) -> Result<(), Refusal> {
        let (project, is_changed) = (world.project, !self.writes.is_empty());
        let message = Message::of(world, way);
        let is_for = |edit: &Retranslation, other: &Translation| {
            edit.language == other.language && edit.file == project.path(other.file)
        };
        for edit in &op.translations {
            let own = message
                .others
                .iter()
                .find(|other| is_for(edit, other))
                .and_then(|other| other.message);
            let own = own.ok_or_else(|| {
                Refusal::new(
                    Code::NotFound,
                    format!("{} has no translation of {}", quoted(&edit.file), quoted(&op.old)),
                )
            })?;
            self.retranslate(world, own, message.syntax, edit)?;
        }
        let is_stale = |other: &&Translation| {
            other.message.is_some_and(|own| !own.value.is_empty())
                && !op.translations.iter().any(|edit| is_for(edit, other))
        };
        let stale: Vec<_> =
            message.others.iter().filter(is_stale).map(|other| project.path(other.file)).collect();
        if is_changed {
            self.notes.extend(fallback(project, op, way, message.language));
            self.notes.extend((!stale.is_empty()).then(|| {
                format!(
                    "the translations of {} in {} may now be out of date",
                    quoted(&op.old),
                    listed(&stale)
                )
            }));
        }
        Ok(())
    }

    fn retranslate(
        &mut self,
        world: World<'a>,
        literal: &'a Literal,
        syntax: Option<Syntax>,
        edit: &Retranslation,
    ) -> Result<(), Refusal> {
        let (wording, place) =
            (Wording::of(syntax, &literal.value), world.project.place(literal.site));
        if wording.text() == edit.new {
            return Ok(());
        } else if wording.text() != edit.old {
            let reason = format!("the translation no longer reads as {}", quoted(&edit.old));
            return Err(Refusal::new(Code::NotFound, reason).at([place]));
        }
        let new = wording
            .respelled(&edit.new)
            .ok_or_else(|| retype::unspellable(world, literal.site, &edit.new))?;
        // A catalog's own wrapping and escapes stay where the words do.
        let hunks = changed_words(&literal.value, &new, |_| true).into_iter();
        let edits: Vec<Edit> = hunks.map(|hunk| hunk.whole).collect();
        let change = Change { edits, ..Change::of_all(literal, &new) };
        let write = Replacement::Text(if change.new_value() == new {
            change
        } else {
            Change::of_all(literal, &new)
        });
        refuse_generated(world, &write)?;
        self.writes.push(write);
        self.add_consequences(world, literal, &new)
    }
}
