//! Markup that a script builds as a string.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::uses::Sink;
use super::value::{Entry, Item, Piece, Times, Value};
use crate::ir::CHILDREN;
use crate::lower::markdown;
use crate::lower::markup::scan;
use crate::lower::markup::tree::Node;
use crate::text::markdown::Features;
use crate::text::{Dialect, Form};

/// Stands in the string for a part that is not known, or is no markup.
const PLACEHOLDER: char = '\u{fffc}';

/// The strings that have been parsed, each with its dialect if it is Markdown.
pub(super) type Trees = FxHashMap<(String, Option<Features>), Option<Rc<[Node]>>>;

/// A string, with the part that each of its ranges came from.
#[derive(Default)]
struct Flat<'a> {
    text: String,
    parts: Vec<(Range<usize>, Item<'a>)>,
}

impl<'a> Evaluator<'a> {
    /// What the string `html` renders.
    pub fn html(&mut self, html: Value<'a>) -> Value<'a> {
        self.parsed(html, None)
    }

    /// What a string of Markdown renders.
    pub fn markdown(&mut self, markdown: Value<'a>, features: Features) -> Value<'a> {
        self.parsed(markdown, Some(features))
    }

    fn parsed(&mut self, html: Value<'a>, dialect: Option<Features>) -> Value<'a> {
        self.each(html, |this, html| {
            if !matches!(html, Value::Concat(_))
                && !matches!(html, Value::Text(piece) if !piece.is_escaped)
            {
                return html;
            }

            let mut flat = Flat::default();
            this.flatten_string(html.once(), &mut flat);
            if !this.spend(flat.text.len() / 16) {
                return Value::UNKNOWN;
            }
            let parse = |(text, _): &(String, _)| {
                let nodes = if let Some(features) = dialect {
                    markdown::parse(text, features)
                } else {
                    scan::parse(text, 0..text.len(), Dialect::Html)
                };
                nodes.ok().map(Rc::from)
            };
            let nodes =
                this.trees.entry((flat.text.clone(), dialect)).or_insert_with_key(parse).clone();
            nodes.map_or(Value::UNKNOWN, |nodes| this.html_nodes(&nodes, &flat))
        })
    }

    /// Whether a string starts with a tag.
    pub(super) fn is_markup(&mut self, text: Value<'a>) -> bool {
        let mut flat = Flat::default();
        self.flatten_string(text.once(), &mut flat);
        flat.text
            .trim_start_matches(|char: char| char.is_whitespace() || char == PLACEHOLDER)
            .starts_with('<')
    }

    fn flatten_string(&mut self, item: Item<'a>, flat: &mut Flat<'a>) {
        let (start, value) = (flat.text.len(), self.force(item.value));
        match (value, item.times) {
            (Value::Concat(parts), Times::Once) => {
                self.nested(|this| {
                    (parts.iter().for_each(|part| this.flatten_string(*part, flat)), Value::Null).1
                });
                return;
            }
            (Value::Text(piece), Times::Once)
                if !piece.is_escaped && self.spend(piece.text.len() / 64) =>
            {
                flat.text += piece.text
            }
            _ => flat.text.push(PLACEHOLDER),
        }
        flat.parts.push((start..flat.text.len(), value.times(item.times)));
    }

    fn html_nodes(&mut self, nodes: &[Node], flat: &Flat<'a>) -> Value<'a> {
        let mut views = Vec::new();
        for node in nodes {
            match node {
                Node::Text(range, form) => views.extend(self.html_parts(range, *form, flat)),
                Node::Hole(_) => views.push(Value::UNKNOWN.once()),
                Node::Element(element) => {
                    let mut props = Vec::new();
                    for attribute in &element.attributes {
                        let quote = match flat.text.as_bytes().get(..attribute.range.start) {
                            Some([.., b'=']) => None,
                            Some([.., b'\'']) => Some('\''),
                            _ => Some('"'),
                        };
                        let form = Form::Attribute(Dialect::Html, quote);
                        let parts = self.html_parts(&attribute.range, form, flat);
                        let value = Value::Concat(self.slice(&parts));
                        let is_unknown = attribute.name.contains(PLACEHOLDER);
                        props.push(if is_unknown {
                            Entry::Spread(Value::State)
                        } else {
                            Entry::field(self.intern(&attribute.name), value)
                        });
                    }
                    props.push(Entry::field(CHILDREN, self.html_nodes(&element.children, flat)));
                    // An element is placed at the literal that holds its tag.
                    let holder = flat.parts.get(
                        flat.parts.partition_point(|(range, _)| range.end <= element.range.start),
                    );
                    if let Some((_, Item { value: Value::Text(piece), .. })) = holder {
                        self.site = piece.literal().map_or(self.site, |literal| literal.site);
                    }
                    let (name, rest) = element.name.split_once(PLACEHOLDER).unzip();
                    props.splice(..0, rest.map(|_| Entry::Spread(Value::State)));
                    let name =
                        name.map_or(&*element.name, |name| if name == "h" { "" } else { name });
                    let component = name.starts_with(char::is_uppercase).then_some(Value::UNKNOWN);
                    views.push(
                        self.node(self.intern(name), component, Value::Object(self.slice(&props)))
                            .once(),
                    );
                }
            }
        }
        Value::List(self.slice(&views))
    }

    /// `piece`, watched only for the edits that change the attribute at `value`. A new text in
    /// `[Tea](/tea)` leaves the address as it is.
    fn where_changed(&self, piece: &'a Piece<'a>, value: &Range<usize>) -> &'a Piece<'a> {
        let quoted = value.start.checked_sub(1).and_then(|at| piece.text.get(at..value.end + 1));
        let (Some(quoted), Some(literal), 1..) = (quoted, piece.literal(), piece.taint) else {
            return piece;
        };
        let count = |text: &str| text.matches(quoted).count();
        let is_kept = |new: &str| (1..=count(new)).contains(&count(&literal.value));
        let kept = self.new_texts(piece.taint).into_iter().filter(|(_, new)| is_kept(new));
        let taint = kept.fold(piece.taint, |taint, (bit, _)| taint & !bit);
        self.alloc(Piece { taint, ..piece.clone() })
    }

    /// The parts that `range` of the string is made of.
    fn html_parts(&mut self, range: &Range<usize>, form: Form, flat: &Flat<'a>) -> Vec<Item<'a>> {
        let first = flat.parts.partition_point(|(part, _)| part.end <= range.start);
        let inside = flat.parts[first..].iter().take_while(|(part, _)| part.start < range.end);
        let part = |(part, item): &(Range<usize>, Item<'a>)| match (item.value, item.times) {
            (Value::Text(piece), Times::Once) if !piece.is_escaped => {
                let own =
                    range.start.max(part.start) - part.start..range.end.min(part.end) - part.start;
                let (piece, ender) = match form {
                    Form::Attribute(_, quote) => {
                        (self.where_changed(piece, &own), quote.unwrap_or(' '))
                    }
                    _ => (piece, '<'),
                };
                self.note_if_new(piece.taint, Sink::Markup, |new| {
                    new.contains(ender) && !piece.text.contains(ender)
                });
                let form = piece.literal().map_or(form, |literal| form.within(literal.form));
                self.part(piece, own, form).once()
            }
            (value, times) if matches!(form, Form::Markup(_)) => {
                let view = self.lazy(move |this| this.html(value));
                self.put_on_agenda(view);
                view.times(times)
            }
            _ => *item,
        };
        inside.map(part).collect()
    }
}
