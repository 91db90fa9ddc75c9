//! What the user saw and typed, free of any host's format.

/// One retyped text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Op {
    /// The page's URL.
    pub page: Option<String>,
    /// Where it stood. There are two where the evidence leaves that open.
    pub spots: Vec<Spot>,
    pub old: String,
    pub new: String,
    /// Whether `new` was typed over an earlier edit of `old`.
    pub is_saved_twice: bool,
    pub hint: Option<Hint>,
    pub witnesses: Vec<Witness>,
}

/// A place on the page that can hold a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spot {
    /// The elements from below `body` to the one that holds the text.
    pub path: Vec<Step>,
    /// `None` where the text is all that the element holds.
    pub run: Option<Run>,
}

/// A text beside elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    /// Its place among its parent's runs and spans, from 1.
    pub nth: Option<usize>,
}

/// One element on a path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Step {
    /// In lower case. Empty for any tag.
    pub tag: String,
    pub id: Option<String>,
    pub classes: Vec<String>,
    pub detail: Detail,
    /// Its place among the siblings with its tag, from 1.
    pub nth: Option<usize>,
    /// Whether the runs of text before it were counted as spans, if that is known.
    pub counts_runs: Option<bool>,
    /// Whether other elements may stand between it and the step before.
    pub is_loose: bool,
}

/// How much of an element a step tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Detail {
    /// What it names is there; so may anything else be.
    #[default]
    Selector,
    /// The id, and the first of its classes.
    Start,
    /// The id and every class.
    All,
}

/// Where a dev server says that the element's start tag ends.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    /// With `/`. It may be absolute.
    pub file: String,
    pub line: usize,
    pub column: Option<usize>,
}

/// Something else that was seen near the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Witness {
    pub spots: Vec<Spot>,
    pub saw: Saw,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Saw {
    /// One of these texts: a staged edit shows on the page, but may not be in the source yet.
    Text(Vec<String>),
    Attribute(&'static str, String),
}

impl Op {
    /// A text without letters has twins by chance.
    pub fn has_letters(&self) -> bool {
        self.old.contains(char::is_alphabetic)
    }
}

impl Hint {
    /// Whether it is about the file at `path` below the root.
    pub fn names(&self, path: &str) -> bool {
        self.file
            .strip_suffix(path)
            .is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    }
}

impl Step {
    /// Whether both are the same child of one parent.
    pub fn is_same(&self, other: &Self) -> bool {
        self.tag == other.tag && self.nth == other.nth
    }
}

/// How many steps two paths share.
pub(crate) fn shared_steps(one: &[Step], other: &[Step]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one.is_same(other)).count()
}
