//! next-intl, and use-intl on which it is built.

use super::catalogs::{Format, Library, Lookup, Routing, Setup};
use crate::eval::{Arguments, CALL, Evaluator, Foreign, Framework, Import, Value};
use crate::project::Conventions;
use crate::text::message::Syntax;

const PACKAGES: &[&str] = &[
    "next-intl",
    "next-intl/server",
    "next-intl/routing",
    "next-intl/middleware",
    "use-intl",
    "use-intl/core",
];

static LIBRARY: Library = Library {
    name: "next-intl",
    packages: PACKAGES,
    set_up_by: &[
        "defineRouting",
        "createMiddleware",
        "createIntlMiddleware",
        "getRequestConfig",
        "NextIntlClientProvider",
        "IntlProvider",
    ],
    current: &["messages"],
    source_settings: &["defaultLocale"],
    routing,
    ..Library::PLAIN
};

pub(super) struct NextIntl;

impl Conventions for NextIntl {}

impl Framework for NextIntl {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "useTranslations" | "getTranslations" | "createTranslator" => vm.native(translator),
            "NextIntlClientProvider" | "IntlProvider" => vm.transparent(),
            "defineRouting" => vm.identity(),
            _ => return None,
        })
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        _: Arguments<'a>,
    ) -> Option<Value<'a>> {
        LIBRARY.set_up(vm, callee)
    }
}

/// Under `localePrefix: 'never'` a cookie decides, and with `domains` the host does.
fn routing<'a>(vm: &mut Evaluator<'a>, setup: Setup<'a>) -> Routing<'a> {
    let has_own_prefixes = !setup.values(vm, &["localePrefix", "prefixes"]).is_empty();
    if has_own_prefixes || !setup.values(vm, &["domains"]).is_empty() {
        return Routing::Unknown;
    }
    let mut modes = setup.values(vm, &["localePrefix", "mode"]);
    modes.extend(setup.values(vm, &["localePrefix"]));
    let mode = modes.into_iter().find_map(|mode| vm.known(mode));
    match (mode, setup.name(vm, "defaultLocale")) {
        (Some("as-needed"), except) => Routing::Prefixed { except },
        (Some("always") | None, Some(_)) => Routing::Prefixed { except: None },
        _ => Routing::Unknown,
    }
}

/// `useTranslations('Shop')` or `getTranslations({ namespace: 'Shop' })`.
fn translator<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let prefix = match vm.force(arguments.at(0)) {
        options @ Value::Object(_) => vm.member(options, "namespace"),
        namespace => namespace,
    };
    let method = |format: fn(Value<'a>) -> Format<'a>| {
        vm.native(move |vm, arguments| {
            let lookup = Lookup::new(vm, &LIBRARY, arguments.at(0), format(arguments.at(1)));
            // What shows for a missing message is up to the app.
            Lookup { prefix, default: Value::State, ..lookup }.run(vm)
        })
    };
    vm.object(&[
        (CALL, method(|values| Format::text(Syntax::FORMAT_JS, values))),
        ("rich", method(|values| Format::rich(Syntax::FORMAT_JS, values))),
        (
            "markup",
            method(|values| Format { is_view: false, ..Format::rich(Syntax::FORMAT_JS, values) }),
        ),
        ("raw", method(|_| Format::RAW)),
        ("has", vm.constant(Value::State)),
    ])
}
