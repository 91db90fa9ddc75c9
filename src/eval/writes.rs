//! The expressions that write to variables, and where a module has them.

use std::{ptr, slice};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evaluator, aliases};
use crate::ir::{CHILDREN, Expr, FileId, Key, Kind, each_in_block};

/// What a module writes to anywhere.
#[derive(Default)]
pub(super) struct Written<'a> {
    variables: FxHashSet<u64>,
    fields: FxHashSet<&'a str>,
    /// By the address of each expression with a write in it, one bit for each variable.
    inside: FxHashMap<usize, u128>,
    /// By the address of an expression, the variable that it gives to code that may change it.
    lent: FxHashMap<usize, (&'a Expr, Change)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Set,
    /// `+=`.
    Append,
    Push,
    /// The order or the number of a list's items changes.
    Disturb,
    /// Any of an object's fields may get a value that is not known.
    Overwrite,
}

/// An expression that writes to a variable, or to a path of members below it.
pub(super) struct Mutation<'a> {
    pub variable: &'a str,
    /// Whether `variable` is the name of its setter, as React has them.
    pub by_setter: bool,
    pub path: Vec<Step<'a>>,
    pub change: Change,
    pub values: &'a [Expr],
}

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Name(&'a str),
    Computed(&'a Expr),
}

impl<'a> Mutation<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        match &expr.kind {
            Kind::Assign { target, value, appends } => Self::to(
                target,
                if *appends { Change::Append } else { Change::Set },
                slice::from_ref(value),
            ),
            Kind::Call(callee, values) => match &callee.kind {
                Kind::Name(name) => Self::by_setter(name, values),
                // `load().then(setItems)`.
                Kind::Member(promise, Key::Name(method)) if **method == *"then" => {
                    Self::by_setter(values.first()?.name()?, slice::from_ref(promise))
                }
                Kind::Member(object, Key::Name(method)) => Self::by_method(object, method, values),
                _ => None,
            },
            _ => None,
        }
    }

    fn by_setter(variable: &'a str, values: &'a [Expr]) -> Option<Self> {
        let is_setter = variable.strip_prefix("set")?.starts_with(char::is_uppercase);
        is_setter.then_some(Self {
            variable,
            by_setter: true,
            path: Vec::new(),
            change: Change::Set,
            values,
        })
    }

    pub fn by_method(object: &'a Expr, method: &str, values: &'a [Expr]) -> Option<Self> {
        let below = |step, change, values| {
            Self::to(object, change, values).map(|mut write| (write.path.push(step), write).1)
        };
        match (method, values) {
            ("assign", [target, sources @ ..]) if object.name() == Some("Object") => {
                Self::to(target, Change::Set, sources)
            }
            ("push" | "add", _) => Self::to(object, Change::Push, values),
            ("unshift" | "splice" | "sort" | "reverse" | "shift" | "pop", _) => {
                Self::to(object, Change::Disturb, if method == "unshift" { values } else { &[] })
            }
            ("set" | "update" | "next", [_]) => Self::to(object, Change::Set, values),
            ("set", [key, value]) => {
                below(Step::Computed(key), Change::Set, slice::from_ref(value))
            }
            ("append" | "appendChild" | "replaceChildren", _) => {
                below(Step::Name(CHILDREN), Change::Push, values)
            }
            _ => None,
        }
    }

    pub fn to(mut target: &'a Expr, change: Change, values: &'a [Expr]) -> Option<Self> {
        let mut path = Vec::new();
        while let Kind::Member(object, key) = &target.kind {
            path.insert(
                0,
                if let Key::Computed(key) = key {
                    Step::Computed(key)
                } else {
                    Step::Name(key.text()?)
                },
            );
            target = object;
        }
        Some(Self { variable: target.name()?, by_setter: false, path, change, values })
    }

    pub fn is_to(&self, name: &str) -> bool {
        if self.by_setter {
            self.variable[3..].eq_ignore_ascii_case(name)
        } else {
            self.variable == name
        }
    }
}

impl<'a> Written<'a> {
    pub fn mutation(&self, expr: &'a Expr) -> Option<Mutation<'a>> {
        let lent = || {
            let (variable, change) = self.lent.get(&ptr::from_ref(expr).addr())?;
            Mutation::to(variable, *change, &[])
        };
        Mutation::of(expr).or_else(lent)
    }

    fn add(&mut self, expr: &'a Expr) -> u128 {
        let mut bits = 0;
        if let Some(write) = self.mutation(expr) {
            let hash = hash(&write.variable[if write.by_setter { 3 } else { 0 }..]);
            self.variables.insert(hash);
            bits = 1 << (hash % 128);
            if let (Some(Step::Name(field)), Change::Set) = (write.path.last(), write.change) {
                self.fields.insert(field);
            }
        }
        expr.each_part(&mut |part| bits |= self.add(part));
        self.inside.extend((bits != 0).then_some((ptr::from_ref(expr).addr(), bits)));
        bits
    }

    pub fn may_have(&self, variable: &str) -> bool {
        self.variables.contains(&hash(variable))
    }

    pub fn may_have_in(&self, expr: &Expr, variable: &str) -> bool {
        self.inside
            .get(&ptr::from_ref(expr).addr())
            .is_some_and(|bits| bits >> (hash(variable) % 128) & 1 == 1)
    }
}

/// The same for any case, since a setter spells its variable with a capital.
fn hash(name: &str) -> u64 {
    name.bytes()
        .fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.to_ascii_lowercase().into()))
}

impl<'a> Evaluator<'a> {
    pub(super) fn written(&mut self, file: FileId) -> &Written<'a> {
        let world = self.world;
        self.written.entry(file).or_insert_with(|| {
            let mut written = Written {
                lent: world.module(file).map(aliases::lent).unwrap_or_default(),
                ..Written::default()
            };
            let body = world.module(file).map_or(&[][..], |module| &module.body);
            each_in_block(body, &mut |expr| _ = written.add(expr));
            written
        })
    }

    /// Whether the module assigns to a member of that name, perhaps through another variable.
    pub(super) fn is_assigned_field(&mut self, file: FileId, name: &str) -> bool {
        self.written(file).fields.contains(name)
    }
}
