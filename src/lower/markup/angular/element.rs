//! Elements: their attributes, bindings and handlers, and the content that they project.

use std::collections::HashSet;

use super::directives::{self, Inputs};
use super::scan::{self, BLOCK};
use super::{PIPE, PROJECTED, SELECTS, Template, as_text};
use crate::ir::{CHILDREN, Expr, Key, Operator, PROPS, Pattern, Property, Stmt, Tag};
use crate::lower::markup::tree::{Attribute, Element, Node};
use crate::lower::markup::vue::is_html;
use crate::lower::markup::{merge_classes, raw_html};
use crate::text::{Dialect, Form};

/// The attributes of HTML, and those of Angular's own directives that leave an element's content alone.
const ORDINARY: &str = "\
    accept action allow allowfullscreen alt autocomplete autofocus autoplay checked cite class cols \
    colspan content contenteditable controls datetime decoding dir disabled download draggable for \
    form frameborder headers height hidden href id inputmode label lang list loading loop max \
    maxlength media method min minlength multiple muted name novalidate open pattern placeholder \
    poster readonly rel required role rows rowspan scope selected size sizes spellcheck src srcset \
    start step style tabindex target title type value width wrap formArrayName formControl \
    formControlName formGroup formGroupName fragment ngModel ngModelOptions ngSrc ngValue \
    priority queryParams queryParamsHandling routerLink routerLinkActive routerLinkActiveOptions";

/// The attributes that give the key of an element's text, each named as its library's pipe, with the
/// attribute for its values.
const TRANSLATING: [(&str, &str); 2] =
    [("translate", "translateParams"), ("transloco", "translocoParams")];

/// Whether no component or directive from a package stands behind an attribute of this name.
pub(crate) fn is_ordinary(name: &str) -> bool {
    name.starts_with(['@', '%'])
        || ["aria-", "data-"].iter().any(|start| name.starts_with(start))
        || ORDINARY.split_ascii_whitespace().any(|own| own.eq_ignore_ascii_case(name))
}

