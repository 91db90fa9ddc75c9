//! Properties of every form, for any text. The seed is fixed, so each run tries the same cases.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::escape::escape;
use super::message::{self, Part, Syntax};
use super::*;

/// What means something to some language. Random characters alone would seldom spell these.
#[rustfmt::skip]
const TRAPS: &[&str] = &[
    "&", "&amp;", "&copy", "copy;", "&#", "39;", "<", ">", "</script>", "<!--", "<%", "{", "}",
    "{{", "}}", "{%", "${", "$", "#{", "#", "$t(", "@", "|", "\\", "\\u", "\\n", "'", "''", "\"",
    "`", "*", "_", "[", "]", ": ", " #", "- ", "1.", "007", "true", " ", "  ", "\t", "\n", "\r",
    "\u{a0}", "\u{2028}", "\u{feff}", "tea", "é", "茶", "🍵",
];

fn config() -> Config {
    let rng_seed = RngSeed::Fixed(1);
    Config { cases: 150, rng_seed, failure_persistence: None, ..Config::default() }
}

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        4 => select(TRAPS).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

const SYNTAXES: [Syntax; 15] = [
    Syntax::I18next,
    Syntax::I18nextWithEntities,
    Syntax::FORMAT_JS,
    Syntax::LINGUI,
    Syntax::Icu(message::Icu { quotes_tags: true, quotes_pound: true }),
    Syntax::Vue8 { has_forms: false },
    Syntax::Vue8 { has_forms: true },
    Syntax::Vue { has_modulo: true, is_strict: false },
    Syntax::Vue { has_modulo: false, is_strict: true },
    Syntax::Paraglide,
    Syntax::Braces,
    Syntax::Printf,
    Syntax::PercentBraces,
    Syntax::Percents,
    Syntax::Colons { has_forms: true },
];

fn forms() -> Vec<Form> {
    use Dialect::{Astro, Eex, Heex, Html, Jsx, Svelte, Vue};
    let mut forms = vec![Form::Json, Form::Plain];
    for dialect in [Html, Jsx, Vue, Svelte, Astro, Heex, Eex] {
        forms.push(Form::Markup(dialect));
        forms.extend([Some('"'), Some('\''), None].map(|quote| Form::Attribute(dialect, quote)));
    }
    for host in [Host::File, Host::Tag, Host::Mustache] {
        forms.extend(['"', '\'', '`'].map(|quote| Form::String(quote, host)));
        forms.push(Form::TemplatePart(host));
    }
    forms.extend([Form::String('\'', Host::Directive('"')), Form::String('"', Host::Elixir)]);
    forms.extend([Scalar::Plain, Scalar::Single, Scalar::Double, Scalar::Block].map(Form::Yaml));
    let mdx = markdown::Features::PLAIN.and(&[markdown::Feature::Mdx]);
    forms.extend([markdown::Features::PLAIN, mdx].map(Form::Markdown));
    for inline in [None, Some('`'), Some('\'')] {
        let (dialect, host) = (Dialect::Angular(inline), Host::Angular { inline, outer: None });
        forms.extend([
            Form::Markup(dialect),
            Form::Attribute(dialect, Some('"')),
            Form::String('"', host),
        ]);
    }
    forms.extend([Form::Po, Form::Php('"'), Form::Php('\'')]);
    forms.extend(SYNTAXES.map(Form::Message));
    forms
}

