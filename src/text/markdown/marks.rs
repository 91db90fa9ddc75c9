//! What plugins find in plain text: addresses, emoji and punctuation to set.

use std::ops::Range;

use super::{Feature, Features};

/// What typographers make of plain punctuation, longest first.
const TYPOGRAPHY: [(&str, &str); 14] = [
    ("---", "—"),
    ("...", "…"),
    ("--", "–"),
    ("--", "—"),
    ("``", "“"),
    ("''", "”"),
    ("'", "’"),
    ("'", "‘"),
    ("\"", "“"),
    ("\"", "”"),
    ("(c)", "©"),
    ("(r)", "®"),
    ("(tm)", "™"),
    ("+-", "±"),
];

/// The lengths of a mark at the start of `source` and of what it has become at the start of `page`.
pub(crate) fn set_as(features: Features, source: &str, page: &str) -> Option<(usize, usize)> {
    let may_have = |feature| features.has_any(&[feature, Feature::Unsure]);
    let punctuation = TYPOGRAPHY
        .iter()
        .find(|(plain, set)| source.starts_with(plain) && page.starts_with(set))
        .filter(|_| may_have(Feature::SmartPunctuation))
        .map(|(plain, set)| (plain.len(), set.len()));
    let code = || emoji_code(source).filter(|_| may_have(Feature::EmojiCodes));
    let face = || emoticon(source).filter(|_| may_have(Feature::Emoticons));
    punctuation.or_else(|| code().or_else(face).zip(emoji(page)))
}

/// The length of what may be an emoji's code at the start of `text`.
pub(super) fn emoji_code(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(':')?;
    let is_in_name = |char: char| matches!(char, 'a'..='z' | '0'..='9' | '_' | '+' | '-');
    let after = rest.trim_start_matches(is_in_name);
    let name = &rest[..rest.len() - after.len()];
    // The other names without a letter are the minutes of a time.
    let is_name = name.contains(char::is_alphabetic) || ["100", "1234", "+1", "-1"].contains(&name);
    (is_name && after.starts_with(':')).then_some(name.len() + 2)
}

/// The length of what may be a face at the start of `text`.
pub(super) fn emoticon(text: &str) -> Option<usize> {
    let after = match text.strip_prefix([':', ';']) {
        Some(rest) => {
            let rest = rest.strip_prefix(['\'', '"', ',']).unwrap_or(rest);
            let mouths = if text.starts_with(':') { "()/*|@$oODPsSzZ" } else { "()" };
            rest.strip_prefix('-').unwrap_or(rest).strip_prefix(|char| mouths.contains(char))?
        }
        None => ["<3", "</3", "<\\3", "8-)", "B-)", "x-)", "X-)"]
            .iter()
            .find_map(|face| text.strip_prefix(face))?,
    };
    let is_alone = !after.starts_with(char::is_alphanumeric) && !text.starts_with("://");
    is_alone.then_some(text.len() - after.len())
}

/// The length of the picture at the start of `page`, with all that is joined to it.
fn emoji(page: &str) -> Option<usize> {
    let is_flag = |char| matches!(char, '\u{1f1e6}'..='\u{1f1ff}');
    let first = page.chars().next().filter(|first| !first.is_ascii())?;
    let (mut length, mut previous) = (first.len_utf8(), first);
    for char in page[length..].chars() {
        let modifies = matches!(char, '\u{fe0f}' | '\u{200d}' | '\u{1f3fb}'..='\u{1f3ff}');
        let ends_flag = is_flag(first) && is_flag(char) && length == first.len_utf8();
        if !(modifies || ends_flag || previous == '\u{200d}') {
            break;
        }
        (length, previous) = (length + char.len_utf8(), char);
    }
    Some(length)
}

/// The parts of `source` that become links by themselves.
pub(crate) fn addresses(features: Features, source: &str) -> Vec<Range<usize>> {
    if !features.has(Feature::Addresses) {
        return Vec::new();
    }
    let is_break = |char: char| char.is_whitespace() || char == '<';
    let words = source.split(is_break).filter(|word| word.contains(['.', '/']));
    let address = |word: &str| {
        let offset = word.as_ptr().addr() - source.as_ptr().addr();
        let found = url(features, word).or_else(|| e_mail(word))?;
        Some(offset + found.start..offset + found.end)
    };
    words.filter_map(address).collect()
}

fn url(features: Features, word: &str) -> Option<Range<usize>> {
    let third = if features.has(Feature::WwwAddresses) { "www." } else { "ftp://" };
    let start_of = |prefix: &str| {
        let at = word.find(prefix)?;
        let has_host = word[at + prefix.len()..].starts_with(char::is_alphanumeric);
        (has_host && !word[..at].ends_with(|char: char| char.is_ascii_alphanumeric())).then_some(at)
    };
    let start = ["https://", "http://", third].into_iter().filter_map(start_of).min()?;
    // Punctuation at its end belongs to the sentence.
    let mut url = &word[start..];
    let mut unopened = url.matches(')').count().saturating_sub(url.matches('(').count());
    loop {
        url = url.trim_end_matches(['?', '!', '.', ',', ':', ';', '*', '_', '~', '\'', '"', ']']);
        match url.strip_suffix(')').filter(|_| unopened > 0) {
            Some(shorter) => (url, unopened) = (shorter, unopened - 1),
            None => return Some(start..start + url.len()),
        }
    }
}

fn e_mail(word: &str) -> Option<Range<usize>> {
    let (user, host) = word.split_once('@')?;
    let is_in = |marks: &str, char: char| char.is_ascii_alphanumeric() || marks.contains(char);
    let start = user.trim_end_matches(|char| is_in(".+_-", char)).len();
    let host = &host[..host.len() - host.trim_start_matches(|char| is_in("._-", char)).len()];
    let host = host.trim_end_matches('.');
    let is_address =
        start < user.len() && host.contains('.') && host.ends_with(char::is_alphabetic);
    is_address.then_some(start..user.len() + 1 + host.len())
}
