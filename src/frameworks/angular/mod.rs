//! Angular: its templates' files, signals, inputs and services, and the pages of its apps.

mod elements;
mod kits;
mod localize;
mod pipes;
mod registry;
mod router;
mod selector;
mod services;
mod translation;

use crate::eval::{
    Arguments, Consequence, Evaluator, Facts, Foreign, Framework, Import, Marks, Page, Scope,
    Value, World,
};
use crate::ir::{FileId, Literal};
use crate::lower::Language;
use crate::lower::angular::{DIRECTIVE, PIPE, VIEW};
use crate::project::{App, Conventions, Signs, folder_of, stem_of};
use crate::text::Dialect;

pub(super) use translation::{NgxTranslate, Transloco};

pub(super) struct Angular;

impl Conventions for Angular {
    fn signs(&self) -> Signs {
        Signs { packages: &["@angular/core"], files: &["angular.json"], ..Signs::NONE }
    }

    fn language(&self, app: App, path: &str, declared: Language) -> Option<Language> {
        let is_template = declared == Language::Markup(Dialect::Html) && is_template(app, path);
        is_template.then_some(Language::Markup(Dialect::Angular(None)))
    }

    /// A service that has been given a text must itself be run, for what its methods do with it.
    fn readers(&self, app: App, file: FileId) -> Vec<FileId> {
        let is_service = app.project.text(file).is_ok_and(|text| text.contains("@Injectable"));
        is_service.then_some(file).into_iter().collect()
    }
}

impl Framework for Angular {
    fn marks(&self) -> Marks {
        Marks::classes(&["ng-"])
    }

    fn modules(&self) -> &'static [&'static str] {
        &["@angular/*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match (import.module, import.name) {
            ("@angular/core", "signal") => vm.native(|vm, arguments| vm.state_ref(arguments.at(0))),
            ("@angular/core", "computed" | "linkedSignal") => vm.native(super::vue::computed),
            ("@angular/core", "untracked" | "forwardRef") => vm.loader(),
            ("@angular/core", "inject") => vm.native(inject),
            ("@angular/core", "booleanAttribute") => vm.native(|vm, arguments| {
                // An attribute without a value is an empty string, and means `true`.
                let truth = vm.truth(arguments.at(0));
                Value::from_truth(truth.filter(|_| vm.known(arguments.at(0)) != Some("false")))
            }),
            ("@angular/core/rxjs-interop", "toSignal" | "toObservable") => vm.native(signal),
            ("@angular/core/rxjs-interop", "takeUntilDestroyed") => vm.constant(vm.identity()),
            _ => return services::service(vm, import),
        })
    }

    /// An app that is being set up gets the whole site, and sends none of it anywhere.
    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let names =
            ["bootstrapApplication", "importProvidersFrom", "provideRouter", "forRoot", "forChild"];
        names.contains(&callee.name).then(|| vm.result_of(callee, arguments))
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let from = scope.file;
        Some(match name {
            "%include" => vm.native(move |vm, arguments| {
                vm.call_in(scope, arguments.at(0), arguments.0.get(1..).unwrap_or_default())
            }),
            "$localize" => vm.native(localize::localize),
            "%inject" => vm.native(inject),
            "%signal" => vm.native(signal),
            "%input" => vm.native(input),
            "%output" => vm.native(output),
            "%number" => vm.native(|vm, arguments| {
                let number = vm.known(arguments.at(0)).and_then(|digits| digits.parse().ok());
                number.map_or(Value::UNKNOWN, Value::number)
            }),
            "%child" => vm.native(elements::content_child),
            "%content" => vm.native(elements::content),
            "%outlet" => vm.native(elements::template_outlet),
            "%hosted" => {
                vm.native(|vm, arguments| elements::hosted(vm, arguments.at(0), arguments.at(1)))
            }
            "%element" => vm.native(move |vm, arguments| {
                let features = vm.known(arguments.at(0)).unwrap_or_default();
                vm.native(move |vm, props| elements::element(vm, from, features, props.at(0)))
            }),
            _ if let Some(pipe) = name.strip_prefix(PIPE) => pipes::pipe(vm, from, pipe),
            _ if name.starts_with(DIRECTIVE) => vm.native(elements::structural),
            _ => return None,
        })
    }

    fn facts(&self, _: App, module: &str, name: &str) -> Option<Facts> {
        module.is_empty().then(|| kits::facts(name))?
    }

    /// An app's `assets` lie beside its `index.html`.
    fn serve<'a>(&self, vm: &mut Evaluator<'a>, from: FileId, url: &'a str) -> Option<Value<'a>> {
        let app = vm.world.project.app_of(from);
        let file = app.file(&format!("src/{}", url.trim_start_matches(['.', '/'])));
        let file = file.filter(|file| app.project.language(*file).is_data())?;
        app.project.note_reader(file, stem_of(app.path(file)));
        vm.export(file, "default")
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        pages.extend(router::pages(vm, app, url));
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        _: &str,
    ) -> Vec<Consequence<'a>> {
        localize::consequence(world, literal).into_iter().collect()
    }

    /// A service hands its texts to whoever injects it, also as the results of its methods.
    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        for class in registry::classes(vm, file, |class| class.field(VIEW).is_none()) {
            vm.note_leak_through(file, class);
        }
    }
}

/// Whether some component names the file at `path` as its `templateUrl`.
fn is_template(app: App, path: &str) -> bool {
    let project = app.project;
    let name = path.rsplit('/').next().unwrap_or(path);
    let names_it = |script: FileId| {
        let mut options = project.text(script).unwrap_or_default().split("templateUrl").skip(1);
        options.any(|option| {
            let url = option.split(['\'', '"', '`']).nth(1).unwrap_or_default();
            let file = project.complete(folder_of(project.path(script)), url);
            file.is_some_and(|file| project.path(file) == path)
        })
    };
    let beside = path.rsplit_once('.').and_then(|(stem, _)| project.find(&format!("{stem}.ts")));
    beside.is_some_and(names_it)
        || (name != "index.html" && project.mentioning(name).into_iter().any(names_it))
}

fn inject<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    vm.call(arguments.at(0), &[Value::Null])
}

/// A signal or an observable stands for its value, and calling it gives that.
fn signal<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    Value::Ref(vm.alloc(arguments.at(0)))
}

/// `(props, name, default)`. What is bound replaces the default, whatever it is.
fn input<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let (props, name) = (arguments.at(0), vm.known(arguments.at(1)).unwrap_or_default());
    let given = vm.member(props, name);
    if vm.fields(props).has(name) { given } else { vm.or_default(given, arguments.at(2)) }
}

/// `(props, name)`: what emits to the handler of that name.
fn output<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let name = vm.known(arguments.at(1)).unwrap_or_default();
    let name = vm.intern(&format!("@{name}"));
    let handler = vm.lazy(move |vm| vm.member(arguments.at(0), name));
    let emit = vm.native(move |vm, event| vm.call(handler, event.0));
    vm.object(&[("emit", emit), ("next", emit)])
}
