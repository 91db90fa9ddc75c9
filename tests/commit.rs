//! `copyback commit`, with the real git.

mod common;

use std::process::Command;

use common::{DONE, FAULT, Project, REFUSED, Run, event};

const PAGE: &str = "<body>\n<h1>Tea</h1>\n<p>Go</p>\n<h2>Hours</h2>\n<p>Nine</p>\n</body>\n";

/// Neither git nor copyback sees the settings of whoever runs the tests.
fn apart(command: &mut Command) -> Run {
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").output().unwrap().into()
}

#[track_caller]
fn git(project: &Project, args: &[&str]) -> String {
    apart(Command::new("git").args(args).current_dir(project.root())).exits(0).stdout
}

fn commit(project: &Project, args: &[&str]) -> Run {
    apart(&mut project.command(&[&["commit"], args].concat()))
}

#[track_caller]
fn edit(project: &Project, old: &str, new: &str) {
    project.run(&["edit", old, new]).exits(DONE);
}

fn repository(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    git(&project, &["init", "--quiet", "--initial-branch=main"]);
    git(&project, &["config", "user.name", "Tester"]);
    git(&project, &["config", "user.email", "tester@example.com"]);
    git(&project, &["add", "."]);
    git(&project, &["commit", "--quiet", "--message=Start"]);
    project
}

fn page() -> Project {
    repository(&[("index.html", PAGE)])
}

/// `index.html` in the last commit.
fn committed(project: &Project) -> String {
    git(project, &["show", "HEAD:index.html"])
}

#[test]
#[ignore = "needs git"]
fn staged_and_unstaged_work_in_the_same_file_stays_as_it_was() {
    let project = repository(&[("index.html", PAGE), ("notes.txt", "old")]);
    project.edit("index.html", "Go", "Staged");
    project.write("notes.txt", "staged");
    git(&project, &["add", "."]);
    edit(&project, "Tea", "Chai");
    edit(&project, "Hours", "Times");
    project.edit("index.html", "<h2>", "<h2>Unstaged</h2>\n<h2>");
    let files = [project.read("index.html"), project.read("notes.txt")];

    commit(&project, &[]).exits(DONE).says("on main");

    let edited = PAGE.replace("Tea", "Chai").replace("Hours", "Times");
    assert_eq!(committed(&project), edited);
    assert_eq!(git(&project, &["show", ":index.html"]), edited.replace("Go", "Staged"));
    assert_eq!(git(&project, &["status", "--short"]), "MM index.html\nM  notes.txt\n");
    assert_eq!([project.read("index.html"), project.read("notes.txt")], files);
    let message = "Tester: Edit 2 texts\n\nindex.html:\n  \"Tea\" → \"Chai\"\n\n\
                   index.html:\n  \"Hours\" → \"Times\"\n\n";
    assert_eq!(git(&project, &["log", "-1", "--format=%an: %B"]), message);
    commit(&project, &[]).exits(REFUSED).says("nothing");
}

#[test]
#[ignore = "needs git"]
fn only_what_is_new_since_the_last_commit_is_listed() {
    let project = page();
    edit(&project, "Tea", "Chai");
    git(&project, &["commit", "--quiet", "--all", "--message=By hand"]);
    edit(&project, "Go", "Stop");
    project.run(&["undo"]).exits(DONE);
    edit(&project, "Hours", "Times");
    git(&project, &["add", "."]);
    let dry = commit(&project, &["--dry-run"]).exits(DONE);
    assert!(dry.stdout.starts_with("Change \"Hours\" to \"Times\"\n"), "{dry:?}");
    commit(&project, &[]).exits(DONE);
    assert_eq!(git(&project, &["status", "--short"]), "");

    project.run(&["undo", "1"]).exits(DONE);
    commit(&project, &[]).exits(DONE).says("Change \"Chai\" to \"Tea\"");
    assert_eq!(committed(&project), PAGE.replace("Hours", "Times"));
}

