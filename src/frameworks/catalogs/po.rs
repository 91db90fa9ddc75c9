//! Messages in gettext's PO files, which several libraries read.

use super::Locale;
use crate::eval::{Evaluator, Value, WILD, fits};
use crate::ir::FUZZY;

/// What is asked of a PO file, besides an id.
#[derive(Clone, Copy)]
pub(crate) struct Po<'q> {
    /// The file's name. [`WILD`] is any.
    pub domain: &'q str,
    pub context: &'q str,
    /// `msgfmt` leaves out what is marked as fuzzy, and other compilers do not.
    pub takes_fuzzy: bool,
}

impl Po<'_> {
    pub const ANY: Self = Self { domain: "\0", context: "", takes_fuzzy: true };

    /// The translations of `id`, one for each plural form. An empty one is none.
    pub fn find<'a>(self, vm: &mut Evaluator<'a>, locale: Locale<'a>, id: &str) -> Vec<Value<'a>> {
        let mut found = Vec::new();
        for catalog in locale
            .files()
            .filter(|own| fits(self.domain, own.namespace.as_deref().unwrap_or("default")))
        {
            let contexts = vm.export(catalog.file, "default").unwrap_or(Value::Null);
            let entries = vm.member(contexts, vm.intern(self.context));
            if id.contains(WILD) {
                let fields =
                    vm.fields(entries).known.into_iter().filter(|(field, _)| fits(id, field.name));
                fields.for_each(|(field, _)| self.add_forms(vm, field.value, &mut found));
            } else {
                let entry = vm.member(entries, vm.intern(id));
                self.add_forms(vm, entry, &mut found);
            }
        }
        found
    }

    fn add_forms<'a>(self, vm: &mut Evaluator<'a>, entry: Value<'a>, found: &mut Vec<Value<'a>>) {
        let inside: Vec<_> = match vm.force(entry) {
            Value::Text(piece) if !piece.text.is_empty() => return found.push(Value::Text(piece)),
            Value::List(forms) => forms.iter().map(|form| form.value).collect(),
            entry @ Value::Object(_) => {
                let plural = vm.fields(entry).known.into_iter().map(|(field, _)| field.value);
                plural.chain(vm.get(entry, FUZZY).filter(|_| self.takes_fuzzy)).collect()
            }
            _ => Vec::new(),
        };
        inside.into_iter().for_each(|inner| self.add_forms(vm, inner, found));
    }
}
