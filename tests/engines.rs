//! Typed text stays text in each template language, as its real engine shows. The seed is fixed.

mod common;

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use common::{Project, entry, event_of, op};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use scraper::{Html, Selector};

/// What each dialect must be able to show between tags.
const SAMPLES: &[&str] = &[
    "Say {{ name }} or {{{ name }}}",
    "{% if a %} {# b #}",
    "<% a %> <%= b %> 50%>",
    "@if (a) @csrf {!! b !!} <?php c ?>",
    "{{< a >}} {{% b %}}",
    "\"Double\" and 'single' \\",
];

#[rustfmt::skip]
const TRAPS: &[&str] = &[
    "{{", "}}", "{%", "%}", "{#", "#}", "<%", "%>", "{!!", "@if", "@", "{", "}", "%", "#", "#{", "$a",
    "(", ")", "<", ">", "<b>", "&", "&amp;", "\\", "'", "\"", "`", "*", "_", "|", ": ", "-", " ", " ",
    "tea", "é", "茶",
];
const RANDOM_TEXTS: usize = 40;

/// A site, with `PLACES` in its page standing for the texts, and `DATA` in any file for their data.
struct Engine {
    files: &'static [(&'static str, &'static str)],
    /// Each way to show the text `OLD` in an element with the id `ID`. The first is markup.
    places: &'static [&'static str],
    /// The line of a data file that gives `OLD` the name `ID`.
    datum: &'static str,
    /// It prints the page, or else writes it to `output`.
    command: &'static [&'static str],
    output: Option<&'static str>,
}

const MARKUP: &str = "<p id=\"ID\">OLD</p>";

const JINJA: Engine = Engine {
    files: &[("requirements.txt", ""), ("templates/index.html", "<body>PLACES</body>")],
    places: &[
        MARKUP,
        "<p id=\"ID\">{{ '' }}OLD{{ '' }}</p>",
        "{% set ID = \"OLD\" %}<p id=\"ID\">{{ ID }}</p>",
        "{% set ID = 'OLD' %}<p id=\"ID\">{{ ID | safe }}</p>",
        "<p id=\"ID\">{{ 'OLD' }}</p>",
    ],
    datum: "",
    command: &[
        "/usr/bin/python3",
        "-c",
        "import jinja2; print(jinja2.Template(open('templates/index.html').read(), autoescape=True).render())",
    ],
    output: None,
};

#[test]
#[ignore = "needs Debian's python3-jinja2"]
fn jinja() {
    check(&JINJA);
}

#[test]
#[ignore = "needs Debian's python3-jinja2"]
fn messages_in_jinja() {
    check(&Engine {
        places: &[
            MARKUP,
            "<p id=\"ID\">{% trans %}OLD{% endtrans %}</p>",
            "<p id=\"ID\">{{ _('OLD') }}</p>",
        ],
        command: &[
            "/usr/bin/python3",
            "-c",
            "import jinja2; e = jinja2.Environment(autoescape=True, extensions=['jinja2.ext.i18n']); \
             e.install_null_translations(newstyle=True); print(e.from_string(open('templates/index.html').read()).render())",
        ],
        ..JINJA
    });
}

#[test]
#[ignore = "needs Debian's python3-django and gettext"]
fn messages_in_django() {
    check(&Engine {
        files: &[
            ("manage.py", ""),
            ("templates/index.html", "{% load i18n %}<body>PLACES</body>"),
            (
                "locale/fr/LC_MESSAGES/django.po",
                "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\nDATA",
            ),
        ],
        places: &[
            MARKUP,
            "<p id=\"ID\">{% translate 'OLD' %}</p>",
            "<p id=\"ID\">{% blocktranslate %}OLD{% endblocktranslate %}</p>",
            "<p id=\"ID\">{% translate 'ID' %}</p>",
            "<p id=\"ID\">{% blocktranslate %}ID{% endblocktranslate %}</p>",
        ],
        datum: "\nmsgid \"ID\"\nmsgstr \"OLD\"\n",
        command: &[
            "/usr/bin/python3",
            "-c",
            "import django, os; from django.conf import settings; from django.template import *; \
             assert not os.system('cd locale/fr/LC_MESSAGES && msgfmt -o django.mo django.po'); \
             settings.configure(LANGUAGE_CODE='fr', LOCALE_PATHS=['locale']); django.setup(); \
             engine = Engine(dirs=['templates'], libraries={'i18n': 'django.templatetags.i18n'}); \
             print(engine.get_template('index.html').render(Context()))",
        ],
        output: None,
    });
}

