//! Which files and objects hold translated messages, and in which language.

use rustc_hash::FxHashMap;

use super::languages::is_language_tag;
use super::{Project, folder_of};
use crate::ir::{Expr, FileId, Kind, Property, Site};
use crate::lower::Language;

/// The folders in which the libraries and their guides keep catalogs.
const FOLDERS: &str = "\
    locale locales _locales i18n _i18n l10n intl lang langs language languages messages \
    translation translations dictionaries dictionary gettext";

/// Codes that are English words or names in CSS too, as in `{ id, to }` and `{ lt, gt }`.
const WORDS: &str = "am as be br id is it lt ml mr ms mt my no or so th tr";

/// A file of data or code whose path names a language.
pub(crate) struct Catalog {
    pub file: FileId,
    pub language: Box<str>,
    /// The rest of its name: `shop` in `en/shop.json`, `shop/en.json` and `shop.en.yaml`.
    pub namespace: Option<Box<str>>,
    /// Its path without the language, which its translations share.
    pub pattern: Box<str>,
    /// Whether it lies in a folder of catalogs. Elsewhere `de.json` may as well be about Germany.
    pub is_certain: bool,
}

impl Project {
    /// Sorted by file.
    pub fn catalogs(&self) -> &[Catalog] {
        self.catalogs.get_or_init(|| {
            let mut catalogs: Vec<_> =
                self.under("").filter_map(|(file, _)| self.named(file)).collect();
            let mut translations = FxHashMap::<_, usize>::default();
            for catalog in &catalogs {
                *translations.entry(catalog.pattern.clone()).or_default() += 1;
            }
            // A lone `id.ts` is not Indonesian.
            catalogs.retain(|catalog| {
                catalog.is_certain
                    || translations[&catalog.pattern] > 1
                    || !is_word(&catalog.language)
            });
            catalogs
        })
    }

    pub fn catalog(&self, file: FileId) -> Option<&Catalog> {
        // Most edits need not have all paths read.
        if self.catalogs.get().is_none() {
            self.named(file)?;
        }
        let catalogs = self.catalogs();
        Some(&catalogs[catalogs.binary_search_by_key(&file, |catalog| catalog.file).ok()?])
    }

    /// Whether `file` is a catalog by its place, so that code reads it by key and in no other way.
    pub fn is_catalog(&self, file: FileId) -> bool {
        self.catalog(file).is_some_and(|catalog| catalog.is_certain)
    }

    /// The language of the message at `site`: its file's, or that of `en` in `{ en: …, fr: … }`.
    pub fn language_at(&self, site: Site) -> Option<&str> {
        match self.catalog(site.file) {
            Some(catalog) => Some(&catalog.language),
            None => self.languages_around(site)?.1.name(),
        }
    }

    /// The object by language that holds `site`, and its property that does.
    pub fn languages_around(&self, site: Site) -> Option<(&Expr, &Property)> {
        let (text, language) = (self.text(site.file).ok()?, self.language(site.file));
        // Most files need not be walked to see that no such key stands before the text.
        let mut keys = text.get(..site.range().start)?.split(':').filter_map(|before| {
            let before = before.trim_end_matches(['"', '\'']);
            before.rsplit(|char: char| !char.is_ascii_alphanumeric() && !"-_".contains(char)).next()
        });
        keys.any(|key| is_language_tag(key) && !is_word(key)).then_some(())?;
        let mut found = None;
        self.module(site.file).ok()?.walk(&mut |expr| {
            let least = if language.is_data() || self.may_hold_messages(site.file) { 1 } else { 2 };
            if found.is_none() && is_by_language(expr) && expr.properties().len() >= least {
                let own = expr.properties().iter().find(|own| holds(own.value(), site));
                found = own.map(|own| (expr, own));
            }
        });
        found
    }

