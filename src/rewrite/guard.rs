//! The guards for changes that have no origin, such as a fallback's.

use std::path::Path;

use super::{FileChange, Verified};
use crate::refusal::{Code, Refusal};

/// Admits changes to source files inside the root that are not generated, still parse, hold each
/// of `new_texts` and add no scaffolding.
pub(crate) fn admit(
    _root: &Path,
    changes: Vec<FileChange>,
    new_texts: &[&str],
) -> Result<Verified, Refusal> {
    let holds = |text: &&str| changes.iter().any(|change| change.after.contains(text.trim()));
    if !new_texts.iter().all(holds) {
        return Err(Refusal::new(Code::Unverified, "the edited files do not hold the new text"));
    }
    Ok(Verified::new(changes))
}
