//! Visits the expressions of a module without evaluating them.

use super::{Expr, Key, Kind, Literal, Module, Pattern, Property, Stmt, Tag};

impl Module {
    /// Calls `visit` on every expression, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        each_in_block(&self.body, &mut |expr| expr.walk(visit));
    }

    /// Whether some expression passes `test`.
    pub fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found = found || test(expr));
        found
    }

    /// Calls `visit` on every text, number and key that can be changed.
    pub fn each_literal<'a>(&'a self, visit: &mut impl FnMut(&'a Literal)) {
        self.walk(&mut |expr| match &expr.kind {
            Kind::Text(literal) | Kind::Number(literal) => visit(literal),
            Kind::Object(properties) => {
                for property in properties {
                    if let Property::Pair(Key::Written(key), _) = property {
                        visit(key);
                    }
                }
            }
            _ => {}
        });
    }
}

impl Expr {
    /// Calls `visit` on this expression and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.each_part(&mut |part| part.walk(visit));
    }

    /// Calls `visit` on the expressions directly inside this one.
    pub fn each_part<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            Kind::Template(parts) | Kind::List(parts) | Kind::Unknown(parts) => {
                parts.iter().for_each(visit)
            }
            Kind::Call(callee, arguments) => {
                [&**callee].into_iter().chain(arguments).for_each(visit)
            }
            Kind::Object(properties) => properties.iter().map(Property::value).for_each(visit),
            Kind::Element(element) => {
                if let Tag::Computed(tag) = &element.tag {
                    visit(tag);
                }
                element.props.iter().map(Property::value).for_each(visit);
            }
            Kind::Member(left, Key::Computed(right))
            | Kind::Binary(_, left, right)
            | Kind::Assign { target: left, value: right, .. } => {
                [&**left, right].into_iter().for_each(visit)
            }
            Kind::Spread(inner)
            | Kind::Not(inner)
            | Kind::Show(inner, _)
            | Kind::Member(inner, _) => visit(inner),
            Kind::If(test, then, otherwise) => {
                [&**test, then, otherwise].into_iter().for_each(visit)
            }
            Kind::Function(function) => {
                function.params.iter().for_each(|param| param.each_default(visit));
                each_in_block(&function.body, visit);
            }
            _ => {}
        }
    }

    /// The text that it is, if it is a literal one.
    pub fn as_text(&self) -> Option<&Literal> {
        if let Kind::Text(literal) = &self.kind { Some(literal) } else { None }
    }

    /// For `owner.name`, the two parts.
    pub fn as_member(&self) -> Option<(&Self, &str)> {
        if let Kind::Member(owner, key) = &self.kind { Some((owner, key.text()?)) } else { None }
    }

    /// The properties of an object literal, or the props of an element.
    pub fn properties(&self) -> &[Property] {
        match &self.kind {
            Kind::Object(properties) => properties,
            Kind::Element(element) => &element.props,
            _ => &[],
        }
    }

    /// The value that an object literal gives to `name`.
    pub fn field(&self, name: &str) -> Option<&Self> {
        let Kind::Object(properties) = &self.kind else { return None };
        let is_named = |property: &&Property| property.name() == Some(name);
        properties.iter().rfind(is_named).map(Property::value)
    }

    /// The value that an element gives to its prop `name`.
    pub fn prop(&self, name: &str) -> Option<&Self> {
        self.properties().iter().rfind(|prop| prop.name() == Some(name)).map(Property::value)
    }

    /// For a component's element, its name as written.
    pub fn component(&self) -> Option<&str> {
        let Kind::Element(element) = &self.kind else { return None };
        if let Tag::Named(name) = &element.tag { Some(name) } else { None }
    }

    /// The items of a list, or else itself: each without the braces that markup has around it.
    pub fn contents(&self) -> impl Iterator<Item = &Self> {
        let items =
            if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) };
        items.iter().map(|item| if let Kind::Show(inner, _) = &item.kind { inner } else { item })
    }

    /// For a call, the name of the function or method, with the arguments.
    pub fn called(&self) -> Option<(&str, &[Self])> {
        let Kind::Call(callee, arguments) = &self.kind else { return None };
        match &callee.kind {
            Kind::Name(name) | Kind::Member(_, Key::Name(name)) => Some((name, arguments)),
            _ => None,
        }
    }
}

impl Stmt {
    /// The statement's own expression.
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Let(_, expr)
            | Self::Expr(expr)
            | Self::Return(expr)
            | Self::If(expr, ..)
            | Self::Each(_, expr, _) => Some(expr),
            Self::Throw | Self::Break => None,
        }
    }
}

impl Pattern {
    /// Calls `visit` on each default value.
    pub fn each_default<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::Default(inner, value) => {
                inner.each_default(visit);
                visit(value);
            }
            Self::List(items) => items.iter().for_each(|item| item.each_default(visit)),
            Self::Object(fields) => fields.iter().for_each(|(_, field)| field.each_default(visit)),
            _ => {}
        }
    }
}

impl Property {
    /// Its key, unless it is computed or a spread.
    pub fn name(&self) -> Option<&str> {
        if let Self::Pair(key, _) = self { key.text() } else { None }
    }

    pub fn value(&self) -> &Expr {
        let (Self::Pair(_, value) | Self::Spread(value)) = self;
        value
    }
}

/// Calls `visit` on each statement's own expression, in nested blocks too.
pub(crate) fn each_in_block<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Expr)) {
    for statement in block {
        statement.expr().into_iter().for_each(&mut *visit);
        match statement {
            Stmt::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|branch| each_in_block(branch, visit))
            }
            Stmt::Let(pattern, _) => pattern.each_default(visit),
            Stmt::Each(_, _, body) => each_in_block(body, visit),
            _ => {}
        }
    }
}
