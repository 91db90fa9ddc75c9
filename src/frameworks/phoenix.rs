//! Phoenix: function components, their slots, and the assigns that a template gets.

use crate::eval::{Consequence, Evaluator, Framework, Scope, Value, World};
use crate::ir::{CHILDREN, FileId, Literal, Site};
use crate::lower::Language;
use crate::project::{App, Conventions, Signs, folder_of};
use crate::text::Form;

pub(super) struct Phoenix;

impl Conventions for Phoenix {
    fn signs(&self) -> Signs {
        Signs { extensions: &["ex", "heex", "eex", "leex"], ..Signs::NONE }
    }

    fn readers(&self, app: App, file: FileId) -> Vec<FileId> {
        let path = app.project.path(file);
        if !path.ends_with(".ex") {
            return Vec::new();
        }
        let beside = app.project.under(folder_of(path)).map(|(other, _)| other);
        beside.filter(|other| module_of(app, *other) == Some(file)).collect()
    }
}

impl Framework for Phoenix {
    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        Some(match name {
            "%with_assigns" => vm.native(move |vm, arguments| {
                let module = module_of(vm.world.project.app_of(scope.file), scope.file);
                match module.and_then(|module| vm.export(module, "%assigns")) {
                    Some(assigns) => {
                        let assigns = vm.reactive(assigns);
                        vm.merged(&[arguments.at(0), assigns])
                    }
                    None => arguments.at(0),
                }
            }),
            "%render_slot" => vm.native(|vm, arguments| render_slot(vm, arguments.at(0))),
            _ => return None,
        })
    }

    /// Elixir's own code is not read, so an equal string in a pattern or a comparison may need this one.
    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        _: &str,
    ) -> Vec<Consequence<'a>> {
        let (project, Site { file, start, .. }) = (world.project, literal.site);
        let is_code =
            project.language(file) == Language::Elixir && matches!(literal.form, Form::String(..));
        let (text, quoted) =
            (project.text(file).unwrap_or_default(), format!("\"{}\"", literal.value));
        let mut others =
            text.match_indices(&quoted).map(|(at, _)| at + 1).filter(|at| *at != start as usize);
        let is_pattern = |at: &usize| {
            let line = text[..*at].rsplit('\n').next().unwrap_or_default().trim_start();
            let after = text[at + quoted.len() - 1..].trim_start();
            line.starts_with("def")
                || line.contains("==")
                || line.contains("!=")
                || line.contains(" in ")
                || after.starts_with(['-', '=', '!'])
        };
        let other = others.find(is_pattern).filter(|_| is_code).map(|at| Site::new(file, at..at));
        other
            .map(|site| Consequence::Breaks("Elixir code may match on it".to_owned(), site))
            .into_iter()
            .collect()
    }

    /// Any module may define it, as a function or as a template of that name.
    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        let project = vm.world.project;
        let extension = project.path(from).rsplit('.').next()?;
        self.signs().extensions.contains(&extension).then_some(())?;
        let template = format!("/{tag}.html.heex");
        let templates = project.under("").filter(|(_, path)| path.ends_with(&template));
        let files = project.mentioning(&format!("def {tag}(")).into_iter();
        let found: Vec<_> = files
            .chain(templates.map(|(file, _)| file))
            .filter_map(|file| vm.export(file, tag).or_else(|| vm.export(file, "default")))
            .collect();
        (!found.is_empty()).then(|| vm.either(found))
    }
}

/// The live view or controller whose assigns a template shows.
fn module_of(App { project, .. }: App, template: FileId) -> Option<FileId> {
    let path = project.path(template);
    let live = project.find(&format!("{}.ex", path.strip_suffix(".html.heex")?));
    live.or_else(|| {
        project.find(&format!("{}_controller.ex", folder_of(path).strip_suffix("_html/")?))
    })
}

/// Phoenix's slots are lists of entries, each with its content.
fn render_slot<'a>(vm: &mut Evaluator<'a>, slot: Value<'a>) -> Value<'a> {
    vm.each(slot, |vm, slot| match slot {
        Value::Object(_) => vm.member(slot, CHILDREN),
        Value::List(_) => vm.map(slot, vm.native(|vm, arguments| render_slot(vm, arguments.at(0)))),
        _ => slot,
    })
}
