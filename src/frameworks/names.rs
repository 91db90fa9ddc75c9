//! Components and other names that a framework or a page finds without an import.

use crate::eval::*;
use crate::project::{Conventions, Signs};
use rustc_hash::FxHashMap;

use crate::ir::{Expr, FileId, Kind};
use crate::lower::Language;
use crate::project::stem_of;
use crate::text::{fold_name, is_same_name};

pub(super) struct Names;

impl Conventions for Names {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Names {
    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        auto_import(vm, name, scope.file)
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        component_by_name(vm, &fold_name(tag), tag, from).or_else(|| registered_component(vm, tag))
    }
}

fn component_by_name<'a>(
    vm: &mut Evaluator<'a>,
    folded: &str,
    name: &'a str,
    from: FileId,
) -> Option<Value<'a>> {
    let project = vm.world.project;
    if project.path(from).ends_with("ex") {
        let mut files = project.mentioning(&format!("def {name}("));
        files.extend(
            project
                .under("")
                .filter(|(_, path)| path.ends_with(&format!("/{name}.html.heex")))
                .map(|(file, _)| file),
        );
        let found: Vec<_> = files
            .into_iter()
            .filter_map(|file| vm.export(file, name).or_else(|| vm.export(file, "default")))
            .collect();
        return (!found.is_empty()).then(|| vm.either(found));
    }
    let components = {
        let mut components = FxHashMap::<_, Vec<_>>::default();
        for (file, path) in project.under("").filter(|(_, path)| path.ends_with(".vue")) {
            component_names(path)
                .into_iter()
                .for_each(|name| components.entry(name).or_default().push(file));
        }
        components
    };
    let files =
        components.get(folded).or_else(|| components.get(folded.strip_prefix("lazy")?))?.clone();
    let near = files
        .iter()
        .filter(|file| project.package_of(**file) == project.package_of(from) && **file != from);
    let is_exact = |file: &&FileId| component_names(project.path(**file))[0] == folded;
    let has_exact = near.clone().any(|file| is_exact(&file));
    let found: Vec<_> =
        near.filter(|file| !has_exact || is_exact(file)).map(|file| Value::Module(*file)).collect();
    let own = files.contains(&from).then_some(Value::Module(from));
    if found.is_empty() { own } else { Some(vm.either(found)) }
}

/// Nuxt imports what `composables` and `utils` export.
pub(super) fn auto_import<'a>(
    vm: &mut Evaluator<'a>,
    name: &'a str,
    from: FileId,
) -> Option<Value<'a>> {
    let project = vm.world.project;
    let package = project.package_of(from);
    let is_nuxt =
        || project.depends_on(from, "nuxt") || project.complete(package, "nuxt.config").is_some();
    is_nuxt().then_some(())?;
    let folders =
        ["composables/", "utils/", "stores/", "app/composables/", "app/utils/", "app/stores/"];
    let files: Vec<_> =
        folders.iter().flat_map(|folder| project.under(&format!("{package}{folder}"))).collect();
    if name == "useAppConfig" {
        let config = project
            .complete(package, "app.config")
            .or_else(|| project.complete(package, "app/app.config"))?;
        project.note_reader(config, name);
        return vm.export(config, "default").map(|config| vm.native(move |_, _| config));
    }
    files.into_iter().find_map(|(file, path)| {
        let export =
            if stem_of(path) == name && vm.export_names(file).any(|export| export == "default") {
                "default"
            } else {
                name
            };
        let value = project
            .text(file)
            .is_ok_and(|text| text.contains(export))
            .then(|| vm.export(file, export))??;
        project.note_reader(file, name);
        Some(value)
    })
}

/// What the app registers for all of its templates, as in `app.component('Price', Price)`.
fn registered_component<'a>(vm: &mut Evaluator<'a>, name: &str) -> Option<Value<'a>> {
    let registered = vm.memo("registered components", |vm| {
        let project = vm.world.project;
        let is_registration = |expr: &Expr| {
            matches!(expr.called(), Some(("component", [Expr { kind: Kind::Text(_), .. }, _])))
        };
        let is_set_up = |(file, path): &(FileId, &str)| {
            matches!(project.language(*file), Language::Script(_))
                && ["main", "plugin", "global", "components/index"]
                    .iter()
                    .any(|word| path.contains(word))
                && project.text(*file).is_ok_and(|text| text.contains(".component("))
        };
        let mut found = Vec::new();
        for (file, _) in project.under("").filter(is_set_up) {
            let mut calls = vm.find_exprs(file, &is_registration);
            while let Some((call, scope)) = calls.pop() {
                if let Some((_, [Expr { kind: Kind::Text(name), .. }, component])) = call.called() {
                    found.push((&*name.value, vm.lazy(move |vm| vm.eval(component, scope))));
                }
            }
        }
        vm.object(&found)
    });
    vm.fields(registered)
        .known
        .iter()
        .find(|(field, _)| is_same_name(field.name, name))
        .map(|(field, _)| field.value)
}

/// The names that Nuxt and its like give to a file under `components`.
fn component_names(path: &str) -> Vec<String> {
    let Some((_, below)) = path.rsplit_once("components/") else { return Vec::new() };
    let below = below.split('.').next().unwrap_or_default().trim_end_matches("/index");
    let mut names = vec![fold_name(below), fold_name(below.rsplit('/').next().unwrap_or_default())];
    names.dedup();
    names
}
