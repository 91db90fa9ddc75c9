//! State that packages keep for the whole app.

use super::super::Evaluator;
use super::super::call::CALL;
use super::super::value::{Arguments, Item, Value};
use super::super::writes::Change;
use crate::ir::{Expr, FileId};

/// The calls that define a store which is read without an import, each with a word of its readers.
const DEFINITIONS: [(&str, &str); 3] =
    [("createSlice", "useSelector"), ("createStore", "vuex"), ("Store", "vuex")];

impl<'a> Evaluator<'a> {
    pub(super) fn store_export(&mut self, package: &'a str, name: &'a str) -> Option<Value<'a>> {
        Some(match (package, name) {
            ("zustand", "create" | "default") => self.native(Self::zustand_store),
            ("zustand/middleware", _) | ("jotai", "atom" | "useAtomValue") => self.identity(),
            ("jotai", "useAtom") => {
                self.native(|this, arguments| this.list([arguments.at(0), Value::UNKNOWN]))
            }
            (_, "defineStore") => self.native(Self::define_store),
            ("react-redux", "useSelector") => self.native(|this, arguments| {
                let state = this.app_state();
                this.call(arguments.at(0), &[state])
            }),
            ("vuex", "useStore") => self.native(|this, _| this.app_state()),
            ("vuex", "mapState" | "mapGetters") => self.native(|this, arguments| {
                let (state, names) =
                    (this.app_state(), arguments.0.last().copied().unwrap_or(Value::Null));
                let Value::List(names) = this.force(names) else { return Value::UNKNOWN };
                let field = |name: &Item<'a>| {
                    this.known(name.value).map(|name| (name, this.member(state, name)))
                };
                let fields: Vec<_> = names.iter().filter_map(field).collect();
                this.object(&fields)
            }),
            _ => return None,
        })
    }

    /// What Redux or Vuex holds: anything that a store with a text of the batch starts with.
    pub(super) fn app_state(&mut self) -> Value<'a> {
        let files = self.agenda.files().to_vec();
        let states: Vec<_> = files
            .into_iter()
            .flat_map(|file| self.definitions(file))
            .map(|(state, _)| state)
            .collect();
        if states.is_empty() { Value::UNKNOWN } else { self.foreign("", "store", &states) }
    }

    /// Lets an exploration go on to the readers of a store in `file` that holds a watched literal.
    pub(in crate::eval) fn note_stores(&mut self, file: FileId) {
        for (state, reader) in self.definitions(file) {
            if self.taint_inside(state, false) != 0 {
                self.world.project.note_reader(file, reader);
                self.watch.has_readers = true;
                self.agenda.add_leak(file);
            }
        }
    }

    fn definitions(&mut self, file: FileId) -> Vec<(Value<'a>, &'static str)> {
        let reader = |expr: &Expr| {
            let (name, _) = expr.called()?;
            DEFINITIONS.iter().find(|(call, _)| *call == name).map(|(_, reader)| *reader)
        };
        if !self
            .world
            .project
            .text(file)
            .is_ok_and(|text| text.contains("vuex") || text.contains("@reduxjs"))
        {
            return Vec::new();
        }
        let calls = self.find_exprs(file, &|expr| reader(expr).is_some());
        calls
            .into_iter()
            .filter_map(|(call, scope)| {
                Some((self.eval(call.called()?.1.first()?, scope), reader(call)?))
            })
            .collect()
    }

    /// A Zustand store, as the hook that reads it.
    fn zustand_store(&mut self, arguments: Arguments<'a>) -> Value<'a> {
        let Some(&define) = arguments.0.first() else { return self.native(Self::zustand_store) };
        let (file, key) = (self.site.file, self.call_key());
        let state = self.lazy(move |this| {
            let set = this.native(move |this, arguments| {
                let changed = this.call(arguments.at(0), &[Value::State]);
                this.store(file, key, (&[], Change::Set, changed));
                this.note_leak(file, changed);
                Value::Null
            });
            let initial = this.call(define, &[set, Value::State]);
            let initial = this.reactive(initial);
            let later = this
                .stored_values(file, key)
                .into_iter()
                .map(|changed| this.merged(&[initial, changed]));
            let later: Vec<_> = later.collect();
            this.either([initial].into_iter().chain(later))
        });
        let hook = self.native(move |this, arguments| {
            arguments.0.first().map_or(state, |select| this.call(*select, &[state]))
        });
        self.extended(state, &[(CALL, hook)])
    }

    /// A Pinia store, as the hook that gives it.
    fn define_store(&mut self, arguments: Arguments<'a>) -> Value<'a> {
        let definition = arguments.0.last().copied().unwrap_or(Value::UNKNOWN);
        let store = self.lazy(move |this| {
            if this.force(definition).is_function() {
                return this.call(definition, &[]);
            }
            let state = this.call_method(definition, "state", &[]);
            let state = this.reactive(state);
            let getters = this.member(definition, "getters");
            let getters = this.map_values(getters, move |this, getter| {
                this.lazy(move |this| this.call(getter, &[state]))
            });
            let actions = this.member(definition, "actions");
            this.merged(&[Value::State, actions, getters, state])
        });
        self.extended(store, &[(CALL, self.constant(store))])
    }
}
