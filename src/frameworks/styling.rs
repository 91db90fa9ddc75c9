//! Packages that style or animate an element, or join its classes.

use std::iter;

use crate::eval::{Arguments, Evaluator, Foreign, Framework, Import, Marks, Sink, Times, Value};
use crate::ir::CHILDREN;
use crate::project::Conventions;

pub(super) struct Classes;

impl Conventions for Classes {}

impl Framework for Classes {
    fn modules(&self) -> &'static [&'static str] {
        &["clsx", "classnames", "tailwind-merge", "class-variance-authority", "tailwind-variants"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match import.name {
            "default" | "clsx" | "cx" | "twMerge" | "twJoin" => vm.native(|vm, arguments| {
                Value::List(vm.at_least(Times::Maybe, vm.items_of(arguments.0.iter().copied())))
            }),
            "cva" | "tv" => vm.native(|vm, arguments| {
                vm.native(move |vm, variants| {
                    vm.note_sink(variants.at(0), Sink::Name);
                    vm.list([arguments.at(0), Value::State])
                })
            }),
            _ => return None,
        })
    }
}

pub(super) struct Motion;

impl Conventions for Motion {}

impl Framework for Motion {
    fn modules(&self) -> &'static [&'static str] {
        &["framer-motion", "motion/react", "motion-v", "@react-spring/web", "react-spring"]
    }

    fn member<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        owner: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        let has_elements =
            owner.owner.is_none() && matches!(owner.name, "motion" | "m" | "animated");
        (has_elements && name != "create").then(|| vm.element_like(name))
    }
}

/// `styled.h1` and `styled(Card)`, with their rules.
pub(super) struct Styled;

impl Conventions for Styled {}

impl Framework for Styled {
    fn marks(&self) -> Marks {
        Marks::classes(&["css-", "sc-"])
    }

    fn modules(&self) -> &'static [&'static str] {
        &[
            "styled-components",
            "@emotion/styled",
            "@linaria/react",
            "goober",
            "@mui/material",
            "@mui/material/styles",
            "@mui/system",
        ]
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        matches!(callee.root(), "styled" | "default").then_some(())?;
        if callee.owner.is_none()
            || matches!(callee.name, "attrs" | "withConfig") && !callee.is_result
        {
            return Some(vm.result_of(callee, arguments));
        }
        let chain: Vec<_> = iter::successors(Some(callee), |foreign| foreign.owner).collect();
        let first = chain.iter().rev().nth(1)?;
        let inner = match first.given.first().map(|inner| vm.force(*inner)) {
            None => vm.element_like(first.name),
            Some(Value::Text(tag)) => vm.element_like(tag.text),
            Some(component) => component,
        };
        Some(vm.native(move |vm, props| styled(vm, inner, arguments, props.at(0))))
    }
}

/// A styled component, whose `rules` may make CSS of any prop.
fn styled<'a>(
    vm: &mut Evaluator<'a>,
    inner: Value<'a>,
    rules: Arguments<'a>,
    props: Value<'a>,
) -> Value<'a> {
    if vm.is_exploring() {
        let settings = vm.extended(props, &[(CHILDREN, Value::Null), ("theme", Value::State)]);
        for rule in rules.0 {
            for part in vm.parts_of(*rule) {
                let css = vm.made(part, &[settings]);
                vm.note_sink(css, Sink::Attribute);
            }
        }
    }
    vm.node("", Some(inner), props)
}
