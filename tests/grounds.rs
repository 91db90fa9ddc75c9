//! Grounds and assumptions, as `explain`, `survey`, `--proved` and `--in` show and use them.

mod common;

use common::{DONE, Project, REFUSED, event};
use serde_json::json;

const APP: &str = "import { Card } from 'some-kit';
export default () => <main>
  <h1>Ferries</h1>
  <Card title=\"Night boat\" />
  <Card
    slug=\"Fares\" />
</main>;";
const PAGE: &str = r#"<div id="root"><main><h1>Ferries</h1>
<div class="card"><h2>Night boat</h2></div><div class="card"><h2>Fares</h2></div></main></div>"#;

const PROVED: (&str, &str, &str) = ("body>div#root>main>h1", "Ferries", "Boats");
const INFERRED: (&str, &str, &str) = ("body>div#root>main>div.card>h2", "Night boat", "Late boat");

fn project() -> Project {
    let main = "import { createRoot } from 'react-dom/client';
import App from './App';
createRoot(document.getElementById('root')).render(<App />);";
    let page = r#"<div id="root"></div><script type="module" src="/src/main.jsx"></script>"#;
    Project::new(&[("index.html", page), ("src/main.jsx", main), ("src/App.jsx", APP)])
}

#[test]
fn explain_names_the_ground_and_each_assumption() {
    let project = project();
    project.write("event.json", event(&[PROVED, INFERRED]).to_string());
    let run = project.run(&["explain", "event.json"]).exits(DONE).says("the origin is proved");
    run.says("it assumes that a package's component shows what is named as a caption");
    let entries = &project.run(&["explain", "event.json", "--json"]).json()["entries"];
    let [proved, inferred] = [0, 1].map(|entry| &entries[entry]["ops"][0]);
    assert_eq!((&proved["ground"], &proved["assumptions"]), (&json!("proved"), &json!([])));
    assert_eq!(inferred["ground"], "inferred");
    assert_eq!(inferred["assumptions"], json!(["shows_caption"]));
}

#[test]
fn a_survey_counts_them() {
    let survey = project().run_with_input(&["survey", "--json"], PAGE).exits(DONE).json();
    assert_eq!((&survey["traced"], &survey["proved"]), (&json!(2), &json!(1)));
    assert_eq!(survey["assumptions"], json!({ "shows_caption": 1 }));
    assert_eq!(survey["refused"][0]["code"], "unconfirmed");
}

#[test]
fn with_proved_an_inferred_origin_is_refused() {
    let project = project();
    let result = project.apply(&event(&[PROVED, INFERRED]), &["--proved"]).exits(REFUSED).json();
    assert_eq!(result["failed"][0]["code"], "unconfirmed");
    assert_eq!(result["failed"][0]["candidates"], json!([{ "file": "src/App.jsx", "line": 4 }]));
    assert_eq!(project.read("src/App.jsx"), APP.replace("Ferries", "Boats"));
}

#[test]
fn a_guess_is_written_once_a_person_has_chosen_it() {
    let project = project();
    let edit = ["edit", "Fares", "Prices", "--page", "/", "--at", "div.card h2"];
    project.run(&edit).exits(REFUSED).says("src/App.jsx:6");
    project.run(&[&edit[..], &["--in", "src/App.jsx:6"]].concat()).exits(DONE);
    assert_eq!(project.read("src/App.jsx"), APP.replace("Fares", "Prices"));
}

#[test]
fn the_docs_list_every_assumption() {
    let source =
        include_str!("../src/ground.rs").split("assumptions! {\n    listed").nth(1).unwrap();
    let claims = source.lines().filter_map(|line| line.split_once(" = \"")?.1.strip_suffix("\","));
    let claims: Vec<_> = claims.collect();
    assert!(claims.len() > 10);
    let docs = include_str!("../docs/tracing.md");
    let missing: Vec<_> = claims.into_iter().filter(|claim| !docs.contains(claim)).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}
