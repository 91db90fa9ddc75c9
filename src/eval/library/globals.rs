//! The language's own globals, and the functions that the lowerers make up.

use super::super::call::CALL;
use super::super::value::{Closure, Entry, Times, Value};
use super::super::{Evaluator, Scope};
use super::PARAMS;
use crate::ir::{CHILDREN, PROPS, Pattern};
use crate::text::camel_case;

impl<'a> Evaluator<'a> {
    pub(super) fn language_global(
        &mut self,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let props = move || scope.find(PROPS).map_or(Value::UNKNOWN, |(props, _)| props);
        Some(match name {
            "%state" => Value::State,
            "%each" => self.native(|this, arguments| this.repeat(arguments.at(0), arguments.at(1))),
            "%html" => self.native(|this, arguments| this.html(arguments.at(0))),
            "%typeof" => self.native(|this, arguments| this.each(arguments.at(0), Self::type_of)),
            "%instance" => {
                self.native(|this, arguments| this.instance(arguments.at(0), arguments.at(1)))
            }
            "%render" => self.native(|this, arguments| {
                this.render_options(arguments.at(0), arguments.at(1)).unwrap_or(Value::Null)
            }),
            "%astro" => self.native(|this, arguments| {
                let (props, params) =
                    (arguments.at(0), this.provided(PARAMS).unwrap_or(Value::UNKNOWN));
                let fields = [
                    ("props", props),
                    ("params", params),
                    ("url", this.page_url()),
                    ("slots", this.astro_slots(props)),
                ];
                this.extended(Value::UNKNOWN, &fields)
            }),
            "defineEmits" => self.constant(self.emitter(props(), "@")),
            "$emit" => self.emitter(props(), "@"),
            "%dispatcher" => self.constant(self.emitter(props(), "on:")),
            "%with_assigns" => self.native(move |this, arguments| {
                let module = this.world.project.module_of_template(scope.file);
                match module.and_then(|module| this.export(module, "%assigns")) {
                    Some(assigns) => {
                        let assigns = this.reactive(assigns);
                        this.merged(&[arguments.at(0), assigns])
                    }
                    None => arguments.at(0),
                }
            }),
            "%render_slot" => self.native(|this, arguments| this.render_slot(arguments.at(0))),
            "$$props" | "$$restProps" | "$attrs" => props(),
            "$props" => self.object(&[(CALL, self.constant(props()))]),
            "$slots" | "$$slots" => self.slots(props()),
            "useSlots" => self.native(move |this, _| this.slots(props())),
            "defineProps" => {
                self.native(move |this, arguments| this.declared_props(arguments.at(0), props()))
            }
            "import" | "require" => self.native(move |this, arguments| {
                this.import_dynamically(scope.file, arguments.at(0))
            }),
            "import.meta" => {
                let glob = self.native(move |this, arguments| this.glob(scope.file, arguments));
                let eager = self.native(move |this, arguments| {
                    this.call(
                        glob,
                        &[arguments.at(0), this.object(&[("eager", Value::Bool(true))])],
                    )
                });
                self.extended(Value::UNKNOWN, &[("glob", glob), ("globEager", eager)])
            }
            "String" => self.native(|this, arguments| this.concat([arguments.at(0)])),
            "structuredClone" => self.identity(),
            "Boolean" => {
                self.native(|this, arguments| Value::from_truth(this.truth(arguments.at(0))))
            }
            "Symbol" => self.native(|this, _| this.computed(this.call_key(), 0)),
            "Set" => self.native(|this, arguments| this.distinct(arguments.at(0))),
            "Map" => self.native(|this, arguments| this.object_from_entries(arguments.at(0))),
            "RegExp" => self.native(|this, arguments| {
                let flags = this.known(arguments.at(1)).unwrap_or_default();
                let pattern = this.known(arguments.at(0));
                pattern.map_or(Value::State, |pattern| Value::Regex(this.alloc((pattern, flags))))
            }),
            "Promise" => {
                let identity = self.identity();
                let executor = self.native(|this, arguments| this.resolved(arguments.at(0)));
                self.extended(
                    Value::UNKNOWN,
                    &[(CALL, executor), ("resolve", identity), ("all", identity)],
                )
            }
            "Array" => self.array_global(),
            _ => return None,
        })
    }

