//! Components and other names that a framework or a page finds without an import.

use rustc_hash::FxHashMap;

use super::super::value::Value;
use super::super::{Evaluator, Scope};
use crate::ir::{Expr, FileId, Kind};
use crate::lower::Language;
use crate::project::stem_of;
use crate::text::{Dialect, fold_name, is_same_name};

impl<'a> Evaluator<'a> {
    /// The component that a tag names. Frameworks also find those that are not imported.
    pub(in crate::eval) fn component(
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
            |known: &str| is_same_name(known, name) && known.contains(char::is_uppercase);
        let registered =
            scope.find(crate::ir::DEFAULT).map(|(options, _)| self.member(options, "components"));
        let registered =
            registered.map(|components| self.fields(components).known).unwrap_or_default();
        let mut declared =
            registered.iter().map(|(field, _)| (field.name, field.value)).chain(scope.slots());
        (declared.find(|(known, _)| is_named(known)).map(|(_, component)| component))
            .or_else(|| self.vue_component(&folded, scope.file))
            .or_else(|| self.component_by_name(&folded, name, scope.file))
            .or_else(|| self.registered_component(name))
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
        let is_exact = |file: &&FileId| component_names(project.path(**file))[0] == folded;
        let has_exact = near.clone().any(|file| is_exact(&file));
        let found: Vec<_> = near
            .filter(|file| !has_exact || is_exact(file))
            .map(|file| Value::Module(*file))
            .collect();
        let own = files.contains(&from).then_some(Value::Module(from));
        if found.is_empty() { own } else { Some(self.either(found)) }
    }

    /// Nuxt imports what `composables` and `utils` export.
    pub(super) fn auto_import(&mut self, name: &'a str, from: FileId) -> Option<Value<'a>> {
        let project = self.world.project;
        let package = project.package_of(from);
        let is_nuxt = || {
            project.depends_on(from, "nuxt") || project.complete(package, "nuxt.config").is_some()
        };
        self.library.is_nuxt.entry(package).or_insert_with(is_nuxt).then_some(())?;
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

    /// What the app registers for all of its templates, as in `app.component('Price', Price)`.
    fn registered_component(&mut self, name: &str) -> Option<Value<'a>> {
        let registered = self.library.registered.unwrap_or_else(|| {
            let project = self.world.project;
            let is_registration = |expr: &Expr| {
                matches!(expr.called(), Some(("component", [Expr { kind: Kind::Text(_), .. }, _])))
            };
            let is_set_up = |(file, path): &(FileId, &str)| {
                matches!(project.language(*file), Language::Script(_))
                    && ["main", "plugin", "global", "components/index"]
                        .iter()
                        .any(|word| path.contains(word))
                    && project.text(*file).is_ok_and(|text| text.contains(".component("))
            };
            let mut found = Vec::new();
            for (file, _) in project.under("").filter(is_set_up) {
                let mut calls = self.find_exprs(file, &is_registration);
                while let Some((call, scope)) = calls.pop() {
                    if let Some((_, [Expr { kind: Kind::Text(name), .. }, component])) =
                        call.called()
                    {
                        found.push((
                            &*name.value,
                            self.lazy(move |this| this.eval(component, scope)),
                        ));
                    }
                }
            }
            self.library.registered.insert(self.slice(&found))
        });
        registered
            .iter()
            .find(|(known, _)| is_same_name(known, name))
            .map(|(_, component)| *component)
    }

    /// A variable of another plain script that is being explored: such scripts share one scope.
    pub(in crate::eval) fn shared_global(
        &mut self,
        name: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        let files = self.agenda.files().to_vec();
        files.into_iter().filter(|file| *file != from).find_map(|file| {
            let (value, scope) = self
                .globals_of(file)
                .into_iter()
                .find(|(known, _)| *known == name)
                .map(|(_, value)| value)
                .zip(self.module_scope(file))?;
            Some(match value {
                Some(value) => self.eval(value, scope),
                None => self.lookup(name, scope),
            })
        })
    }

    /// The names that `file` shares, if it is no module. Those set on `window` have their value.
    pub(in crate::eval) fn globals_of(&self, file: FileId) -> Vec<(&'a str, Option<&'a Expr>)> {
        let is_script = matches!(self.world.project.language(file), Language::Script(_));
        let module = self
            .world
            .module(file)
            .filter(|module| is_script && module.imports.is_empty() && module.exports.is_empty());
        let mut globals = Vec::new();
        for statement in module.iter().flat_map(|module| &module.body) {
            globals.extend(statement.names().into_iter().map(|name| (name, None)));
            if let Some(Expr { kind: Kind::Assign { target, value, .. }, .. }) = statement.expr()
                && let Kind::Member(owner, key) = &target.kind
                && owner.name() == Some("window")
            {
                globals.extend(key.text().map(|name| (name, Some(&**value))));
            }
        }
        globals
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
