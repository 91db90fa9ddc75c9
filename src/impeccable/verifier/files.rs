//! What the host asks of each changed file as a whole.
//!
//! It asks this of the file and not of the change, so a file that the project's own tools read
//! well can fail whatever is edited in it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;
use tree_sitter::{Language, Node, Parser};

use crate::impeccable::folder::read_json;

/// Why the host fails a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("holds markup of one of its design sessions")]
    Marker,
    #[error("is not strict JSON")]
    Json,
    #[error("does not pass `node --check`")]
    Node,
    #[error("does not parse with its settings for Babel")]
    Babel,
}

pub(super) fn flaw(root: &Path, path: &str, text: &str) -> Option<Flaw> {
    if text.contains("impeccable-") && text.lines().any(has_marker) {
        return Some(Flaw::Marker);
    }
    let file = root.join(path);
    match path.rsplit_once('.')?.1 {
        "json" => serde_json::from_str::<Value>(text).is_err().then_some(Flaw::Json),
        "js" | "mjs" | "cjs" => fails_in_node(&file, text).then_some(Flaw::Node),
        "jsx" | "ts" | "tsx" => fails_in_babel(root, text).then_some(Flaw::Babel),
        _ => None,
    }
}

/// Whether the host disregards the file as generated.
pub(super) fn is_overlooked(root: &Path, path: &str, text: &str) -> bool {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bGENERATED\s+FILE\b|(?i:@generated|\bauto-?generated|\bdo\s+not\s+edit)\b")
            .expect("a valid pattern")
    });
    // The host asks git, which also knows the user's own excludes and which files are tracked.
    let mut git = Command::new("git");
    git.args(["check-ignore", "--quiet", "--", path]).current_dir(root);
    git.stdin(Stdio::null()).stderr(Stdio::null());
    HEADER.is_match(&text[..text.floor_char_boundary(300)])
        || git.status().is_ok_and(|status| status.success())
}

fn has_marker(line: &str) -> bool {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r"^\s*(<!--|\{/\*)\s*impeccable-(carbonize|variants)-(start|end)\b";
        let unquoted = r#"^([^"'`]|"[^"]*"|'[^']*'|`[^`]*`)*"#;
        let attribute = r"\bdata-impeccable-(variants?|original-text|editable|text-wrap)\s*=";
        Regex::new(&format!("{comment}|{unquoted}{attribute}")).expect("a valid pattern")
    });
    line.contains("impeccable-") && MARKER.is_match(line)
}

fn fails_in_node(file: &Path, text: &str) -> bool {
    let is_jsx = |node: Node<'_>| node.kind().starts_with("jsx_");
    let is_module = |node: Node<'_>| matches!(node.kind(), "import_statement" | "export_statement");
    let has = |test: &dyn Fn(Node<'_>) -> bool| {
        any_node(&tree_sitter_javascript::LANGUAGE.into(), text, test)
    };
    if !has(&|node| node.is_error() || node.is_missing() || is_jsx(node)) {
        return false;
    }
    // In a package with no `type`, Node stops checking a `.js` file at its first import or export.
    let package =
        file.ancestors().find_map(|folder| read_json(&folder.join("package.json")).ok()?);
    let untyped = package.is_some_and(|package| package.get("type").is_none());
    !(untyped && file.extension().is_some_and(|it| it == "js") && has(&is_module))
}

/// The host borrows the project's Babel, with JSX on, even for `.ts`, and decorators off.
fn fails_in_babel(root: &Path, text: &str) -> bool {
    let fails = |node: Node<'_>| {
        // Babel lets a bare `>` or `&` stand in JSX text.
        let tolerated = || text.get(node.byte_range()).is_some_and(|it| it.starts_with(['>', '&']));
        node.is_missing() || node.kind() == "decorator" || (node.is_error() && !tolerated())
    };
    root.ancestors().any(|folder| folder.join("node_modules/@babel/parser").exists())
        && any_node(&tree_sitter_typescript::LANGUAGE_TSX.into(), text, &fails)
}

fn any_node(language: &Language, text: &str, test: &dyn Fn(Node<'_>) -> bool) -> bool {
    let mut parser = Parser::new();
    let Some(tree) = parser.set_language(language).ok().and_then(|()| parser.parse(text, None))
    else {
        return false;
    };
    let mut cursor = tree.walk();
    while !test(cursor.node()) {
        if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
        }
    }
    true
}
