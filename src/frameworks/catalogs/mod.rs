//! What all translation libraries share: from a key to its message, in the languages that the page
//! may be in.
//!
//! A library describes itself as a [`Library`], and answers a call with a [`Lookup`].

mod consequences;
mod format;
mod ids;
mod locale;
mod lookup;
mod plurals;
mod po;
mod setup;

use crate::eval::{Arguments, Evaluator, Foreign, Value};
use crate::ir::{Expr, FileId};
use crate::project::{App, Project};
use crate::text::message::Syntax;

pub(super) use consequences::consequences;
pub(super) use format::Format;
pub(super) use ids::{Id, IdPart};
pub(super) use locale::{Keys, Locale, Namespace};
pub(super) use lookup::Lookup;
pub(super) use plurals::Count;
pub(super) use po::Po;
pub(super) use setup::Setup;

/// Where a translation library gets its settings and its messages.
pub(super) struct Library {
    pub name: &'static str,
    /// Its packages and their entry points. Only a file that imports one can set it up.
    pub packages: &'static [&'static str],
    /// The functions and components whose first argument, or whose props, are its settings.
    pub set_up_by: &'static [&'static str],
    /// Its configuration files, each with the path to its settings in what the file exports.
    pub config_files: &'static [(&'static str, &'static [&'static str])],
    /// The settings that hold messages by language.
    pub by_language: &'static [&'static str],
    /// The settings that hold the messages of the page's language.
    pub current: &'static [&'static str],
    /// The functions that take a language, perhaps a namespace, and messages.
    pub added_by: &'static [&'static str],
    /// The settings that name the language in which the app is written, or to which it falls back.
    pub source_settings: &'static [&'static str],
    /// That language, where no setting names one and the library has a default.
    pub source: Option<&'static str>,
    /// Packages that fetch messages.
    pub backends: &'static [&'static str],
    /// Whether a catalog that no code loads may be a mere extract of the default messages.
    pub may_be_extracted: bool,
    /// The extensions of its catalogs.
    pub extensions: &'static [&'static str],
    pub keys: Keys,
    pub routing: for<'a> fn(&mut Evaluator<'a>, Setup<'a>) -> Routing<'a>,
    /// The id that a call or an element spells out, where a text may be its own id.
    pub id_of: fn(&Expr) -> Vec<Id>,
    /// The props or fields that hold a key, each with the one that holds its default.
    pub defaults: &'static [(&'static str, &'static str)],
    /// The syntax of the translations of an id or a default.
    pub syntax: Option<Syntax>,
    /// The extensions of code that is not read, and may ask for an id too.
    pub unread: &'static [&'static str],
    /// The command that must be run after the catalog at this path has changed.
    pub compiler: fn(App, &str) -> Option<&'static str>,
}

/// What a page's URL says about its language.
#[derive(Clone, Copy)]
pub(super) enum Routing<'a> {
    /// Nothing for sure: `/it` may be about computers.
    Unknown,
    /// It starts with the language, unless that is this one.
    Prefixed { except: Option<&'a str> },
}

impl Library {
    /// The base for a library's own description.
    pub const PLAIN: Self = Self {
        name: "",
        packages: &[],
        set_up_by: &[],
        config_files: &[],
        by_language: &[],
        current: &[],
        added_by: &[],
        source_settings: &[],
        source: None,
        backends: &[],
        may_be_extracted: false,
        extensions: &["json", "yaml", "yml", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts"],
        keys: Keys::NESTED,
        routing: |_, _| Routing::Unknown,
        id_of: |_| Vec::new(),
        defaults: &[],
        syntax: None,
        unread: &[],
        compiler: |_, _| None,
    };

    /// Whether the app of `file` depends on it or imports it.
    pub fn is_used(&self, project: &Project, file: FileId) -> bool {
        let is_own = |other: FileId| project.package_of(other) == project.package_of(file);
        self.is_dependency(project, file) || self.importers(project).into_iter().any(is_own)
    }

    /// The result of a call that sets it up. The messages that it is given are read by key, so this
    /// is no other use of them.
    pub fn set_up<'a>(&self, vm: &Evaluator<'a>, callee: &'a Foreign<'a>) -> Option<Value<'a>> {
        // `new VueI18n(…)` calls the default export.
        let mut names = self.set_up_by.iter().chain(self.added_by).chain(&["default"]);
        names.any(|name| *name == callee.name).then(|| vm.result_of(callee, Arguments(&[])))
    }

    fn is_dependency(&self, project: &Project, file: FileId) -> bool {
        self.packages.iter().any(|package| project.depends_on(file, package))
    }

    fn importers(&self, project: &Project) -> Vec<FileId> {
        let mut files: Vec<_> = self
            .packages
            .iter()
            .flat_map(|package| project.importers_of_package(package))
            .collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    fn reads(&self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, extension)| self.extensions.contains(&extension))
    }
}
