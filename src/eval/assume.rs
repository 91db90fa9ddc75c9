//! Values that reach the page only if an assumption holds.

use super::Evaluator;
use super::value::{Item, Node, Piece, Value};
use crate::ground::Assumption;

impl<'a> Evaluator<'a> {
    /// `value`, with `assumption` on every text and view in it.
    pub fn assume(&self, assumption: Assumption, value: Value<'a>) -> Value<'a> {
        self.lazy(move |this| match this.force_to_ref(value) {
            Value::Ref(inner) => Value::Ref(this.alloc(this.assume(assumption, *inner))),
            value => this.each(value, |this, option| this.assume_of_one(assumption, option)),
        })
    }

    fn assume_of_one(&mut self, assumption: Assumption, value: Value<'a>) -> Value<'a> {
        let piece = |piece: &'a Piece<'a>| {
            self.alloc(Piece { assumed: piece.assumed | assumption, ..piece.clone() })
        };
        let items = |items: &[Item<'a>]| {
            let assumed =
                items.iter().map(|item| self.assume(assumption, item.value).times(item.times));
            self.slice(&assumed.collect::<Vec<_>>())
        };
        match value {
            Value::Text(text) if !text.assumed.has(assumption) => Value::Text(piece(text)),
            Value::Number(number, text) => Value::Number(number, text.map(piece)),
            Value::Concat(parts) => Value::Concat(items(parts)),
            Value::List(all) => Value::List(items(all)),
            Value::Object(_) => {
                self.map_values(value, |this, inner| this.assume(assumption, inner))
            }
            Value::Node(node) => {
                Value::Node(self.alloc(Node { assumed: node.assumed | assumption, ..*node }))
            }
            _ => value,
        }
    }
}
