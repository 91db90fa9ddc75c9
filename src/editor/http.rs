//! The small pieces of HTTP that the proxy, the file server and the overlay's routes share.

use std::error::Error;

use bytes::Bytes;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::header::{self, AsHeaderName, HeaderMap, HeaderValue};
use hyper::{StatusCode, body::Incoming};

pub(super) type Failure = Box<dyn Error + Send + Sync>;
pub(super) type Body = UnsyncBoxBody<Bytes, Failure>;
pub(super) type Request = hyper::Request<Incoming>;
pub(super) type Response = hyper::Response<Body>;

pub(super) const HTML: &str = "text/html; charset=utf-8";

/// A response of copyback's own. No other site may load it, not even as a script or an image.
pub(super) fn reply(status: StatusCode, kind: &str, content: impl Into<Bytes>) -> Response {
    let body = Full::new(content.into()).map_err(Failure::from).boxed_unsync();
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let headers = response.headers_mut();
    set(headers, header::CONTENT_TYPE, kind);
    set(headers, header::CACHE_CONTROL, "no-store");
    set(headers, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    headers.insert("cross-origin-resource-policy", HeaderValue::from_static("same-origin"));
    response
}

pub(super) fn plain(status: StatusCode, text: impl Into<String>) -> Response {
    reply(status, "text/plain; charset=utf-8", text.into())
}

/// A header's first value; empty if it is absent or not text.
pub(super) fn get(headers: &HeaderMap, name: impl AsHeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

pub(super) fn set(headers: &mut HeaderMap, name: header::HeaderName, value: &str) {
    if let Ok(value) = HeaderValue::from_str(value) {
        headers.insert(name, value);
    }
}

/// Whether the answer will be shown as a page. A script that fetches HTML wants it untouched.
pub(super) fn is_navigation(headers: &HeaderMap) -> bool {
    match get(headers, "sec-fetch-mode") {
        "navigate" => true,
        // Only a navigation asks for this, also when a service worker passes it on.
        _ if headers.contains_key(header::UPGRADE_INSECURE_REQUESTS) => true,
        // Not a browser.
        _ => !headers.contains_key("sec-fetch-dest"),
    }
}
