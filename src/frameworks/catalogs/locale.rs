//! The messages of one language, and how a key finds one among them.

use super::setup::{ADDED, Setup};
use crate::eval::{Evaluator, Value, WILD, fits};
use crate::ir::FileId;
use crate::project::{Catalog, Project, folder_of, is_same_language};

/// How a library reads a key such as `menu.open`.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    /// What separates the levels. Empty if nothing does.
    pub separator: &'static str,
    /// Whether a message named `menu.open` hides the `open` in `menu`.
    pub is_flat_first: bool,
}

impl Keys {
    pub const NESTED: Self = Self { separator: ".", is_flat_first: false };
    pub const FLAT_FIRST: Self = Self { separator: ".", is_flat_first: true };
    pub const FLAT: Self = Self { separator: "", is_flat_first: true };
}

/// What the name of a catalog's file has to do with a key.
#[derive(Clone, Copy)]
pub(crate) enum Namespace<'k> {
    /// The app merges its files, each as it is or under its name.
    Merged,
    /// The key is in this one. [`WILD`] is any.
    Named(&'k str),
    /// The key is in the file of just this name, or of none.
    Exactly(Option<&'k str>),
    /// Each file is read as it is.
    Ignored,
}

/// The messages of one language.
#[derive(Clone, Copy)]
pub(crate) struct Locale<'a> {
    /// `None` for whatever the app hands over as the page's messages.
    pub language: Option<&'a str>,
    pub(super) setup: Setup<'a>,
    /// A component's own messages, by language.
    pub(super) local: Value<'a>,
    /// All that the app may read, in any language.
    pub(super) catalogs: &'a [&'a Catalog],
}

impl<'a> Locale<'a> {
    /// The messages for `key`, as the library usually reads it.
    pub fn find(self, vm: &mut Evaluator<'a>, key: &str) -> Vec<Value<'a>> {
        self.find_in(vm, Namespace::Merged, key, self.setup.library.keys)
    }

    /// What the app is seen to hand over comes before what its folders suggest.
    pub fn find_in(
        self,
        vm: &mut Evaluator<'a>,
        namespace: Namespace,
        key: &str,
        keys: Keys,
    ) -> Vec<Value<'a>> {
        for roots in self.declared(vm) {
            let mut found = Vec::new();
            for root in roots {
                let inner = match namespace {
                    Namespace::Named(name) => members(vm, root, name),
                    _ => vec![root],
                };
                found.extend(inner.into_iter().flat_map(|inner| find(vm, inner, key, keys)));
            }
            if !found.is_empty() {
                return found;
            }
        }
        // An app's own catalogs come before a shared package's, and a namespace's file before others.
        let project = vm.world.project;
        let mut files: Vec<_> =
            self.files().filter(|catalog| may_have(project, catalog, key)).collect();
        let rank = |catalog: &&Catalog| {
            let is_shared = project.package_of(catalog.file) != project.package_of(self.setup.file);
            (is_shared, matches!(namespace, Namespace::Named(_)) && catalog.namespace.is_none())
        };
        files.sort_by_key(rank);
        for peers in files.chunk_by(|one, other| rank(one) == rank(other)) {
            let found: Vec<_> = peers
                .iter()
                .flat_map(|catalog| find_in_file(vm, catalog, namespace, key, keys))
                .collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// Its catalogs.
    pub fn files(self) -> impl Iterator<Item = &'a Catalog> {
        let is_own = move |catalog: &&Catalog| {
            self.language.is_some_and(|language| is_same_language(language, &catalog.language))
        };
        self.catalogs.iter().copied().filter(is_own)
    }

    /// The component's own messages, and then those that the app hands to the library.
    fn declared(self, vm: &mut Evaluator<'a>) -> [Vec<Value<'a>>; 2] {
        let library = self.setup.library;
        let Some(language) = self.language else {
            return [
                Vec::new(),
                library.current.iter().flat_map(|name| self.setup.values(vm, &[name])).collect(),
            ];
        };
        [vec![self.local], by_language(vm, self.setup)].map(|tables| {
            let fields = tables.into_iter().flat_map(|table| vm.fields(table).known);
            fields
                .filter(|(field, _)| is_same_language(field.name, language))
                .map(|(field, _)| field.value)
                .collect()
        })
    }
}

/// The objects in which the app hands over messages by language.
pub(super) fn by_language<'a>(vm: &mut Evaluator<'a>, setup: Setup<'a>) -> Vec<Value<'a>> {
    let settings = setup.library.by_language.iter().chain(&[ADDED]);
    settings.flat_map(|name| setup.values(vm, &[name])).collect()
}

/// The catalogs that the app of `file` may read with `library`.
pub(super) fn catalogs_of<'p>(
    project: &'p Project,
    library: &super::Library,
    file: FileId,
) -> Vec<&'p Catalog> {
    let own = project.package_of(file);
    let mut catalogs: Vec<_> = project
        .catalogs()
        .iter()
        .filter(|catalog| library.reads(project.path(catalog.file)))
        .collect();
    let is_own = |catalog: &&Catalog| project.package_of(catalog.file) == own;
    if catalogs.iter().any(|catalog| catalog.is_certain && is_own(catalog)) {
        // `apps/blog` is nothing to `apps/shop`, but `packages/ui` may be.
        let parent = |package: &'p str| folder_of(package.trim_end_matches('/'));
        catalogs.retain(|catalog| {
            let package = project.package_of(catalog.file);
            catalog.is_certain && (package == own || parent(package) != parent(own))
        });
    } else {
        catalogs.retain(|catalog| catalog.is_certain || project.loads(catalog));
    }
    catalogs
}

