//! Vue 2 and 3: reactivity, the compiler's macros and the built-in components.

mod options;
mod registry;

use self::options::{declared_props, defaulted_prop};
use crate::eval::{Arguments, Evaluator, Field, Foreign, Framework, Import, Scope, Value};
use crate::ir::{CHILDREN, DEFAULT, FileId};
use crate::project::{Conventions, Signs};
use crate::text::fold_name;

/// Starts the prop that holds a handler.
const HANDLER: &str = "@";

pub(super) struct Vue;

impl Conventions for Vue {
    fn signs(&self) -> Signs {
        let packages = &["vue", "nuxt", "vitepress", "vuepress"];
        Signs { packages, extensions: &["vue"], ..Signs::NONE }
    }
}

impl Framework for Vue {
    fn modules(&self) -> &'static [&'static str] {
        &["vue", "vue-demi", "@vue/composition-api", "#imports"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        api(vm, import.name).or_else(|| built_in(vm, import.name))
    }

    /// The app is only set up: plugins and components get nothing to send anywhere.
    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        Some(vm.result_of(callee, arguments))
    }

    /// Nuxt and the plugins for other bundlers import the API by themselves.
    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let props = scope.props();
        Some(match name {
            "%instance" => vm.native(move |vm, arguments| {
                options::instance(vm, scope, arguments.at(0), arguments.at(1))
            }),
            "%render" => vm.native(|vm, arguments| {
                options::render_options(vm, arguments.at(0), arguments.at(1)).unwrap_or(Value::Null)
            }),
            "defineProps" => {
                vm.native(move |vm, arguments| declared_props(vm, arguments.at(0), props))
            }
            "withDefaults" => vm.native(with_defaults),
            "defineEmits" => vm.constant(vm.emitter(props, HANDLER)),
            "defineExpose" | "defineOptions" => vm.constant(Value::Null),
            "$emit" => vm.emitter(props, HANDLER),
            "$attrs" => props,
            "$options" => scope.find(DEFAULT)?.0,
            "$slots" => vm.slots(props),
            "useSlots" => vm.native(move |vm, _| vm.slots(props)),
            _ => return api(vm, name),
        })
    }

    fn component<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        tag: &'a str,
        from: FileId,
    ) -> Option<Value<'a>> {
        built_in(vm, tag).or_else(|| registry::component(vm, tag, from))
    }

    fn render<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        object: Value<'a>,
        props: Value<'a>,
    ) -> Option<Value<'a>> {
        options::render_options(vm, object, props)
    }
}

fn api<'a>(vm: &Evaluator<'a>, name: &str) -> Option<Value<'a>> {
    Some(match name {
        "ref" | "shallowRef" => vm.native(|vm, arguments| vm.state_ref(arguments.at(0))),
        "reactive" | "shallowReactive" => vm.native(|vm, arguments| vm.reactive(arguments.at(0))),
        "computed" => vm.native(computed),
        "unref" | "toValue" => vm.native(|vm, arguments| vm.force(arguments.at(0))),
        "defineComponent" | "readonly" | "markRaw" | "toRaw" => vm.identity(),
        "defineAsyncComponent" => vm.loader(),
        "toRefs" => vm.native(to_refs),
        "h" => vm.create_element(),
        "compile" => vm.native(|vm, arguments| vm.html(arguments.at(0))),
        "provide" => vm.provider(),
        "inject" => vm.injector(),
        "watch" => vm.native(|vm, arguments| {
            let value = vm.made(arguments.at(0), &[]);
            vm.call(arguments.at(1), &[value, value])
        }),
        "watchEffect" | "onMounted" => vm.constant(Value::Null),
        _ => return None,
    })
}

fn built_in<'a>(vm: &Evaluator<'a>, tag: &str) -> Option<Value<'a>> {
    Some(match &*fold_name(tag) {
        "transition" | "keepalive" | "suspense" => vm.transparent(),
        "transitiongroup" => vm.native(|vm, arguments| match vm.get(arguments.at(0), "tag") {
            Some(tag) => vm.node("", Some(tag), arguments.at(0)),
            None => vm.member(arguments.at(0), CHILDREN),
        }),
        "teleport" => vm.native(|vm, arguments| {
            let content = vm.member(arguments.at(0), CHILDREN);
            let moved = vm.portal(content);
            match vm.get(arguments.at(0), "disabled") {
                Some(_) => vm.either([content, moved]),
                None => moved,
            }
        }),
        _ => return None,
    })
}

pub(super) fn computed<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let getter = match vm.force(arguments.at(0)) {
        // One that can be set is a pair of functions.
        pair @ Value::Object(_) => vm.member(pair, "get"),
        getter => getter,
    };
    Value::Ref(vm.alloc(vm.lazy(move |vm| vm.call(getter, &[]))))
}

pub(super) fn to_refs<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    vm.map_values(arguments.at(0), |vm, value| Value::Ref(vm.alloc(value)))
}

fn with_defaults<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let (props, defaults) = (arguments.at(0), vm.fields(arguments.at(1)).known);
    let field = |(field, _): &(Field<'a>, _)| {
        (field.name, defaulted_prop(vm, props, field.name, field.value))
    };
    vm.extended(props, &defaults.iter().map(field).collect::<Vec<_>>())
}
