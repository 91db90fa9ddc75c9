//! The README's first command does what the README says.

mod common;

use std::process::Command;

use common::{BINARY, CHECKOUT, DONE, Run};

/// The README's first code block in `language`.
fn block(language: &str) -> &'static str {
    let (_, rest) = include_str!("../README.md").split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

fn changed_lines(diff: &str) -> Vec<&str> {
    diff.lines().filter(|line| line.starts_with(['+', '-'])).collect()
}

#[test]
fn the_first_command_prints_the_diff_below_it() {
    // `cargo test` has built the binary that `cargo run` would.
    let arguments = block("sh").strip_prefix("cargo run -- ").unwrap().split_whitespace();
    let output = Command::new(BINARY).args(arguments).current_dir(CHECKOUT).output().unwrap();
    let run = Run::from(output).exits(DONE);
    assert_eq!(changed_lines(&run.stdout), changed_lines(block("diff")));
}
