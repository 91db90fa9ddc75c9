//! The three ways to start, and what is said when none fits.

use std::net::TcpListener;

use crate::client::Editor;
use crate::common::{FAULT, Project, is_alive, wait_until};
use crate::proxy::{Site, page};

#[test]
fn a_project_that_needs_a_server_is_told_what_to_type() {
    let vite = [("index.html", ""), ("package.json", r#"{ "scripts": { "dev": "vite" } }"#)];
    Project::new(&vite).run(&["dev"]).exits(FAULT).says("copyback dev -- npm run dev");
    Project::new(&[]).run(&["dev"]).exits(FAULT).says("no index.html").says("copyback dev PORT");
    Project::new(&[]).run(&["dev", "https://localhost:1"]).exits(FAULT).says("plain HTTP");
}

#[test]
fn a_port_that_is_taken_is_a_fault() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let project = Project::new(&[("index.html", "")]);
    project.run(&["dev", "--port", &port]).exits(FAULT).says("cannot listen");
}

#[test]
fn the_example_needs_nothing_but_copyback() {
    let project = Project::example();
    let page = Editor::start(&project, &["--root", "shop"]).get("/");
    assert!(page.body.contains("/boot.js") && page.body.contains("<h1>"));
}

#[test]
#[cfg(unix)]
#[ignore = "needs ps"]
fn a_command_gives_its_address_and_ends_with_its_children_when_the_editor_does() {
    let (site, project) = (Site::answering(page("Tea")), Project::new(&[]));
    let script = format!("sleep 600 & echo $! > pid; echo 'Local: {}/docs/'; wait", site.url());
    let editor = Editor::start(&project, &["--", "sh", "-c", &script]);
    assert!(editor.address.ends_with("/docs/"), "{}", editor.address);
    assert_eq!(editor.get("/docs/").body, "Tea");
    assert!(is_alive(&project.read("pid")));
    drop(editor);
    wait_until(|| !is_alive(&project.read("pid")));
}

#[test]
#[cfg(unix)]
fn a_command_that_fails_is_shown_and_ends_the_editor() {
    let project = Project::new(&[]);
    let run = |words: &[&str]| project.run(&[&["dev", "--port", "0", "--"], words].concat());
    run(&["sh", "-c", "echo $((6 * 7))nd try; exit 3"])
        .exits(FAULT)
        .says("42nd try")
        .says("has ended");
    run(&["no-such-program"]).exits(FAULT).says("cannot start `no-such-program`");
}
