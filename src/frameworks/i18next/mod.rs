//! i18next, with its bindings for React, Next and Vue.

mod keys;
mod trans;

use self::keys::Query;
use super::catalogs::{self, Format, Id, Library, Lookup, Routing, Setup};
use crate::eval::{
    Arguments, Consequence, Evaluator, Foreign, Framework, Import, Scope, Sink, UseKind, Value,
    World,
};
use crate::ir::{Expr, Literal};
use crate::project::{Conventions, Signs};
use crate::text::message::Syntax;

const PACKAGES: &[&str] = &[
    "i18next",
    "react-i18next",
    "react-i18next/TransWithoutContext",
    "next-i18next",
    "next-i18next/client",
    "next-i18next/pages",
    "next-i18next/server",
    "gatsby-plugin-react-i18next",
    "i18next-vue",
    "astro-i18next",
];

static LIBRARY: Library = Library {
    name: "i18next",
    packages: PACKAGES,
    set_up_by: &["init", "createInstance"],
    config_files: &[("next-i18next.config", &[]), ("next-i18next.config", &["i18n"])],
    by_language: &["resources"],
    added_by: &["addResourceBundle", "addResources"],
    source_settings: &["fallbackLng", "lng", "defaultLocale"],
    backends: &[
        "i18next-http-backend",
        "i18next-xhr-backend",
        "i18next-locize-backend",
        "i18next-chained-backend",
    ],
    routing,
    id_of,
    defaults: &[("i18nKey", "defaults"), ("i18nKey", "children")],
    syntax: Some(Syntax::I18next),
    ..Library::PLAIN
};

pub(super) struct I18next;

impl Conventions for I18next {
    /// A page that loads it with a `<script>` has no other sign than `data-i18n`.
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for I18next {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "t" => Translator::PLAIN.function(vm),
            "useTranslation" | "useI18next" | "useT" | "getT" => vm.native(|vm, arguments| {
                let prefix = vm.member(arguments.at(1), "keyPrefix");
                let t = Translator { namespaces: arguments.at(0), prefix }.function(vm);
                let instance = vm.foreign("i18next", "default", &[]);
                vm.extended(
                    Value::UNKNOWN,
                    &[("t", t), ("0", t), ("i18n", instance), ("1", instance)],
                )
            }),
            "withTranslation" => vm.native(with_translation),
            "Translation" => vm.native(|vm, arguments| {
                let [namespaces, prefix, render] =
                    ["ns", "keyPrefix", "children"].map(|name| vm.member(arguments.at(0), name));
                let t = Translator { namespaces, prefix }.function(vm);
                vm.call(render, &[t, Value::UNKNOWN])
            }),
            "Trans" => vm.native(|vm, arguments| trans::show(vm, arguments.at(0))),
            "I18nextProvider" => vm.transparent(),
            "appWithTranslation" => vm.identity(),
            _ => return None,
        })
    }

    fn member<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        _: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        match name {
            "t" => Some(Translator::PLAIN.function(vm)),
            "getFixedT" => Some(vm.native(|vm, arguments| {
                Translator { namespaces: arguments.at(1), prefix: arguments.at(2) }.function(vm)
            })),
            _ => None,
        }
    }

    /// Messages that are handed over are read by key, and in no other way.
    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        _: Arguments<'a>,
    ) -> Option<Value<'a>> {
        LIBRARY.set_up(vm, callee)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let is_its_own =
            name == "%translate" || (name == "$t" && LIBRARY.is_used(vm.world.project, scope.file));
        is_its_own.then(|| Translator::PLAIN.function(vm))
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        catalogs::consequences(world, &LIBRARY, literal, new)
    }
}

/// Next's pages router leaves the default language out of the URL.
fn routing<'a>(vm: &mut Evaluator<'a>, setup: Setup<'a>) -> Routing<'a> {
    match setup.name(vm, "defaultLocale") {
        except @ Some(_) if setup.values(vm, &["domains"]).is_empty() => {
            Routing::Prefixed { except }
        }
        _ => Routing::Unknown,
    }
}

fn id_of(expr: &Expr) -> Vec<Id<'_>> {
    Id::of_call(expr, &["t", "$t"]).or_else(|| trans::id_of(expr)).into_iter().collect()
}

