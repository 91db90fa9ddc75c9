//! Who may ask. Another site in the same browser can send requests to loopback, and can point a
//! name of its own at it; it cannot forge `Host` or `Origin`, nor read an answer.

use std::io;
use std::net::IpAddr;

use hyper::header::{self, HeaderMap};
use hyper::http::uri::Authority;

use super::http::get;
use crate::digest;

pub(super) const TOKEN_HEADER: &str = "x-copyback-token";

/// A value that nobody can guess, made anew for each run.
pub(super) struct Secret(String);

impl Secret {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Digests are compared, so that the time taken tells nothing of the secret.
    pub fn is(&self, claimed: &str) -> bool {
        digest::short(claimed) == digest::short(&self.0)
    }
}

/// Whether `host`, without a port, can only mean this machine.
pub(super) fn is_loopback(host: &str) -> bool {
    let host = host.to_ascii_lowercase();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || host.ends_with(".localhost") || address.is_ok_and(|ip| ip.is_loopback())
}

pub(super) fn has_loopback_host(headers: &HeaderMap) -> bool {
    let host = get(headers, header::HOST);
    !host.contains('@') && host.parse::<Authority>().is_ok_and(|it| is_loopback(it.host()))
}

/// The origin at which the browser sees the editor.
pub(super) fn own_origin(headers: &HeaderMap) -> String {
    format!("http://{}", get(headers, header::HOST))
}

pub(super) fn has_own_origin(headers: &HeaderMap) -> bool {
    get(headers, header::ORIGIN) == own_origin(headers)
}
