//! ngx-translate and Transloco: their pipes, directives and services.

use crate::eval::{Arguments, Evaluator, Foreign, Framework, Import, Scope, Value};
use crate::frameworks::catalogs::{Format, Keys, Library, Lookup};
use crate::lower::angular::{DIRECTIVE, PIPE};
use crate::project::{Conventions, Signs};
use crate::text::message::Syntax;

static NGX_TRANSLATE: Library = Library {
    name: "ngx-translate",
    packages: &["@ngx-translate/core"],
    set_up_by: &["forRoot", "provideTranslateService"],
    added_by: &["setTranslation"],
    source_settings: &["defaultLanguage", "fallbackLang"],
    backends: &["@ngx-translate/http-loader"],
    keys: Keys::FLAT_FIRST,
    ..Library::PLAIN
};

static TRANSLOCO: Library = Library {
    name: "Transloco",
    packages: &["@jsverse/transloco", "@ngneat/transloco"],
    set_up_by: &["translocoConfig"],
    source_settings: &["defaultLang", "fallbackLang"],
    keys: Keys::FLAT_FIRST,
    ..Library::PLAIN
};

/// The packages that make either library read its messages as ICU's.
const MESSAGE_FORMAT: [&str; 3] = [
    "ngx-translate-messageformat-compiler",
    "@jsverse/transloco-messageformat",
    "@ngneat/transloco-messageformat",
];

pub(crate) struct NgxTranslate;

impl Conventions for NgxTranslate {
    fn signs(&self) -> Signs {
        Signs { packages: NGX_TRANSLATE.packages, ..Signs::NONE }
    }
}

impl Framework for NgxTranslate {
    fn modules(&self) -> &'static [&'static str] {
        NGX_TRANSLATE.packages
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        match import.name {
            "TranslateService" => Some(service(vm, &NGX_TRANSLATE, "instant", &["get", "stream"])),
            "_" => Some(vm.identity()),
            _ => None,
        }
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        _: Arguments<'a>,
    ) -> Option<Value<'a>> {
        NGX_TRANSLATE.set_up(vm, callee)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        (name.strip_prefix(PIPE)? == "translate")
            .then(|| translator(vm, &NGX_TRANSLATE, Value::Null))
    }
}

pub(crate) struct Transloco;

impl Conventions for Transloco {
    fn signs(&self) -> Signs {
        Signs { packages: TRANSLOCO.packages, ..Signs::NONE }
    }
}

impl Framework for Transloco {
    fn modules(&self) -> &'static [&'static str] {
        TRANSLOCO.packages
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        match import.name {
            "TranslocoService" => Some(service(vm, &TRANSLOCO, "translate", &["selectTranslate"])),
            "translate" | "translateSignal" => Some(translator(vm, &TRANSLOCO, Value::Null)),
            _ => None,
        }
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        if name.strip_prefix(PIPE) == Some("transloco") {
            return Some(translator(vm, &TRANSLOCO, Value::Null));
        }
        // `*transloco="let t; prefix: 'cart'"`.
        (name.strip_prefix(DIRECTIVE)? == "transloco").then(|| {
            vm.native(|vm, arguments| {
                let names = ["translocoPrefix", "translocoRead"];
                let prefix = names.iter().find_map(|name| vm.get(arguments.at(0), name));
                let translate = translator(vm, &TRANSLOCO, prefix.unwrap_or(Value::Null));
                vm.call(arguments.at(1), &[vm.extended(Value::State, &[("$implicit", translate)])])
            })
        })
    }
}

/// The function from a key below `prefix`, and values, to a message.
fn translator<'a>(vm: &Evaluator<'a>, library: &'static Library, prefix: Value<'a>) -> Value<'a> {
    vm.native(move |vm, arguments| {
        let app = vm.world.project.app_of(vm.site().file);
        let is_icu = MESSAGE_FORMAT.iter().any(|package| app.depends_on(package));
        let format =
            Format::text(if is_icu { Syntax::LINGUI } else { Syntax::I18next }, arguments.at(1));
        Lookup { prefix, ..Lookup::new(vm, library, arguments.at(0), format) }.run(vm)
    })
}

/// The class of a service whose method `now` gives a message, and whose methods `later` observe one.
fn service<'a>(
    vm: &Evaluator<'a>,
    library: &'static Library,
    now: &'a str,
    later: &[&'a str],
) -> Value<'a> {
    let translate = translator(vm, library, Value::Null);
    let observe = vm.native(move |vm, arguments| {
        let message = vm.call(translate, arguments.0);
        Value::Ref(vm.alloc(message))
    });
    let methods: Vec<_> =
        later.iter().map(|name| (*name, observe)).chain([(now, translate)]).collect();
    vm.constant(vm.extended(vm.foreign(library.packages[0], "service", &[]), &methods))
}
