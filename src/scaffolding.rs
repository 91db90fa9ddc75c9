//! What an overlay or the browser leaves in a text when an edit goes wrong (rule 22).

const MARKS: [&str; 6] = [
    "contenteditable=",
    "contenteditable>",
    "data-impeccable-",
    "impeccable-variants-",
    "impeccable-carbonize",
    "<copyback-editor",
];

/// The first such mark that `text` holds.
pub(crate) fn mark_in(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_lowercase();
    let mark = MARKS.into_iter().find(|mark| text.contains(mark))?;
    Some(mark.trim_matches(['=', '<', '>']))
}
