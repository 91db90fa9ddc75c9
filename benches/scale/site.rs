//! Invented Next.js sites of any size, and events that edit them. The same on every run.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

const SECTIONS_ON_A_PAGE: usize = 10;
pub const SECTIONS_ON_A_LONG_PAGE: usize = 50;
pub const TEXTS_IN_A_SECTION: usize = 10;
/// A text that every file has.
const COMMON: &str = "Learn more";

/// What is renamed.
pub const NAME: &str = "Acme";

pub struct Site(TempDir);

/// Edits on the page `/p0`, and the sources that they change.
pub struct Edits {
    pub event: Value,
    pub sources: Vec<(PathBuf, String)>,
    /// A word of the first edited text, for `rg` to find.
    pub word: String,
}

impl Edits {
    pub fn on_no_page(self) -> Self {
        Self { event: json!({ "entries": self.event["batch"]["entries"] }), ..self }
    }
}

impl Site {
    /// A site of `files` source files: pages of ten sections, each a component of its own.
    pub fn of_files(files: usize) -> Self {
        let site = Self::empty();
        for page in 0..files.div_ceil(SECTIONS_ON_A_PAGE + 1) {
            let sections = page * SECTIONS_ON_A_PAGE..(page + 1) * SECTIONS_ON_A_PAGE;
            site.write(&page_path(page), &page_source(page, sections.clone()));
            for section in sections {
                let texts = section * TEXTS_IN_A_SECTION..(section + 1) * TEXTS_IN_A_SECTION;
                site.write(&section_path(section), &section_source(section, texts));
            }
        }
        site
    }

    /// The same, with more sections on the first page.
    pub fn with_long_page(files: usize) -> Self {
        let site = Self::of_files(files);
        site.write(&page_path(0), &page_source(0, 0..SECTIONS_ON_A_LONG_PAGE));
        site
    }

    /// A site of one page with one section, which has `texts` paragraphs.
    pub fn of_one_section(texts: usize) -> Self {
        let site = Self::empty();
        site.write(&page_path(0), &page_source(0, 0..1));
        site.write(&section_path(0), &section_source(0, 0..texts));
        site
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// Retypes the first `count` paragraphs of the page, which has `per_section` in each section.
    pub fn edit_paragraphs(&self, count: usize, per_section: usize) -> Edits {
        let op = |text: usize| {
            let leaf = format!("p.copy:nth-of-type({})", text % per_section + 1);
            op(text / per_section, &leaf, &sentence(text))
        };
        self.edits((0..count).map(op).collect(), 0..count.div_ceil(per_section), word(0))
    }

    /// Retypes the first `count` paragraphs of a site of many files.
    pub fn edit(&self, count: usize) -> Edits {
        self.edit_paragraphs(count, TEXTS_IN_A_SECTION)
    }

    /// Retypes [`COMMON`] in one section. Only the page and the position say which.
    pub fn edit_common(&self) -> Edits {
        self.edits(vec![op(3, "a.more:nth-of-type(1)", COMMON)], 3..4, COMMON.to_owned())
    }

    /// Puts [`NAME`] into one section in `every`: twice as copy, and once in an address.
    pub fn with_name(&self, every: usize) -> Edits {
        let exists = |section: &usize| self.root().join(section_path(*section)).exists();
        let sections: Vec<_> = (0..).step_by(every).take_while(exists).collect();
        for &section in &sections {
            let source = fs::read_to_string(self.root().join(section_path(section))).unwrap();
            let link =
                format!("<a href=\"/{NAME}\" title=\"Why {NAME}\">About {NAME}</a></section>");
            self.write(&section_path(section), &source.replace("</section>", &link));
        }
        self.edits(Vec::new(), sections.into_iter(), NAME.to_owned())
    }

    fn edits(&self, ops: Vec<Value>, sections: impl Iterator<Item = usize>, word: String) -> Edits {
        let entry = |(id, op): (usize, Value)| json!({ "id": id.to_string(), "ops": [op] });
        let entries: Vec<Value> = ops.into_iter().enumerate().map(entry).collect();
        let source = |section| {
            let path = self.root().join(section_path(section));
            let text = fs::read_to_string(&path).unwrap();
            (path, text)
        };
        let event = json!({ "pageUrl": "/p0", "batch": { "pageUrl": "/p0", "entries": entries } });
        Edits { event, sources: sections.map(source).collect(), word }
    }

    fn empty() -> Self {
        let site = Self(tempfile::Builder::new().prefix("copyback-bench").tempdir().unwrap());
        site.write("package.json", r#"{ "dependencies": { "next": "15", "react": "19" } }"#);
        site.write("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }"#);
        site.write(
            "app/layout.tsx",
            "export default ({ children }) => <html><body>{children}</body></html>;\n",
        );
        site
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn op(section: usize, leaf: &str, old: &str) -> Value {
    let path = format!("body>main:nth-of-type(1)>section.card:nth-of-type({})>{leaf}", section + 1);
    json!({ "ref": path, "originalText": old, "newText": format!("{old} today") })
}

fn page_path(page: usize) -> String {
    format!("app/p{page}/page.tsx")
}

fn section_path(section: usize) -> String {
    format!("components/group{}/Section{section}.tsx", section / 50)
}

fn page_source(page: usize, sections: impl Iterator<Item = usize> + Clone) -> String {
    let import = |section| {
        let path = section_path(section);
        format!("import {{ Section{section} }} from '@/{}';\n", path.trim_end_matches(".tsx"))
    };
    let imports: String = sections.clone().map(import).collect();
    let uses: String = sections.map(|section| format!("      <Section{section} />\n")).collect();
    format!(
        r#"{imports}
export default function Page{page}() {{
  return (
    <main>
{uses}      <a href="/help">{COMMON}</a>
    </main>
  );
}}
"#
    )
}

fn section_source(section: usize, texts: impl Iterator<Item = usize>) -> String {
    let paragraph = |text| format!("      <p className=\"copy\">{}</p>\n", sentence(text));
    let paragraphs: String = texts.map(paragraph).collect();
    format!(
        r#"import {{ useState }} from 'react';

export function Section{section}({{ level = 2 }}: {{ level?: number }}) {{
  const [open, setOpen] = useState(false);
  return (
    <section className="card" data-level={{level}} onClick={{() => setOpen(!open)}}>
{paragraphs}      <a className="more" href="/topic/{section}">{COMMON}</a>
    </section>
  );
}}
"#
    )
}

/// Like real copy, everyday words around a rarer one, which here is this text's alone.
pub fn sentence(text: usize) -> String {
    const OPENINGS: [&str; 5] =
        ["Find your", "We deliver", "Ask about the", "Every order has", "Try our"];
    const ENDINGS: [&str; 7] = [
        "for the whole team",
        "at no extra cost",
        "in under a minute",
        "wherever you are",
        "with one account",
        "before you decide",
        "and keep your data",
    ];
    format!("{} {} {}", OPENINGS[text % OPENINGS.len()], word(text), ENDINGS[text % ENDINGS.len()])
}

/// A word of five syllables; no two numbers below a million share one.
fn word(number: usize) -> String {
    const SYLLABLES: [&str; 16] = [
        "ba", "ce", "di", "fo", "gu", "ha", "je", "ki", "lo", "mu", "na", "pe", "ri", "so", "tu",
        "va",
    ];
    // An odd factor permutes the 20-bit numbers, so neighbours do not look alike.
    let mixed = (number + 1).wrapping_mul(0x9e37_79b1);
    (0..5).map(|place| SYLLABLES[(mixed >> (4 * place)) % 16]).collect()
}
