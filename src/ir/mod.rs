//! The one small language that every source file is lowered to.
//!
//! A component of any framework is a function from props to a view. Its slots are props too:
//! `children`, or `#name`. Names that start with `%` are the lowerers' own.

mod build;
mod walk;

use std::ops::Range;

use crate::text::{Dialect, Form};

pub(crate) use walk::each_in_block;

pub(crate) type Name = Box<str>;

/// A component's props.
pub(crate) const PROPS: &str = "%props";
/// The prop that holds a component's default slot.
pub(crate) const CHILDREN: &str = "children";
/// The variable that holds a module's default export.
pub(crate) const DEFAULT: &str = "%default";
/// An object whose fields are in scope, as an instance's are in a Vue template.
pub(crate) const WITH: &str = "%with";
/// The export that holds a document's front matter.
pub(crate) const FRONT_MATTER: &str = "frontmatter";
/// The export that holds a component's own translations.
pub(crate) const MESSAGES: &str = "%messages";
/// The key under which a PO file keeps a translation that is marked as in doubt.
pub(crate) const FUZZY: &str = "%fuzzy";

/// A file's place in the project's sorted list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub u32);

/// A byte range of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Site {
    /// The size limit on files keeps offsets within 32 bits.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// Whether `inner` starts inside it.
    pub fn contains(self, inner: Self) -> bool {
        self.file == inner.file && (self.start..self.end).contains(&inner.start)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A lowered file.
#[derive(Debug, Default)]
pub(crate) struct Module {
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    pub body: Vec<Stmt>,
    pub types: Vec<TypeFact>,
    /// Where the grammar found a syntax error, so that a text there may have been missed.
    pub errors: Vec<Site>,
}

#[derive(Debug)]
pub(crate) struct Import {
    /// Empty where the module is imported only for its effects.
    pub local: Name,
    pub source: Name,
    /// The export's name, or `*` for the whole module.
    pub name: Name,
}

#[derive(Debug)]
pub(crate) enum Export {
    Local { name: Name, local: Name },
    All { source: Name },
}

/// What a type annotation says about values.
#[derive(Debug)]
pub(crate) enum TypeFact {
    /// The property or variable of this name is a number.
    Number { of: Name },
    /// A member of a literal type. Its key is the property, variable or alias that has the type.
    Member(Literal),
    /// The property or variable `of` has a type that is made with the alias `name`.
    Named { of: Name, name: Name },
}

/// A text or number as written: the only thing that copyback ever changes.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    /// The source inside any quotes.
    pub site: Site,
    pub form: Form,
    /// The decoded text.
    pub value: Box<str>,
    /// The property, prop or variable that it is written as the value of.
    pub key: Option<Name>,
    /// Whether its peers in a list or map are numbers.
    pub among_numbers: bool,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub site: Site,
    pub kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Text(Literal),
    Number(Literal),
    /// A string that a lowerer made up, which has no source to change.
    Fixed(Name),
    Bool(bool),
    Null,
    Regex {
        pattern: Name,
        flags: Name,
    },
    Name(Name),
    /// The concatenation of its parts.
    Template(Vec<Expr>),
    List(Vec<Expr>),
    Object(Vec<Property>),
    /// `...items`, in a list or among arguments.
    Spread(Box<Expr>),
    Member(Box<Expr>, Key),
    Call(Box<Expr>, Vec<Expr>),
    Function(Box<Function>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
        appends: bool,
    },
    Element(Box<Element>),
    /// An expression in markup. In JSX and Astro its value may be a view, elsewhere only text.
    Show(Box<Expr>, Dialect),
    /// A value that is not modelled, computed from these.
    Unknown(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    And,
    Or,
    Coalesce,
    Equal,
    Less,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    In,
}

#[derive(Debug)]
pub(crate) enum Key {
    Name(Name),
    /// A key in an object literal, which can be renamed.
    Written(Literal),
    Computed(Box<Expr>),
}

#[derive(Debug)]
pub(crate) enum Property {
    Pair(Key, Expr),
    Spread(Expr),
}

#[derive(Debug)]
pub(crate) struct Function {
    pub params: Vec<Pattern>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub(crate) struct Element {
    pub tag: Tag,
    pub props: Vec<Property>,
    pub dialect: Dialect,
}

#[derive(Debug)]
pub(crate) enum Tag {
    Html(Name),
    /// A component's name as written, which a framework may resolve without an import.
    Named(Name),
    Computed(Expr),
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Name(Name),
    Default(Box<Pattern>, Expr),
    List(Vec<Pattern>),
    Object(Vec<(Key, Pattern)>),
    Rest(Box<Pattern>),
    Ignored,
}

#[derive(Debug)]
pub(crate) enum Stmt {
    /// Binds names in the whole block, before it runs, and is evaluated on first use.
    Let(Pattern, Expr),
    Expr(Expr),
    Return(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Each(Pattern, Expr, Vec<Stmt>),
    Throw,
    /// `break` or `continue`: the rest of the loop is no longer certain.
    Break,
}
