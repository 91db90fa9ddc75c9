//! The classes of a file that imports Angular, with what their decorators say.
//!
//! A class is an object that can be called with props, and then gives an instance. A component's
//! instance has its view.

use tree_sitter::Node;

use super::class::has_keyword;
use super::{Script, children};
use crate::ir::{Expr, Import, Kind, PROPS, Pattern, Property, Stmt};
use crate::lower::markup::angular::template;

/// The fields of a class that hold its selector, its name as a pipe, and a function for its imports.
pub(crate) const SELECTOR: &str = "%selected by";
pub(crate) const PIPE_NAME: &str = "%pipe";
pub(crate) const IMPORTS: &str = "%imports";
/// The field that only a component has. Its instance has the function that gives its view there.
pub(crate) const VIEW: &str = "%view";
/// The field of an instance that has a field for each prop that it takes.
pub(crate) const INPUTS: &str = "%inputs";

const PARENT: &str = "%parent";

/// A decorator's name, and its first argument.
type Decorator<'s, 't> = (&'s str, Option<Node<'t>>);

#[derive(Default)]
struct Members {
    instance: Vec<Property>,
    statics: Vec<Property>,
    inputs: Vec<Property>,
}

impl<'s> Script<'_, 's> {
    pub(super) fn is_angular(&self) -> bool {
        self.lowerer.module.imports.iter().any(|import| import.source.starts_with("@angular/"))
    }

    pub(super) fn angular_class(&mut self, node: Node) -> Expr {
        // The decorators of an exported class stand before `export`.
        let whole = node.parent().filter(|parent| parent.kind() == "export_statement");
        let site = self.site(whole.unwrap_or(node));
        let holders = whole.into_iter().chain([node]);
        let decorators: Vec<_> =
            holders.flat_map(children).filter_map(|child| self.decorator(child)).collect();
        let is_angular = |(name, _): &Decorator| {
            matches!(*name, "Component" | "Directive" | "Pipe" | "NgModule")
        };
        let (kind, options) = decorators.into_iter().find(is_angular).unwrap_or_default();

        let mut members = Members::default();
        let mut body = Vec::new();
        if let Some(parent) = parent_class(node) {
            body.push(Stmt::Let(
                Pattern::name(PARENT),
                self.expr(parent).call(vec![site.name(PROPS)]),
            ));
            members.instance.push(Property::Spread(site.name(PARENT)));
            members.inputs.push(Property::Spread(site.name(PARENT).member(INPUTS)));
        }
        self.members(node, options, &mut members);
        let Members { mut instance, mut statics, inputs } = members;
        instance.push(Property::named(INPUTS, site.object(inputs)));
        if kind == "Component" {
            let view = self.view(options).unwrap_or_else(|| site.unknown());
            instance.push(Property::named(VIEW, view.site.function(Vec::new(), Vec::new(), view)));
            statics.push(Property::named(VIEW, site.bool(true)));
        }
        for (field, option) in [(SELECTOR, "selector"), (PIPE_NAME, "name")] {
            statics.extend(
                self.text_option(options, option)
                    .map(|text| Property::named(field, site.fixed(text))),
            );
        }
        if let Some(imports) = self.option(options, "imports") {
            let imports = self.expr(imports);
            statics.push(Property::named(
                IMPORTS,
                imports.site.function(Vec::new(), Vec::new(), imports),
            ));
        }
        body.push(Stmt::Let(Pattern::name("this"), site.expr(Kind::Object(instance))));
        statics.push(Property::named(
            "%call",
            site.function(vec![Pattern::name(PROPS)], body, site.name("this")),
        ));
        site.expr(Kind::Object(statics))
    }

    fn decorator<'t>(&self, node: Node<'t>) -> Option<Decorator<'s, 't>> {
        let call = node.named_child(0).filter(|_| node.kind() == "decorator")?;
        let first = children(call.child_by_field_name("arguments")?).first().copied();
        Some((self.field_text(call, "function"), first))
    }

    fn option<'t>(&self, options: Option<Node<'t>>, name: &str) -> Option<Node<'t>> {
        let is_named =
            |pair: &Node| self.field_text(*pair, "key").trim_matches(['\'', '"']) == name;
        children(options?).into_iter().find(is_named)?.child_by_field_name("value")
    }

    /// The source inside the quotes of a string that has no `${…}`.
    fn plain_string(&self, node: Node) -> Option<&'s str> {
        let is_plain = matches!(node.kind(), "string" | "template_string")
            && children(node).iter().all(|part| part.kind() != "template_substitution");
        is_plain.then(|| self.lowerer.text(self.inside(node)))
    }

    fn text_option(&self, options: Option<Node>, name: &str) -> Option<&'s str> {
        self.plain_string(self.option(options, name)?)
    }

    /// The call of a component's template, if that can be read.
    fn view(&mut self, options: Option<Node>) -> Option<Expr> {
        let site = self.site(options?);
        let template = if let Some(path) = self.text_option(options, "templateUrl") {
            let local = format!("%template {path}");
            let source =
                if path.starts_with('.') { path.into() } else { format!("./{path}").into() };
            self.lowerer.module.imports.push(Import {
                local: local.as_str().into(),
                source,
                name: "default".into(),
            });
            site.name(&local)
        } else {
            let string = self.option(options, "template")?;
            // The scanner would take the escaped quotes of an attribute for its value.
            self.plain_string(string).filter(|source| !source.contains("=\\"))?;
            let (range, quote) = (self.inside(string), self.text(string).chars().next());
            template(self.lowerer, range, quote)
        };
        Some(site.name("%include").call(vec![template, site.name("this"), site.name(PROPS)]))
    }

    fn members(&mut self, class: Node, options: Option<Node>, members: &mut Members) {
        let listed = self.option(options, "inputs").map(children).unwrap_or_default();
        let listed: Vec<_> =
            listed.into_iter().filter_map(|name| self.plain_string(name)).collect();
        // A method's decorators stand before it, and a field's inside it.
        let mut decorators = Vec::new();
        for member in class.child_by_field_name("body").map(children).unwrap_or_default() {
            if member.kind() == "decorator" {
                decorators.extend(self.decorator(member));
                continue;
            }
            decorators.extend(children(member).into_iter().filter_map(|part| self.decorator(part)));
            let name = self.field_text(member, "name");
            let decorated = |wanted| {
                decorators
                    .iter()
                    .find(|(own, _)| *own == wanted)
                    .map(|(_, first)| self.public_name(*first, name))
            };
            let in_list = listed.iter().find(|own| own.split(':').next() == Some(name));
            let input = decorated("Input").or_else(|| Some(in_list?.rsplit(':').next()?.trim()));
            let value = match member.kind() {
                "method_definition" => self.angular_method(member, input, members),
                "public_field_definition" => {
                    Some(self.angular_field(member, input, &decorators, members))
                }
                _ => None,
            };
            let owner = if has_keyword(member, "static") {
                &mut members.statics
            } else {
                &mut members.instance
            };
            owner.extend(value.map(|value| Property::named(name, value)));
            decorators.clear();
        }
    }

    /// The name by which a template knows the member `own`: `'name'` and `{ alias: 'name' }` give another.
    fn public_name(&self, options: Option<Node>, own: &'s str) -> &'s str {
        options
            .and_then(|name| self.plain_string(name))
            .or_else(|| self.text_option(options, "alias"))
            .unwrap_or(own)
    }

    fn angular_method(
        &mut self,
        method: Node,
        input: Option<&str>,
        members: &mut Members,
    ) -> Option<Expr> {
        let (site, name) = (self.site(method), self.field_text(method, "name"));
        let mut value = self.function(method);
        let Kind::Function(function) = &mut value.kind else { return Some(value) };
        if has_keyword(method, "get") {
            return Some(value.call(Vec::new()));
        } else if has_keyword(method, "set") {
            // With its parameter bound inside it, a write shows what the input is.
            if let Some((input, param)) = input.zip(function.params.pop_if(|_| input.is_some())) {
                function.body.push(Stmt::Let(param, members.input(input, site.null())));
            }
            members.instance.push(Property::named(&format!("%set {name}"), value));
            return None;
        } else if name == "constructor" {
            let params = method.child_by_field_name("parameters").map(children).unwrap_or_default();
            for (pattern, param) in std::mem::take(&mut function.params).into_iter().zip(params) {
                let (name, service) = (self.field_text(param, "pattern"), self.injected(param));
                let is_field =
                    has_keyword(param, "readonly") || has_keyword(param, "accessibility_modifier");
                let field = if is_field { name.to_owned() } else { format!("%param {name}") };
                members.instance.push(Property::named(&field, service));
                function.body.push(Stmt::Let(pattern, site.name("this").member(&field)));
            }
        }
        Some(value)
    }

    /// What a constructor's parameter gets, by its type.
    fn injected(&mut self, param: Node) -> Expr {
        let site = self.site(param);
        let class = self.field_text(param, "type").trim_start_matches(':').split('<').next();
        let token = children(param)
            .into_iter()
            .filter_map(|part| self.decorator(part))
            .find_map(|(_, token)| token);
        let token = token
            .map_or_else(|| site.name(class.unwrap_or_default().trim()), |token| self.expr(token));
        site.name("%inject").call(vec![token])
    }

    fn angular_field(
        &mut self,
        field: Node,
        input: Option<&str>,
        decorators: &[Decorator],
        members: &mut Members,
    ) -> Expr {
        let (site, name) = (self.site(field), self.field_text(field, "name"));
        if let Some(annotation) = field.child_by_field_name("type") {
            self.note_types(annotation, name);
        }
        let call =
            field.child_by_field_name("value").filter(|value| value.kind() == "call_expression");
        let maker = call.map_or("", |call| self.field_text(call, "function"));
        let arguments = call
            .and_then(|call| call.child_by_field_name("arguments"))
            .map(children)
            .unwrap_or_default();
        let decorated =
            |wanted| decorators.iter().find(|(own, _)| *own == wanted).map(|(_, first)| *first);
        let of_props = |function: &str, name: &str| {
            site.name(function).call(vec![site.name(PROPS), site.fixed(name)])
        };

        if let Some(options) =
            decorated("Output").or((maker == "output").then(|| arguments.first().copied()))
        {
            return of_props("%output", self.public_name(options, name));
        } else if let Some(query) = decorated("ContentChild")
            .or(maker.starts_with("contentChild").then(|| arguments.first().copied()))
        {
            return of_props(
                "%child",
                query.and_then(|query| self.plain_string(query)).unwrap_or_default(),
            );
        } else if matches!(maker, "input" | "input.required" | "model" | "model.required") {
            let has_default = !maker.contains('.');
            let default = arguments
                .first()
                .filter(|_| has_default)
                .map_or(site.null(), |default| self.expr(*default));
            let options = arguments.get(usize::from(has_default)).copied();
            let value = members.input(self.public_name(options, name), default.keyed(name));
            return site.name("%signal").call(vec![self.transformed(value, options)]);
        }
        let value = self.field(field, "value").keyed(name);
        match input {
            Some(input) => {
                self.transformed(members.input(input, value), decorated("Input").flatten())
            }
            None if matches!(value.kind, Kind::Call(..) | Kind::Function(_))
                || has_keyword(field, "readonly") =>
            {
                value
            }
            // A template or another class may assign to it.
            None => site.name("%reactive").call(vec![value]),
        }
    }

    fn transformed(&mut self, input: Expr, options: Option<Node>) -> Expr {
        match self.option(options, "transform") {
            Some(transform) => self.expr(transform).call(vec![input]),
            None => input,
        }
    }
}

impl Members {
    /// The value of the input `name`, which the class thereby declares.
    fn input(&mut self, name: &str, default: Expr) -> Expr {
        let site = default.site;
        self.inputs.push(Property::named(name, site.bool(true)));
        site.name("%input").call(vec![site.name(PROPS), site.fixed(name), default])
    }
}

fn parent_class(class: Node) -> Option<Node> {
    let heritage = children(class).into_iter().find(|child| child.kind() == "class_heritage")?;
    children(heritage).into_iter().find_map(|clause| clause.child_by_field_name("value"))
}
