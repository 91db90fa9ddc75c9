//! Hooks that load data with a function of the project's.

use crate::eval::{Arguments, Evaluator, Framework, Import, Sink, Value};
use crate::ground::Assumption;
use crate::project::Conventions;

/// The options that hold what is shown until the data has come.
const STAND_INS: [&str; 3] = ["fallbackData", "initialData", "placeholderData"];

pub(super) struct Queries;

impl Conventions for Queries {}

impl Framework for Queries {
    fn modules(&self) -> &'static [&'static str] {
        &["swr", "swrv", "react-query", "@tanstack/react-query", "@tanstack/vue-query"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        match import.name {
            "default" | "useQuery" | "useSuspenseQuery" => Some(vm.native(query)),
            "queryOptions" => Some(vm.identity()),
            _ => None,
        }
    }
}

pub(super) fn query<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let mut options = Value::Null;
    for &argument in arguments.0 {
        match vm.force(argument) {
            object @ Value::Object(_) => options = object,
            key => vm.note_sink(key, Sink::Value),
        }
    }
    let data = vm.lazy(move |vm| {
        let loaders = [vm.member(options, "queryFn"), arguments.at(1), arguments.at(0)];
        let loader = loaders.into_iter().find(|loader| vm.force(*loader).is_function());
        let loader = loader.unwrap_or_else(|| vm.foreign("", "fetcher", &[]));
        let loaded = vm.call(loader, &[arguments.at(0)]);
        let early = STAND_INS.iter().find_map(|name| vm.get(options, name));
        let early = early.map(|early| vm.assume(Assumption::StandIn, early));
        let data = vm.either([loaded].into_iter().chain(early));
        Value::Ref(vm.alloc(data))
    });
    vm.extended(Value::State, &[("data", data)])
}
