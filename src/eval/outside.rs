//! Code that is not read: any use that it may make of a watched literal counts, unless it is known
//! to be harmless.

use super::explore::CONTEXTS;
use super::root::Mount;
use super::uses::{Sink, UseKind};
use super::value::{Foreign, Value};
use super::{Evaluator, dom};
use crate::ground::Assumption;

/// The globals that only tell a person what they get.
const TELLING: [&str; 5] = ["console", "alert", "confirm", "prompt", "clipboard"];

/// The state that holds every error that the program makes.
const ERRORS: &str = "%errors";

impl<'a> Evaluator<'a> {
    /// `arguments` go to `callee`, or to a function that is not known at all.
    pub fn note_handed_over(&mut self, arguments: &[Value<'a>], callee: Option<&'a Foreign<'a>>) {
        if !self.agenda.is_active()
            || callee.is_some_and(|callee| callee.package.is_empty() && dom::shows(callee.name))
        {
            return;
        }
        let written_here = self.watch.taint_within(self.site);
        for &argument in arguments {
            let taint = self.taint_inside(argument, false);
            match self.force(argument) {
                Value::Node(_) => self.agenda.add_root(argument, Mount::Floating),
                Value::Object(_) if self.is_dom(argument) => continue,
                Value::Number(..) => self.note(taint, UseKind::Arithmetic),
                _ if callee.is_some_and(only_tells) => self.note(taint, UseKind::Describes),
                Value::Text(_) | Value::Concat(_) if taint & !written_here != 0 => {
                    self.note(taint, UseKind::Sink(Sink::Code))
                }
                _ => {
                    self.note(taint & written_here, UseKind::Given { is_written_there: true });
                    self.note(taint & !written_here, UseKind::Given { is_written_there: false });
                }
            }
            if callee.is_none() && taint != 0 {
                // It may be a prop, which the component's callers know.
                self.agenda.add_leak(self.site.file);
            }
        }
    }

    /// Whether `value` may be what a request, a storage or any other call that is not read gave.
    pub(super) fn may_be_outside(&mut self, value: Value<'a>) -> bool {
        self.options(value)
            .iter()
            .any(|option| matches!(option, Value::Foreign(foreign) if foreign.is_outside()))
    }

    /// `data`, where it is an alternative to data from outside: that may hold the same texts.
    pub(super) fn with_stand_ins(&mut self, data: Value<'a>) -> Value<'a> {
        if !matches!(self.force(data), Value::Either(_)) || !self.may_be_outside(data) {
            return data;
        }
        self.each(data, |this, option| match option {
            Value::List(_) | Value::Object(_) => this.assume(Assumption::StandIn, option),
            _ => option,
        })
    }

    /// An error with this message, which any `catch` may get.
    pub fn raise(&mut self, message: Value<'a>) -> Value<'a> {
        let error = self.extended(Value::State, &[("message", message)]);
        self.set_state(CONTEXTS, ERRORS, error);
        self.note_leak(self.site.file, error);
        error
    }

    /// Any error.
    pub fn caught(&mut self) -> Value<'a> {
        let raised = self.stored_values(CONTEXTS, ERRORS);
        self.either(raised.into_iter().chain([Value::State]))
    }
}

/// Whether it is `console.log`, `window.alert` or their like.
fn only_tells(callee: &Foreign) -> bool {
    let is_telling = |global: &Foreign| TELLING.contains(&global.name) && !global.is_outside();
    let is_global =
        TELLING.contains(&callee.root()) || matches!(callee.root(), "window" | "navigator");
    callee.package.is_empty()
        && is_global
        && (is_telling(callee) || callee.owner.is_some_and(is_telling))
}
