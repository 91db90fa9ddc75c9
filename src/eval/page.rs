//! The views that a page starts from.

use super::call::CALL;
use super::uses::Sink;
use super::value::Value;
use super::{Evaluator, View, library};
use crate::ir::{CHILDREN, Expr, FRONT_MATTER, FileId, Kind};
use crate::lower::Language;
use crate::project::{Route, folder_of, stem_of};
use crate::text::Dialect;

#[derive(Clone, Copy)]
pub(crate) struct Root<'a> {
    pub view: &'a View<'a>,
    pub mount: Mount,
}

/// Where on the page a root stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mount {
    /// It is the whole document.
    Document,
    /// It is all that the element holds which the app is mounted in.
    App,
    /// Anywhere: nothing is known to hold it.
    Floating,
    /// Anywhere, in place of what the markup has there: a script writes it into the page.
    Scripted,
    /// Inside another root, unless that one was misread.
    Inner,
}

impl<'a> Evaluator<'a> {
    pub(super) fn root(&self, value: Value<'a>, mount: Mount) -> Root<'a> {
        Root { view: self.alloc(View::new(value, None, 0)), mount }
    }

    /// The component in `file`, wherever it stands and whatever it is given.
    pub fn component_root(&mut self, file: FileId) -> Root<'a> {
        let component = self.node("", Some(Value::Module(file)), Value::UNKNOWN);
        self.root(component, Mount::Floating)
    }

    /// The roots of the page, by its file routes and by each app's entry script.
    pub fn page_roots(&mut self, routes: &'a [Route]) -> Vec<Root<'a>> {
        let project = self.world.project;
        let is_html = |file| project.language(file) == Language::Markup(Dialect::Html);
        let mut roots = Vec::new();
        let mut documents = Vec::new();
        for route in routes {
            match route.chain[..] {
                [file] if is_html(file) => documents.push(file),
                _ => roots.push((self.route_view(route, &route.chain), Mount::App)),
            }
        }
        let packages = project.under("").filter_map(|(_, path)| path.strip_suffix("package.json"));
        let mut packages: Vec<_> = packages.chain([""]).collect();
        packages.sort_unstable();
        packages.dedup();
        for package in packages {
            let own = documents
                .iter()
                .copied()
                .filter(|document| project.package_of(*document) == package);
            let shells: Vec<_> = match own.collect::<Vec<_>>() {
                own if own.is_empty() => {
                    project.find(&format!("{package}index.html")).into_iter().collect()
                }
                own => own,
            };
            let mut entries: Vec<_> =
                shells.iter().flat_map(|shell| self.world.scripts_of(*shell)).collect();
            if entries.is_empty() {
                entries.extend(
                    ["src/main", "src/index"]
                        .iter()
                        .filter_map(|entry| project.complete(package, entry)),
                );
            }
            let mut apps: Vec<_> =
                entries.iter().chain(&shells).flat_map(|entry| self.mounted_apps(*entry)).collect();
            if apps.is_empty()
                && roots.is_empty()
                && let Some(app) = ["src/App", "app.vue", "app/app.vue"]
                    .iter()
                    .find_map(|app| project.complete(package, app))
            {
                apps.push(self.node("", Some(Value::Module(app)), Value::UNKNOWN));
            }
            if apps.is_empty() && roots.is_empty() {
                apps.extend(self.generated_page(package));
            }
            if !apps.is_empty() {
                documents.extend(
                    shells.iter().filter(|shell| !documents.contains(shell)).collect::<Vec<_>>(),
                );
            }
            roots.extend(apps.into_iter().map(|app| (app, Mount::App)));
        }
        for document in documents {
            roots
                .push((self.node("", Some(Value::Module(document)), Value::Null), Mount::Document));
        }
        roots.into_iter().map(|(value, mount)| self.root(value, mount)).collect()
    }

    /// The views that an entry script mounts.
    fn mounted_apps(&mut self, entry: FileId) -> Vec<Value<'a>> {
        const WORDS: [&str; 6] =
            ["render(", "hydrate", "createApp", "createSSRApp", "new Vue", "target"];
        if !self
            .world
            .project
            .text(entry)
            .is_ok_and(|text| WORDS.iter().any(|word| text.contains(word)))
        {
            return Vec::new();
        }
        let mut apps = Vec::new();
        for (call, scope) in self.find_exprs(entry, &|expr| mounted(expr).is_some()) {
            let Some(app) = mounted(call) else { continue };
            let app = self.eval(app, scope);
            let props = call.called().and_then(|(_, arguments)| arguments.last()?.field("props"));
            let props = props.map_or(Value::Null, |props| self.eval(props, scope));
            if !self.force(app).is_unknown() {
                apps.push(self.node("", Some(app), props));
            }
        }
        apps
    }

