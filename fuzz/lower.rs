//! Lowers one file, and respells each of its texts. It takes the same inputs as `plan.rs`, and is
//! far quicker, since it needs no file and no thread.

#![no_main]
// These modules are private to copyback, so they are compiled again here, and only a part is used.
#![allow(dead_code, unused_imports)]

#[path = "../src/ir/mod.rs"]
mod ir;
#[path = "../src/limits.rs"]
mod limits;
#[path = "../src/lower/mod.rs"]
mod lower;
#[path = "../src/text/mod.rs"]
mod text;

use text::message::{self, Syntax};
use text::{Edit, Form};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = String::from_utf8_lossy(input);
    let [extension, new, source] = input.splitn(3, '\n').collect::<Vec<_>>()[..] else { return };
    let Some(language) = lower::Language::of(&format!("a.{extension}")) else { return };
    let Ok(module) = lower::lower(language, ir::FileId(0), source) else { return };
    module.walk(&mut |expr| assert!(source.get(expr.site.range()).is_some(), "{:?}", expr.site));
    module.each_literal(&mut |literal| {
        let range = literal.site.range();
        respell(literal.form, &source[range.clone()], new);
        let all = Edit::new(0..literal.value.len(), new);
        for edit in text::encode(literal.form, source, range, &[all]).into_iter().flatten() {
            assert!(source.get(edit.range).is_some());
        }
    });
    for syntax in [Syntax::I18next, Syntax::Icu, Syntax::VueI18n, Syntax::Paraglide] {
        message::parse(syntax, new, true);
        respell(Form::Message(syntax), new, extension);
    }
});

/// Whatever can be written in place reads as the new text.
fn respell(form: Form, raw: &str, new: &str) {
    let hunks = text::changed_words(&text::decode(form, raw), new, |_| true);
    let edits: Vec<Edit> = hunks.into_iter().map(|hunk| hunk.whole).collect();
    if let Some(edits) = text::encode_in_place(form, raw, &edits) {
        let spelled = text::splice(raw, &edits);
        assert_eq!(text::squash(&text::decode(form, &spelled)), text::squash(new));
    }
}
