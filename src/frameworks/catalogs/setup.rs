//! How an app sets a library up: its settings, and the messages that it hands over.

use super::Library;
use crate::eval::{Evaluator, Scope, Value, WILD};
use crate::ir::{Expr, FileId};

/// The setting under which the messages of `addMessages('en', …)` and its like are kept.
pub(super) const ADDED: &str = "%added";

/// A library as one app uses it.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub(super) library: &'static Library,
    /// A file of the app.
    pub file: FileId,
    /// A list of all the objects of settings that the library is given.
    settings: Value<'a>,
}

impl<'a> Setup<'a> {
    /// For the app whose code is being evaluated.
    pub(in crate::frameworks) fn of(vm: &mut Evaluator<'a>, library: &'static Library) -> Self {
        Self::of_app(vm, library, vm.site().file)
    }

    pub(super) fn of_app(vm: &mut Evaluator<'a>, library: &'static Library, file: FileId) -> Self {
        let key = format!("setup of {} in {}", library.name, vm.world.project.package_of(file));
        Self { library, file, settings: vm.memo(&key, |vm| all_settings(vm, library, file)) }
    }

    /// Whether any code or file that sets the library up was found.
    pub fn is_found(self) -> bool {
        !matches!(self.settings, Value::List([]))
    }

    /// Every value that the app gives to the setting at `path`.
    pub fn values(self, vm: &mut Evaluator<'a>, path: &[&'a str]) -> Vec<Value<'a>> {
        let mut values = Vec::new();
        for settings in vm.items(self.settings) {
            let value = vm.path(settings.value, path);
            values.extend(vm.options(value).iter().filter(|option| !matches!(option, Value::Null)));
        }
        values
    }

    /// The names that a setting holds, alone or in a list. One that is not known is [`WILD`].
    pub fn names(self, vm: &mut Evaluator<'a>, setting: &'a str) -> Vec<&'a str> {
        let values = self.values(vm, &[setting]);
        values.into_iter().flat_map(|value| Self::names_in(vm, value)).collect()
    }

    /// The names that `value` holds, alone or in a list.
    pub fn names_in(vm: &mut Evaluator<'a>, value: Value<'a>) -> Vec<&'a str> {
        let mut names = Vec::new();
        for option in vm.options(value) {
            let items = match *option {
                Value::Null | Value::Bool(_) => &[],
                Value::List(items) => items,
                other => vm.items_of([other]),
            };
            for item in items {
                names.extend(vm.spellings(item.value).iter().map(|name| vm.intern(name)));
            }
        }
        names
    }

    /// The one name that a setting is known to hold.
    pub fn name(self, vm: &mut Evaluator<'a>, setting: &'a str) -> Option<&'a str> {
        let mut names = self.names(vm, setting);
        names.dedup();
        if let [only] = names[..] { Some(only).filter(|name| !name.contains(WILD)) } else { None }
    }

    /// Whether the app sets the flag at `path` to `flag`.
    pub fn has_flag(self, vm: &mut Evaluator<'a>, path: &[&'a str], flag: bool) -> bool {
        self.values(vm, path).iter().any(|value| matches!(value, Value::Bool(own) if *own == flag))
    }

    /// The languages in which the app is written, or to which it falls back.
    pub fn sources(self, vm: &mut Evaluator<'a>) -> Vec<&'a str> {
        let settings = self.library.source_settings.iter();
        let mut sources: Vec<_> = settings.flat_map(|setting| self.names(vm, setting)).collect();
        sources.retain(|language| crate::project::is_language_tag(language));
        if sources.is_empty() { self.library.source.into_iter().collect() } else { sources }
    }

    /// Whether messages may come from where they cannot be read.
    pub(super) fn is_fed_from_outside(self, vm: &mut Evaluator<'a>) -> bool {
        let Library { backends, by_language, current, .. } = self.library;
        let mut settings = by_language.iter().chain(*current).chain(&[ADDED]);
        let is_open = |vm: &mut Evaluator<'a>, value: Value<'a>| {
            let fields = vm.fields(value);
            !fields.others.is_empty()
                || fields.known.iter().any(|(field, _)| vm.force(field.value).is_unknown())
        };
        backends.iter().any(|backend| vm.world.project.depends_on(self.file, backend))
            || settings
                .any(|name| self.values(vm, &[name]).into_iter().any(|value| is_open(vm, value)))
    }
}

fn all_settings<'a>(vm: &mut Evaluator<'a>, library: &'static Library, file: FileId) -> Value<'a> {
    let project = vm.world.project;
    let mut all = Vec::new();
    for (name, path) in library.config_files {
        let exported =
            project.app_of(file).file(name).and_then(|config| vm.export(config, "default"));
        let settings = exported.map(|exported| unwrapped(vm, exported));
        all.extend(settings.map(|settings| vm.path(settings, path)));
    }
    all.retain(|settings| !matches!(settings, Value::Null));

    let is_wanted =
        |name: &str| library.set_up_by.contains(&name) || library.added_by.contains(&name);
    let names_one = |text: &str| {
        library.set_up_by.iter().chain(library.added_by).any(|name| text.contains(name))
    };
    let mut files = library.importers(project);
    files.retain(|file| project.text(*file).is_ok_and(names_one));
    // A shared package of components is set up by the apps that use it.
    let is_own = |other: &FileId| project.package_of(*other) == project.package_of(file);
    if files.iter().any(is_own) {
        files.retain(is_own);
    }
    for file in files {
        for (expr, scope) in vm.find_exprs(file, &|expr| name_of(expr).is_some_and(is_wanted)) {
            all.extend(settings_of(vm, library, expr, scope));
        }
    }
    vm.list(all)
}

/// The function that `expr` calls, or the component that it renders.
fn name_of(expr: &Expr) -> Option<&str> {
    expr.component().or_else(|| Some(expr.called()?.0))
}

fn settings_of<'a>(
    vm: &mut Evaluator<'a>,
    library: &Library,
    expr: &'a Expr,
    scope: &'a Scope<'a>,
) -> Option<Value<'a>> {
    match expr.called() {
        Some((name, [language, rest @ ..])) if library.added_by.contains(&name) => {
            let language = vm.eval(language, scope);
            let messages = match rest {
                [namespace, messages, ..] => {
                    let namespace = vm.eval(namespace, scope);
                    let (namespace, messages) = (vm.known(namespace), vm.delay(messages, scope));
                    namespace
                        .map_or(Value::UNKNOWN, |namespace| vm.object(&[(namespace, messages)]))
                }
                _ => vm.delay(rest.first()?, scope),
            };
            let added = vm.known(language).map(|language| vm.object(&[(language, messages)]));
            Some(vm.object(&[(ADDED, added.unwrap_or(Value::UNKNOWN))]))
        }
        Some((_, arguments)) => {
            let first = vm.eval(arguments.first()?, scope);
            Some(unwrapped(vm, first))
        }
        None => match vm.eval(expr, scope) {
            Value::Node(node) => Some(node.props),
            _ => None,
        },
    }
}

/// The settings in `defineConfig({…})`, or those that a function gives.
pub(super) fn unwrapped<'a>(vm: &mut Evaluator<'a>, value: Value<'a>) -> Value<'a> {
    let value = match vm.force(value) {
        Value::Foreign(call) if call.is_result => call.given.last().copied().unwrap_or(value),
        value => value,
    };
    vm.made(value, &[Value::UNKNOWN])
}
