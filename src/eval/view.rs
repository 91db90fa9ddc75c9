//! Values as what they render. A view is opened one level at a time, so that only the components
//! on the way to a text are ever read.

use std::cell::{Cell, OnceCell};
use std::{iter, ptr};

use super::attributes::Classes;
use super::call::CALL;
use super::traits::Traits;
use super::value::{Item, Node, Piece, Source, Times, Value};
use super::{Evaluator, Frame, Pace};
use crate::ground::{Assumption, Assumptions};
use crate::ir::{CHILDREN, Site};
use crate::limits;
use crate::text::Dialect;

pub(crate) struct View<'a> {
    pub(super) value: Value<'a>,
    pub parent: Option<&'a View<'a>>,
    depth: usize,
    /// Its place among its parent's parts.
    pub index: usize,
    /// Whether it is part of a string, and so holds no elements.
    pub is_text: bool,
    /// What must hold for its parent to show it.
    assumed: Assumptions,
    shape: Cell<Option<Shape<'a>>>,
    pub(super) node: Cell<Option<&'a Node<'a>>>,
    pub(super) traits: Cell<Option<&'a Traits<'a>>>,
    /// The contexts that it gives to the views inside it.
    pub(super) provides: Cell<&'a [(&'a str, Value<'a>)]>,
}

#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    Text(&'a Piece<'a>),
    /// Anything. State is what the page comes to hold while it is used.
    Unknown {
        is_state: bool,
    },
    Sequence(&'a [View<'a>]),
    Either(&'a [View<'a>]),
    /// Any number of times.
    Repeat(&'a View<'a>),
    Element(&'a Element<'a>),
    /// A component from a package: it may show any of these, inside any elements of its own.
    Opaque(&'a [View<'a>]),
}

pub(crate) struct Element<'a> {
    /// Empty where it is not known.
    pub tag: &'a str,
    pub content: View<'a>,
    pub(super) props: Value<'a>,
    pub(super) ids: OnceCell<&'a [&'a str]>,
    pub(super) classes: Cell<Option<Classes<'a>>>,
}

pub(super) enum Rendered<'a> {
    Element(&'a str),
    Content(Value<'a>),
    Opaque,
}

impl<'a> View<'a> {
    pub(super) fn new(value: Value<'a>, parent: Option<&'a Self>, index: usize) -> Self {
        let is_text =
            parent.is_some_and(|parent| parent.is_text) || matches!(value, Value::Concat(_));
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        Self {
            value,
            parent,
            depth,
            index,
            is_text,
            assumed: Assumptions::NONE,
            shape: Cell::new(None),
            node: Cell::new(None),
            traits: Cell::new(None),
            provides: Cell::new(&[]),
        }
    }

    /// This view and those around it, innermost first.
    pub fn outward(&'a self) -> impl Iterator<Item = &'a Self> {
        iter::successors(Some(self), |view| view.parent)
    }

    /// The innermost view that holds both.
    pub fn meeting_point(&'a self, other: &'a Self) -> Option<&'a Self> {
        let depth = self.depth.min(other.depth);
        let [own, theirs] = [self, other].map(|view| view.outward().skip(view.depth - depth));
        own.zip(theirs).find(|(own, theirs)| ptr::eq(*own, *theirs)).map(|(shared, _)| shared)
    }

    /// What must hold for it to be where its root puts it.
    pub fn assumptions(&'a self) -> Assumptions {
        let own = |view: &Self| {
            view.assumed | view.node.get().map_or(Assumptions::NONE, |node| node.assumed)
        };
        self.outward().fold(Assumptions::NONE, |all, view| all | own(view))
    }

    /// Its shape, if it has been opened.
    pub fn opened(&self) -> Option<Shape<'a>> {
        self.shape.get()
    }

    /// The name and the start tag of the element or component that it was opened from.
    pub fn tag(&self) -> Option<(&'a str, Site)> {
        self.node.get().map(|node| (node.name, node.site))
    }

    pub fn dialect(&self) -> Option<Dialect> {
        self.node.get().map(|node| node.dialect)
    }
}

