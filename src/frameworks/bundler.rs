//! Pages that no framework routes: files of HTML, and the apps that their scripts mount.

use super::routing::Settings;
use crate::eval::{Evaluator, Framework, Marks, Mount, Page, Value, WILD};
use crate::ir::{Expr, FileId, Kind};
use crate::lower::Language;
use crate::project::{App, Conventions, Role, Signs, folder_of, stem_of};
use crate::text::Dialect;

pub(super) struct Bundler;

impl Conventions for Bundler {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }

    fn role(&self, app: App, file: FileId) -> Option<Role> {
        is_html(app, file).then_some(Role::Page)
    }

    /// What projects set up by habit, in settings that may not be readable.
    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[
            ("@/", &["src", "app", ""]),
            ("~/", &["src", "app", ""]),
            ("#/", &["src"]),
            ("src/", &["src"]),
        ]
    }
}

impl Framework for Bundler {
    fn marks(&self) -> Marks {
        Marks::mount(&["root", "app"])
    }

    fn pages<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        app: App<'a>,
        url: &'a [String],
        pages: &mut Vec<Page<'a>>,
    ) {
        let is_own = |file: &FileId| app.project.package_of(*file) == app.folder;
        let routed: Vec<_> =
            pages.iter().flat_map(|page| page.files).copied().filter(is_own).collect();
        let mut documents = documents_at(app, url);
        documents.retain(|document| !routed.contains(document));
        // A dev server answers every other URL with the app's one page.
        let shells = if documents.is_empty() {
            app.file("index.html").into_iter().collect()
        } else {
            documents.clone()
        };
        let mut entries: Vec<_> =
            shells.iter().flat_map(|shell| vm.world.scripts_of(*shell)).collect();
        if entries.is_empty() {
            entries.extend(["src/main", "src/index"].iter().filter_map(|entry| app.file(entry)));
        }
        let mut views: Vec<_> =
            entries.iter().chain(&shells).flat_map(|entry| mounted_apps(vm, *entry)).collect();
        if views.is_empty() && routed.is_empty() {
            let root = app.file("src/App");
            views.extend(root.map(|root| vm.node("", Some(Value::Module(root)), Value::UNKNOWN)));
        }
        let files = vm.slice(&documents);
        let shown = if views.is_empty() { documents } else { shells };
        pages.extend(views.into_iter().map(|view| Page { view, mount: Mount::App, files: &[] }));
        for document in shown {
            let view = vm.node("", Some(Value::Module(document)), Value::Null);
            pages.push(Page { view, mount: Mount::Document, files });
        }
    }
}

/// The `base` that the file `from` gives to a router, which it may take from the bundler.
pub(super) fn resolved_base<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    base: Value<'a>,
) -> Value<'a> {
    const VARIABLES: [(&str, &str, &str); 3] = [
        ("import.meta.env.BASE_URL", "vite.config", "base"),
        ("process.env.BASE_URL", "vue.config", "publicPath"),
        ("process.env.PUBLIC_URL", "package.json", "homepage"),
    ];
    let app = vm.world.project.app_of(from);
    let text = app.project.text(from).unwrap_or_default();
    match VARIABLES.iter().find(|(variable, ..)| text.contains(variable)) {
        Some((_, file, setting)) if vm.spellings(base).concat().contains(WILD) => {
            Settings::of(app, file).get(vm, &[setting])
        }
        _ => base,
    }
}

fn is_html(app: App, file: FileId) -> bool {
    app.project.language(file) == Language::Markup(Dialect::Html)
}

/// The files of HTML whose path ends in `url`, and lies least deep.
fn documents_at(app: App, url: &[String]) -> Vec<FileId> {
    let url = url.join("/");
    let url = url.trim_end_matches(".html").trim_end_matches(".htm");
    let folder = url.strip_suffix("index").filter(|rest| rest.is_empty() || rest.ends_with('/'));
    let url = folder.unwrap_or(url).trim_matches('/');
    let depth = |(file, path): (FileId, &str)| {
        let page = match stem_of(path) {
            "index" => folder_of(path).trim_end_matches('/'),
            stem => &path[..folder_of(path).len() + stem.len()],
        };
        let base = page
            .strip_suffix(url)
            .filter(|base| url.is_empty() || base.is_empty() || base.ends_with('/'))?;
        is_html(app, file).then(|| (base.split_terminator('/').count(), file))
    };
    let found: Vec<_> = app.files("").filter_map(depth).collect();
    let least = found.iter().map(|(depth, _)| *depth).min();
    found.into_iter().filter(|(depth, _)| Some(*depth) == least).map(|(_, file)| file).collect()
}

/// The views that an entry script mounts.
fn mounted_apps<'a>(vm: &mut Evaluator<'a>, entry: FileId) -> Vec<Value<'a>> {
    const WORDS: [&str; 6] =
        ["render(", "hydrate", "createApp", "createSSRApp", "new Vue", "target"];
    if !vm.world.project.text(entry).is_ok_and(|text| WORDS.iter().any(|word| text.contains(word)))
    {
        return Vec::new();
    }
    let mut apps = Vec::new();
    for (call, scope) in vm.find_exprs(entry, &|expr| mounted(expr).is_some()) {
        let Some(app) = mounted(call) else { continue };
        let app = vm.eval(app, scope);
        let props = call.called().and_then(|(_, arguments)| arguments.last()?.field("props"));
        let props = props.map_or(Value::Null, |props| vm.eval(props, scope));
        if !vm.force(app).is_unknown() {
            apps.push(vm.node("", Some(app), props));
        }
    }
    apps
}

/// The app that a call mounts, as in `root.render(<App />)` or `new App({ target })`.
fn mounted(expr: &Expr) -> Option<&Expr> {
    let (Kind::Call(callee, _), (name, arguments)) = (&expr.kind, expr.called()?) else {
        return None;
    };
    match (name, arguments) {
        ("render" | "hydrate" | "createApp" | "createSSRApp" | "Vue", [app, ..])
        | ("hydrateRoot", [_, app, ..]) => Some(app),
        ("mount", [app, options]) => options.field("target").map(|_| app),
        (_, [options]) => options.field("target").map(|_| &**callee),
        _ => None,
    }
}
