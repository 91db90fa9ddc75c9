//! Vue and Svelte: their state, their props and their built-in components.

use super::router::{OUTLET, PAGE};
use crate::eval::*;
use crate::ir::{CHILDREN, FileId};
use crate::project::{Conventions, Signs};

pub(super) struct Vue;

impl Conventions for Vue {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Vue {
    fn modules(&self) -> &'static [&'static str] {
        &["*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        vue_export(vm, import.module, import.name)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        macros(vm, name, scope).or_else(|| vue_export(vm, "", name))
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        vue_component(vm, &crate::text::fold_name(tag), from)
    }

    fn render<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        object: Value<'a>,
        props: Value<'a>,
    ) -> Option<Value<'a>> {
        render_options(vm, object, props)
    }
}

pub(super) fn vue_export<'a>(
    vm: &mut Evaluator<'a>,
    package: &'a str,
    name: &'a str,
) -> Option<Value<'a>> {
    let state = vm.native(|vm, arguments| vm.reactive(arguments.at(0)));
    let result = vm.native(|vm, arguments| {
        // A computed value that can be set has a getter.
        let getter = if let options @ Value::Object(_) = vm.force(arguments.at(0)) {
            vm.member(options, "get")
        } else {
            arguments.at(0)
        };
        Value::Ref(vm.alloc(vm.lazy(move |vm| vm.call(getter, &[]))))
    });
    Some(match (package, name) {
        (_, "ref" | "shallowRef" | "writable" | "readable" | "signal" | "useSignal") => {
            vm.native(|vm, arguments| vm.state_ref(arguments.at(0)))
        }
        ("", "useState") => vm.native(|vm, arguments| {
            let initial = vm.call(arguments.at(1), &[]);
            vm.state_ref(initial)
        }),
        (_, "reactive" | "shallowReactive" | "$bindable") => state,
        (_, "$state") => vm.object(&[(CALL, state), ("raw", state), ("snapshot", vm.identity())]),
        (_, "$derived") => vm.object(&[(CALL, vm.identity()), ("by", result)]),
        (_, "computed") => result,
        ("vue", "compile") => vm.native(|vm, arguments| vm.html(arguments.at(0))),
        ("svelte/store", "derived") => {
            vm.native(|vm, arguments| vm.call(arguments.at(1), &[arguments.at(0)]))
        }
        (_, "unref" | "toValue") => vm.native(|vm, arguments| vm.force(arguments.at(0))),
        (
            _,
            "defineComponent"
            | "defineNuxtComponent"
            | "defineAppConfig"
            | "readonly"
            | "markRaw"
            | "toRaw"
            | "cloneDeep",
        ) => vm.identity(),
        (_, "toRefs" | "storeToRefs") => vm.native(|vm, arguments| {
            vm.map_values(arguments.at(0), |vm, value| Value::Ref(vm.alloc(value)))
        }),
        (_, "withDefaults") => vm.native(|vm, arguments| {
            let props = arguments.at(0);
            let defaults = vm.fields(arguments.at(1)).known;
            let field = |(field, _): &(Field<'a>, _)| {
                (field.name, defaulted_prop(vm, props, field.name, field.value))
            };
            vm.extended(props, &defaults.iter().map(field).collect::<Vec<_>>())
        }),
        (_, "provide" | "setContext") => vm.native(|vm, arguments| {
            let key = vm.known(arguments.at(0)).unwrap_or_default();
            vm.provide_from(vm.site().file, key, arguments.at(1));
            Value::Null
        }),
        (_, "inject" | "getContext") => vm.native(|vm, arguments| {
            vm.known(arguments.at(0)).map_or(Value::UNKNOWN, |key| vm.inject(key, arguments.at(1)))
        }),

        (_, "watch") => vm.native(|vm, arguments| {
            let value = vm.made(arguments.at(0), &[]);
            vm.call(arguments.at(1), &[value, value])
        }),
        (_, "watchEffect" | "onMounted" | "onMount" | "useHead" | "useSeoMeta") => {
            vm.constant(Value::Null)
        }
        _ => return None,
    })
}

