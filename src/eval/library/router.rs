//! Routers: which entries of a table the page's URL chooses.

use super::super::Evaluator;
use super::super::value::{Arguments, Value};
use crate::ir::{CHILDREN, Expr, FileId};
use crate::project::{Params, Pattern};

/// The context that holds the next route inside this one.
pub(in crate::eval) const OUTLET: &str = "%outlet";
pub(in crate::eval) const PARAMS: &str = "%params";
/// The context that holds what the route's loader gave.
pub(in crate::eval) const DATA: &str = "%data";
/// The context that holds the page's module.
pub(in crate::eval) const PAGE: &str = "%page";
/// The context that holds the pattern of the routes around a nested table.
const BASE: &str = "%base";
const OUTLET_CONTEXT: &str = "%outlet context";
/// The context that holds the path at which the app is served.
const MOUNT: &str = "%mount";
/// The context that says that routes live in the URL's fragment, which the host leaves out.
const HASH: &str = "%hash";

/// Real tables nest a few levels.
const DEEPEST: usize = 12;

/// One way down a table that fits the URL.
struct Fit<'a> {
    /// `None` where the URL or a path is not known.
    score: Option<i32>,
    records: Vec<Value<'a>>,
    base: String,
    params: Params,
}

impl<'a> Evaluator<'a> {
    pub(super) fn router_export(
        &mut self,
        from: FileId,
        package: &'a str,
        name: &'a str,
    ) -> Option<Value<'a>> {
        let context = |this: &Self, key| {
            this.native(move |this, _| this.provided(key).unwrap_or(Value::UNKNOWN))
        };
        let is_router = package.contains("rout")
            || ["@remix-run", "wouter", "gatsby"].iter().any(|known| package.starts_with(known));
        Some(match name {
            "default" if package == "next/link" => self.link(),
            "page" if package.starts_with("$app/") => self.lazy(|this| {
                let (data, url) = (this.inject(DATA, Value::UNKNOWN), this.page_url());
                this.extended(Value::UNKNOWN, &[("data", data), ("url", url)])
            }),
            "$route" | "$router" => self.with_routes(from, &name[1..]),
            "useRoute" | "useRouter" if package == "vue-router" => self.native(move |this, _| {
                this.with_routes(from, if name == "useRoute" { "route" } else { "router" })
            }),
            "useParams" => context(self, PARAMS),
            _ if !is_router => return None,
            "Link" | "NavLink" | "RouterLink" => self.link(),
            "Outlet" => self.native(move |this, arguments| {
                let given = this.member(arguments.at(0), "context");
                this.provide_from(from, OUTLET_CONTEXT, given);
                this.provided(OUTLET).unwrap_or(Value::UNKNOWN)
            }),
            "useOutletContext" => self.native(|this, _| this.inject(OUTLET_CONTEXT, Value::Null)),
            "useLoaderData" => self.native(|this, _| this.inject(DATA, Value::UNKNOWN)),
            "Navigate" | "Redirect" | "Scripts" | "HeadContent" | "ScrollRestoration" | "Meta"
            | "Links" => self.constant(Value::Null),
            "BrowserRouter" | "Router" => self.native(|this, arguments| {
                let (base, content) = (
                    this.path(arguments.at(0), &["basename"]),
                    this.member(arguments.at(0), CHILDREN),
                );
                if let Value::Text(_) = base {
                    this.provide(MOUNT, base);
                }
                content
            }),
            "HashRouter" | "MemoryRouter" => self.native(|this, arguments| {
                this.provide(HASH, Value::Null);
                this.member(arguments.at(0), CHILDREN)
            }),
            "createRoutesFromElements" | "createBrowserRouter" => self.identity(),
            "createHashRouter" | "createMemoryRouter" => {
                self.native(|this, arguments| this.object(&[(HASH, arguments.at(0))]))
            }
            "useRoutes" => self.native(|this, arguments| this.routed(arguments.at(0), false)),
            "RouterProvider" => {
                self.native(|this, arguments| match this.path(arguments.at(0), &["router"]) {
                    router @ Value::Object(_) => this
                        .get(router, HASH)
                        .map_or(Value::UNKNOWN, |table| this.routed(table, true)),
                    router => this.routed(router, false),
                })
            }
            "Routes" | "Switch" => self.native(|this, arguments| {
                let table = this.member(arguments.at(0), CHILDREN);
                this.routed(table, false)
            }),
            // Alone, a route does not know its rivals, and so may not be chosen.
            "Route" => self.native(|this, arguments| {
                let view = this.routed(this.list([arguments.at(0)]), false);
                this.either([view, Value::Null])
            }),
            "createRootRoute" => self.native(Self::file_route),
            "createFileRoute" | "createLazyFileRoute" | "createRootRouteWithContext" => {
                self.constant(self.native(Self::file_route))
            }
            "RouterView" => self.native(move |this, arguments| {
                // It hands no text to the pages, which an exploration reaches by themselves.
                let routed = |this: &mut Self| {
                    if this.agenda.is_active() { Value::UNKNOWN } else { this.vue_routes(from) }
                };
                let view = this.provided(OUTLET).unwrap_or_else(|| routed(this));
                let slot =
                    this.object(&[("Component", this.constant(view)), ("route", Value::State)]);
                this.get(arguments.at(0), CHILDREN)
                    .map_or(view, |children| this.call(children, &[slot]))
            }),
            _ => return None,
        })
    }

    /// TanStack's route object.
    fn file_route(&mut self, arguments: Arguments<'a>) -> Value<'a> {
        let options = arguments.at(0);
        let params = self.native(|this, _| this.provided(PARAMS).unwrap_or(Value::UNKNOWN));
        let data = self.native(move |this, _| this.load(options));
        self.extended(
            Value::UNKNOWN,
            &[("options", options), ("useLoaderData", data), ("useParams", params)],
        )
    }

    fn load(&mut self, record: Value<'a>) -> Value<'a> {
        let request = self.extended(
            Value::UNKNOWN,
            &[("params", self.provided(PARAMS).unwrap_or(Value::UNKNOWN))],
        );
        self.get(record, "loader").map_or(Value::UNKNOWN, |loader| self.call(loader, &[request]))
    }

    /// The page's URL, as far as it is known.
    pub(super) fn page_url(&mut self) -> Value<'a> {
        let Some(url) = self.world.url.filter(|_| !self.agenda.is_active()) else {
            return Value::UNKNOWN;
        };
        let path: String = url.iter().flat_map(|segment| ["/", segment]).collect();
        let spellings = [format!("{path}/"), if path.is_empty() { "/".to_owned() } else { path }];
        let spellings = spellings.map(|path| self.computed(&path, 0));
        let path = self.either(spellings);
        self.extended(Value::UNKNOWN, &[("pathname", path)])
    }

    /// Vue's router or its current route, which may hold anything of the app's table.
    pub(super) fn with_routes(&mut self, from: FileId, name: &'a str) -> Value<'a> {
        let tables = self.lazy(move |this| {
            let tables = this.vue_tables(from);
            this.list(tables.into_iter().map(|(table, _)| table))
        });
        self.foreign("", name, &[tables])
    }

    fn vue_routes(&mut self, from: FileId) -> Value<'a> {
        let tables = self.vue_tables(from);
        let views: Vec<_> =
            tables.into_iter().map(|(table, is_hash)| self.routed(table, is_hash)).collect();
        if views.is_empty() { Value::UNKNOWN } else { self.either(views) }
    }

    /// The tables that the app gives to Vue's router, and whether each routes by the URL's fragment.
    fn vue_tables(&mut self, from: FileId) -> Vec<(Value<'a>, bool)> {
        let project = self.world.project;
        let package = project.package_of(from);
        let usual =
            ["src/router", "src/main"].iter().filter_map(|name| project.complete(package, name));
        let makes_router = |file: &FileId| {
            project
                .text(*file)
                .is_ok_and(|text| text.contains("createRouter") || text.contains("Router({"))
        };
        let mut files: Vec<_> = usual.filter(makes_router).collect();
        if files.is_empty() {
            files = project
                .mentioning("vue-router")
                .into_iter()
                .filter(|file| project.package_of(*file) == package)
                .filter(makes_router)
                .collect();
        }
        let is_router = |expr: &Expr| expr.field("routes").is_some();
        let mut tables = Vec::new();
        for file in files {
            project.note_reader(file, ".meta");
            let is_hash = project
                .text(file)
                .is_ok_and(|text| text.contains("HashHistory(") || !text.contains("history"));
            for (options, scope) in self.find_exprs(file, &is_router) {
                let options = self.eval(options, scope);
                tables.push((self.member(options, "routes"), is_hash));
            }
        }
        tables
    }

    pub(in crate::eval) fn params(&mut self, params: &Params) -> Value<'a> {
        let fields: Vec<_> = params
            .iter()
            .map(|(name, value)| (self.intern(name), self.computed(value, 0)))
            .collect();
        self.extended(Value::UNKNOWN, &fields)
    }

    /// The view of the closest routes of `table`.
    fn routed(&mut self, table: Value<'a>, is_hash: bool) -> Value<'a> {
        // An exploration follows every page.
        let url = self
            .world
            .url
            .filter(|_| !is_hash && self.provided(HASH).is_none() && !self.agenda.is_active());
        let mount = self
            .provided(MOUNT)
            .and_then(|mount| self.known(mount))
            .map(Pattern::segments)
            .unwrap_or_default();
        let url = url.map(|url| url.strip_prefix(&mount[..]).unwrap_or(url));
        let base = self.provided(BASE).and_then(|base| self.known(base)).unwrap_or_default();
        let mut fits = Vec::new();
        self.fit_table(table, base, url, &mut Vec::new(), &mut fits);
        if fits.is_empty() && !base.is_empty() {
            // Some routers take a nested route's path from the root, and some from its parent.
            let url = url.map(|url| {
                url.get(Pattern::segments(base.trim_end_matches('*')).len()..).unwrap_or_default()
            });
            self.fit_table(table, "", url, &mut Vec::new(), &mut fits);
        }
        let best = fits.iter().filter_map(|fit| fit.score).max();
        fits.retain(|fit| fit.score.is_none() || fit.score == best);
        let mut views = Vec::new();
        for fit in fits {
            let (params, base) = (self.params(&fit.params), self.computed(&fit.base, 0));
            let view = fit.records.iter().rev().fold(Value::Null, |outlet, &record| {
                let route = self.native(move |this, _| {
                    [(PARAMS, params), (BASE, base)]
                        .into_iter()
                        .for_each(|(key, value)| this.provide(key, value));
                    this.route_record(record, outlet)
                });
                self.node("", Some(route), Value::Null)
            });
            views.push(view);
        }
        self.either(views)
    }

    fn fit_table(
        &mut self,
        table: Value<'a>,
        base: &str,
        url: Option<&[String]>,
        above: &mut Vec<Value<'a>>,
        fits: &mut Vec<Fit<'a>>,
    ) {
        for entry in self.options(table) {
            let record = match *entry {
                _ if above.len() > DEEPEST || !self.spend(1) => continue,
                Value::List(items) => {
                    items.iter().for_each(|item| {
                        _ = self.nested(|this| {
                            (this.fit_table(item.value, base, url, above, fits), Value::Null).1
                        })
                    });
                    continue;
                }
                Value::Node(node) => node.props,
                Value::Object(_) => *entry,
                unknown if unknown.is_unknown() => {
                    self.object(&[("element", Value::UNKNOWN), ("path", Value::UNKNOWN)])
                }
                _ => continue,
            };
            let path = self.get(record, "path");
            let known = path.map_or(Some(""), |path| self.known(path));
            let full = Pattern::join(base, known.unwrap_or_default());
            let url = url.filter(|_| known.is_some());
            above.push(record);
            let (before, children) = (fits.len(), self.member(record, CHILDREN));
            if self.is_table(children) {
                self.fit_table(children, &full, url, above, fits);
            }
            // Before version 6, React Router's routes also fit every URL below them.
            let is_prefix = matches!(entry, Value::Node(_))
                && ["element", "Component", "index"]
                    .iter()
                    .all(|name| self.get(record, name).is_none())
                && !matches!(self.path(record, &["exact"]), Value::Bool(true));
            let below =
                |url| is_prefix.then(|| Pattern::new(&format!("{full}/*")).fit(url)).flatten();
            let score = url.map(|url| Pattern::new(&full).fit(url).or_else(|| below(url)));
            let redirects = self.get(record, "redirect").is_some();
            let is_outdone = |(score, _): &(i32, Params)| {
                fits[before..].iter().any(|fit| fit.score >= Some(*score))
            };
            match score {
                _ if redirects => {}
                Some(fit) => {
                    let fit = fit.filter(|fit| !is_outdone(fit));
                    fits.extend(fit.map(|(score, params)| Fit {
                        score: Some(score),
                        records: above.clone(),
                        base: full,
                        params,
                    }));
                }
                None => fits.push(Fit {
                    score: None,
                    records: above.clone(),
                    base: full,
                    params: Params::new(),
                }),
            }
            above.pop();
        }
    }

    /// Whether a route's children are routes, and not its content.
    fn is_table(&mut self, children: Value<'a>) -> bool {
        self.options(children).iter().any(|option| match *option {
            Value::List(items) => items.iter().any(|item| {
                !matches!(self.force(item.value), Value::List(_)) && self.is_table(item.value)
            }),
            Value::Node(node) => {
                node.name.ends_with("Route") && self.get(node.props, "element").is_some()
            }
            other => matches!(other, Value::Object(_)),
        })
    }

    /// What one route shows, with `outlet` inside it.
    pub(in crate::eval) fn route_record(
        &mut self,
        record: Value<'a>,
        outlet: Value<'a>,
    ) -> Value<'a> {
        self.provide(OUTLET, outlet);
        self.provide(DATA, self.lazy(move |this| this.load(record)));
        if let Some(element) = self.get(record, "element") {
            return element;
        }
        let named = self.path(record, &["components", "default"]);
        let component = ["component", "Component", "render", "lazy"]
            .iter()
            .find_map(|name| self.get(record, name));
        let Some(mut component) = component.or(matches!(named, Value::Closure(_)).then_some(named))
        else {
            let children = self.member(record, CHILDREN);
            return if self.is_table(children) || matches!(children, Value::Null) {
                outlet
            } else {
                children
            };
        };
        // A function without params may only load the component.
        if let Value::Closure(closure) = self.force(component)
            && closure.function.params.is_empty()
        {
            let loaded = self.call(component, &[]);
            component = match self.force(loaded) {
                module @ Value::Module(_) => self.get(module, "Component").unwrap_or(module),
                other => other,
            };
        }
        self.node("", Some(component), Value::State)
    }
}
