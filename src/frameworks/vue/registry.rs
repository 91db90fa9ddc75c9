//! The components that a template uses without an import.

use crate::eval::{Evaluator, Value};
use crate::ir::{Expr, FileId};
use crate::lower::Language;
use crate::project::App;
use crate::text::{fold_name, is_same_name};

pub(super) fn component<'a>(vm: &mut Evaluator<'a>, tag: &str, from: FileId) -> Option<Value<'a>> {
    let app = vm.world.project.app_of(from);
    by_file_name(vm, app, tag, from).or_else(|| {
        let all =
            vm.memo(&format!("components registered in {}", app.folder), |vm| registered(vm, app));
        let all = vm.fields(all).known;
        all.iter().find(|(field, _)| is_same_name(field.name, tag)).map(|(field, _)| field.value)
    })
}

/// Nuxt and its like name a file under `components` by its path, or else by its own name.
fn by_file_name<'a>(
    vm: &mut Evaluator<'a>,
    app: App<'a>,
    tag: &str,
    from: FileId,
) -> Option<Value<'a>> {
    let tag = fold_name(tag);
    let files = vm.memo(&format!("component {tag} of {}", app.folder), |vm| {
        let files = files_named(app, &tag).or_else(|| files_named(app, tag.strip_prefix("lazy")?));
        vm.list(files.into_iter().flatten().map(Value::Module))
    });
    let files = vm.items(files);
    // A component names itself only where no other has the name.
    let is_other = |file: &Value| !matches!(file, Value::Module(file) if *file == from);
    let others: Vec<_> = files.iter().map(|item| item.value).filter(is_other).collect();
    if others.is_empty() { files.first().map(|own| own.value) } else { Some(vm.either(others)) }
}

fn files_named(app: App, tag: &str) -> Option<Vec<FileId>> {
    let (mut by_path, mut by_name) = (Vec::new(), Vec::new());
    for (file, path) in app.files("").filter(|(_, path)| path.ends_with(".vue")) {
        let Some((_, below)) = path.rsplit_once("components/") else { continue };
        let below = below.split('.').next().unwrap_or_default().trim_end_matches("/index");
        if is_same_name(below, tag) {
            by_path.push(file);
        } else if below.rsplit('/').next().is_some_and(|name| is_same_name(name, tag)) {
            by_name.push(file);
        }
    }
    [by_path, by_name].into_iter().find(|files| !files.is_empty())
}

/// What the app registers for all of its templates, as in `app.component('Price', Price)`.
fn registered<'a>(vm: &mut Evaluator<'a>, app: App<'a>) -> Value<'a> {
    let project = app.project;
    let is_script = |file: &FileId| {
        matches!(project.language(*file), Language::Script(_))
            && project.package_of(*file) == app.folder
    };
    let mut found = Vec::new();
    for file in project.mentioning(".component(").into_iter().filter(is_script) {
        for (call, scope) in vm.find_exprs(file, &|expr| registration(expr).is_some()) {
            let lazily = |(name, component)| (name, vm.lazy(move |vm| vm.eval(component, scope)));
            found.extend(registration(call).map(lazily));
        }
    }
    vm.object(&found)
}

fn registration(call: &Expr) -> Option<(&str, &Expr)> {
    let ("component", [name, component]) = call.called()? else { return None };
    Some((&name.as_text()?.value, component))
}
