//! The one server that the editor stands in front of.

use std::fmt;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use hyper::Uri;

use super::guard::is_loopback;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Upstream {
    host: String,
    port: u16,
    /// The page to open first, with its query.
    pub(super) path: String,
}

impl Upstream {
    /// As a browser would spell it in `Host`.
    pub(super) fn authority(&self) -> String {
        match self.port {
            80 => self.host.clone(),
            port => format!("{}:{port}", self.host),
        }
    }

    pub(super) fn origin(&self) -> String {
        format!("http://{}", self.authority())
    }

    pub(super) fn port(&self) -> u16 {
        self.port
    }

    /// Whether the server may pick a site by its name, as for `shop.test`.
    pub(super) fn is_named(&self) -> bool {
        self.host != "localhost" && self.ip().is_none()
    }

    /// The name for the editor's own address. Cookies go by name and not by port, so with the
    /// server's own name a person stays logged in.
    pub(super) fn editor_host(&self) -> &str {
        let is_reachable = self.host == "127.0.0.1" || self.host.ends_with(".localhost");
        if is_reachable { &self.host } else { "localhost" }
    }

    pub(super) fn is_local(&self) -> bool {
        is_loopback(&self.host)
    }

    /// Node listens on only one of the two addresses of `localhost`, and which one varies.
    pub(super) fn addresses(&self) -> io::Result<Vec<SocketAddr>> {
        let ips = match self.ip() {
            Some(ip) => vec![ip],
            None if self.is_local() => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
            None => return Ok((&*self.host, self.port).to_socket_addrs()?.collect()),
        };
        Ok(ips.into_iter().map(|ip| SocketAddr::new(ip, self.port)).collect())
    }

    /// What follows the origin in `url`, if that is an address of this server.
    pub(super) fn rest_of<'u>(&self, url: &'u str) -> Option<&'u str> {
        let after_scheme = url.strip_prefix("http://")?;
        let end = after_scheme.find(['/', '?', '#']).unwrap_or(after_scheme.len());
        let other: Self = after_scheme[..end].parse().ok()?;
        let is_alias = !other.is_named() && other.is_local() && self.is_local();
        (other.port == self.port && (other.host == self.host || is_alias))
            .then_some(&after_scheme[end..])
    }

    fn ip(&self) -> Option<IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }
}

impl FromStr for Upstream {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "give a port such as 5173, or a URL such as http://localhost:5173";
        let url = match text {
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("http://localhost:{}", text.parse::<u16>().map_err(|_| EXPECTED)?)
            }
            _ if text.starts_with("https://") => {
                return Err("the editor speaks plain HTTP: start the server without TLS");
            }
            _ if text.contains("://") => text.to_owned(),
            _ => format!("http://{text}"),
        };
        let url: Uri = url.parse().map_err(|_| EXPECTED)?;
        let host = url.host().filter(|_| url.scheme_str() == Some("http")).ok_or(EXPECTED)?;
        // A server that listens on every address prints one of these as its own.
        let host = if matches!(host, "0.0.0.0" | "[::]") { "localhost" } else { host };
        Ok(Self {
            host: host.to_ascii_lowercase(),
            port: url.port_u16().unwrap_or(80),
            path: url.path_and_query().map_or_else(|| "/".to_owned(), ToString::to_string),
        })
    }
}

impl fmt::Display for Upstream {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.origin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_named_by_port_or_url() {
        for (text, url) in [
            ("5173", "http://localhost:5173/"),
            ("127.0.0.1:8000", "http://127.0.0.1:8000/"),
            ("http://0.0.0.0:4000/docs/?a=1", "http://localhost:4000/docs/?a=1"),
            ("http://Shop.test", "http://shop.test/"),
        ] {
            let upstream: Upstream = text.parse().unwrap();
            assert_eq!(upstream.origin() + &upstream.path, url);
        }
        for text in ["", "70000", "https://localhost:1", "ftp://localhost", "a b"] {
            assert!(text.parse::<Upstream>().is_err(), "{text}");
        }
    }

    #[test]
    fn only_its_own_addresses_have_a_rest() {
        let upstream: Upstream = "3000".parse().unwrap();
        assert_eq!(upstream.rest_of("http://127.0.0.1:3000/a?b"), Some("/a?b"));
        assert_eq!(upstream.rest_of("http://localhost:3000"), Some(""));
        assert_eq!(upstream.rest_of("http://localhost:30001/"), None);
        assert_eq!(upstream.rest_of("http://shop.test:3000/"), None);
    }
}
