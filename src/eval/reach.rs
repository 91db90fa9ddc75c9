//! Whether a function can get hold of a watched literal. An exploration runs no other.

use std::ptr;

use super::call::CALL;
use super::value::{Closure, Value};
use super::{Evaluator, Framework};
use crate::ir::{Expr, Kind, Tag, WITH, each_in_block};
use crate::lower::Language;
use crate::project::{folder_of, stem_of};
use crate::text::{Dialect, fold_name, is_same_name};

impl<'a> Evaluator<'a> {
    /// Whether `closure` holds a watched literal, or names anything that may.
    pub(super) fn may_reach(&mut self, closure: &'a Closure<'a>) -> bool {
        let address = ptr::from_ref(closure).addr();
        if let Some(known) = self.watch.reaches.get(&address) {
            return *known;
        }
        // Functions that name one another are all run.
        self.watch.reaches.insert(address, true);
        let (mut names, mut tags) = (Vec::new(), Vec::new());
        let mut visit = |expr: &'a Expr| {
            expr.walk(&mut |inner| match &inner.kind {
                Kind::Name(name) => names.push(&**name),
                Kind::Element(element) if let Tag::Named(tag) = &element.tag => {
                    tags.extend(tag.split('.').next())
                }
                _ => {}
            })
        };
        closure.function.params.iter().for_each(|param| param.each_default(&mut visit));
        each_in_block(&closure.function.body, &mut visit);
        for names in [&mut names, &mut tags] {
            names.sort_unstable();
            names.dedup();
        }
        let reaches = self.watch.taint_within(closure.site) != 0
            || (names.contains(&"this")
                && !self.agenda.stored(closure.scope.file, "this").is_empty())
            || names.into_iter().any(|name| self.name_may_reach(name, closure))
            || tags.into_iter().any(|tag| self.tag_may_reach(tag, closure));
        self.watch.reaches.insert(address, reaches);
        reaches
    }

    /// A template may spell a component's name in another case, or find it by its file's name.
    fn tag_may_reach(&mut self, tag: &'a str, closure: &'a Closure<'a>) -> bool {
        let project = self.world.project;
        match closure
            .scope
            .slots()
            .find(|(name, _)| is_same_name(name, tag) && name.contains(char::is_uppercase))
        {
            Some((name, _)) => self.name_may_reach(name, closure),
            None => {
                let (tag, files) = (fold_name(tag), self.agenda.files().iter());
                let components =
                    files.filter(|file| project.language(**file) == Language::Markup(Dialect::Vue));
                components.map(|file| project.path(*file)).any(|path| {
                    let name = match stem_of(path) {
                        "index" => stem_of(folder_of(path).trim_end_matches('/')),
                        name => name,
                    };
                    tag.ends_with(&fold_name(name))
                })
            }
        }
    }

    fn name_may_reach(&mut self, name: &'a str, closure: &'a Closure<'a>) -> bool {
        let (scope, project) = (closure.scope, self.world.project);
        // A hook, a store or a lowerer's function may bring a value that is not named.
        let is_door = name.starts_with("use") || name.starts_with(['$', '%']);
        let Some((value, home)) = scope.find(name).or_else(|| scope.find(name.strip_prefix('$')?))
        else {
            let is_request = name == "%with_assigns"
                || self.watch.has_readers
                    && (matches!(name, "fetch" | "import" | "window" | "$route")
                        || self.shared_global(name, scope.file).is_some());
            // Nuxt imports names by itself, and a template sees all of its instance.
            let is_automatic = self.watch.has_readers
                && self
                    .world
                    .frameworks_of(project.app_of(scope.file))
                    .any(Framework::imports_by_itself);
            return (self.has_side_door() && (is_door || self.is_framework_global(name, closure)))
                || is_request
                || is_automatic
                || scope.find(WITH).is_some_and(|(instance, _)| self.value_may_reach(instance));
        };
        let imports = self.world.module(scope.file).into_iter().flat_map(|module| &module.imports);
        let import = imports.filter(|_| home.is_module()).find(|import| {
            *import.local == *name.trim_start_matches('$') || *import.local == *name
        });
        match import.map(|import| project.resolve(scope.file, &import.source)) {
            // A file that hands a watched value on is explored too, unless it only translates.
            Some(Some(file)) if !self.agenda.covers(file) => {
                let is_shared = self.watch.has_readers || self.agenda.has_stores();
                (is_door && is_shared) || (self.watch.has_messages && project.may_translate(file))
            }
            Some(None) if self.watch.has_readers || (is_door && self.has_side_door()) => true,
            _ => {
                !matches!(self.force(value), Value::Closure(own) if ptr::eq(own, closure))
                    && self.value_may_reach(value)
            }
        }
    }

    fn is_framework_global(&mut self, name: &'a str, closure: &'a Closure<'a>) -> bool {
        self.ask(closure.scope.file, |framework, this| framework.global(this, name, closure.scope))
            .is_some()
    }

    /// Whether a watched literal can come out of a framework: as a message, data or a context.
    fn has_side_door(&self) -> bool {
        self.watch.has_messages || self.watch.has_readers || self.agenda.has_stores()
    }

    pub(super) fn value_may_reach(&mut self, value: Value<'a>) -> bool {
        self.options(value).iter().any(|option| {
            let inside: Vec<_> = match *option {
                Value::Closure(closure) => return self.may_reach(closure),
                Value::Native(_) => return self.has_side_door(),
                Value::Module(file) => return self.agenda.covers(file) || self.has_side_door(),
                _ if self.deep_taint(*option) != 0 => return true,
                _ if !self.spend(1) => return true,
                _ if let Some(known) =
                    option.address().and_then(|address| self.watch.reaches.get(&address)) =>
                {
                    return *known;
                }
                Value::List(items) => items.iter().map(|item| item.value).collect(),
                Value::Object(_) => {
                    let fields =
                        self.fields(*option).known.into_iter().map(|(field, _)| field.value);
                    fields.chain(self.get(*option, CALL)).collect()
                }
                // As in `i18n.t(…)`.
                Value::Foreign(foreign) if self.watch.has_messages && self.translates(foreign) => {
                    return true;
                }
                Value::Foreign(foreign) => foreign.given.to_vec(),
                Value::Node(node) => vec![node.props],
                _ => return false,
            };
            self.watch.reaches.extend(option.address().map(|address| (address, false)));
            let reaches = inside.into_iter().any(|inner| {
                matches!(
                    self.nested(|this| Value::Bool(this.value_may_reach(inner))),
                    Value::Bool(true)
                )
            });
            self.watch.reaches.extend(option.address().map(|address| (address, reaches)));
            reaches
        })
    }
}
