//! From a page's URL to the files that render it, where a framework routes by file name.

use percent_encoding::percent_decode_str;

use super::{Project, folder_of, folders_above, is_language_tag, stem_of};
use crate::ir::{Expr, FileId, Kind};
use crate::lower::Language;
use crate::text::Dialect;

/// A page's file, inside its layouts.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    /// The outermost layout first, the page last.
    pub chain: Vec<FileId>,
    pub params: Params,
}

pub(crate) type Params = Vec<(String, String)>;

/// The URLs of a route, in any router's syntax.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Vec<Segment>);

#[derive(Clone, Debug)]
enum Segment {
    Fixed(String),
    Param(String),
    Optional(String),
    Rest(String),
}

impl Pattern {
    /// A URL's path as its decoded segments.
    pub fn segments(url: &str) -> Vec<String> {
        let path = url
            .split_once("://")
            .map_or(url, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
        let segments = path
            .split(['?', '#'])
            .next()
            .unwrap_or_default()
            .split('/')
            .filter(|segment| !segment.is_empty());
        segments
            .map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned())
            .collect()
    }

    pub fn new(path: &str) -> Self {
        Self(path.split('/').filter_map(Segment::parse).collect())
    }

    /// The path of a route below `base`, unless it is absolute.
    pub fn join(base: &str, path: &str) -> String {
        let base = base
            .rsplit_once('/')
            .filter(|(_, last)| last.contains('*'))
            .map_or(base, |(above, _)| above);
        if path.starts_with('/') { path.to_owned() } else { format!("{base}/{path}") }
    }

    /// How closely it fits `url`, higher being closer, with the values of its params.
    pub fn fit(&self, url: &[String]) -> Option<(i32, Params)> {
        fit(&self.0, url)
    }
}

impl Segment {
    fn parse(text: &str) -> Option<Self> {
        let name = text
            .trim_matches(['[', ']', ':', '$', '?', '(', ')'])
            .split(['=', '('])
            .next()
            .unwrap_or_default()
            .to_owned();
        Some(match text.as_bytes() {
            [] | [b'(', .., b')'] if !text.starts_with("($") => return None,
            _ if text == "$" || text.contains("[...") || text.contains('*') => {
                Self::Rest(name.trim_start_matches('.').to_owned())
            }
            // Middleware often hides the default language.
            [b'[', b'[', ..] | [b':', .., b'?'] | [b'(', ..] | b"[locale]" | b"[lang]" => {
                Self::Optional(name)
            }
            [b':' | b'$', ..] => Self::Param(name),
            _ if text.contains('[') => Self::Param(name),
            _ => Self::Fixed(text.to_owned()),
        })
    }
}

fn fit(pattern: &[Segment], url: &[String]) -> Option<(i32, Params)> {
    let Some((segment, later)) = pattern.split_first() else {
        return url.is_empty().then(Default::default);
    };
    let taking = |score: i32, name: Option<&String>| {
        let (value, rest) = url.split_first()?;
        let (total, mut params) = fit(later, rest)?;
        params.extend(name.map(|name| (name.clone(), value.clone())));
        Some((total + score, params))
    };
    match segment {
        Segment::Fixed(text) => url
            .first()
            .filter(|first| first.eq_ignore_ascii_case(text))
            .and_then(|_| taking(10, None)),
        Segment::Param(name) => taking(3, Some(name)),
        Segment::Optional(_)
            if later.iter().filter(|later| matches!(later, Segment::Optional(_))).count() > 8 =>
        {
            None
        }
        Segment::Optional(name) => [fit(later, url), taking(2, Some(name))]
            .into_iter()
            .flatten()
            .max_by_key(|(score, _)| *score),
        Segment::Rest(name) => Some((-1, vec![(name.clone(), url.join("/"))])),
    }
}

/// A file that is a page.
struct Page<'p> {
    file: FileId,
    /// The folder that stands for `/`.
    base: &'p str,
    /// The route below it, in the framework's syntax.
    path: String,
}

