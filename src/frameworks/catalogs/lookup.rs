//! One call for a message: its keys, the languages that the page may be in, and its default.

use super::consequences::Entries;
use super::locale::{self, Locale};
use super::{Format, Library, Routing, Setup};
use crate::eval::{Evaluator, Sink, UseKind, Value, WILD};
use crate::ground::{Assumption, Assumptions};
use crate::ir::{FileId, Literal};
use crate::project::{Catalog, Project, is_language_tag, is_same_language, serves};

/// Finds the messages for one spelling of a key in one language.
pub(crate) type Finder<'f, 'a> = &'f dyn Fn(&mut Evaluator<'a>, Locale<'a>, &str) -> Vec<Value<'a>>;

/// What a library is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub setup: Setup<'a>,
    pub key: Value<'a>,
    /// Stands before the key, with `separator` between them.
    pub prefix: Value<'a>,
    pub separator: &'a str,
    /// What shows where no catalog has the key. Null if that is the key itself.
    pub default: Value<'a>,
    /// A component's own messages, by language.
    pub local: Value<'a>,
    pub format: Format<'a>,
}

impl<'a> Lookup<'a> {
    pub(in crate::frameworks) fn new(
        vm: &mut Evaluator<'a>,
        library: &'static Library,
        key: Value<'a>,
        format: Format<'a>,
    ) -> Self {
        let (setup, none) = (Setup::of(vm, library), Value::Null);
        Self { setup, key, prefix: none, separator: ".", default: none, local: none, format }
    }

    /// The catalogs that it may read.
    pub fn catalogs(self, vm: &Evaluator<'a>) -> Vec<&'a Catalog> {
        locale::catalogs_of(vm.world.project, self.setup.library, self.setup.file)
    }

    /// What the page shows.
    pub fn run(self, vm: &mut Evaluator<'a>) -> Value<'a> {
        self.run_with(vm, &|vm, locale, key| locale.find(vm, key))
    }

    /// The same, for a library with its own way from a key to a message.
    pub fn run_with(self, vm: &mut Evaluator<'a>, find: Finder<'_, 'a>) -> Value<'a> {
        let catalogs = self.catalogs(vm);
        let languages = languages(vm, self, &catalogs);
        let search = Search { lookup: self, find, catalogs: vm.slice(&catalogs), languages };
        let mut shown = Vec::new();
        for (key, assumed) in keys(vm, self.key) {
            let texts = vm.spellings(key);
            for text in texts.iter().filter(|text| !text.is_empty()) {
                for prefix in vm.spellings(self.prefix) {
                    let separator = if prefix.is_empty() { "" } else { self.separator };
                    let value = search.shown(vm, key, &format!("{prefix}{separator}{text}"));
                    shown.push(
                        assumed.iter().fold(value, |value, assumed| vm.assume(assumed, value)),
                    );
                }
            }
        }
        if shown.is_empty() { Value::UNKNOWN } else { vm.either(shown) }
    }
}

/// Each value that `key` may be, with what must hold for that.
fn keys<'a>(vm: &mut Evaluator<'a>, key: Value<'a>) -> Vec<(Value<'a>, Assumptions)> {
    let mut keys = Vec::new();
    for option in vm.options(key) {
        // A route's `meta.title` is most likely one that the project gave to its router.
        match option {
            Value::Foreign(foreign) if let given @ [_, ..] = vm.guesses(foreign) => {
                keys.extend(given.iter().map(|given| (*given, foreign.echo.into())));
            }
            _ => keys.push((*option, Assumptions::NONE)),
        }
    }
    for (key, assumed) in &mut keys {
        if let Value::Text(piece) = vm.force(*key) {
            *assumed |= piece.assumed;
        }
    }
    // Where some keys are known, a guess at all the others would only be their rival.
    let is_spelled = |key: &Value| matches!(key, Value::Text(piece) if !piece.text.is_empty());
    if keys.iter().any(|(key, _)| is_spelled(key)) {
        keys.retain(|(key, _)| !key.is_unknown());
    }
    keys
}

/// A language that has messages.
#[derive(Clone, Copy)]
struct Known<'a> {
    name: &'a str,
    /// Whether it may hold a text of the batch. In any other a message need not be read.
    matters: bool,
}

fn languages<'a>(
    vm: &mut Evaluator<'a>,
    lookup: Lookup<'a>,
    catalogs: &[&'a Catalog],
) -> Vec<Known<'a>> {
    let project = vm.world.project;
    let holders = vm.memo("catalogs that hold a text", |vm| {
        let holders = project.all_holders().iter().filter(|file| project.catalog(**file).is_some());
        vm.list(
            holders
                .filter(|file| has_sought_text(project, **file))
                .map(|file| Value::Module(*file)),
        )
    });
    let holders = vm.items(holders);
    let mut languages: Vec<Known> = Vec::new();
    let mut add = |name: &'a str, matters: bool| match languages
        .iter_mut()
        .find(|known| is_same_language(known.name, name))
    {
        Some(known) => known.matters |= matters,
        None => languages.push(Known { name, matters }),
    };
    for catalog in catalogs {
        let holds = holders
            .iter()
            .any(|item| matches!(item.value, Value::Module(file) if file == catalog.file));
        add(&catalog.language, holds);
    }
    // What is handed over may be written in any file.
    let is_elsewhere = project.all_holders().iter().any(|file| !project.is_catalog(*file));
    for table in locale::by_language(vm, lookup.setup).into_iter().chain([lookup.local]) {
        for (field, _) in vm.fields(table).known {
            let has_files =
                catalogs.iter().any(|catalog| is_same_language(&catalog.language, field.name));
            let is_local =
                !matches!(lookup.local, Value::Null) && table.address() == lookup.local.address();
            add(field.name, !has_files || (is_local && is_elsewhere));
        }
    }
    languages
}

