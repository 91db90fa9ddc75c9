//! Runs all the code of some files, handlers included. It finds the views that no page is known to
//! lead to, and every use of a watched literal.

use std::collections::BTreeMap;
use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::Global;
use super::root::{Mount, Root};
use super::uses::{Sink, UseKind};
use super::value::{Closure, Node, Taint, Value};
use super::view::Rendered;
use super::writes::Change;
use super::{Evaluator, Frame, dom};
use crate::ir::{Export, FileId, Site};
use crate::limits;
use crate::lower::Language;

/// A watched value that is put into state is read from there in the next pass.
const PASSES: usize = 3;

/// In place of a file, for what is stored in a context.
pub(super) const CONTEXTS: FileId = FileId(u32::MAX);

/// A write that really ran: the path below the variable, the kind, and the value.
pub(super) type Stored<'a> = (&'a [Option<&'a str>], Change, Value<'a>);

#[derive(Default)]
pub(super) struct Agenda<'a> {
    /// The files that are or were last explored, callers last.
    files: Vec<FileId>,
    /// The names that the plain scripts among them share.
    pub globals: Vec<Global<'a>>,
    is_active: bool,
    values: Vec<Value<'a>>,
    /// Closures that are called with unknown arguments unless something calls them first.
    closures: Vec<&'a Closure<'a>>,
    called: FxHashSet<usize>,
    /// By the addresses of a call's arguments and function.
    pub results: FxHashMap<Vec<usize>, Value<'a>>,
    /// Each view, where it stands, and the file that led to it.
    roots: Vec<(Value<'a>, Mount, FileId)>,
    stored: FxHashMap<(FileId, &'a str), Vec<(Taint, Stored<'a>)>>,
    /// The files whose state has got a watched value during this pass.
    changed: FxHashSet<FileId>,
    /// The file whose code has started what runs now.
    running: FileId,
    leaks: FxHashSet<FileId>,
}

impl<'a> Agenda<'a> {
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Whether a watched value has gone into a context.
    pub fn has_stores(&self) -> bool {
        self.stored.iter().any(|((file, _), stored)| *file == CONTEXTS && !stored.is_empty())
    }

    /// Forgets an earlier exploration.
    pub fn start_over(&mut self) {
        *self = Self::default();
    }

    pub fn files(&self) -> &[FileId] {
        &self.files
    }

    pub fn covers(&self, file: FileId) -> bool {
        self.is_active && self.files.contains(&file)
    }

    pub fn note_called(&mut self, closure: &Closure) {
        if self.is_active() {
            self.called.insert(ptr::from_ref(closure).addr());
        }
    }

    /// The file's importers may get hold of a watched literal.
    pub fn add_leak(&mut self, file: FileId) {
        self.leaks.insert(file);
    }

    pub fn add_root(&mut self, view: Value<'a>, mount: Mount) {
        if self.is_active() {
            self.roots.push((view, mount, self.running));
        }
    }

    /// Keeps a write that brings a watched literal to a place for the first time.
    pub fn store(&mut self, file: FileId, name: &'a str, taint: Taint, stored: Stored<'a>) {
        let earlier = self.stored.entry((file, name)).or_default();
        let at_path = earlier.iter().filter(|(_, (path, ..))| *path == stored.0);
        if taint & !at_path.fold(0, |all, (taint, _)| all | taint) != 0 {
            earlier.push((taint, stored));
            self.changed.insert(file);
        }
    }

    pub fn stored(&self, file: FileId, name: &'a str) -> Vec<Stored<'a>> {
        self.stored.get(&(file, name)).into_iter().flatten().map(|(_, stored)| *stored).collect()
    }
}

impl<'a> Evaluator<'a> {
    /// Whether all code is being run, and not only what one page needs.
    pub fn is_exploring(&self) -> bool {
        self.agenda.is_active()
    }

    /// The files that are or were last explored.
    pub fn explored_files(&self) -> &[FileId] {
        self.agenda.files()
    }

    /// Lets an exploration go on from `file` to all code that holds `word`.
    pub fn share(&mut self, file: FileId, word: &str) {
        self.world.project.note_reader(file, word);
        self.hand_on(file);
    }

    /// Lets an exploration go on from `file` to its receivers.
    pub fn hand_on(&mut self, file: FileId) {
        self.watch.has_readers = true;
        self.agenda.add_leak(file);
    }

    /// Whether a watched literal stands in `file`.
    pub fn holds_watched(&self, file: FileId) -> bool {
        self.watch.taint_within(Site { file, start: 0, end: u32::MAX }) != 0
    }

    /// Runs everything in `files`, and gives the files whose importers can reach a watched literal.
    pub fn explore(&mut self, files: &[FileId]) -> Vec<FileId> {
        self.explore_in_passes(files, |this, _| {
            this.modules.clear();
            this.watch.uses.clear();
            this.agenda.files.clone()
        })
    }

