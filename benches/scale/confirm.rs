//! `edit --confirm` against `flask run --debug`, beside the same change made by hand.

use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

/// Each takes seconds.
const ROUNDS: usize = 5;

pub fn run() {
    println!("\nA text in a Flask view, until the page shows it (target: 1.5 times by hand)");
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write_view(root, "Opening hours");
    let Some(flask) = Flask::start(root) else {
        return println!("  not measured: put `flask` on the PATH");
    };
    flask.await_text("Opening hours");

    let rounds: [_; ROUNDS] = std::array::from_fn(|round| {
        let [typed, edited] = ["Typed", "Edited"].map(|word| format!("{word} {round}"));
        let by_hand = seconds(|| {
            write_view(root, &typed);
            flask.await_text(&typed);
        });
        let alone = seconds(|| flask.confirm(root, "h1", &typed, &edited));
        let among_equals = seconds(|| flask.confirm(root, "p:nth-of-type(17)", "Closed", "Open"));
        [by_hand, alone, among_equals]
    });
    let median = |column: usize| {
        let mut figures = rounds.map(|round| round[column]);
        figures.sort_by(f64::total_cmp);
        figures[ROUNDS / 2]
    };
    println!("  {:<24} {:>8.2} s", "by hand", median(0));
    for (column, name) in (1..).zip(["confirmed", "one of 20 equal texts"]) {
        let (time, ratio) = (median(column), median(column) / median(0));
        println!("  {name:<24} {time:>8.2} s    {ratio:.2} times");
    }
}

fn write_view(root: &Path, heading: &str) {
    let view = format!(
        "from flask import Flask\n\napp = Flask(__name__)\nHEADING = {heading:?}\nCELLS = {:?}\n\n\
         @app.route('/')\ndef home():\n    \
         return f'<h1>{{HEADING}}</h1>' + ''.join(f'<p>{{cell}}</p>' for cell in CELLS)\n",
        ["Closed"; 20]
    );
    fs::write(root.join("app.py"), view).unwrap();
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

struct Flask {
    child: Child,
    url: String,
}

impl Flask {
    fn start(root: &Path) -> Option<Self> {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new("flask");
        command.args(["run", "--debug", "--port", &address.port().to_string()]).current_dir(root);
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Some(Self { child: command.spawn().ok()?, url: format!("http://{address}") })
    }

    fn await_text(&self, text: &str) {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let page = || agent.get(&self.url).call()?.body_mut().read_to_string();
        let start = Instant::now();
        while !page().is_ok_and(|page| page.contains(text)) {
            assert!(start.elapsed().as_secs() < 60, "Flask does not show {text:?}");
            thread::sleep(Duration::from_millis(5));
        }
    }

    fn confirm(&self, root: &Path, selector: &str, old: &str, new: &str) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_copyback"));
        command.args(["edit", old, new, "--at", selector, "--confirm", &self.url]);
        let output = command.current_dir(root).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

impl Drop for Flask {
    fn drop(&mut self) {
        // The reloader serves from a child of its own.
        _ = Command::new("kill").args(["--", &format!("-{}", self.child.id())]).status();
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
