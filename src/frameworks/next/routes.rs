//! The routes that the files of a Next app make.

use std::cmp::Ordering;

use super::pages_router;
use crate::eval::{Evaluator, Value};
use crate::frameworks::routing::{
    self, Count, FileRoute, Fit, Kind, Match, Path, Pattern, Segment, is_group,
};
use crate::ir::FileId;
use crate::project::{App, folder_of};

pub(super) struct Routes<'a> {
    pub app: App<'a>,
    pub app_folder: &'static str,
    pub pages_folder: &'static str,
    /// The ends of the names of routed files, without the first dot.
    extensions: Vec<&'a str>,
    /// The pages of both routers, but for those in slots and those that intercept.
    pub pages: Vec<FileRoute>,
    /// The pages in a folder such as `@modal`.
    pub in_slots: Vec<FileRoute>,
    /// The pages below a folder such as `(.)photo`, each with the pattern that it intercepts.
    pub interceptors: Vec<FileRoute>,
    pub handlers: Vec<FileRoute>,
}

impl<'a> Routes<'a> {
    pub fn of(vm: &mut Evaluator<'a>, app: App<'a>) -> Self {
        let folder = |own: &'static str, in_src| {
            if app.files(own).next().is_some() { own } else { in_src }
        };
        let mut routes = Self {
            app,
            app_folder: folder("app/", "src/app/"),
            pages_folder: folder("pages/", "src/pages/"),
            extensions: extensions(vm, app),
            pages: Vec::new(),
            in_slots: Vec::new(),
            interceptors: Vec::new(),
            handlers: Vec::new(),
        };
        for (file, path) in app.files(routes.app_folder) {
            routes.add_app_file(file, &path[routes.app_folder.len()..]);
        }
        for (file, path) in app.files(routes.pages_folder) {
            let name = routes.without_extension(&path[routes.pages_folder.len()..]);
            let Some(name) = name.filter(|name| pages_router::is_page(name)) else { continue };
            let mut names: Vec<_> = name.split('/').collect();
            names.pop_if(|last| *last == "index");
            routes
                .pages
                .push(FileRoute { file, pattern: names.into_iter().map(segment).collect() });
        }
        routes
    }

    fn add_app_file(&mut self, file: FileId, path: &str) {
        let folder = folder_of(path);
        let Some(name) = self.without_extension(&path[folder.len()..]) else { return };
        let folders = || folder.split_terminator('/');
        let list = match name {
            _ if folders().any(|name| name.starts_with('_')) => return,
            "route" => &mut self.handlers,
            "page" if folders().any(|name| name.starts_with("(.")) => &mut self.interceptors,
            "page" if folders().any(|name| name.starts_with('@')) => &mut self.in_slots,
            "page" => &mut self.pages,
            _ => return,
        };
        list.push(FileRoute { file, pattern: pattern(folder) });
    }

    fn without_extension<'p>(&self, path: &'p str) -> Option<&'p str> {
        let stems =
            self.extensions.iter().filter_map(|end| path.strip_suffix(end)?.strip_suffix('.'));
        stems.min_by_key(|stem| stem.len())
    }

    /// The special file `name`, such as a layout, in `folder`.
    pub fn file(&self, folder: &str, name: &str) -> Option<FileId> {
        let at = |end| self.app.project.find(&format!("{}{folder}{name}.{end}", self.app.folder));
        self.extensions.iter().find_map(at)
    }

    /// The pages that may be shown at any of `paths`.
    pub fn shown(&self, vm: &mut Evaluator<'a>, paths: &[Path]) -> Vec<Match> {
        let mut shown = Vec::new();
        for path in paths {
            // Behind an intercepted route stays the page from which the visitor came.
            if !routing::matches(&self.interceptors, path).is_empty() {
                shown.extend(routing::matches(&self.pages, &Path::Any));
            }
            let mut matches = routing::matches(&self.pages, path);
            for found in &mut matches {
                found.fit.is_sure &=
                    found.fit.pattern.is_fixed() || takes_any_params(vm, found.file);
            }
            shown.extend(routing::best(matches, order));
        }
        if shown.is_empty() {
            shown = routing::shown(&self.in_slots, paths, order);
        }
        shown
    }

    /// What is shown where no page fits.
    pub fn for_a_miss(&self) -> Option<Match> {
        let file = self.file(self.app_folder, "not-found");
        let file = file.or_else(|| self.file(self.pages_folder, "404"))?;
        Some(Match { file, fit: Fit::default() })
    }
}

/// From the left: a fixed segment, a param, a catch-all, an optional catch-all.
pub(super) fn order(one: &Fit, other: &Fit) -> Ordering {
    let rank = |segment: &Segment| (segment.kind(), segment.count != Count::Any);
    let ranks = |fit: &Fit| fit.pattern.ranks(rank, (Kind::Fixed, true));
    ranks(one).cmp(&ranks(other))
}

fn extensions<'a>(vm: &mut Evaluator<'a>, app: App<'a>) -> Vec<&'a str> {
    let setting = super::settings(app).get(vm, &["pageExtensions"]);
    let lists = vm.options(setting).iter().filter(|option| matches!(option, Value::List(_)));
    let items: Vec<_> = lists.flat_map(|list| vm.items(*list)).collect();
    let listed: Vec<_> = items.iter().filter_map(|item| vm.known(item.value)).collect();
    if listed.is_empty() { [routing::SCRIPTS, &["mdx"]].concat() } else { listed }
}

/// The pattern of a folder of the app router.
fn pattern(folder: &str) -> Pattern {
    let mut segments = Vec::new();
    for mut name in folder.split_terminator('/') {
        while let Some((marker, rest)) = name.split_once(')').filter(|_| name.starts_with("(.")) {
            match marker {
                "(.." => _ = segments.pop(),
                "(..." => segments.clear(),
                _ => {}
            }
            name = rest;
        }
        if !is_group(name) && !name.starts_with('@') {
            segments.push(segment(&name.replace("%5F", "_")));
        }
    }
    Pattern(segments)
}

fn segment(name: &str) -> Segment {
    match Segment::bracketed(name) {
        rest if name.starts_with("[...") => Segment { count: Count::AtLeastOne, ..rest },
        segment if segment.kind() == Kind::Mixed => Segment::fixed(name),
        segment => segment,
    }
}

/// A page that lists all of its params leaves other URLs to the next route.
fn takes_any_params(vm: &mut Evaluator, page: FileId) -> bool {
    let is_closed =
        vm.export(page, "dynamicParams").is_some_and(|open| vm.truth(open) != Some(true));
    let has_no_fallback = vm.export(page, "getStaticPaths").is_some_and(|paths| {
        let paths = vm.call(paths, &[Value::UNKNOWN]);
        let fallback = vm.member(paths, "fallback");
        vm.truth(fallback) != Some(true)
    });
    !is_closed && !has_no_fallback
}
