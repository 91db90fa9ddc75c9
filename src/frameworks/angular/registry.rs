//! The project's components, directives and pipes, by what their decorators call them.

use crate::eval::{CALL, Evaluator, Value};
use crate::ir::{Expr, FileId, Kind, Pattern, Stmt};
use crate::lower::angular::{INPUTS, PIPE_NAME, SELECTOR, VIEW};

use super::selector::selects;

/// The components that a template of `from` may mean by an element with `features`.
pub(super) fn components<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    features: &str,
) -> Vec<Value<'a>> {
    let fits = |selector: &str| selects(selector, features);
    let files = named(vm, from, "selector", &fits);
    let is_it =
        |class: &Expr| class.field(VIEW).is_some() && fixed(class, SELECTOR).is_some_and(fits);
    files.into_iter().flat_map(|file| classes(vm, file, is_it)).collect()
}

/// Whether one of the project's own directives is put on an element by `feature` alone.
pub(super) fn is_directive(vm: &mut Evaluator, from: FileId, feature: &str) -> bool {
    !named(vm, from, "selector", &|selector| selector.contains(feature)).is_empty()
}

pub(super) fn pipes<'a>(vm: &mut Evaluator<'a>, from: FileId, name: &str) -> Vec<Value<'a>> {
    let files = named(vm, from, "@Pipe", &|own| own == name);
    let is_it = |class: &Expr| fixed(class, PIPE_NAME) == Some(name);
    files.into_iter().flat_map(|file| classes(vm, file, is_it)).collect()
}

/// The classes of `file` that are `wanted`.
pub(super) fn classes<'a>(
    vm: &mut Evaluator<'a>,
    file: FileId,
    wanted: impl Fn(&Expr) -> bool,
) -> Vec<Value<'a>> {
    let Some((module, scope)) = vm.world.module(file).zip(vm.module_scope(file)) else {
        return Vec::new();
    };
    let class = |statement: &Stmt| match statement {
        Stmt::Let(Pattern::Name(name), class) if is_class(class) && wanted(class) => {
            scope.find(name).map(|(class, _)| class)
        }
        _ => None,
    };
    module.body.iter().filter_map(class).collect()
}

fn is_class(expr: &Expr) -> bool {
    let Some(Kind::Function(make)) = expr.field(CALL).map(|call| &call.kind) else {
        return false;
    };
    make.body.iter().filter_map(Stmt::expr).any(|instance| instance.field(INPUTS).is_some())
}

fn fixed<'e>(class: &'e Expr, field: &str) -> Option<&'e str> {
    if let Kind::Fixed(text) = &class.field(field)?.kind { Some(text) } else { None }
}

/// The files in which the first string after `word` `fits`, found without parsing them. Of several,
/// those that `from` imports are meant.
fn named(vm: &mut Evaluator, from: FileId, word: &str, fits: &dyn Fn(&str) -> bool) -> Vec<FileId> {
    let project = vm.world.project;
    let all = vm.memo(&format!("strings after {word}"), |vm| {
        let mut pairs = Vec::new();
        for file in
            project.mentioning(word).into_iter().filter(|file| project.path(*file).ends_with(".ts"))
        {
            let rests = project.text(file).unwrap_or_default().split(word).skip(1);
            for name in rests
                .filter(|rest| rest.trim_start().starts_with([':', '(']))
                .filter_map(first_string)
            {
                let name = vm.computed(name, 0);
                pairs.push(vm.list([name, Value::Module(file)]));
            }
        }
        vm.list(pairs)
    });
    let file = |pair: Value| match pair {
        Value::List([name, file]) => match (name.value, file.value) {
            (Value::Text(name), Value::Module(file)) if fits(name.text) => Some(file),
            _ => None,
        },
        _ => None,
    };
    let Value::List(pairs) = all else { return Vec::new() };
    let mut files: Vec<_> = pairs.iter().filter_map(|pair| file(pair.value)).collect();
    files.dedup();
    let is_imported = |file: &FileId| *file == from || project.imported_by(from).contains(file);
    // An imported directive may stand on the element of a component that a module brings.
    let is_no_directive =
        |file: &FileId| project.text(*file).is_ok_and(|text| !text.contains("@Directive"));
    if files.iter().any(|file| is_imported(file) && is_no_directive(file)) {
        files.retain(is_imported);
    }
    files
}

fn first_string(source: &str) -> Option<&str> {
    let start = source.find(['\'', '"', '`'])?;
    source[start + 1..].split(&source[start..=start]).next()
}
