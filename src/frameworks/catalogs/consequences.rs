//! What follows from changing a message. An id changes in every catalog and at every other use, or
//! not at all.

use super::ids::{Id, Spelling};
use super::locale::catalogs_of;
use super::{Library, Setup};
use crate::eval::{Consequence, Evaluator, World};
use crate::ir::{Expr, FUZZY, FileId, Key, Literal, Property};
use crate::lower::Language;
use crate::project::{Level, Project, each_message, is_by_language, is_language_tag, serves};
use crate::refusal::quoted;

/// What `library` makes of `literal` becoming `new`.
pub(in crate::frameworks) fn consequences<'a>(
    world: World<'a>,
    library: &'static Library,
    literal: &'a Literal,
    new: &str,
) -> Vec<Consequence<'a>> {
    let (project, file) = (world.project, literal.site.file);
    if project.is_catalog(file) {
        return compiling(project, library, file).into_iter().collect();
    }
    let id = library.id_at(world, literal);
    let entries = id.as_ref().and_then(|id| Entries::of(world, library, file, id));
    let translations = match (&entries, &id) {
        (Some(entries), _) => entries.all.iter().filter_map(Entry::first_text).collect(),
        (None, Some(_)) => Vec::new(),
        (None, None) => match library.key_of_default(world, literal) {
            Some(key) => messages_for(project, library, file, key),
            None => return Vec::new(),
        },
    };
    let vm = &mut Evaluator::new(world);
    let sources = Setup::of_app(vm, library, file).sources(vm);
    let language = sources.first().copied();
    let mut consequences =
        vec![Consequence::IsMessage { language, translations, syntax: library.syntax }];
    if let Some((id, entries)) = id.zip(entries).filter(|_| *new != *literal.value) {
        let renaming = Renaming { world, library, literal, new, id, sources };
        consequences.extend(renaming.in_catalogs(&entries));
        consequences.extend(renaming.in_code(&entries));
        consequences.extend(
            entries.all.iter().find_map(|entry| compiling(project, library, entry.key.site.file)),
        );
    }
    consequences
}

fn compiling<'a>(project: &Project, library: &Library, catalog: FileId) -> Option<Consequence<'a>> {
    let command = (library.compiler)(project.app_of(catalog), project.path(catalog))?;
    Some(Consequence::Note(format!(
        "the catalogs must be compiled before the page follows: run `{command}`"
    )))
}

/// The message for `key` in each catalog that has one.
fn messages_for<'p>(
    project: &'p Project,
    library: &Library,
    file: FileId,
    key: &str,
) -> Vec<&'p Literal> {
    let mut messages = Vec::new();
    for catalog in catalogs_of(project, library, file) {
        each_message(&project.roots(catalog.file), &mut |levels, message| {
            let names = levels
                .iter()
                .filter_map(|level| if let Level::Name(name) = level { Some(*name) } else { None });
            let path = names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(".");
            messages.extend(
                (path == key || path.strip_suffix(".message") == Some(key)).then_some(message),
            );
        });
    }
    messages
}

/// An id's entries in all catalogs.
pub(super) struct Entries<'a> {
    spelling: Spelling,
    all: Vec<Entry<'a>>,
}

struct Entry<'a> {
    key: &'a Literal,
    message: &'a Expr,
    /// The object that holds it.
    group: &'a Expr,
}

impl<'a> Entry<'a> {
    fn first_text(&self) -> Option<&'a Literal> {
        let mut first = None;
        self.message.walk(&mut |expr| first = first.or(expr.as_text()));
        first.filter(|_| !self.key.value.is_empty())
    }
}

