//! A whole message as a person edits it: its placeholders and tags as they are written, and its
//! text without escapes.

use std::ops::Range;

use super::{Part, Syntax, escape, parse};
use crate::text::{Form, decode};

pub(crate) struct Wording<'m> {
    syntax: Syntax,
    /// Whether nothing says how the message is read, so that it is left as it is typed.
    is_raw: bool,
    /// Each mark of syntax, with the text after it and the syntax of that. Either may be empty.
    runs: Vec<(&'m str, &'m str, Syntax)>,
    /// Whether the marks are only placeholders, which a translation may put in any order.
    is_flat: bool,
}

impl<'m> Wording<'m> {
    /// A project's own helper has no known syntax, but nearly always braces for placeholders.
    pub fn of(known: Option<Syntax>, message: &'m str) -> Self {
        let syntax =
            known.unwrap_or(if message.contains("{{") { Syntax::I18next } else { Syntax::Braces });
        let parts = parse(syntax, message, true);
        let (mut texts, mut runs, mut done) = (Vec::new(), Vec::new(), 0);
        add_texts(&parts, &mut texts);
        for (range, syntax) in texts.into_iter().chain([(message.len()..message.len(), syntax)]) {
            runs.push((&message[done..range.start], &message[range.clone()], syntax));
            done = range.end;
        }
        let is_flat = parts.iter().all(|part| matches!(part, Part::Text(..) | Part::Value(_)));
        Self { syntax, is_raw: known.is_none(), runs, is_flat }
    }

    pub fn text(&self) -> String {
        self.runs
            .iter()
            .map(|(mark, text, syntax)| format!("{mark}{}", decode(Form::Message(*syntax), text)))
            .collect()
    }

    /// The message that reads as `new`, unless that lacks a mark or cannot be spelled.
    pub fn respelled(&self, new: &str) -> Option<String> {
        // An entry that is not translated yet has no marks to keep, and is taken as it is typed.
        if self.runs.iter().all(|(mark, text, _)| mark.is_empty() && text.is_empty()) {
            return self.first_translation(new);
        }
        let mut marks: Vec<_> = self.runs.iter().filter(|(mark, ..)| !mark.is_empty()).collect();
        let (mut rest, mut syntax, mut message) = (new, self.syntax, String::new());
        while !marks.is_empty() {
            let candidates =
                marks.iter().enumerate().take(if self.is_flat { usize::MAX } else { 1 });
            let (at, next) = candidates
                .filter_map(|(index, (mark, ..))| Some((rest.find(mark)?, index)))
                .min()?;
            let (mark, _, after) = marks.remove(next);
            message += &self.spelled(syntax, &rest[..at])?;
            message += mark;
            (rest, syntax) = (&rest[at + mark.len()..], *after);
        }
        Some(message + &self.spelled(syntax, rest)?)
    }

    fn first_translation(&self, new: &str) -> Option<String> {
        let typed = Wording::of(Some(self.syntax), new);
        typed
            .runs
            .iter()
            .map(|(mark, text, syntax)| Some(format!("{mark}{}", self.spelled(*syntax, text)?)))
            .collect()
    }

    fn spelled(&self, syntax: Syntax, text: &str) -> Option<String> {
        // What was there and is unchanged keeps its own escapes.
        let kept = self
            .runs
            .iter()
            .find(|(_, old, own)| *own == syntax && decode(Form::Message(syntax), old) == text);
        match kept {
            Some((_, old, _)) => Some((*old).to_owned()),
            None if text.contains('<')
                && (self.is_raw || !self.is_flat)
                && !matches!(syntax, Syntax::Icu(_)) =>
            {
                None
            }
            None => escape(syntax, text),
        }
    }
}

fn add_texts(parts: &[Part], texts: &mut Vec<(Range<usize>, Syntax)>) {
    for part in parts {
        match part {
            Part::Text(range, syntax) => texts.push((range.clone(), *syntax)),
            Part::Choice(choice) => {
                choice.forms.iter().for_each(|(_, parts)| add_texts(parts, texts))
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelled(syntax: Syntax, message: &str, new: &str) -> Option<String> {
        Wording::of(Some(syntax), message).respelled(new)
    }

    #[test]
    fn placeholders_stay_and_may_move() {
        let moved = respelled(Syntax::FORMAT_JS, "{a} und {b}", "{b} {oder} {a}");
        assert_eq!(moved.as_deref(), Some("{b} '{'oder'}' {a}"));
        assert_eq!(respelled(Syntax::FORMAT_JS, "{a} und {b}", "nur {a}"), None);
    }

    #[test]
    fn each_form_is_spelled_for_its_place() {
        let message = "{n, plural, one {# Topf} other {# Töpfe}} #1";
        assert_eq!(Wording::of(Some(Syntax::FORMAT_JS), message).text(), message);
        let new =
            respelled(Syntax::FORMAT_JS, message, "{n, plural, one {# Krug} other {# Krüge}} #2");
        assert_eq!(new.as_deref(), Some("{n, plural, one {# Krug} other {# Krüge}} #2"));
    }

    #[test]
    fn escapes_are_hidden_and_made() {
        let vue = Syntax::Vue { has_modulo: false, is_strict: false };
        assert_eq!(Wording::of(Some(vue), "an {'@'}{name}").text(), "an @{name}");
        assert_eq!(respelled(vue, "an {name}", "an @{name}").as_deref(), Some("an {'@'}{name}"));
        assert_eq!(respelled(Syntax::Printf, "", "%(n)s zu 5%").as_deref(), Some("%(n)s zu 5%%"));
    }
}
