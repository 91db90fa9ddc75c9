//! A place in the source, as a person names it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The path from the root, with `/`.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
}

impl Place {
    /// Reads `src/App.jsx:12`.
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        let parse = || {
            let (file, line) = text.rsplit_once(':')?;
            let file = file.replace('\\', "/").trim_start_matches("./").to_owned();
            Some(Self { file, line: line.parse().ok().filter(|line| *line > 0)? })
        };
        parse().ok_or("give a place as a refusal lists it, such as src/App.jsx:12")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}
