//! What a project answers to its own requests without a server: static files, and mocks.

use crate::eval::{Evaluator, Framework, Import, Value};
use crate::ir::{Expr, FileId};
use crate::project::{Conventions, Signs, folder_of, stem_of};

/// The packages that answer requests inside the browser.
const MOCKS: &[&str] = &["mockjs", "better-mock", "msw"];

pub(crate) struct StaticFiles;

impl Conventions for StaticFiles {
    fn signs(&self) -> Signs {
        Signs { extensions: &["json", "yaml", "yml"], ..Signs::NONE }
    }
}

impl Framework for StaticFiles {
    fn serve<'a>(&self, vm: &mut Evaluator<'a>, from: FileId, url: &'a str) -> Option<Value<'a>> {
        let project = vm.world.project;
        let (package, relative) = (project.package_of(from), url.trim_start_matches(['.', '/']));
        let in_folder = |folder: &&str| project.find(&format!("{package}{folder}{relative}"));
        let file = ["", "public/", "static/"].iter().find_map(in_folder);
        let file = file.or_else(|| project.complete(folder_of(project.path(from)), url));
        let file = file.filter(|file| project.language(*file).is_data())?;
        project.note_reader(file, stem_of(project.path(file)));
        vm.export(file, "default")
    }
}

pub(crate) struct MockServers;

impl Conventions for MockServers {
    fn signs(&self) -> Signs {
        // `serve` looks for the import.
        Signs::ALWAYS
    }
}

impl Framework for MockServers {
    fn modules(&self) -> &'static [&'static str] {
        MOCKS
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        matches!(import.name, "mock" | "json").then(|| vm.identity())
    }

    fn serve<'a>(&self, vm: &mut Evaluator<'a>, _: FileId, url: &'a str) -> Option<Value<'a>> {
        let project = vm.world.project;
        let is_handler = |expr: &Expr| {
            let Some(("mock" | "get" | "post", [pattern, _, ..])) = expr.called() else {
                return false;
            };
            let mut names_url = false;
            pattern.walk(&mut |part| {
                names_url |= part.as_text().is_some_and(|text| *text.value == *url)
            });
            names_url
        };
        let is_mock = |file: &&FileId| {
            project.text(**file).is_ok_and(|text| text.contains(url))
                && project.module(**file).is_ok_and(|module| {
                    module.imports.iter().any(|import| MOCKS.contains(&&*import.source))
                })
        };
        let mut bodies = Vec::new();
        for &file in project.all_holders().iter().filter(is_mock) {
            for (call, scope) in vm.find_exprs(file, &is_handler) {
                let handler = vm.eval(call.called()?.1.last()?, scope);
                project.note_reader(file, url);
                bodies.push(vm.call(handler, &[Value::UNKNOWN]));
            }
        }
        (!bodies.is_empty()).then(|| vm.either(bodies))
    }
}
