//! From a fallback's answer to changed files: exact, unique search and replace.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;

use crate::checks::CONFIG_FILE;
use crate::commit::{Stop, Target};
use crate::refusal::{Code, Refusal, quoted};
use crate::rewrite::FileChange;
use crate::token;

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    file: String,
    search: String,
    replace: String,
}

/// The changes that `answer` asks for, or `None` if it has no edits.
///
/// Every `search` is looked up in the file as the fallback saw it, so two texts can swap.
pub(super) fn changes(root: &Path, answer: &str) -> Result<Option<Vec<FileChange>>, Stop> {
    let Answer { edits } =
        serde_json::from_str(answer.trim_start_matches('\u{feff}')).map_err(|error| {
            let shape = r#"{"edits":[{"file":…,"search":…,"replace":…}]}"#;
            reject(format!("the answer is not JSON of the form {shape}: {error}"))
        })?;
    if edits.is_empty() {
        return Ok(None);
    }
    let mut files: BTreeMap<String, (Target, Vec<Edit>)> = BTreeMap::new();
    for edit in edits {
        let target = source(root, &edit.file)?;
        files.entry(target.path.clone()).or_insert((target, Vec::new())).1.push(edit);
    }
    let mut changes = Vec::new();
    for (path, (target, edits)) in files {
        let before = target.read()?.ok_or_else(|| reject(format!("{path} is not UTF-8")))?;
        let after = edited(&path, &before, edits)?;
        changes.push(FileChange { path, before, after });
    }
    changes.retain(|change| change.before != change.after);
    if changes.is_empty() {
        return Err(reject("the edits change nothing".to_owned()).into());
    }
    Ok(Some(changes))
}

/// A file that a fallback may see and edit.
pub(super) fn source(root: &Path, path: &str) -> Result<Target, Refusal> {
    let target = Target::find(root, path)?;
    // The host's folder holds its token, and the other two say which commands `--check` runs.
    let is_reserved = |name: &str| {
        [".impeccable", CONFIG_FILE, "package.json"]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name))
    };
    if target.path.split('/').any(is_reserved) {
        return Err(reject(format!("{path} is not a source file")));
    }
    let size = root.join(&target.path).metadata().map_or(0, |metadata| metadata.len());
    if size > crate::limits::FALLBACK_FILE_BYTES as u64 {
        return Err(reject(format!("{path} is too large for a fallback")));
    }
    Ok(target)
}

fn edited(path: &str, before: &str, edits: Vec<Edit>) -> Result<String, Refusal> {
    // Models answer with bare line feeds whatever they were shown.
    let is_crlf =
        before.contains("\r\n") && before.matches('\n').count() == before.matches("\r\n").count();
    let spelled = |text: String| {
        if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    };
    let mut splices = Vec::new();
    for Edit { search, replace, .. } in edits {
        splices.push((only_place(path, before, &spelled(search))?, spelled(replace)));
    }
    splices.sort_by_key(|(range, _)| range.start);
    let mut after = String::new();
    let mut done = 0;
    for (range, replacement) in splices {
        after += before
            .get(done..range.start)
            .ok_or_else(|| reject(format!("two edits overlap in {path}")))?;
        after += &replacement;
        done = range.end;
    }
    after += &before[done..];
    if tokens(before) != tokens(&after) {
        return Err(reject(format!("the edits touch the host's script tag in {path}")));
    }
    Ok(after)
}

fn only_place(path: &str, text: &str, search: &str) -> Result<Range<usize>, Refusal> {
    match (text.find(search), text.rfind(search)) {
        _ if search.is_empty() => Err(reject(format!("a search in {path} is empty"))),
        (Some(first), Some(last)) if first == last => Ok(first..first + search.len()),
        (None, _) => Err(reject(format!("the search {} does not occur in {path}", quoted(search)))),
        _ => Err(reject(format!(
            "the search {} occurs more than once in {path}; add some of the source around it",
            quoted(search)
        ))),
    }
}

fn tokens(text: &str) -> Vec<&str> {
    token::spans(text).into_iter().map(|span| &text[span]).collect()
}

fn reject(reason: String) -> Refusal {
    Refusal::new(Code::Unverified, reason)
}

#[cfg(test)]
mod tests {
    use super::{Edit, edited};

    fn edit(before: &str, edits: &[(&str, &str)]) -> Result<String, String> {
        let edit = |&(search, replace): &(&str, &str)| Edit {
            file: String::new(),
            search: search.into(),
            replace: replace.into(),
        };
        edited("a.js", before, edits.iter().map(edit).collect()).map_err(|refusal| refusal.reason)
    }

    #[test]
    fn two_texts_swap() {
        assert_eq!(edit("a, b", &[("b", "a"), ("a", "b")]).unwrap(), "b, a");
    }

    #[test]
    fn line_ends_stay() {
        assert_eq!(edit("a\r\nb\r\n", &[("a\nb", "c\nd")]).unwrap(), "c\r\nd\r\n");
        assert_eq!(edit("a\r\nb\nc", &[("b\nc", "d\ne")]).unwrap(), "a\r\nd\ne");
    }

    #[test]
    fn an_uncertain_edit_is_rejected() {
        for (before, edits, reason) in [
            ("aaa", &[("aa", "b")][..], "more than once"),
            ("abc", &[("x", "y")], "does not occur"),
            ("", &[("", "y")], "is empty"),
            ("abc", &[("ab", "x"), ("bc", "y")], "overlap"),
            ("live.js?token=abc", &[("live", "dead")], "script tag"),
        ] {
            assert!(edit(before, edits).unwrap_err().contains(reason), "{reason}");
        }
    }
}
