//! FormatJS: react-intl, and the packages that wrap it.

use sha2::{Digest, Sha512};

use super::catalogs::{self, Format, Keys, Library, Lookup};
use crate::eval::{
    Arguments, Consequence, Evaluator, Foreign, Framework, Import, Sink, Value, World,
};
use crate::ir::Literal;
use crate::project::{Conventions, Signs};
use crate::text::message::Syntax;
use crate::text::squash;

const PACKAGES: &[&str] =
    &["react-intl", "@formatjs/intl", "vue-intl", "gatsby-plugin-intl", "umi", "@umijs/max"];

static LIBRARY: Library = Library {
    name: "FormatJS",
    packages: PACKAGES,
    set_up_by: &["IntlProvider", "createIntl"],
    current: &["messages"],
    source_settings: &["defaultLocale", "locale"],
    source: Some("en"),
    may_be_extracted: true,
    // Apps flatten nested catalogs before they hand them over.
    keys: Keys::FLAT_FIRST,
    defaults: &[("id", "defaultMessage")],
    syntax: Some(Syntax::FORMAT_JS),
    ..Library::PLAIN
};

pub(super) struct ReactIntl;

impl Conventions for ReactIntl {
    fn signs(&self) -> Signs {
        Signs { packages: PACKAGES, ..Signs::NONE }
    }
}

impl Framework for ReactIntl {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "useIntl" | "createIntl" | "getIntl" => vm.constant(intl(vm)),
            "formatMessage" => format_message(vm),
            "FormattedMessage" => vm.native(|vm, arguments| {
                let [values, tag, render] =
                    ["values", "tagName", "children"].map(|name| vm.path(arguments.at(0), &[name]));
                let shown = message(vm, arguments.at(0), values);
                match tag {
                    _ if render.is_function() => vm.call(render, &[shown]),
                    Value::Null => shown,
                    tag => vm.node("", Some(tag), vm.object(&[("children", shown)])),
                }
            }),
            "injectIntl" => vm.native(|vm, wrapped| {
                let given = vm.object(&[("intl", intl(vm))]);
                vm.native(move |vm, props| {
                    vm.node("", Some(wrapped.at(0)), vm.merged(&[props.at(0), given]))
                })
            }),
            "defineMessages" | "defineMessage" => vm.identity(),
            "IntlProvider" | "RawIntlProvider" => vm.transparent(),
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

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        catalogs::consequences(world, &LIBRARY, literal, new)
    }
}

fn intl<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    let format = format_message(vm);
    vm.extended(Value::UNKNOWN, &[("formatMessage", format), ("$t", format)])
}

fn format_message<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.native(|vm, arguments| {
        vm.each(arguments.at(0), |vm, described| message(vm, described, arguments.at(1)))
    })
}

fn message<'a>(vm: &mut Evaluator<'a>, described: Value<'a>, values: Value<'a>) -> Value<'a> {
    let [id, default, description] =
        ["id", "defaultMessage", "description"].map(|name| vm.path(described, &[name]));
    let format = Format::rich(Syntax::FORMAT_JS, values);
    let mut lookup = Lookup { default, ..Lookup::new(vm, &LIBRARY, id, format) };
    if let Value::Null = id {
        // The build makes an id of the default, by a pattern that the app may have changed.
        if !lookup.catalogs(vm).is_empty() {
            vm.note_sink(default, Sink::Lookup);
        }
        let id = vm.known(default).map(|default| hashed(default, vm.known(description)));
        lookup.key = id.map_or(Value::UNKNOWN, |id| vm.computed(&id, 0));
    }
    lookup.run(vm)
}

/// The id by the usual pattern, `[sha512:contenthash:base64:6]`.
fn hashed(default: &str, description: Option<&str>) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let content = squash(default) + &description.map(|text| format!("#{text}")).unwrap_or_default();
    let bits =
        Sha512::digest(content).iter().take(8).fold(0, |bits, byte| bits << 8 | u64::from(*byte));
    (0..6).map(|place| char::from(DIGITS[(bits >> (58 - 6 * place)) as usize & 63])).collect()
}
