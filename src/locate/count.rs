//! How many siblings stand before a place, as far as the source tells.

/// More than any page has, and small enough to be added many times.
const MANY: u64 = 1 << 24;

/// A number that is known to lie in a range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Count {
    pub least: u64,
    pub most: u64,
}

impl Count {
    pub const ONE: Self = Self { least: 1, most: 1 };
    pub const MAYBE: Self = Self { least: 0, most: 1 };
    pub const ANY: Self = Self { least: 0, most: MANY };

    pub fn plus(self, other: Self) -> Self {
        Self { least: self.least + other.least, most: self.most.saturating_add(other.most) }
    }

    pub fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// Whether the next sibling can be the `nth`.
    pub fn is_before(self, nth: usize) -> bool {
        (self.least + 1..=self.most.saturating_add(1)).contains(&(nth as u64))
    }
}

/// The siblings before a place that count towards its position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    /// Elements with the step's tag. No other number is possible.
    pub possible: Count,
    /// The same, if each package's component makes one element.
    pub likely: Count,
    /// Runs of text.
    pub runs: Count,
    /// Whether the next text may go on with the last run.
    pub is_in_run: bool,
}

impl Tally {
    /// Where other code may have put anything before.
    pub const OPEN: Self = Self {
        possible: Count::ANY,
        likely: Count { least: 0, most: 0 },
        runs: Count::ANY,
        is_in_run: true,
    };

    pub fn or(self, other: Self) -> Self {
        Self {
            possible: self.possible.or(other.possible),
            likely: self.likely.or(other.likely),
            runs: self.runs.or(other.runs),
            is_in_run: self.is_in_run || other.is_in_run,
        }
    }

    /// After an element, of which `counted` have the step's tag.
    pub fn after_element(self, counted: Count) -> Self {
        Self {
            possible: self.possible.plus(counted),
            likely: self.likely.plus(counted),
            is_in_run: false,
            ..self
        }
    }

    /// After a text. React gives each expression a node of its own, and other frameworks do not.
    pub fn after_text(self, is_certain: bool) -> Self {
        let added = if is_certain && !self.is_in_run { Count::ONE } else { Count::MAYBE };
        Self { runs: self.runs.plus(added), is_in_run: true, ..self }
    }

    /// After any number of elements and texts that the source does not show.
    pub fn after_unknown(self) -> Self {
        let [possible, likely] = [self.possible, self.likely].map(|count| count.plus(Count::ANY));
        Self { possible, likely, ..self.after_text(false) }
    }

    /// Inside a loop, after any number of earlier rounds.
    pub fn in_loop(self) -> Self {
        let [possible, likely, runs] =
            [self.possible, self.likely, self.runs].map(|count| count.plus(Count::ANY));
        Self { possible, likely, runs, is_in_run: true }
    }

    /// After a loop, of which one round from [`Tally::in_loop`] gave `round`.
    pub fn after_loop(self, round: Self) -> Self {
        let looped = self.in_loop();
        let pick = |count: fn(&Self) -> Count| {
            count(if count(&round) == count(&looped) { &self } else { &looped })
        };
        Self {
            possible: pick(|tally| tally.possible),
            likely: pick(|tally| tally.likely),
            runs: pick(|tally| tally.runs),
            is_in_run: self.is_in_run || round.is_in_run,
        }
    }

    /// The possible and the likely count, with the runs of text if they were counted.
    pub fn counted(self, counts_runs: Option<bool>) -> (Count, Count) {
        let runs = match counts_runs {
            Some(true) => self.runs,
            Some(false) => Count::default(),
            None => self.runs.or(Count::default()),
        };
        (self.possible.plus(runs), self.likely.plus(runs))
    }
}
