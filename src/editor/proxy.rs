//! Forwards to the site's server, so that neither it nor the browser notices.

use std::sync::{Mutex, PoisonError};

use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::{Body as _, Incoming};
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{self, HeaderMap};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use super::Upstream;
use super::guard::{has_own_origin, own_origin};
use super::http::{self, Body, Failure, Request, Response, get, set};

/// The connection to the server that belongs to one connection of the browser, while it is idle.
#[derive(Default)]
pub(super) struct Link(Mutex<Option<SendRequest<Body>>>);

impl Link {
    pub async fn forward(&self, upstream: &Upstream, mut request: Request) -> Response {
        let origin = own_origin(request.headers());
        let is_navigation = http::is_navigation(request.headers());
        let browser = hyper::upgrade::on(&mut request);
        // A request in absolute form names a host, which is not for the browser to choose.
        *request.uri_mut() =
            request.uri().path_and_query().cloned().map(Into::into).unwrap_or_default();
        disguise(request.headers_mut(), upstream);

        let mut response = match self.send(upstream, request).await {
            Ok(response) => response,
            Err(_) if is_navigation => return waiting_page(upstream),
            Err(error) => {
                return http::plain(StatusCode::BAD_GATEWAY, format!("{upstream}: {error}"));
            }
        };
        let is_missing =
            response.status() == StatusCode::NOT_FOUND && response.body().is_end_stream();
        if is_navigation && is_missing {
            return missing_page(upstream);
        }
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            tokio::spawn(tunnel(browser, hyper::upgrade::on(&mut response)));
        } else {
            adopt(response.headers_mut(), upstream, &origin);
            // An HTTP/1.0 server closes after each answer; the browser's connection need not.
            *response.version_mut() = hyper::Version::HTTP_11;
        }
        response.map(|body| body.map_err(Failure::from).boxed_unsync())
    }

    async fn send(
        &self,
        upstream: &Upstream,
        request: Request,
    ) -> Result<hyper::Response<Incoming>, Failure> {
        // A server may close an idle connection just as a request arrives, as Node does after a
        // long compilation. So only a request that can be sent again takes that risk.
        if let Some(copy) = repeatable(&request)
            && let Some(mut sender) = self.swap(None)
            && sender.ready().await.is_ok()
            && let Ok(response) = sender.send_request(copy).await
        {
            self.swap(Some(sender));
            return Ok(response);
        }
        let request = request.map(|body| body.map_err(Failure::from).boxed_unsync());
        let stream = TcpStream::connect(&*upstream.addresses()?).await?;
        stream.set_nodelay(true)?;
        let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection.with_upgrades());
        let response = sender.send_request(request).await?;
        self.swap(Some(sender));
        Ok(response)
    }

    fn swap(&self, sender: Option<SendRequest<Body>>) -> Option<SendRequest<Body>> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), sender)
    }
}

/// A copy of a request that changes nothing and has no body.
fn repeatable(request: &Request) -> Option<hyper::Request<Body>> {
    (request.method().is_safe() && request.body().is_end_stream()).then(|| {
        let mut copy = hyper::Request::new(Body::default());
        *copy.method_mut() = request.method().clone();
        *copy.uri_mut() = request.uri().clone();
        *copy.headers_mut() = request.headers().clone();
        copy
    })
}

/// A request with the editor's `Origin` is made to look as if it came straight from the site, so
/// that it passes any check of that. Others keep their `Host`, so that the links which a server
/// makes of it lead back here. Another site's `Origin` stays as it is, for the server to refuse.
fn disguise(headers: &mut HeaderMap, upstream: &Upstream) {
    let is_own = has_own_origin(headers);
    if is_own {
        set(headers, header::ORIGIN, &upstream.origin());
    }
    if is_own || upstream.is_named() {
        let page = get(headers, header::REFERER).strip_prefix(&(own_origin(headers) + "/"));
        if let Some(referer) = page.map(|page| format!("{upstream}/{page}")) {
            set(headers, header::REFERER, &referer);
        }
        set(headers, header::HOST, &upstream.authority());
    }
    if http::is_navigation(headers) {
        // The page is rewritten on its way, and must be the one that the source gives now.
        set(headers, header::ACCEPT_ENCODING, "identity");
        headers.remove(header::IF_MODIFIED_SINCE);
        headers.remove(header::IF_NONE_MATCH);
    }
}

/// Keeps the browser at the editor's `origin`, and off files that an edit has outdated.
fn adopt(headers: &mut HeaderMap, upstream: &Upstream, origin: &str) {
    for name in [header::LOCATION, header::ACCESS_CONTROL_ALLOW_ORIGIN] {
        if let Some(url) =
            upstream.rest_of(get(headers, &name)).map(|rest| origin.to_owned() + rest)
        {
            set(headers, name, &url);
        }
    }
    headers.remove(header::CONNECTION);
    headers.remove("keep-alive");
    // Where a server says nothing, a browser guesses that an old file stays fresh for hours.
    if !headers.contains_key(header::CACHE_CONTROL) {
        set(headers, header::CACHE_CONTROL, "no-cache");
    }
}

/// After an upgrade, as to a WebSocket, the bytes are the two ends' own business.
async fn tunnel(browser: OnUpgrade, server: OnUpgrade) -> Result<(), Failure> {
    let (mut browser, mut server) = (TokioIo::new(browser.await?), TokioIo::new(server.await?));
    tokio::io::copy_bidirectional(&mut browser, &mut server).await?;
    Ok(())
}

fn waiting_page(upstream: &Upstream) -> Response {
    let news = "is down or restarting. This page comes back by itself.";
    let mut response = notice(StatusCode::BAD_GATEWAY, "Waiting for the site", upstream, news);
    set(response.headers_mut(), header::REFRESH, "1");
    response
}

/// In place of an empty answer, for which a browser would blame the editor's address.
fn missing_page(upstream: &Upstream) -> Response {
    let news = "has no page here. Add the path of one of its pages to the address.";
    notice(StatusCode::NOT_FOUND, "No page at this address", upstream, news)
}

fn notice(status: StatusCode, title: &str, upstream: &Upstream, news: &str) -> Response {
    let page = include_str!("notice.html").replace("{title}", title).replace("{news}", news);
    let page = page.replace("{server}", &upstream.origin().replace('&', "&amp;"));
    let mut response = http::reply(status, http::HTML, page);
    response.extensions_mut().insert(super::inject::NotTheSite);
    response
}
