//! `copyback dev`: a site, with an overlay in its pages for retyping their texts.
//!
//! One thread speaks HTTP: `proxy` or `files` answers, and `inject` puts in the script of
//! `overlay/`. The overlay's requests pass `guard` and `api`, and wait their turn at the `desk`,
//! a second thread, which has the project open and is alone in using the engine.

mod api;
mod assets;
mod changes;
mod desk;
mod files;
mod guard;
mod http;
mod inject;
mod jobs;
mod launch;
mod policy;
mod problem;
mod proxy;
mod reason;
mod upstream;
mod view;
mod wishes;

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use hyper::StatusCode;
use hyper::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;

use self::api::Api;
use self::guard::Secret;
use self::http::{Request, Response};
use self::policy::Permit;
use self::problem::Problem;
use self::proxy::Link;
use crate::workflow::Options;

pub(crate) use desk::Shield;
pub(crate) use launch::Launched;
pub(crate) use upstream::Upstream;

/// The paths that are copyback's and not the site's.
const PREFIX: &str = "/__copyback/";
/// Tried in turn, so that the address is mostly the same from day to day.
const USUAL_PORTS: std::ops::Range<u16> = 4620..4630;

/// A port on loopback.
pub(crate) struct Door(TcpListener);

struct Editor {
    root: PathBuf,
    /// `None` where the site is the root's own files.
    upstream: Option<Upstream>,
    api: Api,
    nonce: Secret,
}

impl Door {
    pub fn open(port: Option<u16>) -> io::Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self);
        match port {
            Some(port) => bind(port),
            None => {
                USUAL_PORTS.into_iter().find_map(|port| bind(port).ok()).map_or_else(|| bind(0), Ok)
            }
        }
    }

    /// The address to open.
    pub fn address(&self, upstream: Option<&Upstream>) -> io::Result<String> {
        let port = self.0.local_addr()?.port();
        match upstream {
            None => Ok(format!("http://localhost:{port}/")),
            Some(upstream) if upstream.is_local() && upstream.port() == port => {
                Err(io::Error::other("that is the site's own port; choose another with --port"))
            }
            Some(upstream) => {
                Ok(format!("http://{}:{port}{}", upstream.editor_host(), upstream.path))
            }
        }
    }

    /// Serves the site of the project at `root`, which is canonical, until the process ends.
    pub fn serve(
        self,
        root: &Path,
        upstream: Option<Upstream>,
        options: Options,
        shield: Shield,
    ) -> io::Result<Infallible> {
        let api = Api::new(root, desk::start(root, options, shield)?)?;
        let editor =
            Arc::new(Editor { root: root.to_owned(), upstream, api, nonce: Secret::new()? });
        self.0.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.0)?;
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(Arc::clone(&editor).converse(stream))),
                    // There are too many open files, for now.
                    Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
                }
            }
        })
    }
}

impl Editor {
    async fn converse(self: Arc<Self>, stream: tokio::net::TcpStream) {
        _ = stream.set_nodelay(true);
        let link = Arc::new(Link::default());
        let service = service_fn(move |request| {
            let (editor, link) = (Arc::clone(&self), Arc::clone(&link));
            async move { Ok::<_, Infallible>(editor.answer(request, &link).await) }
        });
        // A browser drops its connections whenever it likes.
        _ = http1::Builder::new()
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
            .await;
    }

    async fn answer(&self, request: Request, link: &Link) -> Response {
        if !guard::has_loopback_host(request.headers()) {
            return http::plain(StatusCode::FORBIDDEN, "copyback answers only to localhost.");
        } else if request.method() == hyper::Method::CONNECT {
            return http::plain(StatusCode::METHOD_NOT_ALLOWED, "copyback makes no tunnels.");
        }
        let Some(own) = request.uri().path().strip_prefix(PREFIX).map(str::to_owned) else {
            return self.site(request, link).await;
        };
        match own.strip_prefix("api/") {
            Some(route) => self.api.answer(route, request).await,
            None => assets::serve(&own),
        }
    }

    async fn site(&self, request: Request, link: &Link) -> Response {
        let headers = request.headers();
        let is_navigation = http::is_navigation(headers);
        let is_own_frame = http::get(headers, "sec-fetch-dest") == "iframe"
            && http::get(headers, "sec-fetch-site") == "same-origin";
        let prefix = guard::own_origin(headers) + PREFIX;

        let mut response = match &self.upstream {
            Some(upstream) => link.forward(upstream, request).await,
            None => {
                let (root, (request, _)) = (self.root.clone(), request.into_parts());
                let serve = move || files::serve(&root, &request.method, &request.uri);
                let served = tokio::task::spawn_blocking(serve).await;
                served.unwrap_or_else(|error| {
                    http::plain(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
                })
            }
        };
        let is_stream =
            http::get(response.headers(), CONTENT_TYPE).starts_with("text/event-stream");
        if is_stream || response.status() == StatusCode::SWITCHING_PROTOCOLS {
            self.api.is_hot.store(true, Ordering::Relaxed);
        }
        if is_own_frame {
            inject::allow_own_frame(response.headers_mut());
        }
        if !is_navigation {
            return response;
        }
        let permit = Permit { prefix, nonce: self.nonce.as_str().to_owned() };
        inject::with_overlay(response, &assets::boot_script(), permit)
    }
}
