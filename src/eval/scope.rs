//! Names: modules, blocks and patterns.

use std::cell::Cell;

/// The browser's globals that bring data in or out. An instance that is not known has none of them.
const BROWSER: [&str; 5] = ["fetch", "window", "localStorage", "sessionStorage", "console"];

use super::value::{Entry, Value};
use super::{Evaluator, Frame};
use crate::ir::{Export, Expr, FileId, Import, Key, Kind, Pattern, Stmt, WITH};

pub(crate) struct Scope<'a> {
    parent: Option<&'a Scope<'a>>,
    /// Sorted by name. Set after the scope is made, since the values refer to it.
    slots: Cell<&'a [Slot<'a>]>,
    pub file: FileId,
}

pub(super) type Slot<'a> = (&'a str, Value<'a>);

impl<'a> Scope<'a> {
    /// The value of `name`, with the scope that declares it.
    pub fn find(&'a self, name: &str) -> Option<(Value<'a>, &'a Self)> {
        self.outward().find_map(|scope| {
            let slots = scope.slots.get();
            let last = slots[..slots.partition_point(|(known, _)| *known <= name)].last()?;
            (last.0 == name).then_some((last.1, scope))
        })
    }

    pub(super) fn is_module(&self) -> bool {
        self.parent.is_some_and(|outside| outside.parent.is_none())
    }

    /// Every name in reach, with its value.
    pub fn slots(&'a self) -> impl Iterator<Item = Slot<'a>> {
        self.outward().flat_map(|scope| scope.slots.get()).copied()
    }

    fn outward(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }

    /// The props of the component that it is part of.
    pub fn props(&'a self) -> Value<'a> {
        self.find(crate::ir::PROPS).map_or(Value::UNKNOWN, |(props, _)| props)
    }
}

impl<'a> Evaluator<'a> {
    pub fn module_scope(&mut self, file: FileId) -> Option<&'a Scope<'a>> {
        if let Some(scope) = self.modules.get(&file) {
            return Some(scope);
        }
        let module = self.world.module(file)?;
        let outside = self.alloc(Scope { parent: None, slots: Cell::new(&[]), file });
        let frame = self.alloc(Frame::top(self.agenda.covers(file)));
        let scope = self.within(frame, |this| {
            this.declare(&module.body, outside, |this, _, slots| {
                let slot = |import: &'a Import| {
                    (
                        &*import.local,
                        this.lazy(move |this| this.import(file, &import.source, &import.name)),
                    )
                };
                slots.extend(module.imports.iter().map(slot));
            })
        });
        self.modules.insert(file, scope);
        Some(scope)
    }

    /// The export `name` of the module that `from` calls `source`, or all of them for `*`.
    pub fn import(&mut self, from: FileId, source: &'a str, name: &'a str) -> Value<'a> {
        match self.world.project.resolve(from, source) {
            // Code that a tool generated into the project is better modelled than read.
            _ if let Some(modelled) = self.generated_export(from, source, name) => modelled,
            Some(file) if name == "*" => Value::Module(file),
            Some(file) => self.export(file, name).unwrap_or(Value::UNKNOWN),
            None => self.package_export(from, source, name),
        }
    }

