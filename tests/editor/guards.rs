//! Who may write: a test for each line of that part of `docs/editor.md`.

use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::client::{Editor, save, view};
use crate::common::Project;
use crate::proxy::{Site, page};

const PAGE: &str = "<p>Tea</p>";

fn tea_shop() -> (Project, Editor) {
    let project = Project::new(&[("index.html", PAGE)]);
    let editor = Editor::start(&project, &[]);
    (project, editor)
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_only() {
    let (_project, editor) = tea_shop();
    // A socket that listened on every address would have taken this one too.
    let other_address = ("127.0.0.2", editor.port());
    let listener = TcpListener::bind(other_address).unwrap();
    TcpStream::connect(other_address).unwrap();
    listener.accept().unwrap();
}

#[test]
fn it_answers_only_to_a_loopback_host() {
    let (_project, editor) = tea_shop();
    let status = |host: &str| editor.send("GET /", &[&format!("Host: {host}")], "").status;
    for host in ["localhost:1", "127.0.0.1", "[::1]:1", "shop.localhost:1", "LOCALHOST"] {
        assert_eq!(status(host), 200, "{host}");
    }
    for host in
        ["shop.example", "localhost.example", "127.0.0.1.example", "shop.example@localhost", ""]
    {
        assert_eq!(status(host), 403, "{host}");
    }
    let rebound = ["Host: shop.example", "Origin: http://shop.example"];
    assert_eq!(editor.send("POST /__copyback/api/token", &rebound, "").status, 403);
}

#[test]
fn it_forwards_only_to_the_server_that_it_was_given() {
    let (given, other) = (Site::answering(page("given")), Site::answering(page("other")));
    let project = Project::new(&[]);
    let editor = Editor::start(&project, &[&given.url()]);
    let other_host = format!("127.0.0.1:{}", other.port);

    assert!(editor.get(&format!("{}/a", other.url())).body.contains("given"));
    assert!(editor.get(&format!("//{other_host}/a")).body.contains("given"));
    assert!(editor.send("GET /", &[&format!("Host: {other_host}")], "").body.contains("given"));
    assert_eq!(editor.send(&format!("CONNECT {other_host}"), &[], "").status, 405);
    assert_eq!(other.heard(), "");
}

#[test]
fn a_write_needs_this_runs_token_and_the_editors_own_origin() {
    let (project, editor) = tea_shop();
    let (token, origin) = (editor.token(), editor.origin());
    let earlier_token = Editor::start(&project, &[]).token();
    let body = save(&view(&["Tea"]), 0, "Chai").to_string();
    let wrong: [&[&str]; 6] = [
        &[&origin],
        &[&origin, "X-Copyback-Token: "],
        &[&origin, &earlier_token],
        &[&token],
        &[&token, "Origin: null"],
        &[&token, "Origin: http://localhost:1"],
    ];
    for route in ["save", "undo", "redo", "commit", "rename", "discard", "changes", "verdicts"] {
        for headers in wrong {
            let answer = editor.send(&format!("POST /__copyback/api/{route}"), headers, &body);
            assert_eq!(answer.status, 403, "{route} {headers:?}");
        }
    }
    assert_eq!(editor.send("GET /__copyback/api/save", &[&token, &origin], &body).status, 403);
    assert_eq!(project.read("index.html"), PAGE);

    editor.send("POST /__copyback/api/save", &[&token, &origin], &body);
    assert_eq!(project.read("index.html"), "<p>Chai</p>");
}

#[test]
fn another_site_cannot_read_the_token() {
    let open_to_all =
        page("<p>Tea</p>").replacen("\r\n", "\r\nAccess-Control-Allow-Origin: *\r\n", 1);
    let (site, project) = (Site::answering(open_to_all), Project::new(&[]));
    let editor = Editor::start(&project, &[&site.url()]);
    let token = editor.token().split_off("X-Copyback-Token: ".len());
    let page = editor.get("/");
    let script = page.body.split('"').find(|part| part.ends_with("boot.js")).unwrap();
    let other = "Origin: http://localhost:1";

    for line in ["GET", "POST", "OPTIONS"].map(|method| format!("{method} /__copyback/api/token")) {
        for answer in [editor.send(&line, &[other], ""), editor.send(&line, &[], "")] {
            assert_eq!(answer.status, 403);
            assert!(!answer.head.contains("access-control-allow"));
        }
    }
    for answer in [editor.get(script), editor.get(&script.replace("boot", "api")), editor.get("/")]
    {
        assert_eq!(answer.status, 200);
        assert!(!answer.body.contains(&token) && !answer.head.contains(&token));
    }
    assert!(!site.heard().contains(&token));
}

#[test]
fn a_request_names_no_path_to_write_and_no_command_to_run() {
    let link = r#"<p href="/tea">Tea</p>"#;
    let files = [("site/index.html", link), ("site/notes.txt", "Tea"), ("outside.html", PAGE)];
    let project = Project::new(&files);
    let editor = Editor::start(&project, &["--root", "site"]);
    let before = project.files();

    for file in ["../outside.html", project.path("outside.html").to_str().unwrap(), "notes.txt"] {
        let mut message = save(&view(&["Tea"]), 0, "Chai");
        message["view"]["url"] = json!(format!("/{file}"));
        message["view"]["elements"][1]["tag"] = json!("nav");
        message["view"]["elements"][1]["hint"] = json!({ "file": file, "start": [1, 1] });
        message["chosen"] = json!({ "file": file, "line": 1 });
        (message["file"], message["fallback"]) = (json!(file), json!("touch ran"));
        assert_eq!(editor.ask("save", message)["state"], "refused");
    }
    let mut message = save(&view(&["/tea"]), 0, "/chai");
    message["view"]["texts"][0]["attribute"] = json!("href");
    assert_eq!(editor.ask("save", message)["reason"]["code"], "invalid_op");
    assert_eq!(editor.post("undo", &json!({ "id": "../outside.html" })).status, 400);
    assert_eq!(editor.post("run", &json!({})).status, 404);
    assert_eq!(project.files(), before);
}

#[test]
fn as_a_file_server_it_gives_nothing_hidden_or_outside_the_root() {
    let project = Project::new(&[
        ("site/index.html", PAGE),
        ("site/.env", "secret"),
        ("site/.git/config", "secret"),
        ("site/a/.key.html", "secret"),
        ("outside.txt", "secret"),
    ]);
    #[cfg(unix)]
    for (link, target) in [("out.txt", "../outside.txt"), ("up", ".."), ("env.txt", ".env")] {
        std::os::unix::fs::symlink(target, project.path("site").join(link)).unwrap();
    }
    let editor = Editor::start(&project, &["--root", "site"]);
    let absolute = format!("/{}", project.path("outside.txt").display());
    let paths = "/.env /%2eenv /.git/config /a/.key /a/../.env /../outside.txt /%2e%2e/outside.txt \
                 /..%2foutside.txt /..%5coutside.txt /out.txt /up/outside.txt /env.txt /a/ /index.html%00";
    for path in paths.split_whitespace().chain([&*absolute]) {
        assert_eq!(editor.get(path).status, 404, "{path}");
    }
    assert_eq!(editor.send("PUT /index.html", &[], "gone").status, 405);
    assert!(editor.get("/index.html").body.ends_with(PAGE));
}

#[test]
fn a_body_past_the_limit_is_refused() {
    let (project, editor) = tea_shop();
    let answer = editor.post("save", &save(&view(&["Tea"]), 0, &"a".repeat(16 << 20)));
    assert_eq!(
        (answer.status, &*answer.body),
        (413, "The request is over the limit of 16777216 bytes.")
    );
    let long_text = save(&view(&["Tea"]), 0, &"a".repeat(65 << 10));
    assert_eq!(editor.ask("save", long_text)["reason"]["code"], "limit");
    assert_eq!(project.read("index.html"), PAGE);
}

#[test]
fn a_view_that_does_not_hold_together_is_refused() {
    let (_project, editor) = tea_shop();
    for (pointer, value) in
        [("/elements/1/parent", 1), ("/elements/1/parent", 9), ("/texts/0/element", 9)]
    {
        let mut broken = view(&["Tea"]);
        *broken.pointer_mut(pointer).unwrap() = json!(value);
        let verdicts = editor.ask("verdicts", json!({ "view": broken, "texts": [0, 7] }));
        assert_eq!([&verdicts[0]["state"], &verdicts[1]["state"]], ["locked"; 2]);
    }
}
