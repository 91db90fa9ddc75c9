//! The writes that really run during an exploration: to the page, and to state.

use super::explore::{CONTEXTS, Stored};
use super::uses::{Sink, UseKind};
use super::value::Value;
use super::writes::{Change, Mutation};
use super::{Evaluator, Scope, dom};
use crate::ir::{Expr, FileId, Key, Kind};

impl<'a> Evaluator<'a> {
    pub(super) fn note_assignment(
        &mut self,
        target: &'a Expr,
        value: Value<'a>,
        scope: &'a Scope<'a>,
    ) {
        if let Kind::Member(object, key) = &target.kind {
            let owner = self.eval(object, scope);
            match key {
                Key::Name(name) if dom::shows(name) => {
                    return self.note_dom_write(owner, name, value);
                }
                Key::Name(name) if self.is_dom(owner) => {
                    return self.note_attribute_write(owner, name, value);
                }
                Key::Computed(key) => {
                    let key = self.eval(key, scope);
                    self.index(owner, key);
                }
                _ => {}
            }
        }
        match Mutation::to(target, Change::Set, &[]) {
            Some(write) => self.note_write(&write, value, scope),
            None => self.note_handed_over(&[value], None),
        }
    }

    pub(super) fn note_mutation(
        &mut self,
        object: &'a Expr,
        method: &'a str,
        arguments: &[Value<'a>],
        scope: &'a Scope<'a>,
    ) {
        let Some(&last) = arguments.last() else { return };
        if let "text" | "html" = method
            && arguments.len() == 1
            && let Some(("$" | "jQuery", _)) = object.called()
        {
            let owner = self.eval(object, scope);
            self.note_dom_write(
                owner,
                if method == "text" { "textContent" } else { "innerHTML" },
                last,
            );
        } else if let "append" | "prepend" = method
            && let Some(("$" | "jQuery", _)) = object.called()
        {
            self.note_dom_write(Value::State, "insertAdjacentHTML", last);
        } else if dom::shows(method) {
            let owner = self.eval(object, scope);
            let content = if method.starts_with("insert") {
                last
            } else {
                self.list(arguments.iter().copied())
            };
            self.note_dom_write(owner, method, content);
        } else if method == "setAttribute" {
            let (owner, name) = (self.eval(object, scope), self.known(arguments[0]));
            self.note_attribute_write(owner, name.unwrap_or_default(), last);
        } else if let Some(write) = Mutation::to(
            object,
            if matches!(method, "set" | "next" | "setState") { Change::Set } else { Change::Push },
            &[],
        ) && matches!(method, "push" | "unshift" | "add" | "set" | "next" | "setState")
            && scope.find(write.variable).is_some()
        {
            self.note_write(&write, last, scope);
        }
    }

    fn note_write(&mut self, write: &Mutation<'a>, value: Value<'a>, scope: &'a Scope<'a>) {
        let mut path = self.keys(&write.path, scope).to_vec();
        let mut variable = write.variable;
        if scope.find(variable).is_none() {
            if variable == "window"
                && self
                    .globals_of(scope.file)
                    .iter()
                    .any(|global| path.first() == Some(&Some(global.name)))
            {
                return;
            } else if scope.find("this").is_none() {
                let taint = self.taint(value);
                return self.note(taint, UseKind::Sink(Sink::Code));
            }
            // A Vue template writes to its instance without saying `this`.
            path.insert(0, Some(std::mem::replace(&mut variable, "this")));
        }
        self.store(scope.file, variable, (self.slice(&path), write.change, value));
    }

    /// Remembers a watched value that goes into a piece of state.
    pub(super) fn store(&mut self, file: FileId, name: &'a str, stored: Stored<'a>) {
        let mut taint =
            if self.agenda.is_active() { self.taint_inside(stored.2, false) } else { 0 };
        if taint == 0
            && self.agenda.is_active()
            && file == CONTEXTS
            && self.value_may_reach(stored.2)
        {
            // Its functions may give any of them.
            taint = super::Taint::MAX;
            self.agenda.add_leak(self.site.file);
        }
        if taint != 0 {
            let itself = self.taint(stored.2);
            self.note(itself, UseKind::Stored);
            // An instance of another file's class shows it to all who share that instance.
            if name == "this" && !self.agenda.covers(file) {
                self.agenda.add_leak(file);
            }
        }
        self.agenda.store(file, name, taint, stored);
    }
}
