//! The calls and components of translation libraries.

use super::super::call::CALL;
use super::super::uses::{Sink, UseKind};
use super::super::value::{Arguments, Foreign, Piece, Value};
use super::super::{Evaluator, WILD};
use crate::ir::{CHILDREN, FileId};
use crate::text::Form;
use crate::text::message::{self, Part, Syntax};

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

impl<'a> Evaluator<'a> {
    pub(super) fn i18n_export(
        &mut self,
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
        let is_i18next = |this: &Self| {
            package.contains("i18next") || this.world.project.depends_on(from, "i18next")
        };
        let is_old = name.contains(['$', 'I'])
            && self.world.project.major_version(from, "vue-i18n").is_some_and(|major| major < 9);
        let vue = if is_old { Syntax::OldVueI18n } else { Syntax::VueI18n };
        Some(match (package, name) {
            (_, "%translate") => self.translator(new(Syntax::I18next)),
            ("", "$t" | "$tc") => {
                self.translator(new(if is_i18next(self) { Syntax::I18next } else { vue }))
            }
            ("", "$tm") => self.translator(Translator { is_raw_alone: true, ..new(vue) }),
            (_, "useI18n") => {
                let t = self.translator(new(vue));
                let raw = self.translator(Translator { is_raw_alone: true, ..new(vue) });
                self.constant(self.extended(
                    Value::UNKNOWN,
                    &[
                        ("t", t),
                        ("tm", raw),
                        (
                            "rt",
                            self.native(move |this, arguments| {
                                this.format(vue, arguments.at(0), arguments.at(1), false)
                            }),
                        ),
                    ],
                ))
            }
            ("svelte-i18n", "_" | "t" | "format") => self.translator(new(Syntax::Icu)),
            ("i18next", "t") => self.translator(new(Syntax::I18next)),
            (_, "useTranslation") => self.native(move |this, arguments| {
                let namespace = if let Value::List([first, ..]) = this.force(arguments.at(0)) {
                    first.value
                } else {
                    arguments.at(0)
                };
                let (namespace, prefix) =
                    (this.known(namespace), this.member(arguments.at(1), "keyPrefix"));
                let t = this.translator(Translator { namespace, prefix, ..new(Syntax::I18next) });
                this.extended(Value::UNKNOWN, &[("t", t), ("0", t)])
            }),
            (_, "withTranslation") => self.native(move |this, arguments| {
                let namespace = this.known(arguments.at(0));
                let given = this.object(&[(
                    "t",
                    this.translator(Translator { namespace, ..new(Syntax::I18next) }),
                )]);
                this.native(move |this, wrapped| {
                    this.native(move |this, props| {
                        this.node(
                            "",
                            Some(wrapped.at(0)),
                            this.merged(&[Value::State, props.at(0), given]),
                        )
                    })
                })
            }),
            (_, "useTranslations" | "getTranslations") => self.native(move |this, arguments| {
                let prefix = if let options @ Value::Object(_) = this.force(arguments.at(0)) {
                    this.member(options, "namespace")
                } else {
                    arguments.at(0)
                };
                this.translator(Translator { prefix, ..new(Syntax::Icu) })
            }),
            (_, "useIntl") => {
                let format = self.native(move |this, arguments| {
                    this.described(arguments.at(0), arguments.at(1))
                });
                self.constant(self.extended(Value::UNKNOWN, &[("formatMessage", format)]))
            }
            (_, "FormattedMessage") => self.native(|this, arguments| {
                let values = this.member(arguments.at(0), "values");
                this.described(arguments.at(0), values)
            }),
            (_, "defineMessages" | "defineMessage") => self.identity(),
            // Lingui's message is also the id of its translations.
            (_, "Trans") if package.contains("lingui") && self.agenda.is_active() => {
                self.native(|this, arguments| {
                    let message = this.member(arguments.at(0), CHILDREN);
                    this.note_sink(message, Sink::Lookup);
                    message
                })
            }
            (_, "Trans") if package.contains("i18next") => self.native(move |this, arguments| {
                let [key, namespace, values, tags] = ["i18nKey", "ns", "values", "components"]
                    .map(|name| this.member(arguments.at(0), name));
                let translator =
                    Translator { namespace: this.known(namespace), ..new(Syntax::I18next) };
                this.translate(translator, key, this.merged(&[Value::State, tags, values]), true)
                    .unwrap_or(Value::UNKNOWN)
            }),
            (_, "I18nT") => self.native(move |this, arguments| {
                let [key, tag] = ["keypath", "tag"].map(|name| this.member(arguments.at(0), name));
                let slots = this.slots(arguments.at(0));
                let text = this.translate(new(vue), key, slots, false).unwrap_or(Value::UNKNOWN);
                if let Value::Null = tag {
                    text
                } else {
                    this.node("", Some(tag), this.extended(arguments.at(0), &[(CHILDREN, text)]))
                }
            }),
            _ if package.contains("paraglide/messages") && !matches!(name, "*" | "m") => self
                .native(move |this, arguments| {
                    let key = this.computed(name, 0);
                    this.translate(new(Syntax::Paraglide), key, arguments.at(0), false)
                        .unwrap_or(Value::UNKNOWN)
                }),
            _ => return None,
        })
    }

