//! React Router's `app/routes.ts`, which lists the file of each route.

use super::{Pattern, Project, Route, folder_of};
use crate::ir::{Expr, FileId};

/// A route's pattern, with its file inside its layouts.
type Listed = (String, Vec<FileId>);

impl Project {
    /// The closest routes for `url` in each such list.
    pub(super) fn listed_routes(&self, url: &[String]) -> Vec<Route> {
        let is_list = |(file, path): &(FileId, &str)| {
            (path.ends_with("app/routes.ts") || path.ends_with("app/routes.js"))
                && self.text(*file).is_ok_and(|text| text.contains("@react-router/dev"))
        };
        let closest = |(file, path): (FileId, &str)| {
            let (folder, mut listed) = (folder_of(path), Vec::new());
            let root: Vec<_> = self.complete(folder, "root").into_iter().collect();
            for statement in &self.module(file).ok()?.body {
                self.add_listed(
                    statement.expr()?,
                    folder,
                    &(String::new(), root.clone()),
                    &mut listed,
                );
            }
            let fits = listed
                .into_iter()
                .filter_map(|(pattern, chain)| Some((Pattern::new(&pattern).fit(url)?, chain)));
            let ((_, params), chain) =
                fits.max_by_key(|((score, _), chain)| (*score, chain.len()))?;
            Some(Route { chain, params })
        };
        self.under("").filter(is_list).filter_map(closest).collect()
    }

    fn add_listed(&self, entry: &Expr, folder: &str, above: &Listed, listed: &mut Vec<Listed>) {
        let text = |expr: &Expr| expr.as_text().map(|text| text.value.to_string());
        let (path, file, rest) = match entry.called() {
            Some(("route", [path, file, rest @ ..])) => (text(path), text(file), rest),
            Some(("index" | "layout", [file, rest @ ..])) => (None, text(file), rest),
            Some(("prefix", [path, rest @ ..])) => (text(path), None, rest),
            _ => return entry.each_part(&mut |part| self.add_listed(part, folder, above, listed)),
        };
        let file = file.and_then(|file| self.complete(folder, &file));
        let own = (
            format!("{}/{}", above.0, path.unwrap_or_default()),
            above.1.iter().copied().chain(file).collect(),
        );
        rest.iter().for_each(|inner| self.add_listed(inner, folder, &own, listed));
        if file.is_some() && !matches!(entry.called(), Some(("layout", _))) {
            listed.push(own);
        }
    }
}
