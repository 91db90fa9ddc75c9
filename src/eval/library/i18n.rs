//! Translation calls: from a key to its message, in the languages whose catalogs hold a text of
//! the batch. In any other language a message is unknown.

use super::super::call::CALL;
use super::super::uses::{Sink, UseKind};
use super::super::value::{Arguments, Foreign, Piece, Value};
use super::super::{Evaluator, WILD, fits};
use crate::ir::{CHILDREN, Expr, FileId, Kind, Property};
use crate::project::{is_language_tag, language_of, stem_of};
use crate::text::Form;
use crate::text::message::{self, Part, Syntax};

/// The messages of one language in one file.
#[derive(Clone, Copy)]
pub(super) struct Catalog<'a> {
    file: FileId,
    /// The file's name, where it is not the language.
    namespace: Option<&'a str>,
    messages: Value<'a>,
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

const PLURALS: [&str; 7] = ["_zero", "_one", "_two", "_few", "_many", "_other", "_plural"];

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
                            this.merged(&[Value::Later, props.at(0), given]),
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
                this.translate(translator, key, this.merged(&[Value::Later, tags, values]), true)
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
            None => self.either([default, Value::Later]),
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
        let (mut found, mut guessed) = (Vec::new(), Vec::new());
        for key in self.spellings(keys).iter().filter(|key| !key.is_empty()) {
            let found =
                if key.chars().all(|char| char == WILD) { &mut guessed } else { &mut found };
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
                found.extend(self.messages(namespace, key));
            }
        }
        if !guessed.is_empty() {
            // A key that is not known at all may stand for any message, of which few can matter.
            let project = self.world.project;
            let guess = |message: &Value<'a>| match self.force(*message) {
                Value::Text(piece) if piece.taint != 0 || project.is_sought(piece.text) => {
                    Some(Value::Text(self.alloc(Piece { is_guess: true, ..piece.clone() })))
                }
                _ => None,
            };
            found.extend(guessed.iter().filter_map(guess));
            found.push(Value::Later);
        }
        let is_raw = translator.is_raw_alone && matches!(self.force(values), Value::Null);
        let messages = (!found.is_empty()).then(|| self.either(found))?;
        Some(if is_raw {
            messages
        } else {
            self.format(translator.syntax, messages, values, has_tags)
        })
    }

    fn messages(&mut self, namespace: Option<&str>, key: String) -> &'a [Value<'a>] {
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
                vec![this.index(list, name.parse().map_or(Value::Later, Value::number))]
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

    fn catalogs(&mut self) -> &'a [Catalog<'a>] {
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
        let is_language = |property: &Property| matches!(property, Property::Pair(key, _) if key.text().is_some_and(is_language_tag));
        let by_language = |expr: &Expr| matches!(&expr.kind, Kind::Object(all) if !all.is_empty() && all.iter().all(is_language));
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
                this.index(variants, Value::Later)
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
                        .unwrap_or(Value::Later),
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
