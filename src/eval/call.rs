//! Calls, and the statements of a function.

use std::{iter, ptr, slice};

use super::value::{Arguments, Closure, Times, Value};
use super::{Evaluator, Frame, Pace, Scope};
use crate::ir::{Expr, Key, Kind, Pattern, Stmt};

/// The field that makes an object callable.
pub(crate) const CALL: &str = "%call";

/// How often a function may be inside itself: enough for a menu's tree.
const RECURSION: usize = 5;

impl<'a> Evaluator<'a> {
    pub(super) fn call_expr(
        &mut self,
        callee: &'a Expr,
        arguments: &'a [Expr],
        scope: &'a Scope<'a>,
    ) -> Value<'a> {
        let arguments: Vec<_> =
            self.spread_items(arguments, scope).iter().map(|item| item.value).collect();
        let Kind::Member(object, Key::Name(method)) = &callee.kind else {
            let function = self.eval(callee, scope);
            return self.call(function, &arguments);
        };
        if self.frame.is_eager() {
            self.note_mutation(object, method, &arguments, scope);
        }
        let receiver = self.eval(object, scope);
        self.call_method(receiver, method, &arguments)
    }

    pub fn call_method(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        let arguments = Arguments(self.slice(arguments));
        match name {
            // A promise is its value.
            "then" => return self.call(arguments.at(0), &[receiver]),
            "catch" if self.frame.is_eager() => {
                let error = self.caught();
                self.call(arguments.at(0), &[error]);
                return receiver;
            }
            "catch" | "finally" => return receiver,
            "querySelector" | "closest" if let Some(element) = self.dom_call(name, arguments) => {
                return element;
            }
            _ if let Some(result) = self.stream_method(receiver, name, arguments) => return result,
            _ => {}
        }
        let receiver = self.with_stand_ins(receiver);
        self.each(receiver, |this, receiver| {
            if matches!(name, "slice" | "repeat" | "padStart" | "padEnd" | "toFixed" | "at") {
                arguments.0.iter().for_each(|argument| this.note_count(*argument));
            }
            let modelled = match receiver {
                Value::Null => Some(receiver),
                Value::Text(_) | Value::Concat(_) | Value::Number(..) => {
                    Some(this.string_method(receiver, name, arguments))
                }
                Value::Regex(_) => Some(this.regex_method(receiver, name, arguments.at(0))),
                Value::List(_) => {
                    Some(this.list_method(receiver, name, arguments).unwrap_or(Value::State))
                }
                Value::Foreign(foreign)
                    if let Some(method) = this.modelled_member(foreign, name) =>
                {
                    Some(this.call(method, arguments.0))
                }
                _ if receiver.is_unknown() => this.unknown_method(receiver, name, arguments),
                Value::Object(_) if this.get(receiver, name).is_none() => {
                    Some(this.map_method(receiver, name, arguments))
                }
                Value::Closure(_) if name == "bind" => Some(this.bound(receiver, arguments)),
                _ => None,
            };
            modelled.unwrap_or_else(|| {
                let method = this.member(receiver, name);
                this.call(method, arguments.0)
            })
        })
    }

    /// `function.bind(owner, ...first)`.
    fn bound(&mut self, function: Value<'a>, arguments: Arguments<'a>) -> Value<'a> {
        let [_, first @ ..] = arguments.0 else { return function };
        if first.is_empty() {
            return function;
        }
        let bound = self.native(move |this, later| this.call(function, &[first, later.0].concat()));
        self.put_on_agenda(self.lazy(move |this| this.call(bound, &[Value::UNKNOWN; 2])));
        bound
    }

    /// A value that may be given as the function that makes it.
    pub fn made(&mut self, value: Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        self.each(
            value,
            |this, value| if value.is_function() { this.call(value, arguments) } else { value },
        )
    }

    /// Calling what is no function gives it back, as a slot's content does.
    pub fn call(&mut self, function: Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        let arguments = Arguments(self.slice(arguments));
        self.each(function, |this, function| match function {
            Value::Closure(closure) => this.call_closure(closure, arguments.0),
            Value::Native(native) => native(this, arguments),
            Value::Foreign(foreign) => this.call_foreign(foreign, arguments),
            Value::Object(_) => {
                this.get(function, CALL).map_or(function, |inner| this.call(inner, arguments.0))
            }
            Value::Unknown(_) | Value::State => {
                this.note_handed_over(arguments.0, None);
                if let Value::State = function { function } else { Value::UNKNOWN }
            }
            _ => function,
        })
    }

    /// Calls a function that is written apart from `scope` as if it stood there, as a component's
    /// template may.
    pub fn call_in(
        &mut self,
        scope: &'a Scope<'a>,
        function: Value<'a>,
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        let Value::Closure(closure) = self.force(function) else { return Value::UNKNOWN };
        self.agenda.note_called(closure);
        let (function, mut results) = (closure.function, Vec::new());
        let scope = self.enter(&function.body, scope, &function.params, arguments);
        self.run(&function.body, scope, &mut results);
        self.either(results)
    }

    fn call_closure(&mut self, closure: &'a Closure<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        let Closure { function, scope, .. } = *closure;
        let takes_all = matches!(function.params.last(), Some(Pattern::Rest(_)));
        let arguments =
            arguments.get(..function.params.len()).filter(|_| !takes_all).unwrap_or(arguments);
        let is_seeking = self.frame.pace == Pace::Seeking;
        let is_eager = self.agenda.is_active()
            && !is_seeking
            && ((closure.is_eager && self.may_reach(closure))
                || arguments.iter().any(|argument| self.deep_taint(*argument) != 0));
        let callers = iter::successors(Some(self.frame), |frame| frame.caller);
        let (chain, nested) = callers.fold((0, 0), |(chain, nested), frame| {
            (
                chain + 1,
                nested + usize::from(frame.function.is_some_and(|outer| ptr::eq(outer, function))),
            )
        });
        // Inside itself with nothing known, a function can only repeat what is unknown already.
        let is_blind = nested > 0
            && arguments.first().is_some_and(|first| {
                self.options(*first).iter().all(|option| {
                    option.is_unknown() || matches!(option, Value::Null | Value::List([]))
                })
            });
        if is_blind || nested >= if is_eager { 2 } else { RECURSION } || !self.spend(chain / 16) {
            return Value::State;
        }
        self.agenda.note_called(closure);
        // Many handlers call one function with the same values, and it does the same for each.
        let call = (self.agenda.is_active() && self.frame.view.is_none())
            .then(|| self.identify(closure, arguments, is_eager))
            .flatten();
        if let Some(known) = call.as_ref().and_then(|call| self.agenda.results.get(call)) {
            return *known;
        }
        let frame = self.alloc(Frame {
            function: Some(function),
            caller: Some(self.frame),
            view: self.frame.view,
            pace: if is_eager {
                Pace::Eager
            } else if is_seeking {
                Pace::Seeking
            } else {
                Pace::Lazy
            },
        });
        let result = self.within(frame, |this| {
            let scope = this.enter(&function.body, scope, &function.params, arguments);
            let mut results = Vec::new();
            if !this.run(&function.body, scope, &mut results) {
                results.push(Value::Null);
            }
            if let [only] = results[..] { only } else { this.either(results) }
        });
        let call = call.filter(|_| !self.is_exhausted());
        self.agenda.results.extend(call.map(|call| (call, result)));
        result
    }

    /// What tells this call from every other, if all of its arguments have an address.
    fn identify(
        &mut self,
        closure: &Closure,
        arguments: &[Value<'a>],
        is_eager: bool,
    ) -> Option<Vec<usize>> {
        let addresses = arguments.iter().map(|argument| self.force_to_ref(*argument).address());
        addresses.chain([ptr::from_ref(closure).addr(), usize::from(is_eager)].map(Some)).collect()
    }

    /// Adds what `block` may return to `results`, and says whether it surely does.
    pub(super) fn run(
        &mut self,
        block: &'a [Stmt],
        scope: &'a Scope<'a>,
        results: &mut Vec<Value<'a>>,
    ) -> bool {
        let leaves = |statement: &Stmt| matches!(statement, Stmt::Return(_) | Stmt::Throw);
        block.iter().any(|statement| match statement {
            Stmt::Return(expr) => {
                results.push(self.eval(expr, scope));
                true
            }
            Stmt::Throw => true,
            Stmt::Expr(expr)
                if self.frame.is_eager()
                    || matches!(expr.called(), Some(("provide" | "setContext", _))) =>
            {
                let value = self.eval(expr, scope);
                self.force(value);
                false
            }
            _ if !self.frame.is_eager() && !holds(slice::from_ref(statement), &leaves) => false,
            Stmt::If(test, then, otherwise) => {
                let truth = self.test(test, scope);
                let mut run = |branch: &'a [Stmt]| {
                    let scope = self.enter(branch, scope, &[], &[]);
                    self.run(branch, scope, results)
                };
                match truth {
                    Some(truth) => run(if truth { then } else { otherwise }),
                    None => run(then) & run(otherwise),
                }
            }
            Stmt::Each(pattern, list, body) => {
                let list = self.eval(list, scope);
                let may_break = holds(body, &|statement| matches!(statement, Stmt::Break));
                self.items(list).iter().any(|item| {
                    let scope = self.enter(body, scope, slice::from_ref(pattern), &[item.value]);
                    self.run(body, scope, results) && item.times == Times::Once && !may_break
                })
            }
            _ => false,
        })
    }
}

/// Whether any statement of `block` passes `test`, in nested blocks too.
pub(super) fn holds(block: &[Stmt], test: &dyn Fn(&Stmt) -> bool) -> bool {
    block.iter().any(|statement| match statement {
        Stmt::If(_, then, otherwise) => holds(then, test) || holds(otherwise, test),
        Stmt::Each(_, _, body) => holds(body, test),
        _ => test(statement),
    })
}
