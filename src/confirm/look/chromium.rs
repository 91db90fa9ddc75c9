//! A look through the Chrome, Chromium or Edge that is installed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::devtools::Tab;
use super::{READ_PAGE, Server, Unseen, Visit};
use crate::confirm::interrupt;
use crate::confirm::page::Snapshot;
use crate::process::{self, Group, Output};

/// Names the browser to use, in place of those below.
const VARIABLE: &str = "COPYBACK_BROWSER";
const ON_PATH: [&str; 7] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
];
/// Below `/Applications` on macOS, or a folder of programs on Windows.
const INSTALLED: [&str; 6] = [
    "Google Chrome.app/Contents/MacOS/Google Chrome",
    "Chromium.app/Contents/MacOS/Chromium",
    "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
];
const FLAGS: [&str; 14] = [
    "--headless",
    "--remote-debugging-port=0",
    "--window-size=1440,900",
    "--force-prefers-reduced-motion",
    "--allow-insecure-localhost",
    "--mute-audio",
    "--no-first-run",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    // Neither asks for the password of the user's key ring.
    "--password-store=basic",
    "--use-mock-keychain",
];
const START_TIME: Duration = Duration::from_secs(60);
/// How long a loaded page's requests are waited for.
const REQUEST_TIME: Duration = Duration::from_secs(5);
const LOADED: &str = "new Promise((loaded) => \
    document.readyState === 'complete' ? loaded() : addEventListener('load', () => loaded()))";

/// A headless browser with a profile of its own. Dropping it ends the one and removes the other.
pub(super) struct Chromium {
    tab: Tab,
    server: Server,
    _process: Group,
    _profile: TempDir,
}

impl Chromium {
    /// The error says why there is no browser.
    pub fn start(server: &Server, may_go_online: bool) -> Result<Self, String> {
        let program = find().ok_or_else(|| {
            format!("no Chrome, Chromium or Edge was found; install one, or set {VARIABLE}")
        })?;
        let failed = |why: String| format!("{} did not start: {why}", program.display());
        let profile = tempfile::Builder::new().prefix("copyback-browser-").tempdir();
        let profile = profile.map_err(|error| failed(error.to_string()))?;
        let mut command = Command::new(&program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        if is_superusers(profile.path()) {
            // Chromium does not start as root with its sandbox.
            command.arg("--no-sandbox");
        }
        if !may_go_online {
            command.args(["--no-proxy-server", &only_loopback_and(server.host())]);
        }
        let mut process = Group::spawn(&mut command).map_err(|error| failed(error.to_string()))?;
        let deadline = Instant::now() + START_TIME;
        let (port, path) = endpoint(&mut process, profile.path(), deadline).map_err(failed)?;
        let tab = open_tab(port, &path, deadline)
            .map_err(|(Unseen::Down(why) | Unseen::Broken(why))| failed(why))?;
        Ok(Self { tab, server: server.clone(), _process: process, _profile: profile })
    }

    pub fn look(&mut self, visit: &Visit<'_>) -> Result<Snapshot, Unseen> {
        let deadline = Instant::now() + visit.limit;
        let seen = self.load(visit, deadline);
        // An open page would follow hot reloads, and a change of its fragment would not load it.
        let blank = json!({ "url": "about:blank" });
        if let Err(broken @ Unseen::Broken(_)) =
            self.tab.call("Page.navigate", blank, Instant::now() + REQUEST_TIME)
        {
            return Err(broken);
        }
        seen
    }

    fn load(&mut self, visit: &Visit<'_>, deadline: Instant) -> Result<Snapshot, Unseen> {
        // Each look is a first visit, so that a banner which shows once is in all or none.
        let storage = json!({
            "origin": self.server.url(""),
            "storageTypes": "cookies,local_storage,indexeddb",
        });
        self.tab.call("Storage.clearDataForOrigin", storage, deadline)?;
        self.tab.forget_requests();
        let url = json!({ "url": self.server.url(visit.page) });
        if let Some(error) = self.tab.call("Page.navigate", url, deadline)?["errorText"].as_str() {
            return Err(Unseen::Down(error.to_owned()));
        }
        let calm = visit.calm.as_millis();
        let read = format!(
            "(async () => {{ {READ_PAGE}; await {LOADED}; \
             return JSON.stringify(await readPage(window, {calm})); }})()"
        );
        let mut patience = None;
        loop {
            let json = match self.evaluate(&read, deadline) {
                // A script has sent the browser on to another page.
                Err(Unseen::Down(_)) if Instant::now() < deadline && !interrupt::is_asked() => {
                    thread::sleep(interrupt::TICK);
                    continue;
                }
                json => json?,
            };
            let patience = *patience.get_or_insert(deadline.min(Instant::now() + REQUEST_TIME));
            if !self.tab.finish_requests(patience)? || Instant::now() >= patience {
                return serde_json::from_str(json.as_str().unwrap_or_default())
                    .map_err(|error| Unseen::Broken(format!("the page cannot be read: {error}")));
            }
        }
    }

    fn evaluate(&mut self, script: &str, deadline: Instant) -> Result<Value, Unseen> {
        let params = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        Ok(self.tab.call("Runtime.evaluate", params, deadline)?["result"]["value"].take())
    }
}

fn find() -> Option<PathBuf> {
    if let Some(named) = env::var_os(VARIABLE).filter(|named| !named.is_empty()) {
        return Some(named.into());
    }
    let path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let windows = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].map(env::var_os);
    let programs: Vec<_> =
        windows.into_iter().flatten().map(PathBuf::from).chain(["/Applications".into()]).collect();
    let find_in = |folders: &[PathBuf], names: &[&str]| {
        // A relative folder would be the project's, whose programs are never run unasked.
        let folders = || folders.iter().filter(|folder| folder.is_absolute());
        let mut files =
            names.iter().flat_map(|name| folders().map(move |folder| folder.join(name)));
        files.find(|file| file.is_file())
    };
    find_in(&path, &ON_PATH).or_else(|| find_in(&programs, &INSTALLED))
}

