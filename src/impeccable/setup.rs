//! The one setting that the host needs before it can start without a coding agent.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::folder::FOLDER;
use crate::error::Error;
use crate::{disk, project};

/// From the root.
pub(crate) const CONFIG: &str = ".impeccable/live/config.json";
/// The host's arguments that start its server and add its overlay to the page.
pub(crate) const START: &str = "live --allow-missing-context";
/// Those that stop it, and take the overlay and its token out again.
pub(crate) const STOP: &str = "live-server stop";

const BODY_END: &str = "</body>";

/// The kinds of file that end a page's body. A project's first kind is its layout, and the others
/// are such as a static page in `public/`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// A root layout of Next, or the root of Remix or TanStack Start.
    Jsx,
    Astro,
    /// The one page of an app.
    Shell,
    /// A server's template, or a page of a plain site.
    Markup,
}

impl Kind {
    fn of(path: &str) -> Option<Self> {
        let (stem, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
        match extension.to_ascii_lowercase().as_str() {
            "js" | "jsx" | "tsx" => {
                matches!(stem, "layout" | "_document" | "root" | "__root").then_some(Self::Jsx)
            }
            "astro" => Some(Self::Astro),
            "ts" | "mjs" | "cjs" | "md" | "mdx" | "json" | "yaml" | "yml" => None,
            _ if matches!(path, "src/app.html" | "src/index.html") => Some(Self::Shell),
            _ => Some(Self::Markup),
        }
    }
}

/// Writes the host's configuration for the project's layouts, and names them. With none, it
/// writes nothing.
pub(crate) fn configure(root: &Path) -> Result<Vec<String>, Error> {
    let found = project::list(root).into_iter().filter_map(|(path, _)| {
        let kind = Kind::of(&path)?;
        let text = disk::read_text(&root.join(&*path)).ok()?;
        let at = text.to_ascii_lowercase().rfind(BODY_END)?;
        Some((kind, text[at..][..BODY_END.len()].to_owned(), path.into_string()))
    });
    let found: Vec<_> = found.collect();
    let Some((kind, end, _)) = found.iter().min_by_key(|(kind, ..)| *kind) else {
        return Ok(Vec::new());
    };
    // The host takes one spelling of the tag for all files.
    let layouts = found.iter().filter(|(other, spelled, _)| (other, spelled) == (kind, end));
    let layouts: Vec<String> = layouts.map(|(.., path)| path.clone()).collect();
    let globs: Vec<String> = layouts.iter().map(|path| globset::escape(path)).collect();
    let syntax = if *kind == Kind::Jsx { "jsx" } else { "html" };
    let config = json!({ "files": globs, "insertBefore": end, "commentSyntax": syntax });
    let path = root.join(CONFIG);
    let write = || {
        fs::create_dir_all(root.join(FOLDER))?;
        writeln!(fs::File::create_new(&path)?, "{config:#}")
    };
    write().map_err(Error::io("write", &path))?;
    Ok(layouts)
}
