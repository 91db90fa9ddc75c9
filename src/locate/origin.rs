//! From a reading of the old text and the new text to changes of literals.

use std::ops::Range;

use super::reading::{Reading, Span, follow};
use crate::eval::{Piece, Source};
use crate::ir::{Expr, Literal, Site};
use crate::project::Project;
use crate::text::{Edit, Form, changed_words, encode_in_place, is_space, splice, squash};

/// What must become of one literal.
#[derive(Clone)]
pub(crate) struct Change<'a> {
    pub literal: &'a Literal,
    /// The part of its value that the text shows.
    pub extent: Range<usize>,
    /// Of its value. Sorted.
    pub edits: Vec<Edit>,
    /// Whether the text stands between tags, where the program cannot get hold of it.
    pub is_markup: bool,
    /// For a number, the expression in markup that shows it.
    pub shown_by: Option<&'a Expr>,
}

impl<'a> Change<'a> {
    /// Makes `literal` read as `new`.
    pub fn of_all(literal: &'a Literal, new: &str) -> Self {
        let extent = 0..literal.value.len();
        Self {
            literal,
            edits: vec![Edit::new(extent.clone(), new)],
            extent,
            is_markup: false,
            shown_by: None,
        }
    }

    pub fn new_value(&self) -> String {
        splice(&self.literal.value, &self.edits)
    }
}

impl PartialEq for Change<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.literal.site == other.literal.site && self.edits == other.edits
    }
}

/// Why a reading gives no changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Computed,
    Unspellable(Site),
}

/// Whether the text has neighbours in its parent, beside which its edge spaces show.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbours {
    pub before: bool,
    pub after: bool,
}

/// A piece's share of the old text, with the spaces that it has at its edges.
struct Share<'a> {
    piece: &'a Piece<'a>,
    range: Range<usize>,
    /// Offsets in the text, each with its offset in the piece.
    offsets: Vec<(usize, usize)>,
    edits: Vec<Edit>,
}

/// The changes that make `reading`, which spells `old`, spell `new`.
pub(super) fn changes<'a>(
    project: &Project,
    reading: &Reading<'a>,
    old: &str,
    new: &str,
    neighbours: Neighbours,
) -> Result<Vec<Change<'a>>, Obstacle> {
    let text = squash(old);
    let mut shares = shares(&reading.spans, &text);
    let is_typed =
        |spaces: &str| !(old.contains(spaces) || (spaces.contains('\n') && old.contains('\n')));
    for hunk in changed_words(&text, new.trim_matches(is_space), is_typed) {
        if place(project, &mut shares, &hunk.whole).is_none() {
            hunk.parts
                .iter()
                .try_for_each(|part| place(project, &mut shares, part))
                .ok_or(Obstacle::Computed)?;
        }
    }
    if !new.is_empty() {
        change_edges(&mut shares, &text, old, new, neighbours)?;
    }
    let mut changes: Vec<Change> = Vec::new();
    for share in shares.into_iter().filter(|share| !share.edits.is_empty()) {
        let change = lift(share.piece, joined(share.edits))?;
        match changes.iter_mut().find(|known| known.literal.site == change.literal.site) {
            Some(known) => {
                known.extent = known.extent.start.min(change.extent.start)
                    ..known.extent.end.max(change.extent.end);
                known.edits.extend(change.edits);
            }
            None => changes.push(change),
        }
    }
    for change in &mut changes {
        change.edits.sort_by_key(|edit| edit.range.start);
        if change.edits.windows(2).any(|pair| pair[0].range.end > pair[1].range.start) {
            return Err(Obstacle::Computed);
        }
    }
    Ok(changes)
}

