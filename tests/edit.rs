//! `copyback edit`, on a copy of the example site.

mod common;

use common::{DONE, FAULT, Project, REFUSED, Run};

const LOAVES: &str = "site/src/loaves.js";

fn edit(project: &Project, args: &[&str]) -> Run {
    project.run(&[&["edit", "--root", "site"], args].concat())
}

#[test]
fn it_writes_one_edit_and_prints_the_diff() {
    let project = Project::example();
    let mut expected = project.files();
    expected
        .insert(LOAVES.to_owned(), project.read(LOAVES).replace("'In the oven'", "\"It's warm\""));
    let run = edit(&project, &["In the oven", "It's warm"]).exits(DONE);
    assert!(run.stdout.starts_with("--- a/src/loaves.js\n+++ b/src/loaves.js\n"), "{run:?}");
    assert_eq!(project.files(), expected);

    let again = edit(&project, &["In the oven", "It's warm"]).exits(DONE).says("already");
    assert_eq!((again.stdout.as_str(), project.files()), ("", expected));
}

#[test]
fn a_dry_run_prints_the_same_diff_and_writes_nothing() {
    let project = Project::example();
    let before = project.files_with_state();
    let dry = edit(&project, &["Rye", "- Spelt", "--dry-run"]).exits(DONE).says("src/colours.js");
    assert_eq!(project.files_with_state(), before);
    assert_eq!(edit(&project, &["Rye", "- Spelt"]).exits(DONE).stdout, dry.stdout);
}

#[test]
fn a_selector_tells_twins_apart() {
    let project = Project::example();
    let expected = project.read(LOAVES).replacen("Sold out", "Two left", 1);
    edit(&project, &["Sold out", "Two left"])
        .exits(REFUSED)
        .says("at src/loaves.js:2\n  at src/loaves.js:4\n  next: say which with --in");
    edit(&project, &["Sold out", "Two left", "--at", "li:nth-of-type(1)"])
        .exits(REFUSED)
        .says("the element that holds the text itself");
    edit(&project, &["Sold out", "Two left", "--at", "li:nth-of-type(1) > .stock"]).exits(DONE);
    assert_eq!(project.read(LOAVES), expected);
}

#[test]
fn the_same_words_at_another_place_are_another_edit() {
    let project = Project::new(&[("index.html", "<h1>Tea</h1>\n<p>Tea</p>\n")]);
    for at in ["h1", "p"] {
        project.run(&["edit", "Tea", "Chai", "--at", at]).exits(DONE);
    }
    assert_eq!(project.read("index.html"), "<h1>Chai</h1>\n<p>Chai</p>\n");
}

#[test]
fn some_words_of_one_text_are_enough() {
    let app = "const key = 'open until nine';\nexport default ({ x }) => <main id={key}>\n\
               <h1>Fish &amp; chips\n  until nine</h1>\n<p>A canine menu</p>\n<p>A short menu</p>\n\
               <p>More and more and more</p>\n<b>{x}</b></main>;";
    let project = Project::new(&[("src/App.jsx", app)]);
    let edit = |args: &[&str]| project.run(&[&["edit"], args].concat());
    edit(&["menu", "list"]).exits(REFUSED).says("at src/App.jsx:5\n  at src/App.jsx:6");
    edit(&["more", "less"]).exits(REFUSED).says("2 times");
    assert_eq!(project.read("src/App.jsx"), app);

    project.run(&["explain", "nine", "nine sharp"]).exits(DONE).says("chips until nine sharp");
    edit(&["nine", "nine sharp"]).exits(DONE);
    edit(&["nine", "nine sharp"]);
    edit(&["menu", "list", "--in", "src/App.jsx:6"]).exits(DONE);
    let expected = app.replace("nine</h1>", "nine sharp</h1>").replace("short menu", "short list");
    assert_eq!(project.read("src/App.jsx"), expected);
}

#[test]
fn a_page_tells_twins_apart() {
    let page = "<body><h1>Welcome</h1></body>";
    let project = Project::new(&[("index.html", page), ("shop/index.html", page)]);
    project.run(&["edit", "Welcome", "Hello"]).exits(REFUSED).says("ambiguous");
    project.run(&["edit", "Welcome", "Hello", "--page", "http://localhost/shop/"]).exits(DONE);
    assert_eq!(project.read("index.html"), page);
    assert_eq!(project.read("shop/index.html"), page.replace("Welcome", "Hello"));
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let project = Project::example();
    let before = project.files();
    edit(&project, &["by nin", "by ten"]).exits(REFUSED).says("give whole words");
    edit(&project, &["Rye", "Spelt", "--in", "loaves.js"]).exits(FAULT).says("App.jsx:12");
    edit(&project, &["Rye", "Spelt", "--attribute", "href"]).exits(REFUSED).says("invalid_op");
    edit(&project, &[" ", "Rye"]).exits(FAULT).says("blank");
    edit(&project, &["Rye", "Spelt", "--at", "li:first-child"])
        .exits(FAULT)
        .says(":nth-of-type(N)");
    project.run(&["edit", "Rye", "Spelt", "--root", "absent"]).exits(FAULT).says("absent");
    assert_eq!(project.files(), before);
}

#[test]
fn it_notes_translations_that_are_out_of_date_and_a_page_that_falls_back() {
    let project = Project::new(&[
        ("package.json", r#"{ "dependencies": { "react": "19", "react-i18next": "15" } }"#),
        (
            "src/App.jsx",
            "import { useTranslation } from 'react-i18next';
             export default () => { const { t } = useTranslation(); return <p>{t('a')}<b>{t('b')}</b></p> };",
        ),
        ("src/locales/en.json", r#"{ "a": "Tea", "b": "Cake" }"#),
        ("src/locales/de.json", r#"{ "a": "Tee" }"#),
    ]);
    let stale = r#"the translations of "Tea" in src/locales/de.json may now be out of date"#;
    project.run(&["edit", "Tea", "Chai"]).exits(DONE).says(stale);
    let previewed = project.run(&["edit", "Cake", "Pie", "--page", "/de/", "--dry-run"]);
    previewed.exits(DONE).says("has no `de` translation of the text");
}
