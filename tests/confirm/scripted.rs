//! Each verdict, and each way in which a server can behave.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::{DONE, FAULT, Project, REFUSED, Run, entry, event, event_of, op, wait_until};
use crate::server::{Response, Server, escape, paragraphs, strings};

const VIEW: &str = "views.py";

/// A Python file, and a server that shows it as `render` says.
fn site(source: &str, render: impl FnMut(&str) -> Response + Send + 'static) -> (Project, Server) {
    let project = Project::new(&[(VIEW, source)]);
    let server = Server::of(&project, VIEW, render);
    (project, server)
}

fn confirm(project: &Project, server: &Server, event: &Value) -> Run {
    project.apply(event, &["--confirm", &server.url])
}

/// Applies one edit that must be refused with `code`, and leave no trace.
#[track_caller]
fn refused(project: &Project, server: &Server, edit: (&str, &str, &str), code: &str) -> Run {
    let before = project.files();
    let run = project.apply(&event(&[edit]), &["--confirm", &server.url, "--confirm-wait", "2"]);
    assert_eq!(run.json()["failed"][0]["code"], code, "{run:#?}");
    assert_eq!(project.files(), before);
    assert!(!project.run(&["log"]).stdout.contains(edit.2));
    run.exits(REFUSED)
}

#[test]
fn a_batch_that_is_right_costs_one_look_before_and_one_after() {
    let project = Project::new(&[("index.html", "<body><h1>Tea</h1><p>Cake</p><b>Jam</b></body>")]);
    let server = Server::of(&project, "index.html", |source| Some((200, source.to_owned())));
    let edits = [("body>h1", "Tea", "Chai"), ("body>p", "Cake", "Pie"), ("body>b", "Jam", "Honey")];
    confirm(&project, &server, &event(&edits)).exits(DONE);
    assert_eq!(project.read("index.html"), "<body><h1>Chai</h1><p>Pie</p><b>Honey</b></body>");
    assert_eq!(server.sources().len(), 2);
}

#[test]
fn twenty_equal_cells_are_told_apart_in_one_trial() {
    let cells = |changed| {
        let cell = |nth| if nth == changed { "\"No\"" } else { "\"Yes\"" };
        format!("CELLS = [{}]\n", (1..=20).map(cell).collect::<Vec<_>>().join(", "))
    };
    let (project, server) = site(&cells(0), paragraphs);
    confirm(&project, &server, &event(&[("body>p:nth-of-type(17)", "Yes", "No")]))
        .exits(DONE)
        .says("views.py:1");
    assert_eq!(project.read(VIEW), cells(17));
    assert_eq!(server.sources().len(), 3);

    project.run(&["undo"]).exits(DONE);
    assert_eq!(project.read(VIEW), cells(0));
}

#[test]
fn one_write_holds_what_reading_found_and_what_the_page_did() {
    let page = "<body><h1>Tea</h1></body>";
    let project = Project::new(&[("index.html", page), (VIEW, "a = \"Cake\"\nb = \"Pie\"\n")]);
    let html = project.path("index.html");
    let server = Server::of(&project, VIEW, move |source| {
        Some((200, std::fs::read_to_string(&html).unwrap() + &paragraphs(source)?.1))
    });
    let swap = [op("body>h1", "Tea", "Chai"), op("body>p", "Cake", "Pie")];
    let event =
        event_of(&[entry("a", &swap), entry("b", &[op("body>p:nth-of-type(2)", "Pie", "Cake")])]);
    confirm(&project, &server, &event).exits(DONE);
    assert_eq!(project.read("index.html"), page.replace("Tea", "Chai"));
    assert_eq!(project.read(VIEW), "a = \"Pie\"\nb = \"Cake\"\n");

    // Delivered again, it swaps nothing back.
    assert_eq!(
        confirm(&project, &server, &event).exits(DONE).json()["files"],
        serde_json::json!([])
    );
    project.run(&["undo"]).exits(DONE);
    assert_eq!(project.read("index.html"), page);
    assert_eq!(project.read(VIEW), "a = \"Cake\"\nb = \"Pie\"\n");
}

