//! Other programs: run within a time limit, and ended together with their children.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::limits;
use crate::token;

/// A program with its three streams piped. Dropping it ends the program and all that it started.
pub(crate) struct Group {
    pub child: Child,
    #[cfg(unix)]
    warden: Child,
}

impl Group {
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        // The warden leads the process group and kills it when its input closes. That happens
        // however copyback ends, even by SIGKILL, which no signal handler could promise.
        let mut warden = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        match piped(command).process_group(warden.id().cast_signed()).spawn() {
            Ok(child) => Ok(Self { child, warden }),
            Err(error) => warden.wait().and(Err(error)),
        }
    }

    #[cfg(not(unix))]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: piped(command).spawn()? })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the warden's input.
        #[cfg(unix)]
        let _ = self.warden.wait();
        #[cfg(not(unix))]
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.child.id().to_string()])
            .output();
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// What a program left.
pub(crate) struct Finished {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a program with `input` for at most `limit`. The error is why it could not start.
pub(crate) fn run(command: &mut Command, input: String, limit: Duration) -> io::Result<Finished> {
    Group::spawn(command)?.finish(input, limit, limits::PROGRAM_OUTPUT_BYTES)
}

impl Group {
    /// Gives it `input`, waits for at most `limit`, and keeps the last `kept` bytes of each stream.
    pub fn finish(mut self, input: String, limit: Duration, kept: usize) -> io::Result<Finished> {
        const LONGEST_PAUSE: Duration = Duration::from_millis(20);
        let start = Instant::now();
        if let Some(mut stdin) = self.child.stdin.take() {
            // A program may end without reading its input.
            thread::spawn(move || stdin.write_all(input.as_bytes()));
        }
        let (open, closed) = mpsc::channel();
        let stdout = Output::keeping(kept, self.child.stdout.take(), open.clone());
        let stderr = Output::keeping(kept, self.child.stderr.take(), open);
        let mut pause = Duration::from_micros(50);
        let status = loop {
            match self.child.try_wait()? {
                None if start.elapsed() < limit => {}
                status => break status,
            }
            // The system has no wait with a time limit, but most programs end as their streams do.
            if closed.recv_timeout(LONGEST_PAUSE) == Err(RecvTimeoutError::Disconnected) {
                thread::sleep(pause);
                pause = LONGEST_PAUSE.min(2 * pause);
            }
        };
        drop(self);
        // A daemon that has left the group can hold the pipes open for ever.
        let _ = closed.recv_timeout(Duration::from_secs(1));
        Ok(Finished { status, stdout: stdout.text(), stderr: stderr.text() })
    }
}

/// `words` as a command that runs in `root`, and finds the project's tools as a package script does.
pub(crate) fn in_project(root: &Path, words: &[String]) -> Command {
    let program = Path::new(&words[0]);
    let is_path = program.components().count() > 1;
    let mut command = Command::new(if is_path { root.join(program) } else { program.to_owned() });
    let own = root.ancestors().map(|folder| folder.join("node_modules/.bin"));
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = own.filter(|folder| folder.is_dir()).chain(env::split_paths(&inherited));
    if let Ok(path) = env::join_paths(folders) {
        command.env("PATH", path);
    }
    command.args(&words[1..]).current_dir(root);
    command
}

/// The end of what a program has written to a stream so far.
#[derive(Clone)]
pub(crate) struct Output {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    kept: usize,
}

impl Output {
    /// Reads `stream` in the background, and drops `open` at its end.
    pub fn collect(stream: Option<impl Read + Send + 'static>, open: Sender<()>) -> Self {
        Self::keeping(limits::PROGRAM_OUTPUT_BYTES, stream, open)
    }

    fn keeping(kept: usize, stream: Option<impl Read + Send + 'static>, open: Sender<()>) -> Self {
        let output = Self { bytes: Arc::default(), kept };
        let mut sink = output.clone();
        thread::spawn(move || {
            let _open = open;
            stream.map(|mut stream| io::copy(&mut stream, &mut sink))
        });
        output
    }

    pub fn text(&self) -> String {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(bytes.make_contiguous()).into_owned()
    }
}

impl Write for Output {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.extend(more);
        let excess = bytes.len().saturating_sub(self.kept);
        bytes.drain(..excess);
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The last `length` characters of a program's output, without colours or the host's token.
pub(crate) fn tail(output: &str, length: usize) -> String {
    let plain = anstream::adapter::strip_str(output).to_string();
    let plain = token::scrub(plain.trim());
    let start = plain.char_indices().rev().take(length).last().map_or(0, |(at, _)| at);
    plain[start..].to_owned()
}

fn piped(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped())
}
