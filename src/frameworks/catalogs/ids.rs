//! A text that is the id of its own translations, as the source spells it out.

use super::Library;
use crate::eval::{Evaluator, Value, World};
use crate::ir::{Expr, Literal, Module, Site};

/// An id in a call or an element.
#[derive(Clone)]
pub(crate) struct Id<'m> {
    pub parts: Vec<IdPart<'m>>,
    /// gettext's `msgctxt`.
    pub context: Option<&'m str>,
    /// Whether it is gettext's `msgid_plural`.
    pub is_plural: bool,
    /// What the library may make of the joined parts, the likeliest first.
    pub spellings: &'static [Spelling],
}

pub(super) type Spelling = fn(&str) -> String;

#[derive(Clone)]
pub(crate) enum IdPart<'m> {
    Written(&'m Literal),
    /// A placeholder or a tag.
    Fixed(String),
}

impl<'m> Id<'m> {
    pub const AS_WRITTEN: &'static [Spelling] = &[str::to_owned];

    pub fn new(parts: Vec<IdPart<'m>>) -> Self {
        Self { parts, context: None, is_plural: false, spellings: Self::AS_WRITTEN }
    }

    /// For a call of one of `functions` whose first argument is a string.
    pub fn of_call(expr: &'m Expr, functions: &[&str]) -> Option<Self> {
        let (name, arguments) = expr.called()?;
        let literal = arguments.first()?.as_text().filter(|_| functions.contains(&name))?;
        Some(Self::new(vec![IdPart::Written(literal)]))
    }

    pub(super) fn text(&self) -> String {
        self.text_with(Site::default(), "")
    }

    /// Its text once the literal at `site` reads as `new`.
    pub(super) fn text_with(&self, site: Site, new: &str) -> String {
        let texts = self.parts.iter().map(|part| match part {
            IdPart::Written(literal) if literal.site == site => new,
            IdPart::Written(literal) => &literal.value,
            IdPart::Fixed(text) => text,
        });
        texts.collect()
    }

    pub fn literals(&self) -> impl Iterator<Item = &'m Literal> {
        self.parts.iter().filter_map(|part| {
            if let IdPart::Written(literal) = part { Some(*literal) } else { None }
        })
    }
}

impl Library {
    /// The id that the call or the element that is being evaluated spells out.
    pub fn key_here<'a>(&self, vm: &mut Evaluator<'a>) -> Option<Value<'a>> {
        let (site, mut found) = (vm.site(), None);
        vm.world.module(site.file)?.walk(&mut |expr| {
            if expr.site == site && found.is_none() {
                found = (self.id_of)(expr).into_iter().next();
            }
        });
        let part = |part: &IdPart<'a>| match part {
            IdPart::Written(literal) => Value::Text(vm.literal(literal)),
            IdPart::Fixed(text) => vm.computed(text, 0),
        };
        let parts: Vec<_> = found?.parts.iter().map(part).collect();
        Some(vm.concat(parts))
    }

    /// The id that `literal` is a part of.
    pub fn id_at<'a>(&self, world: World<'a>, literal: &Literal) -> Option<Id<'a>> {
        let ids = self.ids_in(self.caller(world, literal)?);
        ids.into_iter().find(|id| id.literals().any(|own| own.site == literal.site))
    }

    pub(super) fn ids_in<'a>(&self, module: &'a Module) -> Vec<Id<'a>> {
        let mut ids = Vec::new();
        module.walk(&mut |expr| ids.extend((self.id_of)(expr)));
        ids
    }

    /// The key for which `literal` is a default, or a part of one.
    pub(super) fn key_of_default<'a>(
        &self,
        world: World<'a>,
        literal: &Literal,
    ) -> Option<&'a str> {
        let mut found = None;
        self.caller(world, literal)?.walk(&mut |expr| {
            let named = self
                .defaults
                .iter()
                .filter_map(|(key, default)| expr.prop(key).zip(expr.prop(default)));
            let is_described = expr.component().is_some() || expr.field("id").is_some();
            let called = match expr.called() {
                Some(("t" | "$t", [key, default, ..])) => Some((key, default)),
                _ => None,
            };
            for (key, default) in named.filter(|_| is_described).chain(called) {
                if default
                    .contents()
                    .any(|part| part.as_text().is_some_and(|own| own.site == literal.site))
                {
                    found = key.as_text().map(|key| &*key.value);
                }
            }
        });
        found
    }

    /// The module of `literal`, if its code may call the library.
    fn caller<'a>(&self, world: World<'a>, literal: &Literal) -> Option<&'a Module> {
        let (project, file) = (world.project, literal.site.file);
        let module = world.module(file).filter(|_| project.language(file).has_code())?;
        let is_imported =
            module.imports.iter().any(|import| self.packages.contains(&&*import.source));
        (self.packages.is_empty() || is_imported || self.is_dependency(project, file))
            .then_some(module)
    }
}
