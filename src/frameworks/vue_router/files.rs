//! The routes that Nuxt and the plug-ins for Vite make of a folder of pages.

use crate::eval::{Evaluator, Value};
use crate::frameworks::routing::{self, Count, FileRoute, Part, Segment};
use crate::ir::{CHILDREN, FileId};
use crate::project::App;

/// A page, with the pages that it is shown inside.
pub(crate) struct FilePage {
    pub route: FileRoute,
    /// The outermost first, and its own file last.
    pub chain: Vec<FileId>,
}

/// The pages in `top`, whose names `segment` reads.
pub(crate) fn file_pages(app: App, top: &str, segment: fn(&str) -> Segment) -> Vec<FilePage> {
    let named =
        |(file, path): (FileId, &str)| Some((name_of(&path[top.len()..])?.to_owned(), file));
    let files: Vec<_> = app.files(top).filter_map(named).collect();
    let find = |name: &str| files.iter().find(|(own, _)| own == name).map(|(_, file)| *file);
    let page = |(name, file): &(String, FileId)| {
        let parents = name.match_indices('/').filter_map(|(end, _)| find(&name[..end]));
        let names = name.split('/').filter(|name| *name != "index" && !routing::is_group(name));
        let route = FileRoute { file: *file, pattern: names.map(segment).collect() };
        FilePage { route, chain: parents.chain([*file]).collect() }
    };
    files.iter().filter(|(name, _)| find(&format!("{name}/index")).is_none()).map(page).collect()
}

fn name_of(path: &str) -> Option<&str> {
    routing::has_extension(path, &["vue", "tsx", "jsx"]).then_some(())?;
    let (name, _) = path.rsplit_once('.')?;
    let name =
        name.strip_suffix(".client").or_else(|| name.strip_suffix(".server")).unwrap_or(name);
    (!name.split('/').any(|name| name.starts_with('-'))).then_some(name)
}

/// A name with brackets, where a final `+` repeats the param.
pub(crate) fn segment(name: &str) -> Segment {
    let Some(repeated) = name.strip_suffix('+').filter(|name| name.ends_with(']')) else {
        return Segment::bracketed(name);
    };
    let segment = Segment::bracketed(repeated);
    let count = if segment.count == Count::Optional { Count::Any } else { Count::AtLeastOne };
    Segment { count, ..segment }
}

/// The table that a plug-in makes of `src/pages`.
pub(super) fn table<'a>(vm: &mut Evaluator<'a>, app: App<'a>) -> Value<'a> {
    let mut records = Vec::new();
    for page in file_pages(app, "src/pages/", segment) {
        let path: String = page.route.pattern.0.iter().map(spelled).collect();
        let path = vm.computed(&format!("/{path}"), 0);
        let own = |file| {
            [("component", Value::Module(file)), ("meta", Value::UNKNOWN), ("name", Value::UNKNOWN)]
        };
        let mut record = vm.extended(vm.object(&own(page.route.file)), &[("path", path)]);
        for parent in page.chain.iter().rev().skip(1) {
            record = vm.extended(vm.object(&own(*parent)), &[(CHILDREN, record)]);
        }
        records.push(record);
    }
    if records.is_empty() { Value::UNKNOWN } else { vm.list(records) }
}

/// In the router's own syntax, with a final `/`.
fn spelled(segment: &Segment) -> String {
    let end = match segment.count {
        Count::One => "()",
        Count::Optional => "?",
        Count::AtLeastOne => "+",
        Count::Any => "(.*)*",
    };
    let part = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Param { name, .. } => format!(":{name}{end}"),
    };
    segment.parts.iter().map(part).chain(["/".to_owned()]).collect()
}
