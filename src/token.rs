//! The host's session token, which it writes into the user's HTML as
//! `<script src="http://localhost:PORT/live.js?token=…">`. It must not be stored or passed on.

use std::borrow::Cow;
use std::ops::Range;

const LEAD: &str = "live.js?token=";
const MASK: &str = "TOKEN";

/// `text` with `TOKEN` in place of each token. JSON stays JSON.
pub(crate) fn scrub(text: &str) -> Cow<'_, str> {
    let mut scrubbed = Cow::Borrowed(text);
    for span in spans(text).into_iter().rev() {
        scrubbed.to_mut().replace_range(span, MASK);
    }
    scrubbed
}

/// Where `offset` of a scrubbed text is in the text itself, which has these `tokens`.
pub(crate) fn unscrubbed_offset(tokens: &[Range<usize>], offset: usize) -> usize {
    tokens.iter().fold(offset, |offset, token| {
        if token.start < offset {
            (offset + token.len()).saturating_sub(MASK.len())
        } else {
            offset
        }
    })
}

/// Where the tokens stand in `text`, in order.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let in_token = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let span = |(at, _)| {
        let start = at + LEAD.len();
        start..start + text[start..].bytes().take_while(in_token).count()
    };
    text.match_indices(LEAD).map(span).filter(|span| !span.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::scrub;

    #[test]
    fn only_the_token_goes() {
        for (text, scrubbed) in [
            (
                r#"src="//localhost:1/live.js?token=3f-9a">"#,
                r#"src="//localhost:1/live.js?token=TOKEN">"#,
            ),
            (
                r#""live.js?token=a\" live.js?token=b&c""#,
                r#""live.js?token=TOKEN\" live.js?token=TOKEN&c""#,
            ),
            ("cut short: live.js?token=3f", "cut short: live.js?token=TOKEN"),
            ("live.js?token=", "live.js?token="),
            ("Open /reset?token=123", "Open /reset?token=123"),
        ] {
            assert_eq!(scrub(text), scrubbed);
        }
    }
}
