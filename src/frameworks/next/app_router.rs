//! A page of the app router, inside its layouts and beside their slots.

use super::routes::{Routes, order};
use crate::eval::{Evaluator, Mount, Page, Value};
use crate::frameworks::routing::{self, FileRoute, Match, Path};
use crate::ir::{CHILDREN, FileId};
use crate::project::folders_above;

struct Builder<'b, 'a> {
    routes: &'b Routes<'a>,
    paths: &'b [Path],
    params: Value<'a>,
    files: Vec<FileId>,
}

pub(super) fn page<'a>(
    vm: &mut Evaluator<'a>,
    routes: &Routes<'a>,
    found: &Match,
    paths: &[Path],
) -> Page<'a> {
    let params = routing::params_of(vm, &found.fit.params);
    let mut builder = Builder { routes, paths, params, files: Vec::new() };
    // Where only a slot has a page, the layout's children are its default.
    let view = match routes.app.path(found.file).split_once("/@") {
        Some((owner, _)) => {
            let folder = format!("{owner}/");
            let default = routes.file(&folder, "default");
            let default =
                default.map_or(Value::UNKNOWN, |file| builder.render(vm, file, Value::Null));
            builder.wrapped(vm, default, &folder, routes.app_folder)
        }
        None => builder.view(vm, found.file, routes.app_folder),
    };
    // The builder goes outward from the page, and meets the files of slots on its way.
    let own = builder.files.iter().rev().filter(|file| !routes.app.path(**file).contains("/@"));
    let own = vm.slice(&own.copied().collect::<Vec<_>>());
    let head = super::metadata::view(vm, own, vm.extended(Value::UNKNOWN, &[("params", params)]));
    Page { view: vm.list([view, head]), mount: Mount::App, files: vm.slice(&builder.files) }
}

impl<'a> Builder<'_, 'a> {
    /// `page` inside the layouts from `top` down.
    fn view(&mut self, vm: &mut Evaluator<'a>, page: FileId, top: &str) -> Value<'a> {
        let content = self.render(vm, page, Value::Null);
        self.wrapped(vm, content, self.routes.app.path(page), top)
    }

    fn wrapped(
        &mut self,
        vm: &mut Evaluator<'a>,
        mut content: Value<'a>,
        path: &str,
        top: &str,
    ) -> Value<'a> {
        for folder in folders_above(path).take_while(|folder| folder.len() >= top.len()) {
            if let Some(template) = self.routes.file(folder, "template") {
                content = self.render(vm, template, vm.object(&[(CHILDREN, content)]));
            }
            if let Some(layout) = self.routes.file(folder, "layout") {
                let mut props = self.slots(vm, folder);
                props.push((CHILDREN, content));
                content = self.render(vm, layout, vm.object(&props));
            }
        }
        content
    }

    /// What each `@name` in `folder` gives to the layout there.
    fn slots(&mut self, vm: &mut Evaluator<'a>, folder: &str) -> Vec<(&'a str, Value<'a>)> {
        let files = self.routes.app.files(&format!("{folder}@"));
        let mut names: Vec<_> = files
            .filter_map(|(_, path)| Some(path[folder.len() + 1..].split_once('/')?.0))
            .collect();
        names.dedup();
        names.into_iter().map(|name| (name, self.slot(vm, &format!("{folder}@{name}/")))).collect()
    }

    fn slot(&mut self, vm: &mut Evaluator<'a>, folder: &str) -> Value<'a> {
        let Self { routes, paths, .. } = *self;
        let own = |all: &[FileRoute]| -> Vec<_> {
            let is_own = |route: &&FileRoute| {
                let below = routes.app.path(route.file).strip_prefix(folder);
                below.is_some_and(|below| !below.split('/').any(|name| name.starts_with('@')))
            };
            all.iter().filter(is_own).cloned().collect()
        };
        let files = |routes: &[FileRoute]| -> Vec<_> {
            routing::shown(routes, paths, order).iter().map(|found| found.file).collect()
        };
        let pages = own(&routes.in_slots);
        let mut shown = files(&pages);
        if shown.is_empty() {
            // After a link was followed, a slot keeps the page that it had.
            shown.extend(routes.file(folder, "default"));
            shown.extend(pages.iter().map(|route| route.file));
        }
        shown.extend(files(&own(&routes.interceptors)));
        let views: Vec<_> = shown.into_iter().map(|page| self.view(vm, page, folder)).collect();
        vm.either(views)
    }

    fn render(&mut self, vm: &mut Evaluator<'a>, file: FileId, props: Value<'a>) -> Value<'a> {
        self.files.push(file);
        let props = vm.merged(&[Value::UNKNOWN, vm.object(&[("params", self.params)]), props]);
        routing::nest(vm, &[file], self.params, move |vm, file, _| super::render(vm, file, props))
    }
}