/// The components that need no import.
pub(super) fn vue_component<'a>(
    vm: &mut Evaluator<'a>,
    folded: &str,
    from: FileId,
) -> Option<Value<'a>> {
    Some(match folded {
        "transition" | "keepalive" | "suspense" | "clientonly" => vm.transparent(),
        "transitiongroup" => vm.native(|vm, arguments| match vm.get(arguments.at(0), "tag") {
            Some(tag) => vm.node("", Some(tag), arguments.at(0)),
            None => vm.member(arguments.at(0), CHILDREN),
        }),
        "teleport" => vm.native(|vm, arguments| {
            let content = vm.member(arguments.at(0), CHILDREN);
            let moved = vm.portal(content);
            if vm.get(arguments.at(0), "disabled").is_some() {
                vm.either([content, moved])
            } else {
                moved
            }
        }),
        "routerlink" | "nuxtlink" | "nuxtlinklocale" => super::router::link(vm),
        "contentrenderer" => vm.native(|vm, arguments| {
            let body = vm.path(arguments.at(0), &["value", "body"]);
            let content = vm.node("", Some(body), Value::Null);
            vm.node("", Some(Value::UNKNOWN), vm.object(&[(CHILDREN, content)]))
        }),
        "nuxtimg" => vm.element_like("img"),
        "nuxtpage" | "nuxt" => vm.native(|vm, _| vm.provided(OUTLET).unwrap_or(Value::UNKNOWN)),
        "nuxtlayout" => vm.native(move |vm, arguments| nuxt_layout(vm, from, arguments.at(0))),
        "routerview" => super::router::router_export(vm, from, "vue-router", "RouterView")?,
        "i18nt" | "i18n" => super::i18n::i18n_export(vm, from, "vue-i18n", "I18nT")?,
        _ => return None,
    })
}

fn nuxt_layout<'a>(vm: &mut Evaluator<'a>, from: FileId, props: Value<'a>) -> Value<'a> {
    let project = vm.world.project;
    let mut name = vm.get(props, "name").and_then(|name| vm.known(name));
    if let Some(Value::Module(page)) = vm.provided(PAGE) {
        name = name.or(project.layout_of(page));
    }
    let file = format!("layouts/{}.vue", name.unwrap_or("default"));
    match crate::project::folders_above(project.path(from))
        .find_map(|folder| project.complete(folder, &file))
    {
        Some(layout) => vm.node("", Some(Value::Module(layout)), props),
        None => vm.member(props, CHILDREN),
    }
}

fn defaulted_prop<'a>(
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

/// The `this` of a component in the Options style.
pub(super) fn instance_of<'a>(
    vm: &mut Evaluator<'a>,
    options: Value<'a>,
    props: Value<'a>,
) -> Value<'a> {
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
    let file = vm.site().file;
    let translate = super::i18n::i18n_export(vm, file, "", "$t").unwrap_or(Value::UNKNOWN);
    let own = vm.object(&[
        ("$t", translate),
        ("$route", vm.lazy(move |vm| super::router::with_routes(vm, file, "route"))),
        ("$http", vm.foreign("", "http", &[])),
        ("$axios", vm.foreign("", "axios", &[])),
        ("$router", vm.lazy(move |vm| super::router::with_routes(vm, file, "router"))),
        ("$store", vm.lazy(super::stores::app_state)),
        ("$emit", vm.emitter(props, "@")),
    ]);
    let mixins = vm.lazy(move |vm| {
        let mixins = vm.member(options, "mixins");
        let mixins: Vec<_> = vm
            .items(mixins)
            .iter()
            .map(|mixin| match vm.force(mixin.value) {
                options @ Value::Object(_) => vm.nested(|vm| instance_of(vm, options, props)),
                _ => Value::Null,
            })
            .collect();
        vm.merged(&mixins)
    });
    let instance = vm.merged(&[mixins, own, props, data, computed, methods, setup]);
    vm.put_on_agenda(vm.lazy(move |vm| {
        let watchers = vm.member(options, "watch");
        for (watcher, _) in vm.fields(watchers).known {
            let value = vm.member(instance, watcher.name);
            let handler = vm.get(watcher.value, "handler").unwrap_or(watcher.value);
            vm.call(handler, &[value, value]);
        }
        Value::Null
    }));
    instance
}

