//! YAML, as a file or as front matter.

use std::ops::Range;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, Span};

use super::{Lowerer, Unparsed};
use crate::ir::{Expr, Key, Kind, Property};
use crate::limits;
use crate::text::{self, Form, Host, Scalar};

/// The parser's own limit for `[` and `{`.
const DEEPEST_FLOW: usize = 255;

/// A list or a map that is being read.
struct Open {
    items: Vec<Expr>,
    is_map: bool,
}

/// The first document in `range`, whose aliases are unknown.
pub(super) fn value(lowerer: &Lowerer, range: Range<usize>) -> Result<Expr, Unparsed> {
    exported(lowerer, range, None)
}

/// The same, where the module's `export` holds it. An alias is the path from there to its anchor.
pub(super) fn exported(
    lowerer: &Lowerer,
    range: Range<usize>,
    export: Option<&str>,
) -> Result<Expr, Unparsed> {
    let (yaml, site) = (lowerer.text(range.clone()), lowerer.site(range.clone()));
    // The parser counts characters.
    let offsets: Vec<_> = yaml.char_indices().map(|(at, _)| range.start + at).collect();
    let offset = |chars: usize| offsets.get(chars).copied().unwrap_or(range.end);
    let bytes = |span: Span| offset(span.start.index())..offset(span.end.index());

    let (mut open, mut anchors) = (Vec::<Open>::new(), FxHashMap::default());
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.map_err(|error| match error.info() {
            "recursion limit exceeded" => Unparsed::TooDeep(DEEPEST_FLOW),
            _ => Unparsed::Syntax(error.to_string()),
        })?;
        if let Event::SequenceStart(anchor @ 1.., ..)
        | Event::MappingStart(anchor @ 1.., ..)
        | Event::Scalar(_, _, anchor @ 1.., _) = event
        {
            anchors.insert(anchor, open.iter().map(Open::key).collect::<Option<Vec<_>>>());
        }
        let mut closed = || open.pop().map(|open| open.items).unwrap_or_default();
        let value = match event {
            Event::SequenceEnd => site.list(closed()),
            Event::MappingEnd => site.object(pairs(closed())),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == limits::NESTING => {
                return Err(Unparsed::TooDeep(limits::NESTING));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Open {
                    items: Vec::new(),
                    is_map: matches!(event, Event::MappingStart(..)),
                });
                continue;
            }
            Event::Scalar(value, style, ..) => scalar(lowerer, bytes(span), &value, style),
            Event::Alias(anchor) => match (export, anchors.get(&anchor)) {
                (Some(export), Some(Some(path))) => {
                    path.iter().fold(site.name(&format!("%{export}")), |map, key| map.member(key))
                }
                _ => site.unknown(),
            },
            _ => continue,
        };
        match open.last_mut() {
            Some(open) => open.items.push(value),
            None => return Ok(value),
        }
    }
    Ok(site.null())
}

impl Open {
    /// The key whose value comes next.
    fn key(&self) -> Option<Box<str>> {
        let key = self.items.last().filter(|_| self.is_map && self.items.len() % 2 == 1)?;
        Some(key.as_text()?.value.clone())
    }
}

fn pairs(items: Vec<Expr>) -> Vec<Property> {
    let mut items = items.into_iter();
    let property = |(key, value): (Expr, Expr)| match key.kind {
        Kind::Text(literal) if &*literal.value == "<<" => Property::Spread(value),
        Kind::Text(literal) | Kind::Number(literal) => Property::new(Key::Written(literal), value),
        _ => Property::Pair(Key::Computed(Box::new(key)), value),
    };
    std::iter::from_fn(|| items.next().zip(items.next())).map(property).collect()
}

fn scalar(lowerer: &Lowerer, span: Range<usize>, value: &str, style: ScalarStyle) -> Expr {
    let (site, raw) = (lowerer.site(span.clone()), lowerer.text(span.clone()).trim_ascii());
    let quoted = |quote: char| {
        let inside = raw.strip_prefix(quote).unwrap_or(raw);
        inside.rsplit_once(quote).map_or(inside, |(inside, _)| inside)
    };
    let (style, raw) = match (style, value) {
        (ScalarStyle::Plain, "true" | "True" | "TRUE") => return site.bool(true),
        (ScalarStyle::Plain, "false" | "False" | "FALSE") => return site.bool(false),
        (ScalarStyle::Plain, "" | "~" | "null") => return site.null(),
        (ScalarStyle::Plain, _) if text::is_plain_number(value) => {
            return site.expr(Kind::Number(lowerer.literal(span, Form::Bare(Host::Json))));
        }
        (ScalarStyle::Plain, _) => (Scalar::Plain, raw),
        (ScalarStyle::SingleQuoted, _) => (Scalar::Single, quoted('\'')),
        (ScalarStyle::DoubleQuoted, _) => (Scalar::Double, quoted('"')),
        (ScalarStyle::Literal | ScalarStyle::Folded, _) => {
            // The span may start at the header, as in `>-`.
            let has_header =
                raw.starts_with(['|', '>']) && text::squash(raw) != text::squash(value);
            (
                Scalar::Block,
                raw.split_once('\n')
                    .filter(|_| has_header)
                    .map_or(raw, |(_, body)| body.trim_ascii()),
            )
        }
    };
    let literal = lowerer.literal(lowerer.range_of(raw), Form::Yaml(style));
    // Where the two readings differ, the parser's is the one that the page shows.
    if text::squash(&literal.value) == text::squash(value) {
        Expr::text(literal)
    } else {
        site.fixed(value)
    }
}