/// What an attribute is, by the marks around its name.
pub(super) enum Binding<'n> {
    Static(&'n str),
    /// `[name]`.
    Bound(&'n str),
    /// `[(name)]`.
    TwoWay(&'n str),
    /// `(name)`.
    Event(&'n str),
    /// A reference, a variable, a structural directive, an animation, or a note for the compiler.
    Other,
}

impl<'n> Binding<'n> {
    pub fn of(attribute: &'n Attribute) -> Self {
        let name = attribute.name.as_str();
        let inside = |open: &str, close: &str| name.strip_prefix(open)?.strip_suffix(close);
        let is_other =
            ["#", "*", "@", "[@", "let-", "i18n"].iter().any(|mark| name.starts_with(mark));
        match (inside("[(", ")]"), inside("[", "]"), inside("(", ")")) {
            _ if is_other || name == "ngProjectAs" => Self::Other,
            (Some(name), ..) => Self::TwoWay(name),
            (_, Some(name), _) => Self::Bound(name),
            (.., Some(name)) => Self::Event(name),
            _ => Self::Static(name),
        }
    }
}

impl Template<'_, '_> {
    /// An element, without its structural directive.
    pub(super) fn element(&mut self, element: &Element) -> Expr {
        let site = self.site(element);
        if element.name == "ng-template" {
            return self.ng_template(element);
        }
        for reference in self.references(element) {
            self.declared.push(Stmt::Let(Pattern::name(reference), site.name("%state")));
        }
        match element.name.as_str() {
            "ng-container" => self.ng_container(element),
            "ng-content" => self.ng_content(element),
            "script" | "style" => site.null(),
            name => {
                let is_in_svg = self.is_in_svg;
                self.is_in_svg |= name == "svg" || name.starts_with("svg:");
                let view = self.tag(element, &name.trim_start_matches("svg:").to_ascii_lowercase());
                self.is_in_svg = is_in_svg;
                view
            }
        }
    }

    fn tag(&mut self, element: &Element, name: &str) -> Expr {
        let (site, is_native) = (self.site(element), self.is_in_svg || is_html(name));
        let mut inputs = Inputs::default();
        element
            .attributes
            .iter()
            .for_each(|attribute| self.bind(attribute, is_native, &mut inputs));
        let content = match self.replaced_content(element, &mut inputs) {
            Some(content) => vec![(None, content)],
            None => {
                let views =
                    self.switched(&mut inputs, |template| template.views(&element.children));
                views.into_iter().map(|(node, view)| (Some(node), view)).collect()
            }
        };
        let is_plain =
            self.is_in_svg || (is_native && inputs.0.iter().all(|(name, _)| is_ordinary(name)));
        let mut props: Vec<_> =
            inputs.0.into_iter().map(|(name, value)| Property::named(&name, value)).collect();
        merge_classes(site, &mut props);
        let (nodes, views): (Vec<_>, Vec<_>) = content.into_iter().unzip();
        let tag = if is_plain {
            Tag::Html(name.into())
        } else {
            let features = nodes
                .iter()
                .map(|node| site.fixed(&node.map(|node| self.projected(node)).unwrap_or_default()));
            props.push(Property::named(PROJECTED, site.list(features.collect())));
            props.extend(self.templates_in(element));
            Tag::Computed(site.name("%element").call(vec![site.fixed(&self.features(element))]))
        };
        if !views.is_empty() {
            props.push(Property::Pair(Key::Name(CHILDREN.into()), site.list(views)));
        }
        site.element(tag, props, Dialect::Angular(self.inline))
    }

    fn bind(&mut self, attribute: &Attribute, is_native: bool, inputs: &mut Inputs) {
        let site = self.lowerer.site(attribute.range.clone());
        let handler = |body| site.function(vec![Pattern::name("$event")], body, site.null());
        let name = match Binding::of(attribute) {
            Binding::Other => return,
            Binding::Event(event) => {
                let statements =
                    self.read(attribute.range.clone(), self.quote_of(attribute), |code| {
                        let mut statements = Vec::new();
                        while !code.is_done() {
                            statements.push(Stmt::Expr(code.piped()?));
                            code.eat(";");
                        }
                        Some(statements)
                    });
                return inputs
                    .0
                    .push((format!("@{event}"), handler(statements.unwrap_or_default())));
            }
            Binding::TwoWay(name) => {
                let write = Stmt::Expr(self.value(attribute).assign(site.name("$event")));
                inputs.0.push((format!("@{name}Change"), handler(vec![write])));
                name
            }
            Binding::Static(name) | Binding::Bound(name) => name,
        };
        let value = self.value(attribute);
        inputs.0.push(match name.split_once('.').unwrap_or((name, "")) {
            ("class", class) if !class.is_empty() => {
                ("class".to_owned(), site.object(vec![Property::named(class, value)]))
            }
            ("ngClass" | "className", _) => ("class".to_owned(), value),
            ("routerLinkActive", _) => {
                ("class".to_owned(), site.name("%state").choose(value, site.null()))
            }
            // The router makes the address of it, also of a list or a relative path.
            ("routerLink", _) if is_native => {
                ("href".to_owned(), site.name("%state").choose(value, site.unknown()))
            }
            ("style" | "ngStyle", _) => ("style".to_owned(), value),
            ("attr", name) => (name.to_owned(), value),
            ("ngModel" | "ngValue", _) if is_native => ("value".to_owned(), value),
            _ if name.starts_with(char::is_uppercase) && is_ordinary(name) => {
                (name.to_ascii_lowercase(), value)
            }
            _ => (name.to_owned(), value),
        });
    }

    pub(super) fn quote_of(&self, attribute: &Attribute) -> Option<char> {
        let after = self.lowerer.text(attribute.range.end..attribute.range.end + 1);
        after.chars().next().filter(|quote| matches!(quote, '"' | '\''))
    }

    pub(super) fn value(&mut self, attribute: &Attribute) -> Expr {
        let (site, quote) = (self.lowerer.site(attribute.range.clone()), self.quote_of(attribute));
        match Binding::of(attribute) {
            // It is an empty string, which most inputs take for `true`.
            _ if attribute.value.is_none() => {
                site.name("%state").choose(site.bool(true), site.fixed(""))
            }
            Binding::Static(_) => {
                let form = Form::Attribute(Dialect::Angular(self.inline), quote);
                let parts =
                    scan::interpolated(self.lowerer.source, site.range(), self.inline, form);
                site.joined(parts.iter().map(|part| self.text(part, quote)).collect())
            }
            _ => self.expression(attribute.range.clone(), quote),
        }
    }

    /// What an element shows in place of its children as they are written.
    fn replaced_content(&mut self, element: &Element, inputs: &mut Inputs) -> Option<Expr> {
        let site = self.site(element);
        if let Some(html) = inputs.take("innerHTML").or_else(|| inputs.take("innerHtml")) {
            return Some(raw_html(html));
        } else if let Some(text) = inputs.take("textContent").or_else(|| inputs.take("innerText")) {
            return Some(as_text(text));
        } else if inputs.take("ngNonBindable").is_some() {
            return Some(site.unknown());
        } else if matches!(element.name.as_str(), "textarea" | "title") {
            let form = Form::Markup(Dialect::Angular(self.inline));
            let parts =
                scan::interpolated(self.lowerer.source, element.raw_content(), self.inline, form);
            return Some(site.list(parts.iter().map(|part| self.text(part, None)).collect()));
        }
        self.translated(element, inputs)
    }

    /// `<p translate="key">`, or `<p translate>key</p>`.
    fn translated(&mut self, element: &Element, inputs: &mut Inputs) -> Option<Expr> {
        let site = self.site(element);
        if matches!(self.lowerer.attribute_text(element, "translate"), "yes" | "no") {
            return inputs.take("translate").and(None);
        }
        let (key, pipe, values) = TRANSLATING
            .iter()
            .find_map(|(name, values)| Some((inputs.take(name)?, name, values)))?;
        let values = self.declare(inputs.take(values).unwrap_or(site.null()));
        let message =
            |key| as_text(site.name(&format!("{PIPE}{pipe}")).call(vec![key, site.name(&values)]));
        if element.attribute(pipe).is_none_or(|own| own.value.is_some() && !own.range.is_empty()) {
            return Some(message(key));
        }
        let views = self.views(&element.children).into_iter().map(|(node, view)| {
            match (node, view.as_text()) {
                (_, Some(key)) if key.value.trim().is_empty() => view,
                (_, Some(key)) => message(view.site.fixed(key.value.trim())),
                (Node::Hole(_), _) => message(view),
                _ => view,
            }
        });
        Some(site.list(views.collect()))
    }

    /// The slots for the `ng-template`s among an element's children.
    fn templates_in(&self, element: &Element) -> Vec<Property> {
        let children = element.children.iter().filter_map(Node::as_element);
        let is_template =
            |child: &&Element| child.name == "ng-template" && directives::star(child).is_none();
        // A splitter takes several templates of one name.
        let mut taken = HashSet::new();
        let slot = |template: &Element| {
            let variable = directives::variable_of(template);
            let reference = self.references(template).first().copied();
            let name = reference.filter(|name| taken.insert(*name)).unwrap_or(&variable);
            Property::named(&format!("#{name}"), self.site(template).name(&variable))
        };
        children.filter(is_template).map(slot).collect()
    }

    fn ng_content(&mut self, element: &Element) -> Expr {
        let site = self.site(element);
        let select = self.lowerer.attribute_text(element, "select");
        self.selects.push(site.fixed(select));
        let arguments = vec![site.name(PROPS), site.name(SELECTS), site.fixed(select)];
        let fallback = self.content(site, &element.children);
        site.name("%content").call(arguments).binary(Operator::Coalesce, fallback)
    }

    /// What a selector sees of a child. A block with one element in it counts as that element.
    fn projected(&self, node: &Node) -> String {
        let Some(element) = node.as_element() else { return String::new() };
        match (
            self.lowerer.attribute_text(element, "ngProjectAs"),
            &self.lowerer.visible(&element.children)[..],
        ) {
            (_, [only]) if element.name == BLOCK => self.projected(only),
            ("", _) => self.features(element),
            (selector, _) => format!("\n{selector}"),
        }
    }

    /// What a selector sees of an element, a line each: `tag`, `[name]`, `[name=value]` and `.class`.
    fn features(&self, element: &Element) -> String {
        let mut lines = vec![element.name.clone()];
        for attribute in &element.attributes {
            let name = match Binding::of(attribute) {
                Binding::Static(name) | Binding::Bound(name) | Binding::TwoWay(name) => name,
                _ => attribute.name.strip_prefix('*').unwrap_or("."),
            };
            lines.extend((!name.contains('.')).then(|| format!("[{name}]")));
            let value = self.lowerer.attribute_text(element, name);
            if name == "class" {
                lines.extend(value.split_ascii_whitespace().map(|class| format!(".{class}")));
            } else if !value.is_empty() && !value.contains('\n') {
                lines.push(format!("[{name}={value}]"));
            }
        }
        lines.join("\n")
    }
}
