//! Flask, and the other Python servers that render Jinja from a folder of templates.

use super::routes::{self, Routes};
use super::runtime::Call;
use super::{Renderer, Site, data, filters};
use crate::eval::{Evaluator, Value};
use crate::ir::FileId;
use crate::project::{Project, folders_above};
use crate::text::Syntax;

const SIGNS: [&str; 7] =
    ["requirements.txt", "pyproject.toml", "Pipfile", "setup.py", "app.py", "main.py", "wsgi.py"];

pub(super) struct Flask;

impl Renderer for Flask {
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str> {
        let above = routes::above(path, "templates/").filter(|_| !path.ends_with(".hbs"))?;
        folders_above(above)
            .find(|folder| SIGNS.iter().any(|name| project.has(&format!("{folder}{name}"))))
    }

    fn syntax(&self, site: Site, file: FileId) -> Option<Syntax> {
        // An app for Django may be a package of its own, with no `manage.py`.
        let is_django = site.text(file).contains("{% load ");
        data::is_html(site.path(file)).then_some(if is_django {
            Syntax::Django
        } else {
            Syntax::Jinja
        })
    }

    fn find(&self, site: Site, _kind: &str, name: &str, _from: FileId) -> Vec<FileId> {
        routes::in_any(site, "templates/", name.trim_start_matches("./"))
    }

    fn route<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let sources = site.project.unlisted(site.home, "py");
        let mut found = Routes::default();
        for (_, code) in &sources {
            found.prefixes.extend(routes::strings_after(code, "prefix"));
            for (at, _) in code.match_indices('@') {
                let Some((decorator, arguments)) = code[at..].split_once('(') else { continue };
                if let Some(path) = routes::leading_string(arguments)
                    && [".route", ".get"].iter().any(|method| decorator.ends_with(method))
                {
                    found.paths.push((
                        path,
                        routes::file_names(routes::python_block(&code[at..]), ".html"),
                    ));
                }
            }
        }
        found.templates(site, url)
    }

    fn helper<'a>(&self, vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
        let given: Vec<_> =
            vm.fields(call.named).known.iter().map(|(field, _)| field.value).collect();
        (call.name == "url_for").then(|| filters::derived(vm, &given))
    }
}
