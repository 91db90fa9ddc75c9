//! JSON. `serde_json` validates it, and its raw values point back into the source.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Lowerer, Unparsed};
use crate::ir::{Expr, Key, Kind, Literal, Property};
use crate::text::{Form, Host};

/// Each level is read once for every level above it, so the general limit would be too slow.
const DEEPEST: usize = 64;

pub(super) fn value(lowerer: &Lowerer, range: Range<usize>) -> Result<Expr, Unparsed> {
    lower(lowerer, serde_json::from_str(lowerer.text(range))?, 0)
}

fn lower(lowerer: &Lowerer, raw: &RawValue, depth: usize) -> Result<Expr, Unparsed> {
    let (json, range) = (raw.get(), lowerer.range_of(raw.get()));
    let site = lowerer.site(range.clone());
    Ok(match json.bytes().next() {
        Some(b'{' | b'[') if depth == DEEPEST => return Err(Unparsed::TooDeep(DEEPEST)),
        Some(b'{') => {
            let pairs = serde_json::Deserializer::from_str(json).deserialize_map(Pairs)?;
            let property = |(key, value)| {
                Ok(Property::new(
                    Key::Written(string(lowerer, key)),
                    lower(lowerer, value, depth + 1)?,
                ))
            };
            site.object(pairs.into_iter().map(property).collect::<Result<_, Unparsed>>()?)
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(json)?;
            site.list(
                items
                    .into_iter()
                    .map(|item| lower(lowerer, item, depth + 1))
                    .collect::<Result<_, _>>()?,
            )
        }
        Some(b'"') => Expr::text(string(lowerer, raw)),
        Some(b't' | b'f') => site.bool(json == "true"),
        Some(b'n') => site.null(),
        _ => site.expr(Kind::Number(lowerer.literal(range, Form::Bare(Host::Json)))),
    })
}

fn string(lowerer: &Lowerer, raw: &RawValue) -> Literal {
    let range = lowerer.range_of(raw.get());
    lowerer.literal(range.start + 1..range.end - 1, Form::Json)
}

/// Reads an object as its keys and values in order, both raw.
struct Pairs;

impl<'s> Visitor<'s> for Pairs {
    type Value = Vec<(&'s RawValue, &'s RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'s>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

impl From<serde_json::Error> for Unparsed {
    fn from(error: serde_json::Error) -> Self {
        Self::Syntax(error.to_string())
    }
}
