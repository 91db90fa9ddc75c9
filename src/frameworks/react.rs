//! React and Preact.

use crate::eval::{CALL, Evaluator, Framework, Import, Scope, Value};
use crate::ir::CHILDREN;
use crate::project::{Conventions, Signs};

pub(super) struct React;

impl Conventions for React {
    /// A page can load it from a script tag.
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for React {
    fn modules(&self) -> &'static [&'static str] {
        &[
            "react",
            "react/jsx-runtime",
            "react-dom",
            "preact",
            "preact/*",
            "@preact/signals*",
            "mobx-react",
            "mobx-react-lite",
        ]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        hook(vm, import.name).or_else(|| view(vm, import.name))
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        (name == "React").then(|| vm.foreign("react", "default", &[]))
    }
}

pub(super) fn hook<'a>(vm: &Evaluator<'a>, name: &str) -> Option<Value<'a>> {
    Some(match name {
        "useState" => vm.native(|vm, arguments| {
            let initial = vm.lazy(move |vm| vm.made(arguments.at(0), &[]));
            vm.state(initial)
        }),
        "useReducer" => vm.native(|vm, arguments| {
            let state = vm.reactive(arguments.at(1));
            vm.state(state)
        }),
        "useActionState" | "useFormState" => vm.native(|vm, arguments| {
            let state = vm.lazy(move |vm| {
                let returned = vm.call(arguments.at(0), &[Value::State, Value::UNKNOWN]);
                vm.either([arguments.at(1), returned])
            });
            vm.list([state, vm.constant(Value::Null), Value::State])
        }),
        "useRef" => vm.native(|vm, arguments| {
            let current = vm.changing(arguments.at(0));
            vm.object(&[("current", current)])
        }),
        "signal" | "useSignal" => vm.native(|vm, arguments| vm.state_ref(arguments.at(0))),
        "computed" | "useComputed" => vm.native(super::vue::computed),
        "useMemo" => vm.native(|vm, arguments| vm.call(arguments.at(0), &[])),
        "useCallback" | "useDeferredValue" | "cache" => vm.identity(),
        "useEffect" | "useLayoutEffect" => vm.constant(Value::Null),
        "createContext" => vm.native(|vm, arguments| new_context(vm, arguments.at(0))),
        "useContext" | "use" => vm.native(|vm, arguments| {
            vm.each(arguments.at(0), |vm, context| match context {
                Value::Object(_) if let Some(read) = vm.get(context, "%read") => vm.call(read, &[]),
                promise => promise,
            })
        }),
        _ => return None,
    })
}

pub(super) fn view<'a>(vm: &Evaluator<'a>, name: &str) -> Option<Value<'a>> {
    Some(match name {
        "memo" | "forwardRef" | "observer" => vm.identity(),
        "lazy" => vm.loader(),
        "createElement" | "jsx" | "jsxs" | "h" => vm.create_element(),
        "cloneElement" => {
            vm.native(|vm, arguments| vm.clone_element(arguments.at(0), arguments.at(1)))
        }
        "isValidElement" => vm.constant(Value::State),
        "Children" => children_helpers(vm),
        "createPortal" => vm.native(|vm, arguments| vm.portal(arguments.at(0))),
        "Suspense" => vm.native(|vm, arguments| {
            match [CHILDREN, "fallback"].map(|name| vm.member(arguments.at(0), name)) {
                [content, Value::Null] => content,
                both => vm.either(both),
            }
        }),
        "Fragment" | "StrictMode" => vm.transparent(),
        _ => return None,
    })
}

fn new_context<'a>(vm: &mut Evaluator<'a>, default: Value<'a>) -> Value<'a> {
    let (file, key) = (vm.site().file, vm.call_key());
    let provider = vm.native(move |vm, arguments| {
        let value = vm.member(arguments.at(0), "value");
        vm.provide_from(file, key, value);
        vm.member(arguments.at(0), CHILDREN)
    });
    let read = vm.native(move |vm, _| vm.inject(key, default));
    let consumer = vm.native(move |vm, arguments| {
        let (children, value) = (vm.member(arguments.at(0), CHILDREN), vm.inject(key, default));
        vm.call(children, &[value])
    });
    vm.object(&[(CALL, provider), ("Provider", provider), ("Consumer", consumer), ("%read", read)])
}

fn children_helpers<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    let to_array =
        vm.native(|vm, arguments| vm.call_method(vm.list([]), "concat", &[arguments.at(0)]));
    let map = vm.native(move |vm, arguments| {
        let children = vm.call(to_array, arguments.0);
        let children = vm.call_method(children, "flat", &[]);
        vm.map(children, arguments.at(1))
    });
    vm.extended(Value::State, &[("toArray", to_array), ("map", map), ("only", vm.identity())])
}
