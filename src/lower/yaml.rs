//! YAML, as a file or as front matter.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle, Span};

use super::{Lowerer, Unparsed};
use crate::ir::{Expr, Key, Kind, Property};
use crate::limits;
use crate::text::{self, Form, Host, Scalar};

/// The parser's own limit for `[` and `{`.
const DEEPEST_FLOW: usize = 255;

/// The first document in `range`.
pub(super) fn value(lowerer: &Lowerer, range: Range<usize>) -> Result<Expr, Unparsed> {
    let (yaml, site) = (lowerer.text(range.clone()), lowerer.site(range.clone()));
    // The parser counts characters.
    let offsets: Vec<_> = yaml.char_indices().map(|(at, _)| range.start + at).collect();
    let offset = |chars: usize| offsets.get(chars).copied().unwrap_or(range.end);
    let bytes = |span: Span| offset(span.start.index())..offset(span.end.index());

    let mut open: Vec<Vec<Expr>> = Vec::new();
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.map_err(|error| match error.info() {
            "recursion limit exceeded" => Unparsed::TooDeep(DEEPEST_FLOW),
            _ => Unparsed::Syntax(error.to_string()),
        })?;
        let value = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == limits::NESTING => {
                return Err(Unparsed::TooDeep(limits::NESTING));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => site.list(open.pop().unwrap_or_default()),
            Event::MappingEnd => site.object(pairs(open.pop().unwrap_or_default())),
            Event::Scalar(value, style, ..) => scalar(lowerer, bytes(span), &value, style),
            Event::Alias(_) => site.unknown(),
            _ => continue,
        };
        match open.last_mut() {
            Some(items) => items.push(value),
            None => return Ok(value),
        }
    }
    Ok(site.null())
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
