//! `copyback rename`

mod common;

use common::{DONE, FAULT, Project, REFUSED};

/// Renames "Acme" to `new`. Each file is a path and its text, with `[Acme|x]` where it becomes `x`.
#[track_caller]
fn check(new: &str, files: &[(&str, &str)]) -> Vec<String> {
    let choice = regex_lite::Regex::new(r"\[([^\[\]|]*)\|([^\[\]]*)\]").unwrap();
    let project = Project::new(&[]);
    files.iter().for_each(|(path, text)| project.write(path, &*choice.replace_all(text, "$1")));
    let result = project.run(&["rename", "Acme", new, "--json"]).json();
    for (path, text) in files {
        assert_eq!(project.read(path), choice.replace_all(text, "$2"), "{result:#}");
    }
    let left = result["left"].as_array().unwrap().iter();
    left.map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"])).collect()
}

#[test]
fn markup_is_renamed_and_what_is_no_copy_is_listed() {
    let page = r#"<head><title>[Acme|Bolt] | Home</title>
<meta name="description" content="Why [Acme|Bolt]?"><meta property="og:site_name" content="[Acme|Bolt]">
</head><body><img alt="The [Acme|Bolt] logo"><p>[Acme|Bolt]'s tools, [Acme|Bolt]-made. Not Acmes.</p>
<a class="Acme" href="/Acme">[Acme|Bolt]</a>
<p>Write to hello@Acme.test</p>
<pre><code>Acme.start()</code></pre>
<!-- Acme -->
<select><option>Acme</option><option value="1">[Acme|Bolt]</option></select></body>"#;
    let left =
        check("Bolt", &[("index.html", page), ("a.css", ".Acme {}"), ("app.py", "x = 'Acme'")]);
    let lines = [4, 4, 5, 6, 7, 8].map(|line| format!("index.html:{line}"));
    assert_eq!(left, [&lines[..], &["a.css:1".to_owned(), "app.py:1".to_owned()]].concat());
}

#[test]
fn data_is_renamed_where_it_is_shown() {
    let app = "import Acme from './Acme.jsx';
import { db } from 'some-database';
const plans = [{ name: '[Acme|Bolt] Pro' }];
const storageKey = 'Acme';
const slug = 'Acme';
export const load = () => db.find({ title: 'Acme' }, localStorage.getItem(storageKey));
export default () => <Acme heading=\"Meet [Acme|Bolt]\">
  {plans.map((plan) => <li>{plan.name}</li>)}<a href={`/${slug}`}>{slug}</a></Acme>;
";
    let card = "export default ({ heading, children }) => <ul title={heading}>{children}</ul>;\n";
    let left = check("Bolt", &[("src/App.jsx", app), ("src/Acme.jsx", card)]);
    assert_eq!(left, [1, 1, 4, 5, 6, 7, 8].map(|line| format!("src/App.jsx:{line}")));
}

#[test]
fn a_key_follows_the_text_that_looks_it_up() {
    let app = "const colours = { [Acme|'Bolt Co']: 'red' };
const others = { Acme: 1 };
export default () => ['[Acme|Bolt Co]'].map((name) => <b style={{ color: colours[name] }}>{name}</b>);
";
    assert_eq!(check("Bolt Co", &[("src/App.jsx", app)]), ["src/App.jsx:2"]);
}