fn run_setup<'a>(vm: &mut Evaluator<'a>, options: Value<'a>, props: Value<'a>) -> Value<'a> {
    let slots = vm.lazy(move |vm| vm.slots(props));
    let context = vm.extended(Value::State, &[("slots", slots), ("emit", vm.emitter(props, "@"))]);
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

fn astro_slots<'a>(vm: &Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let slots = vm.lazy(move |vm| vm.slots(props));
    let has = vm.native(move |vm, arguments| Value::from_truth(vm.has(slots, arguments.at(0))));
    let render = vm.native(move |vm, arguments| vm.index(slots, arguments.at(0)));
    vm.object(&[("has", has), ("render", render)])
}

/// Phoenix's slots are lists of entries, each with its content.
fn render_slot<'a>(vm: &mut Evaluator<'a>, slot: Value<'a>) -> Value<'a> {
    vm.each(slot, |vm, slot| match slot {
        Value::Object(_) => vm.member(slot, CHILDREN),
        Value::List(_) => vm.map(slot, vm.native(|vm, arguments| render_slot(vm, arguments.at(0)))),
        _ => slot,
    })
}

fn macros<'a>(vm: &mut Evaluator<'a>, name: &'a str, scope: &'a Scope<'a>) -> Option<Value<'a>> {
    let props = move || scope.find(crate::ir::PROPS).map_or(Value::UNKNOWN, |(props, _)| props);
    Some(match name {
        "%instance" => vm.native(|vm, arguments| instance_of(vm, arguments.at(0), arguments.at(1))),
        "%render" => vm.native(|vm, arguments| {
            render_options(vm, arguments.at(0), arguments.at(1)).unwrap_or(Value::Null)
        }),
        "%astro" => vm.native(|vm, arguments| {
            let (props, params) =
                (arguments.at(0), vm.provided(super::router::PARAMS).unwrap_or(Value::UNKNOWN));
            let fields = [
                ("props", props),
                ("params", params),
                ("url", super::router::page_url(vm)),
                ("slots", astro_slots(vm, props)),
            ];
            vm.extended(Value::UNKNOWN, &fields)
        }),
        "defineEmits" => vm.constant(vm.emitter(props(), "@")),
        "$emit" => vm.emitter(props(), "@"),
        "%dispatcher" => vm.constant(vm.emitter(props(), "on:")),
        "%with_assigns" => vm.native(move |vm, arguments| {
            let module = vm.world.project.module_of_template(scope.file);
            match module.and_then(|module| vm.export(module, "%assigns")) {
                Some(assigns) => {
                    let assigns = vm.reactive(assigns);
                    vm.merged(&[arguments.at(0), assigns])
                }
                None => arguments.at(0),
            }
        }),
        "%render_slot" => vm.native(|vm, arguments| render_slot(vm, arguments.at(0))),
        "$$props" | "$$restProps" | "$attrs" => props(),
        "$props" => vm.object(&[(CALL, vm.constant(props()))]),
        "$slots" | "$$slots" => vm.slots(props()),
        "useSlots" => vm.native(move |vm, _| vm.slots(props())),
        "defineProps" => {
            vm.native(move |vm, arguments| declared_props(vm, arguments.at(0), props()))
        }
        _ => return None,
    })
}
