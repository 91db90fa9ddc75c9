//! Shares an op's changed words out among the candidates that its text is made of.

use std::ops::Range;

use super::candidate::{Candidate, Filter};
use crate::request::Op;
use crate::text::{Edit, Hunk, changed_words, is_space, squash};

/// What must become of the source for one op.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    /// Each with the edits of its words.
    pub shares: Vec<(Candidate, Vec<Edit>)>,
    pub filter: Filter,
}

/// The changes of the op's old text, squashed.
pub(super) fn hunks(op: &Op) -> Vec<Hunk> {
    changed_words(&squash(&op.old), op.new.trim_matches(is_space), |_| false)
}

impl Origin {
    /// `parts` are in the text's order, each with where it ends there. `None` if a changed word
    /// comes from none of them.
    pub fn of(op: &Op, parts: &[(&Candidate, usize)]) -> Option<Self> {
        let text = squash(&op.old);
        let share = |&(candidate, end): &(&Candidate, usize)| {
            let range = end.checked_sub(candidate.words.len())?..end;
            (text.get(range.clone()) == Some(&candidate.words)).then(|| Share {
                candidate: candidate.clone(),
                range,
                edits: Vec::new(),
            })
        };
        let mut shares: Vec<_> = parts.iter().filter_map(share).collect();
        for hunk in hunks(op) {
            let fits = |edit: &Edit| shares.iter().any(|share| share.holds(edit));
            let is_divisible = !fits(&hunk.whole) && hunk.parts.iter().all(fits);
            if is_divisible || place(&mut shares, &text, &hunk.whole).is_none() {
                hunk.parts.iter().try_for_each(|edit| place(&mut shares, &text, edit))?;
            }
        }
        let edited = shares.into_iter().filter(|share| !share.edits.is_empty());
        let shares: Vec<_> = edited.map(|share| (share.candidate, share.edits)).collect();
        (!shares.is_empty()).then_some(Self { shares, filter: Filter::None })
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.shares.iter().map(|(candidate, _)| candidate)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.shares.len() == other.shares.len()
            && self.candidates().zip(other.candidates()).all(|(one, other)| one.is_same(other))
    }

    /// The edits of each candidate's value.
    pub fn lifted(&self) -> Option<Vec<(&Candidate, Vec<Edit>)>> {
        let shares = self.shares.iter();
        shares
            .map(|(candidate, edits)| Some((candidate, candidate.lift(edits, self.filter)?)))
            .collect()
    }

    /// The origin once for each way to spell its new words, the plainest first. There is one
    /// unless they hold a sign that means something to HTML, Markdown or a format.
    pub fn spellings(&self) -> Vec<Self> {
        let edits = |origin: &Self| {
            Some(origin.lifted()?.into_iter().flat_map(|(_, edits)| edits).collect::<Vec<_>>())
        };
        let has_percent = self.candidates().any(|candidate| candidate.value.contains('%'));
        let mut spellings: Vec<Self> = Vec::new();
        for filter in
            Filter::ALL.into_iter().filter(|filter| *filter != Filter::Percent || has_percent)
        {
            let origin = Self { filter, ..self.clone() };
            if edits(&origin).is_some()
                && spellings.iter().all(|known| edits(known) != edits(&origin))
            {
                spellings.push(origin);
            }
        }
        spellings
    }
}

struct Share {
    candidate: Candidate,
    /// Where its words stand in the text.
    range: Range<usize>,
    edits: Vec<Edit>,
}

impl Share {
    fn holds(&self, edit: &Edit) -> bool {
        self.range.start <= edit.range.start && edit.range.end <= self.range.end
    }
}

/// Gives an edit of the text to the shares that it falls on.
fn place(shares: &mut [Share], text: &str, edit: &Edit) -> Option<()> {
    let Range { start, end } = edit.range;
    if let Some(share) = shares.iter_mut().find(|share| share.holds(edit)) {
        let own = start - share.range.start..end - share.range.start;
        share.edits.push(Edit::new(own, &edit.text));
        return Some(());
    }
    if start == end {
        return insert_across_space(shares, text, edit);
    }
    let first = shares.iter().position(|share| start < share.range.end)?;
    let last = shares.iter().rposition(|share| share.range.start < end)?;
    let touched = shares.get_mut(first..=last)?;
    let is_blank = |from: usize, to: usize| from >= to || text[from..to].trim().is_empty();
    let is_one_text = touched.windows(2).all(|pair| {
        is_blank(pair[0].range.end, pair[1].range.start)
            && are_joined(&pair[0].candidate, &pair[1].candidate)
    });
    if !is_one_text
        || !is_blank(start, touched.first()?.range.start)
        || !is_blank(touched.last()?.range.end, end)
    {
        return None;
    }
    // The spaces between the shares stay, so the new words go beside what they must touch.
    let host = if end < touched.last()?.range.end { touched.len() - 1 } else { 0 };
    for (index, share) in touched.iter_mut().enumerate() {
        let own =
            [start, end].map(|at| at.clamp(share.range.start, share.range.end) - share.range.start);
        share.edits.push(Edit::new(own[0]..own[1], if index == host { &edit.text } else { "" }));
    }
    Some(())
}

/// `Only 3` becomes `Only about 3`: the diff puts "about " before the 3, which is computed.
fn insert_across_space(shares: &mut [Share], text: &str, edit: &Edit) -> Option<()> {
    let at = edit.range.start;
    let (moved, words) = match (edit.text.strip_suffix(' '), edit.text.strip_prefix(' ')) {
        (Some(words), _) if text[..at].ends_with(' ') => (at - 1, format!(" {words}")),
        (_, Some(words)) if text[at..].starts_with(' ') => (at + 1, format!("{words} ")),
        _ => return None,
    };
    let share =
        shares.iter_mut().find(|share| (share.range.start..=share.range.end).contains(&moved))?;
    let own = moved - share.range.start;
    share.edits.push(Edit::new(own..own, words));
    Some(())
}

/// Whether the source only breaks one text up, as `"a " + "b"` and Pug's piped lines do.
fn are_joined(one: &Candidate, other: &Candidate) -> bool {
    let between = one.source.text.get(one.range().end..other.range().start);
    one.source.path == other.source.path
        && between
            .is_some_and(|it| it.chars().all(|char| is_space(char) || "\"'`+.|\\f".contains(char)))
}
