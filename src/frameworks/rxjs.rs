//! RxJS. An observable stands for the values that it gives, and an operator is a function of those.

use crate::eval::{Evaluator, Framework, Import, Value};
use crate::project::Conventions;

pub(super) struct RxJs;

impl Conventions for RxJs {}

impl Framework for RxJs {
    fn modules(&self) -> &'static [&'static str] {
        &["rxjs", "rxjs/operators"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let operator = |apply: fn(&mut Evaluator<'a>, Value<'a>, Value<'a>) -> Value<'a>| {
            vm.native(move |vm, given| {
                vm.native(move |vm, source| apply(vm, given.at(0), source.at(0)))
            })
        };
        Some(match import.name {
            "BehaviorSubject" => vm.native(|vm, arguments| vm.state_ref(arguments.at(0))),
            "Subject" | "ReplaySubject" => vm.constant(Value::Ref(vm.alloc(Value::State))),
            "of" | "combineLatest" | "forkJoin" => vm.native(|vm, arguments| {
                let values = vm.either(arguments.0.iter().copied());
                Value::Ref(vm.alloc(values))
            }),
            "firstValueFrom" | "lastValueFrom" => vm.identity(),
            "map" | "switchMap" | "mergeMap" | "concatMap" | "exhaustMap" => {
                operator(|vm, project, value| vm.call(project, &[value, Value::State]))
            }
            "tap" | "filter" => operator(|vm, look, value| {
                vm.put_on_agenda(vm.lazy(move |vm| vm.call(look, &[value])));
                value
            }),
            "startWith" => operator(|vm, first, value| vm.either([first, value])),
            "catchError"
            | "debounceTime"
            | "delay"
            | "distinctUntilChanged"
            | "finalize"
            | "first"
            | "retry"
            | "share"
            | "shareReplay"
            | "take"
            | "takeUntil" => vm.constant(vm.identity()),
            _ => return None,
        })
    }
}
