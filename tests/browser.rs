//! The whole way in Chromium: retype in the real overlay, Save, Apply. The steps and their
//! assertions are in `tests/tools/overlay.js`.

use std::process::Command;

fn retype_save_and_apply(framework: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/overlay.js");
    let output = Command::new("node")
        .args([script, env!("CARGO_BIN_EXE_copyback"), framework])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs Chromium, Node and the packages of tests/tools"]
fn react() {
    retype_save_and_apply("react");
}

#[test]
#[ignore = "needs Chromium, Node and the packages of tests/tools"]
fn vue() {
    retype_save_and_apply("vue");
}
