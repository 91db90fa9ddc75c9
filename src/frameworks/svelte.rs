//! Svelte 3 to 5: runes, stores, contexts and events.

use super::vue::computed;
use crate::eval::{CALL, Evaluator, Framework, Import, Marks, Scope, Value};
use crate::project::{Conventions, Signs};

pub(super) struct Svelte;

impl Conventions for Svelte {
    fn signs(&self) -> Signs {
        Signs { packages: &["svelte"], extensions: &["svelte"], ..Signs::NONE }
    }
}

impl Framework for Svelte {
    fn marks(&self) -> Marks {
        Marks::classes(&["svelte-"])
    }

    fn modules(&self) -> &'static [&'static str] {
        &["svelte", "svelte/store"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "writable" | "readable" => vm.native(|vm, arguments| vm.state_ref(arguments.at(0))),
            "derived" => vm.native(|vm, arguments| vm.call(arguments.at(1), &[arguments.at(0)])),
            "get" => vm.native(|vm, arguments| vm.force(arguments.at(0))),
            "setContext" => vm.provider(),
            "getContext" => vm.injector(),
            "onMount" => vm.constant(Value::Null),
            _ => return None,
        })
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let props = scope.props();
        let state = || vm.native(|vm, arguments| vm.reactive(arguments.at(0)));
        Some(match name {
            "$state" => {
                vm.object(&[(CALL, state()), ("raw", state()), ("snapshot", vm.identity())])
            }
            "$bindable" => state(),
            "$derived" => vm.object(&[(CALL, vm.identity()), ("by", vm.native(computed))]),
            "$props" => vm.object(&[(CALL, vm.constant(props))]),
            "$$props" | "$$restProps" => props,
            "$$slots" => vm.slots(props),
            "%dispatcher" => vm.constant(vm.emitter(props, "on:")),
            _ => return None,
        })
    }
}
