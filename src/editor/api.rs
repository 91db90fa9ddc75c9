//! The overlay's routes: JSON in, JSON out. `overlay/types.d.ts` lists them.
//!
//! None takes a path to write or a command to run. A place only chooses among those that the
//! engine has found by itself.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use http_body_util::{BodyExt, Limited};
use hyper::{Method, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::desk::{Desk, Hatch, Progress, Reviewed, Save};
use super::guard::{self, Secret, TOKEN_HEADER};
use super::http::{self, Request, Response};
use super::jobs::Jobs;
use super::view::View;
use super::{Problem, changes, reason};
use crate::commit::{EditId, Words};
use crate::confirm::{Snapshot, Unseen};
use crate::limits;

pub(super) struct Api {
    root: PathBuf,
    token: Secret,
    desk: Hatch,
    jobs: Jobs,
    /// Whether the site has opened a socket or an event stream, as hot reload does.
    pub is_hot: AtomicBool,
}

/// A status, and a sentence that the overlay shows.
type Answer = Result<Response, (StatusCode, String)>;

#[derive(Deserialize)]
struct Texts {
    view: View,
    texts: Vec<usize>,
}

#[derive(Deserialize)]
struct Named<Id> {
    id: Id,
}

#[derive(Deserialize)]
struct Commit {
    branch: Option<String>,
}

#[derive(Deserialize)]
struct Follow {
    job: String,
    /// The look that this answers, with the page or with why there was none.
    turn: Option<u32>,
    seen: Option<Snapshot>,
    #[serde(default)]
    unseen: String,
}

impl Api {
    pub fn new(root: &Path, desk: Hatch) -> io::Result<Self> {
        Ok(Self {
            root: root.to_owned(),
            token: Secret::new()?,
            desk,
            jobs: Jobs::default(),
            is_hot: false.into(),
        })
    }

    pub async fn answer(&self, route: &str, request: Request) -> Response {
        self.guarded(route, request).await.unwrap_or_else(|(status, why)| http::plain(status, why))
    }

    async fn guarded(&self, route: &str, request: Request) -> Answer {
        let headers = request.headers();
        if request.method() != Method::POST || !guard::has_own_origin(headers) {
            return Err((StatusCode::FORBIDDEN, "Only the editor's own pages may ask.".into()));
        } else if route == "token" {
            // It is in no page, as a dev server may let other sites read those.
            return json(self.token.as_str());
        } else if !self.token.is(http::get(headers, TOKEN_HEADER)) {
            return Err((StatusCode::FORBIDDEN, "That is not this run's token.".into()));
        }
        let body = Limited::new(request.into_body(), limits::EDITOR_BODY_BYTES).collect().await;
        let body = body.map_err(|_| {
            let why =
                format!("The request is over the limit of {} bytes.", limits::EDITOR_BODY_BYTES);
            (StatusCode::PAYLOAD_TOO_LARGE, why)
        })?;
        self.route(route, &body.to_bytes()).await
    }

    async fn route(&self, route: &str, body: &[u8]) -> Answer {
        match route {
            "verdicts" => {
                self.ask(body, |desk, Texts { view, texts }| desk.verdicts(&view, &texts)).await
            }
            "save" => self.save(parse(body)?).await,
            "follow" => {
                let Follow { job, turn, seen, unseen } = parse(body)?;
                if let Some((job, turn)) = self.jobs.find(&job).zip(turn) {
                    job.answer(turn, seen.ok_or(Unseen::Down(unseen)));
                }
                self.follow(&job).await
            }
            "undo" => self.ask(body, |desk, it: Named<EditId>| desk.undo(it.id)).await,
            "redo" => self.ask(body, |desk, it: Named<EditId>| desk.redo(it.id)).await,
            "renaming" => self.ask(body, |desk, it: Words| desk.offer_rename(&it)).await,
            "rename" => self.ask(body, |desk, it: Reviewed| desk.rename(&it)).await,
            "commit" => {
                let work = |desk: &mut Desk, it: Commit| {
                    changes::commit(desk.root(), it.branch.as_deref())
                };
                self.ask(body, work).await
            }
            "hot" => json(self.is_hot.load(Ordering::Relaxed)),
            "changes" => self.beside_desk(changes::list).await,
            "batch" => self.beside_desk(changes::batch).await,
            "discard" => {
                let Named::<String> { id } = parse(body)?;
                self.beside_desk(move |root| changes::discard(root, &id)).await
            }
            _ => Err((StatusCode::NOT_FOUND, "There is no such route.".into())),
        }
    }

    /// Has the desk do `work` with the message in `body`.
    async fn ask<M, T>(&self, body: &[u8], work: fn(&mut Desk, M) -> Result<T, Problem>) -> Answer
    where
        M: DeserializeOwned + Send + 'static,
        T: Serialize + Send + 'static,
    {
        let message = parse(body)?;
        json(self.desk.hand_in(move |desk| work(desk, message)).await.map_err(told)?)
    }

    /// For work that no verdict and no save should wait for.
    async fn beside_desk<T: Serialize + Send + 'static>(
        &self,
        work: impl FnOnce(&Path) -> Result<T, Problem> + Send + 'static,
    ) -> Answer {
        let root = self.root.clone();
        let result = tokio::task::spawn_blocking(move || work(&root)).await;
        json(result.unwrap_or(Err(Problem::Panic)).map_err(told)?)
    }

    async fn save(&self, save: Save) -> Answer {
        let name = save.job.clone();
        if let Some((job, browser)) = self.jobs.start(&name) {
            let outcome = self.desk.hand_in(move |desk| desk.save(&save, browser));
            // The save goes on if its page is left.
            tokio::spawn(async move { job.report(outcome.await.unwrap_or_else(Progress::fault)) });
        }
        self.follow(&name).await
    }

    async fn follow(&self, name: &str) -> Answer {
        let gone =
            || (StatusCode::NOT_FOUND, "copyback was restarted meanwhile; see Changes.".into());
        json(self.jobs.find(name).ok_or_else(gone)?.progress().await)
    }
}

fn told(problem: Problem) -> (StatusCode, String) {
    (StatusCode::CONFLICT, reason::sentence(&problem.to_string()))
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, (StatusCode, String)> {
    let unreadable =
        |error| (StatusCode::BAD_REQUEST, format!("The request is unreadable: {error}"));
    serde_json::from_slice(body).map_err(unreadable)
}

fn json(value: impl Serialize) -> Answer {
    let json = serde_json::to_vec(&value);
    let json = json.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    Ok(http::reply(StatusCode::OK, "application/json", json))
}
