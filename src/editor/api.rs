//! The overlay's routes: JSON in, JSON out. `overlay/types.d.ts` lists them.
//!
//! None takes a path to write or a command to run. A place only chooses among those that the
//! engine has found by itself.

use std::io;

use http_body_util::{BodyExt, Limited};
use hyper::{Method, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::desk::{Desk, Hatch, Problem, Progress, Save};
use super::guard::{self, Secret, TOKEN_HEADER};
use super::http::{self, Request, Response};
use super::jobs::Jobs;
use super::view::View;
use crate::limits;

pub(super) struct Api {
    token: Secret,
    desk: Hatch,
    jobs: Jobs,
}

/// A status, and a sentence that the overlay shows.
type Answer = Result<Response, (StatusCode, String)>;

#[derive(Deserialize)]
struct Texts {
    view: View,
    texts: Vec<usize>,
}

#[derive(Deserialize)]
struct Named {
    id: String,
}

#[derive(Deserialize)]
struct Follow {
    job: String,
}

#[derive(Deserialize)]
struct Nothing {}

impl Api {
    pub fn new(desk: Hatch) -> io::Result<Self> {
        Ok(Self { token: Secret::new()?, desk, jobs: Jobs::default() })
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
            let why = format!("The request is over the limit of {} bytes.", limits::EDITOR_BODY_BYTES);
            (StatusCode::PAYLOAD_TOO_LARGE, why)
        })?;
        self.route(route, &body.to_bytes()).await
    }

    async fn route(&self, route: &str, body: &[u8]) -> Answer {
        match route {
            "verdicts" => self.ask(body, |desk, Texts { view, texts }| desk.verdicts(&view, &texts)).await,
            "save" => self.save(parse(body)?).await,
            "follow" => self.follow(&parse::<Follow>(body)?.job).await,
            "changes" => self.ask(body, |desk, Nothing {}| desk.changes()).await,
            "discard" => self.ask(body, |desk, Named { id }| desk.discard(&id)).await,
            "batch" => self.ask(body, |desk, Nothing {}| desk.batch()).await,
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
        let result = self.desk.hand_in(move |desk| work(desk, message)).await;
        json(result.map_err(|problem| (StatusCode::CONFLICT, problem.to_string()))?)
    }

    async fn save(&self, save: Save) -> Answer {
        let name = save.job.clone();
        if let (job, true) = self.jobs.open(&name) {
            let outcome = self.desk.hand_in(move |desk| desk.save(&save));
            // The save goes on if its page is left.
            tokio::spawn(async move { job.report(outcome.await.unwrap_or_else(Progress::fault)) });
        }
        self.follow(&name).await
    }

    async fn follow(&self, name: &str) -> Answer {
        let gone = || (StatusCode::NOT_FOUND, "copyback was restarted meanwhile; see Changes.".into());
        json(self.jobs.find(name).ok_or_else(gone)?.progress().await)
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, (StatusCode, String)> {
    let unreadable = |error| (StatusCode::BAD_REQUEST, format!("The request is unreadable: {error}"));
    serde_json::from_slice(body).map_err(unreadable)
}

fn json(value: impl Serialize) -> Answer {
    let json = serde_json::to_vec(&value);
    let json = json.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    Ok(http::reply(StatusCode::OK, "application/json", json))
}
