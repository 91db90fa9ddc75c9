//! Calls of filters, functions, methods and macros.

use super::dialects::Code;
use super::{Reader, TEXT, ruby};
use crate::ir::{Expr, Kind, Property};
use crate::text::Syntax;

/// Methods that change the list or the object that they are called on.
const MUTATORS: [&str; 8] =
    ["append", "extend", "insert", "pop", "push", "shift", "unshift", "update"];

#[derive(Default)]
pub(super) struct Arguments {
    pub positional: Vec<Expr>,
    pub named: Vec<Property>,
}

impl From<Vec<Expr>> for Arguments {
    fn from(positional: Vec<Expr>) -> Self {
        Self { positional, named: Vec::new() }
    }
}

impl Arguments {
    /// Takes out the first positional argument.
    pub fn shift(&mut self) -> Option<Expr> {
        (!self.positional.is_empty()).then(|| self.positional.remove(0))
    }

    /// Takes out the argument of that name.
    pub fn remove(&mut self, name: &str) -> Option<Expr> {
        let at = self.named.iter().position(|argument| argument.name() == Some(name))?;
        Some(self.named.remove(at).into_value())
    }

    /// The named arguments, after the fields of the objects among the others.
    pub fn into_fields(self) -> Vec<Property> {
        self.positional.into_iter().map(Property::Spread).chain(self.named).collect()
    }
}

