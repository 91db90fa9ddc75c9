//! The targets that need no file and no thread, and so are far quicker than `plan.rs`.

// These modules are private to copyback, so they are compiled again here, and only a part is used.
#![allow(dead_code, unused_imports)]

#[path = "../src/diff.rs"]
mod diff;
#[path = "../src/ir/mod.rs"]
mod ir;
#[path = "../src/limits.rs"]
mod limits;
#[path = "../src/lower/mod.rs"]
mod lower;
#[path = "../src/text/mod.rs"]
mod text;

use ir::{FileId, Literal, Module};
use lower::Language;
use text::markdown::{Feature, Features};
use text::message::{self, Syntax as Message};
use text::{Dialect, Edit, Form, Syntax};

const MESSAGES: [Message; 9] = [
    Message::I18next,
    Message::FORMAT_JS,
    Message::LINGUI,
    Message::Vue { has_modulo: true, is_strict: true },
    Message::Paraglide,
    Message::Printf,
    Message::PercentBraces,
    Message::Percents,
    Message::Colons { has_forms: true },
];

/// The languages that a project chooses, and that no file's name declares.
fn language(name: &str) -> Option<Language> {
    use Feature::*;
    let markdown = |features| Language::Markdown(Features::PLAIN.and(features));
    Some(match name {
        "django" => Language::Template { syntax: Syntax::Django, is_markdown: false },
        "shortcodes" => Language::Template { syntax: Syntax::Shortcodes, is_markdown: true },
        "kramdown" => markdown(&[Templated, Attributes, BareTables, SmartPunctuation]),
        "vitepress" => markdown(&[Vue, Attributes, Containers, Alerts, EmojiCodes, Addresses]),
        "mdc" => markdown(&[Components, Attributes, LatePlugins]),
        "directives" => markdown(&[Mdx, Directives, Containers, Math, HeadingIds]),
        _ => return Language::of(&format!("lang/en/a.{name}")),
    })
}

fn lowered(language: Language, source: &str) -> Option<Module> {
    lower::lower(language, FileId(0), source).ok()
}

fn parts(input: &[u8]) -> Option<(Language, &str, &str)> {
    let (name, rest) = str::from_utf8(input).ok()?.split_once('\n')?;
    let (new, source) = rest.split_once('\n')?;
    Some((language(name)?, new, source))
}

/// Lowers a file, and sees that all its ranges are in it.
pub fn lower(input: &[u8]) -> Option<()> {
    let (language, _, source) = parts(input)?;
    let module = lowered(language, source)?;
    module.walk(&mut |expr| assert!(source.get(expr.site.range()).is_some(), "{:?}", expr.site));
    module.each_literal(&mut |literal| assert!(source.get(literal.site.range()).is_some()));
    Some(())
}

/// Gives the new text to each of a file's texts, and to a message in each syntax.
pub fn spell(input: &[u8]) -> Option<()> {
    let (language, new, source) = parts(input)?;
    for syntax in MESSAGES {
        message::parse(syntax, new, true);
        respell(Form::Message(syntax), new, source.lines().next()?);
    }
    let module = lowered(language, source)?;
    module.each_literal(&mut |literal| {
        let raw = &source[literal.site.range()];
        respell(literal.form, raw, new);
        if let Form::Template(syntax) = literal.form {
            respell(Form::Markup(Dialect::Template(syntax)), raw, new);
        }
    });
    module.walk(&mut |expr| _ = expr.as_text().and_then(|own| rewrite(language, source, own, new)));
    Some(())
}

/// Whatever can be written in place reads as the new text.
fn respell(form: Form, raw: &str, new: &str) {
    let hunks = text::changed_words(&text::decode(form, raw), new, |_| true);
    let edits: Vec<Edit> = hunks.into_iter().map(|hunk| hunk.whole).collect();
    if let Some(edits) = text::encode_in_place(form, raw, &edits) {
        let read = text::decode(form, &text::splice(raw, &edits)).to_string();
        assert_eq!(text::squash(&read), text::squash(new), "{form:?} {raw:?}");
    }
}

/// A file of data still parses with the new text in it, and holds that text.
fn rewrite(language: Language, source: &str, literal: &Literal, new: &str) -> Option<()> {
    let all = Edit::new(0..literal.value.len(), new);
    let edits = text::encode(literal.form, source, literal.site.range(), &[all])?;
    assert!(edits.iter().all(|edit| source.get(edit.range.clone()).is_some()));
    matches!(language, Language::Po | Language::Php | Language::Toml | Language::Json)
        .then_some(())?;
    let (written, mut is_held) = (text::splice(source, &edits), false);
    let module = lowered(language, &written).unwrap_or_else(|| panic!("{written:?}"));
    module.each_literal(&mut |own| is_held |= text::squash(&own.value) == text::squash(new));
    assert!(is_held, "{written:?}");
    Some(())
}
