//! What expressions evaluate to. Values live in an arena, and are cheap to copy.

use std::cell::Cell;
use std::ops::Range;
use std::ptr;

use super::{Evaluator, Frame, Scope};
use crate::ground::{Assumption, Assumptions};
use crate::ir::{Expr, FileId, Function, Literal, Site};
use crate::text::{Dialect, Figure, Form};

/// One bit for each watched literal that a value was made from.
pub(crate) type Taint = u64;

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Number(f64, Option<&'a Piece<'a>>),
    Text(&'a Piece<'a>),
    /// A string made of others.
    Concat(&'a [Item<'a>]),
    List(&'a [Item<'a>]),
    /// Later entries hide earlier ones.
    Object(&'a [Entry<'a>]),
    Closure(&'a Closure<'a>),
    /// A function of a framework, as copyback models it.
    Native(&'a Native<'a>),
    Node(&'a Node<'a>),
    Regex(&'a (&'a str, &'a str)),
    Module(FileId),
    Foreign(&'a Foreign<'a>),
    /// A Vue ref or a Svelte store, which mostly stands for its content.
    Ref(&'a Value<'a>),
    /// One of these. None is lazy or an `Either` itself.
    Either(&'a [Value<'a>]),
    Lazy(&'a Thunk<'a>),
    Unknown(Taint),
    /// What a piece of state may become while the page is in use.
    State,
}

pub(crate) type Native<'a> = dyn Fn(&mut Evaluator<'a>, Arguments<'a>) -> Value<'a> + 'a;

/// A known string that remembers where it came from.
#[derive(Clone)]
pub(crate) struct Piece<'a> {
    pub text: &'a str,
    pub source: Source<'a>,
    pub taint: Taint,
    /// For a number, the expression in markup that shows it.
    pub shown_by: Option<&'a Expr>,
    /// Whether the program escaped it, so that it stays text inside a string of HTML.
    pub is_escaped: bool,
    /// What must hold for it to be here.
    pub assumed: Assumptions,
}

#[derive(Clone)]
pub(crate) enum Source<'a> {
    Literal(&'a Literal),
    /// A range of another piece's text, read in `form`.
    Part {
        whole: &'a Piece<'a>,
        range: Range<usize>,
        form: Form,
    },
    /// A number, formatted.
    Figure(&'a Literal, Figure),
    Computed,
}

#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub value: Value<'a>,
    pub times: Times,
}

/// How often an item is in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Times {
    Once,
    Maybe,
    Many,
}

#[derive(Clone, Copy)]
pub(crate) enum Entry<'a> {
    Field(Field<'a>),
    Spread(Value<'a>),
    /// A value under a key that is not known.
    Wild(Value<'a>),
    /// A field that a rest pattern left out.
    Without(&'a str),
}

#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub name: &'a str,
    /// The key as written, where it can be renamed.
    pub key: Option<&'a Literal>,
    pub value: Value<'a>,
}

pub(crate) struct Closure<'a> {
    pub function: &'a Function,
    pub scope: &'a Scope<'a>,
    pub site: Site,
    /// Whether it was made by code that is being explored.
    pub is_eager: bool,
}

/// An element or a component with its props, not yet rendered.
pub(crate) struct Node<'a> {
    /// The tag as written.
    pub name: &'a str,
    /// `None` for an HTML element.
    pub component: Option<Value<'a>>,
    pub props: Value<'a>,
    pub dialect: Dialect,
    pub site: Site,
    pub frame: &'a Frame<'a>,
    /// What must hold for it to be here.
    pub assumed: Assumptions,
}

/// Something of a package or of the browser, whose code is not read.
pub(crate) struct Foreign<'a> {
    /// Empty for a global.
    pub package: &'a str,
    /// The export, or the last member that was taken.
    pub name: &'a str,
    /// What it is a member or a result of.
    pub owner: Option<&'a Foreign<'a>>,
    /// Whether it is the result of a call.
    pub is_result: bool,
    /// All that the project has handed to it on the way here.
    pub given: &'a [Value<'a>],
    /// What is assumed if it is taken for something that it was given.
    pub echo: Assumption,
}