#[test]
fn catalogs_are_renamed_in_every_language() {
    let left = check(
        "Bolt",
        &[
            ("locales/en.json", r#"{ "Acme": { "hello": "Hello from [Acme|Bolt], {Acme}" } }"#),
            ("locales/ja.json", r#"{ "hello": "[Acme|Bolt]へようこそ" }"#),
            ("locales/de.yaml", "hello: Hallo von [Acme|Bolt]\n"),
        ],
    );
    assert_eq!(left, ["locales/en.json:1"; 2]);
}

#[test]
fn markdown_is_renamed_but_for_its_code_and_addresses() {
    let post = "---\ntitle: Why [Acme|Bolt]\nslug: Acme\n---\n\n**[Acme|Bolt]** is at <https://x.test/Acme>.\n\n\
                Run `Acme`:\n\n```\nAcme start\n```\n";
    let left = check("Bolt", &[("docs/post.md", post), ("CHANGELOG.md", "Acme 1.0\n")]);
    assert_eq!(
        left,
        ["CHANGELOG.md:1", "docs/post.md:3", "docs/post.md:6", "docs/post.md:8", "docs/post.md:11"]
    );
}

#[test]
fn links_follow_the_headings_that_are_renamed() {
    let guide =
        "## [Acme|Bolt Co] and *[Acme|Bolt Co]*\n\n## [Acme|Bolt Co]\n\n## [Acme|Bolt Co]\n";
    let index =
        "[a](guide.md#[acme-and-acme|bolt-co-and-bolt-co]) [b](guide.md#[acme-1|bolt-co-1])\n";
    assert_eq!(check("Bolt Co", &[("docs/guide.md", guide), ("docs/index.md", index)]), [""; 0]);
}

#[test]
fn a_server_template_is_read_as_the_markup_that_it_makes() {
    let page = r#"<title>{{ page }} | [Acme|<A> Co]</title>
<a {% if on %}class="Acme"{% endif %} href="{{ root }}/Acme">
<img alt="[Acme|<A> Co] {{ year }}"><code>Acme</code><option>Acme</option>
<script>track('Acme')</script>{# Acme #}{{ Acme }}
{% if plan == "Acme" %}By [Acme|<A> Co]{% endif %}"#;
    let page = page.replace("| [Acme|<", "| [Acme|&lt;").replace("By [Acme|<", "By [Acme|&lt;");
    let left = check("<A> Co", &[("templates/page.j2", &page)]);
    assert_eq!(left, [2, 2, 3, 3, 4, 4, 4, 5].map(|line| format!("templates/page.j2:{line}")));
}

#[test]
fn a_generators_settings_and_templated_markdown_are_renamed() {
    let post = "---\ntitle: Why [Acme|Bolt]\n---\n{{< note >}} [Acme|Bolt], not `Acme`: [a](#[acme|bolt])\n\n\
                ## [Acme|Bolt]\n";
    let left = check(
        "Bolt",
        &[
            ("hugo.toml", "title = '[Acme|Bolt] News'\ntheme = 'Acme'\n"),
            (
                "layouts/_default/single.html",
                "<h1>{{ .Site.Title }}: {{ .Title }}</h1>{{ .Content }}",
            ),
            ("content/post.md", post),
        ],
    );
    assert_eq!(left, ["content/post.md:4", "hugo.toml:2"]);
}

#[test]
fn a_message_is_renamed_with_its_id_and_its_translations() {
    let left = check(
        "Bolt",
        &[
            ("manage.py", "import django\n"),
            ("templates/home.html", "{% load i18n %}<h1>{% trans \"Meet [Acme|Bolt]\" %}</h1>\n"),
            (
                "locale/de/LC_MESSAGES/django.po",
                "msgid \"Meet [Acme|Bolt]\"\nmsgstr \"Das ist [Acme|Bolt]\"\n\n\
                 msgid \"Only in Python: Acme\"\nmsgstr \"Nur [Acme|Bolt]\"\n",
            ),
        ],
    );
    assert_eq!(left, ["locale/de/LC_MESSAGES/django.po:4"]);
}

#[test]
fn an_angular_component_is_renamed_in_its_template_and_its_class() {
    let class = "import { Component } from '@angular/core';
@Component({ selector: 'app-root', templateUrl: './app.html' })
export class App { brand = '[Acme|Bolt]'; topic = 'Acme'; }
";
    let template = "<h1 title=\"[Acme|Bolt]\">{{ brand }}</h1>@if (true) { <p>By [Acme|Bolt]</p> }
<a routerLink=\"Acme\" [href]=\"topic\">More</a>
";
    let manifest = r#"{ "dependencies": { "@angular/core": "20" } }"#;
    let files = [("package.json", manifest), ("src/app.ts", class), ("src/app.html", template)];
    assert_eq!(check("Bolt", &files), ["src/app.html:2", "src/app.ts:3"]);
}

#[test]
fn a_themes_settings_are_renamed_where_it_shows_them() {
    let config = "export default { title: '[Acme|Bolt]', themeConfig: {
  footer: { copyright: `© ${new Date().getFullYear()} [Acme|Bolt]` },
  search: { options: { indexName: 'Acme' } },
} };
";
    let home = "---\nhero:\n  name: [Acme|Bolt]\nlayout:\n  name: Acme\n---\n";
    let left = check("Bolt", &[(".vitepress/config.js", config), ("index.md", home)]);
    assert_eq!(left, [".vitepress/config.js:3", "index.md:5"]);
}

#[test]
fn the_new_name_is_spelled_for_each_place() {
    check(
        "<A> \"B\"",
        &[
            (
                "index.html",
                "\u{feff}<P TITLE=\"x &amp; [Acme|<A> &quot;B&quot;]\">[Acme|&lt;A> \"B\"]</P>\r\n",
            ),
            ("src/App.jsx", "export default () => <p>[Acme|{'<A> \"B\"'}]</p>;\n"),
            ("docs/post.md", "By [Acme|&lt;A> \"B\"]\n"),
        ],
    );
}

#[test]
fn a_phrase_may_wrap_and_a_second_run_changes_nothing() {
    let project =
        Project::new(&[("index.html", "<p>Fish &amp;\n  Chips, and Fish &amp; Chipsets</p>")]);
    project.run(&["rename", "Fish & Chips", "Fish & Chips Ltd"]).exits(DONE).says("index.html");
    project.run(&["rename", "Fish & Chips", "Fish & Chips Ltd"]).exits(REFUSED).says("nowhere");
    assert_eq!(
        project.read("index.html"),
        "<p>Fish &amp;\n  Chips Ltd, and Fish &amp; Chipsets</p>"
    );
}

#[test]
fn it_is_previewed_and_undone_as_one_write() {
    let project = Project::new(&[("a.html", "<p>Acme</p>\n"), ("b.html", "<p id=Acme>Acme</p>\n")]);
    let before = project.files_with_state();
    project
        .run(&["rename", "Acme", "Bolt", "--diff"])
        .exits(DONE)
        .says("+<p>Bolt</p>")
        .says("left b.html:1");
    assert_eq!(project.files_with_state(), before);
    project.run(&["rename", "Acme", "Bolt"]).exits(DONE);
    project.run(&["undo"]).exits(DONE);
    assert_eq!(project.files(), before);
}

#[test]
fn an_unusable_name_is_a_fault() {
    let project = Project::new(&[("a.html", "<p>Acme</p>")]);
    for [old, new] in [[" ", "Bolt"], ["Acme", ""], ["Acme", "Acme"], ["Acme", "a\u{1b}b"]] {
        project.run(&["rename", old, new]).exits(FAULT);
    }
    assert_eq!(project.read("a.html"), "<p>Acme</p>");
}
