//! The one pass over all files, and the questions that are answered from what it kept.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::memmem::{self, Finder};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Project, decode, folder_of, read, stem_of};
use crate::ir::FileId;
use crate::parallel;
use crate::text::{self, Form};

/// Bytes of text kept for later searches. Files past it are read again.
const KEPT_BYTES: usize = 24 << 20;

/// Most plans search once. Past this many files, keeping their texts costs more than it may save.
const KEPT_AT_ONCE: usize = 1_000;

/// Words that a file must all hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Query(pub Vec<String>);

/// What one plan seeks and has found. The next plan starts without it.
#[derive(Default)]
pub(super) struct Sought {
    /// What the one search of all files will look for, if it is needed. Sorted.
    queries: Vec<Query>,
    holders: OnceCell<Holders>,
    /// Each file that was read without an import, with a word that its readers hold.
    readers: RefCell<FxHashMap<FileId, String>>,
}

struct Holders {
    /// Each query that a file satisfies. Sorted.
    by_query: Vec<(usize, FileId)>,
    /// The files among them, once each.
    all: Vec<FileId>,
}

/// The hash of the last name in each specifier that a file imports. Sorted.
pub(super) type Imports = Vec<(u64, FileId)>;

impl Project {
    /// Starts a plan that looks for `queries`, and forgets the last one.
    pub fn seek(&mut self, mut queries: Vec<Query>) {
        queries.sort_unstable();
        queries.dedup();
        self.sought = Sought { queries, ..Sought::default() };
    }

    /// The files that satisfy `query`, which is one of those that are sought.
    pub fn holders(&self, query: &Query) -> Vec<FileId> {
        let Ok(number) = self.sought.queries.binary_search(query) else { return Vec::new() };
        files_at(&self.search().by_query, number).collect()
    }

    /// The files that may hold a text of the batch.
    pub fn all_holders(&self) -> &[FileId] {
        &self.search().all
    }

    /// Whether `text` satisfies any query.
    pub fn is_sought(&self, text: &str) -> bool {
        self.sought.queries.iter().any(|query| query.0.iter().all(|word| text.contains(word)))
    }

    /// The files that hold `needle`.
    pub fn mentioning(&self, needle: &str) -> Vec<FileId> {
        let finder = Finder::new(needle);
        self.scan(|file, bytes, found| found.extend(finder.find(bytes).map(|_| file)))
    }

    /// The files that hold any of `needles`.
    pub fn mentioning_any(&self, needles: &[String]) -> Vec<FileId> {
        let finder = AhoCorasick::new(needles).ok();
        self.scan(|file, bytes, found| {
            found
                .extend(finder.as_ref().is_none_or(|finder| finder.is_match(bytes)).then_some(file))
        })
    }

    /// The files that import `file`.
    pub fn importers(&self, file: FileId) -> Vec<FileId> {
        let path = self.path(file);
        let mut names = vec![stem_of(path)];
        if matches!(names[0], "index" | "main") {
            // It is imported by its folder's name, or by its package's.
            names.extend(folder_of(path).rsplit('/').take(3));
        }
        let mut importers: Vec<_> = names.iter().flat_map(|name| self.importing(name)).collect();
        importers.sort_unstable();
        importers.dedup();
        importers
            .retain(|importer| *importer != file && self.imported_by(*importer).contains(&file));
        importers
    }

    /// The files that import `package`.
    pub fn importers_of_package(&self, package: &str) -> Vec<FileId> {
        let quoted = ['"', '\''].map(|quote| format!("{quote}{package}{quote}"));
        let names_it = |text: &str| quoted.iter().any(|name| text.contains(name));
        self.importing(package).filter(|file| self.text(*file).is_ok_and(names_it)).collect()
    }

    /// The files that import something whose last name is that of `specifier`.
    fn importing(&self, specifier: &str) -> impl Iterator<Item = FileId> {
        let imports = self.specifiers.get().unwrap_or_else(|| {
            self.search();
            self.specifiers.get_or_init(Vec::new)
        });
        files_at(imports, FxBuildHasher.hash_one(short_name(specifier)))
    }

