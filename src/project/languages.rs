//! The tags that name languages.

/// ISO 639 codes of the languages that sites are translated into, and `cn`, `jp` and the like,
/// with which projects mean them. Sorted.
const CODES: &str = "\
    af ak am ar arn as ast az ba be bg bn bo br bs ca ceb ckb cmn cn co cs cy cz da de dk dsb dv \
    dz el en eo es et eu fa ff fi fil fo fr fur fy ga gd gl gn gr gsw gu ha haw he hi hmn hr hsb \
    ht hu hy ia id ig is it iw ja jp jv ka kab kk km kmr kn ko kok kr ku ky la lb ln lo lt lv mai \
    mg mi mk ml mn mr ms mt my nb nds ne nl nn no oc om or pa pcm pl prs ps pt qu rm ro ru rw sa \
    sah sc scn sco sd se si sk sl sn so sq sr st su sv sw szl ta te tg th ti tk tl tok tr tt tw \
    tzm ua ug uk ur uz vi vn wo xh yi yo yue zgh zh zu";

/// Whether `name` is a tag such as `en`, `fil`, `pt_BR`, `es-419`, `zh-Hant-TW` or `sr@latin`.
pub(crate) fn is_language_tag(name: &str) -> bool {
    let mut subtags = name.split('@').next().unwrap_or_default().split(['-', '_']);
    let language = subtags.next().unwrap_or_default();
    let is_script = |subtag: &str| {
        ["hans", "hant", "latn", "cyrl", "arab"].iter().any(|own| own.eq_ignore_ascii_case(subtag))
    };
    let is_subtag = |subtag: &str| match subtag.len() {
        2 => subtag.bytes().all(|byte| byte.is_ascii_alphabetic()),
        3 => subtag.bytes().all(|byte| byte.is_ascii_digit()),
        _ => is_script(subtag) || matches!(subtag, "formal" | "informal" | "valencia"),
    };
    (2..=3).contains(&language.len())
        && subtags.all(is_subtag)
        && CODES.split(' ').any(|code| code == language)
}

/// `pt-BR` gives `pt`.
pub(crate) fn base_language(tag: &str) -> &str {
    tag.split(['-', '_', '@']).next().unwrap_or_default()
}

/// Whether `pt-br` and `pt_BR` are spellings of one tag.
pub(crate) fn is_same_language(one: &str, other: &str) -> bool {
    crate::text::is_same_name(one, other)
}

/// Whether a page in the language `shown` may take its messages from a catalog in `language`: `pt`
/// and `pt-BR` serve each other, and `pt-PT` serves only the first.
pub(crate) fn serves(language: &str, shown: &str) -> bool {
    is_same_language(language, shown)
        || base_language(language) == shown
        || base_language(shown) == language
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_starts_with_a_language() {
        for tag in ["en", "fil", "pt_BR", "es-419", "zh-Hant-TW", "sr@latin"] {
            assert!(is_language_tag(tag), "{tag}");
        }
        for name in ["us", "ui", "db", "app", "en-route", "my-page", "no_data", "EN", ""] {
            assert!(!is_language_tag(name), "{name}");
        }
    }
}
