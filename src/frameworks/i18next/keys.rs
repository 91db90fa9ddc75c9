//! How i18next reads a key: its namespaces, its context and its plural form.

use super::option;
use crate::eval::{Evaluator, Sink, Value, WILD};
use crate::frameworks::catalogs::{Count, Keys, Locale, Namespace, Setup};

/// What makes a key a sentence, in which a colon is punctuation.
const IN_SENTENCES: [char; 5] = [' ', ',', '?', '!', ';'];
/// A separator must outlive the evaluation, and these are all that are in use.
const SEPARATORS: [&str; 10] = [".", ":", "/", "::", "|", ">", "_", "__", "-", "~"];

/// All that decides on a message, but for its key.
pub(super) struct Query<'a> {
    pub keys: Keys,
    namespace_separator: &'static str,
    /// Whether the app names a separator itself, which then separates in a sentence too.
    has_own_separator: bool,
    /// Those that the call may mean. Each is as likely as the others.
    namespaces: Vec<&'a str>,
    /// Those that are searched next, in order.
    fallbacks: Vec<&'a str>,
    contexts: Vec<String>,
    count: Value<'a>,
    is_ordinal: bool,
}

impl<'a> Query<'a> {
    pub fn new(
        vm: &mut Evaluator<'a>,
        setup: Setup<'a>,
        bound: Value<'a>,
        options: Value<'a>,
    ) -> Self {
        let [asked, context, count, ordinal] =
            ["ns", "context", "count", "ordinal"].map(|name| option(vm, options, name));
        let [levels, names] =
            ["keySeparator", "nsSeparator"].map(|name| separator(vm, setup, options, name));
        let asked = if let Value::Null = asked { vm.force(bound) } else { asked };
        let mut namespaces = Setup::names_in(vm, asked);
        // Of a list only the first is searched, unless the app asks for `nsMode: 'fallback'`.
        let mut fallbacks = match asked {
            Value::List(_) if !namespaces.is_empty() => namespaces.split_off(1),
            _ => Vec::new(),
        };
        if namespaces.is_empty()
            || vm.options(asked).iter().any(|option| matches!(option, Value::Null))
        {
            namespaces.extend(default_namespaces(vm, setup));
        }
        fallbacks.extend(setup.names(vm, "fallbackNS"));
        // With no settings in sight, any namespace may be the default.
        fallbacks.extend((!setup.is_found() && matches!(asked, Value::Null)).then_some("\0"));
        vm.note_sink(context, Sink::Lookup);
        Self {
            keys: Keys { separator: levels.unwrap_or("."), ..Keys::NESTED },
            namespace_separator: names.unwrap_or(":"),
            has_own_separator: [levels, names]
                .iter()
                .flatten()
                .any(|own| !matches!(*own, "." | ":")),
            namespaces,
            fallbacks,
            contexts: vm.spellings(context),
            count,
            is_ordinal: vm.truth(ordinal) == Some(true),
        }
    }

    pub fn find(&self, vm: &mut Evaluator<'a>, locale: Locale<'a>, key: &str) -> Vec<Value<'a>> {
        let split = key
            .split_once(self.namespace_separator)
            .filter(|_| !self.namespace_separator.is_empty());
        let first_level = key.split('.').next().unwrap_or_default();
        let is_sentence = !self.has_own_separator && first_level.contains(IN_SENTENCES);
        let (namespaces, key) = match split {
            Some((namespace, key)) if !is_sentence => (vec![namespace], key),
            _ => (self.namespaces.clone(), key),
        };
        let mut found: Vec<_> =
            namespaces.iter().flat_map(|name| self.find_in(vm, locale, name, key)).collect();
        for name in &self.fallbacks {
            if found.is_empty() {
                found = self.find_in(vm, locale, name, key);
            }
        }
        found
    }

    fn find_in(
        &self,
        vm: &mut Evaluator<'a>,
        locale: Locale<'a>,
        namespace: &str,
        key: &str,
    ) -> Vec<Value<'a>> {
        let endings = self.plural_endings(vm, locale);
        let mut find =
            |key: String| locale.find_in(vm, Namespace::Named(namespace), &key, self.keys);
        let mut found = Vec::new();
        for context in &self.contexts {
            let mut stems = vec![key.to_owned()];
            stems.extend((!context.is_empty()).then(|| format!("{key}_{context}")));
            for endings in &endings {
                // The first that is there hides the others, but an unknown context may have none.
                for stem in stems.iter().rev() {
                    let mut forms = endings.iter().map(|ending| find(format!("{stem}{ending}")));
                    let Some(messages) = forms.find(|messages| !messages.is_empty()) else {
                        continue;
                    };
                    found.extend(messages);
                    if !context.contains(WILD) {
                        break;
                    }
                }
            }
        }
        found
    }

    /// For each form that the count may pick, the endings that are tried in turn.
    fn plural_endings(&self, vm: &mut Evaluator<'a>, locale: Locale<'a>) -> Vec<Vec<String>> {
        if let Value::Null = self.count {
            return vec![vec![String::new()]];
        }
        let count = Count::new(vm, self.count, locale.language);
        let endings = |form: &&str| {
            let zero = (count.number == Some(0) && !self.is_ordinal).then(|| "_zero".to_owned());
            let ordinal = self.is_ordinal.then(|| format!("_ordinal_{form}"));
            // Before version 21 there was one ending for all but the singular.
            let old = (*form != "one").then(|| "_plural".to_owned());
            [zero, ordinal, Some(format!("_{form}")), old, Some(String::new())]
                .into_iter()
                .flatten()
                .collect()
        };
        let zero = count.number.is_none().then_some(&"zero");
        count.forms(self.is_ordinal).iter().chain(zero).map(endings).collect()
    }
}

fn default_namespaces<'a>(vm: &mut Evaluator<'a>, setup: Setup<'a>) -> Vec<&'a str> {
    let named = setup.names(vm, "defaultNS");
    let loaded = setup.names(vm, "ns");
    match loaded[..] {
        _ if !named.is_empty() => named,
        _ if vm.world.project.depends_on(setup.file, "next-i18next") => vec!["common"],
        [first, ..] if !loaded.contains(&"translation") => vec![first],
        _ => vec!["translation"],
    }
}

/// The separator that the call or the app asks for. Empty for `false`.
fn separator<'a>(
    vm: &mut Evaluator<'a>,
    setup: Setup<'a>,
    options: Value<'a>,
    name: &'a str,
) -> Option<&'static str> {
    let own = Some(option(vm, options, name)).filter(|own| !matches!(own, Value::Null));
    match own.or_else(|| setup.values(vm, &[name]).pop())? {
        Value::Bool(false) => Some(""),
        Value::Text(piece) => {
            Some(SEPARATORS.into_iter().find(|own| *own == piece.text).unwrap_or_default())
        }
        _ => None,
    }
}
