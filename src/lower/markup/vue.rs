//! Vue's single-file components.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::tree::{Attribute, Element, Node};
use super::{merge_classes, raw_html, slot, slot_prop, tag};
use crate::ir::{
    DEFAULT, Expr, Key, Kind, MESSAGES, Module, Operator, PROPS, Pattern, Property, Site, Stmt,
    Tag, WITH, each_in_block,
};
use crate::lower::{Grammar, Lowerer, json, script, yaml};
use crate::text::{Dialect, Form, Host, camel_case};

pub(super) fn lower(lowerer: &mut Lowerer, range: Range<usize>) {
    let nodes = lowerer.scan(range.clone(), Dialect::Vue);
    let site = lowerer.site(range);
    let (mut setup, mut view) = (Vec::new(), None);
    for node in &nodes {
        let Node::Element(block) = node else { continue };
        match block.name.as_str() {
            "template" => view = Some(site.list(views(lowerer, &block.children))),
            "script" if block.attribute("setup").is_some() => setup = lowerer.script(block),
            "script" => {
                let statements = lowerer.script(block);
                lowerer.module.body.extend(statements);
            }
            "i18n" => export_messages(lowerer, block),
            _ => {}
        }
    }
    // The options move into the component, where `this` is its instance.
    let is_options = |statement: &mut Stmt| statement.names() == [DEFAULT];
    let options = lowerer.module.body.extract_if(.., is_options).collect::<Vec<_>>();
    let rendered = || site.name("%render").call(vec![site.name(DEFAULT), site.name(PROPS)]);
    let view = view.unwrap_or_else(rendered);
    let view = with_own_names(site, view, &lowerer.module, &options);
    let instance = match take_props(site, &mut setup) {
        None if !options.is_empty() => {
            site.name("%instance").call(vec![site.name(DEFAULT), site.name(PROPS)])
        }
        props => props.unwrap_or_else(|| site.name(PROPS)),
    };
    setup.extend(options);
    setup.push(Stmt::Let(Pattern::name("this"), instance));
    setup.push(Stmt::Let(Pattern::name(WITH), site.name("this")));
    lowerer.export_component("default", setup, view);
}

/// A template sees its instance, and not the module around it: after `import nav` and
/// `data: () => ({ nav: nav.items })`, its `nav` is the items.
fn with_own_names(site: Site, view: Expr, module: &Module, options: &[Stmt]) -> Expr {
    let imported = module.imports.iter().map(|import| &*import.local);
    let outer: Vec<_> = imported.chain(module.body.iter().flat_map(Stmt::names)).collect();
    let mut names = BTreeSet::new();
    each_in_block(options, &mut |options| {
        options.walk(&mut |expr| {
            let differs = |field: &&Property| field.name() != field.value().name();
            let own = expr.properties().iter().filter(differs).filter_map(Property::name);
            names.extend(own.filter(|name| outer.contains(name)));
        })
    });
    if names.is_empty() {
        return view;
    }
    let own =
        |name: &&str| site.name("this").member(name).binary(Operator::Coalesce, site.name(name));
    let params = names.iter().map(|name| Pattern::name(name)).collect();
    site.function(params, Vec::new(), view).call(names.iter().map(own).collect())
}

/// Takes the call that declares the props, and leaves `this` in its place.
fn take_props(site: Site, setup: &mut [Stmt]) -> Option<Expr> {
    setup.iter_mut().find_map(|statement| {
        let (Stmt::Let(_, value) | Stmt::Expr(value)) = statement else { return None };
        let Kind::Call(callee, _) = &value.kind else { return None };
        matches!(callee.name(), Some("defineProps" | "withDefaults"))
            .then(|| std::mem::replace(value, site.name("this")))
    })
}

/// A component's own translations.
fn export_messages(lowerer: &mut Lowerer, block: &Element) {
    let read = if lowerer.attribute_text(block, "lang").starts_with('y') {
        yaml::value
    } else {
        json::value
    };
    if let Ok(messages) = read(lowerer, block.raw_content()) {
        lowerer.export(MESSAGES, messages);
    }
}