impl<'a> Evaluator<'a> {
    pub fn open(&mut self, view: &'a View<'a>) -> Shape<'a> {
        view.shape.get().unwrap_or_else(|| {
            let cost = if view.depth < limits::EVALUATION_DEPTH { 1 } else { limits::STEPS };
            let shape = if self.spend(cost) {
                self.shape_of(view)
            } else {
                Shape::Unknown { is_state: false }
            };
            view.shape.set(Some(shape));
            shape
        })
    }

    /// A view of a string that is no part of the body, such as an attribute.
    pub(super) fn text_view(&self, text: Value<'a>, parent: Option<&'a View<'a>>) -> &'a View<'a> {
        self.alloc(View { is_text: true, ..View::new(text, parent, 0) })
    }

    fn parts(&self, parent: &'a View<'a>, values: &[Value<'a>], is_text: bool) -> &'a [View<'a>] {
        let part = |(index, value): (usize, &Value<'a>)| {
            let view = View::new(*value, Some(parent), index);
            View { is_text: view.is_text || is_text, ..view }
        };
        self.world.arena.alloc_slice_fill_iter(values.iter().enumerate().map(part))
    }

    fn shape_of(&mut self, view: &'a View<'a>) -> Shape<'a> {
        let value = self.force(view.value);
        let is_text = matches!(value, Value::Concat(_));
        match value {
            Value::Text(piece) | Value::Number(_, Some(piece)) => Shape::Text(piece),
            Value::Number(number, None) => {
                Shape::Text(self.piece(self.intern(&number.to_string()), Source::Computed, 0))
            }
            Value::List([Item { value, times: Times::Many }])
            | Value::Concat([Item { value, times: Times::Many }]) => {
                Shape::Repeat(&self.parts(view, &[*value], is_text)[0])
            }
            Value::List(items) | Value::Concat(items) => {
                let part = |item: &'a Item<'a>| match item.times {
                    Times::Once => item.value,
                    Times::Maybe => self.lazy(move |this| this.either([item.value, Value::Null])),
                    Times::Many => Value::List(std::slice::from_ref(item)),
                };
                Shape::Sequence(self.parts(
                    view,
                    &items.iter().map(part).collect::<Vec<_>>(),
                    is_text,
                ))
            }
            Value::Either(options) => Shape::Either(self.parts(view, options, false)),
            Value::Node(node) => {
                view.node.set(Some(node));
                let frame = self.alloc(Frame {
                    function: None,
                    caller: Some(node.frame),
                    view: Some(view),
                    pace: Pace::Lazy,
                });
                self.within(frame, |this| this.shape_of_node(view, node))
            }
            Value::Object(_) => match self.dom_node(value) {
                Some(node) => Shape::Sequence(self.parts(view, &[node], false)),
                None => Shape::Sequence(&[]),
            },
            // A slot that was not called.
            Value::Closure(_) => {
                let content = self.call(value, &[Value::UNKNOWN]);
                let content =
                    if self.force(content).is_function() { Value::UNKNOWN } else { content };
                Shape::Sequence(self.parts(view, &[content], false))
            }
            Value::Foreign(foreign) => match self.guesses(foreign) {
                [] => Shape::Unknown { is_state: false },
                guesses => {
                    let guesses = guesses.iter().map(|guess| self.assume(foreign.echo, *guess));
                    let options: Vec<_> = guesses.chain([Value::UNKNOWN]).collect();
                    Shape::Either(self.parts(view, &options, false))
                }
            },
            Value::Unknown(_) | Value::State => {
                Shape::Unknown { is_state: matches!(value, Value::State) }
            }
            _ => Shape::Sequence(&[]),
        }
    }

    fn shape_of_node(&mut self, view: &'a View<'a>, node: &'a Node<'a>) -> Shape<'a> {
        self.site = node.site;
        match self.render(node) {
            Rendered::Content(content) => Shape::Sequence(self.parts(view, &[content], false)),
            Rendered::Opaque => {
                let offer = |(index, (value, assumed))| View {
                    assumed,
                    ..View::new(value, Some(view), index)
                };
                let offers = self.offers(node).into_iter().enumerate().map(offer);
                Shape::Opaque(self.world.arena.alloc_slice_fill_iter(offers))
            }
            Rendered::Element(tag) => {
                let props = node.props;
                let content = self.lazy(move |this| {
                    let raw = this.member(props, "dangerouslySetInnerHTML");
                    // A spread of unknown props gives no object.
                    if !this.options(raw).iter().any(|option| matches!(option, Value::Object(_))) {
                        return this.member(props, CHILDREN);
                    }
                    let html = this.member(raw, "__html");
                    this.html(html)
                });
                let content = View { is_text: false, ..View::new(content, Some(view), 0) };
                Shape::Element(self.alloc(Element {
                    tag,
                    content,
                    props,
                    ids: OnceCell::new(),
                    classes: Cell::new(None),
                }))
            }
        }
    }

    pub(super) fn render(&mut self, node: &'a Node<'a>) -> Rendered<'a> {
        let Some(component) = node.component else { return Rendered::Element(node.name) };
        let with = |this: &mut Self, component, props| {
            this.place(Node { component: Some(component), props, frame: this.frame, ..*node })
        };
        Rendered::Content(match self.force(component) {
            Value::Either(options) => {
                let nodes: Vec<_> =
                    options.iter().map(|option| with(self, *option, node.props)).collect();
                self.either(nodes)
            }
            name @ (Value::Text(_) | Value::Concat(_)) => {
                return match self.known(name) {
                    Some(tag) if tag.contains('-') || tag.starts_with(char::is_uppercase) => {
                        Rendered::Opaque
                    }
                    tag => Rendered::Element(tag.unwrap_or_default()),
                };
            }
            function @ (Value::Closure(_) | Value::Native(_)) => self.call(function, &[node.props]),
            module @ Value::Module(_) => {
                let component = self.member(module, "default");
                with(self, component, node.props)
            }
            object @ Value::Object(_) => match self.get(object, CALL) {
                Some(function) => {
                    let defaults = self.member(object, "defaultProps");
                    with(self, function, self.merged(&[defaults, node.props]))
                }
                None if let Some(content) = self.ask(node.site.file, |framework, this| {
                    framework.render(this, object, node.props)
                }) =>
                {
                    content
                }
                None => return Rendered::Opaque,
            },
            Value::Foreign(foreign) if let Some(inner) = self.wrapped_component(foreign) => {
                // The wrapper may add props of its own.
                let inner = with(self, inner, self.merged(&[Value::State, node.props]));
                self.assume(Assumption::Wrapper, inner)
            }
            content @ (Value::Node(_) | Value::List(_) | Value::Null) => content,
            _ => return self.as_box(node).map_or(Rendered::Opaque, Rendered::Content),
        })
    }
}
