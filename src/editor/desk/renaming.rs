//! The rename that is offered after a name was changed in one place.

use serde::{Deserialize, Serialize};

use super::{Desk, Problem};
use crate::commit::{Lock, Words};
use crate::digest;
use crate::rename::{self, Renaming};

/// A rename for a person to review.
#[derive(Serialize)]
pub(in crate::editor) struct Offer {
    #[serde(flatten)]
    renaming: Renaming,
    /// Of its diff.
    digest: String,
}

/// An offer that was taken.
#[derive(Deserialize)]
pub(in crate::editor) struct Reviewed {
    #[serde(flatten)]
    words: Words,
    digest: String,
}

impl Desk {
    pub fn offer_rename(&mut self, Words { old, new }: &Words) -> Result<Offer, Problem> {
        let renaming = rename::preview(self.workflow.project()?, old, new, &|_, _| {})?;
        Ok(Offer { digest: digest::short(renaming.diff()), renaming })
    }

    /// Writes what was reviewed, or nothing.
    pub fn rename(&mut self, Reviewed { words, digest }: &Reviewed) -> Result<(), Problem> {
        let mut lock = Lock::take(&self.root)?;
        self.workflow.changed(&self.root);
        let offer = self.offer_rename(words)?;
        if offer.digest != *digest {
            let why = "the source has changed since the list was made, so nothing was renamed";
            return Err(Problem::Refused(why.into()));
        }
        self.workflow.changed(&self.root);
        Ok(offer.renaming.write(&mut lock, &words.old, &words.new)?)
    }
}