    /// Records that a framework hands `file` to code that holds `word`, without an import.
    pub fn note_reader(&self, file: FileId, word: &str) {
        self.sought.readers.borrow_mut().entry(file).or_insert_with(|| word.to_owned());
    }

    pub fn has_reader(&self, file: FileId) -> bool {
        self.sought.readers.borrow().contains_key(&file)
    }

    /// The files that may get hold of what `file` exports.
    pub fn receivers(&self, file: FileId) -> Vec<FileId> {
        // Whoever reads a message names its key, so a catalog's importers need not be followed.
        if self.is_catalog(file) {
            return Vec::new();
        }
        let app = self.app_of(file);
        let readers = app.conventions().flat_map(|framework| framework.readers(app, file));
        let word = self.sought.readers.borrow().get(&file).cloned();
        let is_code = |file: &FileId| self.language(*file).has_code();
        word.iter()
            .flat_map(|word| self.mentioning(word))
            .filter(is_code)
            .chain(self.importers(file))
            .chain(readers)
            .collect()
    }

    /// `files`, each after those of them that it imports.
    pub fn callers_last(&self, files: &[FileId]) -> Vec<FileId> {
        let mut waiting: FxHashSet<_> = files.iter().copied().collect();
        let mut stack: Vec<_> = files.iter().rev().map(|file| (*file, false)).collect();
        let mut sorted = Vec::new();
        while let Some((file, is_ready)) = stack.pop() {
            if is_ready {
                sorted.push(file);
            } else if waiting.remove(&file) {
                stack.push((file, true));
                let imports = if waiting.is_empty() { &[] } else { self.imported_by(file) };
                stack.extend(imports.iter().map(|import| (*import, false)));
            }
        }
        sorted
    }

    /// The files that `file` imports, found without parsing it.
    pub fn imported_by(&self, file: FileId) -> &[FileId] {
        self.file(file).imports.get_or_init(|| {
            let text = self.text(file).unwrap_or_default();
            Specifiers::new()
                .of(text.as_bytes())
                .filter_map(|specifier| self.resolve(file, specifier))
                .collect()
        })
    }

    /// The one pass for the plan's queries. A project's first also notes what each file imports.
    fn search(&self) -> &Holders {
        self.sought.holders.get_or_init(|| {
            let matcher = Matcher::new(&self.sought.queries);
            let specifiers = self.specifiers.get().is_none().then(Specifiers::new);
            let found = self.scan(|file, bytes, found| {
                let imports = specifiers.iter().flat_map(|specifiers| specifiers.of(bytes));
                let hashes = imports.map(|specifier| FxBuildHasher.hash_one(short_name(specifier)));
                found.extend(hashes.map(|hash| Found::Import(hash, file)));
                matcher.each_held(bytes, |query| found.push(Found::Holder(query, file)));
            });
            let (mut by_query, mut imports) = (Vec::new(), Vec::new());
            for found in found {
                match found {
                    Found::Holder(query, file) => by_query.push((query, file)),
                    Found::Import(hash, file) => imports.push((hash, file)),
                }
            }
            self.specifiers.get_or_init(|| imports);
            let mut all: Vec<_> = by_query.iter().map(|(_, file)| *file).collect();
            all.sort_unstable();
            all.dedup();
            Holders { by_query, all }
        })
    }