    /// The first file of `chain`, with the others inside it.
    fn route_view(&mut self, route: &'a Route, chain: &'a [FileId]) -> Value<'a> {
        let Some((&file, inner)) = chain.split_first() else { return Value::Null };
        let component = self.native(move |this, _| {
            let outlet = this.route_view(route, inner);
            let params = this.params(&route.params);
            this.provide(library::OUTLET, outlet);
            this.provide(library::PARAMS, params);
            this.provide(
                library::PAGE,
                route.chain.last().map_or(Value::Null, |page| Value::Module(*page)),
            );
            this.route_file(file, params, outlet)
        });
        self.node("", Some(component), Value::Null)
    }

    /// Runs what only a framework calls of a page: its loader's way to its markup, and its paths.
    pub(super) fn explore_page(&mut self, file: FileId) {
        let project = self.world.project;
        for name in ["getStaticPaths", "generateStaticParams", "entries"] {
            let Some(paths) = self.export(file, name).filter(|_| project.is_page(file)) else {
                continue;
            };
            let paths = self.call(paths, &[Value::UNKNOWN]);
            let paths = if let paths @ Value::Object(_) = self.force(paths) {
                self.member(paths, "paths")
            } else {
                paths
            };
            for path in self.items(paths) {
                let params = self.get(path.value, "params").unwrap_or(path.value);
                self.note_sink(params, Sink::Address);
            }
        }
        if stem_of(project.path(file)) == "sitemap"
            && let Some(sitemap) = self.export(file, "default")
        {
            let pages = self.call(sitemap, &[]);
            self.note_sink(pages, Sink::Address);
        }
        let has_loader =
            ["load", "loader", "getStaticProps", "getServerSideProps", "getStaticPaths"]
                .iter()
                .any(|name| self.export_names(file).any(|export| export == *name));
        if has_loader
            || stem_of(project.path(file)).starts_with('+')
            || matches!(project.language(file), Language::Markdown { .. })
        {
            self.route_file(file, Value::UNKNOWN, Value::Null);
        }
    }

    /// Renders a page or a layout, with the props that its framework would give it.
    fn route_file(&mut self, file: FileId, params: Value<'a>, outlet: Value<'a>) -> Value<'a> {
        let (project, module) = (self.world.project, Value::Module(file));
        if let Language::Markdown { .. } = project.language(file) {
            return self.markdown_page(file);
        }
        let request = self.extended(Value::UNKNOWN, &[("params", params)]);
        if let Some(route) = self.export(file, "Route") {
            let options = self.member(route, "options");
            let page = self.route_record(options, outlet);
            let shell = self.get(options, "shellComponent");
            return shell.map_or(page, |shell| {
                self.node("", Some(shell), self.object(&[(CHILDREN, page)]))
            });
        }
        let path = project.path(file);
        let loaders = [".server", ""].map(|kind| format!("{}{kind}", stem_of(path)));
        let loaders = loaders.iter().filter_map(|name| {
            [".js", ".ts"]
                .iter()
                .find_map(|end| project.find(&format!("{}{name}{end}", folder_of(path))))
        });
        let mut data = vec![Value::UNKNOWN];
        for loader in loaders.filter(|_| stem_of(path).starts_with('+')).chain([file]) {
            let load = ["load", "loader"].iter().find_map(|name| self.export(loader, name));
            data.extend(load.map(|load| self.lazy(move |this| this.call(load, &[request]))));
        }
        // SvelteKit adds to what the layouts around it loaded.
        data.splice(1..1, self.provided(library::DATA).filter(|_| stem_of(path).starts_with('+')));
        let data = self.merged(&data);
        self.provide(library::DATA, data);
        let loaded = self.lazy(move |this| this.static_props(file, request));
        let nested = self.lazy(move |this| {
            let layout = this
                .provided(library::PAGE)
                .map_or(Value::Null, |page| this.path(page, &["default", "getLayout"]));
            this.object(&[(CALL, this.native(move |_, _| outlet)), ("getLayout", layout)])
        });
        let given = self.object(&[
            ("params", params),
            ("data", data),
            ("loaderData", data),
            (CHILDREN, outlet),
            ("Component", nested),
        ]);
        let page = self.node("", Some(module), self.merged(&[Value::UNKNOWN, given, loaded]));
        match self.export(file, "Layout").filter(|_| stem_of(path) == "root") {
            Some(layout) => self.node("", Some(layout), self.object(&[(CHILDREN, page)])),
            None => page,
        }
    }

    /// The props that a page works out for itself at build time.
    fn static_props(&mut self, file: FileId, request: Value<'a>) -> Value<'a> {
        if let Some(load) =
            ["getStaticProps", "getServerSideProps"].iter().find_map(|name| self.export(file, name))
        {
            let result = self.call(load, &[request]);
            return self.member(result, "props");
        }
        let Some(paths) = self.export(file, "getStaticPaths") else { return Value::Null };
        let (paths, params) = (self.call(paths, &[Value::UNKNOWN]), self.member(request, "params"));
        let mut found = Vec::new();
        for path in
            self.items(paths).iter().flat_map(|item| self.options(item.value)).collect::<Vec<_>>()
        {
            let fits = self.fields(params).known.iter().all(|(param, _)| {
                let value = self.path(*path, &["params", param.name]);
                self.equal(value, param.value) != Some(false)
            });
            found.extend(fits.then(|| self.member(*path, "props")));
        }
        self.either(found)
    }

    /// A Markdown page, inside the layout that it names or else inside its generator's theme.
    fn markdown_page(&mut self, file: FileId) -> Value<'a> {
        let content = self.node("", Some(Value::Module(file)), Value::Null);
        let front_matter = self.member(Value::Module(file), FRONT_MATTER);
        let props = self.object(&[(CHILDREN, content), (FRONT_MATTER, front_matter)]);
        let layout = self.member(front_matter, "layout");
        if let Some(layout) =
            self.known(layout).and_then(|layout| self.world.project.resolve(file, layout))
        {
            return self.node("", Some(Value::Module(layout)), props);
        }
        if self.agenda.is_active() {
            return content;
        }
        let settings = self.lazy(move |this| this.site_settings(file));
        let titles = self.map_values(front_matter, |this, value| {
            if let Value::Text(_) = this.force(value) { value } else { Value::Null }
        });
        let props =
            self.object(&[(CHILDREN, content), (FRONT_MATTER, titles), ("settings", settings)]);
        self.node("", Some(Value::UNKNOWN), props)
    }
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
