//! The calls and components of translation libraries.

use crate::eval::*;
use crate::ir::{CHILDREN, FileId};
use crate::project::{Conventions, Signs};
use crate::text::Form;
use crate::text::message::{self, Part, Syntax};

pub(super) struct Translation;

impl Conventions for Translation {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Translation {
    fn modules(&self) -> &'static [&'static str] {
        &["*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        i18n_export(vm, import.from, import.module, import.name)
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        matches!(&*crate::text::fold_name(tag), "i18nt" | "i18n").then_some(())?;
        i18n_export(vm, from, "vue-i18n", "I18nT")
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        i18n_export(vm, scope.file, "", name)
    }

    fn member<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        owner: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        i18n_member(vm, owner, name)
    }
}

#[derive(Clone, Copy)]
struct Translator<'a> {
    syntax: Syntax,
    /// i18next's namespace.
    namespace: Option<&'a str>,
    /// Stands before each key.
    prefix: Value<'a>,
    /// Whether a message is shown as it is written when it gets no values.
    is_raw_alone: bool,
}

pub(super) fn i18n_export<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    package: &'a str,
    name: &'a str,
) -> Option<Value<'a>> {
    let new = move |syntax| Translator {
        syntax,
        namespace: None,
        prefix: Value::Null,
        is_raw_alone: package == "svelte-i18n",
    };
    let is_i18next = |vm: &Evaluator<'a>| {
        package.contains("i18next") || vm.world.project.depends_on(from, "i18next")
    };
    let is_old = name.contains(['$', 'I'])
        && vm.world.project.major_version(from, "vue-i18n").is_some_and(|major| major < 9);
    let vue = if is_old { Syntax::OldVueI18n } else { Syntax::VueI18n };
    Some(match (package, name) {
        (_, "%translate") => translator_of(vm, new(Syntax::I18next)),
        ("", "$t" | "$tc") => {
            translator_of(vm, new(if is_i18next(vm) { Syntax::I18next } else { vue }))
        }
        ("", "$tm") => translator_of(vm, Translator { is_raw_alone: true, ..new(vue) }),
        (_, "useI18n") => {
            let t = translator_of(vm, new(vue));
            let raw = translator_of(vm, Translator { is_raw_alone: true, ..new(vue) });
            vm.constant(vm.extended(
                Value::UNKNOWN,
                &[
                    ("t", t),
                    ("tm", raw),
                    (
                        "rt",
                        vm.native(move |vm, arguments| {
                            formatted(vm, vue, arguments.at(0), arguments.at(1), false)
                        }),
                    ),
                ],
            ))
        }
        ("svelte-i18n", "_" | "t" | "format") => translator_of(vm, new(Syntax::Icu)),
        ("i18next", "t") => translator_of(vm, new(Syntax::I18next)),
        (_, "useTranslation") => vm.native(move |vm, arguments| {
            let namespace = if let Value::List([first, ..]) = vm.force(arguments.at(0)) {
                first.value
            } else {
                arguments.at(0)
            };
            let (namespace, prefix) =
                (vm.known(namespace), vm.member(arguments.at(1), "keyPrefix"));
            let t = translator_of(vm, Translator { namespace, prefix, ..new(Syntax::I18next) });
            vm.extended(Value::UNKNOWN, &[("t", t), ("0", t)])
        }),
        (_, "withTranslation") => vm.native(move |vm, arguments| {
            let namespace = vm.known(arguments.at(0));
            let given = vm.object(&[(
                "t",
                translator_of(vm, Translator { namespace, ..new(Syntax::I18next) }),
            )]);
            vm.native(move |vm, wrapped| {
                vm.native(move |vm, props| {
                    vm.node("", Some(wrapped.at(0)), vm.merged(&[Value::State, props.at(0), given]))
                })
            })
        }),
        (_, "useTranslations" | "getTranslations") => vm.native(move |vm, arguments| {
            let prefix = if let options @ Value::Object(_) = vm.force(arguments.at(0)) {
                vm.member(options, "namespace")
            } else {
                arguments.at(0)
            };
            translator_of(vm, Translator { prefix, ..new(Syntax::Icu) })
        }),
        (_, "useIntl") => {
            let format =
                vm.native(move |vm, arguments| described(vm, arguments.at(0), arguments.at(1)));
            vm.constant(vm.extended(Value::UNKNOWN, &[("formatMessage", format)]))
        }
        (_, "FormattedMessage") => vm.native(|vm, arguments| {
            let values = vm.member(arguments.at(0), "values");
            described(vm, arguments.at(0), values)
        }),
        (_, "defineMessages" | "defineMessage") => vm.identity(),
        // Lingui's message is also the id of its translations.
        (_, "Trans") if package.contains("lingui") && vm.is_exploring() => {
            vm.native(|vm, arguments| {
                let message = vm.member(arguments.at(0), CHILDREN);
                vm.note_sink(message, Sink::Lookup);
                message
            })
        }
        (_, "Trans") if package.contains("i18next") => vm.native(move |vm, arguments| {
            let [key, namespace, values, tags] = ["i18nKey", "ns", "values", "components"]
                .map(|name| vm.member(arguments.at(0), name));
            let translator = Translator { namespace: vm.known(namespace), ..new(Syntax::I18next) };
            translated_by(vm, translator, key, vm.merged(&[Value::State, tags, values]), true)
                .unwrap_or(Value::UNKNOWN)
        }),
        (_, "I18nT") => vm.native(move |vm, arguments| {
            let [key, tag] = ["keypath", "tag"].map(|name| vm.member(arguments.at(0), name));
            let slots = vm.slots(arguments.at(0));
            let text = translated_by(vm, new(vue), key, slots, false).unwrap_or(Value::UNKNOWN);
            if let Value::Null = tag {
                text
            } else {
                vm.node("", Some(tag), vm.extended(arguments.at(0), &[(CHILDREN, text)]))
            }
        }),
        _ if package.contains("paraglide/messages") && !matches!(name, "*" | "m") => {
            vm.native(move |vm, arguments| {
                let key = vm.computed(name, 0);
                translated_by(vm, new(Syntax::Paraglide), key, arguments.at(0), false)
                    .unwrap_or(Value::UNKNOWN)
            })
        }
        _ => return None,
    })
}

