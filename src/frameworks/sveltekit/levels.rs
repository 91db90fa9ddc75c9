//! A route's layouts and its page, with what each of them loads.

use super::routes::shown;
use crate::eval::{Evaluator, Mount, Page, Value};
use crate::frameworks::routing::{self, DATA, Match, PARAMS};
use crate::ir::{CHILDREN, FileId};
use crate::project::{App, folder_of, folders_above, stem_of};

/// The context that holds what an action of the page gave.
const FORM: &str = "%form";

/// A page or a layout: the files `+page.*` or `+layout.*` of a folder.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub app: App<'a>,
    pub folder: &'a str,
    pub kind: &'static str,
}

/// The `page` of `$app/state`.
pub(super) fn page_state<'a>(vm: &mut Evaluator<'a>, from: FileId) -> Value<'a> {
    let url = vm.world.url.filter(|_| !vm.is_exploring());
    let routes = url.map(|url| shown(vm, vm.world.project.app_of(from), url)).unwrap_or_default();
    let mut states: Vec<_> =
        routes.iter().map(|route| [route.data, route.form, route.params]).collect();
    if states.is_empty() {
        states.push([DATA, FORM, PARAMS].map(|key| vm.inject(key, Value::UNKNOWN)));
    }
    let [data, form, params] = [0, 1, 2].map(|at| vm.either(states.iter().map(|state| state[at])));
    let url = routing::page_url(vm);
    vm.extended(Value::UNKNOWN, &[("data", data), ("form", form), ("params", params), ("url", url)])
}

/// A route with all that it loads.
pub(super) struct Loaded<'a> {
    /// Its layouts and its page, each with the data that it is given.
    components: Vec<(FileId, Value<'a>)>,
    data: Value<'a>,
    form: Value<'a>,
    params: Value<'a>,
}

impl<'a> Loaded<'a> {
    pub fn new(vm: &mut Evaluator<'a>, app: App<'a>, top: &str, found: &Match) -> Self {
        let page = Level { app, folder: folder_of(app.path(found.file)), kind: "+page" };
        let params = routing::params_of(vm, &found.fit.params);
        let (mut components, mut data) = (Vec::new(), Value::UNKNOWN);
        for level in page.with_layouts(top) {
            data = level.data(vm, data, params);
            components.extend(level.component().map(|component| (component, data)));
        }
        Self { components, data, form: page.form(vm), params }
    }

    pub fn page(&self, vm: &mut Evaluator<'a>) -> Page<'a> {
        let Self { form, params, .. } = *self;
        let view = routing::nest(vm, &self.components, params, move |vm, (file, data), outlet| {
            render(
                vm,
                file,
                &[("data", data), ("form", form), ("params", params), (CHILDREN, outlet)],
            )
        });
        let files: Vec<_> = self.components.iter().map(|(file, _)| *file).collect();
        Page { view, mount: Mount::App, files: vm.slice(&files) }
    }
}

fn render<'a>(vm: &mut Evaluator<'a>, file: FileId, props: &[(&'a str, Value<'a>)]) -> Value<'a> {
    if vm.world.project.path(file).ends_with(".svelte") {
        vm.node("", Some(Value::Module(file)), vm.extended(Value::UNKNOWN, props))
    } else {
        crate::frameworks::content::markdown_page(vm, file)
    }
}

impl<'a> Level<'a> {
    fn component(self) -> Option<FileId> {
        let mut own = self.app.files(&format!("{}{}", self.folder, self.kind));
        let is_component = |path| routing::has_extension(path, &["svelte", "md", "svx"]);
        own.find(|(_, path)| is_component(path)).map(|(file, _)| file)
    }

    fn script(self, side: &str) -> Option<FileId> {
        let name = format!("{}{}{side}", self.folder, self.kind);
        [".js", ".ts"].iter().find_map(|end| self.app.file(&format!("{name}{end}")))
    }

    /// The name after the `@` in `+page@(app).svelte`: the folder whose layout it goes into.
    fn reset(self) -> Option<&'a str> {
        Some(stem_of(self.app.path(self.component()?)).split_once('@')?.1)
    }

    /// The layouts around a page, the outermost first, and the page.
    fn with_layouts(self, top: &str) -> Vec<Self> {
        let (mut levels, mut sought) = (vec![self], self.reset());
        for folder in folders_above(self.folder).take_while(|folder| folder.len() >= top.len()) {
            let name = folder[top.len()..].trim_end_matches('/').rsplit('/').next();
            if sought.is_none() || sought == name {
                let layout = Self { folder, kind: "+layout", ..self };
                levels.push(layout);
                sought = layout.reset();
            }
        }
        levels.reverse();
        levels
    }

    /// What it loads, added to what the layouts around it loaded.
    fn data(self, vm: &Evaluator<'a>, above: Value<'a>, params: Value<'a>) -> Value<'a> {
        let own = vm.lazy(move |vm| {
            let mut data = Value::Null;
            for script in [".server", ""].into_iter().filter_map(|side| self.script(side)) {
                let Some(load) = vm.export(script, "load") else { continue };
                let (parent, fetch) = (vm.constant(above), vm.foreign("", "fetch", &[]));
                let event =
                    [("params", params), ("data", data), ("parent", parent), ("fetch", fetch)];
                data = vm.call(load, &[vm.extended(Value::UNKNOWN, &event)]);
            }
            data
        });
        vm.merged(&[above, own])
    }

    /// What any of a page's actions may give.
    fn form(self, vm: &Evaluator<'a>) -> Value<'a> {
        vm.lazy(move |vm| {
            let actions = self.script(".server").and_then(|script| vm.export(script, "actions"));
            let actions = vm.fields(actions.unwrap_or(Value::Null));
            let mut results = vec![Value::Null];
            results.extend(actions.others.iter().map(|_| Value::UNKNOWN));
            for (action, _) in actions.known {
                results.push(vm.call(action.value, &[Value::UNKNOWN]));
            }
            vm.either(results)
        })
    }

    /// Hands what it loads to its component, and to all that read the page's data.
    pub fn explore(self, vm: &mut Evaluator<'a>, file: FileId) {
        let above = vm.inject(DATA, Value::UNKNOWN);
        let (data, form) = (self.data(vm, above, Value::UNKNOWN), self.form(vm));
        let own = vm.list([self.data(vm, Value::Null, Value::UNKNOWN), form]);
        if vm.taint_inside(own, false) != 0 {
            vm.provide_everywhere(DATA, data);
            vm.provide_everywhere(FORM, form);
            vm.note_leak(file, own);
        }
        if let Some(component) = self.component() {
            render(vm, component, &[("data", data), ("form", form)]);
        }
    }
}
