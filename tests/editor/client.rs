//! A running editor, and requests to it that are spelled out byte for byte.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::common::Project;

pub struct Editor {
    pub child: Child,
    /// What it printed for a person to open.
    pub address: String,
    /// As in `Host`.
    pub host: String,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Editor {
    pub fn start(project: &Project, args: &[&str]) -> Self {
        let mut command = project.command(&[&["dev", "--port", "0"], args].concat());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.split(' ').find(|word| word.starts_with("http://")).unwrap().to_owned();
        let host = address.split('/').nth(2).unwrap().to_owned();
        Self { child, address, host }
    }

    pub fn port(&self) -> u16 {
        self.host.rsplit(':').next().unwrap().parse().unwrap()
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port())).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream
    }

    /// `line` is a method and a target. `Host` is the editor's own, unless `headers` has one.
    pub fn send(&self, line: &str, headers: &[&str], body: &str) -> Answer {
        let mut request = format!("{line} HTTP/1.0\r\nContent-Length: {}\r\n", body.len());
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            request += &format!("Host: {}\r\n", self.host);
        }
        request.extend(headers.iter().map(|header| format!("{header}\r\n")));
        let (mut stream, mut bytes) = (self.connect(), Vec::new());
        // A refusal may come, and the connection end, before all is sent.
        _ = stream.write_all(format!("{request}\r\n{body}").as_bytes());
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        Answer { status, head: head.to_lowercase(), body: body.to_owned() }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET {path}"), &[], "")
    }

    pub fn origin(&self) -> String {
        format!("Origin: http://{}", self.host)
    }

    pub fn token(&self) -> String {
        let answer = self.send("POST /__copyback/api/token", &[&self.origin()], "");
        format!("X-Copyback-Token: {}", answer.body.trim_matches('"'))
    }

    /// As the overlay would.
    pub fn post(&self, route: &str, message: &Value) -> Answer {
        let line = format!("POST /__copyback/api/{route}");
        self.send(&line, &[&self.origin(), &self.token()], &message.to_string())
    }

    #[track_caller]
    pub fn ask(&self, route: &str, message: Value) -> Value {
        let answer = self.post(route, &message);
        assert_eq!(answer.status, 200, "{answer:?}");
        serde_json::from_str(&answer.body).unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A page that has just been loaded, with a paragraph for each text.
pub fn view(texts: &[&str]) -> Value {
    let paragraphs = (1..=texts.len()).map(|nth| json!({ "parent": 0, "tag": "p", "nth": nth }));
    let elements: Vec<_> =
        [json!({ "tag": "body", "nth": 1 })].into_iter().chain(paragraphs).collect();
    let texts: Vec<_> =
        (1..).zip(texts).map(|(at, text)| json!({ "element": at, "text": text })).collect();
    let since = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64 + 1;
    json!({ "url": "/", "since": since, "elements": elements, "texts": texts })
}

pub fn save(view: &Value, text: usize, new: &str) -> Value {
    let job = format!("{:?}", SystemTime::now());
    json!({ "job": job, "view": view, "edits": [{ "text": text, "new": new }] })
}
