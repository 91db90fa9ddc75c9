//! Input that is too deep, too large or endless gets an answer, never an abort or a hang.

mod common;

use common::{DONE, FAULT, Project, REFUSED, entry, event, event_of, op};
use serde_json::{Value, json};

const PAGE: &str = "<body><h1>Fresh tea</h1></body>";
const SHOWS_DATA: &str = "export default () => <h1>{data.title}</h1>;";

fn retitle() -> Value {
    event(&[("body>h1", "Fresh tea", "Fresh chai")])
}

/// Asserts that the entry is refused with `code`, for a reason that holds all of `words`.
#[track_caller]
fn assert_refused(project: &Project, event: &Value, code: &str, words: &[&str]) {
    let before = project.files();
    let result = project.apply(event, &[]).exits(REFUSED).json();
    let failure = &result["failed"][0];
    assert_eq!(failure["code"], code, "{failure}");
    let reason = failure["reason"].as_str().unwrap();
    assert!(words.iter().all(|word| reason.contains(word)), "{reason}");
    assert!(project.files() == before, "a refusal changed a file");
}

#[track_caller]
fn assert_retitles(project: &Project, path: &str) {
    let expected = project.read(path).replace("Fresh tea", "Fresh chai");
    project.apply(&retitle(), &[]).exits(DONE);
    assert!(project.read(path) == expected, "{path} was not changed as expected");
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

#[test]
fn markup_that_is_too_deep_is_refused_in_every_language() {
    let markup = nested("<div>", "<h1>Fresh tea</h1>", "</div>", 20_000);
    for (path, before, after) in [
        ("index.html", "<body>", "</body>"),
        ("App.jsx", "export default () => ", ";"),
        ("App.vue", "<template>", "</template>"),
        ("App.svelte", "", ""),
        ("App.astro", "", ""),
        ("page.html.heex", "", ""),
        ("page.ex", "def render(assigns), do: ~H\"", "\""),
        ("index.md", "", ""),
        ("index.mdx", "", ""),
    ] {
        let project = Project::new(&[(path, &[before, &markup, after].concat())]);
        assert_refused(&project, &retitle(), "limit", &[path, "the limit of"]);
    }
}

#[test]
fn blocks_and_code_that_are_too_deep_are_refused() {
    let heading = "<h1>Fresh tea</h1>";
    for (path, text) in [
        ("App.svelte", nested("{#if a}", heading, "{/if}", 20_000)),
        ("App.astro", nested("{a && <p>", heading, "</p>}", 20_000)),
        ("page.html.eex", nested("<%= if @a do %>", heading, "<% end %>", 20_000)),
        ("index.md", nested("> ", "# Fresh tea", "", 20_000)),
        ("a.js", format!("export default {};", nested("[", "'Fresh tea'", "]", 20_000))),
        ("a.js", format!("export default 'Fresh tea'{};", " + a".repeat(20_000))),
        ("a.js", nested("if (a) {", "show('Fresh tea');", "}", 20_000)),
    ] {
        let project = Project::new(&[(path, &text)]);
        assert_refused(&project, &retitle(), "limit", &[path, "the limit of"]);
    }
}

#[test]
fn markup_as_deep_as_a_browser_allows_is_edited() {
    let page = format!("<body>{}</body>", nested("<div>", "<h1>Fresh tea</h1>", "</div>", 500));
    let project = Project::new(&[("index.html", &page)]);
    let path = format!("body>{}h1", "div>".repeat(500));
    project.apply(&event(&[(&path, "Fresh tea", "Fresh chai")]), &[]).exits(DONE);
    assert_eq!(project.read("index.html"), page.replace("tea", "chai"));
}

#[test]
fn data_that_is_too_deep_is_refused() {
    for (path, text) in [
        ("data.yaml", format!("title: Fresh tea\nmore:\n{}", nested("- ", "a", "", 5_000))),
        ("data.yaml", format!("title: Fresh tea\nmore: {}", nested("[", "", "]", 5_000))),
        ("data.json", format!(r#"{{"title":"Fresh tea","more":{}}}"#, nested("[", "", "]", 5_000))),
    ] {
        let app = format!("import data from './{path}';\n{SHOWS_DATA}");
        let project = Project::new(&[("App.jsx", &app), (path, &text)]);
        assert_refused(&project, &retitle(), "limit", &[path, "deeper than the limit"]);
    }
}

#[test]
fn a_huge_line_is_refused_only_if_it_holds_the_text() {
    let filler = "0,".repeat(4 << 20);
    let app = format!("import data from './data.js';\n{SHOWS_DATA}");
    let data = format!("export default {{ more: [{filler}], title: 'Fresh tea' }};");
    let project = Project::new(&[("App.jsx", &app), ("data.js", &data)]);
    assert_refused(&project, &retitle(), "limit", &["data.js", "larger than the limit"]);

    let project = Project::new(&[("index.html", PAGE), ("data.js", &format!("[{filler}]"))]);
    assert_retitles(&project, "index.html");
}

#[test]
fn a_page_with_too_many_tags_is_refused() {
    let project = Project::new(&[("index.html", &(PAGE.to_owned() + &"<p>a</p>".repeat(210_000)))]);
    assert_refused(&project, &retitle(), "limit", &["index.html", "400000 tags and texts"]);
}

#[test]
fn a_component_that_renders_itself_twice_ends() {
    let app = "export default function Tree() {\n  \
               return <div><Tree /><Tree /><h1>Fresh tea</h1></div>;\n}\n";
    let project = Project::new(&[("Tree.jsx", app)]);
    let path = format!("body>{}h1", "div>".repeat(40));
    project.apply(&event(&[(&path, "Fresh tea", "Fresh chai")]), &[]).exits(DONE);
    assert_eq!(project.read("Tree.jsx"), app.replace("tea", "chai"));
}

#[test]
fn a_component_that_renders_only_itself_ends() {
    let app = "const Twice = () => <><Twice /><Twice /></>;\n\
               export default () => <><Twice /><h1>Fresh tea</h1></>;\n";
    assert_retitles(&Project::new(&[("App.jsx", app)]), "App.jsx");
}

#[test]
fn a_value_that_doubles_without_end_is_not_built() {
    let steps: String = (1..60).map(|n| format!("const a{n} = a{0} + a{0};\n", n - 1)).collect();
    let app = format!("const a0 = 'Fresh tea';\n{steps}export default () => <h1>{{a59}}</h1>;");
    let project = Project::new(&[("App.jsx", &app)]);
    project.apply(&retitle(), &[]).exits(REFUSED);
    assert_eq!(project.read("App.jsx"), app);
}

#[test]
fn increments_inside_increments_are_parsed_once() {
    let unused = nested("a[", "0", "]++", 60);
    let app = format!("const count = (a) => {unused};\nexport default () => <h1>Fresh tea</h1>;");
    assert_retitles(&Project::new(&[("App.jsx", &app)]), "App.jsx");
}

#[test]
fn an_import_cycle_ends() {
    let app = format!("import {{ data }} from './a.js';\n{SHOWS_DATA}");
    let project = Project::new(&[
        ("App.jsx", &app),
        ("a.js", "export * from './b.js';"),
        ("b.js", "export * from './a.js';\nconst unused = 'Fresh tea';"),
    ]);
    assert_refused(&project, &retitle(), "not_found", &["Fresh tea"]);

    project.write("b.js", "export * from './a.js';\nexport const data = { title: 'Fresh tea' };");
    assert_retitles(&project, "b.js");
}

#[test]
fn a_use_behind_a_cycle_of_barrels_is_seen() {
    let app = "import { title } from './a.js';\nexport default () => <h1>{title}</h1>;";
    let link = "import { title } from './a.js';\nexport default () => <a href={'/' + title} />;";
    let project = Project::new(&[
        ("App.jsx", app),
        ("Link.jsx", link),
        ("a.js", "export * from './b.js';"),
        ("b.js", "export * from './a.js';\nexport const title = 'Fresh tea';"),
    ]);
    assert_refused(&project, &retitle(), "coupled", &["address"]);
}

#[test]
#[cfg(unix)]
fn a_link_loop_is_no_obstacle() {
    let app = "import './a.js';\nimport './loop/loop/b.js';\n\
               export default () => <h1>Fresh tea</h1>;";
    let project = Project::new(&[("App.jsx", app)]);
    for (link, target) in [("loop", "."), ("a.js", "b.js"), ("b.js", "a.js")] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_retitles(&project, "App.jsx");
}

#[test]
#[cfg(unix)]
fn a_fifo_is_never_opened() {
    let app = "import './a.js';\nimport '@/a.js';\nimport 'tea/a.js';\n\
               export default () => <h1 title={fetch('/a.json')}>{'Fresh tea'}</h1>;";
    let configs = [".gitignore", "src/.gitignore", "package.json", "src/package.json", "Gemfile"];
    let more = ["tsconfig.json", "jsconfig.json", "vite.config.js", "_config.yml", "hugo.toml"];
    let own = [".env", "requirements.txt", "pyproject.toml", "copyback.toml", "AGENTS.md"];
    for name in [&["a.js", "src/a.js", "a.json"][..], &configs, &more, &own].concat() {
        let project = Project::new(&[("src/App.jsx", app), ("index.html", "<body></body>")]);
        let mkfifo = std::process::Command::new("mkfifo").arg(project.path(name)).status();
        assert!(mkfifo.unwrap().success());
        project.run(&["init"]).exits(DONE);
        project.run(&["status"]).exits(REFUSED);
        std::fs::remove_file(project.path("index.html")).unwrap();
        assert_retitles(&project, "src/App.jsx");
    }
}

#[test]
fn a_file_that_is_not_utf8_is_refused_by_name_if_it_holds_the_text() {
    let page = "<body><h1>Fresh tea</h1><p>Café crème</p></body>";
    let latin1: Vec<u8> = page.chars().map(|char| char as u8).collect();
    let units = || "\u{feff}".encode_utf16().chain(page.encode_utf16());
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [latin1, little, big] {
        let project = Project::new(&[]);
        project.write("index.html", &bytes);
        for event in [retitle(), event(&[("body>p", "Café crème", "Thé")])] {
            assert_refused(&project, &event, "unreadable", &["index.html", "not UTF-8"]);
        }
        assert_eq!(std::fs::read(project.path("index.html")).unwrap(), bytes);
    }
}

#[test]
fn a_file_that_is_not_utf8_is_no_obstacle_otherwise() {
    let project = Project::new(&[("App.jsx", "export default () => <h1>Fresh tea</h1>;")]);
    project.write("old.js", b"const drink = 'caf\xe9';");
    project.write("noise.json", (0..=255).collect::<Vec<u8>>());
    assert_retitles(&project, "App.jsx");
}

#[test]
fn an_op_past_a_limit_is_refused() {
    let project = Project::new(&[("index.html", PAGE)]);
    let long_text = event(&[("body>h1", "Fresh tea", &"tea ".repeat(20_000))]);
    assert_refused(&project, &long_text, "limit", &["65536 bytes"]);
    let long_path = event(&[(&format!("body>{}h1", "div>".repeat(20_000)), "Fresh tea", "Chai")]);
    assert_refused(&project, &long_path, "limit", &["512 steps"]);
}

#[test]
fn an_event_past_a_limit_is_a_fault() {
    let project = Project::new(&[("index.html", PAGE)]);
    let many = event_of(&[entry("e1", &vec![op("body>h1", "Fresh tea", "Chai"); 5_001])]);
    for (input, message) in [
        (many.to_string(), "the number of ops is over the limit of 5000"),
        (" ".repeat(65 << 20), "size in bytes is over the limit"),
        (nested("[", "", "]", 20_000), "recursion limit"),
    ] {
        let result = project.run_with_input(&["apply", "-"], &input).exits(FAULT).says(message);
        assert_eq!(result.json()["files"], json!([]));
    }
    assert_eq!(project.read("index.html"), PAGE);
}
