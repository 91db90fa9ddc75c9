//! Rails.

use super::routes::{self, Routes};
use super::{Renderer, Site, runtime};
use crate::eval::{Evaluator, Value};
use crate::ir::FileId;
use crate::lower::template::{CONTENT, SCOPE, SECTIONS, TEXT};
use crate::project::{Project, folder_of, stem_of};

const VIEWS: &str = "app/views/";

pub(super) struct Rails;

impl Renderer for Rails {
    fn home<'p>(&self, _project: &'p Project, path: &'p str) -> Option<&'p str> {
        routes::above(path, VIEWS).filter(|_| path.ends_with(".erb"))
    }

    fn is_page(&self, site: Site, file: FileId) -> bool {
        let view = site.path(file).strip_prefix(VIEWS).unwrap_or_default();
        !view.starts_with("layouts/") && !stem_of(view).starts_with('_')
    }

    fn find(&self, site: Site, kind: &str, name: &str, from: FileId) -> Vec<FileId> {
        let (folder, name) =
            name.trim_start_matches('/').split_at(folder_of(name.trim_start_matches('/')).len());
        let view = |folder: &str, mark: &str| {
            [".html.erb", ".erb", ""]
                .iter()
                .find_map(|end| site.file(&format!("{VIEWS}{folder}{mark}{name}{end}")))
        };
        let own = folder_of(site.path(from).strip_prefix(VIEWS).unwrap_or_default());
        let found = match (kind, folder) {
            ("page", _) => view(folder, ""),
            (_, "") => view(own, "_").or_else(|| view("application/", "_")),
            _ => view(folder, "_").or_else(|| view(folder, "")),
        };
        found.into_iter().collect()
    }

    fn route<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let code = site.project.read(&format!("{}config/routes.rb", site.home));
        let mut paths: Vec<(String, String)> = Vec::new();
        let mut prefixes = Vec::new();
        for (method, rest) in code.lines().filter_map(|line| line.trim().split_once([' ', '('])) {
            let name = rest
                .trim_start_matches([':', '"', '\''])
                .split([',', ' ', '"', '\'', ')'])
                .next()
                .unwrap_or_default();
            let target = routes::strings(rest)
                .find(|text| text.contains('#'))
                .map(|target| target.replace('#', "/"));
            match method {
                "root" => paths.push((String::new(), target.unwrap_or_default())),
                "get" | "match" => {
                    paths.push((name.to_owned(), target.unwrap_or_else(|| name.to_owned())))
                }
                "resources" => {
                    let actions =
                        [("", "index"), ("/new", "new"), ("/:id", "show"), ("/:id/edit", "edit")];
                    paths.extend(actions.map(|(path, action)| {
                        (format!("{name}{path}"), format!("{name}/{action}"))
                    }));
                }
                "namespace" | "scope" => prefixes.push(name),
                _ => {}
            }
        }
        // A namespace is a folder of the views too.
        let named = |view: &str| {
            prefixes
                .iter()
                .map(|prefix| format!("{prefix}/{view}"))
                .chain([view.to_owned()])
                .collect()
        };
        let paths = paths.iter().map(|(path, view)| (&**path, named(view))).collect();
        Routes { paths, prefixes: prefixes.clone() }.templates(site, url)
    }

    fn variables<'a>(&self, vm: &mut Evaluator<'a>, _site: Site<'a>) -> Value<'a> {
        vm.extended(Value::UNKNOWN, &[(SECTIONS, Value::Null)])
    }

    fn page<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
        let variables = self.variables(vm, site);
        let rendered = runtime::render(vm, file, variables, Value::Null);
        let (content, scope) = (vm.member(rendered, TEXT), vm.member(rendered, SCOPE));
        let marked = runtime::safe(vm, content);
        let scope = vm.extended(scope, &[(CONTENT, marked)]);
        let pages: Vec<_> = layouts(vm, site, file)
            .into_iter()
            .map(|layout| runtime::text_of(vm, layout, scope))
            .collect();
        if pages.is_empty() { content } else { vm.either(pages) }
    }
}

/// The layout of the view's controller or else the app's, and any that a controller asks for.
fn layouts<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, view: FileId) -> Vec<FileId> {
    let asked = vm.memo(&format!("rails layouts:{}", site.home), |vm| {
        let controllers = site.project.unlisted(&format!("{}app/controllers/", site.home), "rb");
        let names = controllers.iter().flat_map(|(_, code)| routes::strings_after(code, "layout"));
        let names: Vec<_> = names.map(|name| vm.computed(name, 0)).collect();
        vm.list(names)
    });
    let layout = |name: &str| site.file(&format!("{VIEWS}layouts/{name}.html.erb"));
    let controller =
        folder_of(site.path(view).strip_prefix(VIEWS).unwrap_or_default()).trim_end_matches('/');
    let usual = layout(controller).or_else(|| layout("application"));
    let asked = vm.items(asked).iter().filter_map(|name| layout(vm.known(name.value)?));
    usual.into_iter().chain(asked).collect()
}
