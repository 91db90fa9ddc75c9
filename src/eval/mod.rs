//! Evaluates the IR symbolically: lazily, within a budget, and with every string remembering the
//! source that it came from. It never runs the project's code, and an unknown condition keeps
//! both branches.

mod aliases;
mod assume;
mod attributes;
mod call;
mod captions;
mod compare;
mod components;
mod dom;
mod echo;
mod effects;
mod explore;
mod expr;
mod find;
mod framework;
mod globals;
mod head;
mod html;
mod list;
mod mutation;
mod object;
mod opaque;
mod outside;
mod packages;
mod props;
mod reach;
mod roles;
mod root;
mod scope;
mod selector;
mod state;
mod streams;
mod string;
mod traits;
mod uses;
mod value;
mod view;
mod writes;

use std::cell::Cell;
use std::hash::Hash;
use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::value::Thunk;
use crate::ground::{Assumption, Assumptions};
use crate::ir::{FileId, Function, Literal, Module, Site};
use crate::limits;
use crate::project::Project;
use crate::text::{self, Dialect, Form};

pub(crate) use attributes::SCOPED;
pub(crate) use call::CALL;
pub(crate) use framework::{Changed, Consequence, Followers, Framework, Import, Marks, Page};
pub(crate) use head::{Replaces, TITLE_TEMPLATE};
pub(crate) use roles::{Facts, is_caption, may_show};
pub(crate) use root::{Mount, Root};
pub(crate) use scope::Scope;
pub(crate) use selector::SELECTOR;
pub(crate) use string::{WILD, fits};
pub(crate) use traits::Traits;
pub(crate) use uses::{Sink, Use, UseKind};
pub(crate) use value::{
    Arguments, Entry, Field, Foreign, Item, Node, Piece, Source, Taint, Times, Value,
};
pub(crate) use view::{Element, Shape, View};

/// All that an evaluation reads.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub project: &'a Project,
    /// The table that the project was opened with.
    pub frameworks: &'static [&'static dyn Framework],
    pub arena: &'a Bump,
    /// Modules that stand in for those on disk.
    pub patched: &'a [(FileId, Module)],
    /// The segments of the page's URL, where it is known.
    pub url: Option<&'a [String]>,
}

impl<'a> World<'a> {
    pub fn module(self, file: FileId) -> Option<&'a Module> {
        let patched = self.patched.iter().find(|(patched, _)| *patched == file);
        patched.map(|(_, module)| module).or_else(|| self.project.module(file).ok())
    }

    /// The files that a page of HTML loads.
    pub fn scripts_of(self, document: FileId) -> Vec<FileId> {
        let imports = self.module(document).into_iter().flat_map(|module| &module.imports);
        imports.filter_map(|import| self.project.resolve(document, &import.source)).collect()
    }
}

