//! What a page puts into its head: `title` and `meta` elements wherever they stand, and those that
//! a framework moves there.

use super::value::{Closure, Value};
use super::{Element, Evaluator, Frame, Pace, Scope, Shape, View};
use crate::ir::{CHILDREN, Expr, Kind, Stmt};
use crate::text::Form;

/// The tag of the element that holds a pattern for titles, such as `%s | Shop`, or a function.
pub(crate) const TITLE_TEMPLATE: &str = "%title template";
/// The fields of an object that shows nothing in its place, and holds elements for the head.
const TAGS: &str = "%head";
const REPLACES: &str = "%replaces";

/// Hooks inside one another that are searched for what they put into the head.
const HOOKS: usize = 4;

/// Which earlier elements give way to those that a framework puts into the head.
#[derive(Clone, Copy)]
pub(crate) enum Replaces {
    Title,
    /// A `meta` element of the same name too.
    All,
}

/// The texts that one view may give to the title, or to one `meta` element.
#[derive(Default)]
pub(crate) struct Head<'a> {
    pub texts: Vec<&'a View<'a>>,
    /// Whether one of them surely replaces whatever came before.
    pub is_final: bool,
}

struct Search<'s, 'a> {
    /// The `name` or `property` of a `meta` element. `None` for the title.
    meta: Option<&'s str>,
    templates: Vec<Value<'a>>,
}

impl Head<'_> {
    fn then(mut self, later: Self) -> Self {
        if later.is_final {
            return later;
        }
        self.texts.extend(later.texts);
        self
    }

    fn or(mut self, other: Self) -> Self {
        self.texts.extend(other.texts);
        Self { is_final: self.is_final && other.is_final, ..self }
    }
}

impl<'a> Evaluator<'a> {
    /// A view that shows nothing, and puts the elements `tags` into the head.
    pub fn in_head(&self, tags: Value<'a>, replaces: Replaces) -> Value<'a> {
        let replaces_meta = Value::Bool(matches!(replaces, Replaces::All));
        self.object(&[(TAGS, tags), (REPLACES, replaces_meta)])
    }

    /// What `root` gives to the `meta` element of that name, or else to the title.
    pub fn head(&mut self, root: &'a View<'a>, meta: Option<&str>) -> Head<'a> {
        let mut search = Search { meta, templates: Vec::new() };
        let mut head = self.gather(root, false, &mut search);
        // A page may switch the template off, so each title stands with and without it.
        let titles: Vec<_> = head.texts.iter().map(|text| (text.value, text.parent)).collect();
        let untitled = (!head.is_final).then_some((Value::Null, Some(root)));
        for (title, parent) in titles.into_iter().chain(untitled) {
            for &template in &search.templates {
                let text = self.titled(template, title);
                head.texts.push(self.text_view(text, parent));
            }
        }
        head
    }

