//! The language's own globals, and the functions that the lowerers make up.

use super::Evaluator;
use super::call::CALL;
use super::value::{Closure, Entry, Times, Value};
use crate::ir::{Expr, FileId, Kind, Pattern};
use crate::lower::Language;

/// A name that a plain script shares with the others.
#[derive(Clone, Copy)]
pub(super) struct Global<'a> {
    file: FileId,
    pub name: &'a str,
    /// Its value, if it is set on `window`.
    assigned: Option<&'a Expr>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn language_global(&mut self, name: &'a str) -> Option<Value<'a>> {
        Some(match name {
            "%state" => Value::State,
            "%each" => self.native(|this, arguments| this.repeat(arguments.at(0), arguments.at(1))),
            "%head" => {
                self.native(|this, arguments| this.in_head(arguments.at(0), super::Replaces::Title))
            }
            "%html" => self.native(|this, arguments| this.html(arguments.at(0))),
            "%typeof" => self.native(|this, arguments| this.each(arguments.at(0), Self::type_of)),
            "String" => self.native(|this, arguments| this.concat([arguments.at(0)])),
            "Error" | "TypeError" | "RangeError" => {
                self.native(|this, arguments| this.raise(arguments.at(0)))
            }
            "%reactive" => self.native(|this, arguments| this.reactive(arguments.at(0))),
            "%caught" => self.caught(),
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
        let scope =
            self.enter(&function.body, scope, &function.params, &[self.constant(Value::Null); 2]);
        let mut calls = Vec::new();
        self.find_in_block(
            &function.body,
            scope,
            &|expr| matches!(expr.called(), Some((name, [_])) if *name == **resolve),
            &mut calls,
        );
        self.call(executor, &[self.constant(Value::Null); 2]);
        let values: Vec<_> = calls
            .iter()
            .filter_map(|(call, scope)| Some(self.eval(&call.called()?.1[0], scope)))
            .collect();
        if values.is_empty() { Value::UNKNOWN } else { self.either(values) }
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

    /// A variable of another plain script that is being explored: such scripts share one scope.
    pub(super) fn shared_global(&mut self, name: &'a str, from: FileId) -> Option<Value<'a>> {
        let mut globals = self.agenda.globals.iter();
        let global = *globals.find(|global| global.name == name && global.file != from)?;
        self.value_of_global(global)
    }

    pub(super) fn value_of_global(&mut self, global: Global<'a>) -> Option<Value<'a>> {
        let scope = self.module_scope(global.file)?;
        Some(match global.assigned {
            Some(value) => self.eval(value, scope),
            None => self.lookup(global.name, scope),
        })
    }

    /// The names that `file` shares, if it is no module.
    pub(super) fn globals_of(&self, file: FileId) -> Vec<Global<'a>> {
        let is_script = matches!(self.world.project.language(file), Language::Script(_));
        let module = self
            .world
            .module(file)
            .filter(|module| is_script && module.imports.is_empty() && module.exports.is_empty());
        let mut globals = Vec::new();
        for statement in module.iter().flat_map(|module| &module.body) {
            globals.extend(statement.names().into_iter().map(|name| Global {
                file,
                name,
                assigned: None,
            }));
            if let Some(Expr { kind: Kind::Assign { target, value, .. }, .. }) = statement.expr()
                && let Kind::Member(owner, key) = &target.kind
                && owner.name() == Some("window")
            {
                globals.extend(key.text().map(|name| Global { file, name, assigned: Some(value) }));
            }
        }
        globals
    }
}
