//! Real dev servers, and the installed browser.

#![cfg(unix)]

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::common::{CHECKOUT, DONE, Project, REFUSED, Run, event, node_module, wait_until};
use crate::server::{Server, strings};

/// A project with its dev server running.
struct Site {
    project: Project,
    url: String,
    server: Child,
}

impl Site {
    /// Runs `command` with a free port as its last word.
    fn start(project: Project, command: &[&str]) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut server = Command::new(command[0]);
        server.args(&command[1..]).arg(address.port().to_string()).current_dir(project.root());
        server.env("NEXT_TELEMETRY_DISABLED", "1").env("PYTHONDONTWRITEBYTECODE", "1");
        server.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let server = server.process_group(0).spawn().unwrap();
        let site = Self { project, url: format!("http://{address}"), server };
        wait_until(|| TcpStream::connect(address).is_ok());
        site
    }

    fn confirm(&self, edits: &[(&str, &str, &str)]) -> Run {
        self.project.apply(&event(edits), &["--confirm", &self.url, "--confirm-wait", "60"])
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let group = format!("kill -s KILL -- -{}", self.server.id());
        let _ = Command::new("sh").args(["-c", &group]).status();
        let _ = self.server.wait();
    }
}

#[test]
#[ignore = "needs Vite and Chromium"]
fn vite_shows_data_that_a_script_fetches() {
    let main = "const dishes = await (await fetch('/menu.json')).json();\n\
        alert('Welcome');\n\
        for (const dish of dishes) {\n\
          const item = document.createElement('li');\n\
          item.append(dish);\n\
          document.querySelector('ul').append(item);\n\
        }\n";
    let project = Project::new(&[
        (
            "index.html",
            "<body><h1>Menu</h1><ul></ul><script type=module src=/main.js></script></body>",
        ),
        ("main.js", main),
        ("public/menu.json", r#"["Soup", "Soup", "Soup"]"#),
    ]);
    let vite = node_module(".bin/vite");
    let site = Site::start(project, &[vite.to_str().unwrap(), "--host", "127.0.0.1", "--port"]);

    let run = site
        .confirm(&[("body>h1", "Menu", "Lunch"), ("body>ul>li:nth-of-type(2)", "Soup", "Stew")]);
    assert!(!run.exits(DONE).stdout.contains("not seen"));
    assert_eq!(site.project.read("public/menu.json"), r#"["Soup", "Stew", "Soup"]"#);
    assert!(site.project.read("index.html").contains("<h1>Lunch</h1>"));
}

#[test]
#[ignore = "needs Next and Chromium"]
fn next_shows_a_text_that_goes_through_unknown_code() {
    let layout = "export default ({ children }) => <html><body>{children}</body></html>;\n";
    let page = "import { inspect } from 'node:util';\n\n\
        const shown = (text) => inspect(text).slice(1, -1);\n\
        const [first, second] = ['Open late', 'Open late'];\n\n\
        export default () => <main><h1>Hours</h1><p>{shown(second)}</p></main>;\n";
    let project = Project::new(&[
        ("package.json", r#"{ "dependencies": { "next": "*" } }"#),
        ("app/layout.js", layout),
        ("app/page.js", page),
    ]);
    symlink(Path::new(CHECKOUT).join("tests/sites/node_modules"), project.path("node_modules"))
        .unwrap();
    let site = Site::start(project, &["node_modules/.bin/next", "dev", "-H", "127.0.0.1", "-p"]);

    site.confirm(&[("body>main>h1", "Hours", "Times"), ("body>main>p", "Open late", "Open early")])
        .exits(DONE);
    let expected = page.replace("Hours", "Times").replace("'Open late']", "'Open early']");
    assert_eq!(site.project.read("app/page.js"), expected);
}

const FLASK_APP: &str = r#"import sqlite3

from flask import Flask, render_template

app = Flask(__name__)


@app.route("/")
def home():
    rows = sqlite3.connect("posts.db").execute("select title from posts where title = ?", ["Hello"])
    return render_template("home.html", heading="Our blog", motto='Our blog', posts=rows.fetchall())
"#;

#[test]
#[ignore = "needs Flask"]
fn flask_shows_a_views_text_and_a_database_filter_is_taken_back() {
    let template = "<body><h1>{{ heading }}</h1><p>{{ motto }}</p>\
        {% for post in posts %}<h2>{{ post[0] }}</h2>{% endfor %}</body>";
    let project = Project::new(&[("app.py", FLASK_APP), ("templates/home.html", template)]);
    let seed = "import sqlite3; sqlite3.connect('posts.db')\
        .executescript(\"create table posts (title); insert into posts values ('Hello')\")";
    assert!(
        Command::new("python3")
            .args(["-c", seed])
            .current_dir(project.root())
            .status()
            .unwrap()
            .success()
    );
    let site = Site::start(project, &["flask", "run", "--debug", "--port"]);

    site.confirm(&[("body>h2", "Hello", "Goodbye")]).exits(REFUSED).says("app.py");
    assert_eq!(site.project.read("app.py"), FLASK_APP);

    site.confirm(&[("body>p", "Our blog", "It's <our> blog")]).exits(DONE);
    assert_eq!(site.project.read("app.py"), FLASK_APP.replace("'Our blog'", r"'It\'s <our> blog'"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Chromium"]
fn the_browser_reaches_no_other_host_unless_it_may() {
    let project = Project::new(&[("views.py", "a = \"Tea\"\n")]);
    // To the browser, this address is a host like any other.
    let other = Server::at("127.0.0.2", project.path("views.py"), |_| Some((200, String::new())));
    let script = format!("<script src='{}/count.js'></script>", other.url);
    let server = Server::of(&project, "views.py", move |source| {
        Some((
            200,
            format!(
                "<p></p>{script}<script>document.body.firstChild.append({:?})</script>",
                strings(source)[0]
            ),
        ))
    });

    project.run(&["edit", "Tea", "Chai", "--confirm", &server.url]).exits(DONE);
    assert_eq!(other.sources().len(), 0);
    project
        .run(&["edit", "Chai", "Mate", "--confirm", &server.url, "--confirm-online"])
        .exits(DONE);
    assert_ne!(other.sources().len(), 0);
}
