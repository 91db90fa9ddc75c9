//! `cargo bench`: whole runs of `copyback apply` beside `rg -lF`, and their growth with the input.
//!
//! Commands that are compared take turns, with a warm page cache; each figure is a median. Every
//! run of copyback must apply all its edits. `cargo bench -- NAME` runs one part: `tree`, `batch`,
//! `common`, `file`, `rename`, `editor` or `confirm`.

mod confirm;
mod editor;
mod rename;
mod site;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use site::{Edits, Site};
use tempfile::NamedTempFile;
use wait4::Wait4;

const WARM_UP_RUNS: usize = 2;
const RUNS: usize = 15;

fn main() {
    if Command::new("rg").arg("--version").output().is_err() {
        eprintln!("the benchmark compares with ripgrep: put `rg` on the PATH");
        std::process::exit(2);
    }
    let chosen = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let parts: [(&str, fn()); 7] = [
        ("tree", tree),
        ("batch", batch),
        ("common", common),
        ("file", file),
        ("rename", rename::run),
        ("editor", editor::run),
        ("confirm", confirm::run),
    ];
    println!("Medians of {RUNS} runs of the whole process.");
    for (name, part) in parts {
        if chosen.as_ref().is_none_or(|chosen| chosen == name) {
            part();
        }
    }
}

fn tree() {
    println!("\nOne edit on a page that is known");
    let costs = [200, 2_000, 20_000].map(|files| {
        let site = Site::of_files(files);
        beside_rg(&format!("{files} files"), &site, &site.edit(1))
    });
    growth("the tree", costs[1], costs[2]);

    println!("\nThe same with no page given, so that every file is read");
    println!("(target: 1.4 times rg at 200 files, 1.2 times at more, and at most 50 MB)");
    let costs = [200, 2_000, 20_000].map(|files| {
        let site = Site::of_files(files);
        beside_rg(&format!("{files} files"), &site, &site.edit(1).on_no_page())
    });
    growth("the tree", costs[1], costs[2]);
}

fn batch() {
    println!("\nMany ops on one page, in 2,000 files (target: 100 at most 2 times one)");
    let site = Site::of_files(2_000);
    let (one, hundred) = (site.edit(1), site.edit(100));
    let [one, hundred] = measure([Job::apply(&site, &one), Job::apply(&site, &hundred)]);
    println!("  1 op           {one}");
    println!("  100 ops        {hundred}   {:.2} times one op", hundred.ms / one.ms);

    println!("\nMany ops in one file of 1,000 texts");
    let site = Site::of_one_section(1_000);
    let [usual, tenfold] = [100, 1_000].map(|ops| site.edit_paragraphs(ops, 1_000));
    let [usual, tenfold] = measure([Job::apply(&site, &usual), Job::apply(&site, &tenfold)]);
    println!("  100 ops        {usual}\n  1000 ops       {tenfold}");
    growth("the batch", usual, tenfold);
}

fn common() {
    println!("\nOne edit of a text that is in every file");
    let site = Site::of_files(2_000);
    beside_rg("2000 files", &site, &site.edit_common());
}

fn file() {
    println!("\nOne edit in one long file");
    let sites = [1_000, 10_000].map(|texts| (Site::of_one_section(texts), texts));
    let edits = sites.each_ref().map(|(site, texts)| site.edit_paragraphs(1, *texts));
    let costs = measure([0, 1].map(|index| Job::apply(&sites[index].0, &edits[index])));
    for (edits, cost) in edits.iter().zip(costs) {
        println!("  {:<14} {cost}", format!("{} kB", edits.sources[0].1.len() / 1_000));
    }
    growth("the file", costs[0], costs[1]);
}

/// Prints and gives the cost of `edits`. A dry run shows how much of it is the write.
fn beside_rg(name: &str, site: &Site, edits: &Edits) -> Cost {
    let mut dry = Job::apply(site, edits);
    dry.command.arg("--dry-run");
    dry.writes = false;
    let [apply, dry, rg] = measure([Job::apply(site, edits), dry, Job::rg(site, edits)]);
    let (ratio, dry_ratio) = (apply.ms / rg.ms, dry.ms / rg.ms);
    println!(
        "  {name:<14} {apply}   {ratio:.2} times rg ({:.1} ms); dry run {dry_ratio:.2}",
        rg.ms
    );
    apply
}

fn growth(what: &str, usual: Cost, tenfold: Cost) {
    let (time, memory) = (tenfold.ms / usual.ms, tenfold.megabytes / usual.megabytes);
    println!("  ten times {what}: {time:.1} times the time, {memory:.1} times the memory");
}

#[derive(Clone, Copy)]
struct Cost {
    ms: f64,
    /// Peak resident memory.
    megabytes: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:>8.1} ms {:>6.1} MB", self.ms, self.megabytes)
    }
}

/// A command to time, on source that is put back after each run.
struct Job<'a> {
    command: Command,
    edits: &'a Edits,
    /// Whether each run must change all of their sources.
    writes: bool,
    /// What `apply` is given.
    _event: Option<NamedTempFile>,
}

impl<'a> Job<'a> {
    fn apply(site: &Site, edits: &'a Edits) -> Self {
        let mut event = NamedTempFile::new().unwrap();
        event.write_all(edits.event.to_string().as_bytes()).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_copyback"));
        command.arg("apply").arg(event.path()).current_dir(site.root());
        Self { command, edits, writes: true, _event: Some(event) }
    }

    fn rg(site: &Site, edits: &'a Edits) -> Self {
        let mut command = Command::new("rg");
        command.args(["--no-config", "-lF", &edits.word, "."]).current_dir(site.root());
        Self { command, edits, writes: false, _event: None }
    }

    fn run(&mut self) -> Cost {
        // Into a file: rg stops at the first match when its output is thrown away.
        let output = NamedTempFile::new().unwrap();
        self.command.stdin(Stdio::null()).stdout(output.reopen().unwrap());
        let start = Instant::now();
        let ended = self.command.spawn().unwrap().wait4().unwrap();
        let ms = start.elapsed().as_secs_f64() * 1e3;
        assert!(
            ended.status.success(),
            "{:?}: {}",
            self.command,
            fs::read_to_string(output).unwrap()
        );
        let writes = self.writes;
        for (path, before) in &self.edits.sources {
            assert_eq!(fs::read_to_string(path).unwrap() != *before, writes, "{}", path.display());
            if writes {
                fs::write(path, before).unwrap();
            }
        }
        Cost { ms, megabytes: ended.rusage.maxrss as f64 / 1e6 }
    }
}

fn measure<const N: usize>(mut jobs: [Job; N]) -> [Cost; N] {
    let rounds = (0..WARM_UP_RUNS + RUNS).map(|_| jobs.each_mut().map(Job::run));
    let rounds = rounds.collect::<Vec<_>>().split_off(WARM_UP_RUNS);
    std::array::from_fn(|job| {
        let median = |figure: fn(Cost) -> f64| {
            let mut figures: Vec<f64> = rounds.iter().map(|round| figure(round[job])).collect();
            figures.sort_by(f64::total_cmp);
            figures[RUNS / 2]
        };
        Cost { ms: median(|cost| cost.ms), megabytes: median(|cost| cost.megabytes) }
    })
}
