//! Looking at a page of the running site.

mod chromium;
mod devtools;
mod http;
mod server;

use std::collections::HashMap;
use std::time::Duration;

use self::chromium::Chromium;
use super::page::Snapshot;

pub(crate) use server::Server;
pub(super) use server::page_of;

/// The source of `async function readPage(window, calmMs)`, which gives a [`Snapshot`] as JSON.
pub(crate) const READ_PAGE: &str = include_str!("read-page.js");

/// Something that can load the site's pages.
pub(crate) trait Looker {
    /// Loads a page afresh, with nothing from a cache.
    fn look(&mut self, visit: &Visit<'_>) -> Result<Snapshot, Unseen>;

    /// What the user should know about the looks since the last call.
    fn take_notes(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// One load of a page.
pub(crate) struct Visit<'a> {
    /// Its path, query and fragment. It starts with one `/`.
    pub page: &'a str,
    /// How long its scripts must have changed nothing before it is read.
    pub calm: Duration,
    /// When to give up.
    pub limit: Duration,
}

/// Why a look gave no page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unseen {
    /// The server did not answer. It may be restarting.
    Down(String),
    /// Looking again would not help.
    Broken(String),
}

/// Reads the server's own HTML where that is the whole page, and else uses a headless browser.
pub(crate) struct Headless {
    server: Server,
    may_go_online: bool,
    /// Whether each page that has been seen runs scripts.
    is_scripted: HashMap<String, bool>,
    /// Started on first need, and once.
    browser: Option<Result<Chromium, String>>,
    notes: Vec<String>,
}

impl Headless {
    pub fn new(server: Server, may_go_online: bool) -> Self {
        let (is_scripted, browser, notes) = Default::default();
        Self { server, may_go_online, is_scripted, browser, notes }
    }

    fn look_in_browser(&mut self, visit: &Visit<'_>) -> Result<Snapshot, Unseen> {
        let start = || Chromium::start(&self.server, self.may_go_online);
        match self.browser.get_or_insert_with(start) {
            Ok(browser) => {
                let seen = browser.look(visit);
                if let Err(Unseen::Broken(_)) = seen {
                    // The next batch starts another.
                    self.browser = None;
                }
                seen
            }
            Err(why) if self.server.is_secure() => {
                Err(Unseen::Broken(format!("an https address needs a browser, and {why}")))
            }
            Err(why) => {
                self.notes = vec![format!("only the server's own HTML was looked at: {why}")];
                http::look(&self.server, visit)
            }
        }
    }
}

impl Looker for Headless {
    fn look(&mut self, visit: &Visit<'_>) -> Result<Snapshot, Unseen> {
        match self.is_scripted.get(visit.page) {
            _ if self.server.is_secure() => return self.look_in_browser(visit),
            Some(true) => return self.look_in_browser(visit),
            Some(false) => return http::look(&self.server, visit),
            None => {}
        }
        let snapshot = http::look(&self.server, visit)?;
        if snapshot.is_unavailable() {
            return Ok(snapshot);
        }
        // Even where the HTML has the text, a script may put the same words there from elsewhere.
        let is_scripted = snapshot.has_scripts();
        self.is_scripted.insert(visit.page.to_owned(), is_scripted);
        if is_scripted { self.look_in_browser(visit) } else { Ok(snapshot) }
    }

    fn take_notes(&mut self) -> Vec<String> {
        // A page may have gained a script by the next batch.
        self.is_scripted.retain(|_, is_scripted| *is_scripted);
        std::mem::take(&mut self.notes)
    }
}
