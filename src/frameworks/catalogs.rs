//! From a key to its messages, in the languages whose catalogs hold a text of the batch. In any
//! other language a message is unknown.

use crate::eval::*;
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

pub(super) fn messages_of<'a>(
    vm: &mut Evaluator<'a>,
    namespace: Option<&str>,
    key: String,
    is_unknown: bool,
) -> &'a [Value<'a>] {
    let project = vm.world.project;
    let entry = (project.package_of(vm.site().file), namespace.map(str::to_owned), key);
    let found = vm.memo(&format!("messages {entry:?}"), |vm| {
        // An app's own catalogs come before other apps', and the default namespace before others.
        let mut catalogs = all_catalogs(vm).to_vec();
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
                    find_in_catalog(vm, *catalog, namespace, &entry.2, &mut found)
                });
            }
        }
        if is_unknown && !found.is_empty() {
            // A key that is not known at all may stand for any message, of which few can matter.
            let guess = |message: &Value<'a>| match vm.force(*message) {
                Value::Text(piece) if piece.taint != 0 || project.is_sought(piece.text) => {
                    Some(vm.assume(crate::ground::Assumption::AnyKey, *message))
                }
                _ => None,
            };
            found = found.iter().filter_map(guess).chain([Value::State]).collect();
        }
        vm.list(found)
    });
    let found: Vec<_> = vm.items(found).iter().map(|item| item.value).collect();
    vm.slice(&found)
}

fn find_in_catalog<'a>(
    vm: &mut Evaluator<'a>,
    catalog: Catalog<'a>,
    namespace: Option<&str>,
    key: &str,
    found: &mut Vec<Value<'a>>,
) {
    // Most catalogs need not be parsed to see that they lack the key.
    let word =
        key.rsplit(['.', WILD]).find(|word| word.parse::<usize>().is_err()).unwrap_or_default();
    let project = vm.world.project;
    let is_in_vain = word.is_empty() && !project.all_holders().contains(&catalog.file);
    if is_in_vain
        || word.is_ascii() && !project.text(catalog.file).is_ok_and(|text| text.contains(word))
    {
        return;
    }
    let before = found.len();
    let below_name = catalog.namespace.and_then(|name| key.strip_prefix(name)?.strip_prefix('.'));
    let below_namespace = format!("{}.{key}", namespace.unwrap_or("translation"));
    let is_own =
        namespace.is_none() || catalog.namespace.is_none() || namespace == catalog.namespace;
    for key in [is_own.then_some(key), below_name, Some(&below_namespace)].into_iter().flatten() {
        if found.len() == before {
            find_message(vm, catalog.messages, key, found);
        }
    }
}

/// A key's dots may stand for nesting, or be part of a name.
fn find_message<'a>(
    vm: &mut Evaluator<'a>,
    messages: Value<'a>,
    key: &str,
    found: &mut Vec<Value<'a>>,
) {
    let member = |vm: &mut Evaluator<'a>, name: &str| match vm.force(messages) {
        list @ Value::List(_) => {
            vec![vm.index(list, name.parse().map_or(Value::State, Value::number))]
        }
        object if name.contains(WILD) => vm
            .fields(object)
            .known
            .iter()
            .filter(|(field, _)| fits(name, field.name))
            .map(|(field, _)| field.value)
            .collect(),
        object => vm.get(object, vm.intern(name)).into_iter().collect(),
    };
    if !matches!(vm.force(messages), Value::Object(_) | Value::List(_) | Value::Module(_))
        || !vm.spend(1)
    {
        return;
    }
    let before = found.len();
    found.extend(member(vm, key));
    if !key.ends_with(WILD) {
        PLURALS.iter().for_each(|suffix| found.extend(member(vm, &format!("{key}{suffix}"))));
    }
    let wild = key.rfind(WILD).filter(|at| key[*at..].len() == 1).map(|at| (at + 1, at));
    for (end, start) in key.match_indices('.').map(|(at, _)| (at, at + 1)).chain(wild) {
        if found.len() == before || key.contains(WILD) {
            member(vm, &key[..end])
                .into_iter()
                .for_each(|inner| find_message(vm, inner, &key[start..], found));
        }
    }
}

pub(super) fn all_catalogs<'a>(vm: &mut Evaluator<'a>) -> &'a [Catalog<'a>] {
    let all = vm.memo("catalogs", |vm| {
        let found = find_catalogs(vm);
        let all: Vec<_> = found
            .iter()
            .map(|catalog| {
                let namespace = catalog.namespace.map_or(Value::Null, |name| vm.computed(name, 0));
                vm.list([Value::Module(catalog.file), namespace, catalog.messages])
            })
            .collect();
        vm.list(all)
    });
    let catalogs: Vec<_> = vm
        .items(all)
        .iter()
        .filter_map(|item| match item.value {
            Value::List([Item { value: Value::Module(file), .. }, namespace, messages]) => {
                Some(Catalog {
                    file: *file,
                    namespace: vm.known(namespace.value),
                    messages: messages.value,
                })
            }
            _ => None,
        })
        .collect();
    vm.slice(&catalogs)
}

fn find_catalogs<'a>(vm: &mut Evaluator<'a>) -> Vec<Catalog<'a>> {
    let project = vm.world.project;
    let holders = project.all_holders();
    // The words of a text are often in the keys of every language.
    let has_text = |file| {
        let mut has_text = false;
        project.module(file).into_iter().for_each(|module| {
            module.walk(&mut |expr| {
                has_text |= matches!(&expr.kind, Kind::Text(text) if project.is_sought(&text.value))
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
        let messages = vm.lazy(move |vm| {
            let messages = vm.export(file, "default").unwrap_or(Value::Module(file));
            vm.get(messages, language)
                .filter(|inner| matches!(vm.force(*inner), Value::Object(_)))
                .unwrap_or(messages)
        });
        catalogs.push(Catalog { file, namespace, messages });
    }
    for &file in holders.iter().filter(|file| language_of(project.path(**file)).is_none()) {
        catalogs.extend(inline_catalogs(vm, file).into_iter().map(|messages| Catalog {
            file,
            namespace: None,
            messages,
        }));
    }
    catalogs
}

/// Messages in a file of code, as in `resources: { en: { … } }`.
fn inline_catalogs<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Vec<Value<'a>> {
    let is_language = |property: &Property| property.name().is_some_and(is_language_tag);
    let by_language = |expr: &Expr| match &expr.kind {
        Kind::Object(all) => !all.is_empty() && all.iter().all(is_language),
        _ => false,
    };
    let is_added = |expr: &Expr| matches!(expr.called(), Some(("addMessages", [_, _])));
    if !vm.world.project.may_hold_messages(file) {
        return Vec::new();
    }
    let mut all = Vec::new();
    for (expr, scope) in vm.find_exprs(file, &|expr| by_language(expr) || is_added(expr)) {
        match (&expr.kind, expr.called()) {
            (Kind::Object(languages), _) => {
                all.extend(languages.iter().map(|language| vm.delay(language.value(), scope)))
            }
            (_, Some((_, [_, messages]))) => all.push(vm.delay(messages, scope)),
            _ => {}
        }
    }
    all
}
