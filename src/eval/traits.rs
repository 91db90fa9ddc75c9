//! What the name and the props of a package's component tell of the elements that it makes.

use std::cell::OnceCell;

use super::string::WILD;
use super::value::{Node, Value};
use super::{Evaluator, Shape, View};
use crate::ir::CHILDREN;
use crate::lower::markdown::{CODE, CONTAINER};
use crate::text::{Dialect, fold_name, without_prefix};

/// Words in the names of components that show only some of their children, or are such a child.
const CHOOSING: [&str; 12] = [
    "tab", "step", "pane", "collapse", "carousel", "slide", "swip", "route", "switch", "case",
    "match", "wizard",
];
const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

#[derive(Default)]
pub(crate) struct Traits<'a> {
    /// The names that its classes may be made of, folded.
    pub names: &'a [&'a str],
    /// The classes that it is given.
    pub classes: &'a [&'a str],
    /// The tag that its props ask for.
    pub tag: Option<&'a str>,
    /// Whether it stands for a part of a theme or of a list, and is no tag of the source.
    pub is_part: bool,
    pub may_be_hidden: bool,
    /// Whether it has no texts of its own.
    pub is_mute: bool,
    pub has_children: bool,
    with_elements: OnceCell<&'a [&'a View<'a>]>,
}

impl<'a> Evaluator<'a> {
    pub fn traits(&mut self, gap: &'a View<'a>) -> &'a Traits<'a> {
        gap.traits.get().unwrap_or_else(|| {
            let traits = gap.node.get().map(|node| self.read_traits(gap, node)).unwrap_or_default();
            let traits = self.alloc(traits);
            gap.traits.set(Some(traits));
            traits
        })
    }

    fn read_traits(&mut self, gap: &'a View<'a>, node: &'a Node<'a>) -> Traits<'a> {
        let (name, export) = (node.name, self.export_name(node));
        let mut names = vec![
            export,
            name,
            name.split_once('-').map_or(name, |(_, rest)| rest),
            without_prefix(name),
        ];
        names.retain(|name| name.len() > 2);
        names.dedup();
        names.iter_mut().for_each(|name| *name = self.intern(&fold_name(name)));
        let is_part = node.site.end == 0;
        let words = name.to_ascii_lowercase().replace("table", "");
        Traits {
            names: self.slice(&names),
            classes: self.given_classes(gap, node),
            tag: self.asked_tag(
                node,
                export,
                ["button", "btn"].iter().any(|word| words.ends_with(word)),
            ),
            is_mute: is_part || ["image", "img", "icon"].iter().any(|word| words.ends_with(word)),
            is_part,
            may_be_hidden: is_part || CHOOSING.iter().any(|word| words.contains(word)),
            has_children: self.get(node.props, CHILDREN).is_some(),
            with_elements: OnceCell::new(),
        }
    }

    fn given_classes(&mut self, gap: &'a View<'a>, own: &'a Node<'a>) -> &'a [&'a str] {
        let around = gap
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
        let classes =
            found.into_iter().map(|(class, _)| class).filter(|class| !class.contains(WILD));
        self.slice(&classes.collect::<Vec<_>>())
    }

    /// What the component's package calls it.
    fn export_name(&mut self, node: &'a Node<'a>) -> &'a str {
        match node.component.map(|component| self.force(component)) {
            Some(Value::Foreign(export)) if export.name == "default" => {
                export.package.rsplit('/').next().unwrap_or_default()
            }
            Some(Value::Foreign(export)) => export.name,
            _ => node.name,
        }
    }

    fn asked_tag(&mut self, node: &'a Node<'a>, export: &str, is_button: bool) -> Option<&'a str> {
        let is_link = is_button
            && ["href", "to"]
                .iter()
                .any(|name| matches!(self.path(node.props, &[name]), Value::Text(_)));
        let mut asked =
            ["as", "component", "tag"].into_iter().map(|name| self.path(node.props, &[name]));
        match asked.find(|tag| !matches!(tag, Value::Null)) {
            Some(Value::Text(tag)) => Some(tag.text)
                .filter(|tag| tag.starts_with(char::is_lowercase) && !tag.contains('-')),
            None if is_link => Some("a"),
            None if export == CODE || export == CONTAINER => Some("div"),
            None if export == "Typography" => match self.path(node.props, &["variant"]) {
                Value::Text(variant) if variant.text.starts_with("body") => Some("p"),
                Value::Text(variant) if variant.text.starts_with("subtitle") => Some("h6"),
                Value::Text(variant) => HEADINGS.into_iter().find(|tag| *tag == variant.text),
                _ => None,
            },
            _ => None,
        }
    }

    /// Those of a gap's offers in which more than texts may stand.
    pub fn with_elements(
        &mut self,
        gap: &'a View<'a>,
        offers: &'a [View<'a>],
    ) -> &'a [&'a View<'a>] {
        self.traits(gap).with_elements.get_or_init(|| {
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
