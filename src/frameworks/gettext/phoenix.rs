//! The macros of Elixir's Gettext, which compiles its catalogs by itself.

use super::default;
use crate::eval::{Arguments, Consequence, Evaluator, Framework, Scope, Value, World};
use crate::frameworks::catalogs::{self, Format, Id, Library, Lookup, Po};
use crate::ir::{Expr, FileId, Literal};
use crate::lower::Language;
use crate::project::{Conventions, Project, Signs};
use crate::text::Dialect;
use crate::text::message::Syntax;

/// Each macro with the names of its arguments. The values follow them.
const MACROS: [(&str, &[&str]); 8] = [
    ("gettext", &["id"]),
    ("dgettext", &["domain", "id"]),
    ("pgettext", &["context", "id"]),
    ("dpgettext", &["domain", "context", "id"]),
    ("ngettext", &["id", "plural", "count"]),
    ("dngettext", &["domain", "id", "plural", "count"]),
    ("pngettext", &["context", "id", "plural", "count"]),
    ("dpngettext", &["domain", "context", "id", "plural", "count"]),
];

static LIBRARY: Library = Library {
    name: "Gettext",
    source: Some("en"),
    extensions: &["po"],
    syntax: Some(Syntax::PercentBraces),
    unread: &["ex", "exs", "heex", "eex"],
    id_of,
    ..Library::PLAIN
};

pub(crate) struct InPhoenix;

impl Conventions for InPhoenix {
    fn signs(&self) -> Signs {
        Signs { extensions: &["ex", "heex", "eex", "leex"], ..Signs::NONE }
    }
}

impl Framework for InPhoenix {
    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let names = arguments_of(name).filter(|_| is_elixir(vm.world.project, scope.file))?;
        Some(vm.native(move |vm, arguments| translate(vm, names, arguments)))
    }

    fn consequences<'a>(
        &self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Vec<Consequence<'a>> {
        if !is_elixir(world.project, literal.site.file) {
            return Vec::new();
        }
        catalogs::consequences(world, &LIBRARY, literal, new)
    }
}

fn arguments_of(name: &str) -> Option<&'static [&'static str]> {
    MACROS.iter().find(|(own, _)| *own == name).map(|(_, names)| *names)
}

fn is_elixir(project: &Project, file: FileId) -> bool {
    matches!(
        project.language(file),
        Language::Elixir | Language::Markup(Dialect::Heex | Dialect::Eex)
    )
}

fn translate<'a>(vm: &mut Evaluator<'a>, names: &[&'a str], arguments: Arguments<'a>) -> Value<'a> {
    let options =
        vm.object(&names.iter().copied().zip(arguments.0.iter().copied()).collect::<Vec<_>>());
    let [id, domain, context, count] =
        ["id", "domain", "context", "count"].map(|name| vm.member(options, name));
    let values = vm.merged(&[vm.object(&[("count", count)]), arguments.at(names.len())]);
    let (domain, context) =
        (vm.known(domain).unwrap_or("default"), vm.known(context).unwrap_or_default());
    let (default, format) = (default(vm, id, options), Format::text(Syntax::PercentBraces, values));
    let lookup = Lookup { default, ..Lookup::new(vm, &LIBRARY, id, format) };
    lookup.run_with(vm, &|vm, locale, id| Po { domain, context, ..Po::ANY }.find(vm, locale, id))
}

fn id_of(expr: &Expr) -> Vec<Id<'_>> {
    let Some((name, arguments)) = expr.called() else { return Vec::new() };
    super::ids(|wanted| arguments.get(arguments_of(name)?.iter().position(|name| *name == wanted)?))
}
