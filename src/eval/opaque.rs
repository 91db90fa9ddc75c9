//! What a component that is not read may show of all that it is given.

use std::iter;

use rustc_hash::FxHashSet;

use super::Evaluator;
use super::props::sink_of;
use super::roles::{Facts, Role, is_handler};
use super::selector::CLASS_WORD;
use super::uses::Sink;
use super::value::{Node, Value};
use crate::ground::{Assumption, Assumptions};
use crate::ir::{CHILDREN, Site};
use crate::text::Dialect;

/// Levels of lists and objects in a prop that are searched for texts.
pub(super) const DEEPEST: usize = 10;

/// The names of the nodes that stand for one object of a list, whose texts show near each other.
const ITEMS: [(&str, Role); 3] =
    [("%item", Role::Items), ("%record", Role::Records), ("%entry", Role::Entry)];

/// The name of the node that stands for a toast.
const MESSAGE: &str = "%message";

/// Props with which a box adds elements, or leaves its own out.
const ADDING: [&str; 3] = ["divider", "separator", "asChild"];

/// The search of one prop for what may be shown.
struct Search<'a> {
    /// What the functions in it are called with.
    scope: Value<'a>,
    /// Whether it holds a theme's settings, among which no number is shown.
    is_theme: bool,
    seen: FxHashSet<usize>,
    found: Vec<Value<'a>>,
}

impl<'a> Evaluator<'a> {
    /// What is known of the component of `node`, which is not read.
    pub(super) fn facts(&mut self, node: &'a Node<'a>) -> Facts {
        if node.name == MESSAGE {
            return Facts { leaves: true, is_mute: true, ..Facts::PLAIN };
        } else if node.is_part() {
            return Facts { chooses: true, is_mute: true, ..Facts::PLAIN };
        }
        let (module, name) = self.export_name(node);
        let app = self.world.project.app_of(node.site.file);
        self.ask(node.site.file, |framework, _| framework.facts(app, module, &name))
            .unwrap_or(Facts::PLAIN)
    }

    /// The module that the component comes from, and what it is called there.
    pub(super) fn export_name(&mut self, node: &'a Node<'a>) -> (&'a str, String) {
        let Some(Value::Foreign(export)) = node.component.map(|component| self.force(component))
        else {
            return ("", node.name.to_owned());
        };
        let mut names: Vec<_> = iter::successors(Some(export), |member| member.owner)
            .filter_map(|member| match member.name {
                "*" => None,
                "default" => member.package.rsplit('/').next(),
                name => Some(name),
            })
            .collect();
        names.reverse();
        (export.package, names.concat())
    }

    /// What the component of `node` may show, its children first, each with what that assumes.
    pub(super) fn offers(&mut self, node: &'a Node<'a>) -> Vec<(Value<'a>, Assumptions)> {
        let mut fields = self.fields(node.props).known;
        fields.retain(|(field, _)| may_be_copy(field.name));
        fields.sort_by_key(|(field, _)| field.name != CHILDREN);
        // A slot's props are made from the component's.
        let scope = self.foreign("", "", &[node.props]);
        let facts = self.facts(node);
        let item = ITEMS.iter().find(|(name, _)| *name == node.name).map(|(_, role)| *role);
        let mut offers = Vec::new();
        for (field, _) in fields {
            let (role, assumption) = match (item, facts.role(field.name)) {
                (Some(role), _) => (role, None),
                (_, Role::Content) if node.is_part() => (Role::Content, Some(Assumption::Theme)),
                _ if node.is_part() => (Role::Records, Some(Assumption::Theme)),
                (_, Role::Description) => continue,
                (_, role @ (Role::Content | Role::Setting)) => {
                    (role, Some(Assumption::ShowsChildren))
                }
                (_, role) => (role, Some(Assumption::ShowsCaption)),
            };
            if role == Role::Setting
                && field.name != "name"
                && sink_of(field.name) != Some(Sink::Attribute)
            {
                continue;
            }
            let offer = self.lazy(move |this| match role {
                Role::Content => this.made(field.value, &[scope]),
                _ => {
                    let (seen, found) = Default::default();
                    let mut search = Search {
                        scope,
                        is_theme: assumption == Some(Assumption::Theme),
                        seen,
                        found,
                    };
                    this.search(field.value, role, 0, &mut search);
                    this.either(search.found)
                }
            });
            offers.push((offer, assumption.into()));
        }
        offers
    }

