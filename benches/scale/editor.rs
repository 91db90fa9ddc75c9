//! `copyback dev`, asked as its overlay asks, beside one cold `apply` in the same project.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Instant, SystemTime};

use serde_json::{Value, json};

use crate::site::{SECTIONS_ON_A_LONG_PAGE, Site, TEXTS_IN_A_SECTION, sentence};
use crate::{Job, RUNS, WARM_UP_RUNS};

const BINARY: &str = env!("CARGO_BIN_EXE_copyback");
const TEXTS: usize = SECTIONS_ON_A_LONG_PAGE * TEXTS_IN_A_SECTION;
/// The overlay sends this many texts from each side of the one that it asks about.
const AROUND: usize = 32;
const POINTED: usize = 205;
const EDITS: usize = 1_000;

pub fn run() {
    println!("\nThe editor, on a page of {TEXTS} texts in 2,000 files, against one cold apply");
    let site = Site::with_long_page(2_000);
    let edit = site.edit(1);
    let mut cold = Job::apply(&site, &edit);
    let mut editor = Editor::start(site.root());
    let mut round = || {
        let apply = cold.run().ms;
        // The file that the cold run wrote is read again, as it would be before the pointer moves.
        editor.verdicts(0..1);
        [
            apply,
            editor.verdicts(POINTED..POINTED + 1),
            editor.save(POINTED),
            editor.verdicts(0..TEXTS),
        ]
    };
    let rounds: Vec<_> = (0..WARM_UP_RUNS + RUNS).map(|_| round()).skip(WARM_UP_RUNS).collect();
    let median = |column: usize| {
        let mut figures: Vec<f64> = rounds.iter().map(|round| round[column]).collect();
        figures.sort_by(f64::total_cmp);
        figures[RUNS / 2]
    };
    println!("  {:<24} {:>8.1} ms", "cold apply", median(0));
    let rows = [
        ("verdict under pointer", 0.25),
        ("from Enter to the file", 1.0),
        ("all texts of the page", 5.0),
    ];
    for (column, (name, target)) in (1..).zip(rows) {
        let (ms, ratio) = (median(column), median(column) / median(0));
        println!("  {name:<24} {ms:>8.1} ms   {ratio:.2} times (target: at most {target})");
    }

    for edit in 1..=EDITS {
        editor.verdicts(edit % TEXTS..edit % TEXTS + 1);
        editor.save(edit % TEXTS);
        if [EDITS / 4, EDITS / 2, EDITS].contains(&edit) {
            println!("  {:<24} {:>8.1} MB", format!("after {edit} edits"), editor.megabytes());
        }
    }
    page_loads();
}

/// This part needs a browser and a real dev server.
fn page_loads() {
    let sites = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sites");
    if !sites.join("node_modules").exists() {
        return println!(
            "\nFor page loads, install Chromium and run `npm ci --prefix tests/sites`"
        );
    }
    println!("\nA page load in Chromium, through the editor (target: at most 1.15 times direct)");
    let status = Command::new("node").arg(sites.join("loads.js")).env("COPYBACK", BINARY).status();
    assert!(status.unwrap().success());
}

struct Editor {
    child: Child,
    origin: String,
    token: String,
    agent: ureq::Agent,
    /// What the page shows.
    texts: Vec<String>,
    saves: usize,
}

impl Editor {
    fn start(root: &Path) -> Self {
        // No page is asked for, so the site's server need not answer.
        let site = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut command = Command::new(BINARY);
        command
            .args(["dev", &site.local_addr().unwrap().to_string(), "--port", "0"])
            .current_dir(root);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let origin = line.split(' ').nth(1).unwrap().trim_end_matches('/').to_owned();
        let agent = ureq::Agent::config_builder().proxy(None).build().into();
        let texts = (0..TEXTS).map(sentence).collect();
        let mut editor = Self { child, origin, token: String::new(), agent, texts, saves: 0 };
        editor.token = editor.ask("token", &json!({})).0.as_str().unwrap().to_owned();
        editor
    }

    /// Milliseconds.
    fn verdicts(&self, texts: std::ops::Range<usize>) -> f64 {
        let (view, first) = self.view(&texts);
        let texts: Vec<_> = texts.map(|text| text - first).collect();
        let (verdicts, ms) = self.ask("verdicts", &json!({ "view": view, "texts": texts }));
        assert!(
            verdicts.as_array().unwrap().iter().all(|it| it["state"] == "editable"),
            "{verdicts}"
        );
        ms
    }

    /// Milliseconds.
    fn save(&mut self, text: usize) -> f64 {
        self.saves += 1;
        let new = format!("{} on day {}", sentence(text), self.saves);
        let (view, first) = self.view(&(text..text + 1));
        let edits = json!([{ "text": text - first, "new": new }]);
        let message = json!({ "job": self.saves.to_string(), "view": view, "edits": edits });
        let (progress, ms) = self.ask("save", &message);
        assert_eq!(progress["files"].as_array().map(Vec::len), Some(1), "{progress}");
        self.texts[text] = new;
        ms
    }

    /// The page around `texts`, and the number of its first text.
    fn view(&self, texts: &std::ops::Range<usize>) -> (Value, usize) {
        let shown = texts.start.saturating_sub(AROUND)..TEXTS.min(texts.end + AROUND);
        let mut elements = vec![
            json!({ "tag": "body", "nth": 1 }),
            json!({ "parent": 0, "tag": "main", "nth": 1 }),
        ];
        let (mut described, mut section) = (Vec::new(), 0);
        for text in shown.clone() {
            let (nth_section, nth) = (text / TEXTS_IN_A_SECTION + 1, text % TEXTS_IN_A_SECTION + 1);
            if text == shown.start || nth == 1 {
                section = elements.len();
                elements.push(json!({ "parent": 1, "tag": "section", "classes": ["card"], "nth": nth_section }));
            }
            described.push(json!({ "element": elements.len(), "text": self.texts[text] }));
            elements
                .push(json!({ "parent": section, "tag": "p", "classes": ["copy"], "nth": nth }));
        }
        let since = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
        (
            json!({ "url": "/p0", "since": since, "elements": elements, "texts": described }),
            shown.start,
        )
    }

    fn ask(&self, route: &str, message: &Value) -> (Value, f64) {
        let request = self.agent.post(format!("{}/__copyback/api/{route}", self.origin));
        let request =
            request.header("origin", &self.origin).header("x-copyback-token", &self.token);
        let (body, start) = (message.to_string(), Instant::now());
        let answer = request.send(body).unwrap().body_mut().read_to_vec().unwrap();
        let ms = start.elapsed().as_secs_f64() * 1e3;
        (serde_json::from_slice(&answer).unwrap(), ms)
    }

    /// Resident memory, where the system tells it as Linux does.
    fn megabytes(&self) -> f64 {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap_or_default();
        let kilobytes =
            status.split_once("VmRSS:").and_then(|(_, rest)| rest.split_whitespace().next());
        kilobytes.map_or(f64::NAN, |number| number.parse::<f64>().unwrap() * 1024.0 / 1e6)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