fn with_translation<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let prefix = vm.member(arguments.at(1), "keyPrefix");
    let given =
        vm.object(&[("t", Translator { namespaces: arguments.at(0), prefix }.function(vm))]);
    vm.native(move |vm, wrapped| {
        vm.native(move |vm, props| {
            vm.node("", Some(wrapped.at(0)), vm.merged(&[Value::State, props.at(0), given]))
        })
    })
}

/// A `t` function.
#[derive(Clone, Copy)]
struct Translator<'a> {
    namespaces: Value<'a>,
    prefix: Value<'a>,
}

impl<'a> Translator<'a> {
    const PLAIN: Self = Self { namespaces: Value::Null, prefix: Value::Null };

    /// `Trans` takes the namespace and the prefix from its fields.
    fn function(self, vm: &Evaluator<'a>) -> Value<'a> {
        let call = vm.native(move |vm, arguments| self.call(vm, arguments));
        vm.object(&[(crate::eval::CALL, call), ("ns", self.namespaces), ("keyPrefix", self.prefix)])
    }

    /// `t(key, options)` or `t(key, default, options)`.
    fn call(self, vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
        let (default, options) = match vm.force(arguments.at(1)) {
            default @ (Value::Text(_) | Value::Concat(_)) => (default, arguments.at(2)),
            options @ Value::Object(_) => (option(vm, options, "defaultValue"), options),
            options => (Value::Null, options),
        };
        let setup = Setup::of(vm, &LIBRARY);
        note_escaped(vm, setup, options);
        let format = Format::text(syntax(vm, setup, Syntax::I18next), options);
        let key = selected(vm, arguments.at(0));
        self.translate(vm, key, default, options, format)
    }

    fn translate(
        self,
        vm: &mut Evaluator<'a>,
        key: Value<'a>,
        default: Value<'a>,
        options: Value<'a>,
        format: Format<'a>,
    ) -> Value<'a> {
        let lookup = Lookup::new(vm, &LIBRARY, key, format);
        let query = Query::new(vm, lookup.setup, self.namespaces, options);
        let separator = Some(query.keys.separator).filter(|own| !own.is_empty()).unwrap_or(".");
        let lookup = Lookup { default, prefix: self.prefix, separator, ..lookup };
        lookup.run_with(vm, &|vm, locale, key| query.find(vm, locale, key))
    }
}

/// An option that the source spells out. Options that are not known are taken for values.
fn option<'a>(vm: &mut Evaluator<'a>, options: Value<'a>, name: &'a str) -> Value<'a> {
    if vm.fields(options).has(name) { vm.path(options, &[name]) } else { Value::Null }
}

/// The key that a list of keys, or a selector such as `$ => $.menu.open`, stands for.
fn selected<'a>(vm: &mut Evaluator<'a>, key: Value<'a>) -> Value<'a> {
    match vm.force(key) {
        Value::List(keys) => vm.either(keys.iter().map(|key| key.value)),
        Value::Closure(selector) => {
            let mut names = Vec::new();
            let mut rest = selector.function.body.last().and_then(|statement| statement.expr());
            while let Some((owner, name)) = rest.and_then(Expr::as_member) {
                names.insert(0, name);
                rest = Some(owner);
            }
            rest.and_then(Expr::name).map_or(Value::UNKNOWN, |_| vm.computed(&names.join("."), 0))
        }
        key => key,
    }
}

fn syntax(vm: &Evaluator, setup: Setup, usual: Syntax) -> Syntax {
    if vm.world.project.depends_on(setup.file, "i18next-icu") { Syntax::FORMAT_JS } else { usual }
}

/// Unless it is told not to, i18next escapes values as HTML, and React then shows the entities.
fn note_escaped<'a>(vm: &mut Evaluator<'a>, setup: Setup<'a>, values: Value<'a>) {
    let taint = vm.taint_inside(values, false);
    if taint != 0
        && setup.is_found()
        && !setup.has_flag(vm, &["interpolation", "escapeValue"], false)
    {
        let default = option(vm, values, "defaultValue");
        let taint = taint & !vm.taint(default);
        for (bit, new) in vm.new_texts(taint) {
            let is_escaped = new.contains(['&', '<', '>', '"', '\'', '/']);
            vm.note(if is_escaped { bit } else { 0 }, UseKind::Sink(Sink::Markup));
        }
    }
}