    pub(super) fn global_member(&mut self, owner: &str, name: &str) -> Option<Value<'a>> {
        Some(match (owner, name) {
            ("Object", "keys") => {
                self.native(|this, arguments| this.map_fields(arguments.at(0), |_, key, _| key))
            }
            ("Object", "values") => {
                self.native(|this, arguments| this.map_fields(arguments.at(0), |_, _, value| value))
            }
            ("Object", "entries") => self.native(|this, arguments| {
                this.map_fields(arguments.at(0), |this, key, value| this.list([key, value]))
            }),
            ("Object", "fromEntries") => {
                self.native(|this, arguments| this.object_from_entries(arguments.at(0)))
            }
            ("Object", "hasOwn") => self.native(|this, arguments| {
                Value::from_truth(this.has(arguments.at(0), arguments.at(1)))
            }),
            ("Object", "freeze") | ("DOMPurify", "sanitize") => self.identity(),
            ("$" | "jQuery", "each") => self.native(|this, arguments| {
                let visit = this.native(move |this, item| {
                    this.call(arguments.at(1), &[item.at(1), item.at(0)])
                });
                this.repeat(arguments.at(0), visit)
            }),
            ("Object", "assign") => {
                self.native(|this, arguments| match this.force(arguments.at(0)) {
                    function if function.is_function() => {
                        this.extended(this.merged(arguments.0), &[(CALL, function)])
                    }
                    _ => this.merged(arguments.0),
                })
            }
            ("JSON", "stringify") => self.native(|this, arguments| {
                Value::Unknown(this.taint_inside(arguments.at(0), false))
            }),
            _ => return None,
        })
    }

    /// What a promise's executor hands to its first parameter.
    fn resolved(&mut self, executor: Value<'a>) -> Value<'a> {
        let Value::Closure(Closure { function, scope, .. }) = self.force(executor) else {
            return Value::UNKNOWN;
        };
        let Some(Pattern::Name(resolve)) = function.params.first() else { return Value::UNKNOWN };
        let scope = self.enter(&function.body, scope, &function.params, &[Value::State; 2]);
        let mut calls = Vec::new();
        self.find_in_block(
            &function.body,
            scope,
            &|expr| matches!(expr.called(), Some((name, [_])) if *name == **resolve),
            &mut calls,
        );
        self.call(executor, &[Value::State; 2]);
        let values: Vec<_> = calls
            .iter()
            .filter_map(|(call, scope)| Some(self.eval(&call.called()?.1[0], scope)))
            .collect();
        if values.is_empty() { Value::UNKNOWN } else { self.either(values) }
    }

    /// The function with which a component calls its caller's handlers, whose props have `prefix`.
    pub(super) fn emitter(&self, props: Value<'a>, prefix: &'static str) -> Value<'a> {
        self.native(move |this, arguments| {
            let handler = match this.known(arguments.at(0)) {
                Some(event) if event.starts_with("update:") || event == "input" => Value::UNKNOWN,
                Some(event) if prefix == "@" => {
                    this.member(props, this.intern(&camel_case(&format!("@{event}"))))
                }
                Some(event) => this.member(props, this.intern(&format!("{prefix}{event}"))),
                None => Value::UNKNOWN,
            };
            let event = [this.object(&[("detail", arguments.at(1))])];
            this.call(
                handler,
                if prefix == "@" { arguments.0.get(1..).unwrap_or_default() } else { &event },
            )
        })
    }

    fn astro_slots(&self, props: Value<'a>) -> Value<'a> {
        let slots = self.lazy(move |this| this.slots(props));
        let has =
            self.native(move |this, arguments| Value::from_truth(this.has(slots, arguments.at(0))));
        let render = self.native(move |this, arguments| this.index(slots, arguments.at(0)));
        self.object(&[("has", has), ("render", render)])
    }

    fn array_global(&self) -> Value<'a> {
        let from = self.native(|this, arguments| {
            let list = match this.force(arguments.at(0)) {
                object @ Value::Object(_) if let Some(length) = this.get(object, "length") => {
                    this.range(0, length)
                }
                other => Value::List(this.items(other)),
            };
            if arguments.0.len() > 1 { this.map(list, arguments.at(1)) } else { list }
        });
        let is_array = self.native(|this, arguments| {
            this.each(arguments.at(0), |_, value| {
                Value::from_truth((!value.is_unknown()).then_some(matches!(value, Value::List(_))))
            })
        });
        let new = self.native(|this, arguments| this.range(0, arguments.at(0)));
        self.object(&[(CALL, new), ("from", from), ("isArray", is_array)])
    }

    fn object_from_entries(&mut self, pairs: Value<'a>) -> Value<'a> {
        let mut entries = Vec::new();
        for pair in self.items(pairs) {
            let [key, value] = [0, 1].map(|index| self.index(pair.value, Value::number(index)));
            entries.push(if pair.times == Times::Once {
                self.entry(key, value)
            } else {
                Entry::Wild(value)
            });
        }
        Value::Object(self.slice(&entries))
    }

    fn type_of(&mut self, value: Value<'a>) -> Value<'a> {
        let name = match value {
            Value::Text(_) | Value::Concat(_) => "string",
            Value::Number(..) => "number",
            Value::Bool(_) => "boolean",
            Value::Null => "undefined",
            _ if value.is_function() => "function",
            _ if value.is_unknown() => return Value::State,
            _ => "object",
        };
        self.computed(name, 0)
    }

    /// Phoenix's slots are lists of entries, each with its content.
    fn render_slot(&mut self, slot: Value<'a>) -> Value<'a> {
        self.each(slot, |this, slot| match slot {
            Value::Object(_) => this.member(slot, CHILDREN),
            Value::List(_) => {
                this.map(slot, this.native(|this, arguments| this.render_slot(arguments.at(0))))
            }
            _ => slot,
        })
    }
}