    /// Like [`Self::explore`], where only the views matter: those found before stay, and only the
    /// files that are new or may now read something else are run.
    pub fn explore_further(&mut self, files: &[FileId]) -> Vec<FileId> {
        let project = self.world.project;
        let mut known = self.agenda.files.clone();
        self.explore_in_passes(files, |this, changed| {
            let mut stale = Vec::new();
            for &file in &this.agenda.files {
                let imports_stale = || {
                    !stale.is_empty()
                        && project.imported_by(file).iter().any(|import| stale.contains(import))
                };
                if !known.contains(&file)
                    || changed.contains(&file)
                    || changed.contains(&CONTEXTS)
                    || imports_stale()
                {
                    stale.push(file);
                }
            }
            // A file outside the exploration may hand on what it imports from one inside.
            this.modules.retain(|file, _| known.contains(file) && !stale.contains(file));
            this.agenda.roots.retain(|(_, _, file)| !stale.contains(file));
            known.clone_from(&this.agenda.files);
            stale
        })
    }

    /// `prepare` gets the files whose state has changed, and gives those to run.
    fn explore_in_passes(
        &mut self,
        files: &[FileId],
        mut prepare: impl FnMut(&mut Self, FxHashSet<FileId>) -> Vec<FileId>,
    ) -> Vec<FileId> {
        let project = self.world.project;
        self.watch.has_readers |= files.iter().any(|file| project.has_reader(*file));
        project.lower_ahead(files);
        self.agenda.files = project.callers_last(files);
        let globals = self.agenda.files.iter().flat_map(|file| self.globals_of(*file));
        self.agenda.globals = globals.collect();
        self.agenda.is_active = true;
        for _ in 0..PASSES {
            self.agenda.results.clear();
            self.watch.reaches.clear();
            let changed = std::mem::take(&mut self.agenda.changed);
            let stale = prepare(self, changed);
            self.explore_once(&stale);
            if self.agenda.changed.is_empty() {
                break;
            }
        }
        self.agenda.is_active = false;
        while let Some(barrel) = files.iter().find(|file| self.passes_leak_on(**file)) {
            self.agenda.add_leak(*barrel);
        }
        let mut leaks: Vec<_> = self.agenda.leaks.iter().copied().collect();
        leaks.sort_unstable();
        leaks
    }

    /// Whether `file` is not known to leak, and has `export *` of a file that does.
    fn passes_leak_on(&self, file: FileId) -> bool {
        let leaks = &self.agenda.leaks;
        let passes = |export: &Export| {
            matches!(export, Export::All { source }
                if self.world.project.resolve(file, source).is_some_and(|inner| leaks.contains(&inner)))
        };
        !leaks.contains(&file)
            && self.world.module(file).is_some_and(|module| module.exports.iter().any(passes))
    }

    /// The views that exploring found.
    pub fn floating_roots(&mut self) -> Vec<Root<'a>> {
        let roots = std::mem::take(&mut self.agenda.roots);
        let root = |(value, mount, _)| match (value, mount) {
            (Value::Object(_), Mount::Floating) => self.root(value, Mount::Scripted),
            _ => self.root(value, mount),
        };
        roots.into_iter().map(root).collect()
    }

    pub fn put_on_agenda(&mut self, value: Value<'a>) {
        match value {
            _ if !self.frame.is_eager() || !self.agenda.is_active() => {}
            Value::Closure(closure) => self.agenda.closures.push(closure),
            _ => self.agenda.values.push(value),
        }
    }

    fn explore_once(&mut self, files: &[FileId]) {
        let eager = self.alloc(Frame::top(true));
        let mut exported = FxHashSet::default();
        for &file in files {
            let Some((module, scope)) = self.world.module(file).zip(self.module_scope(file)) else {
                continue;
            };
            self.agenda.running = file;
            self.within(eager, |this| this.run(&module.body, scope, &mut Vec::new()));
            // A file without exports may still assign to `module.exports`.
            for name in
                self.export_names(file).chain(module.exports.is_empty().then_some("default"))
            {
                let Some(value) = self.export(file, name) else { continue };
                exported.extend(self.force(value).address());
                self.note_leak(file, value);
            }
            for global in self.globals_of(file) {
                if self
                    .value_of_global(global)
                    .is_some_and(|value| self.taint_inside(value, false) != 0)
                {
                    self.share(file, global.name);
                }
            }
            for framework in self.world.frameworks_of(self.world.project.app_of(file)) {
                self.within(eager, |this| framework.explore(this, file));
            }
            self.drain();
        }
        self.call_the_uncalled(files, &exported, eager);
    }

