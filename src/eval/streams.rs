//! The methods of signals, stores and observables, each of which stands for the values that it holds.

use super::Evaluator;
use super::value::{Arguments, Value};

const METHODS: [&str; 9] = [
    "subscribe",
    "pipe",
    "asObservable",
    "asReadonly",
    "getValue",
    "toPromise",
    "set",
    "next",
    "update",
];

impl<'a> Evaluator<'a> {
    /// The result of the method `name`, if `receiver` is such a holder. What is written to it is
    /// followed like any other write.
    pub(super) fn stream_method(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        METHODS.contains(&name).then_some(())?;
        let is_holder = |value: &Value| matches!(value, Value::Ref(_));
        let is_stream = match self.force_to_ref(receiver) {
            Value::Either(options) => options.iter().any(is_holder),
            value => is_holder(&value),
        };
        // A template reads a ref's content without saying so, which may have a method of that name.
        let method = is_stream.then(|| self.path(receiver, &[name]))?;
        (!self.options(method).iter().any(|own| own.is_function())).then_some(())?;
        let value = self.force(receiver);
        Some(match (name, arguments.0) {
            ("subscribe", [observer, ..]) => {
                let next = self.get(*observer, "next").unwrap_or(*observer);
                self.call(next, &[value]);
                Value::State
            }
            ("pipe", operators) => {
                let piped =
                    operators.iter().fold(value, |value, operator| self.call(*operator, &[value]));
                Value::Ref(self.alloc(piped))
            }
            ("update", [change]) => self.call(*change, &[value]),
            ("set" | "next", [_]) => Value::Null,
            ("getValue" | "toPromise", []) => value,
            (_, []) => receiver,
            _ => return None,
        })
    }
}