#[test]
fn the_changed_words_of_a_composed_text_are_found() {
    let source = "a = \"Only %d left in \" \"our shop\"\n";
    let (project, server) = site(source, |source| {
        Some((200, format!("<p>{}</p>", strings(source).concat().replace("%d", "3"))))
    });
    refused(
        &project,
        &server,
        ("body>p", "Only 3 left in our shop", "Only 4 left in our shop"),
        "not_found",
    );
    confirm(
        &project,
        &server,
        &event(&[("body>p", "Only 3 left in our shop", "Just 3 left at the shop")]),
    )
    .exits(DONE);
    assert_eq!(project.read(VIEW), "a = \"Just %d left at \" \"the shop\"\n");
}

#[test]
fn data_that_a_server_reads_from_disk_is_found() {
    let project = Project::new(&[("data/menu.json", "[\"Tea\", \"Tea\"]"), ("notes.md", "Tea\n")]);
    let server = Server::of(&project, "data/menu.json", paragraphs);
    confirm(&project, &server, &event(&[("body>p:nth-of-type(2)", "Tea", "\"Chai\"")])).exits(DONE);
    assert_eq!(project.read("data/menu.json"), "[\"Tea\", \"\\\"Chai\\\"\"]");
    assert_eq!(project.read("notes.md"), "Tea\n");

    let project = Project::new(&[("menu.toml", "drinks = [\"Tea\", \"Tea\"]\n")]);
    let server = Server::of(&project, "menu.toml", paragraphs);
    confirm(&project, &server, &event(&[("body>p", "Tea", "\"Chai\"")])).exits(DONE);
    assert_eq!(project.read("menu.toml"), "drinks = [\"\\\"Chai\\\"\", \"Tea\"]\n");
}

#[test]
fn a_page_that_is_built_from_a_template_is_edited_in_the_template() {
    let page = |text: &str| format!("<body><p>{}</p></body>", text.trim_start_matches("p "));
    let project = Project::new(&[("index.pug", "p Tea"), ("index.html", &page("Tea"))]);
    let building = Server::of(&project, "index.pug", move |source| Some((200, page(source))));
    confirm(&project, &building, &event(&[("body>p", "Tea", "Chai")])).exits(DONE);
    assert_eq!([project.read("index.pug"), project.read("index.html")], ["p Chai", &page("Tea")]);

    project.run(&["undo"]).exits(DONE);
    let serving = Server::of(&project, "index.html", |source| Some((200, source.to_owned())));
    let options = ["--confirm", &serving.url, "--confirm-wait", "2"];
    project.apply(&event(&[("body>p", "Tea", "Mate")]), &options).exits(DONE).says("index.pug:1");
    assert_eq!([project.read("index.pug"), project.read("index.html")], ["p Tea", &page("Mate")]);
}

#[test]
fn html_whose_holes_no_dialect_claims_has_candidates() {
    let template = "<body>{if $open}<p>Tea</p>{/if}</body>";
    let project = Project::new(&[("shop.html", template)]);
    let server = Server::of(&project, "shop.html", |source| {
        Some((200, source.replace("{if $open}", "").replace("{/if}", "")))
    });
    confirm(&project, &server, &event(&[("body>p", "Tea", "{$key}")])).exits(DONE);
    assert_eq!(project.read("shop.html"), template.replace("Tea", "&#123;$key}"));
}

#[test]
fn an_attribute_and_the_title_are_found() {
    let source =
        "- const name = \"Tea\"\ninput.a(placeholder=\"Tea\")\ninput.b(placeholder=\"Tea\")\n";
    let project = Project::new(&[("shop.pug", source)]);
    let server = Server::of(&project, "shop.pug", |source| {
        let [title, a, b] = &strings(source)[..] else { panic!() };
        let inputs = format!("<input placeholder='{a}'><input class=b placeholder='{b}'>");
        Some((200, format!("<title>{title}</title>{inputs}")))
    });
    let edit = |new, place: &[&str]| {
        project.run(&[&["edit", "Tea", new, "--confirm", &server.url], place].concat()).exits(DONE)
    };
    edit("Chai", &["--at", "input.b", "--attribute", "placeholder"]);
    edit("Mate", &["--at", "head>title"]);
    assert_eq!(strings(&project.read("shop.pug")), ["Mate", "Tea", "Chai"]);
}

