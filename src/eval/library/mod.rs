//! What copyback knows of the language's globals and of common packages. All else is foreign.

mod catalogs;
mod content;
mod dom;
mod globals;
mod i18n;
mod names;
mod react;
mod router;
mod site;
mod stores;
mod table;
mod vue;

use rustc_hash::FxHashMap;

use super::value::{Arguments, Entry, Foreign, Value};
use super::{Evaluator, SCOPED, Scope};
use crate::ir::{CHILDREN, FileId};
use crate::text::fold_name;

pub(super) use dom::{FOUND, TAG, shows};
pub(super) use react::clones_child;
pub(super) use router::{DATA, OUTLET, PAGE, PARAMS};

/// Results that are worked out once for an evaluation.
#[derive(Default)]
pub(super) struct State<'a> {
    /// By the address of what was given, the name, and whether it is a call's result.
    pub guesses: FxHashMap<(usize, &'a str, bool), &'a [Value<'a>]>,
    catalogs: Option<&'a [catalogs::Catalog<'a>]>,
    /// What the catalogs have for a package, a namespace and a key.
    messages: FxHashMap<(&'a str, Option<String>, String), &'a [Value<'a>]>,
    /// The files that could be a component, by their folded name.
    components: Option<FxHashMap<String, Vec<FileId>>>,
    /// For each package, by its folder.
    is_nuxt: FxHashMap<&'a str, bool>,
    registered: Option<&'a [(&'a str, Value<'a>)]>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn package_export(
        &mut self,
        from: FileId,
        package: &'a str,
        name: &'a str,
    ) -> Value<'a> {
        self.modelled(from, package, name).unwrap_or_else(|| self.foreign(package, name, &[]))
    }

    /// An export that is better modelled than read from the code that a tool generated for it.
    pub(super) fn generated_export(
        &mut self,
        file: FileId,
        source: &'a str,
        name: &'a str,
    ) -> Option<Value<'a>> {
        (source.contains("paraglide") || source == "content-collections")
            .then(|| self.package_export(file, source, name))
    }

    /// A name that no scope declares: a global, or one that the framework imports by itself.
    pub(super) fn global(&mut self, name: &'a str, scope: &'a Scope<'a>) -> Option<Value<'a>> {
        self.language_global(name, scope)
            .or_else(|| self.modelled(scope.file, "", name))
            .or_else(|| self.auto_import(name, scope.file))
            .or_else(|| self.shared_global(name, scope.file))
    }

    fn modelled(&mut self, from: FileId, package: &'a str, name: &'a str) -> Option<Value<'a>> {
        if package.contains(".module.") && !matches!(name, "default" | "*") {
            return Some(self.computed(&format!("{SCOPED}{}", fold_name(name)), 0));
        }
        (self.i18n_export(from, package, name))
            .or_else(|| self.router_export(from, package, name))
            .or_else(|| self.react_export(package, name))
            .or_else(|| self.vue_export(package, name))
            .or_else(|| self.content_export(from, package, name))
            .or_else(|| self.site_export(from, package, name))
            .or_else(|| self.store_export(package, name))
            .or_else(|| self.table_export(package, name))
    }

    /// A member of something foreign that is modelled, as `React.useState` is.
    pub(super) fn library_member(
        &mut self,
        owner: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        let is_namespace = owner.owner.is_none() && !owner.is_result;
        if is_namespace && owner.name == "window" {
            return self.shared_global(name, self.site.file);
        }
        (self.i18n_member(owner, name))
            .or_else(|| is_namespace.then(|| self.global_member(owner.name, name)).flatten())
            .or_else(|| is_namespace.then(|| self.element_member(owner, name)).flatten())
            .or_else(|| {
                (is_namespace && !owner.package.is_empty() || owner.name == "React")
                    .then(|| self.modelled(self.site.file, owner.package, name))
                    .flatten()
            })
    }

    pub(super) fn library_method(
        &mut self,
        owner: &'a Foreign<'a>,
        name: &'a str,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        self.library_member(owner, name).map(|method| self.call(method, arguments.0))
    }

    pub(super) fn call_foreign(
        &mut self,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        if let Some(element) = self.dom_call(callee.name, arguments) {
            return element;
        }
        self.note_handed_over(arguments.0, Some(callee));
        self.response(callee, arguments).unwrap_or_else(|| {
            let given = self.slice(&[callee.given, arguments.0].concat());
            Value::Foreign(self.alloc(Foreign {
                owner: Some(callee),
                is_result: true,
                given,
                ..*callee
            }))
        })
    }

    /// The project's own component inside a package's wrapper, as in `connect(…)(Cart)`.
    pub(super) fn wrapped_component(&mut self, wrapper: &'a Foreign<'a>) -> Option<Value<'a>> {
        if wrapper.root().contains("styled") || wrapper.package.contains("styled") {
            return self.styled(wrapper);
        }
        let last = self.force(*wrapper.given.last().filter(|_| wrapper.is_result)?);
        matches!(last, Value::Closure(_)).then_some(last)
    }

    /// An object with the fields of all `objects`, later ones winning.
    pub(super) fn merged(&self, objects: &[Value<'a>]) -> Value<'a> {
        Value::Object(
            self.world
                .arena
                .alloc_slice_fill_iter(objects.iter().map(|object| Entry::Spread(*object))),
        )
    }

    fn identity(&self) -> Value<'a> {
        self.native(|_, arguments| arguments.at(0))
    }

    fn constant(&self, value: Value<'a>) -> Value<'a> {
        self.native(move |_, _| value)
    }

    /// A component that shows its children and nothing else.
    fn transparent(&self) -> Value<'a> {
        self.native(|this, arguments| this.member(arguments.at(0), CHILDREN))
    }

    /// A component that is an element of this tag, with attributes of its own.
    fn element_like(&self, tag: &'a str) -> Value<'a> {
        self.native(move |this, arguments| {
            let (props, class) = (arguments.at(0), this.member(arguments.at(0), "class"));
            let children = this.lazy(move |this| {
                let children = this.member(props, CHILDREN);
                this.call(children, &[Value::State])
            });
            let props = this.extended(
                props,
                &[("class", this.list([class, Value::State])), (CHILDREN, children)],
            );
            match this.path(arguments.at(0), &["as"]) {
                Value::Text(asked) if tag != "a" => this.node(asked.text, None, props),
                _ => this.node(tag, None, props),
            }
        })
    }

    /// A router's link. In its older or custom forms, its child is the element.
    fn link(&self) -> Value<'a> {
        self.native(|this, arguments| {
            let (props, child) = (arguments.at(0), this.path(arguments.at(0), &[CHILDREN]));
            let is_bare = matches!(child, Value::Node(node) if node.name == "a")
                || ["legacyBehavior", "custom"]
                    .iter()
                    .any(|name| matches!(this.path(props, &[name]), Value::Bool(true)));
            let has_no_tag = !matches!(child, Value::Text(_));
            match this.path(props, &["tag"]) {
                _ if is_bare && has_no_tag => this.call(child, &[Value::State]),
                Value::Text(tag) => this.call(this.element_like(tag.text), &[props]),
                _ => this.call(this.element_like("a"), &[props]),
            }
        })
    }

    /// A key that stands for the call being evaluated.
    fn call_key(&self) -> &'a str {
        self.intern(&format!("%{}:{}", self.site.file.0, self.site.start))
    }
}
