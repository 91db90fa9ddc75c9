//! Whether a trial would have anything to try, found without making one.

use std::cell::OnceCell;
use std::sync::Arc;

use super::candidate::Source;
use super::case::is_open;
use super::finder;
use crate::outcome::Place;
use crate::project::Project;
use crate::refusal::Refusal;
use crate::request::Op;

/// It reads the files of other languages once, and only if it is asked.
#[derive(Default)]
pub(crate) struct Prospects(OnceCell<Vec<Arc<Source>>>);

impl Prospects {
    /// The places that the page could choose among, after reading has ended in `refusal`.
    pub fn of(&self, project: &Project, op: &Op, refusal: &Refusal) -> Vec<Place> {
        if !is_open(refusal.code) {
            return Vec::new();
        }
        let unread = self.0.get_or_init(|| finder::unread_sources(project));
        let candidates = finder::candidates(project, unread, op, &refusal.places);
        candidates.all().map(|candidate| candidate.place()).collect()
    }
}
