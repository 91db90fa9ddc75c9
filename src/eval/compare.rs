//! Conditions. `None` is unknown.

use super::string::{WILD, fits};
use super::uses::Sink;
use super::value::Value;
use super::{Evaluator, dom};

/// A comparison of more alternatives is as good as unknown.
const MOST_PAIRS: usize = 256;

/// The outcome that all of `outcomes` share.
pub(super) fn unanimous(outcomes: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    outcomes.into_iter().reduce(|a, b| a.filter(|_| a == b)).flatten()
}

impl<'a> Evaluator<'a> {
    pub fn truth(&mut self, value: Value<'a>) -> Option<bool> {
        unanimous(self.options(value).iter().map(|option| match *option {
            Value::Null => Some(false),
            Value::Bool(value) => Some(value),
            Value::Number(number, _) => Some(number != 0.0),
            Value::Text(piece) => {
                self.note_if_new(piece.taint, Sink::Logic, str::is_empty);
                Some(!piece.text.is_empty())
            }
            Value::Concat(_) => {
                let spellings = self.spellings(*option);
                unanimous(spellings.iter().map(|text| {
                    (text.is_empty() || text.contains(|char| char != WILD))
                        .then_some(!text.is_empty())
                }))
            }
            Value::Object(_) if self.get(*option, dom::FOUND).is_some() => None,
            _ => (!option.is_unknown()).then_some(true),
        }))
    }

    pub fn equal(&mut self, left: Value<'a>, right: Value<'a>) -> Option<bool> {
        // Where no use is recorded, nothing that the left side may be can decide it.
        if !self.frame.is_eager() && self.force(right).is_unknown() {
            return None;
        }
        let (lefts, rights) = (self.options(left), self.options(right));
        let pairs = lefts.len() * rights.len();
        if pairs > MOST_PAIRS {
            // Only what the comparison means for a watched text is worth the work.
            for (own, others) in [(lefts, rights), (rights, lefts)] {
                for own in own.iter().filter(|own| self.taint(**own) != 0).collect::<Vec<_>>() {
                    for other in others {
                        let outcome = self.equal_one(*own, *other);
                        self.note_comparison(*own, *other, outcome);
                    }
                }
            }
            return None;
        }
        self.spend(pairs).then_some(())?;
        let pairs = lefts.iter().flat_map(|left| rights.iter().map(move |right| (*left, *right)));
        unanimous(pairs.map(|(left, right)| {
            let outcome = self.equal_one(left, right);
            self.note_comparison(left, right, outcome);
            self.note_comparison(right, left, outcome);
            outcome
        }))
    }

    fn equal_one(&mut self, left: Value<'a>, right: Value<'a>) -> Option<bool> {
        let is_scalar =
            |value| matches!(value, Value::Text(_) | Value::Concat(_) | Value::Number(..));
        let is_number = |value| matches!(value, Value::Number(..));
        match (left, right) {
            _ if left.is_unknown() || right.is_unknown() => None,
            // Vue makes `false` of a boolean prop that is left out.
            (Value::Null, Value::Bool(false)) | (Value::Bool(false), Value::Null) => None,
            (Value::Text(a), Value::Text(b)) => Some(a.text == b.text),
            _ if is_scalar(left) && is_scalar(right) => {
                let (lefts, rights) = (self.spellings(left), self.spellings(right));
                let pairs =
                    lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)));
                unanimous(pairs.map(|(a, b)| match (a.contains(WILD), b.contains(WILD)) {
                    // Only `==` takes `1` for `'1'`, and the IR has one operator for both.
                    (false, false) if a == b && is_number(left) != is_number(right) => None,
                    (false, false) => Some(a == b),
                    (true, false) => (!fits(a, b)).then_some(false),
                    (false, true) => (!fits(b, a)).then_some(false),
                    (true, true) => None,
                }))
            }
            _ if left.address().is_some() && left.address() == right.address() => Some(true),
            // A copy that state keeps may be the same object.
            (Value::Object(_), Value::Object(_)) => None,
            _ => Some(false),
        }
    }
}
