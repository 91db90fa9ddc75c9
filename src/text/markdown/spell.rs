//! Rule 17 for Markdown. A mark is escaped only where its block would make syntax of it, since a
//! generator may show a heading's source as it is.

use std::ops::Range;

use super::marks::{addresses, emoji_code, emoticon};
use super::{Feature, Features};
use crate::text::escape::{Spelling, entity};
use crate::text::{Edit, Form, decode, decode_with_map, is_space, splice};

/// Bytes on each side of a text that are searched for a mark's partner. Past them there may be one.
const REACH: usize = 2 << 10;

/// The edit of `source` that makes the text at `range` read as `edits` would leave it. Unless
/// `source` `is_whole`, anything may stand around it.
pub(in crate::text) fn encode(
    features: Features,
    (source, is_whole): (&str, bool),
    range: Range<usize>,
    edits: &[Edit],
) -> Option<Edit> {
    let (form, raw) = (Form::Markdown(features), source.get(range.clone())?);
    let decoded = decode_with_map(form, raw);
    let around = block_around(source, &range);
    let old = Block {
        features,
        text: &source[around.clone()],
        is_open: !is_whole || around.len() - range.len() >= REACH,
        has_definitions: source.contains("]:"),
    };
    let start = range.start - around.start;
    let in_block = |edit: &Edit| Edit::new(decoded.source_of(&edit.range), &*edit.text);
    let typed: Vec<_> = edits.iter().map(|edit| in_block(edit).shifted(start)).collect();
    let draft = splice(old.text, &typed);
    let new = Block { text: &draft, ..old };
    let own = start..draft.len() - (around.end - range.end);
    let links = bare_addresses(features, &draft);
    if crossings(&bare_addresses(features, old.text), &(start..start + raw.len()))
        != crossings(&links, &own)
    {
        return None;
    }

    let (mut spelled, mut at) = (String::new(), start);
    for (char, old_at) in origins(old.text, start..start + raw.len(), &typed) {
        let was_safe = |old_at| {
            !old.text[..old_at].ends_with('\\') && matches!(old.spelling(old_at), Spelling::Itself)
        };
        // Deleting a word can leave a mark that was text at the start of its line.
        let is_new = old_at.is_none_or(|old_at| char.is_ascii_graphic() && was_safe(old_at));
        let is_in_link = links.iter().any(|link| link.contains(&at));
        match if is_new { new.spelling(at) } else { Spelling::Itself } {
            Spelling::Itself => spelled.push(char),
            // A link shows a backslash, and leads somewhere else with it.
            _ if is_in_link => return None,
            Spelling::Backslash if obeys_backslash(features, char) => spelled.extend(['\\', char]),
            Spelling::Backslash | Spelling::Entity => spelled += &entity(char),
            Spelling::Other(other) => spelled += other,
            _ => return None,
        }
        at += char.len_utf8();
    }
    (decode(form, &spelled) == splice(&decoded.text, edits)).then(|| Edit::new(range, spelled))
}

/// That of `[a](https://example.org)。` ends at its bracket, and takes in no text after it.
fn bare_addresses(features: Features, block: &str) -> Vec<Range<usize>> {
    let mut found = addresses(features, block);
    for address in found.iter_mut().filter(|address| block[..address.start].ends_with("](")) {
        address.end = block[address.clone()].find(')').map_or(address.end, |at| address.start + at);
    }
    found
}

/// The lines around `range`, up to a blank one on each side.
fn block_around(source: &str, range: &Range<usize>) -> Range<usize> {
    let before = &source[source.ceil_char_boundary(range.start.saturating_sub(REACH))..range.start];
    let after = &source[range.end..source.floor_char_boundary(range.end + REACH)];
    // The first of each is the rest of the text's own line.
    let length = |lines: &mut dyn Iterator<Item = &str>| {
        let own = lines.next().map_or(0, str::len);
        own + lines
            .take_while(|line| !line.trim().is_empty())
            .map(|line| line.len() + 1)
            .sum::<usize>()
    };
    range.start - length(&mut before.rsplit('\n'))..range.end + length(&mut after.split('\n'))
}

