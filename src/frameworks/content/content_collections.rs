//! The content-collections package, which builds a module from folders of documents.

use super::{collection, paths, schema, theme};
use crate::eval::{Consequence, Evaluator, Framework, Import, Value, World};
use crate::ir::{FileId, Literal};
use crate::project::{App, Conventions, Signs, join};
use crate::text::fold_name;

/// The module that it builds, and the name of its settings.
const MODULE: &str = "content-collections";

pub(crate) struct ContentCollections;

impl Conventions for ContentCollections {
    fn signs(&self) -> Signs {
        Signs { files: &[MODULE], ..Signs::NONE }
    }

    fn schema(&self, app: App, file: FileId) -> Option<FileId> {
        app.file(MODULE).filter(|_| paths::is_content(app.project.path(file)))
    }
}

impl Framework for ContentCollections {
    fn modules(&self) -> &'static [&'static str] {
        &[MODULE]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        entries(vm, vm.world.project.app_of(import.from), import.name.strip_prefix("all")?)
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        schema::check(world, world.project.app_of(literal.site.file).file(MODULE), literal, new)
    }
}

/// `allPosts`, by its `Posts`.
fn entries<'a>(vm: &mut Evaluator<'a>, app: App<'a>, plural: &str) -> Option<Value<'a>> {
    let definitions = vm.find_exprs(app.file(MODULE)?, &|expr| expr.field("directory").is_some());
    let definition = definitions.into_iter().find_map(|(expr, scope)| {
        let definition = vm.eval(expr, scope);
        let name = vm.member(definition, "name");
        let stem = fold_name(vm.known(name)?);
        fold_name(plural).starts_with(stem.trim_end_matches(['s', 'y'])).then_some(definition)
    })?;
    let [folder, transform] = ["directory", "transform"].map(|name| vm.path(definition, &[name]));
    let folder = join(app.folder, vm.known(folder)?)?;
    let mut entries = Vec::new();
    for entry in collection::entries(vm, &format!("{folder}/"), MODULE) {
        let (content, path) = (theme::body(vm, Some(entry.file)), vm.computed(entry.name, 0));
        let meta = vm.extended(Value::UNKNOWN, &[("path", path)]);
        let document = vm.extended(entry.data, &[("content", content), ("_meta", meta)]);
        entries.push(match transform {
            Value::Null => document,
            _ => vm.lazy(move |vm| vm.call(transform, &[document, Value::UNKNOWN])),
        });
    }
    Some(vm.list(entries))
}
