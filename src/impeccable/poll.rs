//! The arguments and the output of the host's `live-poll` command.

use std::ops::Range;
use std::time::Duration;

use serde_json::Value;

use super::{Reply, text};

/// The host's default for `--timeout` and `--ack-timeout`.
const DEFAULT_WAIT: Duration = Duration::from_secs(600);
const ACKNOWLEDGEMENT: &str = "_replyAck";

/// Kept as typed, so that those of a later release of the host pass through.
#[derive(Clone)]
pub(crate) struct PollArguments(pub(super) Vec<String>);

impl PollArguments {
    pub fn new(words: Vec<String>) -> Self {
        Self(words)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|word| word == flag)
    }

    /// The value of `--name VALUE` or `--name=VALUE`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.find(name).map(|(_, value)| value)
    }

    /// Removes an option, and gives its words.
    pub fn take(&mut self, name: &str, has_value: bool) -> Vec<String> {
        let flag = || self.0.iter().position(|word| word == name).map(|at| at..at + 1);
        let words = self.find(name).filter(|_| has_value).map(|(words, _)| words).or_else(flag);
        self.0.drain(words.unwrap_or_default()).collect()
    }

    pub fn duration(&self, name: &str) -> Duration {
        self.get(name).and_then(|ms| ms.parse().ok()).map_or(DEFAULT_WAIT, Duration::from_millis)
    }

    /// For a further poll, with no reply, and with the time that is `left`.
    pub fn polling(&self, left: Option<Duration>) -> Self {
        let timeout = left.unwrap_or_else(|| self.duration("--timeout")).as_millis();
        let mut words = self.only(&["--types", "--target"]);
        words.push(format!("--timeout={timeout}"));
        Self(words)
    }

    /// For one poll of a stream, which has no timeout.
    pub fn streaming(&self) -> Self {
        Self(self.only(&["--types", "--target"]))
    }

    /// For sending `reply`, and nothing more.
    pub fn replying(&self, event: &str, reply: &Reply) -> Self {
        let words =
            ["--reply", event, "done", "--data", &reply.data().to_string()].map(str::to_owned);
        Self([self.only(&["--target"]), words.into()].concat())
    }

    /// What an agent's `--reply` says, and the reason for the entries that it does not mention.
    pub fn agent_reply(&self) -> Result<(Reply, String), String> {
        let mut words = self.0.iter().skip_while(|word| *word != "--reply").skip(2);
        let (status, message) = (words.next(), words.next().filter(|word| !word.starts_with("--")));
        let reason = |given: &str| {
            let given =
                Some(given).filter(|given| !given.is_empty()).or(message.map(String::as_str));
            given.unwrap_or("the agent did not apply it").to_owned()
        };
        let Some(data) = self.get("--data") else {
            let failed = status.is_some_and(|status| status == "error");
            return failed
                .then(|| (Reply::default(), reason("")))
                .ok_or("--data is missing".to_owned());
        };
        let unusable = |error| {
            format!("--data needs status, appliedEntryIds, failed, files and notes: {error}")
        };
        let data: Value = serde_json::from_str(data).map_err(unusable)?;
        let reason = reason(text(&data["message"]));
        Ok((serde_json::from_value(data).map_err(unusable)?, reason))
    }

    fn only(&self, names: &[&str]) -> Vec<String> {
        names.iter().filter_map(|name| Some(format!("{name}={}", self.get(name)?))).collect()
    }

    fn find(&self, name: &str) -> Option<(Range<usize>, &str)> {
        self.0.iter().enumerate().find_map(|(at, word)| match word.strip_prefix(name)? {
            "" => Some((at..at + 2, self.0.get(at + 1)?.as_str())),
            rest => Some((at..at + 1, rest.strip_prefix('=')?)),
        })
    }
}

/// What one call of `live-poll` left.
pub(crate) struct Printed {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// Standard output, where that is one JSON object.
    pub event: Option<Value>,
}

impl Printed {
    /// The host tells the agent to go on with `theirs`, which would take it past copyback.
    pub(super) fn new(status: i32, stdout: String, stderr: &str, theirs: &str, ours: &str) -> Self {
        let mut event = serde_json::from_str(&stdout).ok().filter(Value::is_object);
        if let Some(Value::String(advice)) =
            event.as_mut().and_then(|it| it.get_mut("_instructions"))
        {
            *advice = advice.replace(theirs, ours);
        }
        Self { status, stdout, stderr: stderr.replace(theirs, ours), event }
    }

    pub fn showing(self, event: Value) -> Self {
        Self { event: Some(event), ..self }
    }

    /// The answer to a reply, as `--then-poll` attaches it to the next event.
    pub fn acknowledgement(self) -> Option<Value> {
        let mut answer = self.event?;
        answer.as_object_mut()?.shift_remove("_instructions");
        Some(answer)
    }

    /// Attaches an `earlier` acknowledgement, and gives the one that the event now carries.
    pub fn carry(&mut self, earlier: Option<Value>) -> Option<Value> {
        let event = self.event.as_mut()?;
        if let Some(earlier) = earlier {
            event[ACKNOWLEDGEMENT] = earlier;
        }
        event.get(ACKNOWLEDGEMENT).cloned()
    }
}
