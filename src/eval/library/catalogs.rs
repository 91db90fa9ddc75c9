//! From a key to its messages, in the languages whose catalogs hold a text of the batch. In any
//! other language a message is unknown.

use super::super::value::{Piece, Value};
use super::super::{Evaluator, WILD, fits};
use crate::ir::{Expr, FileId, Kind, Property};
use crate::project::{is_language_tag, language_of, stem_of};

const PLURALS: [&str; 7] = ["_zero", "_one", "_two", "_few", "_many", "_other", "_plural"];

/// The messages of one language in one file.
#[derive(Clone, Copy)]
pub(super) struct Catalog<'a> {
    pub file: FileId,
    /// The file's name, where it is not the language.
    namespace: Option<&'a str>,
    messages: Value<'a>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn messages(
        &mut self,
        namespace: Option<&str>,
        key: String,
        is_unknown: bool,
    ) -> &'a [Value<'a>] {
        let project = self.world.project;
        let entry = (project.package_of(self.site.file), namespace.map(str::to_owned), key);
        if let Some(known) = self.library.messages.get(&entry) {
            return known;
        }
        // An app's own catalogs come before other apps', and the default namespace before others.
        let mut catalogs = self.catalogs().to_vec();
        let rank = |catalog: &Catalog| {
            (
                project.package_of(catalog.file) != entry.0,
                namespace.is_none() && catalog.namespace.is_some_and(|name| name != "translation"),
            )
        };
        catalogs.sort_by_cached_key(rank);
        let mut found = Vec::new();
        for peers in catalogs.chunk_by(|one, other| rank(one) == rank(other)) {
            if found.is_empty() || entry.2.contains(WILD) {
                peers.iter().for_each(|catalog| {
                    self.find_in_catalog(*catalog, namespace, &entry.2, &mut found)
                });
            }
        }
        if is_unknown && !found.is_empty() {
            // A key that is not known at all may stand for any message, of which few can matter.
            let guess = |message: &Value<'a>| match self.force(*message) {
                Value::Text(piece) if piece.taint != 0 || project.is_sought(piece.text) => {
                    Some(Value::Text(self.alloc(Piece { is_guess: true, ..piece.clone() })))
                }
                _ => None,
            };
            found = found.iter().filter_map(guess).chain([Value::State]).collect();
        }
        let found = self.slice(&found);
        self.library.messages.extend((!self.is_exhausted()).then_some((entry, found)));
        found
    }

    fn find_in_catalog(
        &mut self,
        catalog: Catalog<'a>,
        namespace: Option<&str>,
        key: &str,
        found: &mut Vec<Value<'a>>,
    ) {
        // Most catalogs need not be parsed to see that they lack the key.
        let word =
            key.rsplit(['.', WILD]).find(|word| word.parse::<usize>().is_err()).unwrap_or_default();
        let project = self.world.project;
        let is_in_vain = word.is_empty() && !project.all_holders().contains(&catalog.file);
        if is_in_vain
            || word.is_ascii() && !project.text(catalog.file).is_ok_and(|text| text.contains(word))
        {
            return;
        }
        let before = found.len();
        let below_name =
            catalog.namespace.and_then(|name| key.strip_prefix(name)?.strip_prefix('.'));
        let below_namespace = format!("{}.{key}", namespace.unwrap_or("translation"));
        let is_own =
            namespace.is_none() || catalog.namespace.is_none() || namespace == catalog.namespace;
        for key in [is_own.then_some(key), below_name, Some(&below_namespace)].into_iter().flatten()
        {
            if found.len() == before {
                self.find_message(catalog.messages, key, found);
            }
        }
    }

    /// A key's dots may stand for nesting, or be part of a name.
    fn find_message(&mut self, messages: Value<'a>, key: &str, found: &mut Vec<Value<'a>>) {
        let member = |this: &mut Self, name: &str| match this.force(messages) {
            list @ Value::List(_) => {
                vec![this.index(list, name.parse().map_or(Value::State, Value::number))]
            }
            object if name.contains(WILD) => this
                .fields(object)
                .known
                .iter()
                .filter(|(field, _)| fits(name, field.name))
                .map(|(field, _)| field.value)
                .collect(),
            object => this.get(object, this.intern(name)).into_iter().collect(),
        };
        if !matches!(self.force(messages), Value::Object(_) | Value::List(_) | Value::Module(_))
            || !self.spend(1)
        {
            return;
        }
        let before = found.len();
        found.extend(member(self, key));
        if !key.ends_with(WILD) {
            PLURALS.iter().for_each(|suffix| found.extend(member(self, &format!("{key}{suffix}"))));
        }
        let wild = key.rfind(WILD).filter(|at| key[*at..].len() == 1).map(|at| (at + 1, at));
        for (end, start) in key.match_indices('.').map(|(at, _)| (at, at + 1)).chain(wild) {
            if found.len() == before || key.contains(WILD) {
                member(self, &key[..end])
                    .into_iter()
                    .for_each(|inner| self.find_message(inner, &key[start..], found));
            }
        }
    }

    pub(super) fn catalogs(&mut self) -> &'a [Catalog<'a>] {
        if let Some(known) = self.library.catalogs {
            return known;
        }
        self.library.catalogs = Some(&[]);
        let project = self.world.project;
        let holders = project.all_holders();
        // The words of a text are often in the keys of every language.
        let has_text = |file| {
            let mut has_text = false;
            project.module(file).into_iter().for_each(|module| {
                module.walk(&mut |expr| {
                    has_text |=
                        matches!(&expr.kind, Kind::Text(text) if project.is_sought(&text.value))
                })
            });
            has_text
        };
        let languages: Vec<_> = holders
            .iter()
            .filter_map(|file| language_of(project.path(*file)).filter(|_| has_text(*file)))
            .collect();
        let mut catalogs = Vec::new();
        for &file in project.catalogs() {
            let path = project.path(file);
            let Some(language) = language_of(path).filter(|language| languages.contains(language))
            else {
                continue;
            };
            let namespace = stem_of(path).split('.').next().filter(|name| *name != language);
            let messages = self.lazy(move |this| {
                let messages = this.export(file, "default").unwrap_or(Value::Module(file));
                this.get(messages, language)
                    .filter(|inner| matches!(this.force(*inner), Value::Object(_)))
                    .unwrap_or(messages)
            });
            catalogs.push(Catalog { file, namespace, messages });
        }
        for &file in holders.iter().filter(|file| language_of(project.path(**file)).is_none()) {
            catalogs.extend(self.inline_catalogs(file).into_iter().map(|messages| Catalog {
                file,
                namespace: None,
                messages,
            }));
        }
        self.library.catalogs.insert(self.slice(&catalogs))
    }

    /// Messages in a file of code, as in `resources: { en: { … } }`.
    fn inline_catalogs(&mut self, file: FileId) -> Vec<Value<'a>> {
        let is_language = |property: &Property| property.name().is_some_and(is_language_tag);
        let by_language = |expr: &Expr| match &expr.kind {
            Kind::Object(all) => !all.is_empty() && all.iter().all(is_language),
            _ => false,
        };
        let is_added = |expr: &Expr| matches!(expr.called(), Some(("addMessages", [_, _])));
        if !self.world.project.may_hold_messages(file) {
            return Vec::new();
        }
        let mut all = Vec::new();
        for (expr, scope) in self.find_exprs(file, &|expr| by_language(expr) || is_added(expr)) {
            match (&expr.kind, expr.called()) {
                (Kind::Object(languages), _) => {
                    all.extend(languages.iter().map(|language| self.delay(language.value(), scope)))
                }
                (_, Some((_, [_, messages]))) => all.push(self.delay(messages, scope)),
                _ => {}
            }
        }
        all
    }
}