#[test]
#[ignore = "needs Debian's python3-django"]
fn django() {
    check(&Engine {
        files: &[("manage.py", ""), ("templates/index.html", "<body>PLACES</body>")],
        places: &[
            MARKUP,
            "{% with a=\"OLD\" %}<p id=\"ID\">{{ a }}</p>{% endwith %}",
            "<p id=\"ID\">{{ ''|default:'OLD' }}</p>",
        ],
        command: &[
            "/usr/bin/python3",
            "-c",
            "from django.template import *; print(Engine(dirs=['templates']).get_template('index.html').render(Context()))",
        ],
        ..JINJA
    });
}

#[test]
#[ignore = "needs the packages in tests/fixtures/engines"]
fn nunjucks() {
    check(&Engine {
        files: &[("index.njk", "<body>PLACES</body>")],
        command: &["node", "-p", "require('nunjucks').configure('.').render('index.njk')"],
        ..JINJA
    });
}

#[test]
#[ignore = "needs Debian's php-cli and php-twig"]
fn twig() {
    check(&Engine {
        files: &[("templates/index.html.twig", "<body>PLACES</body>")],
        places: &[
            MARKUP,
            "{% set ID = \"OLD\" %}<p id=\"ID\">{{ ID }}</p>",
            "{% set ID = 'OLD' %}<p id=\"ID\">{{ ID | raw }}</p>",
            "<p id=\"ID\">{{ 'OLD' }}</p>",
        ],
        command: &[
            "php",
            "-r",
            "require 'Twig/autoload.php';
            echo (new Twig\\Environment(new Twig\\Loader\\FilesystemLoader('templates')))->render('index.html.twig');",
        ],
        ..JINJA
    });
}

#[test]
#[ignore = "needs Debian's jekyll"]
fn liquid_in_jekyll() {
    check(&Engine {
        files: &[
            ("_config.yml", "DATA"),
            ("_includes/text.html", "{{ include.words }}"),
            ("index.html", "---\n---\n<body>PLACES</body>"),
        ],
        places: &[
            MARKUP,
            "{% assign a = \"OLD\" %}<p id=\"ID\">{{ a | escape }}</p>",
            "<p id=\"ID\">{% include text.html words='OLD' %}</p>",
            "<p id=\"ID\">{{ site.ID }}</p>",
        ],
        datum: "ID: OLD\n",
        command: &["jekyll", "build", "--quiet", "--disable-disk-cache"],
        output: Some("_site/index.html"),
    });
}

#[test]
#[ignore = "needs Debian's jekyll"]
fn markdown_in_jekyll() {
    check(&Engine {
        // Curled quotes would not compare as equal.
        files: &[
            ("_config.yml", "kramdown:\n  smart_quotes: apos,apos,quot,quot\n"),
            ("index.md", "---\n---\n{% assign a = 1 %}\n\nPLACES"),
        ],
        places: &["<div id=\"ID\" markdown=\"0\"></div>\n\nOLD\n"],
        command: &["jekyll", "build", "--quiet", "--disable-disk-cache"],
        output: Some("_site/index.html"),
        ..JINJA
    });
}

#[test]
#[ignore = "needs the packages in tests/fixtures/engines"]
fn liquid_and_markdown_in_eleventy() {
    check(&Engine {
        files: &[
            ("eleventy.config.js", "module.exports = () => {};"),
            ("index.md", "---\nDATA---\n{{ '' }}\n\nPLACES"),
        ],
        places: &["<div id=\"ID\"></div>\n\nOLD\n", "<p id=\"ID\">{{ ID | escape }}</p>\n"],
        datum: "ID: OLD\n",
        command: &[
            "node",
            concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/tests/fixtures/engines/node_modules/.bin/eleventy"
            ),
        ],
        output: Some("_site/index.html"),
    });
}

#[test]
#[ignore = "needs Debian's hugo"]
fn go_in_hugo() {
    check(&Engine {
        files: &[("hugo.toml", "[params]\nDATA"), ("layouts/index.html", "<body>PLACES</body>")],
        places: &[
            MARKUP,
            "<p id=\"ID\">{{ \"OLD\" }}</p>",
            "{{ $a := `OLD` }}<p id=\"ID\">{{ $a | safeHTML }}</p>",
            "<p id=\"ID\">{{ .Site.Params.ID }}</p>",
        ],
        datum: "ID = 'OLD'\n",
        command: &["hugo", "--quiet"],
        output: Some("public/index.html"),
    });
}