    /// `i18n.t` and `i18n.global.t`.
    pub(super) fn i18n_member(&mut self, owner: &'a Foreign<'a>, name: &str) -> Option<Value<'a>> {
        if name == "getFixedT" {
            return Some(self.native(|this, arguments| {
                let namespace = this.known(arguments.at(1));
                this.translator(Translator {
                    syntax: Syntax::I18next,
                    namespace,
                    prefix: arguments.at(2),
                    is_raw_alone: false,
                })
            }));
        }
        let package = if owner.package.contains("i18next") { "i18next" } else { "" };
        (name == "t" && owner.package.contains("i18n")).then(|| {
            self.i18n_export(self.site.file, package, if package.is_empty() { "$t" } else { "t" })
        })?
    }

    fn translator(&self, translator: Translator<'a>) -> Value<'a> {
        let method = |translator: Translator<'a>, has_tags| {
            self.native(move |this, arguments: Arguments<'a>| {
                let (key, second) = (arguments.at(0), this.force(arguments.at(1)));
                let values =
                    if translator.is_raw_alone { this.member(second, "values") } else { second };
                let default = if let Value::Text(_) = second {
                    Some(second)
                } else {
                    this.get(second, "defaultValue")
                };
                let namespace = this
                    .get(second, "ns")
                    .and_then(|namespace| this.known(namespace))
                    .or(translator.namespace);
                let translator = Translator { namespace, ..translator };
                let context = this.get(second, "context").filter(|_| {
                    translator.syntax == Syntax::I18next && matches!(second, Value::Object(_))
                });
                let in_context = context.and_then(|context| {
                    let keys = [key, this.computed("_", 0), context];
                    let plain = if this.known(context).is_some() { Value::Null } else { key };
                    let keys = this.either([this.concat(keys), plain]);
                    this.translate(translator, keys, values, has_tags)
                });
                let translated =
                    in_context.or_else(|| this.translate(translator, key, values, has_tags));
                translated
                    .or_else(|| Some(this.format(translator.syntax, default?, values, false)))
                    .unwrap_or(Value::UNKNOWN)
            })
        };
        let raw = method(Translator { is_raw_alone: true, ..translator }, false);
        self.object(&[
            (CALL, method(translator, false)),
            ("rich", method(translator, true)),
            ("markup", method(translator, true)),
            ("raw", raw),
        ])
    }

    /// react-intl's message: its translation, or else its default.
    fn described(&mut self, description: Value<'a>, values: Value<'a>) -> Value<'a> {
        let translator = Translator {
            syntax: Syntax::Icu,
            namespace: None,
            prefix: Value::Null,
            is_raw_alone: false,
        };
        let [key, default] = ["id", "defaultMessage"].map(|name| self.member(description, name));
        let default = self.format(Syntax::Icu, default, values, true);
        // A catalog that nothing imports may only have been extracted from the defaults.
        let is_loaded = self
            .catalogs()
            .iter()
            .any(|catalog| !self.world.project.importers(catalog.file).is_empty());
        match self.translate(translator, key, values, true) {
            Some(message) if is_loaded => message,
            Some(message) => self.either([message, default]),
            None => self.either([default, Value::State]),
        }
    }

    fn translate(
        &mut self,
        translator: Translator<'a>,
        key: Value<'a>,
        values: Value<'a>,
        has_tags: bool,
    ) -> Option<Value<'a>> {
        let taint = self.taint(key);
        self.note(taint, UseKind::Sink(Sink::Lookup));
        let mut keys = Vec::new();
        for option in self.options(key) {
            // A key from a package's object is most likely one that the project put there.
            let guesses =
                if let Value::Foreign(foreign) = option { self.guesses(foreign) } else { &[] };
            keys.extend(if guesses.is_empty() { std::slice::from_ref(option) } else { guesses });
        }
        let keys = self.either(keys);
        let prefixes = self.spellings(translator.prefix);
        let mut found = Vec::new();
        // An unknown key sorts first, and must come last: a guess would hide the same message.
        for key in self.spellings(keys).iter().rev().filter(|key| !key.is_empty()) {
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
                let key =
                    if prefix.is_empty() { key.to_owned() } else { format!("{prefix}.{key}") };
                found.extend(self.messages(namespace, key, is_unknown));
            }
        }
        let is_raw = translator.is_raw_alone && matches!(self.force(values), Value::Null);
        let messages = (!found.is_empty()).then(|| self.either(found))?;
        Some(if is_raw {
            messages
        } else {
            self.format(translator.syntax, messages, values, has_tags)
        })
    }

    fn format(
        &mut self,
        syntax: Syntax,
        message: Value<'a>,
        values: Value<'a>,
        has_tags: bool,
    ) -> Value<'a> {
        // Paraglide keeps a message's variants in a list.
        let message = self.each(message, |this, message| match message {
            Value::List([variants]) if syntax == Syntax::Paraglide => {
                let variants = this.member(variants.value, "match");
                this.index(variants, Value::State)
            }
            _ => message,
        });
        self.map_pieces(message, &mut |this, piece| {
            for (bit, new) in this.watch.new_texts(piece.taint) {
                this.note(
                    if new.contains(['{', '<', '|', '@', '$']) { bit } else { 0 },
                    UseKind::Inspected,
                );
            }
            let parts = message::parse(syntax, piece.text, has_tags);
            this.message_parts(piece, &mut parts.iter(), values)
        })
    }

    /// The parts up to the end of the message, or of the tag that they are in.
    fn message_parts(
        &mut self,
        whole: &'a Piece<'a>,
        parts: &mut std::slice::Iter<Part>,
        values: Value<'a>,
    ) -> Value<'a> {
        let mut shown = Vec::new();
        while let Some(part) = parts.next() {
            shown.push(self.nested(|this| {
                match part {
                    Part::Close => Value::Null,
                    Part::Text(range, syntax) => {
                        this.part(whole, range.clone(), Form::Message(*syntax))
                    }
                    Part::Value(name) => name
                        .as_ref()
                        .and_then(|name| this.get(values, this.intern(name)))
                        .unwrap_or(Value::State),
                    Part::Choice(forms) => {
                        for (field, _) in this.fields(values).known {
                            this.note_count(field.value);
                        }
                        let forms: Vec<_> = forms
                            .iter()
                            .map(|form| this.message_parts(whole, &mut form.iter(), values))
                            .collect();
                        this.either(forms)
                    }
                    Part::Open(name) => {
                        let content = this.message_parts(whole, parts, values);
                        let props = this.object(&[(CHILDREN, content)]);
                        match this.path(values, &[this.intern(name)]) {
                            Value::Node(node) => this.node(
                                node.name,
                                node.component,
                                this.merged(&[node.props, props]),
                            ),
                            function @ Value::Closure(_) => this.call(function, &[content]),
                            _ => this.node("", Some(Value::UNKNOWN), props),
                        }
                    }
                }
            }));
            if *part == Part::Close {
                break;
            }
        }
        if let [only] = shown[..] { only } else { self.list(shown) }
    }
}