#[test]
fn typed_markup_is_never_markup_even_during_a_trial() {
    let new = "<script>alert(1)</script> tea";
    let (project, raw) =
        site("a = \"Tea\"\n", |source| Some((200, format!("<p>{}</p>", strings(source)[0]))));
    confirm(&project, &raw, &event(&[("body>p", "Tea", new)])).exits(DONE);
    assert_eq!(project.read(VIEW), "a = \"&lt;script>alert(1)&lt;/script> tea\"\n");
    assert!(raw.sources().iter().all(|source| !source.contains("<script")));

    let (project, escaping) = site("a = \"Tea\"\n", paragraphs);
    confirm(&project, &escaping, &event(&[("body>p", "Tea", new)])).exits(DONE);
    assert_eq!(project.read(VIEW), format!("a = \"{new}\"\n"));
}

#[test]
fn a_change_that_does_more_than_the_text_is_taken_back_alone() {
    let (project, server) = site("a = [\"Tea\", \"Cake\"]\n", |source| {
        let [tea, cake] = &strings(source)[..] else { panic!() };
        Some((200, format!("<a href='/{}'>{tea}</a><p>{cake}</p>", tea.to_lowercase())))
    });
    let run =
        confirm(&project, &server, &event(&[("body>a", "Tea", "Chai"), ("body>p", "Cake", "Pie")]));
    assert_eq!(run.exits(REFUSED).says("turns the href").json()["failed"][0]["code"], "coupled");
    assert_eq!(project.read(VIEW), "a = [\"Tea\", \"Pie\"]\n");
}

#[test]
fn a_use_that_the_page_does_not_show_is_still_refused() {
    let (project, server) =
        site("state = \"Open\"\nif state == 'Open':\n    notify()\n", paragraphs);
    refused(&project, &server, ("body>p", "Open", "Shut"), "coupled").says("\"line\":2");

    let app = "const tab = \"Tea\";\nexport default () => <p onClick={() => fetch('/api/' + tab)}>{tab}</p>;\n";
    let project = Project::new(&[("src/App.jsx", app)]);
    let server = Server::of(&project, "src/App.jsx", paragraphs);
    refused(&project, &server, ("body>p", "Tea", "Chai"), "coupled");
    assert_eq!(server.sources().len(), 0);
}

#[test]
fn two_texts_for_one_origin_are_both_refused() {
    let (project, server) =
        site("a = \"Tea\"\n", |source| Some((200, paragraphs(source)?.1.repeat(2))));
    let run = confirm(
        &project,
        &server,
        &event(&[("body>p", "Tea", "Chai"), ("body>p:nth-of-type(2)", "Tea", "Mate")]),
    );
    assert_eq!(run.exits(REFUSED).json()["failed"][1]["code"], "conflict");
    assert_eq!(project.read(VIEW), "a = \"Tea\"\n");
}

#[test]
fn a_selector_that_fits_two_origins_is_ambiguous() {
    let (project, server) = site("a = [\"Tea\", \"Tea\"]\n", paragraphs);
    project
        .run(&["edit", "Tea", "Chai", "--confirm", &server.url])
        .exits(REFUSED)
        .says("ambiguous");
    project
        .run(&["edit", "Tea", "Chai", "--at", "p:nth-of-type(1)", "--confirm", &server.url])
        .exits(DONE);
    assert_eq!(project.read(VIEW), "a = [\"Chai\", \"Tea\"]\n");
}

