//! A connection to one tab of a browser, in the Chrome DevTools Protocol.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpStream};
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::Unseen;
use crate::confirm::interrupt;

pub(super) struct Tab {
    socket: WebSocket<TcpStream>,
    /// `None` while the browser itself is spoken to.
    session: Option<Value>,
    last_id: u64,
    /// The requests that the page is waiting for.
    requests: HashSet<String>,
}

impl Tab {
    /// Opens a tab in the browser that listens at `port` and `path`.
    pub fn open(port: u16, path: &str, deadline: Instant) -> Result<Self, Unseen> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map_err(lost)?;
        stream.set_nodelay(true).map_err(lost)?;
        let url = format!("ws://127.0.0.1:{port}{path}");
        let (socket, _) = tungstenite::client(url, stream).map_err(lost)?;
        socket.get_ref().set_read_timeout(Some(interrupt::TICK)).map_err(lost)?;
        let mut tab = Self { socket, session: None, last_id: 0, requests: HashSet::new() };
        let target = tab.call("Target.createTarget", json!({ "url": "about:blank" }), deadline)?;
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        tab.session =
            Some(tab.call("Target.attachToTarget", attach, deadline)?["sessionId"].take());
        Ok(tab)
    }

    /// Runs a command, and gives its result.
    pub fn call(
        &mut self,
        method: &str,
        params: Value,
        deadline: Instant,
    ) -> Result<Value, Unseen> {
        let id = self.send(method, params)?;
        loop {
            let Some(mut answer) = self.receive(deadline)?.filter(|message| message["id"] == id)
            else {
                continue;
            };
            return match answer["error"]["message"].as_str() {
                // The page has gone on to another, or the server has made it reload.
                Some(error) => Err(Unseen::Down(error.to_owned())),
                None => Ok(answer["result"].take()),
            };
        }
    }

    /// Waits until the page has no request open, or until `deadline`. Says whether it had any.
    pub fn finish_requests(&mut self, deadline: Instant) -> Result<bool, Unseen> {
        let had_any = !self.requests.is_empty();
        while !self.requests.is_empty() {
            match self.receive(deadline) {
                // A long poll never ends.
                Err(Unseen::Down(_)) => self.requests.clear(),
                received => _ = received?,
            }
        }
        Ok(had_any)
    }

    pub fn forget_requests(&mut self) {
        self.requests.clear();
    }

    fn send(&mut self, method: &str, params: Value) -> Result<u64, Unseen> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        self.socket.send(Message::text(command.to_string())).map_err(lost)?;
        Ok(self.last_id)
    }

    /// The next message, if one comes within a tick.
    fn receive(&mut self, deadline: Instant) -> Result<Option<Value>, Unseen> {
        if Instant::now() >= deadline || interrupt::is_asked() {
            return Err(Unseen::Down("the page did not finish loading".to_owned()));
        }
        let message: Value = match self.socket.read() {
            Ok(message) => serde_json::from_slice(&message.into_data()).unwrap_or_default(),
            Err(tungstenite::Error::Io(error))
                if matches!(
                    error.kind(),
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                ) =>
            {
                return Ok(None);
            }
            Err(error) => return Err(lost(error)),
        };
        self.follow(message["method"].as_str().unwrap_or_default(), &message["params"])?;
        Ok(Some(message))
    }

    fn follow(&mut self, event: &str, params: &Value) -> Result<(), Unseen> {
        let request = params["requestId"].as_str().unwrap_or_default();
        let can_bring_text =
            matches!(params["type"].as_str(), Some("Document" | "Script" | "Fetch" | "XHR"));
        match event {
            "Network.requestWillBeSent" if can_bring_text => {
                self.requests.insert(request.to_owned());
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                _ = self.requests.remove(request)
            }
            // An `alert()` stops the page until it is answered.
            "Page.javascriptDialogOpening" => {
                let accept = params["type"] == "beforeunload";
                self.send("Page.handleJavaScriptDialog", json!({ "accept": accept }))?;
            }
            "Inspector.targetCrashed" => return Err(lost("the tab crashed")),
            _ => {}
        }
        Ok(())
    }
}

fn lost(error: impl std::fmt::Display) -> Unseen {
    Unseen::Broken(format!("the browser stopped answering: {error}"))
}