fn shares<'a>(spans: &[Span<'a>], text: &str) -> Vec<Share<'a>> {
    let mut shares: Vec<Share> = Vec::new();
    for Span { piece, range, .. } in spans {
        let mut offsets = Vec::new();
        let mut range = range.clone();
        let taken = shares.last().map_or(0, |share| share.range.end);
        if range.is_empty() {
            if range.start < taken || !text[range.start..].starts_with(' ') {
                continue;
            }
            offsets.push((range.start, 0));
        } else {
            let first = range.start;
            if piece.text.starts_with(is_space)
                && range.start > taken
                && text[..first].ends_with(' ')
            {
                range.start -= 1;
                offsets.push((range.start, 0));
            }
            follow(piece, text, first, is_space, |at, own| offsets.push((at, own)));
        }
        if piece.text.ends_with(is_space) && text[range.end..].starts_with(' ') {
            range.end += 1;
            offsets.push((range.end, piece.text.len()));
        }
        shares.push(Share { piece, range, offsets, edits: Vec::new() });
    }
    shares
}

impl Share<'_> {
    fn own_range(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let own = |at: usize| {
            let index = self
                .offsets
                .binary_search_by_key(&at.clamp(self.range.start, self.range.end), |(at, _)| *at);
            Some(self.offsets[index.ok()?].1)
        };
        Some(own(range.start)?..own(range.end)?)
    }

    fn is_markup(&self) -> bool {
        self.piece.literal().is_some_and(|literal| {
            matches!(literal.form, Form::Markup(_) | Form::Markdown { .. } | Form::TemplatePart(_))
        }) || matches!(self.piece.source, Source::Part { .. })
    }
}

/// Gives an edit of the text to the pieces that it falls on, unless it cannot be divided.
fn place(project: &Project, shares: &mut [Share], edit: &Edit) -> Option<()> {
    let Range { start, end } = edit.range;
    let touched = if start == end {
        let index = host_of_insertion(shares, edit)?;
        index..index + 1
    } else {
        shares.partition_point(|share| share.range.end <= start)
            ..shares.partition_point(|share| share.range.start < end)
    };
    let touched = shares.get_mut(touched)?;
    let is_covered = touched.first()?.range.start <= start && end <= touched.last()?.range.end;
    let is_one_text = touched.windows(2).all(|pair| {
        pair[0].range.end == pair[1].range.start
            && are_joined(project, pair[0].piece, pair[1].piece)
    });
    let is_written = touched.iter().all(|share| share.piece.literal().is_some());
    let ranges: Vec<_> =
        touched.iter().map(|share| share.own_range(&edit.range)).collect::<Option<_>>()?;
    (is_covered && is_one_text && is_written).then(|| {
        let texts = [&*edit.text].into_iter().chain(std::iter::repeat(""));
        for ((share, range), text) in touched.iter_mut().zip(ranges).zip(texts) {
            share.edits.push(Edit::new(range, text));
        }
    })
}

/// Between two pieces, new words join the markup rather than the data that it shows, unless the
/// markup is only punctuation around it.
fn host_of_insertion(shares: &[Share], edit: &Edit) -> Option<usize> {
    let at = edit.range.start;
    let is_only = shares.len() == 1;
    let can_take = |share: &Share| {
        let is_number =
            share.piece.literal().is_some_and(|literal| matches!(literal.form, Form::Bare(_)));
        share.piece.literal().is_some()
            && (is_only || !is_number)
            && (share.range.start..=share.range.end).contains(&at)
    };
    let preference = |(_, share): &(usize, &Share)| {
        let is_left = share.range.start < at;
        let has_space = if is_left {
            share.piece.text.ends_with(is_space) && edit.text.ends_with(' ')
        } else {
            share.piece.text.starts_with(is_space) && edit.text.starts_with(' ')
        };
        let is_attached =
            if is_left { !edit.text.starts_with(' ') } else { !edit.text.ends_with(' ') };
        let is_glued = is_attached && !edit.text.contains(' ');
        (
            share.piece.text.contains(char::is_alphanumeric),
            has_space,
            is_glued && is_left && !share.piece.text.ends_with(is_space),
            share.is_markup(),
            is_left,
        )
    };
    shares
        .iter()
        .enumerate()
        .filter(|(_, share)| can_take(share))
        .max_by_key(preference)
        .map(|(index, _)| index)
}

