//! The data at the top of a document: YAML, TOML, JSON or an object in JavaScript.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::{Lowerer, json, script, toml, yaml};
use crate::ir::{Expr, Kind, Property};
use crate::text::Host;

#[derive(Clone, Copy)]
enum Format {
    Yaml,
    Toml,
    Json,
    Script,
}

/// Each opening line with its closing one.
const FENCES: [(&str, &str, Format); 6] = [
    ("---", "---", Format::Yaml),
    ("---yaml", "---", Format::Yaml),
    ("+++", "+++", Format::Toml),
    ("---toml", "---", Format::Toml),
    ("---json", "---", Format::Json),
    ("---js", "---", Format::Script),
];

/// The front matter of the document in `range`, which may be empty, and the range of the rest.
pub(super) fn read(lowerer: &mut Lowerer, range: Range<usize>) -> (Expr, Range<usize>) {
    let site = lowerer.site(range.start..range.start);
    let document = lowerer.text(range.clone()).trim_start();
    let Some((format, data, rest)) = fenced(document).or_else(|| bare_json(document)) else {
        return (site.object(Vec::new()), range);
    };
    let is_object = data.trim_start().starts_with('{');
    let (data, rest) = (lowerer.range_of(data), lowerer.range_of(rest));
    let data = match format {
        Format::Yaml => yaml::value(lowerer, data),
        Format::Toml => toml::value(lowerer, data),
        Format::Json => json::value(lowerer, data),
        Format::Script if is_object => {
            Ok(script::expression(lowerer, data, Host::File, Vec::new()))
        }
        Format::Script => {
            let body = script::program(lowerer, data, script::Grammar::JavaScript, Host::File);
            let names = body.iter().flat_map(|statement| statement.names());
            let fields = names.map(|name| Property::named(name, site.name(name)));
            let variables = site.object(fields.collect());
            return (site.function(Vec::new(), body, variables).call(Vec::new()), rest);
        }
    };
    let data = data.map_err(|fault| lowerer.fault = Some(fault)).ok();
    let data = data.filter(|data| matches!(data.kind, Kind::Object(_)));
    (data.unwrap_or_else(|| site.object(Vec::new())), rest)
}

fn fenced(document: &str) -> Option<(Format, &str, &str)> {
    let (first, below) = document.split_once('\n')?;
    let (_, close, format) = FENCES.into_iter().find(|(open, ..)| *open == first.trim_end())?;
    let mut length = 0;
    for line in below.split_inclusive('\n') {
        if line.trim_end() == close {
            return Some((format, &below[..length], &below[length + line.len()..]));
        }
        length += line.len();
    }
    None
}

/// Hugo takes an object that starts on a line of its own.
fn bare_json(document: &str) -> Option<(Format, &str, &str)> {
    document.lines().next().filter(|first| first.trim_end() == "{")?;
    let mut values = serde_json::Deserializer::from_str(document).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let (data, rest) = document.split_at_checked(values.byte_offset())?;
    Some((Format::Json, data, rest))
}
