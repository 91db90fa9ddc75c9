//! Structural directives, as `*ngIf="…"` on any element or as `<ng-template [ngIf]="…">`.

use super::blocks::repeated;
use super::code::Code;
use super::element::Binding;
use super::{DIRECTIVE, Embedded, IMPLICIT, Template, Variable};
use crate::ir::{Expr, Operator, Pattern, Property, Site, Stmt};
use crate::lower::markup::tree::{Attribute, Element};

/// What a template's directives are given, by the names of their inputs.
#[derive(Default)]
pub(super) struct Inputs(pub Vec<(String, Expr)>);

impl Inputs {
    pub fn take(&mut self, name: &str) -> Option<Expr> {
        let at = self.0.iter().position(|(own, _)| own == name)?;
        Some(self.0.remove(at).1)
    }

    pub fn into_object(self, site: Site) -> Expr {
        site.object(self.0.into_iter().map(|(name, value)| Property::named(&name, value)).collect())
    }
}

/// The attribute that makes an element a template.
pub(super) fn star(element: &Element) -> Option<&Attribute> {
    element.attributes.iter().find(|attribute| attribute.name.starts_with('*'))
}

/// The variable that holds an `ng-template`, whose references other templates may share.
pub(super) fn variable_of(template: &Element) -> String {
    format!("%template{}", template.range.start)
}

impl<'s> Template<'_, 's> {
    /// An element, as often as its structural directive shows it.
    pub(super) fn structural(&mut self, element: &Element) -> Expr {
        let Some(attribute) = star(element) else { return self.element(element) };
        let (site, directive) = (self.site(element), &attribute.name[1..]);
        let range = if attribute.value.is_some() {
            attribute.range.clone()
        } else {
            element.range.end..element.range.end
        };
        let read =
            self.read(range, self.quote_of(attribute), |code| shorthand(code, site, directive));
        let unread = || (Inputs(vec![(directive.to_owned(), site.unknown())]), Vec::new());
        let (inputs, variables) = read.unwrap_or_else(unread);
        let names = self.names_of(element);
        let body = self.embedded(site, (variables, names), |template| template.element(element));
        match self.built_in(site, inputs, body).map_err(|given| *given) {
            Ok(view) => view,
            Err((inputs, body)) => other_directive(site, inputs, body.function()),
        }
    }

    /// What an `ng-template` shows in its own place.
    pub(super) fn ng_template(&mut self, element: &Element) -> Expr {
        let site = self.site(element);
        let variable = |attribute: &Attribute| {
            let name = self.in_tag(element, &attribute.name).strip_prefix("let-")?;
            let field = self.lowerer.attribute_text(element, &attribute.name);
            Some((name, if field.is_empty() { IMPLICIT } else { field }.to_owned()))
        };
        let variables = element.attributes.iter().filter_map(variable).collect();
        let inputs = self.inputs(element);
        let body = self.embedded_nodes(site, variables, &element.children);
        let name = variable_of(element);
        let (view, function) = match self.built_in(site, inputs, body).map_err(|given| *given) {
            Ok(view) => (view, site.null()),
            Err((inputs, body)) => {
                (other_directive(site, inputs, site.name(&name)), body.function())
            }
        };
        self.declared.push(Stmt::Let(Pattern::name(&name), function));
        for reference in self.references(element) {
            self.declared.push(Stmt::Let(Pattern::name(reference), site.name(&name)));
        }
        view
    }

    /// What an `ng-container` shows, which makes no element.
    pub(super) fn ng_container(&mut self, element: &Element) -> Expr {
        let (site, mut inputs) = (self.site(element), self.inputs(element));
        let content =
            self.switched(&mut inputs, |template| template.content(site, &element.children));
        let outlet = outlet(site, &mut inputs);
        if !inputs.0.is_empty() {
            self.declared.push(Stmt::Expr(site.unknown().call(vec![inputs.into_object(site)])));
        }
        site.list([content].into_iter().chain(outlet).collect())
    }

    fn inputs(&mut self, element: &Element) -> Inputs {
        let input = |attribute| match Binding::of(attribute) {
            Binding::Static(name) | Binding::Bound(name) => {
                Some((name.to_owned(), self.value(attribute)))
            }
            _ => None,
        };
        Inputs(element.attributes.iter().filter_map(input).collect())
    }

    /// Runs `lower` for the content of an element whose `inputs` may have an `ngSwitch`.
    pub(super) fn switched<T>(
        &mut self,
        inputs: &mut Inputs,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(subject) = inputs.take("ngSwitch") else { return lower(self) };
        let subject = self.declare(subject);
        let outer = self.switch.replace(subject);
        let content = lower(self);
        self.switch = outer;
        content
    }

    /// What one of Angular's own directives shows of `body`, or else what it was given.
    fn built_in(
        &mut self,
        site: Site,
        mut inputs: Inputs,
        body: Embedded,
    ) -> Result<Expr, Box<(Inputs, Embedded)>> {
        Ok(if let Some(test) = inputs.take("ngIf") {
            let test = self.declare(test);
            let context = || {
                site.object(
                    [IMPLICIT, "ngIf"].map(|name| Property::named(name, site.name(&test))).into(),
                )
            };
            let [then, otherwise] =
                ["ngIfThen", "ngIfElse"].map(|name| Some(inputs.take(name)?.call(vec![context()])));
            let then = then.unwrap_or_else(|| body.shown_with(context()));
            site.name(&test).choose(then, otherwise.unwrap_or(site.null()))
        } else if let Some(list) = inputs.take("ngForOf") {
            repeated(site, &self.declare(list), body)
        } else if let Some(value) = inputs.take("ngSwitchCase") {
            let subject = self.switch.as_ref().map_or(site.unknown(), |name| site.name(name));
            subject.binary(Operator::Equal, value).choose(body.shown(), site.null())
        } else if inputs.take("ngSwitchDefault").is_some() {
            site.name("%state").choose(body.shown(), site.null())
        } else {
            return outlet(site, &mut inputs).ok_or_else(|| Box::new((inputs, body)));
        })
    }
}

