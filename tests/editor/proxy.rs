//! The site behaves as it does without the editor.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::client::Editor;
use crate::common::Project;

const NAVIGATION: [&str; 2] = ["Sec-Fetch-Mode: navigate", "Sec-Fetch-Dest: document"];

/// A server that says what a test tells it to.
pub struct Site {
    pub port: u16,
    heard: Arc<Mutex<String>>,
}

impl Site {
    pub fn answering(answer: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::talking(move |stream| stream.write_all(answer.as_ref()).unwrap())
    }

    /// `talk` goes on after the head of each request.
    fn talking(talk: impl Fn(&mut TcpStream) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), heard: Arc::default() };
        let heard = Arc::clone(&site.heard);
        thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let head = read_until(&mut stream, "\r\n\r\n").to_lowercase();
                // The editor also connects only to see that the server is up.
                if !head.is_empty() {
                    *heard.lock().unwrap() += &head;
                    talk(&mut stream);
                }
            }
        });
        site
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// The heads of all requests, in lower case.
    pub fn heard(&self) -> String {
        self.heard.lock().unwrap().clone()
    }

    fn editor(&self) -> (Project, Editor) {
        let project = Project::new(&[]);
        let editor = Editor::start(&project, &[&self.url()]);
        (project, editor)
    }
}

pub fn page(html: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n{html}")
}

fn read_until(stream: &mut TcpStream, end: &str) -> String {
    let (mut text, mut byte) = (Vec::new(), [0]);
    while !text.ends_with(end.as_bytes()) && stream.read(&mut byte).unwrap() == 1 {
        text.extend(byte);
    }
    String::from_utf8(text).unwrap()
}

/// The page with `@` for the overlay's script.
fn marked(html: &str) -> String {
    let start = html.find("<script src=\"/__copyback/").unwrap();
    let end = start + html[start..].find("</script>").unwrap() + "</script>".len();
    format!("{}@{}", &html[..start], &html[end..])
}

#[test]
fn the_script_comes_first_and_every_other_byte_stays() {
    for expected in [
        "<!doctype html><html><head>@<script>go()</script></head><body>Tea</body></html>",
        "\u{feff}<!DOCTYPE HTML>\r\n<!-- <head> --><HTML><HEAD></HEAD>@<BODY>Чай</BODY>",
        "@<h1>Tea",
    ] {
        let site = Site::answering(page(&expected.replace('@', "")));
        assert_eq!(marked(&site.editor().1.send("GET /", &NAVIGATION, "").body), expected);
    }
}

#[test]
fn html_that_a_script_fetches_is_left_alone() {
    let site = Site::answering(page("<li>Tea</li>"));
    let fetch = ["Sec-Fetch-Mode: cors", "Sec-Fetch-Dest: empty"];
    assert_eq!(site.editor().1.send("GET /more", &fetch, "").body, "<li>Tea</li>");
}

#[test]
fn a_compressed_page_gets_the_script_too() {
    let head = page("").replacen("\r\n", "\r\nContent-Encoding: gzip\r\n", 1);
    let mut encoder = GzEncoder::new(head.into_bytes(), Compression::default());
    let html = format!("<body>{}", "<p>Tea</p>".repeat(50_000));
    encoder.write_all(html.as_bytes()).unwrap();
    let site = Site::answering(encoder.finish().unwrap());
    let answer = site.editor().1.send("GET /", &NAVIGATION, "");
    assert_eq!(marked(&answer.body), format!("@{html}"));
    assert!(!answer.head.contains("content-encoding"));
}

#[test]
fn a_stream_arrives_as_it_is_sent() {
    for (kind, first, last) in [
        ("text/html", "<title>Tea</title>", "<p>Done</p>"),
        ("text/event-stream", "data: one\n\n", "data: two\n\n"),
    ] {
        let (go_on, told) = mpsc::channel();
        let site = Site::talking(move |stream| {
            stream.write_all(page(first).replace("text/html", kind).as_bytes()).unwrap();
            told.recv().unwrap();
            stream.write_all(last.as_bytes()).unwrap();
        });
        let (_project, editor) = site.editor();
        let mut stream = editor.connect();
        stream.write_all(b"GET / HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
        assert!(read_until(&mut stream, first).ends_with(first));
        go_on.send(()).unwrap();
        assert_eq!(read_until(&mut stream, last), last);
    }
}

#[test]
fn a_request_is_repeated_if_the_server_closes_its_idle_connection_just_then() {
    let site = Site::talking(|stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nTea.").unwrap();
        read_until(stream, "\r\n\r\n");
    });
    let (_project, editor) = site.editor();
    let mut browser = editor.connect();
    for _ in 0..2 {
        let request = format!("GET /a.js HTTP/1.1\r\nHost: {}\r\n\r\n", editor.host);
        browser.write_all(request.as_bytes()).unwrap();
        assert!(read_until(&mut browser, "\r\n\r\n").starts_with("HTTP/1.1 200"));
        assert_eq!(read_until(&mut browser, "."), "Tea.");
    }
}

