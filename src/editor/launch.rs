//! Starts the project's own dev command, and learns from its output where it listens.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use regex_lite::Regex;

use super::Upstream;
use crate::process::Group;

const TICK: Duration = Duration::from_millis(50);

/// A running command. It ends, with all that it has started, when copyback does.
pub(crate) struct Launched {
    group: Group,
    mentions: Receiver<Upstream>,
    mentioned: Vec<Upstream>,
}

impl Launched {
    /// Both of its streams go to standard error, as standard output is for the editor's address.
    pub fn start(root: &Path, words: &[String]) -> io::Result<Self> {
        // On Windows `npm` is a batch file, which only the shell finds.
        let shell: &[&str] = if cfg!(windows) { &["cmd", "/C"] } else { &[] };
        let mut words = shell.iter().copied().chain(words.iter().map(String::as_str));
        let mut command = Command::new(words.next().unwrap_or_default());
        // Into a pipe, Python holds its output back. A tab that the server opened would lack the editor.
        command.args(words).current_dir(root).env("PYTHONUNBUFFERED", "1").env("BROWSER", "none");
        if io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
            command.env("FORCE_COLOR", "1");
        }
        let mut group = Group::spawn(&mut command)?;
        let (sender, mentions) = mpsc::channel();
        relay(group.child.stdout.take(), sender.clone());
        relay(group.child.stderr.take(), sender);
        Ok(Self { group, mentions, mentioned: Vec::new() })
    }

    /// The first address in its output that takes a connection, if there is one within `patience`.
    /// The error is how the command ended.
    pub fn address(&mut self, patience: Duration) -> Result<Option<Upstream>, ExitStatus> {
        let start = Instant::now();
        while start.elapsed() < patience {
            thread::sleep(TICK);
            self.mentioned.extend(self.mentions.try_iter());
            if let Ok(Some(status)) = self.group.child.try_wait() {
                return Err(status);
            } else if let Some(upstream) = self.mentioned.iter().find(|it| is_listening(it)) {
                return Ok(Some(upstream.clone()));
            }
        }
        Ok(None)
    }

    pub fn wait(mut self) -> io::Result<ExitStatus> {
        drop(self.mentions);
        // Waiting would close its input, which Vite takes as the order to stop.
        let _input = self.group.child.stdin.take();
        self.group.child.wait()
    }
}

fn relay(stream: Option<impl Read + Send + 'static>, mentions: Sender<Upstream>) {
    let Some(stream) = stream else { return };
    thread::spawn(move || {
        for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
            _ = io::stderr().write_all(&[&line[..], b"\n"].concat());
            if let Some(upstream) = address_in(&String::from_utf8_lossy(&line)) {
                _ = mentions.send(upstream);
            }
        }
    });
}

fn address_in(line: &str) -> Option<Upstream> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let url = r"(?:^|[\s(]|http://)((?:[\w.]+|\[[:\d]+\]):\d{2,5}(?:/[\w/~%.-]*[\w/])?)";
        let port = r"(?:listening|running|started|serving|ready) (?:on|at) port:? (\d{2,5})\b";
        Regex::new(&format!("(?i){url}|{port}")).expect("the pattern is valid")
    });
    let line = anstream::adapter::strip_str(line).to_string();
    // "Port 3000 is in use" names someone else's server, and a proxy rule names a back end.
    if ["in use", "EADDRINUSE", "roxy"].iter().any(|words| line.contains(words)) {
        return None;
    }
    let found = ADDRESS.captures_iter(&line).filter_map(|found| found.get(1).or(found.get(2)));
    let mut local: Vec<Upstream> = found.filter_map(|it| it.as_str().parse().ok()).collect();
    local.retain(Upstream::is_local);
    local.pop()
}

fn is_listening(upstream: &Upstream) -> bool {
    upstream.addresses().is_ok_and(|addresses| TcpStream::connect(&*addresses).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_is_found_however_a_server_prints_it() {
        for (line, address) in [
            (
                "  ➜  Local:   \x1b[36mhttp://localhost:\x1b[1m5173\x1b[22m/app/\x1b[39m",
                Some("localhost:5173/app/"),
            ),
            ("   - Local:        http://localhost:3000", Some("3000")),
            ("Starting development server at http://127.0.0.1:8000/", Some("127.0.0.1:8000")),
            ("Serving HTTP on 0.0.0.0 port 8000 (http://0.0.0.0:8000/) ...", Some("8000")),
            (
                "Running ShopWeb.Endpoint with Bandit at 127.0.0.1:4000 (http)",
                Some("127.0.0.1:4000"),
            ),
            ("* Listening on http://[::1]:3000.", Some("[::1]:3000")),
            ("Example app listening on port 3000", Some("3000")),
            ("  ➜  Network: http://192.168.1.20:5173/", None),
            ("Debugger listening on ws://127.0.0.1:9229/0f2c", None),
            ("Error: listen EADDRINUSE: address already in use 127.0.0.1:3000", None),
            ("12:30:45 ready in 300 ms", None),
        ] {
            assert_eq!(address_in(line), address.map(|it| it.parse().unwrap()), "{line}");
        }
    }
}
