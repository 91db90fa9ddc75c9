//! Paraglide, which compiles each message to a function. The messages are read, not those.

use super::catalogs::{Format, Keys, Library, Lookup, Routing, Setup};
use crate::eval::{Evaluator, Foreign, Framework, Import, Value};
use crate::project::{Conventions, Signs};
use crate::text::message::Syntax;

const PACKAGES: &[&str] = &[
    "@inlang/paraglide-js",
    "@inlang/paraglide-sveltekit",
    "@inlang/paraglide-next",
    "@inlang/paraglide-astro",
];
/// The compiled module, under the name that it has here.
const MESSAGES: &str = "%paraglide";

static LIBRARY: Library = Library {
    name: "Paraglide",
    packages: PACKAGES,
    config_files: &[("project.inlang/settings.json", &[])],
    source_settings: &["baseLocale", "sourceLanguageTag"],
    extensions: &["json"],
    keys: Keys::FLAT_FIRST,
    routing,
    ..Library::PLAIN
};

pub(super) struct Paraglide;

impl Conventions for Paraglide {
    fn signs(&self) -> Signs {
        Signs { packages: PACKAGES, files: &["project.inlang/settings.json"], ..Signs::NONE }
    }
}

impl Framework for Paraglide {
    fn modules(&self) -> &'static [&'static str] {
        &[MESSAGES]
    }

    fn generated<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let module = import.module.trim_end_matches(".js").trim_end_matches("/_index");
        let folder = module.strip_suffix("/messages")?.rsplit('/').next()?;
        (folder.trim_start_matches(['$', '@', '#', '~']) == "paraglide").then(|| {
            match import.name {
                "*" | "m" => vm.foreign(MESSAGES, "*", &[]),
                name => message(vm, name),
            }
        })
    }

    fn member<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        _: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        Some(message(vm, name))
    }
}

/// With the strategy `url` first, only the base language has no prefix.
fn routing<'a>(vm: &mut Evaluator<'a>, setup: Setup<'a>) -> Routing<'a> {
    let project = vm.world.project;
    let config =
        project.app_of(setup.file).file("vite.config").and_then(|file| project.module(file).ok());
    let mut is_by_url = false;
    config.into_iter().for_each(|config| {
        config.walk(&mut |expr| {
            let first = expr.field("strategy").and_then(|list| list.contents().next()?.as_text());
            is_by_url |= first.is_some_and(|first| &*first.value == "url")
                && expr.field("urlPatterns").is_none();
        })
    });
    if is_by_url {
        Routing::Prefixed { except: setup.name(vm, "baseLocale") }
    } else {
        Routing::Unknown
    }
}

fn message<'a>(vm: &Evaluator<'a>, name: &'a str) -> Value<'a> {
    vm.native(move |vm, arguments| {
        let (key, format) =
            (vm.computed(name, 0), Format::text(Syntax::Paraglide, arguments.at(0)));
        let lookup = Lookup { default: Value::State, ..Lookup::new(vm, &LIBRARY, key, format) };
        lookup.run_with(vm, &|vm, locale, key| {
            let messages = locale.find(vm, key);
            messages.into_iter().map(|message| variants(vm, message)).collect()
        })
    })
}

/// A message with variants is a list of one object.
fn variants<'a>(vm: &mut Evaluator<'a>, message: Value<'a>) -> Value<'a> {
    let Value::List([described]) = message else { return message };
    let variants = vm.member(described.value, "match");
    vm.index(variants, Value::State)
}
