//! The interface between the evaluator and frameworks.
//!
//! A framework answers the questions of [`Framework`], and builds its answers with the `pub`
//! methods of [`Evaluator`]. The evaluator names none.

use super::value::{Arguments, Foreign, Value};
use super::{Evaluator, Facts, Mount, Scope, World};
use crate::ir::{FileId, Literal, Site};
use crate::project::{App, Conventions};
use crate::text::Edit;
use crate::text::message::Syntax;

/// A framework or a library. Each method answers `None`, or nothing, for what is not its own.
///
/// The first four are asked about its [`modules`](Self::modules) only, so that a model is matched
/// by import. The others are asked about the apps that show its [`signs`](Conventions::signs).
pub(crate) trait Framework: Conventions {
    /// The import specifiers that it models. A final `*` stands for any rest.
    fn modules(&self) -> &'static [&'static str] {
        &[]
    }

    /// An export of one of its modules.
    fn export<'a>(&self, _vm: &mut Evaluator<'a>, _import: Import<'a>) -> Option<Value<'a>> {
        None
    }

    /// A member of something from its modules that has no model, as in `createI18n().global.t`.
    fn member<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        _owner: &'a Foreign<'a>,
        _name: &'a str,
    ) -> Option<Value<'a>> {
        None
    }

    /// The result of calling such a thing. Without an answer, all that it is given counts as used.
    fn call<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        _callee: &'a Foreign<'a>,
        _arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        None
    }

    /// A name that no scope declares: one that it imports by itself, or that its lowerer made up.
    fn global<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        _name: &'a str,
        _scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        None
    }

    /// An export of a module that it generates into the project, and that is better modelled than read.
    fn generated<'a>(&self, _vm: &mut Evaluator<'a>, _import: Import<'a>) -> Option<Value<'a>> {
        None
    }

    /// The component for a tag that `from` neither imports nor declares.
    fn component<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        _tag: &'a str,
        _from: FileId,
    ) -> Option<Value<'a>> {
        None
    }

    /// What is known of the opaque component `name` of `module`, which is empty without an import.
    fn facts(&self, _app: App, _module: &str, _name: &str) -> Option<Facts> {
        None
    }

    /// What an object shows when it is used as a component.
    fn render<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        _object: Value<'a>,
        _props: Value<'a>,
    ) -> Option<Value<'a>> {
        None
    }

    /// What the project itself answers to a request from `from` for `url`.
    fn serve<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        _from: FileId,
        _url: &'a str,
    ) -> Option<Value<'a>> {
        None
    }

    /// Adds what `app` may show at `url`. `pages` holds what earlier frameworks have found.
    fn pages<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        _app: App<'a>,
        _url: &'a [String],
        _pages: &mut Vec<Page<'a>>,
    ) {
    }

    /// What it leaves on a page that the source does not have.
    fn marks(&self) -> Marks {
        Marks::default()
    }

    /// Whether it imports the project's own names into a file by itself.
    fn imports_by_itself(&self) -> bool {
        false
    }

    /// Runs what only the framework calls of `file`, so that an exploration sees its uses.
    fn explore(&self, _vm: &mut Evaluator, _file: FileId) {}

    /// What else follows when `literal` becomes `new`, which no code of the project shows.
    fn consequences<'a>(
        &self,
        _world: World<'a>,
        _literal: &'a Literal,
        _new: &str,
    ) -> Vec<Consequence<'a>> {
        Vec::new()
    }

    /// Adds what follows from all the changes of one write together. They are sorted by their
    /// place, and may be of any app.
    fn follow<'a>(&self, _world: World<'a>, _changed: &[Changed<'a>], _into: &mut Followers<'a>) {}
}

/// A literal, with the edits of its value.
pub(crate) type Changed<'a> = (&'a Literal, Vec<Edit>);

/// What else changes in a write, and what the user is told of that.
#[derive(Default)]
pub(crate) struct Followers<'a> {
    pub edits: Vec<(&'a Literal, Edit)>,
    pub notes: Vec<String>,
}

