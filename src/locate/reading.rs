//! The ways in which a view can spell a text, each with the piece that every word came from.

use std::ops::Range;
use std::ptr;

use crate::eval::{Evaluator, Piece, Shape, View};
use crate::ground::{Assumption, Assumptions};
use crate::text::{Form, is_space, markdown};

/// Partial readings that are followed at once. A view with more is too vague to be written to.
const MOST_STATES: usize = 200;

/// A piece, and where it stands in the text.
#[derive(Clone)]
pub(super) struct Span<'a> {
    pub piece: &'a Piece<'a>,
    pub view: &'a View<'a>,
    /// Without the piece's own spaces at its edges.
    pub range: Range<usize>,
}

/// What no span covers was computed.
#[derive(Clone, Default)]
pub(super) struct Reading<'a> {
    pub spans: Vec<Span<'a>>,
}

/// What a view holds at its top, in order. Alternatives follow one another.
#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    Text(&'a View<'a>, &'a str),
    Unknown,
    Element,
}

#[derive(Clone)]
struct State<'a> {
    at: usize,
    /// Whether an unknown text stands before `at`, and may reach past it.
    is_open: bool,
    reading: Reading<'a>,
}

/// Which of a view's parts the text may be.
#[derive(Clone, Copy)]
pub(super) enum Extent<'a> {
    Whole,
    /// A run of them, which starts at this one or at any.
    Run(Option<&'a View<'a>>),
}

pub(super) struct Reader<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    /// With single spaces, and none at its edges.
    text: &'e str,
    is_blank: fn(char) -> bool,
    extent: Extent<'a>,
    found: Vec<Reading<'a>>,
    pub parts: Vec<Part<'a>>,
}

impl<'a> Reading<'a> {
    pub fn assumptions(&self) -> Assumptions {
        let own = |span: &Span<'a>| {
            span.piece.assumed
                | span.view.assumptions()
                | has_unknown_rival(span.view).then_some(Assumption::SpelledOut)
        };
        self.spans.iter().fold(Assumptions::NONE, |all, span| all | own(span))
    }

    /// How much of the text the source spells out.
    pub fn coverage(&self) -> usize {
        self.spans.iter().map(|span| span.range.len()).sum()
    }
}

