//! Rule 21 where a string's uses cannot be followed: an equal string may be what looks it up.

use std::ops::Range;
use std::sync::Arc;

use super::candidate::{Candidate, Source};
use crate::lower::Language;
use crate::project::Project;
use crate::refusal::{Code, Refusal, quoted};

/// Words and signs that make a test of the string after them, or before them.
const TESTS_BEFORE: [&str; 9] = ["==", "!=", "case", "when", "in", "is", "eq", "ne", "match"];
const TESTS_AFTER: [&str; 4] = ["==", "!=", "in ", "not in "];
/// Functions whose arguments are there to be shown or logged.
const SHOWING: [&str; 17] = [
    "_",
    "__",
    "gettext",
    "gettext_lazy",
    "render",
    "render_template",
    "view",
    "flash",
    "print",
    "puts",
    "echo",
    "Println",
    "Fprint",
    "Sprintf",
    "format",
    "dict",
    "array",
];
/// Attributes that only show their value. Pug writes them as if they were a call's arguments.
const CAPTIONS: [&str; 3] = ["alt", "aria-label", "placeholder"];
/// How far back the call around a string is looked for.
const CALL_BYTES: usize = 400;

/// What a string is for, going by what stands around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role<'s> {
    /// It names a field, picks one, or is compared.
    Key,
    /// It is handed to the function of this name.
    Argument(&'s str),
    Value,
}

/// Refuses a string that has an equal elsewhere which could be its key, or whose key it could be.
pub(super) fn audit(
    project: &Project,
    unread: &[Arc<Source>],
    candidate: &Candidate,
) -> Result<(), Refusal> {
    let (value, own_role) = (&*candidate.value, role_of(candidate));
    if candidate.is_markup() || value.trim() != candidate.words {
        return Ok(());
    }
    let is_code = |file: &_| !matches!(project.language(*file), Language::Markdown { .. });
    let evaluated = project.mentioning(value).into_iter().filter(is_code).filter_map(|file| {
        let has_bare_keys = matches!(project.language(file), Language::Script(_) | Language::Yaml);
        Some((project.path(file), project.text(file).ok()?, has_bare_keys))
    });
    let unread = unread.iter().map(|source| {
        (&*source.path, &*source.text, source.language.is_some_and(|it| it.is_code()))
    });
    for (path, text, has_bare_keys) in evaluated.chain(unread) {
        let is_own = |at: usize| path == candidate.source.path && candidate.range().contains(&at);
        let may_depend = |at: &usize| match role(text, *at..at + value.len(), has_bare_keys) {
            None => false,
            Some(Role::Key) => true,
            Some(_) if own_role == Role::Key => true,
            Some(call @ Role::Argument(name)) => call != own_role && !SHOWING.contains(&name),
            Some(Role::Value) => false,
        };
        let others = text.match_indices(value).map(|(at, _)| at).filter(|at| !is_own(*at));
        if let Some(at) = others.into_iter().find(may_depend) {
            let twin =
                Source { path: path.to_owned(), text: text.to_owned(), language: None }.place(at);
            let reason =
                format!("{} cannot change alone: an equal string may look it up", quoted(value));
            return Err(Refusal::new(Code::Coupled, reason).at([candidate.place(), twin]));
        }
    }
    Ok(())
}

pub(super) fn role_of(candidate: &Candidate) -> Role<'_> {
    role(&candidate.source.text, candidate.range(), true).unwrap_or(Role::Value)
}

/// `None` unless the words at `range` are a whole string, or a key without quotes.
fn role(text: &str, range: Range<usize>, has_bare_keys: bool) -> Option<Role<'_>> {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let Some(quote) =
        ['"', '\'', '`'].into_iter().find(|it| before.ends_with(*it) && after.starts_with(*it))
    else {
        let starts_item =
            before.trim_end_matches([' ', '\t']).ends_with(['\n', '{', ',']) || before.is_empty();
        return (has_bare_keys && starts_item && after.starts_with(':')).then_some(Role::Key);
    };
    let before = before.strip_suffix(quote)?.trim_end();
    let after = after.strip_prefix(quote)?.trim_start_matches([' ', '\t']);
    // In `a ? "b" : "c"`, no field is named.
    let names_field = after.starts_with([':', '=']) && !before.ends_with('?');
    let is_subscript = before
        .strip_suffix('[')
        .is_some_and(|it| it.ends_with(is_name) || it.ends_with([']', ')']));
    if names_field
        || is_subscript
        || is_test(before)
        || TESTS_AFTER.iter().any(|test| after.starts_with(test))
    {
        return Some(Role::Key);
    }
    let attribute =
        before.strip_suffix('=').and_then(|it| it.rsplit([' ', '\t', '\n', '(', ',']).next());
    let is_caption = attribute.is_some_and(|name| CAPTIONS.contains(&name));
    let Some((outside, bracket)) = enclosing(before).filter(|_| !is_caption) else {
        return Some(Role::Value);
    };
    Some(match last_word(outside) {
        // `if state in ("Open", "Paused")`
        _ if is_test(outside.trim_end()) && !is_loop(outside) => Role::Key,
        name if bracket == '(' && !name.is_empty() => Role::Argument(name),
        _ => Role::Value,
    })
}

fn is_test(before: &str) -> bool {
    TESTS_BEFORE.iter().any(|test| {
        if test.contains('=') { before.ends_with(test) } else { last_word(before) == *test }
    })
}

/// `for size in ["S", "M"]` tests nothing.
fn is_loop(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let mut words = line.split(|char| !is_name(char)).rev();
    words.find(|word| matches!(*word, "for" | "each" | "if")).is_some_and(|word| word != "if")
}

/// The bracket that is open at the end of `before`, and what precedes it.
fn enclosing(before: &str) -> Option<(&str, char)> {
    let mut depth = 0;
    for (at, char) in before.char_indices().rev().take(CALL_BYTES) {
        match char {
            ')' | ']' | '}' => depth += 1,
            '(' | '[' | '{' if depth == 0 => return Some((&before[..at], char)),
            '(' | '[' | '{' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_name).len()..]
}

fn is_name(char: char) -> bool {
    char.is_alphanumeric() || char == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_is_known_by_its_surroundings() {
        for (text, expected) in [
            ("{'Open': 1}", Some(Role::Key)),
            ("['Open' => 1]", Some(Role::Key)),
            ("{ Open: 1 }", Some(Role::Key)),
            ("colours[\"Open\"]", Some(Role::Key)),
            ("{% if state == 'Open' %}", Some(Role::Key)),
            ("when 'Open'", Some(Role::Key)),
            ("if state in ('Shut', 'Open'):", Some(Role::Key)),
            ("rows.filter(f(1), state='Open')", Some(Role::Argument("filter"))),
            ("for state in ['Shut', 'Open']:", Some(Role::Value)),
            ("a ? 'Open' : 'Shut'", Some(Role::Value)),
            ("f({'state': 'Open'})", Some(Role::Value)),
            ("input.wide(type='text', placeholder='Open')", Some(Role::Value)),
            ("'Open now'", None),
        ] {
            let start = text.find("Open").unwrap();
            assert_eq!(role(text, start..start + 4, true), expected, "{text}");
        }
    }
}
