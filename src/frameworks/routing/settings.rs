//! A framework's configuration file.

use crate::eval::{Evaluator, Value};
use crate::ir::FileId;
use crate::project::App;

/// Plug-ins wrap a configuration a few times over.
const WRAPPERS: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Settings(pub Option<FileId>);

impl Settings {
    /// In the file `name` of `app`, whatever its extension.
    pub fn of(app: App, name: &str) -> Self {
        Self(app.file(name).or_else(|| app.file(&format!("{name}.cjs"))))
    }

    /// Whether `word` is in the file, or in one that it imports.
    pub fn mention(self, vm: &Evaluator, word: &str) -> bool {
        let project = vm.world.project;
        let holds = |file: &FileId| project.text(*file).is_ok_and(|text| text.contains(word));
        self.0.is_some_and(|file| holds(&file) || project.imported_by(file).iter().any(holds))
    }

    /// The setting at `names`. It is null where it is not set.
    pub fn get<'a>(self, vm: &mut Evaluator<'a>, names: &[&'a str]) -> Value<'a> {
        let is_named = names.last().is_some_and(|name| self.mention(vm, name));
        let Some(file) = self.0.filter(|_| is_named) else { return Value::Null };
        let export = vm.export(file, "default").unwrap_or(Value::UNKNOWN);
        let settings = unwrapped(vm, export, WRAPPERS);
        vm.path(settings, names)
    }

    /// The setting `name`, at whatever depth, as a plug-in's options are.
    pub fn find<'a>(self, vm: &mut Evaluator<'a>, name: &'a str) -> Value<'a> {
        let Some(file) = self.0.filter(|_| self.mention(vm, name)) else { return Value::Null };
        let mut values = Vec::new();
        for (options, scope) in vm.find_exprs(file, &|expr| expr.field(name).is_some()) {
            values.extend(options.field(name).map(|value| vm.eval(value, scope)));
        }
        vm.either(values)
    }

    /// A setting that names a folder, with a final `/`.
    pub fn folder<'a>(vm: &mut Evaluator<'a>, setting: Value<'a>) -> Option<String> {
        let folder = vm.known(setting)?.trim_start_matches(['.', '/']).trim_end_matches('/');
        Some(if folder.is_empty() { String::new() } else { format!("{folder}/") })
    }
}

/// The object inside `withPlugin(settings)` or `() => settings`.
fn unwrapped<'a>(vm: &mut Evaluator<'a>, value: Value<'a>, depth: usize) -> Value<'a> {
    vm.each(value, |vm, value| match value {
        _ if depth == 0 => Value::UNKNOWN,
        Value::Closure(_) => {
            let made = vm.call(value, &[Value::UNKNOWN; 2]);
            unwrapped(vm, made, depth - 1)
        }
        // Any of a wrapper's arguments may be the settings, and the others its own options.
        Value::Foreign(wrapper) if wrapper.is_result => {
            let given: Vec<_> =
                wrapper.given.iter().map(|given| unwrapped(vm, *given, depth - 1)).collect();
            vm.either(given)
        }
        _ => value,
    })
}
