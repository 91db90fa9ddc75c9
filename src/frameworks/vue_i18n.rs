//! vue-i18n, and Nuxt's module for it.

use super::catalogs::{self, Format, Id, Library, Lookup, Routing, Setup};
use crate::eval::{
    Arguments, Consequence, Evaluator, Foreign, Framework, Import, Scope, Value, World,
};
use crate::ir::{CHILDREN, Expr, FileId, Literal, MESSAGES};
use crate::project::{Conventions, Project, Signs};
use crate::text::fold_name;
use crate::text::message::Syntax;

const PACKAGES: &[&str] = &["vue-i18n", "petite-vue-i18n", "@nuxtjs/i18n", "nuxt-i18n"];
/// The packages that compile messages, and refuse one that holds a tag.
const COMPILERS: [&str; 2] = ["@nuxtjs/i18n", "@intlify/unplugin-vue-i18n"];

static LIBRARY: Library = Library {
    name: "vue-i18n",
    packages: PACKAGES,
    set_up_by: &["createI18n", "VueI18n"],
    config_files: &[
        ("nuxt.config", &["i18n"]),
        ("nuxt.config", &["i18n", "vueI18n"]),
        ("i18n.config", &[]),
        ("i18n/i18n.config", &[]),
    ],
    by_language: &["messages"],
    added_by: &["setLocaleMessage", "mergeLocaleMessage"],
    source_settings: &["fallbackLocale", "defaultLocale", "locale"],
    routing,
    id_of,
    ..Library::PLAIN
};

pub(super) struct VueI18n;

impl Conventions for VueI18n {
    fn signs(&self) -> Signs {
        Signs { packages: PACKAGES, extensions: &["vue"], ..Signs::NONE }
    }
}

impl Framework for VueI18n {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        match import.name {
            "useI18n" => Some(vm.native(use_i18n)),
            "I18nT" | "Translation" => {
                Some(vm.native(|vm, arguments| component(vm, arguments.at(0))))
            }
            _ => None,
        }
    }

    /// `i18n.t` and `i18n.global.t`.
    fn member<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        _: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        method(vm, name, Value::Null)
    }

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
        let is_its_own = matches!(name, "$t" | "$tc" | "$tm" | "$rt" | "$i18n" | "useI18n");
        (is_its_own && LIBRARY.is_used(vm.world.project, scope.file)).then_some(())?;
        match name {
            "useI18n" => Some(vm.native(use_i18n)),
            "$i18n" => Some(vm.foreign("vue-i18n", "global", &[])),
            _ => {
                let file = scope.file;
                let own = vm.lazy(move |vm| own_messages(vm, file));
                method(vm, &name[1..], own)
            }
        }
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        let is_its_own =
            matches!(&*fold_name(tag), "i18nt" | "i18n") && LIBRARY.is_used(vm.world.project, from);
        is_its_own.then(|| vm.native(|vm, arguments| component(vm, arguments.at(0))))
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

/// Only Nuxt's module has a `defaultLocale`.
fn routing<'a>(vm: &mut Evaluator<'a>, setup: Setup<'a>) -> Routing<'a> {
    let except = setup.name(vm, "defaultLocale");
    let is_by_domain = ["differentDomains", "multiDomainLocales"]
        .iter()
        .any(|name| setup.has_flag(vm, &[name], true));
    match setup.names(vm, "strategy")[..] {
        _ if except.is_none() || is_by_domain => Routing::Unknown,
        [] | ["prefix_except_default" | "prefix_and_default"] => Routing::Prefixed { except },
        ["prefix"] => Routing::Prefixed { except: None },
        _ => Routing::Unknown,
    }
}

fn id_of(expr: &Expr) -> Vec<Id<'_>> {
    Id::of_call(expr, &["t", "$t"]).into_iter().collect()
}

