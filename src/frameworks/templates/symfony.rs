//! Symfony.

use super::routes::{self, Routes};
use super::{Renderer, Site};
use crate::eval::Evaluator;
use crate::ir::FileId;
use crate::project::Project;

pub(super) struct Symfony;

impl Renderer for Symfony {
    fn home<'p>(&self, _project: &'p Project, path: &'p str) -> Option<&'p str> {
        routes::above(path, "templates/").filter(|_| path.ends_with(".twig"))
    }

    fn find(&self, site: Site, _kind: &str, name: &str, _from: FileId) -> Vec<FileId> {
        site.file(&format!("templates/{name}")).into_iter().collect()
    }

    fn route<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let sources = site.project.unlisted(&format!("{}src/", site.home), "php");
        let mut found = Routes::default();
        let settings = site.files("config/routes").map(|(file, _)| site.text(file));
        found.prefixes.extend(settings.flat_map(str::lines).filter_map(|line| {
            Some(line.trim().strip_prefix("prefix:")?.trim().trim_matches(['"', '\'']))
        }));
        for (_, code) in &sources {
            for (at, mark) in code.match_indices("Route(") {
                let rest = &code[at + mark.len()..];
                let Some(path) = routes::strings(rest).next() else { continue };
                // Its action runs from the next `function` to the one after.
                let mut parts = rest.split(" function ");
                if parts.next().is_some_and(|before| before.contains("class ")) {
                    found.prefixes.push(path);
                } else {
                    found.paths.push((
                        path,
                        routes::file_names(parts.next().unwrap_or_default(), ".twig"),
                    ));
                }
            }
        }
        found.templates(site, url)
    }
}
