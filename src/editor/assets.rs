//! The overlay's files, which are part of the binary.

use std::sync::LazyLock;

use hyper::{StatusCode, header};

use super::PREFIX;
use super::http::{self, Response};
use crate::confirm::READ_PAGE;
use crate::digest;

macro_rules! embedded {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("overlay/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded!(
    "anchor.js" "api.js" "boot.js" "card.js" "changes.js" "dom.js" "editing.js" "fields.js"
    "hints.js" "host.js" "input.js" "journal.js" "languages.js" "look.js" "main.js" "marker.js"
    "memory.js" "renaming.js" "saving.js" "shown.js" "spread.js" "style.css" "texts.js" "toast.js"
    "toolbar.js" "typing.js" "verdicts.js" "view.js"
);

/// The files' folder is named by their content, so a browser never has to ask for one twice.
static FOLDER: LazyLock<String> =
    LazyLock::new(|| digest::short(files().map(|(_, text)| text).collect::<String>()));
static READER: LazyLock<String> =
    LazyLock::new(|| format!("{READ_PAGE}\nexport {{ readPage }};\n"));

fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().copied().chain([("read-page.js", READER.as_str())])
}

pub(super) fn boot_script() -> String {
    format!("{PREFIX}{}/boot.js", *FOLDER)
}

/// `path` follows the prefix.
pub(super) fn serve(path: &str) -> Response {
    let wanted = path.split_once('/').filter(|(folder, _)| *folder == *FOLDER);
    let Some((name, text)) = files().find(|(name, _)| wanted.is_some_and(|(_, it)| it == *name))
    else {
        return http::plain(StatusCode::NOT_FOUND, "There is no such file.");
    };
    let kind = format!("{}; charset=utf-8", mime_guess::from_path(name).first_or_text_plain());
    let mut response = http::reply(StatusCode::OK, &kind, text);
    http::set(response.headers_mut(), header::CACHE_CONTROL, "max-age=31536000, immutable");
    response
}
