//! What a template's tags become. A component keeps its element, and fills it with its own view.

use super::selector::{host_tag, selects};
use super::{kits, registry, router};
use crate::eval::{Arguments, Entry, Evaluator, Value};
use crate::ir::{CHILDREN, FileId};
use crate::lower::angular::{INPUTS, PROJECTED, SELECTOR, VIEW, is_ordinary};

/// The context that holds the props of the nearest component from a package.
const GIVEN: &str = "%given to a kit";

/// The attributes that a package's component leaves to its element.
const OF_HOST: [&str; 6] = ["class", "id", "style", "role", "routerLink", "href"];

/// The element with `features` in a template of `from`.
pub(super) fn element<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    features: &'a str,
    props: Value<'a>,
) -> Value<'a> {
    let tag = features.lines().next().unwrap_or_default();
    let classes = registry::components(vm, from, features);
    if !classes.is_empty() {
        let views: Vec<_> =
            classes.into_iter().map(|class| component(vm, tag, class, props)).collect();
        return vm.either(views);
    } else if tag == "router-outlet" {
        return router::outlet(vm, props);
    }
    let attributes = features.lines().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'));
    let mut directives = attributes.filter(|name| {
        !name.contains('=')
            && !is_ordinary(name)
            && !name.starts_with("ngSwitch")
            && !matches!(*name, "ngIf" | "ngFor" | "ngClass" | "ngStyle")
    });
    if tag.contains('-') {
        return of_package(vm, tag, tag, props);
    }
    match directives.find(|name| !registry::is_directive(vm, from, &format!("[{name}]"))) {
        Some(name) => of_package(vm, tag, name, props),
        None => host(vm, tag, props),
    }
}

/// The component of `class`, in an element that no template spells out.
pub(super) fn hosted<'a>(vm: &mut Evaluator<'a>, class: Value<'a>, props: Value<'a>) -> Value<'a> {
    vm.each(class, |vm, class| match class {
        Value::Module(_) => {
            let class = vm.member(class, "default");
            hosted(vm, class, props)
        }
        Value::Object(_) => {
            let selector = vm.member(class, SELECTOR);
            let tag = host_tag(vm.known(selector).unwrap_or_default());
            component(vm, tag, class, props)
        }
        Value::Null => class,
        _ => Value::UNKNOWN,
    })
}

pub(super) fn component<'a>(
    vm: &mut Evaluator<'a>,
    tag: &'a str,
    class: Value<'a>,
    props: Value<'a>,
) -> Value<'a> {
    let instance = vm.call(class, &[props]);
    let view = vm.lazy(move |vm| {
        let head = super::services::head_of(vm, instance);
        let view = vm.call_method(instance, VIEW, &[]);
        vm.list([head, view])
    });
    vm.put_on_agenda(view);
    let inputs = vm.member(instance, INPUTS);
    let inputs = vm.fields(inputs);
    // What it does not take is for other directives, and stays on the element.
    let rest = without(vm, props, |name| inputs.has(name) || name.starts_with('#'));
    host(vm, tag, vm.extended(rest, &[(CHILDREN, view)]))
}

/// An element to which directives may give classes and an id.
fn host<'a>(vm: &mut Evaluator<'a>, tag: &'a str, props: Value<'a>) -> Value<'a> {
    let [class, id] = ["class", "id"].map(|name| vm.member(props, name));
    let id = vm.lazy(move |vm| vm.or_default(id, Value::State));
    vm.node(tag, None, vm.extended(props, &[("class", vm.list([class, Value::State])), ("id", id)]))
}

/// An element whose content the component or directive `name` of a package may wrap, and add to.
fn of_package<'a>(
    vm: &mut Evaluator<'a>,
    tag: &'a str,
    name: &'a str,
    props: Value<'a>,
) -> Value<'a> {
    vm.provide(GIVEN, props);
    if kits::has_no_element(tag) {
        let props = kits::plain_props(vm, props);
        return vm.node(name, Some(Value::UNKNOWN), props);
    }
    let is_of_host = |prop: &str| match prop {
        "label" => tag == "optgroup",
        _ if name == tag => OF_HOST.contains(&prop),
        _ => {
            is_ordinary(prop)
                && !kits::facts(name).is_some_and(|facts| facts.records.contains(&prop))
        }
    };
    let given = without(vm, props, is_of_host);
    let given = kits::plain_props(vm, given);
    let content = vm.node(name, Some(Value::UNKNOWN), given);
    let own =
        without(vm, props, |prop| !is_of_host(prop) && !matches!(prop, "title" | "aria-label"));
    host(vm, tag, vm.extended(own, &[(CHILDREN, content)]))
}

fn without<'a>(
    vm: &mut Evaluator<'a>,
    props: Value<'a>,
    hides: impl Fn(&str) -> bool,
) -> Value<'a> {
    let fields = vm.fields(props).known.into_iter().map(|(field, _)| field);
    let kept: Vec<_> = fields.filter(|field| !hides(field.name)).map(Entry::Field).collect();
    Value::Object(vm.slice(&kept))
}

/// `(props, selectors, own)`: the children that go to the `ng-content` with the selector `own`.
pub(super) fn content<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let [children, features] = [CHILDREN, PROJECTED].map(|name| vm.path(arguments.at(0), &[name]));
    let Value::List(children) = children else { return children };
    let own = vm.known(arguments.at(2)).unwrap_or_default();
    let selectors = vm.items(arguments.at(1)).iter().filter_map(|item| vm.known(item.value));
    let selectors: Vec<_> = selectors.collect();
    let mut shown = Vec::new();
    for (child, features) in children.iter().zip(vm.items(features)) {
        let features = vm.known(features.value).unwrap_or_default();
        let slot = selectors.iter().find(|selector| selects(selector, features));
        shown.extend((slot.map_or(matches!(own, "" | "*"), |slot| *slot == own)).then_some(*child));
    }
    if shown.is_empty() { Value::Null } else { Value::List(vm.slice(&shown)) }
}

/// `(props, reference)`: the `ng-template` that a component is given by that name, or else any.
pub(super) fn content_child<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let name = vm.known(arguments.at(1)).unwrap_or_default();
    let fields = vm.fields(arguments.at(0));
    let slots = fields.known.iter().filter_map(|(field, _)| {
        let own = field.name.strip_prefix('#')?;
        (name.is_empty() || own == name).then_some(field.value)
    });
    let slots: Vec<_> = slots.collect();
    match slots[..] {
        [only] if !name.is_empty() => only,
        _ => vm.either(slots.into_iter().chain([Value::State])),
    }
}

/// `(template, context)`.
pub(super) fn template_outlet<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    vm.each(arguments.at(0), |vm, template| match template {
        Value::Closure(_) => vm.call(template, &[arguments.at(1)]),
        Value::Null => template,
        // A query for a template of the component's own view.
        _ => vm.call(Value::UNKNOWN, &[arguments.at(1)]),
    })
}

/// `(inputs, template)` of a structural directive that is not read, and may show its template any
/// number of times. The rows of a kit's table are what the table around it was given.
pub(super) fn structural<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    vm.note_handed_over(&[arguments.at(0)], None);
    let view = vm.native(move |vm, _| {
        let given: Vec<_> = [arguments.at(0)].into_iter().chain(vm.provided(GIVEN)).collect();
        let view = vm.call(arguments.at(1), &[vm.foreign("", "", &given)]);
        vm.many(view)
    });
    vm.node("", Some(view), Value::Null)
}
