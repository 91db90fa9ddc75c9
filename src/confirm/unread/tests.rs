use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn language(extension: &str) -> &'static Language {
    Language::of(&format!("site.{extension}")).unwrap()
}

fn texts(extension: &str, source: &str) -> Vec<String> {
    let values = language(extension).passages(source).into_iter().map(|it| it.value(source));
    values.map(|value| crate::text::squash(&value)).filter(|value| !value.is_empty()).collect()
}

/// `source` with `new` in the place of `Tea`.
fn retyped(extension: &str, source: &str, new: &str) -> Option<String> {
    let language = language(extension);
    let holds_it = |passage: &Passage| passage.value(source).contains("Tea");
    let passage = language.passages(source).into_iter().find(holds_it).unwrap();
    let start = passage.value(source).find("Tea").unwrap();
    let after = splice(source, &passage.spell(source, &[Edit::new(start..start + 3, new)])?);
    language.has_same_code(source, &after).then_some(after)
}

#[test]
fn strings_are_found_and_comments_are_not() {
    for (extension, source, found) in [
        (
            "py",
            "# it's\na = 'A\\'s' \"\"\"B \"b\" \"\"\"; r'\\'x'; f'C {d[\"E\"]:#x} F'",
            &["A's", "B \"b\"", "C", "E", "F"][..],
        ),
        (
            "rb",
            "x =~ /'/ # it's\np \"A #{f(\"B\")} C\", %q(D (d)), <<~T, 'E'\n  F's\n  T\n1 / 2",
            &["A", "B", "C", "D (d)", "E", "F's"],
        ),
        ("go", "c := '\"' // it's\nf(`A\\`, \"B\\\"\") /* \"x\" */", &["A\\", "B\""]),
        (
            "php",
            "<?php if ($a) { // it's ?><p class=\"x\" title='A'>B &amp; <?= \"C {$d[\"E\"]} $f->g H\" ?></p><?php } $i = <<<T\nJ's\nT;",
            &["A", "B &", "C", "E", "H", "J's"],
        ),
        ("tera", "<!-- x --><SCRIPT>y</SCRIPT>A {{ if .b }}B{{ end }}", &["A", "B"]),
    ] {
        assert_eq!(texts(extension, source), found, "{source}");
    }
}

#[test]
fn pug_has_text_in_many_places() {
    let source = "\u{feff}doctype html\n//- it's\n  p x\n- const a = 'A'\nul#m.n(title='B',\n  b=f('C'))\n  \
        li: a(href=url) D #{e} #[b F] G<br>H\n  | I\n  p.\n    J\n\n    K\n  script.\n    x\n  \
        if l == 'L'\n    +card('M') N\n  p= 'O'\n  .q P\n";
    let found = ["A", "B", "C", "D", "F", "G", "H", "I", "J K", "L", "M", "N", "O", "P"];
    assert_eq!(texts("pug", source), found);
    assert_eq!(texts("PUG", &source.replace('\n', "\r\n")), found);
}

#[test]
fn new_words_are_spelled_for_their_place_or_refused() {
    for (extension, source, new, after) in [
        ("py", "'Tea'", "it's \\ \"a\"", Some("'it\\'s \\\\ \"a\"'")),
        ("py", "f'Tea {n}'", "{os}", Some("f'{{os}} {n}'")),
        ("rb", "\"Tea\"", "#{x} #@y # z", Some("\"\\#{x} \\#@y # z\"")),
        ("rb", "\"#Tea\"", "{x}", None),
        ("rb", "%q(Tea)", ":)", Some("%q(:\\))")),
        ("php", "<?php \"Tea\";", "$x $5", Some("<?php \"\\$x $5\";")),
        ("php", "<p>Tea</p>", "<?php & &c", Some("<p>&lt;&#63;php & &amp;c</p>")),
        ("php", "<img alt='Tea'>", "it's", Some("<img alt='it&#39;s'>")),
        ("go", "`Tea`", "a`b", None),
        ("pug", "p Tea", "#{x} #[y]\nz", Some("p #&#123;x} #&#91;y]&#10;z")),
        ("pug", "p #[b Tea]", "a]", Some("p #[b a&#93;]")),
        ("tera", "Tea", "{{ x }}", Some("{&#123; x }}")),
        ("cshtml", "<p>Tea @n</p>", "@Run() {x}", Some("<p>&#64;Run() &#123;x} @n</p>")),
    ] {
        assert_eq!(retyped(extension, source, new).as_deref(), after, "{source}");
    }
}

#[test]
fn tests_and_copied_packages_hold_no_copy() {
    for path in
        ["test_views.py", "a/main_test.go", "vendor/a/b.php", "env/lib/site-packages/a.py", "a.c"]
    {
        assert_eq!(Language::of(path), None, "{path}");
    }
}

const SIGNS: &str = "([-a-c \n\r'\"`\\\\#$@{}()\\[\\]<>?%/~.:|=é]|<\\?|<<~?A|\nA\n|%q|f'){0,24}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

    #[test]
    fn passages_never_overlap_in_any_source(source in SIGNS) {
        for extension in ["py", "rb", "go", "php", "pug", "tera", "tpl"] {
            let passages = language(extension).passages(&source);
            prop_assert!(passages.iter().all(|it| source.get(it.range.clone()).is_some()));
            prop_assert!(passages.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        }
    }

    #[test]
    fn typed_text_stays_one_text(new in SIGNS) {
        for (extension, source) in [
            ("py", "'Tea'"), ("py", "\"\"\"Tea\"\"\""), ("rb", "\"Tea\""), ("rb", "%Q{Tea}"), ("go", "`Tea`"),
            ("php", "<?php \"Tea\""), ("php", "<p>Tea</p>"), ("pug", "p #[b Tea]"), ("tera", "<p>Tea</p>"),
            ("tpl", "<p>Tea</p>"),
        ] {
            if let Some(after) = retyped(extension, source, &new) {
                prop_assert_eq!(texts(extension, &after).concat(), crate::text::squash(&new), "{}", after);
            }
        }
    }
}
