//! The strings of catalogs that are no script and no JSON: gettext's and PHP's.

use super::is_space;

/// The length and the meaning of an escape in a PO file. Its strings go on from line to line.
pub(super) fn po_unit(rest: &str) -> Option<(usize, String)> {
    match rest.strip_prefix('"') {
        Some(after) => {
            let next = after.trim_start_matches(is_space).strip_prefix('"')?;
            Some((rest.len() - next.len(), String::new()))
        }
        None => backslash(rest, "\\\"", true),
    }
}

/// The same in a PHP string inside `quote`.
pub(super) fn php_unit(quote: char, rest: &str) -> Option<(usize, String)> {
    match quote {
        '"' => backslash(rest, "\\\"$", true),
        _ => backslash(rest, "\\'", false),
    }
}

/// `text` for a PO file's string. gettext has no spelling for a NUL.
pub(super) fn in_po(text: &str) -> Option<String> {
    (!text.contains('\0')).then(|| escaped(text, "\\\"", true))
}

pub(super) fn in_php(quote: char, text: &str) -> String {
    match quote {
        '"' => escaped(text, "\\\"$", true),
        _ => escaped(text, "\\'", false),
    }
}

const CONTROLS: [(char, char); 3] = [('n', '\n'), ('r', '\r'), ('t', '\t')];

/// A backslash before any other character stays.
fn backslash(rest: &str, escapable: &str, has_controls: bool) -> Option<(usize, String)> {
    let next = rest.strip_prefix('\\')?.chars().next()?;
    let control = CONTROLS.iter().find(|(letter, _)| has_controls && *letter == next);
    let meant =
        control.map(|(_, control)| *control).or(escapable.contains(next).then_some(next))?;
    Some((2, meant.into()))
}

fn escaped(text: &str, escapable: &str, has_controls: bool) -> String {
    let mut spelled = String::with_capacity(text.len());
    for char in text.chars() {
        match CONTROLS.iter().find(|(_, control)| has_controls && *control == char) {
            Some((letter, _)) => spelled.extend(['\\', *letter]),
            None if escapable.contains(char) => spelled.extend(['\\', char]),
            None => spelled.push(char),
        }
    }
    spelled
}
