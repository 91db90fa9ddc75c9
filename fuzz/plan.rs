//! Plans one edit of one file, which runs its lowerer, the decoders, the evaluator and the encoder.
//!
//! An input is the file's extension, the new text and the file's bytes, on lines of their own.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use serde_json::json;
use tempfile::TempDir;

/// The seeds show this text in an `h1`.
const OLD: &str = "Fresh tea";

const EXTENSIONS: &str = "html jsx ts mjs vue svelte astro heex eex ex md mdx svx json yaml \
    jinja njk twig liquid gohtml hbs ejs erb blade.php";

/// Shows a data file as a catalog, so that its message is parsed too.
const READER: &str = "import { useTranslations } from 'next-intl';
export default ({ n }) => <h1>{useTranslations()('title', { n })}</h1>;";

static ROOT: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut lines = input.splitn(3, |byte| *byte == b'\n');
    let (Some(extension), Some(new), Some(source)) = (lines.next(), lines.next(), lines.next())
    else {
        return;
    };
    let files = match EXTENSIONS.split(' ').find(|known| known.as_bytes() == extension) {
        Some(data @ ("json" | "yaml")) => {
            vec![(format!("en.{data}"), source), ("App.jsx".to_owned(), READER.as_bytes())]
        }
        Some(extension) => vec![(format!("index.{extension}"), source)],
        None => return,
    };
    for (name, bytes) in &files {
        fs::write(ROOT.path().join(name), bytes).unwrap();
    }

    let new = String::from_utf8_lossy(new);
    let op = json!({ "ref": "body>h1:nth-of-type(1)", "originalText": OLD, "newText": new });
    let batch = json!({ "entries": [{ "id": "a", "pageUrl": "/", "ops": [op] }] });
    let batch = copyback::Batch::parse(&batch.to_string()).unwrap();
    let plan = copyback::plan(ROOT.path(), &batch).unwrap();
    let outcome = plan.outcome();
    assert_eq!(outcome.applied_entry_ids.len() + outcome.failed.len(), 1);
    assert_eq!(outcome.files.is_empty(), plan.diff().is_empty());
    assert!(outcome.failed.is_empty() || outcome.files.is_empty());

    for (name, _) in &files {
        fs::remove_file(ROOT.path().join(name)).unwrap();
    }
});
