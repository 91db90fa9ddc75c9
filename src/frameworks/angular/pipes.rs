//! Pipes: the project's own, and those of `@angular/common`.

use super::registry;
use crate::eval::{Evaluator, UseKind, Value};
use crate::ir::FileId;

/// The function that a template of `from` calls for `value | name`.
pub(super) fn pipe<'a>(vm: &mut Evaluator<'a>, from: FileId, name: &'a str) -> Value<'a> {
    let classes = registry::pipes(vm, from, name);
    if !classes.is_empty() {
        let class = vm.either(classes);
        let instance = vm.call(class, &[Value::Null]);
        return vm.member(instance, "transform");
    }
    let method = |method| {
        vm.native(move |vm, arguments| {
            vm.call_method(arguments.at(0), method, arguments.0.get(1..).unwrap_or_default())
        })
    };
    match name {
        "async" => vm.native(|vm, arguments| vm.force(arguments.at(0))),
        "uppercase" => method("toUpperCase"),
        "lowercase" => method("toLowerCase"),
        "slice" => method("slice"),
        "keyvalue" => vm.native(|vm, arguments| {
            let pairs = vm.map_fields(arguments.at(0), |vm, key, value| {
                vm.object(&[("key", key), ("value", value)])
            });
            // It sorts them by key.
            let pairs = vm.items(pairs);
            vm.shuffled(pairs)
        }),
        "number" | "currency" | "percent" | "date" => vm.native(move |vm, arguments| {
            if let ("number", [number]) = (name, arguments.0) {
                return vm.call_method(*number, "toLocaleString", &[]);
            }
            vm.note_count(arguments.at(0));
            Value::State
        }),
        "titlecase" | "json" => vm.native(|vm, arguments| {
            let taint = vm.taint_inside(arguments.at(0), false);
            vm.note(taint, UseKind::Inspected);
            Value::Unknown(taint)
        }),
        _ => vm.foreign("", name, &[]),
    }
}
