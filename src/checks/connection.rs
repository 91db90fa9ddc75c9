//! JSON-RPC with a language server over its standard streams. No call outlasts the deadline.

use std::io::{self, BufReader};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request, RequestId, Response};
use serde_json::Value;

use super::dialects;
use crate::process::{Group, Output};

/// Why a server gave no answer. Each text continues "the check …".
#[derive(Debug, thiserror::Error)]
pub(super) enum Trouble {
    #[error("could not start: {0}")]
    Start(io::Error),
    #[error("timed out")]
    Timeout,
    #[error("lost its server, which ended or does not speak LSP\n{0}")]
    Ended(String),
    #[error("got an error for `{method}`: {message}")]
    Answer { method: &'static str, message: String },
    #[error("cannot read {0}")]
    Unreadable(String),
    #[error("{0}")]
    Impasse(&'static str),
}

pub(super) struct Connection {
    pub deadline: Instant,
    /// The parameters of each `publishDiagnostics`, oldest first.
    pub published: Vec<Value>,
    outgoing: Sender<Message>,
    incoming: Receiver<Message>,
    root_uri: String,
    last_id: i32,
    stderr: Output,
    stderr_closed: Receiver<()>,
    _group: Group,
}

impl Connection {
    pub fn start(
        command: &mut Command,
        root_uri: String,
        deadline: Instant,
    ) -> Result<Self, Trouble> {
        let mut group = Group::spawn(command).map_err(Trouble::Start)?;
        let (Some(mut stdin), Some(stdout)) = (group.child.stdin.take(), group.child.stdout.take())
        else {
            return Err(Trouble::Start(io::ErrorKind::BrokenPipe.into()));
        };
        // A server that stops reading must not block a write for ever.
        let (outgoing, queue) = mpsc::channel::<Message>();
        thread::spawn(move || queue.iter().try_for_each(|message| message.write(&mut stdin)));
        let (inbox, incoming) = mpsc::channel();
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            let mut messages = std::iter::from_fn(|| Message::read(&mut stdout).ok()?);
            messages.try_for_each(|message| inbox.send(message).ok())
        });
        let (open, stderr_closed) = mpsc::channel();
        let stderr = Output::collect(group.child.stderr.take(), open);
        let published = Vec::new();
        Ok(Self {
            deadline,
            published,
            outgoing,
            incoming,
            root_uri,
            last_id: 0,
            stderr,
            stderr_closed,
            _group: group,
        })
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    pub fn request(&mut self, method: &'static str, params: Value) -> Result<Value, Trouble> {
        self.last_id = self.last_id.wrapping_add(1);
        let id = RequestId::from(self.last_id);
        self.send(Request::new(id.clone(), method.to_owned(), params));
        loop {
            if let Some(response) = self.receive(self.deadline)?.filter(|answer| answer.id == id) {
                let trouble = |message| Trouble::Answer { method, message };
                return response.response_result.map_err(|error| trouble(error.message));
            }
        }
    }

    /// Waits for one message until `time`, deals with it, and returns it if it is a response.
    pub fn receive(&mut self, time: Instant) -> Result<Option<Response>, Trouble> {
        let wait = time.checked_duration_since(Instant::now()).ok_or(Trouble::Timeout)?;
        match self.incoming.recv_timeout(wait) {
            Ok(Message::Response(response)) => return Ok(Some(response)),
            Ok(Message::Notification(Notification { method, params })) => {
                refuse_impasse(&method, &params)?;
                self.published
                    .extend((method == "textDocument/publishDiagnostics").then_some(params));
            }
            Ok(Message::Request(Request { id, method, params })) => {
                // `workspace/configuration` wants a value for each item; the others take null.
                let settings = |item| dialects::settings(item, &self.root_uri);
                let items = params["items"].as_array();
                let answer: Option<Vec<_>> =
                    items.map(|items| items.iter().map(settings).collect());
                self.send(Response::new_ok(id, answer));
                refuse_impasse(&method, &params)?;
            }
            Err(RecvTimeoutError::Timeout) => return Err(Trouble::Timeout),
            Err(RecvTimeoutError::Disconnected) => {
                let _ = self.stderr_closed.recv_timeout(Duration::from_millis(200));
                return Err(Trouble::Ended(self.stderr.text()));
            }
        }
        Ok(None)
    }

    fn send(&self, message: impl Into<Message>) {
        // That the server has ended shows when its answer is awaited.
        let _ = self.outgoing.send(message.into());
    }
}

fn refuse_impasse(method: &str, params: &Value) -> Result<(), Trouble> {
    dialects::impasse(method, params).map_or(Ok(()), |why| Err(Trouble::Impasse(why)))
}

impl Drop for Connection {
    /// Gives the server a moment to clean up before its process group is ended.
    fn drop(&mut self) {
        self.deadline = Instant::now() + Duration::from_millis(200);
        if self.request("shutdown", Value::Null).is_ok() {
            self.notify("exit", Value::Null);
            while self.receive(self.deadline).is_ok() {}
        }
    }
}
