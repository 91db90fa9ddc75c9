//! React, and the packages that are usual around it.

use crate::eval::*;
use crate::ir::CHILDREN;
use crate::project::{Conventions, Signs};

pub(super) struct React;

impl Conventions for React {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for React {
    fn modules(&self) -> &'static [&'static str] {
        &["*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        react_export(vm, import.module, import.name)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        if name == "React" {
            return Some(vm.foreign("react", "default", &[]));
        }
        let _ = scope;
        react_export(vm, "", name)
    }

    fn member<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        owner: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        if owner.owner.is_none() { element_member(vm, owner, name) } else { None }
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        (callee.root().contains("styled") || callee.package.contains("styled")).then_some(())?;
        let result = vm.result_of(callee, arguments);
        let Value::Foreign(styled) = result else { return None };
        if callee.owner.is_none() || callee.name == "attrs" {
            Some(result)
        } else {
            styled_element(vm, styled)
        }
    }
}

pub(super) fn react_export<'a>(
    vm: &mut Evaluator<'a>,
    package: &'a str,
    name: &'a str,
) -> Option<Value<'a>> {
    let is_icon = [
        "lucide",
        "react-icons",
        "@heroicons",
        "@tabler/icons",
        "@radix-ui/react-icons",
        "@phosphor-icons",
    ];
    Some(match (package, name) {
        ("", "useState") => return None,
        (_, "useState") => vm.native(|vm, arguments| {
            let initial = vm.lazy(move |vm| vm.made(arguments.at(0), &[]));
            vm.state(initial)
        }),
        (_, "useReducer") => vm.native(|vm, arguments| {
            let state = vm.reactive(arguments.at(1));
            vm.state(state)
        }),
        (_, "useRef") => vm.native(|vm, arguments| {
            let current = vm.changing(arguments.at(0));
            vm.object(&[("current", current)])
        }),
        (_, "useMemo") => vm.native(|vm, arguments| vm.call(arguments.at(0), &[])),
        (_, "useCallback" | "memo" | "forwardRef" | "useDeferredValue" | "cache" | "observer") => {
            vm.identity()
        }
        (_, "useEffect" | "useLayoutEffect") => vm.constant(Value::Null),
        (_, "createContext") => vm.native(|vm, arguments| new_context(vm, arguments.at(0))),
        (_, "useContext") | ("react", "use") => vm.native(|vm, arguments| {
            let context = arguments.at(0);
            vm.each(context, |vm, context| match context {
                Value::Object(_) if let Some(read) = vm.get(context, "%read") => vm.call(read, &[]),
                other => other,
            })
        }),
        (_, "lazy" | "defineAsyncComponent") | ("next/dynamic", "default") => {
            vm.native(|vm, arguments| {
                let load = arguments.at(0);
                vm.lazy(move |vm| vm.call(load, &[]))
            })
        }
        (_, "createElement" | "jsx" | "jsxs") | ("vue" | "preact", "h") => vm.create_element(),
        (_, "cloneElement") => {
            vm.native(|vm, arguments| vm.clone_element(arguments.at(0), arguments.at(1)))
        }
        (_, "isValidElement") => vm.constant(Value::State),
        (_, "Children") => children_helpers(vm),
        (_, "createPortal") => vm.native(|vm, arguments| vm.portal(arguments.at(0))),
        (_, "Suspense") => vm.native(|vm, arguments| {
            let options = [CHILDREN, "fallback"].map(|name| vm.member(arguments.at(0), name));
            if let Value::Null = options[1] { options[0] } else { vm.either(options) }
        }),
        (
            _,
            "Fragment" | "StrictMode" | "AnimatePresence" | "LazyMotion" | "MotionConfig"
            | "ErrorBoundary",
        ) => vm.transparent(),
        ("@radix-ui/react-slot", "Slot" | "Root") => vm.native(|vm, arguments| {
            let child = vm.member(arguments.at(0), CHILDREN);
            vm.clone_element(child, Value::Null)
        }),
        ("next/image" | "astro:assets", _) => vm.element_like("img"),
        (
            "next/head" | "next/script" | "react-helmet" | "react-helmet-async",
            "default" | "Helmet",
        ) => vm.constant(Value::Null),
        (_, "clsx" | "twMerge" | "twJoin") | ("clsx" | "classnames", "default") => {
            vm.native(|vm, arguments| {
                Value::List(vm.at_least(Times::Maybe, vm.items_of(arguments.0.iter().copied())))
            })
        }
        (_, "cva" | "tv") => vm.native(|vm, arguments| {
            vm.native(move |vm, variants| {
                vm.note_sink(variants.at(0), Sink::Name);
                vm.list([arguments.at(0), Value::State])
            })
        }),
        ("solid-js", "createSignal") => vm.native(|vm, arguments| {
            let state = vm.state(arguments.at(0));
            let [value, setter] = [0, 1].map(|at| vm.index(state, Value::number(at)));
            vm.list([vm.constant(value), setter])
        }),
        ("solid-js", "createMemo") => vm.identity(),
        ("solid-js", "For") => vm.native(|vm, arguments| {
            let [list, body] = ["each", CHILDREN].map(|name| vm.member(arguments.at(0), name));
            vm.map(list, body)
        }),
        ("solid-js", "Show") => vm.native(|vm, arguments| {
            let [test, then, otherwise] =
                ["when", CHILDREN, "fallback"].map(|name| vm.member(arguments.at(0), name));
            let then = vm.call(then, &[vm.constant(test)]);
            match vm.truth(test) {
                Some(truth) => {
                    if truth {
                        then
                    } else {
                        otherwise
                    }
                }
                None => vm.either([then, otherwise]),
            }
        }),
        (_, "useQuery" | "useSuspenseQuery" | "useAsyncData" | "useLazyAsyncData")
        | ("swr", "default") => vm.native(query),
        _ if is_icon.iter().any(|known| package.starts_with(known)) && name != "*" => {
            vm.element_like("svg")
        }
        // These add nothing to the page, but for those that hold the router.
        _ if name.ends_with("Provider") && !package.is_empty() => vm.transparent(),
        _ => return None,
    })
}