/// What `ngTemplateOutlet` or `ngComponentOutlet` shows.
fn outlet(site: Site, inputs: &mut Inputs) -> Option<Expr> {
    if let Some(template) = inputs.take("ngTemplateOutlet") {
        let context = inputs.take("ngTemplateOutletContext").unwrap_or(site.null());
        return Some(site.name("%outlet").call(vec![template, context]));
    }
    let class = inputs.take("ngComponentOutlet")?;
    let given = inputs.take("ngComponentOutletInputs").unwrap_or(site.null());
    Some(site.name("%hosted").call(vec![class, given]))
}

fn other_directive(site: Site, inputs: Inputs, template: Expr) -> Expr {
    let Some((name, _)) = inputs.0.first() else { return site.null() };
    site.name(&format!("{DIRECTIVE}{name}")).call(vec![inputs.into_object(site), template])
}

/// The inputs and variables of `*ngFor="let item of list; index as at"` and its like.
fn shorthand<'s>(
    code: &mut Code<'_, '_, 's>,
    site: Site,
    directive: &str,
) -> Option<(Inputs, Vec<Variable<'s>>)> {
    let (mut inputs, mut variables) = (vec![(directive.to_owned(), site.null())], Vec::new());
    let mut is_first = true;
    while !code.is_done() {
        if code.eat_word("let") {
            let name = code.word()?;
            variables.push((name, if code.eat("=") { code.word()? } else { IMPLICIT }.to_owned()));
        } else {
            let key = if is_first { "" } else { code.word()? };
            let mut field = key.to_owned();
            let mut has_alias = !is_first && code.eat_word("as");
            if !has_alias {
                field = crate::text::camel_case(&format!("{directive}-{key}"));
                code.eat(":");
                inputs.truncate(if is_first { 0 } else { inputs.len() });
                inputs.push((field.clone(), code.piped()?));
                has_alias = code.eat_word("as");
            }
            if has_alias {
                variables.push((code.word()?, field));
            }
        }
        is_first = false;
        _ = code.eat(";") || code.eat(",");
    }
    Some((Inputs(inputs), variables))
}