    /// A part of a theme, which may show anything that `content` holds.
    pub fn opaque_part(&mut self, name: &'a str, content: Value<'a>) -> Value<'a> {
        self.part_with(name, self.object(&[("content", content)]))
    }

    /// A part of a theme, which shows the view `content` inside any elements.
    pub fn opaque_content(&self, content: Value<'a>) -> Value<'a> {
        self.part_with("", self.object(&[(CHILDREN, content)]))
    }

    fn part_with(&self, name: &'a str, props: Value<'a>) -> Value<'a> {
        Value::Node(self.alloc(Node {
            name,
            component: Some(Value::UNKNOWN),
            props,
            dialect: Dialect::Html,
            site: Site::default(),
            frame: self.frame,
            assumed: Assumptions::NONE,
        }))
    }

    /// A package shows `message`, a text or an object with captions, at a place of its own.
    pub fn announce(&mut self, message: Value<'a>) {
        self.node(MESSAGE, Some(Value::UNKNOWN), self.object(&[("content", message)]));
    }

    fn search(&mut self, value: Value<'a>, role: Role, depth: usize, search: &mut Search<'a>) {
        for &option in self.options(value) {
            let is_seen = option.address().is_some_and(|address| !search.seen.insert(address));
            let is_text = matches!(option, Value::Text(_));
            if depth > DEEPEST || !self.spend(1) || (is_seen && !is_text) {
                continue;
            }
            match option {
                Value::List(items) => {
                    for item in items {
                        self.search_item(item.value, role, depth, search);
                    }
                }
                Value::Object(_) => {
                    let fields = self.fields(option);
                    for (field, _) in
                        fields.known.iter().filter(|(field, _)| may_be_copy(field.name))
                    {
                        // Items may be given by their keys, as in `{ port: { label: 'Port' } }`.
                        let is_keyed = role == Role::Items && depth == 0;
                        if is_keyed && matches!(self.force(field.value), Value::Object(_)) {
                            self.search_item(field.value, role, depth, search);
                        } else {
                            let role = role.of_field(field.name, |name| fields.has(name));
                            self.search(field.value, role, depth + 1, search);
                        }
                    }
                }
                // A function may be a component, so it is called only when it is looked into.
                Value::Closure(_) => search.found.push(self.node("", Some(option), search.scope)),
                Value::Node(_) => search.found.push(option),
                Value::Null | Value::Bool(_) | Value::Native(_) | Value::Module(_) => {}
                Value::Text(piece) if depth > 0 && !piece.text.contains(char::is_alphanumeric) => {}
                Value::Number(..) => {
                    let is_shown =
                        role == Role::Caption || (role == Role::Records && !search.is_theme);
                    search.found.extend(is_shown.then_some(option));
                }
                Value::Foreign(result) if result.is_result && search.is_theme => {
                    self.search_given(result.given, depth + 1, search);
                }
                _ if role.is_shown() => search.found.push(option),
                Value::Text(_) => search.found.push(self.assume(Assumption::ShowsProp, option)),
                _ => {}
            }
        }
    }

    /// An object in a list becomes an opaque component of its own.
    fn search_item(&mut self, item: Value<'a>, role: Role, depth: usize, search: &mut Search<'a>) {
        for &option in self.options(item) {
            let part = ITEMS.iter().find(|(_, own)| *own == role.of_object(depth));
            match (option, part) {
                (Value::Object(_), Some((name, _))) => {
                    if option.address().is_some_and(|address| search.seen.insert(address)) {
                        search.found.push(self.opaque_part(name, option));
                    }
                }
                _ => self.search(option, role, depth + 1, search),
            }
        }
    }

    /// A theme's helpers, as in `navbar([…])`, only give their settings a type.
    fn search_given(&mut self, given: &[Value<'a>], depth: usize, search: &mut Search<'a>) {
        for &value in given {
            if matches!(self.force(value), Value::List(_) | Value::Object(_) | Value::Foreign(_)) {
                self.search(value, Role::Records, depth, search);
            }
        }
    }

    /// The element that a kit's component is, if it only stands around its children.
    pub(super) fn as_box(&mut self, node: &'a Node<'a>) -> Option<Value<'a>> {
        let facts = Some(self.facts(node)).filter(|facts| facts.is_box)?;
        let fields = self.fields(node.props);
        let adds_content = |name: &str| {
            name != CHILDREN && (facts.role(name).is_shown() || ADDING.contains(&name))
        };
        if fields.known.iter().any(|(field, _)| adds_content(field.name)) {
            return None;
        }
        let element = self.asked_tag(node, facts).map(|tag| self.element_like(tag))?;
        let word = facts.class_word.map(|word| (CLASS_WORD, self.computed(word, 0)));
        Some(self.call(element, &[self.extended(node.props, word.as_slice())]))
    }
}

/// Handlers and styles hold no copy, and are not worth working out.
fn may_be_copy(name: &str) -> bool {
    !is_handler(name) && !matches!(name, "style" | "sx" | "className" | "class")
}