/// Most catalogs need not be parsed to see that they lack a key.
fn may_have(project: &Project, catalog: &Catalog, key: &str) -> bool {
    let words = key.rsplit(|char: char| !char.is_ascii_alphanumeric() && char != '_');
    let word =
        words.into_iter().find(|word| word.contains(|char: char| char.is_ascii_alphabetic()));
    let text = project.text(catalog.file).unwrap_or_default();
    match word {
        // An index may merge its neighbours under names of its own.
        Some(word) => text.contains(word) || text.contains("import "),
        None => !key.contains(WILD) || project.all_holders().contains(&catalog.file),
    }
}

fn find_in_file<'a>(
    vm: &mut Evaluator<'a>,
    catalog: &'a Catalog,
    namespace: Namespace,
    key: &str,
    keys: Keys,
) -> Vec<Value<'a>> {
    let root = root_of(vm, catalog);
    let roots = match (namespace, catalog.namespace.as_deref()) {
        (Namespace::Named(wanted), Some(own)) => Vec::from_iter(fits(wanted, own).then_some(root)),
        (Namespace::Named(wanted), None) => [members(vm, root, wanted), vec![root]].concat(),
        (Namespace::Merged, Some(own)) => {
            vec![own.rsplit('/').fold(root, |inner, name| vm.object(&[(name, inner)])), root]
        }
        (Namespace::Exactly(wanted), own) => Vec::from_iter((wanted == own).then_some(root)),
        (Namespace::Merged, None) | (Namespace::Ignored, _) => vec![root],
    };
    roots
        .into_iter()
        .map(|root| find(vm, root, key, keys))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// What a catalog exports, without the language that it may be wrapped in.
fn root_of<'a>(vm: &mut Evaluator<'a>, catalog: &'a Catalog) -> Value<'a> {
    let names: Vec<_> = vm.export_names(catalog.file).collect();
    let name = if let [only] = names[..] { only } else { "default" };
    let exported = vm.export(catalog.file, name).unwrap_or(Value::Module(catalog.file));
    let messages = super::setup::unwrapped(vm, exported);
    let wrapped = vm.get(messages, &catalog.language).map(|inner| vm.force(inner));
    wrapped.filter(|inner| matches!(inner, Value::Object(_))).unwrap_or(messages)
}

/// What `key` names in `messages`. Each of its separators may stand for nesting, or be in a name.
fn find<'a>(vm: &mut Evaluator<'a>, messages: Value<'a>, key: &str, keys: Keys) -> Vec<Value<'a>> {
    let separators = key.match_indices(keys.separator).filter(|_| !keys.separator.is_empty());
    let mut splits: Vec<_> =
        separators.map(|(at, found)| (&key[..at], Some(&key[at + found.len()..]))).collect();
    // What is not known of a key may be several levels.
    splits.extend(key.ends_with(WILD).then_some((key, Some(&key[key.len().saturating_sub(1)..]))));
    splits.insert(if keys.is_flat_first { 0 } else { splits.len() }, (key, None));
    let mut found = Vec::new();
    for (name, rest) in splits {
        for member in members(vm, messages, name) {
            match rest {
                Some(rest) => {
                    vm.nested(|vm| {
                        found.extend(find(vm, member, rest, keys));
                        Value::Null
                    });
                }
                None => found.push(member),
            }
        }
        if !found.is_empty() && !key.contains(WILD) {
            break;
        }
    }
    found
}

/// The members that `name` may stand for, of those that the source spells out.
fn members<'a>(vm: &mut Evaluator<'a>, messages: Value<'a>, name: &str) -> Vec<Value<'a>> {
    let mut members = Vec::new();
    for option in vm.options(messages) {
        match *option {
            list @ Value::List(_) if let Ok(index) = name.parse() => {
                members.push(vm.index(list, Value::number(index)));
            }
            Value::List(items) if name.contains(WILD) => {
                members.extend(items.iter().map(|item| item.value))
            }
            object @ (Value::Object(_) | Value::Module(_)) if name.contains(WILD) => {
                let fields = vm.fields(object).known.into_iter();
                members.extend(
                    fields
                        .filter(|(field, _)| fits(name, field.name))
                        .map(|(field, _)| field.value),
                );
            }
            object @ (Value::Object(_) | Value::Module(_)) => {
                members.extend(vm.get(object, vm.intern(name)))
            }
            _ => {}
        }
    }
    let options = members.into_iter().flat_map(|member| vm.options(member));
    options
        .copied()
        .filter(|member| !member.is_unknown() && !matches!(member, Value::Null))
        .collect()
}
