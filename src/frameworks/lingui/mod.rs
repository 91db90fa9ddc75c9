//! Lingui: its macros, whose text is their id unless they are given one, and its runtime.

mod ids;

use super::catalogs::{self, Format, Keys, Library, Lookup, Namespace, Po};
use crate::eval::{
    Arguments, Consequence, Evaluator, Foreign, Framework, Import, Sink, Value, World,
};
use crate::ir::{CHILDREN, Literal};
use crate::project::{App, Conventions, Signs, serves};
use crate::text::message::{Icu, Syntax};

const PACKAGES: &[&str] = &[
    "@lingui/core",
    "@lingui/core/macro",
    "@lingui/react",
    "@lingui/react/macro",
    "@lingui/macro",
];
/// With one of these the build reads PO files itself.
const LOADERS: [&str; 3] = ["@lingui/vite-plugin", "@lingui/loader", "@lingui/metro-transformer"];
/// The field of a message that `msg` has made, which holds what it shows.
const SHOWN: &str = "lingui message";
const FORMS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

static LIBRARY: Library = Library {
    name: "Lingui",
    packages: PACKAGES,
    config_files: &[("lingui.config", &[])],
    source_settings: &["sourceLocale"],
    source: Some("en"),
    extensions: &["po", "json"],
    compiler,
    defaults: &[("id", CHILDREN), ("id", "message")],
    syntax: Some(Syntax::LINGUI),
    id_of: ids::id_of,
    ..Library::PLAIN
};

pub(super) struct Lingui;

impl Conventions for Lingui {
    fn signs(&self) -> Signs {
        Signs { packages: PACKAGES, files: &["lingui.config"], extensions: &["po"], ..Signs::NONE }
    }
}

impl Framework for Lingui {
    fn modules(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "t" => vm.native(translate),
            "msg" | "defineMessage" => vm.native(|vm, arguments| {
                let shown = translate(vm, arguments);
                vm.object(&[(SHOWN, shown), ("id", Value::State), ("message", Value::State)])
            }),
            "plural" | "selectOrdinal" | "select" => {
                vm.native(|vm, arguments| choice(vm, arguments.at(1)))
            }
            "Plural" | "SelectOrdinal" | "Select" => {
                vm.native(|vm, arguments| choice(vm, arguments.at(0)))
            }
            "Trans" => vm.native(|vm, arguments| trans(vm, arguments.at(0))),
            "useLingui" => {
                let (t, instance) = (vm.native(translate), vm.foreign(PACKAGES[0], "i18n", &[]));
                vm.constant(vm.extended(Value::UNKNOWN, &[("t", t), ("_", t), ("i18n", instance)]))
            }
            "I18nProvider" => vm.transparent(),
            _ => return None,
        })
    }

    fn member<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        _: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        matches!(name, "_" | "t").then(|| vm.native(translate))
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        // The macros hand their text to the parser of messages as it is.
        let marks = |text: &str| text.matches(['{', '}']).count() + text.matches("''").count();
        if marks(new) > marks(&literal.value) && LIBRARY.id_at(world, literal).is_some() {
            return vec![Consequence::Breaks(
                "Lingui would read the new text as syntax".to_owned(),
                literal.site,
            )];
        } else if world.project.path(literal.site.file).contains("LC_MESSAGES/") {
            return Vec::new();
        }
        catalogs::consequences(world, &LIBRARY, literal, new)
    }
}

fn compiler(app: App, catalog: &str) -> Option<&'static str> {
    let has_loader = LOADERS.iter().any(|loader| app.depends_on(loader));
    (catalog.ends_with(".po") && !has_loader).then_some("lingui compile")
}

/// `` t`…` ``, `t({ id, message })`, `i18n._(id, values)`, or any of them on what `msg` has made.
fn translate<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    vm.each(arguments.at(0), |vm, first| match first {
        Value::Object(_) if let Some(shown) = vm.get(first, SHOWN) => shown,
        Value::Object(_) => {
            let (message, values) = (vm.path(first, &["message"]), vm.member(first, "values"));
            let content = matches!(message, Value::Concat(_)).then_some(message);
            show(vm, first, message, Format { content, ..Format::text(Syntax::LINGUI, values) })
        }
        // `` t(i18n)`…` ``.
        Value::Foreign(instance) if instance.package == PACKAGES[0] => vm.native(translate),
        _ if LIBRARY.key_here(vm).is_some() => show(
            vm,
            Value::Null,
            first,
            Format { content: Some(first), ..Format::text(Syntax::LINGUI, Value::State) },
        ),
        _ => {
            let default = vm.member(arguments.at(2), "message");
            show(
                vm,
                vm.object(&[("id", first)]),
                default,
                Format::text(Syntax::LINGUI, arguments.at(1)),
            )
        }
    })
}