/// Whether two pieces are one text that the source only breaks up, as `"a" + "b"` is.
fn are_joined(project: &Project, one: &Piece, other: &Piece) -> bool {
    let Some((one, other)) = one.whole_literal().zip(other.whole_literal()) else { return false };
    let (one, other) = (one.site, other.site);
    one.file == other.file && one.end <= other.start && {
        let between = project.source(Site { start: one.end, end: other.start, ..one });
        between.chars().all(|char| is_space(char) || "\"'`+{}".contains(char))
    }
}

/// Adds or removes a space at either end, where the user did.
fn change_edges(
    shares: &mut [Share],
    text: &str,
    old: &str,
    new: &str,
    neighbours: Neighbours,
) -> Result<(), Obstacle> {
    for is_start in [true, false] {
        let has_space = |text: &str| {
            if is_start { text.starts_with(is_space) } else { text.ends_with(is_space) }
        };
        if has_space(old) == has_space(new) {
            continue;
        }
        let share = if is_start { shares.first_mut() } else { shares.last_mut() };
        let share = share.filter(|share| {
            if is_start { share.range.start == 0 } else { share.range.end == text.len() }
        });
        let has_neighbour = if is_start { neighbours.before } else { neighbours.after };
        let Some(share) = share else {
            if has_space(new) || has_neighbour {
                return Err(Obstacle::Computed);
            }
            continue;
        };
        let own = share.piece.text;
        let edge = if is_start {
            0..own.len() - own.trim_start_matches(is_space).len()
        } else {
            own.trim_end_matches(is_space).len()..own.len()
        };
        // The browser drops the indentation of a wrapped text as soon as its start is edited.
        let is_layout = !has_neighbour
            && (is_start || own[edge.clone()].contains('\n') || is_wrapped(share.piece));
        let edit = match (has_space(new), edge.is_empty()) {
            (true, true) => Edit::new(edge, " "),
            (false, false) if !is_layout => Edit::new(edge, ""),
            _ => continue,
        };
        share.edits.insert(if is_start { 0 } else { share.edits.len() }, edit);
    }
    Ok(())
}

/// Whether the source has more spaces than the text, as when a compiler condenses them.
fn is_wrapped(piece: &Piece) -> bool {
    piece.whole_literal().is_some_and(|literal| {
        matches!(literal.form, Form::Markup(_)) && literal.site.range().len() > piece.text.len()
    })
}

/// Makes one edit of those that touch.
fn joined(edits: Vec<Edit>) -> Vec<Edit> {
    let mut joined: Vec<Edit> = Vec::new();
    for edit in edits {
        match joined.last_mut() {
            Some(last) if last.range.end == edit.range.start => {
                last.range.end = edit.range.end;
                last.text += &edit.text;
            }
            _ => joined.push(edit),
        }
    }
    joined
}

/// Spells edits of a piece as edits of the literal that it is a part of.
fn lift<'a>(mut piece: &'a Piece<'a>, mut edits: Vec<Edit>) -> Result<Change<'a>, Obstacle> {
    let (literal, shown_by) = (piece.literal().ok_or(Obstacle::Computed)?, piece.shown_by);
    let mut extent = 0..literal.value.len();
    let is_in_html = match &piece.source {
        Source::Part { whole, form: Form::Markup(_), .. } => whole.text.contains('<'),
        _ => false,
    };
    let is_markup = is_in_html || literal.is_markup();
    while let Source::Part { whole, range, form } = &piece.source {
        let raw = whole.text.get(range.clone()).unwrap_or_default();
        let spelled =
            encode_in_place(*form, raw, &edits).ok_or(Obstacle::Unspellable(literal.site))?;
        edits = spelled.into_iter().map(|edit| edit.shifted(range.start)).collect();
        (piece, extent) = (whole, range.clone());
    }
    if let Source::Figure(_, figure) = piece.source {
        let number = figure.read(&splice(piece.text, &edits)).ok_or(Obstacle::Computed)?;
        return Ok(Change::of_all(literal, &number));
    }
    Ok(Change { literal, extent, edits, is_markup, shown_by })
}