/// Whether the form has a spelling for every text without a NUL.
fn holds_anything(form: Form) -> bool {
    match form {
        Form::Markup(dialect) => dialect != Dialect::Jsx,
        Form::Attribute(dialect, quote) => {
            quote.is_some()
                && !matches!(dialect, Dialect::Astro | Dialect::Heex | Dialect::Angular(_))
        }
        Form::Yaml(style) => style == Scalar::Double,
        Form::Message(syntax) => matches!(
            syntax,
            Syntax::Icu(_) | Syntax::Vue { .. } | Syntax::Paraglide | Syntax::Printf
        ),
        _ => true,
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_spelled_text_reads_as_itself(text in text()) {
        for form in forms() {
            match escape(form, &text, "") {
                Some(spelled) => {
                    prop_assert_eq!(decode(form, &spelled), &*text, "{:?} {:?}", form, spelled);
                }
                None => prop_assert!(!holds_anything(form) || text.contains('\0'), "{form:?}"),
            }
        }
    }

    #[test]
    fn the_offset_map_agrees_with_the_text_of_any_source(raw in text()) {
        for form in forms() {
            let decoded = decode_with_map(form, &raw);
            prop_assert_eq!(&decoded.text, &decode(form, &raw), "{:?}", form);
            for (at, char) in decoded.text.char_indices() {
                let source = decoded.source_of(&(at..at + char.len_utf8()));
                prop_assert!(raw.get(source).is_some(), "{form:?}");
            }
        }
    }

    #[test]
    fn an_edit_of_any_source_reads_as_the_new_text(raw in text(), typed in text(), kept in 0..8_usize) {
        for form in forms() {
            let old = decode(form, &raw);
            let new = old.chars().take(kept).collect::<String>() + &typed;
            let hunks = changed_words(&old, &new, |_| true);
            let edits: Vec<Edit> = hunks.into_iter().map(|hunk| hunk.whole).collect();
            let wanted = splice(&old, &edits);
            prop_assert_eq!(squash(&wanted), squash(&new));
            match encode_in_place(form, &raw, &edits) {
                Some(edits) => {
                    let spelled = splice(&raw, &edits);
                    prop_assert_eq!(decode(form, &spelled), wanted, "{:?}", form);
                }
                None => prop_assert!(escape(form, &new, "").is_none() || is_open_ended(form, &raw), "{form:?}"),
            }
        }
    }

    #[test]
    fn other_parsers_read_a_spelled_text_alike(text in text().prop_filter("NUL", |text| !text.contains('\0'))) {
        let spelled = |form| escape(form, &text, "").unwrap();
        let json = format!("\"{}\"", spelled(Form::Json));
        prop_assert_eq!(&serde_json::from_str::<String>(&json).unwrap(), &text);

        let inside = spelled(Form::Markup(Dialect::Html));
        let title = spelled(Form::Attribute(Dialect::Html, Some('"')));
        let page = scraper::Html::parse_fragment(&format!("<p title=\"{title}\">{inside}</p>"));
        let paragraph = page.root_element().child_elements().next().unwrap();
        prop_assert_eq!(&paragraph.text().collect::<String>(), &text);
        prop_assert_eq!(paragraph.attr("title"), Some(&*text));

        let edits = encode(Form::Yaml(Scalar::Plain), "- a", 2..3, &[Edit::new(0..1, &*text)]);
        let yaml = splice("- a", &edits.unwrap());
        let scalars = saphyr_parser::Parser::new_from_str(&yaml).filter_map(|event| match event {
            Ok((saphyr_parser::Event::Scalar(value, ..), _)) => Some(value.into_owned()),
            _ => None,
        });
        prop_assert_eq!(scalars.collect::<Vec<_>>(), [&*text], "{:?}", yaml);
    }

    #[test]
    fn a_spelled_message_has_no_placeholder(text in text()) {
        for syntax in SYNTAXES {
            let Some(spelled) = message::escape(syntax, &text) else { continue };
            let parts = message::parse(syntax, &spelled, false);
            let is_text = |part: &Part| matches!(part, Part::Text(..));
            prop_assert!(parts.iter().all(is_text), "{syntax:?} {spelled:?}");
        }
    }
}

#[test]
fn a_message_of_unclosed_choices_is_text() {
    let message = "{".repeat(200);
    let parts = message::parse(Syntax::FORMAT_JS, &message, false);
    assert_eq!(parts, [Part::Text(0..200, Syntax::FORMAT_JS)]);
}

#[test]
fn an_unclosed_string_keeps_its_quote() {
    let edits = encode(Form::String('\'', Host::File), "'a", 1..2, &[Edit::new(0..1, "it's")]);
    assert_eq!(edits, Some(vec![Edit::new(1..2, r"it\'s")]));
}

/// Whether what stands around an edit can keep the form from holding a text that it can spell.
fn is_open_ended(form: Form, raw: &str) -> bool {
    matches!(form, Form::Yaml(_)) || raw.contains(['\n', '\r', '\t', '\0'])
}
