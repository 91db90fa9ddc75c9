//! A look at the HTML that the server itself sends.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use ureq::Agent;

use super::{Server, Unseen, Visit};
use crate::confirm::interrupt;
use crate::confirm::page::Snapshot;
use crate::limits;

const REDIRECTS: usize = 8;

pub(super) fn look(server: &Server, visit: &Visit<'_>) -> Result<Snapshot, Unseen> {
    let (server, page, limit) = (server.clone(), visit.page.to_owned(), visit.limit);
    let (sender, receiver) = mpsc::channel();
    // A server holds a request while it rebuilds, and Ctrl-C must not wait for that.
    thread::spawn(move || sender.send(load(&server, page, limit)));
    loop {
        match receiver.recv_timeout(interrupt::TICK) {
            Ok(seen) => return seen,
            Err(RecvTimeoutError::Timeout) if !interrupt::is_asked() => {}
            Err(error) => return Err(Unseen::Down(error.to_string())),
        }
    }
}

fn load(server: &Server, mut page: String, limit: Duration) -> Result<Snapshot, Unseen> {
    let config = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let agent = config.timeout_global(Some(limit)).build().new_agent();
    for _ in 0..REDIRECTS {
        let request = agent.get(server.url(&page));
        let request = request.header("Accept", "text/html").header("Cache-Control", "no-cache");
        let mut response = request.call().map_err(unseen)?;
        let location = response.headers().get("Location").and_then(|value| value.to_str().ok());
        match location.and_then(|location| server.redirected(&page, location)) {
            Some(next) if response.status().is_redirection() => page = next,
            _ => {
                let body = response.body_mut().with_config().limit(limits::PAGE_BYTES as u64);
                let body = body.read_to_vec().map_err(unseen)?;
                let html = String::from_utf8_lossy(&body);
                return Snapshot::from_html(response.status().as_u16(), &html)
                    .map_err(|error| Unseen::Broken(error.to_string()));
            }
        }
    }
    Err(Unseen::Broken(format!("the page redirects more than {REDIRECTS} times")))
}

fn unseen(error: ureq::Error) -> Unseen {
    match error {
        ureq::Error::BodyExceedsLimit(limit) => {
            Unseen::Broken(format!("the page is larger than the limit of {limit} bytes"))
        }
        ureq::Error::Io(error) => Unseen::Down(error.kind().to_string()),
        error => Unseen::Down(error.to_string()),
    }
}
