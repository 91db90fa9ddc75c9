//! State that packages keep for the whole app.

use crate::eval::*;
use crate::ir::{Expr, FileId};
use crate::project::{Conventions, Signs};

pub(super) struct Stores;

impl Conventions for Stores {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Stores {
    fn modules(&self) -> &'static [&'static str] {
        &["*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        store_export(vm, import.module, import.name)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let _ = scope;
        store_export(vm, "", name)
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        note_stores(vm, file);
    }
}

/// The calls that define a store which is read without an import, each with a word of its readers.
const DEFINITIONS: [(&str, &str); 3] =
    [("createSlice", "useSelector"), ("createStore", "vuex"), ("Store", "vuex")];

pub(super) fn store_export<'a>(
    vm: &mut Evaluator<'a>,
    package: &'a str,
    name: &'a str,
) -> Option<Value<'a>> {
    Some(match (package, name) {
        ("zustand", "create" | "default") => vm.native(zustand_store),
        ("zustand/middleware", _) | ("jotai", "atom" | "useAtomValue") => vm.identity(),
        ("jotai", "useAtom") => {
            vm.native(|vm, arguments| vm.list([arguments.at(0), Value::UNKNOWN]))
        }
        (_, "defineStore") => vm.native(define_store),
        ("react-redux", "useSelector") => vm.native(|vm, arguments| {
            let state = app_state(vm);
            vm.call(arguments.at(0), &[state])
        }),
        ("vuex", "useStore") => vm.native(|vm, _| app_state(vm)),
        ("vuex", "mapState" | "mapGetters") => vm.native(|vm, arguments| {
            let (state, names) =
                (app_state(vm), arguments.0.last().copied().unwrap_or(Value::Null));
            let Value::List(names) = vm.force(names) else { return Value::UNKNOWN };
            let field =
                |name: &Item<'a>| vm.known(name.value).map(|name| (name, vm.member(state, name)));
            let fields: Vec<_> = names.iter().filter_map(field).collect();
            vm.object(&fields)
        }),
        _ => return None,
    })
}

/// What Redux or Vuex holds: anything that a store with a text of the batch starts with.
pub(super) fn app_state<'a>(vm: &mut Evaluator<'a>) -> Value<'a> {
    let files = vm.explored_files().to_vec();
    let states: Vec<_> =
        files.into_iter().flat_map(|file| definitions(vm, file)).map(|(state, _)| state).collect();
    if states.is_empty() { Value::UNKNOWN } else { vm.foreign("", "store", &states) }
}

/// Lets an exploration go on to the readers of a store in `file` that holds a watched literal.
pub(super) fn note_stores<'a>(vm: &mut Evaluator<'a>, file: FileId) {
    for (state, reader) in definitions(vm, file) {
        if vm.taint_inside(state, false) != 0 {
            vm.share(file, reader);
        }
    }
}

fn definitions<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Vec<(Value<'a>, &'static str)> {
    let reader = |expr: &Expr| {
        let (name, _) = expr.called()?;
        DEFINITIONS.iter().find(|(call, _)| *call == name).map(|(_, reader)| *reader)
    };
    if !vm
        .world
        .project
        .text(file)
        .is_ok_and(|text| text.contains("vuex") || text.contains("@reduxjs"))
    {
        return Vec::new();
    }
    let calls = vm.find_exprs(file, &|expr| reader(expr).is_some());
    calls
        .into_iter()
        .filter_map(|(call, scope)| {
            Some((vm.eval(call.called()?.1.first()?, scope), reader(call)?))
        })
        .collect()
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

/// A Pinia store, as the hook that gives it.
fn define_store<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let definition = arguments.0.last().copied().unwrap_or(Value::UNKNOWN);
    let store = vm.lazy(move |vm| {
        if vm.force(definition).is_function() {
            return vm.call(definition, &[]);
        }
        let state = vm.call_method(definition, "state", &[]);
        let state = vm.reactive(state);
        let getters = vm.member(definition, "getters");
        let getters =
            vm.map_values(getters, move |vm, getter| vm.lazy(move |vm| vm.call(getter, &[state])));
        let actions = vm.member(definition, "actions");
        vm.merged(&[Value::State, actions, getters, state])
    });
    vm.extended(store, &[(CALL, vm.constant(store))])
}
