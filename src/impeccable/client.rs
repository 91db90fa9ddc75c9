//! The host's server, spoken to on 127.0.0.1 and through no proxy.
//!
//! The token is part of each URL, so no URL and no error of the HTTP library leaves this file.

use std::path::Path;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use ureq::http::Response;
use ureq::{Agent, Body};

use super::event::APPLY;
use super::folder::{self, Transaction};
use super::{Buffer, items, text};
use crate::limits;

/// How long an event stays ours. If this process is killed, another poller gets it after that.
const LEASE: Duration = Duration::from_secs(30);
/// How long the server may take to answer.
const PATIENCE: Duration = Duration::from_secs(10);
/// The longest that the host verifies. The project's own script may take 30 s of it.
pub(crate) const LONGEST_STEP: Duration = Duration::from_secs(45);

/// Why a request got no good answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unanswered {
    #[error("Impeccable's server is not running")]
    Gone,
    #[error("Impeccable's server does not answer")]
    Slow,
    #[error("Impeccable's server answered {status}: {reason}")]
    Rejected { status: u16, reason: String },
}

/// Where the host stands with an Apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// None is in hand.
    Idle,
    /// An event waits for a poller, or for its reply.
    Asking,
    /// It searches or verifies.
    Working,
    /// It gave up on one, or was stopped during one, and has not rolled it back.
    Stuck,
}

#[derive(Clone)]
pub(crate) struct Client {
    agent: Agent,
    port: u16,
    token: String,
}

impl Client {
    /// The server that the project's `server.json` names. It may have been killed since.
    pub fn find(root: &Path) -> Result<Self, Unanswered> {
        let read = || {
            let server = folder::read_json(&folder::path(root, "server.json")).ok()??;
            Some((server["port"].as_u64()?.try_into().ok()?, server["token"].as_str()?.to_owned()))
        };
        let (port, token) = read().ok_or(Unanswered::Gone)?;
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .max_idle_connections(0)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        Ok(Self { agent: config.build().into(), port, token })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The next Apply event, or a `timeout` or `exit`. Other events are left to other pollers.
    pub fn poll(&self, wait: Duration) -> Result<Value, Unanswered> {
        let (timeout, lease) = (wait.as_millis(), LEASE.as_millis());
        let url = format!("{}&types={APPLY}&timeout={timeout}&leaseMs={lease}", self.url("poll"));
        self.read(self.agent.get(url).config().timeout_global(Some(wait + PATIENCE)).build().call())
    }

    /// Whether the host still waits for a reply to `event`.
    ///
    /// Ask before each reply: to one that comes after its timeout, the host answers by rolling
    /// back a second time, over whatever was edited since.
    pub fn awaits(&self, event: &str) -> Result<bool, Unanswered> {
        Ok(items(&self.status()?["pendingEvents"]).iter().any(|pending| pending["id"] == event))
    }

    pub fn reply(&self, event: &str, data: &Value) -> Result<(), Unanswered> {
        let body = json!({ "token": self.token, "id": event, "type": "done", "data": data });
        let request = self.agent.post(self.url("poll")).content_type("application/json");
        self.read(request.send(body.to_string())).map(drop)
    }

    pub fn status(&self) -> Result<Value, Unanswered> {
        self.read(self.agent.get(self.url("status")).call())
    }

    fn url(&self, route: &str) -> String {
        let token = utf8_percent_encode(&self.token, NON_ALPHANUMERIC);
        format!("http://127.0.0.1:{}/{route}?token={token}", self.port)
    }

    fn read(&self, response: Result<Response<Body>, ureq::Error>) -> Result<Value, Unanswered> {
        let lost = |error| match error {
            ureq::Error::Timeout(_) => Unanswered::Slow,
            _ => Unanswered::Gone,
        };
        let mut response = response.map_err(lost)?;
        let body = response.body_mut().with_config().limit(limits::EVENT_BYTES as u64);
        let json = serde_json::from_slice::<Value>(&body.read_to_vec().map_err(lost)?);
        match (response.status().as_u16(), json) {
            // After a kill, the port may belong to another project's server or another program.
            (401, _) | (_, Err(_)) => Err(Unanswered::Gone),
            (200, Ok(json)) => Ok(json),
            (status, Ok(json)) => {
                let reason = text(json.get("reason").unwrap_or(&json["error"]));
                Err(Unanswered::Rejected { status, reason: reason.replace(&self.token, "TOKEN") })
            }
        }
    }
}

impl Phase {
    pub fn of(root: &Path) -> Self {
        let status = match Client::find(root).and_then(|client| client.status()) {
            Ok(status) => status,
            Err(Unanswered::Slow) => return Self::Working,
            Err(_) => Value::Null,
        };
        if items(&status["pendingEvents"]).iter().any(|event| event["type"] == APPLY) {
            return Self::Asking;
        }
        let activity = text(&status["manualEdits"]["lastActivity"]["type"]);
        match activity.trim_start_matches("manual_edit_") {
            "commit_started" | "apply_dispatched" | "apply_reply_received" | "apply_timeout" => {
                Self::Working
            }
            _ if !Transaction::is_open(root) => Self::Idle,
            "repair_needs_decision" | "" => Self::Stuck,
            // A Save has hidden the Apply's own activity, whose next step would show again.
            _ if folder::age(Buffer::of(root).path()) < LONGEST_STEP => Self::Working,
            _ => Self::Stuck,
        }
    }
}