/// The characters of `range` after `edits`, each with its offset in `text` unless it was typed.
fn origins(text: &str, range: Range<usize>, edits: &[Edit]) -> Vec<(char, Option<usize>)> {
    let kept = |part: Range<usize>| {
        let chars = text.get(part.clone()).unwrap_or_default().char_indices();
        chars.map(move |(at, char)| (char, Some(part.start + at)))
    };
    let (mut chars, mut done) = (Vec::new(), range.start);
    for edit in edits {
        chars.extend(kept(done..edit.range.start));
        chars.extend(edit.text.chars().map(|char| (char, None)));
        done = edit.range.end;
    }
    chars.extend(kept(done..range.end));
    chars
}

/// How much of the text at `own` is taken by links that start or end outside it.
fn crossings(links: &[Range<usize>], own: &Range<usize>) -> usize {
    let crossing = links.iter().filter(|link| link.start < own.start || link.end > own.end);
    crossing.map(|link| link.end.min(own.end).saturating_sub(link.start.max(own.start))).sum()
}

/// Renderers older than CommonMark show a backslash before any other mark.
fn obeys_backslash(features: Features, char: char) -> bool {
    let may_be_old = features.has_any(&[Feature::Svelte, Feature::Templated, Feature::Unsure]);
    !may_be_old || features.has(Feature::Mdx) || "\\`*{}[]()#+-.!_>~|".contains(char)
}

/// The source of a paragraph, a heading, a table or a tight list.
#[derive(Clone, Copy)]
struct Block<'s> {
    features: Features,
    text: &'s str,
    /// Whether more of it may stand before and after `text`.
    is_open: bool,
    /// Whether its document defines links, which `[name]` alone can refer to.
    has_definitions: bool,
}

/// One character of a block.
struct Mark<'s> {
    block: Block<'s>,
    char: char,
    before: &'s str,
    /// From the character itself to the end.
    rest: &'s str,
    after: &'s str,
}

impl Block<'_> {
    fn spelling(self, at: usize) -> Spelling {
        let (before, rest) = self.text.split_at(at);
        let Some(char) = rest.chars().next() else { return Spelling::Itself };
        let mark = Mark { block: self, char, before, rest, after: &rest[char.len_utf8()..] };
        match char {
            '\0' => Spelling::Impossible,
            '\n' | '\r' => Spelling::Entity,
            _ if !char.is_ascii() => Spelling::Itself,
            _ => mark.in_dialect().unwrap_or_else(|| mark.in_any_dialect()),
        }
    }

    fn is_table(self) -> bool {
        let is_rule = |line: &str| {
            line.contains('-') && line.chars().all(|char| "|:->".contains(char) || is_space(char))
        };
        self.is_open || self.text.lines().any(is_rule)
    }
}