pub(crate) struct Evaluator<'a> {
    pub world: World<'a>,
    pub marks: Marks,
    modules: FxHashMap<FileId, &'a Scope<'a>>,
    written: FxHashMap<FileId, writes::Written<'a>>,
    trees: html::Trees,
    frame: &'a Frame<'a>,
    /// The expression being worked on, for the record of uses.
    site: Site,
    steps: usize,
    /// The count of steps at which work stops.
    budget: usize,
    depth: usize,
    /// The objects that are being searched, by address, each with the name that is sought.
    searches: Vec<(usize, &'a str)>,
    watch: uses::Watch<'a>,
    agenda: explore::Agenda<'a>,
    memos: FxHashMap<&'a str, Value<'a>>,
    /// By import specifier.
    models: FxHashMap<&'a str, &'a [&'static dyn Framework]>,
    /// What something foreign may be: by the address of what it was given, its name, and whether
    /// it is a call's result.
    guesses: FxHashMap<(usize, &'a str, bool), &'a [Value<'a>]>,
}

/// The call that an evaluation is part of.
pub(crate) struct Frame<'a> {
    function: Option<&'a Function>,
    caller: Option<&'a Frame<'a>>,
    /// The component being rendered, whose ancestors provide its contexts.
    view: Option<&'a View<'a>>,
    pace: Pace,
}

/// How much of the code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// Only what a value needs.
    Lazy,
    /// The same, also in what it calls with a watched literal: it repeats code that runs anyway.
    Seeking,
    Eager,
}

impl Frame<'_> {
    /// The frame of a module's own code.
    fn top(is_eager: bool) -> Self {
        Self {
            function: None,
            caller: None,
            view: None,
            pace: if is_eager { Pace::Eager } else { Pace::Lazy },
        }
    }

    fn is_eager(&self) -> bool {
        self.pace == Pace::Eager
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(world: World<'a>) -> Self {
        Self {
            world,
            marks: Marks::of_all(world.frameworks),
            modules: FxHashMap::default(),
            written: FxHashMap::default(),
            models: FxHashMap::default(),
            frame: world.arena.alloc(Frame::top(false)),
            site: Site::default(),
            steps: 0,
            budget: limits::STEPS,
            depth: 0,
            searches: Vec::new(),
            trees: FxHashMap::default(),
            watch: uses::Watch::default(),
            agenda: explore::Agenda::default(),
            memos: FxHashMap::default(),
            guesses: FxHashMap::default(),
        }
    }

    /// Whether the budget ran out. What was evaluated since is wrong, and must be dropped.
    pub fn is_exhausted(&self) -> bool {
        self.steps > self.budget
    }

    pub fn renew_budget(&mut self) {
        self.steps = 0;
    }

    /// Pays for some work, and says whether it may go on.
    pub fn spend(&mut self, steps: usize) -> bool {
        let is_due = (self.steps + steps) >> 10 != self.steps >> 10;
        self.steps += steps;
        if is_due && self.is_full() {
            self.steps += limits::STEPS;
        }
        !self.is_exhausted()
    }

    fn is_full(&self) -> bool {
        let arena = self.world.arena;
        arena.allocated_bytes() - arena.chunk_capacity() > limits::VALUE_BYTES
    }

    /// Runs `work` on a share of the budget, and says whether that was enough.
    fn rationed(&mut self, share: usize, work: impl FnOnce(&mut Self)) -> bool {
        let whole = self.budget;
        self.budget = whole.min(self.steps + share);
        work(self);
        let is_done = !self.is_exhausted();
        if !self.is_full() {
            self.steps = self.steps.min(self.budget + 1);
        }
        self.budget = whole;
        is_done
    }

    /// What `work` gives, or an unknown value if that is too costly to find out.
    fn or_unknown(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        let (mut value, earlier) = (Value::UNKNOWN, std::mem::take(&mut self.watch.touched));
        if !self.rationed(limits::VALUE_STEPS, |this| value = work(this)) {
            value = Value::Unknown(self.watch.touched);
        }
        self.watch.touched |= earlier;
        value
    }

    /// Runs `work` one level deeper, unless that is past a limit.
    pub fn nested(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        if !self.spend(if self.depth < limits::EVALUATION_DEPTH { 1 } else { limits::STEPS }) {
            return Value::UNKNOWN;
        }
        self.depth += 1;
        let value = work(self);
        self.depth -= 1;
        value
    }

    fn within<T>(&mut self, frame: &'a Frame<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.frame, frame), self.site);
        let result = work(self);
        (self.frame, self.site) = outer;
        result
    }

    pub fn alloc<T>(&self, value: T) -> &'a T {
        self.world.arena.alloc(value)
    }

    pub fn slice<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.world.arena.alloc_slice_copy(values)
    }

    pub fn intern(&self, text: &str) -> &'a str {
        self.world.arena.alloc_str(text)
    }

    /// A value that is worked out on first use.
    pub fn lazy(&self, job: impl Fn(&mut Self) -> Value<'a> + Copy + 'a) -> Value<'a> {
        Value::Lazy(self.alloc(Thunk {
            job: self.alloc(job),
            frame: self.frame,
            value: Cell::new(None),
        }))
    }

    pub fn native(
        &self,
        function: impl Fn(&mut Self, Arguments<'a>) -> Value<'a> + Copy + 'a,
    ) -> Value<'a> {
        Value::Native(self.alloc(function))
    }

    /// The value itself: not lazy, and not in a ref.
    pub fn force(&mut self, value: Value<'a>) -> Value<'a> {
        match self.force_to_ref(value) {
            Value::Ref(inner) => self.nested(|this| this.force(*inner)),
            Value::Either(options)
                if options.iter().any(|option| matches!(option, Value::Ref(_))) =>
            {
                let options: Vec<_> =
                    options.iter().map(|option| self.nested(|this| this.force(*option))).collect();
                self.either(options)
            }
            value => value,
        }
    }

    fn force_to_ref(&mut self, value: Value<'a>) -> Value<'a> {
        let Value::Lazy(thunk) = value else { return value };
        if let Some(value) = thunk.value.get() {
            return value;
        }
        thunk.value.set(Some(Value::State));
        let value = self.nested(|this| {
            let value = this.within(thunk.frame, thunk.job);
            this.force_to_ref(value)
        });
        // What was cut short is worked out again when there is budget.
        thunk.value.set((!self.is_exhausted()).then_some(value));
        value
    }

    pub fn either(&mut self, options: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        let mut flat = Vec::new();
        for option in options {
            match self.force_to_ref(option) {
                Value::Either(inner) => flat.extend(inner),
                option => flat.push(option),
            }
        }
        retain_first(&mut flat, |option| option.address());
        match flat[..] {
            _ if !self.spend(flat.len()) => Value::UNKNOWN,
            [] => Value::Null,
            [only] => only,
            _ => Value::Either(self.slice(&flat)),
        }
    }

    /// The values that `value` may be.
    pub fn options(&mut self, value: Value<'a>) -> &'a [Value<'a>] {
        match self.force(value) {
            Value::Either(options) => options,
            value => self.slice(&[value]),
        }
    }

    /// Applies `work` to each value that `value` may be.
    pub fn each(
        &mut self,
        value: Value<'a>,
        mut work: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        match self.force(value) {
            Value::Either(options) => {
                let results: Vec<_> =
                    options.iter().map(|option| self.nested(|this| work(this, *option))).collect();
                self.either(results)
            }
            value => self.nested(|this| work(this, value)),
        }
    }

    fn piece(&self, text: &'a str, source: Source<'a>, taint: Taint) -> &'a Piece<'a> {
        self.alloc(Piece {
            text,
            source,
            taint,
            shown_by: None,
            is_escaped: false,
            assumed: Assumptions::NONE,
        })
    }

    pub fn literal(&self, literal: &'a Literal) -> &'a Piece<'a> {
        self.piece(&literal.value, Source::Literal(literal), self.watch.taint_of(literal))
    }

    /// A string that has no source to change.
    pub fn computed(&mut self, text: &str, taint: Taint) -> Value<'a> {
        if self.spend(text.len() / 64) {
            Value::Text(self.piece(self.intern(text), Source::Computed, taint))
        } else {
            Value::UNKNOWN
        }
    }

    /// A range of `whole`, read in `form`.
    pub fn part(&self, whole: &'a Piece<'a>, range: Range<usize>, form: Form) -> Value<'a> {
        if form == Form::Plain && range.len() == whole.text.len() {
            return Value::Text(whole);
        }
        let text =
            self.intern(&text::decode(form, whole.text.get(range.clone()).unwrap_or_default()));
        let source = Source::Part { whole, range, form };
        Value::Text(self.alloc(Piece { text, source, ..whole.clone() }))
    }

    pub fn items_of(&self, values: impl IntoIterator<Item = Value<'a>>) -> &'a [Item<'a>] {
        self.slice(&values.into_iter().map(Value::once).collect::<Vec<_>>())
    }

    pub fn list(&self, values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        Value::List(self.items_of(values))
    }

    pub fn concat(&self, values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        match self.items_of(values) {
            [Item { value: text @ Value::Text(_), .. }] => *text,
            items => Value::Concat(items),
        }
    }

    /// A list of any length, whose items are each `value`.
    pub fn many(&self, value: Value<'a>) -> Value<'a> {
        Value::List(self.slice(&[value.times(Times::Many)]))
    }

    pub fn object(&self, fields: &[(&'a str, Value<'a>)]) -> Value<'a> {
        self.extended(Value::Null, fields)
    }

    /// `base` with more fields.
    pub fn extended(&self, base: Value<'a>, fields: &[(&'a str, Value<'a>)]) -> Value<'a> {
        let fields = fields.iter().map(|(name, value)| Entry::field(name, *value));
        Value::Object(
            self.slice(&[Entry::Spread(base)].into_iter().chain(fields).collect::<Vec<_>>()),
        )
    }

    /// Something that is not read. One that is `given` values is a container, such as a router.
    pub fn foreign(&self, package: &'a str, name: &'a str, given: &[Value<'a>]) -> Value<'a> {
        Value::Foreign(self.alloc(Foreign {
            package,
            name,
            owner: None,
            is_result: false,
            given: self.slice(given),
            echo: if given.is_empty() { Assumption::Echo } else { Assumption::GivesBack },
        }))
    }

    /// A node that a framework makes. Without a component it is an HTML element.
    pub fn node(
        &mut self,
        name: &'a str,
        component: Option<Value<'a>>,
        props: Value<'a>,
    ) -> Value<'a> {
        self.place(Node {
            name,
            component,
            props,
            dialect: Dialect::Html,
            site: self.site,
            frame: self.frame,
            assumed: Assumptions::NONE,
        })
    }

    fn place(&mut self, node: Node<'a>) -> Value<'a> {
        let node = Value::Node(self.alloc(node));
        self.put_on_agenda(node);
        node
    }

    /// An object with the fields of all `objects`, later ones winning.
    pub fn merged(&self, objects: &[Value<'a>]) -> Value<'a> {
        Value::Object(
            self.world
                .arena
                .alloc_slice_fill_iter(objects.iter().map(|object| Entry::Spread(*object))),
        )
    }

    pub fn identity(&self) -> Value<'a> {
        self.native(|_, arguments| arguments.at(0))
    }

    pub fn constant(&self, value: Value<'a>) -> Value<'a> {
        self.native(move |_, _| value)
    }

    /// An object that may have `value` under any key.
    pub fn any_field(&self, value: Value<'a>) -> Value<'a> {
        Value::Object(self.slice(&[Entry::Wild(value)]))
    }
}

/// Keeps the first item with each key, and all that have none.
fn retain_first<T, K: Eq + Hash>(items: &mut Vec<T>, key: impl Fn(&T) -> Option<K>) {
    // Nearly all lists are short and have no repeats, so they are not worth a set.
    let repeats = |(at, item)| {
        key(item).is_some_and(|own| {
            items[..at].iter().any(|earlier| key(earlier).as_ref() == Some(&own))
        })
    };
    if items.len() > 8 || items.iter().enumerate().any(repeats) {
        let mut seen = FxHashSet::with_capacity_and_hasher(items.len(), FxBuildHasher);
        items.retain(|item| key(item).is_none_or(|key| seen.insert(key)));
    }
}