pub(in crate::lower) fn views(lowerer: &mut Lowerer, nodes: &[Node]) -> Vec<Expr> {
    let mut views = Vec::new();
    // From the end, so that each `v-else` is ready for the `v-if` before it.
    let mut otherwise = None;
    for node in lowerer.visible(nodes).into_iter().rev() {
        let node = match node {
            Node::Element(node) => node,
            Node::Text(range, form) => {
                views.push(Expr::text(lowerer.literal(range.clone(), *form)));
                continue;
            }
            Node::Hole(hole) => {
                views.push(
                    script::expression(lowerer, hole.code.clone(), Host::Mustache, Vec::new())
                        .shown(Dialect::Vue),
                );
                continue;
            }
        };
        let mut view = repeated(lowerer, node);
        if let Some(test) = node
            .attribute("v-if")
            .or(node.attribute("v-else-if"))
            .filter(|_| !tests_each_item(lowerer, node))
        {
            let nothing = view.site.null();
            view = code(lowerer, test).choose(view, otherwise.take().unwrap_or(nothing));
        }
        if node.attribute("v-else").or(node.attribute("v-else-if")).is_some() {
            otherwise = Some(view);
        } else {
            views.push(view);
        }
    }
    views.reverse();
    views
}

fn host(lowerer: &Lowerer, attribute: &Attribute) -> Host {
    Host::Directive(if lowerer.text(attribute.range.end..attribute.range.end + 1) == "'" {
        '\''
    } else {
        '"'
    })
}

fn code(lowerer: &mut Lowerer, attribute: &Attribute) -> Expr {
    script::expression(lowerer, attribute.range.clone(), host(lowerer, attribute), Vec::new())
}

/// Whether `v-if` names a variable of the `v-for` beside it, which Vue 2 runs first.
fn tests_each_item(lowerer: &Lowerer, node: &Element) -> bool {
    let words = |name| {
        lowerer
            .attribute_text(node, name)
            .split(|char: char| !char.is_alphanumeric() && char != '_')
            .filter(|word| !word.is_empty())
    };
    words("v-for")
        .take_while(|word| !matches!(*word, "in" | "of"))
        .any(|name| words("v-if").any(|word| word == name))
}

fn repeated(lowerer: &mut Lowerer, node: &Element) -> Expr {
    let mut view = element(lowerer, node);
    if let Some(test) = node.attribute("v-if").filter(|_| tests_each_item(lowerer, node)) {
        let nothing = view.site.null();
        view = code(lowerer, test).choose(view, nothing);
    }
    let Some(each) = node.attribute("v-for") else { return view };
    let source = lowerer.text(each.range.clone());
    let is_keyword = |word: &&str| matches!(*word, "in" | "of");
    let Some(keyword) = source
        .split([' ', '\n', '\r', '\t', ')'])
        .find(is_keyword)
        .map(|word| lowerer.range_of(word))
    else {
        return view.site.unknown().each(Vec::new(), view);
    };
    let names = lowerer.text(each.range.start..keyword.start).trim().trim_matches(['(', ')']);
    let names = script::patterns(lowerer, lowerer.range_of(names));
    script::expression(lowerer, keyword.end..each.range.end, host(lowerer, each), Vec::new())
        .each(names, view)
}

