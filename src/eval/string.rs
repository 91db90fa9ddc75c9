//! Strings and their methods. A part of a literal keeps its source where an edit of it makes sense.

use std::ops::Range;

use regex_lite::{Regex, RegexBuilder};

use super::Evaluator;
use super::uses::{Sink, UseKind};
use super::value::{Arguments, Item, Piece, Source, Times, Value};
use crate::text::{Figure, Form};

/// In a spelling, any text at all.
pub(crate) const WILD: char = '\0';

/// A string with more spellings than this counts as unknown.
const MOST_SPELLINGS: usize = 64;

/// Whether `text` is one of the strings that `spelling` stands for.
pub(crate) fn fits(spelling: &str, text: &str) -> bool {
    let Some((first, later)) = spelling.split_once(WILD) else { return spelling == text };
    let (middle, last) = later.rsplit_once(WILD).unwrap_or(("", later));
    let inside = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inside
        .and_then(|inside| {
            middle.split(WILD).try_fold(inside, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}

impl<'a> Evaluator<'a> {
    /// Every string that `value` may be.
    pub fn spellings(&mut self, value: Value<'a>) -> Vec<String> {
        let mut all = Vec::new();
        self.each(value, |this, option| {
            match option {
                Value::Text(piece) => all.push(piece.text.to_owned()),
                Value::Number(number, _) => all.push(number.to_string()),
                Value::Bool(value) => all.push(value.to_string()),
                Value::Null => all.push(String::new()),
                Value::Concat(parts) => all.extend(this.concat_spellings(parts)),
                _ => all.push(WILD.into()),
            }
            Value::Null
        });
        all.sort_unstable();
        all.dedup();
        if self.spend(all.iter().map(String::len).sum::<usize>() / 64) && !all.is_empty() {
            all
        } else {
            vec![WILD.into()]
        }
    }

    fn concat_spellings(&mut self, parts: &[Item<'a>]) -> Vec<String> {
        let mut heads = vec![String::new()];
        for part in parts {
            let mut tails = self.spellings(part.value);
            tails.extend((part.times == Times::Maybe).then(String::new));
            if part.times == Times::Many || heads.len() * tails.len() > MOST_SPELLINGS {
                tails = vec![WILD.into()];
            }
            match &tails[..] {
                [tail] => heads.iter_mut().for_each(|head| *head += tail),
                _ => {
                    heads = heads
                        .iter()
                        .flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}")))
                        .collect()
                }
            }
        }
        heads
    }

    /// The one string that `value` is.
    pub fn known(&mut self, value: Value<'a>) -> Option<&'a str> {
        match self.force(value) {
            Value::Text(piece) => Some(piece.text),
            Value::Null => None,
            value => match &self.spellings(value)[..] {
                [only] if !only.contains(WILD) => Some(self.intern(only)),
                _ => None,
            },
        }
    }

    pub(super) fn unknown_from(&mut self, sources: &[Value<'a>]) -> Value<'a> {
        Value::Unknown(sources.iter().fold(0, |taint, source| taint | self.taint(*source)))
    }

    /// A method of a value that may be a list, a string or anything else.
    pub(super) fn unknown_method(
        &mut self,
        receiver: Value<'a>,
        name: &str,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let takes_function = matches!(name, "filter" | "find" | "sort" | "map" | "some" | "every");
        match name {
            // A query builder's `filter('kind', kind)` is not a list's, nor a router's `replace(url)` a string's.
            _ if takes_function
                && matches!(
                    self.force(arguments.at(0)),
                    Value::Text(_) | Value::Concat(_) | Value::Object(_)
                ) =>
            {
                None
            }
            "replace" if arguments.0.len() < 2 => None,
            "slice" | "filter" | "sort" | "toSorted" | "reverse" | "concat" | "at" | "find"
            | "flat" | "trim" => {
                // What is left is no better known, but the callback must be seen.
                if self.frame.is_eager() && self.force(arguments.at(0)).is_function() {
                    self.call(arguments.at(0), &[receiver, receiver]);
                }
                Some(receiver)
            }
            "includes" | "has" | "indexOf" | "startsWith" | "endsWith" => {
                let is_search = self.taint(receiver) != 0;
                self.equal(receiver, if is_search { Value::State } else { arguments.at(0) });
                Some(Value::State)
            }
            "map" | "flatMap" | "forEach" | "some" | "every" | "findIndex" | "reduce" => {
                self.list_method(receiver, name, arguments)
            }
            "replace" | "replaceAll" | "split" | "join" | "toLowerCase" | "toUpperCase"
            | "toString" | "charAt" | "substring" => Some(if let Value::State = receiver {
                receiver
            } else {
                self.unknown_from(&[receiver, arguments.at(1)])
            }),
            _ => None,
        }
    }

    pub(super) fn string_method(
        &mut self,
        text: Value<'a>,
        name: &str,
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        let (first, taint) = (self.force(arguments.at(0)), self.taint(text));
        if matches!(name, "split" | "replace" | "replaceAll" | "slice" | "substring")
            && !is_escaping(first)
        {
            self.note(taint, UseKind::Inspected);
            self.note_sink(first, Sink::Logic);
        }
        self.note(if name == "toString" { 0 } else { taint }, UseKind::CalledOn);
        match (name, text) {
            ("toString" | "valueOf" | "normalize", _) => return text,
            (_, Value::Number(_, piece)) if name.starts_with("to") => {
                self.note(taint, UseKind::Arithmetic);
                let shown = piece.and_then(|piece| self.figure(piece, name, arguments));
                return shown.unwrap_or_else(|| self.concat([Value::State]));
            }
            ("trim" | "trimStart" | "trimEnd", _) => return self.trim(text),
            ("concat", _) => {
                return self.concat([text].into_iter().chain(arguments.0.iter().copied()));
            }
            ("replace" | "replaceAll", _) => {
                // A pattern for the start or the end of a text means nothing in its pieces.
                let is_anchored = match first {
                    Value::Regex((source, _)) => source.starts_with('^') || source.ends_with('$'),
                    _ => false,
                };
                let text = match text {
                    Value::Concat(_) if is_anchored && let Some(whole) = self.known(text) => {
                        self.computed(whole, taint)
                    }
                    _ => text,
                };
                return self.map_pieces(text, &mut |this, piece| {
                    this.replace(piece, first, arguments.at(1), name == "replaceAll")
                });
            }
            ("startsWith" | "endsWith" | "includes" | "indexOf" | "match" | "search", _) => {
                return self.predicate(text, name, first);
            }
            ("localeCompare", _) => return Value::State,
            // Code that goes through a text letter by letter works for any text.
            ("charAt" | "charCodeAt", _) if !matches!(first, Value::Number(..)) => {
                return Value::State;
            }
            _ => {}
        }
        let spellings = self.spellings(text);
        let results: Vec<_> = match text {
            Value::Text(piece) => vec![self.derive(piece, name, arguments)],
            _ if spellings.iter().any(|spelling| spelling.contains(WILD)) => vec![None],
            _ => spellings
                .iter()
                .map(|spelling| {
                    self.derive(
                        self.piece(self.intern(spelling), Source::Computed, taint),
                        name,
                        arguments,
                    )
                })
                .collect(),
        };
        self.either(results.into_iter().map(|result| result.unwrap_or(Value::Unknown(taint))))
    }

    /// A number that is formatted keeps its source, if all of its digits show.
    fn figure(
        &mut self,
        number: &'a Piece<'a>,
        method: &str,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let figure = match (method, self.force(arguments.at(0)), arguments.0.len()) {
            ("toLocaleString", _, 0 | 1) => Figure::Grouped,
            ("toFixed", Value::Number(decimals @ 0.0..=20.0, _), _) => {
                Figure::Fixed(decimals as usize)
            }
            _ => return None,
        };
        let literal = number.whole_literal()?;
        let text = self.intern(&figure.show(&literal.value)?);
        Some(Value::Text(self.piece(text, Source::Figure(literal, figure), number.taint)))
    }

    fn derive(
        &mut self,
        piece: &'a Piece<'a>,
        name: &str,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let length = piece.text.chars().count();
        let mut offset = |index: usize, missing: usize| match self.force(arguments.at(index)) {
            Value::Null => Some(missing),
            Value::Number(number, _) => Some(if number < 0.0 {
                length.saturating_sub(-number as usize)
            } else {
                number as usize
            }),
            _ => None,
        };
        let chars =
            |range: Range<usize>| piece.text.chars().skip(range.start).take(range.len()).collect();
        let text: String = match name {
            "toLowerCase" | "toLocaleLowerCase" => piece.text.to_lowercase(),
            "toUpperCase" | "toLocaleUpperCase" => piece.text.to_uppercase(),
            "charAt" | "at" => offset(0, 0).map(|at| chars(at..at.saturating_add(1)))?,
            "slice" | "substring" => match offset(0, 0)?..offset(1, length)? {
                Range { start: 0, end } if end >= length => return Some(Value::Text(piece)),
                range => chars(range),
            },
            "split" => {
                let separator = self.force(arguments.at(0));
                let separators = self.matches(piece.text, separator, true)?;
                return Some(self.list(self.split_at(piece, &separators)));
            }
            _ => return None,
        };
        Some(self.computed(&text, piece.taint))
    }

    fn trim(&mut self, text: Value<'a>) -> Value<'a> {
        let Value::Text(piece) = text else { return text };
        let start = piece.text.len() - piece.text.trim_start().len();
        self.part(piece, start..start + piece.text.trim().len(), Form::Plain)
    }

    /// `text` with each of its known pieces replaced.
    pub fn map_pieces(
        &mut self,
        text: Value<'a>,
        change: &mut dyn FnMut(&mut Self, &'a Piece<'a>) -> Value<'a>,
    ) -> Value<'a> {
        self.each(text, |this, text| match text {
            Value::Text(piece) => change(this, piece),
            Value::Concat(parts) => {
                let parts: Vec<_> = parts
                    .iter()
                    .map(|part| this.map_pieces(part.value, change).times(part.times))
                    .collect();
                Value::Concat(this.slice(&parts))
            }
            _ => text,
        })
    }

    fn replace(
        &mut self,
        piece: &'a Piece<'a>,
        pattern: Value<'a>,
        replacement: Value<'a>,
        all: bool,
    ) -> Value<'a> {
        if is_escaping(pattern) {
            return Value::Text(self.alloc(Piece { is_escaped: true, ..piece.clone() }));
        }
        if piece.is_escaped {
            return Value::Text(piece);
        }
        // An unknown pattern is most likely a placeholder's.
        let placeholder = Value::Regex(&(r"\{+\w+\}+", "g"));
        let (found, replacement) = match self.matches(piece.text, pattern, all) {
            Some(found) => (found, self.force(replacement)),
            None => (self.matches(piece.text, placeholder, true).unwrap_or_default(), Value::State),
        };
        let groups = if let Value::Regex(regex) = pattern { compile(regex) } else { None };
        let mut parts = Vec::new();
        for (index, between) in self.split_at(piece, &found).into_iter().enumerate() {
            parts.push(between);
            let Some(range) = found.get(index) else { continue };
            let captures =
                groups.as_ref().and_then(|regex| regex.captures_at(piece.text, range.start));
            let first_group = captures
                .and_then(|captures| Some(captures.get(1)?.range()))
                .unwrap_or(range.clone());
            let matched =
                [range.clone(), first_group].map(|range| self.computed(&piece.text[range], 0));
            parts.push(match replacement {
                Value::Text(piece) if piece.text.contains('$') => Value::Unknown(piece.taint),
                _ => self.call(replacement, &matched),
            });
        }
        self.concat(parts)
    }

    /// Where a string or a regular expression is found in `text`.
    fn matches(&mut self, text: &str, pattern: Value<'a>, all: bool) -> Option<Vec<Range<usize>>> {
        self.spend(text.len() / 16);
        let (mut found, all): (Vec<_>, _) = match pattern {
            Value::Regex(regex) => (
                compile(regex)?.find_iter(text).map(|found| found.range()).collect(),
                all || regex.1.contains('g'),
            ),
            _ => (
                text.match_indices(self.known(pattern)?)
                    .map(|(at, found)| at..at + found.len())
                    .collect(),
                all,
            ),
        };
        found.retain(|range| !range.is_empty() || (1..text.len()).contains(&range.start));
        found.truncate(if all { usize::MAX } else { 1 });
        Some(found)
    }

    pub(super) fn regex_method(
        &mut self,
        regex: Value<'a>,
        name: &str,
        text: Value<'a>,
    ) -> Value<'a> {
        self.each(text, |this, text| {
            this.predicate(text, if name == "test" { "includes" } else { name }, regex)
        })
    }

    /// A question about a text. A watched text must give the same answer after its edit.
    fn predicate(&mut self, text: Value<'a>, name: &str, pattern: Value<'a>) -> Value<'a> {
        let answer = |this: &mut Self, text: &str| {
            let found = this.matches(text, pattern, true)?;
            Some(match name {
                _ if this.known(pattern) == Some("") => true,
                "startsWith" => found.first().is_some_and(|range| range.start == 0),
                "endsWith" => found.last().is_some_and(|range| range.end == text.len()),
                _ => !found.is_empty(),
            })
        };
        let (taint, sought) = (self.taint(text), self.taint(pattern));
        self.note(sought & !taint, UseKind::Sink(Sink::Logic));
        let old = self.known(text).and_then(|text| answer(self, text));
        let is_whole = matches!(text, Value::Text(piece) if piece.whole_literal().is_some());
        for (bit, new) in self.watch.new_texts(taint) {
            let is_kept = if is_whole {
                answer(self, new) == old
            } else {
                old != Some(true) || self.known(pattern) == Some("")
            };
            self.note(if is_kept { 0 } else { bit }, UseKind::Sink(Sink::Logic));
        }
        match name {
            "startsWith" | "endsWith" | "includes" => Value::from_truth(old),
            "match" | "exec" if old == Some(false) => Value::Null,
            _ => Value::Unknown(taint),
        }
    }

    /// The parts of a template literal, or else the value itself.
    pub fn parts_of(&mut self, value: Value<'a>) -> Vec<Value<'a>> {
        match self.force(value) {
            Value::Concat(parts) => parts.iter().map(|part| part.value).collect(),
            whole => vec![whole],
        }
    }
}

fn compile((pattern, flags): &(&str, &str)) -> Option<Regex> {
    RegexBuilder::new(&pattern.replace("\\/", "/"))
        .case_insensitive(flags.contains('i'))
        .multi_line(flags.contains('m'))
        .build()
        .ok()
}

/// Whether a pattern finds the characters that HTML needs escaped.
fn is_escaping(pattern: Value) -> bool {
    let Value::Regex((source, _)) = pattern else { return false };
    source.chars().all(|char| "[]|\\&<>\"'`".contains(char)) && source.contains(['&', '<'])
}
