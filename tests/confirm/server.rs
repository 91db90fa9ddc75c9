//! A server whose page, pace and faults a test decides.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use crate::common::Project;

/// A status and a body. Without them, the connection is closed as by a server that restarts.
pub type Response = Option<(u16, String)>;

pub struct Server {
    pub url: String,
    /// The source as it was at each request.
    sources: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Answers each request with what `render` makes of the project's `file`.
    pub fn of(
        project: &Project,
        file: &str,
        render: impl FnMut(&str) -> Response + Send + 'static,
    ) -> Self {
        Self::at("127.0.0.1", project.path(file), render)
    }

    pub fn at(
        host: &str,
        file: PathBuf,
        mut render: impl FnMut(&str) -> Response + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind((host, 0)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let sources = Arc::<Mutex<Vec<String>>>::default();
        let seen = sources.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                // A browser opens connections that it never uses.
                stream.set_read_timeout(Some(std::time::Duration::from_millis(500))).unwrap();
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let Ok(source) = fs::read_to_string(&file) else { return };
                if head.is_empty() {
                    continue;
                }
                seen.lock().unwrap().push(source.clone());
                if let Some((status, body)) = render(&source) {
                    let _ = write!(
                        stream,
                        "HTTP/1.1 {status} -\r\nContent-Type: text/html; charset=utf-8\r\n\
                         Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
                        body.len()
                    );
                }
            }
        });
        Self { url, sources }
    }

    pub fn sources(&self) -> Vec<String> {
        self.sources.lock().unwrap().clone()
    }
}

/// The values of the double-quoted strings in `source`.
pub fn strings(source: &str) -> Vec<String> {
    let (mut strings, mut rest) = (Vec::new(), source);
    while let Some(start) = rest.find('"') {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        strings.push(values.next().unwrap().unwrap());
        rest = &rest[start + values.byte_offset()..];
    }
    strings
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// A page with a paragraph for each string.
pub fn paragraphs(source: &str) -> Response {
    Some((200, strings(source).iter().map(|text| format!("<p>{}</p>", escape(text))).collect()))
}