    /// Gives each file's bytes to `inspect`, on all cores, and sorts what it finds.
    fn scan<T: Ord + Send>(&self, inspect: impl Fn(FileId, &[u8], &mut Vec<T>) + Sync) -> Vec<T> {
        thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::new(Vec::with_capacity(64 << 10)));
        let (root, files) = (&self.root, &self.files);
        let texts = files.iter().filter_map(|file| file.text.get()?.as_ref().ok());
        let kept = AtomicUsize::new(texts.map(String::len).sum());
        let keeps = self.was_searched.replace(true) || files.len() <= KEPT_AT_ONCE;
        let ids: Vec<_> = self.under("").map(|(id, _)| id).collect();
        let mut found = parallel::each(&ids, 64, |&id, found| {
            let file = &files[id.0 as usize];
            if let Some(Ok(text)) = file.text.get() {
                return inspect(id, text.as_bytes(), found);
            }
            BUFFER.with_borrow_mut(|buffer| {
                let Ok(bytes) = read(root, &file.path, buffer) else { return };
                inspect(id, searchable(bytes).as_bytes(), found);
                if keeps && kept.fetch_add(bytes.len(), Ordering::Relaxed) < KEPT_BYTES {
                    file.text.get_or_init(|| decode(bytes));
                }
            });
        });
        found.sort_unstable();
        found
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Found {
    Holder(usize, FileId),
    Import(u64, FileId),
}

/// The files that `sorted` lists under `key`.
fn files_at<K: Copy + Ord>(sorted: &[(K, FileId)], key: K) -> impl Iterator<Item = FileId> {
    let from = sorted.partition_point(|(found, _)| *found < key);
    sorted[from..].iter().take_while(move |(found, _)| *found == key).map(|(_, file)| *file)
}

/// Tells which queries a file satisfies.
struct Matcher<'q> {
    queries: Vec<Vec<Finder<'q>>>,
    /// Finds the first word of any query. A few words are found faster one by one.
    firsts: Option<AhoCorasick>,
    is_ascii: bool,
}

impl<'q> Matcher<'q> {
    fn new(queries: &'q [Query]) -> Self {
        let firsts = queries.iter().filter_map(|query| query.0.first());
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(firsts);
        Self {
            queries: queries
                .iter()
                .map(|query| query.0.iter().map(Finder::new).collect())
                .collect(),
            firsts: (queries.len() > 8).then(build).and_then(Result::ok),
            is_ascii: queries.iter().flat_map(|query| &query.0).all(|word| word.is_ascii()),
        }
    }

    fn each_held(&self, bytes: &[u8], mut found: impl FnMut(usize)) {
        let unescaped = (!self.is_ascii).then(|| with_unescaped(bytes)).flatten();
        let bytes = unescaped.as_deref().unwrap_or(bytes);
        if self.firsts.as_ref().is_some_and(|firsts| !firsts.is_match(bytes)) {
            return;
        }
        for (number, words) in self.queries.iter().enumerate() {
            if words.iter().all(|word| word.find(bytes).is_some()) {
                found(number);
            }
        }
    }
}

/// A file in UTF-16 or Latin-1 is never edited, but one that holds the text must be named.
fn searchable(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0, Cow::Borrowed)
}

/// `bytes` and then their text, if they may spell a letter as `\u00e9` or `&eacute;`.
fn with_unescaped(bytes: &[u8]) -> Option<Vec<u8>> {
    let raw = str::from_utf8(bytes).ok()?;
    let text = if raw.contains("\\u") { text::decode(Form::Json, raw) } else { raw.into() };
    let text = htmlize::unescape(text);
    (text != raw).then(|| [bytes, text.as_bytes()].concat())
}

/// `../ui/Card.vue` and `@acme/card` both give a name that a file can be looked up by.
fn short_name(specifier: &str) -> &str {
    let name =
        specifier.rsplit('/').next().unwrap_or_default().trim_start_matches(['@', '~', '#', '$']);
    name.split(['.', '?']).next().unwrap_or_default()
}

/// Finds the quoted text after `from`, `import`, `require`, `src=` and `templateUrl:`.
struct Specifiers([memmem::Finder<'static>; 5]);

impl Specifiers {
    fn new() -> Self {
        Self(["from", "import", "require", "src=", "templateUrl:"].map(Finder::new))
    }

    fn of<'b>(&self, bytes: &'b [u8]) -> impl Iterator<Item = &'b str> {
        let ends = self
            .0
            .iter()
            .flat_map(move |word| word.find_iter(bytes).map(|at| at + word.needle().len()));
        ends.filter_map(|end| {
            let rest = bytes[end..].trim_ascii_start();
            let (quote, rest) =
                rest.strip_prefix(b"(").unwrap_or(rest).trim_ascii_start().split_first()?;
            let length = rest
                .iter()
                .take(if b"\"'".contains(quote) { 200 } else { 0 })
                .position(|byte| byte == quote)?;
            str::from_utf8(&rest[..length]).ok()
        })
    }
}
