//! Serves the root's own files, for a site that needs no server.

use std::fs;
use std::path::{Component, Path, PathBuf};

use hyper::header;
use hyper::{Method, StatusCode, Uri};
use percent_encoding::percent_decode_str;

use super::http::{self, Response, set};

/// `root` is canonical.
pub(super) fn serve(root: &Path, method: &Method, uri: &Uri) -> Response {
    if !matches!(*method, Method::GET | Method::HEAD) {
        return http::plain(StatusCode::METHOD_NOT_ALLOWED, "These are plain files.");
    }
    let path = percent_decode_str(uri.path()).decode_utf8_lossy();
    let path = path.trim_start_matches('/');
    let index = public_file(root, &Path::new(path).join("index.html"));
    // The links of a folder's page are relative to the folder.
    if index.is_some() && !uri.path().ends_with('/') {
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let mut response = http::plain(StatusCode::TEMPORARY_REDIRECT, "");
        let folder = uri.path().trim_start_matches('/');
        set(response.headers_mut(), header::LOCATION, &format!("/{folder}/{query}"));
        return response;
    }
    let named = |name: &str| public_file(root, Path::new(name));
    let file = index.or_else(|| named(path)).or_else(|| named(&format!("{path}.html")));
    file.and_then(|file| respond(StatusCode::OK, &file))
        .or_else(|| respond(StatusCode::NOT_FOUND, &named("404.html")?))
        .unwrap_or_else(|| http::plain(StatusCode::NOT_FOUND, "There is no such file."))
}

/// The regular file at `path`, unless it is hidden or outside the root, by its name or by a link.
fn public_file(root: &Path, path: &Path) -> Option<PathBuf> {
    let is_plain = |path: &Path| {
        path.components().all(|part| {
            matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."))
        })
    };
    let file = is_plain(path).then(|| root.join(path))?.canonicalize().ok()?;
    (file.strip_prefix(root).is_ok_and(is_plain) && file.is_file()).then_some(file)
}

fn respond(status: StatusCode, file: &Path) -> Option<Response> {
    let content = fs::read(file).ok()?;
    let mut kind = mime_guess::from_path(file).first_or_octet_stream().to_string();
    // Other bytes are left to the page's own `<meta charset>`.
    if kind.starts_with("text/") && str::from_utf8(&content).is_ok() {
        kind += "; charset=utf-8";
    }
    Some(http::reply(status, &kind, content))
}
