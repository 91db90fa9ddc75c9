//! Languages that copyback does not evaluate: where their strings and texts are, and how new words
//! are spelled there. Only the page can say whether one of them is shown.

mod code;
mod languages;
mod markup;
mod pug;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::languages::{Escapes, Hole, Layout, Quote};
use crate::text::{Dialect, Edit, Form, Host, decode, decode_with_map, splice};

pub(crate) use languages::Language;

/// A string without its quotes, or a run of markup. It holds no code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Passage {
    pub range: Range<usize>,
    spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spelling {
    String(Quote),
    /// HTML in which these holes would open, and this character would end the text.
    Markup(&'static [Hole], Option<char>),
}

impl Language {
    /// Every passage of `source`, in order.
    pub fn passages(&self, source: &str) -> Vec<Passage> {
        let start = source.len() - source.trim_start_matches('\u{feff}').len();
        let mut scanner = Scanner { source, at: start, depth: 0, passages: Vec::new() };
        match self.layout {
            Layout::Code => scanner.code(self.code, None),
            Layout::Markup(holes) => scanner.markup(self.code, holes),
            Layout::Pug => scanner.pug(self.code),
        }
        scanner.passages.sort_by_key(|passage| passage.range.start);
        scanner.passages
    }

    /// Whether two sources differ only inside their passages. New words can join their neighbours
    /// into code, as `{` does after `#` in Ruby.
    pub fn has_same_code(&self, one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(|source| {
            let blank = |passage: Passage| Edit::new(passage.range, "");
            let blanks: Vec<_> = self.passages(source).into_iter().map(blank).collect();
            splice(source, &blanks).replace([' ', '\t'], "")
        });
        one == other
    }
}

impl Passage {
    pub fn is_markup(&self) -> bool {
        matches!(self.spelling, Spelling::Markup(..))
    }

    /// The text that it stands for.
    pub fn value(&self, source: &str) -> String {
        decode(self.form(), &source[self.range.clone()]).into_owned()
    }

    /// Edits of its value as edits of `source`, unless the language has no way to spell them.
    pub fn spell(&self, source: &str, edits: &[Edit]) -> Option<Vec<Edit>> {
        let decoded = decode_with_map(self.form(), source.get(self.range.clone())?);
        let spell = |edit: &Edit| {
            let text = match self.spelling {
                Spelling::String(quote) => in_string(&edit.text, quote)?,
                Spelling::Markup(holes, end) => in_markup(&edit.text, holes, end)?,
            };
            Some(Edit::new(decoded.source_of(&edit.range), text).shifted(self.range.start))
        };
        edits.iter().map(spell).collect()
    }

    /// The escapes that copy is written with are the same in all of these languages.
    fn form(&self) -> Form {
        match self.spelling {
            Spelling::String(Quote { escapes: Escapes::None, .. }) => Form::Plain,
            Spelling::String(_) => Form::String('"', Host::File),
            Spelling::Markup(..) => Form::Markup(Dialect::Html),
        }
    }
}

fn in_string(text: &str, quote: Quote) -> Option<String> {
    let mut spelled = String::new();
    for (at, char) in text.char_indices() {
        let opens_hole = quote.holes.iter().any(|hole| hole.opens(&text[at..]));
        let is_delimiter =
            quote.close.starts_with(char) || (quote.nests() && quote.open.ends_with(char));
        match (char, quote.escapes) {
            ('{' | '}', _) if quote.doubles_braces => spelled.extend([char, char]),
            ('\n', Escapes::All) => spelled += "\\n",
            ('\t', Escapes::All) => spelled += "\\t",
            _ if char.is_control() || matches!(char, '\u{2028}' | '\u{2029}' | '\u{feff}') => {
                return None;
            }
            (_, Escapes::None) if opens_hole || text[at..].starts_with(quote.close) => return None,
            (_, Escapes::None) => spelled.push(char),
            _ if char == '\\' || is_delimiter || opens_hole => spelled.extend(['\\', char]),
            _ => spelled.push(char),
        }
    }
    Some(spelled)
}

fn in_markup(text: &str, holes: &[Hole], end: Option<char>) -> Option<String> {
    let mut spelled = String::new();
    for (at, char) in text.char_indices() {
        let (before, rest) = (&text[..at + char.len_utf8()], &text[at + char.len_utf8()..]);
        let opens_hole = holes.iter().any(|hole| before.ends_with(hole.open));
        match char {
            '\0' => return None,
            '<' => spelled += "&lt;",
            '&' if !rest.starts_with(' ') => spelled += "&amp;",
            _ if opens_hole || char.is_control() || Some(char) == end => {
                spelled += &format!("&#{};", u32::from(char));
            }
            _ => spelled.push(char),
        }
    }
    Some(spelled)
}

/// One pass over a file.
struct Scanner<'s> {
    source: &'s str,
    at: usize,
    /// How many holes are open.
    depth: usize,
    passages: Vec<Passage>,
}

impl<'s> Scanner<'s> {
    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    fn is_done(&self) -> bool {
        self.at >= self.source.len()
    }

    /// Passes `text` if it comes next.
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    fn eat_while(&mut self, test: impl Fn(char) -> bool) -> &'s str {
        let rest = self.rest();
        let eaten = &rest[..rest.len() - rest.trim_start_matches(test).len()];
        self.at += eaten.len();
        eaten
    }

    fn step(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    /// Goes to the next `end`, or to the end of the file.
    fn skip_to(&mut self, end: &str) {
        self.at += self.rest().find(end).unwrap_or(self.rest().len());
    }

    /// Records what lies between `start` and here.
    fn record(&mut self, start: usize, spelling: Spelling) {
        self.passages.push(Passage { range: start..self.at, spelling });
    }

    /// Runs `scan` as if the file ended at `end`, and goes on from there.
    fn until(&mut self, end: usize, scan: impl FnOnce(&mut Self)) {
        let whole = self.source;
        self.source = &whole[..end.max(self.at)];
        self.nested(scan);
        self.at = self.source.len();
        self.source = whole;
    }

    /// Runs `scan`, or gives up on the rest where holes nest deeper than any real source has them.
    fn nested(&mut self, scan: impl FnOnce(&mut Self)) {
        const DEEPEST: usize = 32;
        self.depth += 1;
        if self.depth > DEEPEST {
            self.at = self.source.len();
        } else {
            scan(self);
        }
        self.depth -= 1;
    }
}
