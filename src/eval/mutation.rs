//! Variables that are written to. When one is read, its writes are sought out in its block, and
//! its value is any that it holds along the way.

use std::{ptr, slice};

use super::call::{CALL, holds};
use super::value::{Entry, Item, Times, Value};
use super::writes::{Change, Mutation, Step};
use super::{Evaluator, Frame, Pace, Scope};
use crate::ground::Assumption;
use crate::ir::{Expr, Function, Key, Kind, Operator, Property, Stmt, each_in_block};

/// One variable, part of the way through its writes.
struct Seeker<'a> {
    name: &'a str,
    home: &'a Scope<'a>,
    is_ref: bool,
    current: Value<'a>,
    /// What `+=` has added to `current`.
    appended: Vec<Item<'a>>,
    /// The values that it had before it was set.
    earlier: Vec<Value<'a>>,
    /// Whether it is set to data from outside.
    is_replaced: bool,
}

/// How surely a write happens.
#[derive(Clone, Copy)]
struct When {
    times: Times,
    /// Whether it is in a function, which may run at any time.
    is_deferred: bool,
}

impl<'a> Evaluator<'a> {
    /// `value` as state: what is simple or empty now may be anything later.
    pub fn changing(&mut self, value: Value<'a>) -> Value<'a> {
        self.lazy(move |this| match this.force_to_ref(value) {
            Value::List([_, ..])
            | Value::Object([_, ..])
            | Value::Ref(_)
            | Value::Closure(_)
            | Value::Native(_) => value,
            _ => this.either([value, Value::State]),
        })
    }

    /// The value of the variable `name`, which `block` declares as `initial`.
    pub(super) fn with_writes(
        &mut self,
        name: &'a str,
        initial: Value<'a>,
        block: &'a [Stmt],
        home: &'a Scope<'a>,
    ) -> Value<'a> {
        if !(self.written(home.file).may_have(name) || name == "this") {
            return initial;
        }
        self.lazy(move |this| {
            this.or_unknown(|this| this.follow_writes(name, initial, block, home))
        })
    }