/// The flag that makes every other name and address unknown to the browser.
fn only_loopback_and(host: &str) -> String {
    let hosts = ["localhost", "*.localhost", "127.0.0.1", "::1", host.trim_matches(['[', ']'])];
    let exceptions = hosts.map(|host| format!(", EXCLUDE {host}")).concat();
    format!("--host-resolver-rules=MAP * ~NOTFOUND{exceptions}")
}

#[cfg(unix)]
fn is_superusers(own_folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    own_folder.metadata().is_ok_and(|metadata| metadata.uid() == 0)
}

#[cfg(not(unix))]
fn is_superusers(_own_folder: &Path) -> bool {
    false
}

/// The port and path that the browser writes into its profile once it listens.
fn endpoint(
    process: &mut Group,
    profile: &Path,
    deadline: Instant,
) -> Result<(u16, String), String> {
    let (open, closed) = mpsc::channel();
    Output::collect(process.child.stdout.take(), open.clone());
    let errors = Output::collect(process.child.stderr.take(), open);
    while Instant::now() < deadline && !interrupt::is_asked() {
        let file = fs::read_to_string(profile.join("DevToolsActivePort")).unwrap_or_default();
        if let Some((port, path)) = file.split_once('\n')
            && let Ok(port) = port.parse()
        {
            return Ok((port, path.trim().to_owned()));
        }
        if let Ok(Some(status)) = process.child.try_wait() {
            let _ = closed.recv_timeout(Duration::from_secs(1));
            return Err(format!("{status} {}", process::tail(&errors.text(), 200)).trim().into());
        }
        thread::sleep(Duration::from_millis(5));
    }
    Err(format!("it did not listen within {} s", START_TIME.as_secs()))
}

fn open_tab(port: u16, path: &str, deadline: Instant) -> Result<Tab, Unseen> {
    let mut tab = Tab::open(port, path, deadline)?;
    for (method, params) in [
        ("Page.enable", json!({})),
        ("Network.enable", json!({})),
        ("Network.setCacheDisabled", json!({ "cacheDisabled": true })),
        // Impeccable's overlay would sign this tab on to the user's session.
        ("Network.setBlockedURLs", json!({ "urls": ["*/live.js?token=*"] })),
        ("Network.setBypassServiceWorker", json!({ "bypass": true })),
    ] {
        tab.call(method, params, deadline)?;
    }
    Ok(tab)
}
