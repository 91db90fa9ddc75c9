//! Angular's templates. A template is a function of its component's instance and props.
//!
//! Which tags are components is for `frameworks/angular/` to say, which defines the names here that
//! start with `%`.

mod blocks;
mod code;
mod directives;
mod element;
mod scan;

use std::ops::Range;

use self::scan::BLOCK;
use super::tree::{Element, Node};
use crate::ir::{Expr, Kind, PROPS, Pattern, Site, Stmt};
use crate::lower::Lowerer;

pub(crate) use element::is_ordinary;

/// Starts the name of a pipe.
pub(crate) const PIPE: &str = "%|";
/// Starts the name of a structural directive that is not Angular's own.
pub(crate) const DIRECTIVE: &str = "%*";
/// The prop that lists what a selector sees of each child.
pub(crate) const PROJECTED: &str = "%projected";
/// The variable that lists the selectors of all of a template's `ng-content`.
const SELECTS: &str = "%selects";
/// The parameter of an embedded view.
const CONTEXT: &str = "%context";
/// The field of a context that a variable gets if it names none.
const IMPLICIT: &str = "$implicit";

/// A variable of an embedded view, with the field of its context that it stands for.
type Variable<'s> = (&'s str, String);

struct Template<'l, 's> {
    lowerer: &'l mut Lowerer<'s>,
    /// The quote of the script's string that holds it.
    inline: Option<char>,
    /// The names in scope that are not the component's.
    locals: Vec<&'s str>,
    /// The statements of the embedded view that is being lowered.
    declared: Vec<Stmt>,
    /// The variable with the value of the innermost `ngSwitch`.
    switch: Option<String>,
    selects: Vec<Expr>,
    is_in_svg: bool,
}

/// Content that a condition, a loop or an outlet renders, with a scope of its own.
struct Embedded {
    body: Vec<Stmt>,
    view: Expr,
}

/// The template in `range`, which is inside a script's string with the quote `inline`.
pub(in crate::lower) fn template(
    lowerer: &mut Lowerer,
    range: Range<usize>,
    inline: Option<char>,
) -> Expr {
    let site = lowerer.site(range.clone());
    let nodes = scan::parse(lowerer.source, range, inline);
    let nodes = nodes.map_err(|fault| lowerer.fault = Some(fault)).unwrap_or_default();
    let (locals, declared, selects) = Default::default();
    let mut template =
        Template { lowerer, inline, locals, declared, switch: None, selects, is_in_svg: false };
    let Embedded { mut body, view } = template.embedded_nodes(site, Vec::new(), &nodes);
    body.push(Stmt::Let(Pattern::name(SELECTS), site.list(template.selects)));
    site.function(vec![Pattern::name("this"), Pattern::name(PROPS)], body, view)
}

impl Embedded {
    fn function(self) -> Expr {
        self.view.site.function(vec![Pattern::name(CONTEXT)], self.body, self.view)
    }

    fn shown_with(self, context: Expr) -> Expr {
        if self.body.is_empty() { self.view } else { self.function().call(vec![context]) }
    }

    fn shown(self) -> Expr {
        let context = self.view.site.null();
        self.shown_with(context)
    }
}

impl<'s> Template<'_, 's> {
    fn site(&self, element: &Element) -> Site {
        self.lowerer.site(element.range.clone())
    }

    /// The view that `lower` makes, in a scope with `variables` and `names`.
    fn embedded(
        &mut self,
        site: Site,
        (variables, names): (Vec<Variable<'s>>, Vec<&'s str>),
        lower: impl FnOnce(&mut Self) -> Expr,
    ) -> Embedded {
        let outer_locals = self.locals.len();
        self.locals.extend(variables.iter().map(|(name, _)| *name).chain(names));
        let bound = |(name, field): &Variable| {
            Stmt::Let(Pattern::name(name), site.name(CONTEXT).member(field))
        };
        let outer = std::mem::replace(&mut self.declared, variables.iter().map(bound).collect());
        let view = lower(self);
        self.locals.truncate(outer_locals);
        Embedded { body: std::mem::replace(&mut self.declared, outer), view }
    }

    fn embedded_nodes(
        &mut self,
        site: Site,
        variables: Vec<Variable<'s>>,
        nodes: &[Node],
    ) -> Embedded {
        let names = self.names_in(nodes);
        self.embedded(site, (variables, names), |template| template.content(site, nodes))
    }

    /// The references and `@let` names of `nodes`, but for those of views that are embedded in them.
    fn names_in(&self, nodes: &[Node]) -> Vec<&'s str> {
        let elements = nodes.iter().filter_map(Node::as_element);
        let own = elements.filter(|element| directives::star(element).is_none());
        own.flat_map(|element| self.names_of(element)).collect()
    }

    fn names_of(&self, element: &Element) -> Vec<&'s str> {
        let mut names = self.references(element);
        if element.name == BLOCK {
            let declaration =
                element.attribute("let").map(|own| self.lowerer.text(own.range.clone()));
            names.extend(declaration.and_then(|code| code.split('=').next()).map(str::trim));
        } else if element.name != "ng-template" {
            names.extend(self.names_in(&element.children));
        }
        names
    }

    /// The names that an element is given, as in `<input #field>`.
    fn references(&self, element: &Element) -> Vec<&'s str> {
        let names = element.attributes.iter().filter(|attribute| attribute.name.starts_with('#'));
        names.filter_map(|attribute| self.in_tag(element, &attribute.name).get(1..)).collect()
    }

    /// `name` as a slice of the element's start tag.
    fn in_tag(&self, element: &Element, name: &str) -> &'s str {
        self.lowerer.text(element.range.clone()).matches(name).next().unwrap_or_default()
    }

    /// Gives `value` a name in the view that is being lowered.
    fn declare(&mut self, value: Expr) -> String {
        let name = format!("%{}:{}", value.site.start, self.declared.len());
        self.declared.push(Stmt::Let(Pattern::name(&name), value));
        name
    }

    fn content(&mut self, site: Site, nodes: &[Node]) -> Expr {
        site.list(self.views(nodes).into_iter().map(|(_, view)| view).collect())
    }

    /// What `nodes` show, each with the node that it starts at.
    fn views<'n>(&mut self, nodes: &'n [Node]) -> Vec<(&'n Node, Expr)> {
        let visible = self.lowerer.visible(nodes);
        let view = |group: &[&'n Node]| {
            let view = match group[0] {
                Node::Element(first) if first.name == BLOCK => self.blocks(first, &group[1..]),
                Node::Element(element) => self.structural(element),
                text => self.text(text, None),
            };
            (group[0], view)
        };
        visible.chunk_by(|one, next| blocks::continues(one, next)).map(view).collect()
    }

    /// A text or an interpolation, which is in an attribute with `quote`, or else between tags.
    fn text(&mut self, node: &Node, quote: Option<char>) -> Expr {
        match node {
            Node::Text(range, form) => Expr::text(self.lowerer.literal(range.clone(), *form)),
            Node::Hole(hole) => as_text(self.expression(hole.code.clone(), quote)),
            Node::Element(element) => self.site(element).unknown(),
        }
    }
}

/// `value` as a string, so that an unknown one is no element.
fn as_text(value: Expr) -> Expr {
    value.site.expr(Kind::Template(vec![value]))
}
