//! `copyback init`

use crate::common::{DONE, Project, REFUSED};
use crate::{host, shop};

#[test]
fn it_says_what_it_changed_and_a_second_run_changes_nothing() {
    let project = shop();
    project
        .run(&["init"])
        .exits(DONE)
        .says("created    AGENTS.md")
        .says("its overlay in index.html");
    let files = project.files_with_state();
    let names: Vec<_> = files.keys().map(String::as_str).collect();
    assert_eq!(
        names,
        [".copyback/.gitignore", ".impeccable/live/config.json", "AGENTS.md", "index.html"]
    );

    let again = project.run(&["init"]).exits(DONE);
    assert!(!again.stdout.contains("created") && !again.stdout.contains("updated"), "{again:?}");
    assert_eq!(project.files_with_state(), files);
}

const LAYOUT: &str =
    "export default ({ children }) => (\n<html>\n<body>\n{children}\n</body>\n</html>);";

fn config(project: &Project) -> serde_json::Value {
    project.run(&["init"]).exits(DONE);
    serde_json::from_str(&project.read(".impeccable/live/config.json")).unwrap()
}

#[test]
fn the_layouts_are_found_wherever_they_are() {
    for (layouts, globs) in [
        (&["app/[locale]/layout.tsx"][..], &["app/[[]locale[]]/layout.tsx"][..]),
        (
            &["src/layouts/Base.astro", "src/ui/Post.astro"],
            &["src/layouts/Base.astro", "src/ui/Post.astro"],
        ),
        (&["src/app.html"], &["src/app.html"]),
    ] {
        let project = Project::new(&[("public/old.html", LAYOUT), ("app/layout.tsx", "<></>")]);
        layouts.iter().for_each(|path| project.write(path, LAYOUT));
        assert_eq!(config(&project)["files"], serde_json::json!(globs));
    }
}

#[test]
fn with_no_layout_it_fails_and_says_what_to_do() {
    let project = Project::new(&[("app.vue", "<template><h1>Tea</h1></template>")]);
    project.run(&["init"]).exits(REFUSED).says("</body>").says("copyback dev");
    assert!(!project.path(".impeccable").exists());
}

#[test]
#[ignore = "needs the host from tests/tools"]
fn the_host_finds_a_layout_with_brackets_in_its_path() {
    let path = "app/[locale]/(shop)/layout.tsx";
    let project = Project::new(&[(path, LAYOUT)]);
    assert_eq!(config(&project)["commentSyntax"], "jsx");
    let mut inject = std::process::Command::new(host::program());
    host::tame(&mut inject).args(["live-inject", "--port", "8400"]).current_dir(project.root());
    assert!(inject.output().unwrap().status.success());
    assert!(project.read(path).contains("live.js"));
}

#[test]
fn what_the_user_wrote_stays() {
    let (notes, config) = ("\u{feff}# Notes\r\nBe brief.", "{ \"files\": [\"a.html\"] }");
    let project = Project::new(&[("CLAUDE.md", notes), (".impeccable/live/config.json", config)]);
    project.run(&["init"]).exits(DONE).says("updated    CLAUDE.md");
    let added = project.read("CLAUDE.md").strip_prefix(notes).unwrap().to_owned();
    assert!(added.starts_with("\r\n\r\n") && added.contains("`copyback live-poll`"));
    assert!(!added.replace("\r\n", "").contains('\n'));
    assert_eq!(project.read(".impeccable/live/config.json"), config);
}

#[test]
fn a_link_is_followed_only_within_the_project() {
    let (project, other) = (shop(), Project::new(&[("notes.md", "")]));
    std::os::unix::fs::symlink("AGENTS.md", project.path("CLAUDE.md")).unwrap();
    std::os::unix::fs::symlink(other.path("notes.md"), project.path("GEMINI.md")).unwrap();
    project.run(&["init"]).exits(DONE).says("skipped    GEMINI.md");
    assert_eq!(project.read("AGENTS.md").matches("<!-- copyback -->").count(), 1);
    assert_eq!(other.read("notes.md"), "");
}