impl Project {
    /// The closest routes for `url` in each app of the project.
    pub fn routes(&self, url: &[String]) -> Vec<Route> {
        let listed = self.listed_routes(url);
        if !listed.is_empty() {
            return listed;
        }
        let pages: Vec<_> =
            self.under("").filter_map(|(file, path)| self.page(file, path)).collect();
        let fitting = |url: &[String]| {
            let fit = |page| Some((page, Pattern::new(&Page::route(page)).fit(url)?));
            pages.iter().filter_map(fit).collect::<Vec<_>>()
        };
        let mut fits = fitting(url);
        if let Some((first, rest)) = url.split_first()
            && fits.is_empty()
            && (is_language_tag(first) || !rest.is_empty())
        {
            // The site may be served under a base path or a language.
            fits = fitting(rest);
        }
        let is_closest = |page: &Page, score| {
            fits.iter().all(|(other, (rival, _))| other.base != page.base || *rival <= score)
        };
        let closest = fits.iter().filter(|(page, (score, _))| is_closest(page, *score));
        let mut routes: Vec<_> = closest
            .map(|(page, (_, params))| Route { chain: self.chain(page), params: params.clone() })
            .collect();
        let documents = self
            .documents(url)
            .into_iter()
            .filter(|file| routes.iter().all(|route| !route.chain.contains(file)));
        routes.extend(
            documents
                .map(|file| Route { chain: vec![file], params: Params::new() })
                .collect::<Vec<_>>(),
        );
        if routes.is_empty() {
            routes.extend(
                self.pages_for_misses()
                    .map(|page| Route { chain: self.chain(&page), params: Params::new() }),
            );
        }
        routes
    }

