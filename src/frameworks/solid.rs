//! Solid.

use super::react;
use crate::eval::{Arguments, Evaluator, Framework, Import, Value};
use crate::ir::CHILDREN;
use crate::project::Conventions;

pub(super) struct Solid;

impl Conventions for Solid {}

impl Framework for Solid {
    fn modules(&self) -> &'static [&'static str] {
        &["solid-js"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "createSignal" => vm.native(|vm, arguments| {
                let state = vm.state(arguments.at(0));
                let [value, setter] = [0, 1].map(|at| vm.index(state, Value::number(at)));
                vm.list([vm.constant(value), setter])
            }),
            "createMemo" => vm.identity(),
            "For" => vm.native(|vm, arguments| {
                let [list, body] = ["each", CHILDREN].map(|name| vm.member(arguments.at(0), name));
                vm.map(list, body)
            }),
            "Show" => vm.native(show),
            "createContext" | "useContext" => return react::hook(vm, import.name),
            "lazy" | "Suspense" => return react::view(vm, import.name),
            _ => return None,
        })
    }
}

fn show<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let [test, then, otherwise] =
        ["when", CHILDREN, "fallback"].map(|name| vm.member(arguments.at(0), name));
    let then = vm.call(then, &[vm.constant(test)]);
    match vm.truth(test) {
        Some(true) => then,
        Some(false) => otherwise,
        None => vm.either([then, otherwise]),
    }
}
