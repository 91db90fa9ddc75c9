//! Real clicks and keys. The steps and their assertions are in `tests/sites/`.

use std::process::Command;

use crate::common::{BINARY, CHECKOUT};

fn run(script: &str) {
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec", &format!("{CHECKOUT}/tests/sites/{script}")]);
    let output = node.env("COPYBACK", BINARY).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{stdout}{stderr}");
}

#[test]
#[ignore = "needs Chromium, Node and the packages of tests/sites"]
fn the_overlay_does_what_the_manual_says() {
    run("overlay.test.js");
}

#[test]
#[ignore = "needs Chromium, Node, Flask and the packages of tests/sites"]
fn each_framework_is_edited_behind_its_own_dev_server() {
    run("frameworks.test.js");
}