    /// What Next shows where no page fits.
    fn pages_for_misses(&self) -> impl Iterator<Item = Page<'_>> {
        self.under("").filter_map(|(file, path)| {
            let base = folder_of(path);
            (stem_of(path) == "not-found" && base.ends_with("app/")).then(|| Page {
                file,
                base,
                path: String::new(),
            })
        })
    }

    /// The HTML files whose path ends in `url`, and lies least deep.
    fn documents(&self, url: &[String]) -> Vec<FileId> {
        let url = url.join("/");
        let url = url.trim_end_matches(".html").trim_end_matches(".htm");
        let url = url
            .strip_suffix("index")
            .filter(|rest| rest.is_empty() || rest.ends_with('/'))
            .unwrap_or(url)
            .trim_matches('/');
        let depth = |(file, path): (FileId, &str)| {
            let page = match stem_of(path) {
                _ if self.language(file) != Language::Markup(Dialect::Html) => return None,
                "index" => folder_of(path).trim_end_matches('/'),
                stem => &path[..folder_of(path).len() + stem.len()],
            };
            let base = page
                .strip_suffix(url)
                .filter(|base| url.is_empty() || base.is_empty() || base.ends_with('/'))?;
            let below_package = base.get(self.package_of(file).len()..).unwrap_or_default();
            Some((self.package_of(file), below_package.split_terminator('/').count(), file))
        };
        let found: Vec<_> = self.under("").filter_map(depth).collect();
        let is_top = |(kind, depth, _): &&(_, usize, FileId)| {
            found.iter().all(|(other, rival, _)| other != kind || rival >= depth)
        };
        found.iter().filter(is_top).map(|(.., file)| *file).collect()
    }

    /// Whether `file` looks like a page of its own.
    pub fn is_page(&self, file: FileId) -> bool {
        matches!(self.language(file), Language::Markup(Dialect::Html))
            || self.page(file, self.path(file)).is_some()
            || self.role(file) == Some(super::Role::Page)
    }

    /// Whether `file` is a note for a package's developers, or a setting for their tools.
    pub fn is_about_the_code(&self, file: FileId) -> bool {
        const NAMES: [&str; 8] = [
            "readme",
            "changelog",
            "contributing",
            "license",
            "agents",
            "claude",
            "tsconfig",
            "jsconfig",
        ];
        let path = self.path(file);
        let name = stem_of(path).split('.').next().unwrap_or_default();
        NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
            && self.package_of(file) == folder_of(path)
            && !self.is_docs(path)
    }

    /// The layout that a Nuxt page names.
    pub fn layout_of(&self, page: FileId) -> Option<&str> {
        let mut name = None;
        self.module(page).ok()?.walk(&mut |expr| {
            let meta =
                if let Some(("definePageMeta", [meta])) = expr.called() { meta } else { expr };
            let is_options = expr.called().is_some()
                || ["components", "data", "head"].iter().any(|option| expr.field(option).is_some());
            if let Some(Expr { kind: Kind::Text(layout), .. }) =
                meta.field("layout").filter(|_| is_options)
            {
                name = Some(&*layout.value);
            }
        });
        name
    }

    fn is_docs(&self, path: &str) -> bool {
        self.under(&format!("{}.vuepress/", folder_of(path))).next().is_some()
    }

    fn page<'p>(&self, file: FileId, path: &'p str) -> Option<Page<'p>> {
        let below = |name: &str| {
            let at = path
                .match_indices(name)
                .map(|(at, _)| at)
                .find(|at| *at == 0 || path[..*at].ends_with('/'))?;
            Some(path.split_at(at + name.len()))
        };
        let stem = stem_of(path);
        let (base, route) = match (stem, self.language(file)) {
            (
                _,
                Language::Json
                | Language::Yaml
                | Language::Elixir
                | Language::Markup(Dialect::Heex | Dialect::Eex),
            ) => return None,
            ("page", _) => below("app/").map(|(base, rest)| (base, folder_of(rest).to_owned()))?,
            ("+page", Language::Script(_)) => return None,
            ("+page" | "+page@", _) => {
                below("routes/").map(|(base, rest)| (base, folder_of(rest).to_owned()))?
            }
            _ if let Some((base, rest)) = below("pages/") => (!stem.starts_with('_')
                && !rest.starts_with("api/"))
            .then(|| (base, format!("{}{stem}", folder_of(rest))))?,
            (_, Language::Script(_)) if !stem.starts_with(['+', '-']) && stem != "__root" => {
                let (base, rest) = below("routes/")?;
                (
                    base,
                    format!("{}{}", folder_of(rest), stem.trim_end_matches(".lazy"))
                        .replace('.', "/"),
                )
            }
            _ => return None,
        };
        Some(Page { file, base, path: route })
    }

    /// The page inside every layout that its framework would put around it.
    fn chain(&self, page: &Page) -> Vec<FileId> {
        let path = self.path(page.file);
        let folders: Vec<_> =
            folders_above(path).take_while(|folder| folder.len() >= page.base.len()).collect();
        let in_each_folder = |names: &[&str]| -> Vec<_> {
            folders
                .iter()
                .rev()
                .flat_map(|folder| names.iter().filter_map(|name| self.complete(folder, name)))
                .collect()
        };
        let mut chain = match (stem_of(path), self.language(page.file)) {
            ("page" | "not-found", _) => in_each_folder(&["layout", "template"]),
            ("+page@", _) => self.complete(page.base, "+layout.svelte").into_iter().collect(),
            ("+page", _) => in_each_folder(&["+layout.svelte"]),
            (_, Language::Markup(Dialect::Vue)) => {
                let parents = folders.iter().rev().skip(1).filter_map(|folder| {
                    self.find(&format!("{}.vue", folder.trim_end_matches('/')))
                });
                let layout = || {
                    self.complete(
                        page.base,
                        &format!(
                            "../layouts/{}.vue",
                            self.layout_of(page.file).unwrap_or("default")
                        ),
                    )
                };
                self.complete(page.base, "../app.vue")
                    .or_else(layout)
                    .into_iter()
                    .chain(parents)
                    .collect()
            }
            _ if page.base.ends_with("pages/") => {
                self.complete(page.base, "_app").into_iter().collect()
            }
            _ => {
                let root = self
                    .complete(page.base, "__root")
                    .or_else(|| self.complete(page.base, "../root"));
                let parent = |(at, _)| {
                    let above: &str = &page.path[..at];
                    let names =
                        [above.to_owned(), above.replace('/', "."), format!("{above}/route")];
                    names
                        .iter()
                        .filter_map(|name| self.complete(page.base, name))
                        .find(|file| stem_of(self.path(*file)) != "index")
                };
                root.into_iter().chain(page.path.match_indices('/').filter_map(parent)).collect()
            }
        };
        chain.retain(|file| *file != page.file);
        chain.push(page.file);
        chain
    }
}

impl Page<'_> {
    /// The path without the names that only group files.
    fn route(&self) -> String {
        let is_in_url =
            |name: &&str| !name.starts_with(['_', '@']) && !matches!(*name, "index" | "route");
        self.path
            .split('/')
            .filter(is_in_url)
            .map(|name| name.trim_end_matches('_'))
            .collect::<Vec<_>>()
            .join("/")
    }
}
