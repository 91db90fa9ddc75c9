//! In any tree of equal texts, an edit reaches its own text or is refused. The seed is fixed.

mod common;

use std::collections::HashMap;

use common::{Project, event};
use copyback::{Batch, Status};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// What stands around some children: its source, and the elements that it makes of them.
#[derive(Clone, Copy, Debug)]
struct Wrapper {
    open: &'static str,
    close: &'static str,
    /// Outermost first. None if it hides its children.
    makes: Option<&'static [&'static str]>,
    /// How many paragraphs from elsewhere it puts before them.
    adds: usize,
}

const fn wrapper(open: &'static str, close: &'static str, makes: &'static [&str]) -> Wrapper {
    Wrapper { open, close, makes: Some(makes), adds: 0 }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("<div>", "</div>", &["div"]),
    wrapper("<section>", "</section>", &["section"]),
    wrapper("<Own>", "</Own>", &["div"]),
    wrapper("<Guard>", "</Guard>", &[]),
    wrapper("<Plain>", "</Plain>", &["div"]),
    wrapper("<Panel>", "</Panel>", &["div.outer", "div.inner"]),
    wrapper("{state.isOn() && <>", "</>}", &[]),
    Wrapper { makes: None, ..wrapper("{state.isOff() && <>", "</>}", &[]) },
    Wrapper { adds: 1, ..wrapper("{state.notice}", "", &[]) },
];

#[derive(Clone, Debug)]
enum Markup {
    Text,
    Wrapped(Wrapper, Vec<Self>),
}

/// An element of the page, with the line that its own text comes from.
struct Element {
    selector: &'static str,
    line: Option<usize>,
    children: Vec<Self>,
}

fn markup() -> impl Strategy<Value = Vec<Markup>> {
    let tree = Just(Markup::Text).prop_recursive(3, 8, 2, |inner| {
        (select(WRAPPERS), prop::collection::vec(inner, 1..3))
            .prop_map(|(wrapper, children)| Markup::Wrapped(wrapper, children))
    });
    prop::collection::vec(tree, 2..4)
}

/// Adds the markup's lines to `source`, and gives what a browser would show.
fn render(markup: &[Markup], source: &mut Vec<&'static str>) -> Vec<Element> {
    let paragraph = |line| Element { selector: "p", line, children: Vec::new() };
    let mut elements = Vec::new();
    for part in markup {
        let Markup::Wrapped(wrapper, children) = part else {
            elements.push(paragraph(Some(source.len())));
            source.push("<p>Closed</p>");
            continue;
        };
        source.push(wrapper.open);
        let children = render(children, source);
        source.push(wrapper.close);
        elements.extend((0..wrapper.adds).map(|_| paragraph(None)));
        if let Some(makes) = wrapper.makes {
            let wrap = |children, &selector| vec![Element { selector, line: None, children }];
            elements.extend(makes.iter().rev().fold(children, wrap));
        }
    }
    elements
}

/// The DOM path of each text, and its line.
fn texts(elements: &[Element], parent: &str) -> Vec<(String, usize)> {
    let (mut counts, mut found) = (HashMap::new(), Vec::new());
    for Element { selector, line, children } in elements {
        let nth = counts.entry(selector.split('.').next()).and_modify(|nth| *nth += 1).or_insert(1);
        let path = format!("{parent}>{selector}:nth-of-type({nth})");
        found.extend(texts(children, &path));
        found.extend(line.map(|line| (path, line)));
    }
    found
}

fn config() -> Config {
    let rng_seed = RngSeed::Fixed(1);
    Config { cases: 150, rng_seed, failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_twin_is_written_in_place_of_another(markup in markup()) {
        let mut source = vec![
            "import { Guard, Panel, Plain, useStore } from 'kit';",
            "const Own = ({ children }) => <div>{children}</div>;",
            "export default function App() { const state = useStore(); return <main>",
        ];
        // A first text that is known to be written, so that refusing everything does not pass.
        let page = render(&[&[Markup::Text], &markup[..]].concat(), &mut source);
        source.push("</main>; }");
        for (index, (path, line)) in texts(&page, "body>div#root>main").into_iter().enumerate() {
            let project = Project::new(&[("src/App.jsx", &source.join("\n"))]);
            let batch = Batch::parse(&event(&[(&path, "Closed", "Open")]).to_string()).unwrap();
            let is_written = copyback::apply(project.root(), &batch).unwrap().status == Status::Done;
            prop_assert!(is_written || index > 0);

            let mut expected = source.clone();
            if is_written {
                expected[line] = "<p>Open</p>";
            }
            prop_assert_eq!(project.read("src/App.jsx"), expected.join("\n"), "at {}", path);
        }
    }
}
