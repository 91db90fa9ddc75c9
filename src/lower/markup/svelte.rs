//! Svelte 3, 4 and 5.

use std::ops::Range;

use super::blocks::{Item, Role, group};
use super::tree::{Attribute, Element, Hole, Node};
use super::{merge_classes, raw_html, slot, slot_prop, tag};
use crate::ir::{Export, Expr, Key, PROPS, Pattern, Property, Site, Stmt, Tag};
use crate::lower::{Grammar, Lowerer, script};
use crate::text::{Dialect, Host};

pub(super) fn lower(lowerer: &mut Lowerer, range: Range<usize>) {
    let nodes = lowerer.scan(range.clone(), Dialect::Svelte);
    component(lowerer, lowerer.site(range), nodes);
}

pub(in crate::lower) fn component(lowerer: &mut Lowerer, site: Site, mut nodes: Vec<Node>) {
    let mut setup = Vec::new();
    let is_block = |node: &mut Node| {
        node.as_element().is_some_and(|block| matches!(block.name.as_str(), "script" | "style"))
    };
    for node in nodes.extract_if(.., is_block) {
        let Node::Element(block) = node else { continue };
        if block.attribute("module").or(block.attribute("context")).is_some() {
            let statements = lowerer.script(&block);
            lowerer.module.body.extend(statements);
        } else if block.name == "script" {
            setup = instance(lowerer, &block);
        }
    }
    let (locals, content) = Content::of(lowerer, &nodes).into_parts();
    setup.extend(locals);
    lowerer.export_component("default", setup, site.list(content));
}

/// The instance script, with each `export let` read from the props.
fn instance(lowerer: &mut Lowerer, block: &Element) -> Vec<Stmt> {
    let before = lowerer.module.exports.len();
    let statements = lowerer.script(block);
    let exports = lowerer.module.exports.split_off(before);
    let prop_for = |variable: &str| {
        exports.iter().find_map(|export| match export {
            Export::Local { name, local } if **local == *variable => Some(name.clone()),
            _ => None,
        })
    };
    let rewrite = |statement| match statement {
        Stmt::Let(Pattern::Name(name), default) if let Some(prop) = prop_for(&name) => {
            let props = default.site.name(PROPS);
            let variable = Pattern::Default(Box::new(Pattern::Name(name)), default);
            Stmt::Let(Pattern::Object(vec![(Key::Name(prop), variable)]), props)
        }
        other => other,
    };
    let mut statements: Vec<_> = statements.into_iter().map(rewrite).collect();
    // Unlike the import, this knows the component's props.
    let site = lowerer.site(block.range.clone());
    statements.push(Stmt::Let(Pattern::name("createEventDispatcher"), site.name("%dispatcher")));
    statements
}

fn role(code: &str) -> Role {
    match code.as_bytes() {
        [b'#', ..] => Role::Opens,
        [b':', ..] => Role::Divides,
        [b'/', next, ..] if next.is_ascii_alphabetic() => Role::Closes,
        _ => Role::Shows,
    }
}

/// The children of an element or a block.
#[derive(Default)]
struct Content {
    /// Constants and snippets.
    locals: Vec<Stmt>,
    views: Vec<Expr>,
}

impl Content {
    fn of(lowerer: &mut Lowerer, nodes: &[Node]) -> Self {
        let items = group(lowerer, nodes, role);
        Self::of_items(lowerer, &items)
    }

    fn of_items(lowerer: &mut Lowerer, items: &[Item]) -> Self {
        let mut content = Self::default();
        for item in items {
            match item {
                Item::Node(Node::Text(range, form)) => {
                    content.views.push(Expr::text(lowerer.literal(range.clone(), *form)))
                }
                Item::Node(Node::Element(node)) => content.views.push(element(lowerer, node)),
                Item::Node(Node::Hole(hole)) => content.add_hole(lowerer, hole),
                Item::Block(branches) => content.add_block(lowerer, branches),
            }
        }
        content
    }

    fn into_parts(self) -> (Vec<Stmt>, Vec<Expr>) {
        (self.locals, self.views)
    }

    fn into_view(self, site: Site) -> Expr {
        let view = site.list(self.views);
        if self.locals.is_empty() {
            view
        } else {
            site.function(Vec::new(), self.locals, view).call(Vec::new())
        }
    }

