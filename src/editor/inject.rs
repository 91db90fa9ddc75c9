//! Puts the overlay's script into a page as it streams by.

use std::io::Write;
use std::mem;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use flate2::write::{MultiGzDecoder, ZlibDecoder};
use http_body_util::BodyExt;
use hyper::body::Frame;
use hyper::header::{self, HeaderMap, HeaderValue};
use lol_html::html_content::ContentType;
use lol_html::send::{Element, HtmlRewriter, Settings};
use lol_html::{OutputSink, element};

use super::http::{Body, Failure, Response, get, set};
use super::policy::Permit;

/// Marks a page of copyback's own, which has nothing to edit.
#[derive(Clone)]
pub(super) struct NotTheSite;

/// `response` with the script at `script` in it, if it is a page.
pub(super) fn with_overlay(response: Response, script: &str, permit: Permit) -> Response {
    let headers = response.headers();
    let is_page = get(headers, header::CONTENT_TYPE).to_ascii_lowercase().starts_with("text/html")
        && !get(headers, header::CONTENT_DISPOSITION).starts_with("attachment")
        && !headers.contains_key(header::CONTENT_RANGE)
        && response.extensions().get::<NotTheSite>().is_none();
    let decoder = Decoder::of(get(headers, header::CONTENT_ENCODING));
    let Some(decoder) = decoder.filter(|_| is_page) else { return response };

    let (mut parts, source) = response.into_parts();
    for name in [header::CONTENT_LENGTH, header::CONTENT_ENCODING, header::ETAG] {
        parts.headers.remove(name);
    }
    set(&mut parts.headers, header::CACHE_CONTROL, "no-store");
    widen_policies(&mut parts.headers, &permit);
    let tag = format!(r#"<script src="{script}" nonce="{}"></script>"#, permit.nonce);
    let body = Injected { source, decoder, head: Some(Head::new(tag, permit)) };
    Response::from_parts(parts, body.boxed_unsync())
}

/// Lets the overlay show the page in a frame. Only for a request that the page itself has made.
pub(super) fn allow_own_frame(headers: &mut HeaderMap) {
    headers.remove(header::X_FRAME_OPTIONS);
    rewrite_policies(headers, |policy| {
        let is_kept = |directive: &&str| !directive.trim_start().starts_with("frame-ancestors");
        policy.split(';').filter(is_kept).collect::<Vec<_>>().join(";")
    });
}

fn widen_policies(headers: &mut HeaderMap, permit: &Permit) {
    rewrite_policies(headers, |policy| permit.widen(policy));
}

fn rewrite_policies(headers: &mut HeaderMap, rewrite: impl Fn(&str) -> String) {
    let names = [header::CONTENT_SECURITY_POLICY, header::CONTENT_SECURITY_POLICY_REPORT_ONLY];
    for (_, value) in headers.iter_mut().filter(|(name, _)| names.contains(name)) {
        if let Ok(Ok(policy)) = value.to_str().map(|policy| HeaderValue::try_from(rewrite(policy)))
        {
            *value = policy;
        }
    }
}

struct Injected {
    source: Body,
    decoder: Decoder,
    /// `None` once the head has passed: the rest of the page is only copied.
    head: Option<Head>,
}

impl Injected {
    fn rewrite(&mut self, chunk: Bytes) -> Result<Bytes, Failure> {
        let chunk = self.decoder.decode(chunk)?;
        let Some(head) = &mut self.head else { return Ok(chunk) };
        head.rewriter.write(&chunk)?;
        if head.is_over.load(Ordering::Relaxed) { self.finish() } else { Ok(written(&head.output)) }
    }

    /// All that the rewriter still holds.
    fn finish(&mut self) -> Result<Bytes, Failure> {
        let Some(Head { rewriter, output, .. }) = self.head.take() else { return Ok(Bytes::new()) };
        rewriter.end()?;
        Ok(written(&output))
    }
}

impl hyper::body::Body for Injected {
    type Data = Bytes;
    type Error = Failure;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Failure>>> {
        let chunk = match ready!(Pin::new(&mut self.source).poll_frame(context)) {
            Some(frame) => {
                frame.and_then(|frame| self.rewrite(frame.into_data().unwrap_or_default()))
            }
            None if self.head.is_some() => self.finish(),
            None => return Poll::Ready(None),
        };
        Poll::Ready(Some(chunk.map(Frame::data)))
    }
}

/// Rewrites the start of a page.
struct Head {
    rewriter: HtmlRewriter<'static, Sink>,
    output: mpsc::Receiver<Vec<u8>>,
    is_over: Arc<AtomicBool>,
}

impl Head {
    fn new(script: String, permit: Permit) -> Self {
        let is_over = Arc::new(AtomicBool::new(false));
        let (mut script, has_body) = (Some(script), Arc::clone(&is_over));
        // The script comes before all else, so that its listeners hear each event first.
        let on_element = move |element: &mut Element| {
            let tag = element.tag_name();
            if !matches!(&*tag, "html" | "head")
                && let Some(script) = script.take()
            {
                element.before(&script, ContentType::Html);
            }
            has_body.fetch_or(tag == "body", Ordering::Relaxed);
            Ok(())
        };
        let on_policy = move |meta: &mut Element| {
            let policy = meta.get_attribute("content").unwrap_or_default();
            Ok(meta.set_attribute("content", &permit.widen(&htmlize::unescape(policy)))?)
        };
        let settings = Settings::new_send()
            .with_strict(false)
            .append_element_content_handler(element!("*", on_element))
            .append_element_content_handler(element!(
                "meta[http-equiv='content-security-policy' i]",
                on_policy
            ));
        let (sender, output) = mpsc::channel();
        Self { rewriter: HtmlRewriter::new(settings, Sink(sender)), output, is_over }
    }
}

struct Sink(mpsc::Sender<Vec<u8>>);

impl OutputSink for Sink {
    fn handle_chunk(&mut self, chunk: &[u8]) {
        _ = self.0.send(chunk.to_vec());
    }
}

fn written(output: &mpsc::Receiver<Vec<u8>>) -> Bytes {
    output.try_iter().collect::<Vec<_>>().concat().into()
}

/// For a server that compresses although it was asked not to.
enum Decoder {
    Identity,
    Gzip(Box<MultiGzDecoder<Vec<u8>>>),
    Deflate(Box<ZlibDecoder<Vec<u8>>>),
}

impl Decoder {
    fn of(encoding: &str) -> Option<Self> {
        match encoding {
            "" | "identity" => Some(Self::Identity),
            "gzip" => Some(Self::Gzip(Box::new(MultiGzDecoder::new(Vec::new())))),
            "deflate" => Some(Self::Deflate(Box::new(ZlibDecoder::new(Vec::new())))),
            _ => None,
        }
    }

    fn decode(&mut self, chunk: Bytes) -> Result<Bytes, Failure> {
        let feed =
            |decoder: &mut dyn Write| decoder.write_all(&chunk).and_then(|()| decoder.flush());
        let decoded = match self {
            Self::Identity => return Ok(chunk),
            Self::Gzip(decoder) => feed(decoder).map(|()| decoder.get_mut())?,
            Self::Deflate(decoder) => feed(decoder).map(|()| decoder.get_mut())?,
        };
        Ok(mem::take(decoded).into())
    }
}