pub(crate) struct Thunk<'a> {
    pub(super) job: &'a dyn Fn(&mut Evaluator<'a>) -> Value<'a>,
    pub(super) frame: &'a Frame<'a>,
    /// While the job runs, what a cycle reads.
    pub(super) value: Cell<Option<Value<'a>>>,
}

/// A call's arguments. Missing ones are null.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(pub &'a [Value<'a>]);

impl<'a> Arguments<'a> {
    pub fn at(self, index: usize) -> Value<'a> {
        self.0.get(index).copied().unwrap_or(Value::Null)
    }
}

impl<'a> Value<'a> {
    pub const UNKNOWN: Self = Self::Unknown(0);

    pub fn once(self) -> Item<'a> {
        self.times(Times::Once)
    }

    pub fn times(self, times: Times) -> Item<'a> {
        Item { value: self, times }
    }

    pub fn number(number: usize) -> Self {
        Self::Number(number as f64, None)
    }

    pub fn from_truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::State, Self::Bool)
    }

    /// The literal that this text or number is, or is a part of.
    pub fn literal(self) -> Option<&'a Literal> {
        if let Self::Text(piece) | Self::Number(_, Some(piece)) = self {
            piece.literal()
        } else {
            None
        }
    }

    pub fn is_unknown(self) -> bool {
        matches!(self, Self::Unknown(_) | Self::State | Self::Foreign(_))
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Closure(_) | Self::Native(_))
    }

    /// What tells this value from every other, for values that are more than their content.
    pub fn address(self) -> Option<usize> {
        Some(match self {
            Self::List(items) | Self::Concat(items) if !items.is_empty() => items.as_ptr().addr(),
            Self::Object(entries) if !entries.is_empty() => entries.as_ptr().addr(),
            Self::Closure(closure) => ptr::from_ref(closure).addr(),
            Self::Node(node) => ptr::from_ref(node).addr(),
            Self::Foreign(foreign) => ptr::from_ref(foreign).addr(),
            Self::Text(piece) | Self::Number(_, Some(piece)) => match piece.source {
                Source::Literal(literal)
                    if !piece.is_escaped && piece.assumed == Assumptions::NONE =>
                {
                    ptr::from_ref(literal).addr()
                }
                _ => ptr::from_ref(piece).addr(),
            },
            Self::Null => 0,
            Self::Bool(value) => 1 + usize::from(value),
            Self::State => 3,
            Self::Unknown(0) => 4,
            _ => return None,
        })
    }
}

impl<'a> Piece<'a> {
    /// The literal that it is, or is a part of.
    pub fn literal(&self) -> Option<&'a Literal> {
        match self.source {
            Source::Literal(literal) | Source::Figure(literal, _) => Some(literal),
            Source::Part { whole, .. } => whole.literal(),
            Source::Computed => None,
        }
    }

    /// The form that it was last read in.
    pub fn form(&self) -> Option<Form> {
        match self.source {
            Source::Part { whole, form: Form::Plain, .. } => whole.form(),
            Source::Part { form, .. } => Some(form),
            _ => self.literal().map(|literal| literal.form),
        }
    }

    /// The literal that it is the whole of.
    pub fn whole_literal(&self) -> Option<&'a Literal> {
        if let Source::Literal(literal) = self.source { Some(literal) } else { None }
    }
}

impl<'a> Entry<'a> {
    pub fn field(name: &'a str, value: Value<'a>) -> Self {
        Self::Field(Field { name, key: None, value })
    }
}

impl<'a> Foreign<'a> {
    /// The export or global that it started from.
    pub fn root(&self) -> &'a str {
        self.owner.map_or(self.name, Foreign::root)
    }

    /// Whether it comes out of a call, and so may be any data at all.
    pub fn is_outside(&self) -> bool {
        self.echo == Assumption::Echo
            && (self.is_result || self.owner.is_some_and(Foreign::is_outside))
    }
}

impl Node<'_> {
    /// Whether it stands for a part of a theme or of a list, and is no tag of the source.
    pub fn is_part(&self) -> bool {
        self.site.end == 0 && !self.name.is_empty()
    }
}