/// `motion.div` and its like.
pub(super) fn element_member<'a>(
    vm: &mut Evaluator<'a>,
    owner: &'a Foreign<'a>,
    name: &'a str,
) -> Option<Value<'a>> {
    let is_animated = matches!(owner.name, "motion" | "animated")
        || (owner.name == "m" && owner.package.contains("motion"));
    (is_animated && name != "create").then(|| vm.element_like(name))
}

/// The element or component that `styled.h1` or `styled(Card)` makes.
pub(super) fn styled_element<'a>(
    vm: &mut Evaluator<'a>,
    styled: &'a Foreign<'a>,
) -> Option<Value<'a>> {
    let chain: Vec<_> = std::iter::successors(Some(styled), |foreign| foreign.owner).collect();
    let first = chain.iter().rev().nth(1)?;
    if !first.is_result {
        return Some(vm.element_like(first.name));
    }
    let inner = vm.force(*first.given.first()?);
    Some(if let Value::Text(tag) = inner { vm.element_like(tag.text) } else { inner })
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

/// A hook that loads data with a function of the project's.
fn query<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    for &argument in arguments.0 {
        let is_options = matches!(vm.force(argument), Value::Object(_));
        let sent = if is_options { vm.member(argument, "variables") } else { argument };
        vm.note_sink(sent, Sink::Value);
    }
    let data = vm.lazy(move |vm| {
        let mut loaders =
            [vm.member(arguments.at(0), "queryFn"), arguments.at(1), arguments.at(0)].into_iter();
        let loader =
            loaders.find(|loader| vm.force(*loader).is_function()).unwrap_or(Value::UNKNOWN);
        let data = vm.call(loader, &[arguments.at(0)]);
        Value::Ref(vm.alloc(data))
    });
    vm.extended(Value::State, &[("data", data)])
}