#[test]
fn a_clock_and_a_random_id_are_no_effect() {
    let mut loads = 0;
    let (project, server) = site("a = \"Tea\"\n", move |source| {
        loads += 1;
        Some((200, format!("{}<b id=b{loads}>9:{loads}</b>", paragraphs(source)?.1)))
    });
    confirm(&project, &server, &event(&[("body>p", "Tea", "Chai")])).exits(DONE);
}

#[test]
fn what_changed_once_by_itself_is_no_effect() {
    let mut loads = 0;
    let (project, server) = site("a = \"Tea\"\n", move |source| {
        loads += 1;
        Some((200, format!("{}<b>9:0{}</b>", paragraphs(source)?.1, loads.min(2))))
    });
    confirm(&project, &server, &event(&[("body>p", "Tea", "Chai")])).exits(DONE);
}

#[test]
fn where_the_place_is_not_on_the_page_reading_decides() {
    let project =
        Project::new(&[("index.html", "<body><h1>Tea</h1></body>"), (VIEW, "a = \"Cake\"")]);
    let server = Server::of(&project, VIEW, |_| Some((200, "<h1>Sign in</h1>".to_owned())));
    let run = confirm(
        &project,
        &server,
        &event(&[("body>h1", "Tea", "Chai"), ("body>p", "Cake", "Pie")]),
    );
    assert_eq!(run.says("was not seen").json()["appliedEntryIds"], serde_json::json!(["e1"]));
    assert_eq!(project.read(VIEW), "a = \"Cake\"");
}

#[test]
fn a_slow_rebuild_is_not_taken_for_a_later_trial() {
    // Each version of the source shows a second after it was first seen.
    let mut versions: Vec<(Instant, String)> = Vec::new();
    let (project, server) = site("a = [\"Tea\", \"Tea\"]\n", move |source| {
        if versions.last().is_none_or(|(_, last)| last != source) {
            versions.push((Instant::now(), source.to_owned()));
        }
        let built = versions.iter().rfind(|(since, _)| since.elapsed() > Duration::from_secs(1));
        paragraphs(&built.unwrap_or(&versions[0]).1)
    });
    confirm(&project, &server, &event(&[("body>p:nth-of-type(2)", "Tea", "Chai")])).exits(DONE);
    assert_eq!(project.read(VIEW), "a = [\"Tea\", \"Chai\"]\n");
}

#[test]
fn a_server_may_restart_behind_a_gateway_or_not() {
    let (mut running, mut down) = (String::new(), 0);
    let (project, server) = site("a = [\"Tea\", \"Tea\"]\n", move |source| {
        if running != source {
            (running, down) = (source.to_owned(), 6);
        }
        down -= 1;
        match down {
            ..=0 => paragraphs(source),
            1 => Some((502, String::new())),
            _ => None,
        }
    });
    confirm(&project, &server, &event(&[("body>p", "Tea", "Chai")])).exits(DONE);
    assert_eq!(project.read(VIEW), "a = [\"Chai\", \"Tea\"]\n");
}

#[test]
fn an_error_page_takes_the_write_back() {
    let (project, server) = site("a = \"Tea\"\n", |source| {
        if source.contains("\"Tea\"") {
            paragraphs(source)
        } else {
            Some((500, "<p>Chai</p>".to_owned()))
        }
    });
    refused(&project, &server, ("body>p", "Tea", "Chai"), "unverified").says("status 500");
}

#[test]
fn a_candidate_that_breaks_the_page_does_not_hide_the_origin() {
    let (project, server) = site("table = \"Tea\"\ntitle = \"Tea\"\n", |source| {
        let [table, title] = &strings(source)[..] else { panic!() };
        Some((if table == "Tea" { 200 } else { 500 }, format!("<p>{}</p>", escape(title))))
    });
    confirm(&project, &server, &event(&[("body>p", "Tea", "Chai")])).exits(DONE);
    assert_eq!(project.read(VIEW), "table = \"Tea\"\ntitle = \"Chai\"\n");
}

