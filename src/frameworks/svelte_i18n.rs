//! svelte-i18n.

use super::catalogs::{Format, Keys, Library, Lookup};
use crate::eval::{Arguments, Evaluator, Foreign, Framework, Import, Value};
use crate::project::Conventions;
use crate::text::message::Syntax;

const PACKAGES: &[&str] = &["svelte-i18n"];

static LIBRARY: Library = Library {
    name: "svelte-i18n",
    packages: PACKAGES,
    set_up_by: &["init"],
    added_by: &["addMessages"],
    source_settings: &["fallbackLocale", "initialLocale"],
    keys: Keys::FLAT_FIRST,
    ..Library::PLAIN
};

pub(super) struct SvelteI18n;

impl Conventions for SvelteI18n {}

impl Framework for SvelteI18n {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "_" | "t" | "format" => vm.native(format),
            "json" => vm.native(|vm, arguments| {
                Lookup::new(vm, &LIBRARY, arguments.at(0), Format::RAW).run(vm)
            }),
            "unwrapFunctionStore" => vm.identity(),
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

/// `$_(id, options)` or `$_({ id, …options })`.
fn format<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let (id, options) = match vm.force(arguments.at(0)) {
        options @ Value::Object(_) => (vm.member(options, "id"), options),
        id => (id, arguments.at(1)),
    };
    // Without values, a message shows as it is written.
    let format = match vm.path(options, &["values"]) {
        Value::Null => Format::RAW,
        values => Format::text(Syntax::FORMAT_JS, values),
    };
    Lookup { default: vm.member(options, "default"), ..Lookup::new(vm, &LIBRARY, id, format) }
        .run(vm)
}
