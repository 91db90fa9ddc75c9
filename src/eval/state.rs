//! State and contexts: values that change while the page is in use, or come from around a view.

use super::Evaluator;
use super::explore::CONTEXTS;
use super::value::{Entry, Field, Value};
use super::writes::Change;
use crate::ir::FileId;

impl<'a> Evaluator<'a> {
    /// A piece of state and its setter.
    pub fn state(&mut self, initial: Value<'a>) -> Value<'a> {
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

    pub fn stored_values(&self, file: FileId, key: &'a str) -> Vec<Value<'a>> {
        self.agenda.stored(file, key).into_iter().map(|(.., value)| value).collect()
    }

    /// Provides a context, and tells an exploration which file's importers may read it.
    pub fn provide_from(&mut self, file: FileId, key: &'a str, value: Value<'a>) {
        self.provide(key, value);
        self.store(CONTEXTS, key, (&[], Change::Set, value));
        self.note_leak(file, value);
    }

    /// A context's value. Where no provider is in sight, any may be around the view.
    pub fn inject(&mut self, key: &'a str, default: Value<'a>) -> Value<'a> {
        self.provided(key).unwrap_or_else(|| {
            let stored = self.stored_values(CONTEXTS, key);
            let unknown = stored.is_empty().then_some(Value::UNKNOWN);
            self.either(stored.into_iter().chain([default]).chain(unknown))
        })
    }

    pub fn state_ref(&mut self, initial: Value<'a>) -> Value<'a> {
        let state = self.reactive(initial);
        Value::Ref(self.alloc(state))
    }

    /// `value` as state, down through its fields.
    pub fn reactive(&mut self, value: Value<'a>) -> Value<'a> {
        self.lazy(move |this| match this.force_to_ref(value) {
            object @ Value::Object([_, ..]) => this.map_values(object, Self::reactive),
            other => this.changing(other),
        })
    }

    /// `object` with `change` applied to each field's value.
    pub fn map_values(
        &mut self,
        object: Value<'a>,
        change: impl Fn(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let fields = self.fields(object);
        let mut entries: Vec<_> = fields.others.into_iter().map(Entry::Wild).collect();
        entries.extend(
            fields.known.into_iter().map(|(field, _)| {
                Entry::Field(Field { value: change(self, field.value), ..field })
            }),
        );
        Value::Object(self.slice(&entries))
    }

    /// A key that stands for the call being evaluated.
    pub fn call_key(&self) -> &'a str {
        self.intern(&format!("%{}:{}", self.site.file.0, self.site.start))
    }

    /// Gives a context to all that the component being rendered holds.
    pub fn provide(&mut self, key: &'a str, value: Value<'a>) {
        if let Some(view) = self.frame.view {
            view.provides.set(self.slice(&[view.provides.get(), &[(key, value)]].concat()));
        }
    }

    pub fn provided(&self, key: &str) -> Option<Value<'a>> {
        let mut contexts = self.frame.view?.outward().flat_map(|view| view.provides.get());
        contexts.find(|(known, _)| *known == key).map(|(_, value)| *value)
    }

    /// Keeps a value that the program puts into the state called `key` of `file`.
    pub fn set_state(&mut self, file: FileId, key: &'a str, value: Value<'a>) {
        self.store(file, key, (&[], Change::Set, value));
    }

    /// Gives a context that an exploration hands to every reader, as it sees no views around them.
    pub fn provide_everywhere(&mut self, key: &'a str, value: Value<'a>) {
        self.provide(key, value);
        if self.frame.view.is_none() {
            self.set_state(CONTEXTS, key, value);
        }
    }

    /// The function `(key, value)` with which a component gives a context.
    pub fn provider(&self) -> Value<'a> {
        self.native(|this, arguments| {
            let key = this.known(arguments.at(0)).unwrap_or_default();
            this.provide_from(this.site.file, key, arguments.at(1));
            Value::Null
        })
    }

    /// The function `(key, default)` with which a component reads one.
    pub fn injector(&self) -> Value<'a> {
        self.native(|this, arguments| {
            this.known(arguments.at(0))
                .map_or(Value::UNKNOWN, |key| this.inject(key, arguments.at(1)))
        })
    }
}
