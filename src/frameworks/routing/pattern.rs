//! The URLs of a route, free of any router's syntax.

use std::cmp::Ordering;
use std::iter;

use regex_lite::Regex;

use super::Path;
use crate::eval::WILD;

/// Tries for one pattern. Several rest params in a long URL would take exponentially many.
const TRIES: usize = 2_000;

pub(crate) type Params = Vec<(String, String)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pattern(pub Vec<Segment>);

#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub parts: Vec<Part>,
    pub count: Count,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Text(String),
    /// `test` is a regular expression or a matcher's name. An optional one may be empty.
    Param {
        name: String,
        test: Option<String>,
        is_optional: bool,
    },
}

/// How many of a URL's segments one of a pattern's takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    One,
    Optional,
    AtLeastOne,
    Any,
}

/// What a segment is, the loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Rest,
    Optional,
    Param,
    /// Text beside a param, as in `post-[id]`.
    Mixed,
    Fixed,
}

/// One way in which a pattern takes a path.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fit {
    pub pattern: Pattern,
    /// For each segment of the pattern, how many of the path's it took.
    pub taken: Vec<usize>,
    pub params: Params,
    /// Whether nothing that was left unread could make the router pass it over.
    pub is_sure: bool,
    /// Whether it is its parent's default route.
    pub is_index: bool,
}

impl Segment {
    pub fn fixed(text: &str) -> Self {
        Self { parts: vec![Part::Text(text.to_owned())], count: Count::One }
    }

    pub fn param(name: &str, count: Count) -> Self {
        let param = Part::Param { name: name.to_owned(), test: None, is_optional: false };
        Self { parts: vec![param], count }
    }

    pub fn kind(&self) -> Kind {
        match (&self.parts[..], self.count) {
            (_, Count::Any | Count::AtLeastOne) => Kind::Rest,
            ([Part::Text(_)], _) => Kind::Fixed,
            ([_], Count::Optional) => Kind::Optional,
            ([_], _) => Kind::Param,
            _ => Kind::Mixed,
        }
    }

    /// The name of the param that it is.
    pub fn name(&self) -> Option<&str> {
        if let [Part::Param { name, .. }] = &self.parts[..] { Some(name) } else { None }
    }

    pub fn has_test(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Param { test: Some(_), .. }))
    }
}

impl FromIterator<Segment> for Pattern {
    fn from_iter<T: IntoIterator<Item = Segment>>(segments: T) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl Pattern {
    /// One that could not be read. It may fit any path, and is sure of none.
    pub fn unknown() -> Self {
        Self(vec![Segment { parts: Vec::new(), count: Count::Any }])
    }

    fn is_unknown(&self) -> bool {
        self.0.iter().any(|segment| segment.parts.is_empty())
    }

    pub fn is_fixed(&self) -> bool {
        self.0.iter().all(|segment| segment.kind() == Kind::Fixed)
    }

    /// What all of its URLs start with.
    pub fn fixed_start(&self) -> String {
        let text = |segment: &Segment| match &segment.parts[..] {
            [Part::Text(text)] => Some(format!("/{text}")),
            _ => None,
        };
        self.0.iter().map_while(text).collect()
    }

    /// It, followed by `later`. A final rest param gives way to what follows.
    pub fn join(&self, later: &Self) -> Self {
        let mut segments = self.0.clone();
        segments.pop_if(|last| last.kind() == Kind::Rest && !later.0.is_empty());
        segments.into_iter().chain(later.0.iter().cloned()).collect()
    }

    /// It, and every URL below it.
    pub fn and_below(&self) -> Self {
        self.0.iter().cloned().chain([Segment::param("*", Count::Any)]).collect()
    }

    /// Each segment's rank from the left, and then `end`, for routers that compare so.
    pub fn ranks<T>(&self, rank: impl Fn(&Segment) -> T, end: T) -> Vec<T> {
        self.0.iter().map(rank).chain(iter::once(end)).collect()
    }

    pub fn fit(&self, path: &Path) -> Option<Fit> {
        self.fit_with(path, &mut passes_regex)
    }

    pub fn fit_with(
        &self,
        path: &Path,
        test: &mut dyn FnMut(&str, &str) -> Option<bool>,
    ) -> Option<Fit> {
        let mut matcher = Matcher { test, tries: TRIES };
        let fit = match path {
            Path::At(segments) if !self.is_unknown() => matcher.segments(&self.0, segments),
            _ => Some(Fit::default()),
        };
        let fit = fit.or_else(|| (matcher.tries == 0).then(Fit::default))?;
        Some(Fit { pattern: self.clone(), ..fit })
    }
}

impl Fit {
    /// Whether `rival` surely fits, and is preferred by `order`.
    pub fn yields_to(&self, rival: &Self, order: impl Fn(&Self, &Self) -> Ordering) -> bool {
        rival.is_sure && !self.pattern.is_unknown() && order(rival, self).is_gt()
    }

