//! The one setting that the host needs before it can start without a coding agent.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::folder::FOLDER;
use crate::error::Error;

/// From the root.
pub(crate) const CONFIG: &str = ".impeccable/live/config.json";
/// The host's arguments that start its server and add its overlay to the page.
pub(crate) const START: &str = "live --allow-missing-context";

/// The files that hold `</body>` in Vite, SvelteKit, Astro, Next.js and plain sites.
const PAGES: [&str; 11] = [
    "index.html",
    "src/app.html",
    "public/index.html",
    "src/index.html",
    "src/layouts/Layout.astro",
    "src/pages/index.astro",
    "app/layout.tsx",
    "app/layout.jsx",
    "app/layout.js",
    "src/app/layout.tsx",
    "src/app/layout.jsx",
];

/// Writes the host's configuration for the project's entry page, and names that page.
pub(crate) fn configure(root: &Path) -> Result<Option<&'static str>, Error> {
    let Some((page, end)) = PAGES.into_iter().find_map(|page| {
        let text = fs::read_to_string(root.join(page)).ok()?;
        let at = text.to_ascii_lowercase().rfind("</body>")?;
        Some((page, text[at..][.."</body>".len()].to_owned()))
    }) else {
        return Ok(None);
    };
    let syntax = if page.contains("/layout.") { "jsx" } else { "html" };
    let config = json!({ "files": [page], "insertBefore": end, "commentSyntax": syntax });
    let path = root.join(CONFIG);
    let write = || {
        fs::create_dir_all(root.join(FOLDER))?;
        writeln!(fs::File::create_new(&path)?, "{config:#}")
    };
    write().map_err(Error::io("write", &path))?;
    Ok(Some(page))
}