    fn follow_writes(
        &mut self,
        name: &'a str,
        initial: Value<'a>,
        block: &'a [Stmt],
        home: &'a Scope<'a>,
    ) -> Value<'a> {
        let is_ref = matches!(self.force_to_ref(initial), Value::Ref(_));
        let mut seeker = Seeker {
            name,
            home,
            is_ref,
            current: self.force(initial),
            appended: Vec::new(),
            earlier: Vec::new(),
            is_replaced: false,
        };
        self.publish(&seeker);
        let frame = self.alloc(Frame { pace: Pace::Seeking, ..*self.frame });
        self.within(frame, |this| {
            this.seek_block(
                &mut seeker,
                block,
                home,
                When { times: Times::Once, is_deferred: false },
            )
        });
        let mut last = self.so_far(&seeker);
        for (path, change, value) in self.agenda.stored(home.file, name) {
            last = self.written_below(last, seeker.strip(path), change, value.times(Times::Maybe));
        }
        let mut value = self.either(seeker.earlier.iter().copied().chain([last]));
        if seeker.is_replaced {
            let first = self.options(initial);
            value = self.each(value, |this, option| {
                let is_first = first.iter().any(|first| first.address() == option.address());
                if is_first { this.assume(Assumption::StandIn, option) } else { option }
            });
        }
        if is_ref { Value::Ref(self.alloc(value)) } else { value }
    }

    fn so_far(&self, seeker: &Seeker<'a>) -> Value<'a> {
        if seeker.appended.is_empty() {
            seeker.current
        } else {
            Value::Concat(self.slice(&[&[seeker.current.once()], &seeker.appended[..]].concat()))
        }
    }

    /// Lets the writes that follow read the value so far.
    fn publish(&self, seeker: &Seeker<'a>) {
        if let Some((Value::Lazy(thunk), _)) = seeker.home.find(seeker.name) {
            thunk.value.set(Some(if seeker.is_ref {
                Value::Ref(self.alloc(seeker.current))
            } else {
                seeker.current
            }));
        }
    }

    fn seek_block(
        &mut self,
        seeker: &mut Seeker<'a>,
        block: &'a [Stmt],
        scope: &'a Scope<'a>,
        mut when: When,
    ) {
        for statement in block {
            let mut writes = false;
            each_in_block(slice::from_ref(statement), &mut |expr| {
                writes = writes || self.written(scope.file).may_have_in(expr, seeker.name)
            });
            match statement {
                _ if !writes => {}
                Stmt::If(test, then, otherwise) => {
                    let truth = self.test(test, scope);
                    for (branch, _) in [(then, true), (otherwise, false)]
                        .into_iter()
                        .filter(|(_, side)| truth != Some(!side))
                    {
                        let scope = self.enter(branch, scope, &[], &[]);
                        self.seek_group(
                            seeker,
                            branch,
                            scope,
                            when,
                            if truth.is_some() { Times::Once } else { Times::Maybe },
                        );
                    }
                }
                Stmt::Each(pattern, list, body) => {
                    let list = self.eval(list, scope);
                    for item in self.items(list) {
                        let scope =
                            self.enter(body, scope, slice::from_ref(pattern), &[item.value]);
                        self.seek_group(seeker, body, scope, when, item.times);
                    }
                }
                _ => statement
                    .expr()
                    .into_iter()
                    .for_each(|expr| self.seek_expr(seeker, expr, scope, when)),
            }
            if holds(slice::from_ref(statement), &|statement| {
                matches!(statement, Stmt::Return(_) | Stmt::Break)
            }) {
                when.times = when.times.max(Times::Maybe);
            }
        }
    }

    /// Seeks in a block that runs `times`. What it appends stays together, as its tags must.
    fn seek_group(
        &mut self,
        seeker: &mut Seeker<'a>,
        block: &'a [Stmt],
        scope: &'a Scope<'a>,
        when: When,
        times: Times,
    ) {
        let before = seeker.appended.len();
        self.seek_block(seeker, block, scope, When { times: when.times.max(times), ..when });
        if times != Times::Once && seeker.appended.len() > before {
            let group = seeker.appended.split_off(before);
            seeker.appended.push(Value::Concat(self.slice(&group)).times(times));
        }
    }

    fn seek_expr(
        &mut self,
        seeker: &mut Seeker<'a>,
        expr: &'a Expr,
        scope: &'a Scope<'a>,
        when: When,
    ) {
        if !self.written(scope.file).may_have_in(expr, seeker.name) || !self.spend(1) {
            return;
        }
        if let Some(write) =
            self.written(scope.file).mutation(expr).filter(|write| write.is_to(seeker.name))
            && scope.find(seeker.name).is_some_and(|(_, home)| ptr::eq(home, seeker.home))
        {
            return self.apply(seeker, &write, scope, when);
        }
        let deferred = When { is_deferred: true, ..when };
        let mut seek_call = |this: &mut Self, function: &'a Function, argument: Item<'a>, when| {
            let scope = this.enter(
                &function.body,
                scope,
                &function.params,
                &[argument.value, Value::State, Value::State],
            );
            this.seek_group(seeker, &function.body, scope, when, argument.times);
        };
        if let Kind::Call(callee, arguments) = &expr.kind
            && let Kind::Member(receiver, Key::Name(method)) = &callee.kind
            && let Some(Kind::Function(function)) =
                arguments.first().map(|first| &first.field("next").unwrap_or(first).kind)
            && matches!(&**method, "forEach" | "map" | "then" | "subscribe")
        {
            let value = self.eval(receiver, scope);
            match &**method {
                "then" | "subscribe" => {
                    seek_call(self, function, value.times(Times::Maybe), deferred)
                }
                _ => {
                    self.items(value).iter().for_each(|item| seek_call(self, function, *item, when))
                }
            }
            let handlers =
                arguments[0].properties().iter().filter(|own| own.name() != Some("next"));
            for other in handlers.map(Property::value).chain(&arguments[1..]) {
                self.seek_expr(seeker, other, scope, when);
            }
            return self.seek_expr(seeker, receiver, scope, when);
        }
        match &expr.kind {
            Kind::Function(function) => {
                seek_call(self, function, Value::State.times(Times::Maybe), deferred)
            }
            kind => {
                let is_conditional =
                    matches!(kind, Kind::If(..) | Kind::Binary(Operator::And | Operator::Or, ..));
                let times = when.times.max(if is_conditional { Times::Maybe } else { Times::Once });
                expr.each_part(&mut |part| {
                    self.seek_expr(seeker, part, scope, When { times, ..when })
                });
            }
        }
    }

    fn apply(
        &mut self,
        seeker: &mut Seeker<'a>,
        write: &Mutation<'a>,
        scope: &'a Scope<'a>,
        when: When,
    ) {
        let path = self.keys(&write.path, scope);
        let path = seeker.strip(path);
        let values = if write.values.is_empty() {
            &[Value::Null.once()]
        } else {
            self.spread_items(write.values, scope)
        };
        let times = if when.is_deferred { Times::Many } else { when.times };
        for item in values {
            self.settle(item.value);
            match (path, write.change) {
                ([], Change::Append) => seeker.appended.push(item.value.once()),
                ([], Change::Set) => {
                    let before = self.so_far(seeker);
                    let is_updater = write
                        .values
                        .first()
                        .is_some_and(|first| matches!(first.kind, Kind::Function(_)));
                    let value = if is_updater && (write.by_setter || seeker.is_ref) {
                        self.call(item.value, &[before])
                    } else {
                        item.value
                    };
                    seeker.is_replaced |= self.may_be_outside(value);
                    seeker.earlier.push(before);
                    seeker.earlier.extend(when.is_deferred.then_some(Value::State));
                    seeker.appended.clear();
                    seeker.current = if times == Times::Once {
                        self.force(value)
                    } else {
                        self.either([before, value])
                    };
                }
                _ => {
                    seeker.current = self.written_below(
                        seeker.current,
                        path,
                        write.change,
                        item.value.times(times.max(item.times)),
                    )
                }
            }
            self.publish(seeker);
        }
    }

    /// Works out a string's parts and an object's spreads now. Later, one that reads the variable
    /// would hold the whole.
    fn settle(&mut self, value: Value<'a>) {
        self.each(value, |this, option| {
            if let Value::Concat(parts) = option {
                parts.iter().for_each(|part| this.settle(part.value));
            } else if let Value::Object(entries) = option {
                for entry in entries {
                    if let Entry::Spread(earlier) = entry {
                        this.force(*earlier);
                    }
                }
            }
            Value::Null
        });
    }

    /// The keys of a path, with `None` for each that is not known.
    pub(super) fn keys(
        &mut self,
        path: &[Step<'a>],
        scope: &'a Scope<'a>,
    ) -> &'a [Option<&'a str>] {
        let key = |step: &Step<'a>| match *step {
            Step::Name(name) => Some(name),
            Step::Computed(key) => {
                let key = self.eval(key, scope);
                self.known(key)
            }
        };
        let keys: Vec<_> = path.iter().map(key).collect();
        self.slice(&keys)
    }

    /// `owner` after a write at `path` below it.
    fn written_below(
        &mut self,
        owner: Value<'a>,
        path: &'a [Option<&'a str>],
        change: Change,
        item: Item<'a>,
    ) -> Value<'a> {
        let Some((key, deeper)) = path.split_first() else {
            let is_replaced = change == Change::Set && self.may_be_outside(item.value);
            let owner = if is_replaced { self.assume(Assumption::StandIn, owner) } else { owner };
            return match change {
                Change::Set if item.times == Times::Many => {
                    self.either([owner, item.value, Value::State])
                }
                Change::Set => self.either([owner, item.value]),
                Change::Overwrite => self.assume(Assumption::StandIn, owner),
                Change::Append => Value::Concat(self.slice(&[owner.once(), item])),
                Change::Push => {
                    let items = [self.items(owner), &[item]].concat();
                    Value::List(self.slice(&items))
                }
                Change::Disturb
                    if !self
                        .options(owner)
                        .iter()
                        .any(|option| matches!(option, Value::List(_))) =>
                {
                    owner
                }
                Change::Disturb => {
                    let items = [self.items(owner), &[item]].concat();
                    let items: Vec<_> = items
                        .into_iter()
                        .filter(|item| !matches!(item.value, Value::Null))
                        .collect();
                    self.shuffled(self.at_least(Times::Maybe, &items))
                }
            };
        };
        let (key, owner) = (*key, self.force(owner));
        let member = self.lazy(move |this| {
            let before = match key {
                Some(key) => this.member(owner, key),
                None => Value::Null,
            };
            this.written_below(before, deeper, change, item)
        });
        match (owner, key) {
            // Any item may be the one that is replaced.
            (Value::List(items), _) if deeper.is_empty() => {
                self.shuffled(&[items, &[member.times(Times::Many)]].concat())
            }
            (Value::List(_) | Value::Text(_), _) => owner,
            (_, Some(key)) if owner.is_function() => self.object(&[(CALL, owner), (key, member)]),
            (_, Some(key)) => self.extended(owner, &[(key, member)]),
            (_, None) => Value::Object(self.slice(&[Entry::Spread(owner), Entry::Wild(member)])),
        }
    }
}

impl<'a> Seeker<'a> {
    /// `path` without the `.value` that reaches into a ref.
    fn strip(&self, path: &'a [Option<&'a str>]) -> &'a [Option<&'a str>] {
        path.strip_prefix(&[Some("value")]).filter(|_| self.is_ref).unwrap_or(path)
    }
}
