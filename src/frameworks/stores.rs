//! State that packages keep for the whole app.

use super::vue::to_refs;
use crate::eval::{
    Arguments, CALL, Evaluator, Foreign, Framework, Import, Item, Scope, Sink, Value,
};
use crate::ground::Assumption;
use crate::ir::{Expr, FileId};
use crate::project::{Conventions, Signs};

pub(super) struct Zustand;

impl Conventions for Zustand {}

impl Framework for Zustand {
    fn modules(&self) -> &'static [&'static str] {
        &["zustand", "zustand/middleware", "zustand/middleware/immer"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "create" | "default" => vm.native(zustand_store),
            "devtools" | "immer" | "subscribeWithSelector" => vm.identity(),
            // What is set goes to storage, and comes back after the text has changed.
            "persist" => vm.native(|vm, definition| {
                vm.native(move |vm, store| {
                    let set = vm.native(move |vm, change| {
                        let changed = vm.made(change.at(0), &[Value::State]);
                        vm.note_sink(changed, Sink::Value);
                        vm.call(store.at(0), change.0)
                    });
                    vm.call(definition.at(0), &[set, store.at(1)])
                })
            }),
            _ => return None,
        })
    }
}

/// A Zustand store, as the hook that reads it.
fn zustand_store<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let Some(&define) = arguments.0.first() else { return vm.native(zustand_store) };
    let (file, key) = (vm.site().file, vm.call_key());
    let state = vm.lazy(move |vm| {
        let set = vm.native(move |vm, arguments| {
            let changed = vm.call(arguments.at(0), &[Value::State]);
            vm.set_state(file, key, changed);
            vm.note_leak(file, changed);
            Value::Null
        });
        let initial = vm.call(define, &[set, Value::State]);
        let initial = vm.reactive(initial);
        let later =
            vm.stored_values(file, key).into_iter().map(|changed| vm.merged(&[initial, changed]));
        let later: Vec<_> = later.collect();
        vm.either([initial].into_iter().chain(later))
    });
    let hook = vm.native(move |vm, arguments| {
        arguments.0.first().map_or(state, |select| vm.call(*select, &[state]))
    });
    vm.extended(state, &[(CALL, hook)])
}

pub(super) struct Jotai;

impl Conventions for Jotai {}

impl Framework for Jotai {
    fn modules(&self) -> &'static [&'static str] {
        &["jotai"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "atom" | "useAtomValue" => vm.identity(),
            "useAtom" => vm.native(|vm, arguments| vm.list([arguments.at(0), Value::UNKNOWN])),
            _ => return None,
        })
    }
}

pub(super) struct Pinia;

impl Conventions for Pinia {
    fn signs(&self) -> Signs {
        Signs { packages: &["pinia", "@pinia/nuxt"], ..Signs::NONE }
    }
}

impl Framework for Pinia {
    fn modules(&self) -> &'static [&'static str] {
        &["pinia"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        pinia(vm, import.name)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        pinia(vm, name)
    }
}

fn pinia<'a>(vm: &Evaluator<'a>, name: &str) -> Option<Value<'a>> {
    match name {
        "defineStore" => Some(vm.native(define_store)),
        "storeToRefs" => Some(vm.native(to_refs)),
        _ => None,
    }
}

/// A Pinia store, as the hook that gives it.
fn define_store<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let definition = arguments.0.last().copied().unwrap_or(Value::UNKNOWN);
    let store = vm.lazy(move |vm| {
        if vm.force(definition).is_function() {
            return vm.call(definition, &[]);
        }
        let mut state = vm.call_method(definition, "state", &[]);
        // A plug-in puts what it has stored in its place.
        if vm.get(definition, "persist").is_some() {
            state = vm.assume(Assumption::StandIn, state);
        }
        let state = vm.reactive(state);
        let getters = vm.member(definition, "getters");
        let getters =
            vm.map_values(getters, move |vm, getter| vm.lazy(move |vm| vm.call(getter, &[state])));
        let actions = vm.member(definition, "actions");
        vm.merged(&[Value::State, actions, getters, state])
    });
    vm.extended(store, &[(CALL, vm.constant(store))])
}

/// Redux and Vuex, whose one store is read without an import.
pub(super) struct Central;

/// The calls that define such a store, each with its package and a word that its readers hold.
const DEFINITIONS: [(&str, &str, &str); 3] = [
    ("createSlice", "@reduxjs/toolkit", "useSelector"),
    ("createStore", "vuex", "vuex"),
    ("Store", "vuex", "vuex"),
];

impl Conventions for Central {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Central {
    fn modules(&self) -> &'static [&'static str] {
        &["@reduxjs/toolkit", "react-redux", "vuex"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "useSelector" => vm.native(|vm, arguments| {
                let state = app_state(vm);
                vm.call(arguments.at(0), &[state])
            }),
            "useStore" => vm.native(|vm, _| app_state(vm)),
            "mapState" | "mapGetters" => vm.native(map_state),
            _ => return None,
        })
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let is_definition = DEFINITIONS.iter().any(|(call, ..)| *call == callee.name);
        let is_set_up = !callee.is_result && (is_definition || callee.name == "configureStore");
        is_set_up.then(|| vm.result_of(callee, arguments))
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        (name == "$store").then(|| app_state(vm))
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        for (state, reader) in definitions(vm, file) {
            if vm.taint_inside(state, false) != 0 {
                vm.share(file, reader);
            }
        }
    }
}

/// What the store holds: anything that a definition with a text of the batch starts with.
fn app_state<'a>(vm: &mut Evaluator<'a>) -> Value<'a> {
    let files = vm.explored_files().to_vec();
    let states: Vec<_> =
        files.into_iter().flat_map(|file| definitions(vm, file)).map(|(state, _)| state).collect();
    if states.is_empty() { Value::UNKNOWN } else { vm.foreign("", "store", &states) }
}

fn map_state<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let (state, names) = (app_state(vm), arguments.0.last().copied().unwrap_or(Value::Null));
    let Value::List(names) = vm.force(names) else { return Value::UNKNOWN };
    let field = |name: &Item<'a>| vm.known(name.value).map(|name| (name, vm.member(state, name)));
    let fields: Vec<_> = names.iter().filter_map(field).collect();
    vm.object(&fields)
}

fn definitions<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Vec<(Value<'a>, &'static str)> {
    let imports = vm.world.module(file).map_or(&[][..], |module| &module.imports);
    let mut found = Vec::new();
    for (name, package, reader) in DEFINITIONS {
        if imports.iter().any(|import| *import.source == *package) {
            let is_call = |expr: &Expr| expr.called().is_some_and(|(called, _)| called == name);
            for (call, scope) in vm.find_exprs(file, &is_call) {
                let definition = call.called().and_then(|(_, arguments)| arguments.first());
                found.extend(definition.map(|definition| (vm.eval(definition, scope), reader)));
            }
        }
    }
    found
}