/// A component's `<i18n>` block, or its `i18n` option.
fn own_messages<'a>(vm: &mut Evaluator<'a>, file: FileId) -> Value<'a> {
    let block =
        vm.export_names(file).any(|name| name == MESSAGES).then(|| vm.export(file, MESSAGES));
    if !vm.world.project.text(file).is_ok_and(|text| text.contains("i18n:")) {
        return block.flatten().unwrap_or(Value::Null);
    }
    let options = vm.find_exprs(file, &|expr| {
        expr.field("i18n").is_some_and(|own| own.field("messages").is_some())
    });
    let option = options.first().map(|(options, scope)| vm.eval(options, scope));
    option
        .map(|options| vm.path(options, &["i18n", "messages"]))
        .or(block.flatten())
        .unwrap_or(Value::Null)
}

fn use_i18n<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let file = vm.site().file;
    let own = vm.lazy(move |vm| {
        let [scope, given] = ["useScope", "messages"].map(|name| vm.path(arguments.at(0), &[name]));
        match given {
            _ if vm.known(scope) == Some("global") => Value::Null,
            Value::Null => own_messages(vm, file),
            given => given,
        }
    });
    let methods =
        ["t", "tm", "rt"].map(|name| (name, method(vm, name, own).unwrap_or(Value::UNKNOWN)));
    vm.extended(Value::UNKNOWN, &methods)
}

fn method<'a>(vm: &Evaluator<'a>, name: &'a str, own: Value<'a>) -> Option<Value<'a>> {
    matches!(name, "t" | "tc" | "tm" | "rt").then_some(())?;
    Some(vm.native(move |vm, arguments| {
        let syntax = syntax(vm.world.project, vm.site().file, name == "tc");
        // After the key come values, a count, a default or a language, in nearly any order.
        let rest: Vec<_> = arguments.0.iter().skip(1).map(|argument| vm.force(*argument)).collect();
        rest.iter()
            .filter(|value| matches!(value, Value::Number(..)))
            .for_each(|count| vm.note_count(*count));
        let format = Format::text(syntax, values(vm, &rest));
        let default = match (syntax, &rest[..]) {
            (
                Syntax::Vue { .. },
                [default @ Value::Text(_), ..] | [_, default @ Value::Text(_), ..],
            ) => *default,
            _ => Value::Null,
        };
        match name {
            "rt" => format.show(vm, arguments.at(0), None),
            _ => {
                let format = if name == "tm" { Format::RAW } else { format };
                let local = vm.force(own);
                Lookup { default, local, ..Lookup::new(vm, &LIBRARY, arguments.at(0), format) }
                    .run(vm)
            }
        }
    }))
}

/// The values by name, or by their place in a list.
fn values<'a>(vm: &mut Evaluator<'a>, arguments: &[Value<'a>]) -> Value<'a> {
    let values = arguments.iter().find(|value| matches!(value, Value::Object(_) | Value::List(_)));
    match values {
        Some(Value::List(items)) => Format::by_place(vm, items),
        values => values.copied().unwrap_or(Value::State),
    }
}

/// `<i18n-t>`, whose slots fill the placeholders. Version 8 calls it `<i18n>`.
fn component<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let [key, old_key, tag] = ["keypath", "path", "tag"].map(|name| vm.path(props, &[name]));
    let (key, file) = (vm.or_default(key, old_key), vm.site().file);
    let format = Format {
        is_view: true,
        ..Format::text(syntax(vm.world.project, file, false), vm.slots(props))
    };
    let local = own_messages(vm, file);
    let shown = Lookup { local, ..Lookup::new(vm, &LIBRARY, key, format) }.run(vm);
    match tag {
        Value::Null | Value::Bool(_) => shown,
        tag => vm.node("", Some(tag), vm.extended(props, &[(CHILDREN, shown)])),
    }
}

fn syntax(project: &Project, file: FileId, has_forms: bool) -> Syntax {
    let major = |package| project.major_version(file, package);
    // Nuxt's module brings the library with it.
    let brought = || match major("@nuxtjs/i18n") {
        Some(..8) => Some(8),
        Some(8) => Some(9),
        _ => project.depends_on(file, "nuxt-i18n").then_some(8),
    };
    match major("vue-i18n").or_else(brought) {
        Some(..9) => Syntax::Vue8 { has_forms },
        major => Syntax::Vue {
            has_modulo: major == Some(9),
            is_strict: COMPILERS.iter().any(|package| project.depends_on(file, package)),
        },
    }
}
