//! Other programs: run within a time limit, and ended together with their children.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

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
    let start = Instant::now();
    let mut group = Group::spawn(command)?;
    if let Some(mut stdin) = group.child.stdin.take() {
        // A program may end without reading its input.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let (open, closed) = mpsc::channel();
    let stdout = Output::collect(group.child.stdout.take(), open.clone());
    let stderr = Output::collect(group.child.stderr.take(), open);
    let status = loop {
        match group.child.try_wait()? {
            None if start.elapsed() < limit => thread::sleep(Duration::from_millis(2)),
            status => break status,
        }
    };
    drop(group);
    // A daemon that has left the group can hold the pipes open for ever.
    let _ = closed.recv_timeout(Duration::from_secs(1));
    Ok(Finished { status, stdout: stdout.text(), stderr: stderr.text() })
}

/// The end of what a program has written to a stream so far.
#[derive(Clone, Default)]
pub(crate) struct Output(Arc<Mutex<VecDeque<u8>>>);

impl Output {
    /// Reads `stream` in the background, and drops `open` at its end.
    pub fn collect(stream: Option<impl Read + Send + 'static>, open: Sender<()>) -> Self {
        let output = Self::default();
        let mut sink = output.clone();
        thread::spawn(move || {
            let _open = open;
            stream.map(|mut stream| io::copy(&mut stream, &mut sink))
        });
        output
    }

    pub fn text(&self) -> String {
        let mut bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(bytes.make_contiguous()).into_owned()
    }
}

impl Write for Output {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.extend(more);
        let excess = bytes.len().saturating_sub(limits::PROGRAM_OUTPUT_BYTES);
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