#[test]
#[ignore = "needs Debian's hugo"]
fn shortcodes_in_hugo() {
    check(&Engine {
        files: &[
            (
                "hugo.toml",
                "markup.goldmark.renderer.unsafe = true\nmarkup.goldmark.extensions.typographer = false\n",
            ),
            ("layouts/index.html", "<body>{{ .Content }}</body>"),
            ("layouts/shortcodes/text.html", "<div id=\"{{ .Get 0 }}\">{{ .Get 1 }}</div>"),
            ("content/_index.md", "---\n---\nPLACES"),
        ],
        places: &["<div id=\"ID\"></div>\n\nOLD\n", "{{< text \"ID\" \"OLD\" >}}\n"],
        command: &["hugo", "--quiet"],
        output: Some("public/index.html"),
        ..JINJA
    });
}

#[test]
#[ignore = "needs the packages in tests/fixtures/engines"]
fn handlebars() {
    check(&Engine {
        files: &[("index.hbs", "{{#*inline \"text\"}}{{words}}{{/inline}}<body>PLACES</body>")],
        places: &[
            MARKUP,
            "<p id=\"ID\">OLD{{#if false}}{{/if}}</p>",
            "<p id=\"ID\">{{> text words=\"OLD\"}}</p>",
        ],
        command: &[
            "node",
            "-p",
            "require('handlebars').compile(fs.readFileSync('index.hbs', 'utf8'))({})",
        ],
        ..JINJA
    });
}

#[test]
#[ignore = "needs the packages in tests/fixtures/engines"]
fn ejs() {
    check(&Engine {
        files: &[("views/index.ejs", "<body>PLACES</body>")],
        places: &[
            MARKUP,
            "<% const ID = 'OLD' %><p id=\"ID\"><%= ID %></p>",
            "<p id=\"ID\"><%- \"OLD\" %></p>",
        ],
        command: &[
            "node",
            "-p",
            "require('ejs').render(fs.readFileSync('views/index.ejs', 'utf8'))",
        ],
        ..JINJA
    });
}

#[test]
#[ignore = "needs Debian's ruby-erubi"]
fn erb() {
    check(&Engine {
        files: &[("app/views/home/index.html.erb", "<body>PLACES</body>")],
        places: &[
            MARKUP,
            "<% a = 'OLD' %><p id=\"ID\"><%= a %></p>",
            "<p id=\"ID\"><%= \"OLD\" %></p>",
        ],
        command: &[
            "ruby",
            "-Eutf-8",
            "-rerubi",
            "-e",
            "puts eval(Erubi::Engine.new(File.read('app/views/home/index.html.erb'), escape: true).src)",
        ],
        ..JINJA
    });
}

#[test]
#[ignore = "needs Debian's php-cli and php-illuminate-view"]
fn blade() {
    check(&Engine {
        files: &[("resources/views/index.blade.php", "<body>PLACES</body>")],
        places: &[
            MARKUP,
            "<p id=\"ID\">OLD{{ '' }}</p>",
            "@php($a = 'OLD')<p id=\"ID\">{{ $a }}</p>",
            "<p id=\"ID\">{{ \"OLD\" }}</p>",
        ],
        command: &[
            "php",
            "-r",
            "require 'Illuminate/View/autoload.php';
            $blade = new Illuminate\\View\\Compilers\\BladeCompiler(new Illuminate\\Filesystem\\Filesystem, '.');
            eval('?>' . $blade->compileString(file_get_contents('resources/views/index.blade.php')));",
        ],
        ..JINJA
    });
}

