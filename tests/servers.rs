//! Checks by a language server.

#![cfg(unix)]

mod common;

use common::{DONE, Project, REFUSED, event, is_alive, node_module, wait_until};
use serde_json::{Value, json};

const APP: &str = "import text from './text.json';
export const tab = 'Home';
export default () => <main><h1>Tea</h1><p>{tab}</p><h2>{text.hours}</h2></main>;
";

/// A TypeScript project in a folder whose name needs escaping in a URI.
fn typed() -> Project {
    let options = json!({ "compilerOptions": {
        "jsx": "preserve", "module": "esnext", "moduleResolution": "bundler",
        "resolveJsonModule": true, "lib": ["es5"], "types": [],
    } });
    // The shell counts the server's starts, and finds it in the project's own packages.
    let server = "['sh', '-c', 'echo >> starts.out; exec typescript-language-server --stdio']";
    let project = Project::new(&[
        ("tsconfig.json", &options.to_string()),
        ("copyback.toml", &format!("[[check]]\nid = 'types'\nserver = {server}")),
        (".gitignore", "node_modules\n*.out\n"),
        ("src (é)/App.tsx", APP),
        ("src (é)/text.json", r#"{ "hours": "Hours" }"#),
        // The engine sees no use of the text here, and the compiler does.
        (
            "src (é)/tabs.ts",
            "import type { Tab } from './types';\nexport const first: Tab = 'Home';\n",
        ),
        ("src (é)/types.ts", "export type Tab = typeof import('./App')['tab'];\n"),
    ]);
    std::os::unix::fs::symlink(node_module(""), project.path("node_modules")).unwrap();
    project
}

fn three_edits() -> Value {
    event(&[
        ("body>div#root>main>h1", "Tea", "Chai"),
        ("body>div#root>main>p", "Home", "Start"),
        ("body>div#root>main>h2", "Hours", "Times"),
    ])
}

#[test]
#[ignore = "needs typescript-language-server"]
fn verify_reports_a_type_error() {
    let project = typed();
    project.run(&["verify"]).exits(DONE);
    project.edit("src (é)/App.tsx", "Home", "Start");
    project.run(&["verify"]).exits(REFUSED).says("1 error").says("src (é)/tabs.ts:2: Type");
}

#[test]
#[ignore = "needs typescript-language-server"]
fn an_entry_that_breaks_a_type_in_another_file_is_taken_back_alone() {
    let project = typed();
    let result = project.apply(&three_edits(), &["--check"]).exits(REFUSED).json();
    assert_eq!(result["appliedEntryIds"], json!(["e1", "e3"]));
    assert_eq!(result["failed"][0]["code"], "check_failed");
    assert_eq!(
        result["failed"][0]["candidates"],
        json!([{ "file": "src (é)/tabs.ts", "line": 2 }])
    );
    assert_eq!(project.read("src (é)/App.tsx"), APP.replace("Tea", "Chai"));
    assert_eq!(project.read("starts.out"), "\n");
    project.run(&["status"]).exits(DONE);
}

#[test]
#[ignore = "needs typescript-language-server"]
fn an_error_that_was_there_before_blames_nobody() {
    let project = typed();
    // This error's message quotes the text that is edited.
    project.edit("src (é)/tabs.ts", "'Home'", "'Wrong'");
    project.apply(&three_edits(), &["--check"]).exits(DONE).says("as it did before");
    assert!(project.read("src (é)/App.tsx").contains("Start"));
}

#[test]
#[ignore = "needs typescript-language-server"]
fn a_warm_server_sees_a_changed_catalog() {
    let project = typed();
    let edit = |search, replace| json!({ "edits": [{ "file": "src (é)/text.json", "search": search, "replace": replace }] });
    project.write("1.out", edit(r#""hours": "Hours""#, r#""times": "Times""#).to_string());
    project.write("2.out", edit("Hours", "Times").to_string());
    let fallback =
        "if grep -q \"Property 'hours' does not exist\"; then cat 2.out; else cat 1.out; fi";
    let event = event(&[("body>nav", "Elsewhere", "Times")]);
    project.apply(&event, &["--check", "--fallback", fallback]).exits(DONE);
    assert_eq!(project.read("src (é)/text.json"), r#"{ "hours": "Times" }"#);
    assert_eq!(project.read("starts.out"), "\n");
}

/// A project that declares one of the servers in `tests/servers`, and has their packages.
fn served(server: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    let config =
        format!("[[check]]\nid = 'a'\nsources = ['src']\nserver = ['{server}', '--stdio']");
    project.write("copyback.toml", config);
    let packages = std::path::Path::new(common::CHECKOUT).join("tests/servers/node_modules");
    assert!(packages.exists(), "run `npm ci --prefix tests/servers`");
    std::os::unix::fs::symlink(packages, project.path("node_modules")).unwrap();
    project
}

#[test]
#[ignore = "needs ESLint's server from tests/servers"]
fn eslint_judges_an_edit_or_says_why_it_cannot() {
    let app = "export default () => <main><h1>Tea</h1><p>Fresh</p></main>;\n";
    let project = served("vscode-eslint-language-server", &[("src/App.jsx", app)]);
    project.run(&["verify"]).exits(REFUSED).says("cannot use this server");
    let rule = "{ selector: 'JSXText[value=/Cheap/]', message: 'Not our voice' }";
    let config = format!(
        "export default [{{ files: ['**/*.jsx'], rules: {{ 'no-restricted-syntax': ['error', {rule}] }},
          languageOptions: {{ parserOptions: {{ ecmaFeatures: {{ jsx: true }} }} }} }}];"
    );
    project.write("eslint.config.mjs", config);
    project.run(&["verify"]).exits(DONE);
    let edits =
        [("body>div#root>main>h1", "Tea", "Cheap tea"), ("body>div#root>main>p", "Fresh", "Warm")];
    project.apply(&event(&edits), &["--check"]).exits(REFUSED).says("Not our voice");
    assert_eq!(project.read("src/App.jsx"), app.replace("Fresh", "Warm"));
}

#[test]
#[ignore = "needs Vue's server from tests/servers"]
fn vues_server_is_refused_with_what_to_use_instead() {
    let project =
        served("vue-language-server", &[("src/App.vue", "<template><p>Tea</p></template>")]);
    project.run(&["verify"]).exits(REFUSED).says("vue-tsc");
}

#[test]
#[ignore = "needs Node"]
fn diagnostics_are_pulled_or_awaited() {
    for delivery in ["pull", "push"] {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/scripted-server.js");
        let config = format!(
            "[[check]]\nid = 'a'\nextensions = ['html']\nserver = ['node', '{script}', '{delivery}']"
        );
        let page = "<body>\n<h1>Tea</h1>\n<p>Fresh</p>\n<h2>Bad before</h2>\n</body>\n";
        let project = Project::new(&[("copyback.toml", &config), ("index.html", page)]);
        let event = event(&[("body>h1", "Tea", "Bad tea"), ("body>p", "Fresh", "Warm")]);
        project.apply(&event, &["--check"]).exits(REFUSED).says("index.html:2: <h1>Bad tea");
        assert_eq!(project.read("index.html"), page.replace("Fresh", "Warm"));
    }
}

#[test]
fn a_server_that_does_not_answer_has_not_passed() {
    for (script, why) in [
        ("echo no licence >&2", "no licence"),
        ("echo Hello; sleep 600", "does not speak LSP"),
        ("sleep 600 & echo $! > pid; wait", "timed out"),
    ] {
        let config = format!(
            "[[check]]\nid = 'a'\ntimeout = 2\nsources = ['a.js']\nserver = ['sh', '-c', '{script}']"
        );
        let project = Project::new(&[("copyback.toml", &config), ("a.js", "")]);
        project.run(&["verify"]).exits(REFUSED).says("failed").says(why);
        if project.path("pid").exists() {
            wait_until(|| !is_alive(&project.read("pid")));
        }
    }
}
