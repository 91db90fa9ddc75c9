//! React Helmet, whose children go into the page's head.

use crate::eval::{Evaluator, Framework, Import, Value};
use crate::project::Conventions;

pub(super) struct Helmet;

impl Conventions for Helmet {}

impl Framework for Helmet {
    fn modules(&self) -> &'static [&'static str] {
        &["react-helmet", "react-helmet-async"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        matches!(import.name, "default" | "Helmet").then(|| vm.constant(Value::Null))
    }
}
