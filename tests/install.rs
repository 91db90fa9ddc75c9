//! Each way to install gives a command that works outside the checkout.

#![cfg(unix)]

mod common;

use std::path::Path;
use std::process::Command;

use common::{BINARY, CHECKOUT, DONE, FAULT, Project, REFUSED, Run, event};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn run(folder: impl AsRef<Path>, program: impl AsRef<Path>, args: &[&str]) -> Run {
    Command::new(program.as_ref()).args(args).current_dir(folder).output().unwrap().into()
}

#[track_caller]
fn assert_works(command: &Path) {
    let site = Project::new(&[("my site/index.html", "<h1>Tea</h1>")]);
    site.write("applies.json", event(&[("body>h1", "Tea", "Chai")]).to_string());
    site.write("fails.json", event(&[("body>h2", "Milk", "Cream")]).to_string());
    run(site.root(), command, &["apply", "applies.json", "--root", "my site"]).exits(DONE);
    assert_eq!(site.read("my site/index.html"), "<h1>Chai</h1>");
    run(site.root(), command, &["apply", "fails.json", "--root", "my site"]).exits(REFUSED);
    run(site.root(), command, &["rules", "22"]).exits(DONE).says("data-impeccable");
    run(site.root(), command, &["--version"]).exits(DONE).says(VERSION);
}

#[test]
#[ignore = "needs npm"]
fn from_npm_packages() {
    let user = Project::new(&[("package.json", "{}")]);
    let platform = run(CHECKOUT, "node", &["-p", "process.platform + '-' + process.arch"]).stdout;
    let binary = format!("{}={BINARY}", platform.trim());
    let packed =
        run(user.root(), "node", &[&format!("{CHECKOUT}/npm/pack.mjs"), "packed", &binary]);
    let packed = packed.exits(DONE).stdout;
    let [platform, launcher] = packed.lines().collect::<Vec<_>>()[..] else { panic!("{packed}") };
    // Offline and with an empty cache, nothing but these files can be installed.
    let install = |tarball: &str| {
        let options = ["--offline", "--cache=cache", "--no-audit", "--no-fund"];
        run(user.root(), "npm", &[&["install", &format!("./{tarball}")], &options[..]].concat())
            .exits(DONE)
    };
    let command = user.path("node_modules/.bin/copyback");

    install(launcher);
    run(user.root(), &command, &["--version"]).exits(FAULT).says("is not installed");
    install(platform);
    assert_works(&command);
    run(user.root(), "npx", &["--offline", "copyback", "--version"]).exits(DONE).says(VERSION);
}

/// `.ci/package` builds from the packed crate.
#[test]
#[ignore = "builds copyback once more, and needs a git checkout"]
fn from_a_git_url() {
    // A folder of its own, so that the binary under test is not replaced.
    let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/install");
    let (home, url) = (Project::new(&[]), format!("file://{CHECKOUT}"));
    let folders = ["--target-dir", target, "--root", home.root().to_str().unwrap()];
    let install = ["install", "--locked", "--debug", "--git", &url, "copyback"];
    run(CHECKOUT, env!("CARGO"), &[&install[..], &folders].concat()).exits(DONE);
    assert_works(&home.path("bin/copyback"));
}
