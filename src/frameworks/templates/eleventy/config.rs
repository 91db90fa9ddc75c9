//! What Eleventy's configuration says, without being run.

use super::super::Site;
use super::CONFIGS;
use crate::eval::{Evaluator, Value};
use crate::ir::{Expr, FileId, Pattern, Stmt};
use crate::lower::Language;
use crate::project::join;

/// Each from the site's folder, with its `/`.
pub(super) struct Folders {
    pub input: String,
    pub includes: String,
    pub layouts: String,
    pub data: String,
    pub output: String,
}

impl Folders {
    pub fn of(site: Site) -> Self {
        let folder = |base: &str, name: &str, default: &str| {
            let path = join(base, setting(site, name).unwrap_or(default)).unwrap_or_default();
            if path.is_empty() { path } else { path + "/" }
        };
        let input = folder("", "input", "");
        let includes = folder(&input, "includes", "_includes");
        let layouts =
            setting(site, "layouts").map_or(includes.clone(), |_| folder(&input, "layouts", ""));
        Self {
            data: folder(&input, "data", "_data"),
            output: folder("", "output", "_site"),
            input,
            includes,
            layouts,
        }
    }

    pub fn has_part(&self, path: &str) -> bool {
        path.starts_with(&self.includes) || path.starts_with(&self.layouts)
    }

    pub fn has_page(&self, path: &str) -> bool {
        path.starts_with(&self.input) && !self.has_part(path)
    }
}

fn config(site: Site) -> Option<FileId> {
    CONFIGS.iter().find_map(|name| site.file(name))
}

/// A setting that is a plain string: in the configuration, or on the command line in a script.
pub(super) fn setting<'p>(site: Site<'p>, name: &str) -> Option<&'p str> {
    let setter = format!("set{name}Directory");
    let mut found = None;
    let module = config(site).and_then(|file| site.project.module(file).ok());
    module.into_iter().for_each(|module| {
        // As in `input: SOURCE`.
        let named = |expr: &'p Expr| {
            let declared = module.body.iter().find_map(|statement| match statement {
                Stmt::Let(Pattern::Name(name), value) if expr.name() == Some(name) => Some(value),
                _ => None,
            });
            declared.unwrap_or(expr)
        };
        module.walk(&mut |expr| {
            let owner =
                if name.ends_with("Engine") { Some(expr) } else { expr.field("dir").map(named) };
            let value = match expr.called() {
                Some((method, [value])) if method.eq_ignore_ascii_case(&setter) => Some(value),
                _ => owner.and_then(|owner| owner.field(name)),
            };
            found = found.or(value.map(named).and_then(Expr::as_text).map(|text| &*text.value));
        });
    });
    let flag = || {
        let (_, rest) =
            site.text(site.file("package.json")?).split_once(&format!("eleventy --{name}"))?;
        rest.get(1..)?.split([' ', '"']).next()
    };
    found.or_else(flag)
}

pub(super) fn alias<'p>(site: Site<'p>, name: &str) -> Option<&'p str> {
    let mut found = None;
    site.project.module(config(site)?).ok()?.walk(&mut |expr| {
        if let Some(("addLayoutAlias", [short, long])) = expr.called()
            && short.as_text().is_some_and(|short| *short.value == *name)
        {
            found = long.as_text().map(|long| &*long.value);
        }
    });
    found
}

/// What the configuration, and the plugins in the project, add by one of `methods`, by name.
pub(super) fn registered<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    methods: &'static [&str],
) -> Value<'a> {
    vm.memo(&format!("eleventy {}:{}", methods[0], site.home), |vm| {
        let is_script = |file: &FileId| matches!(site.project.language(*file), Language::Script(_));
        let plugins = config(site).into_iter().flat_map(|config| site.project.imported_by(config)).copied();
        let adds = |expr: &Expr| matches!(expr.called(), Some((method, [_, _])) if methods.contains(&method));
        let mut fields = Vec::new();
        for file in plugins.chain(config(site)).filter(is_script) {
            for (call, scope) in vm.find_exprs(file, &adds) {
                if let Some((_, [name, value])) = call.called()
                    && let Some(name) = name.as_text()
                {
                    fields.push((&*name.value, vm.lazy(move |vm| vm.eval(value, scope))));
                }
            }
        }
        vm.object(&fields)
    })
}
