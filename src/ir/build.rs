//! Shorthands for the lowerers.

use super::{
    CHILDREN, Element, Expr, Function, Key, Kind, Literal, Operator, Pattern, Property, Site, Stmt,
    Tag,
};
use crate::text::{self, Dialect, Form};

impl Literal {
    /// Whether it stands between an element's own tags, and so is no value of the program.
    pub fn is_markup(&self) -> bool {
        matches!(self.form, Form::Markup(_) | Form::Markdown { .. } | Form::Template(_))
            && self.key.is_none()
    }

    /// Whether it is a string in code, and no text or attribute of markup.
    pub fn is_string(&self) -> bool {
        matches!(self.form, Form::String(..))
    }

    /// The literal at `site`, whose source is `raw`.
    pub fn new(site: Site, form: Form, raw: &str) -> Self {
        Self { site, form, value: text::decode(form, raw).into(), key: None, among_numbers: false }
    }
}

impl Site {
    pub fn expr(self, kind: Kind) -> Expr {
        Expr { site: self, kind }
    }

    pub fn name(self, name: &str) -> Expr {
        self.expr(Kind::Name(name.into()))
    }

    pub fn fixed(self, text: &str) -> Expr {
        self.expr(Kind::Fixed(text.into()))
    }

    pub fn unknown(self) -> Expr {
        self.expr(Kind::Unknown(Vec::new()))
    }

    pub fn null(self) -> Expr {
        self.expr(Kind::Null)
    }

    pub fn bool(self, value: bool) -> Expr {
        self.expr(Kind::Bool(value))
    }

    /// The concatenation of `parts`. A single part keeps its type.
    pub fn joined(self, mut parts: Vec<Expr>) -> Expr {
        if parts.len() == 1 { parts.remove(0) } else { self.expr(Kind::Template(parts)) }
    }

    /// The prop for an element's content. Only a component can use its texts as more than text.
    pub fn children(self, tag: &Tag, mut content: Vec<Expr>) -> Option<Property> {
        let content = match content.len() {
            0 => return None,
            1 => content.remove(0),
            _ => self.expr(Kind::List(content)),
        };
        let content = if matches!(tag, Tag::Html(_)) { content } else { content.keyed(CHILDREN) };
        Some(Property::Pair(Key::Name(CHILDREN.into()), content))
    }

    /// A list, whose items learn whether their peers are numbers.
    pub fn list(self, mut items: Vec<Expr>) -> Expr {
        let mut columns = std::collections::HashMap::<_, Vec<_>>::new();
        for item in &mut items {
            if !matches!(item.kind, Kind::Object(_)) {
                columns.entry(None).or_default().push(item);
            } else if let Kind::Object(properties) = &mut item.kind {
                for property in properties {
                    if let Property::Pair(key, value) = property {
                        columns.entry(Some(key.text())).or_default().push(value);
                    }
                }
            }
        }
        columns.into_values().for_each(mark_peers);
        self.expr(Kind::List(items))
    }

    /// An object, whose values learn whether it is a map of numbers.
    pub fn object(self, mut properties: Vec<Property>) -> Expr {
        let values = properties.iter_mut().filter_map(|property| match property {
            Property::Pair(_, value) => Some(value),
            Property::Spread(_) => None,
        });
        mark_peers(values.collect());
        self.expr(Kind::Object(properties))
    }

    pub fn element(self, tag: Tag, props: Vec<Property>, dialect: Dialect) -> Expr {
        self.expr(Kind::Element(Box::new(Element { tag, props, dialect })))
    }

    /// A function that runs `body` and gives `result`.
    pub fn function(self, params: Vec<Pattern>, mut body: Vec<Stmt>, result: Expr) -> Expr {
        body.push(Stmt::Return(result));
        self.expr(Kind::Function(Box::new(Function { params, body })))
    }
}

/// Where at least half of the values are numbers, tells the others.
fn mark_peers(values: Vec<&mut Expr>) {
    let numbers = values.iter().filter(|value| matches!(value.kind, Kind::Number(_))).count();
    let is_numeric = numbers * 2 >= values.len();
    for value in values {
        if let Kind::Text(literal) = &mut value.kind {
            literal.among_numbers = is_numeric;
        }
    }
}

impl Expr {
    pub fn text(literal: Literal) -> Self {
        literal.site.expr(Kind::Text(literal))
    }

    pub fn member(self, name: &str) -> Self {
        self.site.expr(Kind::Member(Box::new(self), Key::Name(name.into())))
    }

    pub fn call(self, arguments: Vec<Self>) -> Self {
        self.site.expr(Kind::Call(Box::new(self), arguments))
    }

    /// The name that this expression is, if it is one.
    pub fn name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// A template's loop: `view` for each item of this list, object or count.
    pub fn each(self, names: Vec<Pattern>, view: Self) -> Self {
        let body = view.site.function(names, Vec::new(), view);
        self.site.name("%each").call(vec![self, body])
    }

    pub fn spread(self) -> Self {
        self.site.expr(Kind::Spread(Box::new(self)))
    }

    pub fn wrapped_in(self, tag: &str, dialect: Dialect) -> Self {
        self.site.element(Tag::Html(tag.into()), vec![Property::named(CHILDREN, self)], dialect)
    }

    pub fn not(self) -> Self {
        self.site.expr(Kind::Not(Box::new(self)))
    }

    pub fn binary(self, operator: Operator, right: Self) -> Self {
        self.site.expr(Kind::Binary(operator, Box::new(self), Box::new(right)))
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        self.site.expr(Kind::If(Box::new(self), Box::new(then), Box::new(otherwise)))
    }

    pub fn assign(self, value: Self) -> Self {
        self.site.expr(Kind::Assign {
            target: Box::new(self),
            value: Box::new(value),
            appends: false,
        })
    }

    pub fn shown(self, dialect: Dialect) -> Self {
        self.site.expr(Kind::Show(Box::new(self), dialect))
    }

    /// Records the name that a literal, or each literal of a list, is the value of.
    pub fn keyed(mut self, key: &str) -> Self {
        let values = match &mut self.kind {
            Kind::List(items) => items.as_mut_slice(),
            _ => std::slice::from_mut(&mut self),
        };
        for value in values {
            if let Kind::Text(literal) | Kind::Number(literal) = &mut value.kind {
                literal.key = Some(key.into());
            }
        }
        self
    }
}

impl Key {
    /// The key's text, unless it is computed.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Written(literal) => Some(&literal.value),
            Self::Computed(_) => None,
        }
    }
}

impl Property {
    pub fn new(key: Key, value: Expr) -> Self {
        let value = match key.text() {
            Some(name) => value.keyed(name),
            None => value,
        };
        Self::Pair(key, value)
    }

    pub fn named(name: &str, value: Expr) -> Self {
        Self::new(Key::Name(name.into()), value)
    }

    pub fn into_value(self) -> Expr {
        let (Self::Pair(_, value) | Self::Spread(value)) = self;
        value
    }
}

impl Pattern {
    pub fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    /// The names that it binds.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Name(name) => vec![name],
            Self::Default(inner, _) | Self::Rest(inner) => inner.names(),
            Self::List(items) => items.iter().flat_map(Self::names).collect(),
            Self::Object(fields) => fields.iter().flat_map(|(_, inner)| inner.names()).collect(),
            Self::Ignored => Vec::new(),
        }
    }
}

impl Stmt {
    /// The names that it binds.
    pub fn names(&self) -> Vec<&str> {
        if let Self::Let(pattern, _) = self { pattern.names() } else { Vec::new() }
    }
}