impl Mark<'_> {
    fn has(&self, feature: Feature) -> bool {
        self.block.features.has(feature)
    }

    /// What precedes it on its line, past the marks of lists and quotations.
    fn line(&self) -> &str {
        let mut line = self.before.rsplit('\n').next().unwrap_or_default();
        loop {
            line = line.trim_start_matches([' ', '\t', '>', '\u{feff}']);
            let numbered = line.trim_start_matches(|char: char| char.is_ascii_digit());
            let marks: &[char] =
                if numbered.len() < line.len() { &['.', ')'] } else { &['-', '+', '*'] };
            match numbered.strip_prefix(marks).filter(|rest| rest.starts_with(is_space)) {
                Some(rest) => line = rest,
                None => return line,
            }
        }
    }

    fn starts_line(&self) -> bool {
        self.line().is_empty()
    }

    fn rest_of_line(&self) -> &str {
        self.after.lines().next().unwrap_or_default().trim_end()
    }

    fn ends_word(&self) -> bool {
        self.after.chars().next().is_none_or(is_space)
    }

    /// Whether `test` holds for the next character, or may once the block goes on.
    fn precedes(&self, test: impl Fn(char) -> bool) -> bool {
        self.after.chars().next().map_or(self.block.is_open, test)
    }

    fn has_partner(&self) -> bool {
        self.block.is_open || self.before.contains(self.char) || self.after.contains(self.char)
    }

    /// Whether a link's text or a component's label is open.
    fn is_in_brackets(&self) -> bool {
        let count = |mark: &str| self.before.matches(mark).count();
        self.block.is_open || count("[") + count("\\]") > count("]") + count("\\[")
    }

    /// CommonMark and its usual extensions.
    fn in_any_dialect(&self) -> Spelling {
        let stands_alone = self.before.ends_with(is_space) && self.after.starts_with(is_space);
        let is_syntax = match self.char {
            '\\' => self.ends_word() && self.rest_of_line().is_empty() || self.precedes(is_mark),
            '_' if self.before.ends_with(char::is_alphanumeric)
                && self.after.starts_with(char::is_alphanumeric) =>
            {
                false
            }
            '*' | '_' => self.starts_line() || (self.has_partner() && !stands_alone),
            '~' => self.has_partner() && !stands_alone,
            '`' => self.has_partner(),
            '[' => self.may_open_link(),
            ']' => self.is_in_brackets() && (self.block.is_open || self.after.contains(']')),
            '!' => self.precedes(|next| next == '['),
            '<' => {
                self.precedes(|next| next.is_alphabetic() || "/!?".contains(next))
                    || (!self.ends_word() && self.after.contains('>'))
            }
            '|' => self.block.is_table(),
            '&' => self.starts_entity(),
            '#' if self.starts_line() => self.ends_word() || self.after.starts_with('#'),
            '#' => {
                let ends_heading = self.rest_of_line().chars().all(|char| char == '#');
                ends_heading && self.line().starts_with('#') && self.before.ends_with(is_space)
            }
            '>' | '=' => self.starts_line(),
            '-' | '+' => self.starts_line() && (self.ends_word() || self.after.starts_with('-')),
            '.' | ')' => {
                let is_number = self.line().bytes().all(|byte| byte.is_ascii_digit());
                self.ends_word() && is_number && !self.starts_line()
            }
            _ => false,
        };
        if is_syntax { Spelling::Backslash } else { Spelling::Itself }
    }

    fn may_open_link(&self) -> bool {
        let Some((label, after)) = self.after.split_once(']') else { return self.block.is_open };
        self.block.is_open
            || self.block.has_definitions
            || self.has(Feature::Components)
            || self.starts_line()
            || self.is_in_brackets()
            || self.before.ends_with([']', '['])
            || label.contains('[')
            || label.starts_with(['^', '!'])
            || after.starts_with(['(', '[', '{'])
            || (self.has(Feature::Directives) && !self.before.ends_with(is_space))
    }

    fn starts_entity(&self) -> bool {
        let name = self.after.strip_prefix('#').unwrap_or(self.after);
        let after = name.trim_start_matches(|char: char| char.is_ascii_alphanumeric());
        // mdsvex also reads `&copy` without its semicolon.
        after.len() < name.len() && (after.starts_with(';') || self.has(Feature::Svelte))
    }

    /// The spelling that a feature asks for, if any does.
    fn in_dialect(&self) -> Option<Spelling> {
        let features = self.block.features;
        let unless_late =
            if self.has(Feature::LatePlugins) { Spelling::Impossible } else { Spelling::Backslash };
        Some(match self.char {
            '{' if self.has(Feature::Mdx) => Spelling::Backslash,
            '{' if self.has(Feature::Svelte) => Spelling::Other("&amp;#123;"),
            // A template reads `{{` even after a backslash.
            '{' if self.opens_hole() => Spelling::Entity,
            '{' | '}' if self.has(Feature::Templated) && self.is_beside('#') => Spelling::Entity,
            '|' if self.has(Feature::BareTables) => Spelling::Backslash,
            '{' if self.opens_attributes() => Spelling::Backslash,
            '<' if self.has(Feature::Svelte) => Spelling::Entity,
            '<' if self.has(Feature::Mdx) && !self.after.starts_with(' ') => Spelling::Backslash,
            '&' if self.has(Feature::Svelte) && self.starts_entity() => Spelling::Impossible,
            '*' | '_' if self.has(Feature::Svelte) && self.has_partner() => Spelling::Backslash,
            '$' if self.has(Feature::Math) && self.has_partner() => Spelling::Backslash,
            '#' if self.has(Feature::Components) && self.starts_line() => Spelling::Backslash,
            'i' | 'e' if self.has(Feature::Mdx) && self.starts_statement() => Spelling::Entity,
            ':' if self.has(Feature::EmojiCodes) && emoji_code(self.rest).is_some() => unless_late,
            ':' if self.opens_directive() => Spelling::Backslash,
            // kramdown makes `»` of `>>`.
            '<' | '>' if self.has(Feature::SmartPunctuation) && self.is_doubled() => {
                Spelling::Entity
            }
            '-' | '`' | '\'' if self.has(Feature::SmartPunctuation) && self.is_doubled() => {
                unless_late
            }
            _ if self.has(Feature::Emoticons) && self.is_in_face() => unless_late,
            _ if features.has(Feature::Unsure) && self.may_be_syntax() => Spelling::Impossible,
            _ => return None,
        })
    }

    fn is_doubled(&self) -> bool {
        self.after.starts_with(self.char)
    }

    fn is_beside(&self, mark: char) -> bool {
        self.before.ends_with(mark) || self.after.starts_with(mark)
    }

    fn opens_hole(&self) -> bool {
        let holes = [Feature::Vue, Feature::Components, Feature::Templated, Feature::Unsure];
        self.block.features.has_any(&holes)
            && (self.precedes(|next| "{%".contains(next)) || self.before.ends_with('{'))
    }

    fn opens_attributes(&self) -> bool {
        let is_closed = self.block.is_open || self.after.contains('}');
        let touches_mark = self.before.ends_with(['*', '_', '`', ')', ']', '~', '>']);
        let ends_block = self.rest_of_line().ends_with('}') || self.block.is_table();
        let touches_name = !self.before.ends_with(is_space);
        let has_names = self.block.features.has_any(&[Feature::Components, Feature::Directives]);
        is_closed
            && ((self.has(Feature::Attributes) && (touches_mark || ends_block))
                || (has_names && touches_name)
                || (self.has(Feature::HeadingIds) && self.after.starts_with('#')))
    }

    fn opens_directive(&self) -> bool {
        let fences = [Feature::Containers, Feature::Directives, Feature::Components];
        let is_fence =
            self.block.features.has_any(&fences) && self.starts_line() && self.is_doubled();
        let is_directive = self.has(Feature::Directives)
            && !self.has(Feature::RestoredDirectives)
            && self.after.starts_with(|next: char| !next.is_whitespace() && !is_mark(next));
        is_fence || is_directive || (self.has(Feature::Components) && self.opens_name())
    }

    /// Whether it starts a word such as `:hover`.
    fn opens_name(&self) -> bool {
        !self.before.ends_with(char::is_alphanumeric)
            && self.after.starts_with(|next: char| next.is_ascii_alphabetic())
    }

    fn starts_statement(&self) -> bool {
        (self.before.is_empty() || self.before.ends_with('\n'))
            && ["import ", "export "].iter().any(|word| self.rest.starts_with(word))
    }

    /// Whether it is the first mark of a face. In `8-)` that is the nose.
    fn is_in_face(&self) -> bool {
        let eyes =
            if self.char == '-' { self.before.strip_suffix(['8', 'B', 'x', 'X']) } else { None };
        let before = eyes.unwrap_or(self.before);
        // `o:)` has a halo.
        let word = before.strip_suffix(['o', 'O', '0']).filter(|_| self.char == ':');
        is_mark(self.char)
            && !word.unwrap_or(before).ends_with(char::is_alphanumeric)
            && emoticon(&self.block.text[before.len()..]).is_some()
    }

    /// Whether some plugin in common use would make something of it.
    fn may_be_syntax(&self) -> bool {
        let is_closed = |end: &str| self.after.get(1..).is_some_and(|after| after.contains(end));
        match self.char {
            '{' => self.after.contains('}'),
            '$' | '^' => self.after.contains(self.char),
            ':' => self.opens_name() || emoji_code(self.rest).is_some(),
            '=' | '+' | '%' => self.is_doubled() && is_closed(&self.rest[..2]),
            '[' => self.is_doubled() && is_closed("]]"),
            '-' => self.is_doubled(),
            '!' => self.starts_line() && self.rest.starts_with("!!!"),
            _ => false,
        }
    }
}

fn is_mark(char: char) -> bool {
    char.is_ascii_punctuation()
}