    fn sure() -> Self {
        Self { is_sure: true, ..Self::default() }
    }

    fn and(mut self, later: Self) -> Self {
        self.params.extend(later.params);
        self.taken.extend(later.taken);
        Self { is_sure: self.is_sure && later.is_sure, ..self }
    }
}

/// `None` where the expression has syntax that only JavaScript knows.
pub(super) fn passes_regex(regex: &str, value: &str) -> Option<bool> {
    Some(Regex::new(&format!("(?i)^(?:{regex})$")).ok()?.is_match(value))
}

struct Matcher<'t> {
    test: &'t mut dyn FnMut(&str, &str) -> Option<bool>,
    tries: usize,
}

impl Matcher<'_> {
    fn segments(&mut self, pattern: &[Segment], path: &[String]) -> Option<Fit> {
        let Some((segment, later)) = pattern.split_first() else {
            return path.is_empty().then(Fit::sure);
        };
        let (least, most) = match segment.count {
            Count::One => (1, 1),
            Count::Optional => (0, 1),
            Count::AtLeastOne => (1, path.len()),
            Count::Any => (0, path.len()),
        };
        (least..=most.min(path.len())).rev().find_map(|count| {
            self.tries = self.tries.checked_sub(1)?;
            let own = match &path[..count] {
                [] if segment.count == Count::Optional || segment.parts.len() == 1 => Fit::sure(),
                taken => self.parts(&segment.parts, &taken.join("/"))?,
            };
            let rest = self.segments(later, &path[count..])?;
            Some(Fit { taken: vec![count], ..own }.and(rest))
        })
    }

    fn parts(&mut self, parts: &[Part], text: &str) -> Option<Fit> {
        if text.contains(WILD) {
            let is_free = matches!(parts, [Part::Param { test: None, .. }]);
            return Some(Fit { is_sure: is_free, ..Fit::default() });
        }
        match parts.split_first() {
            None => text.is_empty().then(Fit::sure),
            // Some routers heed case and some do not.
            Some((Part::Text(own), later)) => {
                let (start, rest) = text.split_at_checked(own.len())?;
                start.eq_ignore_ascii_case(own).then_some(())?;
                Some(Fit { is_sure: start == own, ..Fit::default() }.and(self.parts(later, rest)?))
            }
            Some((Part::Param { name, test, is_optional }, later)) => {
                let shortest = if later.is_empty() { text.len() } else { 0 };
                (shortest.max(usize::from(!is_optional))..=text.len()).find_map(|length| {
                    self.tries = self.tries.checked_sub(1)?;
                    let (value, rest) = text.split_at_checked(length)?;
                    let rest = self.parts(later, rest)?;
                    let passes = test.as_ref().map_or(Some(true), |test| (self.test)(test, value));
                    let params = vec![(name.clone(), value.to_owned())];
                    let own = Fit { params, is_sure: passes.is_some(), ..Fit::default() };
                    (passes != Some(false)).then(|| own.and(rest))
                })
            }
        }
    }
}