impl<'e, 'a> Reader<'e, 'a> {
    pub fn new(evaluator: &'e mut Evaluator<'a>, text: &'e str) -> Self {
        Self {
            evaluator,
            text,
            is_blank: is_space,
            extent: Extent::Whole,
            found: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// For a text in which no-break spaces have become plain ones.
    pub fn of_any_space(self) -> Self {
        Self { is_blank: char::is_whitespace, ..self }
    }

    /// The readings of `view` that explain the most of the text.
    pub fn read(&mut self, view: &'a View<'a>, extent: Extent<'a>) -> Vec<Reading<'a>> {
        self.extent = extent;
        self.parts.clear();
        let start = matches!(extent, Extent::Whole).then(State::start);
        let states = self.advance(view, start.into_iter().collect());
        if let Extent::Whole = extent {
            self.accept(&states);
        }
        let mut found = std::mem::take(&mut self.found);
        let most = found.iter().map(Reading::coverage).max();
        found.retain(|reading| Some(reading.coverage()) == most);
        found
    }

    fn accept(&mut self, states: &[State<'a>]) {
        let is_done = |state: &&State| state.is_open || state.at == self.text.len();
        self.found.extend(states.iter().filter(is_done).map(|state| state.reading.clone()));
    }

    /// The states after `view`.
    fn advance(&mut self, view: &'a View<'a>, mut states: Vec<State<'a>>) -> Vec<State<'a>> {
        let is_run = matches!(self.extent, Extent::Run(_));
        if (states.is_empty() && !is_run) || !self.evaluator.spend(1 + states.len()) {
            return Vec::new();
        }
        let shape = self.evaluator.open(view);
        let is_text = matches!(shape, Shape::Text(_) | Shape::Unknown { .. });
        let starts_here = match self.extent {
            Extent::Run(Some(start)) => ptr::eq(start, view),
            _ => true,
        };
        if is_run && is_text && starts_here {
            states.push(State::start());
        }
        let mut after = match shape {
            Shape::Text(piece) => {
                if !piece.text.chars().all(self.is_blank) {
                    self.parts.push(Part::Text(view, piece.text));
                }
                states.iter().flat_map(|state| self.after_piece(state, piece, view)).collect()
            }
            Shape::Unknown { .. } => {
                self.parts.push(Part::Unknown);
                states.into_iter().map(State::opened).collect()
            }
            Shape::Sequence(parts) => {
                parts.iter().fold(states, |states, part| self.advance(part, states))
            }
            Shape::Either(options) => {
                options.iter().flat_map(|option| self.advance(option, states.clone())).collect()
            }
            Shape::Repeat(item) => self.repeat(item, states),
            // With no element of its own, it shows one of its offers or a text of its own.
            Shape::Opaque(offers) if !matches!(self.extent, Extent::Run(_)) => {
                let mut after: Vec<_> =
                    offers.iter().flat_map(|offer| self.advance(offer, states.clone())).collect();
                after.extend(states.into_iter().map(State::opened));
                after
            }
            Shape::Opaque(_) | Shape::Element(_) => {
                self.parts.push(Part::Element);
                Vec::new()
            }
        };
        thin_out(&mut after);
        if is_run && is_text {
            self.accept(&after);
        }
        after
    }

    fn repeat(&mut self, item: &'a View<'a>, mut states: Vec<State<'a>>) -> Vec<State<'a>> {
        let mut fresh = states.clone();
        loop {
            fresh = self.advance(item, fresh);
            fresh.retain(|new| {
                !states.iter().any(|old| (old.at, old.is_open) == (new.at, new.is_open))
            });
            if fresh.is_empty() {
                return states;
            }
            states.extend(fresh.iter().cloned());
        }
    }

    fn after_piece(
        &self,
        state: &State<'a>,
        piece: &'a Piece<'a>,
        view: &'a View<'a>,
    ) -> Vec<State<'a>> {
        let with = |range: Range<usize>, is_open| {
            let mut reading = state.reading.clone();
            reading.spans.push(Span { piece, view, range: range.clone() });
            State { at: range.end, is_open, reading }
        };
        if piece.text.chars().all(self.is_blank) {
            // A space between two texts can be edited too.
            let is_seam = !state.is_open && !piece.text.is_empty() && state.at > 0;
            return vec![if is_seam { with(state.at..state.at, false) } else { state.clone() }];
        }
        let rest = &self.text[state.at..];
        let starts = rest.char_indices().take(if state.is_open {
            usize::MAX
        } else {
            1 + usize::from(rest.starts_with(' '))
        });
        let is_word = |char: char| char.is_alphanumeric() && char.is_ascii();
        let found = starts.filter_map(|(offset, _)| {
            let start = state.at + offset;
            // A space in the source is a space on the page.
            let lacks_space = piece.text.starts_with(self.is_blank)
                && self.text[..start].ends_with(is_word)
                && state.is_open;
            let end = follow(piece, self.text, start, self.is_blank, |_, _| {})
                .filter(|_| !lacks_space)?;
            let lacks_space = piece.text.ends_with(self.is_blank)
                && self.text[end..].starts_with(is_word)
                && !piece.text.ends_with('\n');
            (!lacks_space).then(|| with(start..end, false))
        });
        found.take(MOST_STATES).collect()
    }
}

impl State<'_> {
    fn start() -> Self {
        Self { at: 0, is_open: false, reading: Reading::default() }
    }

    fn opened(self) -> Self {
        Self { is_open: true, ..self }
    }
}

/// Whether an unknown value may stand in place of `text` in its element, as in `title ?? 'Untitled'`.
fn has_unknown_rival<'a>(text: &'a View<'a>) -> bool {
    let is_unknown = |option: &View| matches!(option.opened(), Some(Shape::Unknown { .. }));
    let shapes = text.outward().filter_map(View::opened);
    shapes
        .take_while(|shape| !matches!(shape, Shape::Element(_)))
        .any(|shape| matches!(shape, Shape::Either(options) if options.iter().any(is_unknown)))
}

fn thin_out(states: &mut Vec<State>) {
    if states.len() > 1 {
        let key = |state: &State| {
            let spans = state
                .reading
                .spans
                .iter()
                .map(|span| (span.range.start, ptr::from_ref(span.view).addr()));
            (state.at, state.is_open, spans.collect::<Vec<_>>())
        };
        let mut seen = rustc_hash::FxHashSet::default();
        states.retain(|state| seen.insert(key(state)));
    }
    if states.len() > MOST_STATES {
        *states = vec![State::start().opened()];
    }
}

/// Where `piece` ends if it stands at `start` of `text`. `each` gets the offset of every character
/// in the text, with its offset in the piece, and then those of their ends.
pub(super) fn follow(
    piece: &Piece,
    text: &str,
    start: usize,
    is_blank: fn(char) -> bool,
    mut each: impl FnMut(usize, usize),
) -> Option<usize> {
    let own = piece.text.trim_end_matches(is_blank);
    let mut left = own.trim_start_matches(is_blank);
    let mut at = start;
    while let Some(char) = left.chars().next() {
        each(at, own.len() - left.len());
        let rest = text.get(at..)?;
        (left, at) = if is_blank(char) {
            (left.trim_start_matches(is_blank), rest.starts_with(' ').then_some(at + 1)?)
        } else if rest.starts_with(char) {
            (&left[char.len_utf8()..], at + char.len_utf8())
        } else {
            let Form::Markdown(features) = piece.form()? else { return None };
            let (plain, set) = markdown::set_as(features, left, rest)?;
            (&left[plain..], at + set)
        };
    }
    each(at, own.len());
    Some(at)
}
