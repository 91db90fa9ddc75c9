//! The title and the `meta` elements that the app router makes of `metadata` and `generateMetadata`.

use crate::eval::{Evaluator, Replaces, Value};
use crate::frameworks::head;
use crate::ir::FileId;
use crate::project::folder_of;

/// A view that puts the metadata of `files` into the head. They are a page's layouts, and the page.
pub(super) fn view<'a>(vm: &Evaluator<'a>, files: &'a [FileId], props: Value<'a>) -> Value<'a> {
    let tags = vm.lazy(move |vm| {
        let all: Vec<_> = files.iter().map(|file| (*file, metadata_of(vm, *file, props))).collect();
        let merged = vm.merged(&all.iter().map(|(_, own)| *own).collect::<Vec<_>>());
        let (title, description) =
            (resolved_title(vm, &all, &["title"]), vm.member(merged, "description"));
        let mut tags = vec![head::title(vm, title), head::meta(vm, "description", description)];
        // A card takes what it lacks from Open Graph, and that from the page.
        let mut inherited = [title, description];
        for (prefix, group) in [("og", "openGraph"), ("twitter", "twitter")] {
            let has_title = !matches!(vm.path(merged, &[group, "title"]), Value::Null);
            let title =
                if has_title { resolved_title(vm, &all, &[group, "title"]) } else { inherited[0] };
            let description = vm.path(merged, &[group, "description"]);
            inherited = [title, vm.or_default(description, inherited[1])];
            for (name, text) in ["title", "description"].into_iter().zip(inherited) {
                tags.push(head::meta(vm, &format!("{prefix}:{name}"), text));
            }
        }
        vm.list(tags)
    });
    vm.in_head(tags, Replaces::All)
}

fn metadata_of<'a>(vm: &mut Evaluator<'a>, file: FileId, props: Value<'a>) -> Value<'a> {
    match vm.export(file, "generateMetadata") {
        Some(generate) => vm.call(generate, &[props, Value::UNKNOWN]),
        None => vm.export(file, "metadata").unwrap_or(Value::Null),
    }
}

/// The innermost title at `names`, in the template of the nearest folder above that has a title.
fn resolved_title<'a>(
    vm: &mut Evaluator<'a>,
    all: &[(FileId, Value<'a>)],
    names: &[&'a str],
) -> Value<'a> {
    let project = vm.world.project;
    let page_folder = all.last().map(|(page, _)| folder_of(project.path(*page)));
    let (mut title, mut template) = (Value::Null, Value::Null);
    for &(file, metadata) in all {
        let own = vm.path(metadata, names);
        title = vm.each(own, |vm, own| match own {
            Value::Null => title,
            Value::Object(_) => vm.get(own, "absolute").unwrap_or_else(|| {
                let default = vm.member(own, "default");
                vm.titled(template, default)
            }),
            _ => vm.titled(template, own),
        });
        if Some(folder_of(project.path(file))) != page_folder {
            template = vm.each(own, |vm, own| match own {
                Value::Null => template,
                Value::Text(_) | Value::Concat(_) => Value::Null,
                _ => vm.member(own, "template"),
            });
        }
    }
    title
}
