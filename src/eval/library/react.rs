//! React, and the packages that are usual around it.

use super::super::Evaluator;
use super::super::call::CALL;
use super::super::explore::CONTEXTS;
use super::super::uses::Sink;
use super::super::value::{Arguments, Foreign, Node, Times, Value};
use super::super::writes::Change;
use crate::ir::{CHILDREN, FileId};

/// Whether a package's component makes its child take its place.
pub(in crate::eval) fn clones_child<'a>(evaluator: &mut Evaluator<'a>, node: &'a Node<'a>) -> bool {
    evaluator.get(node.props, "asChild").is_some()
        || super::super::opaque::may_leave_its_place(node.name)
}

impl<'a> Evaluator<'a> {
    pub(super) fn react_export(&mut self, package: &'a str, name: &'a str) -> Option<Value<'a>> {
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
            (_, "useState") => self.native(|this, arguments| {
                let initial = this.lazy(move |this| this.made(arguments.at(0), &[]));
                this.state(initial)
            }),
            (_, "useReducer") => self.native(|this, arguments| {
                let state = this.reactive(arguments.at(1));
                this.state(state)
            }),
            (_, "useRef") => self.native(|this, arguments| {
                let current = this.changing(arguments.at(0));
                this.object(&[("current", current)])
            }),
            (_, "useMemo") => self.native(|this, arguments| this.call(arguments.at(0), &[])),
            (
                _,
                "useCallback" | "memo" | "forwardRef" | "useDeferredValue" | "cache" | "observer",
            ) => self.identity(),
            (_, "useEffect" | "useLayoutEffect") => self.constant(Value::Null),
            (_, "createContext") => self.native(|this, arguments| this.context(arguments.at(0))),
            (_, "useContext") | ("react", "use") => self.native(|this, arguments| {
                let context = arguments.at(0);
                this.each(context, |this, context| match context {
                    Value::Object(_) if let Some(read) = this.get(context, "%read") => {
                        this.call(read, &[])
                    }
                    other => other,
                })
            }),
            (_, "lazy" | "defineAsyncComponent") | ("next/dynamic", "default") => {
                self.native(|this, arguments| {
                    let load = arguments.at(0);
                    this.lazy(move |this| this.call(load, &[]))
                })
            }
            (_, "createElement" | "jsx" | "jsxs") | ("vue" | "preact", "h") => {
                self.create_element()
            }
            (_, "cloneElement") => {
                self.native(|this, arguments| this.clone_element(arguments.at(0), arguments.at(1)))
            }
            (_, "isValidElement") => self.constant(Value::State),
            (_, "Children") => self.children_helpers(),
            (_, "createPortal") => self.native(|this, arguments| this.portal(arguments.at(0))),
            (_, "Suspense") => self.native(|this, arguments| {
                let options = [CHILDREN, "fallback"].map(|name| this.member(arguments.at(0), name));
                if let Value::Null = options[1] { options[0] } else { this.either(options) }
            }),
            (
                _,
                "Fragment" | "StrictMode" | "AnimatePresence" | "LazyMotion" | "MotionConfig"
                | "ErrorBoundary",
            ) => self.transparent(),
            ("@radix-ui/react-slot", "Slot" | "Root") => self.native(|this, arguments| {
                let child = this.member(arguments.at(0), CHILDREN);
                this.clone_element(child, Value::Null)
            }),
            ("next/image" | "astro:assets", _) => self.element_like("img"),
            (
                "next/head" | "next/script" | "react-helmet" | "react-helmet-async",
                "default" | "Helmet",
            ) => self.constant(Value::Null),
            (_, "clsx" | "twMerge" | "twJoin") | ("clsx" | "classnames", "default") => {
                self.native(|this, arguments| {
                    Value::List(
                        this.at_least(Times::Maybe, this.items_of(arguments.0.iter().copied())),
                    )
                })
            }
            (_, "cva" | "tv") => self.native(|this, arguments| {
                this.native(move |this, variants| {
                    this.note_sink(variants.at(0), Sink::Name);
                    this.list([arguments.at(0), Value::State])
                })
            }),
            ("solid-js", "createSignal") => self.native(|this, arguments| {
                let state = this.state(arguments.at(0));
                let [value, setter] = [0, 1].map(|at| this.index(state, Value::number(at)));
                this.list([this.constant(value), setter])
            }),
            ("solid-js", "createMemo") => self.identity(),
            ("solid-js", "For") => self.native(|this, arguments| {
                let [list, body] =
                    ["each", CHILDREN].map(|name| this.member(arguments.at(0), name));
                this.map(list, body)
            }),
            ("solid-js", "Show") => self.native(|this, arguments| {
                let [test, then, otherwise] =
                    ["when", CHILDREN, "fallback"].map(|name| this.member(arguments.at(0), name));
                let then = this.call(then, &[this.constant(test)]);
                match this.truth(test) {
                    Some(truth) => {
                        if truth {
                            then
                        } else {
                            otherwise
                        }
                    }
                    None => this.either([then, otherwise]),
                }
            }),
            (_, "useQuery" | "useSuspenseQuery" | "useAsyncData" | "useLazyAsyncData")
            | ("swr", "default") => self.native(Self::query),
            _ if is_icon.iter().any(|known| package.starts_with(known)) && name != "*" => {
                self.element_like("svg")
            }
            // These add nothing to the page, but for those that hold the router.
            _ if name.ends_with("Provider") && !package.is_empty() => self.transparent(),
            _ => return None,
        })
    }

    /// `motion.div` and its like.
    pub(super) fn element_member(
        &mut self,
        owner: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        let is_animated = matches!(owner.name, "motion" | "animated")
            || (owner.name == "m" && owner.package.contains("motion"));
        (is_animated && name != "create").then(|| self.element_like(name))
    }

    /// The element or component that `styled.h1` or `styled(Card)` makes.
    pub(super) fn styled(&mut self, styled: &'a Foreign<'a>) -> Option<Value<'a>> {
        let chain: Vec<_> = std::iter::successors(Some(styled), |foreign| foreign.owner).collect();
        let first = chain.iter().rev().nth(1)?;
        if !first.is_result {
            return Some(self.element_like(first.name));
        }
        let inner = self.force(*first.given.first()?);
        Some(if let Value::Text(tag) = inner { self.element_like(tag.text) } else { inner })
    }

    /// A piece of state and its setter.
    pub(super) fn state(&mut self, initial: Value<'a>) -> Value<'a> {
        let (file, key) = (self.site.file, self.call_key());
        let value = self.lazy(move |this| {
            let stored = this.stored_values(file, key);
            this.either([initial, Value::State].into_iter().chain(stored))
        });
        let setter = self.native(move |this, arguments| {
            let new = this.made(arguments.at(0), &[value]);
            this.store(file, key, (&[], Change::Set, new));
            Value::Null
        });
        self.list([value, setter])
    }

    pub(super) fn stored_values(&self, file: FileId, key: &'a str) -> Vec<Value<'a>> {
        self.agenda.stored(file, key).into_iter().map(|(.., value)| value).collect()
    }

    /// Provides a context, and tells an exploration which file's importers may read it.
    pub(super) fn provide_from(&mut self, file: FileId, key: &'a str, value: Value<'a>) {
        self.provide(key, value);
        self.store(CONTEXTS, key, (&[], Change::Set, value));
        self.note_leak(file, value);
    }

    /// A context's value. Where no provider is in sight, any may be around the view.
    pub(super) fn inject(&mut self, key: &'a str, default: Value<'a>) -> Value<'a> {
        self.provided(key).unwrap_or_else(|| {
            let stored = self.stored_values(CONTEXTS, key);
            let unknown = stored.is_empty().then_some(Value::UNKNOWN);
            self.either(stored.into_iter().chain([default]).chain(unknown))
        })
    }

    fn context(&mut self, default: Value<'a>) -> Value<'a> {
        let (file, key) = (self.site.file, self.call_key());
        let provider = self.native(move |this, arguments| {
            let value = this.member(arguments.at(0), "value");
            this.provide_from(file, key, value);
            this.member(arguments.at(0), CHILDREN)
        });
        let read = self.native(move |this, _| this.inject(key, default));
        let consumer = self.native(move |this, arguments| {
            let (children, value) =
                (this.member(arguments.at(0), CHILDREN), this.inject(key, default));
            this.call(children, &[value])
        });
        self.object(&[
            (CALL, provider),
            ("Provider", provider),
            ("Consumer", consumer),
            ("%read", read),
        ])
    }

    pub(super) fn create_element(&self) -> Value<'a> {
        self.native(|this, arguments| {
            let has_props = matches!(this.force(arguments.at(1)), Value::Object(_) | Value::Null);
            let children = arguments.0.get(if has_props { 2 } else { 1 }..).unwrap_or_default();
            let props = if has_props { arguments.at(1) } else { Value::Null };
            let props = if children.is_empty() {
                props
            } else {
                this.extended(props, &[(CHILDREN, this.list(children.iter().copied()))])
            };
            this.node("", Some(arguments.at(0)), props)
        })
    }

    fn clone_element(&mut self, element: Value<'a>, more: Value<'a>) -> Value<'a> {
        self.each(element, |this, element| {
            let Value::Node(node) = element else { return element };
            let class = this.member(node.props, "className");
            let props = this.extended(
                this.merged(&[node.props, more]),
                &[("className", this.list([class, Value::State]))],
            );
            this.place(Node { props, frame: this.frame, ..*node })
        })
    }

    fn children_helpers(&self) -> Value<'a> {
        let to_array = self.native(|this, arguments| {
            this.call_method(this.list([]), "concat", &[arguments.at(0)])
        });
        let map = self.native(move |this, arguments| {
            let children = this.call(to_array, arguments.0);
            let children = this.call_method(children, "flat", &[]);
            this.map(children, arguments.at(1))
        });
        self.extended(
            Value::State,
            &[("toArray", to_array), ("map", map), ("only", self.identity())],
        )
    }

    /// Content that shows somewhere else, and not in its place.
    pub(super) fn portal(&mut self, content: Value<'a>) -> Value<'a> {
        self.agenda.add_root(content, true);
        Value::Null
    }

    /// A hook that loads data with a function of the project's.
    fn query(&mut self, arguments: Arguments<'a>) -> Value<'a> {
        for &argument in arguments.0 {
            let is_options = matches!(self.force(argument), Value::Object(_));
            let sent = if is_options { self.member(argument, "variables") } else { argument };
            self.note_sink(sent, Sink::Value);
        }
        let data = self.lazy(move |this| {
            let mut loaders =
                [this.member(arguments.at(0), "queryFn"), arguments.at(1), arguments.at(0)]
                    .into_iter();
            let loader =
                loaders.find(|loader| this.force(*loader).is_function()).unwrap_or(Value::UNKNOWN);
            let data = this.call(loader, &[arguments.at(0)]);
            Value::Ref(this.alloc(data))
        });
        self.extended(Value::State, &[("data", data)])
    }
}