/// What tools add to a page. A page is searched for those of all frameworks.
#[derive(Default)]
pub(crate) struct Marks {
    /// The ids of the elements that apps are mounted in.
    pub mount_ids: Vec<&'static str>,
    /// The starts of the classes that scope styles or tell a state.
    pub class_prefixes: Vec<&'static str>,
}

impl Marks {
    pub fn mount(ids: &[&'static str]) -> Self {
        Self { mount_ids: ids.to_vec(), ..Self::default() }
    }

    pub fn classes(prefixes: &[&'static str]) -> Self {
        Self { class_prefixes: prefixes.to_vec(), ..Self::default() }
    }

    pub(super) fn of_all(frameworks: &[&dyn Framework]) -> Self {
        let mut all = Self::default();
        for marks in frameworks.iter().map(|framework| framework.marks()) {
            all.mount_ids.extend(marks.mount_ids);
            all.class_prefixes.extend(marks.class_prefixes);
        }
        all
    }
}

/// One name that a file takes from a package.
#[derive(Clone, Copy)]
pub(crate) struct Import<'a> {
    pub from: FileId,
    pub module: &'a str,
    /// `default`, `*` for the whole module, or an export's name.
    pub name: &'a str,
}

/// A view that a page starts from.
#[derive(Clone, Copy)]
pub(crate) struct Page<'a> {
    pub view: Value<'a>,
    pub mount: Mount,
    /// The page's own file and its layouts, where the URL chooses them.
    pub files: &'a [FileId],
}

/// Something that a framework makes of a text.
pub(crate) enum Consequence<'a> {
    /// This literal must change in the same write, to this text.
    Rewrites(&'a Literal, String),
    /// The edit must be refused, for this reason and because of this place.
    Breaks(String, Site),
    /// The user should be told.
    Note(String),
    /// It is a message in this language, and these are its translations, in this syntax.
    IsMessage { language: Option<&'a str>, translations: Vec<&'a Literal>, syntax: Option<Syntax> },
}

impl<'a> World<'a> {
    /// The frameworks that `app` uses.
    pub fn frameworks_of(
        self,
        app: App<'a>,
    ) -> impl Iterator<Item = &'static dyn Framework> + use<'a> {
        app.frameworks().iter().map(move |index| self.frameworks[*index])
    }
}

impl<'a> Evaluator<'a> {
    /// The frameworks that model `module`.
    pub(super) fn models_of(&mut self, module: &'a str) -> &'a [&'static dyn Framework] {
        let World { frameworks, arena, .. } = self.world;
        let covers = |own: &&str| match own.strip_suffix('*') {
            Some(start) => module.starts_with(start),
            None => *own == module,
        };
        self.models.entry(module).or_insert_with(|| {
            let models = frameworks.iter().filter(|own| own.modules().iter().any(covers));
            arena.alloc_slice_copy(&models.copied().collect::<Vec<_>>())
        })
    }

    /// The first answer of the frameworks that the app of `file` uses.
    pub fn ask<T>(
        &mut self,
        file: FileId,
        mut question: impl FnMut(&dyn Framework, &mut Self) -> Option<T>,
    ) -> Option<T> {
        let app = self.world.project.app_of(file);
        self.world.frameworks_of(app).find_map(|framework| question(framework, self))
    }

    /// The value that `work` gives, worked out once in an evaluation for each `key`. While it is
    /// being worked out it is null.
    pub fn memo(&mut self, key: &str, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        if let Some(known) = self.memos.get(key) {
            return *known;
        }
        let key = self.intern(key);
        self.memos.insert(key, Value::Null);
        let value = work(self);
        if self.is_exhausted() {
            self.memos.remove(key);
        } else {
            self.memos.insert(key, value);
        }
        value
    }

    /// The expression being worked on.
    pub fn site(&self) -> Site {
        self.site
    }
}
