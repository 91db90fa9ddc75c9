//! Components in the Options style, and the props that any component declares.

use super::HANDLER;
use crate::eval::{Evaluator, Scope, Value};

/// The `this` of the component in `scope`.
pub(super) fn instance<'a>(
    vm: &mut Evaluator<'a>,
    scope: &'a Scope<'a>,
    options: Value<'a>,
    props: Value<'a>,
) -> Value<'a> {
    // Plugins give every instance members such as `$t`, which its template sees as globals.
    let source = vm.world.project.text(scope.file).unwrap_or_default();
    let added: Vec<_> = source
        .match_indices("this.$")
        .filter_map(|(at, _)| {
            source[at + "this.".len()..]
                .split(|char: char| char != '$' && !char.is_alphanumeric())
                .next()
        })
        .map(|name| {
            (
                name,
                vm.lazy(move |vm| {
                    vm.global(name, scope).unwrap_or_else(|| vm.foreign("", name, &[]))
                }),
            )
        })
        .collect();
    let own = members(vm, options, props);
    vm.extended(own, &added)
}

fn members<'a>(vm: &mut Evaluator<'a>, options: Value<'a>, props: Value<'a>) -> Value<'a> {
    let props = vm.lazy(move |vm| {
        let declaration = vm.member(options, "props");
        declared_props(vm, declaration, props)
    });
    let data = vm.lazy(move |vm| {
        let data = vm.call_method(options, "data", &[]);
        vm.reactive(data)
    });
    let computed = vm.lazy(move |vm| {
        let getters = vm.member(options, "computed");
        vm.map_values(getters, |vm, getter| vm.lazy(move |vm| vm.call(getter, &[Value::State])))
    });
    let methods = vm.member(options, "methods");
    let setup = vm.lazy(move |vm| run_setup(vm, options, props));
    let mixins = vm.lazy(move |vm| mixins(vm, options, props));
    let instance = vm.merged(&[mixins, props, data, computed, methods, setup]);
    vm.put_on_agenda(vm.lazy(move |vm| run_watchers(vm, options, instance)));
    instance
}

fn mixins<'a>(vm: &mut Evaluator<'a>, options: Value<'a>, props: Value<'a>) -> Value<'a> {
    let mixins = vm.member(options, "mixins");
    let mut all = Vec::new();
    for mixin in vm.items(mixins) {
        if let options @ Value::Object(_) = vm.force(mixin.value) {
            all.push(vm.nested(|vm| members(vm, options, props)));
        }
    }
    vm.merged(&all)
}

fn run_watchers<'a>(vm: &mut Evaluator<'a>, options: Value<'a>, instance: Value<'a>) -> Value<'a> {
    let watchers = vm.member(options, "watch");
    for (watcher, _) in vm.fields(watchers).known {
        let value = vm.member(instance, watcher.name);
        let handler = vm.get(watcher.value, "handler").unwrap_or(watcher.value);
        vm.call(handler, &[value, value]);
    }
    Value::Null
}

fn run_setup<'a>(vm: &mut Evaluator<'a>, options: Value<'a>, props: Value<'a>) -> Value<'a> {
    let slots = vm.lazy(move |vm| vm.slots(props));
    let context =
        vm.extended(Value::State, &[("slots", slots), ("emit", vm.emitter(props, HANDLER))]);
    vm.get(options, "setup").map_or(Value::Null, |setup| vm.call(setup, &[props, context]))
}

/// What a component with a render function, and no template, shows.
pub(super) fn render_options<'a>(
    vm: &mut Evaluator<'a>,
    options: Value<'a>,
    props: Value<'a>,
) -> Option<Value<'a>> {
    let render = vm
        .get(options, "render")
        .or_else(|| vm.get(options, "setup").map(|_| run_setup(vm, options, props)))?;
    vm.force(render).is_function().then(|| vm.call(render, &[vm.create_element()]))
}

pub(super) fn defaulted_prop<'a>(
    vm: &Evaluator<'a>,
    props: Value<'a>,
    name: &'a str,
    default: Value<'a>,
) -> Value<'a> {
    vm.lazy(move |vm| {
        let (given, default) = (vm.member(props, name), vm.lazy(move |vm| vm.call(default, &[])));
        vm.or_default(given, default)
    })
}

/// `props`, with the defaults of their declaration.
pub(super) fn declared_props<'a>(
    vm: &mut Evaluator<'a>,
    declaration: Value<'a>,
    props: Value<'a>,
) -> Value<'a> {
    let mut fields = Vec::new();
    for (field, _) in vm.fields(declaration).known {
        let default = vm.lazy(move |vm| match vm.force(field.value) {
            options @ Value::Object(_) => vm.member(options, "default"),
            _ => Value::Null,
        });
        fields.push((field.name, defaulted_prop(vm, props, field.name, default)));
    }
    vm.extended(props, &fields)
}