fn element(lowerer: &mut Lowerer, element: &Element) -> Expr {
    let site = lowerer.site(element.range.clone());
    let name = element.name.as_str();
    let mut props: Vec<_> =
        element.attributes.iter().filter_map(|attribute| prop(lowerer, attribute)).collect();
    merge_classes(site, &mut props);
    let tag = match (name, element.attribute(":is").or(element.attribute("v-bind:is"))) {
        ("template", _) => return site.list(views(lowerer, &element.children)),
        ("slot", _) if let Some(name) = element.attribute(":name") => {
            let name = site.joined(vec![site.fixed("#"), code(lowerer, name)]);
            let content =
                site.expr(Kind::Member(Box::new(site.name(PROPS)), Key::Computed(Box::new(name))));
            return content
                .call(vec![site.object(props)])
                .binary(Operator::Coalesce, site.list(views(lowerer, &element.children)));
        }
        ("slot", _) => {
            return slot(
                site,
                lowerer.attribute_text(element, "name"),
                props,
                views(lowerer, &element.children),
            );
        }
        ("component" | "Component", Some(is)) => Tag::Computed(code(lowerer, is)),
        _ if name.contains('-') || !is_html(name) => Tag::Named(name.into()),
        _ => tag(name),
    };
    if let Some(html) = element.attribute("v-html") {
        props.extend(site.children(&tag, vec![raw_html(code(lowerer, html))]));
    } else if let Some(text) = element.attribute("v-text") {
        props.extend(site.children(&tag, vec![code(lowerer, text).shown(Dialect::Vue)]));
    } else if let Some(key) = element.attribute("v-t") {
        props.extend(site.children(&tag, vec![site.name("$t").call(vec![code(lowerer, key)])]));
    } else {
        props.extend(slots(lowerer, element, &tag));
    }
    site.element(tag, props, Dialect::Vue)
}

/// Vue takes every other lower-case name for a component.
pub(in crate::lower) fn is_html(name: &str) -> bool {
    const NAMES: &str = "\
        a abbr address article aside audio b bdi bdo blockquote body br button canvas caption \
        cite code col colgroup data dd del details dfn dialog div dl dt em fieldset figcaption \
        figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr i iframe img input ins kbd label \
        legend li main mark menu meter nav ol optgroup option output p picture pre progress q rp \
        rt ruby s samp section select small source span strong sub summary sup svg table tbody \
        td textarea tfoot th thead time tr u ul var video wbr center font path g text";
    NAMES.split_ascii_whitespace().any(|known| known == name)
}

fn prop(lowerer: &mut Lowerer, attribute: &Attribute) -> Option<Property> {
    let site = lowerer.site(attribute.range.clone());
    let name = attribute.name.split('.').next().unwrap_or_default();
    let after =
        |short: &str, long: &str| name.strip_prefix(short).or_else(|| name.strip_prefix(long));
    // A component in Markdown takes JSON for a prop, and YAML for all of them.
    let (name, value) = if let Some([Node::Text(data, Form::Yaml(_))]) = attribute.value.as_deref()
    {
        return yaml::value(lowerer, data.clone()).ok().map(Property::Spread);
    } else if let Some([Node::Text(data, Form::Json)]) = attribute.value.as_deref() {
        (name, json::value(lowerer, data.clone()).unwrap_or_else(|_| site.unknown()))
    } else if let Some(bound) = after(":", "v-bind:") {
        (
            bound,
            if attribute.value.is_some() {
                code(lowerer, attribute)
            } else {
                site.name(&camel_case(bound))
            },
        )
    } else if after("@", "v-on:").is_some() && attribute.value.is_some() {
        let body = script::program(
            lowerer,
            attribute.range.clone(),
            Grammar::TypeScript,
            host(lowerer, attribute),
        );
        let handler = match <[_; 1]>::try_from(body) {
            Ok([Stmt::Expr(function)])
                if matches!(
                    function.kind,
                    Kind::Name(_) | Kind::Member(..) | Kind::Function(_)
                ) =>
            {
                function
            }
            body => site.function(
                vec![Pattern::name("$event")],
                body.map_or_else(|body| body, Vec::from),
                site.null(),
            ),
        };
        return Some(Property::named(&camel_case(&name.replace("v-on:", "@")), handler));
    } else if name == "v-bind" {
        return Some(Property::Spread(code(lowerer, attribute)));
    } else if let Some(model) = name.strip_prefix("v-model") {
        (model.strip_prefix(':').unwrap_or("modelValue"), code(lowerer, attribute))
    } else if name.starts_with("v-") && attribute.value.is_some() && !is_built_in(name) {
        // A directive of the app's is a function that gets the value.
        return Some(Property::named(
            "%directive",
            site.name(name).call(vec![code(lowerer, attribute)]),
        ));
    } else if name.starts_with("v-") || name.starts_with('#') {
        return None;
    } else {
        (
            name,
            lowerer.attribute_value(attribute, |lowerer, hole| {
                lowerer.site(hole.code.clone()).unknown()
            }),
        )
    };
    Some(Property::named(&camel_case(name), value))
}

