//! What holds for Markdown documents whatever renders them, and their pages where nothing says.

use super::paths::{is_at, is_document, route};
use super::{anchors, mdsvex, theme};
use crate::eval::{Changed, Evaluator, Followers, Framework, Mount, Page, Value, World};
use crate::ir::{CHILDREN, FRONT_MATTER, FileId};
use crate::lower::markdown::DOUBTFUL;
use crate::project::{App, Conventions, Signs, stem_of};

pub(crate) struct Documents;

impl Conventions for Documents {
    fn signs(&self) -> Signs {
        Signs { extensions: &["md", "mdx", "markdown", "svx"], ..Signs::NONE }
    }
}

impl Framework for Documents {
    fn component<'a>(&self, vm: &mut Evaluator<'a>, tag: &'a str, _: FileId) -> Option<Value<'a>> {
        (tag == DOUBTFUL).then(|| {
            vm.native(|vm, arguments| {
                let content = vm.member(arguments.at(0), CHILDREN);
                let paragraph = vm.node("p", None, arguments.at(0));
                vm.either([paragraph, content, Value::Null])
            })
        })
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let is_own_document = |file: &FileId| {
            is_document(app.project.path(*file)) && app.project.package_of(*file) == app.folder
        };
        if pages.iter().flat_map(|page| page.files).any(is_own_document) {
            return;
        }
        for file in documents_at(app, url) {
            let view = markdown_page(vm, file);
            pages.push(Page { view, mount: Mount::App, files: vm.slice(&[file]) });
        }
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        if is_document(vm.world.project.path(file)) {
            markdown_page(vm, file);
        }
    }

    fn follow<'a>(&self, world: World<'a>, changed: &[Changed<'a>], into: &mut Followers<'a>) {
        anchors::follow(world, changed, into);
    }
}

/// The documents whose path ends in `url`, and lies least deep.
fn documents_at(app: App, url: &[String]) -> Vec<FileId> {
    let url = url.join("/");
    let url = route(&url);
    let depth = |(file, path): (FileId, &str)| {
        let route = is_document(path).then(|| route(path))?;
        let depth = route.len().checked_sub(url.len())?;
        // Every path ends in the empty URL, but only an index is the front page.
        let is_page = is_at(&route[depth..], &url) && (!url.is_empty() || stem_of(path) == "index");
        is_page.then_some((depth, file))
    };
    let found: Vec<_> = app.files("").filter_map(depth).collect();
    let least = found.iter().map(|(depth, _)| *depth).min();
    found.into_iter().filter(|(depth, _)| Some(*depth) == least).map(|(_, file)| file).collect()
}

/// A Markdown page, inside the layout that it names or else inside a theme that is not known.
pub(crate) fn markdown_page<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Value<'a> {
    let (content, data) = (theme::body(vm, Some(file)), theme::front_matter(vm, Some(file)));
    let named = vm.member(data, "layout");
    if let Some(layout) = mdsvex::layout(vm, file, named) {
        return vm.node("", Some(Value::Module(layout)), vm.extended(data, &[(CHILDREN, content)]));
    }
    if let Some(layout) = vm.known(named).and_then(|layout| vm.world.project.resolve(file, layout))
    {
        let props = [(CHILDREN, content), (FRONT_MATTER, data), ("content", data)];
        return vm.node("", Some(Value::Module(layout)), vm.extended(Value::State, &props));
    }
    if vm.is_exploring() {
        return content;
    }
    let title = theme::caption(vm, "h1", data, &["title"]);
    let around = theme::anywhere(vm, &[title, Value::State]);
    let page = theme::with_document(vm, around, content);
    vm.list([page, crate::frameworks::head::of_theme(vm, data)])
}
