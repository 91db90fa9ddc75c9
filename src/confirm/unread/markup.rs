//! The texts of HTML that has code in holes.

use super::languages::{Code, Hole};
use super::{Scanner, Spelling};

/// The attributes whose values people read.
const COPY: [&str; 6] = ["alt", "aria-label", "content", "placeholder", "title", "value"];

impl Scanner<'_> {
    pub(super) fn markup(&mut self, code: &'static Code, holes: &'static [Hole]) {
        while !self.is_done() {
            self.text(code, holes, None, starts_tag);
            self.tag(code, holes);
        }
    }

    /// Records the text between holes, up to where the rest passes `ends`.
    pub(super) fn text(
        &mut self,
        code: &'static Code,
        holes: &'static [Hole],
        quote: Option<char>,
        ends: impl Fn(&str) -> bool,
    ) {
        let mut start = self.at;
        while !self.is_done() && !ends(self.rest()) {
            if self.is_at_hole(holes) {
                self.record(start, Spelling::Markup(holes, quote));
                self.hole(code, holes);
                start = self.at;
            } else {
                self.step();
            }
        }
        self.record(start, Spelling::Markup(holes, quote));
    }

    /// Passes a tag or a comment, and the content of a script or a style sheet.
    pub(super) fn tag(&mut self, code: &'static Code, holes: &'static [Hole]) {
        if self.eat("<!--") {
            return self.pass(code, holes, "-->");
        }
        self.eat("<");
        let name = self.eat_while(|char| char.is_ascii_alphanumeric()).to_ascii_lowercase();
        while !self.is_done() && !self.eat(">") {
            self.attribute(code, holes);
        }
        if matches!(&*name, "script" | "style") {
            self.pass(code, holes, &format!("</{name}"));
            self.pass(code, holes, ">");
        }
    }

    fn attribute(&mut self, code: &'static Code, holes: &'static [Hole]) {
        if self.is_at_hole(holes) {
            return self.hole(code, holes);
        }
        let name = self.eat_while(|char| char.is_ascii_alphanumeric() || "-:@".contains(char));
        let is_copy = COPY.iter().any(|copy| copy.eq_ignore_ascii_case(name));
        match ["\"", "'"].into_iter().find(|quote| self.eat(&format!("={quote}"))) {
            Some(quote) if is_copy => {
                self.text(code, holes, quote.chars().next(), |rest| rest.starts_with(quote));
                self.eat(quote);
            }
            Some(quote) => self.pass(code, holes, quote),
            None if name.is_empty() => self.step(),
            None => {}
        }
    }

    /// Goes past `end`, in any case, and records nothing on the way.
    fn pass(&mut self, code: &'static Code, holes: &'static [Hole], end: &str) {
        let known = self.passages.len();
        let is_end =
            |rest: &str| rest.get(..end.len()).is_some_and(|it| it.eq_ignore_ascii_case(end));
        self.text(code, holes, None, is_end);
        self.passages.truncate(known);
        self.at = self.source.len().min(self.at + end.len());
    }

    fn is_at_hole(&self, holes: &[Hole]) -> bool {
        holes.iter().any(|hole| hole.opens(self.rest()))
    }
}

pub(super) fn starts_tag(text: &str) -> bool {
    matches!(text.as_bytes(), [b'<', next, ..] if next.is_ascii_alphabetic() || b"/!".contains(next))
}