#[test]
#[ignore = "needs git"]
fn edits_on_top_of_each_other_and_swaps_are_committed_whole() {
    let project = repository(&[("index.html", "<h1>Tea</h1>\n<p>Yes</p>\n<p>No</p>\n")]);
    edit(&project, "Tea", "Chai");
    edit(&project, "Chai", "Mate");
    let swap = event(&[("body>p", "Yes", "No"), ("body>p:nth-of-type(2)", "No", "Yes")]);
    project.apply(&swap, &[]).exits(DONE);
    commit(&project, &[]).exits(DONE);
    assert_eq!(committed(&project), "<h1>Mate</h1>\n<p>No</p>\n<p>Yes</p>\n");
}

#[test]
#[ignore = "needs git"]
fn an_edit_that_rests_on_uncommitted_work_is_left_whole() {
    let (files, both) = Project::with_two_file_entry();
    let project = repository(&[
        ("src/App.jsx", &files.read("src/App.jsx").replace("</main>", "<b>Go</b></main>")),
        ("src/data/text.js", &files.read("src/data/text.js")),
    ]);
    project.edit("src/data/text.js", ";", "; // Mine");
    project.write("new.html", "<h1>Draft</h1>");
    project.apply(&both, &[]).exits(DONE);
    edit(&project, "Draft", "Final");
    edit(&project, "Go", "Stop");
    commit(&project, &[])
        .exits(REFUSED)
        .says("edit 1.1 is left out: its lines hold other changes")
        .says("edit 2.1 is left out: new.html is in no commit yet");
    let app = git(&project, &["show", "HEAD:src/App.jsx"]);
    assert!(app.contains("Tea") && app.contains("Stop"), "{app}");
}

#[test]
#[ignore = "needs git"]
fn a_root_inside_the_repository_with_converted_line_ends() {
    let (path, crlf) = ("site/[id]/index.html", PAGE.replace('\n', "\r\n"));
    let project = repository(&[(".gitattributes", "* text\n"), (path, &crlf)]);
    project.run(&["edit", "Tea", "Chai", "--root", "site"]).exits(DONE);
    commit(&project, &["--root", "site", "--branch", "words"]).exits(DONE).says("on words");
    assert_eq!(git(&project, &["show", &format!("words:{path}")]), PAGE.replace("Tea", "Chai"));
    assert_eq!(git(&project, &["show", &format!("main:{path}")]), PAGE);
    assert_eq!(git(&project, &["status", "--short"]), "");
}

#[test]
#[cfg(unix)]
#[ignore = "needs git"]
fn a_hook_that_refuses_leaves_no_commit_and_no_branch() {
    use std::os::unix::fs::PermissionsExt;

    let project = page();
    project.write(".git/hooks/pre-commit", "#!/bin/sh\ngit diff --cached --name-only\nexit 1\n");
    let mode = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(project.path(".git/hooks/pre-commit"), mode).unwrap();
    edit(&project, "Tea", "Chai");
    commit(&project, &["--branch", "words"]).exits(FAULT).says("git commit failed: index.html");
    assert_eq!(git(&project, &["branch"]), "* main\n");
    assert_eq!(git(&project, &["status", "--short"]), " M index.html\n");
}

#[test]
#[ignore = "needs git"]
fn what_stands_in_the_way_is_named() {
    commit(&Project::new(&[]), &[]).exits(FAULT).says("not a git repository");
    let project = page();
    edit(&project, "Tea", "Chai");
    commit(&project, &["--branch=--force"]).exits(FAULT).says("cannot be the name");
    git(&project, &["branch", "taken"]);
    commit(&project, &["--branch", "taken"]).exits(FAULT).says("already exists");
    project.write(".git/MERGE_HEAD", git(&project, &["rev-parse", "HEAD"]));
    commit(&project, &[]).exits(FAULT).says("middle of a merge");
    assert_eq!(committed(&project), PAGE);
}
