//! Astro.

use super::router::{PARAMS, page_url};
use crate::eval::{Evaluator, Framework, Import, Scope, Value};
use crate::project::{Conventions, Signs};

pub(super) struct Astro;

impl Conventions for Astro {
    fn signs(&self) -> Signs {
        Signs { extensions: &["astro"], ..Signs::NONE }
    }
}

impl Framework for Astro {
    fn modules(&self) -> &'static [&'static str] {
        &[
            "astro:assets",
            "next/image",
            "next/dynamic",
            "next/head",
            "next/script",
            "react-helmet",
            "react-helmet-async",
        ]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.module {
            "astro:assets" | "next/image" => vm.element_like("img"),
            "next/dynamic" => vm.loader(),
            _ => vm.constant(Value::Null),
        })
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        Some(match name {
            "Fragment" => vm.transparent(),
            "%astro" => vm.native(|vm, arguments| {
                let (props, params) =
                    (arguments.at(0), vm.provided(PARAMS).unwrap_or(Value::UNKNOWN));
                let fields = [
                    ("props", props),
                    ("params", params),
                    ("url", page_url(vm)),
                    ("slots", astro_slots(vm, props)),
                ];
                vm.extended(Value::UNKNOWN, &fields)
            }),
            _ => return None,
        })
    }
}

fn astro_slots<'a>(vm: &Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let slots = vm.lazy(move |vm| vm.slots(props));
    let has = vm.native(move |vm, arguments| Value::from_truth(vm.has(slots, arguments.at(0))));
    let render = vm.native(move |vm, arguments| vm.index(slots, arguments.at(0)));
    vm.object(&[("has", has), ("render", render)])
}