#[test]
fn a_socket_carries_bytes_both_ways() {
    const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n";
    let site = Site::talking(|stream| {
        write!(stream, "HTTP/1.1 101 Switching Protocols\r\n{UPGRADE}hello\n").unwrap();
        let line = BufReader::new(&*stream).lines().next().unwrap().unwrap();
        writeln!(stream, "{}", line.to_uppercase()).unwrap();
    });
    let (_project, editor) = site.editor();
    let mut stream = editor.connect();
    write!(stream, "GET /hot HTTP/1.1\r\nHost: localhost\r\n{UPGRADE}").unwrap();
    assert!(read_until(&mut stream, "hello\n").starts_with("HTTP/1.1 101"));
    stream.write_all(b"ping\n").unwrap();
    assert_eq!(read_until(&mut stream, "\n"), "PING\n");
}

#[test]
fn a_form_looks_as_if_it_came_from_the_site_and_its_redirect_leads_back() {
    let site = Site::talking(|stream| {
        let (form, port) = (read_until(stream, "=2"), stream.local_addr().unwrap().port());
        let head = format!(
            "Location: http://localhost:{port}/done?{form}\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2"
        );
        write!(stream, "HTTP/1.1 303 See Other\r\n{head}\r\nContent-Length: 0\r\n\r\n").unwrap();
    });
    let (_project, editor) = site.editor();
    let referer = format!("Referer: http://{}/shop", editor.host);
    let answer = editor.send("POST /order", &[&editor.origin(), &referer, "Cookie: c=3"], "cups=2");

    let (url, port) = (site.url(), site.port);
    for header in [
        format!("origin: {url}"),
        format!("referer: {url}/shop"),
        format!("host: 127.0.0.1:{port}"),
        "cookie: c=3".into(),
    ] {
        assert!(site.heard().contains(&format!("\n{header}\r")), "{}", site.heard());
    }
    assert!(answer.head.contains(&format!("location: http://{}/done?cups=2", editor.host)));
    assert!(answer.head.contains("set-cookie: a=1") && answer.head.contains("set-cookie: b=2"));
}

#[test]
fn another_sites_origin_reaches_the_server_as_it_is() {
    let site = Site::answering(page(""));
    site.editor().1.send("POST /order", &["Origin: http://shop.example"], "");
    assert!(site.heard().contains("\norigin: http://shop.example\r"));
}

#[test]
fn a_page_says_that_the_server_is_down_and_asks_again() {
    // It takes each connection, and hangs up.
    let site = Site::talking(|_| {});
    let answer = site.editor().1.send("GET /", &NAVIGATION, "");
    assert_eq!(answer.status, 502);
    assert!(answer.head.contains("refresh: 1") && answer.body.contains(&site.url()));
}

#[test]
fn a_page_says_that_the_server_has_none_at_an_address() {
    let site = Site::answering("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n".to_owned());
    let (_project, editor) = site.editor();
    let answer = editor.send("GET /", &NAVIGATION, "");
    assert!(answer.status == 404 && answer.body.contains("has no page here"));
    assert_eq!(editor.send("GET /a.js", &["Sec-Fetch-Dest: script"], "").body, "");
}

#[test]
fn plain_files_are_served_as_a_static_host_would() {
    let files = [
        ("index.html", "home"),
        ("café/index.html", "folder"),
        ("a.html", "bare"),
        ("404.html", "lost"),
        ("a.js", ""),
    ];
    let project = Project::new(&files);
    let editor = Editor::start(&project, &[]);
    for (path, status, body) in [
        ("/?a", 200, "home"),
        ("/caf%C3%A9/", 200, "folder"),
        ("/a", 200, "bare"),
        ("/b", 404, "lost"),
    ] {
        let answer = editor.get(path);
        assert_eq!((answer.status, &*answer.body), (status, body));
    }
    assert!(editor.get("/caf%C3%A9?a").head.contains("location: /caf%c3%a9/?a"));
    assert!(editor.get("/a.js").head.contains("content-type: text/javascript; charset=utf-8"));
}