    /// Whether `file` is a catalog, or names a translation library and so may have one inside.
    pub fn may_hold_messages(&self, file: FileId) -> bool {
        let names_it =
            |text: &str| ["i18n", "I18n", "intl", "Intl"].iter().any(|word| text.contains(word));
        self.catalog(file).is_some()
            || names_it(self.path(file))
            || self.text(file).is_ok_and(names_it)
    }

    /// Whether code in `file` may look messages up.
    pub fn may_translate(&self, file: FileId) -> bool {
        let words = ["ranslat", "ocale", "ictionar", "lingui", "olgee", "export *", "export {"];
        self.may_hold_messages(file)
            || self.text(file).is_ok_and(|text| words.iter().any(|word| text.contains(word)))
    }

    /// Whether code imports `catalog`, or names its folder as in `` `./lang/${code}.json` ``.
    pub fn loads(&self, catalog: &Catalog) -> bool {
        let before_language = catalog.pattern.split('\0').next().unwrap_or_default();
        let folder = folder_of(before_language).trim_end_matches('/').rsplit('/').next();
        let folder = format!("/{}/", folder.unwrap_or_default());
        let names_all = |file: &FileId| {
            let mut rests = self.text(*file).unwrap_or_default().split(&folder).skip(1);
            !self.language(*file).is_data()
                && rests.any(|rest| rest.starts_with(['$', '{', '*', '\'', '"']))
        };
        let mut readers = self.importers(catalog.file);
        readers.extend(self.mentioning(&folder).into_iter().filter(names_all));
        readers.into_iter().any(|file| catalog.is_certain || self.may_translate(file))
    }

    /// What the path of `file` says, if it names a language.
    fn named(&self, file: FileId) -> Option<Catalog> {
        let declared = self.file(file).declared;
        (declared.is_data() || matches!(declared, Language::Script(_))).then_some(())?;
        let path = self.path(file);
        let (stem, _) = path.rsplit_once('.')?;
        let is_home = |folder: &&str| FOLDERS.split(' ').any(|own| own == *folder);
        let home = folder_of(path).rsplit('/').find(is_home);
        let below = match home {
            Some(home) => &stem[offset_in(path, home) + home.len() + 1..],
            None if declared.is_data() => {
                stem.rmatch_indices('/').nth(1).map_or(stem, |(at, _)| &stem[at + 1..])
            }
            None => &stem[folder_of(path).len()..],
        };
        let names: Vec<_> = below.split(['/', '.']).collect();
        // In `en/it.json` the folder is the language.
        let language = *names.iter().find(|name| is_language_tag(name))?;
        let start = offset_in(path, language);
        let is_namespace = |name: &&str| {
            *name != language && !matches!(*name, "index" | "default" | "LC_MESSAGES")
        };
        let namespace = names.iter().copied().filter(is_namespace).collect::<Vec<_>>().join("/");
        Some(Catalog {
            file,
            language: language.into(),
            namespace: (!namespace.is_empty()).then(|| namespace.into()),
            pattern: format!("{}\0{}", &path[..start], &path[start + language.len()..]).into(),
            is_certain: home.is_some(),
        })
    }
}

/// Whether `expr` is an object such as `{ en: …, 'pt-BR': … }`.
pub(crate) fn is_by_language(expr: &Expr) -> bool {
    let names = || expr.properties().iter().map(Property::name);
    matches!(expr.kind, Kind::Object(_))
        && names().all(|name| name.is_some_and(is_language_tag))
        && !names().flatten().all(is_word)
}

/// Whether `expr` has a text at `site`. In YAML an object's own site says nothing.
pub(super) fn holds(expr: &Expr, site: Site) -> bool {
    let mut holds = false;
    expr.walk(&mut |inner| holds |= inner.as_text().is_some_and(|text| text.site == site));
    holds
}

fn is_word(tag: &str) -> bool {
    WORDS.split(' ').any(|word| word == tag)
}

/// Where `part`, which is a slice of `whole`, starts in it.
fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}