impl<'a> Entries<'a> {
    /// `None` if no catalog that the app of `file` may read has the id.
    pub(super) fn of(world: World<'a>, library: &Library, file: FileId, id: &Id) -> Option<Self> {
        let (project, text) = (world.project, id.text());
        let catalogs = catalogs_of(project, library, file);
        let is_source = |other: &FileId| match project.language(*other) {
            // Laravel's arrays have keys of another kind.
            Language::Php => false,
            _ if project.catalog(*other).is_some() => catalogs.iter().any(|own| own.file == *other),
            // A template of catalogs has no language.
            Language::Po => library.extensions.contains(&"po"),
            _ => {
                project.package_of(*other) == project.package_of(file)
                    && project.may_hold_messages(*other)
            }
        };
        let files = project.mentioning(longest_word(&text)).into_iter().filter(is_source);
        let groups: Vec<_> = files.flat_map(|file| groups(project, file, id)).collect();
        id.spellings.iter().find_map(|spelling| {
            let text = spelling(&text);
            let all: Vec<_> =
                groups.iter().flat_map(|group| entries_in(group, &text, library)).collect();
            (!all.is_empty()).then_some(Self { spelling: *spelling, all })
        })
    }
}

/// The objects of `file` whose keys are ids.
fn groups<'p>(project: &'p Project, file: FileId, id: &Id) -> Vec<&'p Expr> {
    let values = |group: &'p Expr| group.properties().iter().map(Property::value);
    let mut roots = project.roots(file);
    if project.language(file) == Language::Po {
        let contexts = roots.iter().filter_map(|root| root.field(id.context.unwrap_or_default()));
        let plurals = |context| values(context).map(|entry| entry.field(FUZZY).unwrap_or(entry));
        return if id.is_plural {
            contexts.flat_map(plurals).collect()
        } else {
            contexts.collect()
        };
    } else if project.catalog(file).is_none() {
        let mut tables = Vec::new();
        roots.iter().for_each(|root| {
            root.walk(&mut |expr| tables.extend(is_by_language(expr).then_some(expr)))
        });
        let languages: Vec<_> = tables.into_iter().flat_map(values).collect();
        // i18next's resources have a level of namespaces.
        roots = languages
            .iter()
            .flat_map(|language| values(language))
            .chain(languages.iter().copied())
            .collect();
    }
    let is_wrapper = |own: &&Property| {
        own.name().is_some_and(|name| is_language_tag(name) || name == "translation")
    };
    let wrapped: Vec<_> = roots
        .iter()
        .flat_map(|root| root.properties())
        .filter(is_wrapper)
        .map(Property::value)
        .collect();
    roots.extend(wrapped.into_iter().filter(|_| project.catalog(file).is_some()));
    roots
}

fn entries_in<'a>(group: &'a Expr, id: &str, library: &Library) -> impl Iterator<Item = Entry<'a>> {
    // i18next keeps plural forms and contexts under endings.
    let is_ending = |rest: &str| {
        rest.is_empty() || (rest.starts_with('_') && !library.extensions.contains(&"po"))
    };
    group.properties().iter().filter_map(move |property| match property {
        Property::Pair(Key::Written(key), message)
            if key.value.strip_prefix(id).is_some_and(is_ending) =>
        {
            Some(Entry { key, message, group })
        }
        _ => None,
    })
}

/// The change of one literal of an id.
struct Renaming<'r, 'a> {
    world: World<'a>,
    library: &'static Library,
    literal: &'a Literal,
    new: &'r str,
    id: Id<'a>,
    /// The languages of the source.
    sources: Vec<&'a str>,
}

