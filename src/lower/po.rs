//! gettext's PO files, as `{ context: { id: translation } }`. The context is mostly empty.
//!
//! A translation with plural forms is `{ plural id: [forms] }`, and one that is marked as fuzzy is
//! inside `{ FUZZY: … }`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Lowerer, Unparsed};
use crate::ir::{Expr, FUZZY, Key, Literal, Property};
use crate::text::Form;

#[derive(Default)]
struct Entry {
    is_fuzzy: bool,
    context: Option<Literal>,
    id: Option<Literal>,
    plural: Option<Literal>,
    forms: Vec<Literal>,
}

pub(super) fn value(lowerer: &Lowerer, range: Range<usize>) -> Result<Expr, Unparsed> {
    let site = lowerer.site(range.clone());
    let mut contexts = BTreeMap::<_, Vec<_>>::new();
    for mut entry in entries(lowerer, lowerer.text(range))? {
        let context = entry.context.take().map(|context| context.value).unwrap_or_default();
        contexts.entry(context).or_default().extend(entry.into_property());
    }
    let context = |(name, entries)| Property::Pair(Key::Name(name), site.object(entries));
    Ok(site.object(contexts.into_iter().map(context).collect()))
}

fn entries(lowerer: &Lowerer, mut rest: &str) -> Result<Vec<Entry>, Unparsed> {
    let (mut entries, mut entry) = (Vec::new(), Entry::default());
    loop {
        rest = rest.trim_start();
        if !entry.forms.is_empty() && !rest.starts_with("msgstr") {
            entries.push(std::mem::take(&mut entry));
        }
        let (line, next) = rest.split_once('\n').unwrap_or((rest, ""));
        if line.is_empty() {
            return Ok(entries);
        } else if let Some(comment) = line.strip_prefix('#') {
            // The flags above an obsolete entry are its own.
            entry.is_fuzzy &= !comment.starts_with('~');
            entry.is_fuzzy |= comment.starts_with(',') && comment.contains("fuzzy");
            rest = next;
            continue;
        }
        let fault = || {
            Unparsed::Syntax(format!("`{}` is no part of an entry", line.trim_end().escape_debug()))
        };
        let keyword = line.split(['"', ' ', '\t', '[']).next().unwrap_or_default();
        let (raw, after) =
            line.find('"').and_then(|start| strings(&rest[start..])).ok_or_else(fault)?;
        let literal = lowerer.literal(lowerer.range_of(raw), Form::Po);
        match keyword {
            "msgctxt" => entry.context = Some(literal),
            "msgid" => entry.id = Some(literal),
            "msgid_plural" => entry.plural = Some(literal),
            "msgstr" => entry.forms.push(literal),
            _ => return Err(fault()),
        }
        rest = after;
    }
}

/// What stands between the first and the last quote of the strings that start `source`, and the rest.
fn strings(source: &str) -> Option<(&str, &str)> {
    let (mut rest, mut end) = (source, 0);
    while let Some(inside) = rest.trim_start().strip_prefix('"') {
        let mut is_escaped = false;
        let length = inside.find(|char| {
            let ends = (char == '"' && !is_escaped) || char == '\n';
            is_escaped = char == '\\' && !is_escaped;
            ends
        })?;
        rest = inside[length..].strip_prefix('"')?;
        end = source.len() - rest.len() - 1;
    }
    Some((source.get(1..end)?, rest))
}

impl Entry {
    /// The header has no id.
    fn into_property(self) -> Option<Property> {
        let id = self.id.filter(|id| !id.value.is_empty())?;
        let site = id.site;
        let mut forms: Vec<_> =
            self.forms.into_iter().map(|form| Expr::text(form).keyed(&id.value)).collect();
        let mut value = match self.plural {
            Some(plural) => {
                site.object(vec![Property::Pair(Key::Written(plural), site.list(forms))])
            }
            None => forms.pop()?,
        };
        if self.is_fuzzy {
            value = site.object(vec![Property::Pair(Key::Name(FUZZY.into()), value)]);
        }
        Some(Property::Pair(Key::Written(id), value))
    }
}