#[test]
fn a_server_that_never_picks_the_change_up_is_named() {
    let project = Project::new(&[("index.html", "<body><p>Tea</p></body>")]);
    let server = Server::of(&project, "index.html", |_| Some((200, "<p>Tea</p>".to_owned())));
    refused(&project, &server, ("body>p", "Tea", "Chai"), "unverified")
        .says("may not follow this folder");
}

#[test]
fn a_server_that_never_answers_is_a_fault() {
    let (project, server) = site("a = \"Tea\"\n", |_| None);
    let options = ["--confirm", &server.url, "--confirm-wait", "1"];
    project
        .apply(&event(&[("body>p", "Tea", "Chai")]), &options)
        .exits(FAULT)
        .says("no answer")
        .says("\"entryId\"");
    assert_eq!(project.read(VIEW), "a = \"Tea\"\n");
}

#[test]
fn without_a_browser_the_servers_own_html_is_confirmed() {
    let (project, server) =
        site("a = \"Tea\"\n", |source| Some((200, paragraphs(source)?.1 + "<script></script>")));
    let mut command = project.command(&["edit", "Tea", "Chai", "--confirm", &server.url]);
    let run = Run::from(command.env("COPYBACK_BROWSER", project.path("absent")).output().unwrap());
    run.exits(DONE).says("only the server's own HTML was looked at");
}

/// Starts an edit whose trial the server never shows, and waits until that trial is on the disk.
fn in_trial(source: &str) -> (Project, std::process::Child) {
    let (project, server) = site(source, |_| paragraphs("\"Tea\""));
    let child =
        project.start_apply(&event(&[("body>p", "Tea", "Chai")]), &["--confirm", &server.url]);
    wait_until(|| project.read(VIEW) != source);
    (project, child)
}

#[test]
#[cfg(unix)]
fn ctrl_c_takes_the_trial_back_and_keeps_another_writers_change() {
    let (project, child) = in_trial("a = [\"Tea\", \"Tea\"]\n\nb = 1\n");
    project.edit(VIEW, "b = 1", "b = 2");
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(130).says("interrupted");
    assert_eq!(project.read(VIEW), "a = [\"Tea\", \"Tea\"]\n\nb = 2\n");
}

#[test]
fn the_next_command_takes_back_a_trial_that_was_killed() {
    let (project, mut child) = in_trial("a = \"Tea\"\n");
    child.kill().and_then(|()| child.wait()).unwrap();
    project.apply(&event(&[]), &[]).says("taken back");
    assert_eq!(project.read(VIEW), "a = \"Tea\"\n");
    assert!(!project.run(&["log"]).stdout.contains("Chai"));
}

#[test]
fn a_file_that_another_writer_changes_between_trials_is_searched_again() {
    let project = Project::new(&[(VIEW, "a = [\"Tea\", \"Tea\"]\n")]);
    let mut path = Some(project.path(VIEW));
    let server = Server::of(&project, VIEW, move |source| {
        if let Some(path) = path.take_if(|_| !source.contains("\"Tea\"")) {
            std::fs::write(path, format!("import os\n\n{source}")).unwrap();
        }
        paragraphs(source)
    });
    confirm(&project, &server, &event(&[("body>p", "Tea", "Chai")])).exits(DONE);
    assert_eq!(project.read(VIEW), "import os\n\na = [\"Chai\", \"Tea\"]\n");
}

#[test]
#[cfg(unix)]
fn a_confirmed_write_must_still_pass_the_checks() {
    let (project, server) = site("a = \"Tea\"\n", paragraphs);
    project.write(
        "copyback.toml",
        "[[check]]\nid = 'old'\ncommand = ['grep', '-v', 'Chai', 'views.py']\n",
    );
    let options = ["--confirm", &server.url, "--check"];
    project
        .apply(&event(&[("body>p", "Tea", "Chai")]), &options)
        .exits(REFUSED)
        .says("check_failed");
    project.apply(&event(&[("body>p", "Tea", "Mate")]), &options).exits(DONE);
    assert_eq!(project.read(VIEW), "a = \"Mate\"\n");
}
