//! Angular's own services, as far as texts go through them.

use crate::eval::{Evaluator, Import, Replaces, Value};
use crate::frameworks::head;
use crate::frameworks::routing::DATA;

/// The class of that name: a function that gives the service.
pub(super) fn service<'a>(vm: &Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
    let Import { from, module, name } = import;
    let unread = vm.foreign(module, "service", &[]);
    let with = |fields: &[(&'a str, Value<'a>)]| Some(vm.constant(vm.extended(unread, fields)));
    match name {
        "Title" => with(&[(
            "setTitle",
            vm.native(|vm, arguments| {
                let title = head::title(vm, arguments.at(0));
                vm.in_head(title, Replaces::Title)
            }),
        )]),
        "Meta" => {
            let set = vm.native(|vm, arguments| {
                let meta = vm.node("meta", None, arguments.at(0));
                vm.in_head(meta, Replaces::All)
            });
            with(&[("updateTag", set), ("addTag", set)])
        }
        "DomSanitizer" => with(&[("bypassSecurityTrustHtml", vm.identity())]),
        "MatSnackBar" => with(&[(
            "open",
            vm.native(|vm, arguments| {
                vm.announce(arguments.at(0));
                vm.announce(arguments.at(1));
                Value::State
            }),
        )]),
        "HttpClient" => with(&[(
            "get",
            vm.native(move |vm, arguments| {
                let Some(body) = vm.served(from, arguments.at(0)) else {
                    return vm.call_method(unread, "get", arguments.0);
                };
                Value::Ref(vm.alloc(body))
            }),
        )]),
        "ActivatedRoute" => Some(vm.native(move |vm, _| {
            let data = vm.provided(DATA).unwrap_or(Value::UNKNOWN);
            let snapshot = vm.extended(unread, &[("data", data)]);
            vm.extended(unread, &[("data", Value::Ref(vm.alloc(data))), ("snapshot", snapshot)])
        })),
        _ => None,
    }
}

/// What a component puts into the head as it starts.
pub(super) fn head_of<'a>(vm: &Evaluator<'a>, instance: Value<'a>) -> Value<'a> {
    let effects = vm.lazy(move |vm| {
        let effects = ["constructor", "ngOnInit"].map(|name| {
            let hook = vm.member(instance, name);
            vm.head_effects(hook, &[])
        });
        vm.list(effects)
    });
    vm.in_head(effects, Replaces::Title)
}
