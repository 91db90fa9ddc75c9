//! Libraries that make a feed of a site's posts, and only repeat their words in it.

use crate::eval::{Arguments, Evaluator, Foreign, Framework, Sink, UseKind, Value, may_show};
use crate::project::Conventions;

/// Levels of lists and objects in the options that are looked into.
const DEEPEST: usize = 6;

pub(crate) struct Feeds;

impl Conventions for Feeds {}

impl Framework for Feeds {
    fn modules(&self) -> &'static [&'static str] {
        &["@astrojs/rss", "feed", "rss"]
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        arguments.0.iter().for_each(|options| note(vm, *options, 0));
        Some(vm.foreign(callee.package, "", &[]))
    }
}

fn note<'a>(vm: &mut Evaluator<'a>, value: Value<'a>, depth: usize) {
    if vm.taint_inside(value, false) == 0 {
        return;
    }
    for &option in vm.options(value) {
        match option {
            _ if depth > DEEPEST => vm.note_sink(option, Sink::Code),
            Value::List(items) => items.iter().for_each(|item| note(vm, item.value, depth + 1)),
            Value::Object(_) => {
                for (field, _) in vm.fields(option).known {
                    // A reader tells a new post from an old one by its `guid` or its link.
                    if may_show(field.name) && field.name != "guid" {
                        note(vm, field.value, depth + 1);
                    } else {
                        vm.note_sink(field.value, Sink::Address);
                    }
                }
            }
            _ => {
                let taint = vm.taint_inside(option, false);
                vm.note(taint, UseKind::Describes);
            }
        }
    }
}