    /// Calls each function that nothing has called, with unknown arguments.
    fn call_the_uncalled(
        &mut self,
        files: &[FileId],
        exported: &FxHashSet<usize>,
        eager: &'a Frame<'a>,
    ) {
        // Callers go first, so that a function is called with unknown arguments only as a last resort.
        let rank = |closure: &Closure| {
            let is_exported = exported.contains(&ptr::from_ref(closure).addr());
            let is_inner = !closure.scope.is_module();
            let file = files.iter().position(|file| *file == closure.site.file);
            (closure.function.params.is_empty(), is_inner, file, is_exported, closure.site)
        };
        let (mut queue, mut arrivals, mut abandoned) = (BTreeMap::new(), 0_usize.., Vec::new());
        while self.drain() {
            let made = self.agenda.closures.drain(..).zip(&mut arrivals);
            queue.extend(made.map(|(closure, arrival)| ((rank(closure), arrival), closure)));
            let Some((_, next)) = queue.pop_last().filter(|_| self.spend(1)) else { break };
            if !self.agenda.called.insert(ptr::from_ref(next).addr()) {
                continue;
            }
            if abandoned.contains(&next.site) || !self.may_reach(next) {
                continue;
            }
            self.agenda.running = next.site.file;
            self.watch.touched = 0;
            // A template is one function for a whole page.
            let share = match self.world.project.language(next.site.file) {
                Language::Template { .. } => limits::STEPS,
                _ => limits::FUNCTION_STEPS,
            };
            let is_done = self.rationed(share, |this| {
                let result = this
                    .within(eager, |this| this.call(Value::Closure(next), &[Value::UNKNOWN; 4]));
                if next.scope.is_module() {
                    this.note_leak(next.site.file, result);
                }
                this.within(eager, |this| this.add_result(result));
                this.drain();
            });
            // A function that makes another of its own kind would go on for ever.
            self.agenda.closures.retain(|made| made.site != next.site);
            if !is_done {
                abandoned.push(next.site);
                self.agenda.values.clear();
                self.watch.depths.clear();
                self.site = next.site;
                self.note(self.watch.touched, UseKind::Sink(Sink::Unfollowed));
            }
        }
    }

    /// Works off the agenda, and says whether there is budget left.
    fn drain(&mut self) -> bool {
        while let Some(value) = self.agenda.values.pop()
            && self.spend(1)
        {
            match value {
                Value::Node(node) => self.within(node.frame, |this| this.inspect(node)),
                _ => _ = self.force(value),
            }
        }
        !self.is_exhausted()
    }

    pub fn note_leak(&mut self, file: FileId, value: Value<'a>) {
        if self.taint_inside(value, false) != 0 {
            self.agenda.add_leak(file);
        }
    }

    /// The same for a value whose functions may give a watched literal.
    pub fn note_leak_through(&mut self, file: FileId, value: Value<'a>) {
        if self.value_may_reach(value) {
            self.agenda.add_leak(file);
        }
    }

    /// What a function gave that nothing called: perhaps a view, or a string of HTML.
    fn add_result(&mut self, result: Value<'a>) {
        for option in self.options(result) {
            match *option {
                Value::Node(_) | Value::List(_) => self.agenda.add_root(*option, Mount::Floating),
                Value::Object(_) if self.get(*option, dom::TAG).is_some() => {
                    self.agenda.add_root(*option, Mount::Floating)
                }
                Value::Text(_) | Value::Concat(_) if self.is_markup(*option) => {
                    let view = self.html(*option);
                    self.agenda.add_root(view, Mount::Floating);
                }
                _ => {}
            }
        }
    }

    fn inspect(&mut self, node: &'a Node<'a>) {
        self.site = node.site;
        if node.component.is_none() {
            return self.note_attributes(node);
        }
        let is_tainted = self.deep_taint(node.props) != 0;

        if !is_tainted && self.is_from_elsewhere(node) {
            return;
        }
        match self.render(node) {
            Rendered::Content(content) => {
                self.agenda.add_root(content, Mount::Inner);
                self.note_shown(content);
            }
            // That of `h("input", props)` has no name of its own.
            Rendered::Element(name) => self.note_attributes(self.alloc(Node { name, ..*node })),
            Rendered::Opaque => {
                if is_tainted && self.facts(node).leaves {
                    self.agenda.add_root(Value::Node(node), Mount::Portal);
                }
                self.note_props(node);
            }
        }
    }

    /// Whether the node's component is imported from a file that is not being explored.
    fn is_from_elsewhere(&self, node: &Node) -> bool {
        let (file, name) = (node.site.file, node.name.split('.').next());
        let import = self
            .world
            .module(file)
            .and_then(|module| module.imports.iter().find(|import| Some(&*import.local) == name));
        import
            .and_then(|import| self.world.project.resolve(file, &import.source))
            .is_some_and(|file| !self.agenda.covers(file))
    }
}