    pub fn export(&mut self, file: FileId, name: &'a str) -> Option<Value<'a>> {
        self.export_through(file, name, &mut Vec::new())
            .or_else(|| {
                // A data file's keys are exports too.
                let data = self
                    .world
                    .project
                    .language(file)
                    .is_data()
                    .then(|| self.export_through(file, "default", &mut Vec::new()))??;
                Some(self.member(data, name))
            })
            .or_else(|| self.common_js_export(file, name))
    }

    /// What a file without `export` assigns to `module.exports`.
    fn common_js_export(&mut self, file: FileId, name: &'a str) -> Option<Value<'a>> {
        let module = self.world.module(file).filter(|module| module.exports.is_empty())?;
        let is_exports = |expr: &Expr| {
            expr.as_member()
                .is_some_and(|(owner, name)| owner.name() == Some("module") && name == "exports")
        };
        let exports = module.body.iter().find_map(|statement| match &statement.expr()?.kind {
            Kind::Assign { target, value, .. } if is_exports(target) => Some(value),
            _ => None,
        })?;
        let scope = self.module_scope(file)?;
        let exports = self.delay(exports, scope);
        if name == "default" { Some(exports) } else { self.get(exports, name) }
    }

    fn export_through(
        &mut self,
        file: FileId,
        name: &'a str,
        visited: &mut Vec<FileId>,
    ) -> Option<Value<'a>> {
        let (module, scope) = (self.world.module(file)?, self.module_scope(file)?);
        visited.push(file);
        let mut barrels = Vec::new();
        for export in module.exports.iter().rev() {
            match export {
                Export::Local { name: exported, local }
                    if **exported == *name
                        && let Some((value, _)) = scope.find(local) =>
                {
                    return Some(value);
                }
                Export::All { source } if name != "default" => {
                    barrels.push((&**source, self.world.project.resolve(file, source)))
                }
                _ => {}
            }
        }
        // Most files of a barrel need not be parsed to see that they lack the name.
        let project = self.world.project;
        let may_export = |file: &FileId| {
            project.text(*file).is_ok_and(|text| text.contains(name) || text.contains("export *"))
        };
        for inner in barrels.iter().filter_map(|(_, file)| *file).filter(may_export) {
            if !visited.contains(&inner)
                && let Some(value) = self.export_through(inner, name, visited)
            {
                return Some(value);
            }
        }
        let (package, _) = barrels.into_iter().find(|(_, file)| file.is_none())?;
        Some(self.package_export(file, package, name))
    }

    /// The names that a module exports itself.
    pub fn export_names(&self, file: FileId) -> impl Iterator<Item = &'a str> + use<'a> {
        let exports = self.world.module(file).into_iter().flat_map(|module| &module.exports);
        exports.filter_map(|export| {
            if let Export::Local { name, .. } = export { Some(&**name) } else { None }
        })
    }

    /// The scope of `block`, which also has the names that `bind` adds.
    pub(super) fn declare(
        &mut self,
        block: &'a [Stmt],
        outer: &'a Scope<'a>,
        bind: impl FnOnce(&mut Self, &'a Scope<'a>, &mut Vec<Slot<'a>>),
    ) -> &'a Scope<'a> {
        let scope =
            self.alloc(Scope { parent: Some(outer), slots: Cell::new(&[]), file: outer.file });
        let mut slots = Vec::new();
        bind(self, scope, &mut slots);
        for statement in block {
            if let Stmt::Let(pattern, expr) = statement {
                let value = self.delay(expr, scope);
                self.bind(pattern, value, scope, &mut slots);
            }
        }
        self.spend(slots.len());
        for (name, value) in &mut slots {
            *value = self.with_writes(name, *value, block, scope);
        }
        slots.sort_by_key(|(name, _)| *name);
        scope.slots.set(self.slice(&slots));
        scope
    }

    /// The scope of a body whose `patterns` get `values`.
    pub(super) fn enter(
        &mut self,
        body: &'a [Stmt],
        outer: &'a Scope<'a>,
        patterns: &'a [Pattern],
        values: &[Value<'a>],
    ) -> &'a Scope<'a> {
        self.declare(body, outer, |this, scope, slots| {
            for (index, pattern) in patterns.iter().enumerate() {
                let value = match pattern {
                    Pattern::Rest(_) => this.list(values.iter().skip(index).copied()),
                    _ => values.get(index).copied().unwrap_or(Value::Null),
                };
                this.bind(pattern, value, scope, slots);
            }
        })
    }

    fn bind(
        &mut self,
        pattern: &'a Pattern,
        value: Value<'a>,
        scope: &'a Scope<'a>,
        slots: &mut Vec<Slot<'a>>,
    ) {
        match pattern {
            Pattern::Name(name) => slots.push((name, value)),
            Pattern::Rest(inner) => self.bind(inner, value, scope, slots),
            Pattern::Default(inner, default) => {
                let default = self.delay(default, scope);
                self.bind(
                    inner,
                    self.lazy(move |this| this.or_default(value, default)),
                    scope,
                    slots,
                );
            }
            Pattern::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    let part = self.lazy(move |this| match item {
                        Pattern::Rest(_) => {
                            this.call_method(value, "slice", &[Value::number(index)])
                        }
                        _ => this.index(value, Value::number(index)),
                    });
                    self.bind(item, part, scope, slots);
                }
            }
            Pattern::Object(fields) => {
                for (key, field) in fields {
                    let part = self.lazy(move |this| match (key, field) {
                        (_, Pattern::Rest(_)) => this.without(value, fields),
                        _ => this.keyed(value, key, scope),
                    });
                    self.bind(field, part, scope, slots);
                }
            }
            Pattern::Ignored => {}
        }
    }

    fn without(&self, object: Value<'a>, taken: &'a [(Key, Pattern)]) -> Value<'a> {
        let hidden = taken.iter().filter_map(|(key, _)| key.text()).map(Entry::Without);
        Value::Object(
            self.slice(&[Entry::Spread(object)].into_iter().chain(hidden).collect::<Vec<_>>()),
        )
    }

    /// `value`, or `default` where it is missing or may be.
    pub fn or_default(&mut self, value: Value<'a>, default: Value<'a>) -> Value<'a> {
        self.each(value, |this, option| match option {
            Value::Null => default,
            Value::Unknown(_) | Value::Foreign(_) => this.either([option, default]),
            _ => option,
        })
    }

    pub(super) fn lookup(&mut self, name: &'a str, scope: &'a Scope<'a>) -> Value<'a> {
        if let Some((value, _)) = scope.find(name) {
            return value;
        }
        // Svelte reads the store `cart` as `$cart`.
        if let Some((store, _)) = name.strip_prefix('$').and_then(|store| scope.find(store)) {
            return self.force(store);
        }
        if let Some(known) = self.global(name, scope) {
            return known;
        }
        let unknown = self.foreign("", name, &[]);
        match scope.find(WITH) {
            // The instance is itself made from names that nothing declares.
            Some((instance, _))
                if !name.starts_with(|first: char| first.is_ascii_uppercase() || first == '$')
                    && !BROWSER.contains(&name) =>
            {
                let member = self.get(instance, name);
                let is_declared =
                    member.is_some_and(|member| !matches!(self.force_to_ref(member), Value::State));
                member.filter(|_| is_declared).unwrap_or(unknown)
            }
            _ => unknown,
        }
    }
}
