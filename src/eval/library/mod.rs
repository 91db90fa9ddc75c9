//! What copyback knows of the language's globals and of common packages. All else is foreign.

mod content;
mod dom;
mod globals;
mod i18n;
mod react;
mod router;
mod vue;

use rustc_hash::FxHashMap;

use super::value::{Arguments, Entry, Foreign, Value};
use super::{Evaluator, Scope};
use crate::ir::{CHILDREN, FileId};
use crate::project::stem_of;
use crate::text::{Dialect, fold_name};

pub(super) use dom::{FOUND, TAG, shows};
pub(super) use react::clones_child;
pub(super) use router::{DATA, OUTLET, PAGE, PARAMS};

/// Results that are worked out once for an evaluation.
#[derive(Default)]
pub(super) struct State<'a> {
    /// By the address of what was given, the name, and whether it is a call's result.
    pub guesses: FxHashMap<(usize, &'a str, bool), &'a [Value<'a>]>,
    catalogs: Option<&'a [i18n::Catalog<'a>]>,
    /// The files that could be a component, by their folded name.
    components: Option<FxHashMap<String, Vec<FileId>>>,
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
    }

    fn modelled(&mut self, from: FileId, package: &'a str, name: &'a str) -> Option<Value<'a>> {
        (self.i18n_export(from, package, name))
            .or_else(|| self.router_export(from, package, name))
            .or_else(|| self.react_export(package, name))
            .or_else(|| self.vue_export(package, name))
            .or_else(|| self.content_export(from, package, name))
    }

    /// A member of something foreign that is modelled, as `React.useState` is.
    pub(super) fn library_member(
        &mut self,
        owner: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        let is_namespace = owner.owner.is_none() && !owner.is_result;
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

    /// The component that a tag names. Frameworks also find those that are not imported.
    pub(super) fn component(
        &mut self,
        name: &'a str,
        dialect: Dialect,
        scope: &'a Scope<'a>,
    ) -> Value<'a> {
        let mut names = name.split('.');
        let first = names.next().unwrap_or_default();
        if (dialect == Dialect::Jsx && !name.contains('-'))
            || scope.find(first).is_some()
            || name.contains('.')
        {
            let owner = self.lookup(first, scope);
            return self.path(owner, &names.collect::<Vec<_>>());
        }
        let folded = fold_name(name);
        let is_named =
            |known: &str| fold_name(known) == folded && known.contains(char::is_uppercase);
        let registered =
            scope.find(crate::ir::DEFAULT).map(|(options, _)| self.member(options, "components"));
        let registered =
            registered.map(|components| self.fields(components).known).unwrap_or_default();
        let mut declared =
            registered.iter().map(|(field, _)| (field.name, field.value)).chain(scope.slots());
        (declared.find(|(known, _)| is_named(known)).map(|(_, component)| component))
            .or_else(|| self.vue_component(&folded, scope.file))
            .or_else(|| self.component_by_name(&folded, name, scope.file))
            .unwrap_or_else(|| self.foreign("", name, &[]))
    }

    fn component_by_name(
        &mut self,
        folded: &str,
        name: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        let project = self.world.project;
        if project.path(from).ends_with("ex") {
            let mut files = project.mentioning(&format!("def {name}("));
            files.extend(
                project
                    .under("")
                    .filter(|(_, path)| path.ends_with(&format!("/{name}.html.heex")))
                    .map(|(file, _)| file),
            );
            let found: Vec<_> = files
                .into_iter()
                .filter_map(|file| self.export(file, name).or_else(|| self.export(file, "default")))
                .collect();
            return (!found.is_empty()).then(|| self.either(found));
        }
        let components = self.library.components.get_or_insert_with(|| {
            let mut components = FxHashMap::<_, Vec<_>>::default();
            for (file, path) in project.under("").filter(|(_, path)| path.ends_with(".vue")) {
                component_names(path)
                    .into_iter()
                    .for_each(|name| components.entry(name).or_default().push(file));
            }
            components
        });
        let files = components
            .get(folded)
            .or_else(|| components.get(folded.strip_prefix("lazy")?))?
            .clone();
        let near = files.iter().filter(|file| {
            project.package_of(**file) == project.package_of(from) && **file != from
        });
        let found: Vec<_> = near.map(|file| Value::Module(*file)).collect();
        let own = files.contains(&from).then_some(Value::Module(from));
        if found.is_empty() { own } else { Some(self.either(found)) }
    }

    /// Nuxt imports what `composables` and `utils` export.
    fn auto_import(&mut self, name: &'a str, from: FileId) -> Option<Value<'a>> {
        let project = self.world.project;
        let package = project.package_of(from);
        project
            .complete(package, "nuxt.config")
            .map(drop)
            .or_else(|| project.depends_on(from, "nuxt").then_some(()))?;
        let folders =
            ["composables/", "utils/", "stores/", "app/composables/", "app/utils/", "app/stores/"];
        let files: Vec<_> = folders
            .iter()
            .flat_map(|folder| project.under(&format!("{package}{folder}")))
            .collect();
        if name == "useAppConfig" {
            let config = project
                .complete(package, "app.config")
                .or_else(|| project.complete(package, "app/app.config"))?;
            project.note_reader(config, name);
            return self.export(config, "default").map(|config| self.native(move |_, _| config));
        }
        files.into_iter().find_map(|(file, path)| {
            let export = if stem_of(path) == name
                && self.export_names(file).any(|export| export == "default")
            {
                "default"
            } else {
                name
            };
            let value = project
                .text(file)
                .is_ok_and(|text| text.contains(export))
                .then(|| self.export(file, export))??;
            project.note_reader(file, name);
            Some(value)
        })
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
                this.call(children, &[Value::Later])
            });
            let props = this.extended(
                props,
                &[("class", this.list([class, Value::Later])), (CHILDREN, children)],
            );
            this.node(tag, None, props)
        })
    }

    /// A key that stands for the call being evaluated.
    fn call_key(&self) -> &'a str {
        self.intern(&format!("%{}:{}", self.site.file.0, self.site.start))
    }
}

/// The names that Nuxt and its like give to a file under `components`.
fn component_names(path: &str) -> Vec<String> {
    let Some((_, below)) = path.rsplit_once("components/") else { return Vec::new() };
    let below = below.split('.').next().unwrap_or_default().trim_end_matches("/index");
    let mut names = vec![fold_name(below), fold_name(below.rsplit('/').next().unwrap_or_default())];
    names.dedup();
    names
}
