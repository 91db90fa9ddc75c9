//! Functions of common packages that only rearrange or copy what they are given.

use crate::eval::{Arguments, Evaluator, Foreign, Framework, Sink, Value};
use crate::project::Conventions;

/// They give a copy.
const COPYING: [&str; 3] = ["clone", "cloneDeep", "klona"];
/// They give some of a list's items, in an order of their own.
const SELECTING: [&str; 9] =
    ["shuffle", "sampleSize", "sortBy", "orderBy", "take", "takeRight", "drop", "compact", "uniq"];

pub(super) struct Utilities;

impl Conventions for Utilities {}

impl Framework for Utilities {
    fn modules(&self) -> &'static [&'static str] {
        &["lodash", "lodash/*", "lodash-es", "lodash-es/*", "es-toolkit", "underscore", "klona"]
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        // `lodash/cloneDeep` has one function, as its default export.
        let name = match callee.package.split_once('/') {
            Some((_, function)) if callee.name == "default" => function,
            _ => callee.name,
        };
        match name {
            _ if callee.is_result => None,
            "debounce" | "throttle" | "memoize" | "once" => Some(arguments.at(0)),
            "get" => {
                let path = vm.known(arguments.at(1))?;
                let names: Vec<_> = path.split('.').collect();
                // A key that has the dots itself comes first.
                let found = vm
                    .get(arguments.at(0), path)
                    .unwrap_or_else(|| vm.path(arguments.at(0), &names));
                vm.note_sink(arguments.at(1), Sink::Lookup);
                (!path.contains('[')).then(|| vm.or_default(found, arguments.at(2)))
            }
            _ if COPYING.contains(&name) => Some(arguments.at(0)),
            _ if SELECTING.contains(&name) => {
                let items = vm.items(arguments.at(0));
                Some(vm.shuffled(items))
            }
            _ => None,
        }
    }
}
