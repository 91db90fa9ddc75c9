//! Input and source as people really save them give the same result as clean ones.

mod common;

use common::{DONE, FAULT, Project, event};

/// Each way of saving a file, as a change of its text.
const WAYS: [fn(&str) -> String; 6] = [
    str::to_owned,
    |text| format!("\u{feff}{text}"),
    |text| text.replace('\n', "\r\n"),
    |text| text.replacen('\n', "\r\n", 1),
    |text| text.trim_end().to_owned(),
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n").replace("  ", "\t")),
];

const TEXTS: [(&str, &str); 5] = [
    ("Tea", "Chai"),
    ("The\u{301} glace\u{301}", "Cafe\u{301}"),
    ("Чай", "Кофе"),
    ("緑茶", "紅茶 🍵"),
    ("شاي أخضر", "قهوة"),
];

const APP: &str = "import { useTranslation } from 'react-i18next';
export default function App() {
  const { t } = useTranslation();
  return <h1>{t('title')}</h1>;
}
";

/// In each way of saving and each script, the edit changes `TEXT` in `source` and no other byte.
#[track_caller]
fn check(path: &str, source: &str, dom_path: &str, others: &[(&str, &str)]) {
    for (save, (old, new)) in WAYS.iter().flat_map(|save| TEXTS.map(|texts| (save, texts))) {
        let saved = |text| save(&source.replace("TEXT", text));
        let project = Project::new(others);
        project.write(path, saved(old));
        project.apply(&event(&[(dom_path, old, new)]), &[]).exits(DONE);
        assert_eq!(project.read(path), saved(new));
        project.run(&["undo"]).exits(DONE);
        assert_eq!(project.read(path), saved(old));
    }
}

#[test]
fn a_page() {
    let page = "<!doctype html>\n<title>Café</title>\n<body>\n  <h1>TEXT</h1>\n</body>\n";
    check("index.html", page, "body>h1", &[]);
}

#[test]
fn a_page_in_upper_case() {
    let page = "<HTML>\n<BODY>\n  <H1 CLASS=top>TEXT</H1>\n</BODY>\n</HTML>\n";
    check("INDEX.HTM", page, "body>h1.top", &[]);
}

#[test]
fn a_json_catalog() {
    let catalog = "{\n  \"größe\": \"Größe\",\n  \"title\": \"TEXT\"\n}\n";
    check("src/locales/en.json", catalog, "body>div#root>h1", &[("src/App.jsx", APP)]);
}

#[test]
fn a_yaml_catalog() {
    for catalog in ["title: TEXT\ngröße: Größe\n", "# Menü\ngröße: Größe\ntitle: TEXT\n"] {
        check("src/locales/en.yml", catalog, "body>div#root>h1", &[("src/App.jsx", APP)]);
    }
}

#[test]
fn a_text_whose_every_word_is_escaped() {
    let page = "<template><h1>Caf&eacute; cr&#232;me</h1></template>";
    let catalog = r#"{ "title": "Caf\u00e9 cr\u00e8me" }"#;
    for (files, old) in [
        (&[("src/App.vue", page)][..], "Caf&eacute;"),
        (&[("src/locales/en.json", catalog), ("src/App.jsx", APP)], r"Caf\u00e9"),
    ] {
        let (project, (path, text)) = (Project::new(files), files[0]);
        project.apply(&event(&[("body>div#root>h1", "Café crème", "Tea crème")]), &[]).exits(DONE);
        assert_eq!(project.read(path), text.replace(old, "Tea"));
    }
}

#[test]
fn an_event() {
    for save in WAYS {
        let event = save(&format!("{:#}\n", event(&[("body>h1", "Чай", "緑茶")])));
        let project = Project::new(&[("index.html", "<h1>Чай</h1>"), ("event.json", &event)]);
        project.run(&["apply", "event.json"]).exits(DONE);
        assert_eq!(project.read("index.html"), "<h1>緑茶</h1>");
    }
}

#[test]
fn utf_16_is_named() {
    let utf_16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let project = Project::new(&[]);
    project.write("event.json", utf_16(r#"{"entries":[]}"#));
    project.run(&["apply", "event.json"]).exits(FAULT).says("event.json").says("UTF-8");
    project.write("copyback.toml", utf_16("version = 1"));
    project.run(&["status"]).exits(FAULT).says("copyback.toml").says("UTF-8");
}
