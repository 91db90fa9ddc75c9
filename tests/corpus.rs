//! The project's own cases. `cargo run -- corpus run --only TEXT` runs some of them.

mod common;

use std::process::Command;

use common::{BINARY, Run};

#[track_caller]
fn assert_right(folder: &str) {
    let mut command = Command::new(BINARY);
    command.args(["corpus", "run", folder]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let run = Run::from(command.output().unwrap());
    assert!(run.status == Some(0), "\n{}{}", run.stdout, run.stderr);
}

#[test]
fn every_case_is_right() {
    assert_right("corpus");
}

#[test]
fn every_example_on_a_rules_page_is_right() {
    assert_right("rules");
}