/// `i18n.t` and `i18n.global.t`.
pub(super) fn i18n_member<'a>(
    vm: &mut Evaluator<'a>,
    owner: &'a Foreign<'a>,
    name: &str,
) -> Option<Value<'a>> {
    if name == "getFixedT" {
        return Some(vm.native(|vm, arguments| {
            let namespace = vm.known(arguments.at(1));
            translator_of(
                vm,
                Translator {
                    syntax: Syntax::I18next,
                    namespace,
                    prefix: arguments.at(2),
                    is_raw_alone: false,
                },
            )
        }));
    }
    let package = if owner.package.contains("i18next") { "i18next" } else { "" };
    (name == "t" && owner.package.contains("i18n")).then(|| {
        i18n_export(vm, vm.site().file, package, if package.is_empty() { "$t" } else { "t" })
    })?
}

fn translator_of<'a>(vm: &Evaluator<'a>, translator: Translator<'a>) -> Value<'a> {
    let method = |translator: Translator<'a>, has_tags| {
        vm.native(move |vm, arguments: Arguments<'a>| {
            let (key, second) = (arguments.at(0), vm.force(arguments.at(1)));
            let values = if translator.is_raw_alone { vm.member(second, "values") } else { second };
            let default = if let Value::Text(_) = second {
                Some(second)
            } else {
                vm.get(second, "defaultValue")
            };
            let namespace = vm
                .get(second, "ns")
                .and_then(|namespace| vm.known(namespace))
                .or(translator.namespace);
            let translator = Translator { namespace, ..translator };
            let context = vm.get(second, "context").filter(|_| {
                translator.syntax == Syntax::I18next && matches!(second, Value::Object(_))
            });
            let in_context = context.and_then(|context| {
                let keys = [key, vm.computed("_", 0), context];
                let plain = if vm.known(context).is_some() { Value::Null } else { key };
                let keys = vm.either([vm.concat(keys), plain]);
                translated_by(vm, translator, keys, values, has_tags)
            });
            let translated =
                in_context.or_else(|| translated_by(vm, translator, key, values, has_tags));
            translated
                .or_else(|| Some(formatted(vm, translator.syntax, default?, values, false)))
                .unwrap_or(Value::UNKNOWN)
        })
    };
    let raw = method(Translator { is_raw_alone: true, ..translator }, false);
    vm.object(&[
        (CALL, method(translator, false)),
        ("rich", method(translator, true)),
        ("markup", method(translator, true)),
        ("raw", raw),
    ])
}

/// react-intl's message: its translation, or else its default.
fn described<'a>(vm: &mut Evaluator<'a>, description: Value<'a>, values: Value<'a>) -> Value<'a> {
    let translator = Translator {
        syntax: Syntax::Icu,
        namespace: None,
        prefix: Value::Null,
        is_raw_alone: false,
    };
    let [key, default] = ["id", "defaultMessage"].map(|name| vm.member(description, name));
    let default = formatted(vm, Syntax::Icu, default, values, true);
    // A catalog that nothing imports may only have been extracted from the defaults.
    let is_loaded = super::catalogs::all_catalogs(vm)
        .iter()
        .any(|catalog| !vm.world.project.importers(catalog.file).is_empty());
    match translated_by(vm, translator, key, values, true) {
        Some(message) if is_loaded => message,
        Some(message) => vm.either([message, default]),
        None => vm.either([default, Value::State]),
    }
}

