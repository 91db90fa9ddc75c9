//! Members of objects, modules and lists.

use super::string::{WILD, fits};
use super::uses::{Sink, UseKind};
use super::value::{Arguments, Entry, Field, Foreign, Item, Times, Value};
use super::{Evaluator, Scope, retain_first};
use crate::ground::Assumption;
use crate::ir::{CHILDREN, Key};

/// An object's fields in order, and what else it may hold.
#[derive(Default)]
pub(crate) struct Fields<'a> {
    pub known: Vec<(Field<'a>, Times)>,
    pub others: Vec<Value<'a>>,
}

impl Fields<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.known.iter().any(|(field, _)| field.name == name)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn keyed(
        &mut self,
        object: Value<'a>,
        key: &'a Key,
        scope: &'a Scope<'a>,
    ) -> Value<'a> {
        match key {
            Key::Name(name) => self.member(object, name),
            Key::Written(literal) => self.member(object, &literal.value),
            Key::Computed(key) => {
                let key = self.eval(key, scope);
                self.index(object, key)
            }
        }
    }

    pub fn member(&mut self, object: Value<'a>, name: &'a str) -> Value<'a> {
        match self.force_to_ref(object) {
            Value::Ref(inner) if name == "value" => *inner,
            object => self.get(object, name).unwrap_or(Value::Null),
        }
    }

    /// The member at a path of names, worked out.
    pub fn path(&mut self, object: Value<'a>, names: &[&'a str]) -> Value<'a> {
        let value = names.iter().fold(object, |value, name| self.member(value, name));
        self.force(value)
    }

    /// The member `name`, unless there surely is none.
    pub fn get(&mut self, object: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        let (object, mut found) = (self.with_stand_ins(object), Vec::new());
        if !self.collect(object, name, 0, &mut found) && !found.is_empty() {
            found.push(Value::Null);
        }
        if found.len() > 1 { Some(self.either(found)) } else { found.pop() }
    }

    /// Adds what the member `name` may be to `found`, and says whether it surely exists.
    fn collect(
        &mut self,
        object: Value<'a>,
        name: &'a str,
        reader: super::Taint,
        found: &mut Vec<Value<'a>>,
    ) -> bool {
        let mut is_sure = true;
        self.each(object, |this, object| {
            let value = match object {
                Value::Object(entries) => {
                    is_sure &= this
                        .once_inside(entries, name, |this| {
                            this.collect_entries(entries, name, reader, found)
                        })
                        .unwrap_or(true);
                    return Value::Null;
                }
                Value::Module(file) => this.export(file, name),
                Value::List(items) if name == "length" || name == "size" => Some(length(items)),
                Value::Text(piece) if name == "length" => {
                    this.note(piece.taint, UseKind::Inspected);
                    Some(Value::number(piece.text.encode_utf16().count()))
                }
                Value::Concat(_) if name == "length" => Some(Value::State),
                Value::Node(node) if name == "props" => Some(node.props),
                Value::Node(_) if name == "type" => Some(Value::State),
                Value::Foreign(owner) => Some(this.foreign_member(owner, name)),
                Value::Unknown(_) | Value::State => Some(object),
                _ => None,
            };
            is_sure &= value.is_some();
            found.extend(value);
            Value::Null
        });
        is_sure
    }

    /// Searches an object for `name`, unless that search is under way: state that is made by
    /// spreading its earlier value holds itself.
    fn once_inside<T>(
        &mut self,
        entries: &'a [Entry<'a>],
        name: &'a str,
        search: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let key = (entries.as_ptr().addr(), name);
        if self.searches.iter().rev().take(32).any(|open| *open == key) {
            return None;
        }
        self.searches.push(key);
        let result = search(self);
        self.searches.pop();
        Some(result)
    }

    fn collect_entries(
        &mut self,
        entries: &'a [Entry<'a>],
        name: &'a str,
        reader: super::Taint,
        found: &mut Vec<Value<'a>>,
    ) -> bool {
        self.spend(entries.len() / 64);
        // In `{ ...defaults, ...saved }`, what was saved may hold the same text.
        let mut is_overlaid = false;
        for entry in entries.iter().rev() {
            match *entry {
                Entry::Field(field) if field.name == name => {
                    self.note_read(field, reader);
                    found.push(field.value);
                    return true;
                }
                Entry::Without(hidden) if hidden == name => return false,
                Entry::Spread(Value::Null) | Entry::Field(_) | Entry::Without(_) => {}
                Entry::Spread(inner) => {
                    let is_open = self.options(inner).iter().any(|option| option.is_unknown());
                    let own =
                        if is_overlaid { self.assume(Assumption::StandIn, inner) } else { inner };
                    if self.collect(own, name, reader, found) && !is_open {
                        return true;
                    }
                    is_overlaid |= is_open && self.may_be_outside(inner);
                }
                Entry::Wild(value) => found.push(value),
            }
        }
        false
    }

    fn foreign_member(&mut self, owner: &'a Foreign<'a>, name: &'a str) -> Value<'a> {
        self.modelled_member(owner, name).unwrap_or_else(|| {
            Value::Foreign(self.alloc(Foreign {
                name,
                owner: Some(owner),
                is_result: false,
                ..*owner
            }))
        })
    }

    /// `object[key]`.
    pub fn index(&mut self, object: Value<'a>, key: Value<'a>) -> Value<'a> {
        self.each(object, |this, object| this.each(key, |this, key| this.index_one(object, key)))
    }

    fn index_one(&mut self, object: Value<'a>, key: Value<'a>) -> Value<'a> {
        self.note_lookup(object, key);
        match (object, key) {
            (Value::Null, _) | (_, Value::Null) => Value::Null,
            (Value::List(items), _) => self.item_at(items, key),
            (Value::Text(_) | Value::Concat(_), _) => self.call_method(object, "charAt", &[key]),
            // An item of a package's list is known by the list's name.
            (Value::Foreign(_), _) if !matches!(key, Value::Text(_)) => object,
            _ => {
                let mut found = Vec::new();
                for spelling in self.spellings(key) {
                    if !spelling.contains(WILD) {
                        let reader = self.taint(key);
                        if !self.collect(object, self.intern(&spelling), reader, &mut found) {
                            found.push(Value::Null);
                        }
                        continue;
                    }
                    let Fields { known, others } = self.fields(object);
                    for (field, _) in
                        known.into_iter().filter(|(field, _)| fits(&spelling, field.name))
                    {
                        if !matches!(key, Value::State) {
                            self.note_read(field, 0);
                        }
                        found.push(field.value);
                    }
                    found.extend(others.into_iter().chain([Value::Null]));
                }
                self.either(found)
            }
        }
    }

    /// `key in object`.
    pub fn has(&mut self, object: Value<'a>, key: Value<'a>) -> Option<bool> {
        let value = self.index(object, key);
        self.equal(value, Value::Null).map(|is_missing| !is_missing)
    }

    /// The entry for a computed key.
    pub(super) fn entry(&mut self, key: Value<'a>, value: Value<'a>) -> Entry<'a> {
        let written =
            if let Value::Text(piece) = self.force(key) { piece.whole_literal() } else { None };
        self.known(key)
            .map_or(Entry::Wild(value), |name| Entry::Field(Field { name, key: written, value }))
    }

    pub fn fields(&mut self, object: Value<'a>) -> Fields<'a> {
        let mut fields = Fields::default();
        self.add_fields(object, Times::Once, &mut fields);
        // A field keeps its first place and takes its last value.
        let count = fields.known.len();
        retain_first(&mut fields.known, |(field, _)| Some(field.name));
        if fields.known.len() < count {
            for (field, _) in &mut fields.known {
                field.value = self.get(object, field.name).unwrap_or(Value::Null);
            }
        }
        fields
    }

    fn add_fields(&mut self, object: Value<'a>, times: Times, fields: &mut Fields<'a>) {
        let times = if self.options(object).len() > 1 { Times::Maybe } else { times };
        self.each(object, |this, object| {
            match object {
                Value::Object(entries) if this.spend(entries.len()) => {
                    let start = fields.known.len();
                    for entry in entries {
                        match *entry {
                            Entry::Field(field) if field.name.starts_with('%') => {}
                            Entry::Field(field) => fields.known.push((field, times)),
                            Entry::Spread(inner) => {
                                _ = this.once_inside(entries, "", |this| {
                                    this.add_fields(inner, times, fields)
                                })
                            }
                            Entry::Wild(value) => fields.others.push(value),
                            Entry::Without(name) => fields
                                .known
                                .extract_if(start.., |(field, _)| field.name == name)
                                .for_each(drop),
                        }
                    }
                }
                Value::Module(file) => {
                    let field = |name| {
                        (
                            Field {
                                name,
                                key: None,
                                value: this.lazy(move |this| {
                                    this.export(file, name).unwrap_or(Value::UNKNOWN)
                                }),
                            },
                            times,
                        )
                    };
                    fields.known.extend(this.export_names(file).map(field));
                }
                Value::List(items) => fields.others.extend(items.iter().map(|item| item.value)),
                _ => fields.others.extend(object.is_unknown().then_some(object)),
            }
            Value::Null
        });
    }

    /// The list of `make(key, value)` for each field.
    pub fn map_fields(
        &mut self,
        object: Value<'a>,
        make: impl Fn(&mut Self, Value<'a>, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        self.each(object, |this, object| {
            let fields = this.fields(object);
            for key in fields.known.iter().filter_map(|(field, _)| field.key) {
                let taint = this.watch.taint_of(key);
                this.note_if_new(taint, Sink::Clash, |new| *new != *key.value && fields.has(new));
                this.note_if_new(taint, Sink::Order, |new| {
                    place_of(new) != place_of(&key.value) && fields.known.len() > 1
                });
            }
            let Fields { mut known, others } = fields;
            known.sort_by_key(|(field, _)| place_of(field.name));
            let mut items = Vec::new();
            for (field, times) in known {
                let key = match field.key {
                    Some(key) => Value::Text(this.literal(key)),
                    None => this.computed(field.name, 0),
                };
                items.push(make(this, key, field.value).times(times));
            }
            items.extend(
                others.into_iter().map(|value| make(this, Value::State, value).times(Times::Many)),
            );
            Value::List(this.slice(&items))
        })
    }

    /// A `Map` is an object too.
    pub(super) fn map_method(
        &mut self,
        map: Value<'a>,
        name: &str,
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        match name {
            "get" => self.index(map, arguments.at(0)),
            "has" | "hasOwnProperty" => Value::from_truth(self.has(map, arguments.at(0))),
            "keys" => self.map_fields(map, |_, key, _| key),
            "values" => self.map_fields(map, |_, _, value| value),
            "entries" => self.map_fields(map, |this, key, value| this.list([key, value])),
            "json" => map,
            // A slot that was not filled.
            _ if name == CHILDREN || name.starts_with('#') => Value::Null,
            _ => Value::State,
        }
    }
}

fn length<'a>(items: &[Item]) -> Value<'a> {
    if items.iter().all(|item| item.times == Times::Once) {
        Value::number(items.len())
    } else {
        Value::State
    }
}

/// JavaScript puts keys that are numbers first, in their order.
fn place_of(key: &str) -> u32 {
    key.parse().unwrap_or(u32::MAX)
}
