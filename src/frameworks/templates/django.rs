//! Django.

use super::routes::{self, Routes};
use super::runtime::Call;
use super::{Renderer, Site, data, filters};
use crate::eval::{Evaluator, Value};
use crate::ir::FileId;
use crate::project::{Project, folder_of, folders_above};
use crate::text::Syntax;

pub(super) struct Django;

impl Renderer for Django {
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str> {
        let above = routes::above(path, "templates/").or_else(|| routes::above(path, "jinja2/"))?;
        folders_above(above).find(|folder| project.has(&format!("{folder}manage.py")))
    }

    fn syntax(&self, site: Site, file: FileId) -> Option<Syntax> {
        let path = site.path(file);
        // Flask projects have a `manage.py` too.
        let is_jinja = routes::above(path, "jinja2/").is_some()
            || site
                .project
                .read(&format!("{}manage.py", site.home))
                .to_lowercase()
                .contains("flask");
        data::is_html(path).then_some(if is_jinja { Syntax::Jinja } else { Syntax::Django })
    }

    fn find(&self, site: Site, kind: &str, name: &str, from: FileId) -> Vec<FileId> {
        if name.starts_with('.') {
            return site
                .file(&format!("{}{name}", folder_of(site.path(from))))
                .into_iter()
                .collect();
        }
        // A template that extends its own name means the one that it overrides.
        let mut found =
            [routes::in_any(site, "templates/", name), routes::in_any(site, "jinja2/", name)]
                .concat();
        found.retain(|file| *file != from || kind != "layout");
        found
    }

    fn route<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let sources = site.project.unlisted(site.home, "py");
        let mut found = Routes::default();
        for (path, code) in &sources {
            found.prefixes.extend(code.contains("i18n_patterns").then_some("<language>"));
            for call in code.split("path(").skip(1) {
                let Some(pattern) = routes::leading_string(call) else { continue };
                let view = call
                    .split_once(pattern)
                    .and_then(|(_, rest)| rest.split_once(','))
                    .map_or("", |(_, view)| view.trim_start());
                if view.starts_with("include(") || view.contains(".urls") {
                    found.prefixes.push(pattern);
                } else {
                    found.paths.push((pattern, templates_of(&sources, folder_of(path), view)));
                }
            }
        }
        found.templates(site, url).or_else(|| super::flask::Flask.route(vm, site, url))
    }

    fn helper<'a>(&self, vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
        let gives_text = matches!(
            call.name,
            "%tag:url" | "%tag:static" | "%tag:now" | "%tag:cycle" | "%tag:widthratio"
        );
        gives_text.then(|| filters::derived(vm, call.values.0))
    }
}

/// The templates that a route names itself, or that its view does.
fn templates_of(sources: &[(String, String)], folder: &str, view: &str) -> Vec<String> {
    let own = routes::file_names(view, ".html");
    let path = view.split([',', '(', ')']).next().unwrap_or_default();
    let name = path.trim().trim_end_matches(".as_view").rsplit('.').next().unwrap_or_default();
    let heads = [format!("def {name}("), format!("class {name}(")];
    let named_below = |folder: &str| -> Vec<_> {
        let near = sources.iter().filter(|(path, _)| path.starts_with(folder));
        let blocks = near.flat_map(|(_, code)| {
            heads
                .iter()
                .filter_map(move |head| Some(routes::python_block(&code[code.find(head)?..])))
        });
        blocks.flat_map(|block| routes::file_names(block, ".html")).collect()
    };
    [own, named_below(folder), named_below("")]
        .into_iter()
        .find(|names| !names.is_empty())
        .unwrap_or_default()
}
