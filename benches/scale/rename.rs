//! `copyback rename` beside `rg -lF` for the same name.

use std::process::Command;

use super::site::{Edits, NAME, Site};
use super::{Job, measure};

pub fn run() {
    println!("\nA rename over 2,000 files (target: at most 5 times rg)");
    for every in [100, 20, 1] {
        let site = Site::of_files(2_000);
        let edits = site.with_name(every);
        let jobs =
            [rename(&site, &edits, true), rename(&site, &edits, false), Job::rg(&site, &edits)];
        let [write, diff, rg] = measure(jobs);
        let files = format!("in {} files", edits.sources.len());
        let (ratio, diff_ratio) = (write.ms / rg.ms, diff.ms / rg.ms);
        println!(
            "  {files:<14} {write}   {ratio:.2} times rg ({:.1} ms); with --diff {diff_ratio:.2}",
            rg.ms
        );
    }
}

fn rename<'a>(site: &Site, edits: &'a Edits, writes: bool) -> Job<'a> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_copyback"));
    command.args(["rename", NAME, "Bolt"]).args((!writes).then_some("--diff"));
    command.current_dir(site.root()).stderr(std::process::Stdio::null());
    Job { command, edits, writes, _event: None }
}
