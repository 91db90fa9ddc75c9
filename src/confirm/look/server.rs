//! The address of the user's dev server, and of its pages.

use std::fmt;
use std::str::FromStr;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::http::Uri;

/// What a browser would encode in an address that a person typed.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'\\');

/// A running server. Every page that is looked at is one of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Server {
    /// Such as `http://localhost:5173`.
    origin: String,
    host: String,
    /// The page that the address itself names.
    home: String,
}

impl Server {
    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn is_secure(&self) -> bool {
        self.origin.starts_with("https:")
    }

    pub fn home(&self) -> &str {
        &self.home
    }

    pub fn url(&self, page: &str) -> String {
        format!("{}{}", self.origin, utf8_percent_encode(page, UNSAFE))
    }

    /// The page that a redirect from `page` leads to, unless it leaves this server.
    pub fn redirected(&self, page: &str, location: &str) -> Option<String> {
        if location.contains("://") || location.starts_with("//") {
            let rest = location.strip_prefix(&self.origin)?;
            return (rest.is_empty() || rest.starts_with(['/', '?'])).then(|| page_of(location));
        }
        let path = page.split(['?', '#']).next().unwrap_or_default();
        Some(match location.chars().next() {
            Some('/') => location.to_owned(),
            Some('?') => format!("{path}{location}"),
            _ => format!("{}/{location}", path.rsplit_once('/').unwrap_or_default().0),
        })
    }
}

/// The path, query and fragment of a URL or a path. An event's own host is never used.
pub(crate) fn page_of(url: &str) -> String {
    let rest = match url.split_once("://") {
        Some((scheme, rest)) if scheme.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            rest.find(['/', '?', '#']).map_or("", |start| &rest[start..])
        }
        _ => url,
    };
    format!("/{}", rest.trim_start_matches(['/', '\\']))
}

impl FromStr for Server {
    type Err = &'static str;

    /// Takes a URL, a host with its port, or a port alone.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "give the dev server's address, such as http://localhost:5173";
        let url = match text {
            _ if text.parse::<u16>().is_ok() => format!("http://localhost:{text}"),
            _ if text.contains("://") => text.to_owned(),
            _ => format!("http://{text}"),
        };
        let uri: Uri = url.parse().map_err(|_| EXPECTED)?;
        match (uri.scheme_str(), uri.authority()) {
            (Some(scheme @ ("http" | "https")), Some(authority))
                if !authority.host().is_empty()
                    && !authority.as_str().contains(['@', ',', '*']) =>
            {
                let (origin, host) = (format!("{scheme}://{authority}"), authority.host().into());
                Ok(Self { origin, host, home: page_of(&url) })
            }
            _ => Err(EXPECTED),
        }
    }
}

impl fmt::Display for Server {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.origin, self.home)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_be_short() {
        for text in ["5173", "localhost:5173", "http://localhost:5173", "http://localhost:5173/"] {
            assert_eq!(text.parse::<Server>().unwrap().to_string(), "http://localhost:5173/");
        }
        for text in ["", "file:///tmp/index.html", "http://", "http://a@localhost", "a b"] {
            assert!(text.parse::<Server>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_page_is_always_on_the_given_server() {
        for (url, page) in [
            ("/a?b=http://c#d", "/a?b=http://c#d"),
            ("http://other.test:1/a", "/a"),
            ("http://other.test?a", "/?a"),
            ("//other.test/a", "/other.test/a"),
            ("@other.test", "/@other.test"),
        ] {
            assert_eq!(page_of(url), page);
        }
    }

    #[test]
    fn a_redirect_is_followed_only_on_the_same_server() {
        let server: Server = "localhost:80".parse().unwrap();
        for (location, page) in [
            ("/en/", Some("/en/")),
            ("c", Some("/a/c")),
            ("?q", Some("/a/b?q")),
            ("http://localhost:80/en", Some("/en")),
            ("http://localhost:8080/en", None),
            ("//other.test/", None),
        ] {
            assert_eq!(server.redirected("/a/b?x", location).as_deref(), page);
        }
    }
}