    fn add_hole(&mut self, lowerer: &mut Lowerer, hole: &Hole) {
        match keyword(lowerer, hole) {
            ("@const", rest) => {
                let range = lowerer.range_of(rest).start - "const".len()..hole.code.end;
                self.locals.extend(script::program(
                    lowerer,
                    range,
                    Grammar::TypeScript,
                    Host::File,
                ));
            }
            ("@html", rest) => self.views.push(raw_html(code(lowerer, rest))),
            ("@render", rest) => self.views.push(code(lowerer, rest)),
            ("@debug", _) => {}
            _ => self.views.push(expression(lowerer, hole).shown(Dialect::Svelte)),
        }
    }

    fn add_block(&mut self, lowerer: &mut Lowerer, branches: &[(&Hole, Vec<Item>)]) {
        let Some(((hole, items), later)) = branches.split_first() else { return };
        let site = lowerer.site(hole.code.clone());
        let body = Self::of_items(lowerer, items).into_view(site);
        let mut rest = Self::default();
        rest.add_block(lowerer, later);
        let otherwise = rest.into_view(site);
        let view = match keyword(lowerer, hole) {
            ("#if", test) => code(lowerer, test).choose(body, otherwise),
            (":else", rest) if let Some(test) = rest.trim().strip_prefix("if") => {
                code(lowerer, test).choose(body, otherwise)
            }
            ("#each", head) => {
                let (list, names) = each_head(head);
                let names = script::patterns(lowerer, lowerer.range_of(names));
                let all = code(lowerer, list).each(names, body);
                if later.is_empty() { all } else { site.unknown().choose(all, otherwise) }
            }
            ("#snippet", head) => {
                let (name, params) =
                    head.trim().trim_end_matches(')').split_once('(').unwrap_or((head, &head[..0]));
                let params = script::patterns(lowerer, lowerer.range_of(params));
                return self.locals.push(Stmt::Let(
                    Pattern::name(name.trim()),
                    site.function(params, Vec::new(), body),
                ));
            }
            ("#await", head) => {
                let (promise, name) = head.split_once(" then ").unwrap_or((head, &head[..0]));
                let (awaited, names) =
                    (code(lowerer, promise), script::patterns(lowerer, lowerer.range_of(name)));
                let body = site.function(names, Vec::new(), body).call(vec![site.name("%awaited")]);
                let all = site.unknown().choose(body, otherwise);
                site.function(vec![Pattern::name("%awaited")], Vec::new(), all).call(vec![awaited])
            }
            (word @ (":then" | ":catch"), name) => {
                let value = if word == ":then" { site.name("%awaited") } else { site.unknown() };
                let names = script::patterns(lowerer, lowerer.range_of(name));
                site.unknown()
                    .choose(site.function(names, Vec::new(), body).call(vec![value]), otherwise)
            }
            _ => body,
        };
        self.views.push(view);
    }
}

/// A hole's first word, and the rest.
fn keyword<'s>(lowerer: &Lowerer<'s>, hole: &Hole) -> (&'s str, &'s str) {
    let code = lowerer.text(hole.code.clone()).trim();
    code.split_at(code.find([' ', '\n', '\r', '\t', '(']).unwrap_or(code.len()))
}

/// The list and the names in `list as item, index (key)`.
fn each_head(head: &str) -> (&str, &str) {
    let is_keyword = |(at, _): &(usize, &str)| {
        head[..*at].ends_with(char::is_whitespace)
            && head[at + 2..].starts_with([' ', '\n', '\r', '\t', '{', '['])
    };
    let Some((at, _)) = head.rmatch_indices("as").find(is_keyword) else {
        return (head, &head[..0]);
    };
    let names = &head[at + 2..];
    let key = names.find('(').filter(|_| names.ends_with(')'));
    (&head[..at], &names[..key.unwrap_or(names.len())])
}

fn code(lowerer: &mut Lowerer, code: &str) -> Expr {
    script::expression(lowerer, lowerer.range_of(code), Host::File, Vec::new())
}

fn expression(lowerer: &mut Lowerer, hole: &Hole) -> Expr {
    code(lowerer, lowerer.text(hole.code.clone()))
}

