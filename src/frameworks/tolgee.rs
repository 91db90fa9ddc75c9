//! Tolgee, for React, Vue and Svelte.

use super::catalogs::{Format, Keys, Library, Lookup, Namespace};
use crate::eval::{Arguments, Evaluator, Foreign, Framework, Import, Scope, Value};
use crate::ir::CHILDREN;
use crate::project::{Conventions, Signs};
use crate::text::message::Syntax;

const PACKAGES: &[&str] =
    &["@tolgee/react", "@tolgee/react/server", "@tolgee/vue", "@tolgee/svelte", "@tolgee/web"];

static LIBRARY: Library = Library {
    name: "Tolgee",
    packages: PACKAGES,
    set_up_by: &["init"],
    by_language: &["staticData"],
    source_settings: &["fallbackLanguage", "defaultLanguage", "language"],
    // Without catalogs in the project, it takes the messages from its own server.
    backends: PACKAGES,
    keys: Keys::FLAT_FIRST,
    ..Library::PLAIN
};

pub(super) struct Tolgee;

impl Conventions for Tolgee {
    fn signs(&self) -> Signs {
        Signs { packages: &["@tolgee/vue"], ..Signs::NONE }
    }
}

impl Framework for Tolgee {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "T" => vm.native(|vm, arguments| {
                let [key, default, children] = ["keyName", "defaultValue", CHILDREN]
                    .map(|name| vm.path(arguments.at(0), &[name]));
                match key {
                    Value::Null => translate(vm, children, default, arguments.at(0), Value::Null),
                    key => {
                        let default = vm.or_default(default, children);
                        translate(vm, key, default, arguments.at(0), Value::Null)
                    }
                }
            }),
            "useTranslate" | "getTranslate" => vm.native(|vm, arguments| {
                vm.extended(Value::UNKNOWN, &[("t", translator(vm, arguments.at(0)))])
            }),
            "TolgeeProvider" => vm.transparent(),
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
            "t" => Some(translator(vm, Value::Null)),
            // What `createServerInstance` gives.
            "getTranslate" => Some(vm.constant(translator(vm, Value::Null))),
            "T" => self.export(vm, Import { from: vm.site().file, module: PACKAGES[0], name }),
            _ => None,
        }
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
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        (name == "$t").then(|| translator(vm, Value::Null))
    }
}

/// `t(key, default?, params?)`, where the options stand among the params, or `t({ key, … })`.
fn translator<'a>(vm: &Evaluator<'a>, namespaces: Value<'a>) -> Value<'a> {
    vm.native(move |vm, arguments| match [0, 1].map(|place| vm.force(arguments.at(place))) {
        [options @ Value::Object(_), _] => {
            let [key, default] = ["key", "defaultValue"].map(|name| vm.member(options, name));
            translate(vm, key, default, options, namespaces)
        }
        [key, second] => {
            let has_default = matches!(second, Value::Text(_) | Value::Concat(_));
            let (default, params) =
                if has_default { (second, arguments.at(2)) } else { (Value::Null, second) };
            translate(vm, key, default, vm.extended(params, &[("params", params)]), namespaces)
        }
    })
}

fn translate<'a>(
    vm: &mut Evaluator<'a>,
    key: Value<'a>,
    default: Value<'a>,
    options: Value<'a>,
    namespaces: Value<'a>,
) -> Value<'a> {
    let format = Format::rich(Syntax::FORMAT_JS, vm.member(options, "params"));
    let lookup = Lookup { default, ..Lookup::new(vm, &LIBRARY, key, format) };
    let asked = vm.member(options, "ns");
    let asked = vm.or_default(asked, namespaces);
    let namespace = super::catalogs::Setup::names_in(vm, asked)
        .first()
        .copied()
        .or_else(|| lookup.setup.name(vm, "defaultNs"));
    lookup.run_with(vm, &|vm, locale, key| {
        locale.find_in(vm, Namespace::Named(namespace.unwrap_or_default()), key, LIBRARY.keys)
    })
}