fn trans<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let [children, message, values, components] =
        [CHILDREN, "message", "values", "components"].map(|name| vm.path(props, &[name]));
    if let Value::Null = children {
        return show(
            vm,
            props,
            message,
            Format::rich(Syntax::LINGUI, vm.merged(&[components, values])),
        );
    }
    let mut elements = Vec::new();
    add_elements(vm, children, &mut elements);
    let elements = Format::by_place(vm, vm.items_of(elements));
    // `<0>` is the first element, and `{0}` the first value without a name.
    let format = Format {
        content: Some(children),
        tags: Some(elements),
        ..Format::rich(Syntax::LINGUI, Value::State)
    };
    show(vm, props, children, format)
}

/// The elements that are written among the children, each before those inside it.
fn add_elements<'a>(vm: &mut Evaluator<'a>, children: Value<'a>, elements: &mut Vec<Value<'a>>) {
    vm.nested(|vm| {
        match vm.force(children) {
            Value::List(items) => {
                items.iter().for_each(|item| add_elements(vm, item.value, elements))
            }
            element @ Value::Node(node)
                if !ids::CHOICES.iter().any(|(name, _)| *name == node.name) =>
            {
                elements.push(element);
                let inside = vm.member(node.props, CHILDREN);
                add_elements(vm, inside, elements);
            }
            _ => {}
        }
        Value::Null
    });
}

/// `plural(count, { one: '# pot', other: '# pots' })`, or the same as props.
fn choice<'a>(vm: &mut Evaluator<'a>, forms: Value<'a>) -> Value<'a> {
    let in_form =
        Format::text(Syntax::Icu(Icu { quotes_tags: false, quotes_pound: true }), Value::State);
    let fields = vm.fields(forms).known;
    let own: Vec<_> = fields
        .iter()
        .filter(|(field, _)| ids::label_of(field.name).is_some())
        .map(|(field, _)| field.value)
        .collect();
    let default = vm.either(own);
    let content = Some(in_form.show(vm, default, None));
    show(vm, forms, default, Format { content, ..Format::rich(Syntax::LINGUI, Value::State) })
}

/// The message for `default`, whose `id` and `context` are in `described` if it has any.
fn show<'a>(
    vm: &mut Evaluator<'a>,
    described: Value<'a>,
    default: Value<'a>,
    format: Format<'a>,
) -> Value<'a> {
    let [id, context] = ["id", "context"].map(|name| vm.path(described, &[name]));
    let is_own_id = matches!(id, Value::Null);
    let key = if is_own_id { LIBRARY.key_here(vm).unwrap_or(Value::UNKNOWN) } else { id };
    let lookup = Lookup { default, ..Lookup::new(vm, &LIBRARY, key, format) };
    // In JSON an id is a hash of the text.
    if is_own_id
        && lookup
            .catalogs(vm)
            .iter()
            .any(|catalog| vm.world.project.path(catalog.file).ends_with(".json"))
    {
        vm.note_sink(default, Sink::Lookup);
    }
    let (po, sources) = (
        Po { context: vm.known(context).unwrap_or_default(), ..Po::ANY },
        lookup.setup.sources(vm),
    );
    lookup.run_with(vm, &|vm, locale, key| {
        let mut found = po.find(vm, locale, key.trim());
        if found.is_empty() && !is_own_id {
            found = locale.find_in(vm, Namespace::Ignored, key, Keys::FLAT);
        }
        // Extracting copies the text into its own language's catalog, where it follows the source.
        let is_source =
            locale.language.is_some_and(|own| sources.iter().any(|source| serves(own, source)));
        found.retain(|message| !(is_own_id && is_source && vm.known(*message) == Some(key.trim())));
        found
    })
}