/// The words of a text are often in the keys of every language.
fn has_sought_text(project: &Project, file: FileId) -> bool {
    project.module(file).is_ok_and(|module| {
        module.has(|expr| expr.as_text().is_some_and(|text| project.is_sought(&text.value)))
    })
}

struct Search<'f, 'a> {
    lookup: Lookup<'a>,
    find: Finder<'f, 'a>,
    catalogs: &'a [&'a Catalog],
    languages: Vec<Known<'a>>,
}

impl<'a> Search<'_, 'a> {
    /// What shows for `key`, which is spelled `text`.
    fn shown(&self, vm: &mut Evaluator<'a>, key: Value<'a>, text: &str) -> Value<'a> {
        self.note_use_of(vm, key, text);
        let is_unknown = text.contains(WILD) && !text.contains(char::is_alphanumeric);
        let own = self.of_page(vm).filter(|own| !is_unknown && self.has(vm, own.name, text));
        let languages = if own.is_some() { own.as_slice() } else { &self.languages };
        let mut shown = Vec::new();
        for known in languages.iter().filter(|known| known.matters) {
            shown.extend(self.formatted(vm, Some(known.name), text, is_unknown));
        }
        if shown.is_empty() && own.is_none() {
            shown = self.formatted(vm, None, text, is_unknown);
            if !shown.is_empty() && !is_unknown && self.is_only_in_source(vm, text) {
                return vm.either(shown);
            }
        }
        if own.is_none() {
            shown.extend(self.default(vm, key, text));
        }
        if shown.is_empty() || is_unknown {
            shown.push(Value::State);
        }
        vm.either(shown)
    }

    fn messages(
        &self,
        vm: &mut Evaluator<'a>,
        language: Option<&'a str>,
        key: &str,
    ) -> Vec<Value<'a>> {
        let Lookup { setup, local, .. } = self.lookup;
        (self.find)(vm, Locale { language, setup, local, catalogs: self.catalogs }, key)
    }

    fn has(&self, vm: &mut Evaluator<'a>, language: &'a str, key: &str) -> bool {
        !self.messages(vm, Some(language), key).is_empty()
    }

    fn formatted(
        &self,
        vm: &mut Evaluator<'a>,
        language: Option<&'a str>,
        key: &str,
        is_unknown: bool,
    ) -> Vec<Value<'a>> {
        let project = vm.world.project;
        let mut messages = self.messages(vm, language, key);
        if is_unknown {
            // It may stand for any message, of which few can matter.
            messages.retain(|message| {
                matches!(message, Value::Text(piece) if piece.taint != 0 || project.is_sought(piece.text))
            });
        }
        let show = |message| {
            let shown = self.lookup.format.show(vm, message, language);
            if is_unknown { vm.assume(Assumption::AnyKey, shown) } else { shown }
        };
        messages.into_iter().map(show).collect()
    }

    /// The language that the page is sure to be in.
    fn of_page(&self, vm: &mut Evaluator<'a>) -> Option<Known<'a>> {
        let (url, setup) = (vm.world.url?, self.lookup.setup);
        let Routing::Prefixed { except } = (setup.library.routing)(vm, setup) else { return None };
        let name = match url.first() {
            Some(first) if is_language_tag(first) => first,
            // A prefix can be any word, and may follow a base path.
            _ if url
                .iter()
                .any(|segment| self.languages.iter().any(|known| serves(known.name, segment))) =>
            {
                return None;
            }
            _ => except?,
        };
        self.languages.iter().copied().find(|known| is_same_language(known.name, name))
    }

    /// Whether what the app hands over as the page's messages is in the language of its defaults.
    fn is_only_in_source(&self, vm: &mut Evaluator<'a>, key: &str) -> bool {
        let (project, sources) = (vm.world.project, self.lookup.setup.sources(vm));
        let messages = self.messages(vm, None, key);
        messages.iter().filter_map(|message| message.literal()).any(|message| {
            project
                .language_at(message.site)
                .is_none_or(|own| sources.iter().any(|source| serves(own, source)))
        })
    }

    /// The default, unless the page cannot have shown it. It is no origin either where the catalog
    /// has since been given another text.
    fn default(&self, vm: &mut Evaluator<'a>, key: Value<'a>, text: &str) -> Vec<Value<'a>> {
        let Lookup { setup, default, format, .. } = self.lookup;
        let default = match vm.force(default) {
            Value::Null if text.contains(WILD) => return Vec::new(),
            Value::Null => key,
            Value::State => return vec![default],
            default => default,
        };
        let sources = setup.sources(vm);
        let is_source = |known: &&Known| match &sources[..] {
            [] => true,
            _ => sources.iter().any(|source| serves(known.name, source)),
        };
        let first = vm.world.url.and_then(<[_]>::first);
        let is_in_url =
            |known: &&Known| first.is_some_and(|first| is_same_language(known.name, first));
        let mut hiding = self.languages.iter().filter(|known| is_source(known) || is_in_url(known));
        if hiding.any(|known| self.has(vm, known.name, text) && self.is_loaded(vm, known.name)) {
            return Vec::new();
        }
        let shown = format.show_default(vm, default, sources.first().copied());
        if self.catalogs.is_empty() && setup.is_fed_from_outside(vm) {
            vec![vm.assume(Assumption::StandIn, shown), Value::State]
        } else if self.languages.is_empty() {
            vec![shown]
        } else {
            vec![shown, Value::State]
        }
    }

    fn is_loaded(&self, vm: &Evaluator<'a>, language: &str) -> bool {
        let mut own =
            self.catalogs.iter().filter(|catalog| *catalog.language == *language).peekable();
        !self.lookup.setup.library.may_be_extracted
            || own.peek().is_none()
            || own.any(|catalog| vm.world.project.loads(catalog))
    }

    /// A text that is a key must stay, unless it has no translation or they all change with it.
    fn note_use_of(&self, vm: &mut Evaluator<'a>, key: Value<'a>, text: &str) {
        let taint = vm.taint(key);
        if taint == 0 {
            return;
        }
        let library = self.lookup.setup.library;
        let is_translated = self.languages.iter().any(|known| self.has(vm, known.name, text))
            || !self.messages(vm, None, text).is_empty();
        let is_renamed = |literal: &Literal| {
            let has_entries = |id| Entries::of(vm.world, library, literal.site.file, &id).is_some();
            library.id_at(vm.world, literal).is_some_and(|id| !is_translated || has_entries(id))
        };
        let literals: Vec<_> = match key {
            Value::Concat(parts) => parts.iter().filter_map(|part| part.value.literal()).collect(),
            key => key.literal().into_iter().collect(),
        };
        if literals.is_empty() || !literals.into_iter().all(is_renamed) {
            vm.note(taint, UseKind::Sink(Sink::Lookup));
        }
    }
}