impl<'a> Renaming<'_, 'a> {
    fn in_catalogs(&self, entries: &Entries<'a>) -> Vec<Consequence<'a>> {
        let project = self.world.project;
        let old_id = (entries.spelling)(&self.id.text());
        let new_id = (entries.spelling)(&self.id.text_with(self.literal.site, self.new));
        let mut consequences = Vec::new();
        for Entry { key, message, group } in &entries.all {
            if group.field(&new_id).is_some() {
                return vec![Consequence::Breaks(
                    "the new text is already the id of another message".to_owned(),
                    key.site,
                )];
            } else if new_id.trim().is_empty() || *key.value != old_id {
                return vec![Consequence::Breaks(
                    "it is also the id of these translations".to_owned(),
                    key.site,
                )];
            }
            consequences.push(Consequence::Rewrites(key, new_id.clone()));
            // The catalog of the source's own language may repeat the id.
            let language = project.catalog(key.site.file).map(|catalog| &*catalog.language);
            let is_source =
                language.is_some_and(|own| self.sources.iter().any(|source| serves(own, source)));
            let copy = message.as_text().filter(|text| is_source && *text.value == old_id);
            consequences.extend(copy.map(|copy| Consequence::Rewrites(copy, new_id.clone())));
        }
        let mut files: Vec<_> =
            entries.all.iter().map(|entry| project.path(entry.key.site.file)).collect();
        files.dedup();
        let (old, files) = (quoted(&old_id), crate::refusal::listed(&files));
        consequences.push(Consequence::Note(format!(
            "{old} is the id of its translations, and was renamed in {files} too"
        )));
        consequences
    }

    /// The changes to all other code that asks for the id, or the use that cannot follow.
    fn in_code(&self, entries: &Entries<'a>) -> Vec<Consequence<'a>> {
        let (project, text) = (self.world.project, self.id.text());
        let mut files = project.mentioning(longest_word(&text));
        files.retain(|file| project.language(*file).has_code() && !project.is_catalog(*file));
        project.lower_ahead(&files);
        let (mut consequences, mut known) = (Vec::new(), Vec::new());
        for module in files.into_iter().filter_map(|file| self.world.module(file)) {
            let ids = self.library.ids_in(module);
            consequences.extend(ids.iter().flat_map(|other| self.at_use(other, entries.spelling)));
            known.extend(ids.iter().flat_map(Id::literals).map(|own| own.site));
            // As in `t(item.label)`.
            module.walk(&mut |expr| {
                let is_stray = |other: &&Literal| {
                    *other.value == text
                        && other.is_string()
                        && !known.contains(&other.site)
                        && project.language_at(other.site).is_none()
                };
                consequences
                    .extend(expr.as_text().filter(is_stray).map(|other| may_ask("this", other)));
            });
        }
        let is_known = |path: &str, at: usize| {
            known.iter().any(|site| project.path(site.file) == path && site.range().start == at)
        };
        let unread = project.unread_string(self.library.unread, &text, &is_known);
        consequences.extend(unread.map(|place| may_ask(&place.to_string(), self.literal)));
        consequences
    }

    fn at_use(&self, other: &Id<'a>, spelling: Spelling) -> Vec<Consequence<'a>> {
        let (id, site) = (&self.id, self.literal.site);
        let is_same = (other.context, other.is_plural) == (id.context, id.is_plural)
            && spelling(&other.text()) == spelling(&id.text());
        if !is_same || other.literals().any(|own| own.site == site) {
            return Vec::new();
        }
        let wanted = spelling(&id.text_with(site, self.new));
        match other.literals().find(|own| spelling(&other.text_with(own.site, self.new)) == wanted)
        {
            Some(own) => {
                let note = format!(
                    "{} has the same message, and was changed too",
                    self.world.project.place(own.site)
                );
                vec![Consequence::Rewrites(own, self.new.to_owned()), Consequence::Note(note)]
            }
            None => other.literals().take(1).map(|own| may_ask("this", own)).collect(),
        }
    }
}

fn may_ask<'a>(who: &str, at: &Literal) -> Consequence<'a> {
    Consequence::Breaks(
        format!("it is the id of its translations, for which {who} may ask too"),
        at.site,
    )
}

fn longest_word(text: &str) -> &str {
    let words = text.split(|char: char| !char.is_ascii_alphanumeric());
    words.max_by_key(|word| word.len()).unwrap_or_default()
}
