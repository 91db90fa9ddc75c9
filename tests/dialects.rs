//! What copyback writes into Markdown and YAML, the real renderers show as it was typed. The seed
//! is fixed.

mod common;

use std::fs::File;
use std::path::Path;
use std::process::Command;

use common::{CHECKOUT, Project, event_of, op};
use copyback::Batch;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use scraper::Html;
use serde_json::json;

const TEXTS: usize = 210;

#[rustfmt::skip]
const TRAPS: &[&str] = &[
    " ", " ", " ", " ", "tea", "tea", "a", "é", "茶", "*", "**", "_", "`", "~", "~~", "[", "]", "](",
    "(", ")", "!", "<", ">", "<b>", "<3", "&", "&amp;", "&copy", ";", "\\", "|", "#", "-", "--", "+",
    "=", "1.", "9", "{", "}", "{{", "}}", "{id}", "{.x}", "{#x}", ":", "::", ":::", ":tada:", ":)",
    "8-)", ":hover", "9:30", "$", "$5", "'", "\"", "...", "https://example.org/a_b", "www.example.org",
    "hi@example.org", "@", "import ", "^", "%", ": ", " #", "true", "2031-01-02", " 09:00:00", " Z",
];

/// A document, with `«»` for the text, and the text's place in it.
type Place = (&'static str, &'static str);

const BLOCKS: &[Place] = &[
    ("«»\n", "p"),
    ("### «»\n", "h3"),
    ("- «»\n- Other\n", "ul>li"),
    ("> «»\n", "blockquote>p"),
    ("| One | Two |\n|---|---|\n| «» | Other |\n", "table>tbody>tr>td"),
    ("See [«»](/other), *or* `not`.\n", "p>a"),
    ("It is **«»** now.\n", "p>strong"),
];

struct Site {
    renderer: &'static str,
    packages: &'static [&'static str],
    /// The path of each document, with `*` for its name.
    path: &'static str,
    places: &'static [Place],
    /// The path of the element in which a theme shows a document.
    around: &'static str,
    /// Shows the document `*`, where it is no page itself.
    page: Option<(&'static str, &'static str)>,
}

impl Site {
    const fn of(
        renderer: &'static str,
        packages: &'static [&'static str],
        path: &'static str,
    ) -> Self {
        Self { renderer, packages, path, places: BLOCKS, around: "body", page: None }
    }

    /// Retypes one text in each of many documents, and compares what they then show.
    fn check(&self) {
        let versions = self.packages.iter().map(|name| ((*name).to_owned(), json!("*")));
        let manifest = json!({ "dependencies": versions.collect::<serde_json::Map<_, _>>() });
        let project = Project::new(&[("package.json", &manifest.to_string())]);
        let texts = texts();
        let path = |number: usize| self.path.replace('*', &format!("p{number}"));
        let place = |number: usize| self.places[number % self.places.len()];
        let mut entries = Vec::new();
        for (number, (old, new)) in texts.iter().enumerate() {
            let (name, (document, at)) = (format!("p{number}"), place(number));
            project.write(&path(number), document.replace("«»", old));
            if let Some((path, page)) = self.page {
                project.write(&path.replace('*', &name), page.replace('*', &name));
            }
            let ops = [op(&format!("{}>{at}", self.around), old, new)];
            entries.push(json!({ "id": name, "pageUrl": format!("/{name}"), "ops": ops }));
        }
        let documents = || (0..TEXTS).map(|number| project.read(&path(number))).collect();
        let before: Vec<_> = documents();
        copyback::apply(project.root(), &Batch::parse(&event_of(&entries).to_string()).unwrap())
            .unwrap();
        let after: Vec<_> = documents();

        let pages = render(self.renderer, &project, &[&before[..], &after].concat());
        let written: Vec<_> = (0..TEXTS).filter(|at| before[*at] != after[*at]).collect();
        let fault = |&at: &usize| {
            let (old, new) = &texts[at];
            let (tags, text) = shown(pages[at].as_deref().unwrap());
            let wanted = (tags, plain(&text.replace(old, new)));
            let page = pages[TEXTS + at].as_deref();
            (page.map(shown) != Some(wanted))
                .then(|| format!("{new:?} as {:?}: {page:?}", after[at]))
        };
        let faults: Vec<_> = written.iter().filter_map(fault).collect();
        assert!(faults.is_empty(), "{} wrong:\n{}", faults.len(), faults.join("\n"));
        // These texts are all traps, and some cannot be spelled at all.
        assert!(written.len() > TEXTS * 2 / 3, "only {} of {TEXTS} were written", written.len());
    }
}