impl<'s> Reader<'_, 's> {
    /// The arguments up to `close`, with commas between them.
    pub(super) fn arguments(&mut self, close: &str) -> Arguments {
        let mut arguments = Arguments::default();
        while !self.is_done() && (close.is_empty() || !self.is_at(close)) {
            self.add_argument(&mut arguments, Self::expression);
            if !self.eat(",") {
                break;
            }
        }
        if !self.eat(close) {
            // What was not understood may be any argument, or change those before it.
            let all = std::mem::take(&mut arguments);
            let unknown = self.call_helper("%unknown", all);
            arguments.named.push(Property::Spread(self.site().unknown()));
            arguments.positional.push(unknown);
        }
        arguments
    }

    pub(super) fn add_argument(&mut self, arguments: &mut Arguments, read: fn(&mut Self) -> Expr) {
        match self.key() {
            Some(key) => arguments.named.push(Property::new(key, read(self))),
            None => arguments.positional.push(read(self)),
        }
    }

    /// A tag's arguments, with spaces or commas between them, and the name after any `as`.
    pub(super) fn tag_arguments(&mut self) -> (Arguments, Option<&'s str>) {
        let mut arguments = Arguments::default();
        while !self.is_done() {
            if self.eat("as") {
                return (arguments, Some(self.word()));
            }
            let before = self.rest.len();
            self.add_argument(&mut arguments, Self::alternatives);
            self.eat(",");
            if self.rest.len() == before {
                self.take(|char| !char.is_whitespace());
            }
        }
        (arguments, None)
    }

    /// Calls a filter or a function of the engine, or one that the project adds to it.
    pub(super) fn call_helper(&self, name: &str, arguments: Arguments) -> Expr {
        let listed = name.strip_prefix("%tag:").unwrap_or(name);
        if let Some((_, model)) =
            self.dialect.translators.iter().find(|(known, _)| *known == listed)
        {
            return self.translation(listed, model, arguments);
        }
        let site = arguments.positional.first().map_or(self.site(), |first| first.site);
        let head = [site.fixed(name), site.object(arguments.named)];
        site.name("%helper").call(head.into_iter().chain(arguments.positional).collect())
    }

    pub(super) fn helper(&self, name: &str, values: Vec<Expr>) -> Expr {
        self.call_helper(name, values.into())
    }

    /// What code that is not read makes of `parts`.
    pub(super) fn unknown(&self, parts: Vec<Expr>) -> Expr {
        self.helper("%unknown", parts)
    }

    pub(super) fn field(&self, owner: Expr, name: &str) -> Expr {
        let name = owner.site.fixed(name);
        self.helper("%index", vec![owner, name])
    }

    pub(super) fn function_call(&mut self, name: &'s str, mut arguments: Arguments) -> Expr {
        let site = self.site();
        match (self.dialect.code, name) {
            _ if self.dialect.translators.iter().any(|(known, _)| *known == name) => {
                self.call_helper(name, arguments)
            }
            (Code::Ruby, _) => ruby::helper(self, name, arguments),
            (Code::Php, _) => self.call_helper(&format!("%php:{name}"), arguments),
            (_, "super" | "parent") => self.replaced_block(),
            (_, "block" | "include") if self.dialect.syntax == Syntax::Twig => {
                let first = arguments.shift().unwrap_or(site.unknown());
                let given = site.object(arguments.into_fields());
                self.safe(match name {
                    "block" => self.show_block(first, self.scope()),
                    _ => self.render("include", first, self.scope(), given).member(TEXT),
                })
            }
            _ => self.call_value(self.variable(name), name, arguments),
        }
    }

    /// Calls a macro, or else the engine's function of that name.
    fn call_value(&self, callee: Expr, name: &str, mut arguments: Arguments) -> Expr {
        arguments.positional.splice(..0, [callee, self.site().fixed(name)]);
        self.call_helper("%call", arguments)
    }

    pub(super) fn method(&mut self, owner: Expr, name: &'s str, mut arguments: Arguments) -> Expr {
        let site = owner.site;
        let variable = self.variable_of(&owner).map(str::to_owned);
        match variable.as_deref() {
            Some("self") if self.dialect.code == Code::Python => {
                return self.safe(self.show_block(site.fixed(name), self.scope()));
            }
            Some("I18n") => return self.call_helper(name, arguments),
            Some(variable) if MUTATORS.contains(&name) => {
                arguments.positional.insert(0, owner);
                let changed = self.call_helper("%unknown", arguments);
                self.assign(variable, changed);
                return self.helper("%nothing", vec![self.variable(variable)]);
            }
            _ => {}
        }
        if self.dialect.code == Code::Ruby {
            return ruby::method(self, owner, variable.as_deref(), name, arguments);
        }
        arguments.positional.splice(..0, [owner, site.fixed(name)]);
        self.call_helper("%method", arguments)
    }

    /// `model(id, { values, context, plural, count })`, which a catalog gives its meaning.
    fn translation(&self, name: &str, model: &str, mut arguments: Arguments) -> Expr {
        let site = self.site();
        let mut options = Vec::new();
        let mut option = |name, value: Option<Expr>| {
            options.extend(value.map(|value| Property::named(name, plain(value))));
        };
        option(
            "context",
            if name == "pgettext" { arguments.shift() } else { arguments.remove("%context") },
        );
        let id = arguments.shift().map_or(site.unknown(), plain);
        option(
            "plural",
            if name == "ngettext" { arguments.shift() } else { arguments.remove("%plural") },
        );
        let is_counted = matches!(name, "ngettext" | "trans_choice" | "choice");
        option("count", if is_counted { arguments.shift() } else { arguments.remove("%count") });
        option("is_tag", arguments.remove("%is_tag"));
        let values = arguments.shift().map(Property::Spread);
        option("domain", arguments.shift().or_else(|| arguments.remove("domain")));
        option("values", Some(site.object(values.into_iter().chain(arguments.named).collect())));
        id.site.name(model).call(vec![id, site.object(options)])
    }
}

/// A string without the mark that it is safe.
pub(super) fn plain(value: Expr) -> Expr {
    let is_marked = matches!(value.called(), Some(("%helper", [name, _, text]))
        if matches!(&name.kind, Kind::Fixed(name) if &**name == "safe") && text.as_text().is_some());
    match value.kind {
        Kind::Call(_, mut arguments) if is_marked => arguments.remove(2),
        kind => value.site.expr(kind),
    }
}
