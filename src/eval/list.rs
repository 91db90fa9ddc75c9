//! Lists and their methods.

use super::Evaluator;
use super::value::{Arguments, Item, Times, Value};
use crate::text::Form;

/// A longer range of numbers, or set of values, is a list of unknown length.
const LONGEST_RANGE: f64 = 200.0;

impl<'a> Evaluator<'a> {
    pub fn items(&mut self, list: Value<'a>) -> &'a [Item<'a>] {
        let list = self.with_stand_ins(list);
        let items = match self.force(list) {
            Value::List(items) => items,
            Value::Either(options) => {
                let all: Vec<_> =
                    options.iter().flat_map(|option| self.items(*option)).copied().collect();
                self.at_least(Times::Maybe, &all)
            }
            map @ Value::Object(_) => {
                let entries = self.map_method(map, "entries", Arguments(&[]));
                self.items(entries)
            }
            text @ (Value::Text(_) | Value::Concat(_)) => {
                let unknown = self.unknown_from(&[text]);
                self.slice(&[unknown.times(Times::Many)])
            }
            unknown if unknown.is_unknown() => self.slice(&[unknown.times(Times::Many)]),
            _ => &[],
        };
        if self.spend(items.len() / 4) { items } else { &[] }
    }

    pub fn at_least(&self, times: Times, items: &[Item<'a>]) -> &'a [Item<'a>] {
        self.world
            .arena
            .alloc_slice_fill_iter(items.iter().map(|item| item.value.times(item.times.max(times))))
    }

    /// The same items, in an order that is not known.
    pub fn shuffled(&mut self, items: &[Item<'a>]) -> Value<'a> {
        if items.len() < 2 {
            return Value::List(self.slice(items));
        }
        let any = self.either(items.iter().map(|item| item.value));
        self.many(any)
    }

    /// The numbers from `first`, `count` of them.
    pub(super) fn range(&mut self, first: usize, count: Value<'a>) -> Value<'a> {
        self.note_count(count);
        match self.force(count) {
            Value::Number(count, _) if count <= LONGEST_RANGE => {
                self.list((0..count as usize).map(|at| Value::number(first + at)))
            }
            _ => self.many(Value::State),
        }
    }

    pub(super) fn item_at(&mut self, items: &'a [Item<'a>], index: Value<'a>) -> Value<'a> {
        let Value::Number(index, _) = self.force(index) else {
            return self.either(items.iter().map(|item| item.value));
        };
        let mut found = Vec::new();
        for (item, (least, most)) in items.iter().zip(positions(items)) {
            if (least as f64..=most as f64).contains(&index) {
                if least == most && item.times == Times::Once {
                    return item.value;
                }
                found.push(item.value);
            }
        }
        self.either(found.into_iter().chain([Value::Null]))
    }

    /// A template's loop, over a list, an object or a count.
    pub(super) fn repeat(&mut self, over: Value<'a>, body: Value<'a>) -> Value<'a> {
        let over = self.with_stand_ins(over);
        self.each(over, |this, over| match over {
            Value::Object(_) => this
                .map_fields(over, |this, key, value| this.call(body, &[value, key, Value::State])),
            Value::Number(..) => {
                let numbers = this.range(1, over);
                this.map(numbers, body)
            }
            _ => this.map(over, body),
        })
    }

    pub fn map(&mut self, list: Value<'a>, function: Value<'a>) -> Value<'a> {
        let items = self.items(list);
        let mut mapped = Vec::with_capacity(items.len());
        for (item, index) in items.iter().zip(indexes(items)) {
            // Each option gets its own call, so that its fields stay together.
            let result = self.lazy(move |this| {
                this.each(item.value, |this, value| this.call(function, &[value, index, list]))
            });
            self.put_on_agenda(result);
            mapped.push(result.times(item.times));
        }
        Value::List(self.slice(&mapped))
    }

    fn filter(
        &mut self,
        list: Value<'a>,
        mut keeps: impl FnMut(&mut Self, Value<'a>, Value<'a>) -> Option<bool>,
    ) -> Vec<Item<'a>> {
        let items = self.items(list);
        let mut kept = Vec::new();
        for (item, index) in items.iter().zip(indexes(items)) {
            let mut times = item.times;
            let mut options = self.options(item.value).to_vec();
            options.retain(|option| {
                let truth = keeps(self, *option, index);
                times = if truth == Some(true) { times } else { times.max(Times::Maybe) };
                truth != Some(false)
            });
            if !options.is_empty() {
                kept.push(self.either(options).times(times));
            }
        }
        kept
    }

    fn filter_by(&mut self, list: Value<'a>, function: Value<'a>) -> Vec<Item<'a>> {
        self.filter(list, |this, value, index| {
            let result = this.call(function, &[value, index, list]);
            this.truth(result)
        })
    }

    /// `None` for a method that lists do not have.
    pub(super) fn list_method(
        &mut self,
        list: Value<'a>,
        name: &str,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let (items, first) = (self.items(list), arguments.at(0));
        let any = |kept: &[Item]| {
            if kept.is_empty() {
                Some(false)
            } else {
                kept.iter().any(|item| item.times == Times::Once).then_some(true)
            }
        };
        let result = match name {
            "map" | "forEach" => return Some(self.map(list, first)),
            "filter" => self.filter_by(list, first),
            "flat" | "flatMap" => {
                let nested = if name == "flat" { list } else { self.map(list, first) };
                let nested = self.items(nested);
                self.flatten(nested)
            }
            "concat" => [items, &self.flatten(self.items_of(arguments.0.iter().copied()))].concat(),
            "slice" => self.slice_list(items, arguments),
            "reverse" | "toReversed" => items.iter().rev().copied().collect(),
            "values" => items.to_vec(),
            "keys" => items
                .iter()
                .zip(indexes(items))
                .map(|(item, index)| index.times(item.times))
                .collect(),
            "entries" => items
                .iter()
                .zip(indexes(items))
                .map(|(item, index)| self.list([index, item.value]).times(item.times))
                .collect(),
            "fill" => items.iter().map(|item| first.times(item.times)).collect(),
            "sort" | "toSorted" => {
                return Some(self.sorted(items, first).unwrap_or_else(|| self.shuffled(items)));
            }
            "find" => {
                let kept = self.filter_by(list, first);
                return Some(self.item_at(self.slice(&kept), Value::number(0)));
            }
            "at" | "pop" | "shift" | "findLast" => return Some(self.item_at(items, Value::State)),
            "some" => return Some(Value::from_truth(any(&self.filter_by(list, first)))),
            // What may be in a list many times need be compared only once.
            "includes" | "has" | "indexOf"
                if items.iter().all(|item| item.times != Times::Once) && !items.is_empty() =>
            {
                let any = self.either(items.iter().map(|item| item.value));
                return Some(Value::from_truth(
                    self.equal(any, first).filter(|is_equal| !is_equal && name != "indexOf"),
                ));
            }
            "includes" | "has" | "indexOf" => {
                let is_found = any(&self.filter(list, |this, value, _| this.equal(value, first)));
                return Some(Value::from_truth(is_found.filter(|_| name != "indexOf")));
            }
            "every" | "findIndex" => {
                self.filter_by(list, first);
                return Some(Value::State);
            }
            "join" => return Some(self.join(items, first)),
            "reduce" => return Some(self.reduce(items, arguments)),
            _ => return None,
        };
        Some(if self.spend(result.len()) { Value::List(self.slice(&result)) } else { Value::State })
    }

    fn flatten(&mut self, items: &[Item<'a>]) -> Vec<Item<'a>> {
        let mut flat = Vec::new();
        for item in items {
            let is_list = |option: &Value| matches!(option, Value::List(_)) || option.is_unknown();
            let options = self.options(item.value);
            let times = item.times.max(if options.len() > 1 { Times::Maybe } else { Times::Once });
            for option in options {
                let inner = if is_list(option) { self.items(*option) } else { &[option.once()] };
                flat.extend(self.at_least(times, inner));
            }
        }
        flat
    }

    fn slice_list(&mut self, items: &'a [Item<'a>], bounds: Arguments<'a>) -> Vec<Item<'a>> {
        let is_exact = items.iter().all(|item| item.times == Times::Once);
        let mut bound = |index: usize, missing: usize| match self.force(bounds.at(index)) {
            Value::Null => Some(missing),
            Value::Number(number, _) if number >= 0.0 => Some(number as usize),
            Value::Number(number, _) if is_exact => {
                Some(items.len().saturating_sub(-number as usize))
            }
            _ => None,
        };
        let (start, end) = (bound(0, 0), bound(1, usize::MAX));
        let kept = |(item, (least, most)): (&Item<'a>, (usize, usize))| {
            let is_out =
                start.is_some_and(|start| most < start) || end.is_some_and(|end| least >= end);
            let is_in =
                start.is_some_and(|start| least >= start) && end.is_some_and(|end| most < end);
            (!is_out).then_some(item.value.times(if is_in {
                item.times
            } else {
                item.times.max(Times::Maybe)
            }))
        };
        items.iter().zip(positions(items)).filter_map(kept).collect()
    }

    /// The items in order, if every comparison is known.
    fn sorted(&mut self, items: &[Item<'a>], compare: Value<'a>) -> Option<Value<'a>> {
        let mut sorted: Vec<Item> = Vec::new();
        for item in items {
            let mut is_known = item.times != Times::Many;
            let at = sorted.partition_point(|earlier| {
                let order = self.call(compare, &[item.value, earlier.value]);
                let order = if let Value::Number(order, _) = self.force(order) {
                    Some(order)
                } else {
                    None
                };
                is_known &= order.is_some();
                order >= Some(0.0)
            });
            is_known.then(|| sorted.insert(at, *item))?;
        }
        Some(Value::List(self.slice(&sorted)))
    }

    fn join(&mut self, items: &[Item<'a>], separator: Value<'a>) -> Value<'a> {
        // A separator stands between all items, so no one place on the page is its own.
        let separator = match self.force(separator) {
            Value::Null => self.computed(",", 0),
            Value::Text(piece) if !piece.text.contains('<') => {
                self.computed(piece.text, piece.taint)
            }
            other => other,
        };
        let is_empty = matches!(separator, Value::Text(piece) if piece.text.is_empty());
        let mut parts = Vec::new();
        for (item, (least, most)) in items.iter().zip(positions(items)) {
            let separator = separator.times(if least > 0 { Times::Once } else { Times::Maybe });
            let part = if most == 0 || is_empty {
                item.value
            } else {
                Value::Concat(self.slice(&[separator, item.value.once()]))
            };
            parts.push(part.times(item.times));
        }
        Value::Concat(self.slice(&parts))
    }

    fn reduce(&mut self, items: &[Item<'a>], arguments: Arguments<'a>) -> Value<'a> {
        let mut total = arguments.0.get(1).copied().unwrap_or(Value::State);
        for (item, index) in items.iter().zip(indexes(items)) {
            let next = self.call(arguments.at(0), &[total, item.value, index]);
            total = match item.times {
                Times::Once => self.force(next),
                Times::Maybe => self.either([total, next]),
                Times::Many => self.either([total, next, Value::State]),
            };
        }
        total
    }

    /// The items of a `Set`: each text once.
    pub(super) fn distinct(&mut self, list: Value<'a>) -> Value<'a> {
        let items = self.items(list);
        if items.len() as f64 > LONGEST_RANGE {
            return Value::List(self.at_least(Times::Maybe, items));
        }
        let mut earlier = Vec::new();
        let kept = self.filter(list, |this, value, _| {
            let repeats: Vec<_> =
                earlier.iter().map(|earlier| this.equal(*earlier, value)).collect();
            earlier.push(value);
            if repeats.contains(&Some(true)) {
                Some(false)
            } else {
                (!repeats.contains(&None)).then_some(true)
            }
        });
        Value::List(self.slice(&kept))
    }

    /// The parts of `text` between these ranges.
    pub(super) fn split_at(
        &self,
        text: &'a super::Piece<'a>,
        separators: &[std::ops::Range<usize>],
    ) -> Vec<Value<'a>> {
        let starts = [0].into_iter().chain(separators.iter().map(|range| range.end));
        let ends = separators.iter().map(|range| range.start).chain([text.text.len()]);
        starts.zip(ends).map(|(start, end)| self.part(text, start..end, Form::Plain)).collect()
    }
}

/// The least and the greatest index that each item may have.
fn positions(items: &[Item]) -> impl Iterator<Item = (usize, usize)> {
    items.iter().scan((0, 0_usize), |(least, most), item| {
        *most = if item.times == Times::Many { usize::MAX } else { *most };
        let position = (*least, *most);
        *least += usize::from(item.times == Times::Once);
        *most = most.saturating_add(1);
        Some(position)
    })
}

fn indexes<'a>(items: &[Item]) -> impl Iterator<Item = Value<'a>> {
    positions(items)
        .map(|(least, most)| if least == most { Value::number(least) } else { Value::State })
}
