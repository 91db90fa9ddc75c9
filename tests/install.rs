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

#[test]
#[ignore = "builds copyback twice more, and needs a git checkout"]
fn from_the_crate_and_from_a_git_url() {
    // A folder of its own, since the running `cargo test` holds the usual one.
    let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/install");
    let cargo = |args: &[&str]| {
        run(CHECKOUT, env!("CARGO"), &[args, &["--locked", "--target-dir", target]].concat())
            .exits(DONE)
    };
    let install = |source: &[&str]| {
        let home = Project::new(&[]);
        cargo(&[&["install", "--debug", "--root", home.root().to_str().unwrap()], source].concat());
        assert_works(&home.path("bin/copyback"));
    };

    cargo(&["package", "--allow-dirty", "--no-verify"]);
    let unpacked = Project::new(&[]);
    run(unpacked.root(), "tar", &["-xzf", &format!("{target}/package/copyback-{VERSION}.crate")])
        .exits(DONE);
    install(&["--path", unpacked.path(&format!("copyback-{VERSION}")).to_str().unwrap()]);
    install(&["--git", &format!("file://{CHECKOUT}"), "copyback"]);
}
