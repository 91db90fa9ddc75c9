//! What may come back from code that is not read: the project's own values that went into it.

use rustc_hash::FxHashSet;

use super::Evaluator;
use super::opaque::DEEPEST;
use super::value::{Foreign, Value};

impl<'a> Evaluator<'a> {
    /// The project's own values that `foreign` may be: the fields of its name in what it was given.
    pub fn guesses(&mut self, foreign: &'a Foreign<'a>) -> &'a [Value<'a>] {
        let key = (foreign.given.as_ptr().addr(), foreign.name, foreign.is_result);
        if foreign.given.is_empty() {
            return &[];
        } else if let Some(known) = self.guesses.get(&key) {
            return known;
        }
        self.guesses.insert(key, &[]);
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = foreign.given.iter().map(|given| (*given, 0, false)).collect();
        while let Some((value, depth, is_named)) = pending.pop()
            && self.spend(1)
        {
            for option in self.options(value) {
                let mut add = |value, is_named| pending.push((value, depth + 1, is_named));
                match *option {
                    _ if depth > DEEPEST => {}
                    Value::Text(_) | Value::Concat(_) | Value::Number(..) if is_named => {
                        found.push(*option)
                    }
                    Value::Node(_) if is_named || (foreign.is_result && depth == 0) => {
                        found.push(*option)
                    }
                    Value::Foreign(inner) if foreign.is_result && depth == 0 => {
                        found.extend(self.guesses(inner))
                    }
                    _ if foreign.is_result
                        || option
                            .address()
                            .is_some_and(|address| !seen.insert((address, is_named))) => {}
                    Value::List(items) => items.iter().for_each(|item| add(item.value, is_named)),
                    Value::Foreign(inner) => {
                        inner.given.iter().for_each(|given| add(*given, false))
                    }
                    Value::Closure(closure)
                        if is_named || (depth < 2 && !closure.scope.is_module()) || depth == 0 =>
                    {
                        add(self.call(*option, &[Value::State; 2]), is_named);
                    }
                    Value::Object(_) => {
                        let fields = self.fields(*option).known.into_iter().map(|(field, _)| field);
                        let is_data = |name: &str| {
                            !matches!(name, "component" | "components" | "element")
                                && !name.starts_with(['#', '@'])
                        };
                        fields
                            .filter(|field| is_data(field.name))
                            .for_each(|field| add(field.value, field.name == foreign.name));
                    }
                    _ => {}
                }
            }
        }
        let found = self.slice(&found);
        self.guesses.insert(key, found);
        found
    }
}
