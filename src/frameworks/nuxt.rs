//! Nuxt: the names and components that need no import.

use super::router::{OUTLET, PAGE, link, router_export};
use crate::eval::{Evaluator, Framework, Scope, Value};
use crate::ir::{CHILDREN, FileId};
use crate::project::{Conventions, Signs, stem_of};
use crate::text::fold_name;

pub(super) struct Nuxt;

impl Conventions for Nuxt {
    fn signs(&self) -> Signs {
        Signs { packages: &["nuxt"], files: &["nuxt.config"], extensions: &["vue"], ..Signs::NONE }
    }
}

impl Framework for Nuxt {
    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        Some(match name {
            "useState" => vm.native(|vm, arguments| {
                let initial = vm.call(arguments.at(1), &[]);
                vm.state_ref(initial)
            }),
            "useAsyncData" | "useLazyAsyncData" => vm.native(super::queries::query),
            "defineNuxtComponent" | "defineAppConfig" => vm.identity(),
            "useHead" | "useSeoMeta" => vm.constant(Value::Null),
            _ => return auto_import(vm, name, scope.file),
        })
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        Some(match &*fold_name(tag) {
            "clientonly" => vm.transparent(),
            "routerlink" | "nuxtlink" | "nuxtlinklocale" => link(vm),
            "contentrenderer" => vm.native(|vm, arguments| {
                let body = vm.path(arguments.at(0), &["value", "body"]);
                let content = vm.node("", Some(body), Value::Null);
                vm.node("", Some(Value::UNKNOWN), vm.object(&[(CHILDREN, content)]))
            }),
            "nuxtimg" => vm.element_like("img"),
            "nuxtpage" | "nuxt" => vm.native(|vm, _| vm.provided(OUTLET).unwrap_or(Value::UNKNOWN)),
            "nuxtlayout" => vm.native(move |vm, arguments| nuxt_layout(vm, from, arguments.at(0))),
            "routerview" => router_export(vm, from, "vue-router", "RouterView")?,
            "i18nt" | "i18n" => super::i18n::i18n_export(vm, from, "vue-i18n", "I18nT")?,
            _ => return None,
        })
    }
}

fn nuxt_layout<'a>(vm: &mut Evaluator<'a>, from: FileId, props: Value<'a>) -> Value<'a> {
    let project = vm.world.project;
    let mut name = vm.get(props, "name").and_then(|name| vm.known(name));
    if let Some(Value::Module(page)) = vm.provided(PAGE) {
        name = name.or(project.layout_of(page));
    }
    let file = format!("layouts/{}.vue", name.unwrap_or("default"));
    match crate::project::folders_above(project.path(from))
        .find_map(|folder| project.complete(folder, &file))
    {
        Some(layout) => vm.node("", Some(Value::Module(layout)), props),
        None => vm.member(props, CHILDREN),
    }
}

/// Nuxt imports what `composables` and `utils` export.
pub(super) fn auto_import<'a>(
    vm: &mut Evaluator<'a>,
    name: &'a str,
    from: FileId,
) -> Option<Value<'a>> {
    let project = vm.world.project;
    let package = project.package_of(from);
    let is_nuxt =
        || project.depends_on(from, "nuxt") || project.complete(package, "nuxt.config").is_some();
    is_nuxt().then_some(())?;
    let folders =
        ["composables/", "utils/", "stores/", "app/composables/", "app/utils/", "app/stores/"];
    let files: Vec<_> =
        folders.iter().flat_map(|folder| project.under(&format!("{package}{folder}"))).collect();
    if name == "useAppConfig" {
        let config = project
            .complete(package, "app.config")
            .or_else(|| project.complete(package, "app/app.config"))?;
        project.note_reader(config, name);
        return vm.export(config, "default").map(|config| vm.native(move |_, _| config));
    }
    files.into_iter().find_map(|(file, path)| {
        let export =
            if stem_of(path) == name && vm.export_names(file).any(|export| export == "default") {
                "default"
            } else {
                name
            };
        let value = project
            .text(file)
            .is_ok_and(|text| text.contains(export))
            .then(|| vm.export(file, export))??;
        project.note_reader(file, name);
        Some(value)
    })
}
