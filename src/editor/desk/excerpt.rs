//! A place in the source with the lines around it, by which a person tells twins apart.

use serde::Serialize;

use crate::outcome::Place;
use crate::project::Project;

/// Lines that are shown on each side.
const CONTEXT: usize = 2;
/// Characters that are shown of each line.
const LINE_CHARS: usize = 200;

#[derive(Clone, Serialize)]
pub(in crate::editor) struct Excerpt {
    #[serde(flatten)]
    place: Place,
    /// The number of the first line.
    first: usize,
    lines: Vec<String>,
}

impl Excerpt {
    pub fn all(project: &Project, places: &[Place]) -> Vec<Self> {
        places.iter().map(|place| Self::of(project, place)).collect()
    }

    fn of(project: &Project, place: &Place) -> Self {
        let text = project.find(&place.file).and_then(|file| project.text(file).ok());
        let first = place.line.saturating_sub(CONTEXT).max(1);
        let lines = text.unwrap_or_default().lines().take(place.line + CONTEXT).skip(first - 1);
        let lines = lines.map(|line| line.chars().take(LINE_CHARS).collect()).collect();
        Self { place: place.clone(), first, lines }
    }
}
