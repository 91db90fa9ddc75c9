//! Where a message stands in its catalog, and the same message in the other languages.

use super::Project;
use super::languages::is_language_tag;
use crate::ir::{Expr, FUZZY, FileId, Kind, Literal, Site};

/// One level on the way from a catalog's root to a message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level<'m> {
    Name(&'m str),
    Place(usize),
}

/// A message in one language.
pub(crate) struct Translation<'p> {
    pub language: &'p str,
    pub file: FileId,
    /// `None` where that language lacks it.
    pub message: Option<&'p Literal>,
}

impl Project {
    /// The levels above the text at `site`, outermost first.
    pub fn levels_of(&self, site: Site) -> Vec<Level<'_>> {
        let own = self.languages_around(site).filter(|_| self.catalog(site.file).is_none());
        let roots = own.map_or_else(|| self.roots(site.file), |(_, own)| vec![own.value()]);
        let mut found = Vec::new();
        each_message(&roots, &mut |levels, message| {
            if message.site == site {
                found = levels.to_vec();
            }
        });
        found
    }

    /// The message at `site` in each language, its own included. Empty if it is in no catalog.
    pub fn translations(&self, site: Site) -> Vec<Translation<'_>> {
        let versions: Vec<_> = match self.catalog(site.file) {
            Some(own) => {
                let peers = self.catalogs().iter().filter(|other| other.pattern == own.pattern);
                peers.map(|peer| (&*peer.language, peer.file, self.roots(peer.file))).collect()
            }
            None => {
                let peers =
                    self.languages_around(site).into_iter().flat_map(|(all, _)| all.properties());
                peers
                    .filter_map(|peer| Some((peer.name()?, site.file, vec![peer.value()])))
                    .collect()
            }
        };
        let wanted = self.levels_of(site);
        let translation = |(language, file, roots): (_, _, Vec<_>)| {
            let mut found = None;
            each_message(&roots, &mut |levels, message| {
                if levels == wanted {
                    found = Some(message);
                }
            });
            Translation { language, file, message: found }
        };
        versions.into_iter().filter(|_| !wanted.is_empty()).map(translation).collect()
    }

    /// The values of the statements of `file`.
    pub fn roots(&self, file: FileId) -> Vec<&Expr> {
        let statements = self.module(file).into_iter().flat_map(|module| &module.body);
        statements.filter_map(|statement| statement.expr()).collect()
    }
}

type Visit<'v, 'm> = &'v mut dyn FnMut(&[Level<'m>], &'m Literal);

/// Calls `visit` on each text in `roots`, with the levels above it.
pub(crate) fn each_message<'m>(roots: &[&'m Expr], visit: Visit<'_, 'm>) {
    roots.iter().for_each(|root| descend(root, &mut Vec::new(), visit));
}

fn descend<'m>(expr: &'m Expr, levels: &mut Vec<Level<'m>>, visit: Visit<'_, 'm>) {
    let mut inside = |level: Option<Level<'m>>, inner| {
        let depth = levels.len();
        // Rails wraps a catalog in its language.
        let is_wrapper = |name| {
            name == FUZZY || (depth == 0 && is_language_tag(name) && expr.properties().len() == 1)
        };
        levels
            .extend(level.filter(|level| !matches!(level, Level::Name(name) if is_wrapper(*name))));
        descend(inner, levels, visit);
        levels.truncate(depth);
    };
    match &expr.kind {
        Kind::Object(properties) => {
            properties.iter().for_each(|own| inside(own.name().map(Level::Name), own.value()))
        }
        Kind::List(items) | Kind::Template(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(place, item)| inside(Some(Level::Place(place)), item));
        }
        Kind::Text(literal) => visit(levels, literal),
        _ => expr.each_part(&mut |part| inside(None, part)),
    }
}
