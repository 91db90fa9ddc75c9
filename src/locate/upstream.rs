//! The views that hold a text, found from its literals up: for pages whose entry is not known, or
//! does not lead to the text.

use rustc_hash::{FxHashMap, FxHashSet};

use super::holders::{holders, literals_like};
use super::readers_of;
use crate::eval::{Evaluator, Root};
use crate::ir::{FileId, Kind, Module};
use crate::limits;
use crate::lower::{Grammar, Language};
use crate::project::{Project, stem_of};
use crate::request::Op;

/// More files would have to be run than the limit allows.
pub(super) struct TooMany;

/// Runs the files through which a text of `op` can reach the page of `routed`, and gives their views.
pub(super) fn roots<'a>(
    evaluator: &mut Evaluator<'a>,
    op: &Op,
    routed: &[FileId],
) -> Result<Vec<Root<'a>>, TooMany> {
    let project = evaluator.world.project;
    let mut upstream = Upstream {
        project,
        routed,
        on_page: FxHashMap::default(),
        seen: FxHashSet::default(),
        files: Vec::new(),
    };
    let mut watched = Vec::new();
    let mut holders = holders(project, op);
    if holders.len() > 8 * limits::EXPLORED_FILES {
        return Err(TooMany);
    }
    // Once files have been patched, only they can hold the new text.
    let patched = evaluator.world.patched;
    holders.retain(|file| {
        (patched.is_empty() || patched.iter().any(|(patched, _)| patched == file))
            && upstream.is_on_page(*file)
    });
    project.lower_ahead(&holders);
    for file in holders {
        let module = evaluator.world.module(file);
        let literals = module.map(|module| literals_like(module, op)).unwrap_or_default();
        watched.extend(&literals);
        literals.first().into_iter().for_each(|_| upstream.add(file));
        if project.is_catalog(file) || project.language(file).is_data() {
            if !literals.is_empty()
                && !project.is_catalog(file)
                && project.importers(file).is_empty()
            {
                project.note_reader(file, stem_of(project.path(file)));
            }
            literals
                .iter()
                .filter(|literal| literal.key.is_some())
                .take(8)
                .flat_map(|literal| readers_of(project, literal, false))
                .for_each(|reader| upstream.add(reader));
        }
    }

    evaluator.start_watching(watched, &op.new);
    let mut explored = 0;
    while explored < upstream.files.len() && upstream.files.len() <= limits::EXPLORED_FILES {
        explored = upstream.files.len();

        for leak in evaluator.explore_further(&upstream.files) {
            project.receivers(leak).into_iter().for_each(|file| upstream.add(file));
        }
    }
    evaluator.stop_watching();
    if upstream.files.len() > limits::EXPLORED_FILES {
        return Err(TooMany);
    }
    let mut roots = evaluator.floating_roots();
    let is_hinted = |(file, path): &(FileId, &str)| {
        !upstream.seen.contains(file) && op.hint.as_ref().is_some_and(|hint| hint.names(path))
    };
    roots.extend(
        project.under("").filter(is_hinted).map(|(file, _)| evaluator.component_root(file)),
    );
    Ok(roots)
}

struct Upstream<'c> {
    project: &'c Project,
    routed: &'c [FileId],
    on_page: FxHashMap<FileId, bool>,
    seen: FxHashSet<FileId>,
    files: Vec<FileId>,
}

impl Upstream<'_> {
    /// Adds `file`, and for a component those that render it.
    fn add(&mut self, file: FileId) {
        if self.seen.len() > 2 * limits::EXPLORED_FILES
            || !self.seen.insert(file)
            || !self.is_on_page(file)
        {
            return;
        }
        let callers = if self.has_markup(file) { self.project.importers(file) } else { Vec::new() };
        for caller in callers {
            if self.has_markup(caller) || self.project.path(caller).contains("index.") {
                self.add(caller);
            }
        }
        self.files.push(file);
    }

    /// Whether it may define components.
    fn has_markup(&self, file: FileId) -> bool {
        let has_element =
            |module: &Module| module.has(|expr| matches!(expr.kind, Kind::Element(_)));
        match self.project.language(file) {
            // Most scripts without a tag need not be parsed.
            Language::Script(Grammar::Tsx) | Language::Elixir => {
                self.project.text(file).is_ok_and(|text| text.contains("</") || text.contains("/>"))
                    && self.project.module(file).is_ok_and(has_element)
            }
            Language::Markup(_) | Language::Markdown { .. } => true,
            _ => false,
        }
    }

    /// Whether `file` is not another page, nor imported only by other pages.
    fn is_on_page(&mut self, file: FileId) -> bool {
        if self.routed.contains(&file) {
            return true;
        } else if self.routed.is_empty() {
            return !self.project.is_about_the_code(file)
                || !self.project.importers(file).is_empty();
        } else if let Some(known) = self.on_page.get(&file) {
            return *known;
        }
        // An import cycle gives no reason to leave a file out.
        self.on_page.insert(file, true);
        let mut importers = self.project.importers(file);
        // A generated table of routes imports every page.
        importers.retain(|importer| {
            !(self.project.is_page(file) && self.project.path(*importer).contains(".gen."))
        });
        let is_on_page = if importers.is_empty() {
            !self.project.is_page(file) && !self.project.is_about_the_code(file)
        } else {
            importers.into_iter().any(|importer| self.is_on_page(importer))
        };
        self.on_page.insert(file, is_on_page);
        is_on_page
    }
}