fn is_built_in(directive: &str) -> bool {
    const NAMES: [&str; 9] = ["if", "else-if", "for", "show", "html", "text", "slot", "memo", "t"];
    directive["v-".len()..].split(':').next().is_some_and(|name| NAMES.contains(&name))
}

/// The directive that makes an element a slot's content, with the slot's name.
fn slot_directive(element: &Element) -> Option<(&str, &Attribute)> {
    element.attributes.iter().find_map(|attribute| {
        let name =
            attribute.name.strip_prefix('#').or_else(|| attribute.name.strip_prefix("v-slot"))?;
        Some((name.trim_start_matches(':'), attribute))
    })
}

fn slots(lowerer: &mut Lowerer, element: &Element, tag: &Tag) -> Vec<Property> {
    let site = lowerer.site(element.range.clone());
    let mut filled = |owner: &Element| {
        let (name, directive) = slot_directive(owner)?;
        let names = directive
            .value
            .iter()
            .flat_map(|_| script::patterns(lowerer, directive.range.clone()))
            .collect();
        let mut content = site.list(views(lowerer, &owner.children)).keyed(&slot_prop(name));
        if owner.name == "template" && owner.attributes.len() > 1 {
            content = site.unknown().choose(content, site.null());
        }
        Some(Property::Pair(
            Key::Name(slot_prop(name).into()),
            site.function(names, Vec::new(), content),
        ))
    };
    if let Some(only) = filled(element) {
        return vec![only];
    }
    let is_component = !matches!(tag, Tag::Html(_));
    let is_new_slot = |child: &Element| child.name == "template" && slot_directive(child).is_some();
    let is_old_slot = |child: &Element| {
        is_component && child.attribute("slot").or(child.attribute("slot-scope")).is_some()
    };
    let is_slot = |node: &Node| {
        node.as_element().is_some_and(|child| is_new_slot(child) || is_old_slot(child))
    };
    let children = element.children.iter().filter_map(Node::as_element);
    let mut slots: Vec<_> =
        children.clone().filter(|child| is_new_slot(child)).filter_map(filled).collect();
    // Vue 2 names a slot in an attribute, which several children may share.
    let mut old_slots = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for child in children.filter(|child| is_old_slot(child)) {
        let (names, content) =
            old_slots.entry(slot_prop(lowerer.attribute_text(child, "slot"))).or_default();
        if let Some(scope) = child.attribute("slot-scope") {
            *names = script::patterns(lowerer, scope.range.clone());
        }
        let is_conditional =
            ["v-if", "v-else-if", "v-else"].iter().any(|name| child.attribute(name).is_some());
        let view = repeated(lowerer, child);
        content.push(if is_conditional { site.unknown().choose(view, site.null()) } else { view });
    }
    slots.extend(old_slots.into_iter().map(|(name, (names, content))| {
        Property::Pair(
            Key::Name(name.as_str().into()),
            site.function(names, Vec::new(), site.list(content).keyed(&name)),
        )
    }));
    let mut rest = Vec::new();
    element.children.split(is_slot).for_each(|run| rest.extend(views(lowerer, run)));
    slots.splice(..0, site.children(tag, rest));
    slots
}