fn element(lowerer: &mut Lowerer, element: &Element) -> Expr {
    let site = lowerer.site(element.range.clone());
    let mut props: Vec<_> =
        element.attributes.iter().filter_map(|attribute| prop(lowerer, attribute)).collect();
    merge_classes(site, &mut props);
    let tag = match (element.name.as_str(), element.attribute("this")) {
        ("svelte:component" | "svelte:element", Some(this)) => {
            Tag::Computed(lowerer.attribute_value(this, expression))
        }
        ("svelte:fragment" | "svelte:boundary", _) => {
            return Content::of(lowerer, &element.children).into_view(site);
        }
        ("svelte:self", _) => Tag::Named(crate::ir::DEFAULT.into()),
        ("svelte:head", _) => {
            let tags = Content::of(lowerer, &element.children).into_view(site);
            return site.name("%head").call(vec![tags]);
        }
        ("svelte:window" | "svelte:body" | "svelte:document" | "svelte:options", _) => {
            return site.null();
        }
        ("slot", _) => {
            let fallback = Content::of(lowerer, &element.children).into_view(site);
            return slot(site, lowerer.attribute_text(element, "name"), props, vec![fallback]);
        }
        (name, _) => tag(name),
    };
    if matches!(tag, Tag::Html(_)) {
        let content = Content::of(lowerer, &element.children).into_view(site);
        props.extend(site.children(&tag, vec![content]));
        return site.element(tag, props, Dialect::Svelte);
    }
    let is_slotted =
        |node: &Node| matches!(node, Node::Element(child) if child.attribute("slot").is_some());
    for child in element.children.iter().filter(|child| is_slotted(child)) {
        if let Node::Element(child) = child {
            let content = self::element(lowerer, child);
            let name = slot_prop(lowerer.attribute_text(child, "slot"));
            props.push(Property::named(&name, with_lets(lowerer, child, content)));
        }
    }
    let (mut locals, mut content) = (Vec::new(), Vec::new());
    for run in element.children.split(is_slotted) {
        let (more_locals, more_content) = Content::of(lowerer, run).into_parts();
        locals.extend(more_locals);
        content.extend(more_content);
    }
    if let Some(children) = site.children(&tag, content) {
        props.push(Property::named(
            crate::ir::CHILDREN,
            with_lets(lowerer, element, children.into_value()),
        ));
    }
    // A snippet inside a component is a prop of that name.
    props.extend(
        locals.iter().flat_map(Stmt::names).map(|name| Property::named(name, site.name(name))),
    );
    Content { locals, views: vec![site.element(tag, props, Dialect::Svelte)] }.into_view(site)
}

/// Binds the names of `let:` directives around a slot's content.
fn with_lets(lowerer: &mut Lowerer, element: &Element, content: Expr) -> Expr {
    let mut fields = Vec::new();
    for attribute in &element.attributes {
        let Some(name) = attribute.name.strip_prefix("let:") else { continue };
        let pattern = match attribute.value.as_deref() {
            Some([Node::Hole(hole)]) => script::patterns(lowerer, hole.code.clone()).pop(),
            _ => None,
        };
        fields.push((Key::Name(name.into()), pattern.unwrap_or_else(|| Pattern::name(name))));
    }
    if fields.is_empty() {
        content
    } else {
        content.site.function(vec![Pattern::Object(fields)], Vec::new(), content)
    }
}

fn prop(lowerer: &mut Lowerer, attribute: &Attribute) -> Option<Property> {
    let site = lowerer.site(attribute.range.clone());
    let written = lowerer.text(attribute.range.clone()).trim();
    let value = |lowerer: &mut Lowerer, name: &str| match attribute.value {
        Some(_) => lowerer.attribute_value(attribute, expression),
        None => site.name(name),
    };
    Some(match attribute.name.split_once(':') {
        None if attribute.name.is_empty() => match written.strip_prefix("...") {
            Some(spread) => Property::Spread(code(lowerer, spread)),
            None => Property::named(written, site.name(written)),
        },
        Some(("class", name)) => {
            Property::named("class", value(lowerer, name).choose(site.fixed(name), site.null()))
        }
        Some(("bind", name)) => {
            // The user or the component can change it.
            let changed = value(lowerer, name).assign(site.name("%state"));
            Property::named(name, site.unknown().choose(changed, value(lowerer, name)))
        }
        Some(("let", _)) => return None,
        _ => Property::named(&attribute.name, lowerer.attribute_value(attribute, expression)),
    })
}