const ANGULAR: Engine = Engine {
    files: &[
        ("angular.json", "{}"),
        (
            "app.ts",
            "import { Component } from '@angular/core';\n@Component({ templateUrl: './app.html' })\nclass App {}",
        ),
        ("app.html", "PLACES"),
        SAYS,
    ],
    places: &[
        MARKUP,
        "@if (true) {<p id=\"ID\">OLD{{ '' }}</p>}",
        "<p id=\"ID\">{{ 'OLD' }}</p>",
        "<p id=\"ID\" says=\"OLD\"></p>",
        "<p id=\"ID\" [says]=\"'OLD'\"></p>",
    ],
    datum: "",
    command: &["node", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/engines/angular.mjs")],
    output: None,
};

/// A component that shows its input.
const SAYS: (&str, &str) = (
    "says.ts",
    "import { Component, input } from '@angular/core';
    @Component({ selector: '[says]', template: '{{ says() }}' }) class Says { says = input(''); }",
);

#[test]
#[ignore = "needs the packages in tests/fixtures/engines"]
fn angular() {
    check(&ANGULAR);
}

#[test]
#[ignore = "needs the packages in tests/fixtures/engines"]
fn angular_in_a_script() {
    check(&Engine {
        files: &[
            ("angular.json", "{}"),
            (
                "app.ts",
                "import { Component } from '@angular/core';\n@Component({ template: `PLACES` })\nclass App {}",
            ),
            SAYS,
        ],
        ..ANGULAR
    });
}

/// One text in one place.
struct Trial {
    id: String,
    place: &'static str,
    old: String,
    new: String,
    must_apply: bool,
}

/// Retypes many texts in each place, renders the site, and compares what each place shows.
fn check(engine: &Engine) {
    let trials = trials(engine);
    let project = site(engine, &trials);
    let edit = |(index, trial): (usize, &Trial)| {
        let tag = if trial.place.starts_with("{{<") { "div" } else { "p" };
        let nth = trials[..=index].iter().filter(|other| !other.place.starts_with("{{<")).count();
        let path = if is_markdown(trial) {
            format!("p:nth-of-type({nth})")
        } else {
            format!("{tag}#{}", trial.id)
        };
        entry(&trial.id, &[op(&path, &trial.old, &trial.new)])
    };
    let entries: Vec<_> = trials.iter().enumerate().map(edit).collect();
    let result = project.apply(&event_of(&entries), &[]).json();
    let applied = result["appliedEntryIds"].as_array().unwrap();

    let shown = texts(&render(engine, &project));
    let mut faults = Vec::new();
    for trial in &trials {
        let is_applied = applied.iter().any(|id| *id == *trial.id);
        let (wanted, shown) =
            (if is_applied { &trial.new } else { &trial.old }, shown.get(&trial.id));
        if shown != Some(&squash(wanted)) || (trial.must_apply && !is_applied) {
            faults.push(format!("{} shows {shown:?} for {:?}", trial.place, trial.new));
        }
    }
    assert!(faults.is_empty(), "{}\n{}", faults.join("\n"), result["failed"][0]);
    for place in engine.places {
        let own = trials.iter().filter(|trial| trial.place == *place);
        let count = own.filter(|trial| applied.iter().any(|id| *id == *trial.id)).count();
        assert!(count > RANDOM_TEXTS / 3, "only {count} texts were written in {place}");
    }
}

/// Such a text is the paragraph after its element.
fn is_markdown(trial: &Trial) -> bool {
    trial.place.contains("\n\nOLD")
}

fn trials(engine: &Engine) -> Vec<Trial> {
    let mut runner = TestRunner::deterministic();
    let pieces = prop::collection::vec(select(TRAPS), 1..6).prop_map(|pieces| pieces.concat());
    let mut trials = Vec::new();
    for (rank, place) in engine.places.iter().enumerate() {
        let random = (0..RANDOM_TEXTS).map(|_| pieces.new_tree(&mut runner).unwrap().current());
        let random =
            random.filter(|text| !text.trim().is_empty()).map(|text| (squash(&text), false));
        for (new, must_apply) in
            SAMPLES.iter().map(|text| (text.to_string(), rank == 0)).chain(random)
        {
            let (id, old) = (format!("t{}", trials.len()), format!("Word{}", trials.len()));
            trials.push(Trial { id, place, old, new, must_apply });
        }
    }
    trials
}

fn site(engine: &Engine, trials: &[Trial]) -> Project {
    let fill =
        |pattern: &str, trial: &Trial| pattern.replace("ID", &trial.id).replace("OLD", &trial.old);
    let places: Vec<_> = trials.iter().map(|trial| fill(trial.place, trial)).collect();
    let in_data = trials.iter().filter(|trial| !trial.place.contains("OLD"));
    let data: String = in_data.map(|trial| fill(engine.datum, trial)).collect();
    let project = Project::new(&[]);
    for (path, text) in engine.files {
        project.write(path, text.replace("PLACES", &places.join("\n")).replace("DATA", &data));
    }
    project
}

fn render(engine: &Engine, project: &Project) -> String {
    let packages =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/engines/node_modules");
    let mut command = Command::new(engine.command[0]);
    command.args(&engine.command[1..]).current_dir(project.root());
    let output = command.env("NODE_PATH", packages).env("LC_ALL", "C.UTF-8").output().unwrap();
    let [printed, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{printed}{errors}");
    engine.output.map_or(printed.into_owned(), |path| project.read(path))
}

/// The text of each element with an id, or of the paragraph after one that is empty.
fn texts(page: &str) -> HashMap<String, String> {
    let page = Html::parse_document(page);
    let text = |element: scraper::ElementRef| {
        let next = element.next_siblings().find_map(scraper::ElementRef::wrap);
        let holder = if element.has_children() { element } else { next? };
        Some((element.attr("id")?.to_owned(), squash(&holder.text().collect::<String>())))
    };
    page.select(&Selector::parse("[id]").unwrap()).filter_map(text).collect()
}

fn squash(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
