//! What holds for any new text in any language, through the public API. The seed is fixed.

mod common;

use common::{Project, event};
use copyback::{Batch, Status};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const OLD: &str = "Fresh tea";

#[rustfmt::skip]
const TRAPS: &[&str] = &[
    "&", "&amp;", "<", ">", "<b>", "</script>", "<%", "{", "}", "{{", "${", "#{", "#", "@", "|",
    "\\", "'", "\"", "`", "*", "_", "[", ": ", "- ", "1.", "007", " ", "\u{a0}", "Fresh", "tea",
    "é", "茶", "🍵",
];

/// A file with the text's origin between `«` and `»`, and the component that shows it if that is
/// another file. Each has a twin of the text, which must stay.
const PLACES: &[(&str, &str, &str)] = &[
    ("index.html", "\u{feff}<body>\r\n<h1>«Fresh tea»</h1>\r\n<p>Fresh tea</p></body>", ""),
    ("App.jsx", "export default () => <><h1>«Fresh tea»</h1><p>Fresh tea</p></>;", ""),
    (
        "App.tsx",
        "const H = (p) => <h1>{p.a}</h1>;\nexport default () => <H a=«\"Fresh tea\"» b=\"Fresh tea\" />;",
        "",
    ),
    ("App.vue", "<template><h1>«Fresh tea»</h1><p>Fresh tea</p></template>", ""),
    ("App.vue", "<template><h1>{{ «'Fresh tea'» }}</h1><p>Fresh tea</p></template>", ""),
    ("App.vue", "<template><h1 v-text=\"«'Fresh tea'»\" /><p>Fresh tea</p></template>", ""),
    ("App.svelte", "<h1>«Fresh tea»</h1><p>Fresh tea</p>", ""),
    ("App.svelte", "<script>let a = «`Fresh tea`»;</script><h1>{a}</h1><p>Fresh tea</p>", ""),
    ("App.astro", "---\n---\n<h1>«Fresh tea»</h1><p>Fresh tea</p>", ""),
    ("page.html.heex", "<h1>«Fresh tea»</h1><p>Fresh tea</p>", ""),
    ("page.html.eex", "<h1>«Fresh tea»</h1><p>Fresh tea</p>", ""),
    ("index.md", "# «Fresh tea»\n\nFresh tea\n", ""),
    ("index.mdx", "# «Fresh tea»\n\nFresh tea\n", ""),
    ("data.js", "export default { a: «'Fresh tea'», b: 'Fresh tea' };", "data.a"),
    ("data.json", "{ \"a\": «\"Fresh tea\"», \"b\": \"Fresh tea\" }", "data.a"),
    ("data.yaml", "a: «Fresh tea» # Ours\nb: Fresh tea\n", "data.a"),
];

fn config() -> Config {
    let rng_seed = RngSeed::Fixed(1);
    Config { cases: 12, rng_seed, failure_persistence: None, ..Config::default() }
}

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        6 => select(TRAPS).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

fn project((path, marked, shown): (&str, &str, &str)) -> Project {
    let project = Project::new(&[(path, &marked.replace(['«', '»'], ""))]);
    if !shown.is_empty() {
        let app =
            format!("import data from './{path}';\nexport default () => <h1>{{{shown}}}</h1>;");
        project.write("App.jsx", app);
    }
    project
}

fn batch(event: &serde_json::Value) -> Batch {
    Batch::parse(&event.to_string()).unwrap()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn only_the_origin_changes_and_the_new_text_can_be_edited_again(typed in text()) {
        // With letters at its edges, the text is shown as it is typed.
        let new = format!("A{}z", typed.replace(char::is_control, ""));
        for &place @ (path, marked, _) in PLACES {
            let project = project(place);
            let mut expected = project.files();
            let there = batch(&event(&[("body>h1", OLD, &new)]));
            let plan = copyback::plan(project.root(), &there).unwrap();
            prop_assert_eq!(&project.files_with_state(), &expected, "planning wrote");
            let outcome = copyback::apply(project.root(), &there).unwrap();
            prop_assert_eq!(&outcome, plan.outcome());
            prop_assert_eq!(outcome.status, Status::Done, "{}: {:?}", marked, outcome.failed);

            let (before, after) = (marked.split('«').next().unwrap(), marked.rsplit('»').next().unwrap());
            let written = project.read(path);
            prop_assert!(written.starts_with(before) && written.ends_with(after), "{written}");
            expected.insert(path.to_owned(), written.clone());
            prop_assert_eq!(project.files(), expected);

            let back = copyback::plan(project.root(), &batch(&event(&[("body>h1", &new, "Chai")])));
            prop_assert_eq!(back.unwrap().outcome().files.clone(), [path], "{}", written);
        }
    }

    #[test]
    fn a_refused_entry_writes_nothing(new in text(), place in select(PLACES)) {
        let project = project(place);
        let before = project.files();
        let ops = [common::op("body>h1", OLD, &new), common::op("body>h2", "Nowhere", &new)];
        let event = common::event_of(&[common::entry("e1", &ops)]);
        let outcome = copyback::apply(project.root(), &batch(&event)).unwrap();
        prop_assert_eq!((outcome.status, outcome.files.len()), (Status::Error, 0));
        prop_assert_eq!(project.files(), before);
    }
}