/// Old texts, and new ones that replace either all of them or their middle.
fn texts() -> Vec<(String, String)> {
    let traps = prop::collection::vec(select(TRAPS), 1..6).prop_map(|traps| traps.concat());
    let typed = traps.prop_filter("blank", |text| !text.trim().is_empty());
    let mut runner = TestRunner::deterministic();
    let text = |number: usize| {
        let typed = typed.new_tree(&mut runner).unwrap().current();
        let new = if number.is_multiple_of(3) { format!("Warm {typed} n{number}x") } else { typed };
        (format!("Warm kiln n{number}x"), new.trim().to_owned())
    };
    (0..TEXTS).map(text).collect()
}

fn render(renderer: &str, project: &Project, documents: &[String]) -> Vec<Option<String>> {
    let tools = Path::new(CHECKOUT).join("tests/tools/markdown");
    assert!(tools.join("node_modules").exists(), "run `npm ci --prefix tests/tools/markdown`");
    project.write("documents", json!(documents).to_string());
    let input = File::open(project.path("documents")).unwrap();
    let mut node = Command::new("node");
    let output =
        node.args(["render.js", renderer]).current_dir(tools).stdin(input).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The tags and the text of a page. A typed address may become a link.
fn shown(html: &str) -> (Vec<String>, String) {
    let page = Html::parse_fragment(html);
    let tags = page.root_element().descendent_elements().map(|tag| tag.value().name().to_owned());
    let text: String = page.root_element().text().collect();
    (tags.filter(|tag| tag != "a").collect(), plain(&text))
}

/// `text` as a browser lays it out, without what a typographer may do to quotes and dots.
fn plain(text: &str) -> String {
    let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{200b}', "");
    let mut chars: Vec<_> = text.replace('…', ".").chars().collect();
    chars.dedup_by(|one, other| one == other && *one == '.');
    String::from_iter(chars).split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

macro_rules! sites {
    ($($name:ident: $site:expr,)*) => {$(
        #[test]
        #[ignore = "needs the renderers in tests/tools/markdown"]
        fn $name() {
            $site.check();
        }
    )*};
}

sites! {
    astro: Site::of("astro", &["astro"], "src/pages/*.md"),
    astro_with_plugins:
        Site::of("astro with plugins", &["astro", "remark-math", "remark-directive"], "src/pages/*.md"),
    docusaurus: Site {
        around: "body>div#__docusaurus>main>article",
        ..Site::of("docusaurus", &["@docusaurus/core"], "src/pages/*.md")
    },
    marked: Site::of("marked", &["marked"], "*.md"),
    mdsvex: Site::of("mdsvex", &["mdsvex"], "*.md"),
    mdx: Site::of("mdx", &["@next/mdx"], "*.mdx"),
    nuxt_content: Site::of("nuxt content", &["@nuxt/content"], "content/*.md"),
    remark: Site::of("remark", &["remark-html"], "*.md"),
    vitepress: Site::of("vitepress", &["vitepress"], "*.md"),
    yaml: Site {
        places: &[("text: «»\n", "p"), ("text: '«»'\n", "p"), ("{ text: «» }\n", "p"), ("text: >-\n  «»\n", "p")],
        page: Some(("src/pages/*.astro", "---\nimport data from '../*.yaml';\n---\n<p>{data.text}</p>")),
        ..Site::of("yaml 1.1", &["astro"], "src/*.yaml")
    },
}