    /// What `template` makes of `title`.
    pub fn titled(&mut self, template: Value<'a>, title: Value<'a>) -> Value<'a> {
        self.each(template, |this, template| match template {
            Value::Null => title,
            Value::Text(_) | Value::Concat(_) => this.map_pieces(template, &mut |this, piece| {
                let Some(at) = piece.text.find("%s") else { return Value::Text(piece) };
                let [before, after] = [0..at, at + "%s".len()..piece.text.len()]
                    .map(|range| this.part(piece, range, Form::Plain));
                this.concat([before, title, after])
            }),
            _ => this.call(template, &[title]),
        })
    }

    fn gather(
        &mut self,
        view: &'a View<'a>,
        is_final: bool,
        search: &mut Search<'_, 'a>,
    ) -> Head<'a> {
        if !self.spend(1) {
            return Head::default();
        }
        let shape = self.open(view);
        if let Some(moved) = self.moved_tags(view, search) {
            return moved;
        }
        let mut gather = |this: &mut Self, view| this.gather(view, is_final, search);
        match shape {
            Shape::Text(_) | Shape::Unknown { .. } => Head::default(),
            Shape::Sequence(parts) => {
                let effects = self.effects_of(view).map(|effects| gather(self, effects));
                parts
                    .iter()
                    .fold(effects.unwrap_or_default(), |head, part| head.then(gather(self, part)))
            }
            Shape::Either(options) => options
                .iter()
                .map(|option| gather(self, option))
                .reduce(Head::or)
                .unwrap_or_default(),
            Shape::Repeat(item) => Head::default().or(gather(self, item)),
            Shape::Opaque(offers) => {
                offers.iter().fold(Head::default(), |head, offer| head.or(gather(self, offer)))
            }
            Shape::Element(element) => self.gather_element(element, is_final, search),
        }
    }

    fn moved_tags(&mut self, view: &'a View<'a>, search: &mut Search<'_, 'a>) -> Option<Head<'a>> {
        let object @ Value::Object(_) = self.force(view.value) else { return None };
        let Value::Bool(replaces_meta) = self.path(object, &[REPLACES]) else { return None };
        let tags = self.member(object, TAGS);
        let tags = self.alloc(View::new(tags, Some(view), 0));
        Some(self.gather(tags, replaces_meta || search.meta.is_none(), search))
    }

    fn gather_element(
        &mut self,
        element: &'a Element<'a>,
        is_final: bool,
        search: &mut Search<'_, 'a>,
    ) -> Head<'a> {
        let text = match (element.tag, search.meta) {
            ("title", None) => self.member(element.props, CHILDREN),
            ("meta", Some(key)) if self.is_meta(element, key) => {
                self.member(element.props, "content")
            }
            (TITLE_TEMPLATE, None) => {
                search.templates.push(self.member(element.props, CHILDREN));
                return Head::default();
            }
            // A drawing has titles of its own.
            ("svg" | "template" | "title" | TITLE_TEMPLATE, _) => return Head::default(),
            _ => return self.gather(&element.content, is_final, search),
        };
        // A text that is missing, or may be, leaves the earlier one.
        let is_set = |option: &Value| !matches!(option, Value::Null) && !option.is_unknown();
        let is_final = is_final && self.options(text).iter().all(is_set);
        let is_missing = matches!(self.force(text), Value::Null);
        let texts = (!is_missing).then(|| self.text_view(text, Some(&element.content)));
        Head { texts: texts.into_iter().collect(), is_final }
    }

    fn is_meta(&mut self, element: &'a Element<'a>, key: &str) -> bool {
        ["name", "property"].iter().any(|name| {
            let own = self.member(element.props, name);
            self.spellings(own).iter().any(|own| own.eq_ignore_ascii_case(key))
        })
    }

    /// What the statements of the component of `view` put into the head, as `useHead(…)` does.
    fn effects_of(&mut self, view: &'a View<'a>) -> Option<&'a View<'a>> {
        let node = view.node.get()?;
        let component @ Value::Closure(_) = self.force(node.component?) else { return None };
        let frame = self.alloc(Frame {
            function: None,
            caller: Some(node.frame),
            view: Some(view),
            pace: Pace::Lazy,
        });
        let effects = self.within(frame, |this| this.head_effects(component, &[node.props]));
        Some(self.alloc(View::new(effects, Some(view), 0)))
    }

    /// What calling `function` puts into the head, as a view.
    pub fn head_effects(&mut self, function: Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        match self.force(function) {
            Value::Closure(closure) => self.effects_of_call(closure, arguments, HOOKS),
            _ => Value::Null,
        }
    }

    fn effects_of_call(
        &mut self,
        closure: &'a Closure<'a>,
        arguments: &[Value<'a>],
        depth: usize,
    ) -> Value<'a> {
        let Some(depth) = depth.checked_sub(1) else { return Value::Null };
        let Closure { function, scope, .. } = *closure;
        let scope = self.enter(&function.body, scope, &function.params, arguments);
        self.effects_of_block(&function.body, scope, depth)
    }

    fn effects_of_block(
        &mut self,
        block: &'a [Stmt],
        scope: &'a Scope<'a>,
        depth: usize,
    ) -> Value<'a> {
        let mut effects = Vec::new();
        for statement in block {
            effects.push(match statement {
                Stmt::Expr(expr) => self.effect(expr, scope, depth),
                // The one statement of an arrow function is its result.
                Stmt::Return(expr) if depth + 1 < HOOKS => self.effect(expr, scope, depth),
                Stmt::If(test, then, otherwise) => {
                    let truth = self.test(test, scope);
                    let branches = [(true, then), (false, otherwise)];
                    let taken = branches.into_iter().filter(|(own, _)| truth != Some(!own));
                    let taken: Vec<_> = taken
                        .map(|(_, branch)| {
                            let scope = self.enter(branch, scope, &[], &[]);
                            self.effects_of_block(branch, scope, depth)
                        })
                        .collect();
                    self.either(taken)
                }
                _ => continue,
            });
        }
        self.list(effects)
    }

    fn effect(&mut self, expr: &'a Expr, scope: &'a Scope<'a>, depth: usize) -> Value<'a> {
        match &expr.kind {
            Kind::Assign { target, value, .. } if is_document_title(target) => {
                let title = self.eval(value, scope);
                let title = self.node("title", None, self.object(&[(CHILDREN, title)]));
                self.in_head(title, Replaces::Title)
            }
            Kind::Call(callee, arguments) => {
                let arguments: Vec<_> =
                    arguments.iter().map(|own| self.delay(own, scope)).collect();
                let callee = self.eval(callee, scope);
                match self.force(callee) {
                    Value::Closure(hook) => self.effects_of_call(hook, &arguments, depth),
                    model => self.effect_of_model(model, &arguments, depth),
                }
            }
            _ => Value::Null,
        }
    }

    /// A modelled function gives what it puts into the head. Any may call what it is given.
    fn effect_of_model(
        &mut self,
        model: Value<'a>,
        arguments: &[Value<'a>],
        depth: usize,
    ) -> Value<'a> {
        if model.is_function() {
            let result = self.call(model, arguments);
            if let Value::Bool(_) = self.path(result, &[REPLACES]) {
                return result;
            }
        }
        match arguments.first().map(|first| self.force(*first)) {
            Some(Value::Closure(callback)) => {
                let effects = self.effects_of_call(callback, &[Value::UNKNOWN; 2], depth);
                self.either([effects, Value::Null])
            }
            _ => Value::Null,
        }
    }
}

fn is_document_title(target: &Expr) -> bool {
    target
        .as_member()
        .is_some_and(|(owner, name)| owner.name() == Some("document") && name == "title")
}
