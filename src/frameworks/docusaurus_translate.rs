//! Docusaurus's `Translate`, whose messages are in `i18n/*/code.json`.

use super::catalogs::{self, Format, Id, IdPart, Keys, Library, Lookup, Namespace, Routing};
use crate::eval::{Consequence, Evaluator, Framework, Import, Value, World};
use crate::ir::{CHILDREN, Expr, Literal};
use crate::project::{Conventions, Signs};
use crate::text::message::Syntax;
use crate::text::squash;

const PACKAGES: &[&str] = &["@docusaurus/Translate"];

static LIBRARY: Library = Library {
    name: "Docusaurus",
    packages: PACKAGES,
    config_files: &[("docusaurus.config", &["i18n"])],
    source_settings: &["defaultLocale"],
    source: Some("en"),
    extensions: &["json"],
    routing: |vm, setup| Routing::Prefixed { except: setup.name(vm, "defaultLocale") },
    id_of,
    defaults: &[("id", CHILDREN), ("id", "message")],
    ..Library::PLAIN
};

pub(super) struct Translate;

impl Conventions for Translate {
    fn signs(&self) -> Signs {
        Signs { packages: &["@docusaurus/core"], files: &["docusaurus.config"], ..Signs::NONE }
    }
}

impl Framework for Translate {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "default" => vm.native(|vm, arguments| {
                let [default, values] =
                    [CHILDREN, "values"].map(|name| vm.member(arguments.at(0), name));
                translate(vm, arguments.at(0), default, values)
            }),
            "translate" => vm.native(|vm, arguments| {
                let default = vm.member(arguments.at(0), "message");
                translate(vm, arguments.at(0), default, arguments.at(1))
            }),
            _ => return None,
        })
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

fn translate<'a>(
    vm: &mut Evaluator<'a>,
    described: Value<'a>,
    default: Value<'a>,
    values: Value<'a>,
) -> Value<'a> {
    let format = match vm.force(values) {
        Value::Null => Format::RAW,
        values => Format { is_view: true, ..Format::text(Syntax::Braces, values) },
    };
    let id = vm.member(described, "id");
    let key = vm.or_default(id, default);
    Lookup { default, ..Lookup::new(vm, &LIBRARY, key, format) }.run_with(vm, &|vm, locale, key| {
        let entries =
            locale.find_in(vm, Namespace::Exactly(Some("code")), &squash(key), Keys::FLAT);
        entries.into_iter().map(|entry| vm.path(entry, &["message"])).collect()
    })
}

/// Without an `id`, the message is its own.
fn id_of(expr: &Expr) -> Vec<Id<'_>> {
    let message = match expr.called() {
        Some(("translate", [described, ..])) => {
            described.field("message").filter(|_| described.field("id").is_none())
        }
        _ => expr
            .prop(CHILDREN)
            .filter(|_| expr.component() == Some("Translate") && expr.prop("id").is_none()),
    };
    let literal = message.and_then(|message| message.contents().next()?.as_text());
    literal.map(|literal| Id::new(vec![IdPart::Written(literal)])).into_iter().collect()
}
