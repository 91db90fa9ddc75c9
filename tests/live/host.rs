//! The released host, run for one project, and `copyback live` beside it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::{Project, Run, entry, op};

pub const BUFFER: &str = ".impeccable/live/pending-manual-edits.json";
pub const PACKAGES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/node_modules");

pub fn program() -> PathBuf {
    installed().expect("no host: run `npm ci --prefix tests/tools`")
}

fn installed() -> Option<PathBuf> {
    let mut platforms = fs::read_dir(Path::new(PACKAGES).join("@impeccable")).ok()?;
    Some(platforms.next()?.ok()?.path().join("bin/impeccable"))
}

/// Keeps the host from starting an LLM program, which its default mode may do.
pub fn tame(command: &mut Command) -> &mut Command {
    command
        .env("IMPECCABLE_LIVE_COPY_AGENT", "chat")
        .env("IMPECCABLE_NO_TELEMETRY", "1")
        .env("IMPECCABLE_NO_UPDATE_CHECK", "1")
        .envs(installed().map(|program| ("IMPECCABLE_BIN", program)))
}

/// An op with the `tag` that the overlay sends beside its path.
pub fn edit(path: &str, old: &str, new: &str) -> Value {
    let mut op = op(path, old, new);
    op["tag"] = path.rsplit('>').next().unwrap().split(':').next().unwrap().into();
    op
}

/// Stages one entry for each list of ops, named `e1`, `e2` and so on.
pub fn stage(project: &Project, entries: &[&[Value]]) {
    let entries: Vec<_> = (1..).zip(entries).map(|(n, ops)| entry(&format!("e{n}"), ops)).collect();
    project.write(BUFFER, json!({ "version": 1, "entries": entries }).to_string());
}

pub fn staged(project: &Project) -> Vec<String> {
    let buffer: Value = serde_json::from_str(&project.read(BUFFER)).unwrap();
    let entries = buffer["entries"].as_array().unwrap().iter();
    entries.map(|entry| entry["id"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
pub fn until<T>(what: &str, mut test: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = test() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

pub struct Host {
    child: Child,
    port: u16,
    pub token: String,
}

impl Host {
    pub fn start(project: &Project, env: &[(&str, &str)]) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new(program());
        tame(&mut command)
            .args(["live-server", &format!("--port={port}")])
            .envs(env.iter().copied());
        let child = command.current_dir(project.root()).stdout(Stdio::null()).spawn().unwrap();
        let mut host = Self { child, port, token: String::new() };
        host.token = until("the host", || {
            let server = fs::read(project.path(".impeccable/live/server.json")).ok()?;
            let server: Value = serde_json::from_slice(&server).ok()?;
            (server["port"] == port).then(|| server["token"].as_str().unwrap().to_owned())
        });
        host
    }

    /// What the page's Apply button sends. The result comes when the Apply has ended.
    pub fn apply(&self) -> JoinHandle<Value> {
        let url = self.url("manual-edit-commit", "pageUrl=%2F");
        let apply = thread::spawn(move || body(agent().post(url).send_empty()));
        until("the Apply to start", || {
            let queued = self.get("status", "")["pendingEvents"][0].is_object();
            (queued || apply.is_finished()).then_some(())
        });
        apply
    }

    pub fn get(&self, route: &str, query: &str) -> Value {
        body(agent().get(self.url(route, query)).call())
    }

    pub fn post(&self, route: &str, mut json: Value) -> Value {
        json["token"] = self.token.as_str().into();
        body(
            agent()
                .post(self.url(route, ""))
                .content_type("application/json")
                .send(json.to_string()),
        )
    }

    fn url(&self, route: &str, query: &str) -> String {
        format!("http://127.0.0.1:{}/{route}?token={}&{query}", self.port, self.token)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn agent() -> ureq::Agent {
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    config.timeout_global(Some(Duration::from_secs(90))).build().into()
}

fn body(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Value {
    let json = response.ok().and_then(|mut response| response.body_mut().read_to_vec().ok());
    serde_json::from_slice(&json.unwrap_or_default()).unwrap_or_default()
}

/// A copyback that runs in the background, with what it has printed so far.
pub struct Running {
    child: Child,
    printed: Arc<Mutex<String>>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = tame(command).stderr(Stdio::inherit()).spawn().unwrap();
        let printed = Arc::new(Mutex::new(String::new()));
        let (sink, lines) = (printed.clone(), BufReader::new(child.stdout.take().unwrap()).lines());
        thread::spawn(move || {
            lines.for_each(|line| *sink.lock().unwrap() += &(line.unwrap() + "\n"))
        });
        Self { child, printed }
    }

    pub fn live(project: &Project, options: &[&str]) -> Self {
        Self::start(&mut project.command(&[&["live"], options].concat()))
    }

    /// Waits for `text`, and gives all that is printed.
    #[track_caller]
    pub fn says(&self, text: &str) -> String {
        until(text, || Some(self.printed.lock().unwrap().clone()).filter(|it| it.contains(text)))
    }

    pub fn interrupt(&self) {
        let signal = format!("kill -INT {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    }

    pub fn status(&mut self) -> Option<i32> {
        until("copyback to end", || self.child.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("copyback printed:\n{}", self.printed.lock().unwrap());
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn live_poll(project: &Project, arguments: &[&str]) -> Run {
    tame(&mut project.command(&[&["live-poll"], arguments].concat())).output().unwrap().into()
}
