//! Which files can hold copy.

use std::path::Path;
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::lower::Language;

/// The source files under `root`, sorted. Links are not followed, so none lies outside it.
pub(crate) fn list(root: &Path) -> Vec<(Box<str>, Language)> {
    let (sender, receiver) = mpsc::channel();
    let mut walk = WalkBuilder::new(root);
    walk.standard_filters(false)
        .git_ignore(true)
        .require_git(false)
        .parents(!root.join(".git").exists());
    walk.filter_entry(|entry| !entry.file_name().to_str().is_some_and(is_tooling));
    walk.build_parallel().run(|| {
        let sender = sender.clone();
        Box::new(move |entry| {
            if let Some(file) = entry.ok().and_then(|entry| source_file(root, &entry)) {
                _ = sender.send(file);
            }
            WalkState::Continue
        })
    });
    drop(sender);
    let mut files: Vec<_> = receiver.into_iter().collect();
    files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    files
}

fn source_file(root: &Path, entry: &DirEntry) -> Option<(Box<str>, Language)> {
    entry.file_type().filter(|kind| kind.is_file())?;
    let path = entry
        .path()
        .to_str()?
        .get(root.as_os_str().len()..)?
        .trim_start_matches(std::path::MAIN_SEPARATOR);
    let language = Language::of(path).filter(|_| is_copy(path))?;
    Some((path.replace(std::path::MAIN_SEPARATOR, "/").into(), language))
}

/// Hidden folders hold caches and settings, but for those of two site generators.
fn is_tooling(name: &str) -> bool {
    matches!(name, "node_modules" | "_site")
        || (name.starts_with('.') && !matches!(name, ".vuepress" | ".vitepress"))
}

fn is_copy(path: &str) -> bool {
    let mut segments = path.split(['/', std::path::MAIN_SEPARATOR]);
    let name = segments.next_back().unwrap_or_default();
    let is_marked =
        |part| matches!(part, "test" | "spec" | "stories" | "story" | "cy" | "min" | "d");
    if name.split('.').skip(1).any(is_marked)
        || matches!(name, "package-lock.json" | "pnpm-lock.yaml")
    {
        return false;
    }
    let mut is_routed = false;
    segments.all(|folder| {
        // A site may well have a page at `/stories` or `/test`.
        is_routed |= matches!(folder, "app" | "pages" | "routes" | "views" | "content" | "docs");
        match folder {
            "__tests__" | "__mocks__" | "__snapshots__" | "__fixtures__" => false,
            "test" | "tests" | "e2e" | "cypress" | "stories" => is_routed,
            _ => true,
        }
    })
}

/// Whether a file says that a program wrote it.
pub(crate) fn is_generated(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(300)];
    ["@generated", "GENERATED FILE", "AUTO-GENERATED", "DO NOT EDIT"]
        .iter()
        .any(|mark| head.contains(mark))
}
