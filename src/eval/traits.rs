//! What the name and the props of a package's component tell of the elements that it makes.

use std::cell::OnceCell;

use super::string::WILD;
use super::value::{Node, Value};
use super::{Evaluator, Facts, Shape, View};
use crate::ir::CHILDREN;
use crate::lower::markdown::{CODE, CONTAINER};
use crate::text::{Dialect, fold_name, without_prefix};

#[derive(Default)]
pub(crate) struct Traits<'a> {
    /// The names that its classes may be made of, folded.
    pub names: &'a [&'a str],
    /// The classes that it is given.
    pub classes: &'a [&'a str],
    /// Those of them that no condition holds back.
    pub sure_classes: &'a [&'a str],
    pub is_button: bool,
    /// The tag that its props ask for.
    pub tag: Option<&'a str>,
    /// Whether it stands for a part of a theme or of a list, and is no tag of the source.
    pub is_part: bool,
    pub may_be_hidden: bool,
    /// Whether it has no texts of its own.
    pub is_mute: bool,
    pub has_children: bool,
    /// Whether it may show its content at the end of the page.
    pub leaves: bool,
    with_elements: OnceCell<&'a [&'a View<'a>]>,
}

impl<'a> Evaluator<'a> {
    pub fn traits(&mut self, opaque: &'a View<'a>) -> &'a Traits<'a> {
        opaque.traits.get().unwrap_or_else(|| {
            let traits =
                opaque.node.get().map(|node| self.read_traits(opaque, node)).unwrap_or_default();
            let traits = self.alloc(traits);
            opaque.traits.set(Some(traits));
            traits
        })
    }

    fn read_traits(&mut self, opaque: &'a View<'a>, node: &'a Node<'a>) -> Traits<'a> {
        let (name, facts, (_, export)) = (node.name, self.facts(node), self.export_name(node));
        let export = self.intern(&export);
        let mut names = vec![
            export,
            name,
            name.split_once('-').map_or(name, |(_, rest)| rest),
            without_prefix(name),
        ];
        names.retain(|name| name.len() > 2);
        names.dedup();
        names.iter_mut().for_each(|name| *name = self.intern(&fold_name(name)));
        let given = self.given_classes(opaque, node);
        let classes = |must_be_sure: bool| -> Vec<_> {
            given
                .iter()
                .filter(|(_, is_sure)| *is_sure || !must_be_sure)
                .map(|(class, _)| *class)
                .collect()
        };
        let is_part = node.site.end == 0;
        Traits {
            names: self.slice(&names),
            classes: self.slice(&classes(false)),
            sure_classes: self.slice(&classes(true)),
            is_button: facts.is_button,
            tag: self.asked_tag(node, facts),
            is_mute: is_part || facts.is_mute,
            is_part,
            may_be_hidden: is_part || facts.chooses,
            leaves: facts.leaves,
            has_children: self.get(node.props, CHILDREN).is_some(),
            with_elements: OnceCell::new(),
        }
    }

    fn given_classes(&mut self, opaque: &'a View<'a>, own: &'a Node<'a>) -> Vec<(&'a str, bool)> {
        let around = opaque
            .outward()
            .skip(1)
            .take_while(|view| matches!(view.opened(), Some(Shape::Sequence([_]))));
        let passed_down =
            around.filter_map(|view| view.node.get()).filter(|node| node.dialect == Dialect::Vue);
        let mut found = Vec::new();
        for node in [own].into_iter().chain(passed_down) {
            for name in ["class", "className"] {
                let value = self.member(node.props, name);
                self.add_classes(value, true, &mut found);
            }
        }
        found.retain(|(class, _)| !class.contains(WILD));
        found
    }

    pub(super) fn asked_tag(&mut self, node: &'a Node<'a>, facts: Facts) -> Option<&'a str> {
        let mut prop = |name| self.path(node.props, &[name]);
        let is_link = facts.is_button
            && ["href", "to"].into_iter().any(|name| !matches!(prop(name), Value::Null));
        let asked = ["as", "component", "tag"]
            .into_iter()
            .map(&mut prop)
            .find(|tag| !matches!(tag, Value::Null));
        match (asked, prop("variant")) {
            (Some(Value::Text(tag)), _) => Some(tag.text)
                .filter(|tag| tag.starts_with(char::is_lowercase) && !tag.contains('-')),
            (Some(_), _) => None,
            _ if is_link => Some("a"),
            _ if matches!(node.name, CODE | CONTAINER) => Some("div"),
            (_, Value::Text(variant)) => facts
                .tags
                .iter()
                .find(|(own, _)| *own == variant.text)
                .map(|(_, tag)| *tag)
                .or(facts.tag),
            _ => facts.tag,
        }
    }

    /// Those of an opaque component's offers in which more than texts may stand.
    pub fn with_elements(
        &mut self,
        opaque: &'a View<'a>,
        offers: &'a [View<'a>],
    ) -> &'a [&'a View<'a>] {
        self.traits(opaque).with_elements.get_or_init(|| {
            let found: Vec<_> =
                offers.iter().filter(|offer| self.may_hold_elements(offer)).collect();
            self.slice(&found)
        })
    }

    fn may_hold_elements(&mut self, view: &'a View<'a>) -> bool {
        match self.open(view) {
            Shape::Text(_) | Shape::Unknown { is_state: true } => false,
            Shape::Unknown { .. } => !view.is_text,
            Shape::Sequence(parts) | Shape::Either(parts) => {
                parts.iter().any(|part| self.may_hold_elements(part))
            }
            Shape::Repeat(item) => self.may_hold_elements(item),
            Shape::Element(_) | Shape::Opaque(_) => true,
        }
    }
}
