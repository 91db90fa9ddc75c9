//! `copyback init`

use crate::common::{DONE, Project};
use crate::shop;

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
