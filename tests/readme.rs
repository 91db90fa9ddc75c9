//! The README's commands do what the README says.

mod common;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use common::{BINARY, CHECKOUT, DONE, Run};

/// The README's code blocks in `language`.
fn blocks(language: &str) -> Vec<&'static str> {
    let blocks = include_str!("../README.md").split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// The README's `nth` use of `cargo run`, with the binary that `cargo test` has built.
fn cargo_run(nth: usize) -> Command {
    let mut lines = blocks("sh").into_iter().filter_map(|line| line.strip_prefix("cargo run -- "));
    let mut command = Command::new(BINARY);
    command.args(lines.nth(nth).unwrap().split_whitespace()).current_dir(CHECKOUT);
    command
}

fn changed_lines(diff: &str) -> Vec<&str> {
    diff.lines().filter(|line| line.starts_with(['+', '-'])).collect()
}

#[test]
fn the_first_command_serves_the_example_with_the_editor() {
    let mut editor = cargo_run(0).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(editor.stdout.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    let address = first.split_whitespace().find(|word| word.starts_with("http://")).unwrap();
    let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let page = client.get(address).header("accept", "text/html").call();
    let page = page.map(|mut page| page.body_mut().read_to_string());
    editor.kill().unwrap();
    editor.wait().unwrap();
    let page = page.unwrap().unwrap();
    assert!(page.contains("Plants that forgive you") && page.contains("/__copyback/"), "{page}");
}

#[test]
fn the_second_prints_the_diff_below_it() {
    let run = Run::from(cargo_run(1).output().unwrap()).exits(DONE);
    assert_eq!(changed_lines(&run.stdout), changed_lines(blocks("diff")[0]));
}
