//! Imports that name many files: `import.meta.glob`, and `import()` of a path with unknown parts.

use crate::eval::{Arguments, Evaluator, Framework, Scope, Sink, Value, WILD, fits};
use crate::ir::FileId;
use crate::project::{Conventions, Signs, folder_of, folders_above, join, stem_of};

pub(crate) struct Globs;

impl Conventions for Globs {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Globs {
    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        Some(match name {
            "import" | "require" => {
                vm.native(move |vm, arguments| import_dynamically(vm, scope.file, arguments.at(0)))
            }
            "import.meta" => {
                let glob = vm.native(move |vm, arguments| glob_files(vm, scope.file, arguments));
                let eager = vm.native(move |vm, arguments| {
                    vm.call(glob, &[arguments.at(0), vm.object(&[("eager", Value::Bool(true))])])
                });
                vm.extended(Value::UNKNOWN, &[("glob", glob), ("globEager", eager)])
            }
            _ => return None,
        })
    }
}

/// `import(…)`, whose specifier may have unknown parts.
fn import_dynamically<'a>(vm: &mut Evaluator<'a>, from: FileId, specifier: Value<'a>) -> Value<'a> {
    vm.note_sink(specifier, Sink::Address);
    let project = vm.world.project;
    let mut modules = Vec::new();
    for specifier in vm.spellings(specifier) {
        if specifier.contains(WILD) {
            let files = files_like(vm, from, &specifier);
            // Of many languages or pages, only those that hold a text of the batch can matter.
            let holders = files.iter().filter(|file| project.all_holders().contains(file));
            modules.extend(holders.map(|file| Value::Module(*file)).chain([Value::State]));
            files
                .into_iter()
                .for_each(|file| project.note_reader(file, stem_of(project.path(from))));
        } else {
            modules.push(vm.import(from, vm.intern(&specifier), "*"));
        }
    }
    vm.either(modules)
}

/// The files whose path fits a specifier with unknown parts.
fn files_like<'a>(vm: &Evaluator<'a>, from: FileId, specifier: &str) -> Vec<FileId> {
    let project = vm.world.project;
    let package = project.package_of(from);
    let patterns = match specifier.split_once('/') {
        Some(("." | "..", _)) => vec![join(folder_of(project.path(from)), specifier)],
        Some(("" | "@" | "~", rest)) => {
            vec![join(package, rest), join(package, &format!("src/{rest}"))]
        }
        Some(("$lib", rest)) => vec![join(package, &format!("src/lib/{rest}"))],
        _ => Vec::new(),
    };
    let matching = |pattern: String| {
        let below = project.under(pattern.split(WILD).next().unwrap_or_default());
        below
            .filter(move |(_, path)| {
                fits(&pattern, path) || fits(&format!("{pattern}.{WILD}"), path)
            })
            .map(|(file, _)| file)
    };
    patterns.into_iter().flatten().flat_map(matching).collect()
}

/// `import.meta.glob`.
fn glob_files<'a>(vm: &mut Evaluator<'a>, from: FileId, arguments: Arguments<'a>) -> Value<'a> {
    let Some(pattern) = vm.known(arguments.at(0)) else { return Value::UNKNOWN };
    let (eager, export) =
        (vm.member(arguments.at(1), "eager"), vm.member(arguments.at(1), "import"));
    let (is_eager, export) = (vm.truth(eager) == Some(true), vm.known(export));
    let (folder, rest) =
        pattern.split_at(folder_of(pattern.split(['*', '{']).next().unwrap_or_default()).len());
    let Ok(glob) = globset::GlobBuilder::new(rest).literal_separator(true).build() else {
        return Value::UNKNOWN;
    };
    let (glob, project) = (glob.compile_matcher(), vm.world.project);
    let files = files_like(vm, from, &format!("{folder}{WILD}"));
    let depth = |path: &str| folders_above(path).count();
    let top = files
        .iter()
        .map(|file| folder_of(project.path(*file)))
        .min_by_key(|folder| depth(folder))
        .unwrap_or_default();
    let name =
        folder.trim_end_matches('/').rsplit('/').next().filter(|name| !name.starts_with('.'));
    let base = name
        .and_then(|name| top.rfind(&format!("{name}/")).map(|at| at + name.len() + 1))
        .unwrap_or(top.len());
    let mut fields = Vec::new();
    for file in files.into_iter().filter(|file| *file != from) {
        let Some(below) = project.path(file).get(base..).filter(|below| glob.is_match(below))
        else {
            continue;
        };
        let module = vm.lazy(move |vm| {
            export.map_or(Value::Module(file), |export| vm.member(Value::Module(file), export))
        });
        project.note_reader(file, "import.meta.glob");
        fields.push((
            vm.intern(&format!("{folder}{below}")),
            if is_eager { module } else { vm.constant(module) },
        ));
    }
    // Only source files are listed, so `*.jpg` finds none of those that it names.
    if fields.is_empty() { Value::UNKNOWN } else { vm.object(&fields) }
}
