//! Which files are catalogs of translated messages, and in which language.

use super::{Project, stem_of};
use crate::ir::FileId;
use crate::lower::Language;

const FOLDERS: [&str; 11] = [
    "locale",
    "locales",
    "_locales",
    "i18n",
    "intl",
    "lang",
    "langs",
    "languages",
    "messages",
    "translations",
    "dictionaries",
];

impl Project {
    /// Whether `file` is a catalog, or names a translation library and so may have one inside.
    pub fn may_hold_messages(&self, file: FileId) -> bool {
        let names_it =
            |text: &str| ["i18n", "I18n", "intl", "Intl"].iter().any(|word| text.contains(word));
        language_of(self.path(file)).is_some()
            || names_it(self.path(file))
            || self.text(file).is_ok_and(names_it)
    }

    /// Whether code in `file` may look messages up.
    pub fn may_translate(&self, file: FileId) -> bool {
        let words = ["ranslat", "ocale", "export *", "export {"];
        self.may_hold_messages(file)
            || self.text(file).is_ok_and(|text| words.iter().any(|word| text.contains(word)))
    }

    /// The files of data or code that have a language.
    pub fn catalogs(&self) -> &[FileId] {
        self.catalogs.get_or_init(|| {
            let holds_data = |file| {
                self.language(file).is_data() || matches!(self.language(file), Language::Script(_))
            };
            self.under("")
                .filter(|(file, path)| holds_data(*file) && language_of(path).is_some())
                .map(|(file, _)| file)
                .collect()
        })
    }
}

/// The language that a path names, as in `locales/pt-BR/shop.json` or `shop.en.yaml`.
pub(crate) fn language_of(path: &str) -> Option<&str> {
    let folders = || path.rsplit('/').skip(1);
    let in_name = stem_of(path).rsplit('.').next().filter(|name| is_language_tag(name));
    match folders().position(|folder| FOLDERS.contains(&folder)) {
        Some(depth) => {
            in_name.or_else(|| folders().take(depth).find(|folder| is_language_tag(folder)))
        }
        None => in_name.filter(|_| Language::of(path).is_some_and(Language::is_data)),
    }
}

/// Whether `name` looks like `en`, `pt-BR` or `zh_Hant`.
pub(crate) fn is_language_tag(name: &str) -> bool {
    let (language, region) = name.split_once(['-', '_']).unwrap_or((name, "XX"));
    language.len() == 2
        && language.bytes().all(|byte| byte.is_ascii_lowercase())
        && !matches!(language, "ui" | "db" | "js")
        && (2..=4).contains(&region.len())
}
