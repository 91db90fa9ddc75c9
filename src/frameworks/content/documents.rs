//! Markdown documents as pages.

use crate::eval::{Evaluator, Framework, Mount, Page, Value};
use crate::ir::{CHILDREN, FRONT_MATTER, FileId};
use crate::lower::Language;
use crate::lower::markdown::DOUBTFUL;
use crate::project::{App, Conventions, Signs, folder_of, folders_above, stem_of};

pub(crate) struct Documents;

impl Conventions for Documents {
    fn signs(&self) -> Signs {
        Signs { extensions: &["md", "mdx", "markdown"], ..Signs::NONE }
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
        let is_routed = pages.iter().any(|page| !page.files.is_empty());
        for file in documents_at(app, url) {
            let is_readme = stem_of(app.project.path(file)).eq_ignore_ascii_case("readme");
            if !(is_routed && is_readme) && pages.iter().all(|page| !page.files.contains(&file)) {
                let view = markdown_page(vm, file);
                pages.push(Page { view, mount: Mount::App, files: vm.slice(&[file]) });
            }
        }
        if pages.is_empty()
            && let Some(view) = crate::frameworks::site::generated_page(vm, app.folder)
        {
            pages.push(Page { view, mount: Mount::App, files: &[] });
        }
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        if let Language::Markdown { .. } = vm.world.project.language(file) {
            markdown_page(vm, file);
        }
    }
}

/// The nearest folder above `path` that has files in `settings`, or else the app's own.
pub(super) fn root_with<'p>(app: App<'p>, path: &'p str, settings: &str) -> Option<&'p str> {
    let has_settings =
        |folder: &&str| app.project.under(&format!("{folder}{settings}")).next().is_some();
    folders_above(path).find(has_settings).or(Some(app.folder))
}

/// The documents whose path ends in `url`, and lies least deep.
fn documents_at(app: App, url: &[String]) -> Vec<FileId> {
    let url = url.join("/");
    let url = url.trim_end_matches(".html");
    let url = url
        .strip_suffix("index")
        .filter(|rest| rest.is_empty() || rest.ends_with('/'))
        .unwrap_or(url)
        .trim_matches('/');
    let depth = |(file, path): (FileId, &str)| {
        let is_markdown = matches!(app.project.language(file), Language::Markdown { .. });
        let page = match stem_of(path) {
            _ if !is_markdown || app.project.is_about_the_code(file) => return None,
            "index" | "README" | "readme" => folder_of(path).trim_end_matches('/'),
            stem => &path[..folder_of(path).len() + stem.len()],
        };
        // Generators drop the date or the number that orders a document.
        let name = page.rsplit('/').next().unwrap_or_default();
        let undated =
            name.trim_start_matches(|char: char| char.is_ascii_digit() || "-.".contains(char));
        let short = format!("{}{undated}", folder_of(page));
        let base = page
            .strip_suffix(url)
            .or_else(|| short.strip_suffix(url))
            .filter(|base| url.is_empty() || base.is_empty() || base.ends_with('/'))?;
        Some((base.split_terminator('/').count(), file))
    };
    let found: Vec<_> = app.files("").filter_map(depth).collect();
    let least = found.iter().map(|(depth, _)| *depth).min();
    found.into_iter().filter(|(depth, _)| Some(*depth) == least).map(|(_, file)| file).collect()
}

/// A Markdown page, inside the layout that it names or else inside its generator's theme.
pub(crate) fn markdown_page<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Value<'a> {
    let content = vm.node("", Some(Value::Module(file)), Value::Null);
    let front_matter = vm.member(Value::Module(file), FRONT_MATTER);
    let props = vm.object(&[(CHILDREN, content), (FRONT_MATTER, front_matter)]);
    let layout = vm.member(front_matter, "layout");
    if let Some(layout) = vm.known(layout).and_then(|layout| vm.world.project.resolve(file, layout))
    {
        return vm.node("", Some(Value::Module(layout)), props);
    }
    if vm.is_exploring() {
        return content;
    }
    let settings = vm.lazy(move |vm| crate::frameworks::site::site_settings(vm, file));
    let titles = vm.map_values(front_matter, |vm, value| {
        if let Value::Text(_) = vm.force(value) { value } else { Value::Null }
    });
    let props = vm.object(&[(CHILDREN, content), (FRONT_MATTER, titles), ("settings", settings)]);
    let theme = vm.node("", Some(Value::UNKNOWN), props);
    vm.list([theme, crate::frameworks::head::of_theme(vm, front_matter)])
}
