//! Laravel.

use super::routes::{self, Routes};
use super::runtime::Call;
use super::{Renderer, Site, filters};
use crate::eval::{Evaluator, Value};
use crate::ir::FileId;
use crate::project::Project;

const VIEWS: &str = "resources/views/";

pub(super) struct Laravel;

impl Renderer for Laravel {
    fn home<'p>(&self, _project: &'p Project, path: &'p str) -> Option<&'p str> {
        routes::above(path, VIEWS).filter(|_| path.ends_with(".blade.php"))
    }

    fn is_page(&self, site: Site, file: FileId) -> bool {
        let view = site.path(file).strip_prefix(VIEWS).unwrap_or_default();
        !view.starts_with("components/") && !view.starts_with("layouts/")
    }

    fn find(&self, site: Site, kind: &str, name: &str, _from: FileId) -> Vec<FileId> {
        let path = name.replace("::", "/").replace('.', "/");
        let view = |path: &str| site.file(&format!("{VIEWS}{path}.blade.php"));
        if kind != "component" {
            return view(&path).into_iter().collect();
        }
        // A component's class names its view, as `AppLayout` does `layouts.app`.
        let capitalized = |name: &str| crate::text::camel_case(&format!("-{name}"));
        let class = path.split('/').map(capitalized).collect::<Vec<_>>().join("/");
        let code = site.project.read(&format!("{}app/View/Components/{class}.php", site.home));
        let named =
            routes::strings_after(&code, "view(").find_map(|name| view(&name.replace('.', "/")));
        let last = path.rsplit('/').next().unwrap_or_default();
        let usual = ["", "/index", &format!("/{last}")]
            .into_iter()
            .find_map(|end| view(&format!("components/{path}{end}")));
        named
            .or(usual)
            .or_else(|| view(&path).filter(|_| name.contains("::")))
            .into_iter()
            .collect()
    }

    fn route<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        let [tables, classes] = ["routes/", "app/"]
            .map(|folder| site.project.unlisted(&format!("{}{folder}", site.home), "php"));
        let views = |code: &str| -> Vec<_> {
            routes::strings_after(code, "view(").map(str::to_owned).collect()
        };
        let mut found = Routes::default();
        for (_, code) in &tables {
            found.prefixes.extend(
                ["prefix(", "prefix'"].iter().flat_map(|mark| routes::strings_after(code, mark)),
            );
            for (method, rest) in code.split("Route::").filter_map(|call| call.split_once('(')) {
                let mut strings = routes::strings(rest);
                let (Some(path), second) = (strings.next(), strings.next().unwrap_or_default())
                else {
                    continue;
                };
                let names = match method {
                    "view" => vec![second.to_owned()],
                    "get" | "any" if rest.contains("view(") => views(rest),
                    "get" | "any" => action(&classes, rest, second).map(views).unwrap_or_default(),
                    _ => continue,
                };
                found.paths.push((path, names));
            }
        }
        found.templates(site, url)
    }

    fn helper<'a>(&self, vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
        match call.name.strip_prefix("%php:")? {
            "isset" => Some(Value::from_truth(
                vm.equal(call.at(0), Value::Null).map(|is_missing| !is_missing),
            )),
            "e" => Some(super::runtime::escaped(vm, call.at(0))),
            "count" => Some(vm.member(call.at(0), "length")),
            "route" | "url" | "asset" | "strtoupper" | "strtolower" | "ucfirst"
            | "number_format" => Some(filters::derived(vm, call.values.0)),
            _ => None,
        }
    }
}

/// The code of the method that a route names, as `[Orders::class, 'index']` or `'Orders@index'`.
fn action<'s>(classes: &'s [(String, String)], route: &str, name: &str) -> Option<&'s str> {
    let (class, method) =
        name.split_once('@').or_else(|| Some((route.split_once("::class")?.0, name)))?;
    let class = class.rsplit(|char: char| !char.is_alphanumeric()).next()?;
    let mut named = classes.iter().filter(|(path, _)| path.ends_with(&format!("/{class}.php")));
    let (_, code) = named.next().filter(|_| named.next().is_none())?;
    code.split_once(&format!("function {method}("))?.1.split(" function ").next()
}
