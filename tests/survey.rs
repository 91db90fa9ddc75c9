//! `copyback survey`, from outside.

mod common;

use common::{DONE, FAULT, Project};

const APP: &str = "import { user } from 'session';
const name = 'Corner shop';
export default () => <main><h1>{name}</h1><p>Open <b>daily</b> till six</p><p>{name}</p><i>{user}</i></main>;";
const PAGE: &str = r#"<!DOCTYPE html><html><head><title>Shop</title></head><body><div id="root"><main>
<h1>Corner shop</h1><p>Open <b>daily</b> till six</p><p>Corner shop</p><i>Jo&#x202e;</i></main></div></body></html>"#;

#[test]
fn each_text_is_judged_alone_and_nothing_is_written() {
    let project = Project::new(&[("src/App.jsx", APP)]);
    let before = project.files_with_state();
    let survey =
        project.run_with_input(&["survey", "--page", "/", "--json"], PAGE).exits(DONE).json();
    assert_eq!((survey["texts"].as_u64(), survey["traced"].as_u64()), (Some(6), Some(5)));
    assert_eq!(survey["refused"][0]["text"], "Jo\u{202e}");
    assert_eq!(
        survey["refused"][0]["at"],
        "body>div#root:nth-of-type(1)>main:nth-of-type(1)>i:nth-of-type(1)"
    );
    assert_eq!(project.files_with_state(), before);

    let saved = format!("\u{feff}{}", PAGE.replace('\n', "\r\n").replace("h1>", "H1>"));
    let run = project.run_with_input(&["survey"], &saved).exits(DONE);
    assert!(!run.says("5 of 6 texts on / can be traced (83%)").stdout.contains('\u{202e}'));
}

#[test]
fn a_page_that_cannot_be_surveyed_is_a_fault() {
    let project = Project::new(&[]);
    let survey = |page: &str| project.run_with_input(&["survey"], page).exits(FAULT);
    survey(r#"<div id="root"></div>"#).says("after its scripts have run");
    survey(&"<div>".repeat(100_000)).says("depth is over the limit of 512");
    survey(&"<p>a".repeat(10_001)).says("number of texts is over the limit");
    survey(&" ".repeat(17 << 20)).says("size in bytes is over the limit");
    project.run(&["survey", "absent.html"]).exits(FAULT).says("cannot open absent.html");
}
