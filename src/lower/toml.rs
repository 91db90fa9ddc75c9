//! TOML, as a file or as front matter.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Lowerer, Unparsed};
use crate::ir::{Expr, Key, Kind, Property};
use crate::text::{self, Form, Host};

pub(super) fn value(lowerer: &Lowerer, range: Range<usize>) -> Result<Expr, Unparsed> {
    let toml = lowerer.text(range.clone());
    let root = DeTable::parse(toml).map_err(|error| Unparsed::Syntax(error.message().into()))?;
    Ok(lowerer.site(range).object(Document { lowerer, toml }.fields(root.get_ref())))
}

struct Document<'l, 's> {
    lowerer: &'l Lowerer<'s>,
    toml: &'s str,
}

impl Document<'_, '_> {
    fn fields(&self, table: &DeTable) -> Vec<Property> {
        let mut pairs: Vec<_> = table.iter().collect();
        pairs.sort_by_key(|(key, _)| key.span().start);
        let field = |(key, value): (&Spanned<std::borrow::Cow<str>>, _)| {
            Property::new(Key::Name(key.get_ref().as_ref().into()), self.value(value))
        };
        pairs.into_iter().map(field).collect()
    }

    fn value(&self, value: &Spanned<DeValue>) -> Expr {
        let raw = self.toml.get(value.span()).unwrap_or(&self.toml[..0]);
        let range = self.lowerer.range_of(raw);
        let site = self.lowerer.site(range.clone());
        match value.get_ref() {
            DeValue::Table(table) => site.object(self.fields(table)),
            DeValue::Array(items) => site.list(items.iter().map(|item| self.value(item)).collect()),
            DeValue::String(text) => self.string(raw, text),
            DeValue::Boolean(truth) => site.bool(*truth),
            DeValue::Integer(_) | DeValue::Float(_) if text::is_plain_number(raw) => {
                site.expr(Kind::Number(self.lowerer.literal(range, Form::Bare(Host::Json))))
            }
            _ => site.unknown(),
        }
    }

    fn string(&self, raw: &str, text: &str) -> Expr {
        // What is typed into a basic string is spelled as JSON spells it.
        let styles = [
            ("\"\"\"", Form::Json),
            ("'''", Form::Toml { is_multiline: true }),
            ("\"", Form::Json),
            ("'", Form::Toml { is_multiline: false }),
        ];
        let literal = styles.into_iter().find_map(|(quote, form)| {
            let inside = raw.strip_prefix(quote)?.strip_suffix(quote)?;
            let inside =
                if quote.len() > 1 { inside.trim_start_matches(['\r', '\n']) } else { inside };
            Some(self.lowerer.literal(self.lowerer.range_of(inside), form))
        });
        // Where the two readings differ, the parser's is the one that the page shows.
        match literal.filter(|literal| text::squash(&literal.value) == text::squash(text)) {
            Some(literal) => Expr::text(literal),
            None => self.lowerer.site(self.lowerer.range_of(raw)).fixed(text),
        }
    }
}