fn translated_by<'a>(
    vm: &mut Evaluator<'a>,
    translator: Translator<'a>,
    key: Value<'a>,
    values: Value<'a>,
    has_tags: bool,
) -> Option<Value<'a>> {
    let taint = vm.taint(key);
    vm.note(taint, UseKind::Sink(Sink::Lookup));
    let mut keys = Vec::new();
    for option in vm.options(key) {
        // A key from a package's object is most likely one that the project put there.
        let guesses = if let Value::Foreign(foreign) = option { vm.guesses(foreign) } else { &[] };
        keys.extend(if guesses.is_empty() { std::slice::from_ref(option) } else { guesses });
    }
    let keys = vm.either(keys);
    let prefixes = vm.spellings(translator.prefix);
    let mut found = Vec::new();
    // An unknown key sorts first, and must come last: a guess would hide the same message.
    for key in vm.spellings(keys).iter().rev().filter(|key| !key.is_empty()) {
        let is_unknown = key.chars().all(|char| char == WILD);
        let (namespace, key) = match key.split_once(':') {
            Some((namespace, key))
                if translator.syntax == Syntax::I18next && !namespace.contains(' ') =>
            {
                (Some(namespace), key)
            }
            _ => (translator.namespace, key.as_str()),
        };
        for prefix in &prefixes {
            let key = if prefix.is_empty() { key.to_owned() } else { format!("{prefix}.{key}") };
            found.extend(super::catalogs::messages_of(vm, namespace, key, is_unknown));
        }
    }
    let is_raw = translator.is_raw_alone && matches!(vm.force(values), Value::Null);
    let messages = (!found.is_empty()).then(|| vm.either(found))?;
    Some(if is_raw {
        messages
    } else {
        formatted(vm, translator.syntax, messages, values, has_tags)
    })
}

fn formatted<'a>(
    vm: &mut Evaluator<'a>,
    syntax: Syntax,
    message: Value<'a>,
    values: Value<'a>,
    has_tags: bool,
) -> Value<'a> {
    // Paraglide keeps a message's variants in a list.
    let message = vm.each(message, |vm, message| match message {
        Value::List([variants]) if syntax == Syntax::Paraglide => {
            let variants = vm.member(variants.value, "match");
            vm.index(variants, Value::State)
        }
        _ => message,
    });
    vm.map_pieces(message, &mut |vm, piece| {
        for (bit, new) in vm.new_texts(piece.taint) {
            vm.note(
                if new.contains(['{', '<', '|', '@', '$']) { bit } else { 0 },
                UseKind::Inspected,
            );
        }
        let parts = message::parse(syntax, piece.text, has_tags);
        message_parts(vm, piece, &mut parts.iter(), values)
    })
}

/// The parts up to the end of the message, or of the tag that they are in.
fn message_parts<'a>(
    vm: &mut Evaluator<'a>,
    whole: &'a Piece<'a>,
    parts: &mut std::slice::Iter<Part>,
    values: Value<'a>,
) -> Value<'a> {
    let mut shown = Vec::new();
    while let Some(part) = parts.next() {
        shown.push(vm.nested(|vm| {
            match part {
                Part::Close => Value::Null,
                Part::Text(range, syntax) => vm.part(whole, range.clone(), Form::Message(*syntax)),
                Part::Value(name) => name
                    .as_ref()
                    .and_then(|name| vm.get(values, vm.intern(name)))
                    .unwrap_or(Value::State),
                Part::Choice(forms) => {
                    for (field, _) in vm.fields(values).known {
                        vm.note_count(field.value);
                    }
                    let forms: Vec<_> = forms
                        .iter()
                        .map(|form| message_parts(vm, whole, &mut form.iter(), values))
                        .collect();
                    vm.either(forms)
                }
                Part::Open(name) => {
                    let content = message_parts(vm, whole, parts, values);
                    let props = vm.object(&[(CHILDREN, content)]);
                    match vm.path(values, &[vm.intern(name)]) {
                        Value::Node(node) => {
                            vm.node(node.name, node.component, vm.merged(&[node.props, props]))
                        }
                        function @ Value::Closure(_) => vm.call(function, &[content]),
                        _ => vm.node("", Some(Value::UNKNOWN), props),
                    }
                }
            }
        }));
        if *part == Part::Close {
            break;
        }
    }
    if let [only] = shown[..] { only } else { vm.list(shown) }
}
